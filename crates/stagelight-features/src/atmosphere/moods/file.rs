//! Mood files.

use std::slice::from_mut;

use glam::Vec3;
use stagelight_assets::srgb_to_linear;
use stagelight_assets::xml::{Attributes, Document, Element};
use stagelight_assets::{Diagnostic, Diagnostics, Limits, Located};

use super::Mood;
use crate::common::color::parse_color;

/// An attribute, the values that it sets, and the least and most that each may be.
type Field = (&'static str, fn(&mut Mood) -> &mut [f32], [f32; 2]);

const LIGHT: [f32; 2] = [0.0, 60000.0];
const SHARE: [f32; 2] = [0.0, 1.0];

fn three(vector: &mut Vec3) -> &mut [f32] {
    AsMut::<[f32; 3]>::as_mut(vector)
}

/// A test holds `schema/moods.xsd` to this table.
pub(super) const ELEMENTS: &[(&str, &[Field])] = &[
    (
        "Light",
        &[("sun", |mood| three(&mut mood.sun_tint), LIGHT), ("ambient", |mood| three(&mut mood.ambient_tint), LIGHT)],
    ),
    (
        "Sky",
        &[
            ("zenith", |mood| three(&mut mood.zenith), LIGHT),
            ("horizon", |mood| three(&mut mood.horizon), LIGHT),
            ("glow", |mood| three(&mut mood.glow), LIGHT),
            ("disc", |mood| three(&mut mood.disc), LIGHT),
            ("overcast", |mood| from_mut(&mut mood.overcast), SHARE),
        ],
    ),
    (
        "Clouds",
        &[
            ("cover", |mood| from_mut(&mut mood.cloud_cover), SHARE),
            ("light", |mood| three(&mut mood.cloud_light), LIGHT),
            ("shade", |mood| three(&mut mood.cloud_shade), LIGHT),
        ],
    ),
    (
        "Fog",
        &[
            ("color", |mood| three(&mut mood.fog_color), LIGHT),
            ("density", |mood| from_mut(&mut mood.fog_density), [0.0, 100.0]),
            ("height", |mood| from_mut(&mut mood.fog_height), [0.01, 1e9]),
            ("start", |mood| from_mut(&mut mood.fog_start), [0.0, 1e9]),
        ],
    ),
    (
        "Grade",
        &[
            ("tint", |mood| three(&mut mood.grade_tint), LIGHT),
            ("lift", |mood| three(&mut mood.grade_lift), [-1.0, 1.0]),
            ("saturation", |mood| from_mut(&mut mood.saturation), [0.0, 4.0]),
            ("vignette", |mood| from_mut(&mut mood.vignette), SHARE),
        ],
    ),
    (
        "Wind",
        &[
            ("velocity", |mood| three(&mut mood.wind), [-200.0, 200.0]),
            ("gusts", |mood| from_mut(&mut mood.gusts), SHARE),
        ],
    ),
    (
        "Dust",
        &[("amount", |mood| from_mut(&mut mood.dust), SHARE), ("color", |mood| three(&mut mood.dust_color), LIGHT)],
    ),
    (
        "Rain",
        &[("amount", |mood| from_mut(&mut mood.rain), SHARE), ("wetness", |mood| from_mut(&mut mood.wetness), SHARE)],
    ),
    (
        "Lightning",
        &[
            ("strikes", |mood| from_mut(&mut mood.strikes), [0.0, 40.0]),
            ("color", |mood| three(&mut mood.lightning_color), LIGHT),
        ],
    ),
];

const MOST_MOODS: usize = 1000;

/// Adds a file's moods to `moods`, each in place of any of its name.
pub(super) fn read_moods(
    file: &Located,
    limits: &Limits,
    moods: &mut Vec<(String, Mood)>,
    warnings: &mut Diagnostics,
) -> Result<(), Diagnostic> {
    let document = Document::parse(file, limits, warnings)?;
    let root = document.root_named("Moods")?;
    root.attributes(&[], warnings);
    for element in root.children() {
        if element.name() != "Mood" {
            warnings.push(element.unexpected(&["Mood"]));
            continue;
        }
        let mut attributes = element.attributes(&["name", "from"], warnings);
        if !attributes.require(&["name"], "it is ignored") {
            continue;
        }
        let (name, from) = (attributes.text("name"), attributes.text("from"));
        let mut mood = match from {
            "" => Mood::default(),
            _ => find(moods, from).map_err(|problem| problem.at(element.place_of("from")))?,
        };
        for part in element.children() {
            read_part(part, &mut mood, warnings);
        }
        moods.retain(|(known, _)| !known.eq_ignore_ascii_case(name));
        moods.push((name.into(), mood));
        if moods.len() > MOST_MOODS {
            return Err(
                Diagnostic::error("over-limit", format!("there are more than {MOST_MOODS} moods")).at(element.place())
            );
        }
    }
    Ok(())
}

pub(super) fn find(moods: &[(String, Mood)], name: &str) -> Result<Mood, Diagnostic> {
    moods.iter().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, mood)| *mood).ok_or_else(|| {
        let names: Vec<&str> = moods.iter().map(|(known, _)| known.as_str()).collect();
        Diagnostic::error("unknown-mood", format!("there is no mood \"{name}\"; the moods are {}", names.join(", ")))
            .suggest(name, names)
    })
}

fn read_part(element: Element<'_>, mood: &mut Mood, warnings: &mut Diagnostics) {
    let Some((_, fields)) = ELEMENTS.iter().find(|(name, _)| *name == element.name()) else {
        return warnings.push(element.unexpected(&ELEMENTS.iter().map(|(name, _)| *name).collect::<Vec<_>>()));
    };
    element.expect_no_children(warnings);
    let mut attributes = element.attributes(&fields.iter().map(|(name, ..)| *name).collect::<Vec<_>>(), warnings);
    for (name, values, range) in fields.iter().filter(|(name, ..)| element.get(name).is_some()) {
        read_field(&mut attributes, name, values(mood), *range);
    }
}

fn read_field(attributes: &mut Attributes<'_, '_>, name: &str, values: &mut [f32], [least, most]: [f32; 2]) {
    let text = attributes.text(name);
    let numbers: Option<Vec<f32>> = match text.starts_with('#') {
        true => parse_color(text).map(|color| color.truncate().to_array().map(srgb_to_linear).into()),
        false => text.split_whitespace().map(|word| word.parse().ok()).collect(),
    };
    match numbers.filter(|numbers| numbers.iter().all(|number| (least..=most).contains(number))).as_deref() {
        Some([only]) => values.fill(*only),
        Some(numbers) if numbers.len() == values.len() => values.copy_from_slice(numbers),
        _ => {
            let expected = if values.len() == 1 { "a number" } else { "#RRGGBB, or one or three numbers" };
            let message = format!("{name}=\"{text}\" is not {expected} from {least} to {most}, so it is ignored");
            attributes.report(
                name,
                Diagnostic::warning("bad-number", message).help("write a decimal point, and spaces between numbers"),
            );
        }
    }
}
