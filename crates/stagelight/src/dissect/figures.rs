//! A report's figures, in the shape of its JSON.

use std::collections::BTreeMap;

use serde::Serialize;
use stagelight_core::{Capture, Fate, PassCost, Renderer, Setting, Stats, Topic};
use stagelight_graph::plan::Plan;

use super::advice::{self, Advice, material_name, named, runs};

#[derive(Debug, Serialize)]
pub(super) struct Figures {
    version: u32,
    adapter: String,
    pipeline: String,
    /// The preset in use, and the settings whose defaults it decides.
    quality: &'static str,
    preset_settings: Vec<&'static str>,
    settings: BTreeMap<&'static str, String>,
    is_first_frame: bool,
    total: Cost,
    counters: BTreeMap<&'static str, Option<u64>>,
    stages: Vec<Stage>,
    /// One for each of the plan's passes.
    passes: Vec<Pass>,
    plan: Plan,
    explanations: Vec<Explanation>,
    objects: Vec<Object>,
    materials: Vec<Material>,
    advice: Vec<Advice>,
    problems: Vec<String>,
}

/// `None` is a figure that the device cannot measure.
#[derive(Debug, Serialize)]
struct Cost {
    draw_calls: u32,
    triangles: u64,
    pixels: Option<u64>,
    cpu_ms: f64,
    gpu_ms: Option<f64>,
}

#[derive(Debug, Serialize)]
struct Stage {
    id: String,
    file: String,
    line: u32,
    xml: String,
    /// `ran`, `idle` if it had nothing to do or its `when` failed, or `off`.
    state: &'static str,
    #[serde(flatten)]
    cost: Cost,
}

#[derive(Debug, Serialize)]
struct Pass {
    stage: usize,
    /// Why it did not run, or why it starts a new GPU pass.
    note: Option<String>,
    #[serde(flatten)]
    cost: Cost,
}

#[derive(Debug, Serialize)]
struct Explanation {
    /// An index into the plan's resources.
    resource: usize,
    topic: &'static str,
    about: &'static str,
}

#[derive(Debug, Serialize)]
struct Object {
    index: usize,
    /// The names of its node's ancestors, from the top.
    path: String,
    /// The middle of its box in the world, unless it has none.
    position: Option<[f32; 3]>,
    name: String,
    mesh: String,
    /// An index into the materials.
    material: usize,
    fate: &'static str,
}

#[derive(Debug, Serialize)]
struct Material {
    name: String,
    shader: String,
    class: String,
}

impl Figures {
    pub fn new(renderer: &Renderer, capture: &Capture, stats: &Stats) -> Self {
        let scene = renderer.scene();
        let materials = scene.materials().map(|(id, material)| Material {
            name: material_name(scene, id),
            shader: material.shader.clone().unwrap_or_default(),
            class: material.class.clone(),
        });
        let material_ids: Vec<usize> = scene.materials().map(|(id, _)| id.index()).collect();
        let objects = capture.objects.iter().filter_map(|(id, fate)| {
            let object = scene.object(*id).ok()?;
            let ancestors = std::iter::successors(scene.parent(object.node).ok()?, |node| scene.parent(*node).ok()?);
            let mut path: Vec<&str> = ancestors
                .filter_map(|node| scene.node_name(node).ok())
                .filter(|name| !name.is_empty())
                .take(4)
                .collect();
            path.reverse();
            let bounds = scene.object_bounds(id.index() as u32);
            Some(Object {
                index: id.index(),
                path: path.join(" / "),
                position: (!bounds.is_empty()).then(|| bounds.center().into()),
                name: named(scene.node_name(object.node).ok()?, "node", object.node.index()),
                mesh: named(&scene.mesh(object.mesh).ok()?.name, "mesh", object.mesh.index()),
                material: material_ids.binary_search(&object.material.index()).ok()?,
                fate: fate_id(*fate),
            })
        });
        let settings = renderer.settings().iter().map(|(setting, _)| setting);
        let explanations = capture.explanations.iter().map(|it| Explanation {
            resource: it.resource,
            topic: topic_id(it.topic),
            about: it.about,
        });
        Self {
            version: 1,
            adapter: renderer.gpu().describe(),
            pipeline: capture.pipeline.name.clone(),
            settings: renderer.settings().iter().map(|(setting, value)| (setting.key(), value.into())).collect(),
            quality: renderer.settings().quality().name(),
            preset_settings: settings.filter(|setting| setting.follows_preset()).map(Setting::key).collect(),
            is_first_frame: capture.is_first,
            total: Cost::of(capture, |_| true),
            counters: stats.counters().map(|(name, count)| (name, corrected(capture, name, count))).collect(),
            stages: (0..capture.stages.len()).map(|index| Stage::new(capture, index)).collect(),
            passes: (0..capture.passes.len()).map(|index| Pass::new(capture, index)).collect(),
            plan: capture.plan.clone(),
            explanations: explanations.collect(),
            objects: objects.collect(),
            materials: materials.collect(),
            advice: advice::of(scene, capture),
            problems: capture.problems.iter().map(ToString::to_string).collect(),
        }
    }
}

