//! The scene itself. Each sibling module adds the methods for one kind of thing in it.

use std::any::TypeId;
use std::path::PathBuf;

use rustc_hash::FxHashMap;

use crate::animation::{Animator, Clip};
use crate::attachment::AttachmentEntry;
use crate::batches::Batches;
use crate::changes::Changes;
use crate::deform::DeformPool;
use crate::handle::{AnimatorId, Pool};
use crate::index::SpatialIndex;
use crate::light::LightEntry;
use crate::material::MaterialEntry;
use crate::mesh::MeshEntry;
use crate::model::Model;
use crate::object::ObjectTable;
use crate::skin::Skins;
use crate::stale_objects::StaleObjects;
use crate::texture::TextureEntry;
use crate::tree::Tree;
use crate::{AnimationEvent, Camera, CameraId, ClipId, LightId, MaterialId, MeshId, ModelId, NodeId, TextureId};

/// Everything that can be drawn, with the resources that it uses.
#[derive(Default)]
pub struct Scene {
    pub(crate) tree: Tree,
    pub(crate) objects: ObjectTable,
    pub(crate) meshes: Pool<MeshId, MeshEntry>,
    pub(crate) textures: Pool<TextureId, TextureEntry>,
    pub(crate) materials: Pool<MaterialId, MaterialEntry>,
    pub(crate) lights: Pool<LightId, LightEntry>,
    /// The directional ones, in the pool's order.
    pub(crate) directional: Vec<LightId>,
    pub(crate) cameras: Pool<CameraId, (NodeId, Camera)>,
    pub(crate) camera_order: Vec<CameraId>,
    pub(crate) models: Pool<ModelId, Model>,
    pub(crate) placing: std::collections::VecDeque<crate::instance_sync::Placing>,
    pub(crate) shared_textures: FxHashMap<PathBuf, TextureId>,
    /// Models' embedded textures, by the hash of their texels.
    pub(crate) embedded_textures: FxHashMap<u64, TextureId>,
    pub(crate) shared_materials: FxHashMap<PathBuf, MaterialId>,
    pub(crate) clips: Pool<ClipId, Clip>,
    pub(crate) animators: Pool<AnimatorId, Animator>,
    pub(crate) animation_events: Vec<AnimationEvent>,
    /// Set when something that poses are blended from has changed.
    pub(crate) poses_stale: bool,
    pub(crate) skins: Skins,
    pub(crate) deform: DeformPool,
    pub(crate) attachments: FxHashMap<TypeId, Vec<AttachmentEntry>>,
    pub(crate) attachment_revision: u64,
    pub(crate) parent_revision: u64,
    pub(crate) batches: Batches,
    pub(crate) index: SpatialIndex,
    pub(crate) stale_objects: StaleObjects,
    pub(crate) changes: Changes,
    /// Materials whose users' shadows the next update reports as changed.
    pub(crate) edited_materials: Vec<MaterialId>,
    /// Those whose shadows change with the clock, and the clock at the last update.
    pub(crate) animated_materials: Vec<MaterialId>,
    pub(crate) updated_at: f64,
    /// Counts changes to shadows.
    pub(crate) shadow_revision: u64,
    /// That count when every shadow was last marked as changed.
    pub(crate) all_shadows_revision: u64,
    pub(crate) time: f64,
    gamma_space: bool,
}

impl Scene {
    /// An empty scene.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether the content is lit on gamma values and shown unencoded, as Horde3D's is.
    pub fn gamma_space(&self) -> bool {
        self.gamma_space
    }

    /// Sets [`gamma_space`](Self::gamma_space). Adding a model never changes it.
    pub fn set_gamma_space(&mut self, gamma_space: bool) {
        self.gamma_space = gamma_space;
    }
}

impl std::fmt::Debug for Scene {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Scene")
            .field("nodes", &self.node_count())
            .field("objects", &self.object_count())
            .field("lights", &self.lights.len())
            .finish_non_exhaustive()
    }
}
