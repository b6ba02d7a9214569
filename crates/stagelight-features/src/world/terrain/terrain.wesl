// Up to eight layers of ground, each projected along the three axes so that a cliff's texture is not stretched.

import stagelight::types::{Fragment, Surface};
import stagelight::view::view;

// `color` has the roughness in w. `rule` is the least and greatest height, and the least and greatest slope in degrees.
// `use` is the metres over which its textures repeat, its channel of the splat map plus 1, and 1 if the layer is there.
struct Layers {
    layer0_color: vec4f,
    layer1_color: vec4f,
    layer2_color: vec4f,
    layer3_color: vec4f,
    layer4_color: vec4f,
    layer5_color: vec4f,
    layer6_color: vec4f,
    layer7_color: vec4f,
    layer0_rule: vec4f,
    layer1_rule: vec4f,
    layer2_rule: vec4f,
    layer3_rule: vec4f,
    layer4_rule: vec4f,
    layer5_rule: vec4f,
    layer6_rule: vec4f,
    layer7_rule: vec4f,
    layer0_use: vec4f,
    layer1_use: vec4f,
    layer2_use: vec4f,
    layer3_use: vec4f,
    layer4_use: vec4f,
    layer5_use: vec4f,
    layer6_use: vec4f,
    layer7_use: vec4f,
    // Metres and degrees over which a rule's edge blends and wanders.
    @initial(1.5, 4) terrain_blend: vec2f,
    // How far the brightness wanders over the land, which hides that textures repeat.
    @initial(0.2) terrain_variation: f32,
    // Only bounce light reads these.
    metallic: f32,
    base_color: vec4f,
}

// Metres after which every pattern repeats, so that coordinates stay small far from the origin.
const PERIOD = 4096.0;

var<uniform> layers: Layers;
@srgb var layer_colors: texture_2d_array<f32>;
var layer_colors_sampler: sampler;
@expendable(3) var layer_normals: texture_2d_array<f32>;
var layer_normals_sampler: sampler;
@wrap(clamp) var splat_map: texture_2d<f32>;
var splat_map_sampler: sampler;

// Two value noises from -1 to 1, whose cells are a power of two metres wide.
fn noise(point: vec2f, cell: f32) -> vec2f {
    let at = point / cell;
    let blend = smoothstep(vec2f(0.0), vec2f(1.0), fract(at));
    let corner = bitcast<vec2u>(vec2i(floor(at)));
    let wrap = vec4u(u32(PERIOD / cell) - 1u);
    var keys = ((corner.x + vec4u(0u, 1u, 0u, 1u)) & wrap) * 0x8da6b343u + ((corner.y + vec4u(0u, 0u, 1u, 1u)) & wrap) * 0xd8163841u;
    keys = (keys ^ (keys >> vec4u(15u))) * 0x2c1b3c6du;
    let weights = vec4f(1.0 - blend.x, blend.x, 1.0 - blend.x, blend.x) * vec4f(vec2f(1.0 - blend.y), blend.yy) / 127.5;
    return vec2f(dot(vec4f(keys >> vec4u(24u)), weights), dot(vec4f((keys >> vec4u(16u)) & vec4u(255u)), weights)) - 1.0;
}

fn between(value: f32, least: vec4f, most: vec4f, blend: f32) -> vec4f {
    let width = 2.0 * max(blend, 1e-4);
    return smoothstep(vec4f(0.0), vec4f(1.0), min(value - least, most - value) / width + 0.5);
}

// How much each of four layers covers what is under it. `place` is a height and a slope.
fn covered(rules: mat4x4f, uses: mat4x4f, place: vec2f) -> vec4f {
    let r = transpose(rules);
    let u = transpose(uses);
    let blend = layers.terrain_blend;
    return between(place.x, r[0], r[1], blend.x) * between(place.y, r[2], r[3], blend.y) * u[2] * step(u[1], vec4f(0.5));
}

fn painted(uses: mat4x4f, splat: vec4f) -> vec4f {
    let channels = transpose(uses)[1];
    return mat4x4f(vec4f(channels == vec4f(1.0)), vec4f(channels == vec4f(2.0)), vec4f(channels == vec4f(3.0)), vec4f(channels == vec4f(4.0))) * splat;
}

// The share of each layer that shows, where later ones lie on top.
fn stacked(cover: vec4f) -> vec4f {
    let bare = 1.0 - cover;
    return cover * vec4f(bare.y * bare.z * bare.w, bare.z * bare.w, bare.w, 1.0);
}

fn total(shares: vec4f) -> f32 {
    return dot(shares, vec4f(1.0));
}

// 1 for the first of the greatest.
fn greatest(shares: vec4f) -> vec4f {
    let is_most = vec4f(shares >= vec4f(max(max(shares.x, shares.y), max(shares.z, shares.w))));
    return stacked(is_most.wzyx).wzyx;
}

struct Textured {
    color: vec3f,
    // What to add to the normal.
    tilt: vec3f,
}

