//! A finished bake, and where its probes lie.

use glam::{IVec3, UVec3, Vec3};
use stagelight_assets::Diagnostic;
use stagelight_scene::{Aabb, Scene};

use super::Bake;
use super::baker::Plan;
use super::copier::Copier;
use super::probe::{PackedProbe, ShIrradiance};

/// The cells by which a surface's point is lifted off it before probes are looked up. `probes.wesl` has the same.
pub(super) const LIFT: f32 = 0.12;

/// Every whole point of a box, ends included, with X varying fastest.
pub(super) fn corners_between(low: IVec3, high: IVec3) -> impl Iterator<Item = IVec3> {
    let row = move |y, z| (low.x..=high.x).map(move |x| IVec3::new(x, y, z));
    (low.z..=high.z).flat_map(move |z| (low.y..=high.y).flat_map(move |y| row(y, z)))
}

/// The eight corners round a point given in cells, within a box of them. Each comes with its trilinear weight, and the
/// point's offset from it.
#[inline]
pub(super) fn corners_around(cells: Vec3, low: IVec3, high: IVec3) -> [(IVec3, f32, Vec3); 8] {
    let inside = cells.max(low.as_vec3()).min(high.as_vec3());
    let first = inside.floor().as_ivec3().min(high - 1);
    let mut corners = [(first, 0.0, Vec3::ZERO); 8];
    for (bits, entry) in (0..).zip(&mut corners) {
        let corner = first + IVec3::new(bits & 1, bits >> 1 & 1, bits >> 2);
        let offset = inside - corner.as_vec3();
        *entry = (corner, (1.0 - offset.abs()).element_product(), offset);
    }
    corners
}

/// Where the probes are: at the corners of cubic cells.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Lattice {
    /// The first probe.
    pub origin: Vec3,
    /// Metres.
    pub spacing: f32,
    /// At least 2 along each axis.
    pub counts: UVec3,
}

impl Lattice {
    pub fn len(&self) -> usize {
        self.counts.element_product() as usize
    }

    #[inline]
    pub fn index(&self, corner: IVec3) -> usize {
        (corner.x + self.counts.x as i32 * (corner.y + self.counts.y as i32 * corner.z)) as usize
    }

    pub fn position(&self, corner: IVec3) -> Vec3 {
        self.origin + corner.as_vec3() * self.spacing
    }

    /// A point in cells from the first probe.
    #[inline]
    pub fn cells(&self, position: Vec3) -> Vec3 {
        (position - self.origin) / self.spacing
    }

    /// The point of the grid that is nearest to one given in cells.
    #[inline]
    fn nearest(&self, cells: Vec3) -> Vec3 {
        cells.max(Vec3::ZERO).min((self.counts - 1).as_vec3())
    }
}

/// What a white matte surface shows of a bake: `radiance + sky * (the sky's radiance)`.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct ProbeLight {
    /// From emissive surfaces, baked-only lights, and the bounces of every light. Linear RGB.
    pub radiance: Vec3,
    /// The share of the sky's light that arrives, straight or by bouncing.
    pub sky: Vec3,
}

/// A finished bake: a grid of irradiance probes. It is plain data, and needs no device.
#[derive(Clone, PartialEq)]
pub struct ProbeGrid {
    pub(super) lattice: Lattice,
    /// As in [`Bake`], so that a region is baked again in the same way.
    pub(super) rays: u32,
    pub(super) bounces: u32,
    /// The fingerprint of what was baked.
    pub(super) level: u64,
    /// X varies fastest, then Y.
    pub(super) probes: Vec<PackedProbe>,
}

impl ProbeGrid {
    /// Bakes a scene and waits for it, as a tool would. A game calls [`bake`](super::bake()), which does not wait.
    pub fn bake(scene: &mut Scene, bake: &Bake) -> Result<Self, Diagnostic> {
        Plan::whole(Copier::level(scene)?, bake)?.run()
    }

    /// Whether the scene's static geometry, materials and lights are still those that were baked.
    pub fn matches(&self, scene: &mut Scene) -> bool {
        Copier::level(scene).is_ok_and(|level| level.fingerprint() == self.level)
    }

    /// The box from the first probe to the last.
    pub fn bounds(&self) -> Aabb {
        Aabb::new(self.lattice.origin, self.lattice.position(self.lattice.counts.as_ivec3() - 1))
    }

    /// Metres between probes.
    pub fn spacing(&self) -> f32 {
        self.lattice.spacing
    }

    /// How many probes there are along X, Y and Z.
    pub fn counts(&self) -> [u32; 3] {
        self.lattice.counts.into()
    }

    /// The light on a surface at this point with this normal, as shaders find it.
    pub fn light_at(&self, position: Vec3, normal: Vec3) -> ProbeLight {
        let normal = normal.normalize_or_zero();
        let cells = self.lattice.cells(position) + normal * LIFT;
        let probes =
            corners_around(cells, IVec3::ZERO, self.lattice.counts.as_ivec3() - 1).map(|(corner, share, offset)| {
                let index = self.lattice.index(corner);
                (index, share * self.probes[index].walls().weight(offset))
            });
        let total: f32 = probes.iter().map(|(_, weight)| weight).sum::<f32>().max(1e-30);
        // Past the grid, the bake gives way to the open sky.
        let baked = (1.25 - 0.5 * cells.distance(self.lattice.nearest(cells))).clamp(0.0, 1.0);
        let add = |sum: ShIrradiance, &(index, weight): &(usize, f32)| {
            sum + self.probes[index].irradiance() * (weight / total * baked)
        };
        let irradiance = probes.iter().fold(ShIrradiance::OPEN * (1.0 - baked), add);
        let (radiance, sky) = irradiance.on_surface(normal);
        ProbeLight { radiance, sky }
    }
}

impl std::fmt::Debug for ProbeGrid {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("ProbeGrid").field("bounds", &self.bounds()).field("counts", &self.counts()).finish()
    }
}
