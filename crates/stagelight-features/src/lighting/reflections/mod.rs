//! Flat mirrors, such as puddles and polished floors: the scene drawn again, smaller, from the other side.

mod mirror;
mod windows;

use std::ops::Range;

use smallvec::SmallVec;
use stagelight_assets::Diagnostic;
use stagelight_assets::pipeline::{Command, DrawOrder};
use stagelight_core::{
    Draw, DrawDesc, Feature, Flag, Frame, Geometry, GeometryDesc, Hook, Lowering, Pass, PassDesc, Registry, SettingId,
    SharedId, Topic, ViewSlot,
};
use stagelight_graph::{Init, PassInfo, Size, TextureDesc};
use stagelight_scene::render::{CullQuery, Visible};

use crate::common::attributes::{class, number};
use crate::common::material_set::{MaterialSet, has_flag};
use mirror::Mirror;
use windows::MOST_WINDOWS;

/// The material flag of a flat surface that reflects the scene.
pub const MIRROR: &str = "MIRROR";

/// Flipped in a camera's key, it gives its mirrors a memory of levels that the first eight cameras do not use.
const MIRROR_KEY: u32 = 8;
/// The shader has it too.
const MOST_PLANES: usize = 4;

/// The command `<Reflections/>`, after which materials with the flag [`MIRROR`] reflect the scene as well as the sky.
///
/// A view has up to four planes: those of the mirrors which are largest on screen. Every mirror that lies in one reflects.
#[derive(Default)]
pub struct Reflections {
    mirrors: MaterialSet,
    in_use: Flag,
    /// Set once a view has had more than one plane.
    has_several: Flag,
    uniform: SharedId,
    optimize: SettingId,
    // The rest is of the view being drawn.
    planes: SmallVec<[Mirror; MOST_PLANES]>,
    seen: Vec<Visible>,
    unplaced: Vec<Visible>,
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
        (self.uniform, self.has_several) = (registry.shared("mirror_planes"), registry.flag("SEVERAL_MIRRORS"));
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
        let planes = if lowering.frame_flag(self.has_several) { MOST_PLANES } else { 1 };
        let desc = |format| TextureDesc::new(format).scale(scale);
        let color = desc(wgpu::TextureFormat::Rgba16Float);
        let color = lowering.texture("reflection", if planes > 1 { color.layers(planes as u32) } else { color });
        for plane in 0..planes {
            let depth = lowering.texture("reflection depth", desc(wgpu::TextureFormat::Depth32Float));
            let part = if planes > 1 { color.layer(plane as u32) } else { color.into() };
            // The depth starts at the near plane, where it hides everything outside the windows.
            let [empty, shut] = [0.0, 1.0].map(|value| Init::Clear([value; 4]));
            let mut pass = PassDesc::new("Reflections").color(part, empty).depth(depth, shut).early();
            let open = DrawDesc::vertices(wgpu::PrimitiveTopology::TriangleList, []).context("OPEN");
            let open = lowering.draw(&mut pass, open.shader("shaders/stagelight/reflection_windows.wesl"));
            let layers =
                [("FORWARD", DrawOrder::Batched), ("TRANSLUCENT", DrawOrder::BackToFront)].map(|(context, order)| {
                    let desc = GeometryDesc::new(context).class(class(command)).order(order);
                    (lowering.geometry(&mut pass, desc.mirrored().flag("REFLECTED")), 0..0)
                });
            lowering.add(pass, Reflect { plane, scale, open, layers, objects: Vec::new(), seen: None });
        }
        lowering.explain(
            color,
            Topic::IndirectLight,
            "Planar reflections: the scene, seen in the first mirror's plane.",
        );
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

    fn begin_view(&mut self, frame: &mut Frame) {
        if self.mirrors.is_empty() {
            return;
        }
        let mut seen = std::mem::take(&mut self.seen);
        seen.clear();
        seen.extend(frame.visible.iter().filter(|object| self.is_mirror(frame, **object)));
        self.unplaced.clone_from(&seen);
        self.seen = seen;
        self.planes.clear();
        let mut rows = [glam::Vec4::W * 1e30; MOST_PLANES + 1];
        while self.planes.len() < MOST_PLANES
            && let Some(mirror) = Mirror::largest(frame, &self.unplaced)
        {
            self.unplaced.retain(|object| !mirror.holds(frame, *object));
            (rows[self.planes.len()], rows[MOST_PLANES].x) = (mirror.plane, mirror.tolerance);
            self.planes.push(mirror);
        }
        frame.write_uniform(self.uniform, &rows);
        if self.planes.len() > 1 {
            frame.set_flag(self.has_several, true);
        }
    }
}

struct Reflect {
    /// Which of the view's it draws.
    plane: usize,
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

    /// The first counts as work with no mirror on screen too, so that the first sight of one compiles nothing.
    fn plan(&mut self, feature: &mut Reflections, frame: &mut Frame) -> bool {
        let mirror = feature.planes.get(self.plane).copied();
        if mirror.is_none() && self.plane > 0 {
            return false;
        }
        for (geometry, _) in &mut self.layers {
            geometry.begin(frame);
        }
        self.open.plan(frame);
        self.seen = mirror.map(|mirror| {
            let (mut view, size) = (mirror.viewpoint(&frame.camera), Size::Relative(self.scale).resolve(frame.size()));
            let most = if frame.settings.is_on(feature.optimize) { MOST_WINDOWS } else { 1 };
            let windows = mirror.windows(frame, &feature.seen, size, most);
            view.extra = windows.packed();
            let mut query = CullQuery { planes: mirror.frustum(&frame.camera, windows.whole()), ..*frame.query() };
            // Coarser levels suit the smaller picture, and are remembered apart from the camera's.
            for lod in query.lod.iter_mut() {
                (lod.projection_scale, lod.key) = (lod.projection_scale * self.scale, lod.key ^ MIRROR_KEY)
            }
            frame.scene.cull(&query, &mut self.objects);
            self.objects.retain(|object| !feature.is_mirror(frame, *object) || !mirror.holds(frame, *object));
            let frusta: SmallVec<[_; MOST_WINDOWS]> =
                windows.each().map(|window| mirror.frustum(&frame.camera, window)).collect();
            if frusta.len() != 1 {
                self.objects.retain(|object| {
                    let bounds = frame.scene.cull_bounds(object.object);
                    frusta.iter().any(|frustum| frustum.intersects_aabb(&bounds))
                });
            }
            // Ripples and the lack of anti-aliasing hide twice the usual error.
            for (geometry, batches) in &mut self.layers {
                *batches = geometry.add_seen(frame, &self.objects, &view, size[1] / 2);
            }
            let slot = frame.push_view(&view, size);
            self.open.set_view(slot);
            slot
        });
        true
    }

    fn prepare(&mut self, _: &mut Reflections, frame: &mut Frame, info: &PassInfo) {
        self.open.prepare(frame, info);
        for (geometry, _) in &mut self.layers {
            geometry.prepare(frame, info);
        }
    }

    fn render(&mut self, _: &mut Reflections, frame: &mut Frame, pass: &mut wgpu::RenderPass<'_>, _: &PassInfo) {
        let Some(view) = self.seen else { return };
        self.open.bind(pass, |pass| {
            pass.draw(0..6 * MOST_WINDOWS as u32, 0..1);
            frame.count_draws(1, 2 * MOST_WINDOWS as u64);
        });
        for (geometry, batches) in &self.layers {
            geometry.record_range(pass, frame, batches.clone(), view);
        }
    }
}
