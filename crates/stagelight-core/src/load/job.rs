//! One background load: a worker reads and packs it, and then frames upload it a part at a time.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use stagelight_assets::{AlphaUse, Diagnostic, Diagnostics, MaterialData, TextureData, paced};

use super::request::{Asset, Contents, Origin, Reading};
use crate::store::{Budget, MeshStore, Sampling, StagedMesh, StagedTexture, TextureUse};
use crate::{Frame, Gpu, Panicked, Task};

/// A job's progress once its files are read, and once they are packed.
const READ: f32 = 0.4;
const PACKED: f32 = 0.7;

/// A file's contents, with what the GPU needs of them.
pub(super) struct Parcel {
    pub contents: Contents,
    /// Each with its index in the model.
    pub meshes: Vec<(usize, StagedMesh)>,
    pub textures: Vec<(usize, StagedTexture)>,
    /// How many of the meshes, and then textures, are written.
    written: usize,
    bytes: usize,
    bytes_sent: usize,
}

/// What a job and its worker share.
#[derive(Default)]
struct Signals {
    /// Meshes and textures. There are none until the files are read.
    to_pack: AtomicUsize,
    packed: AtomicUsize,
}

pub(super) struct Job {
    pub asset: Asset,
    pub origin: Origin,
    signals: Arc<Signals>,
    task: Task<Reading<Parcel>>,
    reading: Option<Reading<Parcel>>,
}

impl Job {
    pub fn start(frame: &Frame, asset: Asset, origin: Origin) -> Self {
        let signals = Arc::<Signals>::default();
        let packer = Packer {
            origin: origin.clone(),
            sampling: Sampling::of(&frame.gpu),
            gamma_space: frame.scene.gamma_space(),
            simplifies: frame.settings.find("mesh_error").is_ok_and(|id| frame.settings.number(id) > Some(0.0)),
            signals: signals.clone(),
        };
        let content = frame.content().clone();
        let task = Task::spawn(async move || {
            let Reading { result, warnings, sources } =
                content.when_whole(async |content| packer.origin.read(content).await).await;
            let result = match result {
                Ok(contents) => Ok(packer.pack(contents).await),
                Err(problems) => Err(problems),
            };
            Reading { result, warnings, sources }
        });
        Self { asset, origin, signals, task, reading: None }
    }

    pub fn progress(&self) -> f32 {
        let share = |done: usize, all: usize| (done as f32 / all.max(1) as f32).min(1.0);
        match (&self.reading, self.signals.to_pack.load(Relaxed)) {
            (Some(Reading { result: Ok(parcel), .. }), _) => {
                PACKED + (1.0 - PACKED) * share(parcel.bytes_sent, parcel.bytes)
            }
            (_, 0) => 0.0,
            (_, all) => READ + (PACKED - READ) * share(self.signals.packed.load(Relaxed), all),
        }
    }

    /// Goes on as far as the worker and the budget allow, and returns the outcome once there is one.
    pub fn advance(&mut self, frame: &mut Frame, budget: &mut Budget, waits: bool) -> Option<Reading<Parcel>> {
        if self.reading.is_none() {
            // A host's source of bytes may panic.
            self.reading = Some(self.task.take(waits)?.unwrap_or_else(|Panicked| {
                let message = format!("loading {} ended in a panic", self.origin.path().display());
                let result = Err(Diagnostic::error("load-failed", message).into());
                Reading { result, warnings: Diagnostics::default(), sources: Vec::new() }
            }));
        }
        let reading = self.reading.as_mut()?;
        if let Ok(parcel) = &mut reading.result {
            let spent = budget.spent;
            let staged = parcel.stage(&frame.gpu, &mut frame.meshes, budget);
            parcel.bytes_sent += budget.spent - spent;
            match staged {
                Ok(true) => {}
                Ok(false) => return None,
                Err(problem) => {
                    parcel.discard(&mut frame.meshes);
                    reading.result = Err(problem.into());
                }
            }
        }
        self.reading.take()
    }

