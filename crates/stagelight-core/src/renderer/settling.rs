//! Waits for what goes on in the background: loads, bakes and downloads.

use std::time::Duration;

use super::Renderer;
use crate::Error;
use crate::waiting::{block_on, next_turn};

/// How long jobs with no thread run between two reports of progress.
const SLICE: Duration = Duration::from_millis(40);

impl Renderer {
    /// Waits for background loads and features' bakes, calling `progress` with the share done, and makes the next frame final:
    /// its fades, exposure, bounce light and anti-aliasing are converged. A window has no need of it.
    pub fn settle(&mut self, progress: impl FnMut(f32)) -> Result<(), Error> {
        block_on("Renderer::settle", self.settle_async(progress))
    }

    /// As [`settle`](Self::settle), without blocking.
    pub async fn settle_async(&mut self, mut progress: impl FnMut(f32)) -> Result<(), Error> {
        (self.world.frame.settling, self.world.frame.converges) = (true, true);
        loop {
            self.gpu().check()?;
            self.gpu().clone().catch(|| {
                self.begin_frame();
                self.end_frame();
            })?;
            let Some(done) = self.progress() else { return Ok(()) };
            progress(done);
            crate::workers::run_queued(SLICE);
            next_turn().await;
        }
    }

    /// The share of the background's work that is done, or `None` if there is none.
    pub fn progress(&self) -> Option<f32> {
        let features = self.world.features.iter().filter_map(|feature| feature.progress());
        let frame = &self.world.frame;
        let awaits = self.content().awaits_files() || !frame.awaited.is_empty();
        let own = [frame.meshes.simplifier.progress(), frame.loads.progress(), awaits.then_some(0.0)];
        features.chain(own.into_iter().flatten()).min_by(f32::total_cmp)
    }

    /// Makes a call that reads files, and again each time that the [`Downloads`](stagelight_assets::Downloads) which it
    /// failed for want of have arrived.
    ///
    /// ```
    /// # async fn load(renderer: &mut stagelight_core::Renderer) -> Result<(), stagelight_core::Error> {
    /// let pipeline = renderer.when_fetched(|renderer| renderer.load_pipeline("look/game.pipeline.xml")).await?;
    /// # Ok(()) }
    /// ```
    pub async fn when_fetched<T>(&mut self, mut call: impl FnMut(&mut Self) -> Result<T, Error>) -> Result<T, Error> {
        loop {
            let outcome = call(self);
            if outcome.is_ok() || !self.content().awaits_files() {
                return outcome;
            }
            while !self.take_in_downloads() {
                next_turn().await;
            }
        }
    }

    /// Reads again whatever missed a file that has now arrived, just as if that had been saved. True if any has.
    pub(super) fn take_in_downloads(&mut self) -> bool {
        let Some(arrived) = self.content().take_arrived() else { return false };
        self.world.frame.shaders.retry_failures();
        let problems = self.reload_files(&arrived, true);
        for problem in problems {
            self.world.frame.report(problem);
        }
        true
    }
}
