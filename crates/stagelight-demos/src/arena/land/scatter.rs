//! Where each tree, rock and ruin stands.

use rayon::prelude::*;
use stagelight::glam::{Quat, Vec2, Vec3, vec2};
use stagelight::{Material, MeshId, Scene, SceneError, Transform};

use super::layout::{HALF_SIZE, LANE, Layout, PLAZA_RADIUS, WATER_LEVEL, on_lane};
use super::plants::{self, Foliage};
use super::{ground, stones};
use crate::kit::{Random, Shape};

const SPRUCE: Foliage = [0x0c3040, 0x1f7060, 0x78c078];
const SUMMER: Foliage = [0x10383c, 0x347c40, 0x98c050];
const AUTUMN: Foliage = [0x58203c, 0xd05828, 0xffc048];
const BLOSSOM: Foliage = [0x403078, 0xb868c0, 0xffc8e0];

#[derive(Clone, Copy, PartialEq, Eq)]
enum Prop {
    Crag,
    OtherCrag,
    Boulders,
    Column,
    Brazier,
    Plaza,
    Fir,
    Oak,
    Maple,
    Cherry,
    Bush,
    Fern,
    Daisies,
    Violets,
    Reeds,
    Mushrooms,
}

use Prop::*;

/// In the order of [`Prop`]. Those before `Fir` are of stone.
const MODELS: [fn(&mut Random) -> Shape; 16] = [
    stones::crag,
    stones::crag,
    stones::boulders,
    |random| stones::column(random, 3),
    |_| stones::brazier(),
    stones::plaza,
    |random| plants::fir(random, SPRUCE),
    |random| plants::oak(random, SUMMER),
    |random| plants::oak(random, AUTUMN),
    |random| plants::oak(random, BLOSSOM),
    |random| plants::bush(random, SUMMER),
    |random| plants::fern(random, SUMMER),
    |random| plants::flowers(random, 0xfff8e0),
    |random| plants::flowers(random, 0xb088ff),
    plants::reeds,
    plants::mushrooms,
];

/// Where the fires burn: at the four corners where the lane meets the round.
pub(in crate::arena) fn braziers() -> [Vec2; 4] {
    [(-4.9, -5.2), (4.3, -5.7), (4.9, 5.2), (-4.3, 5.7)].map(|(along, across)| on_lane(along, across))
}

/// Places all over the map, about `spacing` apart.
pub(super) fn scattered(random: &mut Random, spacing: f32) -> Vec<Vec2> {
    let count = (2.0 * HALF_SIZE / spacing) as usize;
    let cell =
        |index: usize| vec2((index % count) as f32 + 0.5 * (index / count % 2) as f32, (index / count) as f32 + 0.5);
    (0..count * count).map(|index| cell(index) * spacing - HALF_SIZE + random.in_disc(spacing * 0.42)).collect()
}

struct Planter<'a> {
    layout: &'a Layout,
    random: &'a mut Random,
    placed: Vec<(Prop, Transform)>,
}

