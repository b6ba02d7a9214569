//! A file's sections, and a section's text with its includes pasted in.

use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

use stagelight_assets::{Content, Diagnostic, Located, Place};

use super::{over_limit, problem};

/// In a file, and in a section with all that it includes.
const MOST_BYTES: usize = 1 << 20;
const MOST_INCLUDES: usize = 1000;
const DEEPEST_INCLUDE: usize = 32;

#[derive(Clone)]
pub(super) struct File {
    name: Arc<str>,
    pub text: Arc<str>,
}

/// A section's name and its bytes.
pub(super) type Section<'a> = (&'a str, Range<usize>);

impl File {
    pub fn new(file: &Located) -> Result<Self, Diagnostic> {
        if file.bytes.len() > MOST_BYTES {
            let message = format!("{} is over the limit of {MOST_BYTES} bytes of GLSL", file.name);
            return Err(over_limit(message).at(Place::file(file.name.clone())));
        }
        Ok(Self { name: file.name.clone(), text: encoding_rs::UTF_8.decode(&file.bytes).0.into() })
    }

    pub fn place(&self, span: Range<usize>) -> Place {
        Place::in_text(self.name.clone(), &self.text, span)
    }

    pub fn whole(&self) -> Place {
        Place::file(self.name.clone())
    }

    /// As in Horde3D, `[[` opens one even in a comment.
    pub fn sections(&self) -> Result<Vec<Section<'_>>, Diagnostic> {
        let starts: Vec<usize> = self.text.match_indices("[[").map(|(at, _)| at).chain([self.text.len()]).collect();
        let sections = starts.windows(2).map(|pair| {
            let unclosed = || problem("this section's name has no ]]").at(self.place(pair[0]..pair[0] + 2));
            let (name, _) = self.text[pair[0] + 2..pair[1]].split_once("]]").ok_or_else(unclosed)?;
            Ok((name.trim(), pair[0] + name.len() + 4..pair[1]))
        });
        sections.collect()
    }

    /// A part of the text with a space for each byte of its comments, so that offsets still hold.
    pub fn uncommented(&self, span: Range<usize>) -> Result<String, Diagnostic> {
        let (mut rest, mut plain) = (&self.text[span.clone()], String::new());
        while let Some(at) = rest.find(['/', '"']) {
            plain += &rest[..at];
            rest = &rest[at..];
            let line = rest.find(['\r', '\n']).unwrap_or(rest.len());
            let (length, is_comment) = match rest.as_bytes() {
                [b'/', b'/', ..] => (line, true),
                [b'/', b'*', ..] => {
                    let start = span.start + plain.len();
                    let unclosed = || problem("this comment has no end").at(self.place(start..start + 2));
                    (rest[2..].find("*/").ok_or_else(unclosed)? + 4, true)
                }
                [b'"', ..] => (rest[1..line].find('"').map_or(1, |end| end + 2), false),
                _ => (1, false),
            };
            match is_comment {
                true => plain.extend(std::iter::repeat_n(' ', length)),
                false => plain += &rest[..length],
            }
            rest = &rest[length..];
        }
        Ok(plain + rest)
    }
}

/// One stage's GLSL, ready for the preprocessor.
#[derive(Default)]
pub(super) struct Code {
    pub text: String,
    /// The flags that it tests, such as `_F01`.
    pub flags: BTreeSet<String>,
    /// Where each stretch starts in the text, with its file and its start there.
    stretches: Vec<(usize, File, usize)>,
    includes: usize,
}

impl Code {
    pub fn assemble(file: &File, section: Range<usize>, content: &Content) -> Result<Self, Diagnostic> {
        let mut code = Self::default();
        code.paste(file, section, content, &mut Vec::new())?;
        code.shorten_flags();
        Ok(code)
    }

    /// The author's own place for some bytes of the text.
    pub fn place(&self, span: Range<usize>) -> Place {
        let index = self.stretches.partition_point(|(start, ..)| *start <= span.start).saturating_sub(1);
        self.stretches.get(index).map_or_else(Place::default, |(start, file, offset)| {
            let first = span.start - start + offset;
            file.place(first..first + span.len())
        })
    }

    /// Includes are pasted before any `#if` is looked at, as in Horde3D. `open` has the files that led here.
    fn paste(
        &mut self,
        file: &File,
        span: Range<usize>,
        content: &Content,
        open: &mut Vec<Arc<str>>,
    ) -> Result<(), Diagnostic> {
        let (plain, mut done) = (file.uncommented(span.clone())?, 0);
        open.push(file.name.clone());
        while let Some(at) = plain[done..].find("#include").map(|at| done + at) {
            self.push(file, span.start + done, &plain[done..at])?;
            done = plain[at..].find(['\r', '\n']).map_or(plain.len(), |length| at + length);
            let place = file.place(span.start + at..span.start + at + plain[at..done].trim_end().len());
            let included = self.include(&plain[at..done], content, open).map_err(|problem| problem.at(place))?;
            self.paste(&included, 0..included.text.len(), content, open)?;
        }
        open.pop();
        self.push(file, span.start + done, &plain[done..])
    }

    fn include(&mut self, line: &str, content: &Content, open: &[Arc<str>]) -> Result<File, Diagnostic> {
        let [_, path, _] = line.splitn(3, '"').collect::<Vec<_>>()[..] else {
            return Err(problem("#include takes a content path in double quotes"));
        };
        let file = content.find(path)?;
        if let Some(first) = open.iter().position(|name| *name == file.name) {
            let message = format!("{} includes {}", open[first..].join(" includes "), file.name);
            return Err(Diagnostic::error("include-cycle", message).help("remove one of them; a guard does not help"));
        }
        self.includes += 1;
        if self.includes > MOST_INCLUDES || open.len() > DEEPEST_INCLUDE {
            return Err(over_limit(format!("a section can include {MOST_INCLUDES} files, {DEEPEST_INCLUDE} deep")));
        }
        File::new(&file)
    }

    fn push(&mut self, file: &File, offset: usize, text: &str) -> Result<(), Diagnostic> {
        self.stretches.push((self.text.len(), file.clone(), offset));
        self.text.extend([text, "\n"]);
        if self.text.len() > MOST_BYTES {
            return Err(over_limit(format!("a section comes to more than {MOST_BYTES} bytes")).at(file.whole()));
        }
        Ok(())
    }

    /// Of `_F01_Skinning`, only the number counts.
    fn shorten_flags(&mut self) {
        let is_in_word = |letter: char| letter.is_ascii_alphanumeric() || letter == '_';
        let pieces = self.text.split_inclusive(|letter| !is_in_word(letter)).map(|piece| match piece.as_bytes() {
            [b'_', b'F', b'0'..=b'9', b'0'..=b'9', b'_', ..] => {
                self.flags.insert(piece[..4].into());
                let after = piece.trim_start_matches(is_in_word);
                format!("{:width$}{after}", &piece[..5], width = (piece.len() - after.len()).min(0xffff)).into()
            }
            _ => std::borrow::Cow::from(piece),
        });
        self.text = pieces.collect();
    }
}
