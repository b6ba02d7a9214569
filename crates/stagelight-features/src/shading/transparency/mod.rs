//! Order-independent transparency by depth peeling (Everitt, "Interactive Order-Independent Transparency").
//!
//! Only objects that may cross are peeled. Each keeps its turn among the other blended draws, and there lays down the
//! layers that are ready: a layer waits for every layer behind it. So particles and water still come between them.

mod crossing;

use std::ops::Range;

use glam::Vec4;
use rustc_hash::FxHashMap;
use stagelight_assets::pipeline::{Command, DrawOrder};
use stagelight_assets::{AlphaMode, Diagnostic};
use stagelight_core::{
    BlendOrder, Draw, DrawDesc, Feature, Flag, Frame, Geometry, GeometryDesc, Lowering, Pass, PassDesc, Registry,
    Setting, SettingId, SharedId, Table,
};
use stagelight_graph::{Init, PassInfo, TextureDesc};
use stagelight_scene::MaterialId;
use stagelight_scene::render::Visible;
use wgpu::TextureFormat as F;

use crate::common::attributes::class;
use crate::common::material_set::MaterialSet;
use crate::common::scene_depth::{drawn_depth, scene_target};
use crate::common::screen_rect::ScreenRect;
use crossing::Candidate;

/// Layers that are peeled exactly. One more holds all that lies behind them, sorted by objects.
const LAYERS: usize = 3;
/// A turn is stored in two bytes.
const MOST_OBJECTS: usize = u16::MAX as usize;

/// The command `<PeelLayers/>`. It takes the blended objects that cross from the next sorted `DrawGeometry`, and draws
/// them in the right order at each pixel.
pub struct Transparency {
    setting: SettingId,
    blended: MaterialSet,
    /// Set once the scene has had such a material.
    has_blended: Flag,
    /// The turn of each object, and the rectangle of each turn.
    names: [SharedId; 2],
    tables: [Table; 2],
    // The rest is of the view being drawn.
    plain: FxHashMap<MaterialId, bool>,
    candidates: Vec<Candidate>,
    peeled: Vec<Visible>,
    turns: Vec<u32>,
    rects: Vec<Vec4>,
}

impl Default for Transparency {
    fn default() -> Self {
        let (setting, blended, has_blended, names, plain, candidates, peeled, turns, rects) = Default::default();
        let tables = [Table::in_texture("peeled turns"), Table::in_texture("peeled rectangles")];
        Self { setting, blended, has_blended, names, tables, plain, candidates, peeled, turns, rects }
    }
}

impl Transparency {
    fn choose(&mut self, frame: &mut Frame, geometry: &Geometry) {
        self.plain.clear();
        self.candidates.clear();
        for at in 0..frame.unhidden().len() {
            let object = frame.unhidden()[at];
            let Some(batch) = frame.scene.batches()[object.batch as usize].filter(|_| geometry.draws(object)) else {
                continue;
            };
            if *self.plain.entry(batch.material).or_insert_with(|| frame.blends_plainly(batch.material)) {
                self.candidates.push(Candidate::new(&frame.scene, object));
            }
        }
        crossing::mark(&mut self.candidates);
        self.peeled.clear();
        self.peeled.extend(self.candidates.iter().filter(|it| it.crosses).map(|it| it.object).take(MOST_OBJECTS));
        self.peeled.sort_unstable_by_key(|it| it.object);
        frame.take_blended(self.peeled.iter().map(|it| it.object));
    }
}

impl Feature for Transparency {
    fn register(&mut self, registry: &mut Registry<'_>) {
        shaders!(registry, "peel_contexts", "peeled_layers");
        registry.surface_contexts("shaders/stagelight/peel_contexts.wesl");
        let about = "How blended surfaces are ordered: by whole objects or, where they cross, at each pixel.";
        self.setting = registry.setting(
            Setting::words("transparency", &["sorted", "peeled"], about).presets(["sorted", "sorted", "peeled"]),
        );
        self.has_blended = registry.flag("MAY_PEEL");
        self.names = ["peeled_turns", "peeled_rects"].map(|name| registry.shared(name));
        for name in ["peeled_depth", "opaque_depth"] {
            registry.shared(name);
        }
        registry.command("PeelLayers", &["class"]);
    }

