import stagelight::cutout::cut_out;
import stagelight::mesh::Varyings;

// The object's index plus one, and the bits of the point in the world.
@context(PICK)
@fragment
fn pick(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4u {
    cut_out(in, front);
    return vec4u(in.object + 1u, bitcast<vec3u>(in.position));
}
