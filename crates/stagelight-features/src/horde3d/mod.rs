//! What Horde3D's pipelines and materials expect: its GLSL, stand-ins for its stock shaders, and its two light loops.

mod forward;
mod glsl;
mod groups;
mod implied;
mod instance_data;
mod lamps;
mod turns;

use glam::Vec4;
use stagelight_assets::Diagnostic;
use stagelight_assets::pipeline::{ClassFilter, Command, CommandKind, DrawOrder, Stage};
use stagelight_core::{
    DrawDesc, Feature, Flag, Frame, GeometryDesc, GeometryPass, Lowering, Registry, Setting, SettingId,
};
use stagelight_scene::render::Change;
use stagelight_scene::{Material, MaterialId, NodeId, Scene, SceneError};

use forward::ForwardLights;
pub use glsl::Glsl;
use groups::{Groups, Share};
use instance_data::InstanceData;

/// Registers each file under `shaders/stagelight/horde3d/`, and as the stand-in for a shader of Horde3D's.
macro_rules! stand_ins {
    ($registry:expr, $($name:literal $(for $original:expr)?),+ $(,)?) => {$({
        let path = concat!("shaders/stagelight/horde3d/", $name, ".wesl");
        $registry.file(path, include_bytes!(concat!($name, ".wesl")).as_slice());
        $($registry.replace_shader($original, path);)?
    })+};
}

const DEFERRED_SHADER: &str = "shaders/deferredLighting.shader";
/// While it is set, a shader may add the lights in `AMBIENT` and omit `LIGHTING`.
const FUSED: &str = "AMBIENT_WITH_LIGHTS";

/// Runs `.shader` files, and stands in for Horde3D's `model`, `skybox`, `terrain`, `deferredLighting` and `postHDR` where
/// they are absent. It adds the context `ATTRIBPASS` to every surface shader, and the commands `<DoForwardLightLoop/>`
/// and `<DoDeferredLightLoop/>`.
#[derive(Default)]
pub struct Horde3d {
    groups: Groups,
    instance_data: InstanceData,
    /// Whether any pipeline draws lights by group.
    loops: bool,
    /// Whether the pipeline that is being lowered is a stock one.
    is_stock: bool,
    /// Set, with the flag, from when a material first runs GLSL.
    runs_glsl: bool,
    uses_glsl: Flag,
    /// Since the last frame. A shader's file may then have appeared.
    has_reloaded: bool,
    shadow_size: SettingId,
}

impl Horde3d {
    /// Sets what GLSL reads as `customInstData`, for every object on a node or below it. The first two vectors are
    /// those of [`Scene::set_custom`].
    pub fn set_custom_inst_data(
        &mut self,
        scene: &mut Scene,
        node: NodeId,
        values: [Vec4; 4],
    ) -> Result<(), SceneError> {
        self.instance_data.set(scene, node, values)
    }

    /// The side of a shadow map for GLSL, if the loop has shadows.
    fn map_side(&self, lowering: &mut Lowering<'_>, shadows: bool) -> Option<u32> {
        let most = lowering.frame().gpu.capabilities().max_texture_side;
        let casts = shadows && crate::shadows::are_on(lowering);
        casts.then(|| (lowering.setting(self.shadow_size).parse::<f32>().unwrap_or(1024.0) as u32 & !1).min(most))
    }

    fn add_forward_glsl(
        &self,
        lowering: &mut Lowering<'_>,
        context: &str,
        class: &ClassFilter,
        order: DrawOrder,
        shadows: bool,
    ) {
        let side = self.map_side(lowering, shadows);
        for turn in self.groups.turns(context).into_iter().chain(self.is_stock.then(Groups::outer_turn)) {
            turns::add_forward(
                lowering,
                &GeometryDesc::new(&turn.context).class(class.clone()).order(order),
                &turn,
                side,
            );
        }
    }

