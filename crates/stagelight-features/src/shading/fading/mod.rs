//! Opaque objects that can be seen through for a while, as when they stand between the camera and the player.

use std::ops::Range;

use glam::Vec4;
use rustc_hash::FxHashMap;
use stagelight_assets::Diagnostic;
use stagelight_assets::pipeline::Command;
use stagelight_core::{
    BlendOrder, Feature, Frame, Geometry, GeometryDesc, LitSurfaces, Lowering, ObjectColumn, Pass, Registry,
};
use stagelight_graph::PassInfo;
use stagelight_scene::render::Visible;
use stagelight_scene::{Aabb, NodeId, Scene, SceneError};

use super::in_air::OF_DEPTH_BUFFER;
use crate::common::checks::require;
use crate::common::on_demand::OnDemand;
use crate::common::scene_depth::scene_target;

struct Fade {
    node: NodeId,
    opacity: f32,
    goal: f32,
    /// The seconds that it would take from 0 to 1.
    seconds: f32,
}

/// The command `<DrawFaded/>`. All that is under a faded node blends as one: only its nearest surface shows, whatever its
/// materials. Its shadows and its reflections stay whole.
#[derive(Default)]
pub struct Fading {
    fades: Vec<Fade>,
    /// By object index: the place of its fade in that list.
    members: FxHashMap<u32, usize>,
    /// What the camera sees of them, in the order of their fades.
    seen: Vec<(usize, Visible)>,
    column: ObjectColumn,
    is_used: bool,
    command: OnDemand,
}

impl Fading {
    /// Takes a node and all under it to an opacity from 0 to 1. The whole way takes `seconds` of the scene's time, which
    /// may be 0. It may be called again in every frame.
    pub fn fade_to(&mut self, scene: &Scene, node: NodeId, opacity: f32, seconds: f32) -> Result<(), SceneError> {
        scene.parent(node)?;
        require((0.0..=1.0).contains(&opacity), || format!("an opacity is from 0 to 1, not {opacity}"))?;
        require((0.0..=1e6).contains(&seconds), || format!("a fade cannot take {seconds} seconds"))?;
        match self.fades.iter_mut().find(|fade| fade.node == node) {
            Some(fade) => (fade.goal, fade.seconds) = (opacity, seconds),
            None => self.fades.extend((opacity < 1.0).then_some(Fade { node, opacity: 1.0, goal: opacity, seconds })),
        }
        Ok(())
    }

    /// Takes every node back to whole, at its own pace. Call it in each frame, and then fade what is still in the way.
    pub fn restore_all(&mut self) {
        for fade in &mut self.fades {
            fade.goal = 1.0;
        }
    }

    /// A node's own opacity in the last frame.
    pub fn opacity(&self, node: NodeId) -> f32 {
        self.fades.iter().find(|fade| fade.node == node).map_or(1.0, |fade| fade.opacity)
    }
}

impl Feature for Fading {
    fn register(&mut self, registry: &mut Registry<'_>) {
        shaders!(registry, "fading");
        registry.surface_contexts("shaders/stagelight/fading.wesl");
        self.column.register(registry, "object_opacity");
        self.command = OnDemand::new(registry, "DrawFaded", &[]);
    }

    fn lower(&mut self, _: &Command, lowering: &mut Lowering<'_>) -> Result<(), Diagnostic> {
        if self.command.is_wanted(lowering) {
            scene_target(lowering, "DrawFaded")?;
            let mut pass = lowering.on_target("DrawFaded").first_color_only().sorted();
            let layers = ["FADED_DEPTH", "FADED"].map(|context| {
                let desc = OF_DEPTH_BUFFER.into_iter().fold(GeometryDesc::new(context), GeometryDesc::without_flag);
                lowering.geometry(&mut pass, desc)
            });
            lowering.add(pass, FadedPass { layers, groups: Vec::new(), objects: Vec::new(), order: Vec::new() });
        }
        Ok(())
    }

