//! A draw whose vertices are a feature's own, a full-screen draw, or a compute dispatch.

use glam::Vec4;
use rustc_hash::FxHashMap;
use stagelight_graph::{BufferRef, PassInfo, TexturePart};
use stagelight_scene::MaterialId;

use super::families::Owner;
use super::states::{Cursor, Outdated, States, Vertices};
use super::{Bound, Scope, VertexStream};
use crate::shader::DrawKind;
use crate::{Frame, LitSurfaces, SharedId, ViewSlot};

/// What a [`Draw`] runs, and what it binds besides the pipeline's bindings.
#[derive(Clone, Debug)]
pub struct DrawDesc {
    pub(crate) kind: DrawKind,
    pub(crate) shader: Option<String>,
    pub(crate) material: Option<MaterialId>,
    pub(crate) context: String,
    pub(crate) flags: Vec<String>,
    pub(crate) withheld: Vec<String>,
    pub(crate) link: Option<MaterialId>,
    pub(crate) bound: Vec<(String, Bound)>,
    pub(crate) uniforms: Vec<(String, Vec4)>,
    streams: Vec<VertexStream>,
    topology: wgpu::PrimitiveTopology,
}

impl DrawDesc {
    /// Covers the target. Unless its context says otherwise, it neither tests nor writes depth.
    pub fn quad() -> Self {
        Self {
            kind: DrawKind::Quad,
            shader: None,
            material: None,
            context: String::new(),
            flags: Vec::new(),
            withheld: Vec::new(),
            link: None,
            bound: Vec::new(),
            uniforms: Vec::new(),
            streams: Vec::new(),
            topology: wgpu::PrimitiveTopology::TriangleList,
        }
    }

    /// Draws the feature's own vertices, or ones that its shader makes up. Unless its context says otherwise, it
    /// tests and writes depth and culls back faces.
    pub fn vertices(topology: wgpu::PrimitiveTopology, streams: impl IntoIterator<Item = VertexStream>) -> Self {
        Self { kind: DrawKind::Geometry, topology, streams: streams.into_iter().collect(), ..Self::quad() }
    }

    /// Runs a compute shader.
    pub fn compute() -> Self {
        Self { kind: DrawKind::Compute, ..Self::quad() }
    }

    /// The shader, as a content path. Without one, the material's is used.
    pub fn shader(self, path: impl Into<String>) -> Self {
        Self { shader: Some(path.into()), ..self }
    }

    /// The material that [`Draw::plan`] uses.
    pub fn material(self, material: MaterialId) -> Self {
        Self { material: Some(material), ..self }
    }

    /// The shader's context. Without one, the shader must have just one entry point of this kind.
    pub fn context(self, context: impl Into<String>) -> Self {
        Self { context: context.into(), ..self }
    }

    /// Sets a shader flag.
    pub fn flag(mut self, flag: impl Into<String>) -> Self {
        self.flags.push(flag.into());
        self
    }

    /// Clears a shader flag, though the frame, an earlier command or the material sets it.
    pub fn without_flag(mut self, flag: impl Into<String>) -> Self {
        self.withheld.push(flag.into());
        self
    }

    /// A material whose values override the drawn one's, after the stage's link.
    pub fn link(self, material: MaterialId) -> Self {
        Self { link: Some(material), ..self }
    }

    /// Binds one of the graph's textures by name, and declares the access.
    pub fn texture(mut self, name: impl Into<String>, texture: impl Into<TexturePart>) -> Self {
        self.bound.push((name.into(), Bound::Texture(texture.into())));
        self
    }

    /// Binds one of the graph's buffers by name, and declares the access.
    pub fn buffer(mut self, name: impl Into<String>, buffer: BufferRef) -> Self {
        self.bound.push((name.into(), Bound::Buffer(buffer)));
        self
    }

    /// Binds what a feature shares as `id` under another name, so that one shader serves several owners.
    pub fn shared(mut self, name: impl Into<String>, id: SharedId) -> Self {
        self.bound.push((name.into(), Bound::Shared(id)));
        self
    }

    /// Gives a member of the shader's uniforms a constant value.
    pub fn uniform(mut self, name: impl Into<String>, value: Vec4) -> Self {
        self.uniforms.push((name.into(), value));
        self
    }
}

/// A shader that is ready to draw in one pass, with any number of materials.
///
/// [`Lowering::draw`](crate::Lowering::draw) makes one. A pass calls [`plan`](Self::plan) and
/// [`prepare`](Self::prepare) from its methods of those names, and then one of the recording methods.
pub struct Draw {
    pub(super) states: States,
    material: Option<MaterialId>,
    streams: Vec<VertexStream>,
    topology: wgpu::PrimitiveTopology,
    chosen: FxHashMap<Option<MaterialId>, Option<u32>>,
    view: ViewSlot,
}

impl Draw {
    pub(crate) fn new(scope: Scope, desc: DrawDesc) -> Self {
        let DrawDesc { material, streams, topology, .. } = desc;
        Self {
            states: States::new(scope),
            material,
            streams,
            topology,
            chosen: FxHashMap::default(),
            view: ViewSlot::default(),
        }
    }

