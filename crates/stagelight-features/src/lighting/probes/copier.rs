//! Copies a scene's objects, materials and lights for rays, sharing what several objects use.

use std::sync::{Arc, Weak};

use rustc_hash::{FxHashMap, FxHashSet};
use stagelight_assets::{Diagnostic, Topology};
use stagelight_scene::{LightId, MaterialId, MeshId, NodeId, ObjectId, Scene};

use super::Unbaked;
use super::level::{Instance, Level, PlacedLight, put};
use super::material::{BakeMaterial, Thumbnails};
use super::mesh::Mesh;
use crate::common::local_lights::LocalLight;
use crate::shadows::casters::{Shape, find_skies};

/// Rays keep about 100 bytes for each.
const MOST_TRIANGLES: usize = 1 << 24;

#[derive(Default)]
pub(super) struct Copier {
    pub meshes: FxHashMap<MeshId, Weak<Mesh>>,
    pub thumbnails: Thumbnails,
    /// The nodes that [`Unbaked`] is attached to.
    pub unbaked: FxHashSet<NodeId>,
    pub skies: Vec<ObjectId>,
}

impl Copier {
    /// All that is static in a scene.
    pub fn level(scene: &mut Scene) -> Result<Level, Diagnostic> {
        scene.update();
        let (scene, mut shapes) = (&*scene, FxHashMap::default());
        let mut copier = Self {
            unbaked: scene.attachments::<Unbaked>().map(|marker| marker.node).collect(),
            skies: find_skies(scene, scene.batches().iter().flatten().map(|batch| batch.mesh), |mesh| {
                *shapes.entry(mesh).or_insert_with(|| Shape::of(scene, mesh))
            }),
            ..Self::default()
        };
        let mut level = Level::default();
        for object in scene.object_indices().map(|index| scene.object_info(index)).filter(|object| !object.moving) {
            let Some(instance) = copier.instance(scene, object.id.index() as u32) else { continue };
            if level.materials.get(instance.material).is_none_or(Option::is_none) {
                put(&mut level.materials, instance.material, copier.material(scene, object.material));
            }
            put(&mut level.instances, object.id.index(), Some(instance));
        }
        let meshes = copier.meshes.values().filter_map(Weak::upgrade);
        if meshes.map(|mesh| mesh.triangle_count()).sum::<usize>() > MOST_TRIANGLES {
            let message =
                format!("the scene's static meshes have more than {MOST_TRIANGLES} triangles, a bake's limit");
            return Err(Diagnostic::error("bad-bake", message).help("attach Unbaked to the nodes of small details"));
        }
        for (id, ..) in scene.lights() {
            put(&mut level.lights, id.index(), copier.light(scene, id));
        }
        Ok(level)
    }

    fn is_unbaked(&self, scene: &Scene, node: NodeId) -> bool {
        let mut ancestry = std::iter::successors(Some(node), |node| scene.parent(*node).ok()?);
        !self.unbaked.is_empty() && ancestry.any(|node| self.unbaked.contains(&node))
    }

    /// `None` if the index has no object that rays can meet.
    pub fn instance(&mut self, scene: &Scene, index: u32) -> Option<Instance> {
        let object = scene.object(scene.object_at(index)?).ok()?;
        if object.skinned
            || object.morphed
            || !object.visible
            || scene.mesh(object.mesh).ok()?.topology != Topology::Triangles
            || scene.object_bounds(index).is_empty()
            || self.is_unbaked(scene, object.node)
        {
            return None;
        }
        let mesh = match self.meshes.get(&object.mesh).and_then(Weak::upgrade) {
            Some(known) => known,
            None => {
                let mesh = Arc::new(Mesh::of(scene, object.mesh)?);
                self.meshes.insert(object.mesh, Arc::downgrade(&mesh));
                mesh
            }
        };
        Some(Instance {
            mesh,
            material: object.material.index(),
            world: scene.world_transform(object.node).ok()?,
            position: scene.world_position_f64(object.node).ok()?,
            tint: scene.object_rows()[index as usize].tint,
            casts_shadows: object.casts_shadows,
            sky: self.skies.contains(&object.id),
        })
    }

    pub fn material(&mut self, scene: &Scene, id: MaterialId) -> Option<Arc<BakeMaterial>> {
        Some(Arc::new(BakeMaterial::of(scene, scene.material(id).ok()?, &mut self.thumbnails)))
    }

    pub fn light(&self, scene: &Scene, id: LightId) -> Option<PlacedLight> {
        let node = scene.light_node(id).ok().filter(|node| !self.is_unbaked(scene, *node))?;
        let (light, world) = (scene.light(id).ok()?.clone(), scene.world_transform(node).ok()?);
        Some(PlacedLight { light, world, local: LocalLight::of(scene, id).filter(|local| local.shown)? })
    }
}
