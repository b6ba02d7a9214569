// Every particle of every effect. Four vertices make a quad, and find their particle by their index.

import stagelight::color::srgb_from_linear;
import stagelight::particle_data::{
    CURVE_STEPS, GROUND, Motion, Particle, RIBBON, STRETCHED, STYLE_ROWS, TRAIL, UPRIGHT,
    corner_of, entry, factors_at, four_halves, luck, particle, position_at, turned,
};
import stagelight::types::{Fragment, Incident, Surface};
import stagelight::view::{linear_depth, relative, relative_clip, relative_to_eye, view};

const FOLLOWS = 8u;
const FOGGED = 16u;
const RANDOM_FRAME = 32u;
const LIT = 64u;
const OUTDOORS = 128u;

// Premultiplied.
var particle_sprites: texture_2d<f32>;
var particle_sprites_sampler: sampler;
var scene_depth: texture_2d<f32>;
var scene_color: texture_2d<f32>;
var scene_color_sampler: sampler;

struct Varyings {
    @builtin(position) pixel: vec4f,
    // Straight alpha.
    @location(0) color: vec4f,
    @location(1) uv: vec2f,
    // How much it hides what is behind it, and its softness in metres.
    @location(2) look: vec2f,
    // From the particle's centre, on the screen with y up, in metres.
    @if(CONTEXT_DISTORTION) @location(3) outward: vec2f,
    // Heat and shock in heights of the target, and the phases of the shimmer.
    @if(CONTEXT_DISTORTION) @location(4) ripple: vec4f,
}

fn direction_or(along: vec3f, fallback: vec3f) -> vec3f {
    let squared = dot(along, along);
    return select(fallback, along * inverseSqrt(max(squared, 1e-20)), squared > 1e-14);
}

fn velocity_at(p: Particle, m: Motion, age: f32) -> vec3f {
    return (position_at(p, m, age + 0.005) - position_at(p, m, age - 0.005)) * 100.0;
}

fn position_of(quad: u32, m: Motion) -> vec3f {
    let p = particle(entry(quad));
    return position_at(p, m, p.age);
}

// `within` runs from 0 to 1 across the frame, from its top left.
fn sprite_uv(style: u32, p: Particle, switches: u32, within: vec2f) -> vec2f {
    let region = table::particle_styles::row(style + 2u);
    let book = table::particle_styles::row(style + 3u);
    var index = floor(select(p.age * book.w, min(p.age / p.life, 0.9999) * book.z, book.w < 0.0));
    index += select(0.0, floor(luck(p.seed).x * book.z), (switches & RANDOM_FRAME) != 0u);
    let shown = u32(index) % u32(book.z);
    let cell = vec2f(vec2u(shown % u32(book.x), shown / u32(book.x)));
    let size = region.zw / book.xy;
    // Half a texel in, so that a frame does not bleed into its neighbours.
    return (region.xy + cell * size + 0.5 + within * (size - 1.0)) / vec2f(textureDimensions(particle_sprites));
}

@if(IN_AIR)
fn light(f: Fragment, s: Surface, l: Incident) -> vec3f {
    return stagelight::in_air::scattered(f, s, l);
}

