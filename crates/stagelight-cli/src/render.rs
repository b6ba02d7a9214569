//! `render`: frames to PNG files.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use crate::args::RenderArgs;
use crate::report::Progress;
use crate::session::Session;
use crate::{output, settings};

pub fn run(args: &RenderArgs) -> Result<()> {
    let RenderArgs { scene, output: pattern, frames, options } = args;
    let first = numbered(pattern, 0, *frames);
    output::check(first.as_deref().unwrap_or(pattern))?;
    // This also keeps a slip of the arguments from writing over a model.
    let is_png = pattern.extension().is_none_or(|extension| extension.eq_ignore_ascii_case("png"));
    ensure!(is_png, "cannot write {}: pictures are PNG files; end the name with .png", pattern.display());

    let (mut session, canvas) = Session::headless(scene, options)?;
    let mut progress = Progress::new("Drawing");
    for frame in 0..*frames {
        session.play(options.time_of(frame), &canvas)?;
        let renderer = &session.renderer;
        match numbered(pattern, frame, *frames).or_else(|| (frame + 1 == *frames).then(|| pattern.clone())) {
            Some(path) => output::write(&path, &output::png(&renderer.read(&canvas)?, settings::has_alpha(renderer))?)?,
            // Waiting bounds the queue, and makes what a frame reads back from the last the same on every run.
            None => renderer.gpu().wait()?,
        }
        progress.show((frame + 1) as f32 / *frames as f32);
    }
    Ok(())
}

/// The name of one frame, if the pattern has `{}`. Numbers are as wide as the last, so that names sort in order.
fn numbered(pattern: &Path, frame: u32, frames: u32) -> Option<PathBuf> {
    let pattern = pattern.to_str().filter(|pattern| pattern.contains("{}"))?;
    let width = (frames - 1).to_string().len();
    Some(pattern.replace("{}", &format!("{frame:0width$}")).into())
}
