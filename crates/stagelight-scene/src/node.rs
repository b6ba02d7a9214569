//! Nodes: placement, hierarchy and visibility.

use glam::{Affine3A, DVec3, Quat, Vec3};
use stagelight_assets::Transform;

use crate::changes::Change;
use crate::error::{Result, SceneError};
use crate::geometry::Extent;
use crate::handle::NONE;
use crate::tree::{DRIVEN, HIDDEN, HIDDEN_ITSELF, OVERRIDDEN, Parts, ROOT, to_parts, to_transform};
use crate::{Aabb, NodeId, Scene};

impl Scene {
    /// Adds a node, at the top if it has no parent. The name may be empty, and need not be unique.
    pub fn add_node(&mut self, name: &str, parent: Option<NodeId>, transform: Transform) -> Result<NodeId> {
        let parent = self.tree.slot_or_root(parent)?;
        Ok(self.tree.insert(name, parent, to_parts(&transform)?))
    }

    /// Removes a node, its descendants, and the objects, lights, cameras and attachments on them.
    pub fn remove_node(&mut self, node: NodeId) -> Result {
        let top = self.tree.slot(node)?;
        let mut slot = top;
        loop {
            let links = self.tree.links[slot as usize];
            if links.first_child != NONE {
                slot = links.first_child;
                continue;
            }
            self.strip_node(slot);
            self.tree.remove(slot);
            if slot == top {
                return Ok(());
            }
            slot = links.parent;
        }
    }

    fn strip_node(&mut self, slot: u32) {
        let id = self.tree.id(slot);
        while let Some(&object) = self.tree.nodes[id].objects.last() {
            self.destroy_object(object);
        }
        while let Some(&light) = self.tree.nodes[id].lights.last() {
            self.remove_light(light).ok();
        }
        while let Some(&camera) = self.tree.nodes[id].cameras.last() {
            self.remove_camera(camera).ok();
        }
        self.release_joint(slot);
        if self.tree.nodes[id].has_attachments {
            self.detach_where(|entry| entry.node == id);
        }
        if let Some(morph) = self.tree.nodes[id].morph.take() {
            self.deform.release(morph.rows());
        }
        if let Some(instance) = self.tree.nodes[id].instance.take() {
            self.models[instance.model].instances.remove(&id);
        }
        self.drop_animator(slot);
    }

    /// Whether a handle names a node of this scene.
    pub fn contains_node(&self, node: NodeId) -> bool {
        self.tree.slot(node).is_ok()
    }

    /// How many nodes there are.
    pub fn node_count(&self) -> usize {
        self.tree.nodes.len() - 1
    }

    /// A node's name.
    pub fn node_name(&self, node: NodeId) -> Result<&str> {
        Ok(&self.tree.get(node)?.name)
    }

    /// Renames a node. Clips that are already playing keep their targets.
    pub fn set_node_name(&mut self, node: NodeId, name: &str) -> Result {
        let slot = self.tree.slot(node)?;
        self.tree.nodes.at_mut(slot).name = name.into();
        Ok(())
    }

    /// The first node of this name, parents before children. It is a search, so keep the handle.
    pub fn find_node(&self, name: &str) -> Option<NodeId> {
        self.nodes().find(|&node| *self.tree.nodes[node].name == *name)
    }

    /// The first descendant of this name.
    pub fn find_node_under(&self, top: NodeId, name: &str) -> Option<NodeId> {
        self.subtree(top).ok()?.skip(1).find(|&node| *self.tree.nodes[node].name == *name)
    }

    /// Every node, parents before children.
    pub fn nodes(&self) -> impl Iterator<Item = NodeId> {
        self.tree.subtree(ROOT).skip(1).map(|slot| self.tree.id(slot))
    }

    /// A node and its descendants, parents before children.
    pub fn subtree(&self, top: NodeId) -> Result<impl Iterator<Item = NodeId>> {
        Ok(self.tree.subtree(self.tree.slot(top)?).map(|slot| self.tree.id(slot)))
    }

    /// A node's children, in the order that they were added.
    pub fn children(&self, node: NodeId) -> Result<impl Iterator<Item = NodeId>> {
        Ok(self.tree.children(self.tree.slot(node)?).map(|slot| self.tree.id(slot)))
    }

    /// A node's parent.
    pub fn parent(&self, node: NodeId) -> Result<Option<NodeId>> {
        Ok(self.tree.ancestry(self.tree.slot(node)?).nth(1).map(|slot| self.tree.id(slot)))
    }

    /// Moves a node under another, such as a joint, or to the top. It keeps its transform relative to its parent.
    pub fn set_parent(&mut self, node: NodeId, parent: Option<NodeId>) -> Result {
        let (slot, parent) = (self.tree.slot(node)?, self.tree.slot_or_root(parent)?);
        let is_new = self.tree.links[slot as usize].parent != parent;
        if is_new && self.tree.ancestry(parent).any(|ancestor| ancestor == slot) {
            return Err(SceneError::Cycle("node"));
        }
        self.reparent(slot, parent);
        Ok(())
    }

