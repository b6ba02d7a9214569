import stagelight::cutout::cut_out;
import stagelight::mesh::Varyings;
import stagelight::view::view;

// A surface's shape, flat in the colour that the view carries.
@context(OUTLINE)
@fragment
fn shape(in: Varyings, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    cut_out(in, front);
    return view.extra[0];
}
