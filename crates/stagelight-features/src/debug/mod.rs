//! The debug views `overdraw`, `wireframe` and `joints`, and a host's own lines and labels.

mod lines;
mod shapes;

use glam::{Vec2, Vec3};
pub use shapes::Pen;
use stagelight_assets::Diagnostic;
use stagelight_assets::pipeline::{BufferIndex, Command};
use stagelight_core::{
    DrawDesc, Feature, Flag, Frame, GeometryDesc, GeometryPass, Lowering, PassDesc, Registry, SettingId,
};
use stagelight_graph::{Init, TextureDesc};

use crate::overlay::{Anchor, Color, Item, Paints, QuadBatch, Scale, Sheet, SheetPass, Style, TextStyle};
use lines::LinePass;
use shapes::Marks;

const BONE: Color = Color::WHITE;
/// Past this many in view, joints go unnamed.
const MOST_NAMES: usize = 256;
/// Pixels: the room that a joint's name takes from its neighbours'.
const NAME_ROOM: Vec2 = Vec2::new(64.0, 13.0);

/// Draws the debug views and a host's marks over the finished picture, at the command `<DrawDebug/>`.
///
/// ```no_run
/// use stagelight_features::{debug::DebugDraw, overlay::Color};
/// # let (mut debug, enemy) = (DebugDraw::default(), glam::Vec3::ZERO);
/// debug.pen(Color::rgb(0xff4040)).sphere(enemy, 1.5);
/// debug.pen(Color::WHITE).on_top().label(enemy, "fleeing");
/// ```
#[derive(Default)]
pub struct DebugDraw {
    view: SettingId,
    /// Set once there has been a line of each kind: depth-tested, and on top.
    uses_lines: [Flag; 2],
    /// For the next frame, and for this one.
    pending: Marks,
    shown: Marks,
    sheet: Sheet,
    items: Vec<Item>,
    named: Vec<Vec2>,
}

impl DebugDraw {
    /// A pen whose marks show in the next frame only. The scene's objects hide them unless it is [`Pen::on_top`].
    pub fn pen(&mut self, color: Color) -> Pen<'_> {
        Pen::new(&mut self.pending, color)
    }
}

impl Feature for DebugDraw {
    fn register(&mut self, registry: &mut Registry<'_>) {
        shaders!(registry, "debug_contexts", "debug_heat", "debug_lines");
        registry.surface_contexts("shaders/stagelight/debug_contexts.wesl");
        registry.command("DrawDebug", &[]);
        self.view = registry.extend_setting("view", &["overdraw", "wireframe", "joints"]).unwrap_or_default();
        self.uses_lines = ["USES_DEBUG_LINES", "USES_DEBUG_LINES_ON_TOP"].map(|name| registry.flag(name));
        self.sheet.register(registry, "debug");
    }

    fn lower(&mut self, _: &Command, lowering: &mut Lowering<'_>) -> Result<(), Diagnostic> {
        let Some(target) = lowering.target_buffer(BufferIndex::Color(0)) else { return Ok(()) };
        let (view, uses_lines) =
            (lowering.setting(self.view).to_owned(), self.uses_lines.map(|flag| lowering.frame_flag(flag)));
        let on_target =
            |lowering: &Lowering<'_>, name: &str| lowering.on_target(name).first_color_only().without_depth();
        if view == "overdraw" {
            let counts =
                lowering.texture("overdraw", TextureDesc::new(wgpu::TextureFormat::R16Float).size(target.size));
            add_geometry(
                lowering,
                PassDesc::new("count").color(counts, Init::Clear([0.0; 4])),
                GeometryDesc::new("OVERDRAW"),
            );
            lowering.quad(DrawDesc::quad().shader("shaders/stagelight/debug_heat.wesl").texture("counts", counts));
        }
        // A depth buffer of its own, since the pipeline's may be gone by now, or have other samples.
        let needs_depth = uses_lines[0] || view == "wireframe" || view == "joints";
        let depth = needs_depth.then(|| {
            let depth = lowering.texture(
                "debug depth",
                TextureDesc::new(wgpu::TextureFormat::Depth32Float).size(target.size).samples(target.samples),
            );
            add_geometry(
                lowering,
                PassDesc::new("depth").depth(depth, Init::Clear([0.0; 4])),
                GeometryDesc::new("DEPTH"),
            );
            depth
        });
        if let Some(depth) = depth {
            let tested = |lowering: &Lowering<'_>, name: &str| on_target(lowering, name).depth(depth, Init::Keep);
            match view.as_str() {
                "wireframe" => {
                    add_geometry(lowering, tested(lowering, "edges"), GeometryDesc::new("WIREFRAME").edges())
                }
                "joints" => add_geometry(lowering, tested(lowering, "weights"), GeometryDesc::new("JOINT_WEIGHTS")),
                _ => {}
            }
            LinePass::add(lowering, tested(lowering, "lines"), false);
        }
        if uses_lines[1] {
            LinePass::add(lowering, on_target(lowering, "lines on top"), true);
        }
        SheetPass::<Self>::add("labels", &self.sheet, lowering);
        Ok(())
    }

