//! Levels of detail, by distance and by size on screen.

use std::sync::atomic::{AtomicU8, Ordering};

use glam::{Vec3, Vec3A};

use crate::error::{Result, require};
use crate::handle::{Handle, NONE};
use crate::object::EDITED;
use crate::placement::is_far;
use crate::{MaterialId, MeshId, NodeId, ObjectId, Objects, Scene};

/// How far past a threshold, as a fraction of it, the size must go before the level changes back.
const HYSTERESIS: f32 = 0.1;
const UNCHOSEN: u8 = u8::MAX;
const MAX_LEVELS: usize = 16;

/// A coarser look for an object.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LodLevel {
    /// The mesh.
    pub mesh: MeshId,
    /// The material.
    pub material: MaterialId,
    /// It is used once the object's bounding sphere spans less than this fraction of the picture's height.
    pub below: f32,
}

impl LodLevel {
    /// A level for sizes on screen under `below`.
    pub fn new(mesh: MeshId, material: MaterialId, below: f32) -> Self {
        Self { mesh, material, below }
    }
}

/// The viewer for whom levels of detail are chosen. Give a shadow view its camera's, so that the two agree.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LodView {
    /// In the world.
    pub eye: Vec3,
    /// What rounding took from `eye`.
    pub eye_low: Vec3,
    /// Element (1, 1) of the projection: `1 / tan(fov_y / 2)`, or `2 / height` for an orthographic one.
    pub projection_scale: f32,
    /// Whether size on screen is independent of distance.
    pub orthographic: bool,
    /// Tells cameras apart, as each remembers its own levels. Keys that are equal modulo 16 share a memory.
    pub key: u32,
}

impl LodView {
    /// A perspective viewer.
    pub fn new(eye: Vec3, projection_scale: f32, key: u32) -> Self {
        Self { eye, eye_low: Vec3::ZERO, projection_scale, orthographic: false, key }
    }
}

pub(crate) struct Lod {
    /// Each with its batch.
    pub levels: Vec<(LodLevel, u32)>,
    /// The node that distance is measured to, and the range within which the object is drawn.
    range: Option<(NodeId, f32, f32)>,
    /// By view key. Atomic so that views can be culled through a shared borrow.
    chosen: [AtomicU8; 16],
}

impl Default for Lod {
    fn default() -> Self {
        Self { levels: Vec::new(), range: None, chosen: [const { AtomicU8::new(UNCHOSEN) }; 16] }
    }
}

impl Scene {
    /// Gives an object coarser levels, largest size first; its own mesh and material are the finest.
    /// An empty list removes them.
    pub fn set_lod_levels(&mut self, id: ObjectId, levels: &[LodLevel]) -> Result {
        let has_joints = self.meshes[self.objects.entries.get(id)?.mesh].joint_count() > 0;
        require!(levels.len() <= MAX_LEVELS, "an object can have at most {MAX_LEVELS} coarser levels of detail");
        let mut above = f32::INFINITY;
        for level in levels {
            self.materials.get(level.material)?;
            require!(
                (self.meshes.get(level.mesh)?.joint_count() > 0) == has_joints,
                "either every level of detail has joints, as the object's own mesh must, or none has"
            );
            require!(level.below > 0.0 && level.below < above, "give levels of detail positive sizes, largest first");
            above = level.below;
        }
        let mut old = Vec::new();
        self.change_looks(id.slot(), |object| {
            let lod = object.lod.get_or_insert_default();
            old = std::mem::replace(&mut lod.levels, levels.iter().map(|&level| (level, NONE)).collect());
            lod.chosen = Lod::default().chosen;
            object.lod.take_if(|lod| lod.levels.is_empty() && lod.range.is_none());
        });
        for (_, batch) in old {
            self.batches.leave(batch);
        }
        Ok(())
    }

    /// An object's coarser levels, each with its index into [`batches`](Self::batches) once an update has seen it.
    pub fn lod_levels(&self, id: ObjectId) -> Result<impl DoubleEndedIterator<Item = (LodLevel, Option<u32>)>> {
        let levels = self.objects.entries.get(id)?.lod.iter().flat_map(|lod| &lod.levels);
        Ok(levels.map(|&(level, batch)| (level, (batch != NONE).then_some(batch))))
    }

    /// Draws objects only while the camera's distance to the node `origin` is in `range`, in metres.
    /// The range `0.0..f32::INFINITY` removes the limit.
    pub fn set_distance_range(
        &mut self,
        objects: impl Into<Objects>,
        origin: NodeId,
        range: std::ops::Range<f32>,
    ) -> Result {
        self.tree.slot(origin)?;
        require!(!range.start.is_nan() && !range.end.is_nan(), "a distance range cannot hold a NaN");
        let range = (range.start > 0.0 || range.end < f32::INFINITY).then_some((origin, range.start, range.end));
        self.each_object(
            objects.into(),
            |all| all.distance_range = range,
            |scene, slot| {
                let lod = &mut scene.objects.entries.at_mut(slot).lod;
                if lod.as_ref().and_then(|lod| lod.range) != range {
                    lod.get_or_insert_default().range = range;
                    lod.take_if(|lod| lod.levels.is_empty() && lod.range.is_none());
                    scene.objects.touch(slot, EDITED);
                }
            },
        )
    }

    /// The batch that a viewer draws an object in, if any. With no viewer it is as if from no distance at all.
    pub(crate) fn lod_batch(&self, slot: u32, view: Option<&LodView>) -> Option<u32> {
        let object = self.objects.entries.at(slot);
        let Some(lod) = &object.lod else { return Some(object.batch) };
        if let Some((origin, near, far)) = lod.range {
            let origin = self.tree.placement(self.tree.slot(origin).unwrap_or(object.node));
            let distance =
                |view: &LodView| origin.relative_to(view.eye.into()).translation.distance(view.eye_low.into());
            if !(near..far).contains(&view.map_or(0.0, distance)) {
                return None;
            }
        }
        let Some(view) = view.filter(|_| !lod.levels.is_empty()) else { return Some(object.batch) };
        let (mut bounds, mut eye) = (object.bounds, Vec3A::from(view.eye));
        if is_far(eye) {
            // World bounds are rounded there, and would change size as the object moves.
            let from_eye = self.object_placement(object).relative_to(eye);
            (bounds, eye) = (object.posed.transformed(&from_eye).expanded(object.margin), view.eye_low.into());
        }
        let (center, radius) = ((bounds.min + bounds.max) * 0.5, bounds.max.distance(bounds.min) * 0.5);
        let distance = if view.orthographic { 1.0 } else { center.distance(eye) };
        let size = radius * view.projection_scale.abs() / distance;
        let level_at =
            |factor: f32| lod.levels.iter().take_while(|(level, _)| size < level.below * factor).count() as u8;
        let memory = &lod.chosen[view.key as usize % lod.chosen.len()];
        let level = match memory.load(Ordering::Relaxed) {
            UNCHOSEN => level_at(1.0),
            last => last.clamp(level_at(1.0 - HYSTERESIS), level_at(1.0 + HYSTERESIS)),
        };
        memory.store(level, Ordering::Relaxed);
        let coarser = usize::from(level).checked_sub(1).map(|level| lod.levels[level].1);
        Some(coarser.filter(|&batch| batch != NONE).unwrap_or(object.batch))
    }
}
