//! What features and passes work with while a frame is drawn.

use std::any::Any;
use std::path::PathBuf;

use glam::{Mat4, Vec2};
use rustc_hash::{FxHashMap, FxHashSet};
use stagelight_assets::{Content, Diagnostic, Diagnostics, Severity, TextureData, read_texture};
use stagelight_graph::Size;
use stagelight_scene::render::{Changes, CullQuery, Visible};
use stagelight_scene::{CameraId, MaterialId, Scene, TextureId};

use crate::command_needs::CommandNeeds;
use crate::draw::{Awaited, Families, MaterialTable, Pipelines, Tolerance};
use crate::kernel::Dispatch;
use crate::load::{Loads, Origin};
use crate::occlusion::{Occluder, Survey};
use crate::shader::{FlagSet, Shaders};
use crate::store::{Arena, MeshStore, SharedResources, SkinCache, TextureStore};
use crate::view::ViewUniform;
use crate::{CounterId, Flag, Gpu, Resource, Settings, SharedId, Stats, ViewSlot, Viewpoint};

/// Counters that tell cached draw states what has changed.
#[derive(Default)]
pub(crate) struct Revisions {
    /// A shader was reloaded, or what picks among its variants changed.
    pub programs: u64,
    /// A feature asked for every pipeline to be lowered again.
    pub lowerings: u64,
    /// Materials whose names have yet to be checked against their shaders.
    pub unchecked: Vec<MaterialId>,
}

/// What features and passes work with while a frame is drawn.
///
/// The fields that describe the camera are valid from [`Feature::begin_view`](crate::Feature::begin_view) on.
pub struct Frame {
    /// The device.
    pub gpu: Gpu,
    /// The scene. What a feature changes here after `edit_scene` shows in the next frame.
    pub scene: Scene,
    /// The settings.
    pub settings: Settings,
    /// The camera's point of view.
    pub camera: Viewpoint,
    /// The objects in the camera's frustum. A feature may remove those that it knows to be hidden.
    pub visible: Vec<Visible>,
    /// What walls hide from the camera, once a pass has found out. Each view starts with none.
    pub occluder: Option<Box<dyn Occluder>>,
    pub(crate) survey: Survey,
    /// What changed in the scene since the last frame.
    pub changes: Changes,
    pub(crate) camera_id: Option<CameraId>,
    pub(crate) cameras: Vec<CameraId>,
    /// What found `visible`.
    pub(crate) query: CullQuery,
    pub(crate) size: [u32; 2],
    pub(crate) output_size: [u32; 2],
    /// This camera's view in the last frame that it was drawn in, with no jitter, unless a cut or a resize came between.
    pub(crate) previous_camera: Option<Viewpoint>,
    /// In clip space. Only shaders see it.
    pub(crate) jitter: Vec2,
    /// While a view converges: how often it has been drawn in this frame, this time included. Otherwise 0.
    pub(crate) repeat: u32,
    pub(crate) converges: bool,
    pub(crate) taken: Vec<u32>,
    pub(crate) commands: CommandNeeds,
    /// The top left of the view in its target.
    pub(crate) corner: [u32; 2],
    pub(crate) over: bool,
    pub(crate) is_captured: bool,
    pub(crate) number: u64,
    pub(crate) time: f64,
    pub(crate) delta_time: f32,
    pub(crate) settling: bool,
    /// Whether the next frame waits for loads and simplified meshes, and so is the same on every run.
    pub(crate) waits: bool,
    /// Pixels that a simplified mesh may stray by, and what that comes to for the camera.
    pub(crate) mesh_error: f32,
    pub(crate) tolerance: Tolerance,
    pub(crate) anisotropy: u16,
    /// Whether work goes to compute shaders where that pays on a GPU.
    pub(crate) suits_gpu: bool,
    /// What runs before this view's graph.
    pub(crate) dispatches: Vec<Dispatch>,
    pub(crate) skin_cache: SkinCache,
    pub(crate) awaited: Awaited,
    pub(crate) flags: FlagSet,
    pub(crate) shaders: Shaders,
    pub(crate) shared: SharedResources,
    pub(crate) meshes: MeshStore,
    pub(crate) textures: TextureStore,
    pub(crate) pipelines: Pipelines,
    pub(crate) families: Families,
    pub(crate) material_table: MaterialTable,
    pub(crate) instances: Arena<u32>,
    pub(crate) views: Arena<ViewUniform>,
    pub(crate) camera_slots: Vec<([u32; 2], ViewSlot)>,
    pub(crate) revisions: Revisions,
    pub(crate) stats: Stats,
    pub(crate) diagnostics: Diagnostics,
    pub(crate) reported: FxHashSet<Diagnostic>,
    pub(crate) loads: Loads,
    /// The files that material files which failed to load were looked for in.
    pub(crate) wanted: FxHashSet<PathBuf>,
    /// The images that shaders fall back on, by content path. `None` for one that cannot be read.
    pub(crate) images: FxHashMap<String, Option<TextureId>>,
    pub(crate) scratch: Vec<u8>,
    blackboard: Vec<Box<dyn Any + Send>>,
    /// While a view is captured: what its geometry passes do, and whether draws are to show only their edges.
    pub(crate) geometry_log: Option<crate::capture::GeometryLog>,
    pub(crate) draws_edges: bool,
}

