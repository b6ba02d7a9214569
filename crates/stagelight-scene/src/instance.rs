//! Instances: a model's nodes, copied under a root. One routine both builds an instance and follows a reload.

use std::sync::Arc;

use smallvec::SmallVec;
use stagelight_assets::{PartData, Transform};

use crate::attachment::AttachmentEntry;
use crate::error::{Result, SceneError};
use crate::handle::{Handle, NONE, SkinId};
use crate::model::Template;
use crate::template_node::TemplateNode;
use crate::tree::to_parts;
use crate::{Camera, CameraId, LightId, ModelId, NodeId, ObjectId, Scene};

/// What was made for one of a model's nodes. The host may have removed any of it since.
pub(crate) struct Made {
    pub node: NodeId,
    objects: SmallVec<[ObjectId; 2]>,
    light: Option<LightId>,
    camera: Option<CameraId>,
}

pub(crate) struct Instance {
    pub model: ModelId,
    /// In the order of the model's nodes.
    pub made: Vec<Made>,
    variant: Option<String>,
}

fn material_index(part: &PartData, variant: Option<usize>) -> usize {
    part.variants.iter().find(|(listed, _)| Some(*listed) == variant).map_or(part.material, |&(_, material)| material)
}

impl Scene {
    /// Copies a model's nodes under a new root, which it returns. Remove that node to remove the instance.
    pub fn instantiate(&mut self, model: ModelId, parent: Option<NodeId>) -> Result<NodeId> {
        let template = self.models.get(model)?.template.clone();
        let root = self.add_node(&template.name, parent, Transform::IDENTITY)?;
        self.tree.nodes[root].instance = Some(Box::new(Instance { model, made: Vec::new(), variant: None }));
        self.models[model].instances.insert(root);
        self.sync_instance(root, &template, &[])?;
        Ok(root)
    }

    fn instance(&self, root: NodeId) -> Result<&Instance> {
        let node = self.tree.get(root)?;
        let complaint =
            || format!("node {:?} is not an instance; give the node that `instantiate` returned", node.name);
        node.instance.as_deref().ok_or_else(|| SceneError::Invalid(complaint()))
    }

    /// The model that a root node is an instance of.
    pub fn instance_model(&self, root: NodeId) -> Result<ModelId> {
        Ok(self.instance(root)?.model)
    }

    /// An instance's copies of its model's nodes, in the order of the model's data.
    pub fn instance_nodes(&self, root: NodeId) -> Result<impl ExactSizeIterator<Item = NodeId>> {
        Ok(self.instance(root)?.made.iter().map(|made| made.node))
    }

    /// Gives an instance the materials of one of its model's variants, or with `None` the usual ones.
    pub fn set_variant(&mut self, root: NodeId, name: Option<&str>) -> Result {
        let instance = self.instance(root)?;
        let template = self.models[instance.model].template.clone();
        let variant = template.variants.iter().position(|variant| Some(variant.as_str()) == name);
        if let (Some(name), None) = (name, variant) {
            let (model, variants) = (&template.name, &template.variants);
            return Err(SceneError::Invalid(format!("model {model:?} has no variant {name:?}; it has {variants:?}")));
        }
        let parts =
            instance.made.iter().zip(&template.nodes).flat_map(|(made, data)| made.objects.iter().zip(&data.parts));
        let varied =
            parts.filter(|(object, part)| !part.variants.is_empty() && self.objects.entries.contains(**object));
        for (object, material) in
            varied.map(|(&object, part)| (object, material_index(part, variant))).collect::<Vec<_>>()
        {
            self.set_material(object, template.materials[material])?;
        }
        if let Some(instance) = &mut self.tree.nodes[root].instance {
            instance.variant = name.map(String::from);
        }
        Ok(())
    }

