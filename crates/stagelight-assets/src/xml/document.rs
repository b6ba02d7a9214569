//! A parsed file and its elements.

use std::ops::Range;
use std::sync::Arc;

use super::Attributes;
use crate::diagnostic::Cursor;
use crate::{Diagnostic, Diagnostics, Place};

/// The highest `version` that a root element may state.
pub const FORMAT_VERSION: u32 = 1;

/// Bytes between the stored cursors, which bounds the cost of finding a place however long the lines are.
const CURSOR_SPACING: usize = 256;

/// A parsed XML file with one root element.
#[derive(Debug)]
pub struct Document {
    pub(super) source: Source,
    /// In the order of their opening tags, so that each is followed by all of its descendants.
    pub(super) elements: Vec<ElementData>,
}

#[derive(Debug)]
pub(super) struct Source {
    name: Arc<str>,
    pub text: String,
    cursors: Vec<Cursor>,
}

#[derive(Debug)]
pub(super) struct ElementData {
    pub name: Range<usize>,
    pub opening_tag: Range<usize>,
    /// The byte after the closing tag.
    pub end: usize,
    /// The index of the first element that is not inside this one.
    pub next: usize,
    pub attributes: Vec<AttributeData>,
}

#[derive(Debug)]
pub(super) struct AttributeData {
    pub name: Range<usize>,
    /// The byte after the closing quote.
    pub end: usize,
    pub value: String,
}

impl Source {
    pub fn new(name: Arc<str>, text: String) -> Self {
        let mut cursors = vec![Cursor::START];
        for block in 0..text.len() / CURSOR_SPACING {
            cursors.push(cursors[block].advanced(&text, block * CURSOR_SPACING..(block + 1) * CURSOR_SPACING));
        }
        Self { name, text, cursors }
    }

    pub fn place(&self, span: Range<usize>) -> Place {
        let start = self.text.floor_char_boundary(span.start);
        let block = start / CURSOR_SPACING;
        let cursor = self.cursors[block].advanced(&self.text, block * CURSOR_SPACING..start);
        Place::at_cursor(self.name.clone(), &self.text, span, cursor)
    }
}

impl Document {
    /// The outermost element.
    pub fn root(&self) -> Element<'_> {
        Element { document: self, index: 0 }
    }

    /// The outermost element, if it has this name.
    pub fn root_named(&self, name: &str) -> Result<Element<'_>, Diagnostic> {
        let root = self.root();
        if root.name() == name {
            return Ok(root);
        }
        let message = format!("expected a file that starts with <{name}>, but this one starts with <{}>", root.name());
        Err(Diagnostic::error("wrong-root", message).at(root.place()).suggest(root.name(), [name]))
    }
}

/// One element of a [`Document`].
#[derive(Clone, Copy)]
pub struct Element<'a> {
    document: &'a Document,
    index: usize,
}

impl<'a> Element<'a> {
    fn data(self) -> &'a ElementData {
        &self.document.elements[self.index]
    }

    fn text(self, span: Range<usize>) -> &'a str {
        &self.document.source.text[span]
    }

    fn attribute(self, name: &str) -> Option<&'a AttributeData> {
        self.data().attributes.iter().find(|attribute| self.text(attribute.name.clone()) == name)
    }

    /// The name in its tag.
    pub fn name(self) -> &'a str {
        self.text(self.data().name.clone())
    }

    /// Where its opening tag is.
    pub fn place(self) -> Place {
        self.document.source.place(self.data().opening_tag.clone())
    }

    /// All of it, as written.
    pub fn xml(self) -> &'a str {
        self.text(self.data().opening_tag.start..self.data().end)
    }

    /// The elements directly inside it.
    pub fn children(self) -> impl Iterator<Item = Element<'a>> {
        let inside = move |index: usize| (index < self.data().next).then_some(Element { index, ..self });
        std::iter::successors(inside(self.index + 1), move |child| inside(child.data().next))
    }

    /// The name and value of each attribute, in order.
    pub fn pairs(self) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.data().attributes.iter().map(move |attribute| (self.text(attribute.name.clone()), &*attribute.value))
    }

    /// An attribute's value, without the spaces around it.
    pub fn get(self, name: &str) -> Option<&'a str> {
        self.attribute(name).map(|attribute| &*attribute.value)
    }

    /// Where an attribute is, or the element if it has no such attribute.
    pub fn place_of(self, name: &str) -> Place {
        match self.attribute(name) {
            Some(attribute) => self.document.source.place(attribute.name.start..attribute.end),
            None => self.place(),
        }
    }

    /// Warns of each attribute that is not among `known`, and starts reading those that are.
    pub fn attributes<'p>(self, known: &[&str], problems: &'p mut Diagnostics) -> Attributes<'a, 'p> {
        let is_markup = |name: &str| {
            name.starts_with("xmlns") || name.starts_with("xsi:") || (self.index == 0 && name == "version")
        };
        for (name, _) in self.pairs().filter(|(name, _)| !known.contains(name) && !is_markup(name)) {
            let message = format!("<{}> has no attribute \"{name}\", so it is ignored", self.name());
            let help = if known.is_empty() { "it takes none".into() } else { format!("it takes {}", known.join(", ")) };
            let problem = Diagnostic::warning("unknown-attribute", message).at(self.place_of(name)).help(help);
            problems.push(problem.suggest(name, known.iter().copied()));
        }
        Attributes::new(self, problems)
    }

    /// The warning for an element that stands where only the `expected` ones can.
    pub fn unexpected(self, expected: &[&str]) -> Diagnostic {
        let message = format!("<{}> has no meaning here, so it is ignored with all that it holds", self.name());
        let help = match expected {
            [] => "the element around it holds no others; should that one end with \"/>\"?".into(),
            _ => format!("expected one of {}", expected.join(", ")),
        };
        let problem = Diagnostic::warning("unknown-element", message).at(self.place()).help(help);
        problem.suggest(self.name(), expected.iter().copied())
    }

    /// Warns of any element inside this one.
    pub fn expect_no_children(self, problems: &mut Diagnostics) {
        problems.extend(self.children().map(|child| child.unexpected(&[])));
    }

    /// Like [`Self::attributes`], with the known ones taken from a format's table of elements.
    pub(crate) fn attributes_in<'p>(
        self,
        table: &[(&str, &[&str])],
        problems: &'p mut Diagnostics,
    ) -> Attributes<'a, 'p> {
        let known = table.iter().find(|(name, _)| *name == self.name());
        self.attributes(known.map_or(&[], |(_, attributes)| attributes), problems)
    }
}
