//! `render`: frames to PNG files.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::args::RenderArgs;
use crate::output;
use crate::report::Progress;
use crate::session::Session;

pub fn run(mut args: RenderArgs) -> Result<()> {
    // A still picture has no frame rate to keep. The user's own settings come after this one.
    args.options.frame.set.insert(0, ("quality".into(), "high".into()));
    let RenderArgs { scene, output: pattern, frames, options } = &args;
    let first = numbered(pattern, 0, *frames);
    output::check(first.as_deref().unwrap_or(pattern), "png")?;

    let last = options.time_of(*frames - 1);
    let kept = if first.is_some() { options.time..=last } else { last..=last };
    let (mut session, canvas) = Session::headless(scene, options, Some(kept))?;
    session.renderer.set_lockstep(true);
    let mut progress = Progress::new("Drawing");
    for frame in 0..*frames {
        session.play(options.time_of(frame), &canvas)?;
        let renderer = &session.renderer;
        match numbered(pattern, frame, *frames).or_else(|| (frame + 1 == *frames).then(|| pattern.clone())) {
            Some(path) => output::write_picture(&path, renderer, &canvas)?,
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
