//! From billboards to the quads of one view.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat3, Mat4, Vec2, Vec3, Vec4};
use stagelight_assets::srgb_to_linear;
use stagelight_core::Frame;
use stagelight_scene::{Aabb, Frustum, MaterialId};

use super::{Alignment, Billboard, Face};
use crate::overlay::quads::MOST_QUADS;
use crate::overlay::sheet::Sheet;
use crate::overlay::{Color, Rect, faded};

/// The bits of `kind` in `stagelight::billboards`.
const GLYPH: u32 = 1;
const ON_TOP: u32 = 2;
const LIT: u32 = 4;

/// `Instance` in that shader.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Quad {
    /// Its top left less the eye, and its two edges from there.
    corner: Vec3,
    right: Vec3,
    down: Vec3,
    texels: [Vec2; 2],
    color: [f32; 4],
    kind: u32,
}

impl Quad {
    pub const ATTRIBUTES: [wgpu::VertexAttribute; 6] = wgpu::vertex_attr_array![
        0 => Float32x3, 1 => Float32x3, 2 => Float32x3, 3 => Float32x4, 4 => Float32x4, 5 => Uint32,
    ];
}

/// A billboard that a view shows.
pub(super) struct Shown {
    pub bounds: Aabb,
    pub quads: Range<usize>,
    /// For an image that is not in the atlas.
    pub material: Option<MaterialId>,
}

#[derive(Default)]
pub(super) struct Layout {
    pub quads: Vec<Quad>,
    pub in_scene: Vec<Shown>,
    /// The farthest first.
    pub on_top: Vec<Shown>,
}

/// A billboard's plane, less the eye, in which its size is 1.
struct Plane {
    origin: Vec3,
    right: Vec3,
    down: Vec3,
    /// Pixels of the output to its height.
    pixels: f32,
    color: Vec4,
    kind: u32,
}

impl Plane {
    fn at(&self, point: Vec2) -> Vec3 {
        self.origin + self.right * point.x + self.down * point.y
    }

    fn bounds(&self, Rect { min, max }: Rect) -> Aabb {
        let (centre, half) = (self.at(min.midpoint(max)), (max - min) / 2.0);
        let reach = (self.right * half.x).abs() + (self.down * half.y).abs();
        Aabb::new(centre - reach, centre + reach)
    }

    fn quad(&self, rect: Rect, texels: Rect, tint: Color, kind: u32) -> Quad {
        let tint = Vec4::from(tint.0.map(f32::from)) / 255.0;
        let tint = if tint.truncate() == Vec3::ONE { tint } else { tint.truncate().map(srgb_to_linear).extend(tint.w) };
        let (corner, right, down) = (self.at(rect.min), self.right * rect.size().x, self.down * rect.size().y);
        Quad {
            corner,
            right,
            down,
            texels: [texels.min, texels.max],
            color: (self.color * tint).into(),
            kind: self.kind | kind,
        }
    }
}

fn plane(billboard: &Billboard, frame: &Frame, clip_from_relative: &Mat4) -> Option<Plane> {
    let (scene, camera) = (&frame.scene, &frame.camera);
    let (world, place) = match billboard.node {
        Some(node) => (
            scene.world_transform(node).ok().filter(|_| scene.is_visible(node) == Ok(true))?,
            scene.world_position_f64(node).ok()?,
        ),
        None => (Affine3A::IDENTITY, glam::DVec3::ZERO),
    };
    let origin = (place + world.transform_vector3(billboard.position).as_dvec3() - camera.precise_eye()).as_vec3();
    let opacity = faded(billboard.fade, origin.length()) * billboard.color.w;
    let (right, up) = (camera.world_from_view.x_axis.truncate(), camera.world_from_view.y_axis.truncate());
    let (mut right, mut up) = match billboard.alignment {
        Alignment::Screen => (right, up),
        Alignment::Upright => (right.with_y(0.0).normalize_or(Vec3::X), Vec3::Y),
        Alignment::Fixed(turn) => {
            let axes = Mat3::from(world.matrix3) * Mat3::from_quat(turn.normalize());
            (axes.x_axis.normalize_or_zero(), axes.y_axis.normalize_or_zero())
        }
    };
    if let Face::Image(picture) = &billboard.face
        && picture.angle != 0.0
    {
        let (sine, cosine) = picture.angle.sin_cos();
        (right, up) = (right * cosine - up * sine, up * cosine + right * sine);
    }
    let depth = clip_from_relative.row(3).dot(origin.extend(1.0)).max(1e-9);
    let pixel = 2.0 * depth / (camera.clip_from_view.y_axis.y.abs() * frame.output_size()[1] as f32);
    let size = billboard.size * if billboard.is_in_pixels { pixel } else { 1.0 };
    let kind = u32::from(billboard.is_on_top) * ON_TOP + u32::from(billboard.is_lit) * LIT;
    let (color, pixels) = (billboard.color.with_w(opacity), size.y.abs() / pixel);
    (opacity > 0.0).then_some(Plane { origin, right: right * size.x, down: up * -size.y, pixels, color, kind })
}

