//! A steady frame allocates nothing in our own code, in any stock pipeline.

use stagelight::{Backend, Error, Gpu, Tier, View};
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
fn an_allocation_of_ours_is_counted_as_ours() {
    let counted = counting::during(|| drop(std::hint::black_box(stagelight::shapes::sphere(1.0, 8))));
    assert!(!counted.ours.is_empty() && counted.wgpu == 0);
}
