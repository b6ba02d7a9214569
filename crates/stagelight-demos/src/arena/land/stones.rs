//! Cliffs, boulders and ruins. The scenery's shader reads how mossy a vertex may be from its shine.

use std::f32::consts::TAU;

use stagelight::glam::{Vec2, Vec3, vec2, vec3};

use super::layout::PLAZA_RADIUS;
use crate::arena::finish::{Finish, SHADE};
use crate::kit::{Random, Shape, ease, rgb};

const ROCK: u32 = 0x74809c;
const MASONRY: u32 = 0xbcb4a4;

fn mossy(shape: Shape, moss: f32) -> Shape {
    shape.each(|vertex| vertex.uv1.y = moss)
}

/// A flat-topped stone on a convex outline. Its worn edge is lighter, as a painter would pick it out.
fn flagstone(outline: &[Vec2], height: f32, bevel: f32, color: Vec3) -> Shape {
    let corners: Vec<_> = outline.iter().map(|corner| (corner.x, -corner.y)).collect();
    let stone = Shape::extrusion(&corners, height * 2.0, bevel).pitch(-90.0);
    let above = |triangle: &&[u32; 3]| triangle.iter().any(|&index| stone.vertices[index as usize].position.y > 0.0);
    let triangles = stone.triangles.iter().filter(above).copied().collect();
    Shape { triangles, ..stone }.flat().each(|vertex| {
        vertex.position.y = vertex.position.y.max(0.0);
        let edge = if (0.3..0.95).contains(&vertex.normal.y) { 1.3 } else { 1.0 };
        vertex.color = color * edge * SHADE.lerp(Vec3::ONE, 0.25 + 0.75 * ease(0.0, height, vertex.position.y));
    })
}

/// A few columns of layered rock, about as tall as the high ground.
pub(super) fn crag(random: &mut Random) -> Shape {
    let mut shape = Shape::default();
    for (centre, radius, top) in
        [(vec2(0.0, -0.2), 1.05, 2.3), (vec2(0.8, 0.45), 0.66, 1.6), (vec2(-0.65, 0.65), 0.55, 1.1)]
    {
        let sides = 5 + random.below(3);
        let corner = |index: usize| Vec2::from_angle((index as f32 + random.within(0.25)) / sides as f32 * TAU);
        let outline: Vec<_> = (0..sides).map(corner).collect();
        let (mut foot, top) = (0.0, top * random.range(0.9, 1.1));
        while foot < top - 0.2 {
            let (height, girth) = (random.range(0.5, 1.0).min(top - foot), radius * (1.08 - foot * 0.1));
            let layer: Vec<_> = outline.iter().map(|corner| *corner * girth * random.range(0.9, 1.08)).collect();
            let color = rgb(ROCK).lerp(rgb(0x989088), random.range(0.0, 0.4) + foot * 0.25) * (0.62 + foot * 0.22);
            shape += flagstone(&layer, height + 0.1, 0.09, color).roll(random.within(4.0)).at(
                centre.x,
                foot - 0.6,
                centre.y,
            );
            foot += height;
        }
    }
    mossy(shape, 0.56)
}

pub(super) fn boulders(random: &mut Random) -> Shape {
    let mut stone = |size: f32| Shape::rock(random, 11).scaled(size, size * 0.75, size).matte(0xa0a4b0);
    let pile = stone(0.7).at(0.0, 0.2, 0.0) + stone(0.36).at(0.68, 0.08, 0.3) + stone(0.22).at(-0.45, 0.05, 0.6);
    mossy(pile.occluded(0.5, SHADE), 0.45)
}

/// A broken column of so many drums.
pub(super) fn column(random: &mut Random, drums: usize) -> Shape {
    let drum = [(0.0, 0.0), (0.36, 0.0), (0.42, 0.06), (0.42, 0.54), (0.36, 0.6), (0.0, 0.6)];
    let mut shape = Shape::block(1.2, 1.3, 1.2, 0.08).matte(MASONRY).at(0.0, -0.35, 0.0)
        + Shape::block(1.0, 0.2, 1.0, 0.06).matte(MASONRY).at(0.0, 0.4, 0.0);
    for index in 0..drums {
        let stone =
            Shape::lathe(&drum, 8).flat().color(rgb(MASONRY) * random.range(0.75, 1.05)).yaw(random.within(12.0));
        let slant = if index + 1 == drums { 0.5 } else { 0.0 };
        let stone = stone.warped(|point| point * vec3(1.0, 1.0 + point.x * slant * 2.0, 1.0));
        shape += stone.at(random.within(0.03), 0.5 + index as f32 * 0.6, random.within(0.03));
    }
    mossy(shape.occluded(0.5, SHADE), 0.42)
}

