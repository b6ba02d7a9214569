//! Up to four cascades, which are drawn again only where something has changed.

mod cache;
mod fit;

use glam::Vec4;
use rustc_hash::FxHashMap;
use stagelight_assets::Diagnostic;
use stagelight_assets::pipeline::Command;
use stagelight_core::{Feature, Frame, Hook, Lowering, PassDesc, Registry, Setting, SettingId, SharedId, Topic};
use stagelight_graph::{Init, TextureDesc};
use stagelight_scene::CameraId;
use stagelight_scene::render::Visible;

use super::FIRST_HOOK;
use super::passes::{DrawList, Reset, add_casters};
use crate::common::anchor::anchor;
use crate::common::attributes::flag;
use crate::shadows::{Controls, Softness, casters};
use cache::{Cache, FORMAT};
use fit::MOST_CASCADES;

/// A camera that goes this many frames without sun shadows gives up its maps.
const IDLE_FRAMES: u64 = 600;

/// Pixels along the longer side.
const SMALL_VIEW: u32 = 512;

/// The command `<SunShadows/>`, after which surfaces are shadowed from the brightest directional light.
#[derive(Default)]
pub struct SunShadows {
    controls: Controls,
    size: SettingId,
    distance: SettingId,
    uniform: SharedId,
    /// The static texture and the sampled one.
    textures: [SharedId; 2],
    caches: FxHashMap<CameraId, Cache>,
}

impl Feature for SunShadows {
    fn register(&mut self, registry: &mut Registry<'_>) {
        shaders!(registry, "sun_shadows");
        self.controls = Controls::register(registry);
        let about = "Texels along the side of each of the sun's cascades; auto follows the picture, up to 2048.";
        self.size = registry.setting(Setting::words("sun_shadow_size", &["auto"], about).or_number(128.0..=8192.0));
        let about = "Metres that the sun's shadows reach; auto is 256 at life size, or more if all is far away.";
        self.distance =
            registry.setting(Setting::words("sun_shadow_distance", &["auto"], about).or_number(0.001..=1e9));
        self.uniform = registry.shared("cascades");
        self.textures = ["static_sun_shadows", "sun_shadow_map"].map(|name| registry.shared(name));
        let function = "stagelight::sun_shadows::sun_shadow";
        registry.hook(Hook::SunVisibility, FIRST_HOOK + 1, "SUN_SHADOWS && RECEIVES_SHADOWS", function);
        registry.command("SunShadows", &["withStaticMap"]);
    }

    fn lower(&mut self, command: &Command, lowering: &mut Lowering<'_>) -> Result<(), Diagnostic> {
        let with_static_map = flag(command, lowering, "withStaticMap", true);
        // A static map leaves only what moves to the cascades.
        let has_statics = !lowering.has_flag("STATIC_SHADOWS");
        if lowering.setting(self.controls.enabled) == "off"
            || lowering.has_flag("SUN_SHADOWS")
            || !(has_statics || with_static_map)
        {
            return Ok(());
        }
        let mut reset = Reset::Clear;
        if has_statics {
            let kept = lowering.import("static sun shadows", self.textures[0], TextureDesc::new(FORMAT));
            let pass = PassDesc::new("SunShadows static").depth(kept, Init::Keep);
            let plan = |feature: &mut Self, frame: &mut Frame, list: &mut DrawList| {
                feature.place_cascades(frame, true, &mut list.casters);
                feature.cache(frame).is_some_and(|cache| cache.draw_static(frame, list))
            };
            add_casters(lowering, pass, casters::geometry("SHADOWMAP"), reset, plan);
            reset = Reset::Restore(kept);
        }
        let sampled = lowering.import("sun shadows", self.textures[1], TextureDesc::new(FORMAT));
        let pass = PassDesc::new("SunShadows moving").depth(sampled, Init::Keep);
        let plan = move |feature: &mut Self, frame: &mut Frame, list: &mut DrawList| {
            if !has_statics {
                feature.place_cascades(frame, false, &mut list.casters);
            }
            let drawn = feature.cache(frame).is_some_and(|cache| cache.draw_moving(frame, list));
            frame.count(feature.controls.views_drawn, Some(list.view_count() as u64));
            drawn
        };
        add_casters(lowering, pass, casters::geometry("SHADOWMAP"), reset, plan);
        lowering.explain(sampled, Topic::Shadows, "The sun's cascades, side by side from the nearest.");
        lowering.publish("sun_shadow_map", sampled);
        Softness::publish_depths(lowering, "sun_shadow_depths", sampled);
        lowering.set_flag("SUN_SHADOWS", true);
        Ok(())
    }

