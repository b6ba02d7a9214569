//! The shadows of what moves: coverage and nearness to the light, drawn in every frame and blurred at half size.

use glam::{Mat4, Vec2, Vec3, Vec4};
use stagelight_core::{Draw, DrawDesc, Frame, Geometry, GeometryDesc, Lowering, Pass, PassDesc, ViewSlot, Viewpoint};
use stagelight_graph::{Init, PassInfo, TextureDesc};
use stagelight_scene::render::{CullQuery, Visible};
use stagelight_scene::{Aabb, Frustum};

use super::{GroundShadows, light_axes, map_from_world, parallel_view};
use crate::common::ground::{Role, Roles};

/// Texels along a side of the map that casters are drawn to, and of the blurred one.
const SHARP_SIDE: u32 = 1024;
const SOFT_SIDE: u32 = 512;

/// How surfaces read the map of the view being drawn.
#[derive(Default)]
pub(super) struct Moving {
    pub map_from_world: Mat4,
    /// The blur's standard deviation in uv, and the least nearness by which a caster shades a surface.
    pub scales: Vec4,
    drawn: bool,
}

pub(super) fn lower(lowering: &mut Lowering<'_>) {
    let desc = |side| TextureDesc::new(wgpu::TextureFormat::Rg16Float).fixed(side, side);
    let mut map = lowering.texture("casters", desc(SHARP_SIDE));
    let mut pass = PassDesc::new("casters").color(map, Init::Clear([0.0; 4])).early();
    let geometry = lowering.geometry(&mut pass, GeometryDesc::new("GROUND_SHADOW"));
    lowering.add(pass, Casters { geometry, objects: Vec::new(), view: ViewSlot::default() });
    for (name, context) in [("shadows across", "ACROSS"), ("moving shadows", "DOWN")] {
        let blurred = lowering.texture(name, desc(SOFT_SIDE));
        let mut pass = PassDesc::new("blur").color(blurred, Init::Clear([0.0; 4])).early();
        let quad = DrawDesc::quad().shader("shaders/stagelight/ground_shadow_blur.wesl").context(context);
        let draw = lowering.draw(&mut pass, quad.texture("sharp", map));
        lowering.add(pass, Blur(draw));
        map = blurred;
    }
    lowering.publish("moving_shadows", map);
}

struct Casters {
    geometry: Geometry,
    objects: Vec<Visible>,
    view: ViewSlot,
}

impl Casters {
    /// Finds those whose shadows the camera may see, and returns the box round them along the light's axes.
    fn gather(&mut self, frame: &Frame, roles: &Roles, to_light: Vec3) -> Aabb {
        let (frustum, whole) = (frame.camera.frustum(), frame.scene.bounds());
        // A caster outside any other plane can still throw its shadow in.
        let planes = frustum.planes().iter().copied().filter(|plane| plane.truncate().dot(to_light) >= 0.0);
        let query = CullQuery { planes: Frustum::from_planes(planes), casters_only: true, ..*frame.query() };
        frame.scene.cull(&query, &mut self.objects);
        let (light_from_world, mut seen) = (light_axes(to_light).inverse(), Aabb::EMPTY);
        self.objects.retain(|caster| {
            if roles.of(caster.object) == Role::Scenery {
                return false;
            }
            let bounds = frame.scene.object_bounds(caster.object);
            let thrown = to_light * ((bounds.max.y - whole.min.y) / to_light.y.max(1e-3)).min(whole.radius() * 2.0);
            let matters = frustum.intersects_aabb(&bounds.union(&Aabb::new(bounds.min - thrown, bounds.max - thrown)));
            if matters {
                seen = seen.union(&bounds.transformed(&light_from_world));
            }
            matters
        });
        seen
    }
}

/// A view of `seen` with room for the blur, and that blur's standard deviation in uv. Its size goes in steps and its
/// corner in whole texels, so that shadows do not shimmer as it follows the casters.
fn fit(to_light: Vec3, seen: &Aabb, sigma: f32) -> (Viewpoint, Vec2) {
    let texels = SOFT_SIDE as f32;
    // Nine taps cover a deviation of three texels with no gaps.
    let needed = ((seen.max - seen.min).truncate() * 1.04).max(Vec2::splat((sigma * texels / 3.0).max(1e-4)));
    let size = needed.map(|side| ((side.log2() * 4.0).ceil() / 4.0).exp2());
    let corner = ((seen.center().truncate() - size / 2.0) / size * texels).round() * size / texels;
    let margin = size.max_element() * 0.01;
    let fitted = Aabb::new(corner.extend(seen.min.z - margin), (corner + size).extend(seen.max.z + margin));
    (parallel_view(light_axes(to_light), &fitted), (sigma / size).max(Vec2::splat(0.7 / texels)))
}

impl Pass for Casters {
    type Feature = GroundShadows;

    fn plan(&mut self, shadows: &mut GroundShadows, frame: &mut Frame) -> bool {
        shadows.moving.drawn = false;
        if let Some(to_light) = shadows.to_light(frame) {
            let seen = self.gather(frame, &shadows.scenery.roles, to_light);
            if !seen.is_empty() {
                let sigma = shadows.softness().min(frame.scene.bounds().radius() * 0.015) * 0.75;
                let (view, blur) = fit(to_light, &seen, sigma);
                self.geometry.begin(frame);
                let drawn = !self.geometry.add_coarse(frame, &self.objects, view.eye(), sigma / 2.0).is_empty();
                self.view = frame.push_view(&view, [SHARP_SIDE; 2]);
                // A half float tells a thousand steps of nearness apart.
                let scales = blur.extend(sigma / view.far + 0.002).extend(0.0);
                shadows.moving = Moving { map_from_world: map_from_world(&view), scales, drawn };
            }
        }
        shadows.share_look(frame);
        shadows.moving.drawn
    }

    fn prepare(&mut self, _: &mut GroundShadows, frame: &mut Frame, info: &PassInfo) {
        self.geometry.prepare(frame, info);
    }

    fn render(&mut self, _: &mut GroundShadows, frame: &mut Frame, pass: &mut wgpu::RenderPass<'_>, _: &PassInfo) {
        self.geometry.record_range(pass, frame, 0..self.geometry.batches().len(), self.view);
    }
}

struct Blur(Draw);

impl Pass for Blur {
    type Feature = GroundShadows;

    fn plan(&mut self, shadows: &mut GroundShadows, frame: &mut Frame) -> bool {
        shadows.moving.drawn && self.0.plan(frame)
    }

    fn prepare(&mut self, _: &mut GroundShadows, frame: &mut Frame, info: &PassInfo) {
        self.0.prepare(frame, info);
    }

    fn render(&mut self, _: &mut GroundShadows, frame: &mut Frame, pass: &mut wgpu::RenderPass<'_>, _: &PassInfo) {
        self.0.cover(pass, frame);
    }
}
