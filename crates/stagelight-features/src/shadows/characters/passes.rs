//! For each layer, one pass that draws its characters and one that blurs them.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Vec2, Vec3, Vec4};
use stagelight_core::{Draw, DrawDesc, Frame, Geometry, GeometryDesc, Lowering, Pass, PassDesc, ViewSlot};
use stagelight_graph::{Init, PassInfo, TextureDesc};
use stagelight_scene::render::{ObjectInfo, Visible};
use stagelight_scene::{Aabb, Scene};

use super::places::{Candidate, Places};
use super::{Body, CharacterShadows, Layout, MOST_LAYERS};
use crate::common::sun::{Sun, light_from_world};
use crate::shading::dissolve::{self, DISSOLVE};
use crate::shadows::static_map::window::Window;

/// `Layer` in `stagelight::character_shadows`.
#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
struct Layer {
    scale: [Vec4; 2],
    shift: [Vec4; 2],
    extents: [Vec4; 4],
}

#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
struct Uniform {
    /// x is the number of layers in use.
    used: Vec4,
    layers: [Layer; MOST_LAYERS],
}

/// A character that has a place in this view.
pub(super) struct Shadow {
    view: ViewSlot,
    /// Its parts of the feature's casters: the whole objects, and those that have begun to dissolve.
    casters: [Range<usize>; 2],
}

pub(super) fn declare(layout: Layout, lowering: &mut Lowering<'_>) {
    let layers = layout.count.div_ceil(layout.channels);
    let square = |side| TextureDesc::new(wgpu::TextureFormat::Rgba8Unorm).fixed(side, side).layers(layers as u32);
    let sharp = lowering.texture("character shadows", square(layout.side));
    // The blur leaves no detail that half the size cannot hold.
    let soft = lowering.texture("soft character shadows", square(layout.side / 2));
    for layer in 0..layers {
        let part = |texture: stagelight_graph::TextureRef| {
            if layers > 1 { texture.layer(layer as u32) } else { texture.into() }
        };
        let mut pass = PassDesc::new("CharacterShadows draw").color(part(sharp), Init::Clear([0.0; 4])).early();
        // Most characters that can dissolve are whole, and their outlines need none of its noise.
        let outline = GeometryDesc::new("SILHOUETTE");
        let geometries =
            [outline.clone().without_flag(DISSOLVE), outline].map(|desc| lowering.geometry(&mut pass, desc));
        let chooser =
            (layer == 0).then(|| Chooser { places: Places::new(layout.count), candidates: Vec::new(), fresh: true });
        lowering.add(pass, Silhouettes { layout, layer, chooser, geometries, draws: Vec::new() });
    }
    lowering.set_flag("CHARACTER_SHADOW_LAYERS", layers > 1);
    for layer in 0..layers {
        let target = if layers > 1 { soft.layer(layer as u32) } else { soft.into() };
        let mut pass = PassDesc::new("CharacterShadows blur").color(target, Init::Overwrite).early();
        let blur = DrawDesc::quad().shader("shaders/stagelight/character_shadow_blur.wesl").texture("source", sharp);
        let blur = blur
            .uniform("spacing", Vec4::splat(layout.softness / layout.side as f32))
            .uniform("layer", Vec4::splat(layer as f32));
        let draw = lowering.draw(&mut pass, blur);
        lowering.add(pass, Blur { layout, layer, draw });
    }
    lowering.publish("character_shadow_map", soft);
    lowering.set_flag("CHARACTER_SHADOW_MAP", true);
}

impl Body {
    /// The objects that cast its shadow, if a camera with these layers sees any of it.
    fn casters<'a>(&'a self, scene: &'a Scene, layers: u32) -> impl Iterator<Item = ObjectInfo> {
        let seen = move |object: &ObjectInfo| object.visible && object.layers & layers != 0;
        let is_seen = self.shown.iter().any(|id| scene.object(*id).is_ok_and(|object| seen(&object)));
        let stands_in = !self.stand_ins.is_empty();
        let objects =
            if stands_in { &self.stand_ins } else { &self.shown }.iter().filter_map(|id| scene.object(*id).ok());
        objects.filter(move |object| is_seen && object.visible && object.casts_shadows && (stands_in || seen(object)))
    }

    fn bounds(&self, frame: &Frame, space: &Affine3A) -> Aabb {
        let boxes = self
            .casters(&frame.scene, frame.query().layers)
            .map(|object| frame.scene.object_bounds(object.id.index() as u32));
        boxes.filter(|bounds| !bounds.is_empty()).fold(Aabb::EMPTY, |all, bounds| all.union(&bounds.transformed(space)))
    }
}

/// What one camera remembers.
struct Chooser {
    places: Places,
    candidates: Vec<Candidate>,
    fresh: bool,
}

impl Chooser {
    fn rank(&mut self, bodies: &[Body], frame: &Frame, layout: &Layout, to_light: Option<Vec3>) {
        self.candidates.clear();
        let frustum = frame.camera.frustum();
        for (index, body) in bodies.iter().enumerate() {
            let bounds = body.bounds(frame, &Affine3A::IDENTITY);
            let Some(to_light) = to_light.filter(|_| !bounds.is_empty()) else { continue };
            let (centre, radius) = (bounds.center(), bounds.radius());
            let ends = [centre, centre - to_light * radius * 2.0 * layout.reach];
            if frustum.planes().iter().all(|plane| ends.iter().any(|end| plane.dot(end.extend(1.0)) >= -radius)) {
                let distance =
                    if frame.camera.is_orthographic() { 1.0 } else { centre.distance(frame.camera.eye()).max(radius) };
                self.candidates.push(Candidate {
                    node: body.node,
                    priority: body.priority,
                    size: radius / distance,
                    body: index,
                });
            }
        }
        let at_once = std::mem::take(&mut self.fresh) || frame.is_settling() || layout.fade == 0.0;
        self.places.assign(&mut self.candidates, if at_once { 1.0 } else { frame.delta_time() / layout.fade });
    }

