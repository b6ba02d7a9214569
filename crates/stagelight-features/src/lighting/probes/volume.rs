//! A box of probes that is being lit. It can slide through the world: a probe's slot is its corner modulo the counts,
//! so only those that enter the box are new.

use std::ops::Range;

use glam::{IVec3, Vec3};
use stagelight_scene::Aabb;

use super::digest::Digest;
use super::emitters::Emitters;
use super::gather::Traced;
use super::grid::{LIFT, Lattice, corners_around, corners_between};
use super::placement::Placed;
use super::probe::{PackedProbe, ShIrradiance};

/// The share of each neighbour that it can see in a probe's finished light.
const SMOOTHING: f32 = 0.125;

/// The corners from `low` to `high`, both included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Window {
    pub low: IVec3,
    pub high: IVec3,
}

impl Window {
    pub const EMPTY: Self = Self { low: IVec3::ZERO, high: IVec3::NEG_ONE };

    pub fn whole(lattice: &Lattice) -> Self {
        Self { low: IVec3::ZERO, high: lattice.counts.as_ivec3() - 1 }
    }

    /// Whether it has a whole cell.
    pub fn has_cells(&self) -> bool {
        self.low.cmplt(self.high).all()
    }

    #[inline]
    pub fn contains(&self, corner: IVec3) -> bool {
        corner.cmpge(self.low).all() && corner.cmple(self.high).all()
    }

    pub fn intersection(&self, other: &Self) -> Self {
        Self { low: self.low.max(other.low), high: self.high.min(other.high) }
    }

    pub fn corners(&self) -> impl Iterator<Item = IVec3> + use<> {
        corners_between(self.low, self.high)
    }
}

pub(super) struct Probe {
    pub corner: IVec3,
    /// Tells it from the probes that had its slot before.
    pub tag: u16,
    pub placed: Placed,
    pub needs_placing: bool,
    /// `None` until it is first traced.
    pub traced: Option<Box<Traced>>,
    /// How much the world has changed round it since then; 0 if it is current.
    pub staleness: f32,
    pub light: ShIrradiance,
}

pub(super) struct Volume {
    /// No other has had it.
    pub id: u64,
    /// In the level's space. Its counts are those of the slots.
    pub lattice: Lattice,
    pub window: Window,
    /// The part of the window that `packed` has light for.
    pub shown: Window,
    /// By slot; `None` outside the window.
    pub probes: Vec<Option<Probe>>,
    pub packed: Vec<PackedProbe>,
    /// The slots of `packed` that have changed since they were last taken.
    pub changed: Range<usize>,
    /// `None` while they are out of date.
    pub emitters: Option<Emitters>,
}

impl Volume {
    pub fn new(id: u64, lattice: Lattice) -> Self {
        Self {
            id,
            lattice,
            window: Window::EMPTY,
            shown: Window::EMPTY,
            probes: std::iter::repeat_with(|| None).take(lattice.len()).collect(),
            packed: vec![bytemuck::Zeroable::zeroed(); lattice.len()],
            changed: 0..0,
            emitters: None,
        }
    }

    #[inline]
    pub fn slot(&self, corner: IVec3) -> usize {
        self.lattice.index(corner.rem_euclid(self.lattice.counts.as_ivec3()))
    }

    #[inline]
    pub fn probe(&self, corner: IVec3) -> Option<&Probe> {
        self.window.contains(corner).then(|| self.probes[self.slot(corner)].as_ref())?
    }

    pub fn bytes(&self) -> usize {
        let traced = self.probes.iter().flatten().filter_map(|probe| probe.traced.as_ref());
        size_of_val(&self.probes[..]) + size_of_val(&self.packed[..]) + traced.map(|it| it.bytes()).sum::<usize>()
    }

    pub fn bounds(&self) -> Aabb {
        Aabb::new(self.lattice.position(self.window.low), self.lattice.position(self.window.high))
    }

