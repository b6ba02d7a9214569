//! From recorded items to the quads of one view, in pixels.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3Swizzles, Vec4Swizzles};
use stagelight_assets::Diagnostic;
use stagelight_core::Frame;
use stagelight_scene::MaterialId;

use super::painter::{Item, Mark, Origin};
use super::sheet::Sheet;
use super::{Color, Picture, Rect, Style};

/// Bounds the memory of one view, since a text is many quads.
pub(super) const MOST_QUADS: usize = 1 << 19;

/// The values of `kind` in `stagelight::overlay`.
const SHAPE: f32 = 0.0;
const IMAGE: f32 = 1.0;
const MAP: f32 = 2.0;
const GLYPH: f32 = 3.0;
const COVER: f32 = 4.0;

/// `Instance` in `stagelight::overlay`.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub(super) struct Quad {
    centre: Vec2,
    half_size: Vec2,
    /// Its own x axis.
    axis: Vec2,
    radius: f32,
    border: f32,
    /// The corners of its picture. Like the next two, each is a `Rect`.
    texels: [Vec2; 2],
    clip: [Vec2; 2],
    world: [Vec2; 2],
    kind: f32,
    blur: f32,
    /// A shape's remaining share of a turn, an image's saturation, or a glyph's magnification.
    amount: f32,
    /// A picture's mip level.
    level: f32,
    /// The fill at the top and bottom, and the colour of the border or of a map's fog.
    colors: [[u8; 4]; 3],
    /// A map's height.
    ground: f32,
    /// The scene hides it where the depth buffer holds more.
    depth: f32,
}

impl Quad {
    pub const ATTRIBUTES: [wgpu::VertexAttribute; 10] = wgpu::vertex_attr_array![
        0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Float32x4, 4 => Float32x4, 5 => Float32x4,
        6 => Unorm8x4, 7 => Unorm8x4, 8 => Unorm8x4, 9 => Float32x2,
    ];

    fn new(kind: f32, rect: Rect, color: Color) -> Self {
        let (centre, half_size) = (rect.center(), rect.size() / 2.0);
        Self {
            kind,
            centre,
            half_size,
            axis: Vec2::X,
            amount: 1.0,
            depth: 1.0,
            colors: [color.0; 3],
            ..Self::default()
        }
    }

    fn is_finite(&self) -> bool {
        let floats: &[f32; 29] = bytemuck::cast_ref(self);
        floats[..24].iter().all(|value| value.is_finite()) && self.ground.is_finite()
    }
}

/// A view's quads, and the runs of them that each draw takes.
#[derive(Default)]
pub(crate) struct Batch {
    pub(super) quads: Vec<Quad>,
    pub runs: Vec<(Option<MaterialId>, Range<usize>)>,
    pub met_bad_number: bool,
}

impl Batch {
    pub fn clear(&mut self) {
        self.quads.clear();
        self.runs.clear();
        self.met_bad_number = false;
    }

    fn push(&mut self, quad: Quad, clip: Rect, material: Option<MaterialId>) {
        let quad = Quad { clip: [clip.min, clip.max], ..quad };
        self.met_bad_number |= !quad.is_finite();
        let reach = if quad.axis == Vec2::X { quad.half_size } else { Vec2::splat(quad.half_size.length()) };
        let shows = !Rect::around(quad.centre, (reach + quad.blur + 1.0) * 2.0).intersection(clip).is_empty();
        if !shows || !quad.is_finite() || quad.half_size.min_element() <= 0.0 || self.quads.len() >= MOST_QUADS {
            return;
        }
        self.quads.push(quad);
        // Every variant draws all but the atlas's images, so a separate image need not end its run.
        let is_image = quad.kind == IMAGE || quad.kind == MAP;
        match self.runs.last_mut() {
            Some((held, run)) if *held == material || !is_image => run.end += 1,
            _ => self.runs.push((material, self.quads.len() - 1..self.quads.len())),
        }
    }
}

/// From an item's units to pixels.
#[derive(Clone, Copy)]
struct Placement {
    origin: Vec2,
    scale: f32,
    clip: Rect,
}

