//! One routine both builds an instance and follows a reload. It applies what differs between the model's old data and
//! its new, so whatever the host has done to the rest stays.

use std::sync::Arc;

use smallvec::SmallVec;

use crate::attachment::AttachmentEntry;
use crate::error::Result;
use crate::handle::{Handle, NONE, SkinId};
use crate::instance::{Inherited, Made, material_index};
use crate::merge::{merge, merge_light};
use crate::model::Template;
use crate::template_node::{Extras, NO_EXTRAS, TemplateNode};
use crate::tree::to_parts;
use crate::{Camera, ModelId, NodeId, Scene};

/// What an update adds of the instances that come gradually: about a millisecond's work, with all that follows it.
pub(crate) const NODES_AN_UPDATE: usize = 512;

/// An instance that is being built over several updates: first its nodes, and then what is on each.
pub(crate) struct Placing {
    root: NodeId,
    nodes: Vec<NodeId>,
    skins: Vec<Option<SkinId>>,
    /// How many nodes have their objects, lights and cameras.
    furnished: usize,
}

/// One instance's way from its model's old data to the new.
struct Sync<'a> {
    old: &'a Template,
    new: &'a Template,
    /// Each new node's index in the old data.
    matches: &'a [Option<usize>],
    /// The instance's variant in the old data and in the new.
    variants: [Option<usize>; 2],
    inherited: Inherited,
    /// By new node. Stale where the host has removed it.
    nodes: Vec<NodeId>,
    skins: Vec<Option<SkinId>>,
}

impl Sync<'_> {
    fn old_index(&self, node: usize) -> Option<usize> {
        self.matches.get(node).copied().flatten()
    }
}

impl Scene {
    /// Makes an instance match its model. It was made from `old`, and `matches` gives each node's index there.
    /// If it `is_gradual`, the old nodes go now and the new ones come with the next updates.
    pub(crate) fn sync_instance(
        &mut self,
        root: NodeId,
        old: &Template,
        matches: &[Option<usize>],
        is_gradual: bool,
    ) -> Result {
        let Some(instance) = self.tree.nodes[root].instance.as_mut() else { return Ok(()) };
        let new = &*self.models[instance.model].template.clone();
        let variant = |data: &Template| data.variants.iter().position(|name| Some(name) == instance.variant.as_ref());
        let mut sync = Sync {
            old,
            new,
            matches,
            variants: [old, new].map(variant),
            inherited: instance.inherited,
            nodes: Vec::with_capacity(new.nodes.len()),
            skins: vec![None; new.skins.len()],
        };
        let mut earlier: Vec<_> = std::mem::take(&mut instance.made).into_iter().map(Some).collect();
        let count = if is_gradual { 0 } else { new.nodes.len() };
        let mut made = Vec::with_capacity(count);
        for index in 0..count {
            let kept = sync.old_index(index).and_then(|index| earlier[index].take());
            made.push(self.sync_node(&sync, root, index, kept)?);
            sync.nodes.push(made[index].node);
        }
        for (index, made) in made.iter_mut().enumerate() {
            self.furnish(&mut sync, index, made)?;
        }
        if let Some(instance) = &mut self.tree.nodes[root].instance {
            instance.made = made;
        }

        for gone in earlier.into_iter().flatten() {
            let Ok(slot) = self.tree.slot(gone.node) else { continue };
            // What the host hung on a node that the model no longer has moves up a level.
            let parent = self.tree.links[slot as usize].parent;
            for child in self.tree.children(slot).collect::<Vec<_>>() {
                self.reparent(child, parent);
            }
            self.remove_node(gone.node)?;
        }
        if is_gradual {
            self.placing.push_back(Placing { root, nodes: Vec::new(), skins: Vec::new(), furnished: 0 });
        }
        Ok(())
    }

