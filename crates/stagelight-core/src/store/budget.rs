//! How much may still be uploaded in this frame.

use std::ops::Range;

/// However small a write is, it costs about as much as this many bytes.
const BYTES_A_WRITE: usize = 8 << 10;

pub(crate) struct Budget {
    left: usize,
    pub spent: usize,
}

impl Budget {
    pub fn new(bytes: usize) -> Self {
        Self { left: bytes, spent: 0 }
    }

    /// Has `write` upload as many as fit of `count` items of `size` bytes, after the `sent` ones. A frame always gets
    /// one item, so that any budget makes progress. Once all are sent, it returns true and starts `sent` again.
    pub(super) fn send(
        &mut self,
        sent: &mut usize,
        count: usize,
        size: usize,
        write: impl FnOnce(Range<usize>),
    ) -> bool {
        let Some(fitting) = self.left.checked_div(size) else { return true };
        let items = *sent..count.min(sent.saturating_add(fitting.max(usize::from(self.spent == 0))));
        let is_done = items.end == count;
        *sent = if is_done { 0 } else { items.end };
        if !items.is_empty() {
            self.spent += items.len() * size;
            self.left = self.left.saturating_sub((items.len() * size).max(BYTES_A_WRITE));
            write(items);
        }
        is_done
    }
}
