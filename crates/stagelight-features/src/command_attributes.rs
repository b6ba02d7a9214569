//! Typed reading of a pipeline command's attributes. A value that is not of the type asked for gets a warning.

use std::ops::RangeInclusive;

use stagelight_assets::pipeline::{Attribute, Command, CommandKind};
use stagelight_assets::{Diagnostic, Diagnostics};
use stagelight_core::Lowering;

fn find<'a>(command: &'a Command, name: &str) -> Option<&'a Attribute> {
    let CommandKind::Custom { attributes, .. } = &command.kind else { return None };
    attributes.iter().find(|attribute| attribute.name == name)
}

/// The text, which is empty if the attribute is absent.
pub(crate) fn text<'a>(command: &'a Command, name: &str) -> &'a str {
    find(command, name).map_or("", |attribute| attribute.value.trim())
}

/// A number, brought into `range`.
pub(crate) fn number(
    command: &Command,
    lowering: &mut Lowering<'_>,
    name: &str,
    default: f32,
    range: RangeInclusive<f32>,
) -> f32 {
    let Some(attribute) = find(command, name) else { return default };
    let mut problems = Diagnostics::default();
    let (written, (least, most)) = (attribute.number(&mut problems), range.into_inner());
    let used = written.clamp(least, most);
    if used != written && problems.is_empty() {
        let message = format!("{name} must be from {least} to {most}, so {written} is read as {used}");
        problems.push(Diagnostic::warning("bad-number", message).at(attribute.place.clone()));
    }
    problems.into_iter().for_each(|problem| lowering.report(problem));
    used
}

/// A whole number, brought into `range`.
pub(crate) fn count(
    command: &Command,
    lowering: &mut Lowering<'_>,
    name: &str,
    default: u32,
    range: RangeInclusive<i64>,
) -> u32 {
    let mut problems = Diagnostics::default();
    let count = find(command, name).map_or(default, |attribute| attribute.integer(range, &mut problems) as u32);
    problems.into_iter().for_each(|problem| lowering.report(problem));
    count
}