    pub(crate) fn reparent(&mut self, slot: u32, parent: u32) {
        if self.tree.links[slot as usize].parent != parent {
            self.tree.unlink(slot);
            self.tree.link(slot, parent);
            self.spread_visibility(slot);
            self.parent_revision += 1;
        }
    }

    /// Grows whenever a node is given another parent.
    pub fn parent_revision(&self) -> u64 {
        self.parent_revision
    }

    /// A node's placement relative to its parent, as clips and overrides leave it.
    pub fn transform(&self, node: NodeId) -> Result<Transform> {
        Ok(to_transform(self.tree.local[self.tree.slot(node)? as usize]))
    }

    /// Places a node relative to its parent. Whatever a clip drives takes this value when the clip stops.
    pub fn set_transform(&mut self, node: NodeId, transform: Transform) -> Result {
        self.set_rest(self.tree.slot(node)?, to_parts(&transform)?);
        Ok(())
    }

    /// Sets only the translation.
    pub fn set_translation(&mut self, node: NodeId, translation: Vec3) -> Result {
        self.set_transform(node, Transform { translation, ..to_transform(self.tree.get(node)?.rest) })
    }

    /// Sets only the rotation.
    pub fn set_rotation(&mut self, node: NodeId, rotation: Quat) -> Result {
        self.set_transform(node, Transform { rotation, ..to_transform(self.tree.get(node)?.rest) })
    }

    /// Sets only the scale.
    pub fn set_scale(&mut self, node: NodeId, scale: Vec3) -> Result {
        self.set_transform(node, Transform { scale, ..to_transform(self.tree.get(node)?.rest) })
    }

    pub(crate) fn set_rest(&mut self, slot: u32, parts: Parts) {
        let before = std::mem::replace(&mut self.tree.nodes.at_mut(slot).rest, parts);
        let flags = self.tree.links[slot as usize].flags;
        for (part, value) in (0..).zip(parts) {
            if flags & DRIVEN << part != 0 {
                self.poses_stale |= before[part as usize] != value;
            } else if flags & OVERRIDDEN << part == 0 {
                self.tree.write(slot, part, value);
            }
        }
    }

    /// From a node's space to the world's. It reflects every edit so far, with no need of an update.
    pub fn world_transform(&self, node: NodeId) -> Result<Affine3A> {
        Ok(self.tree.current_world(self.tree.slot(node)?))
    }

    /// Where a node is in the world. Thousands of kilometres out, this keeps the millimetres that
    /// [`world_transform`](Self::world_transform) rounds away.
    pub fn world_position_f64(&self, node: NodeId) -> Result<DVec3> {
        Ok(self.tree.current_placement(self.tree.slot(node)?).position())
    }

    /// The box round the objects on a node and its descendants, hidden ones too, in their present pose.
    pub fn world_bounds(&self, node: NodeId) -> Result<Aabb> {
        let objects = self.tree.subtree(self.tree.slot(node)?).flat_map(|slot| &self.tree.nodes.at(slot).objects);
        Ok(objects.fold(Extent::EMPTY, |bounds, &object| bounds.union(self.current_bounds(object))).into())
    }

    /// Shows or hides a node. Hiding it also hides its descendants and turns their lights off.
    pub fn set_visible(&mut self, node: NodeId, visible: bool) -> Result {
        let slot = self.tree.slot(node)?;
        let flags = &mut self.tree.links[slot as usize].flags;
        *flags = if visible { *flags & !HIDDEN_ITSELF } else { *flags | HIDDEN_ITSELF };
        self.spread_visibility(slot);
        Ok(())
    }

    /// Whether neither a node nor any of its ancestors is hidden.
    pub fn is_visible(&self, node: NodeId) -> Result<bool> {
        Ok(self.tree.is_visible(self.tree.slot(node)?))
    }

    fn spread_visibility(&mut self, top: u32) {
        let mut next = Some(top);
        while let Some(slot) = next {
            let links = self.tree.links[slot as usize];
            let visible = links.flags & HIDDEN_ITSELF == 0 && self.tree.is_visible(links.parent);
            if visible == self.tree.is_visible(slot) {
                next = self.tree.step_over(slot, top);
                continue;
            }
            self.tree.links[slot as usize].flags ^= HIDDEN;
            let node = self.tree.nodes.at(slot);
            for &object in &node.objects {
                self.objects.touch(object, 0);
                if let Some(id) = self.objects.entries.id_at(object) {
                    self.changes.objects.note(id, Change::Replaced);
                }
            }
            for &light in node.lights.iter() {
                self.changes.lights.note(light, Change::Replaced);
            }
            next = self.tree.step(slot, top);
        }
    }
}
