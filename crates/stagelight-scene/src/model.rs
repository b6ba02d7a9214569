//! Models: a file's resources, and the nodes that each instance copies.

use std::path::PathBuf;
use std::sync::Arc;

use glam::Affine3A;
use rustc_hash::{FxHashMap, FxHashSet};
use stagelight_assets::{MaterialData, ModelData, SkinData, TextureSlot};

use crate::checked_model::CheckedModel;
use crate::error::{Result, SceneError};
use crate::template_node::TemplateNode;
use crate::{ClipId, Material, MaterialId, MeshId, ModelId, NodeId, Scene, TextureId};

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
    textures: Vec<TextureId>,
    clips: Vec<ClipId>,
    pub variants: Vec<String>,
}

pub(crate) struct Model {
    pub template: Arc<Template>,
    pub instances: FxHashSet<NodeId>,
}

/// For each new name, the old item of that name and rank.
fn match_names<'a>(
    old: impl DoubleEndedIterator<Item = &'a str> + ExactSizeIterator,
    new: impl Iterator<Item = &'a str>,
) -> Vec<Option<usize>> {
    let mut by_name = FxHashMap::<_, Vec<_>>::default();
    old.enumerate().rev().for_each(|(index, name)| by_name.entry(name).or_default().push(index));
    new.map(|name| by_name.get_mut(name)?.pop()).collect()
}

fn to_material(data: MaterialData, textures: &[TextureId]) -> Material {
    let MaterialData { name, source, shader, class, flags, uniforms, alpha, double_sided, places, .. } = data;
    let to_slot = |(name, from): (String, TextureSlot<usize>)| {
        let mut slot = TextureSlot::new(textures[from.texture]);
        (slot.sampler, slot.srgb, slot.uv_set, slot.transform) = (from.sampler, from.srgb, from.uv_set, from.transform);
        (name, slot)
    };
    let textures = data.textures.into_iter().map(to_slot).collect();
    Material { name, source, shader, class, flags, uniforms, textures, link: None, alpha, double_sided, places }
}

impl Scene {
    /// Adds a model's resources. Nothing is drawn until it is [instantiated](Self::instantiate).
    /// A material or texture whose `source` file an earlier model brought is shared with that model.
    pub fn add_model(&mut self, model: ModelData) -> Result<ModelId> {
        Ok(self.add_checked_model(CheckedModel::new(model)?))
    }

    #[doc(hidden)]
    pub fn add_checked_model(&mut self, model: CheckedModel) -> ModelId {
        let template = Arc::new(self.load_template(model, None));
        self.models.insert(Model { template, instances: FxHashSet::default() })
    }

    /// Gives a model new data and updates its instances, which keep their root, placement and playback.
    /// Nodes, resources and clips that keep their names keep their handles. If the data is refused, nothing changes.
    pub fn reload_model(&mut self, id: ModelId, model: ModelData) -> Result {
        self.models.get(id)?;
        self.store_checked_model(id, CheckedModel::new(model)?, true)
    }

    /// Unless it `reloads`, the old data was a placeholder: nothing of it is kept, and shared files are left alone.
    #[doc(hidden)]
    pub fn store_checked_model(&mut self, id: ModelId, model: CheckedModel, reloads: bool) -> Result {
        let old = self.models.get(id)?.template.clone();
        let new = Arc::new(self.load_template(model, Some(&*old).filter(|_| reloads)));
        self.models[id].template = new.clone();
        let kept = if reloads { &old.nodes[..] } else { &[] };
        let matches = match_names(kept.iter().map(|n| &*n.name), new.nodes.iter().map(|n| &*n.name));
        let mut roots: Vec<_> = self.models[id].instances.iter().copied().collect();
        roots.sort_unstable();
        for root in roots {
            self.sync_instance(root, &old, &matches)?;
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
        let CheckedModel { data, meshes, clips } = model;
        let (reloading, nothing) = (old.is_some(), Template::default());
        let old = old.unwrap_or(&nothing);
        let ModelData { name, sources, nodes, materials, textures, skins, variants, .. } = data;
        let nodes = nodes.into_iter().map(TemplateNode::new).collect();
        let mut new = Template { name, sources, nodes, variants, ..Template::default() };

        let matches =
            match_names(old.meshes.iter().map(|&id| &*self.meshes[id].data.name), meshes.iter().map(|m| &*m.data.name));
        for (mesh, earlier) in meshes.into_iter().zip(matches) {
            let id = match earlier.map(|index| old.meshes[index]) {
                Some(id) => {
                    self.store_mesh(id, mesh);
                    id
                }
                None => self.insert_mesh(mesh),
            };
            self.meshes[id].holds += 1;
            new.meshes.push(id);
        }

        let old_names = old.textures.iter().map(|&id| &*self.textures[id].data.name);
        let matches = match_names(old_names, textures.iter().map(|texture| &*texture.name));
        for (texture, earlier) in textures.into_iter().zip(matches) {
            let source = texture.source.clone();
            let own = earlier.map(|index| old.textures[index]).filter(|&id| self.textures[id].data.source.is_none());
            let id = match source.as_ref().map_or(own, |source| self.shared_textures.get(source).copied()) {
                Some(id) if reloading => {
                    self.store_texture(id, texture);
                    id
                }
                Some(id) => id,
                None => self.insert_texture(texture),
            };
            self.shared_textures.extend(source.map(|source| (source, id)));
            self.textures[id].holds += 1;
            new.textures.push(id);
        }

        self.load_materials(materials, reloading, old, &mut new);

        let matches = match_names(old.clips.iter().map(|&id| &*self.clips[id].name), clips.iter().map(|c| &*c.name));
        for (clip, earlier) in clips.into_iter().zip(matches) {
            let id = match earlier.map(|index| old.clips[index]) {
                Some(id) => {
                    self.clips[id].holds = std::mem::replace(&mut self.clips[id], clip).holds;
                    id
                }
                None => self.clips.insert(clip),
            };
            self.clips[id].holds += 1;
            new.clips.push(id);
        }

        self.load_skins(skins, &mut new);
        new
    }

    fn load_materials(&mut self, materials: Vec<MaterialData>, reloading: bool, old: &Template, new: &mut Template) {
        let old_names = old.materials.iter().map(|&id| &*self.materials[id].data.name);
        let matches = match_names(old_names, materials.iter().map(|material| &*material.name));
        let mut links = Vec::new();
        for (data, earlier) in materials.into_iter().zip(matches) {
            let (source, link) = (data.source.clone(), data.link);
            let own = earlier.map(|index| old.materials[index]).filter(|&id| self.materials[id].data.source.is_none());
            let known = source.as_ref().map_or(own, |source| self.shared_materials.get(source).copied());
            let id = match known {
                Some(id) if reloading => {
                    self.store_material(id, to_material(data, &new.textures));
                    id
                }
                Some(id) => id,
                None => self.insert_material(to_material(data, &new.textures)),
            };
            links.extend(link.filter(|_| reloading || known.is_none()).map(|link| (id, link)));
            self.shared_materials.extend(source.map(|source| (source, id)));
            self.materials[id].holds += 1;
            new.materials.push(id);
        }
        for (id, link) in links {
            // A link that would close a ring is refused and left out, so every chain has an end.
            self.edit_material(id, |material| material.link = Some(new.materials[link])).ok();
        }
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
        template.materials.iter().for_each(|&id| self.materials[id].holds -= 1);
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
