//! Whether a mesh is a solid, a shell that is seen from inside, or neither.

use glam::Vec3;
use stagelight_assets::Topology;
use stagelight_assets::fingerprint;
use stagelight_scene::{MeshId, Scene};

/// A larger mesh would stall the frame that first shows it, so it is judged by a sample. That cannot show it to be
/// watertight, which only costs drawing its back faces.
const MOST_TRIANGLES: usize = 1 << 14;
const SAMPLES: usize = 1 << 11;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Shape {
    /// Light from outside meets a front face first, so its back faces need not cast. A lamp inside it shines out.
    Solid,
    /// It faces its own middle from at least four sides, as a room or a sky dome does.
    Shell {
        /// A bit for each side of its box that it covers: +X, +Y, +Z, -X, -Y, -Z.
        sides: u32,
        round: bool,
    },
    Open,
}

impl Shape {
    pub fn of(scene: &Scene, mesh: MeshId) -> Self {
        let (Ok(mesh), Ok(bounds)) = (scene.mesh(mesh), scene.mesh_bounds(mesh)) else { return Self::Open };
        let (centre, half) = (bounds.center(), bounds.half_extents());
        let is_flat = half.min_element() <= half.max_element() * 1e-5;
        if mesh.topology != Topology::Triangles || is_flat {
            return Self::Open;
        }
        // In a cube from -1 to 1, each of whose sides has an area of 4.
        let (mut volume, mut outward, mut inward) = (0.0, 0.0, 0.0);
        let (mut facing, mut normals, mut boundary) = ([Vec3::ZERO; 2], 0_u128, 0_u64);
        let (triangles, mut random) = (mesh.indices.as_chunks::<3>().0, fastrand::Rng::with_seed(0));
        let stride = if triangles.len() > MOST_TRIANGLES { triangles.len() / SAMPLES } else { 1 };
        for run in triangles.chunks(stride) {
            let triangle = run[if stride > 1 { random.usize(..run.len()) } else { 0 }];
            let corners @ [a, b, c] = triangle.map(|index| (mesh.positions[index as usize] - centre) / half);
            let area = (b - a).cross(c - a) * (run.len() as f32 / 2.0);
            volume += area.dot(a) / 3.0;
            *(if area.dot(a) > 0.0 { &mut outward } else { &mut inward }) += area.length();
            facing = [facing[0] + area.max(Vec3::ZERO), facing[1] - area.min(Vec3::ZERO)];
            let bin = (area.normalize_or_zero() * 2.0 + 2.5).as_uvec3();
            normals |= 1 << (bin.x + 5 * bin.y + 25 * bin.z);
            // An edge's term cancels that of the same edge the other way round, so a watertight mesh sums to zero.
            let ids = corners.map(|corner| fingerprint((corner * 65536.0 + 65536.37).as_ivec3()));
            for (from, to) in [(ids[0], ids[1]), (ids[1], ids[2]), (ids[2], ids[0])] {
                boundary = boundary.wrapping_add(from.wrapping_mul(to >> 7)).wrapping_sub(to.wrapping_mul(from >> 7));
            }
        }
        // A face that looks along -X from inside is on the side of +X.
        let [low, high] = facing.map(|area| area.cmpge(Vec3::splat(1.6)).bitmask());
        let sides = high | low << 3;
        if (boundary == 0 && volume > 0.0) || (inward < outward * 0.02 && sides.count_ones() >= 5) {
            Self::Solid
        } else if outward < inward * 0.02 && sides.count_ones() >= 4 {
            // A box has six normals, and 26 with its edges bevelled.
            Self::Shell { sides, round: normals.count_ones() > 26 }
        } else {
            Self::Open
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec2;
    use stagelight_assets::MeshData;
    use stagelight_scene::shapes;

    use super::*;

    fn shape(mesh: &MeshData) -> Shape {
        let mut scene = Scene::default();
        let mesh = scene.add_mesh(mesh.clone()).unwrap();
        Shape::of(&scene, mesh)
    }

    /// Keeps the triangles whose middles pass a test, and turns them inside out if asked.
    fn part(mut mesh: MeshData, inverted: bool, keep: impl Fn(Vec3) -> bool) -> Shape {
        let middle = |triangle: &[u32; 3]| triangle.iter().map(|at| mesh.positions[*at as usize]).sum::<Vec3>() / 3.0;
        let kept = mesh.indices.as_chunks().0.iter().filter(|triangle| keep(middle(triangle)));
        mesh.indices = kept.flat_map(|&[a, b, c]| if inverted { [a, c, b] } else { [a, b, c] }).collect();
        shape(&mesh)
    }

    #[test]
    fn solids_shells_and_sheets_are_told_apart() {
        let (cube, ball) = (|| shapes::cube(Vec3::new(4.0, 2.0, 0.1)), || shapes::sphere(0.001, 16));
        assert_eq!(part(cube(), false, |_| true), Shape::Solid);
        assert_eq!(part(ball(), false, |_| true), Shape::Solid);
        assert_eq!(part(cube(), false, |middle| middle.y > -0.9), Shape::Solid);
        assert_eq!(part(cube(), false, |middle| middle.y.abs() < 0.9), Shape::Open);
        assert_eq!(part(cube(), true, |middle| middle.y > -0.9), Shape::Shell { sides: 0b101_111, round: false });
        assert_eq!(part(ball(), true, |_| true), Shape::Shell { sides: 0b111_111, round: true });
        assert_eq!(part(shapes::sphere(9.0, 200), true, |_| true), Shape::Shell { sides: 0b111_111, round: true });
        assert_eq!(shape(&shapes::plane(Vec2::ONE)), Shape::Open);

        // Two cubes side by side are not convex, but are watertight.
        let mut pair = MeshData::new(cube().positions, cube().indices);
        let count = pair.positions.len() as u32;
        pair.positions.extend(cube().positions.iter().map(|point| point + Vec3::X * 9.0));
        pair.indices.extend(cube().indices.iter().map(|index| index + count));
        assert_eq!(shape(&pair), Shape::Solid);
        pair.indices.truncate(pair.indices.len() - 3);
        assert_eq!(shape(&pair), Shape::Open);
    }
}