@vertex
fn place(@builtin(vertex_index) vertex: u32) -> Varyings {
    var quad = vertex >> 2u;
    var listed = entry(quad);
    var p = particle(listed);
    let owner = table::particle_slots::bits(p.slot + 2u);
    let style = (owner.z + p.emitter) * (STYLE_ROWS + CURVE_STEPS + 1u);
    let form = table::particle_styles::row(style + 4u);
    let switches = u32(form.x);
    let facing = switches & 7u;

    let forces = table::particle_styles::row(style);
    let eddies = table::particle_styles::row(style + 1u);
    let home = table::particle_slots::row(p.slot);
    var m = Motion(forces.xyz, forces.w, eddies.x, eddies.y, eddies.z, eddies.w, vec3f(0.0), home.w, vec4f(0.0));
    if (switches & FOLLOWS) != 0u {
        m.origin = home.xyz;
        m.rotation = table::particle_slots::row(p.slot + 1u);
    }

    let corner = corner_of(vertex);
    var within = corner * vec2f(0.5, -0.5) + 0.5;
    var age = p.age;
    var fade = 1.0;
    if facing == TRAIL {
        let back = (f32(listed >> 24u) + within.y) / form.z;
        age -= back * min(form.y, p.age);
        fade = 1.0 - back;
        // The sprite's top half rounds the head, and the rest is drawn out behind it.
        within.y = 0.1 + 0.8 * sqrt(back);
    } else if facing == RIBBON {
        // A quad reaches from its own particle to the next. The last has none, and so no area.
        if corner.y > 0.0 && (listed & (2u << 24u)) == 0u {
            quad += 1u;
            listed = entry(quad);
            p = particle(listed);
            age = p.age;
        }
        within.y = 0.5;
    }
    let centre = relative(table::particle_slots::row(p.slot + 3u).xyz) + position_at(p, m, age);
    let factors = factors_at(style, p.age / p.life);
    let half_size = p.size * factors.size * m.scale * 0.5;

    var right = view.world_from_view[0].xyz;
    var up = view.world_from_view[1].xyz;
    var reach = turned(corner * vec2f(1.0, form.w), p.turn.x + p.turn.y * age) * half_size;
    if facing == GROUND {
        right = vec3f(1.0, 0.0, 0.0);
        up = vec3f(0.0, 0.0, -1.0);
    } else if facing == UPRIGHT {
        right = direction_or(right * vec3f(1.0, 0.0, 1.0), vec3f(1.0, 0.0, 0.0));
        up = vec3f(0.0, 1.0, 0.0);
    } else if facing == STRETCHED || facing >= TRAIL {
        var along: vec3f;
        if facing == RIBBON {
            let ends = listed >> 24u;
            along = position_of(quad + 1u - (ends >> 1u), m) - position_of(quad + (ends & 1u) - 1u, m);
        } else {
            along = velocity_at(p, m, age);
        }
        let eye = relative_to_eye(centre);
        along -= eye * dot(along, eye);
        up = direction_or(along, up);
        right = cross(up, eye);
        let stretched = corner * vec2f(half_size, half_size * form.w + length(along) * form.y * 0.5);
        reach = select(vec2f(corner.x * half_size * mix(0.3, 1.0, fade), 0.0), stretched, facing == STRETCHED);
    }
    let from_eye = centre + right * reach.x + up * reach.y;

    var tinted = p.color * factors.color * four_halves(owner.xy);
    tinted.a = min(tinted.a, 1.0) * fade;
    tinted.a *= select(1.0, stagelight::hooks::revealed(view.eye + from_eye, 1.0), (switches & FOGGED) != 0u);
    @if(HAS_SHELTER_MAP) {
        // A streak goes as a whole once its head is under cover, or its tail would hang through a thin roof.
        let head = select(from_eye, centre + up * abs(reach.y), facing == STRETCHED);
        tinted.a *= select(1.0, stagelight::hooks::open_air(head, 1.0), (switches & OUTDOORS) != 0u);
    }
    @if(GAMMA_SPACE) { tinted = vec4f(srgb_from_linear(tinted.rgb), tinted.a); }
    @if(IN_AIR) {
        if (switches & LIT) != 0u {
            // Shaded as a ball, at a point well inside the sprite, whose corners are clear.
            let outward = direction_or(from_eye - centre, vec3f(0.0));
            let normal = select(normalize(relative_to_eye(centre) + outward * 0.9), vec3f(0.0, 1.0, 0.0), facing == GROUND);
            tinted *= vec4f(stagelight::in_air::arriving(mix(centre, from_eye, 0.4), normal, facing != GROUND), 1.0);
        }
    }
    let look = table::particle_styles::row(style + 5u);
    @if(HEIGHT_FOG) {
        // It gains the fog's light only as far as it hides the fog behind it.
        let fog = stagelight::height_fog::fog_at(from_eye);
        tinted = vec4f(tinted.rgb * fog.w + fog.rgb * look.x, tinted.a);
    }

    var out: Varyings;
    out.pixel = relative_clip(from_eye);
    out.color = vec4f(min(tinted.rgb, vec3f(60000.0)), tinted.a);
    out.uv = sprite_uv(style, p, switches, within);
    out.look = vec2f(look.x, look.y * abs(m.scale));
    @if(CONTEXT_DISTORTION) {
        out.outward = (view.view_from_world * vec4f(from_eye - centre, 0.0)).xy;
        let heights_per_metre = 0.5 * view.clip_from_view[1].y / max(out.pixel.w, 1e-3);
        out.ripple = vec4f(look.zw * m.scale * heights_per_metre, corner * 5.0 + luck(p.seed).xy * 6.0 - p.age * 7.0);
    }
    return out;
}

// How much of a fragment shows in front of the scene.
fn clearance(in: Varyings) -> f32 {
    @if(SOFT) {
        let depth = textureLoad(scene_depth, vec2i(in.pixel.xy), 0).x;
        var hard = 1.0;
        @if(TESTS_DEPTH) { hard = step(depth, in.pixel.z); }
        let soft = saturate((linear_depth(depth) - linear_depth(in.pixel.z)) / max(in.look.y, 1e-6));
        return select(hard, soft, in.look.y > 0.0);
    }
    @else { return 1.0; }
}

// An additive particle is one that covers nothing, so both kinds share a blend and a draw.
@context(COLOR) @blend(premultiplied) @depth_write(false) @cull(none)
@fragment
fn shade(in: Varyings) -> @location(0) vec4f {
    let texel = textureSample(particle_sprites, particle_sprites_sampler, in.uv);
    return texel * vec4f(in.color.rgb, in.look.x) * (in.color.a * clearance(in));
}

@if(CONTEXT_DISTORTION)
fn displacement(in: Varyings) -> vec2f {
    let shimmer = sin(in.ripple.wz + 1.5 * sin(in.ripple.zw * 0.7));
    return shimmer * in.ripple.x + in.outward / max(length(in.outward), 1e-6) * in.ripple.y;
}
@else
fn displacement(in: Varyings) -> vec2f {
    return vec2f(0.0);
}

@context(DISTORTION) @blend(alpha) @write_mask(rgb) @depth_write(false) @cull(none)
@fragment
fn distort(in: Varyings) -> @location(0) vec4f {
    let strength = textureSample(particle_sprites, particle_sprites_sampler, in.uv).a * in.color.a * clearance(in);
    let source = (in.pixel.xy - displacement(in) * vec2f(1.0, -1.0) * strength * view.size.y) * view.texel;
    // Where it is faint it gives way, so that it does not undo the particles under it.
    return vec4f(textureSampleLevel(scene_color, scene_color_sampler, source, 0.0).rgb, saturate(strength * 8.0));
}
