//! Pipelines, stages and settings.

use stagelight::CameraId;

use super::prelude::*;

/// Loads a pipeline file, or a stock one: "forward", "deferred", "hdr", "moba" or "mobile". The same name gives the
/// same handle again. A file's folder becomes a root.
#[unsafe(no_mangle)]
pub extern "C" fn sl_pipeline_load(renderer: sl_renderer, name: Text, pipeline: Found<sl_pipeline>) -> sl_result {
    with(renderer, |host| pipeline.put(host.pipelines.add_once(host.renderer.load_pipeline(name.get("the name")?)?)))
}

/// Makes views that name no pipeline use this one. Until then they use their camera's own, or "forward".
#[unsafe(no_mangle)]
pub extern "C" fn sl_pipeline_set_default(renderer: sl_renderer, pipeline: sl_pipeline) -> sl_result {
    with(renderer, |host| Ok(host.renderer.set_default_pipeline(*host.pipelines.get(pipeline)?)?))
}

/// The pipeline that draws a view of this camera unless the view names one.
#[unsafe(no_mangle)]
pub extern "C" fn sl_pipeline_for(renderer: sl_renderer, camera: sl_camera, pipeline: Found<sl_pipeline>) -> sl_result {
    with(renderer, |host| {
        pipeline.put(host.pipelines.add_once(host.renderer.pipeline_for(CameraId::from_bits(camera))?))
    })
}

/// Switches every stage with this id on or off.
#[unsafe(no_mangle)]
pub extern "C" fn sl_stage_set(renderer: sl_renderer, pipeline: sl_pipeline, id: Text, on: sl_bool) -> sl_result {
    with(renderer, |host| Ok(host.renderer.set_stage(*host.pipelines.get(pipeline)?, id.get("the id")?, on != 0)?))
}

/// Whether the stage with this id is switched on.
#[unsafe(no_mangle)]
pub extern "C" fn sl_stage_get(renderer: sl_renderer, pipeline: sl_pipeline, id: Text, on: Out<sl_bool>) -> sl_result {
    with(renderer, |host| {
        let (pipeline, id) = (*host.pipelines.get(pipeline)?, id.get("the id")?);
        match host.renderer.stages(pipeline)?.find(|(known, _)| *known == id) {
            Some((_, is_on)) => on.put(is_on),
            None => Err(Failure::unknown("stage", id, host.renderer.stages(pipeline)?.map(|(known, _)| known))),
        }
    })
}

/// The id of the stage at an index, or `SL_NONE` past the last.
#[unsafe(no_mangle)]
pub extern "C" fn sl_stage_get_id(
    renderer: sl_renderer,
    pipeline: sl_pipeline,
    index: usize,
    id: Out<c_char>,
    capacity: usize,
    length: Out<usize>,
) -> sl_result {
    with(renderer, |host| {
        let (found, _) = host.renderer.stages(*host.pipelines.get(pipeline)?)?.nth(index).ok_or(Failure::NONE)?;
        id.text(capacity, length, found)
    })
}

/// Changes a setting, as the program's `--set KEY=VALUE` does: "tonemap" to "aces", or "background" to "203040".
#[unsafe(no_mangle)]
pub extern "C" fn sl_setting_set(renderer: sl_renderer, key: Text, value: Text) -> sl_result {
    with(renderer, |host| Ok(host.renderer.set(key.get("the key")?, value.get("the value")?)?))
}

/// Changes a setting to a number, whatever decimal point the program's locale has.
#[unsafe(no_mangle)]
pub extern "C" fn sl_setting_set_number(renderer: sl_renderer, key: Text, value: f64) -> sl_result {
    with(renderer, |host| Ok(host.renderer.set(key.get("the key")?, &value.to_string())?))
}

/// A setting's value.
#[unsafe(no_mangle)]
pub extern "C" fn sl_setting_get(
    renderer: sl_renderer,
    key: Text,
    value: Out<c_char>,
    capacity: usize,
    length: Out<usize>,
) -> sl_result {
    with(renderer, |host| {
        let settings = host.renderer.settings();
        value.text(capacity, length, settings.text(settings.find(key.get("the key")?)?))
    })
}

/// The key of the setting at an index, or `SL_NONE` past the last.
#[unsafe(no_mangle)]
pub extern "C" fn sl_setting_get_key(
    renderer: sl_renderer,
    index: usize,
    key: Out<c_char>,
    capacity: usize,
    length: Out<usize>,
) -> sl_result {
    with(renderer, |host| {
        let (setting, _) = host.renderer.settings().iter().nth(index).ok_or(Failure::NONE)?;
        key.text(capacity, length, setting.key())
    })
}
