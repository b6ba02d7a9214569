//! A steady frame allocates nothing in our own code, in any stock pipeline.

use stagelight::glam::Vec3;
use stagelight::{Backend, Camera, Error, Gpu, Light, Material, Tier, Transform, View, shapes};
use stagelight_demos::{Input, Options};

use crate::counting;

const SIZE: [u32; 2] = [640, 360];
const FRAMES: u32 = 12;

/// Plays the same moments three times, with the camera, the figures and the particles moving, and counts in the last.
/// The demo's own `update` is the game's, and so is not counted.
fn allocates_nothing(name: &str, pipelines: &[&str], tier: Tier) -> Result<(), Error> {
    let mut renderer = stagelight::renderer(Gpu::open(Backend::Noop, tier)?);
    let mut demo = stagelight_demos::build(name, &mut renderer, &Options::default())?;
    let canvas = renderer.canvas(SIZE)?;
    renderer.settle(|_| {})?;
    for name in pipelines {
        let views = [View::new(demo.camera(), &canvas).pipeline(renderer.load_pipeline(name)?)];
        for step in 0..3 * FRAMES {
            let time = 4.0 + f64::from(step % FRAMES) / 60.0;
            // The first round finishes the work that is otherwise spread over many frames.
            renderer.set_lockstep(step < FRAMES);
            renderer.scene_mut().set_time(time);
            demo.update(&mut renderer, time, SIZE, &Input::default())?;
            // Each round starts with a jump back in time, which is not steady.
            if step < 3 * FRAMES - 4 {
                renderer.render(&views)?;
                continue;
            }
            let counted = counting::during(|| assert!(renderer.render(&views).unwrap().draw_calls > 10));
            assert!(counted.wgpu > 0, "no function of wgpu's was recognised");
            assert!(counted.ours.is_empty(), "{} in {name}, first:\n{}", counted.ours.len(), counted.ours[0]);
        }
    }
    Ok(())
}

#[test]
fn the_arena_allocates_nothing() -> Result<(), Error> {
    allocates_nothing("arena", &["moba"], Tier::Auto)
}

#[test]
fn the_ship_allocates_nothing() -> Result<(), Error> {
    allocates_nothing("ship", &["forward", "deferred", "hdr"], Tier::Auto)
}

#[test]
fn the_town_allocates_nothing() -> Result<(), Error> {
    allocates_nothing("town", &["mobile", "forward"], Tier::Low)
}

#[test]
fn two_cameras_under_a_sun_allocate_nothing() -> Result<(), Error> {
    let mut renderer = stagelight::renderer(Gpu::open(Backend::Noop, Tier::Auto)?);
    let scene = renderer.scene_mut();
    let mesh = scene.add_mesh(shapes::cube(Vec3::ONE))?;
    let mut nodes = Vec::new();
    for index in 0..20 {
        let material = scene.add_material(Material::pbr().roughness(index as f32 / 20.0))?;
        nodes.push(scene.spawn(mesh, material, Transform::from_xyz(index as f32, 0.0, 0.0))?);
    }
    scene.spawn_light(Light::directional(3.0), Transform::IDENTITY.looking_along(-Vec3::ONE, Vec3::Y))?;
    let [left, right] = [0.0, 15.0].map(|x| scene.spawn_camera(Camera::default(), Transform::from_xyz(x, 2.0, 20.0)));
    let canvas = renderer.canvas(SIZE)?;
    let views =
        [View::new(left?, &canvas).viewport(0, 0, 320, 360), View::new(right?, &canvas).viewport(320, 0, 320, 360)];
    for step in 0..FRAMES {
        renderer.scene_mut().set_translation(nodes[0], Vec3::Y * (step % 2) as f32)?;
        if step < FRAMES - 2 {
            renderer.render(&views)?;
            continue;
        }
        let counted = counting::during(|| assert!(renderer.render(&views).unwrap().draw_calls > 20));
        assert!(counted.ours.is_empty(), "{}", counted.ours[0]);
    }
    Ok(())
}

#[test]
fn an_allocation_of_ours_is_counted_as_ours() {
    let counted = counting::during(|| drop(std::hint::black_box(stagelight::shapes::sphere(1.0, 8))));
    assert!(!counted.ours.is_empty() && counted.wgpu == 0);
}
