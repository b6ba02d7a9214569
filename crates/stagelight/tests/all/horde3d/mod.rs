//! Horde3D's shading and light loops, on content that is written here, against the formulas worked out by hand.

pub mod glsl;
mod glsl_problems;
mod nodes;

use stagelight::glam::{Vec2, Vec3};
use stagelight::{Backend, Image, Tier, View};

use crate::stage::*;

const FORWARD: &str = r#"<Pipeline><CommandQueue><Stage link="global.material.xml">
    <ClearTarget depthBuf="true" colBuf0="true" /><DrawGeometry context="AMBIENT" /><DoForwardLightLoop LOOP />
</Stage></CommandQueue></Pipeline>"#;

const DEFERRED: &str = r#"<Pipeline>
<Setup><RenderTarget id="G" depthBuf="true" numColBufs="4" format="RGBA16F" /></Setup>
<CommandQueue>
  <Stage><SwitchTarget target="G" /><ClearTarget depthBuf="true" colBuf0="true" /><DrawGeometry context="ATTRIBPASS" /></Stage>
  <Stage link="global.material.xml">
    <SwitchTarget target="" />
    <BindBuffer sampler="gbuf0" sourceRT="G" bufIndex="0" /><BindBuffer sampler="gbuf1" sourceRT="G" bufIndex="1" />
    <BindBuffer sampler="gbuf2" sourceRT="G" bufIndex="2" /><BindBuffer sampler="gbuf3" sourceRT="G" bufIndex="3" />
    <DrawQuad material="light.material.xml" context="AMBIENT" /><DoDeferredLightLoop LOOP />
  </Stage>
</CommandQueue></Pipeline>"#;

/// The ambient cube's +Z face, of 255.
const AMBIENT: f32 = 51.0 / 255.0;
const USUAL: &str = r#"lightingContext="LIGHTING" material="light.material.xml""#;

/// A square from -1 to 1 that faces +Z, with v running up it.
fn square() -> Vec<u8> {
    let words = |words: &[u32]| bytemuck::cast_slice::<_, u8>(words).to_vec();
    let floats = |floats: &[f32]| bytemuck::cast_slice::<_, u8>(floats).to_vec();
    let direction = |id, to: [i16; 3]| [words(&[id, 6]), bytemuck::cast_slice(&[to; 4]).to_vec()].concat();
    [
        b"H3DG".to_vec(),
        words(&[5, 0, 5, 4, 0, 12]),
        floats(&[-1., -1., 0., 1., -1., 0., 1., 1., 0., -1., 1., 0.]),
        direction(1, [0, 0, i16::MAX]),
        direction(2, [i16::MAX, 0, 0]),
        direction(3, [0, i16::MAX, 0]),
        words(&[6, 8]),
        floats(&[0., 0., 1., 0., 1., 1., 0., 1.]),
        words(&[6, 0, 1, 2, 0, 2, 3, 0]),
    ]
    .concat()
}

/// A DDS cube map with one grey texel in each face: +X, -X, +Y, -Y, +Z, -Z.
fn cube(greys: [u8; 6]) -> Vec<u8> {
    let mut header = [0_u32; 32];
    header[..6].copy_from_slice(&[u32::from_le_bytes(*b"DDS "), 124, 0x100f, 1, 1, 4]);
    header[19..29].copy_from_slice(&[32, 0x41, 0, 32, 0xff_0000, 0xff00, 0xff, 0xff00_0000, 0x1008, 0xfe00]);
    [bytemuck::cast_slice(&header), greys.map(|grey| [grey, grey, grey, 255]).as_flattened()].concat()
}

fn write_image(stage: &Stage, name: &str, height: u32, texels: &[[u8; 4]]) {
    let (path, width) = (stage.write(name, ""), texels.len() as u32 / height);
    image::save_buffer(path, texels.as_flattened(), width, height, image::ColorType::Rgba8).unwrap();
}

