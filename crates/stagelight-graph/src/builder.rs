use smallvec::SmallVec;
use wgpu::{BufferUsages, TextureUsages};

use crate::declaration::{ALL, Access, Attachment, Declaration, Part, Subset, Use, narrow};
use crate::registry::{Desc, Origin, Registry};
use crate::resource::Handle;
use crate::{BufferDesc, BufferRef, ErrorKind, GraphError, Init, PassKind, TextureDesc, TexturePart, TextureRef};

/// What a pass declares its reads and writes to, in [`Pass::setup`](crate::Pass::setup).
///
/// Wherever a texture is taken, so is a part of one: `b.color(chain.mip(2), Init::Overwrite).read(chain.mip(1))`.
/// Mistakes are reported by the next [`plan`](crate::Graph::plan) or [`execute`](crate::Graph::execute).
pub struct PassBuilder<'a> {
    name: &'a str,
    registry: &'a mut Registry,
    /// The resources that this pass made, in this setup or an earlier one.
    owned: &'a mut Vec<Handle>,
    claimed: SmallVec<[Handle; 4]>,
    resolves: SmallVec<[(Part, Part); 2]>,
    declaration: Declaration,
}

impl<'a> PassBuilder<'a> {
    pub(crate) fn new(name: &'a str, registry: &'a mut Registry, owned: &'a mut Vec<Handle>) -> Self {
        let (claimed, resolves, declaration) = Default::default();
        Self { name, registry, owned, claimed, resolves, declaration }
    }

    /// Makes a transient texture. A later setup of this pass gets the same reference for the same name.
    pub fn texture(&mut self, name: impl Into<String>, desc: TextureDesc) -> TextureRef {
        TextureRef(self.own(name.into(), Desc::Texture(desc)))
    }

    /// Makes a transient buffer. A later setup of this pass gets the same reference for the same name.
    pub fn buffer(&mut self, name: impl Into<String>, desc: BufferDesc) -> BufferRef {
        BufferRef(self.own(name.into(), Desc::Buffer(desc)))
    }

    /// A texture's description, or `None` if it belongs to another graph.
    pub fn desc(&self, texture: TextureRef) -> Option<TextureDesc> {
        self.registry.index(texture.0).map(|index| *self.registry.texture(index))
    }

    /// Draws to `texture` in the next colour slot.
    pub fn color(&mut self, texture: impl Into<TexturePart>, init: Init) -> &mut Self {
        self.attach(texture.into(), init, false)
    }

    /// Uses `texture` for depth and stencil. The graph takes it to be both tested and written.
    pub fn depth(&mut self, texture: impl Into<TexturePart>, init: Init) -> &mut Self {
        self.attach(texture.into(), init, true)
    }

    /// Resolves a multisampled colour attachment when the pass ends.
    ///
    /// A pass may declare nothing else. It then draws nothing, and joins the GPU pass before it if it can.
    pub fn resolve(&mut self, multisampled: impl Into<TexturePart>, into: impl Into<TexturePart>) -> &mut Self {
        if let (Some(from), Some(into)) = (self.part(multisampled.into(), 0, 0), self.part(into.into(), 0, 0)) {
            self.resolves.push((from, into));
        }
        self
    }

    /// Samples or loads `texture` in a shader.
    pub fn read(&mut self, texture: impl Into<TexturePart>) -> &mut Self {
        self.use_texture(texture.into(), ALL, Access::Read, TextureUsages::TEXTURE_BINDING)
    }

    /// Reads one mip, by default the first, as a storage texture.
    pub fn read_storage(&mut self, texture: impl Into<TexturePart>) -> &mut Self {
        self.use_texture(texture.into(), 0, Access::Read, TextureUsages::STORAGE_BINDING)
    }

    /// Writes one mip, by default the first, as a storage texture. Texels that no pass writes are undefined.
    pub fn write_storage(&mut self, texture: impl Into<TexturePart>) -> &mut Self {
        self.use_texture(texture.into(), 0, Access::Modify, TextureUsages::STORAGE_BINDING)
    }

    /// Copies out of `texture`. Makes this a [`copy`](Self::copy) pass.
    pub fn copy_from(&mut self, texture: impl Into<TexturePart>) -> &mut Self {
        self.copy().use_texture(texture.into(), ALL, Access::Read, TextureUsages::COPY_SRC)
    }

    /// Copies into `texture`. Makes this a [`copy`](Self::copy) pass.
    pub fn copy_to(&mut self, texture: impl Into<TexturePart>) -> &mut Self {
        self.copy().use_texture(texture.into(), ALL, Access::Modify, TextureUsages::COPY_DST)
    }

    /// Reads `buffer` in the ways that `usage` names.
    pub fn read_buffer(&mut self, buffer: BufferRef, usage: BufferUsages) -> &mut Self {
        self.use_buffer(buffer, Access::Read, usage)
    }

    /// Writes `buffer`, and perhaps reads it, in the ways that `usage` names. Bytes that no pass writes are undefined.
    ///
    /// Write a transient buffer with commands. `Queue::write_buffer` runs before the whole frame, when the storage may
    /// belong to another buffer.
    pub fn write_buffer(&mut self, buffer: BufferRef, usage: BufferUsages) -> &mut Self {
        self.use_buffer(buffer, Access::Modify, usage)
    }

    /// Promises that the storage, copy and buffer writes declared so far leave nothing of what was there, so that
    /// earlier writes which nothing read can be culled.
    pub fn overwrites(&mut self) -> &mut Self {
        for used in self.declaration.uses.iter_mut().filter(|used| used.access == Access::Modify) {
            used.access = Access::Replace;
        }
        self
    }

