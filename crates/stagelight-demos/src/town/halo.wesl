// A soft round light on a square, which is added to what lies behind it.

import stagelight::mesh::Varyings;
import stagelight::view::{to_eye, view};

@context(TRANSPARENT, TRANSLUCENT) @blend(add) @depth_write(false)
@fragment
fn glow(in: Varyings) -> @location(0) vec4f {
    let away = in.uv * 2.0 - 1.0;
    let within = saturate(1.0 - dot(away, away));
    let pulse = 0.9 + 0.1 * sin(view.time * 2.3 + in.position.z * 0.4);
    // One that stands up fades as it turns edge on, which would show that it is flat.
    let facing = max(abs(in.normal.y), saturate(abs(dot(in.normal, to_eye(in.position))) * 2.5));
    return vec4f(in.color.rgb * (within * within * within * pulse * facing), 0.0);
}
