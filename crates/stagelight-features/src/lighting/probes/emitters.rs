//! Small emissive surfaces. A probe's own rays would meet them too seldom to give smooth light, so it aims at them.

use std::collections::BTreeMap;
use std::f32::consts::PI;

use fastrand::Rng;
use glam::{Vec2, Vec3};
use stagelight_assets::AlphaMode;
use stagelight_scene::Aabb;

use super::level::{Level, SurfacePoint};
use super::probe::ShIrradiance;
use super::tracer::{Hit, Tracer};

/// Each probe weighs every cluster, so clusters grow until there are no more than this.
const MOST_CLUSTERS: usize = 1024;
const MOST_SAMPLES_OF_A_TRIANGLE: f32 = 64.0;

/// Objects past this many triangles in all are left to the probes' own rays.
const MOST_TRIANGLES: usize = 1 << 17;

/// Whether a triangle of this area is left to the probes' own rays.
fn is_large(area: f32, spacing: f32) -> bool {
    area > 2.0 * spacing * spacing
}

/// A small part of an emissive surface.
#[derive(Clone, Copy)]
struct EmitterSample {
    position: Vec3,
    normal: Vec3,
    /// Radiance times area.
    intensity: Vec3,
}

/// Samples that lie close together and face much the same way.
struct Cluster {
    center: Vec3,
    /// The axis that they face along.
    facing: Vec3,
    /// Each with the summed brightness of itself and those before it.
    samples: Vec<(f32, EmitterSample)>,
    brightness: f32,
}

#[derive(Default)]
pub(super) struct Emitters {
    /// The indices of the instances that it has, in rising order.
    instances: Vec<u32>,
    clusters: Vec<Cluster>,
    /// Metres across a cluster.
    size: f32,
    spacing: f32,
}

impl Emitters {
    /// Those that touch a box.
    pub fn new(level: &Level, spacing: f32, bounds: &Aabb) -> Self {
        let (mut instances, mut triangles) = (Vec::new(), 0);
        for (index, instance, material) in level.objects() {
            let more = triangles + instance.mesh.triangle_count();
            if material.emits() && more <= MOST_TRIANGLES && level.bounds_of(instance).intersects(bounds) {
                instances.push(index);
                triangles = more;
            }
        }
        let (samples, mut size) = (samples(level, &instances, spacing), spacing);
        loop {
            let mut groups: BTreeMap<_, Vec<EmitterSample>> = BTreeMap::new();
            for sample in &samples {
                let axis = sample.normal.abs().max_position();
                let key = ((sample.position / size).floor().as_ivec3().to_array(), axis, sample.normal[axis] < 0.0);
                groups.entry(key).or_default().push(*sample);
            }
            if groups.len() <= MOST_CLUSTERS {
                let cluster = |((_, axis, back), samples): ((_, usize, bool), Vec<EmitterSample>)| {
                    Cluster::new(if back { -Vec3::AXES[axis] } else { Vec3::AXES[axis] }, samples)
                };
                return Self { instances, clusters: groups.into_iter().map(cluster).collect(), size, spacing };
            }
            size *= 1.5;
        }
    }

    /// Whether the surface's light is counted by aiming at it.
    pub fn covers(&self, hit: &Hit) -> bool {
        !is_large(hit.area, self.spacing) && self.instances.binary_search(&hit.spot.instance).is_ok()
    }

