//! Makes in Rust the same commands that a pipeline file does.

use super::construct::caller;
use super::{Attribute, BufferIndex, Command, CommandKind, Condition, DrawOrder, PipelineData, Program, Stage, Target};
use crate::{Diagnostic, Diagnostics};

/// Builds a pipeline. Each problem's place is the line of Rust that caused it.
///
/// ```
/// use stagelight_assets::Diagnostics;
/// use stagelight_assets::pipeline::{BufferIndex, DrawOrder, PipelineBuilder, Program, Target, TargetFormat};
///
/// let pipeline = PipelineBuilder::new("vignette")
///     .target(Target::new("SCENE", [TargetFormat::Rgba16F]).depth())
///     .stage("Scene", |stage| {
///         stage.switch_target("SCENE").clear([0.0; 4]).draw_geometry("AMBIENT", "", DrawOrder::Batched)
///     })
///     .stage("Vignette", |stage| {
///         stage
///             .bypass("SCENE", "")
///             .switch_target("")
///             .bind_buffer("source", "SCENE", BufferIndex::Color(0))
///             .draw_quad(Program::shader("vignette.wgsl"), "")
///     })
///     .build(&mut Diagnostics::default())?;
/// assert_eq!(pipeline.stages[1].commands.len(), 3);
/// # Ok::<(), Diagnostics>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct PipelineBuilder {
    pipeline: PipelineData,
    problems: Diagnostics,
}

impl PipelineBuilder {
    /// An empty pipeline. The name appears in reports.
    pub fn new(name: impl Into<String>) -> Self {
        PipelineData::new(name).into()
    }

    /// Declares a render target.
    pub fn target(mut self, target: Target) -> Self {
        self.pipeline.targets.push(target);
        self
    }

    /// Adds a stage after the others.
    #[track_caller]
    pub fn stage(mut self, id: &str, describe: impl FnOnce(StageBuilder) -> StageBuilder) -> Self {
        let built = describe(StageBuilder { stage: Stage::new(id), problems: Vec::new() });
        self.pipeline.stages.push(built.stage);
        self.problems.extend(built.problems);
        self
    }

    /// Checks the pipeline as a file's would be. It fails with every error.
    pub fn build(mut self, warnings: &mut Diagnostics) -> Result<PipelineData, Diagnostics> {
        self.pipeline.validate(&mut self.problems);
        self.problems.into_result(warnings).map(|()| self.pipeline)
    }
}

/// Goes on from a pipeline that was read or built earlier.
impl From<PipelineData> for PipelineBuilder {
    fn from(pipeline: PipelineData) -> Self {
        Self { pipeline, problems: Diagnostics::default() }
    }
}

/// Builds one stage; see [`PipelineBuilder::stage`]. An empty target is the camera's output.
#[derive(Clone, Debug)]
#[must_use]
pub struct StageBuilder {
    stage: Stage,
    problems: Vec<Diagnostic>,
}

impl StageBuilder {
    /// Whether the stage starts on, as it does by default.
    pub fn enabled(mut self, enabled: bool) -> Self {
        self.stage.enabled = enabled;
        self
    }

    /// Applies a material's values to each of its draws.
    pub fn link(mut self, material: &str) -> Self {
        self.stage.link = Some(material.into());
        self
    }

    /// While the stage is off, target `output` stands for `input`.
    pub fn bypass(mut self, input: &str, output: &str) -> Self {
        self.stage.bypass = Some((input.into(), output.into()));
        self
    }

    /// Runs the stage only while settings pass these tests, such as `antialias=fxaa|msaa view!=normals`.
    #[track_caller]
    pub fn when(mut self, tests: &str) -> Self {
        match Condition::parse_all(tests) {
            Ok(conditions) => self.stage.when.extend(conditions),
            Err(problem) => self.problems.push(problem.at(caller())),
        }
        self
    }

    /// Adds any command.
    #[track_caller]
    pub fn command(mut self, kind: CommandKind) -> Self {
        self.stage.commands.push(Command::new(kind));
        self
    }

    /// `SwitchTarget`.
    #[track_caller]
    pub fn switch_target(self, target: &str) -> Self {
        self.command(CommandKind::SwitchTarget(target.into()))
    }

    /// `BindBuffer`.
    #[track_caller]
    pub fn bind_buffer(self, sampler: &str, source: &str, buffer: BufferIndex) -> Self {
        self.command(CommandKind::BindBuffer { sampler: sampler.into(), source: source.into(), buffer: Some(buffer) })
    }

    /// `UnbindBuffers`.
    #[track_caller]
    pub fn unbind_buffers(self) -> Self {
        self.command(CommandKind::UnbindBuffers)
    }

    /// `ClearTarget` of depth and of every colour buffer.
    #[track_caller]
    pub fn clear(self, color: [f32; 4]) -> Self {
        self.command(CommandKind::ClearTarget { depth: true, colors: [true; 4], color })
    }

    /// `ClearTarget` of the chosen colour buffers.
    #[track_caller]
    pub fn clear_colors(self, colors: [bool; 4], color: [f32; 4]) -> Self {
        self.command(CommandKind::ClearTarget { depth: false, colors, color })
    }

    /// `ClearTarget` of depth and stencil.
    #[track_caller]
    pub fn clear_depth(self) -> Self {
        self.command(CommandKind::ClearTarget { depth: true, colors: [false; 4], color: [0.0; 4] })
    }

    /// `DrawGeometry`. An empty class draws every material.
    #[track_caller]
    pub fn draw_geometry(self, context: &str, class: &str, order: DrawOrder) -> Self {
        self.command(CommandKind::DrawGeometry { context: context.into(), class: class.into(), order })
    }

    /// `DrawQuad`. With a shader file, an empty context means its only one.
    #[track_caller]
    pub fn draw_quad(self, program: Program, context: &str) -> Self {
        self.command(CommandKind::DrawQuad { program, context: context.into() })
    }

    /// `Dispatch`. With no `groups`, there are enough to cover the current target.
    #[track_caller]
    pub fn dispatch(self, program: Program, context: &str, groups: Option<[u32; 3]>) -> Self {
        self.command(CommandKind::Dispatch { program, context: context.into(), groups })
    }

    /// `SetUniform`.
    #[track_caller]
    pub fn set_uniform(self, program: Program, uniform: &str, value: [f32; 4]) -> Self {
        self.command(CommandKind::SetUniform { program, uniform: uniform.into(), value })
    }

    /// `DoForwardLightLoop` with each light's own context, and shadows. [`Self::command`] takes any other.
    #[track_caller]
    pub fn forward_light_loop(self, class: &str, order: DrawOrder) -> Self {
        self.command(CommandKind::ForwardLightLoop {
            context: String::new(),
            class: class.into(),
            order,
            shadows: true,
        })
    }

    /// `DoDeferredLightLoop` with each light's own context, and shadows. [`Self::command`] takes any other.
    #[track_caller]
    pub fn deferred_light_loop(self) -> Self {
        self.command(CommandKind::DeferredLightLoop { context: String::new(), shadows: true })
    }

    /// A command that a feature registers, such as `DrawOverlays`, with the names and values of its attributes.
    #[track_caller]
    pub fn custom(self, name: &str, attributes: &[(&str, &str)]) -> Self {
        let place = caller();
        let attribute =
            |&(name, value): &(&str, &str)| Attribute { place: place.clone(), ..Attribute::new(name, value) };
        self.command(CommandKind::Custom { name: name.into(), attributes: attributes.iter().map(attribute).collect() })
    }
}
