//! Direct light: the sun, and any number of other lights.

mod sun;

use glam::Vec4;
use stagelight_assets::LightKind;
use stagelight_core::{CounterId, Feature, Flag, Frame, Hook, Registry, SharedId, Table};

pub(crate) use sun::{Sun, ambient_setting};

/// A light with no range ends where it falls below this many lux.
const FAINTEST_LUX: f32 = 0.001;

/// Lights every surface with the scene's lights.
pub struct Lights {
    ambient: stagelight_core::SettingId,
    sun: (SharedId, Flag),
    local: (SharedId, Flag),
    counters: [CounterId; 3],
    table: Table,
    rows: Vec<Vec4>,
}

impl Default for Lights {
    fn default() -> Self {
        let (sun, local, counters) = Default::default();
        Self { ambient: Default::default(), sun, local, counters, table: Table::new("lights"), rows: Vec::new() }
    }
}

impl Feature for Lights {
    fn register(&mut self, registry: &mut Registry<'_>) {
        shaders!(registry, "lights", "sun");
        self.ambient = registry.setting(ambient_setting());
        self.sun = (registry.shared("sun"), registry.flag("SUN"));
        self.local = (registry.shared("light_rows"), registry.flag("LOCAL_LIGHTS"));
        self.counters = ["lights.total", "lights.in_frustum", "lights.shaded"].map(|name| registry.counter(name));
        registry.hook(Hook::Direct, 0, "SUN", "stagelight::sun::add_sun");
        registry.hook(Hook::Direct, 0, "LOCAL_LIGHTS", "stagelight::lights::add_lights");
    }

    fn begin_view(&mut self, frame: &mut Frame) {
        let sun = Sun::of(frame, self.ambient);
        frame.set_flag(self.sun.1, sun.is_some());
        sun.inspect(|sun| frame.write_uniform(self.sun.0, &[sun.to_light.extend(0.0), sun.illuminance.extend(0.0)]));

        let frustum = frame.camera.frustum();
        let (mut total, mut others) = (0, 0);
        self.rows.clear();
        self.rows.push(Vec4::ZERO);
        for (id, light, world, _) in frame.scene.lights().filter(|(_, light, ..)| !light.baked_only) {
            total += 1;
            if sun.is_some_and(|sun| sun.light == Some(id)) {
                continue;
            }
            others += 1;
            let (color, axis) = (light.color * light.intensity, -world.matrix3.z_axis.normalize_or_zero());
            let range = light.range.unwrap_or_else(|| (color.max_element() / FAINTEST_LUX).sqrt());
            let (directional, cone) = match light.kind {
                LightKind::Spot { inner, outer } => {
                    let scale = (inner.cos() - outer.cos()).max(0.001).recip();
                    (false, [scale, -outer.cos() * scale])
                }
                kind => (kind == LightKind::Directional, [0.0, 1.0]),
            };
            if directional || frustum.intersects_sphere(world.translation.into(), range) {
                let reach = if directional { 0.0 } else { range.powi(-2) };
                self.rows.extend([world.translation.extend(reach), color.extend(cone[0]), axis.extend(cone[1])]);
            }
        }
        let seen = self.rows.len() as u64 / 3;
        self.rows[0].x = seen as f32;
        frame.set_flag(self.local.1, others > 0);
        if others > 0 {
            self.table.upload(&frame.gpu, &self.rows);
            frame.share(self.local.0, self.table.resource());
        }
        let seen = seen + total - others;
        self.counters
            .into_iter()
            .zip([total, seen, seen])
            .for_each(|(counter, count)| frame.count(counter, Some(count)));
    }

    fn forget_gpu(&mut self) {
        self.table = Table::new("lights");
    }
}
