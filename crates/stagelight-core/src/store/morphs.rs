//! Morph offsets, packed for `stagelight::deform`. Only those that are not zero are stored, at one row each.
//!
//! A row's xyz each hold a signed 20-bit number over a signed 12-bit one. Its w holds the exponent bits of a float
//! that scales the first three, the [`Kind`] in bits 16 to 18, and the target's index below that. The 12-bit numbers are
//! a normal's offset in thousandths, which rides with its position's.

use glam::{UVec2, UVec4, Vec3};
use stagelight_assets::{MeshData, MorphTarget};

const NORMAL_STEPS: f32 = 1000.0;

#[derive(Clone, Copy)]
enum Kind {
    Position,
    /// One that is too long to ride with its position.
    Normal,
    Tangent,
    Uv0,
    Uv1,
    Color,
    Alpha,
}

fn row(kind: Kind, target: usize, offset: Vec3, normal: Vec3) -> UVec4 {
    const LARGEST: f32 = ((1 << 19) - 1) as f32;
    let offset = if offset.is_finite() { offset } else { Vec3::ZERO };
    let exponent = (offset.abs().max_element().to_bits() >> 23).saturating_sub(18).max(1) << 23;
    let high =
        (offset / f32::from_bits(exponent)).round().clamp(Vec3::splat(-LARGEST), Vec3::splat(LARGEST)).as_ivec3();
    let low = (normal * NORMAL_STEPS).round().as_ivec3();
    (high << 12_i32 | low & 0xfff).as_uvec3().extend(exponent | (kind as u32) << 16 | target as u32)
}

/// The rows of each vertex: its positions, and then the rest. Also returns each vertex's first row, and its count of
/// positions with that of the rest above bit 16. A valid mesh has too few targets to overflow either.
pub(super) fn morph_entries(mesh: &MeshData) -> (Vec<UVec4>, Vec<UVec2>) {
    let (mut rows, mut rest, mut spans) = (Vec::new(), Vec::new(), Vec::new());
    let vertices = if mesh.morph_targets.is_empty() { 0 } else { mesh.positions.len() };
    for vertex in 0..vertices {
        let first = rows.len();
        for (index, target) in mesh.morph_targets.iter().enumerate() {
            let MorphTarget { positions, normals, tangents, uvs, colors, .. } = target;
            let [position, normal, tangent] = [positions, normals, tangents].map(|column| at(column, vertex));
            let (riding, alone) =
                if normal.abs().max_element() <= 2.0 { (normal, Vec3::ZERO) } else { (Vec3::ZERO, normal) };
            if position != Vec3::ZERO || riding.abs().max_element() >= 0.5 / NORMAL_STEPS {
                rows.push(row(Kind::Position, index, position, riding));
            }
            let color = at(colors, vertex);
            for (kind, offset) in [
                (Kind::Normal, alone),
                (Kind::Tangent, tangent),
                (Kind::Uv0, at(&uvs[0], vertex).extend(0.0)),
                (Kind::Uv1, at(&uvs[1], vertex).extend(0.0)),
                (Kind::Color, color.truncate()),
                (Kind::Alpha, Vec3::X * color.w),
            ] {
                if offset != Vec3::ZERO {
                    rest.push(row(kind, index, offset, Vec3::ZERO));
                }
            }
        }
        spans.push(UVec2::new(first as u32, (rest.len() << 16 | (rows.len() - first)) as u32));
        rows.append(&mut rest);
    }
    (rows, spans)
}

fn at<T: Copy + Default>(column: &[T], vertex: usize) -> T {
    column.get(vertex).copied().unwrap_or_default()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_position_and_its_normal_take_one_row_at_any_scale() {
        let mut random = fastrand::Rng::with_seed(1);
        for scale in [1e-6, 1.0, 1e6] {
            let mut vector = || Vec3::new(random.f32(), random.f32(), random.f32()) * 4.0 - 2.0;
            let mut mesh = MeshData::new(vec![Vec3::ZERO; 50], Vec::new());
            let mut target = MorphTarget::default();
            (target.positions, target.normals) = (0..50).map(|_| (vector() * scale, vector())).unzip();
            mesh.morph_targets = vec![MorphTarget::default(), target.clone()];
            let (rows, spans) = morph_entries(&mesh);
            assert_eq!((rows.len(), spans[7]), (50, UVec2::new(7, 1)));
            for ((row, position), normal) in rows.iter().zip(target.positions).zip(target.normals) {
                let words = row.truncate().as_ivec3();
                let unpacked = (words >> 12_i32).as_vec3() * f32::from_bits(row.w & 0x7f80_0000);
                assert!(unpacked.abs_diff_eq(position, position.length() * 4e-6) && row.w & 0x7_ffff == 1);
                assert!(((words << 20_i32 >> 20_i32).as_vec3() / NORMAL_STEPS).abs_diff_eq(normal, 0.000_51));
            }
        }
    }
}
