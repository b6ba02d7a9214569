//! The shadows of scenery and of ground cover. Scenery's depth is drawn from the sun and from above; then the lowest
//! surface that faces up, which is the ground, is drawn from above with many taps of both. The ground then needs one
//! tap in a frame, and whatever stands above it reads the sun's depth.

use glam::{UVec2, Vec3};
use stagelight_core::{Frame, GeometryDesc, Lowering, PassDesc, Registry, Resource, SharedId, Topic, Viewpoint};
use stagelight_graph::{Init, TextureDesc};
use stagelight_scene::render::Visible;
use stagelight_scene::{Aabb, ObjectId, Scene};
use wgpu::TextureFormat::{Depth16Unorm, Rgba16Float};

use super::GroundShadows;
use crate::common::area::{Area, GROUND_COVER};
use crate::shadows::casters;
use crate::shadows::directional::light_view::{LightSpace, LightView};
use crate::shadows::directional::passes::{DrawList, Reset, add_casters};

/// The most texels along a side of the sun's depth, of the ground's map, and those of the depth from above.
const SUN_SIDE: u32 = 2048;
const GROUND_SIDE: u32 = 1280;
const SKY_SIDE: u32 = 1024;

/// All that a bake depends on, besides the scenery.
#[derive(Clone, PartialEq)]
struct Inputs {
    to_light: Option<Vec3>,
    softness: f32,
    scale: f32,
    area: Option<Area>,
    cover: Option<Resource>,
}

/// The bake, which every camera shares. Its textures are zeros while there is none, which reads as no shadow.
#[derive(Default)]
pub(super) struct Baked {
    pub sun: Option<LightView>,
    pub area: Area,
    /// In metres: a texel of the sun's depth, the blur's radius, the lowest height, and the ground's thickness.
    pub texel: f32,
    pub blur: f32,
    pub lowest: f32,
    pub thickness: f32,
    /// The sun's depth, the ground's map and its depth buffer.
    textures: [SharedId; 3],
    cover: SharedId,
    inputs: Option<Inputs>,
    /// What the bake left out.
    skies: Vec<ObjectId>,
    /// One for each step, if the view being drawn bakes.
    views: Option<[Viewpoint; 3]>,
    objects: Vec<Visible>,
}

impl Baked {
    pub fn register(&mut self, registry: &mut Registry<'_>) {
        self.textures = ["scenery_depth", "baked_shadows", "baked_depth"].map(|name| registry.shared(name));
        [self.cover, _] = GROUND_COVER.map(|name| registry.shared(name));
        registry.shared("sky_depth");
    }

    pub fn forget(&mut self) {
        self.inputs = None;
    }

    pub fn lower(&self, lowering: &mut Lowering<'_>) {
        let sun = lowering.import("scenery from the sun", self.textures[0], TextureDesc::new(Depth16Unorm));
        let ground = lowering.import("baked shadows", self.textures[1], TextureDesc::new(Rgba16Float));
        let lowest = lowering.import("the ground's depth", self.textures[2], TextureDesc::new(Depth16Unorm));
        let sky = lowering.texture("scenery from above", TextureDesc::new(Depth16Unorm).fixed(SKY_SIDE, SKY_SIDE));
        // Each bake has new textures. A clear would also happen in the frames that bake nothing.
        let steps = [
            (PassDesc::new("bake from the sun").depth(sun, Init::Keep), casters::geometry("SHADOWMAP")),
            (PassDesc::new("bake from above").depth(sky, Init::Clear([0.0; 4])), GeometryDesc::new("SHADOWMAP")),
            (
                PassDesc::new("bake the ground").color(ground, Init::Keep).depth(lowest, Init::Keep),
                GeometryDesc::new("GROUND_BAKE").texture("scenery_depth", sun).texture("sky_depth", sky),
            ),
        ];
        for (step, (pass, geometry)) in steps.into_iter().enumerate() {
            let plan = move |shadows: &mut GroundShadows, frame: &mut Frame, list: &mut DrawList| {
                if step == 0 {
                    shadows.plan_bake(frame);
                }
                let Some(views) = &shadows.baked.views else { return false };
                list.casters.clone_from(&shadows.baked.objects);
                list.casters.retain(|found| step == 2 || frame.scene.object_info(found.object).casts_shadows);
                list.begin(frame);
                list.add(frame, &views[step], [SKY_SIDE; 2], 0.0)
            };
            add_casters(lowering, pass, geometry.ignores_clock(), Reset::Never, plan);
        }
        lowering.explain(sun, Topic::Shadows, "The scenery's depth from the sun, drawn when the scenery changes.");
        lowering.publish("scenery_depth", sun);
        lowering.explain(ground, Topic::Shadows, "The scenery's shadows on the ground, seen from above.");
        lowering.publish("baked_shadows", ground);
    }