impl Placement {
    fn point(self, point: Vec2) -> Vec2 {
        self.origin + point * self.scale
    }

    fn rect(self, rect: Rect) -> Rect {
        Rect { min: self.point(rect.min), max: self.point(rect.max) }
    }

    /// On whole pixels, and at least one across unless it is empty.
    fn snapped(self, rect: Rect) -> Rect {
        let Rect { min, max } = self.rect(rect);
        if rect.is_empty() {
            Rect { min, max }
        } else {
            Rect { min: min.round(), max: max.round().max(min.round() + 1.0) }
        }
    }

    fn shape(self, rect: Rect, style: &Style) -> Quad {
        let Style { fill: [top, bottom], radius, border: (width, color), blur } = *style;
        let border = if width > 0.0 { (width * self.scale).round().max(1.0) } else { width * 0.0 };
        let (radius, blur, colors) = (radius * self.scale, blur.abs() * self.scale, [top.0, bottom.0, color.0]);
        Quad { radius, border, blur, colors, ..Quad::new(SHAPE, rect, top) }
    }

    fn line(self, ends: [Vec2; 2], width: f32, color: Color) -> Quad {
        let ([from, to], width) = (ends.map(|end| self.point(end)), width * self.scale);
        // A line thinner than a pixel is a fainter one.
        let (color, width) = if width < 1.0 { (color.faded(width), 1.0) } else { (color, width) };
        let rect = Rect::around(from.midpoint(to), [from.distance(to) + width, width]);
        Quad { axis: (to - from).normalize_or(Vec2::X), radius: width / 2.0, ..Quad::new(SHAPE, rect, color) }
    }
}

impl Sheet {
    /// Adds an item's quads to `batch`, for a target of `size` pixels with `scale` of them to a unit.
    pub fn lay(&mut self, item: &Item, frame: &mut Frame, size: Vec2, scale: f32, batch: &mut Batch) {
        let (first, mut depth) = (batch.quads.len(), 1.0);
        let origin = match item.space.origin {
            _ if item.space.camera.is_some_and(|camera| frame.camera_id() != Some(camera)) => return,
            Origin::View(anchor) => size * Vec2::from(anchor),
            Origin::World(point) => {
                match frame.camera.clip_from_view * frame.camera.view_from_world.transform_point3(point).extend(1.0) {
                    clip if clip.z > clip.w || clip.w <= 0.0 => return,
                    clip => {
                        depth = if item.space.is_hidden { clip.z / clip.w } else { depth };
                        (clip.xyz().xy() / clip.w * Vec2::new(0.5, -0.5) + 0.5) * size
                    }
                }
            }
        };
        let whole = Rect { min: Vec2::ZERO, max: size };
        let mut place = Placement { origin: origin.round(), scale, clip: whole };
        place.clip = item.space.clip.map_or(whole, |clip| whole.intersection(place.snapped(clip)));
        if !origin.is_finite() || !scale.is_finite() || !item.space.clip.is_none_or(Rect::is_finite) {
            batch.met_bad_number = true;
        } else if let Err(problem) = self.lay_mark(&item.mark, frame, place, batch) {
            frame.report(problem);
        }
        for quad in batch.quads[first..].iter_mut().filter(|_| depth < 1.0 || item.space.opacity < 1.0) {
            (quad.depth, quad.colors) = (depth, quad.colors.map(|color| Color(color).faded(item.space.opacity).0));
        }
    }

