// Which lights one draw of a light loop shades, in a scene whose lights differ in context or material.

import table::light_groups;

// What a light's row must hold; a negative component matches anything.
var<uniform> light_group: vec4f;

// `slot` is the index of the light's handle.
fn in_light_group(slot: u32) -> bool {
    return all((light_groups::row(slot) == light_group) | (light_group < vec4f(0.0)));
}