    /// Ends the job, and gives back what it holds on the GPU.
    pub fn cancel(mut self, store: &mut MeshStore) {
        if let Some(Reading { result: Ok(parcel), .. }) = &mut self.reading {
            parcel.discard(store);
        }
    }
}

impl Parcel {
    /// True once all is written.
    fn stage(&mut self, gpu: &Gpu, store: &mut MeshStore, budget: &mut Budget) -> Result<bool, Diagnostic> {
        loop {
            let is_written = if let Some((_, mesh)) = self.meshes.get_mut(self.written) {
                store.stage(gpu, mesh, budget)?
            } else if let Some((index, texture)) = self.textures.get_mut(self.written - self.meshes.len()) {
                texture.stage(gpu, &textures_of(&self.contents)[*index], budget)
            } else {
                return Ok(true);
            };
            if !is_written {
                return Ok(false);
            }
            self.written += 1;
        }
    }

    fn discard(&mut self, store: &mut MeshStore) {
        for (_, mesh) in self.meshes.drain(..) {
            store.discard(mesh);
        }
    }
}

fn textures_of(contents: &Contents) -> &[TextureData] {
    match contents {
        Contents::Model(model) => model.textures(),
        Contents::Texture(texture) => std::slice::from_ref(texture),
    }
}

/// The worker's side of a job.
struct Packer {
    origin: Origin,
    sampling: Sampling,
    gamma_space: bool,
    simplifies: bool,
    signals: Arc<Signals>,
}

impl Packer {
    async fn pack(&self, contents: Contents) -> Parcel {
        let (meshes, mut uses): (Vec<_>, Vec<_>) = match (&contents, &self.origin) {
            (Contents::Model(model), _) => {
                (model.meshes().collect(), model.materials().iter().flat_map(uses).collect())
            }
            (_, Origin::Texture { encodings: [linear, srgb], .. }) => (
                Vec::new(),
                [linear.then_some((0, false.into())), srgb.then_some((0, true.into()))].into_iter().flatten().collect(),
            ),
            _ => Default::default(),
        };
        for (_, usage) in uses.iter_mut() {
            usage.srgb &= !self.gamma_space;
        }
        uses.sort_unstable();
        uses.dedup();
        self.signals.to_pack.store(meshes.len() + uses.len(), Relaxed);

        let mesh = async |(index, mesh)| Some((index, self.count(StagedMesh::new(mesh, self.simplifies).await)?));
        let meshes = paced::map(meshes.into_iter().enumerate().collect(), mesh).await;
        let meshes: Vec<_> = meshes.into_iter().flatten().collect();
        let texture = async |(index, usage): (usize, TextureUse)| {
            (index, self.count(StagedTexture::new(self.sampling, &textures_of(&contents)[index], usage)))
        };
        let textures = paced::map(uses, texture).await;
        let bytes = meshes.iter().map(|(_, mesh)| mesh.bytes()).chain(textures.iter().map(|(_, it)| it.bytes)).sum();
        Parcel { contents, meshes, textures, written: 0, bytes, bytes_sent: 0 }
    }

    fn count<T>(&self, made: T) -> T {
        self.signals.packed.fetch_add(1, Relaxed);
        made
    }
}

/// Each texture that a material uses, and how. Where the slot leaves its encoding to the shader, its name is the
/// only clue; a wrong guess costs an upload when the material is first drawn.
fn uses(material: &MaterialData) -> impl Iterator<Item = (usize, TextureUse)> {
    let factor = material.uniforms.iter().rfind(|(name, _)| name == "base_color").map_or(1.0, |(_, color)| color.w);
    material.textures.iter().map(move |(name, slot)| {
        let alpha = AlphaUse::of(name, material.alpha, factor);
        let name = name.to_ascii_lowercase();
        let is_color = || ["color", "albedo", "diffuse", "emissive"].iter().any(|word| name.contains(word));
        (slot.texture, TextureUse { alpha, ..slot.srgb.unwrap_or_else(is_color).into() })
    })
}
