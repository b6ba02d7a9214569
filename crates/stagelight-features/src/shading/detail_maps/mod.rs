//! Tiled colour and normal detail that fades with distance.

use stagelight_core::{Feature, Hook, Registry, Setting};

/// Lays the textures `detail_map` and `detail_normal_map` over any material that has them, and adds the setting
/// `detail_maps`.
#[derive(Default)]
#[non_exhaustive]
pub struct DetailMaps;

impl Feature for DetailMaps {
    fn register(&mut self, registry: &mut Registry<'_>) {
        shaders!(registry, "detail_maps");
        registry.setting(Setting::words(
            "detail_maps",
            &["on", "off"],
            "Whether near surfaces show their tiled detail.",
        ));
        let when = "(HAS_DETAIL_MAP || HAS_DETAIL_NORMAL_MAP) && DETAIL_MAPS_ON && !REFLECTED";
        registry.hook(Hook::Surface, -10, when, "stagelight::detail_maps::add_detail");
    }
}
