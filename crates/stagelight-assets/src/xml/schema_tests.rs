//! Holds the schemas to the tables that the readers use.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use super::{Document, Element};
use crate::horde3d::{material, particle, scene};
use crate::pipeline::vocabulary;
use crate::{Content, Diagnostics, MATERIAL_LAYERS};

type Declarations<'a> = BTreeMap<&'a str, BTreeSet<&'a str>>;

fn schema(name: &str) -> Document {
    let (content, folder) =
        (Content::default(), Path::new(env!("CARGO_MANIFEST_DIR")).join("../stagelight-cli/schema"));
    Document::parse(&content.open(&folder.join(name)).unwrap(), &content.limits, &mut Diagnostics::default()).unwrap()
}

/// The attribute names or keywords below `element`.
fn members<'a>(element: Element<'a>, root: Element<'a>) -> BTreeSet<&'a str> {
    match (element.name(), element.get("ref")) {
        ("xs:attribute", _) => element.get("name").into_iter().filter(|name| *name != "version").collect(),
        ("xs:enumeration", _) => element.get("value").into_iter().collect(),
        ("xs:attributeGroup", Some(name)) => {
            members(root.children().find(|group| group.get("name") == Some(name)).unwrap(), root)
        }
        _ => element.children().flat_map(|child| members(child, root)).collect(),
    }
}

fn declared<'a>(schema: &'a Document, kind: &str) -> Declarations<'a> {
    let found = schema.root().children().filter(|child| child.name() == kind);
    found.map(|child| (child.get("name").unwrap(), members(child, schema.root()))).collect()
}

fn table<'a>(elements: &[(&'a str, &[&'a str])]) -> Declarations<'a> {
    elements.iter().map(|(name, attributes)| (*name, attributes.iter().copied().collect())).collect()
}

fn words<'a, T>(keywords: &[(&'a str, T)]) -> BTreeSet<&'a str> {
    keywords.iter().map(|(word, _)| *word).collect()
}

#[test]
fn the_pipeline_schema_matches_the_reader() {
    let schema = schema("pipeline.xsd");
    let mut expected = table(vocabulary::ELEMENTS);
    expected.insert("DrawOverlays", ["context"].into());
    expected.insert("SetFlag", ["name", "on"].into());
    assert_eq!(declared(&schema, "xs:element"), expected);
    let types = declared(&schema, "xs:simpleType");
    assert_eq!((&types["format"], &types["order"]), (&words(vocabulary::FORMATS), &words(vocabulary::ORDERS)));
}

#[test]
fn the_material_schema_matches_the_reader() {
    let schema = schema("material.xsd");
    assert_eq!(declared(&schema, "xs:element"), table(material::ELEMENTS));
    let types = declared(&schema, "xs:simpleType");
    assert_eq!((&types["wrap"], &types["filter"]), (&words(material::WRAPS), &words(material::FILTERS)));
    for input in MATERIAL_LAYERS.iter().flat_map(|layer| layer.inputs) {
        let kind = if input.kind.default_value().is_some() { "uniformName" } else { "textureName" };
        assert!(types[kind].contains(input.name), "{}", input.name);
    }
}

#[test]
fn the_particle_schema_matches_the_reader() {
    let schema = schema("particle.xsd");
    assert_eq!(declared(&schema, "xs:element"), table(particle::ELEMENTS));
    assert_eq!(declared(&schema, "xs:simpleType")["channel"], words(particle::CHANNELS));
}

#[test]
fn the_scene_schema_matches_the_reader() {
    let mut expected = table(&[("Attachment", &[])]);
    for &(name, required, optional) in scene::NODES {
        expected.insert(name, [scene::COMMON, required, optional].concat().into_iter().collect());
    }
    assert_eq!(declared(&schema("scene.xsd"), "xs:element"), expected);
}

#[test]
fn the_effect_schema_matches_the_reader() {
    use crate::particles::{BLENDS, ELEMENTS, FACINGS, SHAPES, SPRITES};
    let schema = schema("effect.xsd");
    assert_eq!(declared(&schema, "xs:element"), table(ELEMENTS));
    let types = declared(&schema, "xs:simpleType");
    assert_eq!([&types["shape"], &types["facing"]], [&words(SHAPES), &words(FACINGS)]);
    assert_eq!([&types["blend"], &types["sprite"]], [&words(BLENDS), &words(SPRITES)]);
}
