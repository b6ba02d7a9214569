//! The gap between two objects whose surfaces lie along each other.

use glam::{Affine3A, Mat4, Vec3, Vec3A, Vec4};
use rustc_hash::FxHashMap;
use stagelight_assets::{MeshData, Topology};
use stagelight_scene::render::ObjectInfo;
use stagelight_scene::{Aabb, MeshId, Scene};

use super::surface::{SurfaceIndex, corners, normal, points};
use super::{WIDEST_GAP, could_gain};

/// Points of one surface at which the other is looked for, and the share of them that must find it. Things that
/// merely cross each other run parallel here and there too.
const SAMPLES: usize = 32;
const LEAST_SHARE: usize = 8;

pub(super) fn size(bounds: &Aabb) -> f32 {
    (bounds.max - bounds.min).max_element().max(0.0)
}

/// An object whose mesh is of triangles.
pub(super) struct Shape<'a> {
    info: ObjectInfo,
    mesh: &'a MeshData,
    pub bounds: Aabb,
    world_from_mesh: Affine3A,
    /// What rounding took from its translation.
    low: Vec3A,
    first_joint_row: usize,
}

fn affine(rows: &[Vec4]) -> Affine3A {
    Affine3A::from_mat4(Mat4::from_cols(rows[0], rows[1], rows[2], Vec4::W).transpose())
}

impl<'a> Shape<'a> {
    pub fn of(scene: &'a Scene, object: u32) -> Option<Self> {
        let (info, row) = (scene.object_info(object), &scene.object_rows()[object as usize]);
        let mesh = scene.mesh(info.mesh).ok().filter(|mesh| mesh.topology == Topology::Triangles)?;
        let (world_from_mesh, first_joint_row) = (affine(&row.world_from_mesh), row.skin_offset as usize);
        let bounds = Some(scene.object_bounds(object)).filter(|bounds| !bounds.is_empty())?;
        Some(Self { info, mesh, bounds, world_from_mesh, low: Vec3A::from_vec4(row.low), first_joint_row })
    }

    /// Its matrix into a space whose origin is that of `other`, which is exact however far out the two are.
    fn beside(&self, other: &Self) -> Affine3A {
        let translation =
            (self.world_from_mesh.translation - other.world_from_mesh.translation) + (self.low - other.low);
        Affine3A { translation, ..self.world_from_mesh }
    }

    /// The joint that moves a triangle most.
    fn joint(&self, triangle: u32) -> Option<u16> {
        Some(self.mesh.joints[0].get(corners(self.mesh, triangle)[0] as usize)?[0])
    }
}

/// Measures the gaps between pairs of objects.
#[derive(Default)]
pub(super) struct Probe {
    pub indices: FxHashMap<MeshId, SurfaceIndex>,
    /// Points with their normals.
    samples: Vec<(Vec3, Vec3)>,
    /// Queries of a tree, or what took as long.
    pub work: usize,
}

impl Probe {
    /// The narrowest gap in metres, if the two are layers and either may be simplified. `a` is the smaller.
    pub fn gap(&mut self, scene: &Scene, a: &Shape<'_>, b: &Shape<'_>) -> Option<f32> {
        let reach = size(&a.bounds) * WIDEST_GAP;
        let [around_a, around_b] = [a, b].map(|shape| shape.bounds.expanded(reach));
        let overlap = around_a.max.min(around_b.max) - around_a.min.max(around_b.min);
        let least = around_a.half_extents().min(around_b.half_extents()) / 2.0;
        if overlap.cmplt(least).any() || !(could_gain(a.mesh) || could_gain(b.mesh)) {
            return None;
        }
        match (a.info.skinned, b.info.skinned) {
            (false, false) => {
                let b_from_a = b.beside(b).inverse() * a.beside(b);
                let on_b = self.along(a, b, b_from_a, reach, scale(&b.world_from_mesh));
                on_b.or_else(|| self.along(b, a, b_from_a.inverse(), reach, scale(&a.world_from_mesh)))
            }
            // Clothes are modelled round their body, so the rest shapes tell. Two of one figure are not layers.
            (true, true) if a.mesh.positions == b.mesh.positions => None,
            (true, true) => {
                let metres = b.bounds.radius() / scene.mesh_bounds(b.info.mesh).ok()?.radius();
                let on_b = self.along(a, b, Affine3A::IDENTITY, reach, metres);
                on_b.or_else(|| self.along(b, a, Affine3A::IDENTITY, reach, metres))
            }
            (false, true) => self.worn(scene, a, b, reach),
            (true, false) => None,
        }
    }