impl Frame {
    pub(crate) fn new(gpu: Gpu) -> Self {
        let (instances, views) = Self::arenas(&gpu);
        let mut shaders = Shaders::default();
        shaders.suit(&gpu);
        Self {
            pipelines: Pipelines::new(&gpu),
            gpu,
            scene: Scene::default(),
            settings: Settings::default(),
            camera: Viewpoint::new(Mat4::IDENTITY, Mat4::IDENTITY, 0.0, 1.0),
            visible: Vec::new(),
            occluder: None,
            survey: Survey::default(),
            changes: Changes::default(),
            camera_id: None,
            cameras: Vec::new(),
            query: CullQuery::default(),
            size: [1; 2],
            output_size: [1; 2],
            previous_camera: None,
            jitter: Vec2::ZERO,
            repeat: 0,
            converges: false,
            taken: Vec::new(),
            commands: CommandNeeds::default(),
            corner: [0; 2],
            over: false,
            is_captured: false,
            number: 0,
            time: 0.0,
            delta_time: 0.0,
            settling: false,
            waits: false,
            mesh_error: 0.0,
            tolerance: Tolerance::default(),
            anisotropy: 1,
            suits_gpu: false,
            dispatches: Vec::new(),
            skin_cache: SkinCache::default(),
            awaited: Awaited::default(),
            flags: FlagSet::default(),
            shaders,
            shared: SharedResources::default(),
            meshes: MeshStore::default(),
            textures: TextureStore::default(),
            families: Families::default(),
            material_table: MaterialTable::default(),

            instances,
            views,
            camera_slots: Vec::new(),
            revisions: Revisions::default(),
            stats: Stats::default(),
            diagnostics: Diagnostics::default(),
            reported: FxHashSet::default(),
            loads: Loads::default(),
            wanted: FxHashSet::default(),
            images: FxHashMap::default(),
            scratch: Vec::new(),
            blackboard: Vec::new(),
            geometry_log: None,
            draws_edges: false,
        }
    }

    fn arenas(gpu: &Gpu) -> (Arena<u32>, Arena<ViewUniform>) {
        (
            Arena::new(gpu, "instances", wgpu::BufferUsages::VERTEX),
            Arena::new(gpu, "views", wgpu::BufferUsages::UNIFORM),
        )
    }

    pub(crate) fn replace_gpu(&mut self, gpu: Gpu) {
        (self.instances, self.views) = Self::arenas(&gpu);
        (self.meshes, self.textures, self.pipelines) =
            (MeshStore::default(), TextureStore::default(), Pipelines::new(&gpu));
        (self.material_table, self.skin_cache, self.dispatches) = Default::default();
        self.shared.forget_gpu();
        self.shaders.suit(&gpu);
        self.scene.mark_all_changed();
        self.gpu = gpu;
        self.restart_loads();
    }

    /// The camera being drawn.
    pub fn camera_id(&self) -> Option<CameraId> {
        self.camera_id
    }

    /// The cameras of this frame's views, in order.
    pub fn cameras(&self) -> &[CameraId] {
        &self.cameras
    }

    /// The query that found [`visible`](Self::visible). Copy it and change its planes to cull for another view with
    /// the camera's layers and levels of detail.
    pub fn query(&self) -> &CullQuery {
        &self.query
    }

    /// The size in pixels that the camera is drawn at, which relative sizes are multiples of.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// The size in pixels that it is shown at. The two differ under `render_scale`.
    pub fn output_size(&self) -> [u32; 2] {
        self.output_size
    }

