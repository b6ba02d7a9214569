//! Times the bake of `demo:ship` while frames go on being drawn, at up to 60 a second.
//!
//! They are drawn on `noop`, since a software rasteriser would take the cores that a GPU leaves free.

use std::time::{Duration, Instant};

use stagelight::features::probes::Probes;
use stagelight::{Backend, Error, Gpu, Tier, View};
use stagelight_demos::{Input, Options};

const SIZE: [u32; 2] = [1280, 720];

fn main() -> Result<(), Error> {
    let mut renderer = stagelight::renderer(Gpu::open(Backend::Noop, Tier::Auto)?);
    let (canvas, start) = (renderer.canvas(SIZE)?, Instant::now());
    let mut demo = stagelight_demos::build("ship", &mut renderer, &Options::default())?;
    println!("generated a deck of {} lights in {:.2?}", renderer.scene().light_count(), start.elapsed());

    let (start, mut frames) = (Instant::now(), 0);
    while renderer.progress().is_some() {
        let began = Instant::now();
        demo.update(&mut renderer, start.elapsed().as_secs_f64(), SIZE, &Input::default())?;
        renderer.render(&[View::new(demo.camera(), &canvas)])?;
        frames += 1;
        std::thread::sleep(Duration::from_micros(16_667).saturating_sub(began.elapsed()));
    }
    let probes = renderer.feature::<Probes>()?.grid().map_or(0, |grid| grid.counts().iter().product());
    println!("baked {probes} probes in {:.2?}, during which {frames} frames were drawn", start.elapsed());
    Ok(())
}
