//! Portraits and icons: the arena's own models, drawn at load over a painted backdrop.

use stagelight::glam::{Vec2, Vec3, Vec4, vec2, vec3};

use crate::arena::cast::{Figure, arms};
use crate::arena::finish::{Finish, SHADE, gem, shard};
use crate::arena::land::layout::{Layout, PLAZA_RADIUS, map_place};
use crate::kit::{Painting, Shape, curve, ease, ramp, rgb};

/// Texels along a picture's side.
const SIDE: usize = 128;

/// Looks along -Z at the square from -1 to 1. `glow` is the backdrop's colour, and its sRGB code.
fn draw(shape: &Shape, glow: u32) -> Painting<Vec4> {
    let (glow, side) = (rgb(glow), SIDE * 2);
    // Colour and depth.
    let mut fine = Painting { width: side, height: side, texels: vec![Vec4::W * f32::MIN; side * side] };
    for triangle in &shape.triangles {
        let corners = triangle.map(|index| shape.vertices[index as usize]);
        let [a, b, c] = corners.map(|corner| corner.position.truncate() * vec2(0.5, -0.5) + 0.5);
        let area = (b - a).perp_dot(c - a);
        if area >= 0.0 {
            continue;
        }
        let (low, high) = (a.min(b).min(c), a.max(b).max(c));
        let (centre, reach) = (low.midpoint(high), (high - low) / 2.0 + 0.5 / side as f32);
        fine.dab(centre, reach, |place, texel| {
            let point = centre + place * reach;
            let weights =
                vec3((c - b).perp_dot(point - b), (a - c).perp_dot(point - c), (b - a).perp_dot(point - a)) / area;
            let blend = |values: [Vec3; 3]| values[0] * weights.x + values[1] * weights.y + values[2] * weights.z;
            let depth = weights.dot(corners.map(|corner| corner.position.z).into());
            if weights.min_element() >= 0.0 && depth > texel.w {
                let (normal, color) =
                    (blend(corners.map(|at| at.normal)).normalize(), blend(corners.map(|at| at.color)));
                let key = normal.dot(vec3(-0.5, 0.55, 0.67));
                let lit = color * (SHADE * 0.8).lerp(vec3(1.15, 1.05, 0.92), ease(-0.1, 0.85, key))
                    + glow * ease(0.45, 0.95, normal.dot(vec3(0.85, 0.3, -0.2))) * 0.7
                    + color * ease(0.93, 0.98, key) * corners[0].uv1.y * 0.7;
                *texel = lit.lerp(color * 1.2, corners[0].uv1.x).extend(depth);
            }
        });
    }
    Painting::new(SIDE, SIDE, |uv| {
        let (from_middle, at) = (uv - vec2(0.5, 0.45), (uv * side as f32).as_ivec2());
        let rays = 1.0 + 0.22 * (from_middle.to_angle() * 11.0).sin() * (from_middle.to_angle() * 4.0).cos();
        let backdrop = glow * (ramp(0.75, 0.0, from_middle.length()).powi(2) * rays + 0.03);
        let is_inked = [(3, 0), (-4, 0), (0, 3), (0, -4)].iter().any(|(x, y)| {
            fine.texel((at.x + x).clamp(0, side as i32 - 1), (at.y + y).clamp(0, side as i32 - 1)).w > f32::MIN
        });
        let backdrop = if is_inked { backdrop * 0.15 } else { backdrop };
        let samples = [(0, 0), (-1, 0), (0, -1), (-1, -1)].map(|(x, y)| fine.texel(at.x + x, at.y + y));
        (samples.iter().map(|texel| if texel.w > f32::MIN { texel.truncate() } else { backdrop }).sum::<Vec3>() / 4.0)
            .extend(1.0)
    })
}

pub(super) fn portrait(figure: &Figure, glow: u32) -> Painting<Vec4> {
    let zoom = 1.55 - ramp(0.4, 0.8, figure.rig.shoulders) * 0.5;
    draw(&figure.shape.clone().moved(-figure.face()).yaw(22.0).pitch(6.0).sized(zoom), glow)
}

/// Scales a shape to fill this share of the picture.
fn fitted(shape: Shape, share: f32) -> Shape {
    let (low, high) = shape.bounds();
    shape.moved(-low.midpoint(high)).sized(2.0 * share / (high - low).truncate().max_element())
}

/// A sweep of light along an arc.
fn arc(radius: f32, degrees: f32, width: f32) -> Shape {
    let point = |step: usize| (Vec2::from_angle((step as f32 / 12.0 * degrees).to_radians()) * radius).extend(-0.3);
    let path: Vec<_> = (0..=12).map(point).collect();
    Shape::tube(&path, 6, |along| width * (along * std::f32::consts::PI).sin() + 0.002).glowing(0xfff0b0)
}