    /// Whether the camera's [histories](crate::Lowering::ping_pong) hold the last frame: not in its first, nor after a
    /// resize or while [settling](Self::is_settling). Shaders have it as `view.has_history`.
    pub fn has_history(&self) -> bool {
        self.previous_camera.is_some()
    }

    /// Whether this frame is to be final: after [`Renderer::settle`](crate::Renderer::settle), and in a
    /// [snapshot](crate::Renderer::snapshot). What builds up over frames should then be finished at once.
    pub fn converges(&self) -> bool {
        self.converges
    }

    /// Leaves these objects, which are in rising order, out of this view's [sorted](crate::PassDesc::sorted) draw of the
    /// scene, since the caller draws them. Call it while planning, before that draw does.
    pub fn take_blended(&mut self, objects: impl IntoIterator<Item = u32>) {
        self.taken.extend(objects);
    }

    /// Whether a material is blended over what is behind it in the stock way, and reads nothing of the frame. Its
    /// `surface` function then tells all that it draws.
    pub fn blends_plainly(&mut self, id: MaterialId) -> bool {
        let Ok(material) = self.scene.material(id) else { return false };
        let is_own = |context: &String| context == "TRANSLUCENT" || context == "TRANSPARENT";
        material.alpha == stagelight_assets::AlphaMode::Blend
            && !crate::draw::is_transmissive(material)
            && material.shader.as_ref().is_none_or(|shader| {
                !self.shaders.may_read_frame(shader)
                    && self.shaders.foreign(shader).is_none()
                    && !self.shaders.own_contexts(shader).iter().any(is_own)
            })
    }

    /// A plane whose product with a point is how many metres the camera's simplified meshes may stray there. A shadow
    /// needs that much more bias.
    pub fn mesh_error(&self) -> glam::Vec4 {
        self.tolerance.plane()
    }

    /// Whether this view is being [captured](crate::View::captured).
    pub fn is_captured(&self) -> bool {
        self.is_captured
    }

    /// Whether this view is laid over an earlier one, and so should leave its background transparent.
    pub fn is_overlaid(&self) -> bool {
        self.over
    }

    /// How many frames came before this one.
    pub fn number(&self) -> u64 {
        self.number
    }

    /// The scene's time in seconds.
    pub fn time(&self) -> f64 {
        self.time
    }

    /// The scene's seconds since the last frame; never negative.
    pub fn delta_time(&self) -> f32 {
        self.delta_time
    }

    /// Whether fades and the like should jump to their end: on the first frame, and after
    /// [`Renderer::settle`](crate::Renderer::settle).
    pub fn is_settling(&self) -> bool {
        self.settling
    }

    /// Whether a feature's `begin_frame` should wait for its work in the background, as for a snapshot.
    pub fn waits_for_loads(&self) -> bool {
        self.waits
    }

    /// Where files are found.
    pub fn content(&self) -> &Content {
        &self.shaders.sources.content
    }

    /// Whether the shader at this content path is there, and is run through a [`FrontEnd`](crate::FrontEnd).
    pub fn is_foreign_shader(&mut self, path: &str) -> bool {
        self.shaders.foreign(path).is_some()
    }

    /// Whether a material's shader is such a one.
    pub fn is_foreign(&mut self, material: MaterialId) -> bool {
        let shader = self.scene.material(material).ok().and_then(|material| material.shader.as_ref());
        shader.is_some_and(|shader| self.shaders.foreign(shader).is_some())
    }

    /// The contexts of a material's shader, if it is such a one.
    pub fn foreign_contexts(&mut self, material: MaterialId) -> Option<Vec<String>> {
        let shader = self.scene.material(material).ok()?.shader.as_ref()?;
        self.shaders.foreign(shader).map(|shader| shader.contexts())
    }

    /// Sets a flag for every shader, until it is set again. It picks variants, and changes the graph only
    /// through [`Lowering::frame_flag`](crate::Lowering::frame_flag).
    /// A flag that flips makes every pass choose its variants afresh, so keep it steady.
    pub fn set_flag(&mut self, flag: Flag, on: bool) {
        self.flags.set(flag, on);
    }

