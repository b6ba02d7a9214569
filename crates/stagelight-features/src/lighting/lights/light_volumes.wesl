// The outline of each light's volume: green if it is shaded, amber if the GPU culled it, and red if the CPU did.

import stagelight::light_shadows::right_of;
import stagelight::light_tiles::SHADED;
import stagelight::view::view;

@if(LIGHT_TILES) var<storage> light_work: array<u32>;

const SEGMENTS = 48u;

struct Volume {
    // From the eye. w is the range.
    @location(0) place: vec4f,
    // w is the cosine of the cone's half angle.
    @location(1) axis: vec4f,
    // Its index among the lights that reach the GPU, or a negative number.
    @location(2) index: i32,
}

struct Line {
    @builtin(position) pixel: vec4f,
    @location(0) @interpolate(flat, either) color: vec4f,
}

// Four loops of lines. A sphere has three great circles; a cone has its rim and two outlines. The last marks the light.
@vertex
fn outline(@builtin(vertex_index) vertex: u32, volume: Volume) -> Line {
    let ring = vertex / (2u * SEGMENTS);
    let step = (vertex % (2u * SEGMENTS) + 1u) / 2u;
    let turn = f32(step) / f32(SEGMENTS);
    let circle = vec2f(cos(turn * 6.2831853), sin(turn * 6.2831853));
    let axis = volume.axis.xyz;
    let right = right_of(axis);
    let up = cross(right, axis);
    let whole = volume.axis.w <= -1.0;
    var offset: vec3f;
    if ring == 0u {
        let cosine = select(volume.axis.w, 0.0, whole);
        offset = axis * cosine + (right * circle.x + up * circle.y) * sqrt(1.0 - cosine * cosine);
    } else {
        let swept = select((f32(step) - 1.0) / f32(SEGMENTS - 2u), turn, whole);
        let angle = acos(volume.axis.w) * (swept * 2.0 - 1.0);
        let at_apex = !whole & (step % SEGMENTS == 0u);
        offset = select(axis * cos(angle) + select(right, up, ring == 1u) * sin(angle), vec3f(0.0), at_apex);
    }
    var pixel = view.clip_from_relative * vec4f(volume.place.xyz + offset * volume.place.w, 1.0);
    if ring == 3u {
        // A spiral a few pixels wide, which reads as a dot.
        pixel = view.clip_from_relative * vec4f(volume.place.xyz, 1.0);
        pixel += vec4f(vec2f(cos(turn * 25.0), sin(turn * 25.0)) * turn * 9.0 * view.texel * pixel.w, 0.0, 0.0);
    }

    var color = select(vec4f(0.1, 1.0, 0.2, 0.9), vec4f(1.0, 0.05, 0.03, 0.12), volume.index < 0);
    @if(LIGHT_TILES) {
        if volume.index >= 0 && (light_work[max(volume.index, 0)] & SHADED) == 0u {
            color = vec4f(1.0, 0.5, 0.0, 0.4);
        }
    }
    return Line(pixel, vec4f(color.rgb, select(color.a, 1.0, ring == 3u)));
}

@blend(alpha) @depth_test(always) @depth_write(false)
@fragment
fn paint(line: Line) -> @location(0) vec4f {
    return line.color;
}