    /// Makes an instance match its model. It was made from `old`, and `matches` gives each node's index there.
    pub(crate) fn sync_instance(&mut self, root: NodeId, old: &Template, matches: &[Option<usize>]) -> Result {
        let Some(instance) = self.tree.nodes[root].instance.as_mut() else { return Ok(()) };
        let template = self.models[instance.model].template.clone();
        let variant = template.variants.iter().position(|variant| Some(variant) == instance.variant.as_ref());
        let mut earlier: Vec<_> = std::mem::take(&mut instance.made).into_iter().map(Some).collect();
        for (slot, data) in earlier.iter_mut().zip(&old.nodes) {
            let Some(made) = slot.take().filter(|made| self.contains_node(made.node)) else { continue };
            for attachment in &data.extras().attachments {
                self.detach_where(|entry| entry.node == made.node && Arc::ptr_eq(&entry.value, &attachment.value));
            }
            // Only a range that came from the file goes with it.
            for &object in made.objects.iter().filter(|_| data.extras().distance_range.is_some()) {
                self.set_distance_range(object, root, 0.0..f32::INFINITY).ok();
            }
            *slot = Some(made);
        }

        let mut made: Vec<Made> = Vec::with_capacity(template.nodes.len());
        for (index, data) in template.nodes.iter().enumerate() {
            let (parent, parts) =
                (data.parent.map_or(root, |parent| made[parent as usize].node), to_parts(&data.transform)?);
            let kept = matches.get(index).copied().flatten().and_then(|index| earlier[index].take());
            if let Some(kept) = &kept {
                // This is refused only if the host has since put the parent under this node; its choice then stands.
                self.set_parent(kept.node, Some(parent)).ok();
                self.set_rest(kept.node.slot(), parts);
            }
            made.push(kept.unwrap_or_else(|| {
                let node = self.tree.insert(&data.name, parent.slot(), parts);
                Made { node, objects: SmallVec::new(), light: None, camera: None }
            }));
        }

        let (nodes, mut skins) =
            (made.iter().map(|made| made.node).collect::<Vec<_>>(), vec![None; template.skins.len()]);
        for (made, data) in made.iter_mut().zip(&template.nodes) {
            self.sync_objects(made, data, &template, variant)?;
            self.sync_fittings(made, data, &template)?;
            for &object in &made.objects {
                if let Some(range) = data.extras().distance_range {
                    self.set_distance_range(object, nodes[range.origin], range.near..range.far)?;
                }
                let skin =
                    data.extras().skin.filter(|_| self.meshes[self.objects.entries[object].mesh].joint_count() > 0);
                let skin = skin.map(|skin| *skins[skin].get_or_insert_with(|| self.copy_skin(&template, skin, &nodes)));
                self.bind_skin(object.slot(), skin);
            }
        }
        if let Some(instance) = &mut self.tree.nodes[root].instance {
            instance.made = made;
        }

        for gone in earlier.into_iter().flatten() {
            // What the host hung on a node that the model no longer has moves up a level.
            let parent = self.tree.links[gone.node.index()].parent;
            for child in self.tree.children(gone.node.slot()).collect::<Vec<_>>() {
                self.reparent(child, parent);
            }
            self.remove_node(gone.node)?;
        }
        Ok(())
    }

    fn copy_skin(&mut self, template: &Template, skin: usize, nodes: &[NodeId]) -> SkinId {
        let (skin, slot) = (&template.skins[skin], |node: &Option<usize>| node.map_or(NONE, |node| nodes[node].slot()));
        self.insert_skin(skin.joints.iter().map(slot).collect(), skin.inverse_binds.clone(), slot(&skin.relative_to))
    }

    fn sync_objects(
        &mut self,
        made: &mut Made,
        data: &TemplateNode,
        template: &Template,
        variant: Option<usize>,
    ) -> Result {
        let mut earlier = std::mem::take(&mut made.objects).into_iter();
        for part in &data.parts {
            let (mesh, material) = (template.meshes[part.mesh], template.materials[material_index(part, variant)]);
            made.objects.push(match earlier.next().filter(|&object| self.objects.entries.contains(object)) {
                Some(object) => {
                    self.set_mesh(object, mesh).and(self.set_material(object, material)).map(|()| object)?
                }
                None => self.add_object(made.node, mesh, material)?,
            });
        }
        for object in earlier {
            self.remove_object(object).ok();
        }
        let count = data.extras().morph_weights.len().min(self.weights_at(made.node.slot()).len());
        self.set_morph_weights(made.node, &data.extras().morph_weights[..count])
    }

    /// The light, camera and attachments.
    fn sync_fittings(&mut self, made: &mut Made, data: &TemplateNode, template: &Template) -> Result {
        made.light = match (made.light.filter(|&id| self.lights.contains(id)), data.extras().light.clone()) {
            (Some(id), Some(light)) => self.set_light(id, light).map(|()| Some(id))?,
            (Some(id), None) => self.remove_light(id).map(|()| None)?,
            (None, light) => light.map(|light| self.add_light(made.node, light)).transpose()?,
        };
        if let Some(light) = made.light {
            self.set_light_material(light, data.extras().light_material.map(|material| template.materials[material]))?;
        }
        let camera =
            data.extras().camera.as_ref().map(|c| Camera { pipeline: c.pipeline.clone(), ..Camera::new(c.projection) });
        made.camera = match (made.camera.filter(|&id| self.cameras.contains(id)), camera) {
            (Some(id), Some(new)) => self.edit_camera(id, |old| *old = new.layers(old.layers)).map(|()| Some(id))?,
            (Some(id), None) => self.remove_camera(id).map(|()| None)?,
            (None, camera) => camera.map(|camera| self.add_camera(made.node, camera)).transpose()?,
        };
        for attachment in &data.extras().attachments {
            let materials = attachment.materials.iter().map(|&material| template.materials[material]).collect();
            self.attach_entry(AttachmentEntry { node: made.node, value: attachment.value.clone(), materials });
        }
        Ok(())
    }
}
