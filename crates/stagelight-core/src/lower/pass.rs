//! A pass as a feature writes it, and its place in the graph.

use std::any::{Any, TypeId};
use std::ops::Range;
use std::sync::Arc;

use stagelight_graph::{BufferRef, Init, PassBuilder, PassInfo, Size, TexturePart, TextureRef};

use super::sorted::Role;
use crate::{BlendOrder, Draw, Feature, Frame, Geometry};

/// One step of a view, with the state that belongs to one camera.
///
/// Every pass of a view plans; then those that have work, and whose results are needed, prepare; then they record.
#[allow(unused_variables)]
pub trait Pass: Send + 'static {
    /// The feature whose state it works with, or `()`.
    type Feature: Feature;

    /// Culls, batches and uploads. False means that it has nothing to do this frame: it is dropped, with the passes
    /// that only it needs, though its clears still happen.
    fn plan(&mut self, feature: &mut Self::Feature, frame: &mut Frame) -> bool;

    /// Prepares its [`Draw`]s and [`Geometry`], now that the graph's resources have storage.
    fn prepare(&mut self, feature: &mut Self::Feature, frame: &mut Frame, info: &PassInfo) {}

    /// Records draws. A pass that sets a viewport or scissor declares [`PassDesc::sets_dynamic_state`].
    fn render(
        &mut self,
        feature: &mut Self::Feature,
        frame: &mut Frame,
        pass: &mut wgpu::RenderPass<'_>,
        info: &PassInfo,
    ) {
    }

    /// For a [sorted](PassDesc::sorted) pass with work: adds the boxes of what it draws.
    fn sort(&mut self, feature: &mut Self::Feature, frame: &mut Frame, order: &mut BlendOrder) {}

    /// Then, once all boxes are in order: learns that of its own, or inserts runs between the others'.
    fn arrange(&mut self, feature: &mut Self::Feature, frame: &mut Frame, order: &mut BlendOrder) {}

    /// Records one of its runs, in place of [`render`](Self::render). Others may have drawn since its last.
    fn render_run(
        &mut self,
        feature: &mut Self::Feature,
        frame: &mut Frame,
        pass: &mut wgpu::RenderPass<'_>,
        run: Range<u32>,
    ) {
    }

    /// Records dispatches, if it was declared with [`PassDesc::compute`].
    fn compute(
        &mut self,
        feature: &mut Self::Feature,
        frame: &mut Frame,
        pass: &mut wgpu::ComputePass<'_>,
        info: &PassInfo,
    ) {
    }

    /// Records copies, if it was declared with [`PassDesc::copy`].
    fn encode(
        &mut self,
        feature: &mut Self::Feature,
        frame: &mut Frame,
        encoder: &mut wgpu::CommandEncoder,
        info: &PassInfo,
    ) {
    }
}

