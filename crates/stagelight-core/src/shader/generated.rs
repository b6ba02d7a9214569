//! The modules that are written at link time: tables, hooks, and the bridge to a material's own functions.

use std::fmt::Write;

use super::link::CONTENT_PACKAGE;

/// A point in every surface shader where features add their own step.
///
/// A hook is a shader function that takes the value so far and returns the new one. Hooks of one point run in
/// ascending `order`, and then in the order that they were registered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Hook {
    /// `fn(value: Vertex) -> Vertex`: moves a vertex in world space, in every context.
    Vertex,
    /// `fn(f: Fragment, value: Surface) -> Surface`: alters the surface before it is masked and lit.
    Surface,
    /// `fn(f: Fragment, s: Surface, value: Ambient) -> Ambient`: light that comes from all round. Starts black.
    Ambient,
    /// `fn(f: Fragment, s: Surface, value: vec3f) -> vec3f`: the share of the sun that arrives. Starts at 1.
    SunVisibility,
    /// `fn(f: Fragment, s: Surface, value: vec3f) -> vec3f`: the radiance that lights send to the eye. Starts black.
    Direct,
    /// `fn(f: Fragment, s: Surface, value: vec3f) -> vec3f`: the finished radiance, for fog and the like.
    Color,
}

const POINTS: [(Hook, &str, &str, &str); 6] = [
    (Hook::Vertex, "vertex", "", "Vertex"),
    (Hook::Surface, "surface", "f", "Surface"),
    (Hook::Ambient, "ambient", "fs", "Ambient"),
    (Hook::SunVisibility, "sun_visibility", "fs", "vec3f"),
    (Hook::Direct, "direct", "fs", "vec3f"),
    (Hook::Color, "color", "fs", "vec3f"),
];

#[derive(Clone, Debug)]
pub(crate) struct HookStep {
    pub point: Hook,
    pub order: i32,
    /// A WESL condition on flags.
    pub when: String,
    /// A WESL path.
    pub function: String,
}

const TYPES: &str = "import stagelight::types::{Vertex, Fragment, Surface, Ambient, Incident};\n";

pub(super) fn hooks(steps: &[HookStep]) -> String {
    let mut text = String::from(TYPES);
    for (point, name, inputs, value) in POINTS {
        let typed: String =
            inputs.chars().map(|input| if input == 'f' { "f: Fragment, " } else { "s: Surface, " }).collect();
        let passed: String = inputs.chars().flat_map(|input| [input, ',']).collect();
        let _ = writeln!(text, "fn {name}({typed}start: {value}) -> {value} {{\n    var value = start;");
        let mut steps: Vec<&HookStep> = steps.iter().filter(|step| step.point == point).collect();
        steps.sort_by_key(|step| step.order);
        for HookStep { when, function, .. } in steps {
            let function = function
                .strip_prefix("package::")
                .map_or(function.clone(), |rest| format!("{CONTENT_PACKAGE}::{rest}"));
            let _ = writeln!(text, "    @if({when}) {{ value = {function}({passed}value); }}");
        }
        text += "    return value;\n}\n";
    }
    text
}

/// A module that has a function `vertex` under just those flags that make some vertex hook run.
pub(super) fn vertex_conditions(steps: &[HookStep]) -> String {
    let moving = steps.iter().filter(|step| step.point == Hook::Vertex);
    moving.fold(String::new(), |text, step| format!("{text}@if({}) fn vertex() {{}}\n", step.when))
}

/// The functions that a surface shader may define: name, parameters, arguments, result, and the default.
const MATERIAL_FUNCTIONS: [[&str; 5]; 5] = [
    ["vertex", "v: Vertex", "v", "Vertex", "v"],
    ["surface", "f: Fragment", "f", "Surface", "stagelight::types::plain_surface(f)"],
    ["light", "f: Fragment, s: Surface, l: Incident", "f, s, l", "vec3f", "stagelight::brdf::reflect_light(f, s, l)"],
    [
        "ambient",
        "f: Fragment, s: Surface, a: Ambient",
        "f, s, a",
        "vec3f",
        "stagelight::brdf::reflect_ambient(f, s, a)",
    ],
    ["finish", "f: Fragment, s: Surface, c: vec3f", "f, s, c", "vec3f", "c"],
];

/// How a surface shader must declare its function of this name.
pub(super) fn signature(function: &str) -> Option<String> {
    let [name, parameters, _, result, _] = MATERIAL_FUNCTIONS.into_iter().find(|[name, ..]| *name == function)?;
    Some(format!("fn {name}({parameters}) -> {result}"))
}

/// `stagelight::material`, which calls the functions of the shader at the WESL path `shader`.
pub(super) fn material(shader: &str, defines: impl Fn(&str) -> bool) -> String {
    let mut text = String::from(TYPES);
    // Under another name, since wesl takes an unused function that calls its namesake for one that calls itself.
    for [name, ..] in MATERIAL_FUNCTIONS.into_iter().filter(|[name, ..]| defines(name)) {
        let _ = writeln!(text, "import {shader}::{name} as own_{name};");
    }
    for [name, parameters, arguments, result, default] in MATERIAL_FUNCTIONS {
        let body = if defines(name) { format!("own_{name}({arguments})") } else { default.into() };
        let _ = writeln!(text, "fn {name}({parameters}) -> {result} {{ return {body}; }}");
    }
    text
}

/// `table::NAME`, which reads the rows of a [`Table`](crate::Table) from a buffer or a texture, as the device allows.
/// `texture_table::NAME` always reads a texture.
pub(super) fn table(name: &str, in_texture: bool) -> String {
    let buffer = if in_texture { "false" } else { "STORAGE" };
    let (mask, shift) = (crate::store::TABLE_WIDTH - 1, crate::store::TABLE_WIDTH.ilog2());
    format!(
        "@if({buffer}) var<storage> {name}: array<vec4u>;
        @else var {name}: texture_2d<u32>;
        @if({buffer}) fn bits(at: u32) -> vec4u {{ return {name}[at]; }}
        @else fn bits(at: u32) -> vec4u {{ return textureLoad({name}, vec2u(at & {mask}u, at >> {shift}u), 0); }}
        fn row(at: u32) -> vec4f {{ return bitcast<vec4f>(bits(at)); }}"
    )
}
