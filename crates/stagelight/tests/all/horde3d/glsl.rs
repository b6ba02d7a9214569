//! A game's own GLSL, against values worked out from what Horde3D gives it.

use stagelight::features::horde3d::Horde3d;
use stagelight::glam::Vec4;

use super::*;

pub const VERTEX: &str = "[[VS]]
uniform mat4 viewProjMat, worldMat;
attribute vec3 vertPos;
attribute vec2 texCoords0;
varying vec4 place;
varying vec2 uv;
void main() { place = worldMat * vec4(vertPos, 1.0); uv = texCoords0; gl_Position = viewProjMat * place; }
";

/// A shader whose one context, `AMBIENT`, has this pixel shader. That starts on line 12 if `entries` is one line.
pub fn ambient(entries: &str, pixel: &str) -> String {
    let context = "context AMBIENT { VertexShader = compile GLSL VS; PixelShader = compile GLSL FS; }";
    format!("[[FX]]\n{entries}\n{context}\n{VERTEX}[[FS]]\n{pixel}")
}

/// A wall whose material has this shader and body.
pub fn wall_on(device: (Backend, Tier), shader: &str, body: &str) -> Stage {
    let stage = content_on(device, "");
    stage.write("own.shader", shader);
    write_material(&stage, "wall", "own.shader", body);
    stage
}

pub const ANY: (Backend, Tier) = (Backend::Auto, Tier::Auto);

/// A tenth of grey, and for each light its colour times the share of its radius that is left.
fn lit() -> String {
    format!(
        "[[FX]]
        context AMBIENT {{ VertexShader = compile GLSL VS; PixelShader = compile GLSL DIM; }}
        context SHADOWMAP {{ VertexShader = compile GLSL VS; PixelShader = compile GLSL CAST; }}
        context LIGHTING {{
            VertexShader = compile GLSL VS; PixelShader = compile GLSL LAMP; ZWriteEnable = false; BlendMode = Add;
        }}
        {VERTEX}
        [[DIM]]
        void main() {{ gl_FragColor.rgb = vec3(0.1); }}
        [[CAST]]
        uniform vec4 lightPos; uniform float shadowBias; varying vec4 place;
        void main() {{ gl_FragDepth = length(lightPos.xyz - place.xyz) / lightPos.w + shadowBias; }}
        [[LAMP]]
        uniform vec4 lightPos; uniform vec3 lightColor; uniform mat4 shadowMats[4]; uniform sampler2DShadow shadowMap;
        varying vec4 place;
        void main() {{
            float away = length(lightPos.xyz - place.xyz) / lightPos.w;
            vec4 mapped = shadowMats[0] * place;
            gl_FragColor.rgb = lightColor * (1.0 - away) * shadow2D(shadowMap, vec3(mapped.xy / mapped.w, away)).r;
        }}"
    )
}

