//! The ground, its puddles and plants, and the mesas round it.

use std::f32::consts::TAU;

use stagelight::glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use crate::kit::{Noise, Random, Shape, Vertex, curve, ease, ramp, rgb};

/// Each puddle's centre and half size, in x and z.
const PUDDLES: [(Vec2, Vec2); 4] = [
    (vec2(2.7, -1.8), vec2(1.8, 1.05)),
    (vec2(-2.6, -8.4), vec2(1.9, 1.7)),
    (vec2(2.6, -11.0), vec2(1.2, 1.5)),
    (vec2(-0.6, -19.0), vec2(1.5, 2.2)),
];
/// Metres that one tile of the ground's texture covers.
pub(super) const GROUND_TILE: f32 = 9.0;
pub(super) const SAND: u32 = 0xdcae78;

pub(super) struct Land(pub Noise);

impl Land {
    /// How far a puddle's shore is from its centre in a direction, in its own half sizes.
    fn shore(&self, centre: Vec2, direction: Vec2) -> f32 {
        0.9 + 0.45 * self.0.fractal(centre + direction * 1.3, 3)
    }

    /// Below 1 in a puddle, and rising away from the nearest.
    pub fn dryness(&self, point: Vec2) -> f32 {
        let from = |(centre, half): (Vec2, Vec2)| {
            let offset = (point - centre) / half;
            if offset.length() > 3.0 { 3.0 } else { offset.length() / self.shore(centre, offset.normalize_or_zero()) }
        };
        PUDDLES.map(from).into_iter().fold(3.0, f32::min)
    }

    /// How deep in a wheel rut a point is, from 0 to 1.
    fn rut(&self, point: Vec2) -> f32 {
        let track = |(index, middle): (u32, f32)| {
            let wander = self.0.layer(index + 5).at(vec2(point.y * 0.09, 0.5)) * 1.1 + point.y * 0.035;
            ease(0.26, 0.04, ((point.x - middle - wander).abs() - 0.8).abs())
        };
        [(0, -1.5), (1, 1.9)].map(track).into_iter().fold(0.0, f32::max) * (0.75 + 0.25 * self.0.at(point * 0.7))
    }

    /// The street, finest where the camera goes. `shade` is how far buildings and props hem a point in.
    pub fn street(&self, shade: impl Fn(Vec2) -> f32) -> Shape {
        let place = |uv: Vec2| {
            let (across, along) = (uv.x * 2.0 - 1.0, 1.0 - uv.y);
            vec2(across * 7.0 + across.powi(5) * 23.0, 14.0 - along * 30.0 - along.powi(3) * 46.0)
        };
        let ground = Shape::sheet(96, 84, |uv| {
            let point = place(uv);
            let relief = self.0.layer(1).fractal(point * 0.8, 2) * 0.05 - self.rut(point) * 0.045;
            let dry = self.dryness(point);
            vec3(point.x, -0.012 + relief * ease(1.1, 1.9, dry) - 0.03 * ease(1.1, 0.6, dry), point.y)
        });
        ground.each(|vertex| {
            let point = vertex.position.xz();
            let patch = self.0.layer(2).fractal(point * 0.22, 3);
            let color = rgb(SAND).lerp(rgb(0xc08a58), ease(-0.2, 0.5, patch) * ease(28.0, 8.0, point.x.abs()));
            let color = color
                .lerp(rgb(0xa07048), self.rut(point) * 0.7)
                .lerp(rgb(0x8a6244), ease(1.35, 0.95, self.dryness(point)));
            (vertex.color, vertex.uv) = (color * (1.0 - 0.55 * shade(point)), point / GROUND_TILE);
        })
    }

    /// Each lies at y = 0, and thins to nothing at its shore.
    pub fn puddles(&self) -> impl Iterator<Item = Shape> {
        PUDDLES.into_iter().map(|(centre, half)| {
            let point = |uv: Vec2| {
                let direction = Vec2::from_angle(-uv.x * TAU);
                let reach = [0.0, 0.9, 1.0][(uv.y * 2.0) as usize];
                (centre + direction * half * self.shore(centre, direction) * reach).extend(0.0).xzy()
            };
            Shape::sheet(48, 2, point).each(|vertex| vertex.alpha = if vertex.uv.y < 0.9 { 1.0 } else { 0.0 })
        })
    }
}

