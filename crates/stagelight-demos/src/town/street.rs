//! Where everything stands. The street runs along -Z, to the railway and the church.

use stagelight::glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};

use super::buildings::{Crest, DECK, Plan};
use super::cast::WITCH_LIGHT;
use super::land::{self, Land};
use super::lettering::{rune, seal};
use super::machines::vane;
use super::parts::{Parts, Stuff};
use super::props::{halo, lantern, sagging, skull, wheel, wire};
use super::timber::{BARE, CREAM, Carpenter, DARK, Paint};
use crate::kit::{Random, Shape, ease, rgb};

/// Each is x, z and a turn in degrees.
pub(super) const SALOON: [f32; 3] = [9.4, -11.6, -60.0];
pub(super) const WATER_WHEEL: [f32; 3] = [-8.1, -11.4, 22.0];
pub(super) const BARN: [f32; 3] = [-7.4, -19.5, 14.0];
pub(super) const WIND_PUMP: [f32; 3] = [-15.5, -33.0, 30.0];
pub(super) const PUMP_HEIGHT: f32 = 12.0;
pub(super) const RAILWAY: f32 = -37.0;
/// The seal on the ground, and the standing stone.
pub(super) const GLYPHS: [Vec3; 2] = [vec3(-3.4, 0.0, -3.6), vec3(-6.0, 0.0, -4.2)];

const fn plan(
    sign: &'static str,
    width: f32,
    storeys: usize,
    crest: Crest,
    paint: u32,
    trim: Paint,
    colors: [u32; 2],
) -> Plan {
    Plan { sign, width, storeys, crest, paint: Paint(paint, 0.7), trim, colors }
}

const BUILDINGS: [(Plan, [f32; 3]); 9] = [
    (plan("SALOON", 9.0, 2, Crest::Arched, 0x94402f, CREAM, [0x20343a, 0xf6d070]), SALOON),
    (plan("STORE", 6.4, 1, Crest::Stepped, 0x3f918c, CREAM, [0xe8d8b0, 0x8a2418]), [6.3, -19.2, -72.0]),
    (plan("HOTEL", 7.6, 2, Crest::Peaked, 0xdca848, DARK, [0x7a2a22, 0xf6e8c8]), [5.7, -27.4, -76.0]),
    (plan("BANK", 6.4, 1, Crest::Square, 0x5a7898, CREAM, [0x2a2420, 0xf6d070]), [10.9, -1.6, -84.0]),
    (plan("GUNS", 7.0, 1, Crest::Peaked, 0x62824a, DARK, [0xe8d8b0, 0x2a2420]), [11.0, 6.0, -90.0]),
    (plan("SHERIFF", 7.0, 1, Crest::Stepped, 0x7a8ca0, CREAM, [0x3a2a20, 0xf6d070]), [-8.2, -29.0, 72.0]),
    (plan("BARBER", 7.0, 1, Crest::Stepped, 0xc8b890, DARK, [0x7a2a22, 0xf6e8c8]), [-9.0, 6.0, 90.0]),
    (plan("FREIGHT", 8.0, 1, Crest::Square, 0xb04632, CREAM, [0x20343a, 0xf6e8c8]), [13.0, -45.0, 0.0]),
    (plan("ASSAY", 6.5, 1, Crest::Peaked, 0x3f918c, CREAM, [0xe8d8b0, 0x2a2420]), [-12.0, -47.0, 10.0]),
];

/// Each mesa's centre, half size and height.
const MESAS: [([f32; 4], f32); 11] = [
    ([-118.0, -235.0, 30.0, 24.0], 74.0),
    ([-72.0, -225.0, 5.5, 6.0], 62.0),
    ([-175.0, -170.0, 9.0, 10.0], 58.0),
    ([30.0, -330.0, 42.0, 26.0], 84.0),
    ([-52.0, -420.0, 13.0, 14.0], 92.0),
    ([-330.0, -400.0, 110.0, 40.0], 70.0),
    ([210.0, -300.0, 70.0, 50.0], 90.0),
    ([-150.0, -680.0, 150.0, 40.0], 66.0),
    ([330.0, 20.0, 50.0, 110.0], 70.0),
    ([60.0, 340.0, 90.0, 50.0], 80.0),
    ([-260.0, 220.0, 40.0, 50.0], 76.0),
];

