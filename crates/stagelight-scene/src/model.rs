//! Models: a file's resources, and the nodes that each instance copies.

use std::path::PathBuf;
use std::sync::Arc;

use glam::Affine3A;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use stagelight_assets::{ModelData, SkinData};

use crate::checked_model::CheckedModel;
use crate::error::{Result, SceneError};
use crate::instance_sync::NODES_AN_UPDATE;
use crate::template_node::TemplateNode;
use crate::{ClipId, MaterialId, MeshId, ModelId, NodeId, Scene, TextureId};

pub(crate) struct SkinTemplate {
    pub joints: Vec<Option<usize>>,
    pub inverse_binds: Arc<[Affine3A]>,
    pub relative_to: Option<usize>,
}

/// What an instance is made from. Indices are the file's.
#[derive(Default)]
pub(crate) struct Template {
    pub name: String,
    sources: Vec<PathBuf>,
    pub nodes: Box<[TemplateNode]>,
    pub skins: Vec<SkinTemplate>,
    pub meshes: Vec<MeshId>,
    pub materials: Vec<MaterialId>,
    pub textures: Vec<TextureId>,
    /// A texture that is shared keeps the name that its first model gave it.
    pub texture_names: Vec<String>,
    pub clips: Vec<ClipId>,
    pub variants: Vec<String>,
}

pub(crate) struct Model {
    pub template: Arc<Template>,
    pub instances: FxHashSet<NodeId>,
}

/// For each new node, the old one that it is. Of several with one name, those that stand where they stood are paired
/// first and the rest by rank, so that deleting one barrel from a file does not shift the others.
fn match_nodes(old: &[TemplateNode], new: &[TemplateNode]) -> Vec<Option<usize>> {
    let (mut matches, mut is_taken) = (vec![None; new.len()], vec![false; old.len()]);
    for by_place in [true, false].into_iter().filter(|_| !old.is_empty()) {
        let place = |node: &TemplateNode| by_place.then(|| node.transform.translation.to_array().map(f32::to_bits));
        let mut waiting = FxHashMap::<_, SmallVec<[usize; 1]>>::default();
        for (index, node) in old.iter().enumerate().rev().filter(|(index, _)| !is_taken[*index]) {
            waiting.entry((&*node.name, place(node))).or_default().push(index);
        }
        for (node, found) in new.iter().zip(&mut matches).filter(|(_, found)| found.is_none()) {
            *found = waiting.get_mut(&(&*node.name, place(node))).and_then(SmallVec::pop);
            if let Some(index) = *found {
                is_taken[index] = true;
            }
        }
    }
    matches
}

impl Scene {
    /// Adds a model's resources. Nothing is drawn until it is [instantiated](Self::instantiate).
    /// A material or texture whose `source` file an earlier model brought is shared with that model, and so is an
    /// embedded texture whose texels are the same.
    pub fn add_model(&mut self, model: ModelData) -> Result<ModelId> {
        Ok(self.add_checked_model(CheckedModel::new(model)?))
    }

    #[doc(hidden)]
    pub fn add_checked_model(&mut self, model: CheckedModel) -> ModelId {
        let template = Arc::new(self.load_template(model, None));
        self.models.insert(Model { template, instances: FxHashSet::default() })
    }

    /// Gives a model new data, and applies to its instances and resources only what differs from the old data. All else
    /// stays as the host left it, and what the host removed stays removed.
    /// Nodes, resources and clips that keep their names keep their handles. If the data is refused, nothing changes.
    pub fn reload_model(&mut self, id: ModelId, model: ModelData) -> Result {
        self.models.get(id)?;
        self.store_checked_model(id, CheckedModel::new(model)?, true)
    }

    /// Unless it `reloads`, the old data was a placeholder: nothing of it is kept, and shared files are left alone.
    /// Many nodes then come gradually.
    #[doc(hidden)]
    pub fn store_checked_model(&mut self, id: ModelId, model: CheckedModel, reloads: bool) -> Result {
        let old = self.models.get(id)?.template.clone();
        if self.is_placing(id) {
            self.finish_placing();
        }
        self.release_animated_values();
        let new = Arc::new(self.load_template(model, Some(&*old).filter(|_| reloads)));
        self.models[id].template = new.clone();
        let kept = if reloads { &old.nodes[..] } else { &[] };
        let matches = match_nodes(kept, &new.nodes);
        let mut roots: Vec<_> = self.models[id].instances.iter().copied().collect();
        roots.sort_unstable();
        let is_gradual = !reloads && roots.len() * new.nodes.len() > 4 * NODES_AN_UPDATE;
        for root in roots {
            if !reloads {
                self.inherit_from_placeholder(root, &old);
            }
            self.sync_instance(root, &old, &matches, is_gradual)?;
        }
        self.release_template(&old);
        self.retarget_animators();
        Ok(())
    }

