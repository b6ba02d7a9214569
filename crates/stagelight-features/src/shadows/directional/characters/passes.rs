//! For each layer, one pass that draws its characters and one that blurs them.

use bytemuck::{Pod, Zeroable};
use glam::{Vec3, Vec4};
use stagelight_core::{DrawDesc, Frame, Lowering, PassDesc, Topic, Viewpoint};
use stagelight_graph::{Init, TextureDesc};
use stagelight_scene::render::{ObjectInfo, Visible};
use stagelight_scene::{Aabb, Scene};

use super::places::{Candidate, Channels};
use super::{Body, CharacterShadows, Layout, MOST_LAYERS, skinned_bodies};
use crate::common::anchor::{anchor, rounding_error};
use crate::shading::dissolve::{self, DISSOLVE};
use crate::shadows::casters;
use crate::shadows::directional::light_view::LightSpace;
use crate::shadows::directional::passes::{Cover, DrawList, Reset, add_casters, add_quad};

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
    view: Viewpoint,
    /// An index into the feature's bodies.
    body: usize,
}

pub(super) fn declare(layout: Layout, lowering: &mut Lowering<'_>) {
    let layers = layout.count.div_ceil(layout.channels);
    let square = |side| TextureDesc::new(wgpu::TextureFormat::Rgba8Unorm).fixed(side, side);
    // The blur leaves no detail that half the size cannot hold.
    let soft = lowering.texture("soft character shadows", square(layout.side / 2).layers(layers as u32));
    // The first pass chooses for all.
    let mut chooser = Some(Chooser { places: Channels::new(layout.count), candidates: Vec::new(), fresh: true });
    for layer in 0..layers {
        let sharp = lowering.texture("character shadows", square(layout.side));
        // Most characters that can dissolve are whole, and their outlines need none of its noise.
        let outline = casters::geometry("SILHOUETTE");
        let parts =
            [(true, outline.clone().without_flag(DISSOLVE), Init::Clear([0.0; 4])), (false, outline, Init::Keep)];
        for (whole, geometry, init) in parts {
            let mut chooser = chooser.take();
            let plan = move |feature: &mut CharacterShadows, frame: &mut Frame, list: &mut DrawList| {
                if let Some(chooser) = &mut chooser {
                    chooser.choose(feature, frame, &layout);
                }
                list.begin(frame);
                for shadow in in_layer(feature, &layout, layer) {
                    list.casters.clear();
                    for object in feature.bodies[shadow.body].casters(&frame.scene, frame.query().layers) {
                        let coarsest =
                            frame.scene.lod_levels(object.id).ok().and_then(|mut levels| levels.next_back()?.1);
                        let (object, batch) = (object.id.index() as u32, coarsest.unwrap_or(object.batch));
                        if dissolve::is_whole(&frame.scene, object) == whole {
                            list.casters.push(Visible { object, batch });
                        }
                    }
                    list.add(frame, &shadow.view, [layout.side; 2], 0.0);
                }
                // An empty layer still counts as work, so that no number of shadows needs another plan or pipeline.
                true
            };
            let pass = PassDesc::new("CharacterShadows draw").color(sharp, init);
            add_casters(lowering, pass, geometry, Reset::Never, plan);
        }
        let target = if layers > 1 { soft.layer(layer as u32) } else { soft.into() };
        let blur = DrawDesc::quad().shader("shaders/stagelight/character_shadow_blur.wesl").texture("source", sharp);
        let blur = blur.uniform("spacing", Vec4::splat(layout.softness / layout.side as f32));
        let plan = move |feature: &CharacterShadows| {
            in_layer(feature, &layout, layer).next().map_or(Cover::Idle, |_| Cover::All)
        };
        add_quad(lowering, PassDesc::new("CharacterShadows blur").color(target, Init::Overwrite), blur, plan);
    }
    lowering.explain(soft, Topic::Shadows, "Characters' blurred shadows, one in each channel.");
    lowering.publish("character_shadow_map", soft);
    lowering.set_flag("CHARACTER_SHADOW_LAYERS", layers > 1);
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

    /// The box round its casters' boxes, each of which has been through `moved`.
    fn bounds(&self, frame: &Frame, moved: impl Fn(&Aabb) -> Aabb) -> Aabb {
        let objects = self.casters(&frame.scene, frame.query().layers);
        objects.fold(Aabb::EMPTY, |all, object| all.union(&moved(&frame.scene.object_bounds(object.id.index() as u32))))
    }
}

/// What one camera remembers.
struct Chooser {
    places: Channels,
    candidates: Vec<Candidate>,
    fresh: bool,
}

impl Chooser {
    fn rank(&mut self, bodies: &[Body], frame: &Frame, layout: &Layout, to_light: Option<Vec3>) {
        self.candidates.clear();
        let (frustum, slack) = (frame.query().planes, rounding_error(frame.camera.precise_eye()));
        for (index, body) in bodies.iter().enumerate() {
            let bounds = body.bounds(frame, |bounds| *bounds);
            let Some(to_light) = to_light.filter(|_| !bounds.is_empty()) else { continue };
            let (centre, radius) = (bounds.center(), bounds.radius());
            let ends = [centre, centre - to_light * radius * 2.0 * layout.reach];
            if frustum.planes().iter().all(|plane| ends.iter().any(|end| plane.dot(end.extend(1.0)) >= -radius - slack))
            {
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
        // Skins are listed only here, so that a pipeline which does not guess never visits every object.
        if feature.bodies.is_empty() {
            feature.bodies = skinned_bodies(&frame.scene);
        }
        let (to_light, anchor) = (feature.controls.to_sun(frame), anchor(frame));
        self.rank(&feature.bodies, frame, layout, to_light);
        let space = LightSpace::new(to_light.unwrap_or(Vec3::Y), anchor);
        let mut uniform = Uniform::default();
        feature.shadows.clear();
        for (place, holder) in self.places.holders().iter().enumerate() {
            let shadow = holder.map(|holder| {
                let bounds = feature.bodies[holder.body].bounds(frame, |bounds| space.bounds(bounds));
                let view = space.view_of(&bounds, (layout.softness + 4.0) / layout.side as f32);
                let ([scale, shift], channel) = (view.mapping(anchor), place % layout.channels);
                let layer = &mut uniform.layers[place / layout.channels];
                for axis in 0..2 {
                    (layer.scale[axis][channel], layer.shift[axis][channel]) = (scale[axis], shift[axis]);
                }
                let length = bounds.radius() * 2.0 * layout.reach;
                layer.extents[channel] = Vec4::new(bounds.max.z, length, holder.fade * layout.strength, 0.0);
                uniform.used.x = (place / layout.channels + 1) as f32;
                let mut view = view.viewpoint();
                view.extra[0] = Vec4::AXES[channel];
                Shadow { view, body: holder.body }
            });
            feature.shadows.push(shadow);
        }
        frame.write_uniform(feature.uniform, &uniform);
        for counter in [feature.controls.views_drawn, feature.shadows_drawn] {
            frame.count(counter, Some(feature.shadows.iter().flatten().count() as u64));
        }
    }
}

fn in_layer<'a>(
    feature: &'a CharacterShadows,
    layout: &Layout,
    layer: usize,
) -> impl Iterator<Item = &'a Shadow> + use<'a> {
    feature.shadows.iter().skip(layer * layout.channels).take(layout.channels).flatten()
}