    /// The corners of every probe that lights some of a box, grown by so many cells.
    pub fn touching(&self, bounds: &Aabb, cells: f32) -> Window {
        let low = (self.lattice.cells(bounds.min) - cells).floor().as_ivec3();
        self.window.intersection(&Window { low, high: (self.lattice.cells(bounds.max) + cells).ceil().as_ivec3() })
    }

    /// `window` is no larger than the counts.
    pub fn slide_to(&mut self, window: Window) {
        for probe in &mut self.probes {
            probe.take_if(|probe| !window.contains(probe.corner));
        }
        for corner in window.corners().filter(|corner| !self.window.contains(*corner)) {
            let (slot, tag) = (self.slot(corner), Digest(self.id).words(corner.as_uvec3().to_array()).0 as u16);
            let (placed, light) = (Placed::BURIED, ShIrradiance::default());
            self.probes[slot] =
                Some(Probe { corner, tag, placed, needs_placing: true, traced: None, staleness: 0.0, light });
        }
        (self.window, self.shown, self.emitters) = (window, self.shown.intersection(&window), None);
    }

    /// The slots of the eight probes that light a surface, with their weights, which do not sum to 1.
    #[inline]
    pub fn around(&self, point: Vec3, normal: Vec3) -> [(usize, f32); 8] {
        let cells = self.lattice.cells(point) + normal * LIFT;
        let (corners, mut probes) = (corners_around(cells, self.window.low, self.window.high), [(0, 0.0); 8]);
        let counts = self.lattice.counts.as_ivec3();
        // One division serves all eight.
        let shift = corners[0].0.rem_euclid(counts) - corners[0].0;
        for (entry, (corner, share, offset)) in probes.iter_mut().zip(corners) {
            let slot = self.lattice.index(IVec3::select((corner + shift).cmpeq(counts), IVec3::ZERO, corner + shift));
            *entry = (slot, self.probes[slot].as_ref().map_or(0.0, |probe| share * probe.placed.walls.weight(offset)));
        }
        probes
    }

    /// A probe as it is drawn.
    pub fn pack(&self, slot: usize) -> PackedProbe {
        let Some(probe) = &self.probes[slot] else { return self.packed[slot] };
        let light = match (&probe.traced, probe.placed.position) {
            (Some(traced), Some(_)) => self.smoothed(probe, traced),
            _ => self.dimmest_neighbour(probe.corner),
        };
        PackedProbe::new(&probe.placed.walls, &light)
    }

    /// Averages noise away, but only between probes that see each other. What was aimed at has detail worth keeping.
    fn smoothed(&self, probe: &Probe, own: &Traced) -> ShIrradiance {
        let (mut light, gathered) = (probe.light, probe.light + own.aimed * -1.0);
        for (axis, step) in IVec3::AXES.into_iter().enumerate() {
            let [before, after] = [-step, step].map(|step| {
                let other = self.probe(probe.corner + step)?;
                other.traced.as_deref().map(|traced| (other.light + traced.aimed * -1.0, traced.sees_next[axis]))
            });
            // With one neighbour alone, a steady slope would be flattened.
            if let (Some((before, true)), Some((after, _)), true) = (before, after, own.sees_next[axis]) {
                light = light + (before + after + gathered * -2.0) * SMOOTHING;
            }
        }
        light
    }

    /// What a buried probe shows, in a gap too narrow to hold any other. The dimmest cannot bring light through a wall.
    fn dimmest_neighbour(&self, corner: IVec3) -> ShIrradiance {
        let around = corners_between(corner - 1, corner + 1).filter_map(|corner| self.probe(corner));
        let lights = around.filter(|probe| probe.placed.position.is_some()).map(|probe| probe.light);
        let brightness = |light: &ShIrradiance| light.mean().element_sum() + light.sky.w;
        lights.min_by(|a, b| brightness(a).total_cmp(&brightness(b))).unwrap_or_default()
    }
}
