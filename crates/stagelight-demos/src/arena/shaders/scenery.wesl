// Vertex colours. The second coordinates hold glow and moss. STONE adds brushwork and moss, and LEAVES sway.

import stagelight::matte::{matte_ambient, matte_light};
import stagelight::types::{Ambient, Fragment, Incident, Surface, Vertex};
import stagelight::view::view;

// Red: tone. Green: the spread of moss. Blue: cracks.
@if(STONE) var brushwork_map: texture_2d<f32>;
@if(STONE) var brushwork_map_sampler: sampler;

@if(LEAVES)
fn vertex(v: Vertex) -> Vertex {
    var swayed = v;
    let gust = sin(view.time * 1.3 + v.position.x * 0.5 + v.position.z * 0.3);
    let flutter = sin(view.time * 3.1 + dot(v.position, vec3f(2.3, 1.7, 2.9)));
    swayed.position += vec3f(gust + flutter * 0.5, flutter * 0.4, gust * 0.4) * 0.035 * saturate(v.local_position.y * 0.7);
    return swayed;
}

fn surface(f: Fragment) -> Surface {
    var color = f.color.rgb;
    @if(STONE) {
        // A slanted projection reaches both tops and sides with one sample.
        let paint = textureSample(brushwork_map, brushwork_map_sampler, (f.position.xz - f.position.y * vec2f(0.2, 1.1)) / 5.0);
        color *= (0.74 + paint.r * 0.52) * (1.0 - paint.b * 0.5);
        let moss = f.uv1.y * smoothstep(0.2, 0.9, f.normal.y) - paint.g;
        color *= 1.0 - 0.3 * smoothstep(-0.1, 0.0, moss);
        color = mix(color, mix(vec3f(0.09, 0.2, 0.04), vec3f(0.2, 0.33, 0.055), saturate(moss * 3.0 + paint.r - 0.4)), smoothstep(0.0, 0.025, moss));
    }
    return Surface(color * (1.0 - f.uv1.x), 1.0, f.normal, 0.0, 1.0, 1.0, color * f.uv1.x * 1.3);
}

fn light(f: Fragment, s: Surface, l: Incident) -> vec3f {
    return matte_light(s, l);
}

fn ambient(f: Fragment, s: Surface, a: Ambient) -> vec3f {
    return matte_ambient(s, a);
}
