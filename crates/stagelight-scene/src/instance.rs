//! Instances: a model's nodes, copied under a root.

use glam::Vec4;
use smallvec::SmallVec;
use stagelight_assets::{PartData, Transform};

use crate::error::{Result, SceneError};
use crate::handle::SkinId;
use crate::model::Template;
use crate::render::ObjectRow;
use crate::{CameraId, LightId, MaterialId, ModelId, NodeId, ObjectId, Scene};

/// What was made for one of a model's nodes. The handles of what the host has since removed are kept, stale.
pub(crate) struct Made {
    pub node: NodeId,
    /// Each with the skin that the model gave it.
    pub objects: SmallVec<[(ObjectId, Option<SkinId>); 1]>,
    pub light: Option<LightId>,
    pub camera: Option<CameraId>,
}

/// What the host has set on all of an instance. Objects that its model brings later, as it arrives from a background
/// load or is reloaded, start with these.
#[derive(Clone, Copy, Default)]
pub(crate) struct Inherited {
    pub material: Option<MaterialId>,
    pub tint: Option<Vec4>,
    pub custom: Option<[Vec4; 2]>,
    pub layers: Option<u32>,
    pub casts_shadows: Option<bool>,
    pub receives_shadows: Option<bool>,
    pub distance_range: Option<(NodeId, f32, f32)>,
}

pub(crate) struct Instance {
    pub model: ModelId,
    /// In the order of the model's nodes.
    pub made: Vec<Made>,
    pub variant: Option<String>,
    pub inherited: Inherited,
}

pub(crate) fn material_index(part: &PartData, variant: Option<usize>) -> usize {
    part.variants.iter().find(|(listed, _)| Some(*listed) == variant).map_or(part.material, |&(_, material)| material)
}

impl Scene {
    /// Copies a model's nodes under a new root, which it returns. Remove that node to remove the instance.
    pub fn instantiate(&mut self, model: ModelId, parent: Option<NodeId>) -> Result<NodeId> {
        self.add_instance(model, parent, false)
    }

    /// As [`instantiate`](Self::instantiate), but the nodes come over the next updates, about 500 in each, so that a
    /// large model holds up no frame. The root can be moved, tinted, played on and removed at once. Its nodes can be
    /// looked for once the model is no longer [being placed](Self::is_placing).
    pub fn instantiate_gradually(&mut self, model: ModelId, parent: Option<NodeId>) -> Result<NodeId> {
        self.add_instance(model, parent, true)
    }

    fn add_instance(&mut self, model: ModelId, parent: Option<NodeId>, is_gradual: bool) -> Result<NodeId> {
        let template = self.models.get(model)?.template.clone();
        let root = self.add_node(&template.name, parent, Transform::IDENTITY)?;
        self.tree.nodes[root].instance =
            Some(Box::new(Instance { model, made: Vec::new(), variant: None, inherited: Inherited::default() }));
        self.models[model].instances.insert(root);
        self.sync_instance(root, &template, &[], is_gradual)?;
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
            parts.filter(|((object, _), part)| !part.variants.is_empty() && self.objects.entries.contains(*object));
        for (object, material) in
            varied.map(|(&(object, _), part)| (object, material_index(part, variant))).collect::<Vec<_>>()
        {
            self.set_material(object, template.materials[material])?;
        }
        self.use_animated_materials(root);
        if let Some(instance) = &mut self.tree.nodes[root].instance {
            instance.variant = name.map(String::from);
        }
        Ok(())
    }

    /// Takes what the host set on a placeholder's own object as meant for the whole instance.
    pub(crate) fn inherit_from_placeholder(&mut self, root: NodeId, placeholder: &Template) {
        let Some(instance) = &mut self.tree.nodes[root].instance else { return };
        let mut parts =
            instance.made.iter().zip(&placeholder.nodes).flat_map(|(made, data)| made.objects.iter().zip(&data.parts));
        let (Some((&(id, _), part)), None) = (parts.next(), parts.next()) else { return };
        let Ok(object) = self.objects.entries.get(id) else { return };
        let row = &self.objects.rows[id.index()];
        instance.inherited = Inherited {
            material: Some(object.material).filter(|&material| material != placeholder.materials[part.material]),
            tint: Some(row.tint),
            custom: Some(row.custom),
            layers: Some(object.layers),
            casts_shadows: Some(object.casts_shadows),
            receives_shadows: Some(row.flags & ObjectRow::RECEIVES_SHADOWS != 0),
            ..instance.inherited
        };
    }

    pub(crate) fn inherit(&mut self, object: ObjectId, inherited: &Inherited) -> Result {
        if let Some(material) = inherited.material.filter(|&material| self.materials.contains(material)) {
            self.set_material(object, material)?;
        }
        if let Some((origin, near, far)) = inherited.distance_range.filter(|range| self.contains_node(range.0)) {
            self.set_distance_range(object, origin, near..far)?;
        }
        inherited.tint.map(|tint| self.set_tint(object, tint)).transpose()?;
        inherited.custom.map(|values| self.set_custom(object, values)).transpose()?;
        inherited.layers.map(|layers| self.set_layers(object, layers)).transpose()?;
        inherited.casts_shadows.map(|casts| self.set_casts_shadows(object, casts)).transpose()?;
        inherited.receives_shadows.map(|receives| self.set_receives_shadows(object, receives)).transpose()?;
        Ok(())
    }
}
