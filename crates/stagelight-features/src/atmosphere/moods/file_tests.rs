use std::collections::BTreeSet;

use stagelight_assets::xml::{Document, Element};
use stagelight_assets::{Content, Diagnostic, Diagnostics, Limits, Located};

use super::Mood;
use super::file::{ELEMENTS, read_moods};

const STOCK: &str = include_str!("moods.xml");

fn read(text: impl Into<Vec<u8>>) -> Result<Vec<(String, Mood)>, Diagnostic> {
    let (file, mut moods) = (Located::in_memory("a.xml", text.into()), Vec::new());
    read_moods(&file, &Limits::default(), &mut moods, &mut Diagnostics::default()).map(|()| moods)
}

#[test]
fn a_file_gives_the_same_moods_however_it_was_saved() {
    let saved = format!("\u{feff}<!-- Été -->{}", STOCK.replace('\n', "\r\n").replace('"', "'"));
    assert_eq!(read(saved.replace("from='day'", "from='DAY'")).unwrap(), read(STOCK).unwrap());
}

#[test]
fn a_damaged_file_gives_finite_moods_or_an_error_with_a_place() {
    const PIECES: [&str; 10] = ["", "<", "/>", "\"", "#", "é", "-", "9e99", "NaN ", " "];
    let (mut random, mut accepted) = (fastrand::Rng::with_seed(8), 0);
    for _ in 0..2000 {
        let (mut text, at) = (STOCK.to_owned(), random.usize(..STOCK.len() - 3));
        text.replace_range(at..at + random.usize(..3), random.choice(PIECES).unwrap());
        match read(text) {
            Ok(moods) => {
                let moods: Vec<Mood> = moods.into_iter().map(|(_, mood)| mood).collect();
                assert!(bytemuck::cast_slice::<_, f32>(&moods).iter().all(|value| value.is_finite()));
                accepted += 1;
            }
            Err(problem) => assert!(problem.place.is_some(), "{problem}"),
        }
    }
    assert!((100..1900).contains(&accepted), "{accepted}");
}

#[test]
fn the_schema_matches_the_reader() {
    fn attributes<'a>(element: Element<'a>) -> BTreeSet<&'a str> {
        let own = element.get("name").filter(|_| element.name() == "xs:attribute");
        element.children().flat_map(attributes).chain(own).collect()
    }
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../stagelight-cli/schema/moods.xsd");
    let file = Content::default().open(path.as_ref()).unwrap();
    let schema = Document::parse(&file, &Limits::default(), &mut Diagnostics::default()).unwrap();
    let elements = schema.root().children().filter(|child| child.name() == "xs:element");
    let declared: Vec<_> = elements.map(|element| (element.get("name").unwrap(), attributes(element))).collect();
    let parts = ELEMENTS.iter().map(|(name, fields)| (*name, fields.iter().map(|(name, ..)| *name).collect()));
    let outer = [("Moods", BTreeSet::from(["version"])), ("Mood", ["name", "from"].into())];
    assert_eq!(declared, outer.into_iter().chain(parts).collect::<Vec<_>>());
}
