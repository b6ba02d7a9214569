//! Objects.
//!
//! Where a call takes `objects`, it is one object, or a node for every object that is now on it or under it.

use stagelight::features::dissolve;
use stagelight::features::horde3d::Horde3d;
use stagelight::glam::{Mat4, Vec4};
use stagelight::{LodLevel, MaterialId, MeshId, NodeId, ObjectId, Skin};

use super::prelude::*;
use crate::boundary::Growable;

/// How an object stands.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct sl_object_info {
    struct_size: u32,
    /// Its mask of layers.
    layers: u32,
    /// Its node.
    node: sl_node,
    /// Its mesh, at the finest level.
    mesh: sl_mesh,
    /// Its material, at the finest level.
    material: sl_material,
    /// What multiplies its colour.
    tint: sl_vec4,
    /// Whether it casts shadows.
    casts_shadows: sl_bool,
    /// Whether shadows fall on it.
    receives_shadows: sl_bool,
}

growable!(sl_object_info {});

/// A coarser look for an object.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct sl_lod_desc {
    struct_size: u32,
    /// It is used once the object spans less than this share of the picture's height.
    below: f32,
    /// The mesh.
    mesh: sl_mesh,
    /// The material.
    material: sl_material,
}

growable!(sl_lod_desc {});

/// Draws a mesh at a node. It casts and receives shadows, and is on the first layer.
#[unsafe(no_mangle)]
pub extern "C" fn sl_object_create(
    renderer: sl_renderer,
    node: sl_node,
    mesh: sl_mesh,
    material: sl_material,
    object: Found<sl_object>,
) -> sl_result {
    with(renderer, |host| {
        let (mesh, material) = (MeshId::from_bits(mesh), MaterialId::from_bits(material));
        object.put(host.scene().add_object(NodeId::from_bits(node), mesh, material)?.to_bits())
    })
}

/// Removes an object, and leaves its node.
#[unsafe(no_mangle)]
pub extern "C" fn sl_object_destroy(renderer: sl_renderer, object: sl_object) -> sl_result {
    with(renderer, |host| Ok(host.scene().remove_object(ObjectId::from_bits(object))?))
}

/// How an object stands.
#[unsafe(no_mangle)]
pub extern "C" fn sl_object_get_info(renderer: sl_renderer, object: sl_object, info: Out<sl_object_info>) -> sl_result {
    with(renderer, |host| {
        info.desc(|| {
            let id = ObjectId::from_bits(object);
            let object = host.scene().object(id)?;
            Ok(sl_object_info {
                layers: object.layers,
                node: object.node.to_bits(),
                mesh: object.mesh.to_bits(),
                material: object.material.to_bits(),
                tint: host.scene().tint(id)?.into(),
                casts_shadows: object.casts_shadows.into(),
                receives_shadows: object.receives_shadows.into(),
                ..Growable::defaults()
            })
        })
    })
}

/// Swaps the mesh.
#[unsafe(no_mangle)]
pub extern "C" fn sl_object_set_mesh(renderer: sl_renderer, objects: sl_handle, mesh: sl_mesh) -> sl_result {
    with(renderer, |host| host.edit(objects, |scene, objects| scene.set_mesh(objects, MeshId::from_bits(mesh))))
}

/// Swaps the material.
#[unsafe(no_mangle)]
pub extern "C" fn sl_object_set_material(
    renderer: sl_renderer,
    objects: sl_handle,
    material: sl_material,
) -> sl_result {
    with(renderer, |host| {
        host.edit(objects, |scene, objects| scene.set_material(objects, MaterialId::from_bits(material)))
    })
}

/// Sets the linear RGBA colour that multiplies the material's. Objects with different tints still share a draw.
#[unsafe(no_mangle)]
pub extern "C" fn sl_object_set_tint(renderer: sl_renderer, objects: sl_handle, tint: sl_vec4) -> sl_result {
    with(renderer, |host| host.edit(objects, |scene, objects| scene.set_tint(objects, tint)))
}

/// Sets the eight numbers that a shader of your own can read for each object.
#[unsafe(no_mangle)]
pub extern "C" fn sl_object_set_custom(
    renderer: sl_renderer,
    objects: sl_handle,
    first: sl_vec4,
    second: sl_vec4,
) -> sl_result {
    with(renderer, |host| {
        host.edit(objects, |scene, objects| scene.set_custom(objects, [first, second].map(Vec4::from)))
    })
}

