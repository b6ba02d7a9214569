// glTF's material, with one more context: the parts that are behind something.

import stagelight::mesh::{Varyings, fragment};
import stagelight::pbr::pbr_surface;
import stagelight::types::{Fragment, Surface};

var<uniform> glow: vec3f;

fn surface(f: Fragment) -> Surface {
    return pbr_surface(f);
}

// The stencil lets each pixel be drawn once, so parts that overlap do not show through each other.
@context(XRAY) @blend(alpha) @depth_test(farther) @depth_write(false) @stencil(not_equal, 1, replace)
@fragment
fn hidden(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let f = fragment(in, front);
    let rim = 1.0 - saturate(dot(f.normal, f.to_eye));
    return vec4f(glow, 0.5 + 0.5 * rim * rim);
}
