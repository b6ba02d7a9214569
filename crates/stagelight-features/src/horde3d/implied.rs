//! The commands that a light loop implies. Horde3D's loops prepare each light themselves, and we do that for all
//! lights at once, where it costs least.

use stagelight_assets::pipeline::{Attribute, BufferIndex, Command, CommandKind, Stage};
use stagelight_core::Lowering;

use super::FUSED;

/// The only values that the stock model reads for ambient light and not for direct light.
const AMBIENT_NAMES: [&str; 2] = ["ambientMap", "envMap"];

/// A command that will run: its stage's index and its own.
type At = (usize, usize);

/// A command that will run, and the state that it finds.
struct Step<'a> {
    at: At,
    kind: &'a CommandKind,
    link: Option<&'a str>,
    target: &'a str,
    /// The target that is bound as `gbuf0`.
    gbuffer: Option<&'a str>,
    binds_depth: bool,
}

fn steps(stages: &[Stage]) -> Vec<Step<'_>> {
    let (mut steps, mut target, mut gbuffer, mut binds_depth) = (Vec::new(), "", None, false);
    for (index, stage) in stages.iter().enumerate().filter(|(_, stage)| stage.enabled) {
        for (at, Command { kind, .. }) in stage.commands.iter().enumerate() {
            steps.push(Step { at: (index, at), kind, link: stage.link.as_deref(), target, gbuffer, binds_depth });
            match kind {
                CommandKind::SwitchTarget(id) => (target, gbuffer, binds_depth) = (id, None, false),
                CommandKind::UnbindBuffers => (gbuffer, binds_depth) = (None, false),
                CommandKind::BindBuffer { sampler, source, .. } if sampler == "gbuf0" => {
                    gbuffer = Some(source.as_str())
                }
                CommandKind::BindBuffer { sampler, .. } => binds_depth |= sampler == "depthBuf",
                _ => {}
            }
        }
    }
    steps
}

fn is_loop(kind: &CommandKind) -> bool {
    matches!(kind, CommandKind::ForwardLightLoop { .. } | CommandKind::DeferredLightLoop { .. })
}

fn casts_shadows(kind: &CommandKind) -> bool {
    use CommandKind::{DeferredLightLoop, ForwardLightLoop};
    matches!(kind, ForwardLightLoop { shadows: true, .. } | DeferredLightLoop { shadows: true, .. })
}

fn custom(name: &str, attributes: &[(&str, &str)]) -> CommandKind {
    let attributes = attributes.iter().map(|(name, value)| Attribute::new(*name, *value)).collect();
    CommandKind::Custom { name: name.into(), attributes }
}

pub(super) fn has_loop(stages: &[Stage]) -> bool {
    stages.iter().filter(|stage| stage.enabled).flat_map(|stage| &stage.commands).any(|command| is_loop(&command.kind))
}

/// Whether it is one of our own pipelines, or built on one, and so asks for none of the contexts that GLSL has.
pub(super) fn is_stock(stages: &[Stage]) -> bool {
    let kinds = || stages.iter().flat_map(|stage| &stage.commands).map(|command| &command.kind);
    kinds().any(|kind| matches!(kind, CommandKind::Custom { name, .. } if name == "PrepareLights"))
        && !kinds().any(|kind| {
            is_loop(kind) || matches!(kind, CommandKind::DrawGeometry { context, .. } if context == "AMBIENT")
        })
}

