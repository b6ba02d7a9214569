//! Models, materials and textures that come from files: what each came from, and those that are still on their way.
//!
//! A background load is uploaded to room that nothing draws from. Only when all of it is there do its contents enter
//! the scene, and the next frame then adopts that room instead of uploading them. So a model appears whole, and one
//! that is reloaded is drawn in its old form until then.

mod job;
mod request;

use std::path::PathBuf;

use rustc_hash::{FxHashMap, FxHashSet};
use stagelight_assets::paced::at_once;
use stagelight_assets::{Diagnostic, Diagnostics};
use stagelight_scene::{MeshId, ModelId, SceneError, TextureId};

use job::{Job, Parcel};
pub(crate) use request::{Asset, Origin};
use request::{Contents, Reading};

use crate::Frame;
use crate::store::{Budget, StagedMesh, StagedTexture};

/// How far the load of a model or texture has got.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum LoadState {
    /// It is being read or uploaded, and this share of that is done, from 0 to 1.
    Loading(f32),
    /// The scene holds what the file does.
    Ready,
    /// The file was refused. The placeholder stays or, after a reload, the last good form.
    Failed(Diagnostics),
}

/// What a handle was read from: any model or material, or a texture whose file was refused.
pub(crate) struct Loaded {
    pub asset: Asset,
    pub origin: Origin,
    /// Every file that its last reading tried.
    pub sources: Vec<PathBuf>,
    /// Why that reading failed.
    pub failure: Option<Diagnostics>,
    /// Whether no reading has succeeded yet.
    pub is_placeholder: bool,
}

#[derive(Default)]
pub(crate) struct Loads {
    pub loaded: Vec<Loaded>,
    /// Oldest first, each with whether it is part of a reload.
    jobs: Vec<(Job, bool)>,
    /// Jobs that have ended since there were none. They count until the next frame, in which features first see them.
    ended: usize,
    /// Uploads whose contents have entered the scene, each with the revision that those had then.
    meshes: FxHashMap<MeshId, (u64, StagedMesh)>,
    textures: Vec<(TextureId, u64, StagedTexture)>,
    /// The errors so far of a background reload, until the host takes them.
    pub reload_errors: Option<Diagnostics>,
    /// Bytes since the last frame; `None` if no budget has been spent.
    pub uploaded: Option<usize>,
}

impl Loads {
    pub fn progress(&self) -> Option<f32> {
        let done = self.ended as f32 + self.jobs.iter().map(|(job, _)| job.progress()).sum::<f32>();
        (self.ended + self.jobs.len() > 0).then(|| done / (self.ended + self.jobs.len()) as f32)
    }

    pub fn state(&self, asset: Asset) -> LoadState {
        if let Some((job, _)) = self.jobs.iter().find(|(job, _)| job.asset == asset) {
            return LoadState::Loading(job.progress());
        }
        let loaded = self.loaded.iter().find(|loaded| loaded.asset == asset);
        loaded.and_then(|loaded| loaded.failure.clone()).map_or(LoadState::Ready, LoadState::Failed)
    }

    pub fn is_reloading(&self) -> bool {
        self.jobs.iter().any(|(_, is_reload)| *is_reload)
    }

    /// Whether a mesh is on the GPU already, as it is at this revision.
    pub fn has_staged(&self, id: MeshId, revision: Option<u64>) -> bool {
        self.meshes.get(&id).is_some_and(|(staged, _)| Some(*staged) == revision)
    }
}

impl Frame {
    /// Reads a model or material into a new handle. The error comes with the files that were tried.
    pub(crate) fn load_now(&mut self, origin: Origin) -> Result<ModelId, (Diagnostics, Vec<PathBuf>)> {
        let Reading { result, warnings, sources } = at_once(origin.read(self.content()));
        for warning in warnings {
            self.report(warning);
        }
        let model = match result {
            Ok(Contents::Model(model)) => self.scene.add_checked_model(*model),
            Ok(Contents::Texture(_)) => unreachable!("only models and materials are loaded this way"),
            Err(problems) => return Err((problems, sources)),
        };
        self.remember(Loaded { asset: Asset::Model(model), origin, sources, failure: None, is_placeholder: false });
        Ok(model)
    }