    fn begin_frame(&mut self, frame: &mut Frame) {
        casters::begin_frame(frame);
        self.caches.retain(|camera, cache| {
            cache.note_changes(frame);
            frame.number() - cache.used_at < IDLE_FRAMES && frame.scene.camera(*camera).is_ok()
        });
    }

    fn forget_gpu(&mut self) {
        self.caches.clear();
    }
}

impl SunShadows {
    /// The camera's, if it has any cascades.
    fn cache(&mut self, frame: &Frame) -> Option<&mut Cache> {
        self.caches.get_mut(&frame.camera_id()?).filter(|cache| !cache.cascades.is_empty())
    }

    fn place_cascades(&mut self, frame: &mut Frame, has_statics: bool, scratch: &mut Vec<Visible>) {
        let Some(cache) = frame.camera_id().map(|camera| self.caches.entry(camera).or_default()) else { return };
        let most = frame.gpu.capabilities().max_texture_side / MOST_CASCADES as u32;
        let (is_soft, longer) = (self.controls.softness.is_on(frame), frame.size()[0].max(frame.size()[1]));
        self.controls.softness.describe(frame);
        // A small picture alone can afford sharp shadows. Each of a wall of monitors cannot.
        cache.has_company |= frame.cameras().len() > 1;
        let fewest = if cache.has_company && longer <= SMALL_VIEW { 256 } else { 1024 } << u32::from(is_soft);
        let automatic = (longer * 5 / 4).next_multiple_of(128).clamp(fewest, 2048);
        // A whole number of texels to a tile, and so to a cascade's step.
        let texels = frame.settings.number(self.size).map_or(automatic, |texels| texels as u32).min(most) / 16 * 16;
        cache.cascades.clear();
        if let Some(to_light) = self.controls.to_sun(frame) {
            let (world, asked) = (casters::world_bounds(frame), frame.settings.number(self.distance));
            let reach =
                asked.map_or_else(|| fit::Reach::AtLeast(casters::shadow_reach(frame, scratch)), fit::Reach::Exactly);
            let splits = if is_soft { fit::CLOSE_SPLITS } else { fit::EVEN_SPLITS };
            fit::fit(&frame.camera, &world, to_light, (reach, splits), texels, &mut cache.cascades);
        }
        cache.adopt(frame, texels, has_statics, frame.settings.is_on(self.controls.cached));

        // `Cascades` in `stagelight::sun_shadows`.
        let (anchor, mut rows) = (anchor(frame), [Vec4::ZERO; MOST_CASCADES + 2]);
        rows[MOST_CASCADES] = Vec4::splat(1e30);
        rows[MOST_CASCADES + 1].x = cache.cascades.len() as f32;
        for (index, fit::Cascade { view, end, .. }) in cache.cascades.iter().enumerate() {
            rows[index] = (view.volume().min - view.space.point(anchor)).extend(texels as f32 / view.size.x);
            rows[MOST_CASCADES][index] = end.min(1e30);
        }
        frame.write_uniform(self.uniform, &rows);
        for (name, texture) in self.textures.into_iter().zip(cache.textures.clone()) {
            frame.share(name, texture);
        }
    }
}
