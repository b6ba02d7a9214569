//! One draw of a forward light loop.

use glam::{Vec3, Vec4};
use stagelight_core::{Frame, Geometry, GeometryDesc, Lowering, Pass};
use stagelight_graph::PassInfo;
use stagelight_scene::render::Visible;

use super::Horde3d;
use super::groups::Share;

/// With more lights than this, testing each object against them costs more than the draws that it saves.
const MOST_TESTED: usize = 8;

/// Adds one group's light to the visible objects that it can reach.
pub(super) struct ForwardLights {
    geometry: Geometry,
    pattern: Vec4,
    /// Centres and radii.
    spheres: Vec<(Vec3, f32)>,
    reached: Vec<Visible>,
}

impl ForwardLights {
    pub fn add(lowering: &mut Lowering<'_>, desc: GeometryDesc, share: &Share) {
        if lowering.target_buffer(stagelight_assets::pipeline::BufferIndex::Color(0)).is_none() {
            return;
        }
        let desc = share.flags.iter().fold(desc.uniform("light_group", share.pattern), |desc, flag| desc.flag(*flag));
        let mut pass = lowering.on_target(&format!("DoForwardLightLoop {}", share.context));
        let geometry = lowering.geometry(&mut pass, share.material.into_iter().fold(desc, GeometryDesc::link));
        lowering.add(pass, Self { geometry, pattern: share.pattern, spheres: Vec::new(), reached: Vec::new() });
    }
}

impl Pass for ForwardLights {
    type Feature = Horde3d;

    fn plan(&mut self, feature: &mut Horde3d, frame: &mut Frame) -> bool {
        self.geometry.begin(frame);
        if !self.geometry.can_draw() {
            return false;
        }
        let lights = frame.scene.lights().filter(|(id, ..)| feature.groups.holds(self.pattern, *id));
        let spheres = lights.map(|(_, light, world, _)| {
            let bounded = light.kind != stagelight_assets::LightKind::Directional;
            (world.translation.into(), light.range.filter(|_| bounded).unwrap_or(f32::INFINITY))
        });
        self.spheres.clear();
        self.spheres.extend(spheres.take(MOST_TESTED + 1));
        // With no lights there may be the studio's sun.
        let everywhere = self.spheres.len() > MOST_TESTED || frame.scene.light_count() == 0;
        self.reached.clear();
        self.reached.extend(frame.visible.iter().filter(|object| {
            let bounds = frame.scene.cull_bounds(object.object);
            let reaches =
                |(centre, radius): &(Vec3, f32)| centre.max(bounds.min).min(bounds.max).distance(*centre) <= *radius;
            everywhere || self.spheres.iter().any(reaches)
        }));
        !self.geometry.add(frame, &self.reached).is_empty()
    }

    fn prepare(&mut self, _: &mut Horde3d, frame: &mut Frame, info: &PassInfo) {
        self.geometry.prepare(frame, info);
    }

    fn render(&mut self, _: &mut Horde3d, frame: &mut Frame, pass: &mut wgpu::RenderPass<'_>, _: &PassInfo) {
        self.geometry.record(pass, frame);
    }
}
