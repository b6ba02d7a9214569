//! Each mistake is an error value that names the pass and the resource.

use stagelight_graph::Init::{Clear, Keep, Overwrite};
use stagelight_graph::{BufferDesc, ErrorKind, Fullscreen, Graph, GraphError, PassBuilder, TextureDesc, TextureRef};
use wgpu::{BufferUsages, TextureUsages};

use crate::support::{CLEAR, Gpu, Host, Stub, VIEW, add, color, depth, graph};

#[track_caller]
fn assert_names<T: std::fmt::Debug>(result: Result<T, GraphError>, kind: ErrorKind, pass: &str, resource: &str) {
    let error = result.unwrap_err();
    assert_eq!((error.kind, error.pass.as_str(), error.resource.as_str()), (kind, pass, resource), "{error}");
    let text = error.to_string();
    assert!(text.starts_with(kind.id()) && text.contains(pass) && text.contains(resource), "{text}");
}

#[test]
fn bad_declarations_are_found_with_no_device() {
    use ErrorKind::{AttachmentMismatch as Mismatch, Feedback, InvalidResource, NeverWritten, Unsupported};
    type Setup = for<'a, 'b> fn(&'a mut PassBuilder<'b>, TextureRef, TextureRef) -> &'a mut PassBuilder<'b>;
    let cases: [(ErrorKind, TextureDesc, Setup); 20] = [
        (NeverWritten, color(), |p, screen, t| p.color(screen, CLEAR).read(t)),
        (NeverWritten, color(), |p, screen, t| p.color(screen, CLEAR).color(t, Keep)),
        (NeverWritten, color().samples(4), |p, screen, t| p.resolve(t, screen)),
        (Mismatch, color().scale(0.5), |p, screen, t| p.color(screen, CLEAR).color(t, CLEAR)),
        (Mismatch, color().mips(2), |p, screen, t| p.color(screen, CLEAR).color(t.mip(1), CLEAR)),
        (Mismatch, depth().samples(4), |p, screen, t| p.color(screen, CLEAR).depth(t, CLEAR)),
        (Mismatch, depth(), |p, _, t| p.color(t, CLEAR)),
        (Mismatch, color(), |p, _, t| p.depth(t, CLEAR)),
        (Mismatch, depth(), |p, _, t| p.depth(t, Clear([2.0; 4]))),
        (Mismatch, color(), |p, _, t| p.color(t, CLEAR).color(t, CLEAR)),
        (Mismatch, color(), |p, screen, t| p.color(t, CLEAR).resolve(t, screen)),
        (Mismatch, color(), |p, _, t| p.color(t, CLEAR).compute()),
        (Mismatch, color(), |p, _, t| p.write_storage(t)),
        (Feedback, color(), |p, _, t| p.color(t, CLEAR).read(t)),
        (InvalidResource, color(), |p, _, t| p.color(t.mip(u32::MAX), CLEAR)),
        (InvalidResource, color().layers(2), |p, _, t| p.color(t.layer(2), CLEAR)),
        (InvalidResource, color().scale(f32::NAN), |p, _, t| p.color(t, CLEAR)),
        (InvalidResource, color().layers(u32::MAX), |p, _, t| p.color(t, CLEAR)),
        (InvalidResource, color().mips(5), |p, _, t| p.color(t, CLEAR).side_effect()),
        (Unsupported, depth(), |p, _, t| p.copy_to(t)),
    ];
    for (kind, desc, setup) in cases {
        let (mut g, screen, _) = graph();
        let t = g.texture("odd", desc);
        add(&mut g, "culprit", move |p| setup(p, screen, t));
        assert_names(g.plan_all(VIEW), kind, "culprit", "odd");
    }
}