    fn begin_frame(&mut self, frame: &mut Frame) {
        self.command.note(frame, "faded objects", !self.fades.is_empty());
        self.is_used |= !self.fades.is_empty();
        self.fades.retain_mut(|fade| {
            let step = if frame.is_settling() || fade.seconds == 0.0 { 1.0 } else { frame.delta_time() / fade.seconds };
            fade.opacity = fade.goal.clamp(fade.opacity - step, fade.opacity + step);
            frame.scene.contains_node(fade.node) && (fade.opacity < 1.0 || fade.goal < 1.0)
        });
        self.members.clear();
        let scene = &frame.scene;
        for (index, fade) in self.fades.iter().enumerate() {
            let nodes = scene.subtree(fade.node).into_iter().flatten();
            for object in nodes.flat_map(|node| scene.objects(node).into_iter().flatten()) {
                // Of two fades that hold an object, the fainter counts.
                let held = self.members.entry(object.index() as u32).or_insert(index);
                if fade.opacity <= self.fades[*held].opacity {
                    *held = index;
                    self.column.set(object, Vec4::splat(fade.opacity));
                }
            }
        }
        if self.is_used {
            self.column.upload(frame);
        }
    }

    fn begin_view(&mut self, frame: &mut Frame) {
        self.seen.clear();
        if !self.members.is_empty() {
            let taken = frame.visible.extract_if(.., |seen| self.members.contains_key(&seen.object));
            let taken = taken.map(|seen| (self.members[&seen.object], seen));
            self.seen.extend(taken.filter(|(fade, _)| self.fades[*fade].opacity > 0.0));
            self.seen.sort_unstable();
        }
    }

    fn forget_gpu(&mut self) {
        self.column.forget_gpu();
    }
}

struct FadedPass {
    /// Depth, and then colour.
    layers: [Geometry; 2],
    /// Each fade's box, and its batches in the two.
    groups: Vec<(Aabb, [Range<usize>; 2])>,
    objects: Vec<Visible>,
    order: Vec<u32>,
}

impl Pass for FadedPass {
    type Feature = Fading;

    fn plan(&mut self, fading: &mut Fading, frame: &mut Frame) -> bool {
        self.groups.clear();
        if fading.seen.is_empty() {
            return false;
        }
        for layer in &mut self.layers {
            layer.begin(frame);
        }
        frame.note_lit(LitSurfaces::InFront);
        for group in fading.seen.chunk_by(|a, b| a.0 == b.0) {
            self.objects.clear();
            self.objects.extend(group.iter().map(|(_, seen)| seen));
            let bounds =
                self.objects.iter().fold(Aabb::EMPTY, |all, seen| all.union(&frame.scene.object_bounds(seen.object)));
            self.groups.push((bounds, self.layers.each_mut().map(|layer| layer.add(frame, &self.objects))));
        }
        true
    }

    fn prepare(&mut self, _: &mut Fading, frame: &mut Frame, info: &PassInfo) {
        for layer in &mut self.layers {
            layer.prepare(frame, info);
        }
    }

    fn sort(&mut self, _: &mut Fading, _: &mut Frame, order: &mut BlendOrder) {
        for (bounds, _) in &self.groups {
            order.add(bounds);
        }
    }

    fn arrange(&mut self, _: &mut Fading, _: &mut Frame, order: &mut BlendOrder) {
        self.order.clear();
        self.order.extend(order.own());
    }

    fn render_run(&mut self, _: &mut Fading, frame: &mut Frame, pass: &mut wgpu::RenderPass<'_>, run: Range<u32>) {
        for group in &self.order[run.start as usize..run.end as usize] {
            for (layer, batches) in self.layers.iter().zip(&self.groups[*group as usize].1) {
                layer.record_range(pass, frame, batches.clone(), layer.camera_view());
            }
        }
    }
}
