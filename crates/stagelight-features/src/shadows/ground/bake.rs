//! The shadows of scenery and grass. Scenery's depth is drawn from the sun and from above; then the lowest surface that
//! faces up, which is the ground, is drawn from above with many taps of both. The ground then needs one tap in a frame,
//! and whatever stands above it reads the sun's depth.

use glam::{Mat4, Vec3, Vec4};
use stagelight_core::{
    Frame, Geometry, GeometryDesc, Lowering, Pass, PassDesc, Registry, Resource, SharedId, ViewSlot, Viewpoint,
};
use stagelight_graph::{Init, PassInfo, TextureDesc};
use stagelight_scene::Aabb;
use stagelight_scene::render::Visible;
use wgpu::TextureFormat::{Depth16Unorm, Rgba16Float};

use super::{GroundShadows, light_axes, map_from_world, parallel_view};
use crate::common::ground::Area;

/// The most texels along a side of the sun's depth, of the ground's map, and those of the depth from above.
const SUN_SIDE: u32 = 2048;
const GROUND_SIDE: u32 = 1280;
const SKY_SIDE: u32 = 1024;

/// All that a bake depends on, besides the scenery.
#[derive(Clone, PartialEq)]
struct Inputs {
    to_light: Option<Vec3>,
    softness: f32,
    area: Option<Area>,
    grass: Option<Resource>,
}

/// The bake, which every camera shares. Its textures are zeros while there is none, which reads as no shadow.
#[derive(Default)]
pub(super) struct Baked {
    pub map_from_world: Mat4,
    pub area: Vec4,
    /// In metres: a texel of the sun's depth, the blur's radius, the lowest height, and the ground's thickness.
    pub scales: Vec4,
    /// The sun's depth, the ground's map and its depth buffer, and the grass's cover.
    names: [SharedId; 4],
    inputs: Option<Inputs>,
    /// One for each step, if the view being drawn bakes.
    views: Option<[Viewpoint; 3]>,
    casters: Vec<Visible>,
}

impl Baked {
    pub fn register(&mut self, registry: &mut Registry<'_>) {
        self.names = ["scenery_depth", "baked_shadows", "baked_depth", "grass_cover"].map(|name| registry.shared(name));
        ["sky_depth", "grass_cover_area"].into_iter().for_each(|name| _ = registry.shared(name));
    }

    pub fn forget(&mut self) {
        self.inputs = None;
    }

    pub fn lower(&self, lowering: &mut Lowering<'_>) {
        let sun = lowering.import("scenery from the sun", self.names[0], TextureDesc::new(Depth16Unorm));
        let ground = lowering.import("baked shadows", self.names[1], TextureDesc::new(Rgba16Float));
        let lowest = lowering.import("the ground's depth", self.names[2], TextureDesc::new(Depth16Unorm));
        let sky = lowering.texture("scenery from above", TextureDesc::new(Depth16Unorm).fixed(SKY_SIDE, SKY_SIDE));
        // Each bake has new textures. A clear would also happen in the frames that bake nothing.
        let steps = [
            (PassDesc::new("bake from the sun").depth(sun, Init::Keep), GeometryDesc::new("SHADOWMAP")),
            (PassDesc::new("bake from above").depth(sky, Init::Clear([0.0; 4])), GeometryDesc::new("SHADOWMAP")),
            (
                PassDesc::new("bake the ground").color(ground, Init::Keep).depth(lowest, Init::Keep),
                GeometryDesc::new("GROUND_BAKE").texture("scenery_depth", sun).texture("sky_depth", sky),
            ),
        ];
        for (step, (mut pass, desc)) in steps.into_iter().enumerate() {
            let geometry = lowering.geometry(&mut pass, desc.ignores_clock());
            lowering.add(pass.early(), Bake { step, geometry, view: ViewSlot::default() });
        }
        lowering.publish("scenery_depth", sun);
        lowering.publish("baked_shadows", ground);
    }

    fn allocate(&self, frame: &mut Frame, sun: [u32; 2], ground: [u32; 2]) {
        let textures = [(sun, Depth16Unorm), (ground, Rgba16Float), (ground, Depth16Unorm)];
        for (name, (size, format)) in self.names.into_iter().zip(textures) {
            let texture = frame.gpu.texture("baked shadows", size, format, wgpu::TextureUsages::RENDER_ATTACHMENT);
            frame.share(name, Some(Resource::Texture(texture)));
        }
    }

