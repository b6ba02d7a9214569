//! The material extensions of [`MATERIAL_LAYERS`], as uniforms and uses of textures.

use glam::{Vec3, Vec4};
use serde::Deserialize;
use serde_json::Value;

use super::json::{self, TextureUse};
use super::{Result, broken};
use crate::{InputKind, LayerInput, MATERIAL_LAYERS};

#[derive(Default)]
pub(super) struct Layers {
    pub uniforms: Vec<(String, Vec4)>,
    pub textures: Vec<(&'static LayerInput, TextureUse)>,
}

/// Values at their defaults are left out, so that an extension which changes nothing switches no layer on.
pub(super) fn read(material: &json::Material) -> Result<Layers> {
    let mut layers = Layers::default();
    if material.extensions.unlit.is_some() {
        return Ok(layers);
    }
    for layer in MATERIAL_LAYERS {
        let Some(object) = material.extensions.others.get(layer.extension) else { continue };
        for input in layer.inputs {
            let written = input.path.split('/').try_fold(object, |object, key| object.get(key));
            if let Some(written) = written.filter(|written| !written.is_null()) {
                let problem = |cause| broken(format!("{} of {}: {cause}", input.path, layer.extension));
                layers.add(input, written).map_err(problem)?;
            }
        }
    }
    Ok(layers)
}

impl Layers {
    fn add(&mut self, input: &'static LayerInput, written: &Value) -> serde_json::Result<()> {
        let value = match input.kind {
            InputKind::Number(_) => Vec4::new(f32::deserialize(written)?, 0.0, 0.0, 0.0),
            InputKind::Color(_) => Vec3::from_array(Deserialize::deserialize(written)?).extend(0.0),
            InputKind::Map | InputKind::ColorMap => {
                self.textures.push((input, TextureUse::deserialize(written)?));
                return Ok(());
            }
        };
        if Some(value) != input.kind.default_value() {
            self.uniforms.push((input.name.into(), value));
        }
        Ok(())
    }
}
