//! Skins, for the nodes whose meshes have joints.

use glam::Mat4;
use rustc_hash::FxHashMap;

use super::json::Skin;
use super::nodes::Layout;
use super::{Gltf, Result, broken, within};
use crate::{ModelData, SkinData};

pub(super) fn read(file: &Gltf, layout: &Layout, model: &mut ModelData) -> Result<()> {
    let ModelData { nodes, meshes, skins, .. } = model;
    let highest_joints: Vec<_> = meshes.iter().map(|mesh| mesh.joints.iter().flatten().flatten().max()).collect();
    // Exporters often repeat one skin for each mesh that uses it.
    let mut known = FxHashMap::default();
    let mut places = vec![None; file.doc.skins.len()];
    for (node, &index) in nodes.iter_mut().zip(&layout.order) {
        let highest_joint = node.parts.iter().filter_map(|part| highest_joints[part.mesh]).max();
        let Some((skin, &highest_joint)) = file.doc.nodes[index].skin.zip(highest_joint) else { continue };
        let source = &file.doc.skins[skin.get()];
        if usize::from(highest_joint) >= source.joints.len() {
            let count = source.joints.len();
            return Err(broken(format!(
                "node {index}: its mesh uses joint {highest_joint}, but skin {skin} has {count}"
            )));
        }
        if places[skin.get()].is_none() {
            let place = *known.entry((&source.joints, source.inverse_bind_matrices)).or_insert(skins.len());
            if place == skins.len() {
                skins.push(read_skin(file, layout, source).map_err(within("skin", skin))?);
            }
            places[skin.get()] = Some(place);
        }
        node.skin = places[skin.get()];
    }
    Ok(())
}

fn read_skin(file: &Gltf, layout: &Layout, skin: &Skin) -> Result<SkinData> {
    let count = skin.joints.len();
    let inverse_binds = match skin.inverse_bind_matrices {
        Some(accessor) => {
            let matrices = file.elements(accessor)?;
            if matrices.count < count {
                return Err(broken(format!("it has {count} joints but {} inverse bind matrices", matrices.count)));
            }
            matrices.select(file.job, 0..count)?.floats(file.job)?.iter().map(Mat4::from_cols_array).collect()
        }
        None => file.job.spend(count, size_of::<Mat4>()).map(|()| vec![Mat4::IDENTITY; count])?,
    };
    if let Some(joint) = inverse_binds.iter().position(|matrix| !matrix.is_finite()) {
        return Err(broken(format!("the inverse bind matrix of its joint {joint} is not made of finite numbers")));
    }
    let joints = skin.joints.iter().map(|&joint| layout.place_of(joint)).collect();
    Ok(SkinData { joints, inverse_binds, relative_to: None })
}
