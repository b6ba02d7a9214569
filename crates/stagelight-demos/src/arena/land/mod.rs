//! All that stands still: the ground, the jungle, the river and the light.

mod ground;
pub(super) mod layout;
mod plants;
mod scatter;
mod stones;

use layout::{DOWNSTREAM, HALF_SIZE, Layout, PLAZA_RADIUS, WATER_LEVEL, map_place, on_lane};
pub(super) use scatter::braziers;
use scatter::scattered;
use stagelight::features::environment::{Environment, Gradient};
use stagelight::features::fog_of_war::FogOfWar;
use stagelight::features::grass::{Grass, Tuft};
use stagelight::features::ground::Area;
use stagelight::features::water::{Insect, LilyPad, Water, WaterBody};
use stagelight::glam::{Vec2, Vec3, vec2, vec3};
use stagelight::{Error, Light, Renderer, Transform};
pub(super) use stones::BRAZIER_HEIGHT;

use crate::kit::{Random, ease, rgb};

/// The middles of the thickets of tall grass, along and across the lane. The other side has their images.
const THICKETS: [(f32, f32); 3] = [(-7.4, 4.9), (-6.6, -5.2), (-15.5, 4.8)];

pub(super) fn map_area() -> Area {
    Area::centered(Vec2::splat(2.0 * HALF_SIZE))
}

pub(super) fn build(renderer: &mut Renderer, layout: &Layout, random: &mut Random) -> Result<(), Error> {
    let scene = renderer.scene_mut();
    ground::spawn(scene, layout, random)?;
    scatter::spawn(scene, layout, random)?;
    let sun = Light::directional(3.0).color([1.0, 0.82, 0.58]);
    scene.spawn_light(sun, Transform::IDENTITY.looking_along(vec3(0.7, -0.68, -0.16), Vec3::Y))?;
    let [zenith, horizon, ground] = [vec3(0.15, 0.23, 0.44), vec3(0.2, 0.23, 0.4), vec3(0.16, 0.13, 0.12)];
    renderer.feature_mut::<Environment>()?.gradient = Some(Gradient::new(zenith, horizon, ground));
    renderer.feature_mut::<Grass>()?.plant(&tufts(layout, random))?;
    fill_river(renderer.feature_mut()?, layout, random)?;

    let fog = renderer.feature_mut::<FogOfWar>()?;
    fog.cover(map_area())?;
    let side = FogOfWar::DEFAULT_CELLS;
    let cell = |index: u32| map_place((vec2((index % side) as f32, (index / side) as f32) + 0.5) / side as f32);
    Ok(fog.set_blockers(&(0..side * side).map(|index| layout.jungle(cell(index)) > 2.6).collect::<Vec<_>>())?)
}

fn tufts(layout: &Layout, random: &mut Random) -> Vec<Tuft> {
    let thickets = THICKETS.map(|(along, across)| [1.0, -1.0].map(|side| on_lane(along, across) * side));
    let mut tufts = Vec::new();
    for place in scattered(random, 0.36) {
        let jungle = layout.jungle(place);
        if (-0.2..0.8).contains(&jungle)
            || jungle > 2.5
            || place.length() < PLAZA_RADIUS + 0.3
            || layout.river(place) < 0.15
        {
            continue;
        }
        let nearest = thickets.as_flattened().iter().map(|thicket| thicket.distance(place)).fold(f32::MAX, f32::min);
        let thick = ease(2.0, 0.9, nearest + layout.noise.layer(12).at(place * 0.9) * 0.5);
        let (tuft, tint) = (Tuft::new(layout.ground(place)), layout.ground_tint(place) * random.range(0.85, 1.15));
        if thick > 0.1 {
            let tip = rgb(0x2c8858).lerp(rgb(0x80b840), random.range(0.0, 1.0));
            tufts.push(tuft.size(0.55 + thick * random.range(0.5, 0.8), 0.34).colors(rgb(0x144840), tip));
        } else if layout.bareness(place) < 0.42
            && random.chance(ease(-0.1, 0.7, layout.noise.layer(13).at(place * 0.6)) * 0.7)
        {
            tufts.push(tuft.size(random.range(0.28, 0.5), 0.26).colors(rgb(0x4c8838) * tint, rgb(0x90b848) * tint));
        }
    }
    tufts
}

fn fill_river(water: &mut Water, layout: &Layout, random: &mut Random) -> Result<(), Error> {
    let river = WaterBody::new(map_area(), WATER_LEVEL).flow(DOWNSTREAM * 0.35);
    water.set_bodies(&[river.colors(rgb(0x28a8a0), rgb(0x085080)).clarity(0.45).waves(0.8).foam(0.6)])?;
    let (mut pads, mut insects) = (Vec::new(), Vec::new());
    for place in scattered(random, 0.8) {
        let (river, point) = (layout.river(place), vec3(place.x, WATER_LEVEL, place.y));
        if river > -0.8 || place.length() < PLAZA_RADIUS + 0.8 {
            continue;
        }
        if river > -2.2 && random.chance(ease(0.0, 0.6, layout.noise.layer(14).at(place * 0.4)) * 0.8) {
            let pad = LilyPad::new(point, random.range(0.24, 0.46));
            pads.push(if random.chance(0.25) { pad.flower(rgb(0xff98c8)) } else { pad });
        }
        if random.chance(0.03) {
            insects.push(Insect::new(point + Vec3::Y, 1.6));
        }
    }
    water.set_lily_pads(&pads)?;
    Ok(water.set_insects(&insects)?)
}
