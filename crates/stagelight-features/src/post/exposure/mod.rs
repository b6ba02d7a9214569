//! Exposure, in two parts. Lights are multiplied by the first as shaders read them, which keeps real units out of
//! half-float targets (pre-exposure, as in Lagarde and de Rousiers, "Moving Frostbite to PBR"). Tone mapping applies the
//! rest.

mod meter;

use glam::Vec4;
use stagelight_assets::pipeline::Stage;
use stagelight_core::{Frame, Hook, OtherFeatures, Registry, SettingId, SharedId};

use crate::common::exposure::{PreExposure, exposure_setting, register_pre_exposure};
use crate::lighting::environment::Environment;
use meter::{Fit, Meter};

/// The scene's seconds between two meterings of a scene that keeps changing.
const METERING_PERIOD: f32 = 0.25;
/// The seconds in which 63% of a change in the fit is made up, so that a flash does not make the picture jump.
const EASING: f32 = 0.5;
/// A change of more stops than this is another scene, and is not eased into.
const CUT_STOPS: f32 = 6.0;
/// The least that is left to tone mapping of a small exposure. A half float then holds up to 58 times white.
const LEAST_REMAINING: f32 = 1.0 / 1024.0;

#[derive(Default)]
pub(super) struct Exposure {
    setting: SettingId,
    uniform: SharedId,
    meter: Meter,
    /// Whether the scene has changed since it was metered, and the seconds since then.
    is_stale: bool,
    age: f32,
    /// What was metered with: the numbers of lights and objects, the sky's lux and the probes' bake.
    metered_with: (usize, usize, f32, usize),
    goal: Fit,
    current: Fit,
}

impl Exposure {
    pub fn register(&mut self, registry: &mut Registry<'_>) {
        shaders!(registry, "auto_exposure");
        registry.file("stagelight/auto_exposure.xml", include_bytes!("auto_exposure.xml").as_slice());
        self.setting = registry.setting(exposure_setting());
        self.uniform = register_pre_exposure(registry);
        // After the sky and the probes, and before what reflects the frame, which is exposed already.
        registry.hook(Hook::Ambient, 15, "true", "stagelight::exposure::expose_ambient");
        // Before the glows that effects add, which are not in the scene's units.
        registry.hook(Hook::Surface, -1000, "true", "stagelight::exposure::expose_emission");
    }

    pub fn fitted(&self) -> f32 {
        self.current.light
    }

    /// A pipeline that includes a stock one and `auto_exposure.xml` too has the stage twice. The first counts, since
    /// it may come before bloom.
    pub fn adapt_once(stages: &mut [Stage]) {
        for stage in stages.iter_mut().filter(|stage| stage.enabled && stage.id == "AutoExposure").skip(1) {
            stage.commands.clear();
        }
    }

    /// Gives shaders this frame's pre-exposure, and returns the factor that is left to tone mapping.
    pub fn update(&mut self, others: &mut OtherFeatures<'_>, frame: &mut Frame) -> f32 {
        self.follow_scene(others, frame);
        let Fit { light, emission } = self.current;
        let factors = match frame.settings.number(self.setting) {
            // Unless the lights need it, none of a number is applied early, so that it acts on unlit colours too.
            Some(exposure) if exposure > 0.0 => {
                let early = light.max(exposure).min(exposure / LEAST_REMAINING).min(1.0);
                Vec4::new(early, early, exposure / early, 0.0)
            }
            Some(_) => Vec4::new(light, light, 0.0, 0.0),
            None => Vec4::new(light, emission, 1.0, 0.0),
        };
        *frame.blackboard_mut() = PreExposure { light: factors.x, emission: factors.y };
        frame.write_uniform(self.uniform, &factors);
        factors.z
    }

    fn follow_scene(&mut self, others: &mut OtherFeatures<'_>, frame: &Frame) {
        let (scene, changes) = (&frame.scene, &frame.changes);
        let sky = others.get::<Environment>().map_or(0.0, |environment| environment.illuminance(frame));
        #[cfg(feature = "probes")]
        let grid = others.get::<crate::lighting::probes::Probes>().and_then(|probes| probes.grid());
        #[cfg(feature = "probes")]
        let (bake, bounce) = (
            grid.map_or(0, |grid| std::ptr::from_ref(grid).addr()),
            grid.map(|grid| move |point, normal| grid.light_at(point, normal).radiance),
        );
        #[cfg(not(feature = "probes"))]
        let (bake, bounce) = (0, None::<fn(glam::Vec3, glam::Vec3) -> glam::Vec3>);

        self.meter.note_changes(scene, changes);
        let inputs = (scene.light_count(), scene.object_count(), sky, bake);
        self.is_stale |= std::mem::replace(&mut self.metered_with, inputs) != inputs
            || !changes.caster_regions.is_empty()
            || changes.lights.iter().next().is_some()
            || changes.materials.iter().next().is_some();
        self.age += frame.delta_time();
        // While the clock stands still, nothing would ever be eased into.
        let at_once = frame.is_settling() || frame.delta_time() == 0.0;
        if self.is_stale && (at_once || self.age >= METERING_PERIOD) {
            self.goal = if scene.gamma_space() { Fit::default() } else { self.meter.fit(scene, sky, bounce) };
            (self.is_stale, self.age) = (false, 0.0);
        }
        let kept = if at_once { 0.0 } else { (-frame.delta_time() / EASING).exp() };
        let eased = |current: f32, goal: f32| {
            let stops = (current / goal).log2();
            if (0.01..CUT_STOPS).contains(&stops.abs()) { goal * (stops * kept).exp2() } else { goal }
        };
        self.current = Fit {
            light: eased(self.current.light, self.goal.light),
            emission: eased(self.current.emission, self.goal.emission),
        };
    }
}