    /// Keeps the pass although nothing in the graph reads what it writes: picking, readback, global state.
    pub fn side_effect(&mut self) -> &mut Self {
        self.declaration.side_effect = true;
        self
    }

    /// Says that the pass only clears or resolves. It is never prepared or recorded, and each clear becomes the load
    /// action of the next pass to draw to that attachment.
    pub fn no_draw(&mut self) -> &mut Self {
        self.declaration.no_draw = true;
        self
    }

    /// Has the graph reset the viewport, scissor, stencil reference and blend constant after this pass, if another
    /// pass or a resolve follows in the same GPU pass.
    pub fn sets_dynamic_state(&mut self) -> &mut Self {
        self.declaration.dynamic_state = true;
        self
    }

    /// Lets the pass share a GPU pass that has more attachments, provided that its own colours keep their slots.
    /// It must then build its pipelines for [`PassInfo::layout`](crate::PassInfo::layout).
    pub fn allow_subset_merge(&mut self) -> &mut Self {
        self.declaration.subset = self.declaration.subset.max(Subset::SameSlots);
        self
    }

    /// As [`allow_subset_merge`](Self::allow_subset_merge), for any in-order subset. The pass's shaders must then write
    /// to the locations in [`TargetLayout::slots`](crate::TargetLayout::slots).
    pub fn allow_shifted_merge(&mut self) -> &mut Self {
        self.declaration.subset = Subset::AnySlots;
        self
    }

    /// Makes this a compute pass.
    pub fn compute(&mut self) -> &mut Self {
        self.declaration.kind = PassKind::Compute;
        self
    }

    /// Makes this a pass that records straight into the encoder.
    pub fn copy(&mut self) -> &mut Self {
        self.declaration.kind = PassKind::Copy;
        self
    }

    pub(crate) fn fail(&mut self, kind: ErrorKind, resource: &str, message: impl Into<String>) {
        self.declaration.fault.get_or_insert_with(|| Box::new(GraphError::new(kind, self.name, resource, message)));
    }

    pub(crate) fn finish(mut self) -> Declaration {
        if self.declaration.attachments.is_empty() && !self.resolves.is_empty() {
            self.declaration.no_draw = true;
        }
        for (from, into) in std::mem::take(&mut self.resolves) {
            let attachments = &mut self.declaration.attachments;
            match attachments.iter_mut().find(|attachment| attachment.part == from) {
                Some(attachment) if attachment.resolve.is_none() => attachment.resolve = Some(into),
                None if self.declaration.no_draw => {
                    attachments.push(Attachment { part: from, init: Init::Keep, is_depth: false, resolve: Some(into) });
                }
                _ => {
                    let name = self.registry.get(from.resource).name.clone();
                    let message = "a pass can resolve only its own colour attachments, once each; add another pass";
                    self.fail(ErrorKind::AttachmentMismatch, &name, message);
                }
            }
        }
        let mut declaration = self.declaration;
        declaration.attachments.sort_by_key(|attachment| attachment.is_depth);
        let writes = !declaration.attachments.is_empty() || declaration.uses.iter().any(|u| u.access != Access::Read);
        if declaration.kind == PassKind::Render && !writes {
            // There is nothing to begin a render pass on, but a side effect still has to run.
            declaration.kind = PassKind::Copy;
        }
        declaration
    }

    fn own(&mut self, name: String, desc: Desc) -> Handle {
        let earlier = self.owned.iter().copied().find(|handle| {
            let resource = self.registry.get(handle.index);
            let same_kind = std::mem::discriminant(&resource.desc) == std::mem::discriminant(&desc);
            resource.name == name && same_kind && !self.claimed.contains(handle)
        });
        let handle = earlier.unwrap_or_else(|| {
            let handle = self.registry.add(name, desc, Origin::Transient);
            self.owned.push(handle);
            handle
        });
        self.registry.change(handle.index, desc, Origin::Transient);
        self.claimed.push(handle);
        handle
    }

    fn index(&mut self, handle: Handle) -> Option<u32> {
        let index = self.registry.index(handle);
        if index.is_none() {
            self.declaration.fault = Some(Box::new(GraphError::foreign(self.name)));
        }
        index
    }

    fn part(&mut self, part: TexturePart, default_mip: u16, default_layer: u16) -> Option<Part> {
        let resource = self.index(part.texture.0)?;
        Some(Part { resource, mip: narrow(part.mip, default_mip), layer: narrow(part.layer, default_layer) })
    }

    fn attach(&mut self, texture: TexturePart, init: Init, is_depth: bool) -> &mut Self {
        if let Some(part) = self.part(texture, 0, 0) {
            self.declaration.attachments.push(Attachment { part, init, is_depth, resolve: None });
        }
        self
    }

    fn use_texture(&mut self, texture: TexturePart, mip: u16, access: Access, usage: TextureUsages) -> &mut Self {
        if let Some(part) = self.part(texture, mip, ALL) {
            self.declaration.uses.push(Use { part, access, usage: usage.bits() });
        }
        self
    }

    fn use_buffer(&mut self, buffer: BufferRef, access: Access, usage: BufferUsages) -> &mut Self {
        if let Some(resource) = self.index(buffer.0) {
            let part = Part { resource, mip: ALL, layer: ALL };
            self.declaration.uses.push(Use { part, access, usage: usage.bits() });
        }
        self
    }
}