    /// Whether any instance of a model is still [coming](Self::instantiate_gradually).
    pub fn is_placing(&self, model: ModelId) -> bool {
        self.placing.iter().any(|placing| self.instance_model(placing.root) == Ok(model))
    }

    /// Builds at once all that is left of the instances that [come gradually](Self::instantiate_gradually).
    pub fn finish_placing(&mut self) {
        self.place_nodes(usize::MAX);
    }

    /// Goes on with the instances that come gradually, by about so many nodes.
    pub(crate) fn place_nodes(&mut self, count: usize) {
        // A bare node is a quarter of the work.
        let (mut steps, mut has_finished_any) = (count.saturating_mul(4), false);
        while steps > 0
            && let Some(mut placing) = self.placing.pop_front()
        {
            // The model's data was checked when it was added, so an error means that the host has removed the root.
            match self.place_some(&mut placing, &mut steps) {
                Ok(false) => self.placing.push_front(placing),
                Ok(true) => has_finished_any = true,
                Err(_) => {}
            }
        }
        if has_finished_any {
            self.release_animated_values();
            self.retarget_animators();
        }
    }

    /// True once the instance is whole.
    fn place_some(&mut self, placing: &mut Placing, steps: &mut usize) -> Result<bool> {
        let root = placing.root;
        let Some(instance) = self.tree.nodes.get_mut(root)?.instance.as_mut() else { return Ok(true) };
        let (old, new) = (&Template::default(), &*self.models[instance.model].template.clone());
        let variant = new.variants.iter().position(|name| Some(name) == instance.variant.as_ref());
        let (inherited, mut made) = (instance.inherited, std::mem::take(&mut instance.made));
        placing.skins.resize(new.skins.len(), None);
        let (nodes, skins) = (std::mem::take(&mut placing.nodes), std::mem::take(&mut placing.skins));
        let mut sync = Sync { old, new, matches: &[], variants: [None, variant], inherited, nodes, skins };
        while *steps > 0 && made.len() < new.nodes.len() {
            let node = self.sync_node(&sync, root, made.len(), None)?;
            sync.nodes.push(node.node);
            made.push(node);
            *steps -= 1;
        }
        while *steps > 0 && placing.furnished < made.len() {
            self.furnish(&mut sync, placing.furnished, &mut made[placing.furnished])?;
            (placing.furnished, *steps) = (placing.furnished + 1, steps.saturating_sub(3));
        }
        if let Some(instance) = &mut self.tree.nodes[root].instance {
            instance.made = made;
        }
        (placing.nodes, placing.skins) = (sync.nodes, sync.skins);
        Ok(placing.furnished == new.nodes.len())
    }

    /// All that is on a node.
    fn furnish(&mut self, sync: &mut Sync, index: usize, made: &mut Made) -> Result {
        if !self.contains_node(made.node) {
            return Ok(());
        }
        let (before, after) = (sync.old_index(index).map(|index| &sync.old.nodes[index]), &sync.new.nodes[index]);
        self.sync_objects(sync, made, before, after)?;
        let extras = [before.map_or(&NO_EXTRAS, TemplateNode::extras), after.extras()];
        if extras[0].hidden != extras[1].hidden {
            self.set_visible(made.node, !extras[1].hidden)?;
        }
        self.sync_light(sync, made, extras)?;
        self.sync_camera(made, extras)?;
        self.sync_output(sync, made, extras)?;
        self.sync_attachments(sync, made.node, extras);
        Ok(())
    }

