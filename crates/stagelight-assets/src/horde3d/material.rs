//! Material files.

use glam::{Affine2, Vec4};
use rustc_hash::FxHashSet;

use super::loader::Loader;
use crate::texture::decoded_bytes;
use crate::xml::{Attributes, Element};
use crate::{
    AlphaMode, Content, Diagnostic, Diagnostics, Filter, MaterialData, ModelData, Place, Sampler, TextureSlot, Wrap,
    read_texture,
};

/// Each element with its attributes. A test holds `schema/material.xsd` to this table.
pub(crate) const ELEMENTS: &[(&str, &[&str])] = &[
    ("Material", &["class", "link", "alpha", "alphaCutoff", "doubleSided"]),
    ("Shader", &["source"]),
    ("ShaderFlag", &["name"]),
    (
        "Sampler",
        &[
            "name",
            "map",
            "allowCompression",
            "mipmaps",
            "sRGB",
            "wrap",
            "filter",
            "uvSet",
            "offsetU",
            "offsetV",
            "rotation",
            "scaleU",
            "scaleV",
        ],
    ),
    ("Uniform", &["name", "a", "b", "c", "d"]),
    ("DataBuffer", &["name", "source"]),
];

pub(crate) const WRAPS: &[(&str, Wrap)] = &[("repeat", Wrap::Repeat), ("clamp", Wrap::Clamp), ("mirror", Wrap::Mirror)];

/// The filter between texels, and the one between mip levels.
pub(crate) const FILTERS: &[(&str, (Filter, Filter))] = &[
    ("nearest", (Filter::Nearest, Filter::Nearest)),
    ("bilinear", (Filter::Linear, Filter::Nearest)),
    ("trilinear", (Filter::Linear, Filter::Linear)),
    ("linear", (Filter::Linear, Filter::Linear)),
];

/// Reads the material at a content path. It is `materials[0]` of the result, followed by those that it links to.
///
/// A texture or link that cannot be read is a warning, and is left out. The shader is not looked for.
pub fn read_material(content: &Content, path: &str, warnings: &mut Diagnostics) -> Result<ModelData, Diagnostics> {
    let mut loader = Loader::new(content, path);
    let material = loader.material(path, None);
    loader.report(material);
    loader.finish(warnings)
}

/// A material's `link`, and where it is written.
type Link = Option<(String, Place)>;

impl Loader<'_> {
    /// Adds the material that `place` names, and its chain of links, unless they are already in the model.
    pub(super) fn material(&mut self, path: &str, place: Option<&Place>) -> Result<usize, Diagnostic> {
        let (first, mut link) = self.single_material(path, place)?;
        let mut last = first;
        while let Some((path, place)) = link {
            let linked = self.single_material(&path, Some(&place));
            let Some((index, next)) = self.tolerate(linked) else { break };
            // This chain's materials are the newest in the model, and any older one has a finished chain.
            if (first..=last).contains(&index) {
                let names: Vec<&str> = self.model.materials[index..].iter().map(|material| &*material.name).collect();
                let problem = Diagnostic::error("link-cycle", format!("{} links to {path}", names.join(" links to ")));
                self.problems.push(problem.at(place).help("remove one of these links"));
                break;
            }
            if last - first + 1 >= self.content.limits.nesting {
                let message = format!("links chain more than {} materials", self.content.limits.nesting);
                self.problems.push(Diagnostic::error("over-limit", message).at(place));
                break;
            }
            self.model.materials[last].link = Some(index);
            (last, link) = (index, next);
        }
        Ok(first)
    }

    /// One material, with its link if that is still to be followed.
    fn single_material(&mut self, path: &str, place: Option<&Place>) -> Result<(usize, Link), Diagnostic> {
        if let Some(known) = self.materials.get(path) {
            return known.clone().map(|index| (index, None));
        }
        let read = self.read_material_file(path, place);
        self.materials.insert(path.into(), read.as_ref().map(|(index, _)| *index).map_err(Clone::clone));
        read
    }

    fn read_material_file(&mut self, path: &str, place: Option<&Place>) -> Result<(usize, Link), Diagnostic> {
        let file = self.find(path, place)?;
        let document = self.parse(&file)?;
        let root = document.root_named("Material")?;
        let mut attributes = root.attributes_in(ELEMENTS, &mut self.problems);
        let link = attributes.path("link").map(|path| (path, root.place_of("link")));
        let mut material = MaterialData {
            name: path.into(),
            source: file.path,
            class: attributes.text("class").into(),
            alpha: read_alpha(&mut attributes),
            double_sided: attributes.flag("doubleSided", false),
            ..MaterialData::default()
        };
        let mut given = FxHashSet::default();
        for child in root.children() {
            child.expect_no_children(&mut self.problems);
            let name = if child.name() == "Shader" { "" } else { child.get("name").unwrap_or_default() };
            if !ELEMENTS[1..].iter().any(|(known, _)| *known == child.name()) {
                self.problems.push(child.unexpected(&["Shader", "ShaderFlag", "Sampler", "Uniform"]));
            } else if given.insert((child.name(), name)) {
                self.read_entry(child, &mut material);
            } else {
                let message = format!("this <{}> repeats an earlier one, which counts", child.name());
                self.problems.push(Diagnostic::warning("repeated-element", message).at(child.place()));
            }
        }
        self.model.materials.push(material);
        Ok((self.model.materials.len() - 1, link))
    }

    fn read_entry(&mut self, element: Element, material: &mut MaterialData) {
        let mut attributes = element.attributes_in(ELEMENTS, &mut self.problems);
        let key = if element.name() == "Shader" { "source" } else { "name" };
        if !attributes.require(&[key], "it is ignored") {
            return;
        }
        let mut name = attributes.text(key).to_owned();
        match element.name() {
            "Shader" => {
                material.shader = attributes.path("source");
                name = material.shader.clone().unwrap_or_default();
            }
            "ShaderFlag" => {
                let Some(flag) = read_flag(&mut attributes) else { return };
                name = flag.into();
                if !material.flags.contains(&name) {
                    material.flags.push(name.clone());
                }
            }
            "Uniform" => {
                let value = Vec4::from(attributes.numbers(["a", "b", "c", "d"], 0.0));
                material.uniforms.push((name.clone(), value));
            }
            "Sampler" => {
                attributes.require(&["map"], "it is ignored");
                let Some(path) = attributes.path("map") else { return };
                let mipmaps = attributes.flag("mipmaps", true);
                let slot = read_slot(&mut attributes, mipmaps);
                if let Some(output) = self.outputs.iter_mut().find(|output| output.name == path) {
                    return output.shown_by.push((self.model.materials.len(), name, slot));
                }
                let Some(texture) = self.texture(&path, element.place_of("map"), mipmaps) else { return };
                material.textures.push((name.clone(), TextureSlot { texture, ..slot }));
            }
            _ => {
                let problem = Diagnostic::warning("unsupported", "<DataBuffer> is not supported, so it is ignored");
                return attributes.report("name", problem.help("put the data in a texture, or bind it from a Feature"));
            }
        }
        material.places.push((name, element.place_of(key)));
    }

    /// As in Horde3D, the first use of a texture decides whether it gets mip levels.
    fn texture(&mut self, path: &str, place: Place, mipmaps: bool) -> Option<usize> {
        if let Some(&known) = self.textures.get(path) {
            return known;
        }
        self.spend(0).ok()?;
        let file = self.find(path, Some(&place));
        let spent = self.spend(file.as_ref().map_or(0, |file| decoded_bytes(&file.bytes, &self.content.limits)));
        self.report(spent)?;
        let read = file.and_then(|file| read_texture(&file, &self.content.limits));
        let index = self.tolerate(read).map(|mut texture| {
            texture.generate_mips &= mipmaps;
            self.model.textures.push(texture);
            self.model.textures.len() - 1
        });
        self.textures.insert(path.into(), index);
        index
    }
}