pub(super) struct Street {
    /// In pieces that are culled apart.
    pub scenery: Vec<Parts>,
    /// The cactuses and boulders round the town, which are culled apart.
    pub desert: Vec<Shape>,
    /// Centres and radii of the soft shade that props leave on the ground.
    footprints: Vec<(Vec2, f32)>,
}

impl Street {
    pub fn new(carpenter: &mut Carpenter) -> Self {
        let mut street = Self { scenery: Vec::new(), desert: Vec::new(), footprints: Vec::new() };
        for (plan, [x, z, yaw]) in &BUILDINGS {
            let building = carpenter.building(plan) + porch_clutter(carpenter, plan);
            street.scenery.push(building.placed(*x, *z, *yaw));
        }
        street.scenery.push(carpenter.church().placed(-1.5, -58.0, 4.0));
        street.scenery.push(carpenter.track(400.0).at(0.0, 0.0, RAILWAY));
        let pump = carpenter.trestle([1.5, 0.2], PUMP_HEIGHT - 0.2, 5, 0.16) + vane().at(0.0, PUMP_HEIGHT, 0.0);
        street.stand(pump, WIND_PUMP, 2.0);
        street.stand(carpenter.wheel_frame().occluded(1.0), WATER_WHEEL, 3.0);
        street.stand(carpenter.water_tower().occluded(1.4), [-13.9, -9.1, 22.0], 2.5);
        street.stand(barn(carpenter), BARN, 4.0);
        street.props(carpenter);
        street.scenery.push(telegraph(carpenter));
        street.scenery.push(glyphs(&mut carpenter.0));
        street
    }

    fn stand(&mut self, parts: Parts, [x, z, yaw]: [f32; 3], footprint: f32) {
        self.scenery.push(parts.placed(x, z, yaw));
        self.footprints.push((vec2(x, z), footprint));
    }

    fn props(&mut self, carpenter: &mut Carpenter) {
        self.stand(carpenter.wagon().occluded(0.9), [-4.6, -24.5, -62.0], 2.2);
        let hitch = carpenter.fence(vec3(-1.2, 0.0, 0.0), vec3(0.8, 0.0, 0.0), &[1.0])
            + carpenter.trough([0.9, 0.6, 0.35], true).at(2.2, 0.0, 0.0);
        self.stand(hitch.occluded(0.6), [7.1, -6.4, -60.0], 1.8);
        let stack = carpenter.barrel()
            + carpenter.barrel().at(0.7, 0.0, -0.45)
            + carpenter.crate_of(0.85).placed(0.95, 0.55, 25.0);
        self.stand(stack.occluded(0.6), [6.2, -3.6, 0.0], 1.4);
        let boxes = carpenter.crate_of(1.0)
            + carpenter.crate_of(0.7).yaw(30.0).at(0.1, 1.0, 0.0)
            + carpenter.barrel().at(-0.3, 0.0, 1.0);
        self.stand(boxes.occluded(0.6), [3.9, -16.0, 10.0], 1.3);
        let leaning = wheel(0.62, 12, 0x8a5a38).map(|shape| shape.pitch(-17.0).at(0.25, 0.58, 0.52));
        self.stand((carpenter.barrel() + leaning).occluded(0.5), [-4.3, -0.6, 35.0], 0.9);
        let corral = carpenter.fence(vec3(-7.2, 0.0, -2.2), vec3(-6.9, 0.0, -8.4), &[0.45, 0.9, 1.3])
            + carpenter.fence(vec3(-7.2, 0.0, -2.2), vec3(-16.0, 0.0, -3.4), &[0.45, 0.9, 1.3]);
        self.scenery.push(corral.occluded(0.5));

        // Close to the camera, out of its focus.
        let trophy = skull().map(|shape| shape.sized(0.7).pitch(-20.0).yaw(-25.0)).at(-0.03, 1.42, 0.12);
        self.stand(carpenter.fence(Vec3::ZERO, vec3(1.9, 0.0, 0.5), &[0.7, 1.2]) + trophy, [2.85, 2.25, 0.0], 0.5);

        let random = &mut carpenter.0;
        for [x, z] in [
            [-12.6, -15.5],
            [-19.0, -17.0],
            [-24.0, -27.0],
            [-6.5, -42.0],
            [5.0, -44.0],
            [-30.0, -22.0],
            [-34.0, -44.0],
        ] {
            self.desert.push(land::saguaro(random).at(x, 0.0, z) + land::stone(random, 0.8).at(x + 1.1, 0.0, z + 0.5));
        }
        for _ in 0..26 {
            let (size, x, z) = (random.range(0.6, 2.2), random.range(-70.0, -20.0), random.range(-90.0, -8.0));
            self.desert.push(land::stone(random, size).at(x, 0.0, if (z - RAILWAY).abs() < 4.0 { z - 9.0 } else { z }));
        }
    }