pub(super) fn ability_icons() -> [Painting<Vec4>; 4] {
    let crescent = arc(1.35, 110.0, 0.15).roll(-10.0).at(-0.6, -0.6, 0.0);
    let whirl = arc(0.72, 150.0, 0.11) + arc(0.72, 150.0, 0.11).roll(180.0);
    let blast = arc(0.8, 180.0, 0.1).roll(180.0).scaled(1.0, 0.4, 1.0).at(0.0, -0.5, 0.0);
    [
        draw(&(fitted(arms::sword(0x60d8ff).roll(-45.0), 0.72) + crescent), 0x30a0ff),
        draw(&fitted(arms::kite_shield(0x2468f0).yaw(18.0), 0.86), 0x50f0c0),
        draw(&(fitted(arms::sword(0xffd060).roll(-70.0), 0.7) + whirl), 0xff8820),
        draw(&(fitted(arms::sword(0xffffff).roll(180.0).scaled(1.4, 1.0, 1.0), 0.92) + blast), 0xffd850),
    ]
}

pub(super) fn item_icons() -> [Painting<Vec4>; 6] {
    let potion = Shape::ball(0.6, 14).metal(0xff3048)
        + Shape::cylinder(0.2, 0.4, 10).metal(0xc8e0f0).at(0.0, 0.5, 0.0)
        + Shape::cylinder(0.16, 0.6, 8).matte(0xb07840).at(0.0, 0.5, 0.0);
    let stone = gem(0.32, 0.6).crystal(0x00a060, 0xa0ffd0).at(0.0, 0.6, 0.3);
    let ring = Shape::torus(0.55, 0.12, 18).metal(0xffc23d).pitch(60.0) + stone;
    let foot = curve(&[vec3(0.0, 1.0, 0.0), vec3(0.05, 0.15, 0.0), vec3(0.85, 0.0, 0.0)], 5);
    let cuff = Shape::torus(0.33, 0.1, 10).metal(0xffc23d).at(0.0, 0.95, 0.0);
    let boot = Shape::tube(&foot, 10, |along| 0.32 - along * 0.12).matte(0xb06c38) + cuff;
    let spike = |tilt: f32, length: f32| shard(0.22, length).crystal(0x1060ff, 0xb0f8ff).roll(tilt);
    let staff = arms::staff(0x8a5a34, 0x9020e0, 0xffc0ff).roll(-40.0);
    [
        draw(&fitted(arms::great_axe().roll(-35.0), 0.9), 0xc04830),
        draw(&fitted(staff, 1.5).at(-0.7, -0.75, 0.0), 0x7040d0),
        draw(&fitted(potion.roll(-20.0), 0.8), 0x409060),
        draw(&fitted(ring.roll(-25.0), 0.78), 0x307890),
        draw(&fitted(boot, 0.74), 0x908050),
        draw(&fitted(spike(-5.0, 1.5) + spike(35.0, 1.0) + spike(-42.0, 1.1), 0.82), 0x3058c0),
    ]
}

/// A dark panel in a gilt frame with cut corners, to be drawn in nine slices.
pub(super) fn frame() -> Painting<Vec4> {
    Painting::new(96, 96, |uv| {
        let edges = (0.5 - (uv - 0.5).abs()) * 96.0;
        let corner = (edges.element_sum() - 20.0) * 0.707;
        let depth = edges.min_element().min(corner);
        let band = |from: f32, to: f32| ramp(from - 0.6, from + 0.6, depth) * ramp(to + 0.6, to - 0.6, depth);
        let gilt = rgb(0x8c6428).lerp(rgb(0xf8e0a0), ramp(7.5, 2.0, depth) * (1.0 - uv.y * 0.5));
        let cloth = rgb(0x16303c).lerp(rgb(0x0a141e), uv.y) * (0.35 + 0.65 * ease(8.0, 22.0, depth));
        let color = cloth.lerp(gilt, band(2.0, 7.0)).lerp(rgb(0x5c5030), band(11.0, 12.5));
        color.extend(ramp(-0.5, 1.0, depth) * 0.97)
    })
}

/// The land from above.
pub(super) fn map(layout: &Layout) -> Painting<Vec4> {
    Painting::new(240, 240, |uv| {
        let place = map_place(uv);
        let (jungle, paths) = (layout.jungle(place), layout.lane(place).min(layout.trail(place)));
        let crowns = 0.6 + layout.noise.cell(place * 0.4, 1.0).edge * 1.6;
        let layers = [
            (rgb(0xb8a070), paths),
            (rgb(0x38a0b8), layout.river(place)),
            (rgb(0xb8b8b0), place.length() - PLAZA_RADIUS),
            (rgb(0x283840), -jungle),
            (rgb(0x246850) * crowns, 0.7 - jungle),
        ];
        layers
            .into_iter()
            .fold(rgb(0x68a048), |below, (color, distance)| below.lerp(color, ease(0.25, -0.25, distance)))
            .extend(1.0)
    })
}
