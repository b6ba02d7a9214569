//! What each layer costs over the core material: the process's CPU time for a frame that one ball fills, on a software
//! rasteriser. The materials take turns, so that a busy machine slows all alike.

use rustix::time::{ClockId, clock_gettime};
use stagelight::glam::{Quat, Vec3};
use stagelight::{Camera, Light, LightKind, Material, Transform, View, shapes};

const SIZE: [u32; 2] = [384, 384];
const ROUNDS: usize = 9;
const FRAMES: u32 = 4;

fn cpu_seconds() -> f64 {
    let time = clock_gettime(ClockId::ProcessCPUTime);
    time.tv_sec as f64 + time.tv_nsec as f64 * 1e-9
}

fn materials() -> Vec<(&'static str, Material)> {
    let core = || Material::pbr().base_color([0.6, 0.3, 0.2, 1.0]).roughness(0.3);
    let solid = || core().transmission(1.0).volume(1.0, [0.8, 0.9, 1.0], 1.0);
    vec![
        ("core", core()),
        ("unlit", core().flag("UNLIT")),
        ("ior", core().ior(1.8)),
        ("specular", core().specular(0.8, [1.0, 0.8, 0.6])),
        ("clearcoat", core().clearcoat(1.0, 0.1)),
        ("sheen", core().sheen([0.8, 0.6, 0.6], 0.5)),
        ("anisotropy", core().anisotropy(0.6, 0.5)),
        ("iridescence", core().iridescence(1.0, 1.3, 400.0)),
        ("diffuse transmission", core().diffuse_transmission(0.5, Vec3::ONE)),
        ("transmission, smooth", core().transmission(1.0).roughness(0.0)),
        ("transmission, rough", core().transmission(1.0)),
        ("rough, with volume", solid()),
        ("rough, with volume and dispersion", solid().dispersion(1.0)),
    ]
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut renderer = stagelight::headless()?;
    renderer.set("quality", "low")?;
    renderer.set("antialias", "off")?;
    let scene = renderer.scene_mut();
    let camera = scene.spawn_camera(Camera::default(), Transform::from_xyz(0.0, 0.0, 1.6))?;
    let mut sun = Light::default();
    (sun.kind, sun.intensity) = (LightKind::Directional, 3.0);
    scene.spawn_light(sun, Transform::IDENTITY.with_rotation(Quat::from_rotation_x(-0.7)))?;
    let (mesh, material) = (scene.add_mesh(shapes::sphere(1.0, 24))?, scene.add_material(Material::pbr())?);
    scene.spawn(mesh, material, Transform::IDENTITY)?;
    let canvas = renderer.canvas(SIZE)?;

    let materials = materials();
    let mut times = vec![Vec::new(); materials.len()];
    for _ in 0..ROUNDS {
        for ((_, data), times) in materials.iter().zip(&mut times) {
            renderer.scene_mut().replace_material(material, data.clone())?;
            let mut start = 0.0;
            // The first two frames compile.
            for frame in 0..FRAMES + 2 {
                if frame == 2 {
                    start = cpu_seconds();
                }
                renderer.render(&[View::new(camera, &canvas)])?;
                renderer.gpu().wait()?;
            }
            times.push((cpu_seconds() - start) * 1e3 / f64::from(FRAMES));
        }
    }
    let medians = times.iter_mut().map(|times| {
        times.sort_by(f64::total_cmp);
        times[ROUNDS / 2]
    });
    let medians: Vec<f64> = medians.collect();
    for ((name, _), median) in materials.iter().zip(&medians) {
        println!("{name:<34} {median:>7.2} ms {:>5.2}x", median / medians[0]);
    }
    Ok(())
}
