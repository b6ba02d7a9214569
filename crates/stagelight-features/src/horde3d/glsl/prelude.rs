//! What GLSL gives a shader and naga does not: combined samplers, the `gl_` variables, and some functions.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;

use super::tokens::{self, Token};

/// Starts each name of our own. GLSL reserves names with two underscores.
pub(super) const OURS: &str = "h3d__";
pub(super) const STUB: &str = "h3d__stub_";

pub(super) const SAMPLER_TYPES: [&str; 4] = ["sampler2D", "samplerCube", "sampler3D", "sampler2DShadow"];

/// Each with its type. Those with brackets are as long as the shader needs.
pub(super) const VARIABLES: &[(&str, &str)] = &[
    ("gl_Position", "vec4"),
    ("gl_PointSize", "float"),
    ("gl_ClipVertex", "vec4"),
    ("gl_VertexID", "int"),
    ("gl_InstanceID", "int"),
    ("gl_FrontColor", "vec4"),
    ("gl_Color", "vec4"),
    ("gl_TexCoord", "vec4[]"),
    ("gl_FragCoord", "vec4"),
    ("gl_FrontFacing", "bool"),
    ("gl_PointCoord", "vec2"),
    ("gl_FragColor", "vec4"),
    ("gl_FragData", "vec4[]"),
    ("gl_FragDepth", "float"),
];

/// Words that naga reserves and older GLSL does not.
const LATER_KEYWORDS: &[&str] =
    &["sample", "buffer", "shared", "restrict", "readonly", "writeonly", "sampler", "layout", "flat", "smooth"];

/// Each is its result's type, its name, and the rest.
static FUNCTIONS: LazyLock<Vec<Vec<Token>>> = LazyLock::new(|| {
    include_str!("prelude.glsl").lines().map(tokens::plain).filter(|function| !function.is_empty()).collect()
});

/// Gives a word the name that it has for naga.
pub(super) fn rename(token: &mut Token, is_called: bool) {
    let word = &*token.text;
    // Extensions gave some functions a suffix.
    let plain = ["ARB", "EXT"].iter().find_map(|suffix| word.strip_suffix(suffix)).unwrap_or(word);
    let is_function = || FUNCTIONS.iter().any(|function| function[1] == *plain);
    token.text = if let Some(builtin) = word.strip_prefix("builtin_").filter(|_| token.span.is_none()) {
        builtin.into()
    } else if is_called && is_function() {
        format!("{OURS}{plain}")
    } else if [&SAMPLER_TYPES, LATER_KEYWORDS].iter().any(|words| words.contains(&word))
        || VARIABLES.iter().any(|(name, _)| *name == word)
        || word.starts_with("image")
        || word.starts_with("texture") && !is_called
    {
        format!("{OURS}{word}")
    } else {
        return;
    };
}

/// The functions that these calls lead to, less those that the shader defines itself. All names are renamed ones.
pub(super) fn functions(mut called: FxHashSet<String>, defined: &FxHashSet<String>) -> Vec<Token> {
    let mut needed = Vec::new();
    for function in FUNCTIONS.iter().rev() {
        let name = format!("{OURS}{}", function[1].text);
        if called.contains(&name) && !defined.contains(&name) {
            let mut function = function.clone();
            for at in 0..function.len() {
                let is_called = function.get(at + 1).is_some_and(|next| next == "(");
                rename(&mut function[at], is_called);
                called.extend(is_called.then(|| function[at].text.clone()));
            }
            needed.push(function);
        }
    }
    needed.into_iter().rev().flatten().collect()
}
