//! The CPU's time for a frame of particles, indicators and HUD, on the backend that draws nothing.

use std::time::Instant;

use stagelight::features::overlay::*;
use stagelight::features::particles::{Blend, Effect, Emitter, Particles, Play, Shape};
use stagelight::glam::Vec3;
use stagelight::{Backend, Camera, Gpu, Renderer, Tier, Transform, View};

const FRAMES: usize = 600;

fn place(index: u32) -> Vec3 {
    Vec3::new((index % 15) as f32 - 7.0, (index / 15) as f32 - 5.0, (index % 7) as f32)
}

/// 150 effects of 300 particles, of which this share is sorted.
fn play(renderer: &mut Renderer, sorted: f32) {
    let (particles, scene) = renderer.feature_and_scene::<Particles>().unwrap();
    let spray = Emitter::default().life(0.5..=1.5).shape(Shape::Sphere(0.5)).speed(2.0).spread(60.0).drag(1.0);
    let emitters = [spray.clone().rate(300.0 * (1.0 - sorted)), spray.rate(300.0 * sorted).blend(Blend::Alpha)];
    let effect = particles.add_effect(Effect::new(emitters).prewarm(2.0)).unwrap();
    (0..150).for_each(|index| _ = particles.play(scene, effect, Play::at(place(index))).unwrap());
}

fn add_bars(renderer: &mut Renderer) {
    let indicators = renderer.feature_mut::<Indicators>().unwrap();
    for index in 0..100 {
        indicators.add_bar(HealthBar::at(place(index), 1000.0).ticks(100.0).name(format!("Unit {index}"))).unwrap();
    }
}

fn paint(renderer: &mut Renderer) {
    let mut painter = renderer.feature_mut::<Overlay>().unwrap().paint();
    for index in 0..100 {
        let panel = Rect::new((index % 10) as f32 * 190.0, (index / 10) as f32 * 100.0, 180.0, 90.0);
        painter.rect(panel, Style::fill(Color::BLACK).rounded(8.0));
        painter.text(panel.min, format_args!("Panel number {index}"), &TextStyle::default());
    }
}

fn measure(name: &str, tier: Tier, set_up: impl Fn(&mut Renderer), each_frame: impl Fn(&mut Renderer)) {
    let mut renderer = stagelight::renderer(Gpu::open(Backend::Noop, tier).unwrap());
    let camera = renderer.scene_mut().spawn_camera(Camera::default(), Transform::from_xyz(0.0, 0.0, 20.0)).unwrap();
    let canvas = renderer.canvas([1920, 1080]).unwrap();
    set_up(&mut renderer);
    let mut frame = || {
        let start = Instant::now();
        renderer.scene_mut().advance(1.0 / 60.0);
        each_frame(&mut renderer);
        let stats = renderer.render(&[View::new(camera, &canvas)]).unwrap();
        renderer.gpu().wait().unwrap();
        (start.elapsed().as_secs_f64() * 1e3, stats)
    };
    let mut times: Vec<f64> = (0..FRAMES).map(|_| frame().0).collect();
    times.sort_by(f64::total_cmp);
    let (median, slow, stats) = (times[FRAMES / 2], times[FRAMES * 99 / 100], frame().1);
    let (live, draws) = (stats.counter("particles.live").unwrap_or(0), stats.draw_calls);
    println!("{name:<34} {median:>6.3} ms, p99 {slow:>6.3} ms, {draws} draws, {live} particles");
}

fn main() {
    measure("empty frame", Tier::Auto, |_| {}, |_| {});
    measure("additive", Tier::Auto, |renderer| play(renderer, 0.0), |_| {});
    measure("a third sorted", Tier::Auto, |renderer| play(renderer, 1.0 / 3.0), |_| {});
    measure("a third sorted, tier=low", Tier::Low, |renderer| play(renderer, 1.0 / 3.0), |_| {});
    measure("all sorted", Tier::Auto, |renderer| play(renderer, 1.0), |_| {});
    measure("100 bars with ticks and names", Tier::Auto, add_bars, |_| {});
    measure("100 panels with text, repainted", Tier::Auto, |_| {}, paint);
}