fn read_alpha(attributes: &mut Attributes) -> AlphaMode {
    let mask = AlphaMode::Mask(attributes.number("alphaCutoff", 0.5));
    let unstated = if attributes.text("alphaCutoff").is_empty() { AlphaMode::Opaque } else { mask };
    let modes = [("opaque", AlphaMode::Opaque), ("mask", mask), ("blend", AlphaMode::Blend)];
    attributes.keyword("alpha", &modes).unwrap_or(unstated)
}

/// Flags end up in shaders, so only identifiers pass. Of Horde3D's `_F01_Skinning`, only the number matters.
fn read_flag<'a>(attributes: &mut Attributes<'a, '_>) -> Option<&'a str> {
    let name = attributes.text("name");
    let is_identifier = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    match name.as_bytes() {
        [b'_', b'F', b'0'..=b'9', b'0'..=b'9', ..] => Some(&name[..4]),
        _ if is_identifier => Some(name),
        _ => {
            let problem = Diagnostic::warning("bad-flag", format!("\"{name}\" cannot name a flag, so it is ignored"));
            attributes.report("name", problem.help("use letters, digits and _, and do not start with a digit"));
            None
        }
    }
}

/// All of a slot but its texture.
fn read_slot(attributes: &mut Attributes, mipmaps: bool) -> TextureSlot<usize> {
    let (wrap, filter) = (attributes.keyword("wrap", WRAPS), attributes.keyword("filter", FILTERS));
    let sampler = (wrap.is_some() || filter.is_some()).then(|| {
        let (texels, mips) = filter.unwrap_or_default();
        Sampler { wrap: [wrap.unwrap_or_default(); 2], magnify: texels, minify: texels, mips: mipmaps.then_some(mips) }
    });
    let srgb = attributes.element().get("sRGB").map(|_| attributes.flag("sRGB", false));
    let (scale, offset) =
        (attributes.numbers(["scaleU", "scaleV"], 1.0), attributes.numbers(["offsetU", "offsetV"], 0.0));
    // As in glTF, the angle is anticlockwise in the image, where v runs down.
    let angle = -attributes.number("rotation", 0.0).to_radians();
    let transform = Affine2::from_scale_angle_translation(scale.into(), angle, offset.into());
    TextureSlot { sampler, srgb, transform, uv_set: attributes.count("uvSet", 0, 1), ..TextureSlot::new(0) }
}
