//! What waits for its shaders to be compiled in the background: flags that features have asked for, and new objects of
//! a kind that has not been drawn before.

use rustc_hash::{FxHashMap, FxHashSet};
use stagelight_assets::fingerprint;
use stagelight_scene::render::{BatchInfo, Change};

use crate::{Flag, Frame};

/// Batches of one kind still differ in small ways, such as whether the mesh is closed, so several stand for it.
const SAMPLES_A_KIND: usize = 16;

#[derive(Default)]
pub(crate) struct Awaited {
    /// Whether this frame may leave things for later.
    pub can_wait: bool,
    pub flags: Vec<(Flag, bool)>,
    /// Each with its kind.
    pub batches: FxHashMap<u32, u64>,
    /// Those of them that an earlier frame went without.
    held: FxHashSet<u32>,
    /// The kinds that passes have been given.
    known: FxHashSet<u64>,
    /// The revision of the scene's batches that it has seen.
    followed_to: Option<u64>,
}

/// A hash of most of what picks a batch's pipelines. `None` for a material that takes anything from another.
fn kind(frame: &Frame, batch: u32) -> Option<u64> {
    let BatchInfo { mesh, material, mirrored, skinned, receives_shadows, .. } =
        (*frame.scene.batches().get(batch as usize)?)?;
    let (mesh, look) = (frame.meshes.get(mesh)?, frame.families.look(material)?);
    Some(fingerprint((look, mesh.format, mesh.topology, [mirrored, skinned, receives_shadows])))
}

impl Awaited {
    pub fn is_empty(&self) -> bool {
        self.flags.is_empty() && self.batches.is_empty()
    }

    /// A frame that cannot wait draws everything, and compiles what it must.
    pub fn before_update(frame: &mut Frame) {
        if !frame.awaited.can_wait && !frame.awaited.is_empty() {
            for (flag, on) in frame.awaited.flags.drain(..) {
                frame.flags.set(flag, on);
            }
            Self::release(frame, |_| true);
        }
    }

    /// Holds back the batches that are new and of an unknown kind. An object that has been drawn must never vanish, so if
    /// one takes on such a look, this frame waits for nothing.
    pub fn after_update(frame: &mut Frame) {
        let mut own = std::mem::take(&mut frame.awaited);
        let scene = &frame.scene;
        for (id, _) in frame.changes.materials.iter().filter(|(_, change)| *change == Change::Replaced) {
            let shown = scene.material_batches(id.index() as u32).filter(|batch| !own.batches.contains_key(batch));
            for kind in shown.filter_map(|batch| kind(frame, batch)) {
                own.can_wait &= !own.known.insert(kind);
            }
        }
        for batch in scene.batches_since(own.followed_to.replace(scene.batch_revision())) {
            own.batches.remove(&batch);
            if let Some(kind) = kind(frame, batch).filter(|kind| !own.known.contains(kind)) {
                own.batches.insert(batch, kind);
            }
        }
        own.can_wait &= own.batches.keys().all(|batch| scene.is_batch_of_newcomers(*batch));
        if !own.can_wait {
            // Passes have yet to see those that came in this frame.
            let is_fresh = |batch: &u32, _: &mut u64| !own.held.contains(batch);
            own.known.extend(own.batches.extract_if(is_fresh).map(|(_, kind)| kind));
        }
        own.held.clear();
        own.held.extend(own.batches.keys());
        frame.awaited = own;
        Self::before_update(frame);
    }

    /// Lets passes draw the batches of some kinds.
    pub fn release(frame: &mut Frame, is_ready: impl Fn(u64) -> bool) {
        for (batch, kind) in frame.awaited.batches.extract_if(|_, kind| is_ready(*kind)) {
            frame.awaited.known.insert(kind);
            frame.scene.mark_batch_changed(batch);
        }
    }

    /// A few batches of each kind that needs new pipelines: of every kind, if a flag is to change.
    pub fn samples(frame: &Frame) -> Vec<u32> {
        let mut counts = FxHashMap::<u64, usize>::default();
        let mut is_sample = |kind: u64| {
            let count = counts.entry(kind).or_default();
            *count += 1;
            *count <= SAMPLES_A_KIND
        };
        if frame.awaited.flags.is_empty() {
            return frame
                .awaited
                .batches
                .iter()
                .filter(|(_, kind)| is_sample(**kind))
                .map(|(batch, _)| *batch)
                .collect();
        }
        (0..frame.scene.batches().len() as u32).filter(|batch| kind(frame, *batch).is_none_or(&mut is_sample)).collect()
    }
}
