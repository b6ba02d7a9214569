//! What the program says: results to stdout, and all else to stderr.

use std::fmt::Display;
use std::io::{self, Write};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use indicatif::{ProgressBar, ProgressStyle};
use stagelight::{Diagnostic, Error, Renderer};

/// Prints a result. A reader that has left, as `head` does, is no failure.
pub fn result(text: impl Display) -> Result<()> {
    match writeln!(io::stdout(), "{text}") {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write the result"),
    }
}

/// Prints a warning, an error or a note.
pub fn say(text: impl Display) {
    // With stderr gone there is nowhere to report that.
    _ = writeln!(io::stderr(), "{text}");
}

/// An error as the user sees it.
pub fn describe(error: &anyhow::Error) -> String {
    let has_heading = error.is::<Diagnostic>() || matches!(error.downcast_ref(), Some(Error::Input(_)));
    if has_heading { error.to_string() } else { format!("error: {error:#}") }
}

/// Prints what the renderer has found since the last call, and fails if any of it is an error.
pub fn diagnostics(renderer: &mut Renderer) -> Result<()> {
    let found = renderer.take_diagnostics();
    if !found.is_empty() {
        say(format_args!("{found}\n"));
    }
    ensure!(!found.has_errors(), "the frame cannot be drawn whole");
    Ok(())
}

/// A bar that shows on a terminal once a job has proved to be long.
pub struct Progress {
    label: &'static str,
    started: Instant,
    bar: Option<ProgressBar>,
}

impl Progress {
    const STEPS: u64 = 10_000;
    const PATIENCE: Duration = Duration::from_millis(400);

    pub fn new(label: &'static str) -> Self {
        Self { label, started: Instant::now(), bar: None }
    }

    /// `done` is from 0 to 1.
    pub fn show(&mut self, done: f32) {
        if self.started.elapsed() > Self::PATIENCE {
            let bar = self.bar.get_or_insert_with(|| {
                let style = ProgressStyle::with_template("{msg} {wide_bar} {percent}%, {eta} left");
                ProgressBar::new(Self::STEPS).with_style(style.expect("a valid template")).with_message(self.label)
            });
            bar.set_position((done * Self::STEPS as f32) as u64);
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        if let Some(bar) = &self.bar {
            bar.finish_and_clear();
        }
    }
}
