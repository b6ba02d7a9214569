//! Stagelight's generated demo worlds. Each is a [`Demo`], made by [`build`] from a seed, and uses only the public API.

mod arena;
mod input;
mod kit;
mod ship;
mod town;

use std::path::PathBuf;

pub use input::{Button, Input, Key};
use stagelight::{CameraId, Diagnostic, Error, Renderer};

/// Fills an empty renderer with a world.
type Build = fn(&mut Renderer, &Options) -> Result<Box<dyn Demo>, Error>;

/// Every demo, by name. The first is the default.
#[rustfmt::skip]
const DEMOS: &[(&str, Build)] = &[
    ("arena", arena::build),
    ("ship", ship::build),
    ("town", town::build),
];

/// The demos' names. The first is the default.
pub const NAMES: [&str; DEMOS.len()] = {
    let (mut names, mut index) = ([""; DEMOS.len()], 0);
    while index != DEMOS.len() {
        names[index] = DEMOS[index].0;
        index += 1;
    }
    names
};

/// What picks a demo's world.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Options {
    /// The same seed gives the same world.
    pub seed: u64,
    /// A skinned glTF that replaces the arena's own champions.
    pub champion: Option<PathBuf>,
}

impl Default for Options {
    fn default() -> Self {
        Self { seed: 1, champion: None }
    }
}

/// A world that moves by itself, and may answer to the keyboard and pointer.
///
/// For each frame the host sets the scene's clock, calls [`update`](Self::update), and draws its camera.
pub trait Demo: Send {
    /// The camera to show. It is asked for in each frame.
    fn camera(&self) -> CameraId;

    /// The name of the pipeline that draws it, unless the user picks another.
    fn pipeline(&self) -> &str;

    /// Brings the world to `time`, for a picture of `size` pixels. The time is in seconds and is mid-action at 0.
    /// It may repeat, jump or be negative. With no input, the world depends only on it and the seed.
    fn update(&mut self, renderer: &mut Renderer, time: f64, size: [u32; 2], input: &Input) -> Result<(), Error>;

    /// Its controls, one to a line.
    fn help(&self) -> &str {
        ""
    }
}

/// Fills an empty renderer with the demo of this name.
pub fn build(name: &str, renderer: &mut Renderer, options: &Options) -> Result<Box<dyn Demo>, Error> {
    let (_, build) = DEMOS.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).ok_or_else(|| {
        let message = format!("there is no demo \"{name}\"; the demos are {}", NAMES.join(", "));
        Diagnostic::error("unknown-demo", message).suggest(name, NAMES)
    })?;
    // Their colours were chosen under this curve, which deepens the darks.
    renderer.set("tonemap", "neutral")?;
    build(renderer, options)
}
