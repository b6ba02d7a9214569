//! Draws one room at `quality=low` and at `high`, with no call for its lighting but the sun.
//!
//!     cargo run --release --example sunlit_room

use stagelight::glam::Vec3;
use stagelight::{Camera, Error, Light, Material, Projection, Scene, Transform, shapes};

fn paint(color: [f32; 3], roughness: f32) -> Material {
    Material::pbr().base_color(Vec3::from(color).extend(1.0)).metallic(0.0).roughness(roughness)
}

fn block(scene: &mut Scene, material: &Material, low: [f32; 3], high: [f32; 3]) -> Result<(), Error> {
    let (low, high) = (Vec3::from(low), Vec3::from(high));
    let (mesh, material) = (scene.add_mesh(shapes::cube(high - low))?, scene.add_material(material.clone())?);
    scene.spawn(mesh, material, Transform::from_translation((low + high) / 2.0))?;
    Ok(())
}

fn furnish(scene: &mut Scene) -> Result<(), Error> {
    let (plaster, wood) = (paint([0.8, 0.78, 0.74], 0.9), paint([0.4, 0.2, 0.08], 0.6));
    block(scene, &paint([0.5, 0.34, 0.2], 0.25), [-3.2, -0.2, -4.2], [3.2, 0.0, 4.2])?;
    block(scene, &plaster, [-3.2, 3.0, -4.2], [3.2, 3.2, 4.2])?;
    block(scene, &plaster, [-3.2, 0.0, -4.2], [3.2, 3.0, -4.0])?;
    block(scene, &plaster, [-3.2, 0.0, 4.0], [3.2, 3.0, 4.2])?;
    block(scene, &paint([0.1, 0.4, 0.45], 0.9), [3.0, 0.0, -4.0], [3.2, 3.0, 4.0])?;
    // The wall with the windows.
    block(scene, &plaster, [-3.2, 0.0, -4.0], [-3.0, 0.8, 4.0])?;
    block(scene, &plaster, [-3.2, 2.6, -4.0], [-3.0, 3.0, 4.0])?;
    for [from, to] in [[-4.0, -3.2], [-2.55, -2.5], [-1.8, -0.9], [-0.25, -0.2], [0.5, 4.0]] {
        block(scene, &plaster, [-3.2, 0.8, from], [-3.0, 2.6, to])?;
    }
    block(scene, &paint([0.7, 0.06, 0.04], 0.9), [0.6, 0.0, -3.9], [2.6, 0.5, -3.0])?;
    block(scene, &wood, [0.9, 0.7, -1.4], [2.5, 0.76, -0.4])?;
    for (x, z) in [(0.95, -1.35), (2.38, -1.35), (0.95, -0.52), (2.38, -0.52)] {
        block(scene, &wood, [x, 0.0, z], [x + 0.07, 0.7, z + 0.07])?;
    }
    for (color, roughness, place) in [([0.95; 3], 0.05, [-0.6, 0.5, -1.9]), ([1.0, 0.75, 0.3], 0.3, [1.6, 1.01, -0.9])]
    {
        let mesh = scene.add_mesh(shapes::sphere(if place[1] < 1.0 { 0.5 } else { 0.25 }, 48))?;
        let metal = scene.add_material(paint(color, roughness).metallic(1.0))?;
        scene.spawn(mesh, metal, Transform::from_translation(Vec3::from(place)))?;
    }
    Ok(())
}

fn main() -> Result<(), Error> {
    let mut renderer = stagelight::headless()?;
    let scene = renderer.scene_mut();
    furnish(scene)?;
    scene.spawn_light(Light::directional(9.0), Transform::from_xyz(-1.0, 0.62, 0.2).looking_at(Vec3::ZERO, Vec3::Y))?;
    let eye = Transform::from_xyz(0.8, 1.5, 3.4).looking_at(Vec3::new(-0.2, 1.0, -2.0), Vec3::Y);
    let camera = scene.spawn_camera(Camera::new(Projection::perspective(0.8, 0.1, 100.0)), eye)?;
    renderer.set("fog", "0.015")?;
    for (quality, exposure) in [("low", "0.8"), ("high", "2")] {
        renderer.set("quality", quality)?;
        renderer.set("exposure", exposure)?;
        renderer.snapshot(camera, [960, 540])?.save_png(format!("room-{quality}.png"))?;
    }
    Ok(())
}
