//! Runs the program in a folder of its own, on tiny scenes.

use std::path::PathBuf;
use std::process::Command;

use image::{DynamicImage, RgbImage};
use serde_json::{Value, json};

pub const BLACK: [u8; 3] = [0; 3];
pub const RED: [u8; 3] = [255, 0, 0];
pub const GREEN: [u8; 3] = [0, 255, 0];
pub const BLUE: [u8; 3] = [0, 0, 255];

/// Options that leave colours as they are.
pub const PLAIN: &str = "--set tonemap=none --set antialias=off --background 000000";
/// A camera that sees x and y from -2 to 2 at z = 0, in a square picture.
pub const FRONT: &str = "--eye 0,0,2 --target 0,0,0 --fov 90";

/// A folder that holds `card.gltf`: an unlit red square from -0.5 to 0.5 that faces both ways along Z.
/// Its animation `Rest` leaves it there, and `Slide` takes it 2 m along X in two seconds.
pub struct Folder(tempfile::TempDir);

pub struct Outcome {
    pub status: i32,
    pub out: String,
    pub err: String,
}

pub fn card() -> Value {
    let accessor = |floats: u32, count: u32, kind: &str| json!({"bufferView": 0, "byteOffset": floats * 4, "componentType": 5126, "count": count, "type": kind});
    let animation = |name: &str, output: u32| {
        let channel = json!({"sampler": 0, "target": {"node": 0, "path": "translation"}});
        json!({"name": name, "samplers": [{"input": 1, "output": output}], "channels": [channel]})
    };
    json!({
        "asset": {"version": "2.0"},
        "extensionsUsed": ["KHR_materials_unlit"],
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "mode": 6, "material": 0}]}],
        "materials": [{
            "pbrMetallicRoughness": {"baseColorFactor": [1, 0, 0, 1]},
            "doubleSided": true,
            "extensions": {"KHR_materials_unlit": {}},
        }],
        "animations": [animation("Rest", 2), animation("Slide", 3)],
        "accessors": [accessor(0, 4, "VEC3"), accessor(12, 2, "SCALAR"), accessor(14, 2, "VEC3"), accessor(17, 2, "VEC3")],
        "bufferViews": [{"buffer": 0, "byteLength": 92}],
        "buffers": [{"uri": "card.bin", "byteLength": 92}],
    })
}

/// A full-screen shader of one colour, which is on its third line.
pub fn fill(color: &str) -> String {
    format!("@fragment @context(FILL)\nfn fill() -> @location(0) vec4f {{\n    return vec4f({color}, 1.0);\n}}\n")
}

/// A pipeline of one stage, whose commands are on its second line.
pub fn pipeline(commands: &str) -> String {
    format!("<Pipeline><CommandQueue><Stage id=\"Only\">\n{commands}\n</Stage></CommandQueue></Pipeline>")
}

/// The colour at a fraction of the width and height.
pub fn at(picture: &RgbImage, x: f32, y: f32) -> [u8; 3] {
    picture.get_pixel((x * picture.width() as f32) as u32, (y * picture.height() as f32) as u32).0
}

impl Folder {
    pub fn new() -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        let corners = [-0.5, -0.5, 0.0, 0.5, -0.5, 0.0, 0.5, 0.5, 0.0, -0.5, 0.5, 0.0];
        let floats = [&corners[..], &[0.0, 2.0], &[0.0; 6], &[2.0, 0.0, 0.0]].concat();
        folder.write("card.bin", floats.into_iter().flat_map(f32::to_le_bytes).collect::<Vec<_>>());
        folder.write("card.gltf", card().to_string());
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    /// The names at its top that are not the card's, in order.
    pub fn names(&self) -> Vec<String> {
        let names = self.0.path().read_dir().unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
        let mut names: Vec<_> = names.filter(|name| !name.starts_with("card.")).collect();
        names.sort();
        names
    }

    pub fn picture(&self, name: &str) -> DynamicImage {
        image::open(self.path(name)).unwrap()
    }

    /// The program with no display. Spaces separate its arguments.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_stagelight"));
        command.args(line.split_whitespace()).current_dir(self.0.path());
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
        // Mesa's software GL is racy with its own threads.
        command.env("LP_NUM_THREADS", "0");
        command
    }

    /// Runs the program, which must end with this status.
    #[track_caller]
    pub fn ends(&self, status: i32, line: &str) -> Outcome {
        let outcome = Outcome::of(&mut self.command(line));
        assert_eq!(outcome.status, status, "{line}\n{}", outcome.err);
        outcome
    }

    /// Draws 32 by 32 pixels with plain colours.
    #[track_caller]
    pub fn render(&self, line: &str) -> RgbImage {
        self.ends(0, &format!("render -o out.png --size 32x32 {PLAIN} {line}"));
        self.picture("out.png").into_rgb8()
    }
}

impl Outcome {
    pub fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { status: output.status.code().unwrap_or(-1), out, err }
    }

    #[track_caller]
    pub fn says(&self, parts: &[&str]) -> &Self {
        assert!(parts.iter().all(|part| self.err.contains(part)), "expected {parts:?} in:\n{}", self.err);
        self
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap()
    }
}
