//! Objects that lie in close layers, such as a coat and a body, or a poster and a wall.
//!
//! An error too small to see still shows if it takes one surface through another. So each object that has such a
//! partner gets a limit on its error, from the gap between the two. Objects are examined when they appear or change,
//! and those that move take turns.

use std::collections::VecDeque;

use rustc_hash::FxHashMap;
use stagelight_scene::render::{Change, Changes, CullQuery, Visible};
use stagelight_scene::{Frustum, Scene};

use super::gaps::{Probe, Shape, size};
use super::{GAP_PER_ERROR, WIDEST_GAP};

/// What a frame may spend on objects that have changed, and on those that take turns, in queries of a tree.
const WORK_ON_CHANGES: usize = 4000;
const WORK_ON_TURNS: usize = 64;

#[derive(Clone, Copy, Default)]
struct Entry {
    /// In metres. It is 0 until the object has been examined.
    most_error: f32,
    is_queued: bool,
    takes_turns: bool,
}

#[derive(Default)]
pub(crate) struct Layers {
    /// By object.
    entries: Vec<Entry>,
    /// Each layered object's partners, with the gap to each in metres.
    partners: FxHashMap<u32, Vec<(u32, f32)>>,
    /// Each with whether it has changed itself.
    queue: VecDeque<(u32, bool)>,
    turns: VecDeque<u32>,
    probe: Probe,
    nearby: Vec<Visible>,
    has_started: bool,
    /// Grows whenever an object's limit changes.
    pub revision: u64,
}

impl Layers {
    /// The metres that an object's surface may stray by.
    #[inline]
    pub fn most_error(&self, object: u32) -> f32 {
        self.entries.get(object as usize).map_or(0.0, |entry| entry.most_error)
    }

    /// Catches up with the scene, as far as a frame's budget goes or, with `waits`, wholly. Turns never run out, so
    /// all are taken only for a picture that also `converges`, and not in each frame of a recording.
    pub fn update(&mut self, scene: &Scene, changes: &Changes, waits: bool, converges: bool) {
        self.entries.resize(self.entries.len().max(scene.object_rows().len()), Entry::default());
        // Vertices that are edited may be again in every frame, so they keep the tree that they had.
        for (mesh, _) in changes.meshes.iter().filter(|(_, change)| *change != Change::Values) {
            self.probe.indices.remove(mesh);
        }
        if !std::mem::replace(&mut self.has_started, true) {
            for object in scene.object_indices() {
                self.enqueue(object, false);
            }
        }
        for &object in &changes.object_rows {
            if !self.entries[object as usize].takes_turns {
                self.enqueue(object, true);
            }
        }

        self.probe.work = 0;
        for _ in 0..self.turns.len() {
            let Some(object) = self.turns.pop_front() else { break };
            self.entries[object as usize].takes_turns = false;
            self.examine(scene, object, false);
            if !(waits && converges) && self.probe.work >= WORK_ON_TURNS {
                break;
            }
        }
        self.probe.work = 0;
        while (waits || self.probe.work < WORK_ON_CHANGES)
            && let Some((object, has_changed)) = self.queue.pop_front()
        {
            self.entries[object as usize].is_queued = false;
            self.examine(scene, object, has_changed);
        }
    }

    fn enqueue(&mut self, object: u32, has_changed: bool) {
        if !std::mem::replace(&mut self.entries[object as usize].is_queued, true) {
            self.queue.push_back((object, has_changed));
        }
    }

    /// Measures an object against its larger neighbours. Smaller ones measure themselves against it, since a terrain
    /// has too many for one frame; if it `has_changed`, they are asked to.
    fn examine(&mut self, scene: &Scene, object: u32, has_changed: bool) {
        self.probe.work += 2;
        let info = scene.object_at(object).map(|_| scene.object_info(object));
        let rank = |object: u32| (size(&scene.object_bounds(object)), object);
        let own_rank = rank(object);
        let mut own = self.partners.remove(&object).unwrap_or_default();
        own.retain(|&(other, _)| {
            let stays = info.is_some() && scene.object_at(other).is_some() && rank(other) < own_rank;
            if !stays {
                self.edit(other, |partners| partners.retain(|(partner, _)| *partner != object));
            }
            stays
        });
        let (mut nearby, smaller) = (std::mem::take(&mut self.nearby), own.len());
        if let Some(shape) = info.filter(|info| info.visible).and_then(|_| Shape::of(scene, object)) {
            let region = shape.bounds.expanded(own_rank.0 * WIDEST_GAP);
            scene.cull(&CullQuery::new(Frustum::from_aabb(&region)), &mut nearby);
            self.probe.work += nearby.len() / 4;
            for other in nearby.iter().map(|found| found.object).filter(|other| *other != object) {
                if rank(other) < own_rank {
                    if has_changed {
                        self.enqueue(other, false);
                    }
                } else if let Some(gap) =
                    Shape::of(scene, other).and_then(|other| self.probe.gap(scene, &shape, &other))
                {
                    own.push((other, gap));
                    self.edit(other, |partners| partners.push((object, gap)));
                }
            }
        }
        self.nearby = nearby;
        let entry = &mut self.entries[object as usize];
        let most = if info.is_some() { most_error(&own) } else { 0.0 };
        self.revision +=
            u64::from(std::mem::replace(&mut entry.most_error, most) != most && info.is_some_and(|info| info.moving));
        // No list tells of an object that is shown again, or of a partner that is removed.
        if info.is_some_and(|info| info.moving || !info.visible || own.len() > smaller) && !entry.takes_turns {
            entry.takes_turns = true;
            self.turns.push_back(object);
        }
        // An emptied list is kept, so that its next turn allocates nothing.
        if own.capacity() > 0 && info.is_some() {
            self.partners.insert(object, own);
        }
    }

    fn edit(&mut self, object: u32, edit: impl FnOnce(&mut Vec<(u32, f32)>)) {
        let partners = self.partners.entry(object).or_default();
        edit(partners);
        self.probe.work += partners.len() / 256;
        let most = most_error(partners);
        self.revision += u64::from(std::mem::replace(&mut self.entries[object as usize].most_error, most) != most);
    }
}

fn most_error(partners: &[(u32, f32)]) -> f32 {
    partners.iter().map(|(_, gap)| gap / GAP_PER_ERROR).fold(f32::INFINITY, f32::min)
}
