//! What a reflection probe sees, traced into an octahedral map with a mip for each roughness.
//!
//! It has two layers. The first holds the light, and how near each surface is, for parallax. The second holds the share
//! of the sky's light that each surface passes on, and where the sky is open, so the sky stays sharp and current.

use glam::{Vec2, Vec3, Vec3Swizzles, Vec4};
use rayon::prelude::*;
use stagelight_scene::Aabb;

use crate::lighting::environment::ggx_lobe;
use crate::lighting::probes::field::Field;
use crate::lighting::probes::gather::World;
use crate::lighting::probes::lamps::{LightSamples, shade_by_brightest};

/// In the level's space.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Site {
    pub position: Vec3,
    /// What it serves.
    pub bounds: Aabb,
    /// The instance that it is in.
    pub object: Option<u32>,
}

pub(super) const SIDE: usize = 256;
/// Samples of the lobe for each mip after the first. Roughness runs evenly from 0 to 1 over the mips.
const SAMPLES: [u32; 5] = [12, 48, 96, 128, 128];
pub(super) const MIPS: usize = SAMPLES.len() + 1;
/// The share of the side that lies past each edge of the octahedron, so that filtering finds no seam in any mip.
const BORDER: f32 = 1.0 / 16.0;
/// The mip whose nearness is that of the farther surfaces in each texel: the room's, and not its furniture's.
const PARALLAX_MIP: usize = 3;
/// How many mirrors a ray is followed through.
const MIRROR_BOUNCES: u32 = 2;

type Texel = [Vec4; 2];

pub(super) struct ReflectionMap {
    /// For each mip: both layers, as half floats.
    pub mips: Vec<Vec<u16>>,
    /// The radiance that 1 stands for, and the metres at which nearness is 1.
    pub units: [f32; 2],
}

struct Octahedron {
    side: usize,
    texels: Vec<Texel>,
}

/// The unit direction of a point of the map, from 0 to 1.
fn direction(uv: Vec2) -> Vec3 {
    let mut flat = (uv * 2.0 - 1.0) / (1.0 - 2.0 * BORDER);
    for axis in 0..2 {
        if flat[axis].abs() > 1.0 {
            (flat[axis], flat[1 - axis]) = (2.0 * flat[axis].signum() - flat[axis], -flat[1 - axis]);
        }
    }
    let up = 1.0 - flat.abs().element_sum();
    let flat = flat + up.min(0.0) * flat.signum();
    Vec3::new(flat.x, up, flat.y).normalize()
}

#[inline]
fn point_of(toward: Vec3) -> Vec2 {
    let flat = toward.xz() / toward.abs().element_sum();
    let flat = if toward.y < 0.0 { (1.0 - Vec2::new(flat.y, flat.x).abs()) * flat.signum() } else { flat };
    flat * (0.5 - BORDER) + 0.5
}

impl Octahedron {
    /// `texel` is given its middle, from 0 to 1, and scratch space.
    fn from_fn(side: usize, texel: impl Fn(Vec2, &mut LightSamples) -> Texel + Sync) -> Self {
        let middle = |index: usize| (Vec2::new((index % side) as f32, (index / side) as f32) + 0.5) / side as f32;
        let texels = (0..side * side).into_par_iter().map_init(Vec::new, |scratch, at| texel(middle(at), scratch));
        Self { side, texels: texels.collect() }
    }

    #[inline]
    fn sample(&self, uv: Vec2) -> Texel {
        let at = (uv * self.side as f32 - 0.5).clamp(Vec2::ZERO, Vec2::splat(self.side as f32 - 1.001));
        let (x, y) = (at.x as usize, at.y as usize);
        let (first, right, down) = (y * self.side + x, at.x - x as f32, at.y - y as f32);
        let [a, b, c, d] = [first, first + 1, first + self.side, first + self.side + 1].map(|at| &self.texels[at]);
        let layer = |at: usize| a[at].lerp(b[at], right).lerp(c[at].lerp(d[at], right), down);
        [layer(0), layer(1)]
    }

    /// The nearness that a quarter of the texels round a point, in a square of this side, fall short of.
    fn far_nearness(&self, uv: Vec2, width: f32) -> f32 {
        let mut taps: [f32; 16] = std::array::from_fn(|at| {
            self.sample(uv + (Vec2::new((at % 4) as f32, (at / 4) as f32) - 1.5) * (width / 4.0))[0].w
        });
        *taps.select_nth_unstable_by(4, f32::total_cmp).1
    }
}

