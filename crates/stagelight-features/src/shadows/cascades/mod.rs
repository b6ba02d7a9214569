//! The sun's shadows: up to four cascades, which are drawn again only where something has changed.

mod cache;
mod fit;
mod passes;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec4};
use rustc_hash::FxHashMap;
use stagelight_assets::Diagnostic;
use stagelight_assets::pipeline::Command;
use stagelight_core::{
    CounterId, DrawDesc, Feature, Frame, GeometryDesc, Hook, Lowering, PassDesc, Registry, Setting, SettingId, SharedId,
};
use stagelight_graph::{Init, TextureDesc};
use stagelight_scene::CameraId;
use stagelight_scene::render::Motion;

use crate::common::sun::{Sun, light_from_world};
use crate::lighting::lights::mesh_error_along;
use crate::shadows::settings::{shadow_cache_setting, shadows_setting};
use cache::{Cache, FORMAT};
use fit::MOST_CASCADES;
use passes::Casters;

/// A camera that goes this many frames without sun shadows gives up its maps.
const IDLE_FRAMES: u64 = 600;

/// `Cascades` in `stagelight::sun_shadows`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Uniform {
    windows: [Vec4; MOST_CASCADES],
    ends: [f32; MOST_CASCADES],
    depth_plane: Vec4,
    mesh_error: Vec2,
    count: f32,
    padding: f32,
}

/// The command `<SunShadows/>`, after which surfaces are shadowed from the brightest directional light.
#[derive(Default)]
pub struct SunShadows {
    enabled: SettingId,
    cached: SettingId,
    size: SettingId,
    distance: SettingId,
    uniform: SharedId,
    /// The static texture and the sampled one.
    textures: [SharedId; 2],
    views_drawn: CounterId,
    caches: FxHashMap<CameraId, Cache>,
}

impl Feature for SunShadows {
    fn register(&mut self, registry: &mut Registry<'_>) {
        shaders!(registry, "sun_shadows", "sun_shadow_tiles");
        Sun::register(registry);
        self.enabled = registry.setting(shadows_setting());
        self.cached = registry.setting(shadow_cache_setting());
        let about = "Texels along the side of each of the sun's cascades; auto follows the picture, from 1024 to 2048.";
        self.size = registry.setting(Setting::words("sun_shadow_size", &["auto"], about).or_number(128.0..=8192.0));
        let about = "Metres that the sun's shadows reach; auto is 256, or more if all that is seen is far away.";
        self.distance =
            registry.setting(Setting::words("sun_shadow_distance", &["auto"], about).or_number(0.001..=1e9));
        self.uniform = registry.shared("cascades");
        self.textures = ["static_sun_shadows", "sun_shadow_map"].map(|name| registry.shared(name));
        self.views_drawn = registry.counter("shadow_views_drawn");
        registry.hook(Hook::SunVisibility, 0, "SUN_SHADOWS && RECEIVES_SHADOWS", "stagelight::sun_shadows::sun_shadow");
        registry.command("SunShadows", &[]);
    }

    fn lower(&mut self, _: &Command, lowering: &mut Lowering<'_>) -> Result<(), Diagnostic> {
        // Any command that shadows the whole scene from the sun sets this flag.
        if lowering.setting(self.enabled) == "off"
            || lowering.has_flag("SUN_SHADOWS")
            || lowering.has_flag("SUN_SHADED")
        {
            return Ok(());
        }
        let kept = lowering.import("static sun shadows", self.textures[0], TextureDesc::new(FORMAT));
        let sampled = lowering.import("sun shadows", self.textures[1], TextureDesc::new(FORMAT));
        let tiles = DrawDesc::vertices(wgpu::PrimitiveTopology::TriangleList, [])
            .shader("shaders/stagelight/sun_shadow_tiles.wesl");
        let layers = [
            ("static", Motion::StaticOnly, kept, tiles.clone().context("CLEAR")),
            ("moving", Motion::MovingOnly, sampled, tiles.context("RESTORE").texture("source", kept)),
        ];
        for (name, motion, texture, reset) in layers {
            let mut pass =
                PassDesc::new(format!("SunShadows {name}")).depth(texture, Init::Keep).sets_dynamic_state().early();
            let (reset, geometry) =
                (lowering.draw(&mut pass, reset), lowering.geometry(&mut pass, GeometryDesc::new("SHADOWMAP")));
            lowering.add(pass, Casters::new(motion, reset, geometry));
        }
        lowering.publish("sun_shadow_map", sampled);
        lowering.set_flag("SUN_SHADOWS", true);
        Ok(())
    }

    fn begin_frame(&mut self, frame: &mut Frame) {
        self.caches.retain(|camera, cache| {
            cache.note_changes(&frame.changes.caster_regions);
            frame.number() - cache.used_at < IDLE_FRAMES && frame.scene.camera(*camera).is_ok()
        });
    }

    fn forget_gpu(&mut self) {
        self.caches.clear();
    }
}

impl SunShadows {
    fn place_cascades(&mut self, frame: &mut Frame) {
        let Some(cache) = frame.camera_id().map(|camera| self.caches.entry(camera).or_default()) else { return };
        cache.used_at = frame.number();
        let most = frame.gpu.capabilities().max_texture_side / MOST_CASCADES as u32;
        let automatic = (frame.size()[0].max(frame.size()[1]) * 5 / 4).next_multiple_of(128).clamp(1024, 2048);
        // A whole number of texels to a tile, and so to a window's step.
        let texels = frame.settings.number(self.size).map_or(automatic, |texels| texels as u32).min(most) / 16 * 16;
        let sun = Sun::of(frame).filter(|sun| sun.shadows);
        let light_from_world = sun.map_or(cache.light_from_world, |sun| light_from_world(sun.to_light));
        let scene = sun.map_or(stagelight_scene::Aabb::EMPTY, |_| frame.scene.bounds());
        fit::fit(
            &frame.camera,
            &scene,
            &light_from_world,
            frame.settings.number(self.distance),
            texels,
            &mut cache.cascades,
        );
        cache.adopt(&frame.gpu, light_from_world, frame.query().layers, texels, frame.settings.is_on(self.cached));

        let (side, depth_plane) = (cache.room.0 as f32, -frame.camera.view_from_world.row(2));
        let cascade = |index: usize| cache.cascades.get(index);
        let uniform = Uniform {
            windows: std::array::from_fn(|index| {
                cascade(index).map_or(Vec4::ZERO, |found| found.window.corner.extend(side / found.window.side))
            }),
            ends: std::array::from_fn(|index| cascade(index).map_or(f32::MAX, |found| found.end).min(1e30)),
            depth_plane,
            mesh_error: mesh_error_along(frame, depth_plane),
            count: cache.cascades.len() as f32,
            padding: 0.0,
        };
        frame.write_uniform(self.uniform, &uniform);
        self.textures.into_iter().zip(cache.textures.clone()).for_each(|(name, texture)| frame.share(name, texture));
    }
}
