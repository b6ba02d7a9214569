//! Colour look-up tables in `.cube` files: Adobe's Cube LUT 1.0, and Resolve's form with a 1D table before the 3D one.

use glam::{UVec3, Vec3};
use stagelight_assets::{Diagnostic, Located, Place};

/// The largest magnitude of a value: what a half float holds.
const LARGEST: f32 = 65_504.0;

#[derive(Debug, PartialEq)]
struct Table {
    /// Entries along each axis; 0 if the file has no such table.
    side: u32,
    /// The inputs of its first and last entries.
    domain: [Vec3; 2],
}

impl Table {
    /// The entry before a colour along each axis, and the share of the way to the next.
    fn locate(&self, color: Vec3) -> (UVec3, Vec3) {
        let [least, most] = self.domain;
        let at = ((color - least) / (most - least)).clamp(Vec3::ZERO, Vec3::ONE) * (self.side - 1) as f32;
        let first = at.as_uvec3().min(UVec3::splat(self.side - 2));
        (first, at - first.as_vec3())
    }
}

#[derive(Debug, PartialEq)]
pub(super) struct CubeLut {
    curves: Table,
    lattice: Table,
    /// Those of the curves, and then those of the lattice, with red changing fastest.
    entries: Vec<Vec3>,
}

impl CubeLut {
    pub fn read(file: &Located) -> Result<Self, Diagnostic> {
        let (text, ..) = encoding_rs::UTF_8.decode(&file.bytes);
        let [curves, lattice] = [(); 2].map(|()| Table { side: 0, domain: [Vec3::ZERO, Vec3::ONE] });
        let mut lut = Self { curves, lattice, entries: Vec::new() };
        let refuse = |line: usize, message: String| {
            let mut place = Place::file(file.name.clone());
            (place.line, place.column) = (line as u32, 1);
            Diagnostic::error("bad-lut", message).at(place)
        };
        let mut count = 0;
        for line in text.lines().flat_map(|line| line.split('\r')) {
            count += 1;
            lut.read_line(line.split('#').next().unwrap_or_default().trim()).map_err(|cause| refuse(count, cause))?;
        }
        match (lut.len(), lut.entries.len()) {
            (0, _) => Err(refuse(1, "it has neither LUT_3D_SIZE nor LUT_1D_SIZE".into())),
            (wanted, found) if found < wanted => {
                Err(refuse(count, format!("it ends after {found} of its {wanted} entries")))
            }
            _ if [&lut.curves, &lut.lattice].iter().any(|table| table.domain[0].cmpge(table.domain[1]).any()) => {
                Err(refuse(1, "its domain's maximum is not above its minimum".into()))
            }
            _ => Ok(lut),
        }
    }

    fn len(&self) -> usize {
        (self.curves.side + self.lattice.side.pow(3)) as usize
    }

