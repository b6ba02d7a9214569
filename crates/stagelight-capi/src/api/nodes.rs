//! Nodes.
//!
//! A node's placement is relative to its parent. Hiding or destroying a node does the same to all that is under it.

use stagelight::glam::Mat4;
use stagelight::{NodeId, Transform};

use super::prelude::*;

/// Adds a node at its parent's origin, or with the parent 0 at the world's. The name may be NULL, and may repeat.
#[unsafe(no_mangle)]
pub extern "C" fn sl_node_create(
    renderer: sl_renderer,
    parent: sl_node,
    name: Text,
    node: Found<sl_node>,
) -> sl_result {
    with(renderer, |host| {
        let (parent, name) = (optional(parent, NodeId::from_bits), name.or_empty("the name")?);
        node.put(host.scene().add_node(name, parent, Transform::IDENTITY)?.to_bits())
    })
}

/// Removes a node, its descendants, and the objects, lights and cameras on them.
#[unsafe(no_mangle)]
pub extern "C" fn sl_node_destroy(renderer: sl_renderer, node: sl_node) -> sl_result {
    with(renderer, |host| Ok(host.scene().remove_node(NodeId::from_bits(node))?))
}

/// Removes every node. Models, meshes, materials and textures stay.
#[unsafe(no_mangle)]
pub extern "C" fn sl_node_destroy_all(renderer: sl_renderer) -> sl_result {
    with(renderer, |host| {
        let scene = host.scene();
        let tops: Vec<NodeId> = scene.nodes().filter(|node| scene.parent(*node) == Ok(None)).collect();
        Ok(tops.into_iter().try_for_each(|node| scene.remove_node(node))?)
    })
}

/// The first node of this name under `top`, or with 0 anywhere. It is a search, so keep the handle.
#[unsafe(no_mangle)]
pub extern "C" fn sl_node_find(renderer: sl_renderer, top: sl_node, name: Text, node: Found<sl_node>) -> sl_result {
    with(renderer, |host| {
        let (top, name, scene) = (host.optional_node(top)?, name.get("the name")?, host.renderer.scene());
        let found = top.map_or_else(|| scene.find_node(name), |top| scene.find_node_under(top, name));
        let names = scene.nodes().flat_map(|node| scene.node_name(node)).filter(|known| *known != name);
        node.put(found.ok_or_else(|| Failure::unknown("node", name, names))?.to_bits())
    })
}

/// Renames a node.
#[unsafe(no_mangle)]
pub extern "C" fn sl_node_set_name(renderer: sl_renderer, node: sl_node, name: Text) -> sl_result {
    with(renderer, |host| Ok(host.scene().set_node_name(NodeId::from_bits(node), name.or_empty("the name")?)?))
}

/// Moves a node under another, such as a joint, or with 0 to the top. It keeps its placement relative to its parent.
#[unsafe(no_mangle)]
pub extern "C" fn sl_node_set_parent(renderer: sl_renderer, node: sl_node, parent: sl_node) -> sl_result {
    with(renderer, |host| Ok(host.scene().set_parent(NodeId::from_bits(node), optional(parent, NodeId::from_bits))?))
}

/// A node's parent, which is 0 at the top.
#[unsafe(no_mangle)]
pub extern "C" fn sl_node_get_parent(renderer: sl_renderer, node: sl_node, parent: Found<sl_node>) -> sl_result {
    with(renderer, |host| parent.put(host.scene().parent(NodeId::from_bits(node))?.map_or(0, NodeId::to_bits)))
}

/// A node's children, oldest first.
#[unsafe(no_mangle)]
pub extern "C" fn sl_node_get_children(
    renderer: sl_renderer,
    node: sl_node,
    children: Out<sl_node>,
    capacity: usize,
    count: Out<usize>,
) -> sl_result {
    with(renderer, |host| {
        children.fill(capacity, count, host.scene().children(NodeId::from_bits(node))?.map(NodeId::to_bits))
    })
}

/// Sets only a node's position.
#[unsafe(no_mangle)]
pub extern "C" fn sl_node_set_position(renderer: sl_renderer, node: sl_node, position: sl_vec3) -> sl_result {
    with(renderer, |host| Ok(host.scene().set_translation(NodeId::from_bits(node), position.into())?))
}

/// Sets only its rotation.
#[unsafe(no_mangle)]
pub extern "C" fn sl_node_set_rotation(renderer: sl_renderer, node: sl_node, rotation: sl_quat) -> sl_result {
    with(renderer, |host| Ok(host.scene().set_rotation(NodeId::from_bits(node), rotation.into())?))
}

/// Sets only its scale.
#[unsafe(no_mangle)]
pub extern "C" fn sl_node_set_scale(renderer: sl_renderer, node: sl_node, scale: sl_vec3) -> sl_result {
    with(renderer, |host| Ok(host.scene().set_scale(NodeId::from_bits(node), scale.into())?))
}

