//! What the effects of a game seen from above have in common.

mod roles;

use glam::{Vec2, Vec3, Vec3Swizzles, Vec4};
use stagelight_assets::Diagnostic;
use stagelight_assets::pipeline::BufferIndex;
use stagelight_core::{Frame, Gpu, Lowering, PassDesc, Registry, SharedId};
use stagelight_graph::{TextureDesc, TextureRef};
use stagelight_scene::{Aabb, SceneError};

pub(crate) use roles::{Cast, Role, Roles, SceneryWatch};

/// The height of the picture that widths in pixels are given for. They scale with the real one.
pub(crate) const REFERENCE_HEIGHT: f32 = 1080.0;
/// The name under which grass publishes the depth that it was drawn over.
pub(crate) const DEPTH_UNDER_GRASS: &str = "depth_under_grass";
/// The shared names of a texture whose red is how thickly the ground is covered, as by grass, and of its [`Area`].
pub(crate) const GROUND_COVER: [&str; 2] = ["ground_cover", "ground_cover_area"];
/// Metres from the origin past which a position or size is refused: an `f32` there cannot tell centimetres apart.
const MAX_METRES: f32 = 1e6;

/// A rectangle of the world, seen from above. Each point is `(x, z)` in metres.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Area {
    /// The corner with the least x and z, which is the top left of a grid or texture laid over it.
    pub min: Vec2,
    /// The opposite corner.
    pub max: Vec2,
}

impl Area {
    /// The rectangle between two corners.
    pub fn new(min: impl Into<Vec2>, max: impl Into<Vec2>) -> Self {
        Self { min: min.into(), max: max.into() }
    }

    /// A rectangle of this size round the origin.
    pub fn centered(size: impl Into<Vec2>) -> Self {
        let half = size.into() / 2.0;
        Self::new(-half, half)
    }

    /// Its lengths along x and z.
    pub fn size(&self) -> Vec2 {
        self.max - self.min
    }

    /// Where a point lies in it, from 0 to 1 along each side.
    pub fn uv(&self, position: Vec3) -> Vec2 {
        (position.xz() - self.min) / self.size()
    }

    pub(crate) fn under(bounds: &Aabb) -> Self {
        Self::new(bounds.min.xz(), bounds.max.xz())
    }

    /// As shaders take it: `uv = (position.xz - xy) * zw`.
    pub(crate) fn mapping(&self) -> Vec4 {
        let scale = self.size().recip();
        Vec4::new(self.min.x, self.min.y, scale.x, scale.y)
    }

    /// Texels that are about square, at `per_metre` or with `most` along the longer side.
    pub(crate) fn texels(&self, per_metre: f32, most: u32) -> [u32; 2] {
        let per_metre = per_metre.min(most as f32 / self.size().max_element());
        (self.size() * per_metre).ceil().as_uvec2().to_array().map(|side| side.clamp(1, most))
    }

    pub(crate) fn check(&self) -> Result<(), SceneError> {
        check_numbers("area", [self.min.x, self.min.y, self.max.x, self.max.y])?;
        require(self.size().min_element() >= 1e-3, || {
            format!("an area from {} to {} is empty; its max must exceed its min along both axes", self.min, self.max)
        })
    }
}

pub(crate) fn require(holds: bool, cause: impl FnOnce() -> String) -> Result<(), SceneError> {
    if holds { Ok(()) } else { Err(SceneError::Invalid(cause())) }
}

/// Refuses a NaN, an infinity, and a number so large that sums of its squares would be one.
pub(crate) fn check_numbers(what: &'static str, numbers: impl IntoIterator<Item = f32>) -> Result<(), SceneError> {
    numbers.into_iter().try_for_each(|number| match number.is_finite() {
        true => require(number.abs() <= MAX_METRES, || format!("the {what} holds {number}; the limit is {MAX_METRES}")),
        false => Err(SceneError::NotFinite(what)),
    })
}

pub(crate) fn check_count(what: &str, count: usize, most: usize) -> Result<(), SceneError> {
    require(count <= most, || format!("{count} {what} are too many; the limit is {most}"))
}

