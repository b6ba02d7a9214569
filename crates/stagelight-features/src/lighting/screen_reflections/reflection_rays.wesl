// One ray for each pixel, spread over the specular lobe so that four pixels by four cover it, and the blur of those.

import stagelight::frame::{frame_depth, frame_normals, frame_previous_color, frame_previous_color_sampler};
import stagelight::quad::Quad;
import stagelight::screen::{chosen_pixel, depth_at, interleaved, position_at, toward_viewer};
import stagelight::screen_reflections::{guide, likeness};
import stagelight::view::{linear_depth, view};

const ROUGHEST = 0.6;
const STEPS = 24.0;
const HALVINGS = 5.0;

var noisy: texture_2d<f32>;
var guides: texture_2d<f32>;
var spreads: texture_2d<f32>;

struct Marched {
    @location(0) color: vec4f,
    @location(1) guide: vec4f,
    // How much of the blur it needs: none for a mirror, or where it meets what it reflects.
    @location(2) spread: vec4f,
}

struct Reflection {
    @location(0) color: vec4f,
    @location(1) guide: vec4f,
}

// A facet that the viewer sees (Dupuy and Benyoub, "Sampling Visible GGX Normals with Spherical Caps").
fn facet(normal: vec3f, to_eye: vec3f, alpha: f32, noise: vec2f) -> vec3f {
    let up = dot(to_eye, normal);
    let stretched = normalize((to_eye - normal * up) * alpha + normal * up);
    let tangent = normalize(cross(normal, vec3f(0.6, 0.8, 0.001)));
    // Without the far tail, which sixteen rays would only make noisy.
    let height = 1.0 - 0.9 * noise.y * (1.0 + dot(stretched, normal));
    let turn = noise.x * 6.2831853;
    let halfway = stretched + normal * height + (tangent * cos(turn) + cross(normal, tangent) * sin(turn)) * sqrt(saturate(1.0 - height * height));
    let rise = dot(halfway, normal);
    return normalize((halfway - normal * rise) * alpha + normal * max(rise, 1e-4));
}

// uv and depth.
fn projected(position: vec3f) -> vec3f {
    let clip = view.clip_from_view * vec4f(position, 1.0);
    return vec3f(clip.xy / clip.w * vec2f(0.5, -0.5) + 0.5, clip.z / clip.w);
}

