//! A bake as bytes: a header of little-endian words, the probes, and a checksum of both.

use std::path::Path;

use glam::{UVec3, Vec3};
use stagelight_assets::{Diagnostic, write_file};

use super::ProbeGrid;
use super::digest::Digest;
use super::grid::Lattice;
use super::options::{MOST_PROBES, check};
use super::probe::PackedProbe;

const MAGIC: &[u8; 8] = b"SLPROBES";
const VERSION: u32 = 1;
const HEADER_WORDS: usize = 12;
/// The size of the largest bake.
pub(super) const MOST_BYTES: u64 =
    (MAGIC.len() + HEADER_WORDS * 4 + size_of::<u64>()) as u64 + MOST_PROBES * size_of::<PackedProbe>() as u64;

fn checksum(bytes: &[u8]) -> [u8; 8] {
    Digest::default().words(bytes.as_chunks().0.iter().map(|word| u32::from_le_bytes(*word))).0.to_le_bytes()
}

impl ProbeGrid {
    /// The bake in its saved format.
    pub fn to_bytes(&self) -> Vec<u8> {
        let Lattice { origin, spacing, counts } = self.lattice;
        let ([x, y, z], [across, up, along]) = (origin.to_array().map(f32::to_bits), counts.to_array());
        let (low, high) = (self.level as u32, (self.level >> 32) as u32);
        let header: [u32; HEADER_WORDS] =
            [VERSION, x, y, z, spacing.to_bits(), across, up, along, self.rays, self.bounces, low, high];
        let mut bytes = MAGIC.to_vec();
        bytes.extend(header.into_iter().flat_map(u32::to_le_bytes));
        bytes.extend_from_slice(bytemuck::cast_slice(&self.probes));
        bytes.extend(checksum(&bytes));
        bytes
    }

    /// Reads what [`to_bytes`](Self::to_bytes) wrote. Ask [`matches`](Self::matches) whether it is still the level's.
    pub fn from_bytes(bytes: &[u8]) -> Result<Self, Diagnostic> {
        let refuse = |cause: &str| Diagnostic::error("bad-probes", format!("the probes cannot be read: {cause}"));
        let rest = bytes.strip_prefix(MAGIC).ok_or_else(|| refuse("this is not a saved bake"))?;
        let word = |at: usize| rest.as_chunks().0.get(at).map(|word| u32::from_le_bytes(*word));
        if let Some(version) = word(0).filter(|version| *version != VERSION) {
            let message = format!("the probes were saved in version {version} of the format, not version {VERSION}");
            return Err(Diagnostic::error("unsupported-version", message).help("bake the level again"));
        }
        let (probes, sum) = (rest.get(HEADER_WORDS * 4..).and_then(<[u8]>::split_last_chunk))
            .ok_or_else(|| refuse("the header is cut short"))?;
        let [_, x, y, z, spacing, across, up, along, rays, bounces, low, high]: [u32; HEADER_WORDS] =
            std::array::from_fn(|at| word(at).unwrap_or_default());
        let lattice = Lattice {
            origin: Vec3::from([x, y, z].map(f32::from_bits)),
            spacing: f32::from_bits(spacing),
            counts: UVec3::new(across, up, along),
        };
        check(&lattice, rays, bounces).map_err(|cause| refuse(&cause))?;
        let expected = lattice.len() * size_of::<PackedProbe>();
        if probes.len() != expected {
            return Err(refuse(&format!("they take {} bytes, not {expected}", probes.len())));
        }
        let probes: &[PackedProbe] = bytemuck::cast_slice(probes);
        if *sum != checksum(&bytes[..bytes.len() - sum.len()]) || !probes.iter().all(PackedProbe::is_valid) {
            return Err(refuse("they are damaged"));
        }
        Ok(Self { lattice, rays, bounces, level: u64::from(low) | u64::from(high) << 32, probes: probes.to_vec() })
    }

    /// Writes the bake to a file, whole or not at all.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<(), Diagnostic> {
        write_file(path.as_ref(), &self.to_bytes())
    }
}

#[cfg(test)]
mod tests {
    use stagelight_scene::{Aabb, Scene};

    use super::*;
    use crate::lighting::probes::Bake;

    fn saved() -> Vec<u8> {
        let bake = Bake::default().spacing(2.0).bounds(Aabb::new(Vec3::ZERO, Vec3::ONE));
        ProbeGrid::bake(&mut Scene::default(), &bake).unwrap().to_bytes()
    }

    #[test]
    fn a_file_that_is_cut_extended_or_changed_is_refused() {
        let (bytes, id) = (saved(), |bytes: &[u8]| ProbeGrid::from_bytes(bytes).unwrap_err().id);
        assert_eq!(bytes.len(), 64 + 8 * 32);
        assert_eq!(id(&[&bytes[..], &[0]].concat()), "bad-probes");
        for at in 0..bytes.len() {
            let mut changed = bytes.clone();
            changed[at] ^= 0x10;
            assert_eq!(id(&changed), if (8..12).contains(&at) { "unsupported-version" } else { "bad-probes" });
            assert_eq!(id(&bytes[..at]), "bad-probes");
        }
    }

    #[test]
    fn a_mutated_file_with_a_good_checksum_is_refused_or_gives_finite_light() {
        let (bytes, mut random, mut accepted) = (saved(), fastrand::Rng::with_seed(1), 0);
        for _ in 0..5000 {
            let mut changed = bytes[..bytes.len() - 8].to_vec();
            for _ in 0..3 {
                let word =
                    [0, u32::MAX, f32::INFINITY.to_bits(), f32::MAX.to_bits(), random.u32(..)][random.usize(..5)];
                let at = random.usize(..changed.len() / 4) * 4;
                changed[at..at + 4].copy_from_slice(&word.to_le_bytes());
            }
            changed.extend(checksum(&changed));
            if let Ok(grid) = ProbeGrid::from_bytes(&changed) {
                let light = grid.light_at(grid.bounds().center(), Vec3::Y);
                assert!(light.radiance.is_finite() && light.sky.is_finite() && grid.to_bytes() == changed);
                accepted += 1;
            }
        }
        assert!((1000..4500).contains(&accepted), "{accepted}");
    }
}
