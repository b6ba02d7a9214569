//! Turns a scene's changes into edits to the copy that rays see, a few in each frame.

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use stagelight_core::Frame;
use stagelight_scene::{LightId, MaterialId, NodeId, Scene};

use crate::common::exposure::PreExposure;
use crate::common::sun::Sun;
use crate::lighting::probes::Unbaked;
use crate::lighting::probes::copier::Copier;
use crate::lighting::probes::level::{Instance, PlacedLight, Surroundings};
use crate::lighting::probes::material::BakeMaterial;
use crate::shadows::casters;

/// What a frame may spend, in objects looked at. Copying a material, or a mesh's first object, counts for more.
const WORK: i64 = 256;
const MATERIAL_WORK: i64 = 64;
const TRIANGLES_TO_ONE_WORK: usize = 32;
/// An object that moves takes no part until it has stood still for so many frames.
const FRAMES_TO_REST: u64 = 8;

/// By the index of a handle. `None` removes.
#[derive(Default)]
pub(super) struct Edits {
    pub instances: FxHashMap<u32, Option<Instance>>,
    pub materials: FxHashMap<usize, Option<Arc<BakeMaterial>>>,
    pub lights: FxHashMap<usize, Option<PlacedLight>>,
    pub surroundings: Option<Surroundings>,
}

impl Edits {
    pub fn is_empty(&self) -> bool {
        self.instances.is_empty() && self.materials.is_empty() && self.lights.is_empty() && self.surroundings.is_none()
    }
}

#[derive(Clone, Copy, Default)]
struct Tracked {
    is_copied: bool,
    is_queued: bool,
    /// The first frame in which it may be copied.
    rests_at: u64,
}

#[derive(Default)]
pub(super) struct Watcher {
    pub edits: Edits,
    copier: Copier,
    /// By object.
    tracked: Vec<Tracked>,
    queue: VecDeque<u32>,
    /// Objects to look at though no change has named them.
    audit: Range<u32>,
    materials: FxHashSet<MaterialId>,
    stale_materials: Vec<MaterialId>,
    lights: FxHashSet<LightId>,
    surroundings: Surroundings,
    /// The scene's revision of attachments; `None` before the first frame.
    attachments: Option<u64>,
}

impl Watcher {
    /// Whether it has yet to look at every object once.
    pub fn is_behind(&self) -> bool {
        !self.audit.is_empty() || self.queue.front().is_some_and(|index| self.tracked[*index as usize].rests_at == 0)
    }

    pub fn note_changes(&mut self, frame: &mut Frame) {
        self.note_surroundings(frame);
        let (scene, changes, now) = (&frame.scene, &frame.changes, frame.number());
        self.tracked.resize(self.tracked.len().max(scene.object_rows().len()), Tracked::default());
        let mut looks_again = self.attachments.is_none();
        if self.attachments.replace(scene.attachment_revision()) != Some(scene.attachment_revision()) {
            let unbaked: FxHashSet<NodeId> = scene.attachments::<Unbaked>().map(|marker| marker.node).collect();
            looks_again |= std::mem::replace(&mut self.copier.unbaked, unbaked) != self.copier.unbaked;
        }
        if self.copier.skies != casters::skies(frame) {
            self.copier.skies = casters::skies(frame).into();
            looks_again = true;
        }
        // The whole scene may have been swapped for another.
        looks_again |= changes.object_rows.len() == scene.object_count() && !changes.meshes.is_empty();
        if looks_again {
            self.audit = 0..self.tracked.len() as u32;
            for id in std::mem::take(&mut self.lights).into_iter().chain(scene.lights().map(|(id, ..)| id)) {
                self.copy_light(scene, id);
            }
        }
        for (id, _) in &changes.lights {
            self.copy_light(scene, *id);
        }

        for (id, _) in &changes.meshes {
            self.copier.meshes.remove(id);
        }
        for (texture, _) in &changes.textures {
            if [false, true].map(|srgb| self.copier.thumbnails.remove(&(*texture, srgb)).is_some()).contains(&true) {
                let uses = |id: &&MaterialId| {
                    scene.material(**id).is_ok_and(|it| it.textures.iter().any(|(_, slot)| slot.texture == *texture))
                };
                self.stale_materials.extend(self.materials.iter().filter(uses));
            }
        }
        self.stale_materials
            .extend(changes.materials.iter().map(|(id, _)| id).filter(|id| self.materials.contains(id)));
        for (id, _) in &changes.objects {
            self.remove(id.index() as u32);
            if scene.object(*id).is_ok() {
                self.enqueue(id.index() as u32);
            }
        }
        for &index in changes.object_rows.iter().filter(|index| scene.object_at(**index).is_some()) {
            let moving = scene.object_info(index).moving;
            if moving {
                self.remove(index);
            }
            self.tracked[index as usize].rests_at = if moving { now + FRAMES_TO_REST } else { 0 };
            self.enqueue(index);
        }
    }