    fn read_line(&mut self, line: &str) -> Result<(), String> {
        let (keyword, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let side = |most: u32| match numbers(rest)? {
            [side] if side.fract() == 0.0 && (2.0..=most as f32).contains(&side) => Ok(side as u32),
            _ => Err(format!("{keyword} must be a whole number from 2 to {most}")),
        };
        let is = |wanted: &str| keyword.eq_ignore_ascii_case(wanted);
        if line.is_empty() || is("TITLE") {
        } else if is("LUT_1D_SIZE") {
            self.curves.side = side(65_536)?;
        } else if is("LUT_3D_SIZE") {
            self.lattice.side = side(256)?;
        } else if is("LUT_1D_INPUT_RANGE") {
            self.curves.domain = numbers(rest)?.map(Vec3::splat);
        } else if is("LUT_3D_INPUT_RANGE") {
            self.lattice.domain = numbers(rest)?.map(Vec3::splat);
        } else if is("DOMAIN_MIN") || is("DOMAIN_MAX") {
            let (end, value) = (usize::from(is("DOMAIN_MAX")), numbers(rest)?.into());
            (self.curves.domain[end], self.lattice.domain[end]) = (value, value);
        } else {
            let entry = Vec3::from(numbers(line)?);
            if self.entries.len() >= self.len() {
                return Err(format!("LUT_3D_SIZE and LUT_1D_SIZE before this line allow {} entries", self.len()));
            }
            if entry.abs().max_element() > LARGEST {
                return Err(format!("an entry is beyond {LARGEST}"));
            }
            self.entries.push(entry);
        }
        Ok(())
    }

    /// The entries along each axis of a table over 0 to 1 that can stand for this one.
    pub fn side(&self) -> u32 {
        let is_plain = self.curves.side == 0 && self.lattice.domain == [Vec3::ZERO, Vec3::ONE];
        if is_plain { self.lattice.side.min(65) } else { 65 }
    }

    pub fn apply(&self, mut color: Vec3) -> Vec3 {
        let (curves, lattice) = self.entries.split_at(self.curves.side as usize);
        if !curves.is_empty() {
            let (first, share) = self.curves.locate(color);
            color = Vec3::from([0, 1, 2].map(|axis| {
                let at = first[axis] as usize;
                curves[at].lerp(curves[at + 1], share[axis])[axis]
            }));
        }
        if !lattice.is_empty() {
            let ((first, share), side) = (self.lattice.locate(color), self.lattice.side);
            let entry = |x, y, z| lattice[(first + UVec3::new(x, y, z)).dot(UVec3::new(1, side, side * side)) as usize];
            let row = |y, z| entry(0, y, z).lerp(entry(1, y, z), share.x);
            let layer = |z| row(0, z).lerp(row(1, z), share.y);
            color = layer(0).lerp(layer(1), share.z);
        }
        color
    }
}

fn numbers<const N: usize>(text: &str) -> Result<[f32; N], String> {
    let parsed = text.split_whitespace().map(|word| word.parse().ok().filter(|number: &f32| number.is_finite()));
    let found = parsed.take(N + 1).collect::<Option<smallvec::SmallVec<[f32; 4]>>>();
    found
        .and_then(|found| found.as_slice().try_into().ok())
        .ok_or_else(|| format!("\"{text:.40}\" is not {N} number(s), with decimal points and with spaces between them"))
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Swaps red and blue.
    const SWAP: &str = "TITLE \"swap\"\nLUT_3D_SIZE 2\n0 0 0\n0 0 1\n0 1 0\n0 1 1\n1 0 0\n1 0 1\n1 1 0\n1 1 1\n";

    fn read(text: &str) -> Result<CubeLut, Diagnostic> {
        CubeLut::read(&Located::in_memory("a.cube", text.as_bytes().to_vec()))
    }

    #[test]
    fn tables_curves_and_domains_give_their_values() {
        let color = Vec3::new(0.25, 0.5, 1.0);
        assert_eq!(read(SWAP).unwrap().apply(color), Vec3::new(1.0, 0.5, 0.25));
        assert_eq!(read(&format!("DOMAIN_MAX 2 1 4\n{SWAP}")).unwrap().apply(color), Vec3::new(0.25, 0.5, 0.125));
        let curves = "LUT_1D_SIZE 3\n0 0 0\n0.2 0.4 0.6\n1 1 0.5\n";
        assert_eq!(read(curves).unwrap().apply(color), Vec3::new(0.1, 0.4, 0.5));
        assert!(read(&format!("{curves}{SWAP}")).unwrap().apply(color).abs_diff_eq(Vec3::new(0.5, 0.4, 0.1), 1e-6));
    }

    #[test]
    fn a_file_gives_the_same_table_however_it_was_saved() {
        for ending in ["\r\n", "\r", " # note\n\n"] {
            let saved = format!("\u{feff}# Été\n{}", SWAP.replace('\n', ending).replace(" 1", "\t1.0e0"));
            assert_eq!(read(&saved).unwrap(), read(SWAP).unwrap());
        }
    }

    #[test]
    fn a_damaged_file_gives_finite_colours_or_an_error_with_a_place() {
        for (from, to, line) in [("SIZE 2", "SIZE 9999", 2), ("0 1 0", "0 0,5 0", 5), ("1 1 1\n", "", 9)] {
            assert_eq!(read(&SWAP.replace(from, to)).unwrap_err().place.unwrap().line, line);
        }
        const PIECES: [&str; 8] = ["", "\n", "#", "-", "9e99", "NaN ", "\nLUT_1D_SIZE 2\n", "\nDOMAIN_MIN 1 0 0\n"];
        let mut random = fastrand::Rng::with_seed(3);
        for _ in 0..2000 {
            let (mut text, at) = (SWAP.to_owned(), random.usize(..SWAP.len() - 2));
            text.replace_range(at..at + random.usize(..3), random.choice(PIECES).unwrap());
            match read(&text) {
                Ok(lut) => assert!(lut.apply(Vec3::splat(0.3)).is_finite()),
                Err(problem) => assert!(problem.place.is_some()),
            }
        }
    }
}
