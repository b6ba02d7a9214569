//! Rewrites a shader that reads its material from the table, to take each of its textures from an array of bindings too.
//! Materials that differ in their images can then share a draw.

use super::Compiled;
use super::link::Linked;
use super::words::replace_words;

/// Asks for the rewritten variant, beside `MATERIAL_ROWS`.
pub(crate) const TEXTURE_ARRAYS: &str = "TEXTURE_ARRAYS";
pub(crate) const TEXTURES_AN_ARRAY: u32 = 128;
/// The private variable that holds a material's place in the arrays.
pub(super) const SEAT: &str = "material_seat";

/// The built-in functions that take a texture first.
const SAMPLING: [&str; 6] = [
    "textureSample",
    "textureSampleBias",
    "textureSampleLevel",
    "textureSampleGrad",
    "textureDimensions",
    "textureNumLevels",
];

/// `plain` is the variant without either rewriting. A texture stays as it is if the shader passes it to a function of
/// its own: naga does not then tell the driver that neighbouring pixels may read different ones.
pub(super) fn rewrite(linked: &Linked, text: &str, plain: &Compiled) -> String {
    let reader =
        linked.origins.iter().find(|(_, origin)| origin.item == "read" && origin.is_in("stagelight/maps.wesl"));
    let mut text = text.to_owned();
    for (_, variable) in plain.module.global_variables.iter() {
        if let (Some(name), Some(naga::ResourceBinding { group: 1, .. })) = (&variable.name, &variable.binding)
            && let Some(rewritten) = indexed(&text, name, reader.map(|(name, _)| name.as_str()))
        {
            text = rewritten;
        }
    }
    format!("enable wgpu_binding_array;\n{text}")
}

fn indexed(text: &str, name: &str, reader: Option<&str>) -> Option<String> {
    let declaration = format!("var {name}: texture_2d<f32>;");
    let mut text = text.contains(&declaration).then(|| text.to_owned())?;
    // `maps::read` gets a copy that names the texture itself.
    if let Some((reader, (_, from))) =
        reader.and_then(|reader| Some((reader, text.split_once(&format!("fn {reader}(map: texture_2d<f32>,"))?)))
    {
        let rest = replace_words(&from[..=from.find('}')?], |word, _| (word == "map").then(|| name.into()));
        text = text.replace(&format!("{reader}({name},"), &format!("{reader}_{name}("))
            + &format!("fn {reader}_{name}({rest}\n");
    }
    let (mut previous, mut is_passed_on) = (String::new(), false);
    let text = replace_words(&text, |word, _| {
        let is_use = word == name && previous != "var";
        is_passed_on |= is_use && !SAMPLING.contains(&previous.as_str());
        word.clone_into(&mut previous);
        is_use.then(|| format!("{name}[{SEAT}]"))
    });
    let array = format!("var {name}: binding_array<texture_2d<f32>, {TEXTURES_AN_ARRAY}>;");
    (!is_passed_on).then(|| text.replacen(&declaration, &array, 1))
}
