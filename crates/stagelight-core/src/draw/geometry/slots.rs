//! A pass's distinct draws, and which of them each of the scene's batches goes to.

use rustc_hash::FxHashMap;
use stagelight_scene::render::Visible;

use crate::Frame;
use crate::draw::Tolerance;
use crate::store::VertexSource;

pub(super) const NO_SLOT: u32 = u32::MAX;

/// A state and a mesh.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) struct Slot {
    pub program: u32,
    pub source: VertexSource,
    pub state: u32,
    pub indices: [u32; 2],
    pub triangles: u32,
    pub solid: SolidStates,
    /// Whether its state adds direct light.
    pub is_lit: bool,
    /// Whether its state draws what something else hides.
    pub shows_hidden: bool,
    /// Whether its pixels depend on the order of its draws.
    pub is_ordered: bool,
    /// Whether its shader can read the cache of skinned vertices.
    pub reads_skin_cache: bool,
}

impl Slot {
    /// Going through slots in this order binds least.
    pub fn rank(&self) -> u32 {
        (self.program.min(0xff) << 24) | (self.source.heap.min(0xf) << 20) | self.state.min(0xf_ffff)
    }
}

/// The states that a blended mesh is drawn with before its own, unless it is flat.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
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

/// The errors and slots of a batch's simplified forms, and its radius at rest.
type Choices = (Vec<(f32, u32)>, Option<f32>);

#[derive(Default)]
pub(super) struct Slots {
    /// With some that no batch uses.
    pub slots: Vec<Slot>,
    /// The place of each that is in use, and how many levels of batches use it.
    used: FxHashMap<Slot, (u32, u32)>,
    free: Vec<u32>,
    /// By batch: the slot of the whole mesh.
    whole: Vec<u32>,
    /// By batch.
    choices: Vec<Choices>,
    /// How many of those forms there are.
    simplified: usize,
    /// How many slots in use have [`Slot::is_lit`], [`Slot::shows_hidden`], [`Slot::is_ordered`] and
    /// [`Slot::reads_skin_cache`].
    pub lit: usize,
    pub showing_hidden: usize,
    pub ordered: usize,
    pub skinned: usize,
}

impl Slots {
    pub fn set(&mut self, batch: usize, wanted: Option<&Wanted>) {
        self.whole.resize(self.whole.len().max(batch + 1), NO_SLOT);
        self.choices.resize_with(self.whole.len(), Default::default);
        let mut levels = wanted.iter().flat_map(|wanted| &wanted.levels).map(|(error, slot)| (*error, self.hold(slot)));
        let whole = levels.next().map_or(NO_SLOT, |(_, slot)| slot);
        let choices: (Vec<_>, _) = (levels.collect(), wanted.and_then(|wanted| wanted.rest_radius));
        self.simplified += choices.0.len();
        let (earlier, _) = std::mem::replace(&mut self.choices[batch], choices);
        self.simplified -= earlier.len();
        let whole = std::mem::replace(&mut self.whole[batch], whole);
        for slot in earlier.into_iter().map(|(_, slot)| slot).chain((whole != NO_SLOT).then_some(whole)) {
            self.release(slot);
        }
    }

    fn hold(&mut self, slot: &Slot) -> u32 {
        let (place, users) = self.used.entry(slot.clone()).or_insert_with(|| {
            let place = self.free.pop().unwrap_or(self.slots.len() as u32);
            match self.slots.get_mut(place as usize) {
                Some(unused) => *unused = slot.clone(),
                None => self.slots.push(slot.clone()),
            }
            self.lit += usize::from(slot.is_lit);
            self.showing_hidden += usize::from(slot.shows_hidden);
            self.ordered += usize::from(slot.is_ordered);
            self.skinned += usize::from(slot.reads_skin_cache);
            (place, 0)
        });
        *users += 1;
        *place
    }

    fn release(&mut self, place: u32) {
        let slot = &self.slots[place as usize];
        let Some((_, users)) = self.used.get_mut(slot) else { return };
        *users -= 1;
        if *users == 0 {
            self.used.remove(slot);
            self.free.push(place);
            self.lit -= usize::from(slot.is_lit);
            self.showing_hidden -= usize::from(slot.shows_hidden);
            self.ordered -= usize::from(slot.is_ordered);
            self.skinned -= usize::from(slot.reads_skin_cache);
        }
    }

    pub fn is_empty(&self) -> bool {
        self.used.is_empty()
    }

    /// A batch's slots, finest first, each with its error.
    pub fn levels(&self, batch: u32) -> impl Iterator<Item = (f32, u32)> {
        let whole = self.whole.get(batch as usize).copied().filter(|slot| *slot != NO_SLOT);
        whole
            .into_iter()
            .flat_map(move |whole| [(0.0, whole)].into_iter().chain(self.choices[batch as usize].0.iter().copied()))
    }

    pub fn draws(&self, object: Visible) -> bool {
        self.whole.get(object.batch as usize).is_some_and(|slot| *slot != NO_SLOT)
    }

    /// Replaces `chosen` with each object's slot, or `NO_SLOT`.
    pub fn choose(&self, frame: &Frame, objects: &[Visible], tolerance: Tolerance, chosen: &mut Vec<u32>) {
        chosen.clear();
        chosen.extend(objects.iter().map(|object| self.whole[object.batch as usize]));
        if self.simplified == 0 || tolerance.is_zero() {
            return;
        }
        for (object, slot) in objects.iter().zip(chosen) {
            let (levels, rest_radius) = &self.choices[object.batch as usize];
            if !levels.is_empty() {
                let most = frame.meshes.layers.most_error(object.object);
                let allowed = tolerance.of_object(&frame.scene, object.object, *rest_radius, most);
                let fitting = levels.iter().rfind(|(error, _)| *error < allowed);
                *slot = fitting.map_or(*slot, |(_, slot)| *slot);
            }
        }
    }
}
