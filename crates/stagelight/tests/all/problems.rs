//! What is said of a faulty pipeline, material or shader, with no GPU.

use stagelight::{Backend, Diagnostics, Error, Tier};

use crate::stage::*;

fn dry() -> Stage {
    Stage::front_on((Backend::Noop, Tier::Auto))
}

/// Each problem's id, file name and line, in order of file and line.
pub fn places(problems: &Diagnostics) -> Vec<String> {
    let mut found: Vec<_> =
        problems.iter().map(|problem| (problem.place.as_ref().expect("a place"), problem.id)).collect();
    found.sort_by_key(|(place, _)| (place.file.clone(), place.line));
    found
        .iter()
        .map(|(place, id)| format!("{id} {}:{}", place.file.rsplit(['/', '\\']).next().unwrap(), place.line))
        .collect()
}

fn check_pipeline(stage: &mut Stage, xml: &str) -> Diagnostics {
    match stage.renderer.load_pipeline(stage.write("p.xml", xml)) {
        Ok(pipeline) => {
            stage.renderer.check_contexts(pipeline).unwrap();
            stage.renderer.take_diagnostics()
        }
        Err(Error::Input(problems)) => problems,
        Err(other) => panic!("{other}"),
    }
}

#[test]
fn one_run_finds_every_problem_though_its_stage_is_off() {
    let mut stage = dry();
    stage.write("fx.wgsl", "var<uniform> gain: f32;\n@fragment fn fx() -> @location(0) vec4f { return vec4f(gain); }");
    stage.write(
        "bad.wgsl",
        "@fragment fn bad() -> @location(0) vec4f {\n  let a: f32 = vec2f();\n  return vec4f(a);\n}",
    );
    let xml = r#"<Pipeline><CommandQueue><Stage enabled="false">
        <DrawGeomtry context="AMBIENT" />
        <ClearTarget colbuf0="true" />
        <SetUniform shader="fx.wgsl" uniform="gian" />
        <DrawQuad shader="bad.wgsl" />
        <DrawQuad material="absent.material.xml" context="A" />
        <DrawQuad shader="fx.wgsl" context="A" />
        <SwitchTarget target="NONE" />
        <DrawGeometry context="AMBEINT" />
        </Stage></CommandQueue></Pipeline>"#;
    let problems = check_pipeline(&mut stage, xml);
    let expected = [
        "shader-type bad.wgsl:2",
        "unknown-command p.xml:2",
        "unknown-attribute p.xml:3",
        "unknown-uniform p.xml:4",
        "missing-file p.xml:6",
        "unknown-context p.xml:7",
        "unknown-target p.xml:8",
        "unknown-context p.xml:9",
    ];
    assert_eq!(places(&problems), expected, "{problems}");
    let text = problems.to_string();
    for meant in ["\"DrawGeometry\"", "\"colBuf0\"", "\"gain\"", "\"AMBIENT\""] {
        assert!(text.contains(meant), "{meant} is not suggested in {text}");
    }
}

#[test]
fn a_context_that_a_shader_in_the_content_has_is_known() {
    let mut stage = dry();
    stage.write("looks/ink.wesl", "@context(INK) @fragment fn ink() -> @location(0) vec4f { return vec4f(); }");
    let xml = "<Pipeline><CommandQueue><Stage><DrawGeometry context='INK' />\n<DrawGeometry context='INC' /></Stage></CommandQueue></Pipeline>";
    assert_eq!(places(&check_pipeline(&mut stage, xml)), ["unknown-context p.xml:2"]);
}

#[test]
fn a_fault_in_a_surface_shader_is_shown_once_at_its_own_line() {
    let cases = [
        (
            "fn surface(f: Fragment) -> Surface {\n var s = plain_surface(f);\n s.alpha = f.uv;\n return s; }",
            "shader-type",
            4,
        ),
        ("fn surface(f: Fragment) -> Surface {\n return plain_surfce(f); }", "shader-name", 3),
        ("fn surface(f: Fragment) -> Surface {\n return plain_surface(f) }", "shader-syntax", 3),
        ("\nfn surface(f: Fragment) -> vec3f { return f.normal; }", "shader-type", 3),
        (
            "fn surface(f: Fragment) -> Surface { return plain_surface(f); }\nfn light(f: Fragment) -> vec3f { return f.normal; }",
            "shader-type",
            3,
        ),
        ("@blend(alfa) @fragment fn a() {}", "bad-shader-attribute", 2),
    ];
    for (body, id, line) in cases {
        let mut stage = dry();
        stage.write("own.wesl", format!("import stagelight::types::{{Fragment, Surface, plain_surface}};\n{body}"));
        stage.write("own.xml", r#"<Material><Shader source="own.wesl" /></Material>"#);
        stage.renderer.load_material("own.xml").unwrap();
        stage.renderer.check_materials();
        let problems = stage.renderer.take_diagnostics();
        assert_eq!(places(&problems), [format!("{id} own.wesl:{line}")], "{problems}");
    }
}

#[test]
fn a_material_is_told_of_a_misspelt_name_a_missing_shader_and_glsl() {
    let mut stage = dry();
    stage.write("water.glsl", "[[FX]]");
    for (name, shader) in
        [("a", "shaders/pbr.wesl"), ("b", "absent.wesl"), ("c", "water.glsl"), ("d", "shaders/model.shader")]
    {
        let xml = format!("<Material><Shader source='{shader}' />\n<Uniform name='roughnes' /></Material>");
        stage.write(&format!("{name}.xml"), xml);
        stage.renderer.load_material(&format!("{name}.xml")).unwrap();
    }
    stage.renderer.check_materials();
    let expected =
        ["unknown-uniform a.xml:2", "missing-file b.xml:1", "unknown-uniform d.xml:2", "glsl-shader water.glsl:0"];
    assert_eq!(places(&stage.renderer.take_diagnostics()), expected);
}

#[test]
fn a_name_is_known_though_no_draw_has_needed_the_file_that_declares_it() {
    let mut stage = dry();
    stage.write("glow.wesl", "var<uniform> afterglow: vec3f;");
    stage.write(
        "own.wesl",
        "import stagelight::types::{Fragment, Surface, plain_surface};
        import package::glow::afterglow;
        fn surface(f: Fragment) -> Surface { var s = plain_surface(f); s.emissive = afterglow; return s; }",
    );
    let unused = stagelight::Material::with_shader("own.wesl").uniform("afterglow", 1.0).uniform("rim_color", 1.0);
    stage.scene().add_material(unused).unwrap();
    stage.draw();
}