#[test]
fn each_light_is_given_in_turn_with_its_shadow_map_on_every_device_and_in_every_pipeline() {
    for device in DEVICES {
        let mut stage = wall_on(device, &lit(), "");
        let red =
            lamp(&format!(r#"{USUAL} tx="-2" tz="4" col_G="0" col_B="0" shadowMapCount="1" shadowMapBias="0.02""#));
        let green = lamp(&format!(r#"{USUAL} tx="1" tz="5" col_R="0" col_B="0""#));
        load(&mut stage, &(red + &green + &card("wall", r#"tx="-1" tz="2" sx="0.3" sy="0.3""#)));
        let expected = |at: Vec3, unshadowed: f32| {
            let left = |light: Vec3| 1.0 - light.distance(at) / 8.0;
            0.1 + Vec3::new(unshadowed * left(Vec3::new(-2.0, 0.0, 4.0)), left(Vec3::new(1.0, 0.0, 5.0)), 0.0)
        };
        let stock = if device == DEVICES[0] { &PIPELINES[..] } else { &[] };
        for pipeline in [FORWARD].iter().chain(stock.iter().filter(|name| **name != "hdr")) {
            let picture = draw(&mut stage, pipeline, "");
            assert_pixel(&picture, (32, 32), |at| expected(at, 0.0));
            assert_pixel(&picture, (32, 10), |at| expected(at, 1.0));
        }
        assert_pixel(&draw(&mut stage, FORWARD, r#"noShadows="true""#), (32, 32), |at| expected(at, 1.0));
        stage.set("shadows", "off");
        assert_pixel(&draw(&mut stage, FORWARD, ""), (32, 32), |at| expected(at, 1.0));
    }
}

#[test]
fn the_studios_sun_lights_glsl_in_a_stock_pipeline_and_not_in_horde3ds() {
    let mut stage = wall_on(ANY, &lit().replace("lightColor * (1.0 - away)", "0.2 * lightColor"), "");
    stage.set("ambient", "auto");
    load(&mut stage, "");
    assert_pixel(&draw(&mut stage, "forward", ""), (32, 32), |_| 0.1 + 0.2 * Vec3::new(2.1, 2.0, 1.85));
    assert_pixel(&draw(&mut stage, FORWARD, ""), (32, 32), |_| Vec3::splat(0.1));
}

#[test]
fn a_file_that_is_there_runs_beside_the_stand_in_for_one_that_is_not() {
    let mut stage = content(r#"<Uniform name="matSpecParams" a="0.04" b="0.04" c="0.04" d="0.5" />"#);
    stage.write("shaders/skybox.shader", lit());
    write_material(&stage, "own", "shaders/skybox.shader", "");
    let own = card("own", r#"tx="1" tz="0.001" sx="0.5" sy="0.5""#);
    load(&mut stage, &(own + &lamp(&format!(r#"{USUAL} tz="4" colMult="0.5""#))));
    let picture = draw(&mut stage, FORWARD, "");
    assert_pixel(&picture, (16, 32), |at| Vec3::splat(AMBIENT + 0.5 * plain(at, Vec3::Z * 4.0)));
    assert_pixel(&picture, (48, 32), |at| Vec3::splat(0.1 + 0.5 * (1.0 - at.distance(Vec3::Z * 4.0) / 8.0)));
}

#[test]
fn flags_includes_uniforms_and_samplers_reach_the_code_in_each_dialect() {
    let common = "uniform vec4 tint; uniform float gain; uniform sampler2D map;
        #ifdef _F07_Swapped\n#define ORDER grba\n#else\n#define ORDER rgba\n#endif";
    let old = ambient(
        "",
        "#include \"lib/common.glsl\"\nvarying vec2 uv;
        void main() { gl_FragColor = (texture2D(map, vec2(uv.s, -uv.t)) * tint * gain).ORDER; }",
    );
    let newer = |block: &str| {
        format!(
            "[[FX]]\n{block} {{ context AMBIENT {{ VertexShader = compile GLSL VS; PixelShader = compile GLSL FS; }} }}
            [[VS]]
            uniform mat4 viewProjMat; uniform mat4 worldMat;
            layout(location = 0) in vec3 corner; layout(location = 5) in vec2 first; out vec2 uv;
            void main() {{ uv = first; gl_Position = viewProjMat * worldMat * vec4(corner, 1); }}
            [[FS]]
            precision highp float;\n#include \"lib/common.glsl\"
            in vec2 uv; out vec4 color;
            void main() {{ color = (texture(map, vec2(uv.s, -uv.t)) * tint * gain).ORDER; }}"
        )
    };
    let entries =
        "[[FX]]\nfloat4 tint = {1, 0.5, 1, 1}; float gain = 1; sampler2D map = sampler_state { Filter = None; };";
    for shader in [old, newer("OpenGL4"), newer("OpenGLES3")] {
        let body =
            r#"<ShaderFlag name="_F07_Other" /><Uniform name="gain" a="0.8" /><Sampler name="map" map="a.png" />"#;
        // As Windows' editors save it, and name it.
        let saved = format!("\u{feff}{}", shader.replace("[[FX]]", entries).replace('\n', "\r\n"));
        let mut stage = wall_on(ANY, &saved, body);
        stage.write("Lib/Common.glsl", common);
        write_image(&stage, "a.png", 2, &[[250, 0, 0, 255], [0, 250, 0, 255], [0, 0, 250, 255], [250; 4]]);
        load(&mut stage, "");
        let picture = draw(&mut stage, FORWARD, "");
        let corners = [(0.25, 0.25), (0.75, 0.25), (0.25, 0.75), (0.75, 0.75)].map(|(x, y)| at(&picture, x, y));
        assert_eq!(corners, [[0, 200, 0], [100, 0, 0], [0, 0, 200], [100, 200, 200]]);
    }
}

#[test]
fn a_global_can_start_from_a_uniform_or_a_call() {
    let pixel = "uniform vec4 way;
        float halved(float whole) { return whole / 2.0; }
        vec3 unit = normalize(way.xyz), unused;
        float parts[2] = float[2](halved(unit.x), 0.2), count = 0.0;
        void main() { count += 1.0; gl_FragColor = vec4(unit.y, parts[0], parts[1] * count, 1.0); }";
    let mut stage = wall_on(ANY, &ambient("float4 way = {4, 3, 0, 0};", pixel), "");
    load(&mut stage, "");
    assert_pixel(&draw(&mut stage, FORWARD, ""), (32, 32), |_| Vec3::new(0.6, 0.4, 0.2));
}

#[test]
fn idioms_that_drivers_take_give_their_values() {
    let pixel = "vec2 taps[] = vec2[](vec2(0, 1), vec2(0.2, max(0.0, 0.1)));
        float if_positive(const in float value) { if (value > 0.0) return value; if (value < 0.0) return 0; }
        void main() {
            mat3 axes = mat3(0.4);
            if (gl_FragCoord.x > 0.0) axes[1].zx += vec2(0.6, 0.0); else axes[1].z = 0.0;
            gl_FragColor = vec4(if_positive(taps[taps.length() - 1].x), axes[1].yz, 1.0);
        }";
    let mut stage = wall_on(ANY, &ambient("", pixel), "");
    load(&mut stage, "");
    assert_pixel(&draw(&mut stage, FORWARD, ""), (32, 32), |_| Vec3::new(0.2, 0.4, 0.6));
}

#[test]
fn a_target_and_its_depth_have_the_conventions_of_gl() {
    const PIPELINE: &str = r#"<Pipeline><Setup><RenderTarget id="A" depthBuf="true" numColBufs="1" /></Setup>
    <CommandQueue><Stage>
      <SwitchTarget target="A" /><ClearTarget depthBuf="true" colBuf0="true" /><DrawGeometry context="AMBIENT" />
      <SwitchTarget target="" /><BindBuffer sampler="color" sourceRT="A" bufIndex="0" />
      <BindBuffer sampler="depth" sourceRT="A" bufIndex="32" /><DrawQuad material="show.material.xml" context="SHOW" />
    </Stage></CommandQueue></Pipeline>"#;
    const SHOW: &str = "[[FX]]
        sampler2D color; sampler2D depth;
        context SHOW { VertexShader = compile GLSL VS; PixelShader = compile GLSL FS; ZEnable = false; }
        [[VS]]
        uniform mat4 projMat; attribute vec3 vertPos; varying vec2 uv;
        void main() { uv = vertPos.xy; gl_Position = projMat * vec4(vertPos, 1); }
        [[FS]]
        uniform sampler2D color, depth; varying vec2 uv;
        void main() { gl_FragColor = vec4(texture2D(color, uv).r, uv.y, 50.0 * (1.0 - texture2D(depth, uv).r), 1); }";
    for device in DEVICES {
        let pixel = "uniform vec2 frameBufSize; void main() { gl_FragColor = vec4(gl_FragCoord.y / frameBufSize.y); }";
        let mut stage = wall_on(device, &ambient("", pixel), "");
        stage.write("show.shader", SHOW);
        write_material(&stage, "show", "show.shader", "");
        load(&mut stage, "");
        let (picture, distance) = (draw(&mut stage, PIPELINE, ""), 2.0 / 10f32.to_radians().tan());
        let depth = (1.0 / 0.1 - 1.0 / distance) / (1.0 / 0.1 - 1.0 / 200.0);
        let up = |at: Vec3| at.y / 4.0 + 0.5;
        for spot in SPOTS {
            assert_pixel(&picture, spot, |at| Vec3::new(up(at), up(at), 50.0 * (1.0 - depth)));
        }
    }
}

#[test]
fn each_model_has_its_own_custom_inst_data() {
    let pixel = "uniform vec4 customInstData[4];
        void main() { gl_FragColor = vec4(customInstData[0].x, customInstData[2].y, customInstData[3].w, 1.0); }";
    for device in DEVICES {
        let mut stage = wall_on(device, &ambient("", pixel), "");
        for (x, share) in [(-1, 0.2), (1, 0.4)] {
            let file = stage.write("a.scene.xml", card("wall", &format!(r#"tx="{x}""#)));
            let model = stage.renderer.load_model(file).unwrap();
            let node = stage.scene().instantiate(model, None).unwrap();
            let (horde3d, scene) = stage.renderer.feature_and_scene::<Horde3d>().unwrap();
            horde3d
                .set_custom_inst_data(scene, node, [Vec4::X * share, Vec4::ONE, Vec4::Y, Vec4::W * 2.0 * share])
                .unwrap();
            assert!(
                horde3d.set_custom_inst_data(scene, node, [Vec4::ZERO, Vec4::ZERO, Vec4::NAN, Vec4::ZERO]).is_err()
            );
        }
        let picture = draw(&mut stage, FORWARD, "");
        assert_eq!([at(&picture, 0.25, 0.5), at(&picture, 0.75, 0.5)], [[51, 255, 102], [102, 255, 204]]);
    }
}

#[test]
fn an_edit_to_an_include_shows_and_a_bad_one_keeps_the_last_picture() {
    let mut stage = wall_on(ANY, &ambient("", "#include \"color.glsl\"\nvoid main() { gl_FragColor = COLOR; }"), "");
    stage.write("color.glsl", "const vec4 COLOR = vec4(1, 0, 0, 1);");
    load(&mut stage, "");
    assert_eq!(at(&draw(&mut stage, FORWARD, ""), 0.5, 0.5), RED);

    let path = stage.write("color.glsl", "const vec4 COLOR = vec4(0, 1, 0, 1);");
    assert!(stage.renderer.files().contains(&path));
    stage.renderer.reload(&[path]).unwrap();
    assert_eq!(at(&stage.draw(), 0.5, 0.5), GREEN);

    let path = stage.write("color.glsl", "\nconst vec4 COLOR = vec4(0, 0, blue, 1);");
    let problems = stage.renderer.reload(&[path]).unwrap_err().to_string();
    assert!(problems.contains("color.glsl:2"), "{problems}");
    assert_eq!(at(&stage.draw(), 0.5, 0.5), GREEN);
}
