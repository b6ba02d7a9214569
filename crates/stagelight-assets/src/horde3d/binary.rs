//! Reads the little-endian fields of `.geo` and `.anim` files.

use crate::{Diagnostic, Located, Place};

const NAME_BYTES: usize = 256;

pub(super) struct Binary<'a> {
    file: &'a Located,
    /// The id of this format's errors.
    id: &'static str,
    rest: &'a [u8],
}

impl<'a> Binary<'a> {
    /// Checks the file's signature, and returns its version too.
    pub fn open(file: &'a Located, id: &'static str, magic: &str, versions: &[u32]) -> Result<(Self, u32), Diagnostic> {
        let mut binary = Self { file, id, rest: &file.bytes };
        if binary.take(4, 1, "signature")? != magic.as_bytes() {
            return Err(binary.error(format!("does not start with \"{magic}\", so it is another kind of file")));
        }
        let version = binary.u32("version")?;
        if !versions.contains(&version) {
            let problem = binary.error(format!("is version {version}, not one of {versions:?}"));
            let problem = problem.help("convert it again with the ColladaConv of Horde3D 1.0 or later");
            return Err(Diagnostic { id: "unsupported-version", ..problem });
        }
        Ok((binary, version))
    }

    /// An error whose message starts with the file's name.
    pub fn error(&self, fault: impl std::fmt::Display) -> Diagnostic {
        Diagnostic::error(self.id, format!("{} {fault}", self.file.name)).at(Place::file(self.file.name.clone()))
    }

    /// The next `count` elements. Taking them before allocating keeps a false count from costing memory.
    pub fn take(&mut self, count: usize, size: usize, what: &str) -> Result<&'a [u8], Diagnostic> {
        let Some((taken, rest)) = count.checked_mul(size).and_then(|bytes| self.rest.split_at_checked(bytes)) else {
            let at = self.file.bytes.len() - self.rest.len();
            let problem = self.error(format!("ends inside its {what}, from byte {at}"));
            return Err(problem.help("the file is cut short or damaged: copy or export it again"));
        };
        self.rest = rest;
        Ok(taken)
    }

    pub fn u32(&mut self, what: &str) -> Result<u32, Diagnostic> {
        Ok(u32::from_le_bytes(bytemuck::pod_read_unaligned(self.take(1, 4, what)?)))
    }

    pub fn count(&mut self, what: &str) -> Result<usize, Diagnostic> {
        self.u32(what).map(|count| count as usize)
    }

    pub fn u32s(&mut self, count: usize, what: &str) -> Result<Vec<u32>, Diagnostic> {
        Ok(self.take(count, 4, what)?.as_chunks().0.iter().map(|bytes| u32::from_le_bytes(*bytes)).collect())
    }

    /// `count` groups of `N` floats, all of them finite.
    pub fn floats<const N: usize>(&mut self, count: usize, what: &str) -> Result<Vec<[f32; N]>, Diagnostic> {
        let groups: Vec<[f32; N]> = self.take(count, 4 * N, what)?.chunks_exact(4 * N).map(floats).collect();
        match groups.iter().position(|group| !group.iter().all(|number| number.is_finite())) {
            Some(index) => Err(self.error(format!("has an infinity or NaN in entry {index} of its {what}"))),
            None => Ok(groups),
        }
    }

    pub fn name(&mut self) -> Result<String, Diagnostic> {
        let bytes = self.take(1, NAME_BYTES, "names")?.split(|&byte| byte == 0).next().unwrap_or_default();
        // Trimmed like the attribute that it has to match.
        Ok(String::from_utf8_lossy(bytes).trim().into())
    }
}

/// The first `N` floats of `bytes`.
pub(super) fn floats<const N: usize>(bytes: &[u8]) -> [f32; N] {
    std::array::from_fn(|index| f32::from_le_bytes(bytes.as_chunks().0[index]))
}
