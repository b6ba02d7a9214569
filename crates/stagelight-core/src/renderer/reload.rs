//! Brings files in again when they change.

use std::path::{Path, PathBuf};

use stagelight_assets::{Diagnostic, Diagnostics, read_texture};
use stagelight_scene::TextureId;

use super::Renderer;
use crate::Error;

impl Renderer {
    /// Every file on disk that the pipelines, shaders, materials, textures, models and features' data came from, in
    /// sorted order. It includes those that were looked for and missing, since they count once they appear.
    pub fn files(&self) -> Vec<PathBuf> {
        let frame = &self.world.frame;
        let files = (self.pipelines.iter().flat_map(|pipeline| &pipeline.sources))
            .chain(frame.loaded.iter().flat_map(|loaded| &loaded.sources))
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

        let shaders: Vec<_> = self.world.frame.shaders.files().filter(|file| has_changed(file)).cloned().collect();
        if !shaders.is_empty() && failed(self.reload_shaders(&shaders)) {
            self.broken_files.extend(shaders);
        }
        let textures = self.scene().textures().filter_map(|(id, texture)| Some((id, texture.source.clone()?)));
        let textures: Vec<_> = textures.filter(|(_, source)| has_changed(source)).collect();
        for (id, source) in &textures {
            if failed(self.reload_texture(*id, source)) {
                self.broken_files.push(source.clone());
            }
        }
        let frame = &mut self.world.frame;
        frame.loaded.retain(|loaded| frame.scene.model_sources(loaded.model).is_ok());
        let is_texture = |file: &PathBuf| textures.iter().any(|(_, texture)| texture == file);
        for index in 0..frame.loaded.len() {
            let loaded = &self.world.frame.loaded[index];
            if loaded.stale || loaded.sources.iter().any(|file| has_changed(file) && !is_texture(file)) {
                self.world.frame.loaded[index].stale = failed(self.reload_model(index));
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
        if errors.is_empty() { Ok(()) } else { Err(errors.into()) }
    }

    fn reload_shaders(&mut self, changed: &[PathBuf]) -> Result<(), Error> {
        self.world.frame.shaders = self.world.frame.shaders.reloaded(changed)?;
        Ok(())
    }

    fn reload_texture(&mut self, id: TextureId, source: &Path) -> Result<(), Error> {
        let mut data = read_texture(&self.content().open(source)?, &self.content().limits)?;
        data.generate_mips &= self.scene().texture(id)?.generate_mips;
        Ok(self.scene_mut().replace_texture(id, data)?)
    }

    fn reload_model(&mut self, index: usize) -> Result<(), Error> {
        let frame = &mut self.world.frame;
        let (data, sources) = frame.read(&frame.loaded[index].origin.clone());
        frame.loaded[index].sources = sources;
        let data = data?;
        for shader in data.materials.iter().filter_map(|material| material.shader.as_ref()) {
            frame.shaders.read(shader)?;
        }
        Ok(frame.scene.reload_model(frame.loaded[index].model, data)?)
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
