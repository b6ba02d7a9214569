//! The sun's shadows from one map of the static scene, which an artist can paint on.

mod paint;

use std::path::PathBuf;

use glam::Vec3;
use stagelight_assets::pipeline::Command;
use stagelight_assets::{Diagnostic, Diagnostics};
use stagelight_core::{
    DrawDesc, Feature, Flag, Frame, Hook, Lowering, OpenType, PassDesc, Registry, Resource, Setting, SettingId,
    SharedId, Topic,
};
use stagelight_graph::{Init, TextureDesc};
use stagelight_scene::Aabb;
use stagelight_scene::render::{CullQuery, Motion, Visible};

use super::FIRST_HOOK;
use super::light_view::{LightSpace, LightView};
use super::passes::{Cover, DrawList, Reset, Square, add_casters, add_quad};
use super::tiles::Tiles;
use crate::common::anchor::anchor;
use crate::shadows::{Controls, casters};
use paint::Paint;

/// The map is linear in depth, so 16 bits tell apart 3 mm in 200 m.
const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth16Unorm;

/// The command `<StaticShadows/>`, after which every surface, moving or not, lies in the shadows of static objects.
///
/// The map is drawn once. If a static object changes, only the part that it touches is drawn again.
#[derive(Default)]
pub struct StaticShadows {
    region: Option<Aabb>,
    controls: Controls,
    mode: SettingId,
    size: SettingId,
    uniform: SharedId,
    map: SharedId,
    in_use: Flag,
    baked: Option<Baked>,
    /// The part of the map that is out of date, and the part that this view draws.
    stale: Tiles,
    redrawn: Tiles,
    paint: Paint,
    casters: Vec<Visible>,
}

/// What the map is of, or is about to be.
#[derive(Clone, Copy, PartialEq)]
struct Baked {
    view: LightView,
    to_light: Vec3,
    region: Option<Aabb>,
    side: u32,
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

    /// The view of the region or else of every static caster, deep enough for all casters that shade it.
    fn fit(&mut self, frame: &Frame, to_light: Vec3, side: u32) -> LightView {
        casters::cull(frame, CullQuery { motion: Motion::StaticOnly, ..CullQuery::default() }, &mut self.casters);
        let whole = self.region.unwrap_or_else(|| casters::bounds_of(&frame.scene, &self.casters));
        let space = LightSpace::new(to_light, if whole.is_empty() { Vec3::ZERO } else { whole.center() }.as_dvec3());
        let boxes = self.casters.iter().map(|caster| space.bounds(&frame.scene.object_bounds(caster.object)));
        let all = || boxes.clone().reduce(|all, next| all.union(&next)).unwrap_or(Aabb::new(Vec3::ZERO, Vec3::ONE));
        let mut bounds = self.region.map_or_else(all, |region| space.bounds(&region));
        let column = Aabb::new(bounds.min, bounds.max.with_z(f32::MAX));
        for caster in boxes.filter(|caster| caster.intersects(&column)) {
            bounds.max.z = bounds.max.z.max(caster.max.z);
        }
        space.view_of(&bounds, 4.0 / side as f32)
    }

    fn follow_scene(&mut self, frame: &mut Frame, to_light: Vec3) {
        let side = frame.settings.number(self.size).unwrap_or_default() as u32;
        let (side, region) = (side.min(frame.gpu.capabilities().max_texture_side), self.region);
        let holds = |baked: Baked| (baked.to_light, baked.region, baked.side) == (to_light, region, side);
        if self.baked.is_some_and(holds) && frame.changes.caster_regions.iter().all(|(_, moving)| *moving) {
            return;
        }
        if self.baked.is_none_or(|baked| baked.side != side) {
            let map = frame.gpu.texture("static shadows", [side; 2], FORMAT, wgpu::TextureUsages::RENDER_ATTACHMENT);
            frame.share(self.map, Some(Resource::Texture(map)));
        }
        let baked = Baked { view: self.fit(frame, to_light, side), to_light, region, side };
        if self.baked.replace(baked) == Some(baked) {
            self.stale.add_changes(&baked.view, frame);
        } else {
            self.stale = Tiles::ALL;
        }
    }

    /// Draws the first surface along each stale ray or, for `ground`, the last one.
    fn draw(&mut self, frame: &mut Frame, list: &mut DrawList, ground: bool) -> bool {
        let Some(Baked { view, side, .. }) = self.baked else { return false };
        if !ground {
            self.redrawn = std::mem::take(&mut self.stale);
            let mapping = view.mapping(anchor(frame));
            frame.write_uniform(self.uniform, &mapping);
        }
        if self.redrawn.is_empty() {
            return false;
        }
        list.begin(frame);
        casters::cull(frame, self.redrawn.static_casters(&view), &mut list.casters);
        let viewpoint = if ground { view.reversed_viewpoint() } else { view.viewpoint() };
        list.add_square(frame, viewpoint, Square { left: 0, side, reset: self.redrawn, drawn: self.redrawn }, 0.0);
        frame.count(self.controls.views_drawn, Some(1));
        true
    }
}

