//! What the tests of the XML formats share.

use std::collections::HashMap;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::{ByteSource, Content, Diagnostics};

struct Memory(HashMap<PathBuf, Vec<u8>>);

impl ByteSource for Memory {
    fn read(&self, path: &Path, _: u64) -> io::Result<Vec<u8>> {
        self.0.get(path).cloned().ok_or(io::ErrorKind::NotFound.into())
    }
}

/// Content with one root that holds these files.
pub(crate) fn content_of<P: AsRef<str>, B: AsRef<[u8]>>(files: impl IntoIterator<Item = (P, B)>) -> Content {
    let files = files.into_iter().map(|(path, bytes)| (path.as_ref().into(), bytes.as_ref().into()));
    let mut content = Content::with_source(Arc::new(Memory(files.collect())));
    content.add_root("");
    content
}

/// The id and line of each problem.
pub(crate) fn ids(problems: &Diagnostics) -> Vec<(&'static str, u32)> {
    problems.iter().map(|problem| (problem.id, problem.place.as_ref().map_or(0, |place| place.line))).collect()
}

/// A copy with a few bytes changed, added or removed.
pub(crate) fn mutated(original: &[u8], random: &mut fastrand::Rng) -> Vec<u8> {
    const PIECES: &[&str] = &["<", ">", "/>", "\"", "&#x", "=", "é", "\r", "-", "9e99", "4294967295", "<!--", ":", "|"];
    let mut bytes = original.to_vec();
    for _ in 0..random.usize(1..4) {
        let at = random.usize(0..=bytes.len());
        let end = bytes.len().min(at + random.usize(1..5));
        match random.u8(0..9) {
            0 => bytes.truncate(at),
            1 | 2 => drop(bytes.drain(at..end)),
            3..=5 => bytes[at..end].fill([0, 1, 255, b'7', random.u8(..)][random.usize(0..5)]),
            _ => drop(bytes.splice(at..at, PIECES[random.usize(..PIECES.len())].bytes())),
        }
    }
    bytes
}
