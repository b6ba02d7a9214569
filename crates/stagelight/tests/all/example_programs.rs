//! Runs each program in `examples/`, those with a window on a virtual display, and looks at what it draws.
#![cfg(target_os = "linux")]

use std::path::Path;
use std::process::Command;
use std::time::{Duration, Instant};

use image::{RgbImage, RgbaImage};
use tempfile::{TempDir, tempdir};

use crate::display::{Display, Running};

/// Only a test that has failed waits this long.
const PATIENCE: Duration = Duration::from_secs(120);
/// The size that winit gives a window.
const SCREEN: [u32; 2] = [800, 600];

fn example(name: &str, folder: impl AsRef<Path>) -> Command {
    let program = std::env::current_exe().unwrap().with_file_name("../examples").join(name);
    assert!(program.exists(), "cargo builds examples only for a whole `cargo test`; run `cargo build --examples`");
    let mut command = Command::new(program);
    command.current_dir(folder).env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
    command
}

fn run(name: &str) -> TempDir {
    let folder = tempdir().unwrap();
    let done = example(name, &folder).output().unwrap();
    assert!(done.status.success(), "{}", String::from_utf8_lossy(&done.stderr));
    folder
}

fn picture(folder: &TempDir, name: &str) -> RgbaImage {
    image::open(folder.path().join(name)).unwrap().into_rgba8()
}

/// Whether one channel is well above both of the others.
fn is_mostly(channel: usize, pixel: &[u8]) -> bool {
    (0..3).all(|other| other == channel || pixel[channel] > pixel[other].saturating_add(30))
}

/// An example's window, which fills a display of its own.
struct Window {
    program: Running,
    display: Display,
    _folder: TempDir,
}

impl Window {
    /// The example runs in the folder of the tutorial, which alone reads files.
    fn open(name: &str) -> Self {
        let (folder, files) = (tempdir().unwrap(), concat!(env!("CARGO_MANIFEST_DIR"), "/examples/tutorial"));
        let display = Display::open(folder.path(), SCREEN);
        let program = Running(example(name, files).env("DISPLAY", &display.name).spawn().unwrap());
        Self { program, display, _folder: folder }
    }

    /// The first picture on the display of which this holds.
    #[track_caller]
    fn shows(&mut self, holds: impl Fn(&RgbImage) -> bool) -> RgbImage {
        let (started, [width, height]) = (Instant::now(), SCREEN);
        loop {
            let screen = RgbImage::from_raw(width, height, self.display.pixels().into_flattened()).unwrap();
            if holds(&screen) {
                return screen;
            }
            assert!(self.program.0.try_wait().unwrap().is_none() && started.elapsed() < PATIENCE, "never shown");
            std::thread::sleep(Duration::from_millis(100));
        }
    }
}

#[test]
fn the_spinning_model_turns_and_takes_under_sixty_lines() {
    assert!(include_str!("../../examples/spin.rs").lines().count() < 60);
    let is_whole = |screen: &RgbImage| is_mostly(0, &screen[(400, 300)].0) && screen[(799, 599)].0 != [0; 3];
    let outline = |screen: &RgbImage| screen.pixels().map(|pixel| is_mostly(0, &pixel.0)).collect::<Vec<_>>();
    let mut window = Window::open("spin");
    let first = outline(&window.shows(is_whole));
    window.shows(|later| is_whole(later) && outline(later).iter().zip(&first).filter(|(a, b)| a != b).count() > 2000);
}

#[test]
fn the_egui_host_draws_its_panel_over_the_renderers_ball() {
    let is_panel = |[red, green, blue]: [u8; 3]| red == green && green == blue && (20..40).contains(&red);
    Window::open("egui_host").shows(|screen| {
        let corner = screen.enumerate_pixels().filter(|(x, y, _)| *x < 250 && *y < 150);
        is_mostly(0, &screen[(400, 330)].0) && corner.filter(|(.., pixel)| is_panel(pixel.0)).count() > 5000
    });
}

#[test]
fn each_half_of_the_split_screen_is_centred_on_its_own_player() {
    Window::open("split_screen")
        .shows(|screen| is_mostly(0, &screen[(200, 300)].0) && is_mostly(2, &screen[(600, 300)].0));
}

