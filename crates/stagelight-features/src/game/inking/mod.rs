//! A thin dark line round every unit.

use glam::{Mat4, Vec3, Vec4};
use stagelight_assets::Diagnostic;
use stagelight_assets::pipeline::{Command, CommandKind, Stage};
use stagelight_core::{
    Draw, DrawDesc, Feature, Frame, GeometryDesc, Lowering, Pass, Registry, SettingId, SharedId, ViewSlot,
};
use stagelight_graph::{PassInfo, Size};

use crate::common::checks::write_look;
use crate::common::draw_list::DrawList;
use crate::common::roles::{Role, Roles};
use crate::common::scene_depth::scene_target;
use crate::common::screen_rect::{REFERENCE_HEIGHT, ScreenRect};
use crate::common::unit_depth::{register_depth, unit_depth};
use crate::game::units::inking_setting;

/// The command `<DrawInk/>`, which draws a line round each [unit](crate::game::units), also where they overlap.
///
/// With `inking=sobel` it filters the units' depth, in one draw for all. With `inking=stencil` it draws each again,
/// shifted four ways, and uses the top bit of the target's stencil to ink no pixel twice.
pub struct Inking {
    /// Linear RGB, and opacity.
    pub color: Vec4,
    /// Pixels in a picture 1080 high, up to 16. It is rounded, and a line thinner than a pixel is drawn fainter.
    pub width: f32,
    /// The step in depth that makes a line, as a share of the height that the picture spans at that distance.
    pub depth_step: f32,
    method: SettingId,
    look: SharedId,
    /// Whether the pipeline being lowered has `<DrawUnits>`, but only in stages that are off.
    units_off: bool,
}

impl Default for Inking {
    fn default() -> Self {
        let (method, look, units_off) = Default::default();
        Self { color: Vec4::new(0.008, 0.006, 0.014, 0.92), width: 1.8, depth_step: 0.008, method, look, units_off }
    }
}

impl Inking {
    /// Gives shaders the look for a target of this size, and returns the line's width in its pixels.
    fn share_look(&self, frame: &mut Frame, size: Size) -> f32 {
        let exact = self.width.clamp(0.0, 16.0) * size.resolve(frame.size())[1] as f32 / REFERENCE_HEIGHT;
        let (pixels, opacity) = (exact.round().max(1.0), self.color.w * exact.clamp(0.0, 1.0).sqrt());
        write_look(
            frame,
            self.look,
            "Inking",
            [self.color.with_w(opacity), Vec4::new(pixels, self.depth_step, 0.0, 0.0)],
        );
        pixels
    }
}

impl Feature for Inking {
    fn register(&mut self, registry: &mut Registry<'_>) {
        register_depth(registry);
        shaders!(registry, "ink", "ink_sobel", "ink_contexts");
        registry.surface_contexts("shaders/stagelight/ink_contexts.wesl");
        self.method = registry.setting(inking_setting());
        self.look = registry.shared("ink_look");
        registry.command("DrawInk", &[]);
    }

    fn amend(&mut self, stages: &mut [Stage], _: &mut Lowering<'_>) {
        let draws_units =
            |command: &Command| matches!(&command.kind, CommandKind::Custom { name, .. } if name == "DrawUnits");
        let switches = stages.iter().filter(|stage| stage.commands.iter().any(draws_units)).map(|stage| stage.enabled);
        self.units_off = switches.reduce(|any, next| any || next) == Some(false);
    }

    fn lower(&mut self, _: &Command, lowering: &mut Lowering<'_>) -> Result<(), Diagnostic> {
        let target = scene_target(lowering, "DrawInk")?;
        if lowering.setting(self.method) == "stencil" {
            // The shapes are solid, and only the units in front of them make them lines.
            if self.units_off {
                return Ok(());
            }
            let mut pass = lowering.on_target("stencil").first_color_only();
            let units = DrawList::units(lowering.geometry(&mut pass, GeometryDesc::new("INK")));
            lowering.add(pass, Stencil { units, size: target.size, views: Default::default() });
            return Ok(());
        }
        unit_depth(lowering, target)?;
        let mut pass = lowering.on_target("Sobel").first_color_only().sets_dynamic_state();
        let draw = lowering.draw(&mut pass, DrawDesc::quad().shader("shaders/stagelight/ink_sobel.wesl"));
        lowering.add(pass, Sobel { draw, size: target.size, rect: ScreenRect::default() });
        Ok(())
    }
}

struct Sobel {
    draw: Draw,
    size: Size,

    rect: ScreenRect,
}

impl Pass for Sobel {
    type Feature = Inking;

    fn plan(&mut self, inking: &mut Inking, frame: &mut Frame) -> bool {
        Roles::refresh(frame);
        let roles = Roles::get(frame);
        let units = || frame.visible.iter().filter(|visible| roles.of(visible.object) == Role::Unit);
        if units().next().is_none() {
            return false;
        }
        self.rect = ScreenRect::around(frame, units().map(|unit| frame.scene.cull_bounds(unit.object)));
        inking.share_look(frame, self.size);
        self.draw.plan(frame)
    }

    fn prepare(&mut self, _: &mut Inking, frame: &mut Frame, info: &PassInfo) {
        self.draw.prepare(frame, info);
    }

    fn render(&mut self, _: &mut Inking, frame: &mut Frame, pass: &mut wgpu::RenderPass<'_>, info: &PassInfo) {
        self.rect.scissor(pass, info.target_size(), 16.0 / REFERENCE_HEIGHT);
        self.draw.cover(pass, frame);
    }
}

struct Stencil {
    units: DrawList,
    size: Size,
    views: [ViewSlot; 4],
}

impl Pass for Stencil {
    type Feature = Inking;

    fn plan(&mut self, inking: &mut Inking, frame: &mut Frame) -> bool {
        if !self.units.gather(frame) {
            return false;
        }
        let (pixels, size) = (inking.share_look(frame, self.size), self.size.resolve(frame.size()));
        // Shifting the picture, unlike pushing vertices along their normals, leaves no crack at a hard edge.
        self.views = [[-2.0, -2.0], [2.0, -2.0], [-2.0, 2.0], [2.0, 2.0]].map(|[x, y]| {
            let shift = Vec3::new(x / size[0] as f32, y / size[1] as f32, 0.0) * pixels;
            let mut view = frame.camera;
            view.clip_from_view = Mat4::from_translation(shift) * view.clip_from_view;
            frame.push_view(&view, size)
        });
        true
    }

    fn prepare(&mut self, _: &mut Inking, frame: &mut Frame, info: &PassInfo) {
        self.units.geometry.prepare(frame, info);
    }

    fn render(&mut self, _: &mut Inking, frame: &mut Frame, pass: &mut wgpu::RenderPass<'_>, _: &PassInfo) {
        let geometry = &self.units.geometry;
        for view in self.views {
            geometry.record_range(pass, frame, 0..geometry.batches().len(), view);
        }
    }
}
