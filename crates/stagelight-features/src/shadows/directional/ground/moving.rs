//! The shadows of what moves: coverage and nearness to the light, drawn in every frame and blurred at half size.

use glam::{Vec2, Vec3};
use stagelight_core::{DrawDesc, Frame, Lowering, PassDesc, Topic};
use stagelight_graph::{Init, TextureDesc};
use stagelight_scene::render::{CullQuery, Visible};
use stagelight_scene::{Aabb, Frustum};

use super::GroundShadows;
use crate::common::roles::{Role, Roles};
use crate::shadows::casters;
use crate::shadows::directional::light_view::{LightSpace, LightView};
use crate::shadows::directional::passes::{Cover, DrawList, Reset, add_casters, add_quad};

/// Texels along a side of the map that casters are drawn to, and of the blurred one.
const SHARP_SIDE: u32 = 1024;
const SOFT_SIDE: u32 = 512;

/// How surfaces read the map of the view being drawn.
#[derive(Default)]
pub(super) struct Moving {
    /// `None` if nothing is drawn.
    pub view: Option<LightView>,
    /// The blur's standard deviation in uv, and the least nearness by which a caster shades a surface.
    pub blur: Vec2,
    pub bias: f32,
}

pub(super) fn lower(lowering: &mut Lowering<'_>) {
    let desc = |side| TextureDesc::new(wgpu::TextureFormat::Rg16Float).fixed(side, side);
    let mut map = lowering.texture("casters", desc(SHARP_SIDE));
    let pass = PassDesc::new("casters").color(map, Init::Clear([0.0; 4]));
    add_casters(lowering, pass, casters::geometry("GROUND_SHADOW"), Reset::Never, plan);
    for (name, context) in [("shadows across", "ACROSS"), ("moving shadows", "DOWN")] {
        let blurred = lowering.texture(name, desc(SOFT_SIDE));
        let quad = DrawDesc::quad().shader("shaders/stagelight/ground_shadow_blur.wesl").context(context);
        let plan = |shadows: &GroundShadows| shadows.moving.view.map_or(Cover::Skip, |_| Cover::All);
        let pass = PassDesc::new("blur").color(blurred, Init::Clear([0.0; 4]));
        add_quad(lowering, pass, quad.texture("sharp", map), plan);
        map = blurred;
    }
    lowering.explain(map, Topic::Shadows, "The blurred shadows of what moves, seen from above.");
    lowering.publish("moving_shadows", map);
}

fn plan(shadows: &mut GroundShadows, frame: &mut Frame, list: &mut DrawList) -> bool {
    shadows.moving.view = None;
    if let Some(to_light) = shadows.controls.to_sun(frame) {
        Roles::refresh(frame);
        let space = LightSpace::new(to_light, frame.camera.precise_eye());
        let world = casters::world_bounds(frame);
        let seen = gather(frame, Roles::get(frame), &space, &world, &mut list.casters);
        if !seen.is_empty() {
            let sigma = shadows.softness(frame).min(world.radius() * 0.015) * 0.75;
            let view = fit(&space, &seen, sigma);
            list.begin(frame);
            if list.add(frame, &view.viewpoint(), [SHARP_SIDE; 2], sigma / 2.0) {
                let blur = (sigma / view.size.truncate()).max(Vec2::splat(0.7 / SOFT_SIDE as f32));
                // A half float tells a thousand steps of nearness apart, and a byte a quarter of that.
                let step = if frame.gpu.capabilities().float_targets { 0.002 } else { 0.008 };
                shadows.moving = Moving { view: Some(view), blur, bias: sigma / view.size.z + step };
            }
        }
    }
    shadows.share_look(frame);
    shadows.moving.view.is_some()
}

/// Finds the casters whose shadows the camera may see, and returns the box round them in `space`.
fn gather(frame: &Frame, roles: &Roles, space: &LightSpace, world: &Aabb, found: &mut Vec<Visible>) -> Aabb {
    let (frustum, to_light) = (frame.query().planes, space.axes.z_axis.as_vec3());
    // A caster outside any other plane can still throw its shadow in.
    let planes = frustum.planes().iter().copied().filter(|plane| plane.truncate().dot(to_light) >= 0.0);
    casters::cull(frame, CullQuery { planes: Frustum::from_planes(planes), ..*frame.query() }, found);
    let mut seen = Aabb::EMPTY;
    found.retain(|caster| {
        if roles.of(caster.object) == Role::Scenery {
            return false;
        }
        let bounds = frame.scene.cull_bounds(caster.object);
        let thrown = to_light * ((bounds.max.y - world.min.y) / to_light.y.max(1e-3)).min(world.radius() * 2.0);
        let matters = frustum.intersects_aabb(&bounds.union(&Aabb::new(bounds.min - thrown, bounds.max - thrown)));
        if matters {
            seen = seen.union(&space.bounds(&frame.scene.object_bounds(caster.object)));
        }
        matters
    });
    seen
}

/// A view of `seen` with room for the blur. Its size goes in steps and its place in whole texels, so that shadows do
/// not shimmer as it follows the casters.
fn fit(space: &LightSpace, seen: &Aabb, sigma: f32) -> LightView {
    let (texels, extent) = (SOFT_SIDE as f32, seen.max - seen.min);
    // Nine taps cover a deviation of three texels with no gaps.
    let least = (sigma * texels / 3.0).max(extent.max_element() * 1e-4 + 1e-15);
    let size = (extent.truncate() * 1.04).max(Vec2::splat(least)).map(|side| ((side.log2() * 4.0).ceil() / 4.0).exp2());
    let margin = size.max_element() * 0.01;
    let view = space.view(seen.center().with_z(seen.min.z - margin), size.extend(extent.z + 2.0 * margin));
    view.snapped(Vec3::new(size.x, size.y, margin) / texels)
}
