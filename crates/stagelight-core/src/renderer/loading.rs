//! Brings files into the renderer, and brings them in again when they change.

use std::path::{Path, PathBuf};

use stagelight_assets::pipeline::{PipelineData, read_pipeline};
use stagelight_assets::{
    Diagnostic, Diagnostics, Located, read_horde3d_animation, read_material, read_model, read_texture,
};
use stagelight_scene::{CameraId, ClipId, MaterialId, ModelId, TextureId};

use super::{Pipeline, PipelineId, Renderer};
use crate::Error;
use crate::frame::{Loaded, Origin};

impl Renderer {
    /// Loads a glTF file or a Horde3D scene. [`Scene::instantiate`](stagelight_scene::Scene::instantiate) then places
    /// it, any number of times. Warnings go to [`take_diagnostics`](Self::take_diagnostics).
    pub fn load_model(&mut self, path: impl AsRef<Path>) -> Result<ModelId, Error> {
        let data = self.with_warnings(|renderer, warnings| read_model(renderer.content(), path.as_ref(), warnings))?;
        let sources = data.sources.clone();
        let refused = |error| Diagnostic::error("bad-model", format!("{}: {error}", path.as_ref().display()));
        let model = self.scene_mut().add_model(data).map_err(refused)?;
        self.world.frame.loaded.push(Loaded { model, origin: Origin::Model(path.as_ref().into()), sources });
        Ok(model)
    }

    /// Loads the material file at a content path, once however often it is asked for.
    pub fn load_material(&mut self, path: &str) -> Result<MaterialId, Error> {
        Ok(self.world.frame.load_material(path)?)
    }

    /// Loads an image from a file, or from a content path.
    pub fn load_texture(&mut self, path: impl AsRef<Path>) -> Result<TextureId, Error> {
        let data = read_texture(&self.locate(path.as_ref())?, &self.content().limits)?;
        Ok(self.scene_mut().add_texture(data)?)
    }

    /// Loads a Horde3D `.anim` from a file, or from a content path. It plays on any model, by its nodes' names.
    pub fn load_clip(&mut self, path: impl AsRef<Path>) -> Result<ClipId, Error> {
        let data = read_horde3d_animation(&self.locate(path.as_ref())?, &self.content().limits)?;
        Ok(self.scene_mut().add_clip(data)?)
    }

    /// Loads a pipeline: a stock one by its name, such as `forward`, or a file, or a content path. The same name gives
    /// the same pipeline again. A file's folder becomes a content root.
    ///
    /// The error lists every problem, in the file and in the materials and shaders that it names.
    pub fn load_pipeline(&mut self, name: impl AsRef<Path>) -> Result<PipelineId, Error> {
        let origin = name.as_ref().to_string_lossy();
        if let Some(known) = self.loaded_pipeline(&origin) {
            return Ok(known);
        }
        let data = self.read_pipeline(&origin)?;
        Ok(self.keep_pipeline(data, Some(origin.into())))
    }

    /// Adds a pipeline that was built in code.
    pub fn add_pipeline(&mut self, data: PipelineData) -> Result<PipelineId, Error> {
        let mut problems = Diagnostics::default();
        data.validate(&mut problems);
        let data = self.vet_pipeline(data, problems)?;
        Ok(self.keep_pipeline(data, None))
    }

    /// The pipeline that draws a view of this camera unless the view names one.
    pub fn pipeline_for(&mut self, camera: CameraId) -> Result<PipelineId, Error> {
        let name = self.scene().camera(camera)?.pipeline.as_deref().unwrap_or("forward");
        match self.default_pipeline.or_else(|| self.loaded_pipeline(name)) {
            Some(known) => Ok(known),
            None => self.load_pipeline(PathBuf::from(name)),
        }
    }

    /// Every file on disk that the pipelines, shaders, materials, textures, models and features' data came from.
    pub fn files(&self) -> Vec<PathBuf> {
        let frame = &self.world.frame;
        let files = (self.pipelines.iter().flat_map(|pipeline| &pipeline.data.sources))
            .chain(frame.loaded.iter().flat_map(|loaded| &loaded.sources))
            .chain(frame.shaders.files())
            .chain(frame.scene.textures().filter_map(|(_, texture)| texture.source.as_ref()));
        let mut files: Vec<PathBuf> = files.cloned().collect();
        files.extend(self.world.features.iter().flat_map(|feature| feature.files()));
        files.sort_unstable();
        files.dedup();
        files
    }

    /// Reads again all that came from these [`files`](Self::files). What is broken keeps its last good form, and the
    /// error says why; the rest is reloaded all the same.
    pub fn reload(&mut self, changed: &[PathBuf]) -> Result<(), Error> {
        let touches = |sources: &[PathBuf]| sources.iter().any(|source| changed.contains(source));
        let mut errors = Diagnostics::default();
        let mut note = |result: Result<(), Error>| match result {
            Ok(()) => {}
            Err(Error::Input(problems)) => errors.extend(problems),
            Err(other) => errors.push(Diagnostic::error("reload-failed", other.to_string())),
        };
        self.world.frame.reported.clear();
        note(self.reload_shaders(changed));
        let textures = self.scene().textures().filter_map(|(id, texture)| Some((id, texture.source.clone()?)));
        let textures: Vec<_> = textures.filter(|(_, source)| changed.contains(source)).collect();
        for (id, source) in &textures {
            note(self.reload_texture(*id, source));
        }
        let frame = &mut self.world.frame;
        frame.loaded.retain(|loaded| frame.scene.model_sources(loaded.model).is_ok());
        for index in 0..self.world.frame.loaded.len() {
            let is_texture = |source: &PathBuf| textures.iter().any(|(_, texture)| texture == source);
            if self.world.frame.loaded[index]
                .sources
                .iter()
                .any(|source| changed.contains(source) && !is_texture(source))
            {
                note(self.reload_model(index));
            }
        }
        for index in 0..self.pipelines.len() {
            if touches(&self.pipelines[index].data.sources) {
                note(self.reload_pipeline(index));
            }
        }
        for feature in &mut self.world.features {
            note(feature.reload(changed, &mut self.world.frame).map_err(Error::Input));
        }
        self.forget_lowerings();
        if errors.is_empty() { Ok(()) } else { Err(errors.into()) }
    }

