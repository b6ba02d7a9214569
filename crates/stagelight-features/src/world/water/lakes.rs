//! Bodies of water that reflect and refract. Each is a blended mirror in the scene, so the effects for those do the work.

use glam::{Vec2, Vec3Swizzles};
use stagelight_assets::{AlphaMode, Transform};
use stagelight_scene::{Material, MaterialId, MeshId, NodeId, Scene, SceneError, shapes};

use super::WaterBody;
use crate::lighting::reflections::MIRROR;

#[derive(Default)]
pub(super) struct Lakes {
    bodies: Vec<WaterBody>,
    placed: Vec<(NodeId, MaterialId)>,
    square: Option<MeshId>,
    is_outdated: bool,
}

impl Lakes {
    pub fn set<'a>(&mut self, bodies: impl Iterator<Item = &'a WaterBody> + Clone) {
        self.is_outdated |= !bodies.clone().eq(&self.bodies);
        self.bodies.clear();
        self.bodies.extend(bodies);
    }

    pub fn update(&mut self, scene: &mut Scene) -> Result<(), SceneError> {
        if !std::mem::take(&mut self.is_outdated) {
            return Ok(());
        }
        self.placed.retain(|(node, _)| scene.contains_node(*node));
        for (node, material) in self.placed.drain(self.bodies.len().min(self.placed.len())..) {
            scene.remove_node(node).and_then(|()| scene.remove_material(material))?;
        }
        while self.placed.len() < self.bodies.len() {
            let square = self.square.filter(|square| scene.mesh(*square).is_ok());
            let square = *self.square.insert(square.map_or_else(|| scene.add_mesh(shapes::plane(Vec2::ONE)), Ok)?);
            let material = Material::with_shader("shaders/stagelight/lake.wesl").named("lake").alpha(AlphaMode::Blend);
            let material = scene.add_material(
                material.flag(MIRROR).flag("MIRROR_WITH_SHORES").flag("IOR").flag("NO_DECALS").double_sided(),
            )?;
            let node = scene.spawn(square, material, Transform::IDENTITY)?;
            scene.set_node_name(node, "lake")?;
            scene.set_casts_shadows(node, false)?;
            self.placed.push((node, material));
        }
        for (body, &(node, material)) in self.bodies.iter().zip(&self.placed) {
            let centre = body.area.min.midpoint(body.area.max).extend(body.level).xzy();
            scene.set_transform(
                node,
                Transform::from_translation(centre).with_scale(body.area.size().extend(1.0).xzy()),
            )?;
            scene.settle(node)?;
            for (name, row) in ["lake_shallow", "lake_deep", "lake_motion"].into_iter().zip(&body.rows()[1..]) {
                scene.set_uniform(material, name, *row)?;
            }
        }
        Ok(())
    }
}
