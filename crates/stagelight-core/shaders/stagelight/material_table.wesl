// The values of materials that share a draw. `shader/material_rows.rs` writes the code that calls these.

import table::{material_rows, object_rows};

fn material_of(object: u32) -> u32 {
    return u32(object_rows::row(object * 8u + 7u).w);
}

fn material_bits(at: u32) -> vec4u {
    return material_rows::bits(at);
}
