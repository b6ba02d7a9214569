//! The soft shadow that grounds a model in the studio.

use glam::{Mat4, Quat, Vec3, Vec4};
use stagelight_assets::Diagnostic;
use stagelight_assets::pipeline::Command;
use stagelight_core::{
    Draw, DrawDesc, Feature, Flag, Frame, Geometry, GeometryDesc, Lowering, Pass, PassDesc, Registry, Resource,
    SharedId, Topic, ViewSlot, Viewpoint,
};
use stagelight_graph::{Init, PassInfo, TextureDesc};
use stagelight_scene::render::{CullQuery, Visible};
use wgpu::TextureFormat::{Depth16Unorm, R8Unorm};

const SHADER: &str = "shaders/stagelight/studio_floor.wesl";
/// Texels along a side of the model's heights, and of the shadow.
const HEIGHTS_SIDE: u32 = 256;
const SHADOW_SIDE: u32 = 128;

/// An unseen floor that shows the scene's soft shadow on the studio's backdrop. It is drawn again only when a shadow
/// caster changes, and costs nothing under any other sky.
#[derive(Default)]
pub struct StudioFloor {
    /// Where the floor is along Y. With `None`, the default, there is none.
    pub height: Option<f32>,
    /// `STUDIO_FLOOR`, `SKY_STUDIO` and `PLAIN_BACKGROUND`.
    flags: [Flag; 3],
    place: SharedId,
    shadow: SharedId,
    /// The height that the shadow's texture holds the shadow for.
    drawn: Option<f32>,
    /// From below and from above, while this view draws the shadow.
    views: Option<[Viewpoint; 2]>,
    casters: Vec<Visible>,
}

impl Feature for StudioFloor {
    fn register(&mut self, registry: &mut Registry<'_>) {
        shaders!(registry, "studio_floor");
        self.flags = ["STUDIO_FLOOR", "SKY_STUDIO", "PLAIN_BACKGROUND"].map(|name| registry.flag(name));
        (self.place, self.shadow) = (registry.shared("floor_place"), registry.shared("floor_shadow"));
        registry.command("DrawSky", &[]);
    }

    fn lower(&mut self, _: &Command, lowering: &mut Lowering<'_>) -> Result<(), Diagnostic> {
        let [floor, studio, plain] = self.flags;
        if !lowering.frame_flag(floor) || !lowering.frame_flag(studio) || lowering.frame_flag(plain) {
            return Ok(());
        }
        let square = |format, side| TextureDesc::new(format).fixed(side, side);
        let mut occlusion = DrawDesc::quad().shader(SHADER).context("OCCLUSION");
        for (side, name) in ["underside", "topside"].into_iter().enumerate() {
            let depth = lowering.texture(name, square(Depth16Unorm, HEIGHTS_SIDE));
            let mut pass = PassDesc::new(format!("studio floor {name}")).depth(depth, Init::Clear([0.0; 4])).early();
            let geometry = lowering.geometry(&mut pass, GeometryDesc::new("SHADOWMAP").ignores_clock());
            lowering.add(pass, Heights { side, geometry, view: ViewSlot::default() });
            occlusion = occlusion.texture(name, depth);
        }
        let noisy = lowering.texture("studio floor occlusion", square(R8Unorm, SHADOW_SIDE));
        let shadow = lowering.import("studio floor", self.shadow, square(R8Unorm, SHADOW_SIDE));
        let blur = DrawDesc::quad().shader(SHADER).context("BLUR").texture("noisy", noisy);
        for (name, target, init, desc) in
            [("occlusion", noisy, Init::Clear([0.0; 4]), occlusion), ("blur", shadow, Init::Keep, blur)]
        {
            let mut pass = PassDesc::new(format!("studio floor {name}")).color(target, init).early();
            let draw = lowering.draw(&mut pass, desc);
            lowering.add(pass, Filter(draw));
        }
        lowering.explain(shadow, Topic::Shadows, "The contact shadow on the studio's floor.");
        lowering.publish("floor_shadow", shadow);
        Ok(())
    }