    /// As [`set_flag`](Self::set_flag), for a change that can wait. In a window it takes effect some frames later, once
    /// the variants that it picks have been compiled in the background. Returns whether the flag is set now.
    pub fn ask_flag(&mut self, flag: Flag, on: bool) -> bool {
        self.awaited.flags.retain(|(asked, _)| *asked != flag);
        if !self.awaited.can_wait {
            self.flags.set(flag, on);
        } else if self.flags.contains(flag) != on {
            self.awaited.flags.push((flag, on));
        }
        self.flags.contains(flag)
    }

    /// Whether the objects of one of the scene's batches are new, and left undrawn until their shaders are compiled.
    pub fn awaits_shaders(&self, batch: u32) -> bool {
        self.awaited.batches.contains_key(&batch)
    }

    /// Whether to take the way that suits a GPU, where a software rasteriser would want another. The device then has
    /// compute shaders. Shaders see the flag `FOR_GPU`.
    pub fn suits_gpu(&self) -> bool {
        self.suits_gpu
    }

    pub(crate) fn has_flag(&self, flag: Flag) -> bool {
        let mut flags = self.flags.clone();
        self.shaders.sources.add_implied(&mut flags);
        flags.contains(flag)
    }

    /// Lowers each pipeline afresh before it is next drawn: for a feature whose passes depend on something in the
    /// scene that rarely changes.
    pub fn lower_again(&mut self) {
        self.revisions.lowerings += 1;
    }

    /// Says what a shared name stands for. `None` goes back to its initial value.
    pub fn share(&mut self, name: SharedId, resource: Option<Resource>) {
        if matches!(resource, Some(Resource::Buffer(_))) && self.shared.get(name) != resource.as_ref() {
            self.revisions.programs += u64::from(self.shaders.keep_unpacked(self.shared.name(name)));
        }
        self.shared.set(name, resource);
    }

    /// The resource that a shared name stands for now, whichever feature shared it.
    pub fn shared(&self, name: SharedId) -> Option<&Resource> {
        self.shared.get(name)
    }

    /// Makes a shared name a uniform that holds `value`, laid out as the shader declares it.
    /// Nothing is uploaded if it held that already. Every pass of a view sees the last value written.
    pub fn write_uniform<T: bytemuck::Pod>(&mut self, name: SharedId, value: &T) {
        // WebGL2 promises only 16 KiB in a block.
        if size_of::<T>() > 2048 {
            self.revisions.programs += u64::from(self.shaders.keep_unpacked(self.shared.name(name)));
        }
        self.shared.write_uniform(name, bytemuck::bytes_of(value));
    }

    /// Gives this view's shaders another point of view, for a target of `size` pixels. Call it while planning.
    pub fn push_view(&mut self, view: &Viewpoint, size: [u32; 2]) -> ViewSlot {
        self.survey.pass_views.push(*view);
        self.view_slot(view, size)
    }

    fn view_slot(&mut self, view: &Viewpoint, size: [u32; 2]) -> ViewSlot {
        self.views.items.push(ViewUniform::new(view, size, self.time as f32, self.delta_time, self.settling));
        ViewSlot(self.views.items.len() as u32 - 1)
    }

    pub(crate) fn camera_slot(&mut self, size: Size) -> ViewSlot {
        let size = size.resolve(self.size);
        self.camera_slots.iter().find(|(known, _)| *known == size).map(|(_, slot)| *slot).unwrap_or_else(|| {
            let mut shifted = self.camera;
            if self.jitter != Vec2::ZERO {
                shifted.clip_from_view = Mat4::from_translation(self.jitter.extend(0.0)) * shifted.clip_from_view;
            }
            let slot = self.view_slot(&shifted, size);
            let view = &mut self.views.items[slot.0 as usize];
            view.make_camera(&self.camera, self.previous_camera.as_ref(), self.jitter);
            (view.repeat, view.mip_bias) =
                (self.repeat as f32, (self.size[1] as f32 / self.output_size[1] as f32).log2().min(0.0));
            self.camera_slots.push((size, slot));
            slot
        })
    }

    /// A copy of a view of this frame, such as [the camera's](crate::Geometry::camera_view), with another `view.extra`.
    pub fn vary_view(&mut self, view: ViewSlot, extra: [glam::Vec4; 4]) -> ViewSlot {
        let Some(mut varied) = self.views.items.get(view.0 as usize).copied() else { return view };
        varied.extra = extra;
        self.views.items.push(varied);
        ViewSlot(self.views.items.len() as u32 - 1)
    }

