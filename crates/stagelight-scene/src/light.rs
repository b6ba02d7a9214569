//! Lights on nodes.

use glam::{Affine3A, DVec3};
use stagelight_assets::{Light, LightKind, Transform};

use crate::changes::Change;
use crate::error::{Result, finite, require};
use crate::handle::Handle;
use crate::tree::CARRIES;
use crate::{LightId, MaterialId, NodeId, Scene};

pub(crate) struct LightEntry {
    node: NodeId,
    light: Light,
    material: Option<MaterialId>,
}

pub(crate) fn check_light(light: &Light) -> Result {
    finite(light.color.is_finite() && light.intensity.is_finite(), "light")?;
    if let LightKind::Spot { inner, outer } = light.kind {
        finite(inner.is_finite() && outer.is_finite(), "spot light's cone")?;
    }
    let range_is_valid = light.range.is_none_or(|range| range.is_finite() && range >= 0.0);
    require!(range_is_valid, "a light's range must be finite and not negative; give none for no limit");
    Ok(())
}

impl Scene {
    /// Puts a light on a node. It shines along the node's -Z.
    pub fn add_light(&mut self, node: NodeId, light: Light) -> Result<LightId> {
        self.tree.slot(node)?;
        check_light(&light)?;
        let is_directional = light.kind == LightKind::Directional;
        let id = self.lights.insert(LightEntry { node, light, material: None });
        self.list_directional(id, is_directional);
        self.tree.nodes[node].lights.push(id);
        self.tree.links[node.index()].flags |= CARRIES;
        self.changes.lights.note(id, Change::Added);
        Ok(id)
    }

    /// Adds a light on a new top-level node.
    pub fn spawn_light(&mut self, light: Light, transform: Transform) -> Result<LightId> {
        check_light(&light)?;
        let node = self.add_node("", None, transform)?;
        self.add_light(node, light)
    }

    /// A light's values.
    pub fn light(&self, id: LightId) -> Result<&Light> {
        Ok(&self.lights.get(id)?.light)
    }

    /// The node that a light is on.
    pub fn light_node(&self, id: LightId) -> Result<NodeId> {
        Ok(self.lights.get(id)?.node)
    }

    /// Where a light is in the world, as exactly as [`world_position_f64`](Self::world_position_f64) gives it.
    pub fn light_position_f64(&self, id: LightId) -> Result<DVec3> {
        self.world_position_f64(self.light_node(id)?)
    }

    /// Those of [`lights`](Self::lights) that are directional, found without visiting the others.
    pub fn directional_lights(&self) -> impl Iterator<Item = (LightId, &Light, Affine3A)> {
        let entries = self.directional.iter().map(|&id| (id, &self.lights[id]));
        let shown = entries.filter(|(_, entry)| self.tree.is_visible(entry.node.slot()));
        shown.map(|(id, entry)| (id, &entry.light, self.tree.current_world(entry.node.slot())))
    }

    fn list_directional(&mut self, id: LightId, is_directional: bool) {
        match (self.directional.binary_search_by_key(&id.index(), |listed| listed.index()), is_directional) {
            (Err(place), true) => self.directional.insert(place, id),
            (Ok(place), false) => _ = self.directional.remove(place),
            _ => {}
        }
    }

    /// The lights on one node.
    pub fn node_lights(&self, node: NodeId) -> Result<&[LightId]> {
        Ok(&self.tree.get(node)?.lights)
    }

    /// Gives a light new values.
    pub fn set_light(&mut self, id: LightId, light: Light) -> Result {
        let entry = self.lights.get_mut(id)?;
        check_light(&light)?;
        if entry.light != light {
            (entry.light.color, entry.light.intensity) = (light.color, light.intensity);
            self.changes.lights.note(id, if entry.light == light { Change::Values } else { Change::Replaced });
            let is_directional = light.kind == LightKind::Directional;
            entry.light = light;
            self.list_directional(id, is_directional);
        }
        Ok(())
    }

    /// Edits a copy of a light, and keeps the copy if it is valid.
    pub fn edit_light(&mut self, id: LightId, edit: impl FnOnce(&mut Light)) -> Result {
        let mut light = self.light(id)?.clone();
        edit(&mut light);
        self.set_light(id, light)
    }

    /// Sets the material that a Horde3D light takes values and its deferred shader from.
    pub fn set_light_material(&mut self, id: LightId, material: Option<MaterialId>) -> Result {
        let entry = self.lights.get_mut(id)?;
        if entry.material != material {
            if let Some(material) = material {
                self.materials.get_mut(material)?.holds += 1;
            }
            if let Some(before) = std::mem::replace(&mut entry.material, material) {
                self.materials[before].holds -= 1;
            }
            self.changes.lights.note(id, Change::Replaced);
        }
        Ok(())
    }

    /// Removes a light and leaves its node.
    pub fn remove_light(&mut self, id: LightId) -> Result {
        self.set_light_material(id, None)?;
        let node = self.lights.remove(id)?.node;
        self.tree.nodes[node].lights.retain(|listed| *listed != id);
        self.list_directional(id, false);
        self.changes.lights.note(id, Change::Removed);
        Ok(())
    }

    /// Every light on a visible node, with that node's world matrix and the light's material.
    pub fn lights(&self) -> impl Iterator<Item = (LightId, &Light, Affine3A, Option<MaterialId>)> {
        let shown = self.lights.iter().filter(|(_, entry)| self.tree.is_visible(entry.node.slot()));
        shown.map(|(id, entry)| (id, &entry.light, self.tree.current_world(entry.node.slot()), entry.material))
    }

    /// How many lights there are, hidden ones too.
    pub fn light_count(&self) -> usize {
        self.lights.len()
    }
}
