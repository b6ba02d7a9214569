//! Volumes of probes that light one another, and the steps that light them.
//!
//! Each step works on a list of probes in parallel, and none reads what it writes.

use glam::Vec3;
use rayon::prelude::*;
use stagelight_assets::paced::{self, at_once};

use super::emitters::Emitters;
use super::gather::{Rays, Traced, World};
use super::placement::place;
use super::probe::ShIrradiance;
use super::volume::{Probe, Volume};

/// Cells outside a volume within which its probes aim at emitters.
const EMITTER_REACH: f32 = 32.0;

/// The index of a volume, and a slot in it.
pub(super) type ProbeId = (usize, usize);

#[derive(Default)]
pub(super) struct Field {
    /// Each keeps its index, which rays refer to.
    pub volumes: Vec<Option<Volume>>,
    /// Their indices. The first that holds a point lights it.
    pub order: Vec<usize>,
}

impl Field {
    pub fn each(&self) -> impl DoubleEndedIterator<Item = (usize, &Volume)> {
        self.order.iter().filter_map(|index| Some((*index, self.volumes[*index].as_ref()?)))
    }

    /// The volume that lights a point or, outside them all, the last.
    #[inline]
    pub fn volume_at(&self, point: Vec3) -> Option<(usize, &Volume)> {
        self.each().find(|(_, volume)| volume.bounds().contains(point)).or_else(|| self.each().next_back())
    }

    /// What a white matte surface shows: a radiance, and a share of the sky's.
    pub fn light_at(&self, point: Vec3, normal: Vec3) -> Option<(Vec3, Vec3)> {
        let (_, volume) = self.volume_at(point).filter(|(_, volume)| volume.shown.has_cells())?;
        let (mut sum, mut total) = (ShIrradiance::default(), 1e-30);
        for (slot, weight) in volume.around(point, normal) {
            sum = sum + volume.probes[slot].as_ref()?.light * weight;
            total += weight;
        }
        Some((sum * total.recip()).on_surface(normal))
    }

    async fn step<T: Send>(
        &mut self,
        probes: &[ProbeId],
        work: impl Fn(&Self, &Volume, &Probe) -> T + Sync,
        mut keep: impl FnMut(&mut Probe, T),
    ) {
        let one = async |&(volume, slot): &ProbeId| {
            let volume = self.volumes[volume].as_ref()?;
            Some(work(self, volume, volume.probes[slot].as_ref()?))
        };
        let results: Vec<Option<T>> = paced::map(probes.iter().collect(), one).await;
        for (&(volume, slot), result) in probes.iter().zip(results) {
            let probe = self.volumes[volume].as_mut().and_then(|volume| volume.probes[slot].as_mut());
            if let Some((probe, result)) = probe.zip(result) {
                keep(probe, result);
            }
        }
    }

    /// Moves them out of solids, and finds their walls.
    pub async fn place(&mut self, world: &World, probes: &[ProbeId]) {
        self.step(
            probes,
            |_, volume, probe| place(&world.tracer, volume.lattice.position(probe.corner), volume.lattice.spacing),
            |probe, placed| (probe.placed, probe.needs_placing) = (placed, false),
        )
        .await;
    }

    /// Every probe that their rays may end near must have been placed.
    pub async fn trace(&mut self, world: &World, probes: &[ProbeId], rays: Rays) {
        for &(volume, _) in probes {
            if let Some(volume) = self.volumes[volume].as_mut().filter(|volume| volume.emitters.is_none()) {
                let spacing = volume.lattice.spacing;
                let bounds = volume.bounds().expanded(EMITTER_REACH * spacing);
                volume.emitters = Some(Emitters::new(&world.tracer.level, spacing, &bounds));
            }
        }
        self.step(
            probes,
            |field, volume, probe| Box::new(Traced::new(world, field, volume, probe, rays)),
            |probe, traced| (probe.traced, probe.staleness) = (Some(traced), 0.0),
        )
        .await;
    }

    /// Gives them only the light that has not bounced.
    pub fn reset(&mut self, probes: &[ProbeId]) {
        let unbounced = |_: &Self, _: &Volume, probe: &Probe| probe.traced.as_ref().map(|traced| traced.unbounced());
        at_once(self.step(probes, unbounced, |probe, light| probe.light = light.unwrap_or_default()));
    }

    /// Adds a bounce, and returns the largest share by which a probe's light changed.
    pub fn bounce(&mut self, probes: &[ProbeId]) -> f32 {
        let mut most = 0.0_f32;
        at_once(self.step(
            probes,
            |field, _, probe| probe.traced.as_ref().map_or(probe.light, |traced| traced.gather(field, &probe.light)),
            |probe, light| most = most.max(std::mem::replace(&mut probe.light, light).change_to(&light)),
        ));
        most
    }

    /// Brings what is drawn of them up to date.
    pub fn pack(&mut self, probes: &[ProbeId]) {
        let one = |&(volume, slot): &ProbeId| Some(self.volumes[volume].as_ref()?.pack(slot));
        let packed: Vec<_> = probes.par_iter().map(one).collect();
        for (&(volume, slot), packed) in probes.iter().zip(packed) {
            let Some((volume, packed)) = self.volumes[volume].as_mut().zip(packed) else { continue };
            if std::mem::replace(&mut volume.packed[slot], packed) != packed {
                let earlier = if volume.changed.is_empty() { slot..slot } else { volume.changed.clone() };
                volume.changed = earlier.start.min(slot)..earlier.end.max(slot + 1);
            }
        }
    }
}
