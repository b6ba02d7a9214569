//! Models.

use stagelight::{ModelId, NodeId};

use super::prelude::*;

/// Loads a `.gltf`, a `.glb` or a Horde3D `.scene.xml`. Each call loads it anew, so keep the handle.
#[unsafe(no_mangle)]
pub extern "C" fn sl_model_load(renderer: sl_renderer, path: Text, model: Found<sl_model>) -> sl_result {
    with(renderer, |host| model.put(host.renderer.load_model(path.get("the path")?)?.to_bits()))
}

/// Removes a model that has no instances, with its clips and whichever of its resources nothing else uses.
#[unsafe(no_mangle)]
pub extern "C" fn sl_model_destroy(renderer: sl_renderer, model: sl_model) -> sl_result {
    with(renderer, |host| Ok(host.scene().remove_model(ModelId::from_bits(model))?))
}

/// Copies a model's nodes under a new root, whose parent may be 0. Destroy that node to remove the instance.
#[unsafe(no_mangle)]
pub extern "C" fn sl_model_instantiate(
    renderer: sl_renderer,
    model: sl_model,
    parent: sl_node,
    root: Found<sl_node>,
) -> sl_result {
    with(renderer, |host| {
        root.put(host.scene().instantiate(ModelId::from_bits(model), optional(parent, NodeId::from_bits))?.to_bits())
    })
}

/// As `sl_model_instantiate`, but the nodes come over the next frames, so that a large model holds up none. They are all
/// there once `sl_load_get_progress` gives 1 for the model.
#[unsafe(no_mangle)]
pub extern "C" fn sl_model_instantiate_async(
    renderer: sl_renderer,
    model: sl_model,
    parent: sl_node,
    root: Found<sl_node>,
) -> sl_result {
    with(renderer, |host| {
        let (model, parent) = (ModelId::from_bits(model), optional(parent, NodeId::from_bits));
        root.put(host.scene().instantiate_gradually(model, parent)?.to_bits())
    })
}

/// Gives an instance the materials of one of its model's variants, or with NULL the usual ones.
#[unsafe(no_mangle)]
pub extern "C" fn sl_model_set_variant(renderer: sl_renderer, root: sl_node, name: Text) -> sl_result {
    with(renderer, |host| Ok(host.scene().set_variant(NodeId::from_bits(root), name.optional("the name")?)?))
}