/// Puts a node at `eye`, with its -Z toward `target` and its +Y upward, all in its parent's space. Its scale stays.
#[unsafe(no_mangle)]
pub extern "C" fn sl_node_look_at(renderer: sl_renderer, node: sl_node, eye: sl_vec3, target: sl_vec3) -> sl_result {
    with(renderer, |host| {
        let (node, target) = (NodeId::from_bits(node), Vec3::from(target));
        let placed = host.scene().transform(node)?.with_translation(eye.into());
        require!(target.is_finite(), "the target holds a NaN or an infinity");
        Ok(host.scene().set_transform(node, placed.looking_at(target, Vec3::Y))?)
    })
}

/// Sets a node's whole placement.
#[unsafe(no_mangle)]
pub extern "C" fn sl_node_set_transform(
    renderer: sl_renderer,
    node: sl_node,
    transform: In<sl_transform>,
) -> sl_result {
    with(renderer, |host| {
        Ok(host.scene().set_transform(NodeId::from_bits(node), transform.get("the transform")?.into())?)
    })
}

/// Places many nodes in one call, as after a step of physics. It stops at an error, and those before it stay placed.
#[unsafe(no_mangle)]
pub extern "C" fn sl_node_set_transforms(
    renderer: sl_renderer,
    nodes: In<sl_node>,
    transforms: In<sl_transform>,
    count: usize,
) -> sl_result {
    with(renderer, |host| {
        let mut pairs = nodes.array(count, "the nodes")?.iter().zip(transforms.array(count, "the transforms")?);
        let scene = host.scene();
        Ok(pairs
            .try_for_each(|(node, transform)| scene.set_transform(NodeId::from_bits(*node), (*transform).into()))?)
    })
}

/// Sets a node's placement from a matrix. Any shear is lost.
#[unsafe(no_mangle)]
pub extern "C" fn sl_node_set_matrix(renderer: sl_renderer, node: sl_node, matrix: In<sl_mat4>) -> sl_result {
    with(renderer, |host| {
        let (scale, rotation, translation) = matrix.get("the matrix")?.affine()?.to_scale_rotation_translation();
        // A side of no length leaves no rotation to find.
        let rotation = if scale.cmpeq(Vec3::ZERO).any() { Default::default() } else { rotation };
        Ok(host.scene().set_transform(NodeId::from_bits(node), Transform { translation, rotation, scale })?)
    })
}

/// A node's placement, as any clips leave it.
#[unsafe(no_mangle)]
pub extern "C" fn sl_node_get_transform(
    renderer: sl_renderer,
    node: sl_node,
    transform: Out<sl_transform>,
) -> sl_result {
    with(renderer, |host| transform.put(host.scene().transform(NodeId::from_bits(node))?))
}

/// From a node's space to the world's. It reflects every change so far.
#[unsafe(no_mangle)]
pub extern "C" fn sl_node_get_world_matrix(renderer: sl_renderer, node: sl_node, matrix: Out<sl_mat4>) -> sl_result {
    with(renderer, |host| matrix.put(Mat4::from(host.scene().world_transform(NodeId::from_bits(node))?)))
}

/// Where a node's origin is in the world.
#[unsafe(no_mangle)]
pub extern "C" fn sl_node_get_world_position(
    renderer: sl_renderer,
    node: sl_node,
    position: Out<sl_vec3>,
) -> sl_result {
    with(renderer, |host| position.put(Vec3::from(host.scene().world_transform(NodeId::from_bits(node))?.translation)))
}

/// As `sl_node_get_world_position`, to a fraction of a millimetre however far out the node is.
#[unsafe(no_mangle)]
pub extern "C" fn sl_node_get_exact_position(
    renderer: sl_renderer,
    node: sl_node,
    x: Out<f64>,
    y: Out<f64>,
    z: Out<f64>,
) -> sl_result {
    with(renderer, |host| {
        let position = host.scene().world_position_f64(NodeId::from_bits(node))?;
        x.put(position.x)?;
        y.put(position.y)?;
        z.put(position.z)
    })
}

/// The box in the world round the objects on and under a node, as they are posed, or `SL_NONE` if there are none.
#[unsafe(no_mangle)]
pub extern "C" fn sl_node_get_bounds(renderer: sl_renderer, node: sl_node, bounds: Out<sl_box>) -> sl_result {
    with(renderer, |host| {
        let found = host.scene().world_bounds(NodeId::from_bits(node))?;
        if found.is_empty() {
            return Err(Failure::NONE);
        }
        bounds.put(sl_box { low: found.min.into(), high: found.max.into() })
    })
}

/// Shows or hides a node. Hiding also turns its lights off.
#[unsafe(no_mangle)]
pub extern "C" fn sl_node_set_visible(renderer: sl_renderer, node: sl_node, visible: sl_bool) -> sl_result {
    with(renderer, |host| Ok(host.scene().set_visible(NodeId::from_bits(node), visible != 0)?))
}

/// Whether neither a node nor any of its ancestors is hidden.
#[unsafe(no_mangle)]
pub extern "C" fn sl_node_get_visible(renderer: sl_renderer, node: sl_node, visible: Out<sl_bool>) -> sl_result {
    with(renderer, |host| visible.put(host.scene().is_visible(NodeId::from_bits(node))?))
}
