// What a material's functions and a feature's hooks are given. Positions and directions are in world space.
// A member is only ever added at the end: a constructor gives the first ones, and the rest take their @initial values.

struct Vertex {
    position: vec3f,
    // In the mesh's own space, before morphs and joints.
    local_position: vec3f,
    normal: vec3f,
    tangent: vec4f,
    uv: vec2f,
    uv1: vec2f,
    // The vertex colour times the object's tint.
    color: vec4f,
    // For the functions of stagelight::object.
    object: u32,
    // The position less the eye, exact however far out. It follows `position` when that is moved.
    from_eye: vec3f,
}

struct Fragment {
    position: vec3f,
    // The vertices' own, under the flag LOCAL_POSITION.
    local_position: vec3f,
    // Pixels from the target's top left.
    pixel: vec2f,
    // Unit length, and turned to the side that is seen.
    normal: vec3f,
    // The bitangent is cross(normal, xyz) * w. Zero if the mesh has none.
    tangent: vec4f,
    to_eye: vec3f,
    uv: vec2f,
    uv1: vec2f,
    color: vec4f,
    object: u32,
    front_facing: bool,
    // The position less the eye, exact however far out.
    from_eye: vec3f,
}

struct Surface {
    // Linear.
    base_color: vec3f,
    alpha: f32,
    // Unit length.
    normal: vec3f,
    metallic: f32,
    // Perceptual, as in glTF.
    roughness: f32,
    // The share of ambient light that arrives.
    occlusion: f32,
    // Radiance.
    emissive: vec3f,
    // How far the normal varies within the pixel, as what that adds to the square of a highlight's alpha.
    normal_variance: f32,
    // The layers of glTF's extensions, which mean what they do there.
    @if(IOR) @initial(1.5) ior: f32,
    @if(SPECULAR) @initial(1) specular: f32,
    @if(SPECULAR) @initial(1) specular_color: vec3f,
    @if(CLEARCOAT) clearcoat: f32,
    @if(CLEARCOAT) clearcoat_roughness: f32,
    // Unit length, or zero for the fragment's.
    @if(CLEARCOAT) clearcoat_normal: vec3f,
    @if(SHEEN) sheen_color: vec3f,
    @if(SHEEN) sheen_roughness: f32,
    @if(ANISOTROPY) anisotropy: f32,
    // The way that highlights stretch, or zero for the fragment's tangent.
    @if(ANISOTROPY) anisotropy_direction: vec3f,
    @if(IRIDESCENCE) iridescence: f32,
    @if(IRIDESCENCE) @initial(1.3) iridescence_ior: f32,
    // Nanometres.
    @if(IRIDESCENCE) @initial(400) iridescence_thickness: f32,
    @if(TRANSMISSION) transmission: f32,
    // Metres.
    @if(VOLUME) thickness: f32,
    @if(VOLUME) @initial(1) attenuation_color: vec3f,
    // Metres, or zero for no attenuation.
    @if(VOLUME) attenuation_distance: f32,
    @if(DISPERSION) dispersion: f32,
    @if(DIFFUSE_TRANSMISSION) diffuse_transmission: f32,
    @if(DIFFUSE_TRANSMISSION) @initial(1) diffuse_transmission_color: vec3f,
}

// One light as it arrives at a point.
struct Incident {
    to_light: vec3f,
    // Lux on a surface that faces it, after falloff and shadow.
    illuminance: vec3f,
}

// Light from all round, as radiance.
struct Ambient {
    // Averaged about the normal: what a white matte surface would show.
    diffuse: vec3f,
    // Averaged about the mirror direction, as widely as the surface is rough.
    specular: vec3f,
}

// A matte surface of the vertex colour.
fn plain_surface(f: Fragment) -> Surface {
    return Surface(f.color.rgb, f.color.a, f.normal, 0.0, 0.8, 1.0, vec3f(0.0));
}

// Turns a normal from a tangent-space map into a world-space one.
fn mapped_normal(f: Fragment, texel: vec3f) -> vec3f {
    let bitangent = cross(f.normal, f.tangent.xyz) * f.tangent.w;
    return normalize(f.tangent.xyz * texel.x + bitangent * texel.y + f.normal * max(texel.z, 1e-4));
}