    pub(crate) fn remember(&mut self, loaded: Loaded) {
        self.loads.loaded.retain(|known| known.asset != loaded.asset && known.asset.is_in(&self.scene));
        self.loads.loaded.push(loaded);
    }

    /// Reads a handle's files again, on this thread.
    pub(crate) fn reload_now(&mut self, asset: Asset, origin: Origin) -> Result<(), Diagnostics> {
        self.cancel_loads(|job| job == asset);
        let reading = at_once(origin.read(self.content()));
        self.install(asset, origin, reading)
    }

    /// Reads a handle's files on a worker, in place of any earlier job for it.
    pub(crate) fn start_load(&mut self, asset: Asset, origin: Origin, is_reload: bool) {
        self.cancel_loads(|job| job == asset);
        self.loads.jobs.push((Job::start(self, asset, origin), is_reload));
    }

    /// Starts every job again, since what they had uploaded went with the device.
    pub(crate) fn restart_loads(&mut self) {
        self.loads.meshes.clear();
        self.loads.textures.clear();
        for (job, is_reload) in std::mem::take(&mut self.loads.jobs) {
            self.start_load(job.asset, job.origin.clone(), is_reload);
        }
    }

    fn cancel_loads(&mut self, is_unwanted: impl Fn(Asset) -> bool) {
        let unwanted =
            self.loads.jobs.extract_if(.., |(job, _)| is_unwanted(job.asset) || !job.asset.is_in(&self.scene));
        for (job, _) in unwanted {
            job.cancel(&mut self.meshes);
        }
    }

    /// Uploads up to `bytes`, and puts in the scene what is then whole. With no limit, it waits for the workers too.
    pub(crate) fn advance_loads(&mut self, bytes: Option<usize>) {
        if self.loads.jobs.is_empty() {
            self.loads.ended = 0;
            return;
        }
        self.cancel_loads(|_| false);
        let (mut budget, mut jobs) = (Budget::new(bytes.unwrap_or(usize::MAX)), std::mem::take(&mut self.loads.jobs));
        jobs.retain_mut(|(job, is_reload)| {
            let Some(reading) = job.advance(self, &mut budget, bytes.is_none()) else { return true };
            self.loads.ended += 1;
            match self.land(job.asset, job.origin.clone(), reading) {
                Ok(()) => {}
                Err(problems) if *is_reload => self.loads.reload_errors.get_or_insert_default().extend(problems),
                Err(problems) => self.diagnostics.extend(problems),
            }
            false
        });
        self.loads.jobs = jobs;
        *self.loads.uploaded.get_or_insert(0) += budget.spent;
        if budget.spent > 0 {
            // Otherwise a run of calls with no view would pile up its writes for the next frame that has one.
            self.gpu.queue().submit([]);
        }
    }

