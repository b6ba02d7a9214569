//! A frame, explained: as one page that needs no network, or as figures.

mod advice;
mod figures;
mod gallery;

use serde::Serialize;
use stagelight_core::{Capture, Detail, Error, Renderer, Stats, View};

use crate::Diagnostic;
use figures::Figures;
use gallery::Gallery;

/// Draws a frame of one view, just as [`Renderer::render`] would, and explains it.
///
/// ```no_run
/// # let mut renderer = stagelight::headless()?;
/// # let camera = renderer.scene_mut().spawn_camera(Default::default(), Default::default())?;
/// # let canvas = renderer.canvas([1280, 720])?;
/// let report = stagelight::dissect(&mut renderer, stagelight::View::new(camera, &canvas))?;
/// std::fs::write("frame.html", report.to_html()?)?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub fn dissect(renderer: &mut Renderer, view: View<'_>) -> Result<Report, Error> {
    let stats = renderer.render(&[view.captured(Detail::Everything)])?;
    Report::take(renderer, &stats)
}

/// One view of one frame, taken apart.
#[derive(Debug)]
pub struct Report {
    capture: Capture,
    figures: Figures,
}

impl Report {
    /// The report of the [`captured`](View::captured) view of the frame that has just given these statistics.
    pub fn take(renderer: &mut Renderer, stats: &Stats) -> Result<Self, Error> {
        let capture = renderer.take_capture();
        Self::new(renderer, capture, stats)
    }

    /// As [`take`](Self::take), for a page too.
    pub async fn take_async(renderer: &mut Renderer, stats: &Stats) -> Result<Self, Error> {
        let capture = renderer.take_capture_async().await?;
        Self::new(renderer, capture, stats)
    }

    fn new(renderer: &Renderer, capture: Option<Capture>, stats: &Stats) -> Result<Self, Error> {
        let capture = capture.ok_or_else(|| {
            Diagnostic::error("no-capture", "no view of the last frame was captured")
                .help("mark one that is not empty with View::captured")
        })?;
        Ok(Self { figures: Figures::new(renderer, &capture, stats), capture })
    }

    /// The pictures and costs that it was made from.
    pub fn capture(&self) -> &Capture {
        &self.capture
    }

    /// All of its figures, and none of its pictures.
    pub fn to_json(&self) -> String {
        serde_json::to_string_pretty(&self.figures).unwrap_or_default()
    }

    /// Writes [`to_html`](Self::to_html) to a file, whole or not at all.
    pub fn save_html(&self, path: impl AsRef<std::path::Path>) -> Result<(), Error> {
        Ok(stagelight_assets::write_file(path.as_ref(), self.to_html()?.as_bytes())?)
    }

    /// One page with everything in it.
    pub fn to_html(&self) -> Result<String, Error> {
        #[derive(Serialize)]
        struct Data<'a> {
            figures: &'a Figures,
            gallery: Gallery,
        }
        let gallery = Gallery::new(&self.capture)
            .map_err(|cause| Diagnostic::error("bad-picture", format!("a picture could not be encoded: {cause}")))?;
        // Only `<` can end a script element, and JSON has it only in strings, where the escape means the same.
        let data = serde_json::to_string(&Data { figures: &self.figures, gallery })
            .unwrap_or_default()
            .replace('<', "\\u003c");
        Ok(format!(
            include_str!("page.html"),
            style = include_str!("page.css"),
            script = include_str!("page.js"),
            data = data
        ))
    }
}
