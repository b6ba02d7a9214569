//! What lasts on the GPU from frame to frame: the scene's mirror, and the resources that features share.

mod arena;
mod budget;
mod face_priority;
mod meshes;
mod morphs;
mod object_column;
mod row_scatter;
mod shared;
mod simplify;
mod skin_cache;
mod table;
mod table_texture;
mod textures;
mod vertices;
mod weld;

pub(crate) use arena::Arena;
pub(crate) use budget::Budget;
pub(crate) use meshes::{GpuMesh, MeshStore, StagedMesh, VertexSource};
pub use object_column::ObjectColumn;
pub(crate) use row_scatter::RowScatter;
pub(crate) use shared::SharedResources;
pub use shared::{Resource, SharedId};
#[cfg(feature = "simplify")]
pub use simplify::simplified_mesh;
pub(crate) use skin_cache::SkinCache;
pub use table::Table;
pub(crate) use table::{no_room as table_too_large, overflow_flag};
pub use table_texture::TableRows;
pub(crate) use table_texture::{TableTexture, is_narrow as has_narrow_tables};
pub(crate) use textures::{
    Sampling, StagedTexture, TextureStore, TextureUse, is_placeholder, placeholder_texture, upload as upload_texture,
};
pub(crate) use vertices::{INSTANCE_LOCATION, MeshFormat};
