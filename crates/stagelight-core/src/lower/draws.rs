//! A pass's draws: the variant that each uses, and what it inherits from the commands before it.

use stagelight_assets::Diagnostic;
use stagelight_assets::pipeline::Program;
use stagelight_graph::{Init, Size, TextureRef};
use wgpu::{BindingType, BufferBindingType, BufferUsages};

use super::targets::Occluding;
use super::{Assumption, DrawPass, FrameResource, Lowering, PassDesc};
use crate::draw::{Bound, Recipe, Scope, material_flags, texture_flags};
use crate::shader::{DrawKind, FlagSet, Variant};
use crate::{Draw, DrawDesc, Geometry, GeometryDesc};

/// The graph refuses a later mip, but only once the pass has been added.
const MOST_MIPS: u32 = 16;
const WRITABLE: BufferBindingType = BufferBindingType::Storage { read_only: false };

impl Lowering<'_> {
    /// The scene's objects, to be drawn in `pass` with the pipeline's bindings, which it is declared to read.
    pub fn geometry(&mut self, pass: &mut PassDesc, mut desc: GeometryDesc) -> Geometry {
        self.offer_frame_resources(pass, &mut desc);
        self.keep_buffers_unpacked(&desc.draw.bound);
        let mut scope = self.scope(pass, &desc.draw, None, true);
        scope.occluded |= desc.is_occluded && matches!(self.occluding, Occluding::Buffer(_));
        pass.draws.push(Recipe::Geometry(scope.clone(), desc.clone()));
        Geometry::new(scope, desc)
    }

    /// A shader to be run in `pass` with the pipeline's bindings, which it is declared to read or write.
    /// A shader that is broken or lacks the context is reported.
    pub fn draw(&mut self, pass: &mut PassDesc, desc: DrawDesc) -> Draw {
        let variant = self.variant(&desc);
        let scope = self.scope(pass, &desc, variant.as_ref(), true);
        pass.draws.push(Recipe::Draw(scope.clone(), desc.clone()));
        Draw::new(scope, desc)
    }

    /// A draw that sees nothing of the pipeline's bindings.
    pub(super) fn plain_draw(&mut self, pass: &mut PassDesc, desc: DrawDesc) -> Draw {
        let scope = self.scope(pass, &desc, None, false);
        pass.draws.push(Recipe::Draw(scope.clone(), desc.clone()));
        Draw::new(scope, desc)
    }

    /// Adds a pass that covers the attachments of `pass` with one shader.
    pub fn add_quad(&mut self, mut pass: PassDesc, desc: DrawDesc) {
        let draw = self.draw(&mut pass, desc);
        self.add(pass, DrawPass(draw));
    }

    /// A uniform that is bound by name to a buffer or a shared value cannot be in a block.
    pub(super) fn keep_buffers_unpacked(&mut self, bound: &[(String, Bound)]) {
        for (name, _) in bound.iter().filter(|(_, bound)| !matches!(bound, Bound::Texture(_))) {
            self.frame.revisions.programs += u64::from(self.frame.shaders.keep_unpacked(name));
        }
    }

    /// Whether the shader at this content path has a context of this name.
    pub fn has_context(&mut self, shader: &str, context: &str) -> bool {
        self.frame.shaders.contexts(shader).iter().any(|known| known == context)
    }

    /// What earlier commands have set, and what they have bound.
    fn inherited_flags(&mut self) -> FlagSet {
        let mut flags = self.flags.clone();
        for (name, buffer) in &self.bindings {
            let is_depth = self.buffers[*buffer].desc.format.has_depth_aspect();
            texture_flags(&mut self.frame.shaders, name, [true, is_depth], &mut flags);
        }
        flags
    }

    /// The variant that a draw will use, if its shader is known now.
    pub(super) fn variant(&mut self, desc: &DrawDesc) -> Option<Variant> {
        self.keep_buffers_unpacked(&desc.bound);
        let mut own = self.inherited_flags();
        let material = desc.material.and_then(|id| self.frame.scene.material(id).ok());
        let shader = desc.shader.clone().or_else(|| material?.shader.clone())?;
        for name in desc.flags.iter() {
            own.set(self.frame.shaders.flag(name), true);
        }
        material.inspect(|material| material_flags(material, &mut self.frame.shaders, &mut own));
        let mut flags = self.frame.flags.clone();
        flags.add_all(&own);
        let (context, kind) = (desc.context.clone(), desc.kind);
        match self.frame.shaders.variant(&shader, &context, kind, &flags) {
            Ok(Some(variant)) => {
                self.assumptions.push(Assumption {
                    shader,
                    context,
                    kind,
                    flags: own,
                    found: (variant.compiled.clone(), variant.state),
                });
                return Some(variant);
            }
            Ok(None) if context.is_empty() => {
                let message = format!("{shader} must have exactly one entry point for this, or the command a context");
                self.report(Diagnostic::error("unknown-context", message));
            }
            Ok(None) => {
                let (contexts, message) =
                    (self.frame.shaders.contexts(&shader), format!("{shader} has no context \"{context}\""));
                self.report(
                    Diagnostic::warning("unknown-context", message)
                        .suggest(&context, contexts.iter().map(String::as_str)),
                );
            }
            Err(problem) => self.report(problem),
        }
        None
    }

    /// Declares on `pass` what a draw binds: only what `variant` uses if it is known, and otherwise all on offer.
    fn bind(
        &mut self,
        pass: &mut PassDesc,
        desc: &DrawDesc,
        variant: Option<&Variant>,
        inherits: bool,
    ) -> Vec<(String, Bound)> {
        let (size, known) = (self.size_of(pass), variant);
        let by_pixel =
            |name: &str| known.and_then(|it| it.compiled.binding(name)).is_some_and(|binding| binding.by_pixel);
        // A draw of vertices may be planned with other materials, whose shaders bind other things.
        let variant = variant.filter(|_| desc.kind != DrawKind::Geometry);
        let binding = |name: &str| variant?.compiled.binding(name);
        let ty = |name: &str| binding(name).map(|binding| binding.entry.ty);
        let used = |name: &str| variant.is_none() || binding(name).is_some();
        let stores = |name: &str| matches!(ty(name), Some(BindingType::StorageTexture { .. }));
        let offered = |name: &str| inherits && used(name) && !desc.bound.iter().any(|(own, _)| own == name);

        let attached = |bound: &Bound| matches!(bound, Bound::Texture(part) if pass.draws_to(part.texture()));
        let mut bound: Vec<_> =
            self.published.iter().filter(|(name, bound)| offered(name) && !attached(bound)).cloned().collect();
        for (name, buffer) in self.bindings.clone().into_iter().filter(|(name, _)| offered(name)) {
            let mut texture = if stores(&name) { self.store_to(buffer) } else { self.sample_for(buffer, pass) };
            if let Some(size) = size.filter(|_| by_pixel(&name)) {
                texture = self.fitted(texture, size);
            }
            bound.push((name, Bound::Texture(texture.into())));
        }
        bound.extend(desc.bound.iter().filter(|(name, _)| used(name)).cloned());
        for resource in FrameResource::ALL {
            let name = resource.name();
            if known.is_some_and(|it| it.compiled.binding(name).is_some()) && bound.iter().all(|(own, _)| own != name) {
                let texture = self.frame_resource(resource, pass);
                let texture = size.filter(|_| by_pixel(name)).map_or(texture, |size| self.fitted(texture, size));
                bound.push((name.into(), Bound::Texture(texture.into())));
            }
        }
        for (name, resource) in bound.iter() {
            declare(pass, *resource, ty(name));
        }
        bound
    }

    /// With `inherits`, the draw sees the pipeline's bindings, flags and values besides its own.
    fn scope(&mut self, pass: &mut PassDesc, desc: &DrawDesc, variant: Option<&Variant>, inherits: bool) -> Scope {
        let bound = self.bind(pass, desc, variant, inherits);
        let mut flags = if inherits { self.inherited_flags() } else { FlagSet::default() };
        for name in desc.flags.iter() {
            flags.set(self.frame.shaders.flag(name), true);
        }
        let is_multisampled =
            pass.attachments().any(|part| self.describe(part.texture()).is_some_and(|it| it.samples > 1));
        flags.set(self.frame.shaders.flag("MSAA_TARGET"), is_multisampled);
        let mut withheld = FlagSet::default();
        for name in desc.withheld.iter() {
            withheld.set(self.frame.shaders.flag(name), true);
        }
        let set = self.uniforms.iter().filter(|_| inherits).filter_map(|(program, name, value)| match program {
            Program::Material(material) => {
                Some((Some(self.frame.scene.find_material(material)?), name.clone(), *value))
            }
            Program::Shader(shader) => (desc.shader.as_ref() == Some(shader)).then(|| (None, name.clone(), *value)),
        });
        let alternates =
            bound.iter().any(|(_, bound)| matches!(bound, Bound::Texture(part) if self.alternates(part.texture())));
        Scope {
            label: self.label(pass),
            occluded: pass
                .depth
                .is_some_and(|(part, init)| init == Init::Keep && self.occluding == Occluding::Buffer(part.texture())),
            kind: desc.kind,
            shader: desc.shader.clone(),
            context: desc.context.clone(),
            flags,
            withheld,
            bound,
            offered: (inherits && !self.bindings.is_empty())
                .then(|| (self.bindings.iter().map(|(name, _)| name.clone()).collect(), self.place.clone())),
            uniforms: set.chain(desc.uniforms.iter().map(|(name, value)| (None, name.clone(), *value))).collect(),
            links: self.link.into_iter().filter(|_| inherits).chain(desc.link).collect(),
            has_colors: !pass.colors.is_empty(),
            has_depth: pass.depth.is_some(),
            alternates,
            target_size: self.size_of(pass).or(pass.size).unwrap_or_default(),
        }
    }

    /// The size of a pass's attachments.
    fn size_of(&self, pass: &PassDesc) -> Option<Size> {
        let part = pass.attachments().next()?;
        Some(match (self.describe(part.texture())?.size, part.mip_level().unwrap_or(0).min(MOST_MIPS)) {
            (Size::Relative(scale), mip) => Size::Relative(scale / (1 << mip) as f32),
            (Size::Fixed(width, height), mip) => Size::Fixed((width >> mip).max(1), (height >> mip).max(1)),
            (size, _) => size,
        })
    }

    /// A compute shader is taken to write every texel of a buffer that it binds for storage.
    fn store_to(&mut self, buffer: usize) -> TextureRef {
        let texture = self.buffers[buffer].texture;
        self.lessons.output_sampled |= texture == self.host;
        self.note_attachments(&PassDesc::new("").color(texture, Init::Overwrite));
        texture
    }
}

/// Declares the access that a binding of this type makes. One whose type is not known yet is taken to read.
fn declare(pass: &mut PassDesc, bound: Bound, ty: Option<BindingType>) {
    pass.push(move |builder| match (bound, ty) {
        (Bound::Shared(_), _) => {}
        (Bound::Texture(part), Some(BindingType::StorageTexture { .. })) => _ = builder.write_storage(part),
        (Bound::Texture(part), _) => _ = builder.read(part),
        (Bound::Buffer(buffer), Some(BindingType::Buffer { ty: BufferBindingType::Uniform, .. })) => {
            builder.read_buffer(buffer, BufferUsages::UNIFORM);
        }
        (Bound::Buffer(buffer), Some(BindingType::Buffer { ty, .. })) if ty == WRITABLE => {
            builder.write_buffer(buffer, BufferUsages::STORAGE);
        }
        (Bound::Buffer(buffer), _) => _ = builder.read_buffer(buffer, BufferUsages::STORAGE),
    });
}
