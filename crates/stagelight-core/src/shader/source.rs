//! One shader file: its text, and what our own attributes in it declare.

use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use glam::Vec4;
use rustc_hash::FxHashMap;
use stagelight_assets::{Diagnostic, Filter, Place, Sampler, Wrap};
use wesl::syntax::{Attribute, AttributeNode, GlobalDeclaration, TranslationUnit};

use super::condition::{Chain, Condition};
use super::flags::{FlagNames, FlagSet};
use super::nesting::{too_ambiguous, too_deep};
use super::state::{RenderState, STATE_ATTRIBUTES, choose, number};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stage {
    Vertex,
    Fragment,
    Compute,
}

#[derive(Clone, Debug, Default)]
pub(super) struct Function {
    pub name: String,
    pub guard: Condition,
    pub stage: Option<Stage>,
    pub contexts: Vec<String>,
    /// `@omit`: contexts that the shader does not have while this function does.
    pub omitted: Vec<String>,
    /// `@flags`: those that are set while this context is linked.
    pub flags: Vec<String>,
    pub state: RenderState,
    /// `@vertex_stage`: the vertex entry point that goes with this fragment one.
    pub vertex: Option<String>,
}

/// What attributes say about a texture.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct TextureHints {
    /// The colour that stands in when nothing is bound.
    pub default: Option<Vec4>,
    pub srgb: bool,
    pub sampler: Option<Sampler>,
    /// `@expendable`: past the binding budget, the material does without it. The highest goes first.
    pub expendable: Option<u32>,
    /// `@expected`: a pipeline that binds other names, and not this one, gets a warning.
    pub expected: bool,
    /// The content path of an image that stands in, before the colour does.
    pub image: Option<String>,
}

#[derive(Debug, Default)]
pub(crate) struct SourceModule {
    /// For messages.
    pub name: Arc<str>,
    /// The file on disk, if there is one.
    pub file: Option<PathBuf>,
    pub text: String,
    /// Every flag that the file could test.
    pub(super) mentions: FlagSet,
    pub(super) functions: Vec<Function>,
    pub(super) textures: FxHashMap<String, TextureHints>,
    /// By struct and member.
    pub(super) defaults: FxHashMap<(String, String), Vec4>,
    /// Each member of each struct, with the condition under which it exists.
    pub(super) members: Vec<(String, Condition)>,
    /// The names of its variables and struct members.
    pub parameters: Vec<String>,
    /// The names that variables are bound by, where those are not their identifiers.
    pub(super) names: FxHashMap<String, String>,
}

impl SourceModule {
    pub fn read(
        name: Arc<str>,
        file: Option<PathBuf>,
        text: String,
        flags: &mut FlagNames,
    ) -> Result<Self, Diagnostic> {
        let mut module = Self { name, file, text, ..Self::default() };
        module.check_nesting()?;
        let mut chain = Chain::default();
        for declaration in &module.parse()?.global_declarations {
            module.note(declaration.node(), &mut chain, flags)?;
        }
        for test in module.text.split('@').filter(|rest| rest.starts_with("if") || rest.starts_with("elif")) {
            let mut depth = 0;
            let closed = test.find(|letter| {
                depth += i32::from(letter == '(') - i32::from(letter == ')');
                letter == ')' && depth == 0
            });
            let words = test[..closed.unwrap_or(0)].split(|letter: char| !letter.is_alphanumeric() && letter != '_');
            for word in words.skip(1).filter(|word| !word.is_empty()) {
                module.mentions.set(flags.intern(word), true);
            }
        }
        Ok(module)
    }

    /// Stands for a file in another language, of which only this much is known until a variant is translated.
    pub fn outline(name: Arc<str>, file: Option<PathBuf>, contexts: Vec<String>, parameters: Vec<String>) -> Self {
        let functions = vec![Function { stage: Some(Stage::Vertex), contexts, ..Function::default() }];
        Self { name, file, functions, parameters, ..Self::default() }
    }

    pub fn place(&self, span: Range<usize>) -> Place {
        Place::in_text(self.name.clone(), &self.text, span)
    }

    /// A fresh syntax tree with our own attributes removed. Linking renames a tree's identifiers, so none is kept.
    pub(super) fn syntax(&self) -> Result<TranslationUnit, Diagnostic> {
        let strip = |attributes: &mut Vec<AttributeNode>| {
            attributes.retain(|attribute| {
                !matches!(attribute.node(), Attribute::Custom(_) | Attribute::Group(_) | Attribute::Binding(_))
            });
        };
        let mut syntax = self.parse()?;
        for declaration in &mut syntax.global_declarations {
            match declaration.node_mut() {
                GlobalDeclaration::Declaration(variable) => strip(&mut variable.attributes),
                GlobalDeclaration::Function(function) => strip(&mut function.attributes),
                GlobalDeclaration::Struct(record) => {
                    for member in record.members.iter_mut() {
                        strip(&mut member.node_mut().attributes);
                    }
                }
                _ => {}
            }
        }
        Ok(syntax)
    }

    /// The function of this name that is no entry point, if it has one under these flags.
    pub(super) fn function(&self, name: &str, flags: &FlagSet) -> Option<&Function> {
        self.functions
            .iter()
            .find(|function| function.name == name && function.stage.is_none() && function.guard.holds(flags))
    }

    /// Whether any of its contexts, under any flags, places vertices itself.
    pub(super) fn has_vertex_stage(&self) -> bool {
        self.functions.iter().any(|function| function.stage == Some(Stage::Vertex) || function.vertex.is_some())
    }

