//! FXAA, temporal anti-aliasing, and a resolve of multisampled light that keeps bright edges smooth.
//!
//! One sample far brighter than white makes a pixel's mean white too, and the edge is stepped again. Samples cannot be
//! read one by one on GL, but blending acts on each. So the target is resolved, clamped at white by a blend, and
//! resolved again; tone mapping takes the second where an edge makes the two differ.

mod temporal;

use stagelight_core::{DrawDesc, Lowering, Registry, Setting};

use super::tone_mapping::is_stock_tone_mapping;
pub use temporal::TemporalAntialiasing;

fn setting() -> Setting {
    Setting::words("antialias", &["fxaa", "taa", "msaa", "off"], "How edges are smoothed.")
        .presets(["fxaa", "taa", "taa"])
}

pub(super) fn register(registry: &mut Registry<'_>) {
    shaders!(registry, "fxaa", "taa", "clamp_samples");
    registry.setting(setting());
    registry.imply("ANTIALIAS_MSAA", "MULTISAMPLING");
    registry.command("ClampSamples", &[]);
}

pub(super) fn clamp_samples(lowering: &mut Lowering<'_>) {
    if is_stock_tone_mapping(lowering)
        && let Some(unclamped) = lowering.resolve_target()
    {
        lowering.quad(DrawDesc::quad().shader("shaders/stagelight/clamp_samples.wesl").context("CLAMP"));
        lowering.publish("unclamped_scene", unclamped);
        lowering.set_flag("CLAMPED_SAMPLES", true);
    }
}
