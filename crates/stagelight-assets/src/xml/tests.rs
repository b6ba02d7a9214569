use super::Document;
use super::testing::ids;
use crate::{Diagnostic, Diagnostics, Limits, Located, Place};

fn parse(bytes: impl Into<Vec<u8>>) -> Result<(Document, Diagnostics), Diagnostic> {
    let mut problems = Diagnostics::default();
    let document = Document::parse(&Located::in_memory("a.xml", bytes.into()), &Limits::default(), &mut problems)?;
    Ok((document, problems))
}

#[test]
fn a_file_as_people_save_it_reads_like_a_clean_one() {
    let clean = "<A>\n<B path=\"ü &amp; b\"/>\n</A>";
    let utf16 = format!("\u{feff}{clean}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let forms: Vec<Vec<u8>> = vec![
        clean.into(),
        utf16,
        format!("\u{feff}{clean}\0\0").into(),
        clean.replace('\n', "\r\n").into(),
        clean.replace('\n', "\r").into(),
        clean.replace('"', "'").into(),
        clean.replace("&amp;", "&").into(),
        clean.replace('ü', " &#xFC;").into(),
        clean.replace(" path=", "\u{a0}path = ").into(),
        clean.replace("<A>", "<A>stray & text ]]> <![CDATA[<C/>]]>").into(),
        format!(" <?xml version='1.0'?><!DOCTYPE A>{clean}").into(),
        [b"<!-- Gr\xf6\xdfe ---- <C> --->", clean.as_bytes()].concat(),
    ];
    for form in forms {
        let (document, problems) = parse(form).unwrap();
        let children = document.root().children().map(|child| (child.get("path"), child.place().line));
        assert_eq!((children.collect(), ids(&problems)), (vec![(Some("ü & b"), 2)], vec![]));
    }
}

#[test]
fn doubtful_markup_loads_with_a_warning() {
    let (document, problems) = parse(b"<A a='1' a='2'>\n<Name=\"x y\"/><B p='\xe9'/></A>\n<C/>").unwrap();
    assert_eq!(document.root().get("a"), Some("1"));
    assert_eq!(document.root().children().map(|child| child.name()).collect::<Vec<_>>(), ["Name", "B"]);
    assert_eq!(ids(&problems), [("repeated-attribute", 1), ("second-root", 3)]);
}

#[test]
fn broken_markup_is_refused_at_its_place() {
    for (text, id, place) in [
        ("", "bad-xml", "1:1"),
        ("<A>\n <B>\n</A>", "bad-xml", "3:1"),
        ("<A>\n <B>", "bad-xml", "2:2"),
        ("<A a=“1”/>", "bad-xml", "1:6"),
        ("<A a='1/>", "bad-xml", "1:6"),
        ("<A>\n<!-- </A>", "bad-xml", "2:1"),
        ("<\0A\0/\0>\0", "bad-xml", "1:5"),
        ("<A version='2'/>", "unsupported-version", "1:4"),
        (&"<A>".repeat(200_000), "over-limit", "1:1538"),
    ] {
        let problem = parse(text).unwrap_err();
        assert_eq!((problem.id, problem.place.unwrap().to_string()), (id, format!("a.xml:{place}")));
    }
}

#[test]
fn numbers_are_what_horde3d_reads_and_doubtful_ones_are_reported() {
    for (text, value, doubtful) in [
        (" -1.5e2 ", -150.0, false),
        ("+.5", 0.5, false),
        ("2.f", 2.0, false),
        ("0,5", 0.0, true),
        ("3em", 3.0, true),
        ("−1", 0.0, true),
        ("", 0.0, true),
        ("NaN", 0.0, true),
        ("1e99", 0.0, true),
    ] {
        let (document, mut problems) = parse(format!("<A n='{text}'/>")).unwrap();
        assert_eq!(document.root().attributes(&["n"], &mut problems).number("n", 7.0), value, "{text}");
        assert_eq!(problems.has("bad-number"), doubtful, "{text}");
    }
}

#[test]
fn stored_cursors_agree_with_counting_from_the_start() {
    let mut random = fastrand::Rng::with_seed(1);
    let body: String = (0..3000).map(|_| ["<B/>", "渲", "é", "\r\n", " ", "<B/>"][random.usize(..6)]).collect();
    let text = format!("<A>{body}</A>");
    let (document, _) = parse(&*text).unwrap();
    for (child, (at, _)) in document.root().children().zip(text.match_indices("<B/>")) {
        let line = text[..at].split('\n').next_back().unwrap();
        let expected = (text[..at].matches('\n').count() + 1, line.chars().count() + 1);
        assert_eq!((child.place().line as usize, child.place().column as usize), expected);
        assert_eq!(child.place(), Place::in_text("a.xml", &text, at..at + 4));
    }
}

#[test]
fn a_problem_shows_its_id_place_excerpt_and_remedy() {
    let (document, mut problems) = parse("<A>\n  <B nmae='é'/></A>").unwrap();
    document.root().children().next().unwrap().attributes(&["name"], &mut problems);
    let expected = r#"warning[unknown-attribute]: <B> has no attribute "nmae", so it is ignored
 --> a.xml:2:6
  |
2 |   <B nmae='é'/></A>
  |      ^^^^^^^^
  |
  = help: did you mean "name"?"#;
    assert_eq!(problems.to_string(), expected, "\n{problems}");
}

#[test]
fn a_flood_is_cut_short_and_hides_no_other_kind() {
    let mut problems = Diagnostics::default();
    problems.extend((0..5000).map(|index| Diagnostic::warning("flood", index.to_string())));
    problems.push(Diagnostic::error("other", ""));
    assert_eq!(problems.len(), Diagnostics::MOST_OF_A_KIND + 2);
    assert!(problems.has("too-many-problems") && problems.has_errors());
}
