//! Bytes to a [`Document`]. There is no recursion, so no depth of nesting can overflow the stack.

use std::ops::Range;

use super::document::{AttributeData, ElementData, Source};
use super::tokens::{Fault, InTag, Token, Tokens, unescape};
use super::{Document, FORMAT_VERSION};
use crate::{Diagnostic, Diagnostics, Limits, Located};

/// Far above any real element, and low enough that searching an element's attributes stays cheap.
const MOST_ATTRIBUTES: usize = 256;

impl Document {
    /// Parses a file in UTF-8, or in UTF-16 with a byte order mark. Only warnings go to `problems`.
    pub fn parse(file: &Located, limits: &Limits, problems: &mut Diagnostics) -> Result<Self, Diagnostic> {
        let (text, _, _) = encoding_rs::UTF_8.decode(&file.bytes);
        let source = Source::new(file.name.clone(), text.into_owned());
        let elements = Parser { source: &source, limits, problems, elements: Vec::new(), open: Vec::new() }.run()?;
        let document = Self { source, elements };
        document.check_version()?;
        Ok(document)
    }

    fn check_version(&self) -> Result<(), Diagnostic> {
        let Some(version) = self.root().get("version") else { return Ok(()) };
        if version.parse::<f32>().is_ok_and(|version| version <= FORMAT_VERSION as f32) {
            return Ok(());
        }
        let message = format!("this file is version \"{version}\", and this Stagelight reads up to {FORMAT_VERSION}");
        let problem = Diagnostic::error("unsupported-version", message).at(self.root().place_of("version"));
        Err(problem.help("use a newer Stagelight"))
    }
}

struct Parser<'a> {
    source: &'a Source,
    limits: &'a Limits,
    problems: &'a mut Diagnostics,
    elements: Vec<ElementData>,
    /// The elements that have not been closed yet, outermost first.
    open: Vec<usize>,
}

impl Parser<'_> {
    fn run(mut self) -> Result<Vec<ElementData>, Diagnostic> {
        let text = self.source.text.as_str();
        let mut tokens = Tokens::new(text);
        while let Some((start, token)) = tokens.next_tag().map_err(|fault| self.faulty(fault))? {
            match token {
                Token::Open { name } if self.open.is_empty() && !self.elements.is_empty() => {
                    let message = "a file has one outermost element, so all from here on is ignored";
                    self.problems.push(Diagnostic::warning("second-root", message).at(self.source.place(name)));
                    break;
                }
                Token::Open { name } => self.open_element(start, name, &mut tokens)?,
                Token::Close { name } => self.close_element(start..tokens.at, &text[name])?,
            }
        }
        if let Some(element) = self.open.last().map(|&index| &self.elements[index]) {
            let name = &text[element.name.clone()];
            let problem = self.malformed(format!("<{name}> is never closed"), element.opening_tag.clone());
            return Err(problem.help(format!("add </{name}>; was the file cut short?")));
        }
        if self.elements.is_empty() {
            return Err(self.malformed("the file holds no XML element", 0..0));
        }
        Ok(self.elements)
    }

    fn malformed(&self, message: impl Into<String>, span: Range<usize>) -> Diagnostic {
        Diagnostic::error("bad-xml", message).at(self.source.place(span))
    }

    fn faulty(&self, fault: Fault) -> Diagnostic {
        self.malformed(fault.message, fault.at..fault.at + 1)
    }

    fn past_limit(&self, what: String, span: Range<usize>) -> Diagnostic {
        Diagnostic::error("over-limit", what).at(self.source.place(span))
    }

    fn open_element(&mut self, start: usize, name: Range<usize>, tokens: &mut Tokens) -> Result<(), Diagnostic> {
        if self.open.len() >= self.limits.nesting {
            let problem = self.past_limit(format!("elements nest more than {} deep", self.limits.nesting), name);
            return Err(problem.help("close each element, or raise Limits::nesting"));
        }
        if self.elements.len() >= self.limits.nodes {
            let problem = self.past_limit(format!("the file has more than {} elements", self.limits.nodes), name);
            return Err(problem.help("split the file, or raise Limits::nodes"));
        }
        let (attributes, closed) = self.read_attributes(tokens)?;
        let index = self.elements.len();
        self.open.extend((!closed).then_some(index));
        self.elements.push(ElementData {
            name,
            opening_tag: start..tokens.at,
            end: tokens.at,
            next: index + 1,
            attributes,
        });
        Ok(())
    }

    fn close_element(&mut self, tag: Range<usize>, name: &str) -> Result<(), Diagnostic> {
        let Some(index) = self.open.pop() else {
            return Err(self.malformed(format!("</{name}> closes nothing"), tag));
        };
        let opened = &self.source.text[self.elements[index].name.clone()];
        if opened != name {
            let line = self.source.place(self.elements[index].opening_tag.clone()).line;
            let problem = self.malformed(format!("found </{name}> while <{opened}> of line {line} is still open"), tag);
            return Err(problem.help(format!("add </{opened}>, or end that tag with \"/>\"")));
        }
        (self.elements[index].end, self.elements[index].next) = (tag.end, self.elements.len());
        Ok(())
    }

    /// The rest of an opening tag, and whether it closes its element too.
    fn read_attributes(&mut self, tokens: &mut Tokens) -> Result<(Vec<AttributeData>, bool), Diagnostic> {
        let text = self.source.text.as_str();
        let mut attributes: Vec<AttributeData> = Vec::new();
        loop {
            let (name, value) = match tokens.next_in_tag().map_err(|fault| self.faulty(fault))? {
                InTag::Attribute { name, value } => (name, value),
                InTag::End { closed } => return Ok((attributes, closed)),
            };
            let whole = name.start..value.end + 1;
            if attributes.len() >= MOST_ATTRIBUTES {
                return Err(self.past_limit(format!("an element has more than {MOST_ATTRIBUTES} attributes"), whole));
            }
            if attributes.iter().any(|earlier| text[earlier.name.clone()] == text[name.clone()]) {
                let message = format!("\"{}\" is given twice, and the first one counts", &text[name]);
                self.problems.push(Diagnostic::warning("repeated-attribute", message).at(self.source.place(whole)));
            } else {
                attributes.push(AttributeData { name, end: whole.end, value: unescape(text[value].trim()) });
            }
        }
    }
}
