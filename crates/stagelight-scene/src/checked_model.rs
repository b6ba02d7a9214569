//! The part of adding a model that needs no scene, and so can be done on any thread.

use std::sync::Arc;

use glam::Mat4;
use stagelight_assets::{ChannelTarget, ClipData, MaterialData, MeshData, ModelData, NodeData, SkinData, TextureData};

use crate::animation::Clip;
use crate::camera::check_projection;
use crate::error::{Result, SceneError, finite, require};
use crate::light::check_light;
use crate::material::check_values;
use crate::merge::hash_texture;
use crate::mesh::{MeshEntry, check_mesh};
use crate::texture::check_texture;
use crate::tree::to_parts;

/// A model that a scene will accept, with its meshes measured and its clips built.
pub struct CheckedModel {
    /// Less its meshes and clips.
    pub(crate) data: ModelData,
    pub(crate) meshes: Vec<MeshEntry>,
    pub(crate) clips: Vec<Clip>,
    /// By texture; `None` for one that has a file of its own.
    pub(crate) texture_hashes: Vec<Option<u64>>,
}

impl CheckedModel {
    /// Checks a model.
    pub fn new(mut data: ModelData) -> Result<Self> {
        let clips = check_model(&data)?;
        data.clips.clear();
        let meshes = data.meshes.drain(..).map(MeshEntry::new).collect();
        let hash = |texture: &TextureData| texture.source.is_none().then(|| hash_texture(texture));
        let texture_hashes = data.textures.iter().map(hash).collect();
        Ok(Self { data, meshes, clips, texture_hashes })
    }

    /// Its meshes, as a scene will hold them.
    pub fn meshes(&self) -> impl Iterator<Item = &MeshData> {
        self.meshes.iter().map(|entry| &*entry.data)
    }

    /// Its materials.
    pub fn materials(&self) -> &[MaterialData] {
        &self.data.materials
    }

    /// Its textures.
    pub fn textures(&self) -> &[TextureData] {
        &self.data.textures
    }
}

fn check_node(model: &ModelData, index: usize, node: &NodeData) -> Result {
    let within = |index: Option<usize>, count: usize| index.is_none_or(|index| index < count);
    require!(within(node.parent, index), "its parent must come before it");
    to_parts(&node.transform)?;
    finite(node.morph_weights.iter().all(|weight| weight.is_finite()), "morph weight")?;
    let part_materials = node.parts.iter().flat_map(|part| part.variants.iter().map(|v| v.1).chain([part.material]));
    let attached = node.attachments.iter().flat_map(|attachment| attachment.materials.iter().copied());
    let mut materials = part_materials.chain(attached).chain(node.light_material);
    require!(materials.all(|material| material < model.materials.len()), "it names a material that is not there");
    require!(node.parts.iter().all(|part| part.mesh < model.meshes.len()), "it names a mesh that is not there");
    require!(within(node.skin, model.skins.len()), "it names a skin that is not there");
    if let Some(range) = node.distance_range {
        require!(range.origin < model.nodes.len(), "its distance range names a node that is not there");
        require!(!range.near.is_nan() && !range.far.is_nan(), "its distance range holds a NaN");
    }
    node.light.iter().try_for_each(check_light)?;
    node.camera.iter().try_for_each(|camera| check_projection(&camera.projection))
}

fn check_material(model: &ModelData, material: &MaterialData) -> Result {
    check_values(&material.uniforms, material.alpha, &material.textures)?;
    let has_textures = material.textures.iter().all(|(_, slot)| slot.texture < model.textures.len());
    require!(has_textures, "it names a texture that is not there");
    require!(material.link.is_none_or(|link| link < model.materials.len()), "it links to a material that is not there");
    Ok(())
}

fn check_skin(model: &ModelData, skin: &SkinData) -> Result {
    finite(skin.inverse_binds.iter().all(Mat4::is_finite), "inverse bind matrix")?;
    let mut nodes = skin.joints.iter().chain([&skin.relative_to]).flatten();
    require!(nodes.all(|&node| node < model.nodes.len()), "it names a node that is not there");
    Ok(())
}

fn check_clip(model: &ModelData, clip: &ClipData) -> Result {
    let is_absent = |target: &_| matches!(target, ChannelTarget::Node(node) if *node >= model.nodes.len());
    require!(!clip.channels.iter().any(|channel| is_absent(&channel.target)), "it names a node that is not there");
    let has_materials = clip.material_channels.iter().all(|channel| channel.material < model.materials.len());
    require!(has_materials, "it names a material that is not there");
    Ok(())
}

/// Checks everything before anything is added, so that a refused model leaves no trace. Returns its clips.
fn check_model(model: &ModelData) -> Result<Vec<Clip>> {
    fn each<T, U>(
        model: &ModelData,
        kind: &str,
        items: &[T],
        check: impl Fn(usize, &T) -> Result<U>,
    ) -> Result<Vec<U>> {
        let place = |index, error| SceneError::Invalid(format!("model {:?}, {kind} {index}: {error}", model.name));
        items.iter().enumerate().map(|(index, item)| check(index, item).map_err(|error| place(index, error))).collect()
    }
    each(model, "mesh", &model.meshes, |_, mesh| check_mesh(mesh))?;
    each(model, "texture", &model.textures, |_, texture| check_texture(texture))?;
    each(model, "material", &model.materials, |_, material| check_material(model, material))?;
    each(model, "skin", &model.skins, |_, skin| check_skin(model, skin))?;
    each(model, "node", &model.nodes, |index, node| check_node(model, index, node))?;
    let named = model.nodes.iter().filter(|_| !model.clips.is_empty());
    let node_names: Arc<[String]> = named.map(|node| node.name.clone()).collect();
    each(model, "clip", &model.clips, |_, clip| {
        check_clip(model, clip).and_then(|()| Clip::new(clip, node_names.clone()))
    })
}
