//! Checks on meshes, and generated normals and tangents.

use glam::{Vec2, Vec3, Vec4};
use stagelight_assets::{MeshData, MorphTarget};

use crate::samples::models::{QUAD, QUAD_INDICES, QUAD_UVS};

fn quad() -> MeshData {
    let mut mesh = MeshData::new(QUAD.map(Vec3::from).into(), QUAD_INDICES.map(u32::from).into());
    mesh.uvs[0] = QUAD_UVS.map(Vec2::from).into();
    mesh.normals = vec![Vec3::Z; 4];
    mesh
}

#[test]
fn the_bitangent_points_up_the_image() {
    let mut mesh = quad();
    mesh.generate_tangents(0);
    assert_eq!(mesh.tangents, [Vec4::new(1.0, 0.0, 0.0, 1.0); 4]);
}

#[test]
fn vertices_split_along_a_mirror_seam() {
    let mut mesh = quad();
    mesh.uvs[0][3] = mesh.uvs[0][1];
    mesh.colors = (0..4).map(|vertex| Vec4::splat(vertex as f32)).collect();
    mesh.generate_tangents(0);
    mesh.validate().unwrap();
    assert_eq!(mesh.positions.len(), 6);
    let corners = || mesh.indices.iter().map(|&index| index as usize);
    assert!(corners().map(|vertex| mesh.tangents[vertex].w).eq([1.0, 1.0, 1.0, -1.0, -1.0, -1.0]));
    assert!(corners().map(|vertex| mesh.colors[vertex].x).eq(QUAD_INDICES.map(f32::from)));
}

#[test]
fn collapsed_coordinates_still_give_a_tangent_frame() {
    let mut mesh = quad();
    mesh.uvs[0].fill(Vec2::ZERO);
    mesh.normals.fill(Vec3::X);
    mesh.generate_tangents(0);
    assert_eq!(mesh.tangents.len(), 4);
    assert!(mesh.tangents.iter().all(|tangent| tangent.truncate().is_normalized() && tangent.x.abs() < 1e-6));
}

#[test]
fn smooth_normals_do_not_depend_on_how_faces_are_cut() {
    // The square's two triangles and one triangle facing +X each span a right angle at the origin.
    let mut mesh = MeshData::new(quad().positions, quad().indices);
    mesh.positions.extend([Vec3::ZERO, Vec3::Y * 5.0, Vec3::Z * 5.0]);
    mesh.indices.extend([4, 5, 6]);
    mesh.generate_normals();
    assert!([0, 4].iter().all(|&vertex| mesh.normals[vertex].abs_diff_eq(Vec3::new(1.0, 0.0, 1.0).normalize(), 1e-3)));
}

#[test]
fn flat_normals_follow_morph_targets() {
    let mut mesh = MeshData::new(vec![Vec3::ZERO, Vec3::X, Vec3::Y], vec![0, 1, 2]);
    let mut lie_down = MorphTarget::default();
    lie_down.positions = vec![Vec3::ZERO, Vec3::ZERO, -Vec3::Y - Vec3::Z];
    mesh.morph_targets.push(lie_down);
    mesh.generate_flat_normals();
    assert_eq!((mesh.normals[0], mesh.normals[0] + mesh.morph_targets[0].normals[0]), (Vec3::Z, Vec3::Y));
}

#[test]
fn an_invalid_mesh_is_reported_and_left_alone() {
    let faults: [fn(&mut MeshData); 5] = [
        |mesh| mesh.indices[0] = 4,
        |mesh| mesh.indices.push(0),
        |mesh| mesh.normals.truncate(3),
        |mesh| mesh.joints[0] = vec![[0; 4]; 4],
        |mesh| mesh.positions[1].x = f32::INFINITY,
    ];
    for fault in faults {
        let mut mesh = quad();
        fault(&mut mesh);
        let before = mesh.clone();
        mesh.generate_normals();
        mesh.generate_tangents(0);
        assert_eq!((mesh.validate().unwrap_err().id, &mesh), ("invalid-mesh", &before));
    }
}
