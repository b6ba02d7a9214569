import stagelight::material;
import stagelight::mesh::{Varyings, fragment};
import stagelight::shading::{direct_light, finished, masked_surface};
import stagelight::types::Ambient;

// A vertex cannot tell which side of a surface is seen. PER_PIXEL_AMBIENT is for a picture, such as a mirror's.
@if(LITE && LITE_SHADING && VIEW_LIT && MESH_NORMALS && MESH_TRIANGLES && !UNLIT && !ALPHA_BLEND && !DOUBLE_SIDED && !PER_PIXEL_AMBIENT && !(ALPHA_MASK && MSAA_TARGET))
@context(FORWARD) @flags(VERTEX_LIT)
@fragment
fn lite_surface(in: Varyings) -> @location(0) vec4f {
    let f = fragment(in, true);
    let s = masked_surface(f);
    let indirect = material::ambient(f, s, Ambient(f.vertex_diffuse, f.vertex_specular)) + s.emissive;
    return vec4f(finished(f, s, indirect + direct_light(f, s)), 1.0);
}
