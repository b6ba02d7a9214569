//! What becomes of the errors that the device gives during a frame.

use super::Renderer;
use crate::Error;

/// While frames go on failing after memory ran out, all is made afresh this often.
const FRAMES_BETWEEN_RETRIES: u64 = 300;
/// Labels with counts in them could make every frame's message a new one.
const MOST_REMEMBERED: usize = 16;

/// An unbroken run of failed frames.
#[derive(Default)]
pub(super) struct Faults {
    reported: Vec<String>,
    /// The frame in which the GPU's objects were last dropped for want of memory.
    dropped_at: Option<u64>,
}

impl Renderer {
    /// Fails if the device is lost, or with a fault that this run of failed frames has not had before. Otherwise it
    /// says whether there was one.
    pub(super) fn note_fault(&mut self, caught: Option<Error>) -> Result<bool, Error> {
        self.gpu().check()?;
        let Some(fault) = caught.or(self.gpu().take_stray_error()) else { return Ok(false) };
        let (now, mut faults) = (self.world.frame.number, std::mem::take(&mut self.faults));
        let is_due =
            faults.dropped_at.map_or(matches!(fault, Error::OutOfMemory), |at| now - at >= FRAMES_BETWEEN_RETRIES);
        if is_due {
            // What could not be made is an invalid object, which would spoil every frame that used it.
            faults.dropped_at = Some(now);
            self.replace_gpu(self.gpu().clone());
        }
        let text = fault.to_string();
        let is_new = faults.reported.len() < MOST_REMEMBERED && !faults.reported.contains(&text);
        faults.reported.extend(is_new.then_some(text));
        self.faults = faults;
        if is_new { Err(fault) } else { Ok(true) }
    }
}
