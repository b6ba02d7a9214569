//! Finds the tags in a text, and the attributes in a tag.
//!
//! Horde3D's files are often not well-formed XML, and a conforming parser has to refuse them.

use std::ops::Range;

/// What is wrong with the text at a byte.
pub(super) struct Fault {
    pub at: usize,
    pub message: &'static str,
}

pub(super) enum Token {
    /// `<name`.
    Open { name: Range<usize> },
    /// `</name>`.
    Close { name: Range<usize> },
}

pub(super) enum InTag {
    /// `name="value"`.
    Attribute { name: Range<usize>, value: Range<usize> },
    /// `>`, or `/>` if `closed`.
    End { closed: bool },
}

pub(super) struct Tokens<'a> {
    text: &'a str,
    /// The first byte that has not been read.
    pub at: usize,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, at: 0 }
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn take(&mut self, prefix: &str) -> bool {
        let found = self.rest().starts_with(prefix);
        self.at += if found { prefix.len() } else { 0 };
        found
    }

    fn take_while(&mut self, wanted: impl Fn(char) -> bool) -> Range<usize> {
        let start = self.at;
        self.at += self.rest().find(|c| !wanted(c)).unwrap_or(self.rest().len());
        start..self.at
    }

    fn take_name(&mut self) -> Range<usize> {
        self.take_while(|c| !c.is_whitespace() && !"<>/=\"'".contains(c))
    }

    fn expect(&mut self, prefix: &str, message: &'static str) -> Result<(), Fault> {
        self.take_while(char::is_whitespace);
        if self.take(prefix) { Ok(()) } else { Err(Fault { at: self.at, message }) }
    }

    /// The next tag and the byte where it starts. Text, comments and declarations are passed over.
    pub fn next_tag(&mut self) -> Result<Option<(usize, Token)>, Fault> {
        const SKIPPED: [(&str, &str); 4] = [("<!--", "-->"), ("<![CDATA[", "]]>"), ("<?", "?>"), ("<!", ">")];
        loop {
            let start = self.take_while(|c| c != '<').end;
            if let Some((_, end)) = SKIPPED.iter().find(|(opening, _)| self.take(opening)) {
                let fault = Fault { at: start, message: "this comment or declaration never ends" };
                self.at += self.rest().find(end).ok_or(fault)? + end.len();
            } else if self.take("</") {
                let name = self.take_name();
                self.expect(">", "expected \">\" to end the closing tag")?;
                return Ok(Some((start, Token::Close { name })));
            } else if self.take("<") {
                let name = self.take_name();
                if name.is_empty() {
                    return Err(Fault { at: start, message: "a name must follow \"<\" directly" });
                }
                // Horde3D passes over `<Name="x"/>`. Here the name counts as an attribute too, and is reported.
                if self.rest().starts_with('=') {
                    self.at = name.start;
                }
                return Ok(Some((start, Token::Open { name })));
            } else {
                return Ok(None);
            }
        }
    }

    /// The next part of an opening tag.
    pub fn next_in_tag(&mut self) -> Result<InTag, Fault> {
        self.take_while(char::is_whitespace);
        if let Some(end) = ["/>", ">"].into_iter().find(|end| self.take(end)) {
            return Ok(InTag::End { closed: end == "/>" });
        }
        let name = self.take_name();
        if name.is_empty() {
            let message = match self.rest() {
                "" => "the file ends inside a tag; was it cut short?",
                _ => "expected an attribute, \">\" or \"/>\"; is one of those, or a quote, missing before this?",
            };
            return Err(Fault { at: self.at, message });
        }
        self.expect("=", "expected \"=\" after an attribute's name; is it, or a quote before it, missing?")?;
        let start = self.take_while(char::is_whitespace).end;
        let Some(quote) = ["\"", "'"].into_iter().find(|quote| self.take(quote)) else {
            return Err(Fault { at: start, message: "expected a value in straight quotes" });
        };
        let bytes = self.rest().find(quote).ok_or(Fault { at: start, message: "this value has no closing quote" })?;
        let value = self.at..self.at + bytes;
        self.at = value.end + quote.len();
        Ok(InTag::Attribute { name, value })
    }
}

/// Replaces entities, and keeps each `&` that starts none.
pub(super) fn unescape(written: &str) -> String {
    let mut pieces = written.split('&');
    let mut text = String::from(pieces.next().unwrap_or_default());
    for piece in pieces {
        let entity = piece.split_once(';').and_then(|(name, rest)| Some((entity(name)?, rest)));
        let (character, rest) = entity.unwrap_or(('&', piece));
        text.push(character);
        text.push_str(rest);
    }
    text
}

fn entity(name: &str) -> Option<char> {
    let named = [("amp", '&'), ("lt", '<'), ("gt", '>'), ("quot", '"'), ("apos", '\'')];
    named.into_iter().find(|(known, _)| *known == name).map(|(_, character)| character).or_else(|| {
        let number = name.strip_prefix('#')?;
        let code = number.strip_prefix('x').map_or(number.parse(), |hex| u32::from_str_radix(hex, 16));
        char::from_u32(code.ok()?)
    })
}
