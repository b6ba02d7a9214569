//! Simple meshes, centred on the origin, with normals, tangents and texture coordinates.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};
use stagelight_assets::MeshData;

/// The most segments round a shape.
const MAX_SEGMENTS: u32 = 1024;

/// Adds a grid. `vertex` maps texture coordinates, with v running down, to a position, normal and tangent.
fn add_grid(mesh: &mut MeshData, columns: u32, rows: u32, vertex: impl Fn(Vec2) -> [Vec3; 3]) {
    let first = mesh.positions.len() as u32;
    for (row, column) in (0..=rows).flat_map(|row| (0..=columns).map(move |column| (row, column))) {
        let uv = Vec2::new(column as f32 / columns as f32, row as f32 / rows as f32);
        let [position, normal, tangent] = vertex(uv);
        mesh.positions.push(position);
        mesh.normals.push(normal);
        mesh.tangents.push(tangent.extend(1.0));
        mesh.uvs[0].push(uv);
        if row > 0 && column > 0 {
            let here = first + row * (columns + 1) + column;
            let above = here - columns - 1;
            for triangle in [[above - 1, here - 1, here], [above - 1, here, above]] {
                // A row that has shrunk to a point leaves one triangle of each pair with no area.
                let [a, b, c] = triangle.map(|index| mesh.positions[index as usize]);
                if a != b && b != c && c != a {
                    mesh.indices.extend(triangle);
                }
            }
        }
    }
}

fn named(name: &str) -> MeshData {
    let mut mesh = MeshData::default();
    mesh.name = name.into();
    mesh
}

fn add_face(mesh: &mut MeshData, size: Vec3, normal: Vec3, right: Vec3) {
    let down = right.cross(normal);
    add_grid(mesh, 1, 1, |uv| [(normal * 0.5 + right * (uv.x - 0.5) + down * (uv.y - 0.5)) * size, normal, right]);
}

/// The direction from the Y axis at a fraction of a turn, and the direction of the turn there.
fn around(turns: f32) -> (Vec3, Vec3) {
    let (sin, cos) = (turns.fract() * TAU).sin_cos();
    (Vec3::new(sin, 0.0, cos), Vec3::new(cos, 0.0, -sin))
}

/// A box with these side lengths.
pub fn cube(size: Vec3) -> MeshData {
    let mut mesh = named("cube");
    for normal in [Vec3::X, Vec3::NEG_X, Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z] {
        add_face(&mut mesh, size, normal, if normal.y == 0.0 { Vec3::Y.cross(normal) } else { Vec3::X });
    }
    mesh
}

/// A rectangle that faces +Y, with these lengths along X and Z.
pub fn plane(size: Vec2) -> MeshData {
    let mut mesh = named("plane");
    add_face(&mut mesh, Vec3::new(size.x, 0.0, size.y), Vec3::Y, Vec3::X);
    mesh
}

/// A sphere with from 3 to 1024 segments round its equator.
pub fn sphere(radius: f32, segments: u32) -> MeshData {
    let (mut mesh, segments) = (named("sphere"), segments.clamp(3, MAX_SEGMENTS));
    add_grid(&mut mesh, segments, segments.div_ceil(2), |uv| {
        let (outward, tangent) = around(uv.x);
        let normal = outward * (uv.y.min(1.0 - uv.y) * PI).sin() + Vec3::Y * (uv.y * PI).cos();
        [normal * radius, normal, tangent]
    });
    mesh
}

/// A closed cylinder along Y, with from 3 to 1024 segments round it.
pub fn cylinder(radius: f32, height: f32, segments: u32) -> MeshData {
    let (mut mesh, segments) = (named("cylinder"), segments.clamp(3, MAX_SEGMENTS));
    add_grid(&mut mesh, segments, 1, |uv| {
        let (outward, tangent) = around(uv.x);
        [outward * radius + Vec3::Y * height * (0.5 - uv.y), outward, tangent]
    });
    for normal in [Vec3::Y, Vec3::NEG_Y] {
        let first = mesh.positions.len();
        add_grid(&mut mesh, segments, 1, |uv| {
            let reach = if normal.y > 0.0 { uv.y } else { 1.0 - uv.y };
            [around(uv.x).0 * radius * reach + normal * height * 0.5, normal, Vec3::X]
        });
        for (uv, position) in mesh.uvs[0].iter_mut().zip(&mesh.positions).skip(first) {
            *uv = Vec2::new(position.x, position.z * normal.y) / (2.0 * radius).max(f32::MIN_POSITIVE) + 0.5;
        }
    }
    mesh
}
