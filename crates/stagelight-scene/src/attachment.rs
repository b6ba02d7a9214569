//! Values of any type on nodes, by which a feature keeps its own things in the scene.

use std::any::{Any, TypeId};
use std::sync::Arc;

use crate::error::Result;
use crate::{MaterialId, NodeId, Scene};

pub(crate) struct AttachmentEntry {
    pub node: NodeId,
    pub value: Arc<dyn Any + Send + Sync>,
    pub materials: Vec<MaterialId>,
}

/// A value on a node.
#[derive(Debug)]
#[non_exhaustive]
pub struct Attached<'a, T> {
    /// Where it is.
    pub node: NodeId,
    /// The value.
    pub value: &'a T,
    /// The materials that it uses.
    pub materials: &'a [MaterialId],
}

impl Scene {
    /// Puts a value of any type on a node, with the materials that it uses. A node can hold several.
    pub fn attach<T: Any + Send + Sync>(&mut self, node: NodeId, value: T, materials: &[MaterialId]) -> Result {
        self.tree.slot(node)?;
        materials.iter().try_for_each(|&material| self.materials.get(material).map(drop))?;
        self.attach_entry(AttachmentEntry { node, value: Arc::new(value), materials: materials.to_vec() });
        Ok(())
    }

    pub(crate) fn attach_entry(&mut self, entry: AttachmentEntry) {
        for &material in entry.materials.iter() {
            self.materials[material].holds += 1;
        }
        self.tree.nodes[entry.node].has_attachments = true;
        self.attachments.entry((*entry.value).type_id()).or_default().push(entry);
        self.attachment_revision += 1;
    }

    /// Takes every value of a type off a node.
    pub fn detach<T: Any>(&mut self, node: NodeId) -> Result {
        self.tree.slot(node)?;
        self.detach_where(|entry| entry.node == node && entry.value.is::<T>());
        Ok(())
    }

    pub(crate) fn detach_where(&mut self, matches: impl Fn(&AttachmentEntry) -> bool) {
        for entry in self.attachments.values_mut().flat_map(|entries| entries.extract_if(.., |entry| matches(entry))) {
            for &material in entry.materials.iter() {
                self.materials[material].holds -= 1;
            }
            self.attachment_revision += 1;
        }
    }

    /// Every attached value of a type, oldest first, on hidden nodes too.
    pub fn attachments<T: Any>(&self) -> impl Iterator<Item = Attached<'_, T>> {
        self.attachments.get(&TypeId::of::<T>()).into_iter().flatten().filter_map(|entry| {
            Some(Attached { node: entry.node, value: entry.value.downcast_ref()?, materials: &entry.materials })
        })
    }

    /// Grows whenever a value is attached or detached.
    pub fn attachment_revision(&self) -> u64 {
        self.attachment_revision
    }
}
