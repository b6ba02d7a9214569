//! Time and animation.
//!
//! One clock, in seconds, drives clips, particles and everything else that moves by itself. Each instance plays its own
//! clips, on layers: a higher one is blended over those below it.

use stagelight::{ClipId, ModelId, NodeId, Playback};

use super::prelude::*;
use crate::boundary::Growable;

/// How to play a clip.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct sl_playback_desc {
    struct_size: u32,
    /// Whether it repeats; true. If not, it holds its last pose.
    looping: sl_bool,
    /// Seconds into the clip at which it starts; 0.
    time: f64,
    /// Limits it to this node and those under it; 0.
    mask: sl_node,
    /// 1. It pauses at 0, and plays backwards below.
    speed: f32,
    /// Seconds over which it takes the place of what its layer showed; 0.
    fade: f32,
    /// 0.
    layer: u32,
    /// How much of the layer shows, from 0 to 1; 1.
    weight: f32,
}

growable!(sl_playback_desc { looping: 1, speed: 1.0, weight: 1.0 });

/// How the newest clip on a layer stands.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct sl_animation_info {
    struct_size: u32,
    /// Whether it played once and now holds.
    finished: sl_bool,
    /// The clip.
    clip: sl_clip,
    /// Seconds into it.
    time: f64,
    /// Its speed.
    speed: f32,
    /// Whether it repeats.
    looping: sl_bool,
    /// How far it has faded in, from 0 to 1.
    fade: f32,
    /// The layer's weight.
    weight: f32,
}

growable!(sl_animation_info {});

/// Moves the clock on, and poses whatever is playing.
#[unsafe(no_mangle)]
pub extern "C" fn sl_time_advance(renderer: sl_renderer, seconds: f64) -> sl_result {
    with(renderer, |host| {
        require!(seconds.is_finite(), "the step is a NaN or an infinity");
        host.scene().advance(seconds);
        Ok(())
    })
}

/// Sets the clock, with the same result as advancing to that time.
#[unsafe(no_mangle)]
pub extern "C" fn sl_time_set(renderer: sl_renderer, seconds: f64) -> sl_result {
    with(renderer, |host| {
        require!(seconds.is_finite(), "the time is a NaN or an infinity");
        host.scene().set_time(seconds);
        Ok(())
    })
}

/// The clock.
#[unsafe(no_mangle)]
pub extern "C" fn sl_time_get(renderer: sl_renderer, seconds: Out<f64>) -> sl_result {
    with(renderer, |host| seconds.put(host.scene().time()))
}

/// A model's first clip of this name. `sl_list` gives them all.
#[unsafe(no_mangle)]
pub extern "C" fn sl_clip_find(renderer: sl_renderer, model: sl_model, name: Text, clip: Found<sl_clip>) -> sl_result {
    with(renderer, |host| {
        let (model, name, scene) = (ModelId::from_bits(model), name.get("the name")?, host.renderer.scene());
        let names = scene.model_clips(model)?.iter().flat_map(|clip| scene.clip_name(*clip));
        clip.put(scene.find_clip(model, name).ok_or_else(|| Failure::unknown("clip", name, names))?.to_bits())
    })
}

/// Loads a Horde3D `.anim`, which plays on any model by the names of its nodes.
#[unsafe(no_mangle)]
pub extern "C" fn sl_clip_load(renderer: sl_renderer, path: Text, clip: Found<sl_clip>) -> sl_result {
    with(renderer, |host| clip.put(host.renderer.load_clip(path.get("the path")?)?.to_bits()))
}

/// Removes a clip that is not playing and belongs to no model.
#[unsafe(no_mangle)]
pub extern "C" fn sl_clip_destroy(renderer: sl_renderer, clip: sl_clip) -> sl_result {
    with(renderer, |host| Ok(host.scene().remove_clip(ClipId::from_bits(clip))?))
}

/// A clip's length in seconds.
#[unsafe(no_mangle)]
pub extern "C" fn sl_clip_get_duration(renderer: sl_renderer, clip: sl_clip, seconds: Out<f32>) -> sl_result {
    with(renderer, |host| seconds.put(host.scene().clip_duration(ClipId::from_bits(clip))?))
}

/// Plays a clip on an instance's root. With NULL it loops from the start, at once, on layer 0.
#[unsafe(no_mangle)]
pub extern "C" fn sl_animation_play(
    renderer: sl_renderer,
    root: sl_node,
    clip: sl_clip,
    desc: In<sl_playback_desc>,
) -> sl_result {
    with(renderer, |host| {
        let desc = desc.desc()?;
        let mut playback =
            Playback::default().speed(desc.speed).time(desc.time).fade(desc.fade).layer(desc.layer).weight(desc.weight);
        (playback.looping, playback.mask) = (desc.looping != 0, host.optional_node(desc.mask)?);
        Ok(host.scene().play(NodeId::from_bits(root), ClipId::from_bits(clip), playback)?)
    })
}

/// Fades one layer out over some seconds, which may be 0.
#[unsafe(no_mangle)]
pub extern "C" fn sl_animation_stop(renderer: sl_renderer, root: sl_node, layer: u32, fade: f32) -> sl_result {
    with(renderer, |host| Ok(host.scene().stop_layer(NodeId::from_bits(root), layer, fade)?))
}

/// Stops every layer at once. The nodes go back to their own placements.
#[unsafe(no_mangle)]
pub extern "C" fn sl_animation_stop_all(renderer: sl_renderer, root: sl_node) -> sl_result {
    with(renderer, |host| Ok(host.scene().stop(NodeId::from_bits(root))?))
}

/// Jumps a layer's clip to a time.
#[unsafe(no_mangle)]
pub extern "C" fn sl_animation_seek(renderer: sl_renderer, root: sl_node, layer: u32, seconds: f64) -> sl_result {
    with(renderer, |host| Ok(host.scene().seek(NodeId::from_bits(root), layer, seconds)?))
}

/// Changes the speed of a layer's clip from where it is.
#[unsafe(no_mangle)]
pub extern "C" fn sl_animation_set_speed(renderer: sl_renderer, root: sl_node, layer: u32, speed: f32) -> sl_result {
    with(renderer, |host| Ok(host.scene().set_speed(NodeId::from_bits(root), layer, speed)?))
}

/// Sets how much of a layer shows, from 0 to 1.
#[unsafe(no_mangle)]
pub extern "C" fn sl_animation_set_weight(renderer: sl_renderer, root: sl_node, layer: u32, weight: f32) -> sl_result {
    with(renderer, |host| Ok(host.scene().set_layer_weight(NodeId::from_bits(root), layer, weight)?))
}

/// How a layer stands, or `SL_NONE` if it is empty or fading out.
#[unsafe(no_mangle)]
pub extern "C" fn sl_animation_get_info(
    renderer: sl_renderer,
    root: sl_node,
    layer: u32,
    info: Out<sl_animation_info>,
) -> sl_result {
    with(renderer, |host| {
        info.desc(|| {
            let state = host.scene().animation_state(NodeId::from_bits(root), layer)?.ok_or(Failure::NONE)?;
            Ok(sl_animation_info {
                finished: state.finished.into(),
                clip: state.clip.to_bits(),
                time: state.time,
                speed: state.speed,
                looping: state.looping.into(),
                fade: state.fade,
                weight: state.weight,
                ..Growable::defaults()
            })
        })
    })
}
