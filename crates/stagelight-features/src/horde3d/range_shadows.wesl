// Gives every surface shader a context for the shadow maps that GLSL reads, which hold distance over the light's radius.

import stagelight::horde3d::engine::{lightPos, shadowBias};
import stagelight::mesh::{Varyings, fragment};
import stagelight::shading::masked_surface;

@context(SHADOW_RANGE)
@fragment
fn range(in: Varyings, @builtin(front_facing) front: bool) -> @builtin(frag_depth) f32 {
    let reach = distance(in.position, lightPos().xyz) / lightPos().w;
    let biased = reach + fwidth(reach) + shadowBias();
    @if(ALPHA_BLEND) {
        if masked_surface(fragment(in, front)).alpha < 0.5 {
            discard;
        }
    }
    @elif(ALPHA_MASK || _F05) { _ = masked_surface(fragment(in, front)); }
    return 1.0 - saturate(biased);
}
