// Slides a patch's vertices to its parent's surface. `quadtree.rs` has the same ranges, and `mesher.rs` the layout.

import stagelight::types::Vertex;
import stagelight::view::relative;

struct Viewers {
    // y is the height above all the ground. The first w is the setting terrain_detail, and the second their number.
    places: array<vec4f, 8>,
}

var<uniform> terrain_viewers: Viewers;

fn nearest_viewer(from_eye: vec3f) -> f32 {
    var nearest = 1e18;
    var index = 0;
    loop {
        let viewer = terrain_viewers.places[index].xyz;
        nearest = min(nearest, length(vec3f((relative(viewer) - from_eye).xz, viewer.y)));
        index++;
        if f32(index) >= terrain_viewers.places[1].w {
            break;
        }
    }
    return nearest;
}

fn slide(vertex: Vertex) -> Vertex {
    var v = vertex;
    // A kept shadow must not depend on the viewer, so it is cast by the lower of the two surfaces, which cannot shade the
    // one that is seen. Neighbours then differ along their seams, which longer skirts close.
    @if(CONTEXT_SHADOWMAP) { v.position.y += min(v.uv1.x, 0.0) + 0.5 * min(v.uv1.y, 0.0); }
    @else {
        let range = 4.1 * 32.0 * abs(v.uv1.y) * terrain_viewers.places[0].w;
        let share = saturate((nearest_viewer(v.from_eye) / range - 0.85) / 0.149);
        v.position.y += v.uv1.x * share;
        v.normal = normalize(mix(v.normal, v.tangent.xyz, share));
    }
    v.tangent = vec4f(normalize(vec3f(v.normal.y, -v.normal.x, 0.0)), 1.0);
    return v;
}
