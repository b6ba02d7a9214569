//! Which of the scene's objects a pass draws, and how.

use glam::Vec4;
use stagelight_assets::AlphaMode;
use stagelight_assets::pipeline::{ClassFilter, DrawOrder};
use stagelight_graph::TexturePart;
use stagelight_scene::{Material, MaterialId, MeshId};

use crate::{DrawDesc, Frame, SharedId};

pub(super) type MeshTest = fn(&mut Frame, MeshId) -> bool;
pub(super) type MaterialTest = fn(&mut Frame, MaterialId) -> bool;

/// Which objects a [`Geometry`](super::Geometry) draws, and how.
#[derive(Clone, Debug)]
pub struct GeometryDesc {
    pub(crate) draw: DrawDesc,
    pub(super) class: ClassFilter,
    pub(super) order: DrawOrder,
    pub(crate) shares_order: bool,
    /// Only objects that move, or whose shaders move their vertices.
    pub(crate) moving_only: bool,
    /// Whether what the frame's occluder hides is hidden here too, though the depth buffer is another.
    pub(crate) is_occluded: bool,
    pub(super) edges: bool,
    pub(super) ignores_clock: bool,
    pub(super) mirrored: bool,
    pub(super) solid_only: bool,
    pub(super) both_sides: Option<MeshTest>,
    pub(super) only: Option<MaterialTest>,
}

impl GeometryDesc {
    /// Draws each object with this context of its material's shader, and skips those that lack it.
    pub fn new(context: impl Into<String>) -> Self {
        let draw = DrawDesc::vertices(wgpu::PrimitiveTopology::TriangleList, []).context(context);
        Self {
            draw,
            class: ClassFilter::default(),
            order: DrawOrder::Batched,
            shares_order: false,
            moving_only: false,
            is_occluded: false,
            edges: false,
            ignores_clock: false,
            mirrored: false,
            solid_only: false,
            both_sides: None,
            only: None,
        }
    }

    /// Only materials of this class.
    pub fn class(self, class: ClassFilter) -> Self {
        Self { class, ..self }
    }

    /// Only materials that pass a test. It is asked when a material or a shader changes.
    pub fn only(self, test: fn(&mut Frame, MaterialId) -> bool) -> Self {
        Self { only: Some(test), ..self }
    }

    /// The order of the draws.
    pub fn order(self, order: DrawOrder) -> Self {
        Self { order, ..self }
    }

    /// Draws every object with this shader instead of its material's.
    pub fn shader(self, path: impl Into<String>) -> Self {
        Self { draw: self.draw.shader(path), ..self }
    }

    /// Sets a shader flag.
    pub fn flag(self, flag: impl Into<String>) -> Self {
        Self { draw: self.draw.flag(flag), ..self }
    }

    /// Binds one of the graph's textures by name, and declares the read.
    pub fn texture(self, name: impl Into<String>, texture: impl Into<TexturePart>) -> Self {
        Self { draw: self.draw.texture(name, texture), ..self }
    }

    /// Binds what a feature shares as `id` under another name, so that one shader serves several owners.
    pub fn shared(self, name: impl Into<String>, id: SharedId) -> Self {
        Self { draw: self.draw.shared(name, id), ..self }
    }

    /// A material whose values override each object's, after the stage's link.
    pub fn link(self, material: MaterialId) -> Self {
        Self { draw: self.draw.link(material), ..self }
    }

    /// Clears a shader flag, though the frame, a material or an object sets it.
    pub fn without_flag(self, flag: impl Into<String>) -> Self {
        Self { draw: self.draw.without_flag(flag), ..self }
    }

    /// Gives a member of the shaders' uniforms a constant value.
    pub fn uniform(self, name: impl Into<String>, value: Vec4) -> Self {
        Self { draw: self.draw.uniform(name, value), ..self }
    }

    /// For the context `DEPTH`: only objects that are sure to fill their triangles in every opaque context. That leaves
    /// out masked materials, and shaders that move vertices, discard, or have contexts of their own.
    pub fn solid_only(self) -> Self {
        Self { solid_only: true, ..self }
    }

    /// Draws the meshes that pass a test as if their materials were double-sided. It is asked when the batches change.
    pub fn both_sides_of(self, test: fn(&mut Frame, MeshId) -> bool) -> Self {
        Self { both_sides: Some(test), ..self }
    }

    /// For a bake. Otherwise the context `SHADOWMAP` makes objects count as moving if their shader reads the clock.
    pub fn ignores_clock(self) -> Self {
        Self { ignores_clock: true, ..self }
    }

    /// Draws the edges of each mesh's triangles, as lines.
    pub fn edges(self) -> Self {
        Self { edges: true, ..self }
    }

    /// For a view through a mirror, which reverses the winding of triangles.
    pub fn mirrored(self) -> Self {
        Self { mirrored: true, ..self }
    }
}

impl Frame {
    /// Whether a class filter selects a material. A blended or transmissive one also answers to `Transparent` and `Translucent`.
    pub fn class_selects(class: &ClassFilter, material: &Material) -> bool {
        let classes = [material.class.as_str(), "Transparent", "Translucent"];
        let is_sorted = material.alpha == AlphaMode::Blend || crate::draw::is_transmissive(material);
        class.matches(&classes[..if is_sorted { 3 } else { 1 }])
    }
}
