// For contexts that draw only a surface's shape.

import stagelight::mesh::{Varyings, fragment};
import stagelight::shading::masked_surface;

// Discards the holes of a masked surface, and wherever a blended one covers less than half. It reads nothing of an
// opaque material, so that draws of those merge.
fn cut_out(in: Varyings, front: bool) {
    @if(ALPHA_MASK || ALPHA_BLEND) {
        if masked_surface(fragment(in, front)).alpha < 0.5 {
            discard;
        }
    }
}
