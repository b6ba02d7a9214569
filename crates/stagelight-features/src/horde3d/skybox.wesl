// Stands in for Horde3D's skybox.shader: a cube map seen through ordinary geometry. It takes no light and casts no
// shadow.

import stagelight::horde3d::lighting::{Attributes, SKY};
import stagelight::mesh::Varyings;
import stagelight::view::view;

@srgb @wrap(clamp) var albedoMap: texture_cube<f32>;
var albedoMap_sampler: sampler;

fn sky_color(in: Varyings) -> vec4f {
    return vec4f(textureSample(albedoMap, albedoMap_sampler, in.position - view.eye).rgb, 1.0);
}

@context(AMBIENT, FORWARD, FORWARD_ONLY)
@fragment
fn sky(in: Varyings) -> @location(0) vec4f {
    return sky_color(in);
}

@context(ATTRIBPASS)
@fragment
fn attributes(in: Varyings) -> Attributes {
    return Attributes(vec4f(0.0, 0.0, 0.0, SKY), vec4f(0.0), sky_color(in), vec4f(0.0));
}