impl Planter<'_> {
    /// Stands a prop at a point, turned any way, with a size between two limits.
    fn put(&mut self, prop: Prop, point: Vec3, [least, most]: [f32; 2]) {
        let (size, turn) = (self.random.range(least, most), Quat::from_rotation_y(self.random.within(3.2)));
        self.placed.push((prop, Transform::from_translation(point).with_rotation(turn).with_scale(Vec3::splat(size))));
    }

    fn is_clear(&self, place: Vec2, room: f32, of: impl Fn(Prop) -> bool) -> bool {
        let near = |at: Vec3| vec2(at.x, at.z).distance_squared(place) < room * room;
        !self.placed.iter().any(|(prop, transform)| of(*prop) && near(transform.translation))
    }

    fn cliffs(&mut self) {
        for place in scattered(self.random, 0.55) {
            if (0.25..0.65).contains(&self.layout.jungle(place)) && self.is_clear(place, 1.35, |_| true) {
                let prop = self.random.pick(&[Crag, OtherCrag]);
                self.put(prop, Vec3::new(place.x, 0.0, place.y), [0.88, 1.16]);
            }
        }
    }

    fn woods(&mut self) {
        for place in scattered(self.random, 2.5) {
            let (depth, point) = (self.layout.jungle(place), self.layout.ground(place));
            // From the camera, a tree covers the ground about this far behind it.
            let behind = place - Vec2::Y * 4.6;
            let hides_the_fight = self.layout.lane(behind) < 0.8 || behind.length() < PLAZA_RADIUS + 0.5;
            if depth > 1.3 && !hides_the_fight {
                let accent = if place.dot(LANE) > 0.0 { Maple } else { Cherry };
                let broad = self.layout.noise.layer(11).at(place * 0.17) + self.random.within(0.5);
                let prop = if broad < 0.15 { Fir } else { self.random.pick(&[Oak, accent]) };
                self.put(prop, point, [0.74, 1.05]);
            } else if depth > 0.9 {
                self.put(Bush, point, [1.0, 1.6]);
            }
        }
    }

    fn undergrowth(&mut self) {
        for place in scattered(self.random, 0.95) {
            let (jungle, river, point) =
                (self.layout.jungle(place), self.layout.river(place), self.layout.ground(place));
            let (roll, bare) = (self.random.range(0.0, 1.0), self.layout.bareness(place));
            if place.length() < PLAZA_RADIUS + 0.8 || self.layout.lane(place) < 0.0 || jungle > 2.2 {
                continue;
            }
            let (prop, sizes) = match roll {
                ..0.3 if (-0.55..0.15).contains(&river) => (Reeds, [0.7, 1.1]),
                ..0.045 if river < 0.0 => {
                    self.put(Boulders, point.with_y(WATER_LEVEL - 0.1), [0.7, 1.3]);
                    continue;
                }
                _ if river < 0.3 => continue,
                ..0.3 if (-0.9..-0.2).contains(&jungle) || jungle > 0.9 => (Fern, [0.7, 1.2]),
                ..0.42 if (-0.8..-0.2).contains(&jungle) || jungle > 1.0 => (Bush, [0.6, 1.0]),
                ..0.5 if (-1.0..-0.4).contains(&jungle) => (Mushrooms, [0.7, 1.2]),
                ..0.62 if (-1.0..-0.3).contains(&jungle) => (Boulders, [0.5, 1.0]),
                ..0.14 if jungle < -0.6 && bare < 0.4 => {
                    (if place.dot(LANE) > 0.0 { Daisies } else { Violets }, [0.9, 1.3])
                }
                _ => continue,
            };
            self.put(prop, point, sizes);
        }
    }

    fn ruins(&mut self) {
        self.placed.push((Plaza, Transform::IDENTITY));
        for place in braziers() {
            self.put(Brazier, Vec3::new(place.x, 0.0, place.y), [0.99, 1.0]);
        }
        for (along, across) in [(-2.6, -7.6), (6.6, -5.6), (-8.0, -5.0), (8.2, 5.3), (-19.0, -4.6), (19.0, 4.6)] {
            self.put(Column, self.layout.ground(on_lane(along, across)).max(Vec3::MIN.with_y(-0.3)), [0.85, 1.15]);
        }
    }
}

pub(super) fn spawn(scene: &mut Scene, layout: &Layout, random: &mut Random) -> Result<(), SceneError> {
    let brushwork = scene.add_texture(ground::brushwork(random).data_map("brushwork", |texel| texel))?;
    let scenery = Material::with_shader("shaders/arena/scenery.wesl");
    let stone = scene.add_material(scenery.clone().named("stone").flag("STONE").texture("brushwork_map", brushwork))?;
    let leaves = scene.add_material(scenery.named("leaves").flag("LEAVES").max_displacement(0.06))?;

    let seed = random.below(1 << 30);
    let model = |(index, model): (usize, &fn(&mut Random) -> Shape)| {
        let mut mesh = model(&mut Random::new((seed + index) as u64)).mesh("scenery");
        // Meshes with the same columns share a shader.
        mesh.uvs[1].resize(mesh.positions.len(), Vec2::ZERO);
        mesh
    };
    let meshes: Vec<_> = MODELS.par_iter().enumerate().map(model).collect();
    let meshes: Vec<MeshId> = meshes.into_iter().map(|mesh| scene.add_mesh(mesh)).collect::<Result<_, _>>()?;

    let mut planter = Planter { layout, random, placed: Vec::new() };
    planter.cliffs();
    planter.woods();
    planter.undergrowth();
    planter.ruins();
    for (prop, transform) in planter.placed {
        let node = scene.spawn(
            meshes[prop as usize],
            if (prop as usize) < Fir as usize { stone } else { leaves },
            transform,
        )?;
        let (warmth, tone) = (random.within(0.12), random.range(0.86, 1.1));
        if prop != Plaza {
            scene.set_tint(node, (Vec3::new(1.0 + warmth, 1.0, 1.0 - warmth) * tone).extend(1.0))?;
        }
    }
    Ok(())
}