    /// The gap from `from` to `to`, a unit of whose mesh is so many `metres`.
    fn along(&mut self, from: &Shape<'_>, to: &Shape<'_>, to_from: Affine3A, reach: f32, metres: f32) -> Option<f32> {
        let region = self.index(to).bounds().expanded(reach / metres).transformed(&to_from.inverse());
        self.sample(from, &region);
        let (hits, gap) = self.hits(to, to_from, reach / metres, |_| true);
        (hits > 0 && hits * LEAST_SHARE >= self.samples.len()).then_some(gap * metres)
    }

    /// For a rigid thing on a skin, such as a helmet. Each joint takes it back to where it would be at rest.
    fn worn(&mut self, scene: &Scene, item: &Shape<'_>, body: &Shape<'_>, reach: f32) -> Option<f32> {
        self.sample(item, &Aabb::new(Vec3::MIN, Vec3::MAX));
        let joints = body.mesh.joints[0].iter().map(|joints| joints[0]).max()?;
        self.work += body.mesh.positions.len() / 256;
        let (mut all_hits, mut narrowest) = (0, f32::INFINITY);
        for joint in 0..=joints {
            let rows = scene.deform_rows().get(body.first_joint_row + 3 * usize::from(joint)..)?.get(..3)?;
            let world_from_rest = body.beside(body) * affine(rows);
            let (rest_from_item, metres) = (world_from_rest.inverse() * item.beside(body), scale(&world_from_rest));
            let (hits, gap) =
                self.hits(body, rest_from_item, reach / metres, |triangle| body.joint(triangle) == Some(joint));
            (all_hits, narrowest) = (all_hits + hits, narrowest.min(gap * metres));
        }
        (all_hits > 0 && all_hits * LEAST_SHARE >= self.samples.len()).then_some(narrowest)
    }

    fn index(&mut self, shape: &Shape<'_>) -> &SurfaceIndex {
        self.indices.entry(shape.info.mesh).or_insert_with(|| {
            self.work += shape.mesh.indices.len() / 16;
            SurfaceIndex::new(shape.mesh)
        })
    }

    /// Spreads points over the triangles that touch `region`, which is in the mesh's space.
    fn sample(&mut self, shape: &Shape<'_>, region: &Aabb) {
        let mut samples = std::mem::take(&mut self.samples);
        samples.clear();
        let (index, mut count) = (self.index(shape), 0);
        index.leaves(region, &mut |triangles| count += triangles.len());
        let mut passed = 0;
        let mut taken = 0;
        index.leaves(region, &mut |triangles| {
            while taken < SAMPLES
                && let Some(&triangle) = triangles.get((2 * taken + 1) * count / (2 * SAMPLES) - passed)
            {
                // Roberts's R2 sequence, folded into the triangle.
                let [u, v] = [0.754_877_7, 0.569_840_3].map(|step: f32| (step * taken as f32 + 0.3).fract());
                let [u, v] = if u + v > 1.0 { [1.0 - u, 1.0 - v] } else { [u, v] };
                let [a, b, c] = points(shape.mesh, triangle);
                let (point, facing) = (a + (b - a) * u + (c - a) * v, normal([a, b, c]));
                if facing != Vec3::ZERO && region.contains(point) {
                    samples.push((point, facing));
                }
                taken += 1;
            }
            passed += triangles.len();
        });
        self.work += 4 + count / 64;
        self.samples = samples;
    }

    /// How many of the samples have a triangle of `to` along them, and the narrowest gap in its units.
    fn hits(&mut self, to: &Shape<'_>, to_from: Affine3A, reach: f32, wanted: impl Fn(u32) -> bool) -> (usize, f32) {
        self.index(to);
        self.work += self.samples.len();
        let (index, for_normals) = (&self.indices[&to.info.mesh], to_from.matrix3.inverse().transpose());
        let gaps = self.samples.iter().filter_map(|&(point, facing)| {
            let sample = (to_from.transform_point3(point), for_normals.mul_vec3(facing).try_normalize()?);
            index.layer_at(to.mesh, sample, reach, &wanted)
        });
        gaps.fold((0, f32::INFINITY), |(hits, narrowest), (_, gap)| (hits + 1, gap.min(narrowest)))
    }
}

/// The least that it scales an axis by.
fn scale(matrix: &Affine3A) -> f32 {
    matrix.x_axis.length().min(matrix.y_axis.length()).min(matrix.z_axis.length())
}
