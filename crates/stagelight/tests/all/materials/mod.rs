//! glTF's material and its extensions, against values worked out from their specifications.

mod energy;
mod glass;
mod layers;
mod maps;
mod routes;

use std::f32::consts::PI;

use stagelight::glam::{Quat, Vec3, Vec4};
use stagelight::{Material, MeshData, NodeId, Transform};

use crate::stage::*;

/// Smooth and not metal.
fn paint(color: impl Into<Vec3>) -> Material {
    Material::pbr().base_color(color.into().extend(1.0)).roughness(0.0)
}

fn black() -> Material {
    paint(Vec3::ZERO)
}

/// A square whose tangent is +X.
fn tangent_quad(half: f32) -> MeshData {
    let mut mesh = quad(half);
    mesh.tangents = vec![Vec4::new(1.0, 0.0, 0.0, 1.0); 4];
    mesh
}

/// A stage with a pixel in the very middle, under an even sky of this radiance.
fn under_sky(radiance: f32) -> Stage {
    let mut stage = Stage::front();
    stage.size = [33, 33];
    stage.set("exposure", "1");
    stage.set("ambient", &radiance.to_string());
    stage
}

/// A direction so many degrees from +Z toward +X.
fn tilted(degrees: f32) -> Vec3 {
    Quat::from_rotation_y(degrees.to_radians()) * Vec3::Z
}

impl Stage {
    fn tile(&mut self, material: Material, normal: Vec3) -> NodeId {
        let turned = Transform::IDENTITY.with_rotation(Quat::from_rotation_arc(Vec3::Z, normal));
        self.place(tangent_quad(1.0), material, turned)
    }

    /// The middle of a tile with this normal.
    fn shows_turned(&mut self, material: Material, normal: Vec3) -> [u8; 3] {
        let tile = self.tile(material, normal);
        let seen = at(&self.draw(), 0.5, 0.5);
        self.scene().remove_node(tile).unwrap();
        seen
    }

    fn shows(&mut self, material: Material) -> [u8; 3] {
        self.shows_turned(material, Vec3::Z)
    }
}

fn encoded(radiance: impl Into<Vec3>) -> [u8; 3] {
    radiance.into().to_array().map(srgb)
}

fn schlick(f0: f32, cosine: f32) -> f32 {
    f0 + (1.0 - f0) * (1.0 - cosine).powi(5)
}

/// What a GGX lobe with no Fresnel term shows under pi lux. The normal is +Z, and the alphas are along X and Y.
fn ggx(light: Vec3, eye: Vec3, [along, across]: [f32; 2]) -> f32 {
    let halfway = (light + eye).normalize();
    let distribution = 1.0 / (PI * along * across * (halfway / Vec3::new(along, across, 1.0)).length().powi(4));
    let stretched = |toward: Vec3| (toward * Vec3::new(along, across, 1.0)).length();
    PI * distribution * light.z * 0.5 / (light.z * stretched(eye) + eye.z * stretched(light))
}
