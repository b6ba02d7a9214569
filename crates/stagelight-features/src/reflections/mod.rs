//! Flat mirrors, such as puddles and polished floors: the scene drawn again, smaller, from the other side.

mod mirror;

use std::ops::Range;

use stagelight_assets::Diagnostic;
use stagelight_assets::pipeline::{Command, DrawOrder};
use stagelight_core::{
    Feature, Flag, Frame, Geometry, GeometryDesc, Hook, Lowering, Pass, PassDesc, Registry, SharedId, ViewSlot,
};
use stagelight_graph::{Init, PassInfo, Size, TextureDesc};
use stagelight_scene::render::{CullQuery, Visible};

use crate::command_attributes::{class, number};
use crate::material_set::{MaterialSet, has_flag};
use mirror::Mirror;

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
}

impl Reflections {
    fn is_mirror(&self, frame: &Frame, object: Visible) -> bool {
        frame.scene.batches()[object.batch as usize].is_some_and(|batch| self.mirrors.contains(batch.material))
    }
}

impl Feature for Reflections {
    fn register(&mut self, registry: &mut Registry<'_>) {
        shaders!(registry, "reflections");
        self.in_use = registry.flag("HAS_MIRRORS");
        self.plane = registry.shared("mirror_plane");
        registry.shared("reflection");
        registry.hook(Hook::Ambient, 100, "MIRROR && REFLECTION", "stagelight::reflections::reflect_scene");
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
        let clear = Init::Clear([0.0; 4]);
        let mut pass =
            PassDesc::new("Reflections").color(color, clear).depth(depth, clear).sets_dynamic_state().early();
        let layers =
            [("FORWARD", DrawOrder::FrontToBack), ("TRANSLUCENT", DrawOrder::BackToFront)].map(|(context, order)| {
                let desc = GeometryDesc::new(context).class(class(command)).order(order);
                (lowering.geometry(&mut pass, desc.mirrored().flag("REFLECTED")), 0..0)
            });
        lowering.add(pass, Reflect { scale, layers, objects: Vec::new(), seen: None });
        lowering.publish("reflection", color);
        lowering.set_flag("REFLECTION", true);
        Ok(())
    }

    fn begin_frame(&mut self, frame: &mut Frame) {
        self.mirrors.update(frame, |material| has_flag(material, MIRROR));
        frame.set_flag(self.in_use, !self.mirrors.is_empty());
    }
}

struct Reflect {
    scale: f32,
    /// Opaque and blended objects, with this frame's batches.
    layers: [(Geometry, Range<usize>); 2],
    objects: Vec<Visible>,
    /// The mirrored view and its scissor, if a mirror is on screen.
    seen: Option<(ViewSlot, [u32; 4])>,
}

impl Pass for Reflect {
    type Feature = Reflections;

    /// It counts as work with no mirror on screen too, so that the first sight of one compiles nothing.
    fn plan(&mut self, feature: &mut Reflections, frame: &mut Frame) -> bool {
        self.layers.iter_mut().for_each(|(geometry, _)| geometry.begin(frame));
        self.objects.clear();
        self.objects.extend(frame.visible.iter().filter(|object| feature.is_mirror(frame, **object)));
        let mirror = Mirror::largest(frame, &self.objects);
        frame.write_uniform(feature.plane, &mirror.map(|mirror| mirror.plane).unwrap_or_default());
        self.seen = mirror.and_then(|mirror| {
            let (view, size) = (mirror.viewpoint(&frame.camera), Size::Relative(self.scale).resolve(frame.size()));
            let scissor = mirror.texels(size)?;
            let mut query = CullQuery { planes: mirror.frustum(&frame.camera), ..*frame.query() };
            // Coarser levels suit the smaller picture, and are remembered apart from the camera's.
            query.lod.iter_mut().for_each(|lod| {
                (lod.projection_scale, lod.key) = (lod.projection_scale * self.scale, lod.key ^ MIRROR_KEY)
            });
            frame.scene.cull(&query, &mut self.objects);
            self.objects.retain(|object| !feature.is_mirror(frame, *object) || !mirror.holds(frame, *object));
            // Ripples and the lack of anti-aliasing hide twice the usual error.
            self.layers
                .iter_mut()
                .for_each(|(geometry, batches)| *batches = geometry.add_seen(frame, &self.objects, &view, size[1] / 2));
            Some((frame.push_view(&view, size), scissor))
        });
        true
    }

    fn prepare(&mut self, _: &mut Reflections, frame: &mut Frame, info: &PassInfo) {
        self.layers.iter_mut().for_each(|(geometry, _)| geometry.prepare(frame, info));
    }

    fn render(&mut self, _: &mut Reflections, frame: &mut Frame, pass: &mut wgpu::RenderPass<'_>, _: &PassInfo) {
        let Some((view, [x, y, width, height])) = self.seen else { return };
        pass.set_scissor_rect(x, y, width, height);
        self.layers.iter().for_each(|(geometry, batches)| geometry.record_range(pass, frame, batches.clone(), view));
    }
}
