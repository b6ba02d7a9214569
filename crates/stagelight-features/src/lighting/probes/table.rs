//! Every volume's probes in one table, and the list by which shaders find them.

use std::ops::Range;
use std::sync::Arc;

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec3, Vec4};
use stagelight_core::{Frame, Registry, SharedId, Table};

use super::ProbeGrid;
use super::grid::Lattice;
use super::probe::PackedProbe;
use super::volume::Window;

const MOST_LISTED: usize = 16;

/// A volume's identity: whether it is live, and its id or the address of its grid.
pub(super) type Key = (bool, u64);

/// A volume as a view draws it.
pub(super) struct Listed {
    pub key: Key,
    /// Corner 0, in the world.
    pub origin: DVec3,
    pub lattice: Lattice,
    pub window: Window,
    /// In cells: the box outside which it fades.
    pub unfaded: [Vec3; 2],
    pub strength: f32,
}

impl Listed {
    pub fn whole(key: Key, lattice: &Lattice, strength: f32) -> Self {
        let window = Window::whole(lattice);
        Self {
            key,
            origin: lattice.origin.as_dvec3(),
            lattice: *lattice,
            window,
            unfaded: [Vec3::ZERO, window.high.as_vec3()],
            strength,
        }
    }
}

/// `ProbeVolumes` in `stagelight::probes`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Uniform {
    /// The tint, and the count.
    header: Vec4,
    volumes: [[Vec4; 6]; MOST_LISTED],
}

pub(super) struct ProbeTable {
    uniform: SharedId,
    rows: SharedId,
    /// A texture on every tier, since software rasterisers read one far faster than a storage buffer.
    table: Table,
    probes: Vec<PackedProbe>,
    parts: Vec<(Key, Range<usize>)>,
    /// The host's volumes that it holds. While they are kept, no other has their address.
    grids: Vec<Arc<ProbeGrid>>,
    changed: Vec<Range<usize>>,
}

impl Default for ProbeTable {
    fn default() -> Self {
        let (uniform, rows, probes, parts, grids, changed) = Default::default();
        Self { uniform, rows, table: Table::in_texture("probes"), probes, parts, grids, changed }
    }
}

impl ProbeTable {
    pub fn register(&mut self, registry: &mut Registry<'_>) {
        (self.uniform, self.rows) = (registry.shared("probe_volumes"), registry.shared("probe_rows"));
    }

    pub fn live_key(id: u64) -> Key {
        (true, id)
    }

    pub fn grid_key(grid: &Arc<ProbeGrid>) -> Key {
        (false, Arc::as_ptr(grid).addr() as u64)
    }

    /// Here and on the device.
    pub fn bytes(&self) -> usize {
        2 * size_of_val(&self.probes[..])
    }

    pub fn forget_gpu(&mut self) {
        self.table = Self::default().table;
    }

    fn write(&mut self, key: Key, probes: &[PackedProbe], changed: Range<usize>) {
        let start = self.probes.len();
        match self.parts.iter().find(|(known, _)| *known == key) {
            Some((_, part)) => {
                let place = part.start + changed.start..part.start + changed.end;
                self.probes[place.clone()].copy_from_slice(&probes[changed]);
                self.changed.push(place);
            }
            None => {
                self.probes.extend_from_slice(probes);
                self.parts.push((key, start..self.probes.len()));
                self.changed.push(start..self.probes.len());
            }
        }
    }

    fn retain(&mut self, keeps: impl Fn(Key) -> bool) {
        if self.parts.iter().all(|(key, _)| keeps(*key)) {
            return;
        }
        let (old, parts) = (std::mem::take(&mut self.probes), std::mem::take(&mut self.parts));
        self.changed.clear();
        for (key, part) in parts.into_iter().filter(|(key, _)| keeps(*key)) {
            self.write(key, &old[part], 0..0);
        }
    }

    pub fn write_live(&mut self, id: u64, probes: &[PackedProbe], changed: Range<usize>) {
        self.write(Self::live_key(id), probes, changed);
    }

    pub fn retain_live(&mut self, keeps: impl Fn(u64) -> bool) {
        self.retain(|(is_live, id)| !is_live || keeps(id));
    }

    pub fn set_grids(&mut self, grids: &[Arc<ProbeGrid>]) {
        if !grids.iter().map(Self::grid_key).eq(self.grids.iter().map(Self::grid_key)) {
            self.retain(|key| key.0 || grids.iter().any(|grid| Self::grid_key(grid) == key));
            for grid in grids {
                self.write(Self::grid_key(grid), &grid.probes, 0..0);
            }
            self.grids = grids.into();
        }
    }

    /// Uploads what has changed, and lists a view's volumes. The first that holds a point lights it.
    pub fn describe(&mut self, frame: &mut Frame, volumes: impl Iterator<Item = Listed>, anchor: DVec3, tint: Vec3) {
        if !self.changed.is_empty() || self.table.resource().is_none() {
            self.table.upload_changed(&frame.gpu, &self.probes, self.changed.drain(..));
            frame.share(self.rows, self.table.resource());
        }
        let mut uniform = Uniform { header: tint.extend(0.0), ..Zeroable::zeroed() };
        let held = volumes.filter_map(|it| Some((self.parts.iter().find(|(key, _)| *key == it.key)?.1.start, it)));
        for (rows, (first, Listed { origin, lattice, window, unfaded, strength, .. })) in
            uniform.volumes.iter_mut().zip(held)
        {
            let corner = origin + window.low.as_dvec3() * f64::from(lattice.spacing);
            let [low, high] = unfaded.map(|side| side - window.low.as_vec3());
            *rows = [
                (corner - anchor).as_vec3().extend(lattice.spacing.recip()),
                low.extend(strength),
                high.extend(0.0),
                (window.high - window.low).as_vec3().extend(0.0),
                lattice.counts.as_vec3().extend(first as f32),
                window.low.rem_euclid(lattice.counts.as_ivec3()).as_vec3().extend(0.0),
            ];
            uniform.header.w += 1.0;
        }
        frame.write_uniform(self.uniform, &uniform);
    }
}
