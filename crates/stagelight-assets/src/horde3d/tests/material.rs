use std::path::PathBuf;

use glam::Vec4;

use super::{content_with, files};
use crate::xml::testing::{content_of, ids};
use crate::{AlphaMode, Diagnostics, Filter, Wrap, read_material};

#[test]
fn a_material_comes_first_then_its_links() {
    let mut warnings = Diagnostics::default();
    let model = read_material(&content_of(files()), "skin.xml", &mut warnings).unwrap();
    let [skin, plain] = &model.materials[..] else { panic!("{:?}", model.materials) };
    assert_eq!((&*skin.class, skin.link, skin.alpha, skin.double_sided), ("A.B", Some(1), AlphaMode::Mask(0.25), true));
    assert_eq!(skin.shader.as_deref(), Some("shaders/model.shader"));
    assert_eq!(skin.flags, ["_F01", "TOON"]);
    assert_eq!(skin.uniforms, [("tint".into(), Vec4::new(1.0, 0.0, 0.5, 0.0))]);
    let lines: Vec<_> = skin.places.iter().map(|(name, place)| (&**name, place.line)).collect();
    assert_eq!(lines, [("shaders/model.shader", 2), ("_F01", 3), ("TOON", 3), ("albedoMap", 4), ("tint", 5)]);

    let (stated, unstated) = (&skin.textures[0].1, &plain.textures[0].1);
    let sampler = stated.sampler.unwrap();
    assert_eq!((sampler.wrap, sampler.magnify), ([Wrap::Clamp; 2], Filter::Nearest));
    assert_eq!((stated.srgb, stated.uv_set, unstated.srgb, unstated.sampler), (Some(true), 1, None, None));
    assert_eq!((model.textures.len(), ids(&warnings)), (1, vec![]));
    assert_eq!(model.sources, ["skin.xml", "a.png", "plain.xml"].map(PathBuf::from));
}

#[test]
fn what_horde3d_skips_is_left_out_with_a_warning() {
    let text = "<Material link='gone.xml'>
        <Sampler name='a' map='gone.png'/>
        <ShaderFlag name='A) fn'/>
        <Uniform name='u' a='1'/><Uniform name='u' a='2'/>
        <Unifrom/>
        <DataBuffer name='b' source='c'/></Material>";
    let mut warnings = Diagnostics::default();
    let model = read_material(&content_with("m.xml", text), "m.xml", &mut warnings).unwrap();
    let material = &model.materials[0];
    assert!(material.textures.is_empty() && material.flags.is_empty() && material.link.is_none());
    assert_eq!(material.uniforms, [("u".into(), Vec4::X)]);
    let expected =
        [("missing-file", 2), ("bad-flag", 3), ("repeated-element", 4), ("unknown-element", 5), ("unsupported", 6)];
    assert_eq!(ids(&warnings), [&expected[..], &[("missing-file", 1)]].concat());
}

#[test]
fn a_cycle_of_links_is_refused() {
    for link in ["skin.xml", "plain.xml", "./skin.xml"] {
        let content = content_with("plain.xml", format!("<Material link='{link}'/>"));
        let errors = read_material(&content, "skin.xml", &mut Diagnostics::default()).unwrap_err();
        assert_eq!(ids(&errors), [("link-cycle", 1)]);
    }
}
