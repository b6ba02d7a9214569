//! Time and animation.
//!
//! One clock, in seconds, drives clips, particles and everything else that moves by itself. Each instance plays its own
//! clips, on layers: a higher one is blended over those below it.

use bytemuck::{Pod, Zeroable};
use stagelight::{BlendSpace, ClipId, ModelId, NodeId, Playback};

use super::prelude::*;
use crate::boundary::Growable;
use crate::host::Host;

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
    /// The joint whose travel over the ground goes to `sl_animation_take_root_motion`, and not into the pose; 0.
    root_motion: sl_node,
    /// The clip whose first pose an additive one is measured from; 0, for its own.
    reference: sl_clip,
    /// Whether the root motion includes the joint's turning about +Y; false.
    root_turns: sl_bool,
    /// Whether it adds to the layers below how far it differs from that first pose; false.
    additive: sl_bool,
    /// Whether a clip from another model may play although this one lacks some of its joints; false.
    partial: sl_bool,
    /// In a blend space, the event that comes at the same moment in each clip; 0, for none.
    sync_event: u32,
}

growable!(sl_playback_desc { looping: 1, speed: 1.0, weight: 1.0 });

impl sl_playback_desc {
    fn playback(&self, host: &mut Host) -> Outcome<Playback> {
        let mut playback =
            Playback::default().speed(self.speed).time(self.time).fade(self.fade).layer(self.layer).weight(self.weight);
        (playback.looping, playback.mask) = (self.looping != 0, host.optional_node(self.mask)?);
        (playback.root_motion, playback.root_turns) = (host.optional_node(self.root_motion)?, self.root_turns != 0);
        (playback.additive, playback.reference) = (self.additive != 0, optional(self.reference, ClipId::from_bits));
        playback.reference.map(|clip| host.scene().clip_duration(clip)).transpose()?;
        playback.partial = self.partial != 0;
        Ok(playback)
    }
}

/// A clip at a point of a blend space.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct sl_blend_point {
    /// The clip.
    clip: sl_clip,
    /// Where it plays alone. In one dimension, y is 0.
    position: sl_vec2,
}

/// A moment of a clip that has just played.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct sl_animation_event {
    /// The node that the clip plays on.
    root: sl_node,
    /// The clip.
    clip: sl_clip,
    /// Its layer.
    layer: u32,
    /// The number that `sl_clip_add_event` was given.
    event: u32,
}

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

/// Loads a Horde3D `.anim`, or a glTF file's first clip. It plays on any model with the same rig, by its nodes' names.
#[unsafe(no_mangle)]
pub extern "C" fn sl_clip_load(renderer: sl_renderer, path: Text, clip: Found<sl_clip>) -> sl_result {
    with(renderer, |host| clip.put(host.renderer.load_clip(path.get("the path")?)?.to_bits()))
}

/// As `sl_clip_load`, for a glTF file's clip of this name. For many clips, load the file as a model.
#[unsafe(no_mangle)]
pub extern "C" fn sl_clip_load_named(renderer: sl_renderer, path: Text, name: Text, clip: Found<sl_clip>) -> sl_result {
    with(renderer, |host| {
        clip.put(host.renderer.load_named_clip(path.get("the path")?, name.get("the name")?)?.to_bits())
    })
}

/// Marks a moment of a clip, such as a footfall, with a number of your own.
#[unsafe(no_mangle)]
pub extern "C" fn sl_clip_add_event(renderer: sl_renderer, clip: sl_clip, seconds: f32, event: u32) -> sl_result {
    with(renderer, |host| Ok(host.scene().add_clip_event(ClipId::from_bits(clip), seconds, &event.to_string())?))
}

/// Removes all of a clip's events.
#[unsafe(no_mangle)]
pub extern "C" fn sl_clip_clear_events(renderer: sl_renderer, clip: sl_clip) -> sl_result {
    with(renderer, |host| Ok(host.scene().clear_clip_events(ClipId::from_bits(clip))?))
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
        let playback = desc.desc()?.playback(host)?;
        Ok(host.scene().play(NodeId::from_bits(root), ClipId::from_bits(clip), playback)?)
    })
}

/// Plays up to 64 clips, mixed by how near a position is to each one's point. They share one cycle, so feet stay in step.
#[unsafe(no_mangle)]
pub extern "C" fn sl_animation_play_blend_space(
    renderer: sl_renderer,
    root: sl_node,
    points: In<sl_blend_point>,
    count: usize,
    position: sl_vec2,
    desc: In<sl_playback_desc>,
) -> sl_result {
    with(renderer, |host| {
        host.scene().node_name(NodeId::from_bits(root))?;
        let (desc, points) = (desc.desc()?, points.array(count, "the points")?);
        let clips = points.iter().map(|point| (Vec2::from(point.position), ClipId::from_bits(point.clip)));
        let mut space = BlendSpace::plane(clips).at(position.x, position.y);
        if desc.sync_event != 0 {
            space = space.sync_on(&desc.sync_event.to_string());
        }
        let playback = desc.playback(host)?;
        Ok(host.scene().play_blend_space(NodeId::from_bits(root), &space, playback)?)
    })
}

/// Moves the position of the blend space on a layer.
#[unsafe(no_mangle)]
pub extern "C" fn sl_animation_set_blend_position(
    renderer: sl_renderer,
    root: sl_node,
    layer: u32,
    position: sl_vec2,
) -> sl_result {
    with(renderer, |host| {
        Ok(host.scene().set_blend_position(NodeId::from_bits(root), layer, position.x, position.y)?)
    })
}

/// How far clips with root motion have carried a node since the last call, in its own space. The node is not moved.
#[unsafe(no_mangle)]
pub extern "C" fn sl_animation_take_root_motion(
    renderer: sl_renderer,
    root: sl_node,
    step: Out<sl_transform>,
) -> sl_result {
    with(renderer, |host| step.put(host.scene().take_root_motion(NodeId::from_bits(root))?))
}

/// Moves a node by what `sl_animation_take_root_motion` gives.
#[unsafe(no_mangle)]
pub extern "C" fn sl_animation_apply_root_motion(renderer: sl_renderer, root: sl_node) -> sl_result {
    with(renderer, |host| Ok(host.scene().apply_root_motion(NodeId::from_bits(root))?))
}

/// The events that the last step of the clock passed. It writes up to `capacity` of them, and says how many there are.
#[unsafe(no_mangle)]
pub extern "C" fn sl_animation_get_events(
    renderer: sl_renderer,
    events: Out<sl_animation_event>,
    capacity: usize,
    count: Out<usize>,
) -> sl_result {
    with(renderer, |host| {
        let passed = host.scene().animation_events().iter().map(|passed| sl_animation_event {
            root: passed.root.to_bits(),
            clip: passed.clip.to_bits(),
            layer: passed.layer,
            event: passed.name.parse().unwrap_or(0),
        });
        events.fill(capacity, count, passed)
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
