//! From a shader, a material and a pass's bindings to pipelines, bind groups and draw calls.

mod awaited;
mod bindings;
mod blend_order;
mod compiler;
mod depth_sort;
mod detail;
mod displacement;
mod families;
mod geometry;
mod material_facts;
mod material_table;
mod pipelines;
mod recipe;
mod scope;
mod single;
mod state;
mod states;

pub(crate) use awaited::Awaited;
pub(crate) use bindings::texture_flags;
pub(crate) use blend_order::Stop;
pub use blend_order::{BlendOrder, Divider};
pub(crate) use detail::Tolerance;
pub(crate) use displacement::DisplacementCheck;
pub(crate) use families::Families;
pub use geometry::{Batch, Geometry, GeometryDesc};
pub(crate) use material_facts::{is_transmissive, material_flags, place_in};
pub(crate) use material_table::MaterialTable;
pub(crate) use pipelines::Pipelines;
pub use pipelines::VertexStream;
pub(crate) use recipe::{Needed, Recipe};
pub(crate) use scope::{Bound, Scope};
pub use single::{Draw, DrawDesc};
