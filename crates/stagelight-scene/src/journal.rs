//! The latest changes to a list, for readers that each catch up in their own time.

use std::collections::VecDeque;

/// A reader that is farther behind does as well to start afresh.
const KEPT: usize = 1024;

/// Counts the changes to a list's entries, and remembers which the latest were of.
#[derive(Default)]
pub struct Journal {
    revision: u64,
    latest: VecDeque<u32>,
}

impl Journal {
    /// Grows with every change.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Notes a change to one entry.
    pub fn note(&mut self, index: u32) {
        if self.latest.len() == KEPT {
            self.latest.pop_front();
        }
        self.latest.push_back(index);
        self.revision += 1;
    }

    /// Notes a change to every entry.
    pub fn note_all(&mut self) {
        self.latest.clear();
        self.revision += 1;
    }

    /// The entries that have changed since a revision, with repeats. `None` if any may have.
    pub fn since(&self, revision: u64) -> Option<impl Iterator<Item = u32> + Clone> {
        let count = usize::try_from(self.revision.checked_sub(revision)?).ok()?;
        Some(self.latest.range(self.latest.len().checked_sub(count)?..).copied())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reader_gets_what_it_missed_or_is_told_to_start_afresh() {
        let mut journal = Journal::default();
        let since = |journal: &Journal, revision| journal.since(revision).map(Vec::from_iter);
        [7, 3, 7].into_iter().for_each(|index| journal.note(index));
        assert_eq!([1, 3, 4].map(|at| since(&journal, at)), [Some(vec![3, 7]), Some(vec![]), None]);
        journal.note_all();
        assert_eq!([3, 4].map(|at| since(&journal, at)), [None, Some(vec![])]);
        (0..=KEPT as u32).for_each(|index| journal.note(index));
        assert_eq!([4, 5].map(|at| since(&journal, at).map(|all| all.len())), [None, Some(KEPT)]);
    }
}
