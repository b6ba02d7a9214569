//! The overlay.
//!
//! Shapes, images and text are painted over the picture, each over the last, in units that run right and down from an
//! origin. What is painted stays until its layer is begun again. An item that holds a NaN is left out, with a warning.

use stagelight::features::overlay::{Anchor, Color, Minimap, Overlay, Painter, Picture, Rect, Scale, Style};
use stagelight::glam::Vec4;
use stagelight::{CameraId, MaterialId, TextureId};

use super::prelude::*;
use crate::host::Host;

/// How a shape is filled and edged. Every default is 0 unless it says otherwise.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct sl_shape_desc {
    struct_size: u32,
    /// Of the corners.
    radius: f32,
    /// The width of a line just inside the edge.
    border: f32,
    /// That line's colour; white.
    border_color: sl_color,
    /// The edge fades over this far on each side, as for a shadow or a glow.
    blur: f32,
    /// Whether the fill fades down to `bottom_color`.
    gradient: sl_bool,
    /// See `gradient`.
    bottom_color: sl_color,
    /// The share that a clock's hand has yet to pass, which alone is painted: a cooldown or a progress ring; 1.
    sweep: f32,
}

growable!(sl_shape_desc { border_color: u32::MAX, sweep: 1.0 });

/// How a texture is painted. Every default is 0 unless it says otherwise.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct sl_image_desc {
    struct_size: u32,
    /// The part to show, in texels, or with no width all of it.
    region: sl_rect,
    /// Multiplies it; white.
    tint: sl_color,
    /// Of the corners.
    radius: f32,
    /// Grey at 0; 1.
    saturation: f32,
    /// Radians clockwise about its middle.
    angle: f32,
    /// Texels at the left, top, right and bottom that keep their size while the rest stretches, as for a panel.
    borders: sl_vec4,
    /// The units that a texel of those covers; 1.
    border_zoom: f32,
}

growable!(sl_image_desc { tint: u32::MAX, saturation: 1.0, border_zoom: 1.0 });

/// Where the next item goes.
#[derive(Clone, Copy, Default)]
pub(crate) struct Pen {
    layer: i32,
    anchor: Vec2,
    point: Option<Vec3>,
    clip: Option<Rect>,
    camera: Option<CameraId>,
}

pub(super) fn paint<T>(host: &mut Host, item: impl FnOnce(&mut Painter<'_>) -> T) -> Outcome<T> {
    let pen = host.pen;
    let mut layer = host.feature::<Overlay>()?.paint_more(pen.layer);
    let mut seen = match pen.camera {
        Some(camera) => layer.for_camera(camera),
        None => layer,
    };
    let mut placed = match pen.point {
        Some(point) => seen.at_world(point),
        None => seen.anchored(Anchor(pen.anchor.x, pen.anchor.y)),
    };
    Ok(match pen.clip {
        Some(clip) => item(&mut placed.clipped(clip)),
        None => item(&mut placed),
    })
}

impl From<sl_rect> for Rect {
    fn from(rect: sl_rect) -> Self {
        Self::new(rect.x, rect.y, rect.width, rect.height)
    }
}

impl sl_shape_desc {
    fn style(&self, fill: sl_color) -> Style {
        let bottom = if self.gradient == 0 { fill } else { self.bottom_color };
        let style = Style::gradient(Color::rgba(fill), Color::rgba(bottom)).rounded(self.radius);
        style.border(self.border, Color::rgba(self.border_color)).blur(self.blur)
    }
}

fn picture(host: &mut Host, texture: sl_texture) -> Outcome<Picture> {
    let texture = TextureId::from_bits(texture);
    Ok(host.scene().texture(texture).map(|_| Picture::new(texture))?)
}

/// Empties a layer, and paints on it from now on: from the view's top left, with no clip, for every camera. Higher
/// layers lie over lower ones.
#[unsafe(no_mangle)]
pub extern "C" fn sl_overlay_begin(renderer: sl_renderer, layer: i32) -> sl_result {
    with(renderer, |host| {
        host.pen = Pen { layer, ..Pen::default() };
        host.feature::<Overlay>().map(|overlay| _ = overlay.paint_layer(layer))
    })
}

/// Empties every layer, and removes the quads.
#[unsafe(no_mangle)]
pub extern "C" fn sl_overlay_clear(renderer: sl_renderer) -> sl_result {
    with(renderer, |host| host.feature::<Overlay>().map(Overlay::clear))
}

/// Makes a unit this many pixels, such as a window's scale factor. It starts as one.
#[unsafe(no_mangle)]
pub extern "C" fn sl_overlay_set_scale(renderer: sl_renderer, pixels: f32) -> sl_result {
    with(renderer, |host| {
        require!(pixels.is_finite() && pixels > 0.0, "the scale must be above 0, and is {pixels}");
        host.feature::<Overlay>().map(|overlay| overlay.set_scale(Scale::Pixels(pixels)))
    })
}

/// Makes every view this many units high instead, whatever its size.
#[unsafe(no_mangle)]
pub extern "C" fn sl_overlay_set_height(renderer: sl_renderer, units: f32) -> sl_result {
    with(renderer, |host| {
        require!(units.is_finite() && units > 0.0, "the height must be above 0, and is {units}");
        host.feature::<Overlay>().map(|overlay| overlay.set_scale(Scale::Height(units)))
    })
}

/// Moves the origin to shares of the view's width and height, such as {0.5, 1} for the middle of its bottom edge, and
/// ends any clip.
#[unsafe(no_mangle)]
pub extern "C" fn sl_overlay_anchor(renderer: sl_renderer, shares: sl_vec2) -> sl_result {
    with(renderer, |host| {
        host.pen = Pen { anchor: shares.into(), point: None, clip: None, ..host.pen };
        Ok(())
    })
}

/// Moves the origin to where each camera sees a point of the world, and ends any clip.
#[unsafe(no_mangle)]
pub extern "C" fn sl_overlay_anchor_in_world(renderer: sl_renderer, point: sl_vec3) -> sl_result {
    with(renderer, |host| {
        host.pen = Pen { point: Some(point.into()), clip: None, ..host.pen };
        Ok(())
    })
}

/// Paints only inside a rectangle from now on, or with NULL anywhere.
#[unsafe(no_mangle)]
pub extern "C" fn sl_overlay_clip(renderer: sl_renderer, rect: In<sl_rect>) -> sl_result {
    with(renderer, |host| {
        host.pen.clip = rect.optional().map(Rect::from);
        Ok(())
    })
}

/// Paints only for one camera's views from now on, or with 0 for all.
#[unsafe(no_mangle)]
pub extern "C" fn sl_overlay_for_camera(renderer: sl_renderer, camera: sl_camera) -> sl_result {
    with(renderer, |host| {
        let camera = optional(camera, CameraId::from_bits);
        camera.map(|camera| host.scene().camera_node(camera)).transpose()?;
        host.pen.camera = camera;
        Ok(())
    })
}

/// Paints a rectangle. `desc` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn sl_overlay_rect(
    renderer: sl_renderer,
    rect: sl_rect,
    fill: sl_color,
    desc: In<sl_shape_desc>,
) -> sl_result {
    with(renderer, |host| {
        let desc = desc.desc()?;
        paint(host, |painter| painter.sweep(rect.into(), desc.sweep, desc.style(fill)))
    })
}

