//! Three-way merges for a reload: what changed between two readings of a file is applied over what the host has done.

use std::hash::{Hash, Hasher};

use bytemuck::cast_slice;
use rustc_hash::FxHasher;
use stagelight_assets::{Light, MeshData, TextureData};

use crate::Material;

/// Gives `live` the file's new value, if that differs from its old one.
pub(crate) fn merge<T: Clone + PartialEq>(live: &mut T, old: &T, new: &T) {
    if old != new {
        live.clone_from(new);
    }
}

macro_rules! merge_fields {
    ($live:ident, $old:ident, $new:ident: $($field:ident),*) => {
        $(merge(&mut $live.$field, &$old.$field, &$new.$field);)*
    };
}

fn merge_named<T: Clone + PartialEq>(live: &mut Vec<(String, T)>, old: &[(String, T)], new: &[(String, T)]) {
    fn value<'a, T>(list: &'a [(String, T)], name: &str) -> Option<&'a T> {
        list.iter().rfind(|(listed, _)| listed == name).map(|(_, value)| value)
    }
    let has_changed = |name: &str| value(old, name) != value(new, name);
    live.retain(|(name, _)| !has_changed(name));
    live.extend(new.iter().filter(|(name, _)| has_changed(name)).cloned());
}

pub(crate) fn merge_material(mut live: Material, old: &Material, new: &Material) -> Material {
    if live == *old {
        return new.clone();
    }
    merge_fields!(live, old, new: name, source, shader, class, link, alpha, double_sided, places);
    merge_named(&mut live.uniforms, &old.uniforms, &new.uniforms);
    merge_named(&mut live.textures, &old.textures, &new.textures);
    live.flags.retain(|flag| new.flags.contains(flag) || !old.flags.contains(flag));
    new.flags.iter().filter(|flag| !old.flags.contains(flag)).fold(live, |live, flag| live.flag(flag))
}

pub(crate) fn merge_light(mut live: Light, old: &Light, new: &Light) -> Light {
    if live == *old {
        return new.clone();
    }
    merge_fields!(live, old, new: kind, color, intensity, range, shadows, baked_only, horde3d);
    live
}

/// Stands for a mesh as its file had it, once the host has edited the only copy.
pub(crate) fn hash_mesh(mesh: &MeshData) -> u64 {
    let mut hasher = FxHasher::default();
    (mesh.topology, &mesh.indices, &mesh.joints).hash(&mut hasher);
    let mut column = |floats: &[u8]| floats.hash(&mut hasher);
    for vectors in [&mesh.positions, &mesh.normals] {
        column(cast_slice(vectors));
    }
    for vectors in [&mesh.tangents, &mesh.colors, &mesh.weights[0], &mesh.weights[1]] {
        column(cast_slice(vectors));
    }
    for uvs in &mesh.uvs {
        column(cast_slice(uvs));
    }
    for offsets in mesh.morph_targets.iter().flat_map(|target| [&target.positions, &target.normals, &target.tangents]) {
        column(cast_slice(offsets));
    }
    for target in &mesh.morph_targets {
        for offsets in [cast_slice(&target.uvs[0]), cast_slice(&target.uvs[1]), cast_slice(&target.colors)] {
            column(offsets);
        }
    }
    hasher.finish()
}

/// Of its texels and their layout, whatever its name.
pub(crate) fn hash_texture(texture: &TextureData) -> u64 {
    let TextureData { width, height, kind, format, levels, generate_mips, .. } = texture;
    let mut hasher = FxHasher::default();
    (width, height, kind, format, levels, generate_mips).hash(&mut hasher);
    hasher.finish()
}
