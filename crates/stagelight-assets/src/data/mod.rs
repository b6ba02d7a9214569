//! The plain data that every reader produces. Conventions are glTF's: right-handed, +Y up, metres.

mod animation;
mod builders;
mod layers;
mod material;
mod mesh;
mod model;
mod texture;

pub use animation::*;
pub use layers::*;
pub use material::*;
pub use mesh::*;
pub use model::*;
pub use texture::*;
