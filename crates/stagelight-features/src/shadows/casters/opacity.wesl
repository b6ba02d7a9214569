// How much light a surface stops, for the contexts that draw shadows.

import stagelight::mesh::{Varyings, fragment};
import stagelight::shading::masked_surface;

// From 0 to 1. It reads nothing of an opaque material, so that draws of those merge.
fn opacity(in: Varyings, front: bool) -> f32 {
    @if(ALPHA_MASK || ALPHA_BLEND) {
        let s = masked_surface(fragment(in, front));
        @if(TRANSMISSION) {
            let passed = (1.0 - s.metallic) * dot(stagelight::transmission::clear_color(s), vec3f(0.2126, 0.7152, 0.0722));
            return s.alpha * saturate(1.0 - passed);
        }
        @else return s.alpha;
    }
    @else return 1.0;
}

// A depth map holds no opacity, so glass covers up to four of each two by two texels, which the tent filter averages.
@if(TRANSMISSION)
@context(SHADOWMAP)
@fragment
fn stippled(in: Varyings, @builtin(front_facing) front: bool) {
    let odd = vec2u(in.pixel.xy) & vec2u(1u);
    @if(!SOLID_GLASS)
    if opacity(in, front) * 4.0 < f32((odd.x ^ odd.y) * 2u + odd.y) + 0.5 {
        discard;
    }
}
