//! A kilometre of land with a lake and a torch-lit tower, at some hours of the day: `cargo run --example open_world 12 18 0`.

use std::error::Error;

use stagelight::features::billboards::{Billboard, Billboards};
use stagelight::features::decals::{SurfaceDecal, SurfaceDecals};
use stagelight::features::fading::Fading;
use stagelight::features::grass::{Grass, Tuft};
use stagelight::features::ground::Area;
use stagelight::features::particles::{Blend, Effect, Emitter, Particles, Play, Sprite};
use stagelight::features::terrain::{self, Heightmap, Layer, Terrain, Tile};
use stagelight::features::water::{Water, WaterBody};
use stagelight::glam::{Vec2, Vec3, vec2, vec3};
use stagelight::{Camera, Light, Material, Projection, Transform, shapes};

/// Ridges round a basin.
fn height(point: Vec2) -> f32 {
    let ripple = |octave: i32| {
        let at = Vec2::from_angle(octave as f32 * 1.1).rotate(point) * 0.006 * 1.9_f32.powi(octave);
        (1.0 - (at.x + 1.3 * at.y.sin()).sin().abs()) * 0.47_f32.powi(octave)
    };
    let from_lake = point.distance(vec2(0.0, -60.0));
    let mountains = ((from_lake - 70.0) / 330.0).clamp(0.0, 1.0).powf(1.5) * 75.0;
    (0..7).map(ripple).sum::<f32>() * (1.0 + mountains) + (from_lake.min(75.0) - 62.0) * 0.2
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut renderer = stagelight::headless()?;
    let (land, scene) = renderer.feature_and_scene::<Terrain>()?;
    let layers = [
        Layer::new([0.1, 0.17, 0.04]),
        Layer::new([0.42, 0.35, 0.22]).heights(f32::MIN..=0.2),
        Layer::new([0.2, 0.18, 0.16]).slopes(28.0..=90.0),
        Layer::new([0.85, 0.87, 0.9]).heights(95.0..=f32::MAX).slopes(0.0..=42.0),
    ];
    let ground = terrain::material(scene, &layers)?;
    let ground = scene.add_material(ground)?;
    let map = Heightmap::from_fn([1025; 2], |x, z| height(vec2(x as f32, z as f32) - 512.0))?;
    land.add(scene, Tile::new(map, 1.0, ground))?;
    let stand = |x: f32, z: f32| vec3(x, land.height([x, z]).unwrap_or_default(), z);
    let (eye, tower, pillar) = (stand(-6.0, 8.0) + Vec3::Y * 2.2, stand(12.0, -22.0), stand(-9.5, 1.0));
    let spots = land.scatter(Area::new([-30.0, -4.0], [20.0, 10.0]), 5000, 1).filter(|(point, _)| point.y > 1.0);
    let tufts: Vec<Tuft> =
        spots.map(|(point, _)| Tuft::new(point).size(0.25, 0.2).colors([0.08, 0.14, 0.03], [0.2, 0.3, 0.07])).collect();

    let stone = scene.add_material(Material::pbr().base_color([0.45, 0.42, 0.38, 1.0]).roughness(0.85))?;
    let block = scene.add_mesh(shapes::cube(Vec3::ONE))?;
    scene.spawn(block, stone, Transform::from_translation(tower.with_y(0.0)).with_scale(vec3(6.0, 18.0, 6.0)))?;
    let pillar = scene.spawn(block, stone, Transform::from_translation(pillar).with_scale(vec3(1.0, 6.0, 1.0)))?;
    let (wall, torch) = (tower.with_y(4.0) + Vec3::Z * 3.0, tower.with_y(2.0) + vec3(-1.5, 0.0, 3.7));
    scene.spawn_light(Light::point(14.0).color([1.0, 0.5, 0.18]).range(30.0), Transform::from_translation(torch))?;
    let lens = Camera::new(Projection::perspective(0.9, 0.2, 2000.0));
    let camera =
        scene.spawn_camera(lens, Transform::from_translation(eye).looking_at(vec3(0.0, 6.0, -60.0), Vec3::Y))?;

    renderer.feature_mut::<Grass>()?.plant(&tufts)?;
    renderer.feature_mut::<Water>()?.set_bodies(&[WaterBody::lake(Area::new([-80.0, -140.0], [80.0, 20.0]), 0.0)])?;
    let stain = SurfaceDecal::new(wall, Vec3::Z, 2.5).color([0.25, 0.01, 0.01, 1.0]).roughness(0.3);
    renderer.feature_mut::<SurfaceDecals>()?.add(stain)?;
    renderer.feature_mut::<Billboards>()?.add(Billboard::text("The old tower", wall + Vec3::Y * 3.5 + Vec3::Z, 0.9))?;
    let (fading, scene) = renderer.feature_and_scene::<Fading>()?;
    fading.fade_to(scene, pillar, 0.35, 0.0)?;

    let rising = Emitter::default().rate(8.0).speed(0.8..=1.2).spread(12.0).alpha_over_life([
        (0.0, 0.0),
        (0.15, 0.8),
        (1.0, 0.0),
    ]);
    let smoke =
        rising.clone().life(6.0).sprite(Sprite::Smoke).blend(Blend::Alpha).size_over_life([(0.0, 0.5), (1.0, 3.0)]);
    let flame = rising.life(0.5).size(0.6).color([4.0, 1.4, 0.2, 1.0]);
    let (particles, scene) = renderer.feature_and_scene::<Particles>()?;
    let fire = particles.add_effect(Effect::new([smoke.color([0.5, 0.5, 0.5, 1.0]).lit(true), flame]).prewarm(6.0))?;
    particles.play(scene, fire, Play::at(torch))?;

    for hour in std::env::args().skip(1) {
        renderer.set("time_of_day", &hour)?;
        renderer.snapshot(camera, [960, 540])?.save_png(format!("open-world-{hour}.png"))?;
        eprint!("{}", renderer.take_diagnostics());
    }
    Ok(())
}
