//! Thick, soft, coloured outlines for hover and selection.

use std::ops::Range;

use glam::{Vec3, Vec4};
use stagelight_assets::Diagnostic;
use stagelight_assets::pipeline::{BufferIndex, Command};
use stagelight_core::{
    Draw, DrawDesc, Feature, Frame, Geometry, GeometryDesc, Lowering, Pass, PassDesc, Registry, SharedId, ViewSlot,
};
use stagelight_graph::{Init, PassInfo, Size, TextureDesc};
use stagelight_scene::render::Visible;
use stagelight_scene::{Objects, Scene, SceneError};
use wgpu::TextureFormat::{Rgba8UnormSrgb, Rgba16Float};

use crate::common::checks::{check_count, check_numbers, write_look};
use crate::common::on_demand::OnDemand;
use crate::common::screen_rect::{REFERENCE_HEIGHT, ScreenRect};

/// The command `<DrawOutlines/>`, which rings the chosen objects over all that has been drawn, walls included.
pub struct SpecialOutlines {
    /// How far an outline reaches, in pixels of a picture 1080 high, up to 32. The inner third is solid.
    pub width: f32,
    /// Multiplies every colour; above 1 they glow in a target that holds it.
    pub brightness: f32,
    /// Sorted by colour, since those of one colour are drawn together.
    outlined: Vec<(Objects, Vec3)>,
    look: SharedId,
    command: OnDemand,
    /// What the shapes cover in the view being drawn, and the outline's reach as a share of its height.
    shown: Option<(ScreenRect, f32)>,
}

impl Default for SpecialOutlines {
    fn default() -> Self {
        Self {
            width: 12.0,
            brightness: 1.0,
            outlined: Vec::new(),
            look: SharedId::default(),
            command: OnDemand::default(),
            shown: None,
        }
    }
}

impl SpecialOutlines {
    /// The most outlines.
    pub const MAX_OUTLINES: usize = 4096;

    /// Outlines an object, or all that are under a node as one shape, in a linear colour from 0 to 1.
    /// The outline stays until it is removed, or its object or node is.
    pub fn set(&mut self, objects: impl Into<Objects>, color: impl Into<Vec3>) -> Result<(), SceneError> {
        let (objects, color) = (objects.into(), color.into());
        check_numbers("outline's colour", color.to_array())?;
        self.remove(objects);
        check_count("outlines", self.outlined.len() + 1, Self::MAX_OUTLINES)?;
        let at = self.outlined.partition_point(|(_, other)| other.to_array() <= color.to_array());
        self.outlined.insert(at, (objects, color));
        Ok(())
    }

    /// Removes the outline that [`set`](Self::set) gave this object or node.
    pub fn remove(&mut self, objects: impl Into<Objects>) {
        let objects = objects.into();
        self.outlined.retain(|(known, _)| *known != objects);
    }

    /// Removes every outline.
    pub fn clear(&mut self) {
        self.outlined.clear();
    }
}

impl Feature for SpecialOutlines {
    fn register(&mut self, registry: &mut Registry<'_>) {
        crate::common::register_shaders(registry);
        shaders!(registry, "outlines", "outline_contexts");
        registry.surface_contexts("shaders/stagelight/outline_contexts.wesl");
        self.look = registry.shared("outline_look");
        self.command = OnDemand::new(registry, "DrawOutlines", &[]);
    }

    fn lower(&mut self, _: &Command, lowering: &mut Lowering<'_>) -> Result<(), Diagnostic> {
        if !self.command.is_wanted(lowering) {
            return Ok(());
        }
        let no_color = || Diagnostic::error("bad-command", "<DrawOutlines> needs a target with colour");
        let size = lowering.target_buffer(BufferIndex::Color(0)).ok_or_else(no_color)?.size;
        let shapes = lowering.texture("outlined shapes", TextureDesc::new(Rgba8UnormSrgb).size(size));
        let mut pass = PassDesc::new("shapes").color(shapes, Init::Clear([0.0; 4]));
        let geometry = lowering.geometry(&mut pass, GeometryDesc::new("OUTLINE"));
        let (wanted, objects, colors) = Default::default();
        lowering.add(pass, Shapes { geometry, size, wanted, objects, colors });

        let quad = DrawDesc::quad().shader("shaders/stagelight/outlines.wesl");
        let mut blurred = shapes;
        for (name, context) in [("outlines across", "ACROSS"), ("outlines down", "DOWN")] {
            let next = lowering.texture(name, TextureDesc::new(Rgba16Float).scale(0.5));
            let mut pass = PassDesc::new("blur").color(next, Init::Clear([0.0; 4])).sets_dynamic_state();
            let draw = lowering.draw(&mut pass, quad.clone().context(context).texture("blurred", blurred));
            lowering.add(pass, Filter(draw));
            blurred = next;
        }
        let mut pass = lowering.on_target_colors("DrawOutlines").first_color_only().sets_dynamic_state();
        let draw = lowering.draw(&mut pass, quad.context("RING").texture("blurred", blurred).texture("shapes", shapes));
        lowering.add(pass, Filter(draw));
        Ok(())
    }

