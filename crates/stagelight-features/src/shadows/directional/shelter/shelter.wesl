// Whether the weather reaches a point.

import stagelight::view::relative;

struct Shelter {
    centre: vec3f,
    // From a point less the centre, to the map's coordinates and depth less a half.
    across: vec3f,
    down: vec3f,
    to_sky: vec3f,
}

var<uniform> shelter: Shelter;
@expendable(100) var shelter_map: texture_depth_2d;
@wrap(clamp) @filtering(bilinear) var shelter_map_sampler: sampler_comparison;

fn open_air(from_eye: vec3f, value: f32) -> f32 {
    let at = (from_eye - relative(shelter.centre)) * mat3x3f(shelter.across, shelter.down, shelter.to_sky);
    let open = textureSampleCompareLevel(shelter_map, shelter_map_sampler, at.xy + 0.5, saturate(at.z + 0.50003));
    return value * mix(1.0, open, saturate((0.5 - max(abs(at.x), abs(at.y))) * 20.0));
}
