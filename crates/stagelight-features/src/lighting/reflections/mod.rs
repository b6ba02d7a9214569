//! Flat mirrors, such as puddles and polished floors: the scene drawn again, smaller, from the other side.

mod mirror;
mod windows;

use std::ops::Range;

use smallvec::SmallVec;
use stagelight_assets::Diagnostic;
use stagelight_assets::pipeline::{Command, DrawOrder};
use stagelight_core::{
    Draw, DrawDesc, Feature, Flag, Frame, Geometry, GeometryDesc, Hook, Lowering, Pass, PassDesc, Registry, SettingId,
    SharedId, ViewSlot,
};
use stagelight_graph::{Init, PassInfo, Size, TextureDesc};
use stagelight_scene::render::{CullQuery, Visible};

use crate::common::attributes::{class, number};
use crate::common::material_set::{MaterialSet, has_flag};
use mirror::Mirror;
use windows::MOST_WINDOWS;

/// The material flag of a flat surface that reflects the scene.
pub const MIRROR: &str = "MIRROR";

/// Flipped in a camera's key, it gives its mirror a memory of levels that the first eight cameras do not use.
const MIRROR_KEY: u32 = 8;

/// The command `<Reflections/>`, after which materials with the flag [`MIRROR`] reflect the scene as well as the sky.
///
/// A view has one plane: that of the mirror which is largest on screen. Every mirror that lies in it reflects.
#[derive(Default)]
pub struct Reflections {
    mirrors: MaterialSet,
    in_use: Flag,
    plane: SharedId,
    optimize: SettingId,
}

impl Reflections {
    fn is_mirror(&self, frame: &Frame, object: Visible) -> bool {
        frame.scene.batches()[object.batch as usize].is_some_and(|batch| self.mirrors.contains(batch.material))
    }
}

impl Feature for Reflections {
    fn register(&mut self, registry: &mut Registry<'_>) {
        shaders!(registry, "reflections", "reflection_windows");
        self.optimize = registry.find_setting("optimize").unwrap_or_default();
        self.in_use = registry.flag("HAS_MIRRORS");
        self.plane = registry.shared("mirror_plane");
        registry.shared("reflection");
        registry.hook(Hook::Ambient, 100, "MIRROR && REFLECTION", "stagelight::reflections::reflect_scene");
        registry.imply(MIRROR, "PER_PIXEL_AMBIENT");
        registry.command("Reflections", &["scale", "class"]);
    }

    fn lower(&mut self, command: &Command, lowering: &mut Lowering<'_>) -> Result<(), Diagnostic> {
        let scale = number(command, lowering, "scale", 0.5, 0.05..=1.0);
        if !lowering.in_use(self.in_use) || lowering.has_flag("REFLECTION") {
            return Ok(());
        }
        let color = lowering.texture("reflection", TextureDesc::new(wgpu::TextureFormat::Rgba16Float).scale(scale));
        let depth =
            lowering.texture("reflection depth", TextureDesc::new(wgpu::TextureFormat::Depth32Float).scale(scale));
        // The depth starts at the near plane, where it hides everything outside the windows.
        let [empty, shut] = [0.0, 1.0].map(|value| Init::Clear([value; 4]));
        let mut pass = PassDesc::new("Reflections").color(color, empty).depth(depth, shut).early();
        let open = DrawDesc::vertices(wgpu::PrimitiveTopology::TriangleList, []).context("OPEN");
        let open = lowering.draw(&mut pass, open.shader("shaders/stagelight/reflection_windows.wesl"));
        let layers =
            [("FORWARD", DrawOrder::FrontToBack), ("TRANSLUCENT", DrawOrder::BackToFront)].map(|(context, order)| {
                let desc = GeometryDesc::new(context).class(class(command)).order(order);
                (lowering.geometry(&mut pass, desc.mirrored().flag("REFLECTED")), 0..0)
            });
        lowering.add(pass, Reflect { scale, open, layers, objects: Vec::new(), seen: None });
        lowering.publish("reflection", color);
        lowering.set_flag("REFLECTION", true);
        Ok(())
    }