    /// Adds their light to a probe's, from `rays` rays that are shared out by how bright each cluster may be.
    pub fn shine_on_probe(
        &self,
        tracer: &Tracer,
        position: Vec3,
        (rays, random): (u32, &mut Rng),
        irradiance: &mut ShIrradiance,
    ) {
        let mut total = 0.0;
        let sums = Vec::from_iter(self.clusters.iter().map(|cluster| {
            let offset = position - cluster.center;
            let squared = offset.length_squared() + 0.25 * self.size * self.size;
            // Never 0, since a sample may face well away from its cluster's axis.
            let facing = ((offset.dot(cluster.facing) + 0.5 * self.size) / squared.sqrt()).max(0.03);
            total += cluster.brightness * facing / squared;
            total
        }));
        if !total.is_normal() {
            return;
        }
        let (start, step) = (random.f32(), total / rays as f32);
        for ray in 0..rays {
            let at = sums.partition_point(|sum| *sum <= (ray as f32 + start) * step).min(sums.len() - 1);
            let (cluster, weight) = (&self.clusters[at], sums[at] - if at > 0 { sums[at - 1] } else { 0.0 });
            let choice = random.f32() * cluster.brightness;
            let (_, sample) = cluster.samples[cluster.samples.partition_point(|(sum, _)| *sum < choice)];
            let (toward, distance) = (sample.position - position).normalize_and_length();
            let facing = -toward.dot(sample.normal);
            if facing > 0.0 && weight > 0.0 && !tracer.is_shadowed(position, toward, distance - 0.01 * self.spacing) {
                let chance = weight / step * sample.intensity.element_sum() / cluster.brightness;
                let solid_angle = facing / distance.max(0.4 * self.spacing).powi(2);
                irradiance.add_light(toward, sample.intensity * (solid_angle / (4.0 * PI * chance)));
            }
        }
    }
}

impl Cluster {
    fn new(facing: Vec3, samples: Vec<EmitterSample>) -> Self {
        let (mut brightness, mut moment) = (0.0, Vec3::ZERO);
        let summed = |sample: EmitterSample| {
            brightness += sample.intensity.element_sum();
            moment += sample.position * sample.intensity.element_sum();
            (brightness, sample)
        };
        let samples = samples.into_iter().map(summed).collect();
        Self { center: moment / brightness, facing, samples, brightness }
    }
}

fn samples(level: &Level, instances: &[u32], spacing: f32) -> Vec<EmitterSample> {
    let mut samples = Vec::new();
    for &index in instances {
        let Some((instance, material)) = level.object(index) else { continue };
        let (mesh, transform) = (&instance.mesh, level.transform(instance));
        // A mirror reverses the winding.
        let handedness = transform.matrix3.determinant().signum();
        for triangle in 0..mesh.triangle_count() as u32 {
            let [a, b, c] =
                mesh.corners(triangle as usize).map(|at| transform.transform_point3(mesh.data.positions[at]));
            let (normal, twice_area) = ((b - a).cross(c - a) * handedness).normalize_and_length();
            // No ray meets a clear surface, however large.
            if is_large(twice_area / 2.0, spacing) && !material.clear {
                continue;
            }
            let longest = a.distance(b).max(b.distance(c)).max(c.distance(a)) / spacing;
            let count =
                (4.0 * longest + 16.0 * twice_area / (spacing * spacing)).ceil().min(MOST_SAMPLES_OF_A_TRIANGLE);
            for step in (0..count as u32).map(|step| step as f32 + 0.5) {
                let (out, across) = ((step / count).sqrt(), (step * 0.618_034 + 0.19).fract());
                let within = Vec2::new(1.0 - across, across) * out;
                let paint = level.paint(SurfacePoint { instance: index, triangle, within });
                let coverage = match material.alpha {
                    AlphaMode::Blend => paint.alpha.clamp(0.0, 1.0),
                    AlphaMode::Mask(cutoff) if paint.alpha < cutoff => 0.0,
                    _ => 1.0,
                };
                let position = a + (b - a) * within.x + (c - a) * within.y;
                let intensity = paint.emitted * (coverage * twice_area / 2.0 / count);
                if intensity.element_sum().is_normal() && position.is_finite() {
                    let sides = [normal, -normal].into_iter().take(1 + usize::from(material.double_sided));
                    samples.extend(sides.map(|normal| EmitterSample { position, normal, intensity }));
                }
            }
        }
    }
    samples
}
