//! What a pass sees of the frame.

use std::cell::OnceCell;
use std::hash::{Hash, Hasher};

use wgpu::{BufferUsages, TextureUsages};

use crate::binding::{Binding, Extents};
use crate::compile::{Input, Schedule};
use crate::declaration::{ALL, Node, Part, narrow};
use crate::pool::{self, Entry, Object, Pool};
use crate::registry::Desc;
use crate::resource::{Handle, mip_size};
use crate::view::{Role, ViewKey};
use crate::{BufferRef, ErrorKind, GraphError, TargetLayout, TextureDesc, TexturePart, TextureRef};

/// A frame that is being recorded: all of its storage exists.
pub(crate) struct Frame<'a> {
    pub input: Input<'a>,
    pub schedule: &'a Schedule,
    pub binding: &'a Binding,
    pub pool: &'a Pool,
    pub extents: Extents<'a>,
    pub fault: OnceCell<GraphError>,
    pub stand_ins: OnceCell<Box<StandIn>>,
}

/// What a pass gets for a resource that it did not declare, so that it can go on until the error is returned.
/// They form a list that only grows, which lets each be lent out through a shared reference.
pub(crate) struct StandIn {
    view: wgpu::TextureView,
    buffer: wgpu::Buffer,
    next: OnceCell<Box<StandIn>>,
}

impl<'a> Frame<'a> {
    fn entry(&self, resource: u32) -> Option<&'a Entry> {
        let slot = *self.schedule.slot_of.get(resource as usize)?;
        Some(&self.pool.entries[*self.binding.entries.get(slot as usize)?])
    }

    pub fn view(&self, key: ViewKey) -> Option<&'a wgpu::TextureView> {
        let resource = key.part.resource;
        if let Some(Entry { object: Object::Texture(_, views), .. }) = self.entry(resource) {
            return views.get(key);
        }
        let imported = self.extents.imports.get(resource as usize)?.texture.as_ref()?;
        if key.is_whole(self.input.registry.texture(resource)) { Some(&imported.view) } else { imported.parts.get(key) }
    }

    pub fn texture(&self, resource: u32) -> Option<&'a wgpu::Texture> {
        match self.entry(resource) {
            Some(Entry { object: Object::Texture(texture, _), .. }) => Some(texture),
            _ => Some(self.extents.imports.get(resource as usize)?.texture.as_ref()?.view.texture()),
        }
    }

    pub fn buffer(&self, resource: u32) -> Option<&'a wgpu::Buffer> {
        match self.entry(resource) {
            Some(Entry { object: Object::Buffer(buffer), .. }) => Some(buffer),
            _ => self.extents.imports.get(resource as usize)?.buffer.as_ref(),
        }
    }
}

/// The storage and targets of one pass, this frame.
///
/// Asking for a resource that setup did not declare gives a stand-in, and makes
/// [`execute`](crate::Graph::execute) return an error that names the pass and the resource.
pub struct PassInfo<'a> {
    pub(crate) frame: &'a Frame<'a>,
    pub(crate) group: usize,
    pub(crate) step: usize,
}

