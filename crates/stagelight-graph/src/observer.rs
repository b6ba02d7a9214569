//! Hooks around GPU passes, for timing and for looking inside a frame.

use crate::compile::Group;
use crate::info::Frame;
use crate::resource::Handle;
use crate::{BufferRef, PassId, PassInfo, PassKind, TexturePart, TextureRef};

/// Where a GPU pass writes the times at which it begins and ends.
#[derive(Clone, Debug)]
pub struct Timestamps {
    /// A set of timestamp queries.
    pub query_set: wgpu::QuerySet,
    /// The query for the beginning.
    pub begin: u32,
    /// The query for the end.
    pub end: u32,
}

/// Called around each GPU pass by [`Graph::execute_observed`](crate::Graph::execute_observed).
///
/// To see every pass's result, turn [`Options::optimize`](crate::Options::optimize) off, so that nothing is merged,
/// shared or discarded, and set [`Options::extra_texture_usages`](crate::Options::extra_texture_usages).
#[allow(unused_variables)]
pub trait Observer<C> {
    /// Runs before the GPU pass begins.
    fn before(&mut self, pass: &GpuPassInfo, encoder: &mut wgpu::CommandEncoder, ctx: &mut C) {}

    /// Asked for render and compute passes. Time a copy from [`before`](Self::before) and [`after`](Self::after).
    fn timestamps(&mut self, pass: &GpuPassInfo, ctx: &mut C) -> Option<Timestamps> {
        None
    }

    /// Runs after the GPU pass has ended.
    fn after(&mut self, pass: &GpuPassInfo, encoder: &mut wgpu::CommandEncoder, ctx: &mut C) {}
}

/// What an [`Observer`] sees of a GPU pass and the frame around it.
pub struct GpuPassInfo<'a> {
    pub(crate) frame: &'a Frame<'a>,
    pub(crate) index: usize,
}

impl<'a> GpuPassInfo<'a> {
    /// Its place in [`Plan::gpu_passes`](crate::Plan::gpu_passes).
    pub fn index(&self) -> usize {
        self.index
    }

    /// How many GPU passes the frame has.
    pub fn count(&self) -> usize {
        self.frame.schedule.groups.len()
    }

    /// Its label, made from the names of its passes.
    pub fn label(&self) -> &'a str {
        &self.frame.binding.labels[self.index]
    }

    /// Whether it renders, computes or copies.
    pub fn kind(&self) -> PassKind {
        self.group().kind
    }

    /// The pool's device.
    pub fn device(&self) -> &'a wgpu::Device {
        &self.frame.pool.device
    }

    /// Its passes and their names, in order.
    pub fn passes(&self) -> impl Iterator<Item = (PassId, &'a str)> {
        let steps = self.frame.schedule.steps_of(self.group()).iter();
        steps.map(|step| (PassId(self.handle(step.pass)), self.frame.input.nodes[step.pass as usize].name.as_str()))
    }

    /// What each of its passes that recorded commands was given, so that an observer can record one again.
    pub fn recorded(&self) -> impl Iterator<Item = PassInfo<'a>> {
        crate::execute::recording(self.frame, self.index).map(|(_, info)| info)
    }

    /// As [`texture`](Self::texture), by its place in [`Plan::resources`](crate::Plan::resources).
    pub fn planned_texture(&self, resource: usize) -> Option<&'a wgpu::Texture> {
        self.frame.texture(resource.try_into().ok()?)
    }

    /// What it draws to: the colours, then depth, each followed by its resolve target if it has one.
    pub fn attachments(&self) -> impl Iterator<Item = TexturePart> {
        let targets = self.frame.schedule.targets_of(self.group()).iter();
        let parts = targets.flat_map(|target| std::iter::once(target.attachment.part).chain(target.attachment.resolve));
        parts.map(|part| TextureRef(self.handle(part.resource)).mip(part.mip.into()).layer(part.layer.into()))
    }

    /// The name that a texture was declared under.
    pub fn texture_name(&self, texture: TextureRef) -> Option<&'a str> {
        let registry = self.frame.input.registry;
        Some(&registry.get(registry.index(texture.0)?).name)
    }

    /// The storage of any texture that has some this frame. Outside its lifetime, it may hold another's texels.
    pub fn texture(&self, texture: TextureRef) -> Option<&'a wgpu::Texture> {
        self.frame.texture(self.frame.input.registry.index(texture.0)?)
    }

    /// The storage of any buffer that has some this frame.
    pub fn buffer(&self, buffer: BufferRef) -> Option<&'a wgpu::Buffer> {
        self.frame.buffer(self.frame.input.registry.index(buffer.0)?)
    }

    fn group(&self) -> &'a Group {
        &self.frame.schedule.groups[self.index]
    }

    fn handle(&self, index: u32) -> Handle {
        Handle { graph: self.frame.input.registry.graph, index }
    }
}
