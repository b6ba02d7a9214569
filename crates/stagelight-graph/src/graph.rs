use std::any::Any;
use std::cell::OnceCell;

use crate::binding::Extents;
use crate::cache::{Compiled, Key, PlanCache};
use crate::compile::{self, Input};
use crate::declaration::{Activity, Declaration, Node};
use crate::import::Import;
use crate::info::Frame;
use crate::registry::{Desc, Origin, Registry};
use crate::resource::Handle;
use crate::{
    BufferDesc, BufferRef, ErrorKind, FrameReport, GraphError, Observer, Options, Pass, PassBuilder, Plan, Pool,
    TextureDesc, TextureRef, execute, plan,
};

/// How many of a pass's declarations are recognised when they return.
const RECENT_DECLARATIONS: usize = 8;

/// A pass of one [`Graph`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PassId(pub(crate) Handle);

impl PassId {
    /// Its place in the order of adding, and so in [`Plan::passes`].
    pub fn index(self) -> usize {
        self.0.index as usize
    }
}

pub(crate) trait AnyPass<C>: Pass<C> {
    fn as_any(&self) -> &dyn Any;
    fn as_any_mut(&mut self) -> &mut dyn Any;
}

impl<C, P: Pass<C> + 'static> AnyPass<C> for P {
    fn as_any(&self) -> &dyn Any {
        self
    }

    fn as_any_mut(&mut self) -> &mut dyn Any {
        self
    }
}

/// The side of a pass that the compiler does not see.
pub(crate) struct Member<C> {
    pub pass: Box<dyn AnyPass<C>>,
    enabled: bool,
    /// Stands for the present declaration in a plan's key.
    number: u32,
    earlier: Vec<(u32, Declaration)>,
    owned: Vec<Handle>,
}

/// A frame's passes and resources, kept from frame to frame. Passes run in the order that they were added.
///
/// `C` is the host's context, which [`execute`](Self::execute) hands to every pass. A reference from another graph
/// changes nothing, and is reported by the next `execute` or [`plan`](Self::plan).
pub struct Graph<C = ()> {
    registry: Registry,
    nodes: Vec<Node>,
    members: Vec<Member<C>>,
    /// By resource; it may be shorter than the registry.
    imports: Vec<Import>,
    /// Rises when an import changes size.
    import_revision: u32,
    declarations: u32,
    activity: Vec<Activity>,
    key: Key,
    cache: PlanCache,
    misuse: Option<GraphError>,
}

impl<C> Default for Graph<C> {
    fn default() -> Self {
        Self::new()
    }
}

impl<C> Graph<C> {
    /// An empty graph with the default [`Options`].
    pub fn new() -> Self {
        Self {
            registry: Registry::new(),
            nodes: Vec::new(),
            members: Vec::new(),
            imports: Vec::new(),
            import_revision: 0,
            declarations: 0,
            activity: Vec::new(),
            key: Key::default(),
            cache: PlanCache::default(),
            misuse: None,
        }
    }

    /// How it compiles.
    pub fn options(&self) -> Options {
        self.key.options
    }

    /// Sets how it compiles.
    pub fn set_options(&mut self, options: Options) {
        self.key.options = options;
    }

    /// Declares a texture that lasts no longer than a frame, and comes from the [`Pool`].
    pub fn texture(&mut self, name: impl Into<String>, desc: TextureDesc) -> TextureRef {
        TextureRef(self.registry.add(name.into(), Desc::Texture(desc), Origin::Transient))
    }

    /// Declares a buffer that lasts no longer than a frame, and comes from the [`Pool`].
    pub fn buffer(&mut self, name: impl Into<String>, desc: BufferDesc) -> BufferRef {
        BufferRef(self.registry.add(name.into(), Desc::Buffer(desc), Origin::Transient))
    }

    /// Declares a texture that the host owns and supplies with [`set_import`](Self::set_import).
    /// It is a root: what it holds at the end of the frame is a result.
    pub fn import_texture(&mut self, name: impl Into<String>, desc: TextureDesc) -> TextureRef {
        TextureRef(self.registry.add(name.into(), Desc::Texture(desc), Origin::Import { root: true }))
    }

    /// Declares a buffer that the host owns and supplies with [`set_import_buffer`](Self::set_import_buffer).
    /// It is a root.
    pub fn import_buffer(&mut self, name: impl Into<String>) -> BufferRef {
        BufferRef(self.registry.add(name.into(), Desc::Buffer(BufferDesc::default()), Origin::Import { root: true }))
    }

    /// Sets whether an imported texture is a root. If it is not, as suits a cache, a write to it happens only when
    /// something reads it later in the same frame. It is stored either way.
    pub fn set_root(&mut self, texture: TextureRef, root: bool) {
        self.set_origin(texture.0, root);
    }

    /// As [`set_root`](Self::set_root), for an imported buffer.
    pub fn set_buffer_root(&mut self, buffer: BufferRef, root: bool) {
        self.set_origin(buffer.0, root);
    }

