//! `view` and `demo` on a virtual display, driven by xdotool. `scripts/setup` installs both.

use std::fs::File;
use std::time::{Duration, Instant};

use image::RgbImage;

use crate::display::{Display, Running};
use crate::program::*;

/// Only a test that has failed waits this long.
const PATIENCE: Duration = Duration::from_secs(90);
const SCREEN: [u32; 2] = [640, 480];

/// The program's window, at the top left of a display of its own.
struct Window<'a> {
    program: Running,
    display: Display,
    folder: &'a Folder,
}

impl<'a> Window<'a> {
    fn open(folder: &'a Folder, line: &str) -> Self {
        let (display, log) = (Display::open(&folder.path(""), SCREEN), File::create(folder.path("log")).unwrap());
        let mut program = folder.command(&format!("{line} --size 400x400"));
        program.env("DISPLAY", &display.name).stdout(log.try_clone().unwrap()).stderr(log);
        Self { program: Running(program.spawn().unwrap()), display, folder }
    }

    #[track_caller]
    fn send(&self, commands: &str) {
        self.display.send(&format!("search --sync --name Stagelight windowfocus --sync {commands}"));
    }

    fn screen(&self) -> RgbImage {
        RgbImage::from_raw(SCREEN[0], SCREEN[1], self.display.pixels().into_flattened()).unwrap()
    }

    #[track_caller]
    fn until(&mut self, what: &str, holds: impl Fn(&mut Self) -> bool) {
        let started = Instant::now();
        loop {
            let ended = self.program.0.try_wait().unwrap().is_some();
            if holds(self) {
                return;
            }
            assert!(!ended && started.elapsed() < PATIENCE, "never saw {what}:\n{}", self.folder.read("log"));
            std::thread::sleep(Duration::from_millis(50));
        }
    }

    #[track_caller]
    fn shows(&mut self, pixels: &[((u32, u32), [u8; 3])]) {
        self.until(&format!("{pixels:?}"), |window| {
            let screen = window.screen();
            pixels.iter().all(|(place, color)| screen[*place].0 == *color)
        });
    }

    /// Whether the dark red panel is up.
    fn shows_error(&self) -> bool {
        let is_panel = |[red, green, blue]: [u8; 3]| (80..96).contains(&red) && green < 24 && blue < 28;
        self.screen().pixels().filter(|pixel| is_panel(pixel.0)).count() > 5000
    }

    fn quit(mut self) {
        // The window may be gone before the key comes up, so this command must not name it.
        self.send("");
        self.display.send("key Escape");
        self.until("the end", |window| window.program.0.try_wait().unwrap().is_some());
        assert!(self.program.0.wait().unwrap().success(), "{}", self.folder.read("log"));
    }
}

fn moves_resizes_and_recovers(backend: &str) {
    let folder = Folder::new();
    let mut window =
        Window::open(&folder, &format!("view card.gltf {FRONT} {PLAIN} --background 0000ff --backend {backend}"));
    window.shows(&[((200, 200), RED), ((260, 200), BLUE), ((500, 200), BLACK)]);

    // A metre is 100 pixels, so panning carries the card with the pointer.
    window.send("mousemove 200 200 mousedown 2 mousemove 300 200");
    window.shows(&[((340, 200), RED), ((240, 200), BLUE)]);
    window.send("mouseup 2 key Tab");
    window.shows(&[((200, 200), RED), ((260, 200), BLUE)]);

    window.send("windowsize 600 300");
    window.shows(&[((300, 150), RED), ((345, 150), BLUE), ((590, 290), BLUE)]);
    window.send("key F12");
    window.until("a screenshot", |_| folder.path("screenshot.png").exists());
    let shot = folder.picture("screenshot.png").into_rgb8();
    assert_eq!((shot.dimensions(), at(&shot, 0.5, 0.5), at(&shot, 0.9, 0.05)), ((600, 300), RED, BLUE));

    window.send("key F9");
    window.until("a new device", |_| folder.read("log").contains("open again"));
    window.send("windowsize 1 1");
    window.send("windowsize 400 400 key n");
    window.shows(&[((340, 200), RED), ((200, 200), BLUE)]);
    window.quit();
}

