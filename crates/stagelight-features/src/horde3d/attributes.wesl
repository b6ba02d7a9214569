// Gives every surface shader the context that fills Horde3D's G-buffer.

import stagelight::horde3d::lighting::{Attributes, PHYSICAL, SKY};
import stagelight::mesh::{Varyings, fragment};
import stagelight::shading::{finished, indirect_light, masked_surface};
import stagelight::view::view;

@if(!ALPHA_BLEND)
@context(ATTRIBPASS)
@fragment
fn attributes(in: Varyings, @builtin(front_facing) front: bool) -> Attributes {
    let f = fragment(in, front);
    let s = masked_surface(f);
    let offset = f.position - view.eye;
    @if(UNLIT || (!MESH_TRIANGLES && !MESH_NORMALS)) {
        let color = finished(f, s, indirect_light(f, s));
        return Attributes(vec4f(offset, SKY), vec4f(s.normal, 1.0), vec4f(color, 0.0), vec4f(0.0));
    }
    @else {
        let emissive = min(s.emissive, vec3f(60000.0));
        return Attributes(
            vec4f(offset, PHYSICAL),
            vec4f(s.normal, s.occlusion),
            vec4f(s.base_color, s.metallic),
            vec4f(emissive, s.roughness),
        );
    }
}
