//! A feature's own values for each object.

use glam::Vec4;
use stagelight_scene::ObjectId;

use crate::{Frame, Registry, SharedId, Table};

/// Adds four numbers to every object's row, which shaders read as `table::NAME::row(f.object)`. They start as zeros,
/// break no batch, and leave the host's [custom values](stagelight_scene::Scene::set_custom) to the host.
#[derive(Debug)]
pub struct ObjectColumn {
    name: SharedId,
    values: Vec<Vec4>,
    /// Whose each value is, since a new object takes over an old one's index.
    owners: Vec<Option<ObjectId>>,
    changed: Vec<usize>,
    table: Table,
}

impl Default for ObjectColumn {
    fn default() -> Self {
        let (name, values, owners, changed) = Default::default();
        Self { name, values, owners, changed, table: Table::new("object column") }
    }
}

impl ObjectColumn {
    /// Gives it the name that shaders use.
    pub fn register(&mut self, registry: &mut Registry<'_>, name: &str) {
        self.name = registry.shared(name);
    }

    /// An object's value.
    pub fn get(&self, object: ObjectId) -> Vec4 {
        if self.owners.get(object.index()) == Some(&Some(object)) { self.values[object.index()] } else { Vec4::ZERO }
    }

    /// Sets an object's value. Cached shadows do not follow it.
    pub fn set(&mut self, object: ObjectId, value: Vec4) {
        self.grow(object.index() + 1);
        (self.values[object.index()], self.owners[object.index()]) = (value, Some(object));
        self.changed.push(object.index());
    }

    /// Uploads what has changed. Call it in every `begin_frame`.
    pub fn upload(&mut self, frame: &mut Frame) {
        self.grow(frame.scene.object_rows().len());
        for &index in &frame.changes.object_rows {
            if self.owners[index as usize].take_if(|owner| frame.scene.object_at(index) != Some(*owner)).is_some() {
                self.values[index as usize] = Vec4::ZERO;
                self.changed.push(index as usize);
            }
        }
        self.changed.sort_unstable();
        let runs = self.changed.chunk_by(|a, b| b - a < 256).map(|run| run[0]..run[run.len() - 1] + 1);
        self.table.upload_changed(&frame.gpu, &self.values, runs);
        self.changed.clear();
        frame.share(self.name, self.table.resource());
    }

    /// Call it in `Feature::forget_gpu`.
    pub fn forget_gpu(&mut self) {
        self.table = Self::default().table;
    }

    fn grow(&mut self, count: usize) {
        self.changed.extend(self.values.len()..count);
        self.values.resize(count.max(self.values.len()), Vec4::ZERO);
        self.owners.resize(self.values.len(), None);
    }
}
