import stagelight::color::{finite, linear_from_srgb, luminance, srgb_from_linear};
import stagelight::object::{custom, origin, tint};
import stagelight::types::{Ambient, Fragment, Incident, Surface, Vertex, plain_surface};
import stagelight::view::view;

var<uniform> paint: vec4f;
@initial(1.0) @srgb @wrap(clamp) @filtering(nearest) var pattern: texture_2d<f32>;
var pattern_sampler: sampler;

fn vertex(v: Vertex) -> Vertex {
    var moved = v;
    moved.position += (v.normal + v.local_position + origin(v.object)) * custom(v.object, 0u).x * view.time;
    return moved;
}

fn surface(f: Fragment) -> Surface {
    var s = plain_surface(f);
    s.emissive = finite(paint.rgb * tint(f.object).rgb * textureSample(pattern, pattern_sampler, f.uv).rgb);
    s.alpha = paint.a;
    s.base_color = vec3f(luminance(f.color.rgb));
    s.metallic = 0.0;
    s.roughness = 1.0;
    s.occlusion = 1.0;
    return s;
}

fn light(f: Fragment, s: Surface, l: Incident) -> vec3f {
    return s.base_color * l.illuminance * saturate(dot(s.normal, l.to_light));
}

fn ambient(f: Fragment, s: Surface, a: Ambient) -> vec3f {
    return s.base_color * a.diffuse + a.specular;
}

fn finish(f: Fragment, s: Surface, color: vec3f) -> vec3f {
    var finished = linear_from_srgb(srgb_from_linear(color));
    @if(BRIGHT) {
        finished *= 2.0;
    }
    return finished;
}
