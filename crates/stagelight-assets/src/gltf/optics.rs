//! Cameras and lights.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use glam::Vec3;

use super::json::{self, Int, Orthographic, Perspective};
use super::{Gltf, Result, broken, item, keyword};
use crate::{CameraData, Light, LightKind, Projection};

/// Metres, for a perspective whose near plane is at or behind the eye.
const FALLBACK_NEAR: f32 = 0.01;

/// `None`, with a warning, for a camera that could show nothing.
pub(super) fn camera(file: &Gltf, index: Int) -> Result<Option<CameraData>> {
    let camera = item(&file.doc.cameras, index, "camera")?;
    let perspective = camera.perspective.as_ref().filter(|_| !camera.kind.eq_ignore_ascii_case("orthographic"));
    let projection = match (perspective, &camera.orthographic) {
        (Some(&Perspective { yfov, znear, zfar }), _) if yfov > 0.0 && yfov < PI && znear.is_finite() => {
            let near = if znear > 0.0 { znear } else { FALLBACK_NEAR };
            Projection::Perspective { fov_y: yfov, near, far: zfar.filter(|&far| far > near).unwrap_or(f32::INFINITY) }
        }
        (None, &Some(Orthographic { xmag, ymag, znear, zfar }))
            if xmag.is_normal() && ymag.is_normal() && zfar > znear && (zfar - znear).is_finite() =>
        {
            Projection::Orthographic { extents: [-xmag, xmag, -ymag, ymag], near: znear, far: zfar }
        }
        _ => {
            let help = "give it a yfov between 0 and π radians, or an xmag, a ymag and a zfar beyond its znear";
            file.job.warn("unusable-camera", format!("camera {index} could show nothing, and is ignored"), help);
            return Ok(None);
        }
    };
    Ok(Some(CameraData { projection, pipeline: None, output: None }))
}

pub(super) fn light(file: &Gltf, index: Int) -> Result<Light> {
    let json::Light { kind, color, intensity, range, spot } =
        item(&file.doc.extensions.punctual.lights, index, "light")?;
    let outer = spot.outer_cone_angle.unwrap_or(FRAC_PI_4).clamp(0.0, FRAC_PI_2);
    let spot = LightKind::Spot { inner: spot.inner_cone_angle.clamp(0.0, outer), outer };
    let kinds = [("directional", LightKind::Directional), ("point", LightKind::Point), ("spot", spot)];
    let light = Light {
        kind: keyword(kind, "light type", &kinds)?,
        color: color.map_or(Vec3::ONE, Vec3::from).max(Vec3::ZERO),
        intensity: intensity.unwrap_or(1.0).max(0.0),
        range: range.filter(|&range| range > 0.0 && range.is_finite()),
        ..Light::default()
    };
    if !(light.color * light.intensity).is_finite() {
        return Err(broken(format!("light {index} is too bright for a float")));
    }
    Ok(light)
}