    fn begin_frame(&mut self, frame: &mut Frame) {
        self.mirrors.update(frame, |material| has_flag(material, MIRROR));
        frame.set_flag(self.in_use, !self.mirrors.is_empty());
        if !self.mirrors.is_empty() {
            frame.needs_command("Reflections", "mirrors");
        }
    }
}

struct Reflect {
    scale: f32,
    open: Draw,
    /// Opaque and blended objects, with this frame's batches.
    layers: [(Geometry, Range<usize>); 2],
    objects: Vec<Visible>,
    /// The mirrored view, if a mirror is on screen.
    seen: Option<ViewSlot>,
}

impl Pass for Reflect {
    type Feature = Reflections;

    /// It counts as work with no mirror on screen too, so that the first sight of one compiles nothing.
    fn plan(&mut self, feature: &mut Reflections, frame: &mut Frame) -> bool {
        self.layers.iter_mut().for_each(|(geometry, _)| geometry.begin(frame));
        self.open.plan(frame);
        self.objects.clear();
        self.objects.extend(frame.visible.iter().filter(|object| feature.is_mirror(frame, **object)));
        let mirror = Mirror::largest(frame, &self.objects);
        frame.write_uniform(
            feature.plane,
            &mirror.map(|mirror| [mirror.plane, glam::Vec4::splat(mirror.tolerance)]).unwrap_or_default(),
        );
        self.seen = mirror.map(|mirror| {
            let (mut view, size) = (mirror.viewpoint(&frame.camera), Size::Relative(self.scale).resolve(frame.size()));
            let most = if frame.settings.is_on(feature.optimize) { MOST_WINDOWS } else { 1 };
            let windows = mirror.windows(frame, &self.objects, size, most);
            view.extra = windows.packed();
            let mut query = CullQuery { planes: mirror.frustum(&frame.camera, windows.whole()), ..*frame.query() };
            // Coarser levels suit the smaller picture, and are remembered apart from the camera's.
            query.lod.iter_mut().for_each(|lod| {
                (lod.projection_scale, lod.key) = (lod.projection_scale * self.scale, lod.key ^ MIRROR_KEY)
            });
            frame.scene.cull(&query, &mut self.objects);
            self.objects.retain(|object| !feature.is_mirror(frame, *object) || !mirror.holds(frame, *object));
            let frusta: SmallVec<[_; MOST_WINDOWS]> =
                windows.each().map(|window| mirror.frustum(&frame.camera, window)).collect();
            self.objects.retain(|object| {
                let bounds = frame.scene.cull_bounds(object.object);
                frusta.iter().any(|frustum| frustum.intersects_aabb(&bounds))
            });
            // Ripples and the lack of anti-aliasing hide twice the usual error.
            self.layers
                .iter_mut()
                .for_each(|(geometry, batches)| *batches = geometry.add_seen(frame, &self.objects, &view, size[1] / 2));
            let slot = frame.push_view(&view, size);
            self.open.set_view(slot);
            slot
        });
        true
    }

    fn prepare(&mut self, _: &mut Reflections, frame: &mut Frame, info: &PassInfo) {
        self.open.prepare(frame, info);
        self.layers.iter_mut().for_each(|(geometry, _)| geometry.prepare(frame, info));
    }

    fn render(&mut self, _: &mut Reflections, frame: &mut Frame, pass: &mut wgpu::RenderPass<'_>, _: &PassInfo) {
        let Some(view) = self.seen else { return };
        self.open.bind(pass, |pass| {
            pass.draw(0..6 * MOST_WINDOWS as u32, 0..1);
            frame.count_draws(1, 2 * MOST_WINDOWS as u64);
        });
        self.layers.iter().for_each(|(geometry, batches)| geometry.record_range(pass, frame, batches.clone(), view));
    }
}