    fn parse(&self) -> Result<TranslationUnit, Diagnostic> {
        self.text.parse::<TranslationUnit>().map_err(|error| {
            Diagnostic::error("shader-syntax", error.error.to_string()).at(self.place(error.span.range()))
        })
    }

    fn check_nesting(&self) -> Result<(), Diagnostic> {
        too_deep(&self.text)
            .or_else(|| too_ambiguous(&self.text))
            .map_or(Ok(()), |(at, message)| Err(Diagnostic::error("shader-syntax", message).at(self.place(at..at + 1))))
    }

    fn note(
        &mut self,
        declaration: &GlobalDeclaration,
        chain: &mut Chain,
        flags: &mut FlagNames,
    ) -> Result<(), Diagnostic> {
        match declaration {
            GlobalDeclaration::Function(function) => {
                let guard = chain.next(&function.attributes, flags);
                let noted = self.read_function(function.ident.to_string(), &function.attributes, guard)?;
                self.functions.push(noted);
            }
            GlobalDeclaration::Declaration(variable) => {
                chain.next(&variable.attributes, flags);
                let hints = self.read_hints(&variable.attributes)?;
                let name = variable.ident.to_string();
                if hints != TextureHints::default() {
                    self.textures.insert(name.clone(), hints);
                }
                self.parameters.push(name);
            }
            GlobalDeclaration::Struct(record) => {
                chain.next(&record.attributes, flags);
                let mut members = Chain::default();
                for member in &record.members {
                    self.members.push((record.ident.to_string(), members.next(&member.attributes, flags)));
                    if let Some(default) = self.read_hints(&member.attributes)?.default {
                        self.defaults.insert((record.ident.to_string(), member.ident.to_string()), default);
                    }
                    self.parameters.push(member.ident.to_string());
                }
            }
            _ => {}
        }
        Ok(())
    }

    fn read_function(
        &self,
        name: String,
        attributes: &[AttributeNode],
        guard: Condition,
    ) -> Result<Function, Diagnostic> {
        let stage = attributes.iter().find_map(|attribute| match attribute.node() {
            Attribute::Vertex => Some(Stage::Vertex),
            Attribute::Fragment => Some(Stage::Fragment),
            Attribute::Compute => Some(Stage::Compute),
            _ => None,
        });
        let mut function = Function { name, guard, stage, ..Function::default() };
        let known = [STATE_ATTRIBUTES, &["context", "flags", "omit", "vertex_stage"]].concat();
        self.each_attribute(attributes, &known, |name, arguments| {
            match name {
                "omit" => function.omitted.extend_from_slice(arguments),
                _ if stage.is_none() => {
                    let message = format!("@{name} belongs on a @fragment, @vertex or @compute function");
                    return Err(Diagnostic::error("bad-shader-attribute", message));
                }
                "context" => function.contexts.extend_from_slice(arguments),
                "flags" => function.flags.extend_from_slice(arguments),
                "vertex_stage" => function.vertex = arguments.first().cloned(),
                _ => function.state.apply(name, arguments)?,
            }
            Ok(())
        })?;
        Ok(function)
    }

    fn read_hints(&self, attributes: &[AttributeNode]) -> Result<TextureHints, Diagnostic> {
        let mut hints = TextureHints::default();
        let known = ["initial", "srgb", "wrap", "filtering", "expendable", "expected"];
        self.each_attribute(attributes, &known, |name, arguments| {
            let word = arguments.first().map_or("", String::as_str);
            match name {
                "srgb" => hints.srgb = true,
                "expected" => hints.expected = true,
                "expendable" => hints.expendable = Some(number(name, word)? as u32),
                "wrap" => {
                    let wraps = [("repeat", Wrap::Repeat), ("clamp", Wrap::Clamp), ("mirror", Wrap::Mirror)];
                    hints.sampler.get_or_insert_default().wrap = [choose(name, word, &wraps)?; 2];
                }
                "filtering" => {
                    let linear = Filter::Linear;
                    let filters = [
                        ("nearest", (Filter::Nearest, None)),
                        ("bilinear", (linear, None)),
                        ("nearest_mipmapped", (Filter::Nearest, Some(Filter::Nearest))),
                        ("bilinear_mipmapped", (linear, Some(Filter::Nearest))),
                        ("trilinear", (linear, Some(linear))),
                    ];
                    let sampler = hints.sampler.get_or_insert_default();
                    (sampler.minify, sampler.mips) = choose(name, word, &filters)?;
                    sampler.magnify = sampler.minify;
                }
                _ => {
                    let numbers = arguments.iter().map(|word| number(name, word)).collect::<Result<Vec<_>, _>>()?;
                    let rest = if let [only] = numbers[..] { only } else { 0.0 };
                    hints.default = Some(Vec4::from_array(std::array::from_fn(|at| *numbers.get(at).unwrap_or(&rest))));
                }
            }
            Ok(())
        })?;
        Ok(hints)
    }

    fn each_attribute(
        &self,
        attributes: &[AttributeNode],
        known: &[&str],
        mut apply: impl FnMut(&str, &[String]) -> Result<(), Diagnostic>,
    ) -> Result<(), Diagnostic> {
        for attribute in attributes {
            let Attribute::Custom(custom) = attribute.node() else { continue };
            let arguments: Vec<String> = custom.arguments.iter().flatten().map(ToString::to_string).collect();
            let applied = if known.contains(&custom.name.as_str()) {
                apply(&custom.name, &arguments)
            } else {
                let message = format!("there is no attribute @{} here", custom.name);
                Err(Diagnostic::error("bad-shader-attribute", message).suggest(&custom.name, known.iter().copied()))
            };
            applied.map_err(|problem| problem.at(self.place(attribute.span().range())))?;
        }
        Ok(())
    }
}
