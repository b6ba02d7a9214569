//! Which light is the sun: the one that gets the sharpest shadows, and that the default sky is scaled to.

use glam::{DMat3, DVec3, Vec3};
use stagelight_core::{Frame, Registry, Setting, SettingId, SharedId};
use stagelight_scene::LightId;

/// The setting `ambient`: `auto`, or the radiance of a uniform sky.
pub fn ambient_setting() -> Setting {
    let about =
        "The radiance of a uniform sky. With auto, a scene with no lights gets a studio, and any other a soft sky.";
    Setting::words("ambient", &["auto"], about).or_number(0.0..=1e9)
}

/// The axes of a directional light's space, which has +Z toward the light.
pub fn light_axes(to_light: Vec3) -> DMat3 {
    let z = to_light.as_dvec3().normalize();
    // Keeping x level makes the shadows of upright things run along the texels' columns.
    let level = DVec3::Y.cross(z);
    let x = if level.length_squared() > 1e-12 { level } else { DVec3::X.reject_from_normalized(z) }.normalize();
    DMat3::from_cols(x, z.cross(x), z)
}

/// The brightest of the directional lights and the sun in the panorama or, in a scene that nothing else lights, the studio's key light.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sun {
    /// `None` if it is not one of the scene's lights.
    pub light: Option<LightId>,
    /// Unit length.
    pub to_light: Vec3,
    /// Lux.
    pub illuminance: Vec3,
    /// Whether it casts shadows.
    pub shadows: bool,
}

/// The sun's entry in the frame's blackboard.
#[derive(Default)]
struct Found {
    ambient: SettingId,
    uniform: SharedId,
    /// The number of the frame that `sun` is of.
    frame: Option<u64>,
    sun: Option<Sun>,
    /// The sun in the sky's picture.
    offered: Option<Sun>,
}

impl Sun {
    /// Every feature that calls [`of`](Self::of) calls this as it registers.
    pub fn register(registry: &mut Registry<'_>) {
        shaders!(registry, "sun_space");
        super::anchor::register(registry);
        let (ambient, uniform) = (registry.setting(ambient_setting()), registry.shared("sun"));
        *registry.blackboard_mut() = Found { ambient, uniform, ..Found::default() };
    }

    /// This frame's sun. The first call in a frame finds it, and gives it to shaders as `stagelight::sun_space::sun`.
    pub fn of(frame: &mut Frame) -> Option<Self> {
        let now = Some(frame.number());
        let &mut Found { ambient, uniform, frame: found_in, sun, offered } = frame.blackboard_mut();
        if found_in == now {
            return sun;
        }
        let sun = Self::find(frame, ambient, offered);
        if let Some(sun) = sun {
            let axes = light_axes(sun.to_light).as_mat3();
            let rows = [axes.z_axis, sun.illuminance, axes.x_axis, axes.y_axis];
            frame.write_uniform(uniform, &rows.map(|row| row.extend(0.0)));
        }
        *frame.blackboard_mut() = Found { ambient, uniform, frame: now, sun, offered };
        sun
    }

    /// Says that the sky has a sun, from its direction and its lux. It is the sun unless the scene has a brighter one.
    pub fn offer(frame: &mut Frame, sun: Option<(Vec3, Vec3)>) {
        let offered = sun.map(|(to_light, illuminance)| Self { light: None, to_light, illuminance, shadows: true });
        let found: &mut Found = frame.blackboard_mut();
        if found.offered != offered {
            (found.offered, found.frame) = (offered, None);
        }
    }

    fn find(frame: &Frame, ambient: SettingId, offered: Option<Self>) -> Option<Self> {
        if frame.scene.light_count() == 0 && offered.is_none() {
            let panorama =
                frame.settings.iter().any(|(setting, value)| setting.key() == "environment" && value != "none");
            let (to_light, illuminance) = (Vec3::new(-0.35, 0.75, 0.56).normalize(), Vec3::new(2.1, 2.0, 1.85));
            let studio = frame.settings.number(ambient).is_none() && !panorama;
            return studio.then_some(Self { light: None, to_light, illuminance, shadows: true });
        }
        let directional = frame.scene.directional_lights().filter(|(_, light, _)| !light.baked_only);
        let suns = directional.map(|(id, light, world)| Self {
            light: Some(id),
            to_light: world.matrix3.z_axis.normalize_or(Vec3::Y.into()).into(),
            illuminance: light.color * light.intensity,
            shadows: light.shadows,
        });
        suns.chain(offered).reduce(|best, next| {
            if next.illuminance.element_sum() > best.illuminance.element_sum() { next } else { best }
        })
    }
}