    fn enqueue(&mut self, index: u32) {
        if !std::mem::replace(&mut self.tracked[index as usize].is_queued, true) {
            self.queue.push_back(index);
        }
    }

    /// Copies a frame's share of what has changed or, with `all`, everything as it stands, moving or not.
    pub fn copy(&mut self, frame: &Frame, all: bool) {
        let (scene, mut work) = (&frame.scene, if all { i64::MAX } else { WORK });
        self.stale_materials.sort_unstable_by_key(|id| id.index());
        self.stale_materials.dedup();
        while work > WORK / 2
            && let Some(id) = self.stale_materials.pop()
        {
            self.materials.remove(&id);
            work -= self.copy_material(scene, id);
        }
        for _ in 0..self.queue.len() {
            let Some(index) = self.queue.pop_front_if(|_| work > WORK / 8) else { break };
            let tracked = &mut self.tracked[index as usize];
            if !all && frame.number() < tracked.rests_at {
                self.queue.push_back(index);
                work -= 1;
            } else {
                tracked.is_queued = false;
                work -= self.copy_object(scene, index);
            }
        }
        while work > 0
            && let Some(index) = self.audit.next()
        {
            work -= if self.tracked[index as usize].is_queued { 0 } else { self.copy_object(scene, index) };
        }
    }

    fn remove(&mut self, index: u32) {
        if self.tracked.get_mut(index as usize).is_some_and(|tracked| std::mem::take(&mut tracked.is_copied)) {
            self.edits.instances.insert(index, None);
        }
    }

    /// Returns the work that it took.
    fn copy_object(&mut self, scene: &Scene, index: u32) -> i64 {
        let Some(instance) = self.copier.instance(scene, index) else {
            self.remove(index);
            return 1;
        };
        let is_new = Arc::strong_count(&instance.mesh) == 1;
        let triangles = if is_new { instance.mesh.triangle_count().min(1 << 12) } else { 0 };
        self.tracked[index as usize].is_copied = true;
        self.edits.instances.insert(index, Some(instance));
        1 + (triangles / TRIANGLES_TO_ONE_WORK) as i64 + self.copy_material(scene, scene.object_info(index).material)
    }

    fn copy_material(&mut self, scene: &Scene, id: MaterialId) -> i64 {
        if scene.material(id).is_err() || !self.materials.insert(id) {
            return 0;
        }
        let thumbnails = self.copier.thumbnails.len();
        self.edits.materials.insert(id.index(), self.copier.material(scene, id));
        2 + MATERIAL_WORK * (self.copier.thumbnails.len() - thumbnails) as i64
    }

    fn copy_light(&mut self, scene: &Scene, id: LightId) {
        let light = self.copier.light(scene, id);
        let was_copied = if light.is_some() { !self.lights.insert(id) } else { self.lights.remove(&id) };
        if was_copied || light.is_some() {
            self.edits.lights.insert(id.index(), light);
        }
    }

    pub fn note_surroundings(&mut self, frame: &mut Frame) {
        let sun = Sun::of(frame).filter(|sun| sun.light.is_none()).map(|sun| (sun.to_light, sun.illuminance));
        let PreExposure { light, emission } = *frame.blackboard_mut();
        // In steps, since an exposure eases for many frames.
        let [emission_scale, unlit_scale] =
            [emission, 1.0].map(|scale| (((scale / light).log2() * 4.0).round() / 4.0).exp2());
        let now = Surroundings { sun, emission_scale, unlit_scale };
        if std::mem::replace(&mut self.surroundings, now) != now {
            self.edits.surroundings = Some(now);
        }
    }
}
