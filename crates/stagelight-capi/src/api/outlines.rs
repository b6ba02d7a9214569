//! Outlines.
//!
//! They ring chosen objects, through walls too. The pipeline needs the command `DrawOutlines`, as "moba" has.

use stagelight::features::outlines::SpecialOutlines;

use super::prelude::*;

/// Outlines an object, or all that are under a node as one shape, until it is removed or they are.
#[unsafe(no_mangle)]
pub extern "C" fn sl_outline_set(renderer: sl_renderer, objects: sl_handle, color: sl_vec3) -> sl_result {
    with(renderer, |host| {
        let objects = host.objects(objects)?;
        Ok(host.feature::<SpecialOutlines>()?.set(objects, color)?)
    })
}

/// Removes the outline that this object or node was given, if any.
#[unsafe(no_mangle)]
pub extern "C" fn sl_outline_remove(renderer: sl_renderer, objects: sl_handle) -> sl_result {
    with(renderer, |host| {
        let objects = host.objects(objects)?;
        host.feature::<SpecialOutlines>().map(|outlines| outlines.remove(objects))
    })
}

/// Removes every outline.
#[unsafe(no_mangle)]
pub extern "C" fn sl_outline_clear(renderer: sl_renderer) -> sl_result {
    with(renderer, |host| host.feature::<SpecialOutlines>().map(SpecialOutlines::clear))
}

/// Sets how far outlines reach, in pixels of a picture 1080 high, and what multiplies their colours: 12 and 1 at first.
#[unsafe(no_mangle)]
pub extern "C" fn sl_outline_set_look(renderer: sl_renderer, width: f32, brightness: f32) -> sl_result {
    with(renderer, |host| {
        require!((0.0..=32.0).contains(&width), "an outline's width must be from 0 to 32, and is {width}");
        require!(brightness.is_finite() && brightness >= 0.0, "the brightness must be 0 or more, and is {brightness}");
        host.feature::<SpecialOutlines>().map(|outlines| (outlines.width, outlines.brightness) = (width, brightness))
    })
}