#[test]
#[cfg_attr(not(feature = "hot-reload"), ignore = "needs the feature hot-reload")]
fn the_tutorials_ball_rolls_through_a_coin_and_takes_it() {
    // The ball starts in the middle, and the coin on its right is 3.5 m from it.
    let has_gold = |screen: &RgbImage| {
        let around = screen.enumerate_pixels().filter(|(x, y, _)| (560..630).contains(x) && (255..300).contains(y));
        around.filter(|(.., pixel)| pixel[0] > pixel[1] && pixel[1] > pixel[2].saturating_add(20)).count() > 20
    };
    let is_grass = |screen: &RgbImage, place| screen[place][1] > screen[place][0];
    let mut window = Window::open("tutorial");
    let first =
        window.shows(|screen| is_mostly(0, &screen[(400, 282)].0) && has_gold(screen) && screen[(799, 599)][1] > 0);
    assert!(first[(799, 599)][1] < first[(400, 400)][1] / 2, "the vignette darkens the corners");
    window.display.send("search --sync --name Coins windowfocus --sync key Right");
    window.shows(|screen| is_grass(screen, (400, 282)) && is_grass(screen, (595, 277)) && !has_gold(screen));
}

#[test]
fn thumbnails_are_cut_out_and_a_bad_model_spoils_no_other() {
    let (folder, scene) = (tempdir().unwrap(), Path::new(env!("CARGO_MANIFEST_DIR")).join("../../examples/scene.gltf"));
    std::fs::copy(&scene, folder.path().join("again.gltf")).unwrap();
    std::fs::copy(scene.with_file_name("hero.material.xml"), folder.path().join("hero.material.xml")).unwrap();
    let done = example("thumbnails", &folder).arg(scene).args(["absent.glb", "again.gltf"]).output().unwrap();
    assert!(done.status.code() == Some(1) && String::from_utf8_lossy(&done.stderr).contains("absent.glb"));
    let first = picture(&folder, "scene.png");
    assert_eq!((first.dimensions(), first[(0, 0)][3], first[(128, 128)][3]), ((256, 256), 0, 255));
    // Where two surfaces meet, the order of their draws may decide a sample.
    let again = picture(&folder, "again.png");
    assert!(first.pixels().zip(again.pixels()).all(|(a, b)| a.0.iter().zip(b.0).all(|(a, b)| a.abs_diff(b) <= 8)));
}

#[test]
fn the_baked_levels_red_carpet_lights_a_ceiling_that_no_lamp_reaches() {
    let folder = run("baked_level");
    assert_eq!(picture(&folder, "direct.png")[(480, 10)].0, [0, 0, 0, 255]);
    assert!(is_mostly(0, &picture(&folder, "baked.png")[(480, 10)].0));
}

#[test]
fn the_effects_examples_draw_in_their_colours() {
    for (name, channel) in [("sonar", 1), ("glade", 1), ("campfire", 0)] {
        let picture = picture(&run(name), &format!("{name}.png"));
        assert!(picture.pixels().filter(|pixel| is_mostly(channel, &pixel.0)).count() > 2000, "{name}");
    }
}

#[test]
fn the_gallery_draws_a_scene_with_an_effect_and_without() {
    let folder = tempdir().unwrap();
    assert!(example("gallery", &folder).arg("blending").status().unwrap().success());
    let green = |name| {
        picture(&folder, name).pixels().filter(|pixel| pixel[1] > pixel[0].max(pixel[2]).saturating_add(15)).count()
    };
    assert!(green("blending-with.png") > green("blending-without.png") + 500);
}

#[test]
fn the_open_world_has_a_blue_sky_at_noon_and_only_its_torch_is_bright_at_midnight() {
    let folder = tempdir().unwrap();
    let done = example("open_world", &folder).args(["12", "0"]).output().unwrap();
    assert!(done.status.success() && done.stderr.is_empty(), "{}", String::from_utf8_lossy(&done.stderr));
    let [noon, midnight] = ["open-world-12.png", "open-world-0.png"].map(|name| picture(&folder, name));
    assert!(is_mostly(2, &noon[(480, 10)].0) && midnight[(480, 10)][2] < 80);
    assert!(midnight.pixels().filter(|pixel| pixel[0] > 150 && is_mostly(0, &pixel.0)).count() > 50);
}
