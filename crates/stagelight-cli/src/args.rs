//! The command line's grammar.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::error::ErrorKind;
use clap::{Args, CommandFactory, FromArgMatches, Parser, Subcommand, ValueHint, value_parser};
use stagelight::Backend;
use stagelight::glam::Vec3;

use crate::settings;

/// No graphics API offers a longer side.
const LONGEST_SIDE: u32 = 32_768;
const MOST_FRAMES: i64 = 10_000_000;

const RENDER_EXAMPLES: &str = "Examples:
  stagelight render knight.glb -o knight.png --background 00000000
  stagelight render fox.glb -o run-{}.png --animation Run --frames 24 --fps 24
  stagelight render level.scene.xml -o level.png --content assets --eye 0,2,-8";

/// A real-time game renderer whose frame is a file.
#[derive(Parser)]
#[command(name = "stagelight", version, args_override_self = true)]
#[command(after_help = "Exit status: 0, 1 for bad input or a failed job, 2 for bad usage.")]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Play a generated world in a window; with no display, draw it to a PNG
    #[command(after_help = "F1 lists the keys.\n\nExample:\n  stagelight demo ship --set seed=7")]
    #[cfg(feature = "window")]
    Demo(DemoArgs),
    /// Show a scene in a window, and reload its files as they are saved
    #[command(after_help = "F1 lists the keys.\n\nExample:\n  stagelight view fox.glb --animation Run")]
    #[cfg(feature = "window")]
    View(ViewArgs),
    /// Draw a scene to a PNG, with no window
    #[command(after_help = RENDER_EXAMPLES)]
    Render(RenderArgs),
    /// Time a scene's frames, and count what they do
    #[command(after_help = "Example:\n  stagelight bench demo:town --backend noop --json")]
    Bench(BenchArgs),
    /// Report every problem in a pipeline, and print its plan; needs no GPU
    #[command(after_help = "Example:\n  stagelight check look/forward.pipeline.xml --deny-warnings")]
    Check(CheckArgs),
    /// Take a frame apart, stage by stage, in one page that needs no network
    #[command(after_help = "Example:\n  stagelight dissect demo:arena -o frame.html")]
    Dissect(DissectArgs),
    /// Copy a stock pipeline and its shaders to a folder, to edit
    #[command(after_help = "Example:\n  stagelight new look --from hdr")]
    New(NewArgs),
    /// Print a shell's completion script
    #[command(after_help = "Example:\n  source <(stagelight completions bash)")]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

impl Cli {
    /// Parses the process's arguments, or prints help and exits.
    pub fn read() -> Self {
        let matches = Self::command().try_get_matches().unwrap_or_else(|error| {
            if error.kind() != ErrorKind::DisplayHelp {
                error.exit();
            }
            // Listing the settings takes a renderer, so it waits until help is asked for.
            let settings = settings::help();
            let list = |command: clap::Command| {
                let has_settings = command.get_arguments().any(|argument| argument.get_id() == "set");
                let rest = command.get_after_help().map(ToString::to_string).unwrap_or_default();
                if has_settings { command.after_long_help(format!("{settings}\n\n{rest}")) } else { command }
            };
            Self::command().mut_subcommands(list).get_matches()
        });
        Self::from_arg_matches(&matches).unwrap_or_else(|error| error.exit())
    }
}

#[derive(Args)]
pub struct DemoArgs {
    /// The world [default: the first]
    #[arg(ignore_case = true, value_parser = PossibleValuesParser::new(stagelight_demos::NAMES))]
    pub name: Option<String>,
    #[command(flatten)]
    pub options: SceneOptions,
}

#[derive(Args)]
pub struct ViewArgs {
    /// A .gltf, .glb or Horde3D .scene.xml file, or demo:NAME
    pub scene: PathBuf,
    #[command(flatten)]
    pub options: SceneOptions,
}

#[derive(Args)]
pub struct RenderArgs {
    /// A .gltf, .glb or Horde3D .scene.xml file, or demo:NAME
    pub scene: PathBuf,
    /// The PNG to write. With {} in its name, each frame is written under its number; otherwise the last is kept
    #[arg(short, long, value_name = "OUT.png")]
    pub output: PathBuf,
    /// How many frames to draw
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..=MOST_FRAMES))]
    pub frames: u32,
    #[command(flatten)]
    pub options: SceneOptions,
}

