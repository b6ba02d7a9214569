//! Marks for debugging.
//!
//! They are drawn in the world, in the next frame only. Objects hide them unless they are `on_top`.

use stagelight::features::debug::{DebugDraw, Pen};
use stagelight::features::overlay::Color;
use stagelight::glam::Affine3A;

use super::prelude::*;
use crate::host::Host;

/// A line.
#[unsafe(no_mangle)]
pub extern "C" fn sl_debug_line(
    renderer: sl_renderer,
    from: sl_vec3,
    to: sl_vec3,
    color: sl_color,
    on_top: sl_bool,
) -> sl_result {
    with(renderer, |host| pen(host, color, on_top).map(|mut pen| pen.line(from.into(), to.into())))
}

/// The edges of a box.
#[unsafe(no_mangle)]
pub extern "C" fn sl_debug_box(renderer: sl_renderer, bounds: sl_box, color: sl_color, on_top: sl_bool) -> sl_result {
    with(renderer, |host| pen(host, color, on_top).map(|mut pen| pen.cuboid(bounds.into(), Affine3A::IDENTITY)))
}

/// A sphere, as three circles.
#[unsafe(no_mangle)]
pub extern "C" fn sl_debug_sphere(
    renderer: sl_renderer,
    center: sl_vec3,
    radius: f32,
    color: sl_color,
    on_top: sl_bool,
) -> sl_result {
    with(renderer, |host| pen(host, color, on_top).map(|mut pen| pen.sphere(center.into(), radius)))
}

/// Text to the right of a point.
#[unsafe(no_mangle)]
pub extern "C" fn sl_debug_label(
    renderer: sl_renderer,
    position: sl_vec3,
    text: Text,
    color: sl_color,
    on_top: sl_bool,
) -> sl_result {
    with(renderer, |host| {
        let text = text.get("the text")?;
        pen(host, color, on_top).map(|mut pen| pen.label(position.into(), text))
    })
}

fn pen(host: &mut Host, color: sl_color, on_top: sl_bool) -> Outcome<Pen<'_>> {
    let pen = host.feature::<DebugDraw>()?.pen(Color::rgba(color));
    Ok(if on_top == 0 { pen } else { pen.on_top() })
}
