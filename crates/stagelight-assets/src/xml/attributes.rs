//! Typed reading of one element's attributes.

use std::ops::RangeInclusive;

use super::Element;
use super::value::Value;
use crate::{Diagnostic, Diagnostics, Place};

/// Reads an element's attributes, and warns of each value that is not of the type asked for.
pub struct Attributes<'a, 'p> {
    element: Element<'a>,
    problems: &'p mut Diagnostics,
}

impl<'a, 'p> Attributes<'a, 'p> {
    pub(super) fn new(element: Element<'a>, problems: &'p mut Diagnostics) -> Self {
        Self { element, problems }
    }

    fn value<'n>(&self, name: &'n str) -> Option<Value<'n, impl Fn() -> Place + use<'a, 'n>>>
    where
        'a: 'n,
    {
        let element = self.element;
        Some(Value { name, text: element.get(name)?, place: move || element.place_of(name) })
    }

    /// The element that is being read.
    pub fn element(&self) -> Element<'a> {
        self.element
    }

    /// Reports a problem at an attribute, or at the element if that attribute is absent.
    pub fn report(&mut self, name: &str, problem: Diagnostic) {
        self.problems.push(problem.at(self.element.place_of(name)));
    }

    /// Whether all of these are given. If not, the warning ends with `consequence`, such as "it is ignored".
    pub fn require(&mut self, names: &[&str], consequence: &str) -> bool {
        let missing: Vec<&str> = names.iter().copied().filter(|name| self.element.get(name).is_none()).collect();
        if let Some(first) = missing.first() {
            let message = format!("<{}> has no {}, so {consequence}", self.element.name(), missing.join(" or "));
            self.report(first, Diagnostic::warning("missing-attribute", message).help(format!("add {first}=\"...\"")));
        }
        missing.is_empty()
    }

    /// The text, which is empty if the attribute is absent.
    pub fn text(&self, name: &str) -> &'a str {
        self.element.get(name).unwrap_or_default()
    }

    /// A content path, with forward slashes. `None` if it is absent or empty.
    pub fn path(&self, name: &str) -> Option<String> {
        self.element.get(name).filter(|path| !path.is_empty()).map(|path| path.replace('\\', "/"))
    }

    /// A finite number. As in Horde3D, text counts for the number that it starts with, or else for 0.
    pub fn number(&mut self, name: &str, default: f32) -> f32 {
        self.value(name).map_or(default, |value| value.number(self.problems))
    }

    /// Several numbers with one default, such as the components of a vector.
    pub fn numbers<const N: usize>(&mut self, names: [&str; N], default: f32) -> [f32; N] {
        names.map(|name| self.number(name, default))
    }

    /// A whole number, brought into `range`.
    pub fn integer(&mut self, name: &str, default: i64, range: RangeInclusive<i64>) -> i64 {
        self.value(name).map_or(default, |value| value.integer(range, self.problems))
    }

    /// A whole number from 0 to `most`.
    pub fn count(&mut self, name: &str, default: u32, most: u32) -> u32 {
        self.integer(name, default.into(), 0..=most.into()) as u32
    }

    /// `true` or `1`, `false` or `0`, in any case.
    pub fn flag(&mut self, name: &str, default: bool) -> bool {
        self.value(name).map_or(default, |value| value.flag(default, self.problems))
    }

    /// One of `choices`, in any case. `None` if it is absent, empty or unknown.
    pub fn keyword<T: Copy>(&mut self, name: &str, choices: &[(&str, T)]) -> Option<T> {
        self.value(name).filter(|value| !value.text.is_empty())?.keyword(choices, self.problems)
    }
}
