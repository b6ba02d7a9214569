//! The small parts that the ship is assembled from. A flat one is centred on the origin and faces +Z.

use stagelight::Light;
use stagelight::glam::{Vec2, Vec3, vec2, vec3};

use super::model::{Finish, Model, Motion};
use super::plating::Tile;
use super::screens::Display;
use crate::kit::{Shape, rgb};

pub(super) const DARK: Vec3 = Vec3::new(0.07, 0.078, 0.095);
pub(super) const STEEL: Vec3 = Vec3::new(0.25, 0.27, 0.3);
pub(super) const ALARM_RED: Vec3 = Vec3::new(1.0, 0.05, 0.02);

/// From the bottom left, counter-clockwise.
const CORNERS: [Vec2; 4] = [vec2(-0.5, -0.5), vec2(0.5, -0.5), vec2(0.5, 0.5), vec2(-0.5, 0.5)];

/// A rectangle that shows a whole texture.
pub(super) fn quad(width: f32, height: f32) -> Shape {
    let size = vec2(width, height);
    let shape = Shape::polygon(&CORNERS.map(|corner| (corner * size).extend(0.0)));
    shape.each(|vertex| vertex.uv = vertex.position.truncate() / size * vec2(1.0, -1.0) + 0.5)
}

pub(super) fn paint(shape: Shape, color: Vec3) -> Model {
    Finish::Paint.of(shape.color(color))
}

pub(super) fn glow(shape: Shape, radiance: Vec3) -> Model {
    Finish::Glow.of(shape.color(radiance))
}

/// A painted box that stands on the origin.
pub(super) fn block(width: f32, height: f32, depth: f32, color: Vec3) -> Model {
    let least = width.min(height).min(depth);
    let bevel = if least < 0.1 { 0.0 } else { (least * 0.12).min(0.04) };
    paint(Shape::block(width, height, depth, bevel).at(0.0, height / 2.0, 0.0), color)
}

/// A painted box with sharp edges, between two corners.
pub(super) fn slab(from: [f32; 3], to: [f32; 3], color: Vec3) -> Model {
    paint(Shape::slab(from.into(), to.into(), 0.0), color)
}

/// An open-ended pipe along X.
pub(super) fn pipe(length: f32, radius: f32, color: Vec3) -> Model {
    paint(Shape::lathe(&[(radius, -length / 2.0), (radius, length / 2.0)], 8).roll(90.0), color)
}

pub(super) fn sheet(width: f32, height: f32, tile: Tile, color: Vec3) -> Model {
    Finish::Plating.of(tile.onto(quad(width, height)).color(color))
}

/// A bevelled panel with no back, that stands `depth` proud of z = 0.
pub(super) fn plate(width: f32, height: f32, depth: f32, tile: Tile, color: Vec3) -> Model {
    let size = vec2(width, height) - 0.016;
    let foot = CORNERS.map(|corner| (corner * size).extend(0.0));
    let face = CORNERS.map(|corner| (corner * (size - 1.3 * depth)).extend(depth));
    let bevel = |at: usize| Shape::polygon(&[foot[at], foot[(at + 1) % 4], face[(at + 1) % 4], face[at]]);
    // The bevels take the tile's worn rim.
    let rim = (0..4).map(bevel).sum::<Shape>().each(|vertex| {
        let inward = if vertex.position.z > 0.0 { 0.96 } else { 1.0 };
        vertex.uv = vertex.position.truncate().signum() * vec2(0.5, -0.5) * inward + 0.5;
    });
    let front = quad(size.x - 1.3 * depth, size.y - 1.3 * depth).uv_mapped(Vec2::splat(0.96), Vec2::splat(0.02));
    Finish::Plating.of(tile.onto(rim + front.at(0.0, 0.0, depth)).color(color))
}

pub(super) fn strip(width: f32, height: f32, radiance: Vec3) -> Model {
    glow(quad(width, height), radiance)
}

/// A display in a bezel.
pub(super) fn screen(width: f32, height: f32, display: Display, radiance: Vec3) -> Model {
    plate(width + 0.14, height + 0.14, 0.04, Tile::Plain, DARK)
        + Finish::Screen.of(display.onto(quad(width, height)).at(0.0, 0.0, 0.045).color(radiance))
}

/// A dark frame that stands on the origin, with a panel on each side and on top.
pub(super) fn cabinet(size: Vec3, front: Tile, color: Vec3) -> Model {
    let side = |width: f32, depth: f32, tile| {
        plate(width - 0.1, size.y - 0.1, 0.02, tile, color).at(0.0, size.y / 2.0, depth / 2.0)
    };
    let sides = side(size.x, size.z, front).ring(2) + side(size.z, size.x, Tile::Inset).yaw(90.0).ring(2);
    let top = plate(size.x - 0.1, size.z - 0.1, 0.02, Tile::Inset, color).pitch(-90.0).at(0.0, size.y, 0.0);
    (block(size.x, size.y, size.z, DARK.lerp(color, 0.15)) + sides + top).solid()
}

/// A cone of lit air that hangs from the origin.
pub(super) fn shaft(color: Vec3, length: f32, radii: [f32; 2], density: f32) -> Model {
    let cone = Shape::lathe(&[(radii[1], -length), (radii[0], 0.0)], 14).color(color);
    Finish::Shaft.of(cone.each(|vertex| vertex.alpha = density))
}