#[derive(Args)]
pub struct DissectArgs {
    /// A .gltf, .glb or Horde3D .scene.xml file, or demo:NAME
    pub scene: PathBuf,
    /// The page to write
    #[arg(short, long, value_name = "OUT.html", required_unless_present = "json")]
    pub output: Option<PathBuf>,
    /// Print its figures as one JSON object
    #[arg(long)]
    pub json: bool,
    /// How many frames to draw. The last is explained; the first also bakes, and fills caches
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = value_parser!(u32).range(1..=MOST_FRAMES))]
    pub frames: u32,
    #[command(flatten)]
    pub options: SceneOptions,
}

#[derive(Args)]
pub struct BenchArgs {
    /// A .gltf, .glb or Horde3D .scene.xml file, or demo:NAME
    pub scene: PathBuf,
    /// How many frames to measure
    #[arg(long, value_name = "N", default_value_t = 100, value_parser = value_parser!(u32).range(1..=MOST_FRAMES))]
    pub frames: u32,
    /// How many frames to draw before those
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = value_parser!(u32).range(0..=MOST_FRAMES))]
    pub warmup: u32,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
    #[command(flatten)]
    pub options: SceneOptions,
}

#[derive(Args)]
pub struct CheckArgs {
    /// A pipeline file or a stock pipeline's name; or a scene, .material.xml or shader
    pub pipeline: PathBuf,
    /// Print the plan as one JSON object
    #[arg(long)]
    pub json: bool,
    /// Fail on a warning too
    #[arg(long)]
    pub deny_warnings: bool,
    #[command(flatten)]
    pub frame: FrameOptions,
}

#[derive(Args)]
pub struct NewArgs {
    /// Where the copies go; no file there is overwritten
    #[arg(value_hint = ValueHint::DirPath)]
    pub folder: PathBuf,
    /// The stock pipeline to copy
    #[arg(long, value_name = "PIPELINE", default_value = "forward")]
    pub from: String,
    /// Another built-in file to copy, such as shaders/stagelight/brdf.wesl; repeatable
    #[arg(long, value_name = "PATH")]
    pub with: Vec<String>,
}

/// What shapes a frame, whatever it shows.
#[derive(Args, Clone)]
pub struct FrameOptions {
    /// A root for the paths inside XML files and for --animation; repeatable
    #[arg(long, value_name = "DIR", value_hint = ValueHint::DirPath)]
    pub content: Vec<PathBuf>,
    /// The picture's size in pixels; a window's is in logical pixels
    #[arg(long, value_name = "WxH", default_value = "1280x720", value_parser = size)]
    pub size: [u32; 2],
    /// Switch a stage of the pipeline; repeatable
    #[arg(long, value_name = "ID=on|off", value_parser = switch)]
    pub stage: Vec<(String, bool)>,
    /// Change a setting; repeatable. --help lists them
    #[arg(long, value_name = "KEY=VALUE", value_parser = assignment)]
    pub set: Vec<(String, String)>,
    /// An sRGB colour that replaces a stock pipeline's sky
    #[arg(long, value_name = "RRGGBB[AA]", value_parser = color)]
    pub background: Option<String>,
}

/// How a scene is shown.
#[derive(Args, Clone)]
pub struct SceneOptions {
    /// forward, deferred, hdr, moba, mobile, or a file [default: the camera's or demo's own, else forward]
    #[arg(long, value_name = "NAME|FILE")]
    pub pipeline: Option<PathBuf>,
    #[command(flatten)]
    pub frame: FrameOptions,
    #[command(flatten)]
    pub camera: CameraOptions,
    /// The clip to loop, or a Horde3D .anim [default: the first]
    #[arg(long, value_name = "NAME|INDEX|FILE|none")]
    pub animation: Option<String>,
    /// The first frame's time in seconds
    #[arg(long, value_name = "S", default_value_t = 0.0, allow_hyphen_values = true, value_parser = time)]
    pub time: f64,
    /// Frames for each second of the scene's time
    #[arg(long, value_name = "F", default_value_t = 60.0, allow_hyphen_values = true, value_parser = rate)]
    pub fps: f64,
    /// The graphics API; noop draws nothing, and so measures CPU cost alone
    #[arg(long, default_value = "auto", ignore_case = true, value_parser = backend())]
    pub backend: Backend,
}

