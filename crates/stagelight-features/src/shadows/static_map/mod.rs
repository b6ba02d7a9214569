//! The sun's shadows from one map of the static scene, which an artist can paint on.

mod paint;
mod passes;
pub(crate) mod window;

use std::path::PathBuf;

use glam::Vec3;
use stagelight_assets::pipeline::Command;
use stagelight_assets::{Diagnostic, Diagnostics};
use stagelight_core::{
    CounterId, Feature, Flag, Frame, Hook, Lowering, Registry, Resource, Setting, SettingId, SharedId,
};
use stagelight_scene::Aabb;
use stagelight_scene::render::{CullQuery, Motion, Visible};

use crate::common::sun::{Sun, light_from_world};
use crate::shadows::settings::shadows_setting;
use paint::Paint;
use window::Window;

/// The map is linear in depth, so 16 bits tell apart 3 mm in 200 m.
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth16Unorm;

/// The command `<StaticShadows/>`, after which every surface, moving or not, lies in the shadows of static objects.
///
/// The map is drawn once. If a static object changes, only the part that it touches is drawn again.
#[derive(Default)]
pub struct StaticShadows {
    region: Option<Aabb>,
    mode: SettingId,
    shadows: SettingId,
    size: SettingId,
    uniform: SharedId,
    map: SharedId,
    in_use: Flag,
    views_drawn: CounterId,
    baked: Option<Baked>,
    paint: Paint,
    casters: Vec<Visible>,
}

/// What the map is of, or is about to be.
struct Baked {
    window: Window,
    region: Option<Aabb>,
    side: u32,
    /// In light space: the part that is out of date.
    stale: Aabb,
    /// Whether this view has drawn that part.
    drawn: bool,
}

impl Baked {
    fn stale_texels(&self) -> Option<[u32; 4]> {
        self.window.texels(&self.stale, self.side)
    }
}

impl StaticShadows {
    /// Bakes the shadows that fall in this box of the world. Its size decides how sharp they are.
    /// A box that is empty or not finite is the same as [`clear`](Self::clear).
    pub fn bake(&mut self, region: Aabb) {
        self.region = (!region.is_empty() && region.min.is_finite() && region.max.is_finite()).then_some(region);
    }

    /// Forgets the bake.
    pub fn clear(&mut self) {
        self.region = None;
    }

    /// The window over the region or else over every static caster, deep enough for all casters that shade it.
    fn fit(&mut self, frame: &Frame, to_light: Vec3, side: u32) -> Window {
        let to_light_space = light_from_world(to_light);
        let query = CullQuery { casters_only: true, motion: Motion::StaticOnly, ..CullQuery::default() };
        frame.scene.cull(&query, &mut self.casters);
        let boxes =
            || self.casters.iter().map(|caster| frame.scene.object_bounds(caster.object).transformed(&to_light_space));
        let whole = || boxes().reduce(|all, next| all.union(&next)).unwrap_or(Aabb::new(Vec3::ZERO, Vec3::ONE));
        let mut bounds = self.region.map_or_else(whole, |region| region.transformed(&to_light_space));
        let column = Aabb::new(bounds.min, bounds.max.with_z(f32::MAX));
        bounds.max.z =
            boxes().filter(|caster| caster.intersects(&column)).fold(bounds.max.z, |top, caster| top.max(caster.max.z));
        Window::around(to_light_space, &bounds, 4.0 / side as f32)
    }

