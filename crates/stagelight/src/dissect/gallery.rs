//! A report's pictures, encoded for its page.

use std::sync::Arc;

use base64::Engine;
use image::codecs::{jpeg::JpegEncoder, png::PngEncoder};
use image::{ExtendedColorType, ImageEncoder, ImageResult};
use rayon::prelude::*;
use serde::Serialize;
use stagelight_core::{Capture, Image, Picture};

/// The more pictures a report has, the lower their JPEG quality: a count, and the quality up to it.
const QUALITIES: [(usize, u8); 3] = [(24, 90), (60, 80), (usize::MAX, 70)];

#[derive(Serialize)]
pub(super) struct Gallery {
    /// Data URIs, which all else refers to by index.
    images: Vec<String>,
    stages: Vec<StageImages>,
    /// The finished frame, which alone is exact.
    last: Option<usize>,
}

#[derive(Serialize)]
struct StageImages {
    before: Option<usize>,
    after: Option<usize>,
    /// White where those two differ, and how many pixels do. `None` if it does not draw to the frame.
    changed: Option<(usize, usize)>,
    alone: Option<usize>,
    wireframe: Option<usize>,
    reads: Vec<Texture>,
    writes: Vec<Texture>,
}

#[derive(Serialize)]
struct Texture {
    name: String,
    caption: String,
    image: usize,
    alpha: Option<usize>,
}

#[derive(PartialEq)]
enum Source<'a> {
    Colors(&'a Image),
    /// Its red channel, exactly.
    Lines(&'a Image),
    Mask([u32; 2], Vec<u8>),
}

impl Gallery {
    pub fn new(capture: &Capture) -> ImageResult<Self> {
        let mut sources = Vec::new();
        let mut add = |source| {
            sources.iter().position(|known| *known == source).unwrap_or_else(|| {
                sources.push(source);
                sources.len() - 1
            })
        };
        let (mut stages, mut frame) = (Vec::new(), None::<&Image>);
        for stage in &capture.stages {
            let before = frame;
            frame = stage.frame.as_ref().map(|picture| &picture.image).or(before);
            let [reads, writes] = [&stage.reads, &stage.writes].map(|pictures| textures(pictures, &mut add));
            let changes = frame
                .filter(|_| stage.frame.is_some())
                .map(|after| changes(before, after))
                .map(|(count, mask)| (add(mask), count));
            stages.push(StageImages {
                before: before.map(|image| add(Source::Colors(image))),
                after: frame.map(|image| add(Source::Colors(image))),
                changed: changes,
                alone: stage.alone.as_ref().map(|picture| add(Source::Colors(&picture.image))),
                wireframe: stage.wireframe.as_ref().map(|picture| add(Source::Lines(&picture.image))),
                reads,
                writes,
            });
        }
        let last = frame.map(|image| add(Source::Colors(image)));
        let quality = QUALITIES.into_iter().find(|(most, _)| sources.len() <= *most).map_or(0, |(_, quality)| quality);
        let images = sources
            .par_iter()
            .enumerate()
            .map(|(index, source)| source.encode((Some(index) != last).then_some(quality)));
        Ok(Self { images: images.collect::<Result<_, _>>()?, stages, last })
    }
}

fn textures<'a>(pictures: &'a [Arc<Picture>], add: &mut impl FnMut(Source<'a>) -> usize) -> Vec<Texture> {
    let texture = |picture: &'a Arc<Picture>| Texture {
        name: picture.name.clone(),
        caption: picture.caption.clone(),
        image: add(Source::Colors(&picture.image)),
        alpha: picture.alpha.as_ref().map(|alpha| add(Source::Colors(alpha))),
    };
    pictures.iter().map(texture).collect()
}

/// A frame starts black. A difference of one step is only the rounding of another format.
fn changes(before: Option<&Image>, after: &Image) -> (usize, Source<'static>) {
    let before =
        before.into_iter().flat_map(|image| image.rgba.as_chunks::<4>().0).chain(std::iter::repeat(&[0, 0, 0, 255]));
    let differs = |(after, before): (&[u8; 4], &[u8; 4])| {
        after[0].abs_diff(before[0]).max(after[1].abs_diff(before[1])).max(after[2].abs_diff(before[2])) > 1
    };
    let mask: Vec<u8> =
        after.rgba.as_chunks().0.iter().zip(before).map(|pair| if differs(pair) { 255 } else { 0 }).collect();
    (mask.iter().filter(|changed| **changed != 0).count(), Source::Mask([after.width, after.height], mask))
}

impl Source<'_> {
    /// Colours become a JPEG if a quality is given, and all else a PNG.
    fn encode(&self, quality: Option<u8>) -> ImageResult<String> {
        let (size, bytes, kind) = match self {
            Self::Colors(image) => {
                let rgb: Vec<[u8; 3]> =
                    image.rgba.as_chunks().0.iter().map(|&[red, green, blue, _]| [red, green, blue]).collect();
                ([image.width, image.height], rgb.into_flattened(), ExtendedColorType::Rgb8)
            }
            Self::Lines(image) => {
                ([image.width, image.height], image.rgba.iter().step_by(4).copied().collect(), ExtendedColorType::L8)
            }
            Self::Mask(size, mask) => (*size, mask.clone(), ExtendedColorType::L8),
        };
        let mut file = Vec::new();
        let format = match quality.filter(|_| kind == ExtendedColorType::Rgb8) {
            Some(quality) => JpegEncoder::new_with_quality(&mut file, quality)
                .write_image(&bytes, size[0], size[1], kind)
                .map(|()| "jpeg"),
            None => PngEncoder::new(&mut file).write_image(&bytes, size[0], size[1], kind).map(|()| "png"),
        };
        Ok(format!("data:image/{};base64,{}", format?, base64::engine::general_purpose::STANDARD.encode(file)))
    }
}