    /// A node's parent and placement.
    fn sync_node(&mut self, sync: &Sync, root: NodeId, index: usize, kept: Option<Made>) -> Result<Made> {
        let after = &sync.new.nodes[index];
        let (parent, parts) =
            (after.parent.map_or(root, |parent| sync.nodes[parent as usize]), to_parts(&after.transform)?);
        let Some((kept, before)) = kept.zip(sync.old_index(index).map(|index| &sync.old.nodes[index])) else {
            // What a file adds under a node that the host has removed is removed with it.
            let node = self.tree.slot(parent).map_or(parent, |parent| self.tree.insert(&after.name, parent, parts));
            return Ok(Made { node, objects: SmallVec::new(), light: None, camera: None });
        };
        let Ok(slot) = self.tree.slot(kept.node) else { return Ok(kept) };
        let old_parent = before.parent.map(|parent| Some(parent as usize));
        if old_parent != after.parent.map(|parent| sync.old_index(parent as usize)) {
            // This is refused if the host has removed the parent or put it under this node; its choice then stands.
            self.set_parent(kept.node, Some(parent)).ok();
        }
        let mut rest = self.tree.nodes.at(slot).rest;
        for ((rest, old), new) in rest.iter_mut().zip(to_parts(&before.transform)?).zip(parts) {
            merge(rest, &old, &new);
        }
        self.set_rest(slot, rest);
        Ok(kept)
    }

    fn copy_skin(&mut self, sync: &mut Sync, index: usize) -> SkinId {
        if let Some(id) = sync.skins[index].filter(|id| self.skins.entries.contains(*id)) {
            return id;
        }
        let skin = &sync.new.skins[index];
        let slot = |node: &Option<usize>| node.and_then(|node| self.tree.slot(sync.nodes[node]).ok()).unwrap_or(NONE);
        let (joints, relative_to) = (skin.joints.iter().map(slot).collect(), slot(&skin.relative_to));
        *sync.skins[index].insert(self.insert_skin(joints, skin.inverse_binds.clone(), relative_to))
    }

    fn sync_objects(
        &mut self,
        sync: &mut Sync,
        made: &mut Made,
        before: Option<&TemplateNode>,
        after: &TemplateNode,
    ) -> Result {
        let (old_extras, extras) = (before.map_or(&NO_EXTRAS, TemplateNode::extras), after.extras());
        let old_range = old_extras.distance_range.map(|range| (Some(range.origin), range.near, range.far));
        let range = extras.distance_range.map(|range| (sync.old_index(range.origin), range.near, range.far));
        let old_parts = before.into_iter().flat_map(|before| &before.parts);
        let mut earlier = std::mem::take(&mut made.objects).into_iter().zip(old_parts);
        let weight_count = self.weights_at(made.node.slot()).len();
        for part in &after.parts {
            let (mesh, material) =
                (sync.new.meshes[part.mesh], sync.new.materials[material_index(part, sync.variants[1])]);
            let kept = earlier.next();
            let (object, mut given_skin) = match kept {
                Some((removed, _)) if !self.objects.entries.contains(removed.0) => {
                    made.objects.push(removed);
                    continue;
                }
                Some(((object, skin), old)) => {
                    if sync.old.meshes[old.mesh] != mesh {
                        self.set_mesh(object, mesh)?;
                    }
                    if sync.old.materials[material_index(old, sync.variants[0])] != material {
                        self.set_material(object, material)?;
                    }
                    (object, skin)
                }
                None => {
                    let object = self.add_object(made.node, mesh, material)?;
                    self.inherit(object, &sync.inherited)?;
                    (object, None)
                }
            };
            if range != old_range.filter(|_| kept.is_some()) {
                let (origin, range) = extras
                    .distance_range
                    .map_or((made.node, 0.0..f32::INFINITY), |range| (sync.nodes[range.origin], range.near..range.far));
                self.set_distance_range(object, if self.contains_node(origin) { origin } else { made.node }, range)?;
            }
            if self.objects.entries[object].skin == given_skin {
                let skin = extras.skin.filter(|_| self.meshes[mesh].joint_count() > 0);
                given_skin = skin.map(|skin| self.copy_skin(sync, skin));
                self.bind_skin(object.slot(), given_skin);
            }
            made.objects.push((object, given_skin));
        }
        for ((object, _), _) in earlier {
            self.remove_object(object).ok();
        }
        let count = self.weights_at(made.node.slot()).len();
        if count != weight_count || old_extras.morph_weights != extras.morph_weights {
            self.set_morph_weights(made.node, &extras.morph_weights[..count.min(extras.morph_weights.len())])?;
        }
        Ok(())
    }

