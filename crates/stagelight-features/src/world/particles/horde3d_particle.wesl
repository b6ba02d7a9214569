// Stands in for Horde3D's particle.shader.

import stagelight::particle_data::{corner_of, entry, particle, turned};
import stagelight::view::{relative, relative_clip, view};

@srgb @filtering(bilinear) var albedoMap: texture_2d<f32>;
var albedoMap_sampler: sampler;

struct Varyings {
    @builtin(position) pixel: vec4f,
    @location(0) color: vec4f,
    @location(1) uv: vec2f,
}

// A particle as it is now.
struct Shown {
    from_eye: vec3f,
    // Half of its side.
    reach: f32,
    color: vec4f,
    // Radians anticlockwise.
    angle: f32,
}

fn shown(quad: u32) -> Shown {
    let p = particle(entry(quad));
    let fraction = saturate(p.age / p.life);
    // Each channel's last value over its first: the colour's, then the size's and the spin's.
    let color = p.color * mix(vec4f(1.0), table::particle_slots::row(p.slot), fraction);
    let rates = table::particle_slots::row(p.slot + 1u);
    let angle = p.turn.x + p.turn.y * p.age * mix(1.0, rates.y, fraction * 0.5);
    let centre = relative(p.centre) + (p.velocity + p.offset * (0.5 * p.age)) * p.age;
    return Shown(centre, p.size * mix(1.0, rates.x, fraction), color, angle);
}

@vertex
fn place(@builtin(vertex_index) vertex: u32) -> Varyings {
    let p = shown(vertex >> 2u);
    let corner = corner_of(vertex);
    let reach = turned(corner, p.angle) * p.reach;
    let from_eye = p.from_eye + view.world_from_view[0].xyz * reach.x + view.world_from_view[1].xyz * reach.y;
    return Varyings(relative_clip(from_eye), p.color, corner * vec2f(0.5, -0.5) + 0.5);
}

@context(TRANSLUCENT) @blend(add_alpha) @depth_write(false) @cull(none)
@fragment
fn shade(in: Varyings) -> @location(0) vec4f {
    return textureSample(albedoMap, albedoMap_sampler, in.uv) * in.color;
}
