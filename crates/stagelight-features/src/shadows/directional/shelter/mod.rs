//! What keeps the weather out: a shadow map round the camera, whose light falls as the rain does.

use glam::{Vec3, Vec4};
use stagelight_assets::Diagnostic;
use stagelight_assets::pipeline::Command;
use stagelight_core::{Feature, Flag, Frame, Hook, Lowering, PassDesc, Registry, Resource, SharedId, Topic};
use stagelight_graph::{Init, TextureDesc};
use stagelight_scene::render::{CullQuery, Motion};

use super::light_view::{LightSpace, LightView};
use super::passes::{DrawList, Reset, Square, add_casters};
use super::tiles::Tiles;
use crate::common::hook_points::OPEN_AIR;
use crate::shadows::{Controls, casters};

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth16Unorm;
const SIDE: u32 = 1024;
/// Metres across the map and along the rain, and the steps in which it follows the camera.
const SIZE: Vec3 = Vec3::new(96.0, 96.0, 512.0);
const STEP: f32 = 16.0;
const IN_USE: &str = "HAS_SHELTER_MAP";

/// The command `<Shelter/>`, after which a mood's rain, dust and wetness stay out from under whatever casts a shadow.
#[derive(Default)]
pub struct Shelter {
    uniform: SharedId,
    map: SharedId,
    is_wanted: Flag,
    /// The way that the rain comes from, and whether it is raining. Dust is not worth following what moves for.
    weather: Option<(Vec3, bool)>,
    /// What the map is of, and the frame whose first view chose that.
    drawn: Option<(LightView, bool, u64)>,
    stale: Tiles,
}

impl Shelter {
    /// Call it in every frame.
    pub(crate) fn follow(&mut self, frame: &mut Frame, weather: Option<(Vec3, bool)>) {
        self.weather = weather;
        frame.set_flag(self.is_wanted, weather.is_some());
        if weather.is_some_and(|(_, rains)| rains) {
            frame.needs_command("Shelter", "keeping rain out from under roofs");
        }
    }

    fn draw(&mut self, frame: &mut Frame, list: &mut DrawList) -> bool {
        let Some((to_sky, rains)) = self.weather else { return false };
        if frame.shared(self.map).is_none() {
            let map = frame.gpu.texture("shelter", [SIDE; 2], FORMAT, wgpu::TextureUsages::RENDER_ATTACHMENT);
            frame.share(self.map, Some(Resource::Texture(map)));
            self.drawn = None;
        }
        // Weather plays round a frame's first camera.
        if self.drawn.is_some_and(|(.., number)| number == frame.number()) {
            return false;
        }
        let centre = (frame.camera.eye() / STEP).round() * STEP;
        let view = LightSpace::new(to_sky, centre.as_dvec3()).view(Vec3::NEG_Z * SIZE.z / 2.0, SIZE);
        if self.drawn.replace((view, rains, frame.number())).is_none_or(|drawn| (drawn.0, drawn.1) != (view, rains)) {
            self.stale = Tiles::ALL;
        }
        let axes = view.space.axes.as_mat3();
        let rows = [centre, axes.x_axis / SIZE.x, axes.y_axis / -SIZE.y, axes.z_axis / SIZE.z];
        frame.write_uniform(self.uniform, &rows.map(|row| Vec4::from((row, 0.0))));
        let reset = std::mem::take(&mut self.stale);
        list.begin(frame);
        if !reset.is_empty() {
            let query = reset.static_casters(&view);
            casters::cull(
                frame,
                CullQuery { motion: if rains { Motion::default() } else { query.motion }, ..query },
                &mut list.casters,
            );
            list.casters.retain(|caster| !frame.scene.object_info(caster.object).skinned);
            list.add_square(frame, view.viewpoint(), Square { left: 0, side: SIDE, reset, drawn: reset }, 0.0);
        }
        !reset.is_empty()
    }
}

impl Feature for Shelter {
    fn register(&mut self, registry: &mut Registry<'_>) {
        shaders!(registry, "shelter");
        Controls::register(registry);
        (self.uniform, self.map) = (registry.shared("shelter"), registry.shared("shelter_map"));
        self.is_wanted = registry.flag("USES_Shelter");
        registry.hook_point(&OPEN_AIR);
        registry.hook(Hook::Custom(&OPEN_AIR), 0, IN_USE, "stagelight::shelter::open_air");
        registry.command("Shelter", &[]);
    }

    fn lower(&mut self, _: &Command, lowering: &mut Lowering<'_>) -> Result<(), Diagnostic> {
        if lowering.in_use(self.is_wanted) && !lowering.has_flag(IN_USE) {
            let map = lowering.import("shelter", self.map, TextureDesc::new(FORMAT).fixed(SIDE, SIDE));
            let pass = PassDesc::new("Shelter").depth(map, Init::Keep);
            // Glass keeps rain out too.
            let casters = casters::geometry("SHADOWMAP").ignores_clock().flag("SOLID_GLASS");
            add_casters(lowering, pass, casters, Reset::Clear, Self::draw);
            lowering.explain(map, Topic::Shadows, "The roofs that keep rain out.");
            lowering.publish("shelter_map", map);
            lowering.set_flag(IN_USE, true);
        }
        Ok(())
    }

    fn begin_frame(&mut self, frame: &mut Frame) {
        let Some((view, rains, _)) = self.drawn else { return };
        casters::begin_frame(frame);
        for (region, _) in frame.changes.caster_regions.iter().filter(|(_, moving)| rains || !moving) {
            self.stale.add(&view, region);
        }
    }

    fn forget_gpu(&mut self) {
        self.drawn = None;
    }
}
