//! Measures what the techniques of the `mobile` pipeline save, as ratios from one run.
//!
//!     cargo run --release -p stagelight-demos --example mobile_ratios [FRAMES]

use std::time::Instant;

use stagelight::features::character_shadows::{Character, RECEIVER};
use stagelight::features::characters::{far, near};
use stagelight::features::static_shadows::StaticShadows;
use stagelight::glam::{Vec2, Vec3};
use stagelight::graph::plan::Store;
use stagelight::{
    Aabb, Camera, CameraId, Canvas, Light, Material, PipelineId, Projection, Renderer, Stats, TextureData, Transform,
    View, shapes,
};
use stagelight_demos::{Demo, Input, Options};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const SIZE: [u32; 2] = [1280, 720];
const MB: f64 = 1e6;

/// One side of a comparison.
struct Case {
    renderer: Renderer,
    camera: CameraId,
    pipeline: PipelineId,
    canvas: Canvas,
    demo: Option<Box<dyn Demo>>,
    stats: Stats,
}

impl Case {
    fn new(mut renderer: Renderer, camera: CameraId, pipeline: &str, size: [u32; 2]) -> Result<Self> {
        let (pipeline, canvas) = (renderer.load_pipeline(pipeline)?, renderer.canvas(size)?);
        renderer.settle(|_| {})?;
        Ok(Self { renderer, camera, pipeline, canvas, demo: None, stats: Stats::default() })
    }

    /// Milliseconds on the clock, and of the process's CPU time.
    fn frame(&mut self, time: f64) -> Result<[f64; 2]> {
        let (started, cpu) = (Instant::now(), cpu_ms());
        self.renderer.scene_mut().set_time(time);
        if let Some(demo) = &mut self.demo {
            demo.update(&mut self.renderer, time, SIZE, &Input::default())?;
        }
        self.stats = self.renderer.render(&[View::new(self.camera, &self.canvas).pipeline(self.pipeline)])?;
        self.renderer.gpu().wait()?;
        Ok([started.elapsed().as_secs_f64() * 1e3, cpu_ms() - cpu])
    }
}

#[cfg(unix)]
fn cpu_ms() -> f64 {
    let time = rustix::time::clock_gettime(rustix::time::ClockId::ProcessCPUTime);
    time.tv_sec as f64 * 1e3 + time.tv_nsec as f64 * 1e-6
}

#[cfg(not(unix))]
fn cpu_ms() -> f64 {
    f64::NAN
}

/// Draws the two in turn, so that a busy machine slows both alike, and prints their medians.
fn compare(title: &str, cases: &mut [Case; 2], frames: usize) -> Result {
    const WARM_UP: usize = 3;
    let mut times = [Vec::new(), Vec::new()];
    for frame in 0..WARM_UP + frames {
        for (case, times) in cases.iter_mut().zip(&mut times) {
            // From when the town's hero is walking, and so its camera moves.
            let took = case.frame(4.0 + frame as f64 / 60.0)?;
            times.extend((frame >= WARM_UP).then_some(took));
        }
    }
    println!("{title}");
    for (index, clock) in ["wall", "CPU"].into_iter().enumerate() {
        let [fast, plain] = times.each_mut().map(|times| {
            times.sort_by(|a, b| a[index].total_cmp(&b[index]));
            times[times.len() / 2][index]
        });
        println!("  {clock:4} {fast:8.2} ms against {plain:8.2} ms: {:.2}x", plain / fast);
    }
    let problems: Vec<_> = cases.iter_mut().flat_map(|case| case.renderer.take_diagnostics()).collect();
    problems.first().map_or(Ok(()), |problem| Err(problem.to_string().into()))
}

/// A sunlit scene, with a pipeline named `bench` that runs `commands` and then draws straight to the output.
fn stage(commands: &str, eye: Transform) -> Result<(Renderer, CameraId)> {
    let mut renderer = stagelight::headless()?;
    let draws = r#"<ClearTarget depthBuf="true" colBuf0="true" /><DrawGeometry context="FORWARD" />"#;
    let pipeline = format!("<Pipeline><CommandQueue><Stage>{commands}{draws}</Stage></CommandQueue></Pipeline>");
    renderer.edit_content(|content| content.add_built_in("stagelight/bench.pipeline.xml", pipeline.into_bytes()));
    let scene = renderer.scene_mut();
    scene.spawn_light(Light::directional(3.0), Transform::from_xyz(1.0, 1.0, 1.0).looking_at(Vec3::ZERO, Vec3::Y))?;
    let camera = scene.spawn_camera(Camera::new(Projection::perspective(0.8, 0.1, 100.0)), eye)?;
    Ok((renderer, camera))
}

