//! Problems with input: each has an id, a place and a remedy.

use std::fmt;
use std::ops::Range;
use std::sync::Arc;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

/// Whether the input can still be used.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Severity {
    /// It can.
    Warning,
    /// It cannot.
    Error,
}

/// A file, or a stretch of one line in it.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Place {
    /// The file's name as shown to the user.
    pub file: Arc<str>,
    /// From 1; 0 means the whole file.
    pub line: u32,
    /// From 1, in characters.
    pub column: u32,
    /// The text of the line, cut to a readable length.
    pub excerpt: Arc<str>,
    /// The bytes of `excerpt` to underline.
    pub marked: Range<usize>,
}

impl Place {
    /// A whole file.
    pub fn file(name: impl Into<Arc<str>>) -> Self {
        Self { file: name.into(), ..Self::default() }
    }

    /// The bytes `span` of `text`, which is the content of the file `name`.
    pub fn in_text(name: impl Into<Arc<str>>, text: &str, span: Range<usize>) -> Self {
        let start = text.floor_char_boundary(span.start);
        Self::at_cursor(name.into(), text, span, Cursor::START.advanced(text, 0..start))
    }

    /// Like [`Self::in_text`], for a caller that already knows the line and column at which `span` starts.
    pub(crate) fn at_cursor(file: Arc<str>, text: &str, span: Range<usize>, cursor: Cursor) -> Self {
        const CONTEXT_BYTES: usize = 160;
        let start = text.floor_char_boundary(span.start);
        let before = &text[text.ceil_char_boundary(start.saturating_sub(CONTEXT_BYTES))..start];
        let after = &text[start..text.floor_char_boundary(start + CONTEXT_BYTES)];
        let before = before.rsplit(['\r', '\n']).next().unwrap_or_default();
        let after = after.split(['\r', '\n']).next().unwrap_or_default();
        let marked_bytes = after.floor_char_boundary(span.end.saturating_sub(start));
        Self {
            file,
            line: cursor.line,
            column: cursor.column,
            excerpt: text[start - before.len()..start + after.len()].into(),
            marked: before.len()..before.len() + marked_bytes,
        }
    }
}

/// A line and a column, both from 1.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Cursor {
    line: u32,
    column: u32,
}

impl Cursor {
    pub(crate) const START: Self = Self { line: 1, column: 1 };

    /// Moves over the bytes `span` of `text`. A line ends with LF, CRLF or a lone CR.
    pub(crate) fn advanced(self, text: &str, span: Range<usize>) -> Self {
        let bytes = text.as_bytes();
        span.fold(self, |cursor, at| match bytes[at] {
            b'\r' if bytes.get(at + 1) == Some(&b'\n') => cursor,
            b'\r' | b'\n' => Self { line: cursor.line.saturating_add(1), column: 1 },
            _ if text.is_char_boundary(at) => Self { column: cursor.column.saturating_add(1), ..cursor },
            _ => cursor,
        })
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            0 => write!(f, "{}", self.file),
            line => write!(f, "{}:{line}:{}", self.file, self.column),
        }
    }
}

/// One problem.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether the input can still be used.
    pub severity: Severity,
    /// Names the kind of problem, such as `unknown-target`. Ids last; wording may change.
    pub id: &'static str,
    /// What is wrong.
    pub message: String,
    /// Where.
    pub place: Option<Box<Place>>,
    /// What to do about it.
    pub help: Option<String>,
}

impl Diagnostic {
    /// A problem that makes the input unusable.
    pub fn error(id: &'static str, message: impl Into<String>) -> Self {
        Self { severity: Severity::Error, id, message: message.into(), place: None, help: None }
    }

    /// A problem that the input survives.
    pub fn warning(id: &'static str, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(id, message) }
    }

    /// Says where it is.
    pub fn at(mut self, place: Place) -> Self {
        self.place = Some(Box::new(place));
        self
    }

    /// Says what to do about it.
    pub fn help(mut self, help: impl Into<String>) -> Self {
        self.help = Some(help.into());
        self
    }

