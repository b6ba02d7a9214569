//! Adds a `Feature` from outside the renderer, and writes `sonar.png`: `cargo run -p stagelight --example sonar`.

mod sonar;

use stagelight::glam::{Vec2, Vec3};
use stagelight::{Camera, Material, Transform, shapes};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let mut renderer = stagelight::headless()?;
    renderer.add_feature(sonar::Sonar::default());
    let pipeline = renderer.load_pipeline("sonar.pipeline.xml")?;
    renderer.set_default_pipeline(pipeline)?;

    let scene = renderer.scene_mut();
    let slate = scene.add_material(Material::pbr().base_color([0.1, 0.11, 0.14, 1.0]))?;
    let floor = scene.add_mesh(shapes::plane(Vec2::splat(16.0)))?;
    let pillar = scene.add_mesh(shapes::cube(Vec3::new(0.8, 2.0, 0.8)))?;
    scene.spawn(floor, slate, Transform::IDENTITY)?;
    for step in 0..12 {
        let place = Vec2::from_angle(step as f32 * 2.4) * (1.5 + step as f32 * 0.3);
        scene.spawn(pillar, slate, Transform::from_xyz(place.x, 1.0, place.y))?;
    }
    let above = Transform::from_xyz(0.0, 7.0, 9.0).looking_at(Vec3::ZERO, Vec3::Y);
    let camera = scene.spawn_camera(Camera::default(), above)?;

    renderer.feature_mut::<sonar::Sonar>()?.ping(Vec3::ZERO);
    renderer.scene_mut().advance(0.8);
    let picture = renderer.snapshot(camera, [960, 540])?;
    picture.save_png("sonar.png")?;
    println!("wrote sonar.png");
    Ok(())
}
