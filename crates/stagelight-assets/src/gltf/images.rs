//! Images to the model's textures: each one that a material uses, decoded once and on all threads.

use rustc_hash::FxHashMap;

use super::buffers::{is_data_uri, read_uri};
use super::json::{self, Int};
use super::{Gltf, Result, broken, item, map_parallel, within};
use crate::texture::decode_texture;
use crate::{Diagnostic, Filter, Limits, Sampler, Severity, TextureData, TextureKind, Wrap};

pub(super) struct Images {
    pub textures: Vec<TextureData>,
    /// For each glTF texture that could be read, its place in `textures`.
    decoded: FxHashMap<Int, usize>,
    placeholder: Option<usize>,
}

impl Images {
    pub fn read(file: &Gltf, textures: impl Iterator<Item = Int>) -> Result<Self> {
        let (mut images, mut known, mut wanted) = (Vec::new(), FxHashMap::default(), FxHashMap::default());
        for index in textures {
            let Some(source) = source_of(item(&file.doc.textures, index, "texture")?) else {
                file.job.warn("missing-image", format!("texture {index} names no image"), "export the model again");
                continue;
            };
            let image = item(&file.doc.images, source, "image").map_err(within("texture", index))?;
            wanted.entry(index).or_insert_with(|| {
                *known.entry((&image.uri, image.buffer_view)).or_insert_with(|| {
                    images.push((source, image));
                    images.len() - 1
                })
            });
        }
        let results = map_parallel(&images, |_, &(index, image)| {
            let warn = |problem| file.job.report(Diagnostic { severity: Severity::Warning, ..problem });
            Ok(decode(file, index, image).map_err(within("image", index)).map_err(warn).ok())
        })?;
        let (mut textures, mut places) = (Vec::new(), Vec::new());
        for texture in results {
            places.push(texture.is_some().then_some(textures.len()));
            textures.extend(texture);
        }
        let decoded = wanted.into_iter().filter_map(|(texture, image)| Some((texture, places[image]?))).collect();
        Ok(Self { textures, decoded, placeholder: None })
    }

    pub fn get(&self, texture: Int) -> Option<usize> {
        self.decoded.get(&texture).copied()
    }

    pub fn placeholder(&mut self) -> usize {
        *self.placeholder.get_or_insert_with(|| {
            self.textures.push(TextureData::placeholder());
            self.textures.len() - 1
        })
    }
}

fn source_of(texture: &json::Texture) -> Option<Int> {
    let json::TextureExtensions { basis, webp, dds } = &texture.extensions;
    let basis = basis.source.filter(|_| cfg!(feature = "basis"));
    basis.or(webp.source.filter(|_| cfg!(feature = "webp"))).or(texture.source).or(dds.source)
}

fn decode(file: &Gltf, index: Int, image: &json::Image) -> Result<TextureData> {
    let limits = Limits { decoded_bytes: file.job.unspent(), ..file.job.content.limits };
    let name = image.name.clone().unwrap_or_else(|| format!("image {index}"));
    let texture = match (&image.uri, image.buffer_view) {
        (_, Some(view)) => decode_texture(&name, item(&file.views, view, "buffer view")?, &limits)?,
        (Some(uri), _) if is_data_uri(uri) => decode_texture(&name, &read_uri(file.job, uri)?.bytes, &limits)?,
        (Some(uri), _) => crate::read_texture(&read_uri(file.job, uri)?, &limits)?,
        (None, None) => return Err(broken("it has neither a URI nor a buffer view")),
    };
    if texture.kind != TextureKind::Flat {
        let message = format!("{} is a cube map or an array, which a glTF material cannot use", texture.name);
        return Err(Diagnostic::error("unsupported-texture", message).help("use a flat image"));
    }
    file.job.spend(texture.levels.iter().map(Vec::len).sum(), 1)?;
    Ok(texture)
}

/// A texture's sampler. Codes are OpenGL's; an unknown one counts as absent.
pub(super) fn sampler(file: &Gltf, texture: Int) -> Result<Sampler> {
    let Some(index) = item(&file.doc.textures, texture, "texture")?.sampler else { return Ok(Sampler::default()) };
    let sampler = item(&file.doc.samplers, index, "sampler")?;
    let wrap = [sampler.wrap_s, sampler.wrap_t].map(|code| match code.0 {
        33071 => Wrap::Clamp,
        33648 => Wrap::Mirror,
        _ => Wrap::Repeat,
    });
    let [magnify, minify] = [sampler.mag_filter, sampler.min_filter]
        .map(|code| if matches!(code.0, 9728 | 9984 | 9986) { Filter::Nearest } else { Filter::Linear });
    let mips = match sampler.min_filter.0 {
        9728 | 9729 => None,
        9984 | 9985 => Some(Filter::Nearest),
        _ => Some(Filter::Linear),
    };
    Ok(Sampler { wrap, magnify, minify, mips })
}
