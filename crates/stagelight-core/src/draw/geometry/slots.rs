//! A pass's distinct draws, and which of them each of the scene's batches goes to.

use std::ops::Range;

use stagelight_scene::render::Visible;

use crate::Frame;
use crate::draw::Tolerance;

pub(super) const NO_SLOT: u32 = u32::MAX;

/// A state and a mesh. Slots are sorted so that going through them in order binds least.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Slot {
    pub program: u32,
    pub heap: usize,
    pub state: u32,
    pub indices: [u32; 2],
    pub triangles: u32,
    pub solid: SolidStates,
}

/// The states that a blended mesh is drawn with before its own, unless it is flat.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct SolidStates {
    pub depth: Option<u32>,
    pub back_faces: Option<u32>,
    /// How far after its indices those of its back faces are.
    pub back_offset: u32,
    /// Whether its back faces take a turn of their own, so that what it holds can come between its two sides.
    pub encloses: bool,
}

/// How one of the scene's batches is drawn.
pub(super) struct Wanted {
    /// The whole mesh, then its simplified forms, each with its error.
    pub levels: Vec<(f32, Slot)>,
    /// For a skinned mesh, its radius at rest.
    pub rest_radius: Option<f32>,
}

#[derive(Default)]
pub(super) struct Slots {
    pub slots: Vec<Slot>,
    /// By batch: the slot of the whole mesh.
    whole: Vec<u32>,
    /// By batch: its part of `simplified`, and its radius at rest.
    choices: Vec<(Range<u32>, Option<f32>)>,
    /// Errors and slots.
    simplified: Vec<(f32, u32)>,
}

impl Slots {
    pub fn new(batches: &[Option<Wanted>]) -> Self {
        let mut slots: Vec<Slot> =
            batches.iter().flatten().flat_map(|wanted| &wanted.levels).map(|(_, slot)| slot.clone()).collect();
        slots.sort_unstable();
        slots.dedup();
        let mut mapped = Self::default();
        for wanted in batches {
            let levels = wanted.iter().flat_map(|wanted| &wanted.levels);
            let mut levels =
                levels.map(|(error, slot)| (*error, slots.binary_search(slot).map_or(NO_SLOT, |at| at as u32)));
            mapped.whole.push(levels.next().map_or(NO_SLOT, |(_, slot)| slot));
            let first = mapped.simplified.len() as u32;
            mapped.simplified.extend(levels);
            mapped
                .choices
                .push((first..mapped.simplified.len() as u32, wanted.as_ref().and_then(|wanted| wanted.rest_radius)));
        }
        Self { slots, ..mapped }
    }

    pub fn draws(&self, object: Visible) -> bool {
        self.whole.get(object.batch as usize).is_some_and(|slot| *slot != NO_SLOT)
    }

    /// Replaces `chosen` with each object's slot, or `NO_SLOT`.
    pub fn choose(&self, frame: &Frame, objects: &[Visible], tolerance: Tolerance, chosen: &mut Vec<u32>) {
        chosen.clear();
        chosen.extend(objects.iter().map(|object| self.whole[object.batch as usize]));
        if self.simplified.is_empty() || tolerance.is_zero() {
            return;
        }
        for (object, slot) in objects.iter().zip(chosen) {
            let (levels, rest_radius) = &self.choices[object.batch as usize];
            if !levels.is_empty() {
                let most = frame.meshes.layers.most_error(object.object);
                let allowed = tolerance.of_object(&frame.scene, object.object, *rest_radius, most);
                let fitting = self.simplified[levels.start as usize..levels.end as usize]
                    .iter()
                    .rfind(|(error, _)| *error < allowed);
                *slot = fitting.map_or(*slot, |(_, slot)| *slot);
            }
        }
    }
}
