//! The settings that every kind of shadow answers to.

use stagelight_core::Setting;

pub(crate) fn shadows_setting() -> Setting {
    Setting::words("shadows", &["on", "off"], "Whether lights cast shadows.")
}

pub(crate) fn shadow_cache_setting() -> Setting {
    Setting::words("shadow_cache", &["on", "off"], "Off draws every shadow in every frame.")
}