    /// Chooses the shader's variant for this frame. False if there is none.
    pub fn plan(&mut self, frame: &mut Frame) -> bool {
        self.choose(frame, self.material)
    }

    /// As [`plan`](Self::plan), for one more material to be drawn with [`bind_material`](Self::bind_material).
    /// False if its shader lacks the context.
    pub fn plan_material(&mut self, frame: &mut Frame, material: MaterialId) -> bool {
        self.choose(frame, Some(material))
    }

    /// Gives the shader another `view` than the camera's. Call it after planning.
    pub fn set_view(&mut self, view: ViewSlot) {
        self.view = view;
    }

    /// The view that it has now: after planning, the camera's.
    pub fn view(&self) -> ViewSlot {
        self.view
    }

    /// Makes or refreshes its pipelines and bind groups.
    pub fn prepare(&mut self, frame: &mut Frame, info: &PassInfo) {
        self.states.prepare(frame, info);
    }

    /// Binds the pipeline and its resources, and calls `record` to set vertex buffers and draw.
    /// `record` is skipped if the device refused the shader, which is reported once.
    pub fn bind(&self, pass: &mut wgpu::RenderPass<'_>, record: impl FnOnce(&mut wgpu::RenderPass<'_>)) {
        self.bind_chosen(pass, self.material, record);
    }

    /// As [`bind`](Self::bind), for a material that was planned.
    pub fn bind_material(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        material: MaterialId,
        record: impl FnOnce(&mut wgpu::RenderPass<'_>),
    ) {
        self.bind_chosen(pass, Some(material), record);
    }

    /// Records a full-screen draw.
    pub fn cover(&self, pass: &mut wgpu::RenderPass<'_>, frame: &mut Frame) {
        self.bind(pass, |pass| {
            pass.draw(0..3, 0..1);
            frame.count_draws(1, 1);
        });
    }

    /// Records enough workgroups for this many invocations along each axis.
    pub fn dispatch(&self, pass: &mut wgpu::ComputePass<'_>, invocations: [u32; 3]) {
        let size = self
            .state(self.material)
            .and_then(|id| self.states.get(id))
            .map_or([1; 3], |state| state.compiled.workgroup_size);
        self.dispatch_groups(pass, std::array::from_fn(|axis| invocations[axis].div_ceil(size[axis].max(1))));
    }

    /// Records this many workgroups.
    pub fn dispatch_groups(&self, pass: &mut wgpu::ComputePass<'_>, [x, y, z]: [u32; 3]) {
        if self.state(self.material).is_some_and(|id| self.states.bind_compute(pass, id, self.view)) {
            pass.dispatch_workgroups(x, y, z);
        }
    }

    fn state(&self, material: Option<MaterialId>) -> Option<u32> {
        *self.chosen.get(&material)?
    }

    fn bind_chosen(
        &self,
        pass: &mut wgpu::RenderPass<'_>,
        material: Option<MaterialId>,
        record: impl FnOnce(&mut wgpu::RenderPass<'_>),
    ) {
        let mut cursor = Cursor::default();
        if self.state(material).is_some_and(|id| self.states.bind(pass, id, self.view, &mut cursor)) {
            record(pass);
        }
        cursor.finish(pass);
    }

    fn choose(&mut self, frame: &mut Frame, material: Option<MaterialId>) -> bool {
        if let Some(outdated) = self.states.take_outdated(frame) {
            let is_outdated = |material: &Option<MaterialId>, _: &mut _| match &outdated {
                Outdated::All => true,
                Outdated::Owners(keys) => material.is_some_and(|id| keys.contains(&Owner::Material(id).key())),
            };
            for state in self.chosen.extract_if(is_outdated).filter_map(|(_, state)| state) {
                self.states.release(state);
            }
        }
        self.view = frame.camera_slot(self.states.scope.target_size);
        let streams = |_| self.streams.clone();
        let vertices = Vertices { flags: &[], topology: self.topology, mirrored: false, streams: &streams };
        let chosen = *self.chosen.entry(material).or_insert_with(|| {
            self.states.choose(frame, (material, None), &vertices, None).inspect(|state| self.states.hold(*state))
        });
        self.states.sweep(frame);
        if let Some(state) = chosen.and_then(|id| self.states.get(id)).filter(|state| state.compiled.lit) {
            let (scope, state) = (&self.states.scope, &state.fixed.state);
            frame.survey.note_lit(match scope.kind {
                DrawKind::Geometry if scope.occluded && state.hidden_fails() => LitSurfaces::InFront,
                DrawKind::Geometry => LitSurfaces::Anywhere,
                // A full-screen draw shades what a G-buffer holds, unless it makes surfaces of its own.
                _ if state.depth_write == Some(true) => LitSurfaces::InFront,
                _ => LitSurfaces::Objects,
            });
        }
        chosen.is_some()
    }
}
