//! What could make a frame cheaper, read from its plan and its batches.

use std::collections::BTreeMap;

use serde::Serialize;
use stagelight_core::{Capture, Fate};
use stagelight_graph::plan::{GpuPass, Load, Plan, PlannedPass, Split, Status};
use stagelight_scene::{Material, MaterialId, Scene};

/// Whether the pass does anything in a frame that is not captured.
pub(super) fn runs(plan: &Plan, pass: usize) -> bool {
    matches!(plan.passes[pass].status, Status::Runs | Status::ActionsOnly)
}

pub(super) fn named(name: &str, kind: &str, index: usize) -> String {
    if name.is_empty() { format!("{kind} {index}") } else { name.into() }
}

pub(super) fn material_name(scene: &Scene, id: MaterialId) -> String {
    named(scene.material(id).map_or("", |material| &material.name), "material", id.index())
}

/// A mesh is worth a remark once this many copies of it are drawn.
const FEWEST_COPIES: usize = 8;
const MOST_BATCH_REMARKS: usize = 10;

#[derive(Debug, Serialize)]
pub(super) struct Advice {
    id: &'static str,
    message: String,
}

pub(super) fn of(scene: &Scene, capture: &Capture) -> Vec<Advice> {
    let plan = &capture.plan;
    unread_targets(plan)
        .chain(copies(plan))
        .chain(interruptions(plan))
        .chain(broken_batches(scene, capture).take(MOST_BATCH_REMARKS))
        .collect()
}

fn unread_targets(plan: &Plan) -> impl Iterator<Item = Advice> {
    plan.resources.iter().enumerate().filter_map(|(index, resource)| {
        let writer = plan
            .passes
            .iter()
            .find(|pass| pass.writes.contains(&index) && !matches!(pass.status, Status::Disabled | Status::NoWork))?;
        let is_read = plan.passes.iter().any(|pass| pass.reads.contains(&index) && !pass.writes.contains(&index));
        let is_color = resource.format.as_ref().is_some_and(|format| !format.to_lowercase().contains("depth"));
        let cost =
            if resource.lifetime.is_some() { "It still takes memory and bandwidth" } else { "Its passes are culled" };
        (is_color && !is_read && !resource.imported).then(|| Advice {
            id: "unread-target",
            message: format!(
                "Nothing reads \"{}\", which \"{}\" draws to. {cost}: remove it, or bind it where it was meant to go.",
                resource.name, writer.name
            ),
        })
    })
}

/// The renderer copies a buffer that a pass both samples and draws to.
fn copies(plan: &Plan) -> impl Iterator<Item = Advice> {
    plan.passes.iter().enumerate().filter_map(|(index, pass)| {
        let (&[source], &[copy]) = (&pass.reads[..], &pass.writes[..]) else { return None };
        let name = &plan.resources[source].name;
        let reader = plan.passes[index + 1..]
            .iter()
            .find(|later| later.reads.contains(&copy) && later.writes.contains(&source))?;
        let remedy =
            "Have the earlier stages draw to another target, and this one from there to here, and the copy goes";
        (runs(plan, index)
            && plan.resources[copy].name == format!("{name} copy")
            && plan.resources[copy].format == plan.resources[source].format
            && pass.status == Status::Runs)
            .then(|| Advice {
                id: "avoidable-copy",
                message: format!(
                    "\"{name}\" is copied because \"{}\" samples it while drawing to it. {remedy}.",
                    reader.name
                ),
            })
    })
}

/// A GPU pass that stands between two with the same attachments, and needs nothing from the first.
fn interruptions(plan: &Plan) -> impl Iterator<Item = Advice> {
    plan.gpu_passes.windows(3).filter_map(|three| {
        let [before, between, after] = three else { return None };
        let loads = after.colors.iter().chain(&after.depth).all(|target| target.load == Load::Load);
        let resumes = loads && targets(before).next().is_some() && targets(before).eq(targets(after));
        let is_free = !depends(plan, between, before) && !depends(plan, before, between);
        // One that samples its own target could not share a GPU pass anyway.
        let samples_target = members(plan, after)
            .any(|pass| targets(before).any(|(own, ..)| pass.reads.contains(&own) && !pass.writes.contains(&own)));
        (resumes && is_free && !samples_target && after.split != Some(Split::NotOptimized)).then(|| Advice {
            id: "avoidable-split",
            message: format!(
                "Move \"{}\" before \"{}\". It needs nothing from it, and \"{}\" would then not have to load the \
                 target again.",
                between.label, before.label, after.label
            ),
        })
    })
}

/// The resource, mip and layer of each attachment.
fn targets(pass: &GpuPass) -> impl Iterator<Item = (usize, u32, u32)> {
    pass.colors.iter().chain(&pass.depth).map(|target| (target.resource, target.mip, target.layer))
}

fn members<'a>(plan: &'a Plan, pass: &'a GpuPass) -> impl Iterator<Item = &'a PlannedPass> {
    pass.passes.iter().map(|member| &plan.passes[*member])
}

/// Whether `user` reads or writes something that `writer` writes.
fn depends(plan: &Plan, user: &GpuPass, writer: &GpuPass) -> bool {
    let is_used =
        |resource| members(plan, user).any(|pass| pass.reads.contains(resource) || pass.writes.contains(resource));
    members(plan, writer).flat_map(|pass| &pass.writes).any(is_used)
}

/// Copies of one mesh that would be one draw, but for a material that few of them have.
fn broken_batches(scene: &Scene, capture: &Capture) -> impl Iterator<Item = Advice> {
    let mut users = BTreeMap::<usize, BTreeMap<usize, (usize, _, _)>>::new();
    for object in
        capture.objects.iter().filter(|(_, fate)| *fate == Fate::Drawn).filter_map(|(id, _)| scene.object(*id).ok())
    {
        users
            .entry(object.mesh.index())
            .or_default()
            .entry(object.material.index())
            .or_insert((0, object.mesh, object.material))
            .0 += 1;
    }
    users.into_values().filter_map(|materials| {
        let (most, mesh, usual) = *materials.values().max_by_key(|(count, ..)| *count)?;
        let (fewest, _, odd) = *materials.values().min_by_key(|(count, ..)| *count)?;
        let untinted = |id| scene.material(id).ok().map(|material| material.clone().named("").base_color([1.0; 4]));
        let same = |a: Material, b: Material| {
            (a.shader, a.uniforms, a.textures, a.flags) == (b.shader, b.uniforms, b.textures, b.flags)
        };
        let remedy = if same(untinted(usual)?, untinted(odd)?) {
            "The two differ only in colour, so use one, with a tint"
        } else {
            "A tint or custom values on one material would keep one draw"
        };
        let mesh = named(&scene.mesh(mesh).ok()?.name, "mesh", mesh.index());
        (most >= FEWEST_COPIES && fewest * FEWEST_COPIES <= most).then(|| Advice {
            id: "broken-batch",
            message: format!(
                "\"{}\" takes {fewest} of the copies of \"{mesh}\" out of a draw of {most} with \"{}\". {remedy}.",
                material_name(scene, odd),
                material_name(scene, usual)
            ),
        })
    })
}
