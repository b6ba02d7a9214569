//! `check`: problems and plans, with no GPU.

use serde_json::json;

use crate::program::*;

#[test]
fn the_plan_gives_passes_actions_and_bytes_for_the_size() {
    let folder = Folder::new();
    folder.write(
        "show.wesl",
        "var source: texture_2d<f32>;\n".to_owned() + &fill("textureLoad(source, vec2i(0), 0).rgb"),
    );
    folder.write(
        "two.pipeline.xml",
        r#"<Pipeline><Setup><RenderTarget id="A" format="RGBA8" /></Setup><CommandQueue><Stage id="All">
        <SwitchTarget target="A" /><ClearTarget colBuf0="true" /><DrawGeometry context="FORWARD" />
        <SwitchTarget target="" /><BindBuffer sampler="source" sourceRT="A" bufIndex="0" /><DrawQuad shader="show.wesl" />
        </Stage></CommandQueue></Pipeline>"#,
    );
    let plan = folder.ends(0, "check two.pipeline.xml --json --size 100x50 --deny-warnings").json();
    assert_eq!(plan["transient_bytes"], 100 * 50 * 4, "{plan}");
    assert_eq!(plan["passes"]["gpu"], 2, "{plan}");
    let first = &plan["plan"][0];
    let target = &first["attachments"][0];
    assert_eq!([&target["load"], &target["store"]], [&json!({"clear": [0.0, 0.0, 0.0, 0.0]}), &json!("store")]);
    assert!(first["commands"].to_string().contains("DrawGeometry"), "{plan}");
}

#[test]
fn every_error_is_reported_in_one_run() {
    let folder = Folder::new();
    folder.write("a.pipeline.xml", pipeline("<SwitchTarget target=\"GONE\" />\n<DrawQuad shader=\"gone.wesl\" />"));
    let outcome = folder.ends(1, "check a.pipeline.xml --json");
    assert_eq!(outcome.says(&["a.pipeline.xml:2:", "GONE", "a.pipeline.xml:3:", "gone.wesl"]).out, "");
}

#[test]
fn a_warning_fails_only_when_it_is_denied() {
    let folder = Folder::new();
    folder.write("a.pipeline.xml", pipeline(r#"<DrawGeometry context="FORWRAD" />"#));
    folder.ends(0, "check a.pipeline.xml").says(&["warning", "a.pipeline.xml:2:", "FORWARD"]);
    folder.ends(1, "check a.pipeline.xml --deny-warnings").says(&["FORWARD"]);
}

#[test]
fn a_shader_or_a_material_is_compiled_too() {
    let folder = Folder::new();
    folder.write("good.wesl", fill("vec3f(1.0)"));
    folder.write("bad.wesl", "\n".to_owned() + &fill("vec2f(1.0)"));
    folder.write("a.material.xml", r#"<Material><Shader source="bad.wesl" /></Material>"#);
    folder.ends(0, "check good.wesl --deny-warnings");
    for file in ["bad.wesl", "a.material.xml"] {
        folder.ends(1, &format!("check {file}")).says(&["shader-type", "bad.wesl:4:"]);
    }
}