fn corrected(capture: &Capture, name: &str, count: Option<u64>) -> Option<u64> {
    let changes = capture.corrections.iter().filter(|(counter, _)| *counter == name);
    Some(count?.saturating_add_signed(changes.map(|(_, change)| change).sum()))
}

impl Cost {
    fn of(capture: &Capture, counts: impl Fn(usize) -> bool) -> Self {
        let passes = || capture.passes.iter().enumerate().filter(|(index, _)| counts(*index));
        let running = || passes().filter(|(index, _)| runs(&capture.plan, *index)).map(|(_, pass)| pass);
        let measured = |figure: fn(&PassCost) -> bool| capture.passes.iter().all(figure);
        Self {
            draw_calls: running().map(|pass| pass.draw_calls).sum(),
            triangles: running().map(|pass| pass.triangles).sum(),
            pixels: measured(|pass| pass.pixels.is_some()).then(|| running().filter_map(|pass| pass.pixels).sum()),
            cpu_ms: passes().map(|(_, pass)| pass.cpu).sum::<std::time::Duration>().as_secs_f64() * 1e3,
            gpu_ms: measured(|pass| pass.gpu.is_some())
                .then(|| running().filter_map(|pass| pass.gpu).sum::<std::time::Duration>().as_secs_f64() * 1e3),
        }
    }
}

impl Stage {
    fn new(capture: &Capture, index: usize) -> Self {
        let owns = |pass: usize| capture.passes[pass].stage == index;
        let ran = (0..capture.passes.len()).any(|pass| owns(pass) && runs(&capture.plan, pass));
        let idle = if capture.stages[index].switched_on { "idle" } else { "off" };
        let (state, cost) = (if ran { "ran" } else { idle }, Cost::of(capture, owns));
        let Some(stage) = capture.pipeline.stages.get(index) else {
            return Self { id: "(present)".into(), file: String::new(), line: 0, xml: String::new(), state, cost };
        };
        Self {
            id: named(&stage.id, "stage", index + 1),
            file: stage.place.file.to_string(),
            line: stage.place.line,
            xml: stage.xml.clone(),
            state,
            cost,
        }
    }
}

impl Pass {
    fn new(capture: &Capture, index: usize) -> Self {
        let planned = &capture.plan.passes[index];
        let opened = planned
            .gpu_pass
            .map(|at| &capture.plan.gpu_passes[at])
            .filter(|gpu_pass| gpu_pass.passes.first() == Some(&index));
        let note = if runs(&capture.plan, index) {
            opened.and_then(|gpu_pass| gpu_pass.split.as_ref()).map(ToString::to_string)
        } else {
            Some(planned.status.to_string())
        };
        Self { stage: capture.passes[index].stage, note, cost: Cost::of(capture, |pass| pass == index) }
    }
}

fn fate_id(fate: Fate) -> &'static str {
    match fate {
        Fate::Hidden => "hidden",
        Fate::OtherLayer => "other-layer",
        Fate::Empty => "empty",
        Fate::OutsideFrustum => "outside-frustum",
        Fate::OutOfRange => "out-of-range",
        Fate::Occluded => "occluded",
        Fate::FilteredByClass => "filtered-by-class",
        Fate::NoContext => "no-context",
        Fate::FailedToLoad => "failed-to-load",
        _ => "drawn",
    }
}

fn topic_id(topic: Topic) -> &'static str {
    match topic {
        Topic::Shadows => "shadows",
        Topic::IndirectLight => "indirect-light",
        Topic::History => "history",
        _ => "surfaces",
    }
}
