//! Interprets a pipeline's commands once, into a graph: the current target and bindings become explicit reads and
//! writes, a clear becomes a load action, and `SetUniform` becomes a pass's own constants.

mod commands;
mod draws;
mod frame_resources;
mod lowering;
mod pass;
mod sorted;
mod targets;

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use stagelight_assets::Diagnostics;
use stagelight_assets::pipeline::PipelineData;
use stagelight_graph::{Graph, PassId, Size, TextureDesc, TextureRef};

pub use frame_resources::FrameResource;
pub use lowering::{History, Lowering};
pub use pass::{DrawPass, GeometryPass, Pass, PassDesc};
pub(crate) use pass::{PassState, Step, World};

use crate::feature::Registered;
use crate::shader::{Compiled, DrawKind, FlagSet, RenderState};
use crate::{Frame, SettingId, SharedId};

/// The texture that a view is drawn to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Output {
    pub format: wgpu::TextureFormat,
    pub gamma_space: bool,
    /// The picture is drawn elsewhere and copied in: to a part of the texture, or to one that the scene shows.
    pub indirect: bool,
    /// It is blended over what the texture holds.
    pub over: bool,
    /// The picture is kept, to be shown again on frames that skip the camera.
    pub kept: bool,
    /// The size that is shown, if it is not the size that is drawn.
    pub scaled_to: Option<[u32; 2]>,
}

impl Output {
    fn size(&self) -> Size {
        self.scaled_to.map_or(Size::default(), |[width, height]| Size::Fixed(width, height))
    }
}

/// All that a lowering depends on besides the settings and flags that it read.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Shape {
    /// Which stages the host has on.
    pub switches: Vec<bool>,
    pub output: Output,
    /// Every effect counts as in use, as when a pipeline is checked with no scene.
    pub all_in_use: bool,
}

impl Shape {
    pub fn is(&self, output: Output, switches: &[bool]) -> bool {
        self.output == output && self.switches == switches
    }
}

/// What earlier attempts at one lowering found out about its later commands.
#[derive(Clone, Default, PartialEq)]
struct Lessons {
    /// Buffers that are used before they are overwritten, and so keep last frame's contents.
    persistent: FxHashSet<String>,
    /// Targets whose depth is sampled on a device that cannot read single samples.
    single_sampled: FxHashSet<String>,
    /// A shader reads the output, which the host's texture may not allow.
    output_sampled: bool,
    /// The opaque colour is read after blended surfaces have covered it, or in the next frame.
    keeps_opaque_color: bool,
    keeps_previous_color: bool,
    /// For each group of sorted passes that reads `frame_color`, how many passes it has.
    refracting_groups: FxHashMap<usize, usize>,
}

/// A texture that the camera keeps from frame to frame.
pub(crate) struct Kept {
    pub name: String,
    pub texture: TextureRef,
    pub desc: TextureDesc,
    /// Which of a ping-pong's two it is.
    pub side: Option<bool>,
}

/// A variant whose state and bindings decided a pass's declaration.
struct Assumption {
    shader: String,
    context: String,
    kind: DrawKind,
    flags: FlagSet,
    found: (Arc<Compiled>, RenderState),
}

/// A pipeline as a graph, for one camera.
pub(crate) struct Lowered {
    pub shape: Shape,
    pub graph: Graph<World>,
    pub passes: Vec<PassState>,
    /// Each pass with the index of its stage, in the graph's order.
    pub nodes: Vec<(PassId, Option<usize>)>,
    /// Indices into the passes.
    pub planning_order: Vec<usize>,
    /// Each draw with the index of its pass, from which a twin can be made to find its pipelines.
    pub draws: Vec<(usize, crate::draw::Recipe)>,
    /// The host's texture.
    pub output: TextureRef,
    pub history: Vec<Kept>,
    pub explanations: Vec<crate::Explanation>,
    /// The graph's resources that are the output or buffers of the pipeline's targets.
    pub target_buffers: Vec<usize>,
    /// Whether it draws motion vectors.
    pub has_motion: bool,
    /// How often a frame that converges draws it.
    pub repeats: u32,
    pub jitter: Option<fn(u32) -> glam::Vec2>,
    /// The count of mips that a texture of the view's size had, if a pass depends on that.
    view_mips: Option<u32>,
    /// Features' own textures.
    pub imports: Vec<(SharedId, TextureRef)>,
    pub buffer_imports: Vec<(SharedId, stagelight_graph::BufferRef)>,
    pub problems: Diagnostics,
    settings_read: Vec<(SettingId, String)>,
    flags_read: Vec<(crate::Flag, bool)>,
    /// Each `when` test and its result, so that a number can change without a new lowering.
    conditions_read: Vec<(SettingId, Vec<String>, bool)>,
    assumptions: Vec<Assumption>,
    checked_at: (u64, FlagSet, u64),
    /// The frame's revision of lowerings.
    made_at: u64,
}

impl Lowered {
    pub fn new(world: &mut World, commands: &[Registered], pipeline: &PipelineData, shape: &Shape) -> Self {
        let mut lessons = Lessons::default();
        loop {
            let before = lessons.clone();
            let mut lowering = Lowering::new(&mut world.frame, &world.feature_types, &mut lessons, shape);
            commands::lower_pipeline(&mut lowering, &mut world.features, commands, pipeline, &shape.switches);
            let lowered = lowering.finish(shape.clone());
            // Lessons only grow, and there are finitely many.
            if lessons == before {
                return lowered;
            }
        }
    }

    fn fits(&self, frame: &Frame) -> bool {
        self.made_at == frame.revisions.lowerings
            && self.view_mips.is_none_or(|mips| mips == frame_resources::mips(frame.size))
    }

    pub fn was_checked(&self, frame: &Frame) -> bool {
        let (settings, flags, programs) = &self.checked_at;
        self.fits(frame)
            && (*settings, flags, *programs) == (frame.settings.revision(), &frame.flags, frame.variants_revision())
    }

    /// Whether lowering again would give the same graph. Cheap while no setting, flag or material has changed.
    pub fn still_holds(&mut self, frame: &mut Frame) -> bool {
        if self.was_checked(frame) {
            return true;
        }
        let holds = self.fits(frame)
            && self.settings_read.iter().all(|(id, value)| frame.settings.text(*id) == value)
            && self.flags_read.iter().all(|(flag, on)| frame.has_flag(*flag) == *on)
            && self.conditions_read.iter().all(|(id, values, passed)| frame.settings.is_any(*id, values) == *passed)
            && self.assumptions.iter().all(|assumed| assumed.holds(frame));
        if holds {
            self.checked_at = (frame.settings.revision(), frame.flags.clone(), frame.variants_revision());
        }
        holds
    }
}

impl Assumption {
    fn holds(&self, frame: &mut Frame) -> bool {
        let mut flags = frame.flags.clone();
        flags.add_all(&self.flags);
        let (compiled, state) = &self.found;
        let names = |compiled: &Compiled| {
            compiled.groups.iter().flatten().map(|binding| (binding.name.clone(), binding.by_pixel)).collect::<Vec<_>>()
        };
        frame.shaders.variant(&self.shader, &self.context, self.kind, &flags).ok().flatten().is_some_and(|now| {
            let outline = |compiled: &Compiled| (compiled.discards, compiled.outputs, names(compiled));
            now.state == *state && outline(&now.compiled) == outline(compiled)
        })
    }
}
