//! Brings files in again when they change.

use std::path::{Path, PathBuf};

use stagelight_assets::{Diagnostic, Diagnostics};
use stagelight_scene::ClipId;

use super::Renderer;
use crate::Error;
use crate::load::{Asset, Origin};

impl Renderer {
    /// Every file on disk that the pipelines, shaders, materials, textures, models, clips and features' data came from,
    /// in sorted order. It includes those that were looked for and missing, since they count once they appear.
    pub fn files(&self) -> Vec<PathBuf> {
        let frame = &self.world.frame;
        let loaded = frame.loads.loaded.iter().filter(|loaded| loaded.asset.is_in(&frame.scene));
        let clips = self.clips.iter().filter(|(id, ..)| frame.scene.clip_name(*id).is_ok());
        let files = (self.pipelines.iter().flat_map(|pipeline| &pipeline.sources))
            .chain(loaded.flat_map(|loaded| &loaded.sources))
            .chain(clips.map(|(_, source, _)| source))
            .chain(&frame.wanted)
            .chain(frame.shaders.files())
            .chain(frame.scene.textures().filter_map(|(_, texture)| texture.source.as_ref()));
        let mut files: Vec<PathBuf> = files.cloned().collect();
        files.extend(self.world.features.iter().flat_map(|feature| feature.files()));
        files.sort_unstable();
        files.dedup();
        files
    }

    /// Reads again all that came from these [`files`](Self::files). What is broken keeps its last good form, and the
    /// error says why; the rest is reloaded all the same. Each later call tries again what is broken, so success
    /// means that everything is as it is on disk.
    pub fn reload(&mut self, changed: &[PathBuf]) -> Result<(), Error> {
        outcome(self.reload_files(changed, false))
    }

    /// Like [`reload`](Self::reload), but models, materials and textures are read as
    /// [background loads](Self::load_model_in_background) are, and keep their old form until the new one is uploaded.
    /// The outcome comes from [`take_reloaded`](Self::take_reloaded).
    pub fn reload_in_background(&mut self, changed: &[PathBuf]) {
        // Whatever an earlier call found broken is tried again.
        self.world.frame.loads.reload_errors = Some(self.reload_files(changed, true));
    }

    /// What [`reload`](Self::reload) would have returned, once every [background one](Self::reload_in_background) has
    /// ended. It is `None` before that, and again after it has been taken.
    pub fn take_reloaded(&mut self) -> Option<Result<(), Error>> {
        let loads = &mut self.world.frame.loads;
        if loads.is_reloading() { None } else { loads.reload_errors.take().map(outcome) }
    }

    pub(super) fn reload_files(&mut self, changed: &[PathBuf], in_background: bool) -> Diagnostics {
        let mut changed = [changed, &std::mem::take(&mut self.broken_files)].concat();
        changed.sort_unstable();
        changed.dedup();
        let has_changed = |file: &PathBuf| changed.binary_search(file).is_ok();
        let mut errors = Diagnostics::default();
        let mut failed = |result: Result<(), Error>| {
            let Err(error) = result else { return false };
            errors.extend(match error {
                Error::Input(problems) => problems,
                other => Diagnostic::error("reload-failed", other.to_string()).into(),
            });
            true
        };
        self.world.frame.reported.clear();
        self.world.frame.images.retain(|_, texture| texture.is_some());

        let shaders: Vec<_> = self.world.frame.shaders.files().filter(|file| has_changed(file)).cloned().collect();
        if !shaders.is_empty() && failed(self.reload_shaders(&shaders)) {
            self.broken_files.extend(shaders);
        }
        for (asset, origin) in self.outdated(has_changed) {
            if in_background {
                self.world.frame.start_load(asset, origin, true);
            } else {
                failed(self.world.frame.reload_now(asset, origin).map_err(Error::Input));
            }
        }
        self.clips.retain(|(id, ..)| self.world.frame.scene.clip_name(*id).is_ok());
        for (id, source, name) in self.clips.clone() {
            if has_changed(&source) && failed(self.reload_clip(id, &source, name.as_deref())) {
                self.broken_files.push(source);
            }
        }
        for index in 0..self.pipelines.len() {
            if self.pipelines[index].stale || self.pipelines[index].sources.iter().any(has_changed) {
                self.pipelines[index].stale = failed(self.reload_pipeline(index));
            }
        }
        for feature in &mut self.world.features {
            if failed(feature.reload(&changed, &mut self.world.frame).map_err(Error::Input)) {
                self.broken_files.extend(feature.files().into_iter().filter(has_changed));
            }
        }
        self.forget_lowerings();
        errors
    }

    /// The textures, and then the models and materials, whose files have changed or were last found broken.
    fn outdated(&self, has_changed: impl Fn(&PathBuf) -> bool) -> Vec<(Asset, Origin)> {
        let frame = &self.world.frame;
        let textures = frame.scene.textures().filter_map(|(id, texture)| {
            let path = texture.source.clone().filter(&has_changed)?;
            let (encodings, mips) = (frame.textures.encodings(id), texture.generate_mips);
            Some((Asset::Texture(id), Origin::Texture { path, encodings, mips }))
        });
        let textures: Vec<_> = textures.collect();
        let is_covered = |file: &PathBuf| textures.iter().any(|(_, origin)| origin.path() == file);
        let others = frame.loads.loaded.iter().filter(|loaded| {
            let is_due = |file| has_changed(file) && (loaded.is_placeholder || !is_covered(file));
            (loaded.failure.is_some() || loaded.sources.iter().any(is_due))
                && loaded.asset.is_in(&frame.scene)
                && textures.iter().all(|(texture, _)| *texture != loaded.asset)
        });
        textures.iter().cloned().chain(others.map(|loaded| (loaded.asset, loaded.origin.clone()))).collect()
    }

    fn reload_shaders(&mut self, changed: &[PathBuf]) -> Result<(), Error> {
        self.world.frame.shaders = self.world.frame.shaders.reloaded(changed)?;
        Ok(())
    }

    fn reload_clip(&mut self, id: ClipId, source: &Path, name: Option<&str>) -> Result<(), Error> {
        let data = self.read_clip(&self.content().open(source)?, name)?;
        Ok(self.scene_mut().replace_clip(id, data)?)
    }

    fn reload_pipeline(&mut self, index: usize) -> Result<(), Error> {
        let Some(origin) = self.pipelines[index].origin.clone() else { return Ok(()) };
        self.world.frame.shaders.retry_failures();
        let (data, sources) = self.read_pipeline(&origin);
        let old = &mut self.pipelines[index];
        old.sources = sources;
        let data = data?;
        // A stage that the host switched stays as the host left it.
        let switched = |id: &str| {
            old.data.stages.iter().zip(&old.switches).find(|(stage, on)| stage.id == id && stage.enabled != **on)
        };
        let switches =
            data.stages.iter().map(|stage| switched(&stage.id).map_or(stage.enabled, |(_, on)| *on)).collect();
        (old.data, old.switches) = (data, switches);
        Ok(())
    }
}

fn outcome(errors: Diagnostics) -> Result<(), Error> {
    if errors.is_empty() { Ok(()) } else { Err(errors.into()) }
}
