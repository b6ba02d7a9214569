//! A small set of Horde3D files that refer to each other.

use bytemuck::cast_slice;

use crate::samples::models::{QUAD, QUAD_UVS};
use crate::samples::textures::tga;

const PIPELINE: &str = r#"<Pipeline>
  <Setup><RenderTarget id="SCENE" depthBuf="true" numColBufs="1" format="RGBA16F" scale="0.5" /></Setup>
  <CommandQueue>
    <Stage id="Draw" link="b.material.xml">
      <SwitchTarget target="SCENE" />
      <ClearTarget depthBuf="true" colBuf0="true" col_R="0.5" />
      <DrawGeometry context="AMBIENT" class="~Translucent" order="FRONT_TO_BACK" />
      <DoForwardLightLoop noShadows="true" />
    </Stage>
    <Stage id="Show">
      <SwitchTarget target="" />
      <BindBuffer sampler="scene" sourceRT="SCENE" bufIndex="0" />
      <SetUniform material="a.material.xml" uniform="tint" a="1" />
      <DrawQuad material="a.material.xml" context="SHOW" />
      <UnbindBuffers />
    </Stage>
  </CommandQueue>
</Pipeline>"#;

const MATERIAL: &str = r#"<Material class="Solid.Wall" link="b.material.xml">
  <Shader source="shaders/model.shader" />
  <ShaderFlag name="_F01_Skinning" />
  <Sampler name="albedoMap" map="a.tga" mipmaps="false" />
  <Uniform name="tint" a="1" b="0.5" />
</Material>"#;

const SCENE: &str = r#"<Group name="all">
  <Model name="figure" geometry="a.geo" lodDist1="10" ry="90">
    <Mesh material="a.material.xml" batchStart="0" batchCount="6" vertRStart="0" vertREnd="3" />
    <Joint name="hip" jointIndex="1" ty="1" />
  </Model>
  <Reference sceneGraph="b.scene.xml" sx="2" />
  <Camera pipeline="a.pipeline.xml" farPlane="50" outputTex="a.tga" />
  <Light lightingContext="LIGHTING" shadowContext="SHADOWMAP" radius="9" shadowMapCount="2" />
  <Terrain heightmap="a.tga" material="b.material.xml" />
  <Emitter material="a.material.xml" particleEffect="a.particle.xml" maxCount="9" respawnCount="-1" />
</Group>"#;

const PARTICLES: &str = r#"<ParticleEffect lifeMin="1" lifeMax="2">
  <ChannelOverLife channel="size" startMin="1" startMax="2" endRate="0.5" />
</ParticleEffect>"#;

pub fn file(name: &str) -> Option<Vec<u8>> {
    Some(match name {
        "a.pipeline.xml" => PIPELINE.into(),
        "a.material.xml" => MATERIAL.into(),
        "b.material.xml" => r#"<Material><Uniform name="fog" a="2" /></Material>"#.into(),
        "a.scene.xml" => SCENE.into(),
        "b.scene.xml" => r#"<Group><Group name="inner" /></Group>"#.into(),
        "a.particle.xml" => PARTICLES.into(),
        "b.glsl" => "#define TWICE(a) (2.0 * (a))\nuniform mat4 viewProjMat, worldMat;".into(),
        "a.tga" => tga(3, 8, 0, [1, 1], &[], &[9]),
        "a.geo" => geometry(),
        "a.anim" => animation(),
        _ => return None,
    })
}

fn words(words: &[u32]) -> &[u8] {
    cast_slice(words)
}

fn name(name: &str) -> Vec<u8> {
    format!("{name:\0<256}").into()
}

/// A square with two joints and one morph target.
fn geometry() -> Vec<u8> {
    let binds = [glam::Mat4::IDENTITY.to_cols_array(); 2];
    let streams = [
        [words(&[0, 12]), cast_slice(&QUAD)].concat(),
        [words(&[1, 6]), cast_slice(&[[0_i16, 0, 32767]; 4])].concat(),
        [words(&[4, 4]), cast_slice(&[[1_u8, 0, 0, 0]; 4])].concat(),
        [words(&[5, 4]), cast_slice(&[[255_u8, 0, 0, 0]; 4])].concat(),
        [words(&[6, 8]), cast_slice(&QUAD_UVS)].concat(),
    ];
    let indices = words(&[6, 0, 1, 2, 0, 2, 3]);
    let target = [words(&[1]), &name("bulge"), words(&[1, 2, 1, 0, 12]), cast_slice(&QUAD[1])].concat();
    [b"H3DG", words(&[5, 2]), cast_slice(&binds), words(&[5, 4]), &streams.concat(), indices, &target].concat()
}

/// One track of two frames.
fn animation() -> Vec<u8> {
    let frames = [[0.0_f32, 0.0, 0.0, 1.0, 0.0, 2.0, 0.0, 1.0, 1.0, 1.0]; 2];
    [b"H3DA", words(&[3, 1, 2]), &name("hip"), &[0], cast_slice(&frames)].concat()
}