    /// Fits the views and the textures to the scenery. `None` if there is nothing to bake.
    fn begin(&mut self, frame: &mut Frame, scenery: &[Visible], inputs: &Inputs) -> Option<[Viewpoint; 3]> {
        let to_light = inputs.to_light?;
        let boxes = scenery.iter().map(|visible| frame.scene.object_bounds(visible.object));
        let whole = boxes.fold(Aabb::EMPTY, |whole, bounds| whole.union(&bounds));
        let whole =
            Some(whole.expanded(whole.radius() * 0.01)).filter(|_| !whole.is_empty() && whole.radius() > 1e-4)?;
        let area = inputs.area.unwrap_or(Area::under(&whole));
        let corner = |at: glam::Vec2, y| Vec3::new(at.x, y, at.y);
        let region = Aabb::new(corner(area.min, whole.min.y), corner(area.max, whole.max.y));
        self.casters.clear();
        self.casters.extend(scenery.iter().filter(|visible| frame.scene.object_info(visible.object).casts_shadows));

        let axes = light_axes(to_light);
        let mut lit = region.transformed(&axes.inverse());
        lit.max.z = lit.max.z.max(whole.transformed(&axes.inverse()).max.z);
        let (sun, lit) = (parallel_view(axes, &lit), Area::new(lit.min.truncate(), lit.max.truncate()));
        let blur = (inputs.softness * 2.0).min(region.radius() * 0.02);
        let ground_size = area.texels(2.0 / blur, GROUND_SIDE);
        let sun_size = lit.texels((2.0 / blur).max(1024.0 / lit.size().max_element()), SUN_SIDE);
        self.allocate(frame, sun_size, ground_size);

        let sky = parallel_view(light_axes(Vec3::Y), &region.transformed(&light_axes(Vec3::Y).inverse()));
        // The same, with the lowest surface counting as the nearest.
        let mut ground = sky;
        ground.clip_from_view =
            Mat4::from_translation(Vec3::Z) * Mat4::from_scale(Vec3::new(1.0, 1.0, -1.0)) * sky.clip_from_view;
        let occlusion_reach = (region.radius() * 0.08).min(1.2);
        ground.extra[0] = (occlusion_reach / area.size().extend(sky.far)).extend(0.0);
        ground.extra[1] = to_light.extend(0.0);

        let texel = |area: Area, size: [u32; 2]| (area.size() / glam::UVec2::from(size).as_vec2()).max_element();
        let thickness = texel(area, ground_size) + sky.far * 0.002;
        self.scales = Vec4::new(texel(lit, sun_size), blur, whole.min.y, thickness);
        (self.map_from_world, self.area) = (map_from_world(&sun), area.mapping());
        Some([sun, sky, ground])
    }
}

impl GroundShadows {
    /// Decides whether this view bakes.
    fn plan_bake(&mut self, frame: &mut Frame) {
        let (to_light, grass) = (self.to_light(frame), frame.shared(self.baked.names[3]).cloned());
        let to_light = to_light.filter(|_| self.painted.is_none());
        let inputs = Inputs { to_light, softness: self.softness(), area: self.bake_area, grass };
        let moved = self.scenery.changed(frame) && to_light.is_some();
        let baked = &mut self.baked;
        baked.views = None;
        if moved || baked.inputs.as_ref() != Some(&inputs) {
            baked.views = baked.begin(frame, &self.scenery.objects, &inputs);
            if baked.views.is_none() {
                baked.allocate(frame, [1; 2], [1; 2]);
                (baked.map_from_world, baked.scales) = (Mat4::ZERO, Vec4::ONE);
            }
            baked.inputs = Some(inputs);
        }
    }
}

/// From the sun, from above, or the ground itself.
struct Bake {
    step: usize,
    geometry: Geometry,
    view: ViewSlot,
}

impl Pass for Bake {
    type Feature = GroundShadows;

    fn plan(&mut self, shadows: &mut GroundShadows, frame: &mut Frame) -> bool {
        if self.step == 0 {
            shadows.plan_bake(frame);
        }
        let Some(views) = &shadows.baked.views else { return false };
        let objects = if self.step == 2 { &shadows.scenery.objects } else { &shadows.baked.casters };
        self.geometry.begin(frame);
        self.view = frame.push_view(&views[self.step], [SKY_SIDE; 2]);
        !self.geometry.add_coarse(frame, objects, Vec3::ZERO, 0.0).is_empty()
    }

    fn prepare(&mut self, _: &mut GroundShadows, frame: &mut Frame, info: &PassInfo) {
        self.geometry.prepare(frame, info);
    }

    fn render(&mut self, _: &mut GroundShadows, frame: &mut Frame, pass: &mut wgpu::RenderPass<'_>, _: &PassInfo) {
        self.geometry.record_range(pass, frame, 0..self.geometry.batches().len(), self.view);
    }
}