/// Sets what Horde3D's GLSL reads as `customInstData`, for every object under a node. The first two vectors are those
/// of `sl_object_set_custom`.
#[unsafe(no_mangle)]
pub extern "C" fn sl_node_set_custom_inst_data(
    renderer: sl_renderer,
    node: sl_node,
    first: sl_vec4,
    second: sl_vec4,
    third: sl_vec4,
    fourth: sl_vec4,
) -> sl_result {
    with(renderer, |host| {
        let (horde3d, scene) = host.renderer.feature_and_scene::<Horde3d>()?;
        Ok(horde3d.set_custom_inst_data(
            scene,
            NodeId::from_bits(node),
            [first, second, third, fourth].map(Vec4::from),
        )?)
    })
}

/// Sets how far objects have dissolved, from 0 for whole to 1 for gone. Their materials need the flag "DISSOLVE".
/// The amount is the last of their custom numbers.
#[unsafe(no_mangle)]
pub extern "C" fn sl_object_set_dissolve(renderer: sl_renderer, objects: sl_handle, amount: f32) -> sl_result {
    with(renderer, |host| host.edit(objects, |scene, objects| dissolve::set(scene, objects, amount)))
}

/// Sets the mask of layers. A camera sees the objects whose mask shares a bit with its own.
#[unsafe(no_mangle)]
pub extern "C" fn sl_object_set_layers(renderer: sl_renderer, objects: sl_handle, layers: u32) -> sl_result {
    with(renderer, |host| host.edit(objects, |scene, objects| scene.set_layers(objects, layers)))
}

/// Sets whether objects cast shadows, and whether shadows fall on them.
#[unsafe(no_mangle)]
pub extern "C" fn sl_object_set_shadows(
    renderer: sl_renderer,
    objects: sl_handle,
    casts: sl_bool,
    receives: sl_bool,
) -> sl_result {
    with(renderer, |host| {
        host.edit(objects, |scene, objects| {
            scene.set_casts_shadows(objects, casts != 0).and(scene.set_receives_shadows(objects, receives != 0))
        })
    })
}

/// Makes objects that have moved count as static again, which are cheaper to cull and to shadow.
#[unsafe(no_mangle)]
pub extern "C" fn sl_object_make_static(renderer: sl_renderer, objects: sl_handle) -> sl_result {
    with(renderer, |host| host.edit(objects, |scene, objects| scene.settle(objects)))
}

/// Gives an object up to 16 coarser levels, largest first, or with a count of 0 takes them away.
#[unsafe(no_mangle)]
pub extern "C" fn sl_object_set_lods(
    renderer: sl_renderer,
    object: sl_object,
    levels: In<sl_lod_desc>,
    count: usize,
) -> sl_result {
    with(renderer, |host| {
        let level = |lod: sl_lod_desc| {
            LodLevel::new(MeshId::from_bits(lod.mesh), MaterialId::from_bits(lod.material), lod.below)
        };
        let levels = levels.descs(count, "the levels")?.map(|lod| lod.map(level)).collect::<Outcome<Vec<_>>>()?;
        Ok(host.scene().set_lod_levels(ObjectId::from_bits(object), &levels)?)
    })
}

/// Makes nodes the joints of an object whose mesh has joints and weights. Each has a matrix from the mesh's space to
/// its own at rest. As in glTF, they then place the vertices in the world. A count of 0 takes the skin away.
#[unsafe(no_mangle)]
pub extern "C" fn sl_object_set_skin(
    renderer: sl_renderer,
    object: sl_object,
    joints: In<sl_node>,
    inverse_binds: In<sl_mat4>,
    count: usize,
) -> sl_result {
    with(renderer, |host| {
        let object = ObjectId::from_bits(object);
        if count == 0 {
            return Ok(host.scene().remove_skin(object)?);
        }
        let joints = joints.array(count, "the joints")?.iter().copied().map(NodeId::from_bits).collect();
        let inverse_binds = inverse_binds.array(count, "the matrices")?.iter().copied().map(Mat4::from).collect();
        Ok(host.scene().set_skin(&[object], &Skin::new(joints, inverse_binds))?)
    })
}

/// Takes a node and all under it to an opacity from 0 to 1, as when it blocks the camera. Only its nearest surface shows,
/// and its shadow stays whole. The whole way takes `seconds`, which may be 0.
#[unsafe(no_mangle)]
pub extern "C" fn sl_node_fade(renderer: sl_renderer, node: sl_node, opacity: f32, seconds: f32) -> sl_result {
    with(renderer, |host| {
        let (fading, scene) = host.renderer.feature_and_scene::<stagelight::features::fading::Fading>()?;
        Ok(fading.fade_to(scene, stagelight::NodeId::from_bits(node), opacity, seconds)?)
    })
}
