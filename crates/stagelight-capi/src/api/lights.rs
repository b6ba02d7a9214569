//! Lights and the sky.

use stagelight::features::environment::{Environment, Gradient};
use stagelight::features::probes::{Bake, Probes};
use stagelight::{Light, LightId, LightKind, NodeId};

use self::sl_light_kind::*;
use super::prelude::*;
use crate::boundary::Growable;

/// How a light spreads.
#[derive(Clone, Copy, CheckedBitPattern, NoUninit)]
#[repr(u32)]
pub enum sl_light_kind {
    /// Equally in every direction.
    SL_LIGHT_POINT = 0,
    /// In a cone.
    SL_LIGHT_SPOT = 1,
    /// In parallel rays. The brightest of these is the sun.
    SL_LIGHT_DIRECTIONAL = 2,
}

/// A light.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct sl_light_desc {
    struct_size: u32,
    /// `SL_LIGHT_POINT`.
    kind: Choice<sl_light_kind>,
    /// White.
    color: sl_vec3,
    /// Lux for a directional light, of which 3 is a bright day at the default exposure, and candela for the others; 1.
    intensity: f32,
    /// Metres. With 0, the default, it ends where it falls below 0.001 lux.
    range: f32,
    /// Radians from a spot's axis within which it is full; 0.
    inner_angle: f32,
    /// Radians from that axis at which it ends; a quarter of pi.
    outer_angle: f32,
    /// Whether it casts shadows; true.
    shadows: sl_bool,
    /// Whether it lights only `sl_probes_bake`, and so costs nothing in a frame; false.
    baked_only: sl_bool,
}

growable!(sl_light_desc {
    color: Vec3::ONE.into(),
    intensity: 1.0,
    outer_angle: std::f32::consts::FRAC_PI_4,
    shadows: 1
});

impl sl_light_desc {
    /// What C has no field for, such as a Horde3D light's contexts, is kept.
    fn over(&self, mut light: Light) -> Outcome<Light> {
        light.kind = match self.kind.get()? {
            SL_LIGHT_POINT => LightKind::Point,
            SL_LIGHT_SPOT => LightKind::Spot { inner: self.inner_angle, outer: self.outer_angle },
            SL_LIGHT_DIRECTIONAL => LightKind::Directional,
        };
        (light.color, light.intensity) = (self.color.into(), self.intensity);
        light.range = Some(self.range).filter(|range| *range != 0.0);
        (light.shadows, light.baked_only) = (self.shadows != 0, self.baked_only != 0);
        Ok(light)
    }
}

/// Puts a light on a node.
#[unsafe(no_mangle)]
pub extern "C" fn sl_light_create(
    renderer: sl_renderer,
    node: sl_node,
    desc: In<sl_light_desc>,
    light: Found<sl_light>,
) -> sl_result {
    with(renderer, |host| {
        light.put(host.scene().add_light(NodeId::from_bits(node), desc.desc()?.over(Light::default())?)?.to_bits())
    })
}

/// Removes a light, and leaves its node.
#[unsafe(no_mangle)]
pub extern "C" fn sl_light_destroy(renderer: sl_renderer, light: sl_light) -> sl_result {
    with(renderer, |host| Ok(host.scene().remove_light(LightId::from_bits(light))?))
}

/// Gives a light new values.
#[unsafe(no_mangle)]
pub extern "C" fn sl_light_set(renderer: sl_renderer, light: sl_light, desc: In<sl_light_desc>) -> sl_result {
    with(renderer, |host| {
        let id = LightId::from_bits(light);
        let light = desc.desc()?.over(host.scene().light(id)?.clone())?;
        Ok(host.scene().set_light(id, light)?)
    })
}

/// A light's values.
#[unsafe(no_mangle)]
pub extern "C" fn sl_light_get(renderer: sl_renderer, light: sl_light, desc: Out<sl_light_desc>) -> sl_result {
    with(renderer, |host| {
        desc.desc(|| {
            let (light, mut desc) = (host.scene().light(LightId::from_bits(light))?, sl_light_desc::defaults());
            desc.kind = Choice::from(match light.kind {
                LightKind::Directional => SL_LIGHT_DIRECTIONAL,
                LightKind::Spot { inner, outer } => {
                    (desc.inner_angle, desc.outer_angle) = (inner, outer);
                    SL_LIGHT_SPOT
                }
                _ => SL_LIGHT_POINT,
            });
            (desc.color, desc.intensity, desc.range) =
                (light.color.into(), light.intensity, light.range.unwrap_or(0.0));
            (desc.shadows, desc.baked_only) = (light.shadows.into(), light.baked_only.into());
            Ok(desc)
        })
    })
}

/// Makes the sky, and the light from it, fade between three radiances. The settings "environment", which names a
/// panorama or a cube map, and "ambient" come before it.
#[unsafe(no_mangle)]
pub extern "C" fn sl_sky_set(renderer: sl_renderer, zenith: sl_vec3, horizon: sl_vec3, ground: sl_vec3) -> sl_result {
    with(renderer, |host| {
        let colors @ [zenith, horizon, ground] = [zenith, horizon, ground].map(Vec3::from);
        let is_sound = colors.iter().all(|color| color.is_finite() && color.min_element() >= 0.0);
        require!(is_sound, "a colour of the sky is negative, a NaN or an infinity");
        host.feature::<Environment>()?.gradient = Some(Gradient::new(zenith, horizon, ground));
        Ok(())
    })
}

/// Goes back to the sky that suits the scene's lights.
#[unsafe(no_mangle)]
pub extern "C" fn sl_sky_reset(renderer: sl_renderer) -> sl_result {
    with(renderer, |host| host.feature::<Environment>().map(|sky| sky.gradient = None))
}

/// Starts to bake the light that bounces round the static scene, into probes `spacing` metres apart; 0 chooses. It
/// returns at once, and the light fades in when it is ready. See `sl_progress`.
#[unsafe(no_mangle)]
pub extern "C" fn sl_probes_bake(renderer: sl_renderer, spacing: f32) -> sl_result {
    with(renderer, |host| {
        let (mut bake, (probes, scene)) = (Bake::default(), host.renderer.feature_and_scene::<Probes>()?);
        bake.spacing = Some(spacing).filter(|spacing| *spacing != 0.0);
        Ok(probes.bake(scene, &bake)?)
    })
}

/// Forgets the baked light, and stops any bake.
#[unsafe(no_mangle)]
pub extern "C" fn sl_probes_clear(renderer: sl_renderer) -> sl_result {
    with(renderer, |host| host.feature::<Probes>().map(|probes| probes.set_grid(None)))
}

/// The hour of the last frame and the unit vector toward its sun, or `SL_NONE` while the setting `time_of_day` is off.
#[unsafe(no_mangle)]
pub extern "C" fn sl_daylight_get(renderer: sl_renderer, hour: Out<f32>, to_sun: Out<sl_vec3>) -> sl_result {
    with(renderer, |host| {
        let daylight = host.feature::<stagelight::features::daylight::Daylight>()?;
        hour.put(daylight.hour().ok_or(Failure::NONE)?)?;
        to_sun.put(daylight.to_sun().ok_or(Failure::NONE)?)
    })
}
