//! Generates a row of rooms from a seed, bakes its bounced light, and writes `direct.png` and `baked.png`:
//! `cargo run --example baked_level [SEED]`.

use std::error::Error;

use stagelight::features::probes::{self, Bake};
use stagelight::glam::Vec3;
use stagelight::{Camera, Light, Material, Scene, SceneError, Transform, shapes};

const ROOMS: u8 = 4;
const PAINTS: [[f32; 4]; 3] = [[0.8, 0.1, 0.05, 1.0], [0.1, 0.6, 0.15, 1.0], [0.1, 0.25, 0.8, 1.0]];
const PLASTER: [f32; 4] = [0.75, 0.75, 0.75, 1.0];

/// Rooms 6 m square and 3 m high, along -Z. Each has a coloured carpet, a lamp that points at it, and some crates.
fn generate(scene: &mut Scene, random: &mut fastrand::Rng) -> Result<(), SceneError> {
    let cube = scene.add_mesh(shapes::cube(Vec3::ONE))?;
    let white = scene.add_material(Material::pbr())?;
    for room in 0..ROOMS {
        let middle = Vec3::NEG_Z * 6.0 * f32::from(room);
        let mut block = |at: [f32; 3], size: [f32; 3], color: [f32; 4]| {
            let node = scene.spawn(
                cube,
                white,
                Transform::from_translation(middle + Vec3::from(at)).with_scale(size.into()),
            )?;
            scene.set_tint(node, color)
        };
        block([0.0, -0.1, 0.0], [6.4, 0.2, 6.0], PLASTER)?;
        block([0.0, 3.1, 0.0], [6.4, 0.2, 6.0], PLASTER)?;
        block([0.0, 0.01, 0.0], [3.2, 0.02, 3.6], PAINTS[usize::from(room) % PAINTS.len()])?;
        for side in [-1.0, 1.0] {
            block([side * 3.1, 1.5, 0.0], [0.2, 3.0, 6.0], PLASTER)?;
            block([side * 2.0, 1.5, -2.9], [2.0, 3.0, 0.2], PLASTER)?;
            let (size, along) = (0.6 + random.f32() * 0.6, random.f32() * 2.0 - 2.0);
            block([side * 2.2, size / 2.0, along], [size; 3], [0.6, 0.45, 0.3, 1.0])?;
        }
        // A lintel or, in the last room, the rest of the wall.
        let height = if room + 1 < ROOMS { 0.7 } else { 3.0 };
        block([0.0, 3.0 - height / 2.0, -2.9], [2.0, height, 0.2], PLASTER)?;
        let lamp = Transform::from_translation(middle + Vec3::Y * 2.9).looking_at(middle, Vec3::Y);
        scene.spawn_light(Light::spot(60.0, 0.5, 0.8), lamp)?;
    }
    Ok(())
}

fn main() -> Result<(), Box<dyn Error>> {
    let seed = std::env::args().nth(1).map_or(Ok(1), |seed| seed.parse())?;
    let mut renderer = stagelight::headless()?;
    renderer.set("ambient", "0")?;
    generate(renderer.scene_mut(), &mut fastrand::Rng::with_seed(seed))?;
    let eye = Transform::from_xyz(0.5, 1.5, 2.8).looking_at(Vec3::new(-0.3, 1.2, -4.0), Vec3::Y);
    let camera = renderer.scene_mut().spawn_camera(Camera::default(), eye)?;
    renderer.snapshot(camera, [960, 540])?.save_png("direct.png")?;

    // This returns at once. A game would go on drawing, and the light would fade in when it is ready.
    probes::bake(&mut renderer, &Bake::default().spacing(0.75))?;
    renderer.settle(|done| eprint!("\rbaking: {:3.0}%", done * 100.0))?;
    renderer.snapshot(camera, [960, 540])?.save_png("baked.png")?;
    println!("\rwrote direct.png and baked.png");
    Ok(())
}
