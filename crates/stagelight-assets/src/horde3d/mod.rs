//! Horde3D's content formats. Stagelight's own material files are the same format with a few additions.

mod animation;
mod binary;
mod geometry;
mod instantiate;
mod loader;
pub(crate) mod material;
mod mesh;
pub(crate) mod particle;
pub(crate) mod scene;
mod terrain;
#[cfg(test)]
mod tests;

pub use animation::read_horde3d_animation;
pub use material::read_material;
pub use particle::{Horde3dEmitter, Horde3dParticleChannel, Horde3dParticleEffect, read_horde3d_particle_effect};
pub use scene::{Horde3dAttachment, read_horde3d_scene};
pub use terrain::Horde3dTerrain;
