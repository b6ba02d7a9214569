//! Decals.
//!
//! Marks are projected straight down on the ground, later ones on top, and stay until they are cleared.

use stagelight::MaterialId;
use stagelight::features::decals::{Decal, Decals};
use stagelight::glam::Vec4;

use self::sl_decal_shape::*;
use super::prelude::*;

/// A decal's shape.
#[derive(Clone, Copy, CheckedBitPattern, NoUninit)]
#[repr(u32)]
pub enum sl_decal_shape {
    /// A circle that fades inward from a sharp line: a range, or a selection.
    SL_DECAL_RING = 0,
    /// A slice of a circle from `position` to `end`, `width` radians wide.
    SL_DECAL_CONE = 1,
    /// The path of a shot from `position` to `end`, `width` metres wide.
    SL_DECAL_ARROW = 2,
    /// A round patch with a soft edge.
    SL_DECAL_BLOB = 3,
    /// Burnt ground with glowing cracks.
    SL_DECAL_SCORCH = 4,
    /// A magic circle.
    SL_DECAL_RUNES = 5,
    /// The `base_color_map` of `material`, `size` metres along x and z.
    SL_DECAL_IMAGE = 6,
}

/// A mark on the ground.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct sl_decal_desc {
    struct_size: u32,
    /// `SL_DECAL_RING`.
    shape: Choice<sl_decal_shape>,
    /// For an image.
    material: sl_material,
    /// Its centre, or where it starts.
    position: sl_vec3,
    /// For a cone or an arrow.
    end: sl_vec3,
    /// For the round shapes; 1.
    radius: f32,
    /// For a cone or an arrow; 1.
    width: f32,
    /// For an image; {1, 1}.
    size: sl_vec2,
    /// Linear RGB and opacity; white.
    color: sl_vec4,
    /// Radians about its centre, from +X toward +Z; 0.
    angle: f32,
    /// Metres above and below its centre that it paints; 1.
    reach: f32,
    /// The width of its lines; 0.08.
    line: f32,
    /// The opacity just inside its outline; 0.15.
    fill: f32,
    /// From 0, the default, for paint to 1 for light.
    glow: f32,
    /// Fills a ring, cone or arrow to this share of its length, as a spell charges; 0.
    progress: f32,
}

growable!(sl_decal_desc {
    radius: 1.0,
    width: 1.0,
    size: Vec2::ONE.into(),
    color: Vec4::ONE.into(),
    reach: 1.0,
    line: 0.08,
    fill: 0.15,
});

/// Adds a decal.
#[unsafe(no_mangle)]
pub extern "C" fn sl_decal_add(renderer: sl_renderer, desc: In<sl_decal_desc>) -> sl_result {
    with(renderer, |host| {
        let desc = desc.desc()?;
        let (at, end, color) = (desc.position.into(), desc.end.into(), Vec4::from(desc.color));
        let decal = match desc.shape.get()? {
            SL_DECAL_RING => Decal::ring(at, desc.radius, color),
            SL_DECAL_CONE => Decal::cone(at, end, desc.width, color),
            SL_DECAL_ARROW => Decal::arrow(at, end, desc.width, color),
            SL_DECAL_BLOB => Decal::blob(at, desc.radius, color),
            SL_DECAL_SCORCH => Decal::scorch(at, desc.radius, color),
            SL_DECAL_RUNES => Decal::runes(at, desc.radius, color),
            SL_DECAL_IMAGE => {
                let material = MaterialId::from_bits(desc.material);
                host.scene().material(material)?;
                Decal::image(at, desc.size, material).color(color)
            }
        };
        let decal = decal.turned(desc.angle).reach(desc.reach).line(desc.line).fill(desc.fill);
        Ok(host.feature::<Decals>()?.add(decal.glow(desc.glow).progress(desc.progress))?)
    })
}

/// Removes every decal. A game whose marks move clears and adds them in each frame.
#[unsafe(no_mangle)]
pub extern "C" fn sl_decal_clear(renderer: sl_renderer) -> sl_result {
    with(renderer, |host| host.feature::<Decals>().map(Decals::clear))
}