    fn lower(&mut self, command: &Command, lowering: &mut Lowering<'_>) -> Result<(), Diagnostic> {
        if lowering.setting(self.setting) != "peeled"
            || !lowering.in_use(self.has_blended)
            || lowering.has_flag("PEELED")
        {
            return Ok(());
        }
        let size = scene_target(lowering, "PeelLayers")?.size;
        let desc = |format| TextureDesc::new(format).size(size);
        let opaque = drawn_depth(lowering, &PassDesc::new(""))?;
        let mut draw = DrawDesc::vertices(wgpu::PrimitiveTopology::TriangleList, [])
            .shader("shaders/stagelight/peeled_layers.wesl");
        let (empty, mut nearer) = (Init::Clear([0.0; 4]), None);
        for layer in 0..=LAYERS {
            let [color, depth] = [("color", F::Rgba16Float), ("depth", F::Depth32Float)]
                .map(|(part, format)| lowering.texture(&format!("layer {layer} {part}"), desc(format)));
            let mut pass = PassDesc::new(format!("peel {layer}")).color(color, empty).depth(depth, empty);
            draw = draw.texture(format!("layer_{layer}"), color);
            let mut objects = GeometryDesc::new("PEEL_REST").order(DrawOrder::BackToFront);
            if layer < LAYERS {
                let turns = lowering.texture(&format!("layer {layer} turns"), desc(F::Rg8Unorm));
                (pass, draw) = (pass.color(turns, empty), draw.texture(format!("turns_{layer}"), turns));
                objects = GeometryDesc::new("PEEL");
            }
            objects = objects.class(class(command)).texture("opaque_depth", opaque);
            if let Some(nearer) = nearer.replace(depth) {
                objects = objects.texture("peeled_depth", nearer).flag("BEHIND_A_LAYER");
            }
            let geometry = lowering.geometry(&mut pass, objects);
            lowering.add(pass, Peel { geometry, is_first: layer == 0 });
        }
        let mut pass = lowering.on_target("layers").first_color_only().sorted();
        let draw = lowering.draw(&mut pass, draw);
        lowering.add(pass, Composite(draw));
        lowering.set_flag("PEELED", true);
        Ok(())
    }

    fn begin_frame(&mut self, frame: &mut Frame) {
        self.blended.update(frame, |material| material.alpha == AlphaMode::Blend);
        if !self.blended.is_empty() && frame.settings.text(self.setting) == "peeled" {
            frame.ask_flag(self.has_blended, true);
        }
    }

    fn forget_gpu(&mut self) {
        self.tables = Self::default().tables;
    }
}

struct Peel {
    geometry: Geometry,
    is_first: bool,
}

impl Pass for Peel {
    type Feature = Transparency;

    fn plan(&mut self, feature: &mut Transparency, frame: &mut Frame) -> bool {
        self.geometry.begin(frame);
        if self.is_first {
            feature.choose(frame, &self.geometry);
        }
        !self.geometry.add(frame, &feature.peeled).is_empty()
    }

    fn prepare(&mut self, _: &mut Transparency, frame: &mut Frame, info: &PassInfo) {
        self.geometry.prepare(frame, info);
    }

    fn render(&mut self, _: &mut Transparency, frame: &mut Frame, pass: &mut wgpu::RenderPass<'_>, _: &PassInfo) {
        self.geometry.record(pass, frame);
    }
}

/// Covers each object's rectangle in its turn.
struct Composite(Draw);

impl Pass for Composite {
    type Feature = Transparency;

    fn plan(&mut self, feature: &mut Transparency, frame: &mut Frame) -> bool {
        !feature.peeled.is_empty() && self.0.plan(frame)
    }

    fn sort(&mut self, feature: &mut Transparency, frame: &mut Frame, order: &mut BlendOrder) {
        for peeled in &feature.peeled {
            order.add_scene_object(&frame.scene, peeled.object);
        }
    }

    fn arrange(&mut self, feature: &mut Transparency, frame: &mut Frame, order: &mut BlendOrder) {
        let Transparency { names, tables, peeled, turns, rects, .. } = feature;
        let objects = peeled[0].object as usize..peeled[peeled.len() - 1].object as usize + 1;
        turns.resize(turns.len().max(objects.end.next_multiple_of(4)), 0);
        rects.clear();
        for (turn, number) in (0..).zip(order.own()) {
            let object = peeled[number as usize].object;
            turns[object as usize] = turn;
            let [low, high] = ScreenRect::around(frame, std::iter::once(frame.scene.cull_bounds(object))).corners();
            rects.push(Vec4::new(low.x, low.y, high.x, high.y));
        }
        tables[0].upload_changed(&frame.gpu, turns, [objects]);
        tables[1].upload(&frame.gpu, rects);
        for (name, table) in names.iter().zip(tables) {
            frame.share(*name, table.resource());
        }
    }

    fn prepare(&mut self, _: &mut Transparency, frame: &mut Frame, info: &PassInfo) {
        self.0.prepare(frame, info);
    }

    fn render_run(
        &mut self,
        _: &mut Transparency,
        frame: &mut Frame,
        pass: &mut wgpu::RenderPass<'_>,
        run: Range<u32>,
    ) {
        self.0.bind(pass, |pass| {
            pass.draw(6 * run.start..6 * run.end, 0..1);
            frame.count_draws(1, 2 * run.len() as u64);
        });
    }
}
