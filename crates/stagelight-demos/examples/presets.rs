//! Measures what each preset and each of its techniques costs, as ratios from one run.
//!
//!     cargo run --release -p stagelight-demos --example presets [FRAMES]

use std::time::Instant;

use stagelight::glam::Vec3;
use stagelight::{
    Backend, Camera, CameraId, Canvas, Gpu, Light, Material, Renderer, Stats, Tier, Transform, View, shapes,
};
use stagelight_demos::{Input, Options};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const SIZE: [u32; 2] = [1280, 720];

struct Case {
    renderer: Renderer,
    camera: CameraId,
    canvas: Canvas,
}

impl Case {
    fn ship(backend: Backend) -> Result<Self> {
        let mut renderer = stagelight::renderer(Gpu::open(backend, Tier::Auto)?);
        let mut demo = stagelight_demos::build("ship", &mut renderer, &Options::default())?;
        demo.update(&mut renderer, 0.0, SIZE, &Input::default())?;
        let pipeline = renderer.load_pipeline(demo.pipeline())?;
        renderer.set_default_pipeline(pipeline)?;
        Ok(Self { canvas: renderer.canvas(SIZE)?, renderer, camera: demo.camera() })
    }

    /// Blocks 4 m apart under a sun, over a square of about this many.
    fn field(blocks: i32) -> Result<Self> {
        let (mut renderer, half) = (stagelight::headless()?, blocks.isqrt() / 2);
        let scene = renderer.scene_mut();
        let (block, paint) =
            (scene.add_mesh(shapes::cube(Vec3::ONE))?, scene.add_material(Material::pbr().roughness(0.5))?);
        let size = Vec3::new(8.0 * half as f32, 1.0, 8.0 * half as f32);
        scene.spawn(block, paint, Transform { scale: size, ..Transform::from_xyz(0.0, -0.5, 0.0) })?;
        for (x, z) in (-half..half).flat_map(|x| (-half..half).map(move |z| (x, z))) {
            let scale = Vec3::new(1.5, 1.0 + (x * 7 + z * 13).rem_euclid(5) as f32, 1.5);
            scene.spawn(
                block,
                paint,
                Transform { scale, ..Transform::from_xyz(4.0 * x as f32, scale.y / 2.0, 4.0 * z as f32) },
            )?;
        }
        scene
            .spawn_light(Light::directional(3.0), Transform::from_xyz(1.0, 1.0, 0.5).looking_at(Vec3::ZERO, Vec3::Y))?;
        let eye = Transform::from_xyz(2.0, 6.0, 2.0).looking_at(Vec3::new(0.0, 0.0, -6.0), Vec3::Y);
        let camera = scene.spawn_camera(Camera::default(), eye)?;
        Ok(Self { canvas: renderer.canvas(SIZE)?, renderer, camera })
    }

    /// Milliseconds on the clock, and of this thread's CPU time.
    fn frame(&mut self) -> Result<([f64; 2], Stats)> {
        let (started, cpu) = (Instant::now(), thread_ms());
        let stats = self.renderer.render(&[View::new(self.camera, &self.canvas)])?;
        self.renderer.gpu().wait()?;
        Ok(([started.elapsed().as_secs_f64() * 1e3, thread_ms() - cpu], stats))
    }

    /// Applies `KEY=VALUE` pairs, and converges the light in a small picture.
    fn set(&mut self, settings: &str) -> Result {
        for (key, value) in settings.split(' ').filter_map(|pair| pair.split_once('=')) {
            self.renderer.set(key, value)?;
        }
        self.renderer.settle(drop)?;
        self.renderer.snapshot(self.camera, [64, 36])?;
        Ok(())
    }

    /// The median of so many frames.
    fn time(&mut self, settings: &str, frames: usize) -> Result<f64> {
        self.set(settings)?;
        let times = (0..frames + 2).map(|_| Ok(self.frame()?.0[0])).collect::<Result<Vec<f64>>>()?;
        Ok(median(times[2..].into()))
    }
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

#[cfg(unix)]
fn thread_ms() -> f64 {
    let time = rustix::time::clock_gettime(rustix::time::ClockId::ThreadCPUTime);
    time.tv_sec as f64 * 1e3 + time.tv_nsec as f64 * 1e-6
}

#[cfg(not(unix))]
fn thread_ms() -> f64 {
    f64::NAN
}

fn presets(frames: usize) -> Result {
    let mut ship = Case::ship(Backend::Auto)?;
    let low = ship.time("quality=low", frames)?;
    println!("quality=low: {low:.0} ms");
    for settings in ["quality=medium", "quality=high", "quality=high render_scale=0.5"] {
        let time = ship.time(settings, frames)?;
        println!("{settings}: {time:.0} ms, {:.2}x", time / low);
    }
    let techniques = [
        ("probes=live", "probes=auto"),
        ("reflection_probes=on", "reflection_probes=off"),
        ("screen_reflections=on", "screen_reflections=off"),
        ("ambient_occlusion=on", "ambient_occlusion=off"),
        ("antialias=taa", "antialias=fxaa"),
        ("transparency=peeled", "transparency=sorted"),
        ("soft_shadows=on", "soft_shadows=off"),
        ("fog=0.01 volumetric_fog=on", "fog=mood volumetric_fog=off"),
    ];
    ship.set("quality=low render_scale=1")?;
    for (on, off) in techniques {
        println!("low with {on}: {:.2}x", ship.time(on, frames)? / low);
        ship.set(off)?;
    }
    Ok(())
}

/// In the second half, a lamp changes in each frame, so the light never catches up.
fn render_thread() -> Result {
    let mut ship = Case::ship(Backend::Noop)?;
    ship.set("quality=high")?;
    ship.renderer.set_lockstep(true);
    let lamps: Vec<_> = ship.renderer.scene().lights().map(|(id, ..)| id).collect();
    let mut times = [Vec::new(), Vec::new()];
    for frame in 0..400 {
        let is_updating = frame >= 200;
        if is_updating {
            ship.renderer.scene_mut().edit_light(lamps[frame % lamps.len()], |light| light.intensity *= 1.5)?;
        }
        // Each waits as long, since a core that has been idle starts with cold caches.
        std::thread::sleep(std::time::Duration::from_millis(30));
        times[usize::from(is_updating)].push(ship.frame()?.0[1]);
    }
    let [converged, updating] = times.map(median);
    println!("the render thread: {converged:.3} ms converged, {updating:.3} updating, {:.2}x", updating / converged);
    Ok(())
}

fn ten_times_the_world(frames: usize) -> Result {
    let mut found = Vec::new();
    for blocks in [2_500, 25_000] {
        let mut field = Case::field(blocks)?;
        let time = field.time("quality=high", frames)?;
        let megabytes = field.frame()?.1.counter("probes.bytes").unwrap_or_default() as f64 / 1e6;
        println!("{blocks} blocks: {time:.0} ms, {megabytes:.0} MB of probes");
        found.push([time, megabytes]);
    }
    println!(
        "ten times the world: {:.2}x the time, {:.2}x the memory",
        found[1][0] / found[0][0],
        found[1][1] / found[0][1]
    );
    Ok(())
}

fn main() -> Result {
    let frames = std::env::args().nth(1).map_or(Ok(9), |text| text.parse())?;
    presets(frames)?;
    render_thread()?;
    ten_times_the_world(frames)
}