impl Layout {
    pub fn fill<'a>(&mut self, billboards: impl Iterator<Item = &'a Billboard>, sheet: &mut Sheet, frame: &mut Frame) {
        self.quads.clear();
        self.in_scene.clear();
        self.on_top.clear();
        let (clip_from_relative, layers, eye) =
            (frame.camera.clip_from_relative(), frame.query().layers, frame.camera.eye());
        let frustum = Frustum::from_clip(clip_from_relative);
        for billboard in billboards.filter(|billboard| billboard.layers & layers != 0) {
            let Some(plane) = plane(billboard, frame, &clip_from_relative).filter(|_| self.quads.len() < MOST_QUADS)
            else {
                continue;
            };
            let first = self.quads.len();
            let Some((bounds, material)) = self.add(billboard, &plane, &frustum, sheet, frame) else { continue };
            let bounds = Aabb::new(bounds.min + eye, bounds.max + eye);
            let list = if billboard.is_on_top { &mut self.on_top } else { &mut self.in_scene };
            list.push(Shown { bounds, quads: first..self.quads.len(), material });
        }
        let distance = |shown: &Shown| shown.bounds.center().distance_squared(eye);
        self.on_top
            .sort_unstable_by(|a, b| distance(b).total_cmp(&distance(a)).then(a.quads.start.cmp(&b.quads.start)));
    }

    fn add(
        &mut self,
        billboard: &Billboard,
        plane: &Plane,
        frustum: &Frustum,
        sheet: &mut Sheet,
        frame: &mut Frame,
    ) -> Option<(Aabb, Option<MaterialId>)> {
        let anchor = Vec2::from(billboard.anchor);
        let seen = |size: Vec2| {
            let rect = Rect { min: -anchor * size, max: (1.0 - anchor) * size };
            Some((rect, plane.bounds(rect))).filter(|(_, bounds)| frustum.intersects_aabb(bounds))
        };
        match &billboard.face {
            Face::Image(picture) => {
                let (rect, bounds) = seen(Vec2::ONE)?;
                let (texels, material) = sheet.texels(frame, picture).map_err(|problem| frame.report(problem)).ok()?;
                self.quads.extend((!texels.is_empty()).then(|| plane.quad(rect, texels, picture.tint, 0)));
                Some((bounds, material))
            }
            Face::Text(text, style) => {
                let shaped = sheet.fonts.shape(text, &style.font, style.wrap.map(|width| width / style.size));
                let (_, bounds) = seen(shaped.size * style.zoom)?;
                // Glyphs have no mips, so they are drawn at about the size that they show at.
                let exact = billboard.is_in_pixels && style.zoom == 1.0;
                let em = if exact {
                    billboard.size.y.abs()
                } else {
                    ((plane.pixels * style.zoom).log2() * 2.0).ceil().exp2().sqrt()
                };
                let em = em.clamp(4.0, 128.0);
                let (scale, style) = (style.zoom / em, style.clone().align(billboard.anchor).zoom(1.0));
                let everywhere = Rect { min: Vec2::splat(-1e9), max: Vec2::splat(1e9) };
                sheet.glyphs.lay(
                    (frame, &mut sheet.fonts),
                    (&shaped, &style),
                    (Vec2::ZERO, em / style.size, everywhere),
                    |glyph| {
                        let rect = Rect { min: glyph.rect.min * scale, max: glyph.rect.max * scale };
                        let texels = Rect { min: glyph.cell.corner, max: glyph.cell.corner + glyph.cell.size };
                        self.quads.push(plane.quad(rect, texels, glyph.color, GLYPH));
                    },
                );
                Some((bounds, None))
            }
        }
    }
}