#[test]
fn a_read_needs_a_writer_that_is_on_and_has_work() {
    let (mut g, screen, _) = graph();
    let list = g.buffer("list", BufferDesc::new(4));
    let fill = add(&mut g, "fill", move |p| p.compute().write_buffer(list, BufferUsages::STORAGE));
    add(&mut g, "draw", move |p| p.read_buffer(list, BufferUsages::VERTEX).color(screen, CLEAR));
    let idle = |idle: &[&'static str]| Host { idle: idle.into(), ..Default::default() };
    assert_names(g.plan(&idle(&["fill"]), VIEW), ErrorKind::NeverWritten, "draw", "list");
    assert_eq!(g.plan(&idle(&["fill", "draw"]), VIEW).unwrap().report.gpu_passes, 1);
    g.set_enabled(fill, false);
    assert_names(g.plan_all(VIEW), ErrorKind::NeverWritten, "draw", "list");
}

#[test]
fn an_undeclared_access_is_an_error_and_the_next_frame_can_work() {
    let mut gpu = Gpu::noop();
    for desc in [color(), color().samples(4), depth().array(1), color().fixed(4, 4).cube()] {
        let (mut g, screen, _) = graph();
        let secret = g.texture("secret", desc);
        g.set_import(screen, &gpu.texture(VIEW));
        let id = add(&mut g, "snoop", move |p| p.color(screen, CLEAR));
        g.pass_mut::<Stub>(id).unwrap().prepare = Box::new(move |info| {
            assert_eq!(info.view(secret).texture().format(), desc.format);
            assert_eq!(info.texture(secret).sample_count(), desc.samples);
        });
        assert_names(gpu.frame(&mut g, VIEW, &mut Host::default()), ErrorKind::Undeclared, "snoop", "secret");
        g.pass_mut::<Stub>(id).unwrap().prepare = Box::new(|_| {});
        assert!(!gpu.frame(&mut g, VIEW, &mut Host::default()).unwrap().compiled);
    }
}

#[test]
fn imports_and_limits_are_checked_before_wgpu_sees_them() {
    let (mut gpu, host) = (Gpu::noop(), &mut Host::default());
    let (mut g, screen, [a, ..]) = graph();
    let z = g.texture("z", depth());
    add(&mut g, "scene", move |p| p.color(screen, Overwrite).depth(z, CLEAR));
    assert_names(gpu.frame(&mut g, VIEW, host), ErrorKind::BadImport, "scene", "screen");
    g.set_import(screen, &gpu.texture_with(VIEW, 1, TextureUsages::TEXTURE_BINDING));
    assert_names(gpu.frame(&mut g, VIEW, host), ErrorKind::BadImport, "scene", "screen");
    g.set_import(screen, &gpu.texture(VIEW));
    gpu.frame(&mut g, VIEW, host).unwrap();
    g.set_import(screen, &gpu.texture([4, 4]));
    assert_names(gpu.frame(&mut g, VIEW, host), ErrorKind::AttachmentMismatch, "scene", "z");
    g.set_import(a, &gpu.texture(VIEW));
    assert_names(gpu.frame(&mut g, VIEW, host), ErrorKind::BadImport, "", "a");

    let (mut g, _, [a, ..]) = graph();
    add(&mut g, "huge", move |p| p.color(a, CLEAR).side_effect());
    assert_names(gpu.frame(&mut g, [u32::MAX; 2], host), ErrorKind::Unsupported, "huge", "a");
    assert_eq!(gpu.frame(&mut g, [0, 0], host).unwrap().transient_bytes, 4);
}

#[test]
fn a_reference_from_another_graph_is_refused() {
    let ((mut g, ..), (mut other, foreign, _)) = (graph(), graph());
    let id = add(&mut g, "mixed up", move |p| p.color(foreign, CLEAR));
    assert_names(g.plan_all(VIEW), ErrorKind::ForeignReference, "mixed up", "");
    other.set_enabled(id, false);
    assert_names(other.compile(&Host::default()), ErrorKind::ForeignReference, "", "");
}

#[test]
fn a_bad_fullscreen_shader_is_an_error_with_its_cause() {
    const LOAD: &str = "@group(0) @binding(0) var source: texture_2d<f32>;
        @fragment fn main() -> @location(0) vec4f { return textureLoad(source, vec2u(), 0); }";
    let mut gpu = Gpu::noop();
    let cases = [
        (LOAD.replace("vec2u()", "oops"), Some("source"), "wgsl:2:"),
        (LOAD.into(), Some("sorce"), r#"no binding "sorce"; it has ["source"]"#),
        (LOAD.into(), None, r#"nothing is bound to "source""#),
        (LOAD.replace("group(0)", "group(1)"), Some("source"), "@group(0)"),
        (LOAD.replace("f32", "u32").replace("vec4f", "vec4u"), Some("source"), "create_render_pipeline"),
    ];
    for (wgsl, name, cause) in cases {
        let mut g = Graph::new();
        let [screen, photo] = ["screen", "photo"].map(|name| g.import_texture(name, color()));
        [screen, photo].into_iter().for_each(|import| g.set_import(import, &gpu.texture(VIEW)));
        let pass = Fullscreen::new(wgsl).write(screen);
        g.add_pass("effect", name.into_iter().fold(pass, |pass, name| pass.read(name, photo)));
        let error = gpu.frame(&mut g, VIEW, &mut ()).unwrap_err();
        assert!(
            (error.kind, error.pass.as_str()) == (ErrorKind::Shader, "effect") && error.message.contains(cause),
            "{error}"
        );
    }
}