    fn lay_mark(
        &mut self,
        mark: &Mark,
        frame: &mut Frame,
        place: Placement,
        batch: &mut Batch,
    ) -> Result<(), Diagnostic> {
        let clip = place.clip;
        match mark {
            Mark::Shape { remaining: ..=0.0, .. } => {}
            Mark::Shape { rect, style, remaining, snaps } => {
                let rect = if *snaps { place.snapped(*rect) } else { place.rect(*rect) };
                batch.push(Quad { amount: *remaining, ..place.shape(rect, style) }, clip, None);
            }
            Mark::Line { ends, width, color } => batch.push(place.line(*ends, *width, *color), clip, None),
            Mark::Cover([middle, edges]) => {
                batch.push(
                    Quad { colors: [middle.0, edges.0, edges.0], ..Quad::new(COVER, clip, *middle) },
                    clip,
                    None,
                );
            }
            Mark::Image { rect, picture } => {
                let (texels, material) = self.texels(frame, picture)?;
                let rect = if picture.angle == 0.0 { place.snapped(*rect) } else { place.rect(*rect) };
                batch.push(image(rect, texels, picture, place.scale), clip, material);
            }
            Mark::NineSlice { rect, picture, borders: [left, top, right, bottom], zoom } => {
                let (texels, material) = self.texels(frame, picture)?;
                let (rect, near, far) = (place.snapped(*rect), Vec2::new(*left, *top), Vec2::new(*right, *bottom));
                let zoom = (zoom * place.scale).min((rect.size() / (near + far).max(Vec2::splat(1e-6))).min_element());
                let from = [texels.min, texels.min + near, texels.max - far, texels.max];
                let to = [rect.min, (rect.min + near * zoom).round(), (rect.max - far * zoom).round(), rect.max];
                for (x, y) in (0..9).map(|index| (index % 3, index / 3)) {
                    let part = |cuts: [Vec2; 4]| Rect {
                        min: cuts[x].with_y(cuts[y].y),
                        max: cuts[x + 1].with_y(cuts[y + 1].y),
                    };
                    let level = zoom.recip().log2().clamp(0.0, 16.0);
                    let quad = image(part(to), part(from), &picture.rounded(0.0).turned(0.0), place.scale);
                    batch.push(Quad { level, ..quad }, clip, material);
                }
            }
            Mark::Map(map) => {
                let (texels, material) = self.texels(frame, &map.picture)?;
                let mut quad = image(place.snapped(map.rect), texels, &map.picture.turned(0.0), place.scale);
                (quad.kind, quad.world, quad.ground) = (MAP, [map.world.min, map.world.max], map.ground);
                quad.colors[2] = map.fog.0;
                batch.push(quad, clip, material);
            }
            Mark::CameraFrame(map) => {
                let (width, color) = map.frame;
                map.frame_lines(&frame.camera, |ends| batch.push(place.line(ends, width, color), clip, None));
            }
            Mark::Text { at, shaped, style } => {
                let numbers = [at.x, at.y, style.size, style.zoom, style.outline.0, style.align.0, style.align.1];
                if !numbers.iter().all(|number| number.is_finite()) {
                    batch.met_bad_number = true;
                    return Ok(());
                }
                let pixels = (place.point(*at).round(), place.scale, clip);
                self.glyphs.lay((frame, &mut self.fonts), (shaped, style), pixels, |glyph| {
                    let texels = [glyph.cell.corner, glyph.cell.corner + glyph.cell.size];
                    let amount = glyph.magnification.unwrap_or(0.0);
                    batch.push(Quad { texels, amount, ..Quad::new(GLYPH, glyph.rect, glyph.color) }, clip, None);
                });
            }
        }
        Ok(())
    }

    pub(super) fn texels(
        &mut self,
        frame: &mut Frame,
        picture: &Picture,
    ) -> Result<(Rect, Option<MaterialId>), Diagnostic> {
        let (cell, material) = self.images.find(frame, picture.texture)?;
        let whole = Rect { min: Vec2::ZERO, max: cell.size };
        let Rect { min, max } = picture.region.map_or(whole, |region| region.intersection(whole));
        Ok((Rect { min: min + cell.corner, max: max + cell.corner }, material))
    }
}

fn image(rect: Rect, texels: Rect, picture: &Picture, scale: f32) -> Quad {
    let shown = if texels.is_empty() { Color::CLEAR } else { picture.tint };
    Quad {
        axis: Vec2::from_angle(picture.angle),
        radius: picture.radius * scale,
        texels: [texels.min, texels.max],
        amount: picture.saturation,
        level: (texels.size() / rect.size().max(Vec2::ONE)).max_element().max(1.0).log2(),
        ..Quad::new(IMAGE, rect, shown)
    }
}