/// The height of a brazier's coals.
pub(in crate::arena) const BRAZIER_HEIGHT: f32 = 1.5;

pub(super) fn brazier() -> Shape {
    let bowl = [(0.2, 1.05), (0.46, 1.25), (0.56, 1.52), (0.46, 1.52), (0.4, 1.4)];
    let plinth = Shape::block(1.0, 1.3, 1.0, 0.08).matte(MASONRY).at(0.0, -0.35, 0.0)
        + Shape::block(0.7, 0.7, 0.7, 0.06).tapered(0.8).matte(MASONRY).at(0.0, 0.6, 0.0)
        + Shape::block(0.78, 0.16, 0.78, 0.05).matte(MASONRY).at(0.0, 1.0, 0.0);
    mossy(plinth.occluded(0.5, SHADE), 0.3)
        + Shape::lathe(&bowl, 8).flat().matte(0xc08838)
        + Shape::cone(0.44, 0.14, 8).glowing(0xff8020).at(0.0, BRAZIER_HEIGHT - 0.08, 0.0)
}

/// Rings of worn paving round an inlaid star, on a wall that stands in the river.
pub(super) fn plaza(random: &mut Random) -> Shape {
    let (slate, sand, brass) = (0x4c5c74, 0x8c8a88, 0xb89040);
    let rings = [(2.3, 2.62, 16, slate), (2.62, 3.6, 15, sand), (3.6, 4.55, 21, sand), (4.55, 4.9, 26, slate)];
    let outer = [(4.9, 5.9, 28, sand), (5.9, PLAZA_RADIUS + 0.15, 30, 0x84878c)];
    let mut shape = Shape::default();
    for (inner, outer, count, code) in rings.into_iter().chain(outer) {
        let start = random.range(0.0, TAU);
        let joints: Vec<_> =
            (0..count).map(|index| (index as f32 + random.within(0.22)) / count as f32 * TAU).collect();
        for (index, &from) in joints.iter().enumerate() {
            let to = joints.get(index + 1).copied().unwrap_or(joints[0] + TAU);
            let mut corner = |share: f32, radius: f32| {
                let gap = (0.5 - share) * 0.05 / radius;
                Vec2::from_angle(start + from + (to - from) * share + gap) * radius + random.in_disc(0.025)
            };
            let (near, far) = (inner + 0.022, outer - 0.022);
            let chip = far - (outer - inner) * 0.14;
            let mut outline = vec![corner(0.0, near), corner(0.5, near), corner(1.0, near)];
            outline.extend(if index % 3 == 0 {
                vec![corner(1.0, chip), corner(0.88, far)]
            } else {
                vec![corner(1.0, far)]
            });
            outline.extend([corner(0.5, far), corner(0.0, far)]);
            let color = rgb(code).lerp(rgb(random.pick(&[0x688488, 0xa08868, 0x747090])), random.range(0.0, 0.35));
            let (depth, rise) = if outer > PLAZA_RADIUS { (1.1, 0.1) } else { (0.12, 0.05) };
            let stone = flagstone(&outline, depth, 0.045, color * random.range(0.82, 1.05));
            shape += mossy(stone, 0.02 + outer * outer * 0.0085).at(0.0, rise + random.within(0.012) - depth, 0.0);
        }
    }
    for index in 0..8 {
        let ray = |turn: f32, radius: f32| Vec2::from_angle((index as f32 + turn) / 8.0 * TAU) * radius;
        let field = [ray(0.02, 0.6), ray(0.015, 2.27), ray(0.5, 2.29), ray(0.985, 2.27), ray(0.98, 0.6)];
        shape += flagstone(&field, 0.1, 0.04, rgb(0x64748c) * random.range(0.85, 1.05)).at(0.0, -0.06, 0.0);
        let point =
            [ray(0.0, 0.3), ray(-0.46, 0.95), ray(0.0, if index % 2 == 0 { 2.2 } else { 1.65 }), ray(0.46, 0.95)];
        shape += flagstone(&point, 0.1, 0.035, rgb(brass)).at(0.0, -0.035, 0.0);
    }
    shape + Shape::cylinder(0.56, 0.075, 16).matte(slate) + Shape::cylinder(0.3, 0.09, 8).glowing(0x58d8d0)
}
