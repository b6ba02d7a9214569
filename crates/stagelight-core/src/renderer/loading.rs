//! Brings files into the renderer.

use std::path::{Path, PathBuf};

use stagelight_assets::pipeline::{PipelineData, read_pipeline};
use stagelight_assets::{ClipData, Content, Diagnostic, Diagnostics, Located, read_clip, read_texture};
use stagelight_scene::{CameraId, ClipId, MaterialId, ModelId, TextureId};

use super::{Pipeline, PipelineId, Renderer};
use crate::Error;
use crate::load::Origin;

impl Renderer {
    /// Loads a glTF file or a Horde3D scene, by its own path or a content path.
    /// [`Scene::instantiate`](stagelight_scene::Scene::instantiate) then places it, any number of times. Warnings go to
    /// [`take_diagnostics`](Self::take_diagnostics).
    pub fn load_model(&mut self, path: impl AsRef<Path>) -> Result<ModelId, Error> {
        Ok(self.world.frame.load_now(Origin::Model(path.as_ref().into())).map_err(|(problems, _)| problems)?)
    }

    /// Loads the material file at a content path, once however often it is asked for.
    pub fn load_material(&mut self, path: &str) -> Result<MaterialId, Error> {
        Ok(self.world.frame.load_material(path)?)
    }

    /// Loads an image from a file, or from a content path.
    pub fn load_texture(&mut self, path: impl AsRef<Path>) -> Result<TextureId, Error> {
        let data = read_texture(&self.content().locate(path.as_ref())?, &self.content().limits)?;
        Ok(self.scene_mut().add_texture(data)?)
    }

    /// Loads a Horde3D `.anim`, or a glTF file's first clip, from a file or a content path. It plays on any model with
    /// the same rig, by its nodes' names.
    pub fn load_clip(&mut self, path: impl AsRef<Path>) -> Result<ClipId, Error> {
        self.load_clip_from(path.as_ref(), None)
    }

    /// As [`load_clip`](Self::load_clip), for a glTF file's clip of this name. Each call reads the whole file: for many
    /// of its clips, [load it as a model](Self::load_model), whose clips play on other models too.
    pub fn load_named_clip(&mut self, path: impl AsRef<Path>, name: &str) -> Result<ClipId, Error> {
        self.load_clip_from(path.as_ref(), Some(name))
    }

    fn load_clip_from(&mut self, path: &Path, name: Option<&str>) -> Result<ClipId, Error> {
        let file = self.content().locate(path)?;
        let data = self.read_clip(&file, name)?;
        let clip = self.scene_mut().add_clip(data)?;
        self.clips.retain(|(id, ..)| self.world.frame.scene.clip_name(*id).is_ok());
        self.clips.extend(file.path.map(|source| (clip, source, name.map(String::from))));
        Ok(clip)
    }

    pub(super) fn read_clip(&mut self, file: &Located, name: Option<&str>) -> Result<ClipData, Error> {
        let mut warnings = Diagnostics::default();
        let data = read_clip(self.content(), file, name, &mut warnings);
        for warning in warnings {
            self.world.frame.report(warning);
        }
        Ok(data?)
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
        let (data, sources) = self.read_pipeline(&origin);
        Ok(self.keep_pipeline(data?, Some(origin.into()), sources))
    }

    /// Adds a pipeline that was built in code.
    pub fn add_pipeline(&mut self, data: PipelineData) -> Result<PipelineId, Error> {
        let mut problems = Diagnostics::default();
        data.validate(&mut problems);
        let data = self.vet_pipeline(data, problems)?;
        Ok(self.keep_pipeline(data, None, Vec::new()))
    }

    /// The pipeline that draws a view of this camera unless the view names one.
    pub fn pipeline_for(&mut self, camera: CameraId) -> Result<PipelineId, Error> {
        let name = self.scene().camera(camera)?.pipeline.as_deref().unwrap_or("forward");
        match self.default_pipeline.or_else(|| self.loaded_pipeline(name)) {
            Some(known) => Ok(known),
            None => self.load_pipeline(PathBuf::from(name)),
        }
    }

    fn loaded_pipeline(&self, origin: &str) -> Option<PipelineId> {
        let index = self.pipelines.iter().position(|pipeline| pipeline.origin.as_deref() == Some(origin))?;
        Some(PipelineId { renderer: self.serial, index: index as u32 })
    }

    fn keep_pipeline(&mut self, data: PipelineData, origin: Option<String>, sources: Vec<PathBuf>) -> PipelineId {
        let switches = data.stages.iter().map(|stage| stage.enabled).collect();
        self.pipelines.push(Pipeline { data, origin, sources, stale: false, switches });
        PipelineId { renderer: self.serial, index: self.pipelines.len() as u32 - 1 }
    }

    /// Also returns every file that it tried.
    pub(super) fn read_pipeline(&mut self, name: &str) -> (Result<PipelineData, Error>, Vec<PathBuf>) {
        let (file, mut sources) = self.content().trace(|content| find_pipeline(content, name));
        let data = file.map_err(Error::from).and_then(|file| {
            let folder = file.path.as_deref().and_then(Path::parent);
            let folder = folder.map(|folder| if folder.as_os_str().is_empty() { ".".as_ref() } else { folder });
            if let Some(folder) = folder.filter(|folder| !self.content().roots().iter().any(|root| root == folder)) {
                self.edit_content(|content| content.add_root(folder));
            }
            let mut problems = Diagnostics::default();
            let (data, included) = self.content().trace(|content| read_pipeline(content, &file, &mut problems));
            sources.extend(included);
            self.vet_pipeline(data, problems)
        });
        (data, sources)
    }
}

fn find_pipeline(content: &Content, name: &str) -> Result<Located, Diagnostic> {
    // Stock pipelines have a folder of their own, so that a Horde3D content root does not replace them.
    let names =
        content.built_ins().filter_map(|(path, _)| path.strip_prefix("stagelight/")?.strip_suffix(".pipeline.xml"));
    let names: Vec<&str> = names.collect();
    match names.iter().find(|known| known.eq_ignore_ascii_case(name)) {
        Some(name) => content.find(&format!("stagelight/{name}.pipeline.xml")),
        None if !name.contains(['.', '/', '\\']) => content.locate(name.as_ref()).map_err(|_| {
            let message = format!("there is no pipeline \"{name}\"; the stock ones are {}", names.join(", "));
            Diagnostic::error("unknown-pipeline", message).suggest(name, names.iter().copied())
        }),
        None => content.locate(name.as_ref()),
    }
}
