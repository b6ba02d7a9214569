//! The shader types that features add members to.

use std::collections::BTreeSet;
use std::fmt::Write;

use glam::Vec4;
use rustc_hash::FxHashMap;
use wesl::syntax::{Attribute, Expression, GlobalDeclaration, Struct, TranslationUnit};

use super::link::Origin;
use super::source::SourceModule;
use super::words::replace_words;

/// A shader struct that [`Registry::extend`](crate::Registry::extend) adds members to.
///
/// A constructor such as `Surface(a, b, …)` gives the first members, and the rest take their `@initial` values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OpenType {
    /// What a vertex hook is given.
    Vertex,
    /// What a mesh's vertex stage hands on. [`Hook::Varyings`](crate::Hook::Varyings) fills the member, and it arrives
    /// in `Fragment` under the same name. Its type is a float or a vector of floats.
    Varyings,
    /// What is shaded. A G-buffer lacks the member, so a surface whose own flags add it is drawn forward.
    Surface,
    /// Light from all round.
    Ambient,
    /// One light at a point.
    Incident,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Addition {
    pub to: OpenType,
    pub when: String,
    /// As a struct declares it.
    pub member: String,
}

impl Addition {
    pub(super) fn name(&self) -> &str {
        self.member.split(':').next().and_then(|start| start.split_whitespace().next_back()).unwrap_or_default()
    }
}

/// The modules of `stagelight` that declare the open types.
pub(super) const MODULES: [&str; 2] = ["types", "mesh"];

/// A module whose structs hold only what features have added to their namesakes.
pub(super) fn module(additions: &[Addition]) -> String {
    let mut text = String::new();
    for Addition { to, when, member } in additions {
        let _ = writeln!(text, "struct {to:?} {{ @if({when}) {member} }}");
        if *to == OpenType::Varyings {
            let _ = writeln!(text, "struct Fragment {{ @if({when}) {member} }}");
        }
    }
    text
}

fn structs(syntax: &mut TranslationUnit) -> impl Iterator<Item = &mut Struct> {
    syntax.global_declarations.iter_mut().filter_map(|declaration| match declaration.node_mut() {
        GlobalDeclaration::Struct(record) => Some(record),
        _ => None,
    })
}

/// Moves the members of `additions` to the ends of the structs that have the same names.
pub(super) fn extend(syntax: &mut TranslationUnit, mut additions: TranslationUnit) {
    for record in structs(syntax) {
        for added in structs(&mut additions).filter(|added| *added.ident.name() == *record.ident.name()) {
            record.members.append(&mut added.members);
        }
    }
}

/// Gives each added varying the lowest location that is free under the flags that were linked. WebGL2 has only 15.
pub(super) fn assign_locations(syntax: &mut TranslationUnit, origins: &FxHashMap<String, Origin>) {
    for record in structs(syntax).filter(|record| is_open(&origins[&*record.ident.name()])) {
        let attributes = record.members.iter().flat_map(|member| &member.attributes);
        let taken: Vec<String> = attributes
            .filter_map(|attribute| match attribute.node() {
                Attribute::Location(location) => Some(location.to_string()),
                _ => None,
            })
            .collect();
        if taken.is_empty() {
            continue;
        }
        let unplaced = record.members.iter_mut().filter(|member| member.attributes.is_empty());
        for (member, location) in unplaced.zip((0_i64..).filter(|location| !taken.contains(&location.to_string()))) {
            member.node_mut().attributes.push(Attribute::Location(Expression::from(location).into()).into());
        }
    }
}

fn is_open(origin: &Origin) -> bool {
    origin.is_in("stagelight/types.wesl") || (origin.item == "Varyings" && origin.is_in("stagelight/mesh.wesl"))
}

/// The linked text, with each constructor that gives only the first members of an open type turned into a call of a
/// function that gives the rest too. Those functions go at the end.
pub(super) fn complete_constructors(
    syntax: &mut TranslationUnit,
    origins: &FxHashMap<String, Origin>,
    additions: &SourceModule,
) -> String {
    let printed = syntax.to_string();
    let open: FxHashMap<String, &Struct> = structs(syntax)
        .map(|record| (record.ident.to_string(), &*record))
        .filter(|(name, _)| is_open(&origins[name]))
        .collect();
    let initial = |name: &str, member: &str| {
        let key = (origins[name].item.clone(), member.to_owned());
        origins[name].module.defaults.get(&key).or(additions.defaults.get(&key)).copied()
    };
    let mut needed = BTreeSet::new();
    let mut text = replace_words(&printed, |word, rest| {
        let members = &open.get(word)?.members;
        let given = count_arguments(rest).filter(|given| *given < members.len())?;
        if given == 0 && members.iter().all(|member| initial(word, &member.ident.name()).is_none()) {
            return None;
        }
        needed.insert((word.to_owned(), given));
        Some(format!("{word}_of_{given}"))
    });
    for (name, given) in needed {
        let (first, rest) = open[&name].members.split_at(given);
        let parameters: Vec<String> = first.iter().map(|member| format!("{}: {}", member.ident, member.ty)).collect();
        let later = rest.iter().map(|member| literal(&member.ty.to_string(), initial(&name, &member.ident.name())));
        let arguments: Vec<String> = first.iter().map(|member| member.ident.to_string()).chain(later).collect();
        let (parameters, arguments) = (parameters.join(", "), arguments.join(", "));
        let _ = writeln!(text, "\nfn {name}_of_{given}({parameters}) -> {name} {{ return {name}({arguments}); }}");
    }
    text
}

/// The arguments of the call that `text` starts with, if it starts with one.
fn count_arguments(text: &str) -> Option<usize> {
    let inside = text.strip_prefix('(')?;
    let (mut depth, mut in_template, mut count) = (0, false, usize::from(!inside.starts_with(')')));
    for (at, byte) in inside.bytes().enumerate() {
        match byte {
            b'(' | b'[' => depth += 1,
            b')' if depth == 0 => return Some(count),
            b')' | b']' => depth -= 1,
            _ => {}
        }
        // An array's type is the one place where a comma has no bracket round it. Its constructor's bracket follows.
        in_template = inside.as_bytes()[at..].starts_with(b"array<") || (in_template && byte != b'(');
        count += usize::from(byte == b',' && depth == 0 && !in_template);
    }
    None
}

fn literal(ty: &str, value: Option<Vec4>) -> String {
    let components = ty.strip_prefix("vec").and_then(|rest| rest.get(..1)?.parse().ok()).unwrap_or(1);
    let numbers = value.iter().flat_map(|value| value.to_array()).take(components).map(|number| number.to_string());
    format!("{ty}({})", numbers.collect::<Vec<_>>().join(", "))
}