    /// Draws GLSL in a stock pipeline, as Horde3D's forward one would.
    fn add_to_stock(&self, lowering: &mut Lowering<'_>, class: &ClassFilter, order: DrawOrder) {
        let desc = GeometryDesc::new("AMBIENT").class(class.clone()).order(order).only(is_drawn_as_glsl);
        let mut pass = lowering.on_target("DrawGeometry AMBIENT");
        let geometry = lowering.geometry(&mut pass, desc.flag("STOCK_PIPELINE"));
        lowering.add(pass, GeometryPass(geometry));
        self.add_forward_glsl(lowering, "", class, order, true);
    }

    fn add_deferred(&mut self, lowering: &mut Lowering<'_>, context: &str, shadows: bool) {
        for share in self.groups.deferred(context) {
            if !runs_glsl(lowering.frame(), share.material) {
                add_deferred_quad(lowering, &share, shadows);
            }
        }
        for turn in self.groups.turns(context) {
            if let Some(material) = turn.volume.filter(|material| runs_glsl(lowering.frame(), *material)) {
                let desc = with_light_shader(
                    DrawDesc::vertices(wgpu::PrimitiveTopology::TriangleList, []),
                    lowering.frame(),
                    material,
                );
                let side = self.map_side(lowering, shadows);
                turns::add_deferred(lowering, &desc, &turn, side);
            }
        }
    }
}

impl Feature for Horde3d {
    fn register(&mut self, registry: &mut Registry<'_>) {
        stand_ins!(
            registry,
            "attributes",
            "engine",
            "groups",
            "lighting",
            "range_shadows",
            "vertices",
            "model" for "shaders/model.shader",
            "skybox" for "shaders/skybox.shader",
            "terrain" for "shaders/terrain.shader",
            "deferred_lighting" for DEFERRED_SHADER,
            "post_hdr" for "shaders/postHDR.shader",
        );
        registry.front_end(Glsl);
        registry.surface_contexts("shaders/stagelight/horde3d/attributes.wesl");
        registry.surface_contexts("shaders/stagelight/horde3d/range_shadows.wesl");
        for name in ["DoForwardLightLoop", "DoDeferredLightLoop", "DrawGeometry"] {
            registry.command(name, &[]);
        }
        #[cfg(feature = "moba")]
        registry.command("DrawStaticGeometry", &[]);
        let about = "Texels along each side of a shadow map that Horde3D's GLSL reads.";
        self.shadow_size = registry.setting(Setting::number("glsl_shadow_size", "1024", 128.0..=8192.0, about));
        self.uses_glsl = registry.flag("USES_GLSL");
        self.groups.register(registry);
        self.instance_data.register(registry);
        let point = stagelight_core::Hook::Custom(&crate::lighting::lights::LIGHT_SHARE);
        registry.hook(point, 0, "LIGHT_GROUP", "stagelight::horde3d::groups::keep_group");
    }

    fn amend(&mut self, stages: &mut [Stage], lowering: &mut Lowering<'_>) {
        let (has_loop, uses_glsl) = (implied::has_loop(stages), lowering.frame_flag(self.uses_glsl));
        self.is_stock = uses_glsl && implied::is_stock(stages);
        if has_loop || self.is_stock {
            self.loops = true;
            self.runs_glsl |= has_loop && lowering.frame().is_foreign_shader(DEFERRED_SHADER);
            self.groups.refresh(lowering.frame(), self.runs_glsl);
            implied::add(stages, lowering, self.groups.are_plain());
        }
    }

    fn lower(&mut self, command: &Command, lowering: &mut Lowering<'_>) -> Result<(), Diagnostic> {
        match &command.kind {
            CommandKind::ForwardLightLoop { context, class, order, shadows } => {
                for share in self.groups.forward(context) {
                    let desc = GeometryDesc::new(&share.context).class(class.clone()).order(*order);
                    let desc = if *shadows { desc } else { desc.without_flag("RECEIVES_SHADOWS") };
                    ForwardLights::add(lowering, desc.only(|frame, material| !frame.is_foreign(material)), &share);
                }
                lowering.set_flag(FUSED, false);
                if lowering.frame_flag(self.uses_glsl) {
                    self.add_forward_glsl(lowering, context, class, *order, *shadows);
                }
            }
            CommandKind::DeferredLightLoop { context, shadows } => self.add_deferred(lowering, context, *shadows),
            CommandKind::DrawGeometry { context, class, order, .. }
                if self.is_stock && ["FORWARD", "FORWARD_ONLY"].contains(&context.as_str()) =>
            {
                self.add_to_stock(lowering, class, *order);
            }
            #[cfg(feature = "moba")]
            CommandKind::Custom { .. } if self.is_stock => {
                self.add_to_stock(lowering, &crate::common::attributes::class(command), DrawOrder::default());
            }
            _ => {}
        }
        Ok(())
    }

