//! Tells units from scenery, at a cost that follows what changed.

use std::sync::LazyLock;

use stagelight_assets::pipeline::ClassFilter;
use stagelight_core::Frame;
use stagelight_scene::render::{Change, ObjectInfo};
use stagelight_scene::{ObjectId, Scene};

/// The material class that makes a unit of an object with no skin, such as a tower. `Unit.Tower` does too.
pub const UNIT_CLASS: &str = "Unit";

/// A new object must keep still for this many frames to count as scenery, so that a missile causes no bake.
const FRAMES_TO_SETTLE: u64 = 30;

/// What an object is to the effects of a game seen from above.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Role {
    /// It stays where it is, and so can be baked.
    Scenery,
    /// It moves or has only just come, but is no unit.
    #[default]
    Loose,
    /// It is skinned, hangs on a joint, or has a material of the units' class.
    Unit,
}

/// The role of every object.
#[derive(Default)]
pub struct Roles {
    /// By object index.
    known: Vec<Option<(ObjectId, Role)>>,
    units: Vec<ObjectId>,
    /// Objects that wait to become scenery, with the frame that they came in.
    arrivals: Vec<(ObjectId, u64)>,
    /// The revision of the scene's batches, and which of them are skinned or of the units' class.
    unit_batches: (Option<u64>, Vec<bool>),
    /// The frame of the last refresh.
    refreshed: Option<u64>,
    /// Whether that refresh may have found the scenery changed.
    pub(super) scenery_touched: bool,
}

impl Roles {
    /// Brings the roles that all features share up to date, unless another has done so in this frame.
    pub fn refresh(frame: &mut Frame) {
        let mut roles = std::mem::take(frame.blackboard_mut::<Self>());
        roles.update(frame);
        *frame.blackboard_mut() = roles;
    }

    /// Those roles.
    pub fn get(frame: &Frame) -> &Self {
        static NONE: LazyLock<Roles> = LazyLock::new(Roles::default);
        frame.blackboard().unwrap_or(&NONE)
    }

    fn update(&mut self, frame: &Frame) {
        let (scene, now) = (&frame.scene, frame.number());
        let previous = self.refreshed.replace(now);
        if previous == Some(now) {
            return;
        }
        // Changes are listed for one frame only, so a gap means looking at everything.
        let has_gap = previous.is_none_or(|previous| previous + 1 != now);
        let since = self.unit_batches.0.replace(scene.batch_revision()).filter(|_| !has_gap);
        self.sort_batches(scene, scene.batches_since(since));
        let replaced = frame.changes.materials.iter().filter(|(_, change)| *change == Change::Replaced);
        let reclassed =
            self.sort_batches(scene, replaced.flat_map(|(id, _)| scene.material_batches(id.index() as u32)));
        self.scenery_touched = reclassed || has_gap;
        if self.scenery_touched {
            for index in scene.object_indices() {
                self.note(scene.object_info(index), scene, None);
            }
        } else {
            for index in frame.changes.object_rows.iter().filter(|index| scene.object_at(**index).is_some()) {
                self.note(scene.object_info(*index), scene, Some(now));
            }
        }
        let due = self.arrivals.partition_point(|(_, came)| frame.is_settling() || now - came >= FRAMES_TO_SETTLE);
        let mut arrivals = std::mem::take(&mut self.arrivals);
        for info in arrivals.drain(..due).filter_map(|(id, _)| scene.object(id).ok()) {
            self.note(info, scene, None);
        }
        self.arrivals = arrivals;
        let known = &self.known;
        self.units.retain(|id| {
            scene.object_at(id.index() as u32) == Some(*id) && known[id.index()] == Some((*id, Role::Unit))
        });
    }

    /// The role of the object at this index.
    pub fn of(&self, object: u32) -> Role {
        self.known.get(object as usize).copied().flatten().map(|(_, role)| role).unwrap_or_default()
    }

    /// Every unit, hidden ones too.
    pub fn units(&self) -> &[ObjectId] {
        &self.units
    }

    /// True if any of them has changed sides.
    fn sort_batches(&mut self, scene: &Scene, batches: impl Iterator<Item = u32>) -> bool {
        static CLASS: LazyLock<ClassFilter> = LazyLock::new(|| ClassFilter(UNIT_CLASS.into()));
        let is_unit = |material| scene.material(material).is_ok_and(|material| CLASS.matches(&[&material.class]));
        self.unit_batches.1.resize(scene.batches().len(), false);
        let mut has_changed = false;
        for batch in batches.map(|batch| batch as usize) {
            let now = scene.batches()[batch].is_some_and(|batch| batch.skinned || is_unit(batch.material));
            has_changed |= std::mem::replace(&mut self.unit_batches.1[batch], now) != now;
        }
        has_changed
    }

    /// With `arrives`, a new object that keeps still waits from that frame on.
    fn note(&mut self, info: ObjectInfo, scene: &Scene, arrives: Option<u64>) {
        let index = info.id.index();
        self.known.resize(self.known.len().max(index + 1), None);
        let before = self.known[index].filter(|(id, _)| *id == info.id).map(|(_, role)| role);
        let mut ancestry = std::iter::successors(Some(info.node), |node| scene.parent(*node).ok()?);
        let role = if self.unit_batches.1.get(info.batch as usize) == Some(&true)
            || ancestry.any(|node| scene.is_joint(node))
        {
            Role::Unit
        } else if info.moving || (arrives.is_some() && before != Some(Role::Scenery)) {
            Role::Loose
        } else {
            Role::Scenery
        };
        if role == Role::Loose && before.is_none() && !info.moving {
            self.arrivals.extend(arrives.map(|frame| (info.id, frame)));
        }
        if role == Role::Unit && before != Some(Role::Unit) {
            self.units.push(info.id);
        }
        self.scenery_touched |= role == Role::Scenery || before == Some(Role::Scenery);
        self.known[index] = Some((info.id, role));
    }
}
