//! The commands of a pipeline, as plain data.

use std::path::PathBuf;

use crate::Place;

/// A whole pipeline, with its includes expanded.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct PipelineData {
    /// The file's name.
    pub name: String,
    /// Every file that was read to make this. Hot reload watches them.
    #[doc(hidden)]
    pub sources: Vec<PathBuf>,
    /// The render targets.
    pub targets: Vec<Target>,
    /// The stages, in the order that they run.
    pub stages: Vec<Stage>,
}

/// The format of a colour buffer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TargetFormat {
    /// `RGBA8`.
    #[default]
    Rgba8,
    /// `SRGBA8`: linear values, stored sRGB-encoded.
    Srgba8,
    /// `RGBA16F`.
    Rgba16F,
    /// `RGBA32F`.
    Rgba32F,
    /// `R8`.
    R8,
    /// `RG8`.
    Rg8,
    /// `R16F`.
    R16F,
    /// `RG16F`.
    Rg16F,
    /// `R32F`.
    R32F,
    /// `RGB10A2`.
    Rgb10A2,
    /// `RG11B10F`.
    Rg11B10F,
}

/// A set of buffers that are drawn to together.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Target {
    /// Its name.
    pub id: String,
    /// One format for each colour buffer.
    pub colors: Vec<TargetFormat>,
    /// Whether it has a depth buffer.
    pub depth: bool,
    /// Whether the depth buffer has a stencil.
    pub stencil: bool,
    /// Another target whose depth buffer this one shares (`depthFrom`).
    pub depth_from: Option<String>,
    /// Pixels before `scale`; 0 takes the camera's width or height.
    pub size: [u32; 2],
    /// Multiplies the size.
    pub scale: f32,
    /// The most samples a pixel may have under `antialias=msaa`.
    pub max_samples: u32,
    /// Where it was declared.
    pub place: Place,
}

/// A test of one setting: `key=a`, `key=a|b` or `key!=a`.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Condition {
    /// The setting.
    pub key: String,
    /// It passes if the setting has one of these values.
    pub values: Vec<String>,
    /// Reverses the result.
    pub negated: bool,
}

/// Commands that are switched on and off together.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Stage {
    /// Its name; may be empty or shared.
    pub id: String,
    /// Whether it starts on.
    pub enabled: bool,
    /// A material whose values apply to each of its draws.
    pub link: Option<String>,
    /// `(IN, OUT)`: while the stage is off, target OUT stands for IN. An empty OUT is the camera's output.
    pub bypass: Option<(String, String)>,
    /// It runs only while all of these pass.
    pub when: Vec<Condition>,
    /// What it does.
    pub commands: Vec<Command>,
    /// Where it starts.
    pub place: Place,
    /// Its XML as written, for reports.
    #[doc(hidden)]
    pub xml: String,
}

/// One instruction and where it was written.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Command {
    /// What it does.
    pub kind: CommandKind,
    /// Where it was written.
    pub place: Place,
}

/// One buffer of a target.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BufferIndex {
    /// A colour buffer, from 0.
    Color(usize),
    /// The depth buffer: `bufIndex="32"`.
    Depth,
}

/// The order of draws.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum DrawOrder {
    /// Whatever batches best. `NONE` and `STATECHANGES` both mean this.
    #[default]
    Batched,
    /// Nearest first.
    FrontToBack,
    /// Farthest first.
    BackToFront,
}

/// Selects materials by class: empty matches all, `A` matches `A` and `A.B`, and a leading `~` negates.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct ClassFilter(pub String);

impl ClassFilter {
    /// Whether a material that answers to these classes is selected.
    pub fn matches(&self, classes: &[&str]) -> bool {
        let (wanted, negated) = self.0.strip_prefix('~').map_or((self.0.as_str(), false), |rest| (rest, true));
        let within =
            |class: &&str| class.strip_prefix(wanted).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'));
        wanted.is_empty() || classes.iter().any(within) != negated
    }
}

/// What a full-screen or compute command runs.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Program {
    /// `material="…"`: a material file's shader, flags and values.
    Material(String),
    /// `shader="…"`: a shader file with its defaults.
    Shader(String),
}

/// The instructions. Paths are content paths, and an empty target is the camera's output.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum CommandKind {
    /// Draws go to this target from now on. Drops all bindings.
    SwitchTarget(String),
    /// Offers a target's buffer to shaders under a name.
    BindBuffer {
        /// The shader's name for it.
        sampler: String,
        /// The target.
        source: String,
        /// `None` binds no texture.
        buffer: Option<BufferIndex>,
    },
    /// Drops all bindings.
    UnbindBuffers,
    /// Clears buffers of the current target.
    #[non_exhaustive]
    ClearTarget {
        /// Depth becomes far, and stencil 0.
        depth: bool,
        /// Which colour buffers.
        colors: [bool; 4],
        /// Their new value.
        color: [f32; 4],
    },
    /// Draws visible objects.
    #[non_exhaustive]
    DrawGeometry {
        /// The shader context.
        context: String,
        /// Which materials.
        class: ClassFilter,
        /// In what order.
        order: DrawOrder,
    },
    /// Covers the target with one shader.
    #[non_exhaustive]
    DrawQuad {
        /// The shader.
        program: Program,
        /// Its context; with a shader file, empty means its only one.
        context: String,
    },
    /// Runs a compute shader: `Dispatch`.
    #[non_exhaustive]
    Dispatch {
        /// The shader.
        program: Program,
        /// Its context; with a shader file, empty means its only one.
        context: String,
        /// Workgroups along x, y and z. With `None`, there are enough to cover the current target.
        groups: Option<[u32; 3]>,
    },
    /// Sets a uniform for later draws of a material or shader file.
    #[non_exhaustive]
    SetUniform {
        /// Whose uniform.
        program: Program,
        /// Its name.
        uniform: String,
        /// Its value.
        value: [f32; 4],
    },
    /// Adds each light's share to visible objects: `DoForwardLightLoop`.
    ForwardLightLoop {
        /// The shader context; empty means each light's own.
        context: String,
        /// Which materials.
        class: ClassFilter,
        /// In what order.
        order: DrawOrder,
        /// False for `noShadows`.
        shadows: bool,
    },
    /// Adds each light's share from the bound G-buffer: `DoDeferredLightLoop`.
    DeferredLightLoop {
        /// The shader context; empty means each light's own.
        context: String,
        /// False for `noShadows`.
        shadows: bool,
    },
    /// Any other element, `DrawOverlays` included. A feature may have registered it; otherwise the renderer warns.
    Custom {
        /// The element's name.
        name: String,
        /// Its attributes, in order.
        attributes: Vec<Attribute>,
    },
}

/// An attribute of a custom command.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Attribute {
    /// Its name.
    pub name: String,
    /// Its text.
    pub value: String,
    /// Where it was written.
    pub place: Place,
}
