//! The field that a surface dissolves by. `dissolve.wesl` has the same arithmetic and the same defaults.

use glam::{UVec3, Vec3, Vec4};
use stagelight_scene::Material;

#[derive(Clone, Copy)]
pub(super) struct Field {
    scale: f32,
    sweep: Vec4,
    sweep_share: f32,
    pub edge: f32,
    pub color: Vec3,
    /// A second, for each object.
    pub embers: f32,
    pub ember_size: f32,
}

impl Field {
    pub fn of(material: &Material) -> Self {
        let value = |name: &str, default: Vec4| material.uniform_value(name).unwrap_or(default);
        let embers = value("dissolve_embers", Vec4::new(30.0, 0.04, 0.0, 0.0));
        Self {
            scale: value("dissolve_scale", Vec4::splat(6.0)).x,
            sweep: value("dissolve_sweep", Vec4::ZERO),
            sweep_share: value("dissolve_sweep_share", Vec4::ZERO).x,
            edge: value("dissolve_edge", Vec4::splat(0.05)).x.max(1e-4),
            color: value("dissolve_color", Vec4::new(9.0, 2.2, 0.3, 0.0)).truncate(),
            embers: embers.x.clamp(0.0, 1000.0),
            ember_size: if embers.y > 0.0 { embers.y } else { 0.04 },
        }
    }

    /// How far above the threshold of `amount` the field is, at a point of the mesh.
    pub fn clearance(&self, point: Vec3, amount: f32) -> f32 {
        let cells = point * self.scale;
        let rough = ((noise(cells) * 0.7 + noise(cells * 3.1) * 0.3 - 0.5) * 1.5 + 0.5).clamp(0.0, 1.0);
        let swept = self.sweep.dot(point.extend(1.0)).clamp(0.0, 1.0);
        rough + (swept - rough) * self.sweep_share - (amount * (1.0001 + 3.0 * self.edge) - 3.0 * self.edge)
    }
}

fn noise(point: Vec3) -> f32 {
    const KEYS: UVec3 = UVec3::new(0x8da6_b343, 0xd816_3841, 0xcb1a_b31f);
    let (cell, within) = (point.floor().as_ivec3().as_uvec3(), point - point.floor());
    let blend = within * within * (3.0 - 2.0 * within);
    let corner = |index: u32| {
        let step = UVec3::new(index & 1, index >> 1 & 1, index >> 2);
        let key = cell.wrapping_add(step).wrapping_mul(KEYS).to_array().into_iter().fold(0, u32::wrapping_add);
        let weight = Vec3::select(step.cmpeq(UVec3::ONE), blend, 1.0 - blend).element_product();
        ((key ^ key >> 15).wrapping_mul(0x2c1b_3c6d) >> 8) as f32 / 16_777_216.0 * weight
    };
    (0..8).map(corner).sum()
}