/// A butte: a slope of rubble, a fluted cliff in bands of colour, and a flat top.
pub(super) fn mesa(random: &mut Random, half: Vec2, height: f32) -> Shape {
    const PROFILE: [(f32, f32); 13] = [
        (0.0, 1.02),
        (0.6, 1.0),
        (0.66, 0.94),
        (0.82, 0.92),
        (0.88, 0.84),
        (0.86, 0.8),
        (0.92, 0.62),
        (0.96, 0.44),
        (1.14, 0.41),
        (1.2, 0.33),
        (1.6, 0.18),
        (2.1, 0.07),
        (2.9, -0.01),
    ];
    const BANDS: [u32; 13] = [
        0xd89860, 0xd89860, 0xb8603c, 0xe0a070, 0xa85034, 0xc8683c, 0xd87844, 0xb05434, 0xe0a070, 0xb86440, 0xc88050,
        0xd49c68, SAND,
    ];
    let (noise, widest) = (random.noise(), half.min_element());
    let point = |uv: Vec2| {
        let (reach, level) = PROFILE[(uv.y * 12.0).round() as usize];
        let direction = Vec2::from_angle(-(uv.x % 1.0) * TAU);
        let flutes =
            noise.fractal(direction * 1.6 + 9.0, 2) * 0.45 + noise.solid((direction * 9.0).extend(level * 1.5)) * 0.13;
        let place = direction * half * reach.min(1.0) * (1.0 + flutes)
            + direction * (reach - 1.0).max(0.0) * (widest * 0.4 + height * 0.45);
        place.extend(height * level * (1.0 + 0.05 * noise.at(direction * 3.0 + level * 5.0))).xzy()
    };
    Shape::sheet(56, 12, point)
        .each(|vertex| vertex.color = rgb(BANDS[(vertex.uv.y * 12.0).round() as usize]))
        .creased(14.0)
}

pub(super) fn saguaro(random: &mut Random) -> Shape {
    let limb = |path: &[Vec3], radius: f32| {
        let rounded = |share: f32| radius * (1.0 - ramp(0.88, 1.0, share).powi(2) * 0.6);
        let ribbed = |vertex: &mut Vertex| {
            let ridge = (vertex.uv.x * 12.0).round() % 2.0 == 0.0;
            vertex.position += vertex.normal * if ridge { radius * 0.14 } else { 0.0 };
            vertex.color = rgb(if ridge { 0x7c9a50 } else { 0x3f6038 });
        };
        Shape::tube(&curve(path, 5), 12, rounded).each(ribbed)
    };
    let height = random.range(3.2, 4.4);
    let mut shape = limb(&[Vec3::ZERO, Vec3::Y * height * 0.7, Vec3::Y * height], 0.26);
    for side in [-1.0, 1.0] {
        let (root, reach) = (random.range(0.3, 0.52) * height, side * random.range(0.7, 0.9));
        shape += limb(
            &[Vec3::Y * root, vec3(reach * 0.85, root + 0.15, 0.0), vec3(reach, root + random.range(1.0, 1.5), 0.0)],
            0.18,
        );
    }
    shape.yaw(random.within(30.0))
}

/// Dry blades that fan out from one root.
pub(super) fn tuft(random: &mut Random, height: f32) -> Shape {
    let colors = random.pick(&[[0x8a7038, 0xf0d080], [0x5f6a38, 0xb8bc70]]).map(rgb);
    let blade = |_| {
        let (lean, tall) = (random.range(0.1, 0.9) * height, random.range(0.6, 1.0) * height);
        let shape = Shape::sheet(1, 2, |uv| {
            vec3(
                (uv.x - 0.5) * 0.07 * height.sqrt() * uv.y.sqrt(),
                tall * (1.0 - uv.y * uv.y * 0.3 - uv.y * 0.7),
                0.04 + lean * (1.0 - uv.y).powi(2),
            )
        });
        shape.gradient(colors[0], colors[1]).two_sided().yaw(random.range(0.0, 360.0))
    };
    // Thin blades let the light through, so they are lit as the ground is.
    (0..11).map(blade).sum::<Shape>().each(|vertex| vertex.normal = vec3(-0.35, 0.93, -0.1))
}

pub(super) fn stone(random: &mut Random, size: f32) -> Shape {
    let color = rgb(random.pick(&[0xb07850, 0x9a7a62, 0xc08c60]));
    let rock = Shape::rock(random, if size > 0.3 { 9 } else { 5 }).scaled(size, size * 0.65, size * 0.85);
    rock.gradient(color * 0.5, color).yaw(random.range(0.0, 360.0)).at(0.0, size * 0.2, 0.0)
}

/// A ball of twigs round the origin, 0.45 m in radius.
pub(super) fn tumbleweed(random: &mut Random) -> Shape {
    let twig = |_| {
        let radius = random.range(0.2, 0.45);
        let arc: Vec<_> = (0..7)
            .map(|step| {
                (Vec2::from_angle(step as f32 * 0.5) * (radius + random.within(0.04))).extend(random.within(0.05))
            })
            .collect();
        Shape::tube(&arc, 3, |share| 0.012 - share * 0.006)
            .pitch(random.range(0.0, 360.0))
            .yaw(random.range(0.0, 360.0))
            .roll(random.range(0.0, 360.0))
    };
    (0..36).map(twig).sum::<Shape>().color(rgb(0xb08c50))
}

/// A soaring bird that faces +Z.
pub(super) fn vulture() -> Shape {
    let wing = Shape::polygon(&[
        vec3(0.0, 0.0, 0.25),
        vec3(0.7, 0.25, 0.3),
        vec3(1.4, 0.2, -0.1),
        vec3(0.7, 0.18, -0.2),
        vec3(0.0, 0.0, -0.2),
    ]);
    (wing.two_sided().paired() + Shape::blob(0.25, 0.22, 1.1, 0.0, 5)).color(rgb(0x201818))
}
