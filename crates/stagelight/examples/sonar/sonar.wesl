// A ring of light on every surface at one distance from a point.

import stagelight::quad::Quad;
import stagelight::view::world_position;

// The feature shares this one: the ring's centre and radius.
var<uniform> sonar_ring: vec4f;
// And the command gives these two.
var<uniform> width: f32;
var scene_depth: texture_2d<f32>;

@blend(add)
@fragment
fn sonar(quad: Quad) -> @location(0) vec4f {
    let depth = textureLoad(scene_depth, vec2i(quad.pixel.xy), 0).x;
    let from_ring = distance(world_position(quad.uv, depth), sonar_ring.xyz) - sonar_ring.w;
    // A depth of 0 is the sky.
    let glow = select(saturate(1.0 - abs(from_ring) / width), 0.0, depth == 0.0);
    return vec4f(0.0, glow, 0.4 * glow, 0.0);
}
