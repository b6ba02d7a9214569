use super::*;
use crate::Diagnostics;
use crate::xml::testing::{content_of, ids, mutated};

const EVERYTHING: &str = r#"<Pipeline version="1">
<Setup>
  <RenderTarget id="G" depthBuf="True" stencilBuf="1" format="rgba16f, RG8" maxSamples="4" />
  <RenderTarget id="LIT" numColBufs="2" format="RG11B10F" depthFrom="G" />
  <RenderTarget id="SMALL" depthBuf="false" numColBufs="1" width="64" scale="0.5" />
</Setup>
<CommandQueue>
  <Stage id="Scene" link="materials\all.xml">
    <SwitchTarget target="G" />
    <ClearTarget depthBuf="true" />
    <ClearTarget colBuf1="true" col_B="0.5" />
    <DrawGeometry context="ATTRIBPASS" class="~Glass" order="front_to_back" />
    <DoForwardLightLoop class="Glass" order="BACK_TO_FRONT" />
    <DoDeferredLightLoop context="L" noShadows="true" />
  </Stage>
  <Stage id="Post" enabled="false" bypass="LIT:" when="antialias = fxaa|msaa view!=normals">
    <SwitchTarget target="" />
    <BindBuffer sampler="depth" sourceRT="G" bufIndex="32" />
    <BindBuffer sampler="color" sourceRT="LIT" bufIndex="1" />
    <SetUniform material="post.xml" uniform="gain" a="2" d="-1" />
    <DrawQuad material="post.xml" context="FINAL" />
    <Dispatch shader="count.wgsl" groupsY="8" />
    <UnbindBuffers />
    <Mist density="0.25" lit="TRUE" />
  </Stage>
</CommandQueue>
</Pipeline>"#;

/// Reads the first of these files.
fn read<P: AsRef<str>, B: AsRef<[u8]>>(files: &[(P, B)]) -> (PipelineData, Diagnostics) {
    let (content, mut problems) = (content_of(files.iter().map(|(path, text)| (path, text))), Diagnostics::default());
    (read_pipeline(&content, &content.find(files[0].0.as_ref()).unwrap(), &mut problems), problems)
}

#[test]
fn the_builder_makes_what_the_file_says() {
    let built = PipelineBuilder::new("built")
        .target(Target::new("G", [TargetFormat::Rgba16F, TargetFormat::Rg8]).stencil().max_samples(4))
        .target(Target::new("LIT", [TargetFormat::Rg11B10F; 2]).depth_from("G"))
        .target(Target::new("SMALL", [TargetFormat::Rgba8]).size(64, 0).scale(0.5))
        .stage("Scene", |stage| {
            stage
                .link("materials/all.xml")
                .switch_target("G")
                .clear_depth()
                .clear_colors([false, true, false, false], [0.0, 0.0, 0.5, 0.0])
                .draw_geometry("ATTRIBPASS", "~Glass", DrawOrder::FrontToBack)
                .forward_light_loop("Glass", DrawOrder::BackToFront)
                .command(CommandKind::DeferredLightLoop { context: "L".into(), shadows: false })
        })
        .stage("Post", |stage| {
            stage
                .enabled(false)
                .bypass("LIT", "")
                .when("antialias=fxaa|msaa view!=normals")
                .switch_target("")
                .bind_buffer("depth", "G", BufferIndex::Depth)
                .bind_buffer("color", "LIT", BufferIndex::Color(1))
                .set_uniform(Program::material("post.xml"), "gain", [2.0, 0.0, 0.0, -1.0])
                .draw_quad(Program::material("post.xml"), "FINAL")
                .dispatch(Program::shader("count.wgsl"), "", Some([1, 8, 1]))
                .unbind_buffers()
                .custom("Mist", &[("density", "0.25"), ("lit", "TRUE")])
        });
    let (pipeline, mut problems) = read(&[("a.xml", EVERYTHING)]);
    assert_eq!(pipeline.clone().without_origin(), built.build(&mut problems).unwrap().without_origin());

    let post = &pipeline.stages[1];
    assert!(post.xml.starts_with("<Stage id=\"Post\"") && post.xml.ends_with("</Stage>"));
    assert!(post.when[0].passes("msaa") && !post.when[0].passes("off") && !post.when[1].passes("normals"));
    let CommandKind::Custom { attributes, .. } = &post.commands[7].kind else { panic!("Mist is a custom command") };
    assert_eq!((attributes[0].number(&mut problems), attributes[1].flag(false, &mut problems)), (0.25, true));
    assert_eq!(ids(&problems), []);
}

#[test]
fn the_builder_blames_the_line_of_rust() {
    let (built, line) = (PipelineBuilder::new("").stage("", |stage| stage.when("x").switch_target("T")), line!());
    let errors = built.build(&mut Diagnostics::default()).unwrap_err();
    assert_eq!(ids(&errors), [("bad-condition", line), ("unknown-target", line)]);
}

