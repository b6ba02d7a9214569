//! From a shader, a material and a pass's bindings to pipelines, bind groups and draw calls.

mod bindings;
mod blend_order;
mod compiler;
mod depth_sort;
mod detail;
mod displacement;
mod geometry;
mod pipelines;
mod recipe;
mod scope;
mod single;
mod states;

pub(crate) use bindings::texture_flags;
pub(crate) use blend_order::Stop;
pub use blend_order::{BlendOrder, Divider};
pub(crate) use detail::Tolerance;
pub(crate) use displacement::DisplacementCheck;
pub use geometry::{Batch, Geometry, GeometryDesc};
pub(crate) use pipelines::Pipelines;
pub use pipelines::VertexStream;
pub(crate) use recipe::Recipe;
pub(crate) use scope::{Bound, Scope};
pub use single::{Draw, DrawDesc};
pub(crate) use states::{is_transmissive, material_flags, place_in};
