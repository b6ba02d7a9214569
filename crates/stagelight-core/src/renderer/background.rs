//! Loads that do not hold up a frame.

use std::path::Path;

use glam::{Vec3, Vec4};
use stagelight_assets::{MaterialData, ModelData, NodeData, PBR_SHADER, PartData};
use stagelight_scene::{ModelId, TextureId, shapes};

use super::Renderer;
use crate::load::{Asset, Loaded, Origin};
use crate::store::placeholder_texture;
use crate::{Error, LoadState};

impl Renderer {
    /// Starts to load a glTF file or a Horde3D scene, and returns its handle at once.
    ///
    /// Worker threads read, decode and pack it, and each frame uploads as much as the setting `upload_budget` allows.
    /// Meanwhile the handle holds the [placeholder](Self::set_placeholder), and can be instantiated. At the end of the
    /// frame that uploads the last byte, the model takes the placeholder's place in every instance, and
    /// [`model_state`](Self::model_state) says so: that is the time to play its clips. Thousands of nodes take some
    /// frames more, as they come [gradually](stagelight_scene::Scene::instantiate_gradually).
    ///
    /// To cancel the load, [remove the model](stagelight_scene::Scene::remove_model). A file that is refused gives
    /// [`LoadState::Failed`], and its errors also come once from [`take_diagnostics`](Self::take_diagnostics).
    pub fn load_model_in_background(&mut self, path: impl AsRef<Path>) -> Result<ModelId, Error> {
        let mut placeholder = self.placeholder.clone().unwrap_or_else(grey_cube);
        placeholder.name = path.as_ref().display().to_string();
        let model = self.scene_mut().add_model(placeholder)?;
        self.start_first_load(Asset::Model(model), Origin::Model(path.as_ref().into()));
        Ok(model)
    }

    /// Starts to load an image from a file or a content path, as
    /// [`load_model_in_background`](Self::load_model_in_background) does a model. Until it is in, materials draw with
    /// their shader's default in its place.
    ///
    /// `srgb` says whether it holds colour, and not data such as normals. A slot that reads it the other way still
    /// can, at the cost of an upload when it is first drawn.
    pub fn load_texture_in_background(&mut self, path: impl AsRef<Path>, srgb: bool) -> Result<TextureId, Error> {
        let texture = self.scene_mut().add_texture(placeholder_texture())?;
        let origin = Origin::Texture { path: path.as_ref().into(), encodings: [!srgb, srgb], mips: true };
        self.start_first_load(Asset::Texture(texture), origin);
        Ok(texture)
    }

    fn start_first_load(&mut self, asset: Asset, origin: Origin) {
        let (frame, sources) = (&mut self.world.frame, vec![origin.path().into()]);
        frame.remember(Loaded { asset, origin: origin.clone(), sources, failure: None, is_placeholder: true });
        frame.start_load(asset, origin, false);
    }

    /// Sets what later background loads show until they are in. It is a grey cube of one metre unless this is called;
    /// `ModelData::default()` shows nothing.
    pub fn set_placeholder(&mut self, model: ModelData) {
        self.placeholder = Some(model);
    }

    /// How far a model's latest load or reload has got. One that was not loaded in the background is ready.
    pub fn model_state(&self, id: ModelId) -> Result<LoadState, Error> {
        self.scene().model_sources(id)?;
        match self.world.frame.loads.state(Asset::Model(id)) {
            LoadState::Ready if self.scene().is_placing(id) => Ok(LoadState::Loading(0.99)),
            state => Ok(state),
        }
    }

    /// How far a texture's latest load or reload has got.
    pub fn texture_state(&self, id: TextureId) -> Result<LoadState, Error> {
        self.scene().texture(id)?;
        Ok(self.world.frame.loads.state(Asset::Texture(id)))
    }

    /// Does one frame's share of the background loads, for a host that is drawing no frames, as on a loading screen
    /// of its own. It never waits for a worker. The next frame, if there is one, then leaves its share out.
    pub fn advance_loads(&mut self) -> Result<(), Error> {
        let gpu = self.gpu().clone();
        gpu.check()?;
        self.scene_mut().finish_placing();
        let caught = gpu.catch(|| self.spend_budgets());
        self.note_fault(caught.err()).map(drop)
    }

    pub(super) fn spend_budgets(&mut self) {
        let frame = &mut self.world.frame;
        let milliseconds = frame.settings.number(self.settings.job_budget).unwrap_or_default();
        crate::workers::run_queued(std::time::Duration::from_secs_f32(milliseconds / 1e3));
        let mebibytes = frame.settings.number(self.settings.upload_budget).unwrap_or_default();
        frame.advance_loads(Some((mebibytes * (1 << 20) as f32) as usize));
    }
}

fn grey_cube() -> ModelData {
    let (mut model, mut node, mut grey) = (ModelData::default(), NodeData::default(), MaterialData::default());
    (grey.name, grey.shader) = ("placeholder".into(), Some(PBR_SHADER.into()));
    let values = [("base_color", Vec4::new(0.5, 0.5, 0.5, 1.0)), ("metallic", Vec4::ZERO), ("roughness", Vec4::ONE)];
    grey.uniforms = values.map(|(name, value)| (name.into(), value)).into();
    node.parts.push(PartData::default());
    (model.nodes, model.meshes, model.materials) = (vec![node], vec![shapes::cube(Vec3::ONE)], vec![grey]);
    model
}
