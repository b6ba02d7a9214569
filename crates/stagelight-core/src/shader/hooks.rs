//! The points in shaders at which features add steps, and the module `stagelight::hooks` that runs them.

use std::fmt::Write;

use super::condition::Condition;
use super::generated::TYPES;
use super::link::CONTENT_PACKAGE;
use super::open_types::{Addition, OpenType};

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
    /// `fn(f: Fragment, value: Varyings) -> Varyings`: fills [added varyings](OpenType::Varyings) in the vertex stage.
    /// `f` is the vertex, with what earlier steps have filled.
    Varyings,
    /// A point that a feature has [declared](crate::Registry::hook_point).
    Custom(&'static HookPoint),
}

/// A point in a feature's own shaders, which call it as `stagelight::hooks::NAME(parameters, start)`.
#[derive(Debug, PartialEq, Eq)]
pub struct HookPoint {
    name: &'static str,
    parameters: &'static str,
    value: &'static str,
}

impl HookPoint {
    /// A step takes the `parameters`, written as in `"f: Fragment, index: u32"`, and then a `value` of the type that
    /// it returns.
    pub const fn new(name: &'static str, parameters: &'static str, value: &'static str) -> Self {
        Self { name, parameters, value }
    }
}

const SHADED: &str = "f: Fragment, s: Surface";
const POINTS: [(Hook, HookPoint); 7] = [
    (Hook::Vertex, HookPoint::new("vertex", "", "Vertex")),
    (Hook::Surface, HookPoint::new("surface", "f: Fragment", "Surface")),
    (Hook::Ambient, HookPoint::new("ambient", SHADED, "Ambient")),
    (Hook::SunVisibility, HookPoint::new("sun_visibility", SHADED, "vec3f")),
    (Hook::Direct, HookPoint::new("direct", SHADED, "vec3f")),
    (Hook::Color, HookPoint::new("color", SHADED, "vec3f")),
    (Hook::Varyings, HookPoint::new("varyings", "", "stagelight::mesh::Varyings")),
];

/// The name of the generated module, for messages.
pub(super) const MODULE: &str = "the features' hooks";

#[derive(Clone, Debug)]
pub(crate) struct HookStep {
    pub point: Hook,
    pub order: i32,
    /// As it was written, and parsed.
    pub when: (String, Condition),
    /// A WESL path.
    pub function: String,
}

impl Hook {
    /// Whether it runs after the surface is known, and so after a G-buffer has been read.
    pub(super) fn lights(self) -> bool {
        !matches!(self, Self::Vertex | Self::Surface | Self::Varyings)
    }
}

pub(super) fn module(steps: &[HookStep], declared: &[&'static HookPoint], additions: &[Addition]) -> String {
    let mut text = String::from(TYPES);
    let custom = declared.iter().map(|point| (Hook::Custom(point), *point));
    for (hook, HookPoint { name, parameters, value }) in POINTS.iter().map(|(hook, point)| (*hook, point)).chain(custom)
    {
        let names = parameters.split(',').filter_map(|parameter| parameter.split_once(':'));
        let mut passed: String = names.map(|(name, _)| format!("{name},")).collect();
        let comma = if passed.is_empty() { "" } else { ", " };
        if hook == Hook::Varyings {
            passed += "stagelight::mesh::vertex_fragment(value),";
        }
        let _ = writeln!(text, "fn {name}({parameters}{comma}start: {value}) -> {value} {{\n    var value = start;");
        let mut steps: Vec<&HookStep> = steps.iter().filter(|step| step.point == hook).collect();
        steps.sort_by_key(|step| step.order);
        for HookStep { when: (when, _), function, .. } in steps {
            let function = function
                .strip_prefix("package::")
                .map_or(function.clone(), |rest| format!("{CONTENT_PACKAGE}::{rest}"));
            let _ = writeln!(text, "    @if({when}) {{ value = {function}({passed}value); }}");
        }
        text += "    return value;\n}\n";
    }
    text += "fn carry(in: stagelight::mesh::Varyings, start: Fragment) -> Fragment {\n    var f = start;\n";
    for added in additions.iter().filter(|added| added.to == OpenType::Varyings) {
        let _ = writeln!(text, "    @if({0}) {{ f.{1} = in.{1}; }}", added.when, added.name());
    }
    text + "    return f;\n}\n"
}
