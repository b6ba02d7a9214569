// A vertex cannot tell which side of a surface is seen, and a mirror's picture comes as ambient light for each pixel.
@if(LITE && LITE_SHADING && VIEW_LIT && MESH_NORMALS && MESH_TRIANGLES && !UNLIT && !ALPHA_BLEND && !DOUBLE_SIDED && !MIRROR)
@context(FORWARD) @vertex_stage(stagelight::lite::lite_vertex)
@fragment
fn lite_surface(in: stagelight::lite::Lite) -> @location(0) vec4f {
    return stagelight::lite::shade_lite(in);
}
