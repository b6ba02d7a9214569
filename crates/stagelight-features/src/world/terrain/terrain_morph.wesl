// Slides a patch's vertices to its parent's surface. `quadtree.rs` has the same ranges, and `mesher.rs` the layout.

import stagelight::object::world_from_mesh;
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

// How far a vertex rises along its mesh's y, and the share of the way to its parent's surface that it has gone.
fn slid(object: u32, from_eye: vec3f, uv1: vec2f) -> vec2f {
    // A kept shadow must not depend on the viewer, so it is cast by the lower of the two surfaces, which cannot shade the
    // one that is seen. Neighbours then differ along their seams, which longer skirts close.
    @if(CONTEXT_SHADOWMAP) return vec2f(min(uv1.x, 0.0) + 0.5 * min(uv1.y, 0.0), 0.0);
    @else {
        let axes = transpose(world_from_mesh(object));
        let range = 4.1 * 32.0 * abs(uv1.y) * max(length(axes[0]), length(axes[2])) * terrain_viewers.places[0].w;
        let share = saturate((nearest_viewer(from_eye) / range - 0.85) / 0.149);
        return vec2f(uv1.x * share, share);
    }
}

fn slide(vertex: Vertex) -> Vertex {
    var v = vertex;
    let moved = slid(v.object, v.from_eye, v.uv1);
    v.position += transpose(world_from_mesh(v.object))[1] * moved.x;
    v.normal = normalize(mix(v.normal, v.tangent.xyz, moved.y));
    v.tangent = vec4f(normalize(vec3f(v.normal.y, -v.normal.x, 0.0)), 1.0);
    return v;
}