#[test]
fn a_vulkan_window_moves_resizes_and_recovers() {
    moves_resizes_and_recovers("vulkan");
}

#[test]
fn a_gl_window_moves_resizes_and_recovers() {
    moves_resizes_and_recovers("gl");
}

#[test]
fn a_bad_edit_shows_its_error_over_the_last_good_frame() {
    let folder = Folder::new();
    let material = |shader: &str| format!("<Material><Shader source=\"{shader}\" /></Material>");
    folder.write("fill.wesl", fill("0.0, 1.0, 0.0"));
    folder.write("fill.material.xml", material("fill.wesl"));
    folder.write("fill.pipeline.xml", pipeline(r#"<DrawQuad material="fill.material.xml" context="FILL" />"#));
    let mut window = Window::open(&folder, "view card.gltf --pipeline fill.pipeline.xml");
    window.shows(&[((20, 120), GREEN)]);

    folder.write("fill.wesl", fill("0.0, 0.0, blue"));
    window.until("the error", |window| window.shows_error());
    window.shows(&[((20, 120), GREEN)]);
    window.until("its place", |_| folder.read("log").contains("fill.wesl:3:"));

    folder.write("fill.wesl", fill("0.0, 0.0, 1.0"));
    window.until("no error", |window| !window.shows_error());
    window.shows(&[((20, 120), BLUE)]);

    // This shader parses, so its fault is found only when it is drawn.
    folder.write("other.wesl", fill("1.0, 0.0, true"));
    folder.write("fill.material.xml", material("other.wesl"));
    window.until("the error", |window| window.shows_error());
    window.shows(&[((20, 120), BLUE)]);

    folder.write("other.wesl", fill("1.0, 0.0, 0.0"));
    window.shows(&[((20, 120), RED), ((20, 380), RED)]);
    window.quit();
}

#[test]
fn a_model_that_is_exported_again_is_reloaded_and_a_broken_one_is_not() {
    let folder = Folder::new();
    let mut window = Window::open(&folder, &format!("view card.gltf {FRONT} {PLAIN} --background 0000ff"));
    window.shows(&[((200, 200), RED)]);
    let mut card: serde_json::Value = serde_json::from_str(&folder.read("card.gltf")).unwrap();

    folder.write("card.gltf", "{");
    window.until("the error", |window| window.shows_error());
    window.shows(&[((200, 180), RED)]);

    card["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"] = serde_json::json!([0, 1, 0, 1]);
    folder.write("card.gltf", card.to_string());
    window.shows(&[((200, 200), GREEN), ((20, 380), BLUE)]);
    window.quit();
}

#[test]
fn a_scene_that_cannot_be_loaded_closes_the_window() {
    let folder = Folder::new();
    let mut window = Window::open(&folder, "view gone.glb");
    window.until("the end", |window| window.program.0.try_wait().unwrap().is_some());
    assert_eq!(window.program.0.wait().unwrap().code(), Some(1));
    assert!(folder.read("log").contains("gone.glb"));
}

#[test]
fn with_no_display_view_points_to_render() {
    Folder::new().ends(1, "view card.gltf").says(&["no-display", "stagelight render"]);
}

#[test]
fn the_inspector_opens_on_a_key_and_saves_a_report() {
    let folder = Folder::new();
    let mut window = Window::open(&folder, &format!("view card.gltf {FRONT} {PLAIN} --background 0000ff"));
    window.shows(&[((200, 200), RED)]);
    window.send("key F2");
    window.until("the panel", |window| window.screen()[(200, 200)].0 != RED);
    // To egui, a press and a release that a slow frame parts are no click.
    window.until("the report", |window| {
        window.send("mousemove 289 51 sleep 0.5 click 1 sleep 0.5");
        folder.path("frame.html").exists()
    });
    assert!(folder.read("frame.html").contains("data:image/png"));
    window.quit();
}

#[test]
fn with_no_display_a_demo_draws_a_picture_and_says_where() {
    let folder = Folder::new();
    assert!(folder.ends(0, "demo --size 64x36").out.trim_end().ends_with("arena.png"));
    let picture = folder.picture("arena.png").into_rgb8();
    let colors: std::collections::HashSet<_> = picture.pixels().collect();
    assert!(picture.dimensions() == (64, 36) && colors.len() > 500);
}