/// Writes a uniform made from a feature's public fields. A NaN or infinity among them is reported, and drawn as 0.
pub(crate) fn write_look<const N: usize>(frame: &mut Frame, name: SharedId, feature: &str, rows: [Vec4; N]) {
    if rows.iter().any(|row| !row.is_finite()) {
        frame.report(Diagnostic::error("not-finite", format!("a field of {feature} holds a NaN or an infinity")));
    }
    frame.write_uniform(name, &rows.map(|row| Vec4::select(row.is_finite_mask(), row, Vec4::ZERO)));
}

/// The shader modules that several of these effects import.
pub(crate) fn register_shaders(registry: &mut Registry<'_>) {
    shaders!(registry, "cutout", "matte");
    super::register_blur(registry);
}

/// The depth buffer of the current target, which must also have colour.
pub(crate) fn scene_target(lowering: &Lowering<'_>, command: &str) -> Result<TextureDesc, Diagnostic> {
    lowering.target_buffer(BufferIndex::Color(0)).and(lowering.target_buffer(BufferIndex::Depth)).ok_or_else(|| {
        Diagnostic::error("bad-command", format!("<{command}> needs a target with colour and depth"))
            .help("switch to the target that the scene was drawn to")
    })
}

/// The current target's depth for `reader` to bind, as it was before any grass. Blades would shred what is projected
/// on them, and one copy then serves every later command.
pub(crate) fn ground_depth(lowering: &mut Lowering<'_>, reader: &PassDesc) -> Result<TextureRef, Diagnostic> {
    let size = lowering.target_buffer(BufferIndex::Depth).map(|desc| desc.size);
    match lowering.published(DEPTH_UNDER_GRASS).filter(|known| lowering.describe(*known).map(|desc| desc.size) == size)
    {
        Some(known) => Ok(known),
        None => drawn_depth(lowering, reader),
    }
}

/// The current target's depth, for `reader` to bind.
pub(crate) fn drawn_depth(lowering: &mut Lowering<'_>, reader: &PassDesc) -> Result<TextureRef, Diagnostic> {
    let target = String::from(lowering.target_id());
    lowering.sample_target(&target, BufferIndex::Depth, reader)
}

/// The part of the camera's picture that some boxes cover, from 0 to 1.
#[derive(Clone, Copy, Default)]
pub(crate) struct ScreenRect {
    low: Vec2,
    high: Vec2,
}

impl ScreenRect {
    pub fn around(frame: &Frame, boxes: impl Iterator<Item = Aabb>) -> Self {
        let clip_from_world = frame.camera.clip_from_world();
        let (mut low, mut high) = (Vec2::ONE, Vec2::ZERO);
        for corner in boxes.flat_map(|bounds| bounds.corners()) {
            let clip = clip_from_world * corner.extend(1.0);
            if clip.w <= 0.0 {
                return Self { low: Vec2::ZERO, high: Vec2::ONE };
            }
            let uv = Vec2::new(clip.x, -clip.y) / clip.w * 0.5 + 0.5;
            (low, high) = (low.min(uv), high.max(uv));
        }
        Self { low, high }
    }

    /// Limits draws to it, grown by `margin` of the target's height and two pixels.
    pub fn scissor(&self, pass: &mut wgpu::RenderPass<'_>, target: [u32; 2], margin: f32) {
        let size = glam::UVec2::from(target).as_vec2();
        let margin = margin * size.y + 2.0;
        let low = (self.low * size - margin).clamp(Vec2::ZERO, size - 1.0).as_uvec2();
        let high = (self.high * size + margin).min(size).ceil().as_uvec2().max(low + 1);
        pass.set_scissor_rect(low.x, low.y, high.x - low.x, high.y - low.y);
    }
}

/// Overwrites a texture of one byte a texel.
pub(crate) fn write_bytes(gpu: &Gpu, view: &wgpu::TextureView, texels: &[u8]) {
    let texture = view.texture();
    let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(texture.width()), rows_per_image: None };
    gpu.queue().write_texture(texture.as_image_copy(), texels, layout, texture.size());
}

/// A new texture of one byte a texel.
pub(crate) fn byte_texture(gpu: &Gpu, label: &str, size: [u32; 2], texels: &[u8]) -> wgpu::TextureView {
    let view = gpu.texture(label, size, wgpu::TextureFormat::R8Unorm, wgpu::TextureUsages::COPY_DST);
    write_bytes(gpu, &view, texels);
    view
}