    /// How far buildings and props hem in a point of the ground, from 0 to 1.
    pub fn shade(&self, point: Vec2) -> f32 {
        let walls = BUILDINGS.iter().map(|(plan, [x, z, yaw])| {
            let local = Vec2::from_angle(yaw.to_radians()).rotate(point - vec2(*x, *z));
            let outside = ((local - vec2(0.0, -3.0)).abs() - vec2(plan.width / 2.0, 5.0)).max(Vec2::ZERO).length();
            ease(1.6, -0.4, outside)
        });
        let props = self
            .footprints
            .iter()
            .map(|(centre, radius)| 0.8 * ease(radius * 1.2, radius * 0.3, centre.distance(point)));
        walls.chain(props).fold(0.0, f32::max)
    }

    /// Pebbles everywhere, and grass where wheels and boots do not go.
    pub fn litter(&self, land: &Land, random: &mut Random) -> Shape {
        let mut shape = Shape::default();
        for _ in 0..900 {
            let point = vec2(random.range(-13.0, 9.0), 4.0 - random.range(0.0, 1.0).powf(1.6) * 36.0);
            let (shade, verge) = (self.shade(point), ease(-3.5, -7.0, point.x));
            let piece = if land.dryness(point) < 1.05 || shade > 0.85 {
                continue;
            } else if random.chance(shade * 1.1 + verge * 0.4 + if land.dryness(point) < 1.35 { 0.4 } else { 0.0 }) {
                let height = random.range(0.18, 0.5);
                land::tuft(random, height)
            } else if random.chance(0.25) {
                let size = random.range(0.025, 0.075) * (1.0 + 2.5 * verge);
                land::stone(random, size)
            } else {
                continue;
            };
            shape += piece.moved(point.extend(-0.02).xzy());
        }
        shape
    }
}

pub(super) fn mesas(random: &mut Random) -> [Shape; MESAS.len()] {
    MESAS.map(|([x, z, wide, deep], height)| land::mesa(random, vec2(wide, deep), height).at(x, 0.0, z))
}

fn porch_clutter(carpenter: &mut Carpenter, plan: &Plan) -> Parts {
    let half = plan.width / 2.0;
    let mut parts =
        carpenter.barrel().at(half - 0.6, DECK, 0.55) + carpenter.crate_of(0.6).yaw(12.0).at(0.7 - half, DECK, 0.5);
    if plan.crest == Crest::Arched {
        parts += skull().map(|shape| shape.sized(1.5)).at(0.0, DECK + 2.85, 2.3);
    }
    parts.map(|shape| shape.tinted(Vec3::splat(0.85)))
}

