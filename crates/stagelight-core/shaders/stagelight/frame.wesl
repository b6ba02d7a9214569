// The textures that every frame can have, as large as the view. Each is made only if a shader reads it.

// Of the opaque surfaces. Read it with `textureLoad`.
@initial(0) var frame_depth: texture_2d<f32>;
// Their shading normals in the world, and their roughness in w. Zeros where there is none.
@initial(0) var frame_normals: texture_2d<f32>;
// The point that a pixel shows was at `uv - motion` in the last frame.
@initial(0) var frame_motion: texture_2d<f32>;
// The lit picture before anything is blended over it, with mips. For a blended surface, all that is behind it.
@initial(0) @wrap(clamp) @filtering(trilinear) var frame_color: texture_2d<f32>;
var frame_color_sampler: sampler;
// That picture in the last frame, while `view.has_history` is 1.
@initial(0) @wrap(clamp) @filtering(trilinear) var frame_previous_color: texture_2d<f32>;
var frame_previous_color_sampler: sampler;
