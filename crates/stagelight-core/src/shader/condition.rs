//! A test on flags, as `@if` writes it.

use wesl::syntax::{Attribute, AttributeNode, BinaryOperator, Expression, LiteralExpression};

use super::flags::{Flag, FlagNames, FlagSet};

#[derive(Clone, Debug)]
pub(crate) enum Condition {
    Flag(Flag),
    Not(Box<Self>),
    All(Vec<Self>),
    Any(Vec<Self>),
}

impl Default for Condition {
    fn default() -> Self {
        Self::ALWAYS
    }
}

impl Condition {
    const ALWAYS: Self = Self::All(Vec::new());
    const NEVER: Self = Self::Any(Vec::new());

    /// Text that is no condition never holds.
    pub fn parse(text: &str, names: &mut FlagNames) -> Self {
        text.parse().map_or(Self::NEVER, |test| Self::new(&test, names))
    }

    fn new(test: &Expression, names: &mut FlagNames) -> Self {
        match test {
            Expression::Literal(LiteralExpression::Bool(true)) => Self::ALWAYS,
            Expression::Parenthesized(inner) => Self::new(&inner.expression, names),
            Expression::Unary(not) => Self::Not(Box::new(Self::new(&not.operand, names))),
            Expression::Binary(pair) => {
                let sides = vec![Self::new(&pair.left, names), Self::new(&pair.right, names)];
                if pair.operator == BinaryOperator::ShortCircuitAnd { Self::All(sides) } else { Self::Any(sides) }
            }
            Expression::TypeOrIdentifier(flag) => Self::Flag(names.intern(&flag.ident.name())),
            _ => Self::NEVER,
        }
    }

    pub fn holds(&self, flags: &FlagSet) -> bool {
        match self {
            Self::Flag(flag) => flags.contains(*flag),
            Self::Not(inner) => !inner.holds(flags),
            Self::All(parts) => parts.iter().all(|part| part.holds(flags)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(flags)),
        }
    }

    /// Adds the flags that it tests to `mentions`.
    pub fn mention(&self, mentions: &mut FlagSet) {
        match self {
            Self::Flag(flag) => mentions.set(*flag, true),
            Self::Not(inner) => inner.mention(mentions),
            Self::All(parts) | Self::Any(parts) => {
                for part in parts {
                    part.mention(mentions);
                }
            }
        }
    }
}

/// The tests so far of a chain of `@if`, `@elif` and `@else`.
#[derive(Default)]
pub(super) struct Chain(Vec<Condition>);

impl Chain {
    /// The condition under which the next declaration, which has these attributes, exists.
    pub fn next(&mut self, attributes: &[AttributeNode], names: &mut FlagNames) -> Condition {
        let earlier = std::mem::take(&mut self.0);
        for attribute in attributes {
            let (failed, test) = match attribute.node() {
                Attribute::If(test) => (Vec::new(), Condition::new(test.node(), names)),
                Attribute::Elif(test) => (earlier, Condition::new(test.node(), names)),
                Attribute::Else => (earlier, Condition::ALWAYS),
                _ => continue,
            };
            self.0 = failed.iter().chain([&test]).cloned().collect();
            return Condition::All(vec![Condition::Not(Box::new(Condition::Any(failed))), test]);
        }
        Condition::ALWAYS
    }
}
