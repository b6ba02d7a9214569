//! What keeps light from a surface: the sun's maps, and the atlas of every other light.

pub(crate) mod casters;
pub mod directional;
pub(crate) mod local;
mod softness;

use stagelight_core::{CounterId, Frame, Registry, Setting, SettingId};

use crate::common::anchor;
use crate::common::sun::Sun;
use softness::Softness;

/// The settings and the counter that every kind of shadow answers to.
#[derive(Clone, Copy, Default)]
pub(crate) struct Controls {
    pub enabled: SettingId,
    pub cached: SettingId,
    pub views_drawn: CounterId,
    pub softness: Softness,
}

impl Controls {
    /// Also registers all else that the kinds share.
    pub fn register(registry: &mut Registry<'_>) -> Self {
        shaders!(registry, "shadow_filters", "shadow_reset");
        Sun::register(registry);
        anchor::register(registry);
        casters::register(registry);
        let softness = Softness::register(registry);
        let mut switch = |key, about| registry.setting(Setting::words(key, &["on", "off"], about));
        Self {
            enabled: switch("shadows", "Whether lights cast shadows."),
            cached: switch("shadow_cache", "Off draws every shadow in every frame."),
            views_drawn: registry.counter("shadow_views_drawn"),
            softness,
        }
    }

    /// The direction to the sun, if it casts shadows.
    pub fn to_sun(self, frame: &mut Frame) -> Option<glam::Vec3> {
        Sun::of(frame).filter(|sun| sun.shadows && frame.settings.is_on(self.enabled)).map(|sun| sun.to_light)
    }
}

pub use casters::world_scale;

/// The setting `shadows`, for a pipeline whose passes depend on it. Off where no feature has registered it.
pub(crate) fn are_on(lowering: &mut stagelight_core::Lowering<'_>) -> bool {
    lowering.frame().settings.find("shadows").is_ok_and(|id| lowering.setting(id) != "off")
}
