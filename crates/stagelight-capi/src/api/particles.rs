//! Particles.
//!
//! An effect is a file, which may be in memory. A play ends by itself in the frame in which its last particle dies, so
//! ask `sl_kind_of` before using one that may have ended.

use stagelight::features::particles::{Particles, Play};
use stagelight::glam::{Quat, Vec4};

use super::prelude::*;

/// Where, when and how an effect is played.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct sl_play_desc {
    struct_size: u32,
    /// A camera sees it if their masks share a bit; 1.
    layers: u32,
    /// The node that carries it; 0. Hiding the node hides it, and destroying the node stops it.
    node: sl_node,
    /// The same seed gives the same particles. With 0, the default, each play has another.
    seed: u64,
    /// Seconds from now at which it starts, which are negative for one that is already under way; 0.
    delay: f64,
    /// From the node, or in the world.
    position: sl_vec3,
    /// Turns its shapes and directions, but not its forces.
    rotation: sl_quat,
    /// Multiplies its every length; 1.
    scale: f32,
    /// Multiplies its light and alpha; white.
    tint: sl_vec4,
    /// Metres a second that it flies, as a projectile does.
    velocity: sl_vec3,
    /// Seconds after which it stops emitting. With 0, the default, that is up to the effect.
    duration: f32,
}

growable!(sl_play_desc { layers: 1, rotation: Quat::IDENTITY.into(), scale: 1.0, tint: Vec4::ONE.into() });

/// Loads an `.effect.xml`. The same path gives the same handle again.
#[unsafe(no_mangle)]
pub extern "C" fn sl_effect_load(renderer: sl_renderer, path: Text, effect: Found<sl_effect>) -> sl_result {
    with(renderer, |host| {
        effect.put(host.effects.add_once(Particles::load(&mut host.renderer, path.get("the path")?)?))
    })
}

/// Removes an effect, with its particles.
#[unsafe(no_mangle)]
pub extern "C" fn sl_effect_destroy(renderer: sl_renderer, effect: sl_effect) -> sl_result {
    with(renderer, |host| {
        let effect = host.effects.remove(effect)?;
        Ok(host.feature::<Particles>()?.remove_effect(effect)?)
    })
}

/// Starts an effect. One that ends by itself needs no more care.
#[unsafe(no_mangle)]
pub extern "C" fn sl_effect_play(
    renderer: sl_renderer,
    effect: sl_effect,
    desc: In<sl_play_desc>,
    play: Found<sl_play>,
) -> sl_result {
    with(renderer, |host| {
        let (effect, desc) = (*host.effects.get(effect)?, desc.desc()?);
        let mut how = Play::at(desc.position).rotation(desc.rotation.into()).scale(desc.scale).tint(desc.tint);
        how = how.velocity(desc.velocity).layers(desc.layers).starting_at(host.scene().time() + desc.delay);
        how.node = host.optional_node(desc.node)?;
        how.seed = Some(desc.seed).filter(|seed| *seed != 0);
        how.duration = Some(desc.duration).filter(|seconds| *seconds != 0.0);
        let (particles, scene) = host.renderer.feature_and_scene::<Particles>()?;
        host.plays.prune(|play| particles.is_playing(*play));
        play.put(host.plays.add(particles.play(scene, effect, how)?))
    })
}

/// Moves and turns a play. Its next particles are born along the way to its new place.
#[unsafe(no_mangle)]
pub extern "C" fn sl_play_move(
    renderer: sl_renderer,
    play: sl_play,
    position: sl_vec3,
    rotation: sl_quat,
) -> sl_result {
    edit(renderer, play, |play| (play.position, play.rotation) = (position.into(), rotation.into()))
}

/// Sets what multiplies a play's light and alpha, those of its living particles too.
#[unsafe(no_mangle)]
pub extern "C" fn sl_play_set_tint(renderer: sl_renderer, play: sl_play, tint: sl_vec4) -> sl_result {
    edit(renderer, play, |play| play.tint = tint.into())
}

/// Ends a play's births. Its particles live out their lives.
#[unsafe(no_mangle)]
pub extern "C" fn sl_play_stop(renderer: sl_renderer, play: sl_play) -> sl_result {
    with(renderer, |host| host.playing(play).map(|(particles, play)| particles.stop(play)))
}

/// Removes a play's particles at once.
#[unsafe(no_mangle)]
pub extern "C" fn sl_play_destroy(renderer: sl_renderer, play: sl_play) -> sl_result {
    with(renderer, |host| host.playing(play).map(|(particles, play)| particles.remove(play)))
}

/// Removes every play. The effects stay.
#[unsafe(no_mangle)]
pub extern "C" fn sl_play_destroy_all(renderer: sl_renderer) -> sl_result {
    with(renderer, |host| host.feature::<Particles>().map(Particles::clear))
}

fn edit(renderer: sl_renderer, play: sl_play, edit: impl FnOnce(&mut Play)) -> sl_result {
    with(renderer, |host| {
        let (particles, play) = host.playing(play)?;
        Ok(particles.edit(play, edit)?)
    })
}