    /// A texture's description, or `None` if it belongs to another graph.
    pub fn texture_desc(&self, texture: TextureRef) -> Option<TextureDesc> {
        self.registry.index(texture.0).map(|index| *self.registry.texture(index))
    }

    /// Changes a texture's description. If it differs, every plan is compiled again.
    pub fn set_texture_desc(&mut self, texture: TextureRef, desc: TextureDesc) {
        if let Some(index) = self.index(texture.0) {
            self.registry.change(index, Desc::Texture(desc), self.registry.get(index).origin);
        }
    }

    /// Changes a transient buffer's description. If it differs, every plan is compiled again.
    pub fn set_buffer_desc(&mut self, buffer: BufferRef, desc: BufferDesc) {
        if let Some(index) = self.index(buffer.0) {
            self.registry.change(index, Desc::Buffer(desc), self.registry.get(index).origin);
        }
    }

    /// Supplies an imported texture, until the next call. A new view every frame costs no compile or allocation.
    ///
    /// When a pass names a mip or a layer, or samples the depth of a depth-stencil texture, the graph makes that view
    /// from the same texture, counting from its first mip and layer.
    pub fn set_import(&mut self, texture: TextureRef, view: &wgpu::TextureView) {
        if let Some(import) = self.import(texture.0) {
            let size = import.size();
            import.set_texture(view);
            if import.size() != size {
                self.import_revision = self.import_revision.wrapping_add(1);
            }
        }
    }

    /// Supplies an imported buffer, until the next call.
    pub fn set_import_buffer(&mut self, buffer: BufferRef, storage: &wgpu::Buffer) {
        if let Some(import) = self.import(buffer.0) {
            import.buffer = Some(storage.clone());
        }
    }

    /// Lets go of one imported view, at no cost to the next frame. Do this with a window's after each frame: Direct3D 12
    /// cannot resize a swap chain while a view of it lives.
    pub fn release_import(&mut self, texture: TextureRef) {
        self.import(texture.0).into_iter().for_each(Import::release_texture);
    }

    /// Lets go of every imported view and buffer.
    pub fn release_imports(&mut self) {
        self.imports.clear();
        self.import_revision = self.import_revision.wrapping_add(1);
    }

    /// Adds a pass after the others, and runs its setup.
    pub fn add_pass(&mut self, name: impl Into<String>, mut pass: impl Pass<C> + 'static) -> PassId {
        let (name, mut owned) = (name.into(), Vec::new());
        let mut builder = PassBuilder::new(&name, &mut self.registry, &mut owned);
        pass.setup(&mut builder);
        let declaration = builder.finish();
        self.nodes.push(Node { name, declaration });
        self.members.push(Member { pass: Box::new(pass), enabled: true, number: 0, earlier: Vec::new(), owned });
        PassId(Handle { graph: self.registry.graph, index: self.nodes.len() as u32 - 1 })
    }

