//! What the page shows, in the shapes of `page/types.d.ts`.

use serde_json::{Map, Value, json};
use stagelight::{Diagnostic, Error, Severity};
use stagelight_viewer::starter;

use crate::files::LOOK;
use crate::scene::{Scene, Subject};

/// The page and the device decide these.
const HIDDEN_SETTINGS: [&str; 3] = ["environment", "job_budget", "tier"];

pub fn scene(scene: &Scene) -> Result<Value, Error> {
    let renderer = &scene.renderer;
    let (help, clips) = match &scene.subject {
        Subject::Demo(demo) => (Some(demo.help()), &[][..]),
        Subject::Model { model: Some((model, _)), .. } => (None, renderer.scene().model_clips(*model)?),
        Subject::Model { .. } => (None, &[][..]),
    };
    let settings = renderer.settings().iter().filter(|(setting, _)| !HIDDEN_SETTINGS.contains(&setting.key()));
    let settings = settings.map(|(setting, value)| {
        json!({
            "key": setting.key(),
            "value": value,
            "about": setting.about(),
            "choices": setting.choices(),
            "accepts": setting.accepts(),
        })
    });
    let stages = renderer.stages(scene.look.pipeline)?.filter(|(id, _)| !id.is_empty());
    Ok(json!({
        "device": renderer.gpu().describe(),
        "quality": renderer.settings().quality().name(),
        "help": help,
        "clips": clips.iter().map(|clip| renderer.scene().clip_name(*clip)).collect::<Result<Vec<_>, _>>()?,
        "pipeline": scene.look.stock,
        "pipelines": starter::stock_pipelines(renderer.content()).map(|(name, _)| name).collect::<Vec<_>>(),
        "stages": stages.map(|(id, on)| json!({"id": id, "on": on})).collect::<Vec<_>>(),
        "settings": settings.collect::<Vec<_>>(),
        "stand_ins": scene.files.stand_ins(),
    }))
}

pub fn originals(scene: &Scene) -> Result<Value, Error> {
    let content = scene.renderer.content();
    let pipelines = starter::stock_pipelines(content).map(|(_, file)| file);
    let texts = content
        .built_ins()
        .chain(pipelines)
        .filter_map(|(path, bytes)| Some((path.into(), str::from_utf8(bytes).ok()?.into())));
    let mut starters = Map::new();
    for (name, _) in starter::stock_pipelines(content) {
        starters.insert(name.into(), starter::files(content, name, &[])?.into_iter().map(|(path, _)| path).collect());
    }
    Ok(json!({"texts": texts.collect::<Map<_, _>>(), "starters": starters}))
}

pub fn problems(problems: &[Diagnostic]) -> Value {
    let describe = |problem: &Diagnostic| {
        let place = problem.place.as_deref();
        json!({
            "is_error": problem.severity == Severity::Error,
            "message": problem.message,
            "help": problem.help,
            "file": place.map(|place| place.file.strip_prefix(&format!("{LOOK}/")).unwrap_or(&place.file)),
            "line": place.map_or(0, |place| place.line),
            "column": place.map_or(0, |place| place.column),
        })
    };
    problems.iter().map(describe).collect()
}
