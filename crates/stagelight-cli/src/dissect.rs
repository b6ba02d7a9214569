//! `dissect`: one frame, explained.

use anyhow::Result;
use stagelight::capture::{Detail, Report};

use crate::args::DissectArgs;
use crate::session::Session;
use crate::{output, report};

pub fn run(DissectArgs { scene, output: page, json, frames, options }: &DissectArgs) -> Result<()> {
    page.iter().try_for_each(|page| output::check(page, "html"))?;
    let last = options.time_of(frames - 1);
    let (mut session, canvas) = Session::headless(scene, options, Some(last..=last))?;
    for frame in 0..frames - 1 {
        session.play(options.time_of(frame), &canvas)?;
        session.renderer.gpu().wait()?;
    }
    session.capture = Some(Detail::Everything);
    session.advance(last, canvas.size(), &mut Default::default())?;
    let stats = session.draw((&canvas).into())?;
    // A frame that lost draws to a broken shader is one that most needs explaining.
    _ = report::diagnostics(&mut session.renderer).inspect_err(|error| report::say(report::describe(error)));
    let explained = Report::take(&mut session.renderer, &stats)?;
    if let Some(page) = page {
        stagelight::assets::write_file(page, explained.to_html()?.as_bytes())?;
    }
    if *json { report::result(explained.to_json()) } else { Ok(()) }
}
