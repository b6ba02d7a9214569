//! Constructors and accessors of the pipeline's data.

use std::panic::Location;

use super::{
    Attribute, ClassFilter, Command, CommandKind, Condition, PipelineData, Program, Stage, Target, TargetFormat,
};
use crate::xml::value::Value;
use crate::{Diagnostic, Diagnostics, Place};

/// The line of Rust that called, so that a built pipeline's problems have a place as a file's do.
#[track_caller]
pub(super) fn caller() -> Place {
    let location = Location::caller();
    Place { line: location.line(), column: location.column(), ..Place::file(location.file()) }
}

impl PipelineData {
    /// A pipeline with no targets or stages.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), ..Self::default() }
    }

    /// The target of this name.
    pub fn target(&self, id: &str) -> Option<&Target> {
        self.targets.iter().find(|target| target.id == id)
    }

    /// The same frame with no trace of where it was written, for comparing pipelines.
    #[doc(hidden)]
    pub fn without_origin(mut self) -> Self {
        (self.name, self.sources) = Default::default();
        for target in &mut self.targets {
            target.place = Place::default();
        }
        for stage in &mut self.stages {
            (stage.place, stage.xml) = Default::default();
            for command in &mut stage.commands {
                command.place = Place::default();
                if let CommandKind::Custom { attributes, .. } = &mut command.kind {
                    for attribute in attributes.iter_mut() {
                        attribute.place = Place::default();
                    }
                }
            }
        }
        self
    }
}

impl Target {
    /// A target of the camera's size with these colour buffers and no depth.
    #[track_caller]
    pub fn new(id: impl Into<String>, colors: impl IntoIterator<Item = TargetFormat>) -> Self {
        Self { id: id.into(), colors: colors.into_iter().collect(), scale: 1.0, place: caller(), ..Self::default() }
    }

    /// Adds a depth buffer.
    pub fn depth(self) -> Self {
        Self { depth: true, ..self }
    }

    /// Adds a depth buffer with a stencil.
    pub fn stencil(self) -> Self {
        Self { depth: true, stencil: true, ..self }
    }

    /// Shares the depth buffer of another target of the same size.
    pub fn depth_from(self, target: impl Into<String>) -> Self {
        Self { depth: true, depth_from: Some(target.into()), ..self }
    }

    /// Fixes the size in pixels; 0 keeps the camera's along that axis.
    pub fn size(self, width: u32, height: u32) -> Self {
        Self { size: [width, height], ..self }
    }

    /// Multiplies the size.
    pub fn scale(self, scale: f32) -> Self {
        Self { scale, ..self }
    }

    /// Allows multisampling.
    pub fn max_samples(self, max_samples: u32) -> Self {
        Self { max_samples, ..self }
    }
}

impl Stage {
    /// A stage that is on and has no commands.
    #[track_caller]
    pub fn new(id: impl Into<String>) -> Self {
        Self { id: id.into(), enabled: true, place: caller(), ..Self::default() }
    }
}

impl Command {
    /// A command whose place is the calling line.
    #[track_caller]
    pub fn new(kind: CommandKind) -> Self {
        Self { kind, place: caller() }
    }
}

impl Condition {
    /// Reads a stage's `when`: tests such as `a=x|y b!=z`, separated by spaces.
    #[doc(hidden)]
    pub fn parse_all(text: &str) -> Result<Vec<Self>, Diagnostic> {
        // People put spaces round operators, so only a space between two words separates tests.
        let mut tests: Vec<String> = Vec::new();
        for word in text.split_whitespace() {
            match tests.last_mut() {
                Some(test) if test.ends_with(['=', '|']) || word.starts_with(['=', '|', '!']) => test.push_str(word),
                _ => tests.push(word.into()),
            }
        }
        let refuse = |test: &str| {
            let problem = Diagnostic::error("bad-condition", format!("\"{test}\" is not a test of a setting"));
            problem.help("write key=value, key=a|b or key!=value, with spaces between tests")
        };
        tests.iter().map(|test| Self::parse(test).ok_or_else(|| refuse(test))).collect()
    }

    fn parse(test: &str) -> Option<Self> {
        let (key, values) = test.split_once('=')?;
        let (key, negated) = key.strip_suffix('!').map_or((key, false), |key| (key, true));
        let is_word = |word: &str| !word.is_empty() && !word.contains(['=', '!', '|', ',', ';', '&']);
        let values: Vec<String> = values.split('|').map(String::from).collect();
        (is_word(key) && values.iter().all(|value| is_word(value))).then(|| Self { key: key.into(), values, negated })
    }

    /// Whether it passes while its setting has this value. Case does not matter.
    #[doc(hidden)]
    pub fn passes(&self, value: &str) -> bool {
        self.values.iter().any(|wanted| wanted.eq_ignore_ascii_case(value)) != self.negated
    }
}

impl From<&str> for ClassFilter {
    fn from(filter: &str) -> Self {
        Self(filter.into())
    }
}

impl Program {
    /// A material file.
    pub fn material(path: impl Into<String>) -> Self {
        Self::Material(path.into())
    }

    /// A shader file.
    pub fn shader(path: impl Into<String>) -> Self {
        Self::Shader(path.into())
    }
}

impl Attribute {
    /// An attribute with no place.
    pub fn new(name: impl Into<String>, value: impl Into<String>) -> Self {
        Self { name: name.into(), value: value.into(), place: Place::default() }
    }

    fn typed(&self) -> Value<'_, impl Fn() -> Place> {
        Value { name: &self.name, text: self.value.trim(), place: || self.place.clone() }
    }

    /// The finite number that the value starts with, or 0. Anything but a plain number is warned of.
    pub fn number(&self, problems: &mut Diagnostics) -> f32 {
        self.typed().number(problems)
    }

    /// The value as a whole number, brought into `range` with a warning.
    pub fn integer(&self, range: std::ops::RangeInclusive<i64>, problems: &mut Diagnostics) -> i64 {
        self.typed().integer(range, problems)
    }

    /// `true` or `1`, `false` or `0`, in any case. Anything else is warned of and gives `default`.
    pub fn flag(&self, default: bool, problems: &mut Diagnostics) -> bool {
        self.typed().flag(default, problems)
    }

    /// One of `choices`, in any case. Anything else is warned of, with a suggestion.
    pub fn keyword<T: Copy>(&self, choices: &[(&str, T)], problems: &mut Diagnostics) -> Option<T> {
        self.typed().keyword(choices, problems)
    }
}
