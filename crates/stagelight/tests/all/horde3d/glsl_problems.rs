//! What is wrong in a game's GLSL is told at its own file and line.

use super::glsl::{ANY, VERTEX, ambient, wall_on};
use super::*;

/// The id, the file's name and the line of each problem that a check of the wall's material finds.
fn checked(shader: &str, include: &str) -> Vec<String> {
    let mut stage = wall_on((Backend::Noop, Tier::Auto), shader, "");
    stage.write("a.glsl", include);
    stage.renderer.load_material("wall.material.xml").unwrap();
    stage.renderer.check_materials();
    crate::problems::places(&stage.renderer.take_diagnostics())
}

#[test]
fn an_error_points_into_the_file_that_has_it() {
    let including = ambient("", "#include \"a.glsl\"\nvoid main() { gl_FragColor = vec4(1.0); }");
    let cases = [
        (ambient("", "/* two\nlines */ void main() { gl_FragColor = absent; }"), "", "glsl own.shader:13"),
        (ambient("float4 tint = {1, one};", ""), "", "glsl own.shader:2"),
        (ambient("", "void main() { gl_FragColor = vec4(1.0) }"), "", "glsl own.shader:12"),
        (including.clone(), "\n\nfloat half_of(float whole) { return hole / 2.0; }", "glsl a.glsl:3"),
        (including.clone(), "\n#include \"b.glsl\"", "missing-file a.glsl:2"),
        (including, "\n#include \"a.glsl\"", "include-cycle a.glsl:2"),
    ];
    for (shader, include, expected) in cases {
        assert_eq!(checked(&shader, include), [expected], "{shader}");
    }
}

#[test]
fn code_past_a_limit_is_refused() {
    let doubling: String = (0..40).map(|at| format!("#define M{} M{at} M{at}\n", at + 1)).collect();
    let value = |text: String| format!("void main() {{ gl_FragColor = vec4({text}); }}");
    let cases = [
        " ".repeat(1 << 20),
        format!("#define M0 ;\n{doubling}M40"),
        value("(".repeat(5000) + "1.0" + &")".repeat(5000)),
        value("1.0 + ".repeat(5000) + "1.0"),
        "#include \"a.glsl\"\n".repeat(1001),
        "float many[100000]; void main() { gl_FragColor = vec4(many[int(gl_FragCoord.x)]); }".into(),
    ];
    for pixel in cases {
        let found = checked(&ambient("", &pixel), "");
        assert!(found.len() == 1 && found[0].starts_with("over-limit own.shader"), "{found:?} for {pixel:.60}");
    }
}

#[test]
fn a_geometry_stage_stops_only_its_own_context() {
    let stages = "VertexShader = compile GLSL VS; PixelShader = compile GLSL FS;";
    let shader = format!(
        "[[FX]]\ncontext AMBIENT {{ {stages} }}\ncontext FUR {{ {stages} GeometryShader = compile GLSL GS; }}
        {VERTEX}[[GS]]\n[[FS]]\nvoid main() {{ gl_FragColor = vec4(0, 0, 1, 1); }}"
    );
    assert_eq!(checked(&shader, ""), ["unsupported own.shader:3"]);
    let mut stage = wall_on(ANY, &shader, "");
    load(&mut stage, "");
    assert_eq!(at(&draw(&mut stage, FORWARD, ""), 0.5, 0.5), BLUE);
}

#[test]
fn a_sampler_that_the_pipeline_binds_under_another_name_is_a_warning() {
    const PIPELINE: &str = r#"<Pipeline><Setup><RenderTarget id="A" numColBufs="1" /></Setup><CommandQueue><Stage>
      <SwitchTarget target="A" /><ClearTarget colBuf0="true" /><SwitchTarget target="" />
      <BindBuffer sampler="LOOP" sourceRT="A" bufIndex="0" /><DrawQuad material="wall.material.xml" context="AMBIENT" />
    </Stage></CommandQueue></Pipeline>"#;
    let pixel = "uniform sampler2D buf0; void main() { gl_FragColor = texture2D(buf0, vec2(0.5)); }";
    for (bound, expected) in [("buf0", false), ("buffer0", true)] {
        let mut stage = wall_on((Backend::Noop, Tier::Auto), &ambient("sampler2D buf0;", pixel), "");
        stage.pipeline(&PIPELINE.replace("LOOP", bound));
        stage.renderer.snapshot(stage.camera, stage.size).unwrap();
        assert_eq!(stage.renderer.take_diagnostics().has("unbound-sampler"), expected, "{bound}");
    }
}

#[test]
fn a_material_that_a_stock_pipeline_cannot_draw_is_a_warning() {
    let shader = ambient("", "void main() { gl_FragColor = vec4(1.0); }").replace("AMBIENT", "SOLID");
    let mut stage = wall_on((Backend::Noop, Tier::Auto), &shader, "");
    load(&mut stage, "");
    stage.renderer.snapshot(stage.camera, stage.size).unwrap();
    let problems = stage.renderer.take_diagnostics();
    assert!(problems.has("unknown-context") && problems.to_string().contains("SOLID"), "{problems}");
}
