// The one texture that holds every table which is not a buffer. table_texture.rs has the same widths.

var table_texels: texture_2d<u32>;

fn texel(row: u32) -> vec4u {
    @if(NARROW_TABLES) return textureLoad(table_texels, vec2u(row & 2047u, row >> 11u), 0);
    @else return textureLoad(table_texels, vec2u(row & 8191u, row >> 13u), 0);
}