    /// Suggests the candidate closest to a misspelt name, if any is close.
    pub fn suggest<'a>(self, written: &str, candidates: impl IntoIterator<Item = &'a str>) -> Self {
        match closest(written, candidates) {
            Some(name) => self.help(format!("did you mean \"{name}\"?")),
            None => self,
        }
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let level = if self.severity == Severity::Error { Level::ERROR } else { Level::WARNING };
        let mut group = Group::with_title(level.primary_title(&self.message).id(self.id));
        if let Some(place) = &self.place {
            // The place is its own element because a snippet would count columns from the start of the excerpt.
            group = group.element(Origin::path(place.to_string()));
            if !place.excerpt.is_empty() && place.excerpt.get(place.marked.clone()).is_some() {
                let mark = AnnotationKind::Primary.span(place.marked.clone());
                let snippet = Snippet::source(&*place.excerpt).line_start(place.line as usize);
                group = group.element(snippet.annotation(mark));
            }
        }
        let group = group.elements(self.help.iter().map(|help| Level::HELP.message(help)));
        let text = Renderer::plain().render(&[group]);
        // A snippet with no path of its own gets an empty heading.
        f.write_str(&text.lines().filter(|line| line.trim() != ":::").collect::<Vec<_>>().join("\n"))
    }
}

impl std::error::Error for Diagnostic {}

/// Every problem found in one job. Readers add warnings to one as they go, and fail with one that holds the errors.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Diagnostics(Vec<Diagnostic>);

impl Diagnostics {
    /// How many problems of one kind are kept. A note with the id `too-many-problems` stands for the rest.
    pub const MOST_OF_A_KIND: usize = 100;

    /// Adds a problem, unless the same one, or a flood of its kind, is already here.
    pub fn push(&mut self, mut diagnostic: Diagnostic) {
        if self.0.contains(&diagnostic) {
            return;
        }
        let alike = self.0.iter().filter(|known| (known.id, known.severity) == (diagnostic.id, diagnostic.severity));
        if alike.count() >= Self::MOST_OF_A_KIND {
            let message = format!("only the first {} of kind {} are shown", Self::MOST_OF_A_KIND, diagnostic.id);
            diagnostic =
                Diagnostic { severity: diagnostic.severity, ..Diagnostic::error("too-many-problems", message) };
            if self.0.contains(&diagnostic) {
                return;
            }
        }
        self.0.push(diagnostic);
    }

    /// Moves the warnings to `warnings`, and fails with the errors if there are any.
    pub(crate) fn into_result(self, warnings: &mut Self) -> Result<(), Self> {
        let (errors, rest): (Vec<_>, Vec<_>) = self.into_iter().partition(|one| one.severity == Severity::Error);
        warnings.extend(rest);
        if errors.is_empty() { Ok(()) } else { Err(Self(errors)) }
    }

    /// Whether any of them is an error.
    pub fn has_errors(&self) -> bool {
        self.0.iter().any(|diagnostic| diagnostic.severity == Severity::Error)
    }

    /// Whether any of them has this id.
    pub fn has(&self, id: &str) -> bool {
        self.0.iter().any(|diagnostic| diagnostic.id == id)
    }
}

impl std::ops::Deref for Diagnostics {
    type Target = [Diagnostic];

    fn deref(&self) -> &[Diagnostic] {
        &self.0
    }
}

impl From<Diagnostic> for Diagnostics {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}

impl Extend<Diagnostic> for Diagnostics {
    fn extend<T: IntoIterator<Item = Diagnostic>>(&mut self, diagnostics: T) {
        for diagnostic in diagnostics {
            self.push(diagnostic);
        }
    }
}

impl IntoIterator for Diagnostics {
    type Item = Diagnostic;
    type IntoIter = std::vec::IntoIter<Diagnostic>;

    fn into_iter(self) -> Self::IntoIter {
        self.0.into_iter()
    }
}

impl fmt::Display for Diagnostics {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let texts: Vec<String> = self.0.iter().map(Diagnostic::to_string).collect();
        f.write_str(&texts.join("\n\n"))
    }
}

impl std::error::Error for Diagnostics {}

/// The candidate that `written` is most likely a misspelling of.
pub fn closest<'a>(written: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    // Comparing takes time in the square of the length, and nobody mistypes a name this long.
    const LONGEST: usize = 256;
    if written.len() > LONGEST {
        return None;
    }
    let written = written.to_lowercase();
    let likeness = |name: &str| strsim::normalized_damerau_levenshtein(&written, &name.to_lowercase());
    let scored = candidates.into_iter().filter(|name| name.len() <= LONGEST).map(|name| (likeness(name), name));
    scored.filter(|(score, _)| *score >= 0.55).max_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, name)| name)
}