    fn begin_frame(&mut self, frame: &mut Frame) {
        self.height = self.height.filter(|height| height.is_finite());
        frame.set_flag(self.flags[0], self.height.is_some());
        if !frame.changes.caster_regions.is_empty() {
            self.drawn = None;
        }
    }

    fn forget_gpu(&mut self) {
        self.drawn = None;
    }
}

impl StudioFloor {
    /// Decides whether this view draws the shadow, and fits it to the scene.
    fn plan(&mut self, frame: &mut Frame) {
        self.views = None;
        let Some(height) = self.height.filter(|_| self.drawn != self.height) else { return };
        if frame.shared(self.shadow).is_none() {
            let usage = wgpu::TextureUsages::RENDER_ATTACHMENT;
            let texture = frame.gpu.texture("studio floor", [SHADOW_SIDE; 2], R8Unorm, usage);
            frame.share(self.shadow, Some(Resource::Texture(texture)));
        }
        frame.scene.cull(&CullQuery { casters_only: true, ..CullQuery::default() }, &mut self.casters);
        let bounds = self.casters.iter().map(|caster| frame.scene.object_bounds(caster.object));
        let bounds = bounds.reduce(|all, next| all.union(&next)).filter(|all| all.radius() > 0.0);
        let (centre, half) = bounds.map_or((Vec3::ZERO, Vec3::ONE), |all| (all.center(), all.half_extents()));
        let wide = half.x.max(half.z).max(half.y * 0.3);
        let tall = (centre.y + half.y - height).max(wide * 0.02);
        // The shadow reaches this far from what casts it.
        let reach = tall.min(wide * 2.0) * 0.8;
        let half_side = wide + reach;
        let centre = centre.with_y(height);
        frame.write_uniform(
            self.place,
            &[centre.extend(0.5 / half_side), Vec4::new(tall, reach, 0.0, 0.0) * 0.5 / half_side],
        );

        // Both ends have room, so that nothing on them is clipped. The shader has the same margin.
        let depth = tall * 1.02;
        let lens = Mat4::from_translation(Vec3::Z) * Mat4::from_scale(Vec3::new(half_side, half_side, depth).recip());
        let view = |turns: f32, rise: f32| {
            let facing = Quat::from_rotation_x(turns * std::f32::consts::TAU);
            Viewpoint::new(Mat4::from_rotation_translation(facing, centre + Vec3::Y * tall * rise), lens, 0.0, depth)
        };
        (self.views, self.drawn) = (Some([view(0.25, -0.01), view(-0.25, 1.01)]), self.height);
    }
}

struct Heights {
    side: usize,
    geometry: Geometry,
    view: ViewSlot,
}

impl Pass for Heights {
    type Feature = StudioFloor;

    fn plan(&mut self, floor: &mut StudioFloor, frame: &mut Frame) -> bool {
        if self.side == 0 {
            floor.plan(frame);
        }
        let Some(views) = &floor.views else { return false };
        let view = &views[self.side];
        self.geometry.begin(frame);
        self.geometry.add_coarse(frame, &floor.casters, view.eye(), 0.0);
        self.view = frame.push_view(view, [HEIGHTS_SIDE; 2]);
        true
    }

    fn prepare(&mut self, _: &mut StudioFloor, frame: &mut Frame, info: &PassInfo) {
        self.geometry.prepare(frame, info);
    }

    fn render(&mut self, _: &mut StudioFloor, frame: &mut Frame, pass: &mut wgpu::RenderPass<'_>, _: &PassInfo) {
        self.geometry.record_range(pass, frame, 0..self.geometry.batches().len(), self.view);
    }
}

struct Filter(Draw);

impl Pass for Filter {
    type Feature = StudioFloor;

    fn plan(&mut self, floor: &mut StudioFloor, frame: &mut Frame) -> bool {
        floor.views.is_some() && self.0.plan(frame)
    }

    fn prepare(&mut self, _: &mut StudioFloor, frame: &mut Frame, info: &PassInfo) {
        self.0.prepare(frame, info);
    }

    fn render(&mut self, _: &mut StudioFloor, frame: &mut Frame, pass: &mut wgpu::RenderPass<'_>, _: &PassInfo) {
        self.0.cover(pass, frame);
    }
}