    /// Installs what a job has uploaded, and notes whose each upload is.
    fn land(&mut self, asset: Asset, origin: Origin, reading: Reading<Parcel>) -> Result<(), Diagnostics> {
        let (mut meshes, mut textures) = Default::default();
        let reading = reading.map(|parcel| {
            (meshes, textures) = (parcel.meshes, parcel.textures);
            parcel.contents
        });
        // A first load shares the textures that other models brought, and leaves them as they are.
        let is_first = self.loads.loaded.iter().any(|loaded| loaded.asset == asset && loaded.is_placeholder);
        let shares = is_first && matches!(asset, Asset::Model(_));
        let shared: FxHashSet<_> = self.scene.textures().map(|(id, _)| id).filter(|_| shares).collect();
        if let Err(problems) = self.install(asset, origin, reading) {
            for (_, mesh) in meshes {
                self.meshes.discard(mesh);
            }
            return Err(problems);
        }
        let (mesh_ids, texture_ids) = match &asset {
            Asset::Model(id) => {
                (self.scene.model_meshes(*id).unwrap_or_default(), self.scene.model_textures(*id).unwrap_or_default())
            }
            Asset::Texture(id) => (&[][..], std::slice::from_ref(id)),
        };
        // Where the file is as it was, the host's edits stay, and what was uploaded is not wanted.
        for (index, mesh) in meshes {
            if self.scene.is_mesh_edited(mesh_ids[index]) {
                self.meshes.discard(mesh);
                continue;
            }
            let revision = self.scene.mesh_revision(mesh_ids[index]).unwrap_or_default();
            if let Some((_, earlier)) = self.loads.meshes.insert(mesh_ids[index], (revision, mesh)) {
                self.meshes.discard(earlier);
            }
        }
        let own = textures
            .into_iter()
            .map(|(index, it)| (texture_ids[index], it))
            .filter(|(id, _)| !shared.contains(id) && !self.scene.is_texture_edited(*id));
        self.loads.textures.extend(own.filter_map(|(id, it)| Some((id, self.scene.texture_revision(id)?, it))));
        Ok(())
    }

    /// Puts what was read behind its handle, and records the outcome.
    fn install(&mut self, asset: Asset, origin: Origin, reading: Reading<Contents>) -> Result<(), Diagnostics> {
        let Reading { result, warnings, sources } = reading;
        for warning in warnings {
            self.report(warning);
        }
        let is_first = self.loads.loaded.iter().any(|loaded| loaded.asset == asset && loaded.is_placeholder);
        let refused =
            |error: SceneError| Diagnostic::error(error.id(), format!("{}: {error}", origin.path().display()));
        let outcome = result.and_then(|contents| match (asset, contents) {
            (Asset::Model(id), Contents::Model(model)) => {
                // A broken shader costs a new model some draws, but must not replace one that draws.
                for shader in model.materials().iter().filter_map(|it| it.shader.as_ref()).filter(|_| !is_first) {
                    self.shaders.read(shader)?;
                }
                Ok(self.scene.store_checked_model(id, *model, !is_first).map_err(refused)?)
            }
            (Asset::Texture(id), Contents::Texture(texture)) => {
                // Draws that went without the placeholder must bind it now.
                self.textures.revision += 1;
                Ok(self.scene.reload_texture(id, texture).map_err(refused)?)
            }
            _ => unreachable!("a handle is read from an origin of its own kind"),
        });
        let failure = outcome.clone().err();
        if failure.is_none() && matches!(asset, Asset::Texture(_)) {
            // The texture itself now says where it came from.
            self.loads.loaded.retain(|loaded| loaded.asset != asset);
        } else {
            self.remember(Loaded { asset, origin, sources, is_placeholder: is_first && failure.is_some(), failure });
        }
        outcome
    }

    /// Hands the stores what was uploaded ahead, unless the host has changed it since.
    pub(crate) fn adopt_staged(&mut self) {
        let Self { loads, scene, meshes, textures, .. } = self;
        if loads.jobs.is_empty() {
            loads.ended = 0;
        }
        // In order, so that the same frames always leave the same buffers.
        let mut staged: Vec<_> = std::mem::take(&mut loads.meshes).into_iter().collect();
        staged.sort_unstable_by_key(|(id, _)| *id);
        for (id, (revision, mesh)) in staged {
            if scene.mesh_revision(id) == Some(revision) { meshes.adopt(id, mesh) } else { meshes.discard(mesh) }
        }
        for (id, revision, texture) in loads.textures.drain(..) {
            if scene.texture_revision(id) == Some(revision) {
                textures.adopt(id, texture);
            }
        }
    }
}
