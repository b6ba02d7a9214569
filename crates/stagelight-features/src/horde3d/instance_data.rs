//! `customInstData`: four vectors for each model. The first two are its objects' own custom values.

use glam::Vec4;
use rustc_hash::FxHashMap;
use stagelight_core::{Flag, Frame, ObjectColumn, Registry};
use stagelight_scene::{NodeId, Scene, SceneError};

#[derive(Default)]
pub(super) struct InstanceData {
    columns: [ObjectColumn; 2],
    /// The last two vectors, kept for objects that a model gains as it arrives or is reloaded.
    by_node: FxHashMap<NodeId, [Vec4; 2]>,
    /// The scene's revision of batches and its count of objects when all were last applied.
    applied_at: (u64, usize),
    in_use: Flag,
    is_used: bool,
}

fn apply(columns: &mut [ObjectColumn; 2], scene: &Scene, top: NodeId, values: [Vec4; 2]) -> Result<(), SceneError> {
    for object in scene.subtree(top)?.flat_map(|node| scene.objects(node).into_iter().flatten()) {
        columns.iter_mut().zip(values).for_each(|(column, value)| column.set(object, value));
    }
    Ok(())
}

impl InstanceData {
    pub fn register(&mut self, registry: &mut Registry<'_>) {
        self.in_use = registry.flag("CUSTOM_INST_DATA");
        for (column, name) in self.columns.iter_mut().zip(["third_inst_data", "fourth_inst_data"]) {
            column.register(registry, name);
        }
    }

    pub fn set(&mut self, scene: &mut Scene, node: NodeId, values: [Vec4; 4]) -> Result<(), SceneError> {
        let [first, second, rest @ ..] = values;
        if !rest.iter().all(|value| value.is_finite()) {
            return Err(SceneError::NotFinite("custom value"));
        }
        scene.set_custom(node, [first, second])?;
        self.by_node.insert(node, rest);
        self.is_used = true;
        apply(&mut self.columns, scene, node, rest)
    }

    pub fn upload(&mut self, frame: &mut Frame) {
        if !self.is_used {
            return;
        }
        let now = (frame.scene.batch_revision(), frame.scene.object_count());
        if std::mem::replace(&mut self.applied_at, now) != now {
            self.by_node.retain(|node, values| apply(&mut self.columns, &frame.scene, *node, *values).is_ok());
        }
        frame.set_flag(self.in_use, true);
        for column in &mut self.columns {
            column.upload(frame);
        }
    }

    pub fn forget_gpu(&mut self) {
        self.columns.iter_mut().for_each(ObjectColumn::forget_gpu);
    }
}