impl Feature for StaticShadows {
    fn register(&mut self, registry: &mut Registry<'_>) {
        shaders!(registry, "static_shadows", "static_shadow_paint");
        self.controls = Controls::register(registry);
        let about = "One baked map of the sun's shadows: auto uses the host's bake, and on bakes any scene.";
        self.mode = registry.setting(Setting::words("static_shadows", &["auto", "on", "off"], about));
        let about = "Texels along the side of the static shadow map.";
        self.size = registry.setting(Setting::number("static_shadow_size", "2048", 128.0..=8192.0, about));
        (self.uniform, self.map) = (registry.shared("static_shadow"), registry.shared("static_shadow_map"));
        self.in_use = registry.flag("STATIC_SHADOWS_BAKED");
        self.paint = Paint::new(registry);
        let when = "STATIC_SHADOWS && RECEIVES_SHADOWS";
        registry.hook(Hook::SunVisibility, FIRST_HOOK, when, "stagelight::static_shadows::static_sun_share");
        registry.imply(&format!("{when} && VERTEX_LIT && !VERTEX_LIT_DIRECT"), "STATIC_SHADOWS_BY_VERTEX");
        registry.extend(OpenType::Varyings, "STATIC_SHADOWS_BY_VERTEX", "in_static_map: vec3f");
        registry.hook(Hook::Varyings, 0, "STATIC_SHADOWS_BY_VERTEX", "stagelight::static_shadows::place_vertex");
        registry.command("StaticShadows", &[]);
    }

    fn lower(&mut self, _: &Command, lowering: &mut Lowering<'_>) -> Result<(), Diagnostic> {
        if !lowering.in_use(self.in_use) || lowering.has_flag("STATIC_SHADOWS") {
            return Ok(());
        }
        let most = lowering.frame().gpu.capabilities().max_texture_side;
        let side = (lowering.setting(self.size).parse::<f32>().unwrap_or_default() as u32).min(most);
        let square = |format| TextureDesc::new(format).fixed(side, side);
        let map = lowering.import("static shadows", self.map, square(FORMAT));
        let pass = PassDesc::new("StaticShadows bake").depth(map, Init::Keep);
        let plan = |feature: &mut Self, frame: &mut Frame, list: &mut DrawList| feature.draw(frame, list, false);
        add_casters(lowering, pass, casters::geometry("SHADOWMAP").ignores_clock(), Reset::Clear, plan);

        // Only an artist needs these, so a check of the pipeline does not count them.
        if lowering.frame_flag(self.paint.compared) {
            let ground = lowering.texture("static shadows' ground", square(FORMAT));
            let pass = PassDesc::new("StaticShadows ground").depth(ground, Init::Clear([0.0; 4]));
            let plan = |feature: &mut Self, frame: &mut Frame, list: &mut DrawList| feature.draw(frame, list, true);
            // Back faces are culled, since the ground faces the sun.
            let geometry = stagelight_core::GeometryDesc::new("SHADOWMAP").ignores_clock();
            add_casters(lowering, pass, geometry, Reset::Clear, plan);

            let difference = lowering.import("static shadow paint", self.paint.difference_name, square(paint::FORMAT));
            let pass = PassDesc::new("StaticShadows paint").color(difference, Init::Keep).sets_dynamic_state();
            let compare = DrawDesc::quad().shader("shaders/stagelight/static_shadow_paint.wesl");
            add_quad(
                lowering,
                pass,
                compare.texture("nearest", map).texture("deepest", ground),
                move |feature: &Self| {
                    if feature.redrawn.is_empty() { Cover::Skip } else { Cover::Part(feature.redrawn.rectangle(side)) }
                },
            );
            lowering.publish("static_shadow_difference", difference);
        }
        lowering.explain(map, Topic::Shadows, "The sun's one map of all that stays still.");
        lowering.publish("static_shadow_map", map);
        lowering.set_flag("STATIC_SHADOWS", true);
        Ok(())
    }

    fn begin_frame(&mut self, frame: &mut Frame) {
        casters::begin_frame(frame);
        let mode = frame.settings.text(self.mode);
        let wanted = mode == "on" || (mode == "auto" && self.region.is_some());
        if wanted && let Some(to_light) = self.controls.to_sun(frame) {
            frame.needs_command("StaticShadows", "the static shadow map");
            self.follow_scene(frame, to_light);
        } else {
            self.baked = None;
            frame.share(self.map, None);
        }
        frame.set_flag(self.in_use, self.baked.is_some());
        if self.paint.follow_settings(frame, self.baked.map(|baked| baked.side)) {
            self.stale = Tiles::ALL;
        }
    }

    fn end_view(&mut self, frame: &mut Frame) {
        if !std::mem::take(&mut self.redrawn).is_empty() {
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
        self.stale = Tiles::ALL;
        if self.paint.file.is_among(changed) {
            self.paint.read(frame)?;
        }
        Ok(())
    }
}
