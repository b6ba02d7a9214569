//! The memory that one model may take, shared by the threads that read it.

use std::sync::atomic::{AtomicU64, Ordering};

use crate::{Diagnostic, Limits};

/// What a scene and a renderer hold for each mesh on a node: its entry, its row on both sides, and its place in the index.
pub(crate) const OBJECT_BYTES: usize = 640;

/// Counts bytes against [`Limits::decoded_bytes`].
pub(crate) struct Budget {
    pub limits: Limits,
    spent: AtomicU64,
}

impl Budget {
    pub fn new(limits: Limits) -> Self {
        Self { limits, spent: AtomicU64::new(0) }
    }

    /// Counts `count` things of `bytes_each`. Call it before allocating them.
    pub fn spend(&self, count: usize, bytes_each: usize) -> Result<(), Diagnostic> {
        let (bytes, limit) = ((count as u64).saturating_mul(bytes_each as u64), self.limits.decoded_bytes);
        let within = |spent: u64| spent.checked_add(bytes).filter(|&total| total <= limit);
        self.spent.fetch_update(Ordering::Relaxed, Ordering::Relaxed, within).map(drop).map_err(|_| {
            Diagnostic::error("over-limit", format!("the model decodes to more than the limit of {limit} bytes"))
                .help("make it smaller, or raise `Limits::decoded_bytes`")
        })
    }

    #[cfg(feature = "draco")]
    pub fn unspent(&self) -> u64 {
        self.limits.decoded_bytes - self.spent.load(Ordering::Relaxed)
    }
}