/// What is left of the barn round its burning wall: a frame, the far walls, and the fire's glow on them.
fn barn(carpenter: &mut Carpenter) -> Parts {
    const CHARRED: Paint = Paint(0x241a16, 1.2);
    let mut parts = carpenter.wall(7.0, 0.4, gable, Paint(0x241410, 1.2)).at(0.0, 0.0, -5.0);
    for (side, z) in [-1.0, 1.0].into_iter().flat_map(|side| [(side, -0.15), (side, -1.8), (side, -3.4), (side, -5.0)])
    {
        parts += carpenter.post([side * 3.4, z], [0.0, 4.2], 0.26, CHARRED);
        parts += carpenter.beam(vec3(side * 3.8, 3.9, z), vec3(0.0, 7.0, z), 0.22, 0.18, CHARRED);
    }
    parts += carpenter.rail(3.5, [4.0, -0.15], [0.24, 0.2], CHARRED)
        + carpenter.post([0.0, -0.15], [4.0, 7.0], 0.2, CHARRED);
    parts += carpenter.beam(vec3(0.0, 7.0, 0.7), vec3(0.0, 7.0, -5.2), 0.22, 0.22, CHARRED);
    parts += carpenter.beam(vec3(3.0, 0.0, 0.9), vec3(1.2, 3.9, -0.5), 0.22, 0.2, CHARRED);
    parts += carpenter.wall(4.0, 0.35, |_| 2.5, Paint(0x9c3828, 0.6)).yaw(-90.0).at(-3.4, 0.0, -2.5);
    parts += carpenter.wall(1.5, 0.35, |_| 2.5, Paint(0x3c2018, 0.7)).yaw(90.0).at(3.4, 0.0, -2.5);
    parts += carpenter.decking(2.7, [7.1, 0.0], [3.9, 3.9], DARK).yaw(-90.0).at(0.0, 0.0, -2.5);
    parts
        + halo(4.2, vec3(0.75, 0.09, 0.004)).at(1.2, 3.0, -2.5)
        + halo(5.0, vec3(0.4, 0.11, 0.015)).map(|shape| shape.pitch(-90.0)).at(1.5, 0.08, 1.5)
}

fn gable(y: f32) -> f32 {
    3.5 * ((7.0 - y) / 3.0).min(1.0)
}

/// The barn's front, in its own space.
pub(super) fn burning_wall(carpenter: &mut Carpenter) -> Shape {
    let mut parts = carpenter.wall(7.0, 0.3, gable, Paint(0xb43c28, 0.72));
    for (from, to) in
        [([-1.6, 0.0], [-1.6, 3.2]), ([1.6, 0.0], [1.6, 3.2]), ([-1.7, 3.2], [1.7, 3.2]), ([-3.4, 0.0], [-3.4, 4.0])]
    {
        parts += carpenter.beam(Vec2::from(from).extend(0.05), Vec2::from(to).extend(0.05), 0.24, 0.1, CREAM);
    }
    for side in [-1.6, 1.6] {
        parts += carpenter.beam(vec3(side, 0.1, 0.04), vec3(-side, 3.1, 0.04), 0.2, 0.06 + side * 0.01, CREAM);
    }
    parts.0.into_iter().sum()
}

fn telegraph(carpenter: &mut Carpenter) -> Parts {
    let feet = [vec3(-6.6, 0.0, 11.0), vec3(-7.8, 0.0, -7.0), vec3(-3.9, 0.0, -21.5), vec3(-4.6, 0.0, -34.0)];
    let mut parts: Parts = feet.map(|foot| carpenter.pole().at(foot.x, 0.0, foot.z)).into_iter().sum();
    for (pair, x) in feet.windows(2).flat_map(|pair| [(pair, -0.6), (pair, 0.6)]) {
        parts += wire(pair[0] + vec3(x, 6.5, 0.0), pair[1] + vec3(x, 6.5, 0.0), 0.7, 0.014).of(Stuff::Matte);
    }
    parts
        + carpenter.beam(vec3(-7.8, 5.0, -7.0), vec3(-7.1, 5.0, -7.0), 0.08, 0.08, BARE)
        + lantern().at(-7.2, 4.6, -6.85)
}

