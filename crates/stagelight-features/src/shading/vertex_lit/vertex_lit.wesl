// Ambient light at a vertex.
import stagelight::hooks;
import stagelight::mesh::Varyings;
import stagelight::types::{Ambient, Fragment, plain_surface};

// The material's, if it sets one. Its `surface` function may sample textures, and so cannot run at a vertex.
@initial(1) var<uniform> roughness: f32;

fn gather_ambient(f: Fragment, start: Varyings) -> Varyings {
    var s = plain_surface(f);
    // A reflection that is narrower than the mesh's triangles would flash from vertex to vertex.
    s.roughness = max(roughness, 0.4);
    let ambient = hooks::ambient(f, s, Ambient());
    var out = start;
    out.vertex_diffuse = ambient.diffuse;
    out.vertex_specular = ambient.specular;
    return out;
}
