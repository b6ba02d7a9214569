// A cone of lit air. It is thickest through its middle, and fades along its length and near the eye.

import stagelight::types::{Fragment, Surface, plain_surface};
import stagelight::view::view;

// A bright colour that covers little adds light, and hides next to nothing.
const GAIN = 12.0;

fn surface(f: Fragment) -> Surface {
    var s = plain_surface(f);
    let through = dot(f.normal, f.to_eye);
    let left = 1.0 - f.uv.y;
    let metres = distance(view.eye, f.position);
    // Far ones thin out too, or a corridor's row of them would add up to a wall.
    let near = smoothstep(0.3, 2.2, metres) / (1.0 + 0.005 * metres * metres);
    s.base_color *= GAIN;
    s.alpha *= through * through * left * left * smoothstep(0.0, 0.04, f.uv.y) * near * (4.2 / GAIN);
    return s;
}
