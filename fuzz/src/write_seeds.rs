//! Writes each target's starting corpus, after checking that the target accepts it.

use std::path::Path;

// The instrumented code needs its runtime, even with no fuzzing.
use libfuzzer_sys as _;
use stagelight_fuzz::{self as fuzz, Bake, ProbeGrid, horde3d, samples};
use stagelight_scene::{Aabb, Scene};

const EFFECT: &str = r##"<Effect version="1" prewarm="1">
  <Emitter rate="5" life="1 2">
    <Burst count="7" every="1" />
    <Birth shape="box" sides="1 2 3" spread="30" speed="3" />
    <Forces acceleration="0 -9 0" drag="2" />
    <Quad facing="trail" segments="4" />
    <Look texture="a.tga" blend="alpha" color="#ff8000" />
    <Flipbook columns="2" fps="12" />
    <Key at="1" size="2" color="1 1 0" alpha="0" />
  </Emitter>
</Effect>"##;

const SHADER: &str = r"import stagelight::view::view;
struct Look { @initial(1, 0.5) tint: vec4f }
@if(A && !(BB || true)) @srgb @wrap(clamp) @filtering(nearest) var map: texture_2d<f32>;
@elif(C) @omit(SHADOW) fn surface() {}
@else @fragment @context(MAIN, OTHER) @vertex_stage(place) @blend(add) @depth_test(equal) @depth_write(false)
@cull(none) @write_mask(rg) @stencil(equal, 1, replace, keep, 15) @depth_bias(1, 0.5)
fn main() -> @location(0) vec4f { return vec4f(1.0); }";

const OLD_GLSL: &str = r#"[[FX]]
sampler2D map = sampler_state { Texture = "a.tga"; Address = Clamp; Filter = None; };
float4 tint <string about = "a colour";> = {1, 0.5, 1, 1};
context A { VertexShader = compile GLSL V; PixelShader = compile GLSL F; BlendMode = {One, SrcAlpha}; ZFunc = Less; }
[[V]]
#include "b.glsl"
uniform vec4 skinMatRows[9];
attribute vec3 vertPos; attribute vec4 joints;
varying vec2 uv[2];
void main(void) {
#if defined(_F01_Skinning) && __VERSION__ < 130
    uv[1] = skinMatRows[int(joints.x) * 3].st;
#endif
    gl_Position = viewProjMat * worldMat * vec4(TWICE(vertPos), 1);
}
[[F]]
uniform sampler2D map; uniform sampler2DShadow shadowMap; uniform vec4 tint;
varying vec2 uv[2];
struct Pair { float a; mat3 b; };
vec2 gain = normalize(tint.xy);
vec4 tap(sampler2D source, const in vec2 at) { return texture2D(source, at); } /* one */
void main() {
    Pair pair = Pair(1., mat3(1));
    float weights[] = float[](1., 2.); mat2 turn = mat2(weights[1]); turn[0].yx *= gain;
    for (int i = 0; i < 2; ++i) { if (uv[i].x > pair.a) discard; else pair.a *= .5; }
    gl_FragData[0] = tap(map, mat2(pair.b) * uv[0]) * tint * shadow2D(shadowMap, gl_FragCoord.xyz).r;
}"#;

const NEW_GLSL: &str = "[[FX]]
samplerCube sky; float gain = 2;
OpenGL4 { context A { VertexShader = compile GLSL V; PixelShader = compile GLSL F; CullMode = None; } }
[[V]]
layout(location = 0) in vec3 corner;
out Data { vec3 ray; } data;
flat out int index;
void main() { data.ray = corner; index = gl_VertexID; gl_Position = vec4(corner, 1.0); }
[[F]]
uniform samplerCube sky; uniform float gain;
in Data { vec3 ray; } data;
flat in int index;
layout(location = 0) out vec4 color;
void main() { color = textureLod(sky, data.ray, gain); gl_FragDepth = index > 1 ? 0.5 : 1.0; }";

const MOODS: &str = include_str!("../../crates/stagelight-features/src/atmosphere/moods/moods.xml");

fn write(target: &str, accepts: fn(&[u8]) -> bool, seeds: impl IntoIterator<Item = Vec<u8>>) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(target);
    std::fs::create_dir_all(&folder).unwrap();
    let seeds: Vec<_> = seeds.into_iter().collect();
    assert!(!seeds.is_empty(), "{target} has no seed");
    for (index, seed) in seeds.into_iter().enumerate() {
        assert!(accepts(&seed), "{target} refuses its seed {index}");
        std::fs::write(folder.join(format!("seed-{index}")), seed).unwrap();
    }
}

fn main() {
    let media = [samples::models::all(), samples::textures::all()].concat();
    let starting = |magic: &'static [u8]| media.iter().filter(move |file| file.starts_with(magic)).cloned();
    write("gltf", fuzz::gltf, starting(b"{"));
    write("glb", fuzz::glb, starting(b"glTF"));
    write("dds", fuzz::dds, starting(b"DDS "));
    write("ktx1", fuzz::ktx1, starting(b"\xabKTX 11"));
    write("ktx2", fuzz::ktx2, starting(b"\xabKTX 20"));
    write("picture", fuzz::picture, media.iter().filter(|file| fuzz::picture(file)).cloned());
    write("moods", fuzz::moods, [MOODS.into()]);
    write("shader", fuzz::shader, [SHADER.into()]);
    write("glsl", fuzz::glsl, [OLD_GLSL.into(), NEW_GLSL.into()]);
    write("pipeline", fuzz::pipeline, horde3d::file("a.pipeline.xml"));
    write("material", fuzz::material, horde3d::file("a.material.xml"));
    write("scene", fuzz::scene, horde3d::file("a.scene.xml"));
    write("geometry", fuzz::geometry, horde3d::file("a.geo"));
    write("animation", fuzz::animation, horde3d::file("a.anim"));
    write("effect", fuzz::effect, [EFFECT.into()]);
    write("particles", fuzz::particles, horde3d::file("a.particle.xml"));
    let bake = Bake::default().spacing(1.0).bounds(Aabb::new(glam::Vec3::ZERO, glam::Vec3::ONE));
    write("probes", fuzz::probes, [ProbeGrid::bake(&mut Scene::default(), &bake).unwrap().to_bytes()]);
}