impl ReflectionMap {
    /// Rays pass through the instances `passed`. Only for a mirror is the sharpest mip traced.
    pub fn trace(world: &World, field: &Field, site: &Site, passed: &[u32], is_mirror: bool) -> Self {
        let side = if is_mirror { SIDE } else { SIDE / 2 };
        let traced = Octahedron::from_fn(side, |uv, samples| look(world, field, site, passed, direction(uv), samples));
        let brightest = traced.texels.iter().fold(0.0, |most: f32, texel| most.max(texel[0].truncate().max_element()));
        let radiance = (brightest / 16384.0).max(1e-20).log2().ceil().exp2();

        let mut chain = vec![traced];
        while let Some(larger) = chain.last().filter(|map| map.side > SIDE >> (MIPS - 1)) {
            chain.push(Octahedron::from_fn(larger.side / 2, |uv, _| larger.sample(uv)));
        }
        let mip = |mip: usize| {
            let side = SIDE >> mip;
            let map = match mip.checked_sub(1) {
                None => Octahedron::from_fn(side, |uv, _| chain[0].sample(uv)),
                Some(at) => blur(&chain, mip, SAMPLES[at]),
            };
            let scales = [Vec3::splat(radiance.recip()).extend(1.0), Vec4::ONE];
            let layer =
                |layer: usize| map.texels.iter().flat_map(move |texel| (texel[layer] * scales[layer]).to_array());
            let floats: Vec<f32> = layer(0).chain(layer(1)).collect();
            bytemuck::cast_vec(<Vec<half::f16> as half::vec::HalfFloatVecExt>::from_f32_slice(&floats))
        };
        Self { mips: (0..MIPS).map(mip).collect(), units: [radiance, site.bounds.radius()] }
    }
}

fn look(
    world: &World,
    field: &Field,
    site: &Site,
    passed: &[u32],
    mut toward: Vec3,
    samples: &mut LightSamples,
) -> Texel {
    let (tracer, metres) = (&world.tracer, site.bounds.radius());
    let (mut point, mut kept, mut seen) = (site.position, Vec3::ONE, Texel::default());
    for bounce in 0..=MIRROR_BOUNCES {
        let Some(hit) = tracer.nearest_but(point, toward, passed) else {
            seen[1] = if bounce == 0 { Vec4::W } else { kept.extend(0.0) };
            break;
        };
        if bounce == 0 {
            seen[0].w = (metres / hit.distance).min(1000.0);
        }
        point += toward * hit.distance + hit.normal * (1e-3 * hit.distance + 1e-6 * point.length());
        let paint = tracer.level.paint(hit.spot);
        seen[0] += (paint.emitted * kept).min(Vec3::splat(1e15)).extend(0.0);
        kept *= paint.albedo;
        if tracer.level.object(hit.spot.instance).is_some_and(|(_, material)| material.is_mirror && !material.unlit) {
            toward = toward.reflect(hit.normal);
            continue;
        }
        if kept != Vec3::ZERO {
            let (light, sky) = field.light_at(point, hit.normal).unwrap_or((Vec3::ZERO, Vec3::ONE));
            world.drawn.facing(point, hit.normal, 0.01 * metres, samples);
            seen[0] += ((light + shade_by_brightest(tracer, point, samples)) * kept).min(Vec3::splat(1e15)).extend(0.0);
            seen[1] = (sky * kept).extend(0.0);
        }
        break;
    }
    seen
}

fn blur(chain: &[Octahedron], mip: usize, samples: u32) -> Octahedron {
    let (side, texels) = (SIDE >> mip, (chain[0].side as f32 * (1.0 - 2.0 * BORDER)).powi(2));
    let lobe = ggx_lobe(mip as f32 / SAMPLES.len() as f32, samples, texels, chain.len());
    Octahedron::from_fn(side, |uv, _| {
        let (normal, mut sum) = (direction(uv), Texel::default());
        let (tangent, bitangent) = normal.any_orthonormal_pair();
        for &(local, level, weight) in &lobe {
            let toward = tangent * local.x + bitangent * local.y + normal * local.z;
            let [light, sky] = chain[level.round() as usize].sample(point_of(toward));
            sum = [sum[0] + light * weight, sum[1] + sky * weight];
        }
        sum[0].w =
            if mip == PARALLAX_MIP { chain[0].far_nearness(uv, 2.0 / side as f32) } else { chain[0].sample(uv)[0].w };
        sum
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_direction_finds_its_point_and_the_border_goes_on_from_the_edge() {
        for toward in (0..200).map(|index| crate::lighting::probes::gather::spiral(index, 200, 0.0, 0.5)) {
            assert!(direction(point_of(toward)).abs_diff_eq(toward, 1e-5));
        }
        let across = |x: f32| direction(Vec2::new(x, 0.3));
        assert!((across(BORDER - 0.01) + across(BORDER + 0.01)).normalize().abs_diff_eq(across(BORDER), 0.05));
        assert!(across(BORDER - 0.01).distance(across(BORDER + 0.01)) > 0.03);
    }
}