@context(MARCH)
@fragment
fn march(quad: Quad) -> Marched {
    let size = vec2f(textureDimensions(frame_depth));
    let pixel = chosen_pixel(quad.uv);
    let depth = depth_at(pixel);
    let surface = textureLoad(frame_normals, vec2i((vec2f(pixel) + 0.5) / size * vec2f(textureDimensions(frame_normals))), 0);
    let normal = normalize((view.view_from_world * vec4f(surface.xyz + 1e-6, 0.0)).xyz);
    let centre = position_at(pixel, depth);
    let to_eye = toward_viewer(centre);
    let alpha = surface.w * surface.w;
    let noise = interleaved(quad.pixel.xy);
    let ray = reflect(-to_eye, facet(normal, to_eye, alpha, noise));
    let is_wanted = (depth > 0.0) & (surface.w < ROUGHEST) & (view.has_history > 0.5) & (dot(ray, normal) > 0.0);

    // A straight line on screen, in uv and depth, as far as the near plane or the picture's edge.
    let pixel_metres = 2.0 * select(-centre.z, 1.0, view.orthographic > 0.5) / (view.clip_from_view[1].y * size.y);
    let origin = centre + normal * (1.5 * pixel_metres);
    let metres = min(pixel_metres * size.y * 30.0, select(1e30, 0.99 * (-origin.z - view.near) / ray.z, ray.z > 1e-6));
    let start = projected(origin);
    var line = projected(origin + ray * metres) - start;
    let room = select(start.xy, 1.0 - start.xy, line.xy > vec2f(0.0)) / max(abs(line.xy), vec2f(1e-9));
    line *= min(min(room.x, room.y), 1.0);

    // Steps lengthen until one passes behind a surface, and are then halved round it.
    var clear = 0.0;
    var behind = 2.0;
    var stride = 0.0;
    var halvings = 0.0;
    var found = 0.0;
    loop {
        let is_halving = behind <= 1.0;
        stride += select(1.0, 0.0, is_halving);
        let share = min(stride / STEPS, 1.0);
        let along = select(share * (0.25 + 0.75 * share), 0.5 * (clear + behind), is_halving);
        let point = start + line * along;
        let seen = depth_at(vec2i(point.xy * size));
        let is_behind = seen > point.z;
        clear = select(along, clear, is_behind);
        behind = select(behind, along, is_behind);
        found = select(found, seen, is_behind);
        halvings += select(0.0, 1.0, is_halving);
        if !is_wanted | (halvings >= HALVINGS) | ((behind > 1.0) & (stride >= STEPS)) {
            break;
        }
    }

    let end = start + line * min(behind, 1.0);
    let end_pixel = vec2i(end.xy * size);
    let hit = position_at(end_pixel, found);
    let travelled = distance(hit, centre);
    // It may only have passed behind something nearer.
    let gap = linear_depth(end.z) + hit.z;
    let thickness = abs(linear_depth(end.z) - linear_depth(start.z + line.z * clear)) + 0.04 * travelled + 3.0 * pixel_metres;
    let hit_normal = textureLoad(frame_normals, vec2i(saturate(end.xy) * (vec2f(textureDimensions(frame_normals)) - 0.01)), 0).xyz;
    let facing = -dot((view.view_from_world * vec4f(hit_normal, 0.0)).xyz, ray);
    let before = view.previous_clip_from_relative * vec4f((view.world_from_view * vec4f(hit, 0.0)).xyz, 1.0);
    let uv = before.xy / max(before.w, 1e-9) * vec2f(0.5, -0.5) + 0.5;
    let edges = saturate(min(min(uv, 1.0 - uv), min(end.xy, 1.0 - end.xy)) * 16.0);
    let sure = saturate(2.0 - gap / thickness) * saturate(facing * 10.0 + 0.5) * edges.x * edges.y * saturate((ROUGHEST - surface.w) * 6.0);

    let spread = alpha * travelled / (pixel_metres * max(hit.z / centre.z, 1.0));
    let color = textureSampleLevel(frame_previous_color, frame_previous_color_sampler, uv, max(log2(0.5 * spread + 1e-6), 0.5)).rgb;
    let reflected = select(vec4f(0.0), vec4f(color, 1.0) * sure, is_wanted & (behind <= 1.0));
    let pixels = select(alpha * size.y, spread, reflected.a > 0.0) * view.size.y / size.y;
    return Marched(reflected, guide(normal, surface.w, -centre.z), vec4f(saturate(pixels * 0.7 - 0.1) * step(surface.w, ROUGHEST)));
}

@context(BLUR)
@fragment
fn blur(quad: Quad) -> Reflection {
    let pixel = vec2i(quad.pixel.xy);
    let own = textureLoad(guides, pixel, 0);
    let strength = textureLoad(spreads, pixel, 0).x;
    var sum = textureLoad(noisy, pixel, 0) * (1.0 - strength + 1e-3);
    var total = 1.0 - strength + 1e-3;
    var offset = vec2i(-1);
    loop {
        let at = clamp(pixel + offset, vec2i(0), vec2i(view.size) - 1);
        let weight = likeness(own, textureLoad(guides, at, 0), 0.15) * strength * strength;
        sum += textureLoad(noisy, at, 0) * weight;
        total += weight;
        offset = select(offset + vec2i(1, 0), vec2i(-1, offset.y + 1), offset.x == 2);
        if (offset.y == 3) | (strength == 0.0) {
            break;
        }
    }
    return Reflection(sum / total, own);
}