#[derive(Args, Clone, Copy, Default, PartialEq)]
pub struct CameraOptions {
    /// Where the camera is [default: the file's first camera, else one that frames the scene]
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = point)]
    pub eye: Option<Vec3>,
    /// What it looks at [default with --eye: the middle of the scene]
    #[arg(long, value_name = "X,Y,Z", allow_hyphen_values = true, value_parser = point)]
    pub target: Option<Vec3>,
    /// Its vertical field of view in degrees
    #[arg(long, value_name = "DEG", allow_hyphen_values = true, value_parser = field_of_view)]
    pub fov: Option<f32>,
}

impl From<CameraOptions> for stagelight_viewer::framing::Aim {
    fn from(CameraOptions { eye, target, fov }: CameraOptions) -> Self {
        Self { eye, target, fov }
    }
}

impl FrameOptions {
    /// The picture's width over its height.
    pub fn aspect(&self) -> f32 {
        self.size[0] as f32 / self.size[1] as f32
    }
}

impl SceneOptions {
    /// The scene's time at a frame, counted from 0.
    pub fn time_of(&self, frame: u32) -> f64 {
        self.time + f64::from(frame) / self.fps
    }
}

fn number(text: &str, low: f64, high: f64) -> Result<f64, String> {
    let value = text.trim().parse().ok().filter(|value| (low..=high).contains(value));
    value.ok_or_else(|| format!("expected a number from {low} to {high}, with a point before any decimals"))
}

fn time(text: &str) -> Result<f64, String> {
    number(text, -1e9, 1e9)
}

fn rate(text: &str) -> Result<f64, String> {
    number(text, 0.001, 1e6)
}

fn field_of_view(text: &str) -> Result<f32, String> {
    Ok(number(text, 0.01, 179.0)? as f32)
}

fn point(text: &str) -> Result<Vec3, String> {
    let parts: Vec<&str> = text.split(',').collect();
    let [x, y, z] = parts[..] else { return Err("expected three numbers with commas between, such as 0,1.5,4".into()) };
    let [x, y, z] = [x, y, z].map(|part| number(part, -1e12, 1e12));
    Ok(Vec3::new(x? as f32, y? as f32, z? as f32))
}

fn size(text: &str) -> Result<[u32; 2], String> {
    let (width, height) = text.split_once(['x', 'X', '×']).ok_or("expected WIDTHxHEIGHT, such as 1280x720")?;
    let side = |text: &str| {
        let side = text.trim().parse().ok().filter(|side| (1..=LONGEST_SIDE).contains(side));
        side.ok_or_else(|| format!("each side must be a whole number of pixels from 1 to {LONGEST_SIDE}"))
    };
    Ok([side(width)?, side(height)?])
}

fn assignment(text: &str) -> Result<(String, String), String> {
    let (key, value) = text.split_once('=').ok_or("expected KEY=VALUE, such as tonemap=aces")?;
    Ok((key.trim().to_ascii_lowercase(), value.trim().into()))
}

fn switch(text: &str) -> Result<(String, bool), String> {
    match text.rsplit_once('=').map(|(id, state)| (id.trim(), state.trim())) {
        Some((id, state)) if state.eq_ignore_ascii_case("on") => Ok((id.into(), true)),
        Some((id, state)) if state.eq_ignore_ascii_case("off") => Ok((id.into(), false)),
        _ => Err("expected ID=on or ID=off".into()),
    }
}

fn color(text: &str) -> Result<String, String> {
    let digits = text.trim().trim_start_matches('#');
    let valid = matches!(digits.len(), 6 | 8) && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    valid.then(|| digits.into()).ok_or_else(|| "expected six or eight hexadecimal digits, such as 204060".into())
}

fn backend() -> impl TypedValueParser<Value = Backend> {
    use Backend::{Auto, Dx12, Gl, Metal, Noop, Vulkan};
    const NAMED: [(&str, Backend); 6] =
        [("auto", Auto), ("vulkan", Vulkan), ("metal", Metal), ("dx12", Dx12), ("gl", Gl), ("noop", Noop)];
    PossibleValuesParser::new(NAMED.map(|(name, _)| name))
        .map(|chosen| NAMED.iter().find(|(name, _)| name.eq_ignore_ascii_case(&chosen)).map_or(Auto, |named| named.1))
}