    /// Removes a model that has no instances, with its clips and whichever of its resources nothing else uses.
    pub fn remove_model(&mut self, id: ModelId) -> Result {
        let model = self.models.get(id)?;
        if !model.instances.is_empty() || model.template.clips.iter().any(|&clip| self.is_clip_playing(clip)) {
            return Err(SceneError::InUse("model"));
        }
        let model = self.models.remove(id)?;
        self.release_template(&model.template);
        Ok(())
    }

    fn load_template(&mut self, model: CheckedModel, old: Option<&Template>) -> Template {
        let CheckedModel { data, meshes, clips, texture_hashes } = model;
        let (reloading, nothing) = (old.is_some(), Template::default());
        let old = old.unwrap_or(&nothing);
        let ModelData { name, sources, nodes, materials, textures, skins, variants, .. } = data;
        let nodes = nodes.into_iter().map(TemplateNode::new).collect();
        let mut new = Template { name, sources, nodes, variants, ..Template::default() };
        self.load_meshes(meshes, old, &mut new);
        self.load_textures(textures.into_iter().zip(texture_hashes).collect(), reloading, old, &mut new);
        self.load_materials(materials, reloading, old, &mut new);
        self.load_clips(clips, old, &mut new);
        self.load_skins(skins, &mut new);
        new
    }

    fn load_skins(&self, skins: Vec<SkinData>, new: &mut Template) {
        let mut needed: Vec<_> = skins.iter().map(|skin| skin.joints.len()).collect();
        for (node, skin) in new.nodes.iter().filter_map(|node| Some((node, node.extras().skin?))) {
            let counts = node.parts.iter().map(|part| self.meshes[new.meshes[part.mesh]].joint_count());
            needed[skin] = counts.fold(needed[skin], usize::max);
        }
        for (SkinData { mut joints, inverse_binds, relative_to, .. }, count) in skins.into_iter().zip(needed) {
            // Joints that a mesh names and its skin lacks leave their vertices alone.
            joints.resize(count, None);
            let bind = |joint: usize| inverse_binds.get(joint).map_or(Affine3A::IDENTITY, |&m| Affine3A::from_mat4(m));
            let binds: Arc<[_]> = (0..count).map(bind).collect();
            // A crowd in one file repeats the same matrices; one copy stays in the cache.
            let shared = new.skins.last().map(|skin| skin.inverse_binds.clone()).filter(|last| *last == binds);
            new.skins.push(SkinTemplate { joints, inverse_binds: shared.unwrap_or(binds), relative_to });
        }
    }

    /// Lets go of a template's resources. One that something else still uses refuses removal, and stays.
    fn release_template(&mut self, template: &Template) {
        for &id in &template.clips {
            self.clips[id].holds -= 1;
            if self.clips[id].holds == 0 {
                self.clips.remove(id).ok();
            }
        }
        for &id in &template.meshes {
            self.meshes[id].holds -= 1;
            self.remove_mesh(id).ok();
        }
        for &id in template.materials.iter() {
            self.materials[id].holds -= 1;
        }
        let own: FxHashSet<_> = template.materials.iter().collect();
        for &id in &template.materials {
            let mut next = Some(id);
            while let Some(id) = next.filter(|id| own.contains(id)) {
                let link = self.material(id).ok().and_then(|material| material.link);
                next = self.remove_material(id).ok().and(link);
            }
        }
        for &id in &template.textures {
            self.textures[id].holds -= 1;
            self.textures[id].models -= 1;
            self.remove_texture(id).ok();
        }
    }

    fn template(&self, id: ModelId) -> Result<&Template> {
        Ok(&self.models.get(id)?.template)
    }

    /// Every model, with its name.
    pub fn models(&self) -> impl Iterator<Item = (ModelId, &str)> {
        self.models.iter().map(|(id, model)| (id, &*model.template.name))
    }

    /// The files that a model was read from, the main one first.
    #[doc(hidden)]
    pub fn model_sources(&self, id: ModelId) -> Result<&[PathBuf]> {
        Ok(&self.template(id)?.sources)
    }

    /// A model's meshes, in the order of its data.
    pub fn model_meshes(&self, id: ModelId) -> Result<&[MeshId]> {
        Ok(&self.template(id)?.meshes)
    }

    /// A model's materials, in the order of its data.
    pub fn model_materials(&self, id: ModelId) -> Result<&[MaterialId]> {
        Ok(&self.template(id)?.materials)
    }

    /// A model's textures, in the order of its data.
    pub fn model_textures(&self, id: ModelId) -> Result<&[TextureId]> {
        Ok(&self.template(id)?.textures)
    }

    /// A model's clips, in the order of its data.
    pub fn model_clips(&self, id: ModelId) -> Result<&[ClipId]> {
        Ok(&self.template(id)?.clips)
    }

    /// The names of a model's material variants.
    pub fn model_variants(&self, id: ModelId) -> Result<&[String]> {
        Ok(&self.template(id)?.variants)
    }

    /// A model's first clip of this name.
    pub fn find_clip(&self, model: ModelId, name: &str) -> Option<ClipId> {
        self.model_clips(model).ok()?.iter().copied().find(|&clip| self.clips[clip].name == name)
    }
}