fn write_material(stage: &Stage, name: &str, shader: &str, body: &str) {
    stage.write(&format!("{name}.material.xml"), format!(r#"<Material><Shader source="{shader}" />{body}</Material>"#));
}

fn card(material: &str, placement: &str) -> String {
    let mesh = format!(
        r#"<Mesh material="{material}.material.xml" batchStart="0" batchCount="6" vertRStart="0" vertREnd="3" />"#
    );
    format!(r#"<Model geometry="square.geo" {placement}>{mesh}</Model>"#)
}

fn lamp(attributes: &str) -> String {
    format!(r#"<Light {attributes} shadowContext="SHADOWMAP" radius="8" />"#)
}

/// Content whose material `wall` is the stock model with this body.
fn content_on(device: (Backend, Tier), wall: &str) -> Stage {
    let mut stage = Stage::front_on(device);
    stage.scene().set_gamma_space(true);
    stage.write("square.geo", square());
    stage.write("ambient.dds", cube([10, 20, 30, 40, 51, 120]));
    stage.write(
        "global.material.xml",
        r#"<Material><Sampler name="ambientMap" map="ambient.dds" filter="nearest" /></Material>"#,
    );
    write_material(&stage, "light", "shaders/deferredLighting.shader", "");
    write_material(&stage, "wall", "shaders/model.shader", wall);
    stage
}

fn content(wall: &str) -> Stage {
    content_on((Backend::Auto, Tier::Auto), wall)
}

/// Adds a wall that fills the picture, and these nodes.
fn load(stage: &mut Stage, nodes: &str) {
    let wall = card("wall", r#"sx="2.01" sy="2.01""#);
    let model = stage.write("a.scene.xml", format!("<Group>{wall}{nodes}</Group>"));
    let model = stage.renderer.load_model(model).unwrap_or_else(|error| panic!("{error}"));
    stage.scene().instantiate(model, None).unwrap();
}

fn draw(stage: &mut Stage, pipeline: &str, loop_attributes: &str) -> Image {
    stage.pipeline(&pipeline.replace("LOOP", loop_attributes));
    stage.draw()
}

/// The point of the wall at the centre of a pixel.
fn point(x: u32, y: u32) -> Vec3 {
    ((Vec2::new(x as f32, 63.0 - y as f32) + 0.5) / 16.0 - 2.0).extend(0.0)
}

/// What a white light of radius 8 that looks along -Z adds at a point.
fn direct(point: Vec3, normal: Vec3, light: Vec3, fov: f32, albedo: f32, [specular, gloss]: [f32; 2]) -> f32 {
    let (to_light, eye) = ((light - point).normalize(), Vec3::Z * 2.0 / 10f32.to_radians().tan());
    let cone = ((to_light.z - (fov / 2.0).to_radians().cos()) / 0.2).clamp(0.0, 1.0);
    let falloff = (1.0 - light.distance_squared(point) / 64.0) * cone * normal.dot(to_light).max(0.0);
    let (halfway, power) = ((to_light + (eye - point).normalize()).normalize(), (10.0 * gloss + 1.0).exp2());
    (albedo + specular * normal.dot(halfway).powf(power) * (power + 2.0) / 8.0) * falloff
}

fn plain(point: Vec3, light: Vec3) -> f32 {
    direct(point, Vec3::Z, light, 90.0, 1.0, [0.04, 0.5])
}

#[track_caller]
fn assert_pixel(picture: &Image, (x, y): (u32, u32), expected: impl Fn(Vec3) -> Vec3) {
    let [red, green, blue, _] = picture.pixel(x, y);
    assert_near([red, green, blue], (expected(point(x, y)) * 255.0).round().to_array().map(|part| part as u8), 2);
}

const SPOTS: [(u32, u32); 5] = [(32, 32), (40, 28), (12, 50), (60, 32), (2, 2)];

#[test]
fn both_loops_follow_the_lighting_formula_on_every_device() {
    for device in DEVICES {
        let values = r#"<Uniform name="matDiffuseCol" a="0.5" b="0.5" c="0.5" d="1" />
            <Uniform name="matSpecParams" a="0.1" b="0.1" c="0.1" d="0.4" />"#;
        let mut stage = content_on(device, values);
        load(&mut stage, &lamp(&format!(r#"{USUAL} tx="0.5" tz="3" fov="80" colMult="0.5" col_G="0.5" col_B="0""#)));
        let lit = |at| Vec3::new(0.5, 0.25, 0.0) * direct(at, Vec3::Z, Vec3::new(0.5, 0.0, 3.0), 80.0, 0.5, [0.1, 0.4]);
        // Only the G-buffer's albedo has matDiffuseCol in it when the ambient light is applied.
        for (pipeline, ambient) in [(FORWARD, AMBIENT), (DEFERRED, AMBIENT / 2.0)] {
            let picture = draw(&mut stage, pipeline, "");
            SPOTS.into_iter().for_each(|spot| assert_pixel(&picture, spot, |at| ambient + lit(at)));
        }
    }
}

#[test]
fn twenty_lights_take_one_draw_and_give_the_picture_of_the_literal_passes() {
    let mut stage = content("");
    let lamps = (0..20).map(|at| lamp(&format!(r#"{USUAL} tx="{}" tz="3" colMult="0.02""#, at as f32 / 10.0 - 1.0)));
    load(&mut stage, &lamps.collect::<String>());
    let draws = |stage: &mut Stage| {
        let canvas = stage.renderer.canvas(stage.size).unwrap();
        stage.renderer.render(&[View::new(stage.camera, &canvas)]).unwrap().draw_calls
    };
    let (fused, fused_draws) = (draw(&mut stage, FORWARD, ""), draws(&mut stage));
    stage.set("optimize", "off");
    assert_eq!((differing(&fused, &stage.draw(), 1), fused_draws), (0.0, 1));
    assert!(draws(&mut stage) > 1);
    let sum = |at| (0..20).map(|light| 0.02 * plain(at, Vec3::new(light as f32 / 10.0 - 1.0, 0.0, 3.0))).sum::<f32>();
    assert_pixel(&fused, (20, 30), |at| Vec3::splat(AMBIENT + sum(at)));
}

#[test]
fn a_shadow_keeps_three_tenths_of_the_light_unless_the_loop_has_none() {
    let mut stage = content("");
    let caster = card("wall", r#"tx="-1" tz="2" sx="0.3" sy="0.3""#);
    load(&mut stage, &(lamp(&format!(r#"{USUAL} tx="-2" tz="4" colMult="0.6" shadowMapCount="1""#)) + &caster));
    for pipeline in [FORWARD, DEFERRED] {
        for (attributes, share) in [("", 0.3), (r#"noShadows="true""#, 1.0)] {
            let picture = draw(&mut stage, pipeline, attributes);
            let lit = |at| 0.6 * plain(at, Vec3::new(-2.0, 0.0, 4.0));
            assert_pixel(&picture, (32, 32), |at| Vec3::splat(AMBIENT + share * lit(at)));
            assert_pixel(&picture, (32, 10), |at| Vec3::splat(AMBIENT + lit(at)));
        }
    }
}

#[test]
fn a_lights_material_and_context_apply_to_that_light_alone() {
    let mut stage = content(r#"<Uniform name="matSpecParams" />"#);
    write_material(&stage, "dim", "shaders/deferredLighting.shader", r#"<Uniform name="matDiffuseCol" b="0.5" />"#);
    let lamps = [
        r#"lightingContext="LIGHTING" material="light.material.xml" col_G="0" col_B="0""#,
        r#"lightingContext="LIGHTING" material="dim.material.xml" col_R="0" col_B="0""#,
        r#"lightingContext="OTHER" col_R="0" col_G="0""#,
    ];
    load(&mut stage, &lamps.map(|own| lamp(&format!(r#"{own} tz="4" colMult="0.7""#))).concat());
    let lit = |at| 0.7 * direct(at, Vec3::Z, Vec3::Z * 4.0, 90.0, 1.0, [0.0; 2]);
    let cases = [
        (FORWARD, "", [1.0, 0.5, 0.0]),
        (FORWARD, r#"context="LIGHTING""#, [1.0, 0.5, 1.0]),
        // A G-buffer is filled before any light's values apply, and a light with no material is skipped.
        (DEFERRED, r#"context="LIGHTING""#, [1.0, 1.0, 0.0]),
    ];
    for (pipeline, attributes, shares) in cases {
        assert_pixel(&draw(&mut stage, pipeline, attributes), (30, 30), |at| AMBIENT + Vec3::from(shares) * lit(at));
    }
}

#[test]
fn a_light_with_another_context_may_come_at_any_time() {
    let mut stage = content("");
    load(&mut stage, &lamp(&format!(r#"{USUAL} tz="4" colMult="0.3""#)));
    let before = draw(&mut stage, FORWARD, "");
    let other = stage.write("b.scene.xml", lamp(r#"lightingContext="OTHER" tz="4""#));
    let other = stage.renderer.load_model(other).unwrap();
    stage.scene().instantiate(other, None).unwrap();
    assert_eq!(differing(&before, &stage.draw(), 1), 0.0);
}

#[test]
fn the_first_row_of_an_image_is_at_the_top_and_the_alpha_test_cuts_holes() {
    let mut stage =
        content(r#"<ShaderFlag name="_F05_AlphaTest" /><Sampler name="albedoMap" map="a.png" filter="nearest" />"#);
    write_image(&stage, "a.png", 2, &[[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255, 255, 255, 0]]);
    load(&mut stage, "");
    for pipeline in [FORWARD, DEFERRED] {
        let picture = draw(&mut stage, pipeline, "");
        let corners = [(0.25, 0.25), (0.75, 0.25), (0.25, 0.75), (0.75, 0.75)].map(|(x, y)| at(&picture, x, y));
        assert_eq!(corners, [[51, 0, 0], [0, 51, 0], [0, 0, 51], BLACK]);
    }
}

#[test]
fn a_normal_map_tilts_the_surface_along_its_tangent_and_bitangent() {
    let mut stage = content(r#"<ShaderFlag name="_F02_NormalMapping" /><Sampler name="normalMap" map="n.png" />"#);
    write_image(&stage, "n.png", 1, &[[160, 190, 230, 255]]);
    load(&mut stage, &lamp(&format!(r#"{USUAL} tz="3" colMult="0.5""#)));
    let normal = (Vec3::new(160.0, 190.0, 230.0) / 127.5 - 1.0).normalize();
    let picture = draw(&mut stage, FORWARD, "");
    for spot in SPOTS {
        let lit = |at| 0.5 * direct(at, normal, Vec3::Z * 3.0, 90.0, 1.0, [0.04, 0.5]);
        assert_pixel(&picture, spot, |at| Vec3::splat(AMBIENT + lit(at)));
    }
}

#[test]
fn a_mirror_and_a_sky_box_show_their_cubes() {
    let mut stage =
        content(r#"<ShaderFlag name="_F04_EnvMapping" /><Sampler name="envMap" map="ambient.dds" filter="nearest" />"#);
    write_material(
        &stage,
        "sky",
        "shaders/skybox.shader",
        r#"<Sampler name="albedoMap" map="ambient.dds" filter="nearest" />"#,
    );
    load(&mut stage, &card("sky", r#"tx="1" tz="0.1" sx="0.5" sy="0.5""#));
    for pipeline in [FORWARD, DEFERRED] {
        let picture = draw(&mut stage, pipeline, "");
        // The mirror faces the camera and so shows +Z; the eye looks through the sky at -Z.
        assert_near(at(&picture, 0.25, 0.5), [77; 3], 1);
        assert_near(at(&picture, 0.75, 0.5), [120; 3], 1);
    }
}

#[test]
fn the_hdr_contexts_follow_their_formulas() {
    let mut stage = content("");
    write_material(
        &stage,
        "post",
        "shaders/postHDR.shader",
        r#"<Uniform name="hdrExposure" a="0.5" /><Uniform name="blurParams" />"#,
    );
    stage.pipeline(
        r#"<Pipeline><Setup>
          <RenderTarget id="HDR" format="RGBA16F" /><RenderTarget id="A" format="RGBA8" scale="0.25" />
          <RenderTarget id="B" format="RGBA8" scale="0.25" /></Setup>
        <CommandQueue><Stage>
          <SwitchTarget target="HDR" /><ClearTarget colBuf0="true" col_R="0.62" col_G="0.3" />
          <SwitchTarget target="A" /><BindBuffer sampler="buf0" sourceRT="HDR" bufIndex="0" />
          <DrawQuad material="post.material.xml" context="BRIGHTPASS" />
          <SwitchTarget target="B" /><BindBuffer sampler="buf0" sourceRT="A" bufIndex="0" />
          <SetUniform material="post.material.xml" uniform="blurParams" a="2" />
          <DrawQuad material="post.material.xml" context="BLUR" />
          <SwitchTarget target="" /><BindBuffer sampler="buf0" sourceRT="HDR" bufIndex="0" />
          <BindBuffer sampler="buf1" sourceRT="B" bufIndex="0" />
          <DrawQuad material="post.material.xml" context="FINALPASS" />
        </Stage></CommandQueue></Pipeline>"#,
    );
    let exposed = |light: f32| 1.0 - (-0.5 * light).exp2();
    assert_pixel(&stage.draw(), (9, 9), |_| Vec3::new(exposed(0.62) + 0.02 / 0.08, exposed(0.3), 0.0));
}

#[test]
fn both_loops_draw_a_gltf_scene_as_the_stock_pipeline_does() {
    let mut stage = crate::stock_pipelines::showroom((Backend::Auto, Tier::Auto));
    stage.write("global.material.xml", "<Material />");
    write_material(&stage, "light", "shaders/deferredLighting.shader", "");
    let expected = stage.draw();
    for pipeline in [FORWARD, DEFERRED] {
        let share = differing(&expected, &draw(&mut stage, pipeline, ""), 4);
        assert!(share < 0.01, "{share} of the pixels differ with {pipeline}");
    }
}
