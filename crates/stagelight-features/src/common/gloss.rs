//! How smooth the scene's materials may be, so that a matte scene pays nothing for reflections.

use stagelight_core::Frame;
use stagelight_scene::Material;

/// The least roughness that any material has had. It never rises, so a material that comes and goes changes the frame
/// only once.
#[derive(Default)]
pub struct LeastRoughness(Option<f32>);

/// Only one that states its roughness, with no map or coat, is sure to be rough.
fn least(material: &Material) -> f32 {
    let has_map = material.textures.iter().any(|(name, _)| name == "metallic_roughness_map");
    match material.uniform_value("roughness") {
        _ if material.has_flag("UNLIT") => 1.0,
        Some(roughness) if !has_map && !material.has_flag("CLEARCOAT") => roughness.x,
        _ => 0.0,
    }
}

impl LeastRoughness {
    /// Call it in every `begin_frame`.
    pub fn update(&mut self, frame: &Frame) -> f32 {
        let changed = frame.changes.materials.iter().filter_map(|(id, _)| frame.scene.material(*id).ok());
        *self.0.insert(match self.0 {
            Some(known) => changed.map(least).fold(known, f32::min),
            None => frame.scene.materials().map(|(_, material)| least(material)).fold(1.0, f32::min),
        })
    }
}
