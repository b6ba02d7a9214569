//! Typed reading of a pipeline command's attributes. A value that is not of the type asked for gets a warning.

use stagelight_assets::Diagnostics;
use stagelight_assets::pipeline::{Attribute, ClassFilter, Command, CommandKind};
use stagelight_core::Lowering;

fn find<'a>(command: &'a Command, name: &str) -> Option<&'a Attribute> {
    let CommandKind::Custom { attributes, .. } = &command.kind else { return None };
    attributes.iter().find(|attribute| attribute.name == name)
}

/// `None` if the attribute is absent.
fn read<T>(
    command: &Command,
    lowering: &mut Lowering<'_>,
    name: &str,
    parse: impl FnOnce(&Attribute, &mut Diagnostics) -> T,
) -> Option<T> {
    let mut problems = Diagnostics::default();
    let value = parse(find(command, name)?, &mut problems);
    for problem in problems {
        lowering.report(problem);
    }
    Some(value)
}

/// The text, which is empty if the attribute is absent.
pub fn text<'a>(command: &'a Command, name: &str) -> &'a str {
    find(command, name).map_or("", |attribute| attribute.value.trim())
}

/// The attribute `class`. Without it, every material is selected.
pub fn class(command: &Command) -> ClassFilter {
    text(command, "class").into()
}

/// A boolean.
pub fn flag(command: &Command, lowering: &mut Lowering<'_>, name: &str, default: bool) -> bool {
    read(command, lowering, name, |attribute, problems| attribute.flag(default, problems)).unwrap_or(default)
}

/// A number, brought into `range`.
pub fn number(
    command: &Command,
    lowering: &mut Lowering<'_>,
    name: &str,
    default: f32,
    range: std::ops::RangeInclusive<f32>,
) -> f32 {
    let clamped = |attribute: &Attribute, problems: &mut Diagnostics| {
        let (written, (least, most)) = (attribute.number(problems), range.into_inner());
        let used = written.clamp(least, most);
        if used != written && problems.is_empty() {
            let message = format!("{name} must be from {least} to {most}, so {written} is read as {used}");
            problems.push(stagelight_assets::Diagnostic::warning("bad-number", message).at(attribute.place.clone()));
        }
        used
    };
    read(command, lowering, name, clamped).unwrap_or(default)
}

/// A whole number, brought into `range`.
pub fn count(
    command: &Command,
    lowering: &mut Lowering<'_>,
    name: &str,
    default: u32,
    range: std::ops::RangeInclusive<i64>,
) -> u32 {
    read(command, lowering, name, |attribute, problems| attribute.integer(range, problems) as u32).unwrap_or(default)
}
