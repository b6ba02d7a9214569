//! The compiler's decisions, with no device.

use stagelight_graph::Init::{Keep, Overwrite};
use stagelight_graph::plan::{Load, Split, Status, Store};
use stagelight_graph::{Axis, BufferDesc, Graph, Options, Plan, Size};
use wgpu::BufferUsages;

use crate::support::{CLEAR, Host, VIEW, add, color, depth, graph};

const CLEARED: Load = Load::Clear([0.25; 4]);

fn plan(graph: &Graph<Host>) -> Plan {
    graph.plan_all(VIEW).unwrap()
}

fn plan_idle(graph: &Graph<Host>, idle: &[&'static str]) -> Plan {
    graph.plan(&Host { idle: idle.into(), ..Default::default() }, VIEW).unwrap()
}

fn statuses(plan: &Plan) -> Vec<Status> {
    plan.passes.iter().map(|pass| pass.status).collect()
}

fn groups(plan: &Plan) -> Vec<&[usize]> {
    plan.gpu_passes.iter().map(|pass| &pass.passes[..]).collect()
}

fn split(plan: &Plan, pass: &str) -> Split {
    plan.gpu_pass_of(pass).unwrap().split.clone().unwrap()
}

#[test]
fn a_chain_that_reaches_no_root_is_culled_and_gets_no_memory() {
    let (mut g, screen, [a, b, c]) = graph();
    add(&mut g, "scene", move |p| p.color(a, CLEAR));
    add(&mut g, "blur", move |p| p.read(a).color(b, Overwrite));
    add(&mut g, "again", move |p| p.read(b).color(c, Overwrite));
    add(&mut g, "show", move |p| p.read(a).color(screen, Overwrite));
    let plan = plan(&g);
    assert_eq!(statuses(&plan), [Status::Runs, Status::Unused, Status::Unused, Status::Runs]);
    assert_eq!((plan.report.declared, plan.report.culled, plan.report.transient_bytes), (4, 2, 8 * 8 * 4));
}

#[test]
fn a_write_that_is_overwritten_unread_is_culled_even_on_an_import() {
    let (mut g, screen, [a, ..]) = graph();
    add(&mut g, "lost", move |p| p.color(a, CLEAR));
    add(&mut g, "kept", move |p| p.color(a, Overwrite));
    add(&mut g, "covered", move |p| p.color(screen, CLEAR));
    add(&mut g, "show", move |p| p.read(a).color(screen, Overwrite));
    add(&mut g, "late", move |p| p.color(a, Keep));
    assert_eq!(groups(&plan(&g)), [[1], [3]]);
}

#[test]
fn a_side_effect_keeps_its_inputs() {
    let (mut g, _, [a, ..]) = graph();
    add(&mut g, "ids", move |p| p.color(a, CLEAR));
    add(&mut g, "pick", move |p| p.copy_from(a).side_effect());
    let plan = plan(&g);
    assert_eq!(statuses(&plan), [Status::Runs; 2]);
    assert_eq!(plan.slots[0].usage, ["COPY_SRC", "RENDER_ATTACHMENT"]);
}

#[test]
fn a_cache_is_drawn_only_when_it_is_read_and_is_always_stored() {
    let (mut g, screen, _) = graph();
    let atlas = g.import_texture("atlas", depth());
    g.set_root(atlas, false);
    add(&mut g, "shadows", move |p| p.depth(atlas, Keep));
    add(&mut g, "light", move |p| p.read(atlas).color(screen, CLEAR));
    add(&mut g, "tested", move |p| p.depth(atlas, Keep).color(screen, Keep));
    assert_eq!(plan(&g).gpu_passes[2].depth.as_ref().unwrap().store, Store::Store);
    assert_eq!(statuses(&plan_idle(&g, &["light", "tested"])), [Status::Unused, Status::ActionsOnly, Status::NoWork]);
}

#[test]
fn an_idle_pass_takes_its_producers_with_it_but_leaves_its_clear() {
    let (mut g, screen, [a, ..]) = graph();
    add(&mut g, "noise", move |p| p.color(a, CLEAR));
    add(&mut g, "distort", move |p| p.read(a).color(screen, CLEAR));
    add(&mut g, "hud", move |p| p.color(screen, Keep));
    let plan = plan_idle(&g, &["distort"]);
    assert_eq!(statuses(&plan), [Status::Unused, Status::ActionsOnly, Status::Runs]);
    assert_eq!((groups(&plan), plan.gpu_passes[0].colors[0].load), (vec![&[1, 2][..]], CLEARED));
}

#[test]
fn an_idle_overwrite_leaves_what_was_there_or_else_zero() {
    let (mut g, screen, [a, ..]) = graph();
    add(&mut g, "first", move |p| p.color(a, Overwrite));
    add(&mut g, "second", move |p| p.color(a, Overwrite));
    add(&mut g, "show", move |p| p.read(a).color(screen, Overwrite));
    assert_eq!(groups(&plan_idle(&g, &["second"])), [[0], [2]]);
    assert_eq!(plan_idle(&g, &["first", "second"]).gpu_passes[0].colors[0].load, Load::Clear([0.0; 4]));
}

#[test]
fn lone_clears_become_load_actions_even_across_other_passes() {
    let (mut g, screen, [a, b, _]) = graph();
    let z = g.texture("z", depth());
    add(&mut g, "clear colour", move |p| p.color(screen, CLEAR).color(b, Keep).depth(z, Keep).no_draw());
    add(&mut g, "clear depth", move |p| p.depth(z, CLEAR).no_draw());
    add(&mut g, "shadows", move |p| p.color(a, CLEAR));
    add(&mut g, "scene", move |p| p.read(a).color(screen, Keep).depth(z, Keep));
    let plan = plan(&g);
    assert_eq!(groups(&plan), [&[2][..], &[0, 1, 3]]);
    let scene = &plan.gpu_passes[1];
    assert_eq!((scene.colors[0].load, scene.depth.as_ref().unwrap().load), (CLEARED, CLEARED));
    assert_eq!((plan.report.culled, plan.resource("b").unwrap().lifetime), (0, None));
}

#[test]
fn a_clear_that_is_only_sampled_gets_a_gpu_pass() {
    let (mut g, screen, [a, b, _]) = graph();
    add(&mut g, "clear", move |p| p.color(a, CLEAR).color(b, CLEAR).no_draw());
    add(&mut g, "show", move |p| p.read(a).color(screen, Overwrite));
    let plan = plan(&g);
    let colors: Vec<_> = plan.gpu_passes[0].colors.iter().map(|c| (c.name.as_str(), c.load, c.store)).collect();
    assert_eq!(colors, [("a", CLEARED, Store::Store)]);
    assert_eq!(plan.gpu_passes[1].colors[0].load, Load::DontCare);
}

#[test]
fn equal_attachments_merge_and_depth_is_discarded_after_its_last_use() {
    let (mut g, screen, _) = graph();
    let z = g.texture("z", depth());
    add(&mut g, "opaque", move |p| p.color(screen, CLEAR).depth(z, CLEAR));
    add(&mut g, "glass", move |p| p.depth(z, Keep).color(screen, Keep));
    add(&mut g, "weapon", move |p| p.color(screen, Keep).depth(z, CLEAR));
    let plan = plan(&g);
    assert_eq!(groups(&plan), [&[0, 1][..], &[2]]);
    assert_eq!(plan.gpu_passes[0].label, "opaque + glass");
    assert_eq!(split(&plan, "weapon"), Split::Clears("z".into()));
    assert!(plan.gpu_passes.iter().all(|pass| pass.depth.as_ref().unwrap().store == Store::Discard));
    assert_eq!(plan.slots[0].usage, ["RENDER_ATTACHMENT", "TRANSIENT_ATTACHMENT"]);
}

#[test]
fn a_subset_merges_only_with_consent_and_independent_blend() {
    let build = |independent_blend, opt_in, shifted: bool| {
        let (mut g, screen, _) = graph();
        let other = g.import_texture("other", color());
        g.set_options(Options { independent_blend, ..Default::default() });
        add(&mut g, "both", move |p| p.color(screen, CLEAR).color(other, CLEAR));
        add(&mut g, "one", move |p| match (p.color(if shifted { other } else { screen }, Keep), opt_in) {
            (p, 1) => p.allow_subset_merge(),
            (p, 2) => p.allow_shifted_merge(),
            (p, _) => p,
        });
        plan(&g)
    };
    assert_eq!(split(&build(true, 0, false), "one"), Split::SubsetNotAllowed);
    assert_eq!(split(&build(false, 1, false), "one"), Split::NoIndependentBlend);
    assert_eq!(build(true, 1, false).passes[1].masked, [1]);
    assert_eq!(split(&build(true, 1, true), "one"), Split::SubsetNotAllowed);
    assert_eq!(build(true, 2, true).passes[1].masked, [0]);
}

#[test]
fn a_depth_prepass_joins_the_pass_after_it() {
    let (mut g, screen, _) = graph();
    let z = g.texture("z", depth());
    g.set_options(Options { independent_blend: true, ..Default::default() });
    add(&mut g, "prepass", move |p| p.depth(z, CLEAR).allow_subset_merge());
    add(&mut g, "shade", move |p| p.color(screen, CLEAR).depth(z, Keep));
    let plan = plan(&g);
    let z = plan.gpu_passes[0].depth.as_ref().unwrap();
    assert_eq!((groups(&plan), z.load, z.store), (vec![&[0, 1][..]], CLEARED, Store::Discard));
    assert_eq!(plan.passes[0].masked, [0]);
}

#[test]
fn a_pass_does_not_merge_with_the_writer_of_what_it_reads() {
    let (mut g, screen, _) = graph();
    let z = g.texture("z", depth());
    let counts = g.buffer("counts", BufferDesc::new(16));
    add(&mut g, "scene", move |p| p.color(screen, CLEAR).depth(z, CLEAR));
    add(&mut g, "fog", move |p| {
        p.color(screen, Keep).read(z).write_buffer(counts, BufferUsages::STORAGE).allow_subset_merge()
    });
    add(&mut g, "chart", move |p| p.color(screen, Keep).read_buffer(counts, BufferUsages::VERTEX));
    let plan = plan(&g);
    assert_eq!(
        [split(&plan, "fog"), split(&plan, "chart")],
        [Split::Hazard("z".into()), Split::Hazard("counts".into())]
    );
}

#[test]
fn a_lone_resolve_joins_the_pass_before_it() {
    let (mut g, screen, [a, ..]) = graph();
    let (samples, z) = (g.texture("samples", color().samples(4)), g.texture("z", depth().samples(4)));
    add(&mut g, "scene", move |p| p.color(samples, CLEAR).depth(z, CLEAR));
    add(&mut g, "resolve", move |p| p.resolve(samples, screen));
    add(&mut g, "unread", move |p| p.resolve(samples, a));
    let plan = plan(&g);
    let target = &plan.gpu_passes[0].colors[0];
    assert_eq!(groups(&plan), [[0, 1]]);
    assert_eq!((target.resolve.as_deref(), target.store), (Some("screen"), Store::Discard));
}

#[test]
fn drawing_after_a_resolve_starts_a_new_gpu_pass() {
    let (mut g, screen, _) = graph();
    let (samples, early) = (g.texture("samples", color().samples(4)), g.import_texture("early", color()));
    add(&mut g, "opaque", move |p| p.color(samples, CLEAR).resolve(samples, early));
    add(&mut g, "glass", move |p| p.color(samples, Keep).resolve(samples, screen));
    let plan = plan(&g);
    assert_eq!(split(&plan, "glass"), Split::Resolved("samples".into()));
    assert_eq!(plan.gpu_passes[0].colors[0].store, Store::Store);
}

fn chain(length: usize) -> Graph<Host> {
    let (mut g, screen, [mut source, ..]) = graph();
    add(&mut g, "scene", move |p| p.color(source, CLEAR));
    for link in 1..length {
        let next = g.texture(format!("link {link}"), color());
        add(&mut g, "blur", move |p| p.read(source).color(next, Overwrite));
        source = next;
    }
    add(&mut g, "show", move |p| p.read(source).color(screen, Overwrite));
    g
}

#[test]
fn a_hundred_targets_in_a_chain_take_turns_in_two() {
    let plan = plan(&chain(100));
    assert_eq!((plan.report.transient_bytes, plan.report.transient_bytes_unshared), (2 * 256, 100 * 256));
    assert_eq!(plan.resource("link 7").unwrap().lifetime, Some([7, 8]));
}

#[test]
fn the_literal_plan_culls_merges_shares_and_discards_nothing() {
    let mut g = chain(4);
    let z = g.texture("z", depth());
    add(&mut g, "clear", move |p| p.depth(z, CLEAR).no_draw());
    add(&mut g, "unread", move |p| p.depth(z, Keep));
    g.set_options(Options { optimize: false, ..Default::default() });
    let plan = plan(&g);
    assert_eq!((plan.report.culled, plan.report.gpu_passes, plan.slots.len()), (0, 7, 5));
    assert_eq!(plan.gpu_passes[6].depth.as_ref().unwrap().store, Store::Store);
}

#[test]
fn mips_and_layers_live_apart() {
    let (mut g, screen, _) = graph();
    let t = g.texture("t", color().mips(3).array(6));
    add(&mut g, "0", move |p| p.color(t.layer(1), CLEAR));
    add(&mut g, "other layer", move |p| p.color(t.layer(2), CLEAR));
    add(&mut g, "1", move |p| p.read(t.mip(0).layer(1)).color(t.mip(1).layer(1), Overwrite));
    add(&mut g, "2", move |p| p.read(t.mip(1).layer(1)).color(t.mip(2).layer(1), Overwrite));
    add(&mut g, "show", move |p| p.read(t.mip(1).layer(1)).color(screen, Overwrite));
    let plan = plan(&g);
    assert_eq!(groups(&plan), [[0], [2], [4]]);
    assert_eq!(plan.report.transient_bytes, (64 + 16 + 4) * 4 * 7, "six layers and a spare");
}

#[test]
fn a_buffer_write_keeps_earlier_ones_unless_it_overwrites() {
    let mut g = Graph::new();
    let out = g.import_buffer("out");
    let list = g.buffer("list", BufferDesc::new(2).per_cell(Size::Relative(0.5), 4));
    add(&mut g, "stale", move |p| p.compute().write_buffer(list, BufferUsages::STORAGE));
    add(&mut g, "zero", move |p| p.copy().write_buffer(list, BufferUsages::COPY_DST).overwrites());
    add(&mut g, "append", move |p| p.compute().write_buffer(list, BufferUsages::STORAGE));
    add(&mut g, "use", move |p| {
        p.compute().read_buffer(list, BufferUsages::INDIRECT).write_buffer(out, BufferUsages::STORAGE)
    });
    let plan = plan(&g);
    assert_eq!(groups(&plan), [&[1][..], &[2, 3]]);
    assert_eq!((plan.slots[0].bytes, plan.slots[0].usage.join(" ")), (68, "COPY_DST STORAGE INDIRECT".into()));
}

#[test]
fn sizes_round_and_never_reach_zero() {
    assert_eq!(Size::Relative(0.25).resolve([1278, 1]), [320, 1]);
    assert_eq!(Size::Mixed(Axis::Fixed(7), Axis::Relative(0.5)).resolve([100, 45]), [7, 23]);
}

#[test]
fn a_plan_prints_three_ways_and_names_stay_text() {
    let (mut g, screen, [a, b, _]) = graph();
    add(&mut g, "say \"hi\" \\", move |p| p.color(a, CLEAR));
    add(&mut g, "dead", move |p| p.color(b, CLEAR));
    add(&mut g, "show", move |p| p.read(a).color(screen, Keep));
    let plan = plan(&g);
    let text = plan.to_string();
    assert!(text.contains("color screen: load, store") && text.contains("dead: culled"), "{text}");
    let json: serde_json::Value = serde_json::from_str(&plan.to_json()).unwrap();
    assert_eq!(json["gpu_passes"][1]["split"]["reason"], "attachments");
    assert_eq!(json["passes"][1]["status"], "unused");
    let dot = plan.to_dot();
    for line in [r#"label="say \"hi\" \\"]"#, "p0 -> r1_1", "r1_1 -> p2", "r0_0 -> p2", "p1 [shape=box, style=dashed"] {
        assert!(dot.contains(line), "{line} is not in {dot}");
    }
}