    /// The texture of the image file at a content path, which is read once. A failure is reported.
    pub(crate) fn image(&mut self, path: &str) -> Option<TextureId> {
        let is_held = |id: &Option<TextureId>| id.is_none_or(|id| self.scene.texture(id).is_ok());
        if let Some(known) = self.images.get(path).copied().filter(is_held) {
            return known;
        }
        let (read, tried) = self.content().trace(|content| read_texture(&content.find(path)?, &content.limits));
        self.wanted.extend(tried);
        let warn = |mut problem: Diagnostic| {
            problem.severity = Severity::Warning;
            self.report(problem);
        };
        let id = read.map_err(warn).ok().and_then(|texture| self.scene.add_texture(texture).ok());
        self.images.insert(path.into(), id);
        id
    }

    /// One of the scene's textures on the GPU, for a feature that binds it itself.
    pub fn scene_texture(&mut self, id: TextureId, srgb: bool) -> Option<wgpu::TextureView> {
        let view = self.textures.view(&self.gpu, id, self.scene.texture(id).ok()?, srgb);
        view.map_err(|problem| self.report(problem)).ok()
    }

    /// Uploads a texture that is not in the scene, decoding it and making mips as the device needs.
    pub fn upload_texture(&mut self, data: &TextureData, srgb: bool) -> Option<wgpu::TextureView> {
        let view = data.validate().and_then(|()| crate::store::upload_texture(&self.gpu, data, srgb));
        view.map_err(|problem| self.report(problem)).ok()
    }

    /// The scene's material of this name or, if there is none, the material file at this content path.
    pub fn load_material(&mut self, name: &str) -> Result<MaterialId, Diagnostics> {
        if let Some(known) = self.scene.find_material(name) {
            return Ok(known);
        }
        let model = self.load_now(Origin::Material(name.into())).map_err(|(problems, sources)| {
            self.wanted.extend(sources);
            problems
        })?;
        let first = self.scene.model_materials(model).unwrap_or_default().first().copied();
        Ok(first.ok_or_else(|| Diagnostic::error("bad-material", format!("{name} holds no material")))?)
    }

    /// Adds to the frame's draw calls and triangles. [`Geometry`](crate::Geometry) and
    /// [`Draw::cover`](crate::Draw::cover) count their own.
    pub fn count_draws(&mut self, draws: u32, triangles: u64) {
        self.stats.draw_calls += draws;
        self.stats.triangles += triangles;
    }

    /// Adds to a feature's figure. `None` says that this device cannot measure it.
    pub fn count(&mut self, counter: CounterId, amount: Option<u64>) {
        let (_, value) = &mut self.stats.counters[counter.0];
        *value = value.zip(amount).map(|(value, amount)| value + amount);
    }

    /// Tells the host of a problem that does not stop the frame. One that recurs is reported once.
    pub fn report(&mut self, problem: Diagnostic) {
        const MOST_REMEMBERED: usize = 10_000;
        // What wanted it is read again when it arrives.
        if problem.id == stagelight_assets::PENDING_FILE {
            return;
        }
        if self.reported.len() < MOST_REMEMBERED && self.reported.insert(problem.clone()) {
            self.diagnostics.push(problem);
        }
    }

    /// The one value of this type that features share, if any has made it.
    pub fn blackboard<T: Any>(&self) -> Option<&T> {
        self.blackboard.iter().find_map(|value| value.downcast_ref())
    }

    /// The one value of this type that features share. It starts as its default, and lasts as long as the renderer.
    pub fn blackboard_mut<T: Any + Send + Default>(&mut self) -> &mut T {
        if self.blackboard::<T>().is_none() {
            self.blackboard.push(Box::new(T::default()));
        }
        self.blackboard.iter_mut().find_map(|value| value.downcast_mut()).expect("it was added above")
    }

    /// Changes whenever the variant that draws some material might, under the same flags.
    pub(crate) fn variants_revision(&self) -> u64 {
        self.revisions.programs + self.families.reshaped.revision()
    }

    /// Changes whenever a bind group might, other than by a shared name or its own material.
    pub(crate) fn bindings_revision(&self) -> u64 {
        self.textures.revision + self.revisions.programs
    }
}

impl crate::Registry<'_> {
    /// As [`Frame::blackboard_mut`].
    pub fn blackboard_mut<T: Any + Send + Default>(&mut self) -> &mut T {
        self.frame.blackboard_mut()
    }
}
