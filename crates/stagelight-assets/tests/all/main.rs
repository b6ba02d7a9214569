//! The readers, tested on files that the tests generate.

mod cutouts;
mod damaged_media;
mod geometry;
mod gltf;
mod paths;
mod samples;
mod textures;