impl<'a> PassInfo<'a> {
    /// The name that the pass was added under.
    pub fn name(&self) -> &'a str {
        &self.node().name
    }

    /// The pool's device.
    pub fn device(&self) -> &'a wgpu::Device {
        &self.frame.pool.device
    }

    /// The view to bind for a declared read or storage access. A sampled depth-stencil view has only depth.
    ///
    /// A bare texture stands for the first part of it that the pass declared.
    pub fn view(&self, texture: impl Into<TexturePart>) -> &'a wgpu::TextureView {
        let TexturePart { texture, mip, layer } = texture.into();
        let found = self.frame.input.registry.index(texture.0).and_then(|resource| {
            let asked = Part { resource, mip: narrow(mip, ALL), layer: narrow(layer, ALL) };
            let keys =
                || self.node().declaration.uses.iter().filter(|u| u.part.resource == resource).filter_map(ViewKey::of);
            let fits = |asked: u16, declared: u16| asked == ALL || asked == declared;
            let exact = keys().find(|key| key.part == asked);
            self.frame.view(
                exact.or_else(|| keys().find(|k| fits(asked.mip, k.part.mip) && fits(asked.layer, k.part.layer)))?,
            )
        });
        found.unwrap_or_else(|| &self.undeclared(texture.0).view)
    }

    /// The texture behind any declared access, for copies. An array may have a spare layer at its end.
    pub fn texture(&self, texture: TextureRef) -> &'a wgpu::Texture {
        let found = self.declared(texture.0).and_then(|resource| self.frame.texture(resource));
        found.unwrap_or_else(|| self.undeclared(texture.0).view.texture())
    }

    /// The buffer behind a declared access.
    pub fn buffer(&self, buffer: BufferRef) -> &'a wgpu::Buffer {
        let found = self.declared(buffer.0).and_then(|resource| self.frame.buffer(resource));
        found.unwrap_or_else(|| &self.undeclared(buffer.0).buffer)
    }

    /// The size in texels of any of the graph's textures, or of one of its mips.
    pub fn size(&self, texture: impl Into<TexturePart>) -> [u32; 2] {
        let TexturePart { texture, mip, .. } = texture.into();
        let Some(resource) = self.frame.input.registry.index(texture.0) else {
            self.frame.fault.get_or_init(|| GraphError::foreign(self.name()));
            return [1, 1];
        };
        mip_size(self.frame.extents.texture(resource), mip.unwrap_or(0))
    }

    /// The size of the pass's attachments, or of the view if it has none.
    pub fn target_size(&self) -> [u32; 2] {
        self.frame.binding.target_sizes[self.group]
    }

    /// The size that the graph is executed at.
    pub fn view_size(&self) -> [u32; 2] {
        self.frame.extents.view
    }

    /// The attachments that its pipelines must be built for.
    pub fn layout(&self) -> &'a TargetLayout {
        &self.frame.binding.layouts[self.step]
    }

    /// A key for cached bind groups. It differs when the storage behind a declared resource does, and is the same
    /// again when that storage returns. Imports that the pass only attaches, such as a swapchain, do not count.
    pub fn generation(&self) -> u64 {
        let declaration = &self.node().declaration;
        let mut hasher = rustc_hash::FxHasher::default();
        for attachment in &declaration.attachments {
            self.frame.entry(attachment.part.resource).map(|entry| entry.id).hash(&mut hasher);
        }
        for used in &declaration.uses {
            (used.part.mip, used.part.layer).hash(&mut hasher);
            if let Some(entry) = self.frame.entry(used.part.resource) {
                entry.id.hash(&mut hasher);
            } else if let Some(import) = self.frame.extents.imports.get(used.part.resource as usize) {
                (import.texture.as_ref().map(|texture| &texture.view), &import.buffer).hash(&mut hasher);
            }
        }
        hasher.finish()
    }

    fn node(&self) -> &'a Node {
        &self.frame.input.nodes[self.frame.schedule.steps[self.step].pass as usize]
    }

    fn declared(&self, handle: Handle) -> Option<u32> {
        let declaration = &self.node().declaration;
        let attached = declaration.attachments.iter().flat_map(|a| std::iter::once(a.part).chain(a.resolve));
        let mut parts = declaration.uses.iter().map(|used| used.part).chain(attached);
        self.frame.input.registry.index(handle).filter(|&resource| parts.any(|part| part.resource == resource))
    }

    /// The stand-in has the resource's format and shape, so that binding it raises no error in wgpu as well.
    #[cold]
    fn undeclared(&self, handle: Handle) -> &'a StandIn {
        let (registry, device) = (self.frame.input.registry, self.device());
        let resource = registry.index(handle).map(|index| registry.get(index));
        self.frame.fault.get_or_init(|| match resource {
            Some(resource) => {
                let message = "the pass uses it in a way that its setup did not declare; declare the read or write";
                GraphError::new(ErrorKind::Undeclared, self.name(), &resource.name, message)
            }
            None => GraphError::foreign(self.name()),
        });

        let (mut desc, mut size) = (TextureDesc::new(wgpu::TextureFormat::Rgba8Unorm), 1 << 16);
        match resource.filter(|resource| resource.fault.is_none()).map(|resource| resource.desc) {
            Some(Desc::Texture(texture)) => desc = texture.mips(1),
            Some(Desc::Buffer(buffer)) => size = buffer.resolve(self.view_size()).max(size),
            None => {}
        }
        let mut usage = desc.format.guaranteed_format_features(device.features()).allowed_usages;
        usage -= TextureUsages::TRANSIENT_ATTACHMENT | TextureUsages::STORAGE_ATOMIC;
        if desc.samples > 1 {
            usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
        }
        let texture = pool::create_texture(device, &desc.fixed(12, 12), usage, "stand-in");
        let whole = ViewKey { part: Part { resource: 0, mip: ALL, layer: ALL }, role: Role::Sampled };
        let usage = BufferUsages::UNIFORM | BufferUsages::STORAGE | BufferUsages::VERTEX | BufferUsages::COPY_DST;
        let buffer = pool::create_buffer(device, size.min(device.limits().max_buffer_size), usage, "stand-in");

        let mut end = &self.frame.stand_ins;
        while let Some(stand_in) = end.get() {
            end = &stand_in.next;
        }
        let view = whole.create(&texture, &desc, "stand-in");
        end.get_or_init(|| Box::new(StandIn { view, buffer, next: OnceCell::new() }))
    }
}
