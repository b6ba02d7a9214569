//! Every particle as it was born, on the CPU and on the GPU.
//!
//! Births are appended, so a frame uploads one range. Once the dead outnumber the living, the list is compacted.

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};
use half::f16;
use stagelight_core::{Frame, SharedId, Table};
use stagelight_scene::Aabb;

/// A record names its slot in 16 bits.
pub(super) const MOST_SLOTS: usize = 1 << 16;
/// With the largest budget, this keeps the table within the 128 MiB that every device can bind.
const MOST_DEAD: usize = 300_000;
const FEW_DEAD: usize = 16_384;
/// Times are `f32` seconds from an epoch, which moves on before they grow coarser than 30 microseconds.
const LONGEST_EPOCH: f64 = 256.0;

/// `Particle` in `stagelight::particle_data`.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub(super) struct Record {
    /// Where its effect was, less the effect's base; zero if it follows the effect.
    pub centre: Vec3,
    pub birth: f32,
    /// Before the effect's scale, as `offset` is.
    pub velocity: Vec3,
    pub life: f32,
    /// From the centre. A Horde3D particle keeps its acceleration here.
    pub offset: Vec3,
    pub size: f16,
    pub seed: u16,
    pub color: [f16; 4],
    /// Radians, and radians a second.
    pub turn: [f16; 2],
    pub slot: u16,
    pub emitter: u16,
}

/// What all the particles of one playing effect share, and which may change in any frame.
pub(super) type SlotRows = [[u32; 4]; 4];

pub(super) fn half(value: f32) -> f16 {
    f16::from_f32(value.clamp(-f16::MAX.to_f32(), f16::MAX.to_f32()))
}

/// Four half floats in two words.
pub(super) fn pack(values: Vec4) -> [u32; 2] {
    bytemuck::cast(values.to_array().map(half))
}

#[derive(Clone, Copy)]
pub(super) struct Live {
    pub record: u32,
    pub death: f32,
}

/// The living particles of one emitter, oldest first.
#[derive(Default)]
pub(super) struct Stream {
    pub live: Vec<Live>,
    /// Holds their centres.
    pub centres: Aabb,
    /// The greatest speed that one of them was born with.
    pub fastest: f32,
}

impl Stream {
    pub fn clear(&mut self) {
        self.live.clear();
        (self.centres, self.fastest) = (Aabb::EMPTY, 0.0);
    }

    pub fn bury(&mut self, now: f32) {
        self.live.retain(|live| live.death > now);
        if self.live.is_empty() {
            self.clear();
        }
    }

    fn include(&mut self, centre: Vec3) {
        self.centres = Aabb::new(self.centres.min.min(centre), self.centres.max.max(centre));
    }
}

/// What is left of this frame's budget.
pub(super) struct Budget {
    pub quads: usize,
    /// Bounds the work spent on particles that turn out to be dead already, or find no room.
    pub attempts: usize,
    pub exceeded: bool,
}

pub(super) struct Store {
    pub records: Vec<Record>,
    spare: Vec<Record>,
    uploaded: usize,
    /// The scene's time that births and deaths count from.
    pub epoch: f64,
    pub slots: Vec<SlotRows>,
    free_slots: Vec<u16>,
    tables: [Table; 2],
}

impl Default for Store {
    fn default() -> Self {
        Self {
            records: Vec::new(),
            spare: Vec::new(),
            uploaded: 0,
            epoch: 0.0,
            slots: Vec::new(),
            free_slots: Vec::new(),
            tables: ["particle records", "particle slots"].map(Table::new),
        }
    }
}

impl Store {
    pub fn take_slot(&mut self) -> Option<u16> {
        self.free_slots.pop().or_else(|| {
            let slot = u16::try_from(self.slots.len()).ok()?;
            self.slots.push(SlotRows::default());
            Some(slot)
        })
    }

    pub fn free_slot(&mut self, slot: u16) {
        self.free_slots.push(slot);
    }

    pub fn clock(&self, time: f64) -> f32 {
        (time - self.epoch) as f32
    }

    pub fn push(&mut self, stream: &mut Stream, record: Record) {
        stream.live.push(Live { record: self.records.len() as u32, death: record.birth + record.life });
        stream.include(record.centre);
        stream.fastest = stream.fastest.max(record.velocity.length());
        self.records.push(record);
    }

    /// Drops the dead and moves the epoch to `now`, if either is due. `streams` hold all `living` particles.
    pub fn tidy<'a>(&mut self, now: f64, living: usize, streams: impl Iterator<Item = &'a mut Stream>) {
        let dead = self.records.len() - living;
        let most_dead = (living + FEW_DEAD).min(MOST_DEAD);
        // Room for all that is born until the dead are dropped, so that a steady effect never grows either list.
        if living > 0 && self.records.capacity().min(self.spare.capacity()) < 2 * living + most_dead {
            for list in [&mut self.records, &mut self.spare] {
                list.reserve((3 * living + most_dead * 3 / 2).saturating_sub(list.len()));
            }
        }
        self.tables[0].reserve::<Record>(if living > 0 { living + most_dead } else { 0 });
        if dead <= most_dead && (now - self.epoch).abs() < LONGEST_EPOCH {
            return;
        }
        let shift = self.clock(now);
        let old = std::mem::replace(&mut self.records, std::mem::take(&mut self.spare));
        self.records.clear();
        for stream in streams {
            stream.centres = Aabb::EMPTY;
            for index in 0..stream.live.len() {
                let live = &mut stream.live[index];
                let record = old[live.record as usize];
                *live = Live { record: self.records.len() as u32, death: live.death - shift };
                stream.include(record.centre);
                self.records.push(Record { birth: record.birth - shift, ..record });
            }
        }
        (self.spare, self.epoch, self.uploaded) = (old, now, 0);
    }

    pub fn upload(&mut self, frame: &mut Frame, names: [SharedId; 2]) {
        let [records, slots] = &mut self.tables;
        records.upload_changed(&frame.gpu, &self.records, std::iter::once(self.uploaded..self.records.len()));
        slots.upload(&frame.gpu, &self.slots);
        self.uploaded = self.records.len();
        for (name, table) in names.into_iter().zip(&self.tables) {
            frame.share(name, table.resource());
        }
    }

    pub fn forget_gpu(&mut self) {
        self.tables = Self::default().tables;
    }
}