#[test]
fn every_problem_is_found_in_one_run() {
    let text = r#"<Pipeline><Setup>
        <RenderTarget id="SCENE" format="RGBA16" />
        <RenderTarget id="SCENE" />
        <RenderTarget id="HALF" scale="0,5" depthFrom="SCENE" />
        </Setup><CommandQueue><stage /><Stage bypass="SCENE" when="fxaa">
        <SwitchTarget target="SCNEE" />
        <BindBuffer texUnit="0" />
        <BindBuffer sampler="s" sourceRT="SCENE" bufIndex="2" />
        <DrawGeometry context="A" order="BACKTOFRONT" />
        <DrawQuad material="m" shader="s" />
        <DrawQuad material="m" context="C" />
        </Stage><Include source="gone.xml" /></CommandQueue></Pipeline>"#;
    let (pipeline, problems) = read(&[("a.xml", text)]);
    #[rustfmt::skip]
    let expected = [
        ("unknown-format", 2), ("repeated-target", 3), ("bad-number", 4), ("unknown-element", 5), ("bad-condition", 5),
        ("bad-bypass", 5), ("unknown-attribute", 7), ("missing-attribute", 7), ("unknown-keyword", 9),
        ("bad-command", 10), ("missing-file", 12), ("bad-target", 4), ("bad-target", 4), ("bad-target", 4),
        ("unknown-target", 6), ("missing-buffer", 8),
    ];
    assert_eq!(ids(&problems), expected);
    assert_eq!(problems[14].help.as_deref(), Some("did you mean \"SCENE\"?"));
    assert_eq!(pipeline.stages[0].commands.last().unwrap().place.line, 11);
}

#[test]
fn includes_expand_in_place() {
    let effect =
        "<Pipeline><Setup><RenderTarget id='T'/></Setup><CommandQueue><Stage id='B'/></CommandQueue></Pipeline>";
    let main = "<Pipeline><Setup><Include source='b.xml'/></Setup>
        <CommandQueue><Stage id='A'/><Include source='b.xml'/><Stage id='C'/></CommandQueue>
        <Include source='b.xml'/></Pipeline>";
    let (pipeline, problems) = read(&[("frames/a.xml", main), ("frames/b.xml", effect)]);
    assert_eq!(pipeline.stages.iter().map(|stage| &*stage.id).collect::<String>(), "ABCB");
    assert_eq!((pipeline.targets.len(), pipeline.sources.len(), ids(&problems)), (1, 2, vec![]));
}

#[test]
fn an_include_takes_a_range_of_stages_and_leaves_the_includers_targets() {
    let stages = "<Stage id='A'/><Stage id='B'/><Stage id='C'/>";
    let stock =
        format!("<Pipeline><Setup><RenderTarget id='T'/></Setup><CommandQueue>{stages}</CommandQueue></Pipeline>");
    let cases =
        [("until='B'", "A"), ("from='B'", "BC"), ("after='A' until='C'", "B"), ("after='C'", ""), ("from='b'", "ABC")];
    for (range, expected) in cases {
        let main = format!(
            "<Pipeline><Setup><RenderTarget id='T' scale='2'/></Setup><Include source='b.xml' {range}/></Pipeline>"
        );
        let (pipeline, problems) = read(&[("a.xml", &main), ("b.xml", &stock)]);
        assert_eq!(pipeline.stages.iter().map(|stage| &*stage.id).collect::<String>(), expected);
        assert_eq!(pipeline.targets[0].scale, 2.0);
        assert_eq!(ids(&problems), if range == "from='b'" { vec![("unknown-stage", 1)] } else { vec![] });
    }
}

#[test]
fn runaway_includes_are_refused() {
    let chain = |files: usize, copies: usize, last: &str| {
        let include = |index: usize| format!("<Include source='{}'/>", index + 1).repeat(copies);
        let body = |index| if index < files { include(index) } else { last.into() };
        let files = (0..=files).map(|index| (index.to_string(), format!("<Pipeline>{}</Pipeline>", body(index))));
        ids(&read(&files.collect::<Vec<_>>()).1)
    };
    assert_eq!(chain(2, 1, "<Include source='./1'/>"), [("include-cycle", 1)]);
    assert_eq!(chain(40, 2, ""), [("over-limit", 1)]);
    assert_eq!(chain(600, 1, ""), [("over-limit", 1)]);
}

#[test]
fn classes_match_by_whole_levels() {
    let matches = |filter: &str| ["", "A", "A.B", "A.C", "AB"].map(|class| ClassFilter::from(filter).matches(&[class]));
    assert_eq!(matches(""), [true; 5]);
    assert_eq!(matches("A"), [false, true, true, true, false]);
    assert_eq!(matches("~A.B"), [true, true, false, true, true]);
}

#[test]
fn a_damaged_pipeline_is_valid_or_has_an_error_with_a_place() {
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..2000 {
        let (pipeline, problems) = read(&[("a.xml", mutated(EVERYTHING.as_bytes(), &mut random))]);
        assert!(problems.iter().all(|problem| problem.to_string().contains("a.xml:")), "{problems}");
        assert!(problems.has_errors() || PipelineBuilder::from(pipeline).build(&mut Diagnostics::default()).is_ok());
    }
}
