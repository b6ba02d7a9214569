//! Typed generational handles, and the pool that hands them out.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::marker::PhantomData;
use std::num::NonZeroU32;
use std::ops::{Index, IndexMut};
use std::sync::atomic::{AtomicU32, Ordering};

use crate::error::{Result, SceneError};

/// No slot.
pub(crate) const NONE: u32 = u32::MAX;

/// Generations come from one counter for the whole process, so a handle is also refused by any other scene.
fn next_stamp() -> NonZeroU32 {
    static NEXT: AtomicU32 = AtomicU32::new(1);
    loop {
        if let Some(stamp) = NonZeroU32::new(NEXT.fetch_add(1, Ordering::Relaxed)) {
            return stamp;
        }
    }
}

pub(crate) trait Handle: Copy + Eq {
    const KIND: &'static str;
    fn new(slot: u32, stamp: NonZeroU32) -> Self;
    fn slot(self) -> u32;
    fn stamp(self) -> u32;
}

macro_rules! handles {
    ($($name:ident $kind:literal),*) => {$(
        #[doc = concat!("Names one ", $kind, " of a [`Scene`](crate::Scene), until that is removed.")]
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
        pub struct $name {
            slot: u32,
            stamp: NonZeroU32,
        }

        impl $name {
            /// The handle as a number, never 0.
            pub const fn to_bits(self) -> u64 {
                (self.stamp.get() as u64) << 32 | self.slot as u64
            }

            /// Undoes `to_bits`. Any other number, 0 included, gives a handle that a scene refuses as stale.
            pub const fn from_bits(bits: u64) -> Self {
                match NonZeroU32::new((bits >> 32) as u32) {
                    Some(stamp) => Self { slot: bits as u32, stamp },
                    None => Self { slot: NONE, stamp: NonZeroU32::MAX },
                }
            }

            /// A small index for side tables. A later handle may reuse it once this one is removed.
            pub const fn index(self) -> usize {
                self.slot as usize
            }
        }

        impl Handle for $name {
            const KIND: &'static str = $kind;
            #[inline]
            fn new(slot: u32, stamp: NonZeroU32) -> Self {
                Self { slot, stamp }
            }
            #[inline]
            fn slot(self) -> u32 {
                self.slot
            }
            #[inline]
            fn stamp(self) -> u32 {
                self.stamp.get()
            }
        }
    )*};
}

handles!(
    NodeId "node", MeshId "mesh", MaterialId "material", TextureId "texture", ModelId "model", ClipId "clip",
    ObjectId "object", LightId "light", CameraId "camera"
);

/// Handles that never leave the crate.
#[allow(dead_code)]
mod private {
    use super::{Handle, NONE, NonZeroU32};
    handles!(SkinId "skin", AnimatorId "animator");
}
pub(crate) use private::{AnimatorId, SkinId};

/// Slots that are reused. Indexing is for handles and slots that the scene itself keeps alive.
pub(crate) struct Pool<H, T> {
    slots: Vec<Option<(NonZeroU32, T)>>,
    /// The lowest is reused first, so that tables on the GPU can stay short after a crowd has gone.
    free: BinaryHeap<Reverse<u32>>,
    handle: PhantomData<H>,
}

impl<H, T> Default for Pool<H, T> {
    fn default() -> Self {
        Self { slots: Vec::new(), free: BinaryHeap::new(), handle: PhantomData }
    }
}

impl<H: Handle, T> Pool<H, T> {
    pub fn insert(&mut self, value: T) -> H {
        let (slot, stamp) = (self.free.pop().map_or(self.slots.len() as u32, |Reverse(slot)| slot), next_stamp());
        put(&mut self.slots, slot, Some((stamp, value)));
        H::new(slot, stamp)
    }

    pub fn remove(&mut self, id: H) -> Result<T> {
        self.get(id)?;
        self.free.push(Reverse(id.slot()));
        self.slots[id.slot() as usize].take().map(|(_, value)| value).ok_or(SceneError::StaleHandle(H::KIND))
    }

    pub fn get(&self, id: H) -> Result<&T> {
        match self.slots.get(id.slot() as usize) {
            Some(Some((stamp, value))) if stamp.get() == id.stamp() => Ok(value),
            _ => Err(SceneError::StaleHandle(H::KIND)),
        }
    }

    pub fn get_mut(&mut self, id: H) -> Result<&mut T> {
        match self.slots.get_mut(id.slot() as usize) {
            Some(Some((stamp, value))) if stamp.get() == id.stamp() => Ok(value),
            _ => Err(SceneError::StaleHandle(H::KIND)),
        }
    }

    pub fn contains(&self, id: H) -> bool {
        self.get(id).is_ok()
    }

    /// The handle of whatever lives in a slot.
    pub fn id_at(&self, slot: u32) -> Option<H> {
        self.slots.get(slot as usize)?.as_ref().map(|(stamp, _)| H::new(slot, *stamp))
    }

    pub fn at(&self, slot: u32) -> &T {
        &self.slots[slot as usize].as_ref().expect("the slot is live").1
    }

    pub fn at_mut(&mut self, slot: u32) -> &mut T {
        &mut self.slots[slot as usize].as_mut().expect("the slot is live").1
    }

    /// Every slot, for a pass over all of them.
    pub fn slots_mut(&mut self) -> &mut [Option<(NonZeroU32, T)>] {
        &mut self.slots
    }

    pub fn len(&self) -> usize {
        self.slots.len() - self.free.len()
    }

    /// One more than the highest slot ever used.
    pub fn slot_count(&self) -> u32 {
        self.slots.len() as u32
    }

    pub fn iter(&self) -> impl Iterator<Item = (H, &T)> + Clone {
        (0..).zip(&self.slots).filter_map(|(slot, entry)| entry.as_ref().map(|(stamp, v)| (H::new(slot, *stamp), v)))
    }
}

impl<H: Handle, T> Index<H> for Pool<H, T> {
    type Output = T;
    fn index(&self, id: H) -> &T {
        self.at(id.slot())
    }
}

impl<H: Handle, T> IndexMut<H> for Pool<H, T> {
    fn index_mut(&mut self, id: H) -> &mut T {
        self.at_mut(id.slot())
    }
}

/// Writes a pool's slot in a column that runs beside it.
pub(crate) fn put<T>(column: &mut Vec<T>, slot: u32, value: T) {
    match column.get_mut(slot as usize) {
        Some(cell) => *cell = value,
        None => column.push(value),
    }
}
