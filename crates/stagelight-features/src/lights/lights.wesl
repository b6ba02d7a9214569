// Every light but the sun. Row 0 holds their count, and then each has three rows.

import stagelight::material;
import stagelight::types::{Fragment, Incident, Surface};
import table::light_rows;

fn incident(index: u32, position: vec3f) -> Incident {
    // w is 1 / range squared, or 0 for a directional light.
    let place = light_rows::row(index * 3u + 1u);
    // The two w's turn the cosine from the axis into the cone's falloff.
    let color = light_rows::row(index * 3u + 2u);
    let axis = light_rows::row(index * 3u + 3u);
    if place.w == 0.0 {
        return Incident(-axis.xyz, color.rgb);
    }
    let offset = place.xyz - position;
    let distance2 = max(dot(offset, offset), 1e-4);
    let to_light = offset * inverseSqrt(distance2);
    let reach = distance2 * place.w;
    let cone = saturate(dot(axis.xyz, -to_light) * color.w + axis.w);
    return Incident(to_light, color.rgb * (saturate(1.0 - reach * reach) * cone * cone / distance2));
}

fn add_lights(f: Fragment, s: Surface, start: vec3f) -> vec3f {
    var sum = start;
    for (var index = 0u; index < u32(light_rows::row(0u).x); index++) {
        sum += material::light(f, s, incident(index, f.position));
    }
    return sum;
}
