//! Small model and texture files, generated here. The tests read them, and the fuzz targets start from them.

pub mod models;
pub mod promises;
pub mod textures;
