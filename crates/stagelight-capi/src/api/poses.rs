//! Poses and morph weights from code.
//!
//! Joints are ordinary nodes. What is held here wins over every clip until it is released.

use stagelight::{JointPose, NodeId, Scene};

use super::prelude::*;

/// Holds parts of a node's placement, relative to its parent. A part that is NULL stays as it was, held or not.
#[unsafe(no_mangle)]
pub extern "C" fn sl_pose_hold(
    renderer: sl_renderer,
    node: sl_node,
    position: In<sl_vec3>,
    rotation: In<sl_quat>,
    scale: In<sl_vec3>,
) -> sl_result {
    with(renderer, |host| {
        let [translation, scale] = [position, scale].map(|part| part.optional().map(Vec3::from));
        let pose = JointPose { translation, rotation: rotation.optional().map(Into::into), scale };
        Ok(host.scene().override_joint(NodeId::from_bits(node), pose)?)
    })
}

/// Holds a node at a placement in the world, as a ragdoll gives it. Hold parents before their children.
#[unsafe(no_mangle)]
pub extern "C" fn sl_pose_hold_world(renderer: sl_renderer, node: sl_node, matrix: In<sl_mat4>) -> sl_result {
    with(renderer, |host| {
        Ok(host.scene().override_joint_world(NodeId::from_bits(node), matrix.get("the matrix")?.affine()?)?)
    })
}

/// Holds the morph weights of a node's objects. Missing weights are 0.
#[unsafe(no_mangle)]
pub extern "C" fn sl_pose_hold_weights(
    renderer: sl_renderer,
    node: sl_node,
    weights: In<f32>,
    count: usize,
) -> sl_result {
    with(renderer, |host| {
        Ok(host.scene().override_morph_weights(NodeId::from_bits(node), weights.array(count, "the weights")?)?)
    })
}

/// Holds the weight of the morph target of this name on every node, at or under `top`, that has one. Their other
/// weights are held as they are.
#[unsafe(no_mangle)]
pub extern "C" fn sl_pose_hold_morph(renderer: sl_renderer, top: sl_node, name: Text, weight: f32) -> sl_result {
    with(renderer, |host| {
        let (top, name, scene) = (NodeId::from_bits(top), name.get("the name")?, host.scene());
        let place = |node| Some((node, morph_targets(scene, node).find(|(_, known)| *known == name)?.0));
        let places: Vec<(NodeId, usize)> = scene.subtree(top)?.filter_map(place).collect();
        if places.is_empty() {
            let known = scene.subtree(top)?.flat_map(|node| morph_targets(scene, node)).map(|(_, known)| known);
            return Err(Failure::unknown("morph target", name, known));
        }
        for (node, index) in places {
            let mut weights = scene.morph_weights(node)?.to_vec();
            weights.resize(weights.len().max(index + 1), 0.0);
            weights[index] = weight;
            scene.override_morph_weights(node, &weights)?;
        }
        Ok(())
    })
}

/// The morph weights in force on a node's objects.
#[unsafe(no_mangle)]
pub extern "C" fn sl_pose_get_weights(
    renderer: sl_renderer,
    node: sl_node,
    weights: Out<f32>,
    capacity: usize,
    count: Out<usize>,
) -> sl_result {
    with(renderer, |host| {
        weights.fill(capacity, count, host.scene().morph_weights(NodeId::from_bits(node))?.iter().copied())
    })
}

/// Hands a node and those under it back to their clips, or to their own placements and weights.
#[unsafe(no_mangle)]
pub extern "C" fn sl_pose_release(renderer: sl_renderer, top: sl_node) -> sl_result {
    with(renderer, |host| Ok(host.scene().clear_overrides(NodeId::from_bits(top))?))
}

/// The index and name of each target of each of a node's meshes.
fn morph_targets(scene: &Scene, node: NodeId) -> impl Iterator<Item = (usize, &str)> {
    let objects = scene.objects(node).into_iter().flatten().flat_map(|object| scene.object(object));
    let meshes = objects.flat_map(|object| scene.mesh(object.mesh));
    meshes.flat_map(|mesh| mesh.morph_targets.iter().map(|target| target.name.as_str()).enumerate())
}
