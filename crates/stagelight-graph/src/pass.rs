use crate::{PassBuilder, PassInfo};

/// What an attachment holds when a pass starts.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Init {
    /// What earlier passes left there.
    Keep,
    /// This colour. For depth it is the first value, and stencil is cleared to 0.
    Clear([f32; 4]),
    /// Anything: the pass promises to write every texel without reading it.
    Overwrite,
}

/// Which of a [`Pass`]'s recording methods the graph calls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum PassKind {
    /// [`Pass::render`].
    #[default]
    Render,
    /// [`Pass::compute`].
    Compute,
    /// [`Pass::encode`].
    Copy,
}

/// A step of the frame, with its own state. `C` is what the host hands to [`execute`](crate::Graph::execute).
#[allow(unused_variables)]
pub trait Pass<C>: Send {
    /// Declares what the pass reads and writes. Runs when the pass is added or redeclared, not every frame.
    fn setup(&mut self, b: &mut PassBuilder);

    /// Asked every frame. A pass with no work is dropped, with the passes that only it needs.
    /// Its clears and resolves still happen if something needs them.
    fn has_work(&self, ctx: &C) -> bool {
        true
    }

    /// Uploads, and makes pipelines and bind groups. Every pass that will record is prepared before the first records.
    fn prepare(&mut self, info: &PassInfo, ctx: &mut C) {}

    /// Records draws into a GPU pass that neighbours may share.
    ///
    /// A pass that sets the viewport, scissor, stencil reference or blend constant must put it back, or declare
    /// [`PassBuilder::sets_dynamic_state`].
    fn render(&mut self, pass: &mut wgpu::RenderPass<'_>, info: &PassInfo, ctx: &mut C) {}

    /// Records dispatches, for a pass that declared [`PassBuilder::compute`].
    fn compute(&mut self, pass: &mut wgpu::ComputePass<'_>, info: &PassInfo, ctx: &mut C) {}

    /// Records anything, for a pass that declared [`PassBuilder::copy`].
    fn encode(&mut self, encoder: &mut wgpu::CommandEncoder, info: &PassInfo, ctx: &mut C) {}
}

impl<C, P: Pass<C> + ?Sized> Pass<C> for Box<P> {
    fn setup(&mut self, b: &mut PassBuilder) {
        (**self).setup(b);
    }

    fn has_work(&self, ctx: &C) -> bool {
        (**self).has_work(ctx)
    }

    fn prepare(&mut self, info: &PassInfo, ctx: &mut C) {
        (**self).prepare(info, ctx);
    }

    fn render(&mut self, pass: &mut wgpu::RenderPass<'_>, info: &PassInfo, ctx: &mut C) {
        (**self).render(pass, info, ctx);
    }

    fn compute(&mut self, pass: &mut wgpu::ComputePass<'_>, info: &PassInfo, ctx: &mut C) {
        (**self).compute(pass, info, ctx);
    }

    fn encode(&mut self, encoder: &mut wgpu::CommandEncoder, info: &PassInfo, ctx: &mut C) {
        (**self).encode(encoder, info, ctx);
    }
}
