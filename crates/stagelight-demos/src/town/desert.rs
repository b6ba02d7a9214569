//! The dunes round the town, the trail across them, and the spring that it leads to.

use stagelight::features::billboards::{Billboard, Billboards};
use stagelight::features::character_shadows::RECEIVER;
use stagelight::features::decals::{SurfaceDecal, SurfaceDecals};
use stagelight::features::grass::{Grass, Tuft};
use stagelight::features::ground::Area;
use stagelight::features::particles::{Particles, Play};
use stagelight::features::terrain::{self, Heightmap, Layer, Terrain, Tile};
use stagelight::features::water::{Water, WaterBody};
use stagelight::glam::{Quat, Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use stagelight::{Error, Light, Renderer, Transform};

use super::land::{self, GROUND_TILE, SAND};
use super::looks::Looks;
use super::parts::Stuff;
use super::set::SOLID;
use super::street::RAILWAY;
use super::{effects, journey};
use crate::kit::{Noise, Random, Shape, ease, rgb};

/// Heights along a side, and the metres between them.
const SIDE: u32 = 257;
const SPACING: f32 = 6.0;
const SPRING: Vec2 = vec2(-165.0, 36.0);
const WATER_LEVEL: f32 = -1.2;
const CAMP: Vec2 = vec2(-160.0, 58.5);

fn height(noise: Noise, point: Vec2) -> f32 {
    let from_town = ((point - vec2(-18.0, -36.0)).abs() - vec2(56.0, 58.0)).max(Vec2::ZERO).length();
    let open = ease(0.0, 70.0, from_town) * ease(6.0, 40.0, (point.y - RAILWAY).abs());
    let crests = 1.0 - (noise.fractal(point * vec2(0.011, 0.017), 2) * 2.2).abs().min(1.0);
    let hills = ease(220.0, 700.0, point.length()) * (0.6 + noise.layer(3).fractal(point * 0.005, 4)) * 55.0;
    let from_spring = point.distance(SPRING) + 5.0 * noise.layer(8).at(point * 0.05);
    (crests * crests * 7.0 + hills) * open * ease(22.0, 75.0, from_spring) - 3.4 * ease(28.0, 6.0, from_spring) - 0.09
}

pub(super) fn add(renderer: &mut Renderer, looks: &Looks, random: &mut Random) -> Result<(), Error> {
    let (noise, (ground, scene)) = (random.noise(), renderer.feature_and_scene::<Terrain>()?);
    let sand = |color: u32| Layer::new(rgb(color)).color_map(looks.sand).size(GROUND_TILE).roughness(0.95);
    let layers = [sand(SAND), sand(0xb86440).slopes(24.0..=90.0), sand(0x84804a).heights(f32::MIN..=WATER_LEVEL + 0.6)];
    let material = terrain::material(scene, &layers)?.uniform("terrain_blend", [0.3, 4.0]);
    let material = scene.add_material(material.flag(RECEIVER).flag("NO_PROBES").uniform("terrain_variation", 0.12))?;
    let place = |x: u32, z: u32| (vec2(x as f32, z as f32) - (SIDE / 2) as f32) * SPACING;
    let map = Heightmap::from_fn([SIDE; 2], |x, z| height(noise, place(x, z)))?;
    ground.add(scene, Tile::new(map, SPACING, material))?;
    // The street is a mesh of its own.
    ground.set_holes(Area::new([-24.0, -60.0], [24.0, 12.0]), |_| true)?;

    let on_ground = |point: Vec2| point.extend(ground.height(point).unwrap_or_default()).xzy();
    let cactus =
        scene.add_mesh((land::saguaro(random) + land::stone(random, 0.7).at(1.0, 0.0, 0.4)).mesh("saguaro"))?;
    let is_clear = |point: Vec3| journey::trail().all(|step| step.distance(point.xz()) > 6.0) && point.y > 0.3;
    for (point, _) in
        ground.scatter(Area::new([-300.0, -25.0], [-45.0, 140.0]), 70, 1).filter(|(point, _)| is_clear(*point))
    {
        let turn = Quat::from_rotation_y(random.range(0.0, 6.3));
        let node = scene.spawn(
            cactus,
            looks.scenery[Stuff::Matte as usize],
            Transform::from_translation(point).with_rotation(turn),
        )?;
        scene.set_layers(node, SOLID)?;
    }
    let shore = ground.scatter(Area::new(SPRING - 34.0, SPRING + 34.0), 2600, 2);
    let reeds = shore
        .filter(|(point, _)| (-0.15..0.45).contains(&(point.y - WATER_LEVEL)) && noise.at(point.xz() * 0.2) > -0.1);
    let reeds = reeds
        .map(|(point, _)| Tuft::new(point).size(random.range(0.5, 1.1), 0.35).colors(rgb(0x4a5428), rgb(0x9ca850)));
    let reeds: Vec<Tuft> = reeds.collect();
    let hoofprints: Vec<Vec3> = journey::trail().filter(|point| point.x < -30.0).map(on_ground).collect();

    let fire = on_ground(CAMP);
    let ring = land::stone(random, 0.22).at(0.0, 0.0, 0.6).ring(9) + Shape::cone(0.4, 0.3, 5).color(rgb(0x201410));
    super::set::add_shape(scene, &ring, looks.indoors[Stuff::Matte as usize], None, Transform::from_translation(fire))?;
    let mut glow = Light::point(16.0).color([1.0, 0.45, 0.14]).range(22.0);
    glow.shadows = false;
    scene.spawn_light(glow, Transform::from_translation(fire + Vec3::Y * 1.1))?;
    let (particles, scene) = renderer.feature_and_scene::<Particles>()?;
    for (effect, scale) in [(effects::flames(), 0.8), (effects::smoke(), 0.35)] {
        let effect = particles.add_effect(effect)?;
        particles.play(scene, effect, Play::at(fire + Vec3::Y * 0.2).scale(scale).starting_at(-1000.0))?;
    }

    renderer.feature_mut::<Grass>()?.plant(&reeds)?;
    renderer
        .feature_mut::<Water>()?
        .set_bodies(&[WaterBody::lake(Area::new(SPRING - 34.0, SPRING + 34.0), WATER_LEVEL)])?;
    let name = Billboard::text("Dead Man's Spring", SPRING.extend(5.0).xzy(), 1.6).fade(70.0..110.0);
    renderer.feature_mut::<Billboards>()?.add(name)?;
    let decals = renderer.feature_mut::<SurfaceDecals>()?;
    for point in hoofprints {
        let print = SurfaceDecal::new(point + vec3(random.within(0.35), 0.0, random.within(0.35)), Vec3::Y, 0.26);
        decals.add(print.reach(0.4).color([0.2, 0.1, 0.04, 0.55]))?;
    }
    Ok(())
}
