//! A model's node as the scene keeps it. A level has tens of thousands, and few are more than a place and some parts.

use stagelight_assets::{Attachment, CameraData, DistanceRange, Light, NodeData, PartData, Transform};

pub(crate) struct TemplateNode {
    pub name: Box<str>,
    pub parent: Option<u32>,
    pub transform: Transform,
    pub parts: Box<[PartData]>,
    extras: Option<Box<Extras>>,
}

/// The rest of [`NodeData`].
pub(crate) struct Extras {
    pub hidden: bool,
    pub skin: Option<usize>,
    pub morph_weights: Vec<f32>,
    pub distance_range: Option<DistanceRange>,
    pub light: Option<Light>,
    pub light_material: Option<usize>,
    pub camera: Option<CameraData>,
    pub attachments: Vec<Attachment>,
}

pub(crate) static NO_EXTRAS: Extras = Extras {
    hidden: false,
    skin: None,
    morph_weights: Vec::new(),
    distance_range: None,
    light: None,
    light_material: None,
    camera: None,
    attachments: Vec::new(),
};

impl TemplateNode {
    pub fn new(node: NodeData) -> Self {
        let NodeData {
            hidden, skin, morph_weights, distance_range, light, light_material, camera, attachments, ..
        } = node;
        let is_plain = matches!((skin, distance_range, &light, &camera), (None, None, None, None))
            && !hidden
            && morph_weights.is_empty()
            && attachments.is_empty();
        let extras = Extras { hidden, skin, morph_weights, distance_range, light, light_material, camera, attachments };
        Self {
            name: node.name.into(),
            parent: node.parent.map(|parent| parent as u32),
            transform: node.transform,
            parts: node.parts.into(),
            extras: (!is_plain).then(|| Box::new(extras)),
        }
    }

    pub fn extras(&self) -> &Extras {
        self.extras.as_deref().unwrap_or(&NO_EXTRAS)
    }
}