    /// The pass behind `id`, if it is a `P`.
    pub fn pass<P: 'static>(&self, id: PassId) -> Option<&P> {
        (*self.members[self.registry.index(id.0)? as usize].pass).as_any().downcast_ref()
    }

    /// The pass behind `id`, if it is a `P`. [`redeclare`](Self::redeclare) it if you change what its setup says.
    pub fn pass_mut<P: 'static>(&mut self, id: PassId) -> Option<&mut P> {
        (*self.members[self.registry.index(id.0)? as usize].pass).as_any_mut().downcast_mut()
    }

    /// Turns a pass on or off. One that is off is as if it had never been added, clears and all.
    pub fn set_enabled(&mut self, id: PassId, enabled: bool) {
        if let Some(index) = self.index(id.0) {
            self.members[index as usize].enabled = enabled;
        }
    }

    /// Whether a pass of this graph is on.
    pub fn is_enabled(&self, id: PassId) -> bool {
        self.registry.index(id.0).is_some_and(|index| self.members[index as usize].enabled)
    }

    /// Runs a pass's setup again. The graph compiles only if the result is none of its recent declarations.
    pub fn redeclare(&mut self, id: PassId) {
        let Some(index) = self.index(id.0) else { return };
        let (node, member) = (&mut self.nodes[index as usize], &mut self.members[index as usize]);
        let mut builder = PassBuilder::new(&node.name, &mut self.registry, &mut member.owned);
        member.pass.setup(&mut builder);
        let declaration = builder.finish();
        if declaration == node.declaration {
            return;
        }
        let number = match member.earlier.iter().position(|(_, earlier)| *earlier == declaration) {
            Some(known) => member.earlier.remove(known).0,
            None => {
                self.declarations = self.declarations.wrapping_add(1);
                self.declarations
            }
        };
        if member.earlier.len() == RECENT_DECLARATIONS {
            member.earlier.remove(0);
        }
        let replaced = std::mem::replace(&mut node.declaration, declaration);
        member.earlier.push((std::mem::replace(&mut member.number, number), replaced));
    }

    /// What a frame would do at this view size. Needs no device, and leaves the recent plans alone.
    pub fn plan(&self, ctx: &C, view: [u32; 2]) -> Result<Plan, GraphError> {
        self.plan_where(view, |member| member.pass.has_work(ctx))
    }

    /// As [`plan`](Self::plan), taking every pass to have work.
    pub fn plan_all(&self, view: [u32; 2]) -> Result<Plan, GraphError> {
        self.plan_where(view, |_| true)
    }

    /// Gets the plan for this frame ready, as [`execute`](Self::execute) does, and returns whether that took a compile.
    pub fn compile(&mut self, ctx: &C) -> Result<bool, GraphError> {
        if let Some(misuse) = self.misuse.take() {
            return Err(misuse);
        }
        self.activity.clear();
        self.activity.extend(self.members.iter().map(|member| activity(member, |member| member.pass.has_work(ctx))));
        self.key.passes.clear();
        self.key.passes.extend(self.members.iter().zip(&self.activity).map(|(member, &activity)| match activity {
            Activity::Disabled => 0,
            _ => member.number << 2 | activity as u32,
        }));
        if self.cache.select(&self.key, self.registry.revision) {
            return Ok(false);
        }
        let schedule = compile::compile(self.input(&self.activity))?;
        self.cache.insert(&self.key, schedule);
        Ok(true)
    }

    /// Drops the recent plans, so that the next frame compiles.
    pub fn forget_plans(&mut self) {
        self.cache.clear();
    }

    /// Records a frame into `encoder`, for a view of the given width and height.
    ///
    /// After an error, drop the encoder without finishing it: a pass may have recorded with a stand-in.
    pub fn execute(
        &mut self,
        pool: &mut Pool,
        encoder: &mut wgpu::CommandEncoder,
        view: [u32; 2],
        ctx: &mut C,
    ) -> Result<FrameReport, GraphError> {
        self.run(pool, encoder, view, ctx, None)
    }

    /// As [`execute`](Self::execute), calling `observer` around each GPU pass.
    pub fn execute_observed(
        &mut self,
        pool: &mut Pool,
        encoder: &mut wgpu::CommandEncoder,
        view: [u32; 2],
        ctx: &mut C,
        observer: &mut dyn Observer<C>,
    ) -> Result<FrameReport, GraphError> {
        self.run(pool, encoder, view, ctx, Some(observer))
    }

    fn run(
        &mut self,
        pool: &mut Pool,
        encoder: &mut wgpu::CommandEncoder,
        view: [u32; 2],
        ctx: &mut C,
        observer: Option<&mut dyn Observer<C>>,
    ) -> Result<FrameReport, GraphError> {
        let compiled = self.compile(ctx)?;
        self.imports.resize_with(self.registry.resources.len(), Import::default);
        let registry = &self.registry;
        let input = Input { registry, nodes: &self.nodes, activity: &self.activity, options: self.key.options };
        let Compiled { schedule, binding, .. } = self.cache.current();
        binding.update(input, schedule, pool, &mut self.imports, (view, self.import_revision))?;

        let extents = Extents { registry, imports: &self.imports, view };
        let frame =
            Frame { input, schedule, binding, pool, extents, fault: OnceCell::new(), stand_ins: OnceCell::new() };
        execute::record(&frame, &mut self.members, encoder, ctx, observer)?;
        Ok(FrameReport { compiled, ..binding.report })
    }

    fn plan_where(&self, view: [u32; 2], has_work: impl Fn(&Member<C>) -> bool) -> Result<Plan, GraphError> {
        if let Some(misuse) = &self.misuse {
            return Err(misuse.clone());
        }
        let activity: Vec<_> = self.members.iter().map(|member| activity(member, &has_work)).collect();
        let input = self.input(&activity);
        let schedule = compile::compile(input)?;
        let extents = Extents { registry: &self.registry, imports: &self.imports, view };
        extents.check(input, &schedule)?;
        Ok(plan::describe(input, &schedule, extents))
    }

    fn input<'a>(&'a self, activity: &'a [Activity]) -> Input<'a> {
        Input { registry: &self.registry, nodes: &self.nodes, activity, options: self.key.options }
    }

    fn index(&mut self, handle: Handle) -> Option<u32> {
        let index = self.registry.index(handle);
        if index.is_none() {
            self.misuse = Some(GraphError::foreign(""));
        }
        index
    }

    fn import(&mut self, handle: Handle) -> Option<&mut Import> {
        let index = self.index(handle)?;
        if !self.registry.get(index).is_import() {
            let message = "it is transient; declare it with import_texture or import_buffer";
            self.misuse = Some(self.registry.error(ErrorKind::BadImport, "", index, message));
            return None;
        }
        self.imports.resize_with(self.registry.resources.len(), Import::default);
        Some(&mut self.imports[index as usize])
    }

    fn set_origin(&mut self, handle: Handle, root: bool) {
        if self.import(handle).is_some() {
            self.registry.change(handle.index, self.registry.get(handle.index).desc, Origin::Import { root });
        }
    }
}

fn activity<C>(member: &Member<C>, has_work: impl Fn(&Member<C>) -> bool) -> Activity {
    if !member.enabled {
        Activity::Disabled
    } else if has_work(member) {
        Activity::Active
    } else {
        Activity::Idle
    }
}