/// Paints a circle, or with a clear fill and a border a ring. `desc` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn sl_overlay_circle(
    renderer: sl_renderer,
    center: sl_vec2,
    radius: f32,
    fill: sl_color,
    desc: In<sl_shape_desc>,
) -> sl_result {
    with(renderer, |host| {
        let desc = desc.desc()?;
        paint(host, |painter| match desc.sweep {
            1.0 => painter.circle(center, radius, desc.style(fill)),
            sweep => painter.sweep(Rect::around(center, [2.0 * radius; 2]), sweep, desc.style(fill).rounded(radius)),
        })
    })
}

/// Paints a line with round ends.
#[unsafe(no_mangle)]
pub extern "C" fn sl_overlay_line(
    renderer: sl_renderer,
    from: sl_vec2,
    to: sl_vec2,
    width: f32,
    color: sl_color,
) -> sl_result {
    with(renderer, |host| paint(host, |painter| painter.line(from, to, width, Color::rgba(color))))
}

/// Paints a texture, stretched to a rectangle. `desc` may be NULL.
#[unsafe(no_mangle)]
pub extern "C" fn sl_overlay_image(
    renderer: sl_renderer,
    rect: sl_rect,
    texture: sl_texture,
    desc: In<sl_image_desc>,
) -> sl_result {
    with(renderer, |host| {
        let (mut picture, desc) = (picture(host, texture)?, desc.desc()?);
        picture = picture.tint(Color::rgba(desc.tint)).rounded(desc.radius).saturation(desc.saturation);
        (picture.region, picture.angle) = ((desc.region.width != 0.0).then(|| desc.region.into()), desc.angle);
        paint(host, |painter| match Vec4::from(desc.borders).to_array() {
            [0.0, 0.0, 0.0, 0.0] => painter.image(rect.into(), picture),
            borders => painter.nine_slice(rect.into(), picture, borders, desc.border_zoom),
        })
    })
}

/// Covers the whole view, from one colour at its middle to another at its edges: a fade or a vignette.
#[unsafe(no_mangle)]
pub extern "C" fn sl_overlay_cover(renderer: sl_renderer, middle: sl_color, edges: sl_color) -> sl_result {
    with(renderer, |host| paint(host, |painter| painter.cover(Color::rgba(middle), Color::rgba(edges))))
}

/// Paints a map of the world's x and z in `world`, with +X to the right and +Z down. It is darkened by any fog of war,
/// and shows the outline of the ground that the view's camera sees.
#[unsafe(no_mangle)]
pub extern "C" fn sl_overlay_minimap(
    renderer: sl_renderer,
    rect: sl_rect,
    world: sl_rect,
    terrain: sl_texture,
) -> sl_result {
    with(renderer, |host| {
        let map = Minimap::new(rect.into(), world.into(), picture(host, terrain)?);
        paint(host, |painter| painter.minimap(&map, |_| {}))
    })
}

/// Shows quads as Horde3D's overlays do, under all that is painted, until `sl_overlay_clear`. `corners` has four for
/// each quad, each x, y, u and v: y from 0 at the top to 1, x from 0 to the view's aspect, and v upward. The material's
/// shader is "shaders/overlay.shader" or one like it.
#[unsafe(no_mangle)]
pub extern "C" fn sl_overlay_quads(
    renderer: sl_renderer,
    corners: In<sl_vec4>,
    count: usize,
    color: sl_vec4,
    material: sl_material,
) -> sl_result {
    with(renderer, |host| {
        let material = MaterialId::from_bits(material);
        host.scene().material(material)?;
        require!(count.is_multiple_of(4), "{count} corners are not a whole number of quads");
        let quads = bytemuck::cast_slice(corners.array(count, "the corners")?);
        Ok(host.feature::<Overlay>()?.show_quads(quads, bytemuck::cast(color), material)?)
    })
}
