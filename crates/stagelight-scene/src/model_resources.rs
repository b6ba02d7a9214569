//! A model's meshes, textures, materials and clips: sharing them between models, and following a reload.

use rustc_hash::FxHashMap;
use stagelight_assets::{MaterialData, TextureData, TextureSlot};

use crate::animation::Clip;
use crate::merge::{hash_mesh, merge_material};
use crate::mesh::MeshEntry;
use crate::model::Template;
use crate::{Material, Scene, TextureId};

/// For each new name, the old item of that name and rank.
fn match_names<'a>(
    old: impl DoubleEndedIterator<Item = &'a str> + ExactSizeIterator,
    new: impl Iterator<Item = &'a str>,
) -> Vec<Option<usize>> {
    let mut by_name = FxHashMap::<_, Vec<_>>::default();
    for (index, name) in old.enumerate().rev() {
        by_name.entry(name).or_default().push(index);
    }
    new.map(|name| by_name.get_mut(name)?.pop()).collect()
}

/// With no link.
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
    pub(crate) fn load_meshes(&mut self, meshes: Vec<MeshEntry>, old: &Template, new: &mut Template) {
        let old_names = old.meshes.iter().map(|&id| &*self.meshes[id].data.name);
        let matches = match_names(old_names, meshes.iter().map(|mesh| &*mesh.data.name));
        for (mesh, earlier) in meshes.into_iter().zip(matches) {
            let id = match earlier.map(|index| old.meshes[index]) {
                Some(id) => {
                    if self.meshes[id].unedited_hash.is_none_or(|hash| hash != hash_mesh(&mesh.data)) {
                        self.store_mesh(id, mesh);
                        self.meshes[id].unedited_hash = None;
                    }
                    id
                }
                None => self.insert_mesh(mesh),
            };
            self.meshes[id].holds += 1;
            new.meshes.push(id);
        }
    }

    /// An embedded texture comes with its hash, and one that has a file of its own with none.
    pub(crate) fn load_textures(
        &mut self,
        textures: Vec<(TextureData, Option<u64>)>,
        reloading: bool,
        old: &Template,
        new: &mut Template,
    ) {
        new.texture_names = textures.iter().map(|(texture, _)| texture.name.clone()).collect();
        let matches =
            match_names(old.texture_names.iter().map(|name| &**name), new.texture_names.iter().map(|name| &**name));
        for ((texture, hash), earlier) in textures.into_iter().zip(matches) {
            let id = match hash {
                Some(hash) => self.load_embedded_texture(texture, hash, earlier.map(|index| old.textures[index])),
                None => self.load_texture_file(texture, reloading),
            };
            self.textures[id].holds += 1;
            self.textures[id].models += 1;
            new.textures.push(id);
        }
    }

    fn load_texture_file(&mut self, texture: TextureData, reloading: bool) -> TextureId {
        let source = texture.source.clone().unwrap_or_default();
        let Some(&id) = self.shared_textures.get(&source) else {
            let id = self.insert_texture(texture);
            self.shared_textures.insert(source, id);
            return id;
        };
        if reloading {
            self.store_reloaded_texture(id, texture);
        }
        id
    }

    fn load_embedded_texture(&mut self, mut texture: TextureData, hash: u64, earlier: Option<TextureId>) -> TextureId {
        let earlier = earlier.filter(|&id| self.textures[id].data.source.is_none());
        if let Some(id) = earlier.filter(|&id| self.textures[id].file_hash == Some(hash)) {
            return id;
        }
        // Another model that has the same texels must keep them.
        let id = if let Some(id) = earlier.filter(|&id| self.textures[id].models == 1) {
            self.store_texture(id, texture);
            id
        } else {
            if let Some(&twin) = self.embedded_textures.get(&hash).filter(|&&id| !self.textures[id].edited) {
                let name = std::mem::replace(&mut texture.name, self.textures[twin].data.name.clone());
                if self.textures[twin].data == texture {
                    return twin;
                }
                texture.name = name;
            }
            self.insert_texture(texture)
        };
        self.unlist_embedded_texture(id);
        (self.textures[id].file_hash, self.textures[id].edited) = (Some(hash), false);
        self.embedded_textures.insert(hash, id);
        id
    }

    pub(crate) fn unlist_embedded_texture(&mut self, id: TextureId) {
        if let Some(hash) = self.textures[id].file_hash.filter(|hash| self.embedded_textures.get(hash) == Some(&id)) {
            self.embedded_textures.remove(&hash);
        }
    }

    pub(crate) fn load_materials(
        &mut self,
        materials: Vec<MaterialData>,
        reloading: bool,
        old: &Template,
        new: &mut Template,
    ) {
        let old_names = old.materials.iter().map(|&id| &*self.materials[id].as_read().name);
        let matches = match_names(old_names, materials.iter().map(|material| &*material.name));
        let mut read = Vec::new();
        for (data, earlier) in materials.into_iter().zip(matches) {
            let (source, link) = (data.source.clone(), data.link);
            let own = earlier.map(|index| old.materials[index]).filter(|&id| self.materials[id].data.source.is_none());
            let known = source.as_ref().map_or(own, |source| self.shared_materials.get(source).copied());
            let material = to_material(data, &new.textures);
            let id = known.unwrap_or_else(|| self.insert_material(material.clone()));
            if reloading || known.is_none() {
                read.push((id, material, link));
            }
            self.shared_materials.extend(source.map(|source| (source, id)));
            self.materials[id].holds += 1;
            new.materials.push(id);
        }
        // Links are set last, so that none is checked against one that this reading removes.
        let mut links = Vec::new();
        for (id, mut material, link) in read {
            material.link = link.map(|link| new.materials[link]);
            let entry = &mut self.materials[id];
            let mut merged = merge_material(entry.data.clone(), entry.as_read(), &material);
            entry.from_file = Some(Box::new(material));
            if merged.link != entry.data.link {
                links.push((id, merged.link.take()));
            }
            self.store_material(id, merged);
        }
        for (id, link) in links {
            // A link that would close a ring is refused and left out, so every chain has an end.
            self.edit_material(id, |material| material.link = link).ok();
        }
    }

    pub(crate) fn load_clips(&mut self, clips: Vec<Clip>, old: &Template, new: &mut Template) {
        let matches = match_names(old.clips.iter().map(|&id| &*self.clips[id].name), clips.iter().map(|c| &*c.name));
        for (clip, earlier) in clips.into_iter().zip(matches) {
            let id = match earlier.map(|index| old.clips[index]) {
                Some(id) => {
                    self.clips[id].replace(clip);
                    id
                }
                None => self.clips.insert(clip),
            };
            self.clips[id].holds += 1;
            new.clips.push(id);
        }
    }
}