    fn begin_frame(&mut self, frame: &mut Frame) {
        self.command.note(frame, "outlines", !self.outlined.is_empty());
        self.outlined.retain(|(objects, _)| match *objects {
            Objects::One(object) => frame.scene.object(object).is_ok(),
            Objects::Under(node) => frame.scene.contains_node(node),
            _ => false,
        });
    }
}

/// Draws each outlined object flat, in its outline's colour.
struct Shapes {
    geometry: Geometry,
    size: Size,
    /// Sorted object indices, each with the place of its colour in the list of colours.
    wanted: Vec<(u32, usize)>,
    objects: Vec<Visible>,
    /// Each colour's batches, and a view that carries it.
    colors: Vec<(Range<usize>, ViewSlot)>,
}

fn each_object(scene: &Scene, objects: Objects, mut visit: impl FnMut(u32)) {
    match objects {
        Objects::One(object) => visit(object.index() as u32),
        Objects::Under(top) => {
            let under = scene.subtree(top).into_iter().flatten().filter_map(|node| scene.objects(node).ok());
            for object in under.flatten() {
                visit(object.index() as u32);
            }
        }
        _ => {}
    }
}

impl Pass for Shapes {
    type Feature = SpecialOutlines;

    fn plan(&mut self, outlines: &mut SpecialOutlines, frame: &mut Frame) -> bool {
        outlines.shown = None;
        if outlines.outlined.is_empty() {
            return false;
        }
        let groups = || outlines.outlined.chunk_by(|a, b| a.1 == b.1);
        self.wanted.clear();
        for (color, group) in groups().enumerate() {
            for (objects, _) in group.iter() {
                each_object(&frame.scene, *objects, |at| self.wanted.push((at, color)));
            }
        }
        self.wanted.sort_unstable();
        let color_of = |visible: &Visible| {
            self.wanted.binary_search_by_key(&visible.object, |(object, _)| *object).ok().map(|at| self.wanted[at].1)
        };
        self.objects.clear();
        self.objects.extend(frame.visible.iter().filter(|visible| color_of(visible).is_some()));
        self.objects.sort_unstable_by_key(color_of);

        let size = self.size.resolve(frame.size());
        self.geometry.begin(frame);
        self.colors.clear();
        let mut rest = &self.objects[..];
        for (color, group) in groups().enumerate() {
            let (own, later) = rest.split_at(rest.partition_point(|visible| color_of(visible) == Some(color)));
            rest = later;
            if !own.is_empty() {
                let mut view = frame.camera;
                view.extra[0] = group[0].1.extend(1.0);
                self.colors.push((self.geometry.add(frame, own), frame.push_view(&view, size)));
            }
        }
        if self.geometry.batches().is_empty() {
            return false;
        }
        // The blur is done at half size, and so cannot be much thinner than three pixels.
        let reach = (outlines.width.clamp(0.0, 32.0) / REFERENCE_HEIGHT).max(3.0 / size[1] as f32);
        let sigma = [reach * size[1] as f32 / size[0] as f32, reach].map(|reach| reach / 2.0);
        write_look(frame, outlines.look, "SpecialOutlines", [Vec4::new(sigma[0], sigma[1], outlines.brightness, 0.0)]);
        let boxes = self.objects.iter().map(|visible| frame.scene.cull_bounds(visible.object));
        outlines.shown = Some((ScreenRect::around(frame, boxes), reach));
        true
    }

    fn prepare(&mut self, _: &mut SpecialOutlines, frame: &mut Frame, info: &PassInfo) {
        self.geometry.prepare(frame, info);
    }

    fn render(&mut self, _: &mut SpecialOutlines, frame: &mut Frame, pass: &mut wgpu::RenderPass<'_>, _: &PassInfo) {
        for (batches, view) in &self.colors {
            self.geometry.record_range(pass, frame, batches.clone(), *view);
        }
    }
}

/// A full-screen draw that keeps to the neighbourhood of the shapes.
struct Filter(Draw);

impl Pass for Filter {
    type Feature = SpecialOutlines;

    fn plan(&mut self, outlines: &mut SpecialOutlines, frame: &mut Frame) -> bool {
        outlines.shown.is_some() && self.0.plan(frame)
    }

    fn prepare(&mut self, _: &mut SpecialOutlines, frame: &mut Frame, info: &PassInfo) {
        self.0.prepare(frame, info);
    }

    fn render(
        &mut self,
        outlines: &mut SpecialOutlines,
        frame: &mut Frame,
        pass: &mut wgpu::RenderPass<'_>,
        info: &PassInfo,
    ) {
        for (rect, reach) in outlines.shown.iter() {
            rect.scissor(pass, info.target_size(), *reach);
        }
        self.0.cover(pass, frame);
    }
}
