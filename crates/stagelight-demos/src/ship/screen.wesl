// A display: a band of light rolls down it, and patches of it blink.

import stagelight::pbr::pbr_surface;
import stagelight::types::{Fragment, Surface};
import stagelight::view::view;

fn surface(f: Fragment) -> Surface {
    var s = pbr_surface(f);
    let band = fract(f.position.y * 0.9 + view.time * 0.35);
    let block = floor(f.uv * vec2f(80.0, 16.0));
    let blink = fract(block.x * 0.377 + block.y * block.x * 0.113 + block.y * 0.71 + view.time * 0.4);
    s.base_color *= (0.85 + 0.4 * band * band * band) * select(1.0, 0.7, blink < 0.2);
    return s;
}
