//! `check`: the problems of a pipeline, scene, material or shader, and a pipeline's plan, with no GPU.

use std::path::Path;

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use stagelight::graph::Plan;
use stagelight::{Camera, Error, Material, PipelineId, Renderer, Transform, View};
use stagelight_viewer::framing::own_camera;

use crate::args::CheckArgs;
use crate::{report, settings};

pub fn run(args: &CheckArgs) -> Result<()> {
    args.frame.check_roots()?;
    let mut renderer = settings::dry_renderer(args.frame.tier()?)?;
    renderer.edit_content(|content| args.frame.add_roots(content));
    let plan = plan(&mut renderer, args);
    let found = renderer.take_diagnostics();
    if !found.is_empty() {
        report::say(format_args!("{found}\n"));
    }
    let (plan, name) = (plan?, args.pipeline.display());
    ensure!(!found.has_errors(), "{name} has errors");
    report::result(match (args.json, Kind::of(&args.pipeline)) {
        (true, _) => to_json(&plan).to_string(),
        (false, Kind::Material | Kind::Shader) => format!("{name} has no errors"),
        (false, _) => plan.to_string().trim_end().into(),
    })?;
    ensure!(found.is_empty() || !args.deny_warnings, "{name} has warnings, and --deny-warnings was given");
    Ok(())
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Pipeline,
    Scene,
    Material,
    Shader,
}

impl Kind {
    fn of(file: &Path) -> Self {
        let endings = [
            (".scene.xml", Self::Scene),
            (".gltf", Self::Scene),
            (".glb", Self::Scene),
            (".material.xml", Self::Material),
            (".wesl", Self::Shader),
            (".wgsl", Self::Shader),
            (".shader", Self::Shader),
        ];
        let name = file.to_string_lossy().to_lowercase();
        endings.into_iter().find(|(ending, _)| name.ends_with(ending)).map_or(Self::Pipeline, |(_, kind)| kind)
    }
}

/// Loads a file, and returns the pipeline that it is or that would draw it.
fn load(renderer: &mut Renderer, file: &Path) -> Result<PipelineId, Error> {
    let kind = Kind::of(file);
    if kind == Kind::Pipeline {
        return renderer.load_pipeline(file);
    }
    // A file that is not on disk may still be a content path.
    let on_disk = std::path::absolute(file).ok().filter(|path| path.is_file());
    if let Some(folder) = on_disk.as_deref().and(file.parent()) {
        let folder = if folder.as_os_str().is_empty() { Path::new(".") } else { folder };
        renderer.edit_content(|content| content.add_root(folder));
    }
    let path = on_disk.as_deref().unwrap_or(file).to_string_lossy();
    match kind {
        Kind::Material => _ = renderer.load_material(&path)?,
        Kind::Shader => _ = renderer.scene_mut().add_material(Material::with_shader(path))?,
        _ => {
            renderer.scene_mut().set_gamma_space(crate::session::is_gamma_space(file));
            let model = renderer.load_model(file)?;
            renderer.scene_mut().instantiate(model, None)?;
        }
    }
    let pipeline = match own_camera(renderer.scene()) {
        Some(camera) => renderer.pipeline_for(camera),
        None => renderer.load_pipeline("forward"),
    };
    renderer.check_materials();
    pipeline
}

fn plan(renderer: &mut Renderer, args: &CheckArgs) -> Result<Plan, Error> {
    args.frame.apply_settings(renderer)?;
    let pipeline = load(renderer, &args.pipeline)?;
    args.frame.switch_stages(renderer, pipeline)?;
    renderer.check_contexts(pipeline)?;
    let plan = renderer.plan(pipeline, args.frame.size)?;
    let is_glsl = |shader: &String| shader.to_lowercase().ends_with(".shader");
    if renderer.scene().materials().any(|(_, material)| material.shader.as_ref().is_some_and(is_glsl)) {
        renderer.check_materials();
        rehearse(renderer, pipeline)?;
    }
    Ok(plan)
}

/// Draws a frame on the device that does nothing. What Horde3D's shaders bind is known only then.
fn rehearse(renderer: &mut Renderer, pipeline: PipelineId) -> Result<(), Error> {
    let camera = match own_camera(renderer.scene()) {
        Some(camera) => camera,
        None => renderer.scene_mut().spawn_camera(Camera::default(), Transform::IDENTITY)?,
    };
    let canvas = renderer.canvas([64, 64])?;
    renderer.render(&[View::new(camera, &canvas).pipeline(pipeline)]).map(drop)
}

fn to_json(plan: &Plan) -> Value {
    let gpu_passes = plan.gpu_passes.iter().map(|pass| {
        let commands: Vec<&str> = pass.passes.iter().map(|&index| plan.passes[index].name.as_str()).collect();
        let attachments: Vec<_> = pass.colors.iter().chain(&pass.depth).collect();
        json!({"label": pass.label, "kind": pass.kind, "commands": commands, "attachments": attachments, "split": pass.split})
    });
    let report = &plan.report;
    json!({
        "size": plan.view,
        "passes": {"declared": report.declared, "culled": report.culled, "gpu": report.gpu_passes},
        "transient_bytes": report.transient_bytes,
        "transient_bytes_unshared": report.transient_bytes_unshared,
        "plan": gpu_passes.collect::<Vec<_>>(),
        "resources": plan.resources,
    })
}