    fn begin_frame(&mut self, frame: &mut Frame) {
        std::mem::swap(&mut self.pending, &mut self.shown);
        self.pending.clear();
        let shows_joints = frame.settings.text(self.view) == "joints";
        if shows_joints {
            let mut pen = Pen::new(&mut self.shown, BONE).on_top();
            for joint in frame.scene.joints() {
                joint
                    .parent_world
                    .inspect(|parent| pen.line(parent.translation.into(), joint.world.translation.into()));
            }
        }
        for (flag, lines) in self.uses_lines.into_iter().zip(&self.shown.lines) {
            if !lines.is_empty() {
                frame.set_flag(flag, true);
                frame.needs_command("DrawDebug", "debug lines");
            }
        }
        self.sheet.begin_frame(frame, shows_joints || !self.shown.labels.is_empty());
    }

    fn forget_gpu(&mut self) {
        self.sheet.forget_gpu();
    }
}

fn add_geometry(lowering: &mut Lowering<'_>, mut pass: PassDesc, desc: GeometryDesc) {
    let geometry = lowering.geometry(&mut pass, desc);
    lowering.add(pass, GeometryPass(geometry));
}

impl Paints for DebugDraw {
    fn compose(&mut self, frame: &mut Frame, size: Vec2, batch: &mut QuadBatch) {
        let style = |color| TextStyle::new(12.0, color).outline(1.5, Color::BLACK).align(Anchor::LEFT);
        let (mut painter, camera) = (self.sheet.painter(&mut self.items), frame.camera);
        for label in self.shown.labels.iter().filter(|label| label.on_top || !is_hidden(frame, label.at)) {
            painter.at_world(label.at).text([4.0, 0.0], &self.shown.text[label.text.clone()], &style(label.color));
        }
        self.named.clear();
        let shows_joints = frame.settings.text(self.view) == "joints";
        for joint in shows_joints.then(|| frame.scene.joints()).into_iter().flatten() {
            let at = Vec3::from(joint.world.translation);
            if self.named.len() == MOST_NAMES || !frame.query().planes.contains(at) {
                continue;
            }
            let (pixel, mut painter) =
                (camera.clip_from_world().project_point3(at).truncate() * size * 0.5, painter.at_world(at));
            painter.circle([0.0; 2], 3.0, Style::fill(BONE).border(1.0, Color::BLACK));
            if self.named.iter().all(|other| (*other - pixel).abs().cmpgt(NAME_ROOM).any()) {
                painter.text([6.0, 0.0], joint.name, &style(BONE));
                self.named.push(pixel);
            }
        }
        self.sheet.compose(std::iter::once(&self.items[..]), (Scale::Pixels(1.0), size), frame, batch);
    }
}

/// A label is shown or hidden whole, by whether the camera sees its point.
fn is_hidden(frame: &Frame, point: Vec3) -> bool {
    let camera = &frame.camera;
    let along_axis = camera.forward() * (point - camera.eye()).dot(camera.forward());
    let from = if camera.is_orthographic() { point - along_axis } else { camera.eye() };
    let hit = frame.scene.raycast(stagelight_scene::Ray::new(from, point - from), frame.query().layers);
    hit.is_some_and(|hit| hit.distance < from.distance(point) * 0.997)
}
