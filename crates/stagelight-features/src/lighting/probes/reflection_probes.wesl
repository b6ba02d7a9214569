// Reflections from the two probes that best see a point. live/reflection_map.rs describes their maps.

import stagelight::anchor::anchored;
import stagelight::types::{Ambient, Fragment, Surface};

// Positions are from the anchor.
struct ReflectionProbe {
    // Of the box that it serves.
    middle: vec3f,
    // From 0 to 1, as it fades in.
    strength: f32,
    inverse_half: vec3f,
    // 1 if it is in an object, and 0 in a room.
    in_object: f32,
    position: vec3f,
    layer: f32,
    // The radiance that 1 stands for, and what turns nearness into 1 / metres.
    units: vec2f,
    // Its weight for a point that it cannot see.
    @size(8) fallback: f32,
}

struct ReflectionProbes {
    @size(16) count: f32,
    list: array<ReflectionProbe, 12>,
}

var<uniform> reflection_probes: ReflectionProbes;
@expendable(90) @initial(0) @wrap(clamp) @filtering(trilinear) var reflection_maps: texture_2d_array<f32>;
var reflection_maps_sampler: sampler;

const LAST_MIP = 5.0;
const PARALLAX_MIP = 3.0;
const BORDER = 0.0625;
// Rougher surfaces show too little of their surroundings to be worth it.
const ROUGHEST = 0.8;

fn texel(toward: vec3f, layer: f32, mip: f32) -> vec4f {
    let flat = toward.xz / (abs(toward.x) + abs(toward.y) + abs(toward.z) + 1e-20);
    let folded = select(flat, (1.0 - abs(flat.yx)) * select(vec2f(-1.0), vec2f(1.0), flat >= vec2f(0.0)), toward.y < 0.0);
    return textureSampleLevel(reflection_maps, reflection_maps_sampler, folded * (0.5 - BORDER) + 0.5, i32(layer), mip);
}

// From 1 inside a probe's box to 0 a little outside it.
fn reach(index: i32, point: vec3f) -> f32 {
    let away = abs(point - reflection_probes.list[index].middle) * reflection_probes.list[index].inverse_half;
    return saturate(5.5 - 4.0 * max(away.x, max(away.y, away.z))) * reflection_probes.list[index].strength;
}

// How well a probe suits a surface that lies within its reach.
fn fitness(index: i32, point: vec3f, f: Fragment) -> f32 {
    let offset = point - reflection_probes.list[index].position;
    let metres = max(length(offset), 1e-9);
    let facing = dot(offset, f.normal) / metres;
    // The air between a surface and the eye is sure to be on the right side of any wall.
    let lifted = offset + f.normal * (0.05 * metres) + f.to_eye * min(0.25 * metres, length(f.from_eye));
    let nearness = texel(lifted, reflection_probes.list[index].layer, 2.0).w * reflection_probes.list[index].units.y;
    let seen = saturate(6.0 - 5.0 * nearness * length(lifted)) * clamp(1.0 - 2.0 * facing, 0.3, 1.0);
    // What faces an object's middle is something else, such as the floor under it.
    let own = saturate(4.0 * facing);
    let in_room = seen * seen + reflection_probes.list[index].fallback;
    return select(in_room, own * own * 100.0, reflection_probes.list[index].in_object > 0.5) / (metres * metres);
}

// The way from a probe to where a ray from `offset` leaves the sphere of this nearness round it.
fn corrected(offset: vec3f, ray: vec3f, nearness: f32) -> vec3f {
    let start = offset * nearness;
    let along = dot(start, ray);
    return start + ray * max(sqrt(max(1.0 - dot(start, start) + along * along, 0.0)) - along, 0.05);
}

fn probe_reflection(f: Fragment, s: Surface, ambient: Ambient) -> Ambient {
    let point = anchored(f.from_eye);
    let count = select(0, i32(reflection_probes.count), s.roughness < ROUGHEST);
    // The best three: their weights, and the indices of two.
    var best = vec3f(0.0);
    var chosen = vec2i(0);
    var covered = 0.0;
    var next = 0;
    loop {
        var share: f32;
        loop {
            share = select(0.0, reach(next, point), next < count);
            next++;
            if (share > 0.0) | (next >= count) {
                break;
            }
        }
        let weight = share * fitness(next - 1, point, f);
        covered = max(covered, select(0.0, share, weight > 0.0));
        chosen = select(select(chosen, vec2i(chosen.x, next - 1), weight > best.y), vec2i(next - 1, chosen.x), weight > best.x);
        best = max(best, min(vec3f(weight), vec3f(weight, best.xy)));
        if next >= count {
            break;
        }
    }
    // Less the third's, so that nothing jumps where it takes the second's place; and a far weaker second is dropped.
    let second = max(best.y - max(best.z, 0.1 * best.x), 0.0);
    let first_share = 1.0 - second / max(best.x - max(best.z, 0.1 * best.x) + second, 1e-30);

    let n_v = dot(s.normal, f.to_eye);
    let ray = normalize(mix(s.normal * (2.0 * n_v) - f.to_eye, s.normal, s.roughness * s.roughness * s.roughness));
    let roughness = s.roughness * mix(0.72 + 0.25 * saturate(n_v), 1.0, s.roughness);
    let mip = roughness * LAST_MIP * min(roughness * LAST_MIP, 1.0);
    var light = vec3f(0.0);
    var sky = vec4f(0.0);
    var index = chosen.x;
    var share = first_share;
    var left = 1.0;
    loop {
        let offset = point - reflection_probes.list[index].position;
        let layer = reflection_probes.list[index].layer;
        let units = reflection_probes.list[index].units;
        var toward = corrected(offset, ray, texel(ray, layer, PARALLAX_MIP).w * units.y);
        toward = corrected(offset, ray, texel(toward, layer, PARALLAX_MIP).w * units.y);
        light += texel(toward, layer, mip).rgb * (units.x * share);
        sky += texel(toward, layer + 1.0, mip) * share;
        left -= share;
        share = left;
        index = chosen.y;
        if left <= 0.0 {
            break;
        }
    }
    @if(SKY_LIGHT) {
        light += sky.rgb * stagelight::environment::sky_diffuse(normalize(vec3f(0.0, 0.5, 0.0) - ray));
        light += sky.w * stagelight::environment::sky_light(f, s, Ambient()).specular;
    }
    var out = ambient;
    out.specular = mix(ambient.specular, light, covered * saturate((ROUGHEST - s.roughness) * 8.0));
    return out;
}
