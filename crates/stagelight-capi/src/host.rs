//! What lies behind an `sl_renderer`: the renderer, its window, and what C names by handles of its own.

use std::collections::VecDeque;
use std::sync::Arc;

use stagelight::extend::Feature;
use stagelight::features::billboards::BillboardId;
use stagelight::features::decals::DecalId;
use stagelight::features::fog_of_war::Sight;
use stagelight::features::overlay::{BarId, Font};
use stagelight::features::particles::{EffectId, Particles, PlayId};
use stagelight::{
    Canvas, Diagnostic, Diagnostics, Gpu, NodeId, ObjectId, Objects, PipelineId, Renderer, Scene, SceneError, Stats,
    SurfaceOptions, Tier, Watcher,
};

use crate::api::errors::sl_result::SL_ERROR_WINDOW;
use crate::api::overlay::Pen;
use crate::api::renderer::{sl_error_fn, sl_renderer_desc};
use crate::api::window::sl_window_desc;
use crate::boundary::{Callback, Failure, Outcome};
use crate::handles::Table;
use crate::source::Source;
use crate::window::Window;

pub(crate) struct Host {
    pub renderer: Renderer,
    pub window: Option<Window>,
    options: SurfaceOptions,
    pub on_error: Callback<sl_error_fn>,
    pub source: Arc<Source>,
    pub watcher: Option<Watcher>,
    pub pipelines: Table<PipelineId>,
    /// Each with its size. A canvas belongs to a device, so it is made again on the next.
    pub canvases: Table<([u32; 2], Option<Canvas>)>,
    pub effects: Table<EffectId>,
    pub plays: Table<PlayId>,
    pub bars: Table<BarId>,
    pub marks: Table<DecalId>,
    pub billboards: Table<BillboardId>,
    pub fonts: Table<Font>,
    pub pen: Pen,
    /// Kept for its storage.
    pub sights: Vec<Sight>,
    pub stats: Stats,
    /// This layer's own, which has a limit on each kind, so that a host need never ask for them.
    pub warnings: Diagnostics,
    pub unread: VecDeque<Diagnostic>,
}

impl Host {
    pub fn new(desc: &sl_renderer_desc) -> Outcome<Self> {
        let tier = if desc.low_tier == 0 { Tier::Auto } else { Tier::Low };
        let options = SurfaceOptions::default().backend(desc.backend.get()?.into()).tier(tier);
        let options = options.srgb(desc.gamma_space == 0);
        let window = desc.window.optional_desc()?.map(|window| Window::open(&window, options)).transpose()?;
        let mut renderer = stagelight::renderer(match &window {
            Some(window) => window.surface.gpu().clone(),
            None => Gpu::open(options.backend, tier)?,
        });
        renderer.scene_mut().set_gamma_space(desc.gamma_space != 0);
        let disk = (desc.no_disk == 0).then(|| renderer.content().source());
        let source = Arc::new(Source::new(Callback(desc.read, desc.user), disk));
        renderer.edit_content(|content| content.set_source(source.clone()));
        let mut host = Self {
            renderer,
            window,
            options,
            on_error: Callback(desc.on_error, desc.user),
            source,
            watcher: None,
            pipelines: Table::new("pipeline"),
            canvases: Table::new("canvas"),
            effects: Table::new("effect"),
            plays: Table::new("playing effect"),
            bars: Table::new("bar"),
            marks: Table::new("mark"),
            billboards: Table::new("billboard"),
            fonts: Table::new("font"),
            pen: Pen::default(),
            sights: Vec::new(),
            stats: Stats::default(),
            warnings: Diagnostics::default(),
            unread: VecDeque::new(),
        };
        if desc.read.is_some() {
            host.add_root("");
        }
        Ok(host)
    }

    pub fn scene(&mut self) -> &mut Scene {
        self.renderer.scene_mut()
    }

    pub fn feature<F: Feature>(&mut self) -> Outcome<&mut F> {
        Ok(self.renderer.feature_mut()?)
    }

    /// An effect that is still playing.
    pub fn playing(&mut self, handle: u64) -> Outcome<(&mut Particles, PlayId)> {
        let (play, particles) = (*self.plays.get(handle)?, self.feature::<Particles>()?);
        if particles.is_playing(play) { Ok((particles, play)) } else { Err(Failure::handle("playing effect")) }
    }

    fn node(&self, handle: u64) -> Outcome<NodeId> {
        let node = NodeId::from_bits(handle);
        self.renderer.scene().contains_node(node).then_some(node).ok_or_else(|| Failure::handle("node"))
    }

    /// A node that exists, or none for 0.
    pub fn optional_texture(&self, handle: u64) -> Outcome<Option<stagelight::TextureId>> {
        let texture = crate::handles::optional(handle, stagelight::TextureId::from_bits);
        Ok(texture.map(|texture| self.renderer.scene().texture(texture).map(|_| texture)).transpose()?)
    }

    pub fn optional_node(&self, handle: u64) -> Outcome<Option<NodeId>> {
        (handle != 0).then(|| self.node(handle)).transpose()
    }

    /// One object that exists, or all that are under a node.
    pub fn objects(&self, handle: u64) -> Outcome<Objects> {
        let (scene, node, object) = (self.renderer.scene(), NodeId::from_bits(handle), ObjectId::from_bits(handle));
        if scene.contains_node(node) {
            return Ok(node.into());
        }
        scene.object(object).map(|_| object.into()).map_err(|_| Failure::handle("node or object"))
    }

    pub fn edit(&mut self, handle: u64, edit: impl FnOnce(&mut Scene, Objects) -> Result<(), SceneError>) -> Outcome {
        let objects = self.objects(handle)?;
        Ok(edit(self.scene(), objects)?)
    }

    /// Changing the roots makes every shader link again, so one that is there already is left alone.
    pub fn add_root(&mut self, root: &str) {
        if self.renderer.content().roots().iter().all(|known| known.as_os_str() != root) {
            self.renderer.edit_content(|content| content.add_root(root));
        }
    }

    /// The window, even while it is taken away.
    pub fn window(&mut self) -> Outcome<&mut Window> {
        let missing = || Failure::new(SL_ERROR_WINDOW, "no-window", "this renderer has never been given a window");
        self.window.as_mut().ok_or_else(missing)
    }

    pub fn set_window(&mut self, desc: &sl_window_desc) -> Outcome {
        if !self.window.as_mut().map_or(Ok(false), |window| window.move_to(desc))? {
            self.window = Some(Window::open(desc, self.options)?);
        }
        self.recover()
    }

    /// Moves to the window's device, or to a new one if the present one was lost.
    pub fn recover(&mut self) -> Outcome {
        let was_lost = self.renderer.gpu().is_lost();
        let moved = match &mut self.window {
            Some(window) if window.is_attached() => window.surface.recover(&mut self.renderer)?,
            _ if was_lost => {
                self.renderer.replace_gpu(Gpu::open(self.options.backend, self.options.tier)?);

                true
            }
            _ => false,
        };
        if moved {
            for (_, canvas) in self.canvases.values_mut() {
                *canvas = None;
            }
        }
        if was_lost {
            self.warnings.push(Diagnostic::warning("device-lost", "the graphics device was lost, and is open again"));
        }
        Ok(())
    }

    pub fn canvas(&mut self, handle: u64) -> Outcome<Canvas> {
        let (size, canvas) = self.canvases.get_mut(handle)?;
        match canvas {
            Some(canvas) => Ok(canvas.clone()),
            None => Ok(canvas.insert(self.renderer.canvas(*size)?).clone()),
        }
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        self.source.disconnect();
    }
}