    fn begin_frame(&mut self, frame: &mut Frame) {
        self.instance_data.upload(frame);
        #[cfg(not(feature = "world"))]
        if frame.scene.attachments::<stagelight_assets::Horde3dTerrain>().next().is_some() {
            frame.report(Diagnostic::error("unsupported", "a <Terrain> needs the Cargo feature `world`"));
        }
        let changed = frame.changes.materials.iter().filter(|(_, change)| *change != Change::Values).map(|(id, _)| *id);
        let mut unseen: Vec<MaterialId> = changed.collect();
        if std::mem::take(&mut self.has_reloaded) {
            unseen.extend(frame.scene.materials().map(|(id, _)| id));
        }
        if unseen.into_iter().any(|material| frame.is_foreign(material)) {
            self.runs_glsl = true;
            frame.set_flag(self.uses_glsl, true);
        }
    }

    fn begin_view(&mut self, frame: &mut Frame) {
        if self.loops {
            self.groups.refresh(frame, self.runs_glsl);
        }
        if self.runs_glsl {
            self.groups.find_outer_sun(frame);
        }
    }

    fn reload(&mut self, _: &[std::path::PathBuf], _: &mut Frame) -> Result<(), stagelight_assets::Diagnostics> {
        self.has_reloaded = true;
        Ok(())
    }

    fn forget_gpu(&mut self) {
        self.groups.forget_gpu();
        self.instance_data.forget_gpu();
    }
}

/// For a stock pipeline. A game's own contexts mean nothing to it, so a material that has only those is told.
fn is_drawn_as_glsl(frame: &mut Frame, material: MaterialId) -> bool {
    let Some(contexts) = frame.foreign_contexts(material) else { return false };
    if !contexts.iter().any(|context| context == "AMBIENT")
        && let Ok(Material { name, .. }) = frame.scene.material(material)
    {
        let message = format!("a stock pipeline draws GLSL with the context AMBIENT, which {name} lacks");
        let help = format!("draw it through the game's own pipeline, which knows {}", contexts.join(", "));
        frame.report(Diagnostic::warning("unknown-context", message).help(help));
    }
    true
}

fn names_shader(frame: &Frame, material: Option<MaterialId>) -> bool {
    material.is_some_and(|id| frame.scene.material(id).is_ok_and(|material| material.shader.is_some()))
}

/// Whether a deferred loop draws a light of this material with GLSL.
fn runs_glsl(frame: &mut Frame, material: Option<MaterialId>) -> bool {
    match material.filter(|_| names_shader(frame, material)) {
        Some(material) => frame.is_foreign(material),
        None => frame.is_foreign_shader(DEFERRED_SHADER),
    }
}

fn with_light_shader(desc: DrawDesc, frame: &Frame, material: Option<MaterialId>) -> DrawDesc {
    let desc = if names_shader(frame, material) { desc } else { desc.shader(DEFERRED_SHADER) };
    material.into_iter().fold(desc, |desc, material| desc.material(material).link(material))
}

fn add_deferred_quad(lowering: &mut Lowering<'_>, share: &Share, shadows: bool) {
    let mut desc = DrawDesc::quad().context(&share.context).uniform("light_group", share.pattern);
    desc = share.flags.iter().chain(shadows.then_some(&"RECEIVES_SHADOWS")).fold(desc, |desc, flag| desc.flag(*flag));
    let desc = with_light_shader(desc, lowering.frame(), share.material);
    lowering.quad(desc);
}
