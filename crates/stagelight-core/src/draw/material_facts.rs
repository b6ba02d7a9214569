//! What a material's flags and shader say of how it is drawn.

use glam::Affine2;
use stagelight_assets::{AlphaMode, Place};
use stagelight_scene::{Material, MaterialId};

use crate::Frame;
use crate::shader::{FlagSet, Shaders};

/// The flags that a material's own flags, textures and modes set.
pub(crate) fn material_flags(material: &Material, shaders: &mut Shaders, flags: &mut FlagSet) {
    let mut set = |name: &str| flags.set(shaders.flag(name), true);
    for flag in material.flags.iter() {
        set(flag);
    }
    material.layer_flags().for_each(&mut set);
    for (name, slot) in &material.textures {
        set(&format!("HAS_{}", name.to_uppercase()));
        if slot.uv_set != 0 || slot.transform != Affine2::IDENTITY {
            set("UV_TRANSFORMS");
        }
    }
    match material.alpha {
        AlphaMode::Mask(_) => set("ALPHA_MASK"),
        AlphaMode::Blend => set("ALPHA_BLEND"),
        _ => {}
    }
    if is_transmissive(material) {
        set("ALPHA_BLEND");
        if material.alpha != AlphaMode::Blend {
            set("FULL_COVERAGE");
        }
    }
    if material.double_sided {
        set("DOUBLE_SIDED");
    }
}

/// Whether a material shows what is behind it by reading `frame_color`, and so is sorted with the blended ones.
pub(crate) fn is_transmissive(material: &Material) -> bool {
    material.has_flag("TRANSMISSION")
}

/// Whether a material's shader leaves vertices where the mesh puts them. Every pass must give the same answer, or
/// their depths would differ, so a pass's own shader and flags have no say.
pub(super) fn keeps_shape(frame: &mut Frame, material: MaterialId) -> bool {
    let Ok(material @ Material { shader: Some(shader), .. }) = frame.scene.material(material) else { return false };
    let mut flags = frame.flags.clone();
    material_flags(material, &mut frame.shaders, &mut flags);
    frame.shaders.keeps_shape(shader, &flags)
}

/// Whether a material has the flag `UNSIMPLIFIED`, or one that implies it.
pub(super) fn is_unsimplified(frame: &mut Frame, material: MaterialId) -> bool {
    let Ok(material) = frame.scene.material(material) else { return false };
    let mut flags = FlagSet::default();
    material_flags(material, &mut frame.shaders, &mut flags);
    frame.shaders.sources.add_implied(&mut flags);
    flags.contains(frame.shaders.flag("UNSIMPLIFIED"))
}

/// Whether a material's shader gives every pixel of a triangle the depth that its context `DEPTH` does.
pub(super) fn is_plain_surface(frame: &mut Frame, material: MaterialId, mesh_flags: &[&str]) -> bool {
    let Ok(material @ Material { shader: Some(shader), .. }) = frame.scene.material(material) else { return false };
    let mut flags = frame.flags.clone();
    for name in mesh_flags.iter() {
        flags.set(frame.shaders.flag(name), true);
    }
    material_flags(material, &mut frame.shaders, &mut flags);
    frame.shaders.is_plain_surface(shader, &flags)
}

/// Where a material's file wrote a name, or its shader's path.
pub(crate) fn place_in(material: &Material, name: &str) -> Option<Box<Place>> {
    material.places.iter().find(|(known, _)| known == name).map(|(_, place)| Box::new(place.clone()))
}