/// A shadowed cone of light, `degrees` from its axis to its edge.
pub(super) fn spot(color: Vec3, candela: f32, degrees: f32, range: f32, toward: Vec3) -> Model {
    let outer = degrees.to_radians();
    Model::light(Light::spot(candela, outer * 0.45, outer).color(color).range(range), toward)
}

/// A shadowed light that shines every way.
pub(super) fn bulb(color: Vec3, candela: f32, range: f32) -> Model {
    Model::light(Light::point(candela).color(color).range(range), Vec3::NEG_Z)
}

/// A light that only the probes hold, and so costs nothing in a frame.
pub(super) fn fill(color: Vec3, candela: f32, range: f32) -> Model {
    let mut model = bulb(color, candela, range);
    model.lights[0].1.baked_only = true;
    model
}

/// A lamp that hangs under the origin, `height` above the floor, and gives that floor so many lux.
pub(super) fn downlight(color: Vec3, lux: f32, height: f32, flickers: bool) -> Model {
    let housing = paint(Shape::block(0.86, 0.14, 0.42, 0.04).at(0.0, -0.07, 0.0), DARK);
    let lit = strip(0.68, 0.08, color * 9.0).pitch(90.0).row(2, Vec3::Z * 0.15).at(0.0, -0.145, 0.0)
        + spot(color, lux * height * height, 63.0, height * 1.75, Vec3::NEG_Y).at(0.0, -0.18, 0.0)
        + shaft(color, height * 0.85, [0.27, height * 0.42], 0.026 * lux.sqrt()).at(0.0, -0.15, 0.0);
    housing + if flickers { lit.moving(Motion::Flicker) } else { lit }
}

/// A small lamp on a wall, that throws a scallop of light down it.
pub(super) fn sconce(color: Vec3, candela: f32) -> Model {
    paint(Shape::block(0.36, 0.1, 0.3, 0.025).at(0.0, 0.05, 0.15), DARK)
        + strip(0.26, 0.1, color * 8.0).pitch(90.0).at(0.0, -0.004, 0.2)
        + spot(color, candela, 52.0, 3.8, vec3(0.0, -1.0, 0.35)).at(0.0, -0.03, 0.3)
}

/// A turning beacon that hangs under the origin.
pub(super) fn alarm(candela: f32, range: f32) -> Model {
    let dome = Shape::lathe(&[(0.0, -0.26), (0.07, -0.24), (0.1, -0.18), (0.1, -0.08)], 10);
    let beam = spot(ALARM_RED, candela, 30.0, range, Vec3::NEG_Y) + shaft(ALARM_RED, 2.2, [0.06, 0.8], 0.3);
    paint(Shape::cylinder(0.15, 0.09, 10).at(0.0, -0.09, 0.0), DARK)
        + glow(dome, ALARM_RED * 9.0)
        + beam.pitch(68.0).ring(2).at(0.0, -0.2, 0.0).moving(Motion::Spin(170.0))
}

/// A fan under a lamp, which sweeps its shadow over the floor `height` below.
pub(super) fn fan(color: Vec3, lux: f32, height: f32) -> Model {
    let blade =
        Shape::extrusion(&[(-0.02, 0.0), (0.02, 0.0), (0.13, 0.7), (-0.13, 0.7)], 0.015, 0.0).pitch(90.0).roll(18.0);
    let rotor = paint(blade.ring(4) + Shape::cylinder(0.06, 0.1, 10).at(0.0, -0.05, 0.0), STEEL);
    let strut = Shape::rod(vec3(0.0, 0.0, 0.85), vec3(0.0, -0.95, 0.78), 0.015, 5);
    paint(Shape::torus(0.78, 0.05, 18).at(0.0, -0.95, 0.0) + strut.ring(3), DARK)
        + glow(Shape::cylinder(0.22, 0.06, 12).at(0.0, -0.12, 0.0), color * 12.0)
        + spot(color, lux * height * height, 40.0, height * 1.6, Vec3::NEG_Y).at(0.0, -0.16, 0.0)
        + shaft(color, height * 0.9, [0.25, height * 0.5], 0.08).at(0.0, -0.12, 0.0)
        + rotor.moving(Motion::Spin(55.0)).at(0.0, -0.95, 0.0)
}

/// A maintenance drone round the origin, which faces +Z.
pub(super) fn drone() -> Model {
    let (eye, shell) = (rgb(0x58e6ff), rgb(0xe8e4da));
    let pod = paint(Shape::torus(0.11, 0.035, 12).at(0.3, 0.0, 0.0).paired(), rgb(0xe0782a))
        + glow(Shape::cylinder(0.07, 0.01, 10).at(0.3, -0.02, 0.0).paired(), eye * 4.0);
    paint(Shape::blob(0.36, 0.26, 0.46, 0.25, 14), shell)
        + paint(Shape::blob(0.26, 0.14, 0.2, 0.4, 10).at(0.0, 0.0, 0.15), DARK)
        + paint(Shape::rod(vec3(0.1, 0.1, -0.1), vec3(0.13, 0.32, -0.18), 0.006, 5), STEEL)
        + glow(Shape::ball(0.035, 8).at(0.0, 0.0, 0.245), eye * 14.0)
        + pod
        + (spot(eye, 14.0, 24.0, 5.0, Vec3::NEG_Y) + shaft(eye, 2.0, [0.02, 0.65], 0.16))
            .pitch(-38.0)
            .at(0.0, 0.0, 0.29)
}
