//! Other drivers. A driver is chosen by the environment, so each is tried in a process of its own.
//! `scripts/drivers` runs all the picture tests on them.

use std::path::Path;
use std::process::Command;

use stagelight::glam::Vec3;
use stagelight::{AlphaMode, Backend, Gpu, Image, Material, TextureData, Tier, Transform, View, shapes};

use crate::stage::*;
use crate::stock_pipelines::showroom;

const PIPELINES: [&str; 5] = ["forward", "deferred", "hdr", "moba", "mobile"];

/// Runs tests of this program, ignored or not, with more in its environment.
fn run_with<'a>(environment: impl IntoIterator<Item = (&'a str, &'a str)>, filters: &[&str]) -> Result<(), String> {
    let mut command = Command::new(std::env::current_exe().unwrap());
    let output =
        command.args(["--include-ignored", "--test-threads=1"]).args(filters).envs(environment).output().unwrap();
    let said = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
    if output.status.success() && !said.contains(" 0 passed") { Ok(()) } else { Err(said.into()) }
}

/// Shadows, a lamp, glass and a cut-out, through each stock pipeline.
fn pictures() -> [Image; 5] {
    let mut stage = showroom((Backend::Auto, Tier::Auto));
    let holes = (0..256).flat_map(|at| [60, 200, 60, if (at / 4 + at / 64) % 2 == 0 { 255 } else { 0 }]).collect();
    let holes = stage.scene().add_texture(TextureData::rgba8(16, 16, holes)).unwrap();
    let leaf = Material::pbr().metallic(0.0).texture("base_color_map", holes).alpha(AlphaMode::Mask(0.5));
    stage.place(shapes::cube(Vec3::ONE), leaf, Transform::from_xyz(2.0, 0.6, 2.0));
    let glass = Material::pbr().base_color([0.2, 0.9, 0.9, 0.4]).alpha(AlphaMode::Blend);
    stage.place(shapes::sphere(0.7, 24), glass, Transform::from_xyz(-2.0, 0.7, 2.0));
    PIPELINES.map(|pipeline| {
        stage.pipeline(pipeline);
        stage.draw()
    })
}

#[test]
fn each_driver_draws_what_lavapipe_does() {
    let folder = tempfile::tempdir().unwrap();
    for (pipeline, picture) in PIPELINES.iter().zip(pictures()) {
        std::fs::write(folder.path().join(pipeline), picture.rgba).unwrap();
    }
    let mut failures = String::new();
    for line in include_str!("drivers.txt").lines().filter(|line| !line.starts_with('#')) {
        let mut fields = line.split('|');
        let (name, backend) = (fields.next().unwrap(), fields.next().unwrap());
        let own = [(BACKEND_VARIABLE, backend), ("STAGELIGHT_TEST_PICTURES", folder.path().to_str().unwrap())];
        let environment = fields.map(|field| field.split_once('=').unwrap()).chain(own);
        if let Err(said) =
            run_with(environment, &["drivers::this_driver_", "tables::", "textures::", "material_table::many_images"])
        {
            failures += &format!("--- {name}\n{said}\n");
        }
    }
    assert!(failures.is_empty(), "{failures}");
}

#[test]
#[ignore = "each_driver_draws_what_lavapipe_does runs it"]
fn this_driver_draws_the_saved_pictures() {
    let folder = std::env::var("STAGELIGHT_TEST_PICTURES").unwrap();
    for (pipeline, picture) in PIPELINES.iter().zip(pictures()) {
        let mut saved = picture.clone();
        saved.rgba = std::fs::read(Path::new(&folder).join(pipeline)).unwrap();
        let share = differing(&picture, &saved, 12);
        assert!(share < 0.02, "{share} of the pixels differ in {pipeline}");
    }
}

