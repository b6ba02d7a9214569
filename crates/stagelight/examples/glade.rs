//! A pond in a glade, with the effects of the `moba` pipeline. It writes `glade.png`.

use std::error::Error;

use stagelight::features::decals::{Decal, Decals};
use stagelight::features::fog_of_war::{FogOfWar, Sight};
use stagelight::features::grass::{Grass, Tuft};
use stagelight::features::ground::Area;
use stagelight::features::outlines::SpecialOutlines;
use stagelight::features::picking::Picking;
use stagelight::features::skinned_meshes::UNIT_CLASS;
use stagelight::features::static_geometry::painted;
use stagelight::features::water::{Insect, LilyPad, Water, WaterBody};
use stagelight::glam::{Vec2, Vec3};
use stagelight::{Camera, Light, MeshData, Projection, Scene, Transform, shapes};

const WATER_LEVEL: f32 = -0.2;
const ROCKS: [(f32, f32, f32); 4] = [(3.0, -1.0, 0.7), (6.0, 2.0, 0.5), (-6.5, -3.5, 1.3), (-0.5, -4.5, 0.9)];

/// Level ground, with a hollow on the right.
fn ground(x: f32, z: f32) -> Vec3 {
    let from_pond = Vec2::new(x - 4.5, z + (x * 0.9).sin() * 0.6).length();
    Vec3::new(x, -1.2 * (1.0 - (from_pond / 5.0).min(1.0).powi(2)).powi(2), z)
}

fn terrain() -> MeshData {
    const SIDE: u32 = 96;
    let points = (0..SIDE * SIDE).map(|at| ground((at % SIDE) as f32 / 3.0 - 16.0, (at / SIDE) as f32 / 3.0 - 16.0));
    let cells = (0..SIDE * (SIDE - 1)).filter(|at| at % SIDE < SIDE - 1);
    let indices = cells.flat_map(|at| [at, at + SIDE, at + 1, at + 1, at + SIDE, at + SIDE + 1]);
    let mut mesh = MeshData::new(points.collect(), indices.collect());
    let (turf, sand) = (Vec3::new(0.13, 0.27, 0.06), Vec3::new(0.42, 0.33, 0.16));
    mesh.colors = mesh.positions.iter().map(|at| turf.lerp(sand, (-at.y * 9.0).min(1.0)).extend(1.0)).collect();
    let normal = |at: &Vec3| (ground(at.x, at.z + 0.1) - at).cross(ground(at.x + 0.1, at.z) - at).normalize();
    mesh.normals = mesh.positions.iter().map(normal).collect();
    mesh
}

/// Static geometry, and three units. Their shadows and ink need no more said.
fn build(scene: &mut Scene) -> Result<(), Box<dyn Error>> {
    let (land, ball) = (scene.add_mesh(terrain())?, scene.add_mesh(shapes::sphere(1.0, 32))?);
    let plain = scene.add_material(painted())?;
    scene.spawn(land, plain, Transform::IDENTITY)?;
    for (x, z, size) in ROCKS {
        let at = Transform::from_translation(ground(x, z)).with_scale(Vec3::new(1.0, 1.9, 0.9) * size);
        let rock = scene.spawn(ball, plain, at)?;
        scene.set_tint(rock, [0.3, 0.31, 0.36, 1.0])?;
    }
    let armour = scene.add_material(painted().roughness(0.3).class(UNIT_CLASS))?;
    for (x, z, tint) in [(-3.0, 0.0, [0.7, 0.1, 0.05]), (-2.5, 0.7, [0.1, 0.25, 0.8]), (-5.0, 3.0, [0.8, 0.5, 0.1])] {
        let unit = scene.spawn(ball, armour, Transform::from_xyz(x, 0.9, z).with_scale(Vec3::new(0.5, 0.9, 0.5)))?;
        scene.set_tint(unit, Vec3::from(tint).extend(1.0))?;
    }
    let sun = Light::directional(3.0).color([1.0, 0.93, 0.8]);
    scene.spawn_light(sun, Transform::from_xyz(-5.0, 8.0, 2.0).looking_at(Vec3::ZERO, Vec3::Y))?;
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut renderer = stagelight::headless()?;
    let moba = renderer.load_pipeline("moba")?;
    renderer.set_default_pipeline(moba)?;
    renderer.set("gamma", "1.1")?;
    build(renderer.scene_mut())?;
    let eye = Transform::from_xyz(0.0, 14.0, 11.0).looking_at(Vec3::ZERO, Vec3::Y);
    let camera = renderer.scene_mut().spawn_camera(Camera::new(Projection::perspective(0.6, 1.0, 100.0)), eye)?;

    let fog = renderer.feature_mut::<FogOfWar>()?;
    fog.cover(Area::centered([64.0, 64.0]))?;
    fog.block_circle(ground(-6.5, -3.5), 1.0)?;
    fog.fill_from_sight(&[Sight::new(ground(-3.0, 0.0), 7.0), Sight::new(ground(4.0, 1.0), 5.5)])?;

    let mut random = fastrand::Rng::with_seed(1);
    let spots = (0..2500).map(|_| ground(random.f32() * 24.0 - 12.0, random.f32() * 16.0 - 9.0));
    let lush = |at: &Vec3| at.y > -0.02 && (at.x * 0.5).cos() * (at.z * 0.6 + 0.3).cos() > 0.25;
    let tufts: Vec<Tuft> = spots.filter(lush).map(|at| Tuft::new(at).size(0.8, 0.45)).collect();
    renderer.feature_mut::<Grass>()?.plant(&tufts)?;

    let water = renderer.feature_mut::<Water>()?;
    water.set_bodies(&[WaterBody::new(Area::new([-1.0, -6.0], [10.0, 6.0]), WATER_LEVEL)])?;
    let pad = |x, z, radius| LilyPad::new(Vec3::new(x, WATER_LEVEL, z), radius);
    water.set_lily_pads(&[pad(3.0, 1.6, 0.45).flower([1.0, 0.3, 0.5]), pad(3.9, 2.1, 0.3), pad(6.0, -1.0, 0.4)])?;
    water.set_insects(&[Insect::new(Vec3::new(4.5, 0.5, 0.0), 1.5)])?;

    let decals = renderer.feature_mut::<Decals>()?;
    decals.add(Decal::ring(ground(-3.0, 0.0), 5.0, [0.3, 0.9, 1.4, 0.8]))?;
    decals.add(Decal::runes(ground(-2.8, 0.3), 1.6, [1.6, 0.9, 0.2, 1.0]).glow(0.5))?;
    decals.add(Decal::scorch(ground(-2.0, 3.6), 1.2, [3.0, 0.6, 0.05, 1.0]))?;

    // Outline whatever the pointer is on. The answer arrives with a later frame.
    let size = [1280, 720];
    renderer.feature_mut::<Picking>()?.point_at(camera, [440, 335]);
    for _ in 0..2 {
        renderer.snapshot(camera, size)?;
    }
    if let Some(hit) = renderer.feature::<Picking>()?.latest().and_then(|pick| pick.hit) {
        renderer.feature_mut::<SpecialOutlines>()?.set(hit.object, [1.0, 0.85, 0.2])?;
    }

    let picture = renderer.snapshot(camera, size)?;
    eprint!("{}", renderer.take_diagnostics());
    Ok(picture.save_png("glade.png")?)
}