/// `plain` says that every light is drawn alike.
pub(super) fn add(stages: &mut [Stage], lowering: &mut Lowering<'_>, plain: bool) {
    let steps = steps(stages);
    let Some(first) = steps.iter().position(|step| is_loop(step.kind)) else { return };
    let optimize = lowering.frame().settings.find("optimize").is_ok_and(|id| lowering.setting(id) == "on");
    // A glTF scene may have hundreds of lights, which are best culled by the depth that the ambient draw leaves.
    let may_fuse = plain && optimize && lowering.frame().scene.gamma_space();
    let fused: Vec<At> = steps
        .windows(2)
        .filter(|pair| may_fuse && fuses(&pair[0], &pair[1], lowering))
        .map(|pair| pair[0].at)
        .collect();

    let before_first = first.checked_sub(1).map(|at| steps[at].at).filter(|at| fused.contains(at));
    let with_depth = before_first.is_none().then(|| after_surfaces(&steps, first)).flatten();
    let prepared_at = before_first.unwrap_or(steps[with_depth.unwrap_or(first)].at);
    let lacks = |name: &str| {
        let mut commands = stages.iter().flat_map(|stage| &stage.commands);
        lowering.has_command(name)
            && !commands.any(|command| matches!(&command.kind, CommandKind::Custom { name: own, .. } if own == name))
    };
    let mut added = Vec::new();
    if lacks("SunShadows") && steps.iter().any(|step| casts_shadows(step.kind)) {
        added.push((prepared_at, custom("SunShadows", &[])));
    }
    if lacks("PrepareLights") {
        added.push((prepared_at, prepare_lights(&steps, with_depth)));
    }
    added.extend(fused.iter().map(|at| (*at, custom("SetFlag", &[("name", FUSED)]))));
    for step in steps.iter().filter(|step| matches!(step.kind, CommandKind::DeferredLightLoop { .. })) {
        let source = step.gbuffer.filter(|_| !step.binds_depth).map(String::from);
        let buffer = Some(BufferIndex::Depth);
        added.extend(
            source.map(|source| (step.at, CommandKind::BindBuffer { sampler: "depthBuf".into(), source, buffer })),
        );
    }

    added.sort_by_key(|(at, _)| *at);
    for ((stage, at), kind) in added.into_iter().rev() {
        let mut command = Command::new(kind);
        command.place = stages[stage].commands[at].place.clone();
        stages[stage].commands.insert(at, command);
    }
}

/// Whether an ambient draw can do the work of the loop that follows it, and give the same picture.
fn fuses(draw: &Step, lights: &Step, lowering: &mut Lowering<'_>) -> bool {
    let (
        CommandKind::DrawGeometry { context: drawn, class, .. },
        CommandKind::ForwardLightLoop { context, class: lit, shadows: true, .. },
    ) = (draw.kind, lights.kind)
    else {
        return false;
    };
    let mut is_for_ambient = |link: &str| {
        let frame = lowering.frame();
        frame.load_material(link).ok().and_then(|id| frame.scene.material(id).ok()).is_some_and(|material| {
            let names_fit = material.textures.iter().all(|(name, _)| AMBIENT_NAMES.contains(&name.as_str()));
            names_fit && material.uniforms.is_empty() && material.link.is_none()
        })
    };
    drawn == "AMBIENT"
        && ["", "LIGHTING"].contains(&context.as_str())
        && class == lit
        && (draw.link == lights.link || draw.link.into_iter().chain(lights.link).all(&mut is_for_ambient))
}

/// The step before which the current target's depth holds the surfaces that the loop at `first` shades.
fn after_surfaces(steps: &[Step], first: usize) -> Option<usize> {
    if !matches!(steps[first].kind, CommandKind::DeferredLightLoop { .. }) {
        return Some(first);
    }
    let at = steps[..=first].iter().rposition(|step| Some(step.target) == steps[first].gbuffer)?;
    // Lights that one G-buffer has no use for may be needed by another.
    let mut later = steps[first + 1..].iter();
    later.all(|step| !matches!(step.kind, CommandKind::DeferredLightLoop { .. })).then_some(at)
}

/// `<PrepareLights>` for the place before the step `at`, with what is known of the depth there.
fn prepare_lights(steps: &[Step], at: Option<usize>) -> CommandKind {
    let Some(at) = at else { return custom("PrepareLights", &[("occlusion", "false")]) };
    match at.checked_sub(1).map(|before| steps[before].kind) {
        Some(CommandKind::DrawGeometry { context, class, .. }) => {
            custom("PrepareLights", &[("context", context), ("class", &class.0)])
        }
        _ => custom("PrepareLights", &[]),
    }
}