// `point` and its two derivatives are in repeats of the texture.
fn triplanar(layer: i32, point: mat3x3f, normal: vec3f, shares: vec3f) -> Textured {
    var sum = Textured();
    var left = vec4f(shares, 0.0);
    loop {
        let axis = greatest(left);
        let side = select(-1.0, 1.0, dot(normal, axis.xyz) > 0.0);
        let right = vec3f(axis.y + axis.z * side, 0.0, -axis.x * side);
        let up = vec3f(0.0, 1.0 - axis.y, -axis.y);
        let uv = transpose(mat2x3f(right, -up)) * point;
        var color = vec3f(1.0);
        @if(HAS_LAYER_COLORS) { color = textureSampleGrad(layer_colors, layer_colors_sampler, uv[0], layer, uv[1], uv[2]).rgb; }
        @if(HAS_LAYER_NORMALS) {
            let bump = textureSampleGrad(layer_normals, layer_normals_sampler, uv[0], layer, uv[1], uv[2]).xy * 2.0 - 1.0;
            sum.tilt += (right * bump.x + up * bump.y) * (dot(left, axis) * inverseSqrt(max(1.0 - dot(bump, bump), 0.1)));
        }
        sum.color += color * dot(left, axis);
        left -= left * axis;
        if !(total(left) > 0.0) {
            break;
        }
    }
    return sum;
}

fn surface(f: Fragment) -> Surface {
    let point = f.from_eye + ((view.eye - floor(view.eye / PERIOD) * PERIOD) + view.eye_low);
    let steps = mat2x3f(dpdx(f.from_eye), dpdy(f.from_eye));
    let pixel = length(steps[0]) + length(steps[1]);
    let wander = noise(point.xz, 32.0) * 0.6 + noise(point.xz, 4.0) * (0.4 * saturate(1.5 - pixel * 0.25));
    let place = vec2f(f.position.y, degrees(acos(clamp(f.normal.y, -1.0, 1.0)))) + wander.x * layers.terrain_blend;

    let low_uses = mat4x4f(layers.layer0_use, layers.layer1_use, layers.layer2_use, layers.layer3_use);
    let high_uses = mat4x4f(layers.layer4_use, layers.layer5_use, layers.layer6_use, layers.layer7_use);
    var high = stacked(covered(mat4x4f(layers.layer4_rule, layers.layer5_rule, layers.layer6_rule, layers.layer7_rule), high_uses, place));
    var low = covered(mat4x4f(layers.layer0_rule, layers.layer1_rule, layers.layer2_rule, layers.layer3_rule), low_uses, place);
    low = stacked(vec4f(1.0, low.yzw)) * (1.0 - total(high));
    @if(HAS_SPLAT_MAP) {
        let splat = textureSample(splat_map, splat_map_sampler, f.uv);
        let paint = mat2x4f(painted(low_uses, splat), painted(high_uses, splat));
        let amount = total(paint[0]) + total(paint[1]);
        low = low * saturate(1.0 - amount) + paint[0] / max(amount, 1.0);
        high = high * saturate(1.0 - amount) + paint[1] / max(amount, 1.0);
    }

    let low_colors = mat4x4f(layers.layer0_color, layers.layer1_color, layers.layer2_color, layers.layer3_color);
    let high_colors = mat4x4f(layers.layer4_color, layers.layer5_color, layers.layer6_color, layers.layer7_color);
    var mixed = low_colors * low + high_colors * high;
    var normal = f.normal;
    @if(HAS_LAYER_COLORS || HAS_LAYER_NORMALS) {
        // Only the layers and the axes that show are read, the greatest first.
        low = max(low - 0.01, vec4f(0.0));
        high = max(high - 0.01, vec4f(0.0));
        let whole = total(low) + total(high);
        var axes = max(abs(f.normal) - 0.5, vec3f(0.0));
        axes /= axes.x + axes.y + axes.z;
        var color = vec3f(0.0);
        loop {
            let is_low = f32(total(low) >= total(high));
            let picks = mat2x4f(greatest(low) * is_low, greatest(high) * (1.0 - is_low));
            let share = (dot(low, picks[0]) + dot(high, picks[1])) / whole;
            let layer = i32(dot(picks[0], vec4f(0.0, 1.0, 2.0, 3.0)) + dot(picks[1], vec4f(4.0, 5.0, 6.0, 7.0)));
            let scale = round(PERIOD / max((low_uses * picks[0] + high_uses * picks[1]).x, 0.01)) / PERIOD;
            let seen = triplanar(layer, mat3x3f(point, steps[0], steps[1]) * scale, f.normal, axes);
            color += seen.color * (low_colors * picks[0] + high_colors * picks[1]).rgb * share;
            normal += seen.tilt * share;
            low -= low * picks[0];
            high -= high * picks[1];
            if !(total(low) + total(high) > 0.0) {
                break;
            }
        }
        mixed = vec4f(color, mixed.w);
    }
    let color = mixed.rgb * f.color.rgb * (1.0 + wander.y * layers.terrain_variation);
    return Surface(saturate(color), 1.0, normalize(normal), 0.0, mixed.w, 1.0, vec3f(0.0));
}