    fn allocate(&self, frame: &mut Frame, sun: [u32; 2], ground: [u32; 2]) {
        let textures = [(sun, Depth16Unorm), (ground, Rgba16Float), (ground, Depth16Unorm)];
        for (name, (size, format)) in self.textures.into_iter().zip(textures) {
            let texture = frame.gpu.texture("baked shadows", size, format, wgpu::TextureUsages::RENDER_ATTACHMENT);
            frame.share(name, Some(Resource::Texture(texture)));
        }
    }

    /// Fits the views and the textures to the scenery. `None` if there is nothing to bake.
    fn begin(&mut self, frame: &mut Frame, inputs: &Inputs) -> Option<[Viewpoint; 3]> {
        let whole = casters::bounds_of(&frame.scene, &self.objects);
        let to_light = inputs.to_light.filter(|_| !whole.is_empty() && whole.radius() > 0.0)?;
        let area = inputs.area.unwrap_or_else(|| shaded_area(&frame.scene, &self.objects, &whole, to_light));
        let corner = |at: glam::Vec2, y| Vec3::new(at.x, y, at.y);
        let region = Aabb::new(corner(area.min, whole.min.y), corner(area.max, whole.max.y));
        let region = region.expanded(region.radius() * 0.01);
        let area = Area::under(&region);

        let [sun, sky] = [to_light, Vec3::Y].map(|to_light| {
            let space = LightSpace::new(to_light, region.center().as_dvec3());
            let mut bounds = space.bounds(&region);
            bounds.max.z = bounds.max.z.max(space.bounds(&whole).max.z);
            space.view_of(&bounds, 0.0)
        });
        self.blur = (inputs.softness * 2.0).min(region.radius() * 0.02);
        let lit = Area::centered(sun.size.truncate());
        let ground_size = area.texels(2.0 / self.blur, GROUND_SIDE);
        let sun_size = lit.texels((2.0 / self.blur).max(1024.0 / lit.size().max_element()), SUN_SIDE);
        self.allocate(frame, sun_size, ground_size);

        let texel = |area: Area, size: [u32; 2]| (area.size() / UVec2::from(size).as_vec2()).max_element();
        let height_step = if frame.gpu.capabilities().float_targets { 0.002 } else { 1.0 / 64.0 };
        (self.texel, self.thickness) = (texel(lit, sun_size), texel(area, ground_size) + sky.size.z * height_step);
        (self.sun, self.area, self.lowest) = (Some(sun), area, region.min.y);
        let mut ground = sky.reversed_viewpoint();
        let occlusion_reach = (region.radius() * 0.08).min(1.2 * inputs.scale);
        ground.extra[0] = (occlusion_reach / sky.size).extend(0.0);
        Some([sun.viewpoint(), sky.viewpoint(), ground])
    }
}

/// All of the scenery or, if that is mostly a flat backdrop under the rest, just where the rest can shade it.
fn shaded_area(scene: &Scene, objects: &[Visible], whole: &Aabb, to_light: Vec3) -> Area {
    let boxes = objects.iter().map(|found| (found.object, scene.object_bounds(found.object)));
    let is_wide =
        |bounds: &Aabb| bounds.radius() > whole.radius() * 0.5 && bounds.half_extents().y < bounds.radius() * 0.01;
    let floor = boxes.clone().filter(|(_, bounds)| is_wide(bounds)).map(|(_, bounds)| bounds.max.y).reduce(f32::min);
    let casting = boxes.filter(|(object, bounds)| {
        scene.object_info(*object).casts_shadows && !(is_wide(bounds) && Some(bounds.max.y) == floor)
    });
    let rest = casting.fold(Aabb::EMPTY, |all, (_, bounds)| all.union(&bounds));
    let thrown = to_light * (rest.max.y - whole.min.y) / to_light.y.max(1e-3);
    let shaded = rest.union(&Aabb::new(rest.min - thrown, rest.max - thrown)).expanded(rest.radius() * 0.2);
    Area::under(if !rest.is_empty() && shaded.radius() * 4.0 < whole.radius() { &shaded } else { whole })
}

impl GroundShadows {
    /// Decides whether this view bakes.
    fn plan_bake(&mut self, frame: &mut Frame) {
        let to_light = self.controls.to_sun(frame).filter(|_| self.painted.is_none());
        let (scale, cover) = (casters::world_scale(frame), frame.shared(self.baked.cover).cloned());
        let inputs = Inputs { to_light, softness: self.softness(frame), scale, area: self.bake_area, cover };
        let baked = &mut self.baked;
        let moved = self.scenery.changed(frame) || baked.skies != casters::skies(frame);
        baked.views = None;
        if (moved && to_light.is_some()) || baked.inputs.as_ref() != Some(&inputs) {
            casters::skies(frame).clone_into(&mut baked.skies);
            baked.objects.clone_from(&self.scenery.objects);
            baked.objects.retain(|found| !casters::is_sky(frame, found.object));
            baked.views = baked.begin(frame, &inputs);
            if baked.views.is_none() {
                baked.allocate(frame, [1; 2], [1; 2]);
                (baked.sun, baked.texel, baked.thickness) = (None, 1.0, 1.0);
            }
            baked.inputs = Some(inputs);
        }
    }
}
