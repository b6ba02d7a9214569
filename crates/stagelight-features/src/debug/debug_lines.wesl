// A segment of the world as a quad two pixels wide.

import stagelight::color::display_color;
import stagelight::debug_contexts::lifted;
import stagelight::view::{relative, relative_clip, view};

struct Corner {
    @builtin(position) pixel: vec4f,
    @location(0) color: vec4f,
}

// `end`, or where the segment from it to `other` crosses the near plane.
fn in_front(end: vec4f, other: vec4f) -> vec4f {
    let depths = vec2f(end.w - end.z, other.w - other.z);
    return select(end, mix(end, other, depths.x / (depths.x - depths.y)), depths.x < 0.0 && depths.y > 0.0);
}

@vertex
fn corner(@builtin(vertex_index) index: u32, @location(0) start: vec3f, @location(1) end: vec3f, @location(2) color: vec4f) -> Corner {
    let whole_start = relative_clip(relative(start));
    let whole_end = relative_clip(relative(end));
    let a = in_front(whole_start, whole_end);
    let b = in_front(whole_end, whole_start);
    let along = normalize((b.xy / b.w - a.xy / a.w) * view.size + 1e-6);
    let here = select(a, b, index > 1u);
    let aside = vec2f(-along.y, along.x) * view.texel * select(-2.0, 2.0, (index & 1u) == 1u) - view.jitter;
    return Corner(lifted(here + vec4f(aside * here.w, 0.0, 0.0)), vec4f(display_color(color.rgb), color.a));
}

@blend(alpha) @depth_write(false) @cull(none)
@fragment
fn paint(corner: Corner) -> @location(0) vec4f {
    return corner.color;
}