    fn follow_scene(&mut self, frame: &mut Frame, to_light: Vec3) {
        let side = (frame.settings.number(self.size).unwrap_or_default() as u32)
            .min(frame.gpu.capabilities().max_texture_side);
        let to_light_space = light_from_world(to_light);
        let changes = frame.changes.caster_regions.iter().filter(|(_, moving)| !moving);
        let changed = changes.fold(Aabb::EMPTY, |all, (region, _)| all.union(&region.transformed(&to_light_space)));
        let holds = |baked: &Baked| {
            (baked.window.light_from_world, baked.region, baked.side) == (to_light_space, self.region, side)
        };
        if changed.is_empty() && self.baked.as_ref().is_some_and(holds) {
            return;
        }
        if self.baked.as_ref().is_none_or(|baked| baked.side != side) {
            let map = frame.gpu.texture("static shadows", [side; 2], FORMAT, wgpu::TextureUsages::RENDER_ATTACHMENT);
            frame.share(self.map, Some(Resource::Texture(map)));
        }
        let window = self.fit(frame, to_light, side);
        let same = self.baked.as_ref().filter(|baked| (baked.window, baked.side) == (window, side));
        let stale = same.map_or(window.bounds, |baked| baked.stale.union(&changed));
        self.baked = Some(Baked { window, region: self.region, side, stale, drawn: false });

        let (scale, shift) = window.mapping();
        frame.write_uniform(self.uniform, &[scale.extend(0.0), shift.extend(0.0)]);
    }

    fn redraw(&mut self) {
        self.baked.iter_mut().for_each(|baked| baked.stale = baked.window.bounds);
    }
}

impl Feature for StaticShadows {
    fn register(&mut self, registry: &mut Registry<'_>) {
        shaders!(registry, "static_shadows", "static_shadow_bake");
        let about = "One baked map of the sun's shadows: auto uses the host's bake, and on bakes any scene.";
        self.mode = registry.setting(Setting::words("static_shadows", &["auto", "on", "off"], about));
        self.shadows = registry.setting(shadows_setting());
        let about = "Texels along the side of the static shadow map.";
        self.size = registry.setting(Setting::number("static_shadow_size", "2048", 128.0..=8192.0, about));
        Sun::register(registry);
        (self.uniform, self.map) = (registry.shared("static_shadow"), registry.shared("static_shadow_map"));
        self.in_use = registry.flag("STATIC_SHADOWS_BAKED");
        self.views_drawn = registry.counter("shadow_views_drawn");
        self.paint = Paint::new(registry);
        let function = "stagelight::static_shadows::static_sun_share";
        registry.hook(Hook::SunVisibility, 0, "STATIC_SHADOWS && RECEIVES_SHADOWS", function);
        registry.command("StaticShadows", &[]);
    }

    fn lower(&mut self, _: &Command, lowering: &mut Lowering<'_>) -> Result<(), Diagnostic> {
        if lowering.in_use(self.in_use) && !lowering.has_flag("STATIC_SHADOWS") {
            passes::declare(self, lowering);
            lowering.set_flag("STATIC_SHADOWS", true);
            lowering.set_flag("SUN_SHADED", true);
        }
        Ok(())
    }

    fn begin_frame(&mut self, frame: &mut Frame) {
        let wanted = match frame.settings.text(self.mode) {
            "auto" => self.region.is_some(),
            mode => mode == "on",
        };
        let sun = (wanted && frame.settings.is_on(self.shadows)).then(|| Sun::of(frame)).flatten();
        match sun.filter(|sun| sun.shadows) {
            Some(sun) => self.follow_scene(frame, sun.to_light),
            None => {
                self.baked = None;
                frame.share(self.map, None);
            }
        }
        frame.set_flag(self.in_use, self.baked.is_some());
        if self.paint.follow_settings(frame, self.baked.as_ref().map(|baked| baked.side)) {
            self.redraw();
        }
    }

    fn end_view(&mut self, frame: &mut Frame) {
        if let Some(baked) = self.baked.as_mut().filter(|baked| baked.drawn) {
            (baked.stale, baked.drawn) = (Aabb::EMPTY, false);
            self.paint.export(frame);
        }
    }

    fn forget_gpu(&mut self) {
        self.baked = None;
        self.paint.forget_gpu();
    }

    fn files(&self) -> Vec<PathBuf> {
        self.paint.file.paths()
    }

    fn reload(&mut self, changed: &[PathBuf], frame: &mut Frame) -> Result<(), Diagnostics> {
        // A caster's shader may have changed too.
        self.redraw();
        if self.paint.file.is_among(changed) {
            self.paint.read(frame)?;
        }
        Ok(())
    }
}
