//! The text of an attribute as a number, truth value or keyword.
//!
//! Each function returns the value that Horde3D would use, and reports text that does not plainly mean that value.

use crate::{Diagnostic, Diagnostics, Place};

/// An attribute, with a place that is worked out only if it is needed.
pub(crate) struct Value<'a, P: Fn() -> Place> {
    pub name: &'a str,
    pub text: &'a str,
    pub place: P,
}

impl<P: Fn() -> Place> Value<'_, P> {
    fn misread(&self, id: &'static str, expected: &str, used: impl std::fmt::Display) -> Diagnostic {
        let message = format!("{}=\"{}\" is not {expected}, so it is read as {used}", self.name, self.text);
        Diagnostic::warning(id, message).at((self.place)())
    }

    /// The number that the text starts with, or 0. It is always finite.
    pub fn number(&self, problems: &mut Diagnostics) -> f32 {
        let (number, rest) = leading_number(self.text);
        let number = number.map(|number| number as f32).filter(|number| number.is_finite());
        let used = number.unwrap_or(0.0);
        // People who write C all day end numbers with an f.
        if number.is_none() || !matches!(rest, "" | "f" | "F") {
            let help = "write it like -1234.5, with a decimal point and no comma, space or unit";
            problems.push(self.misread("bad-number", "a number", used).help(help));
        }
        used
    }

    /// The whole number that the text starts with, or 0, brought into `range`.
    pub fn integer(&self, range: std::ops::RangeInclusive<i64>, problems: &mut Diagnostics) -> i64 {
        let (number, rest) = leading_number(self.text);
        let used = (number.unwrap_or(0.0) as i64).clamp(*range.start(), *range.end());
        if number != Some(used as f64) || !rest.is_empty() {
            let expected = format!("a whole number from {} to {}", range.start(), range.end());
            problems.push(self.misread("bad-number", &expected, used));
        }
        used
    }

    /// `true` or `1`, `false` or `0`, in any case.
    pub fn flag(&self, default: bool, problems: &mut Diagnostics) -> bool {
        let words = [("true", true), ("1", true), ("false", false), ("0", false)];
        find_keyword(self.text, &words).unwrap_or_else(|| {
            problems.push(self.misread("bad-boolean", "true or false", default));
            default
        })
    }

    /// One of `choices`, in any case.
    pub fn keyword<T: Copy>(&self, choices: &[(&str, T)], problems: &mut Diagnostics) -> Option<T> {
        let found = find_keyword(self.text, choices);
        if found.is_none() {
            let message = format!("{} cannot be \"{}\", so it is ignored", self.name, self.text);
            let problem = Diagnostic::warning("unknown-keyword", message).at((self.place)());
            problems.push(offer_keywords(problem, self.text, choices));
        }
        found
    }
}

pub(crate) fn find_keyword<T: Copy>(written: &str, choices: &[(&str, T)]) -> Option<T> {
    choices.iter().find(|(word, _)| word.eq_ignore_ascii_case(written)).map(|(_, value)| *value)
}

/// Helps with the closest of `choices`, or else with all of them.
pub(crate) fn offer_keywords<T>(problem: Diagnostic, written: &str, choices: &[(&str, T)]) -> Diagnostic {
    let words: Vec<&str> = choices.iter().map(|(word, _)| *word).collect();
    problem.help(format!("use one of {}", words.join(", "))).suggest(written, words)
}

/// Splits off the longest start of `text` that is a decimal number.
fn leading_number(text: &str) -> (Option<f64>, &str) {
    let after_any = |at: usize, any: &[char]| at + usize::from(text[at..].starts_with(any));
    let after_digits = |at: usize| at + text[at..].bytes().take_while(u8::is_ascii_digit).count();
    let mantissa = after_digits(after_any(after_digits(after_any(0, &['+', '-'])), &['.']));
    let exponent = after_digits(after_any(after_any(mantissa, &['e', 'E']), &['+', '-']));
    let parsed = [exponent, mantissa].into_iter().find_map(|end| Some((text[..end].parse().ok()?, end)));
    parsed.map_or((None, text), |(number, end)| (Some(number), &text[end..]))
}
