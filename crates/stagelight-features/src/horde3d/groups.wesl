// Which lights one draw of a light loop shades, in a scene whose lights differ in context or material.

import stagelight::light_grid::light_slot;
import table::light_groups;

// What a light's row must hold; a negative component matches anything.
var<uniform> light_group: vec4f;

fn keep_group(light: u32, share: f32) -> f32 {
    return share * f32(all((light_groups::row(light_slot(light)) == light_group) | (light_group < vec4f(0.0))));
}