/// A ball that fills the picture, lit as the town's characters are: by the sun, its static map, the sky and probes.
fn shaded_ball(form: fn(Material) -> Material) -> Result<Case> {
    let (mut renderer, camera) = stage("<StaticShadows />", Transform::from_xyz(0.0, 0.0, 1.5))?;
    renderer.feature_mut::<StaticShadows>()?.bake(Aabb::new(-Vec3::ONE, Vec3::ONE));
    let scene = renderer.scene_mut();
    let mut noise = |mean: [u8; 4]| {
        let texels = (0..256 * 256).flat_map(|_| mean.map(|value| value - fastrand::u8(..16))).collect();
        scene.add_texture(TextureData::rgba8(256, 256, texels))
    };
    let material =
        Material::pbr().texture("base_color_map", noise([200; 4])?).texture("normal_map", noise([136, 136, 255, 255])?);
    let mut ball = shapes::sphere(1.0, 32);
    ball.generate_tangents(0);
    let (ball, material) = (scene.add_mesh(ball)?, scene.add_material(form(material))?);
    scene.spawn(ball, material, Transform::IDENTITY)?;
    stagelight::features::probes::bake(&mut renderer, &stagelight::features::probes::Bake::default().spacing(1.0))?;
    Case::new(renderer, camera, "bench", SIZE)
}

/// Four stand-ins on a floor. The picture is tiny, so the frame is the making of their shadows.
fn four_shadows(channels: u32) -> Result<Case> {
    let eye = Transform::from_xyz(0.0, 6.0, 8.0).looking_at(Vec3::ZERO, Vec3::Y);
    let (mut renderer, camera) = stage(&format!(r#"<CharacterShadows channels="{channels}" />"#), eye)?;
    let scene = renderer.scene_mut();
    let (floor, receiver) =
        (scene.add_mesh(shapes::plane(Vec2::splat(12.0)))?, scene.add_material(Material::pbr().flag(RECEIVER))?);
    scene.spawn(floor, receiver, Transform::IDENTITY)?;
    let (body, plain) = (scene.add_mesh(shapes::sphere(1.0, 16))?, scene.add_material(Material::pbr())?);
    for x in [-3.0, -1.0, 1.0, 3.0] {
        let figure = scene.spawn(body, plain, Transform::from_xyz(x, 0.9, 0.0).with_scale(Vec3::new(0.3, 0.9, 0.2)))?;
        scene.attach(figure, Character::default(), &[])?;
    }
    Case::new(renderer, camera, "bench", [32, 32])
}

fn town(pipeline: &str) -> Result<Case> {
    let mut renderer = stagelight::headless()?;
    let demo = stagelight_demos::build("town", &mut renderer, &Options::default())?;
    let case = Case::new(renderer, demo.camera(), pipeline, SIZE)?;
    Ok(Case { demo: Some(demo), ..case })
}

fn main() -> Result {
    let frames = std::env::args().nth(1).map_or(Ok(21), |frames| frames.parse())?.max(1);
    let mut balls = [shaded_ball(far)?, shaded_ball(near)?];
    println!("{}", balls[0].renderer.gpu().describe());
    compare("The far shader against the near one, over the same pixels", &mut balls, frames)?;

    let mut shadows = [four_shadows(4)?, four_shadows(1)?];
    compare("Four packed shadows against four separate blurred textures", &mut shadows, frames)?;
    let [packed, separate] = shadows.each_mut().map(|case| -> Result<f64> {
        let plan = case.renderer.plan(case.pipeline, [32, 32])?;
        Ok(plan
            .resources
            .iter()
            .filter(|resource| resource.name.contains("character"))
            .map(|resource| resource.bytes as f64 / MB)
            .sum())
    });
    let (packed, separate) = (packed?, separate?);
    println!("  {packed:.2} MB against {separate:.2} MB: {:.2} of the memory", packed / separate);

    let mut towns = [town("mobile")?, town("forward")?];
    compare("The town on mobile against forward with cascades", &mut towns, frames)?;
    let bytes = towns[0].stats.transient_bytes;
    let stages = |case: &mut Case, on| {
        ["Reflections", "DepthOfField"].into_iter().try_for_each(|id| case.renderer.set_stage(case.pipeline, id, on))
    };
    stages(&mut towns[0], false)?;
    compare("The same with mobile's reflections and depth of field off", &mut towns, frames)?;
    stages(&mut towns[0], true)?;
    towns[1].renderer.set("shadow_cache", "off")?;
    compare("The whole of mobile against a forward that draws its cascades afresh", &mut towns, frames)?;
    let [mobile, _] = &mut towns;
    let plan = mobile.renderer.plan(mobile.pipeline, SIZE)?;
    let attachments = || {
        plan.gpu_passes
            .iter()
            .enumerate()
            .flat_map(|(at, pass)| pass.colors.iter().chain(&pass.depth).map(move |held| (at, held)))
    };
    let unread = attachments().filter(|(at, held)| {
        let later = &plan.gpu_passes[at + 1..];
        let sampled =
            later.iter().flat_map(|pass| &pass.passes).any(|pass| plan.passes[*pass].reads.contains(&held.resource));
        let kept = attachments().any(|(other_at, other)| other_at > *at && other.resource == held.resource);
        held.store == Store::Store && !plan.resources[held.resource].imported && !sampled && !kept
    });
    println!("The town's attachments at {}x{}", SIZE[0], SIZE[1]);
    println!("  {:.1} MB in each frame; {} stores that nothing reads", bytes as f64 / MB, unread.count());
    Ok(())
}