/// The lock only makes it `Sync`, so that sorted passes can share it.
pub(super) type Declare = Arc<std::sync::Mutex<dyn Fn(&mut PassBuilder<'_>) + Send>>;

/// What a pass draws to, reads and writes. [`Lowering::on_target`](crate::Lowering::on_target) makes one for the
/// pipeline's current target.
pub struct PassDesc {
    pub(super) name: String,
    pub(super) colors: Vec<(TexturePart, Init)>,
    pub(super) depth: Option<(TexturePart, Init)>,
    /// The size of the current target, for a pass with no attachment.
    pub(super) size: Option<Size>,
    pub(super) early: bool,
    pub(super) plans_last: bool,
    pub(super) draws: Vec<crate::draw::Recipe>,
    pub(super) sorted: bool,
    pub(super) role: Role,
    pub(super) declarations: Vec<Declare>,
}

impl PassDesc {
    /// A render pass with no attachments yet.
    pub fn new(name: impl Into<String>) -> Self {
        Self {
            name: name.into(),
            colors: Vec::new(),
            depth: None,
            size: None,
            early: false,
            plans_last: false,
            draws: Vec::new(),
            sorted: false,
            role: Role::Plain,
            declarations: Vec::new(),
        }
    }

    /// A compute pass.
    pub fn compute(name: impl Into<String>) -> Self {
        Self::new(name).declare(|builder| _ = builder.compute())
    }

    /// A pass that records straight into the encoder.
    pub fn copy(name: impl Into<String>) -> Self {
        Self::new(name).declare(|builder| _ = builder.copy())
    }

    /// Draws to `texture` in the next colour slot.
    pub fn color(mut self, texture: impl Into<TexturePart>, init: Init) -> Self {
        self.colors.push((texture.into(), init));
        self
    }

    /// Uses `texture` for depth and stencil. Far is 0.
    pub fn depth(self, texture: impl Into<TexturePart>, init: Init) -> Self {
        Self { depth: Some((texture.into(), init)), ..self }
    }

    /// Detaches every colour buffer but the first. Blending into one of several needs independent blend.
    pub fn first_color_only(mut self) -> Self {
        self.colors.truncate(1);
        self
    }

    /// Says that the pass writes every pixel of the colour buffers that it has so far.
    pub fn overwrites(mut self) -> Self {
        for (_, init) in &mut self.colors {
            *init = Init::Overwrite;
        }
        self
    }

    /// Detaches the depth buffer, which the pass's shaders can then read with no copy.
    pub fn without_depth(self) -> Self {
        Self { depth: None, ..self }
    }

    /// Reads a buffer that no shader binds, such as indirect arguments.
    pub fn reads_buffer(self, buffer: BufferRef, usage: wgpu::BufferUsages) -> Self {
        self.declare(move |builder| _ = builder.read_buffer(buffer, usage))
    }

    /// Keeps the pass although nothing in the graph reads what it writes.
    pub fn side_effect(self) -> Self {
        self.declare(|builder| _ = builder.side_effect())
    }

    /// The pass sets a viewport, scissor or blend constant, which must not reach its neighbours.
    pub fn sets_dynamic_state(self) -> Self {
        self.declare(|builder| _ = builder.sets_dynamic_state())
    }

    /// Runs it before the current run of draws to one target, and so does not split their GPU pass.
    /// It must read nothing that they write.
    pub fn early(self) -> Self {
        Self { early: true, ..self }
    }

    /// Plans it after every pass that does not say so, wherever it runs, so that it can serve what they turn out to need.
    pub fn plans_last(self) -> Self {
        Self { plans_last: true, ..self }
    }

    /// Its draws blend, and take their turns by depth among those of the other sorted passes that have its attachments:
    /// see [`BlendOrder`].
    pub fn sorted(self) -> Self {
        Self { sorted: true, ..self }
    }

    /// Declares anything else that the graph's builder can.
    pub fn declare(mut self, declare: impl Fn(&mut PassBuilder<'_>) + Send + 'static) -> Self {
        self.push(declare);
        self
    }

    pub(super) fn push(&mut self, declare: impl Fn(&mut PassBuilder<'_>) + Send + 'static) {
        self.declarations.push(Arc::new(std::sync::Mutex::new(declare)));
    }

    pub(super) fn draws_to(&self, texture: TextureRef) -> bool {
        self.attachments().any(|part| part.texture() == texture)
    }

    pub(super) fn attachments(&self) -> impl Iterator<Item = TexturePart> {
        self.colors.iter().chain(&self.depth).map(|(part, _)| *part)
    }
}

/// A pass that covers its target with one [`Draw`].
pub struct DrawPass(pub Draw);

impl Pass for DrawPass {
    type Feature = ();

    fn plan(&mut self, _: &mut (), frame: &mut Frame) -> bool {
        self.0.plan(frame)
    }

    fn prepare(&mut self, _: &mut (), frame: &mut Frame, info: &PassInfo) {
        self.0.prepare(frame, info);
    }

    fn render(&mut self, _: &mut (), frame: &mut Frame, pass: &mut wgpu::RenderPass<'_>, _: &PassInfo) {
        self.0.cover(pass, frame);
    }
}

/// A pass that draws what the camera sees with one [`Geometry`].
pub struct GeometryPass(pub Geometry);

impl Pass for GeometryPass {
    type Feature = ();

    fn plan(&mut self, _: &mut (), frame: &mut Frame) -> bool {
        self.0.plan(frame)
    }

    fn prepare(&mut self, _: &mut (), frame: &mut Frame, info: &PassInfo) {
        self.0.prepare(frame, info);
    }

    fn render(&mut self, _: &mut (), frame: &mut Frame, pass: &mut wgpu::RenderPass<'_>, _: &PassInfo) {
        self.0.record(pass, frame);
    }

    fn sort(&mut self, _: &mut (), frame: &mut Frame, order: &mut BlendOrder) {
        self.0.sort(frame, order);
    }

    fn arrange(&mut self, _: &mut (), frame: &mut Frame, order: &mut BlendOrder) {
        self.0.arrange(frame, order);
    }

    fn render_run(&mut self, _: &mut (), frame: &mut Frame, pass: &mut wgpu::RenderPass<'_>, run: Range<u32>) {
        self.0.record_run(pass, frame, run);
    }
}

/// A pass that only clears or resolves, which the graph does for it.
pub(super) struct Actions;

impl Pass for Actions {
    type Feature = ();

    fn plan(&mut self, _: &mut (), _: &mut Frame) -> bool {
        true
    }
}

pub(crate) enum Step<'a, 'pass> {
    Plan,
    Sort(&'a mut BlendOrder),
    Arrange(&'a mut BlendOrder),
    RenderRun(&'a mut wgpu::RenderPass<'pass>, Range<u32>),
    Prepare(&'a PassInfo<'a>),
    Render(&'a mut wgpu::RenderPass<'pass>, &'a PassInfo<'a>),
    Compute(&'a mut wgpu::ComputePass<'pass>, &'a PassInfo<'a>),
    Encode(&'a mut wgpu::CommandEncoder, &'a PassInfo<'a>),
}

/// A [`Pass`] with its feature's type hidden.
pub(crate) trait AnyPass: Send {
    /// For [`Step::Plan`], returns whether it has work.
    fn run(&mut self, feature: &mut dyn Any, frame: &mut Frame, step: Step<'_, '_>) -> bool;
}

impl<P: Pass> AnyPass for P {
    fn run(&mut self, feature: &mut dyn Any, frame: &mut Frame, step: Step<'_, '_>) -> bool {
        let Some(feature) = feature.downcast_mut() else { return false };
        match step {
            Step::Plan => return self.plan(feature, frame),
            Step::Sort(order) => self.sort(feature, frame, order),
            Step::Arrange(order) => self.arrange(feature, frame, order),
            Step::RenderRun(pass, run) => self.render_run(feature, frame, pass, run),
            Step::Prepare(info) => self.prepare(feature, frame, info),
            Step::Render(pass, info) => self.render(feature, frame, pass, info),
            Step::Compute(pass, info) => self.compute(feature, frame, pass, info),
            Step::Encode(encoder, info) => self.encode(feature, frame, encoder, info),
        }
        true
    }
}

pub(crate) struct PassState {
    pub pass: Box<dyn AnyPass>,
    /// An index into the features.
    pub feature: usize,
    pub has_work: bool,
    pub role: Role,
    /// For a sorted pass: what its place in the graph records in this frame, each with the index of its own pass.
    pub runs: Vec<(usize, Range<u32>)>,
}

/// What the graph hands to its passes.
pub(crate) struct World {
    pub frame: Frame,
    pub features: Vec<Box<dyn Feature>>,
    pub feature_types: Vec<TypeId>,
    /// Those of the view being drawn.
    pub passes: Vec<PassState>,
    pub blend_order: BlendOrder,
    /// While that view is captured.
    pub meter: Option<crate::capture::Meter>,
}

impl World {
    pub fn run(&mut self, index: usize, step: Step<'_, '_>) -> bool {
        let PassState { pass, feature, .. } = &mut self.passes[index];
        let feature = &mut *self.features[*feature];
        match &mut self.meter {
            Some(meter) => meter.measure(index, &mut self.frame, step, |frame, step| pass.run(feature, frame, step)),
            None => pass.run(feature, &mut self.frame, step),
        }
    }
}

/// The graph's stand-in for the pass at `index`.
pub(super) struct Node {
    pub index: usize,
    pub desc: PassDesc,
}

impl stagelight_graph::Pass<World> for Node {
    fn setup(&mut self, builder: &mut PassBuilder) {
        for (part, init) in &self.desc.colors {
            builder.color(*part, *init);
        }
        if let Some((part, init)) = &self.desc.depth {
            builder.depth(*part, *init);
        }
        for declare in self.desc.declarations.iter().flat_map(|declare| declare.lock()) {
            declare(builder);
        }
    }

    fn has_work(&self, world: &World) -> bool {
        world.passes[self.index].has_work
    }

    fn prepare(&mut self, info: &PassInfo, world: &mut World) {
        world.prepare_pass(self.index, info);
    }

    fn render(&mut self, pass: &mut wgpu::RenderPass<'_>, info: &PassInfo, world: &mut World) {
        world.render_pass(self.index, pass, info);
    }

    fn compute(&mut self, pass: &mut wgpu::ComputePass<'_>, info: &PassInfo, world: &mut World) {
        world.run(self.index, Step::Compute(pass, info));
    }

    fn encode(&mut self, encoder: &mut wgpu::CommandEncoder, info: &PassInfo, world: &mut World) {
        world.run(self.index, Step::Encode(encoder, info));
    }
}
