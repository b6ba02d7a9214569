//! The modules that are written at link time: tables, and the bridge to a material's own functions.

use std::fmt::Write;

pub(super) const TYPES: &str = "import stagelight::types::{Vertex, Fragment, Surface, Ambient, Incident};\n";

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
    let buffer = if in_texture { "false".into() } else { format!("STORAGE && !{}", crate::store::overflow_flag(name)) };
    // In the tables' texture, the name stands for the table's first row there.
    format!(
        "@if({buffer}) var<storage> {name}: array<vec4u>;
        @else var<uniform> {name}: vec4u;
        @if({buffer}) fn bits(at: u32) -> vec4u {{ return {name}[at]; }}
        @else fn bits(at: u32) -> vec4u {{ return stagelight::tables::texel({name}.x + at); }}
        fn row(at: u32) -> vec4f {{ return bitcast<vec4f>(bits(at)); }}"
    )
}