    fn sync_light(&mut self, sync: &Sync, made: &mut Made, [before, after]: [&Extras; 2]) -> Result {
        let material = after.light_material.map(|material| sync.new.materials[material]);
        match (made.light.zip(before.light.as_ref()), &after.light) {
            (Some((id, old)), Some(new)) if self.lights.contains(id) => {
                self.set_light(id, merge_light(self.light(id)?.clone(), old, new))?;
                if before.light_material.map(|material| sync.old.materials[material]) != material {
                    self.set_light_material(id, material)?;
                }
            }
            (Some((id, _)), None) => {
                self.remove_light(id).ok();
                made.light = None;
            }
            (None, Some(new)) => {
                let id = *made.light.insert(self.add_light(made.node, new.clone())?);
                self.set_light_material(id, material)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn sync_camera(&mut self, made: &mut Made, [before, after]: [&Extras; 2]) -> Result {
        match (made.camera.zip(before.camera.as_ref()), &after.camera) {
            (Some((id, old)), Some(new)) if self.cameras.contains(id) => self.edit_camera(id, |camera| {
                merge(&mut camera.projection, &old.projection, &new.projection);
                merge(&mut camera.pipeline, &old.pipeline, &new.pipeline);
            })?,
            (Some((id, _)), None) => {
                self.remove_camera(id).ok();
                made.camera = None;
            }
            (None, Some(new)) => {
                let camera = Camera { pipeline: new.pipeline.clone(), ..Camera::new(new.projection) };
                made.camera = Some(self.add_camera(made.node, camera)?);
            }
            _ => {}
        }
        Ok(())
    }

    /// Gives a camera the render texture of the name that its file gives, and shows that in the file's materials.
    fn sync_output(&mut self, sync: &Sync, made: &Made, extras: [&Extras; 2]) -> Result {
        let [before, after] = extras.map(|extras| extras.camera.as_ref().and_then(|camera| camera.output.as_ref()));
        let Some(camera) = made.camera.filter(|id| before != after && self.cameras.contains(*id)) else {
            return Ok(());
        };
        let mut texture = None;
        if let Some(output) = after {
            let known = self.textures().find(|(_, data)| data.levels.is_empty() && data.name == output.name);
            let id = match known {
                Some((id, _)) => id,
                None => self.add_render_texture(output.size[0], output.size[1])?,
            };
            self.textures[id].data.name.clone_from(&output.name);
            for (material, name, slot) in &output.shown_by {
                let Some(&material) = sync.new.materials.get(*material) else { continue };
                let mut shown = stagelight_assets::TextureSlot::new(id);
                (shown.sampler, shown.uv_set, shown.transform) = (slot.sampler, slot.uv_set, slot.transform);
                self.edit_material(material, |material| *material = material.clone().texture(name, shown))?;
            }
            texture = Some(id);
        }
        self.edit_camera(camera, |camera| camera.output = texture)
    }

    /// Values of any type cannot be compared, so each that the host has not detached is replaced.
    fn sync_attachments(&mut self, sync: &Sync, node: NodeId, [before, after]: [&Extras; 2]) {
        for position in 0..before.attachments.len().max(after.attachments.len()) {
            if let Some(old) = before.attachments.get(position) {
                let revision = self.attachment_revision;
                self.detach_where(|entry| entry.node == node && Arc::ptr_eq(&entry.value, &old.value));
                if self.attachment_revision == revision {
                    continue;
                }
            }
            if let Some(new) = after.attachments.get(position) {
                let materials = new.materials.iter().map(|&material| sync.new.materials[material]).collect();
                self.attach_entry(AttachmentEntry { node, value: new.value.clone(), materials });
            }
        }
    }
}
