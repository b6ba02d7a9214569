//! `check`: a pipeline's problems and its plan, with no GPU.

use anyhow::{Result, ensure};
use serde_json::{Value, json};
use stagelight::graph::Plan;
use stagelight::{Error, Renderer};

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
    report::result(if args.json { to_json(&plan).to_string() } else { plan.to_string().trim_end().into() })?;
    ensure!(found.is_empty() || !args.deny_warnings, "{name} has warnings, and --deny-warnings was given");
    Ok(())
}

fn plan(renderer: &mut Renderer, args: &CheckArgs) -> Result<Plan, Error> {
    args.frame.apply_settings(renderer)?;
    let pipeline = renderer.load_pipeline(&args.pipeline)?;
    args.frame.switch_stages(renderer, pipeline)?;
    renderer.check_contexts(pipeline)?;
    renderer.plan(pipeline, args.frame.size)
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