    /// Gives out the places, and fits a view to each holder.
    fn choose(&mut self, feature: &mut CharacterShadows, frame: &mut Frame, layout: &Layout) {
        let to_light = Sun::of(frame).filter(|sun| sun.shadows).map(|sun| sun.to_light);
        self.rank(&feature.bodies, frame, layout, to_light);
        let to_light_space = light_from_world(to_light.unwrap_or(Vec3::Y));
        let mut uniform = Uniform::default();
        feature.shadows.clear();
        feature.casters.clear();
        for (place, holder) in self.places.holders().iter().enumerate() {
            let shadow = holder.map(|holder| {
                let (body, first) = (&feature.bodies[holder.body], feature.casters.len());
                feature.casters.extend(body.casters(&frame.scene, frame.query().layers).map(|object| {
                    let coarsest = frame.scene.lod_levels(object.id).ok().and_then(|mut levels| levels.next_back()?.1);
                    Visible { object: object.id.index() as u32, batch: coarsest.unwrap_or(object.batch) }
                }));
                let is_whole = |caster: &Visible| dissolve::is_whole(&frame.scene, caster.object);
                feature.casters[first..].sort_unstable_by_key(|caster| !is_whole(caster));
                let middle = first + feature.casters[first..].partition_point(is_whole);
                let casters = [first..middle, middle..feature.casters.len()];
                let bounds = body.bounds(frame, &to_light_space);
                let window = Window::around(to_light_space, &bounds, (layout.softness + 4.0) / layout.side as f32);
                let ((scale, shift), channel) = (window.mapping(), place % layout.channels);
                let layer = &mut uniform.layers[place / layout.channels];
                for axis in 0..Vec2::AXES.len() {
                    (layer.scale[axis][channel], layer.shift[axis][channel]) = (scale[axis], shift[axis]);
                }
                let length = bounds.radius() * 2.0 * layout.reach;
                layer.extents[channel] = Vec4::new(bounds.max.z, length, holder.fade * layout.strength, 0.0);
                uniform.used.x = (place / layout.channels + 1) as f32;
                let mut view = window.viewpoint();
                view.extra[0] = Vec4::AXES[channel];
                Shadow { view: frame.push_view(&view, [layout.side; 2]), casters }
            });
            feature.shadows.push(shadow);
        }
        frame.write_uniform(feature.uniform, &uniform);
    }
}

fn in_layer<'a>(
    feature: &'a CharacterShadows,
    layout: &Layout,
    layer: usize,
) -> impl Iterator<Item = &'a Shadow> + use<'a> {
    feature.shadows.iter().skip(layer * layout.channels).take(layout.channels).flatten()
}

struct Silhouettes {
    layout: Layout,
    layer: usize,
    /// The first layer's pass chooses for all.
    chooser: Option<Chooser>,
    /// For each part of a shadow's casters.
    geometries: [Geometry; 2],
    draws: Vec<([Range<usize>; 2], ViewSlot)>,
}

impl Pass for Silhouettes {
    type Feature = CharacterShadows;

    /// An empty layer still counts as work, so that no number of shadows needs another plan or pipeline.
    fn plan(&mut self, feature: &mut CharacterShadows, frame: &mut Frame) -> bool {
        self.chooser.iter_mut().for_each(|chooser| chooser.choose(feature, frame, &self.layout));
        self.geometries.iter_mut().for_each(|geometry| geometry.begin(frame));
        self.draws.clear();
        for shadow in in_layer(feature, &self.layout, self.layer) {
            let batches = [0, 1].map(|part| {
                self.geometries[part].add_coarse(frame, &feature.casters[shadow.casters[part].clone()], Vec3::ZERO, 0.0)
            });
            self.draws.push((batches, shadow.view));
        }
        true
    }

    fn prepare(&mut self, _: &mut CharacterShadows, frame: &mut Frame, info: &PassInfo) {
        self.geometries.iter_mut().for_each(|geometry| geometry.prepare(frame, info));
    }

    fn render(
        &mut self,
        feature: &mut CharacterShadows,
        frame: &mut Frame,
        pass: &mut wgpu::RenderPass<'_>,
        _: &PassInfo,
    ) {
        for (batches, view) in &self.draws {
            for (geometry, batches) in self.geometries.iter().zip(batches) {
                geometry.record_range(pass, frame, batches.clone(), *view);
            }
        }
        [feature.views_drawn, feature.shadows_drawn]
            .into_iter()
            .for_each(|counter| frame.count(counter, Some(self.draws.len() as u64)));
    }
}

struct Blur {
    layout: Layout,
    layer: usize,
    draw: Draw,
}

impl Pass for Blur {
    type Feature = CharacterShadows;

    fn plan(&mut self, _: &mut CharacterShadows, frame: &mut Frame) -> bool {
        self.draw.plan(frame)
    }

    fn prepare(&mut self, _: &mut CharacterShadows, frame: &mut Frame, info: &PassInfo) {
        self.draw.prepare(frame, info);
    }

    fn render(
        &mut self,
        feature: &mut CharacterShadows,
        frame: &mut Frame,
        pass: &mut wgpu::RenderPass<'_>,
        _: &PassInfo,
    ) {
        if in_layer(feature, &self.layout, self.layer).next().is_some() {
            self.draw.cover(pass, frame);
        }
    }
}
