//! What Horde3D's pipelines and materials expect: its stock shaders, and its two light loops.

mod forward;
mod groups;
mod implied;

use stagelight_assets::pipeline::{Command, CommandKind, Stage};
use stagelight_assets::{Diagnostic, Place};
use stagelight_core::{DrawDesc, Feature, Frame, GeometryDesc, Lowering, Registry};
use stagelight_scene::render::Change;

use forward::ForwardLights;
use groups::{Groups, Share};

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

/// Stand-ins for Horde3D's `model`, `skybox`, `deferredLighting` and `postHDR` shaders, the context `ATTRIBPASS` of
/// every surface shader, and the commands `<DoForwardLightLoop/>` and `<DoDeferredLightLoop/>`.
#[derive(Default)]
pub struct Horde3d {
    groups: Groups,
    /// Whether any pipeline has a light loop.
    loops: bool,
    /// Whether the host has been told that its GLSL is not used.
    warned: bool,
}

impl Feature for Horde3d {
    fn register(&mut self, registry: &mut Registry<'_>) {
        stand_ins!(
            registry,
            "attributes",
            "groups",
            "lighting",
            "model" for "shaders/model.shader",
            "skybox" for "shaders/skybox.shader",
            "deferred_lighting" for DEFERRED_SHADER,
            "post_hdr" for "shaders/postHDR.shader",
        );
        registry.surface_contexts("shaders/stagelight/horde3d/attributes.wesl");
        registry.command("DoForwardLightLoop", &[]);
        registry.command("DoDeferredLightLoop", &[]);
        self.groups.register(registry);
        let point = stagelight_core::Hook::Custom(&crate::lighting::lights::LIGHT_SHARE);
        registry.hook(point, 0, "LIGHT_GROUP", "stagelight::horde3d::groups::keep_group");
    }

    fn amend(&mut self, stages: &mut [Stage], lowering: &mut Lowering<'_>) {
        if implied::has_loop(stages) {
            self.loops = true;
            self.groups.refresh(lowering.frame());
            implied::add(stages, lowering, self.groups.are_plain());
        }
    }

    fn lower(&mut self, command: &Command, lowering: &mut Lowering<'_>) -> Result<(), Diagnostic> {
        match &command.kind {
            CommandKind::ForwardLightLoop { context, class, order, shadows } => {
                for share in self.groups.forward(context) {
                    let desc = GeometryDesc::new(&share.context).class(class.clone()).order(*order);
                    let desc = if *shadows { desc } else { desc.without_flag("RECEIVES_SHADOWS") };
                    ForwardLights::add(lowering, desc, &share);
                }
                lowering.set_flag(FUSED, false);
            }
            CommandKind::DeferredLightLoop { context, shadows } => {
                for share in self.groups.deferred(context).iter() {
                    add_deferred(lowering, share, *shadows);
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn begin_frame(&mut self, frame: &mut Frame) {
        if !self.warned && frame.changes.materials.iter().any(|(_, change)| *change != Change::Values) {
            self.warned = warn_of_unused_glsl(frame);
        }
    }

    fn begin_view(&mut self, frame: &mut Frame) {
        if self.loops {
            self.groups.refresh(frame);
        }
    }

    fn forget_gpu(&mut self) {
        self.groups.forget_gpu();
    }
}

fn add_deferred(lowering: &mut Lowering<'_>, share: &Share, shadows: bool) {
    let mut desc = DrawDesc::quad().context(&share.context).uniform("light_group", share.pattern);
    desc = share.flags.iter().chain(shadows.then_some(&"RECEIVES_SHADOWS")).fold(desc, |desc, flag| desc.flag(*flag));
    let scene = &lowering.frame().scene;
    if share.material.is_none_or(|id| scene.material(id).is_ok_and(|material| material.shader.is_none())) {
        desc = desc.shader(DEFERRED_SHADER);
    }
    lowering.quad(share.material.into_iter().fold(desc, |desc, material| desc.material(material).link(material)));
}

/// Gives one warning for all of the content's own stock shaders. False if it has none.
fn warn_of_unused_glsl(frame: &mut Frame) -> bool {
    let mut named: Vec<&str> = frame.scene.materials().filter_map(|(_, material)| material.shader.as_deref()).collect();
    named.retain(|shader| frame.is_shader_replaced(shader));
    named.sort_unstable();
    named.dedup();
    let files: Vec<_> = named.iter().filter_map(|shader| Some(frame.content().find(shader).ok()?.name)).collect();
    let Some(first) = files.first() else { return false };
    let message = format!("Stagelight's own shaders are used in place of the GLSL in {}", files.join(", "));
    let problem = Diagnostic::warning("replaced-shader", message).at(Place::file(first.clone()));
    frame.report(problem.help("if you changed them, port the changes to a .wesl file; see docs/horde3d.md"));
    true
}