/// These keep numbers that are negative or above 1 in their targets, which not every driver can.
#[test]
fn this_driver_exposes_a_dim_scene_and_counts_overdraw() {
    let mut stage = Stage::front();
    let bare = std::env::var("MESA_EXTENSION_OVERRIDE").is_ok_and(|list| list.contains("color_buffer_float"));
    assert_eq!(stage.renderer.gpu().capabilities().float_targets, !bare);
    for z in [-0.2, -0.1, 0.0] {
        stage.card(Material::unlit([0.03, 0.03, 0.03, 1.0]), 3.0, [0.0, 0.0, z]);
    }
    stage.set("exposure", "auto");
    stage.renderer.settle(drop).unwrap();
    assert_near(at(&stage.draw(), 0.5, 0.5), [srgb(0.18); 3], 6);
    stage.set("exposure", "1");
    stage.set("view", "overdraw");
    let [red, green, _] = at(&stage.draw(), 0.5, 0.5);
    assert!(red < 130 && green > 190, "three layers are green, not {red}, {green}");
}

#[test]
fn a_gpu_on_gl_is_preferred_to_a_cpu_on_vulkan() {
    run_with([("force_gl_renderer", "A graphics card")], &["drivers::auto_opens_a_gpu"]).unwrap();
}

#[test]
#[ignore = "a_gpu_on_gl_is_preferred_to_a_cpu_on_vulkan runs it"]
fn auto_opens_a_gpu() {
    let gpu = Gpu::open(Backend::Auto, Tier::Auto).unwrap();
    assert!(!gpu.capabilities().software, "{}", gpu.describe());
}

#[test]
fn with_no_swap_chain_only_three_frames_are_in_flight() {
    use std::sync::Arc;
    use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
    let mut stage = showroom(DEVICES[0]);
    let (canvas, finished) = (stage.renderer.canvas([256; 2]).unwrap(), Arc::new(AtomicU32::new(0)));
    for frame in 1..=12 {
        stage.renderer.render(&[View::new(stage.camera, &canvas)]).unwrap();
        assert!(frame - finished.load(SeqCst) <= 3, "frame {frame} was submitted with {finished:?} finished");
        let finished = finished.clone();
        stage.renderer.gpu().queue().on_submitted_work_done(move || _ = finished.fetch_add(1, SeqCst));
    }
}

/// The places in `text` where `smoothstep` has two numbers for edges, the first not below the second.
fn reversed_smoothsteps(text: &str) -> Vec<&str> {
    let number = |argument: &str| {
        let inner = argument
            .trim()
            .split_once('(')
            .filter(|(kind, _)| kind.starts_with("vec"))
            .map_or(argument, |(_, rest)| rest);
        inner.trim().trim_end_matches([')', 'f']).parse::<f32>().ok()
    };
    let is_reversed = |call: &&str| {
        let mut edges = call.split(',').map(number);
        matches!((edges.next(), edges.next()), (Some(Some(low)), Some(Some(high))) if low >= high)
    };
    text.split("smoothstep(").skip(1).filter(is_reversed).filter_map(|call| call.lines().next()).collect()
}

/// GLSL, SPIR-V and Metal leave them undefined, though Mesa draws what one would hope.
#[test]
fn no_shader_has_a_reversed_smoothstep() {
    assert_eq!(
        reversed_smoothsteps("smoothstep(0.7, 0.5, y) smoothstep(vec2f(1.0), vec2f(-1.0), y) smoothstep(0, 1, y)")
            .len(),
        2
    );
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../..");
    let (mut paths, mut shaders) = (vec![root.join("crates"), root.join("examples")], 0);
    while let Some(path) = paths.pop() {
        if path.is_dir() {
            paths.extend(std::fs::read_dir(path).unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|kind| kind == "wesl" || kind == "wgsl") {
            shaders += 1;
            assert_eq!(
                reversed_smoothsteps(&std::fs::read_to_string(&path).unwrap()),
                [""; 0],
                "in {}",
                path.display()
            );
        }
    }
    assert!(shaders > 50);
}
