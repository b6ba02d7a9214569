//! What a host can ask of a bake, and the limits on it.

use glam::{UVec3, Vec3};
use stagelight_assets::Diagnostic;
use stagelight_scene::Aabb;

use super::grid::Lattice;

/// Two texels each, in half of the largest texture that WebGL2 promises.
pub(super) const MOST_PROBES: u64 = 1 << 20;
/// A bake keeps 16 bytes for each ray that meets a surface.
const MOST_RAYS: u64 = 1 << 26;
const MOST_THREADS: usize = 1024;
/// With no spacing given, a grid has up to this many probes.
const USUAL_PROBES: f32 = 24_000.0;

/// Attach this to a node to keep it and its descendants, objects and lights alike, out of all probes, baked or live. It
/// is for a torch, or for a door that has yet to move. They are still lit by the probes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Unbaked;

/// How to bake.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bake {
    /// Metres between probes. `None` fits about 24,000 probes into the bounds.
    pub spacing: Option<f32>,
    /// The box to fill with probes. `None` takes all static geometry. What lies outside still casts and bounces light.
    pub bounds: Option<Aabb>,
    /// Rays from each probe, from 16 to 4096. The default is 96.
    pub rays: u32,
    /// How often light bounces, up to 16, which is the default.
    pub bounces: u32,
    /// How many threads work on it; 0, the default, is one for each core. It does not change the result.
    pub threads: usize,
}

impl Default for Bake {
    fn default() -> Self {
        Self { spacing: None, bounds: None, rays: 96, bounces: 16, threads: 0 }
    }
}

impl Bake {
    /// Sets the metres between probes.
    #[must_use]
    pub fn spacing(self, metres: f32) -> Self {
        Self { spacing: Some(metres), ..self }
    }

    /// Sets the box to fill with probes.
    #[must_use]
    pub fn bounds(self, bounds: Aabb) -> Self {
        Self { bounds: Some(bounds), ..self }
    }

    /// Sets the rays from each probe.
    #[must_use]
    pub fn rays(self, rays: u32) -> Self {
        Self { rays, ..self }
    }

    /// Sets how often light bounces.
    #[must_use]
    pub fn bounces(self, bounces: u32) -> Self {
        Self { bounces, ..self }
    }

    /// Sets how many threads work on it.
    #[must_use]
    pub fn threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// The grid for a level whose geometry lies in `geometry`, centred on its bounds and just covering them.
    pub(super) fn lattice(&self, geometry: Aabb) -> Result<Lattice, Diagnostic> {
        let refuse = |message: String| Diagnostic::error("bad-bake", message);
        let mut bounds = self.bounds.unwrap_or(geometry);
        if self.bounds.is_none() && bounds.is_empty() {
            let problem = Diagnostic::error("nothing-to-bake", "the scene has no static geometry to bake");
            return Err(problem.help("add the level first, or give the bake its bounds"));
        }
        if bounds.is_empty() || !(bounds.max - bounds.min).is_finite() {
            return Err(refuse(format!("a bake cannot fill the box from {} to {}", bounds.min, bounds.max)));
        }
        if self.threads > MOST_THREADS {
            return Err(refuse(format!("a bake can use up to {MOST_THREADS} threads, not {}", self.threads)));
        }
        let spacing = self.spacing.unwrap_or_else(|| fitting_spacing(bounds.max - bounds.min));
        if self.bounds.is_none() {
            // Room for whatever walks on the highest floor.
            bounds.max.y += spacing;
        }
        let counts = counts(bounds.max - bounds.min, spacing);
        let origin = bounds.center() - (counts - 1.0) * spacing / 2.0;
        let lattice = Lattice { origin, spacing, counts: counts.as_uvec3() };
        check(&lattice, self.rays, self.bounces).map_err(refuse)?;
        Ok(lattice)
    }
}

fn counts(size: Vec3, spacing: f32) -> Vec3 {
    (size / spacing).floor() + 2.0
}

fn fitting_spacing(size: Vec3) -> f32 {
    let mut spacing = (size.max_element() / 256.0).max(1e-6);
    while counts(size, spacing).element_product() > USUAL_PROBES {
        spacing *= 1.03;
    }
    spacing
}

/// Says what is wrong with a grid that a host asked for or a file holds.
pub(super) fn check(lattice: &Lattice, rays: u32, bounces: u32) -> Result<(), String> {
    let Lattice { origin, spacing, counts } = *lattice;
    let probes = counts.to_array().iter().fold(1, |product: u64, &count| product.saturating_mul(count.into()));
    if !(1e-6..=1e9).contains(&spacing) {
        Err(format!("probes cannot be {spacing} m apart"))
    } else if probes > MOST_PROBES {
        let UVec3 { x, y, z } = counts;
        Err(format!("{x}x{y}x{z} probes are more than the limit of {MOST_PROBES}; space them further apart"))
    } else if counts.min_element() < 2 || !origin.abs().cmplt(Vec3::splat(1e15)).all() {
        Err(format!("a grid cannot have {counts} probes starting at {origin}"))
    } else if !(16..=4096).contains(&rays) {
        Err(format!("a probe takes 16 to 4096 rays, not {rays}"))
    } else if bounces > 16 {
        Err(format!("light can bounce up to 16 times, not {bounces}"))
    } else if probes * u64::from(rays) > MOST_RAYS {
        Err(format!("{probes} probes of {rays} rays each are more than the limit of {MOST_RAYS} rays"))
    } else {
        Ok(())
    }
}
