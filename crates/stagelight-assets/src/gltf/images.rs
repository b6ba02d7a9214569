//! Images to the model's textures: each one that a material uses, decoded once and on all threads.

use rustc_hash::FxHashMap;

use super::buffers::{is_data_uri, read_uri};
use super::json::{self, Int};
use super::{Gltf, Result, broken, item, map_parallel, within};
use crate::texture::{decode_texture, decoded_bytes};
use crate::{Diagnostic, Filter, Located, PENDING_FILE, Sampler, Severity, TextureData, TextureKind, Wrap, paced};

pub(super) struct Images {
    pub textures: Vec<TextureData>,
    /// For each glTF texture that could be read, its place in `textures`.
    decoded: FxHashMap<Int, usize>,
    placeholder: Option<usize>,
}

impl Images {
    pub async fn read(file: &Gltf<'_>, textures: impl Iterator<Item = Int>) -> Result<Self> {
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
        let tolerate = |index: Int, problem| {
            file.job.report(Diagnostic { severity: Severity::Warning, ..within("image", index)(problem) });
        };
        // All of them are counted from their headers before any is decoded.
        let encoded = map_parallel(&images, |_, &(index, image)| {
            let encoded = match Encoded::read(file, image) {
                Ok(encoded) => encoded,
                Err(problem) if problem.id == PENDING_FILE => return Err(problem),
                Err(problem) => {
                    tolerate(index, problem);
                    return Ok(None);
                }
            };
            let held = if let Encoded::File(file) = &encoded { file.bytes.len() } else { 0 };
            let decoded = decoded_bytes(encoded.bytes(), &file.job.content.limits);
            file.job
                .spend(usize::try_from(decoded).unwrap_or(usize::MAX).max(held), 1)
                .map_err(within("image", index))?;
            Ok(Some(encoded))
        })
        .await?;
        let decode = |(encoded, &(index, image)): (Option<Encoded>, &(Int, &json::Image))| {
            encoded?.decode(file, index, image).map_err(|problem| tolerate(index, problem)).ok()
        };
        let results = paced::map(encoded.into_iter().zip(&images).collect(), async |image| decode(image)).await;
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

/// An image file's bytes.
enum Encoded<'a> {
    View(&'a [u8]),
    File(Located),
}

impl<'a> Encoded<'a> {
    fn read(file: &'a Gltf, image: &json::Image) -> Result<Self> {
        match (&image.uri, image.buffer_view) {
            (_, Some(view)) => Ok(Self::View(item(&file.views, view, "buffer view")?)),
            (Some(uri), _) => read_uri(file.job, uri).map(Self::File),
            (None, None) => Err(broken("it has neither a URI nor a buffer view")),
        }
    }

    fn bytes(&self) -> &[u8] {
        match self {
            Self::View(bytes) => bytes,
            Self::File(file) => &file.bytes,
        }
    }

    fn decode(self, file: &Gltf, index: Int, image: &json::Image) -> Result<TextureData> {
        let limits = &file.job.content.limits;
        let name = image.name.clone().unwrap_or_else(|| format!("image {index}"));
        let texture = match &self {
            Self::File(own) if !image.uri.as_deref().is_some_and(is_data_uri) => crate::read_texture(own, limits)?,
            _ => decode_texture(&name, self.bytes(), limits)?,
        };
        if texture.kind != TextureKind::Flat {
            let message = format!("{} is a cube map or an array, which a glTF material cannot use", texture.name);
            return Err(Diagnostic::error("unsupported-texture", message).help("use a flat image"));
        }
        Ok(texture)
    }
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