    fn reload_shaders(&mut self, changed: &[PathBuf]) -> Result<(), Error> {
        let is_shader = |file: &PathBuf| {
            file.extension().is_some_and(|end| end.eq_ignore_ascii_case("wesl") || end.eq_ignore_ascii_case("wgsl"))
        };
        if changed.iter().any(is_shader) {
            self.world.frame.shaders = self.world.frame.shaders.reloaded()?;
        }
        Ok(())
    }

    fn reload_texture(&mut self, id: TextureId, source: &Path) -> Result<(), Error> {
        let mut data = read_texture(&self.content().open(source)?, &self.content().limits)?;
        data.generate_mips &= self.scene().texture(id)?.generate_mips;
        Ok(self.scene_mut().replace_texture(id, data)?)
    }

    fn reload_model(&mut self, index: usize) -> Result<(), Error> {
        let Loaded { model, ref origin, .. } = self.world.frame.loaded[index];
        let origin = origin.clone();
        let data = self.with_warnings(|renderer, warnings| match &origin {
            Origin::Model(path) => read_model(renderer.content(), path, warnings),
            Origin::Material(path) => read_material(renderer.content(), path, warnings),
        })?;
        for shader in data.materials.iter().filter_map(|material| material.shader.as_ref()) {
            self.world.frame.shaders.read(shader)?;
        }
        self.world.frame.loaded[index].sources.clone_from(&data.sources);
        Ok(self.scene_mut().reload_model(model, data)?)
    }

    fn reload_pipeline(&mut self, index: usize) -> Result<(), Error> {
        let Some(origin) = self.pipelines[index].origin.clone() else { return Ok(()) };
        self.world.frame.shaders.retry_failures();
        let data = self.read_pipeline(&origin)?;
        let old = &self.pipelines[index];
        // A stage that the host switched stays as the host left it.
        let switched = |id: &str| {
            old.data.stages.iter().zip(&old.switches).find(|(stage, on)| stage.id == id && stage.enabled != **on)
        };
        let switches =
            data.stages.iter().map(|stage| switched(&stage.id).map_or(stage.enabled, |(_, on)| *on)).collect();
        self.pipelines[index] = Pipeline { data, origin: Some(origin), switches };
        Ok(())
    }

    fn with_warnings<T>(&mut self, read: impl FnOnce(&Self, &mut Diagnostics) -> T) -> T {
        let mut warnings = Diagnostics::default();
        let value = read(self, &mut warnings);
        warnings.into_iter().for_each(|warning| self.world.frame.report(warning));
        value
    }

    /// A file by its own path or, failing that, by a content path.
    fn locate(&self, path: &Path) -> Result<Located, Diagnostic> {
        self.content().open(path).or_else(|problem| match (problem.id, path.to_str()) {
            ("missing-file", Some(name)) if path.is_relative() => self.content().find(name),
            _ => Err(problem),
        })
    }

    fn loaded_pipeline(&self, origin: &str) -> Option<PipelineId> {
        let index = self.pipelines.iter().position(|pipeline| pipeline.origin.as_deref() == Some(origin))?;
        Some(PipelineId { renderer: self.serial, index: index as u32 })
    }

    fn keep_pipeline(&mut self, data: PipelineData, origin: Option<String>) -> PipelineId {
        self.pipelines.push(Pipeline {
            switches: data.stages.iter().map(|stage| stage.enabled).collect(),
            data,
            origin,
        });
        PipelineId { renderer: self.serial, index: self.pipelines.len() as u32 - 1 }
    }

    fn read_pipeline(&mut self, name: &str) -> Result<PipelineData, Error> {
        // Stock pipelines have a folder of their own, so that a Horde3D content root does not replace them.
        let stock = |path: &str| Some(path.strip_prefix("stagelight/")?.strip_suffix(".pipeline.xml")?.to_owned());
        let names: Vec<String> = self.content().built_ins().filter_map(|(path, _)| stock(path)).collect();
        let file = match names.iter().find(|known| known.eq_ignore_ascii_case(name)) {
            Some(name) => self.content().find(&format!("stagelight/{name}.pipeline.xml"))?,
            None if !name.contains(['.', '/', '\\']) => self.locate(name.as_ref()).map_err(|_| {
                let message = format!("there is no pipeline \"{name}\"; the stock ones are {}", names.join(", "));
                Diagnostic::error("unknown-pipeline", message).suggest(name, names.iter().map(String::as_str))
            })?,
            None => self.locate(name.as_ref())?,
        };
        if let Some(folder) = file.path.as_deref().and_then(Path::parent) {
            self.world.frame.shaders.sources.content.add_root(if folder.as_os_str().is_empty() {
                ".".as_ref()
            } else {
                folder
            });
        }
        let mut problems = Diagnostics::default();
        let data = read_pipeline(self.content(), &file, &mut problems);
        self.vet_pipeline(data, problems)
    }
}