fn glyphs(random: &mut Random) -> Parts {
    let [circle, stone] = GLYPHS;
    let flat = |shape: Shape| shape.pitch(-90.0).moved(circle + Vec3::Y * 0.045);
    let mut parts =
        flat(seal(random).sized(1.45).color(WITCH_LIGHT)).of(Stuff::Lamp) + halo(2.7, WITCH_LIGHT * 0.075).map(flat);

    let slab = Shape::block(0.85, 2.7, 0.5, 0.1)
        .at(0.0, 1.2, 0.0)
        .tapered(0.72)
        .warped(|point| point + Vec3::Y * point.x * point.y * 0.18);
    let runes: Shape =
        [0.7, 1.35, 2.0].map(|y| rune(random).sized(0.52).at(0.0, y, 0.262 - y * 0.026)).into_iter().sum();
    let rubble: Shape = [-0.55, 0.1, 0.6].map(|x| land::stone(random, 0.32).at(x, 0.0, 0.35 - x * x)).into_iter().sum();
    let standing = (slab.gradient(rgb(0x38343c), rgb(0x68606a)) + rubble).of(Stuff::Matte)
        + runes.color(WITCH_LIGHT).of(Stuff::Lamp);
    parts += (standing + halo(1.5, WITCH_LIGHT * 0.1).at(0.0, 1.4, 0.4))
        .map(|shape| shape.roll(4.0))
        .placed(stone.x, stone.z, 32.0);

    // Daubed on the saloon's side wall.
    let daubed = seal(random).color(WITCH_LIGHT).of(Stuff::Lamp) + halo(1.9, WITCH_LIGHT * 0.09).at(0.0, 0.0, 0.1);
    let [x, z, yaw] = SALOON;
    parts
        + daubed
            .map(|shape| shape.sized(1.15))
            .yaw(90.0)
            .at(BUILDINGS[0].0.width / 2.0 - 0.14, 4.6, -2.2)
            .placed(x, z, yaw)
}

/// Cloth that the wind moves, each piece with the point that it hangs from.
pub(super) fn banners(random: &mut Random) -> Vec<(Shape, Vec3)> {
    let mut pieces = Vec::new();
    for (from, to) in [(vec3(-7.8, 6.2, -7.0), vec3(7.15, 7.3, -15.5)), (vec3(-3.9, 6.0, -21.5), vec3(4.9, 6.5, -24.0))]
    {
        let (span, colors) = (to - from, [0xc03828, 0xf0e0b8, 0x2a8c88, 0xe8a838]);
        let count = (span.length() / 0.55) as usize;
        let flag = |index: usize| {
            let [left, right] =
                [0.1, 0.9].map(|end| sagging(Vec3::ZERO, span, 1.3, (index as f32 + end) / count as f32));
            let tip = (left + right) / 2.0 - Vec3::Y * random.range(0.45, 0.58);
            Shape::polygon(&[left, tip, right]).color(rgb(colors[index % colors.len()]))
        };
        // The rope's ends are no lower than the origin, so they stay put.
        pieces.push(((0..count).map(flag).sum::<Shape>() + wire(Vec3::ZERO, span, 1.3, 0.014), from));
    }
    let [x, z, yaw] = SALOON;
    for along in [-2.9, 2.9] {
        let stripe = |[from, to]: [f32; 2], color: u32| {
            let point = |uv: Vec2| {
                let across = from + (to - from) * uv.x;
                vec3(across * 0.48, -uv.y * (1.45 + across.abs() * 0.4), (across * 5.0).sin() * 0.04 * uv.y)
            };
            Shape::sheet(2, 8, point).color(rgb(color))
        };
        let half = stripe([0.0, 0.14], 0xe8a838)
            + stripe([0.14, 0.68], 0x23506a)
            + stripe([0.68, 0.84], 0xf0e0b8)
            + stripe([0.84, 1.0], 0x23506a);
        let offset = Vec2::from_angle(-yaw.to_radians()).rotate(vec2(along, 2.3));
        pieces.push((half.paired().yaw(yaw), vec3(x + offset.x, 4.15, z + offset.y)));
    }
    pieces
}
