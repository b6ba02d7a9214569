//! Turns a stage's tokens into GLSL 450 that has no interface: uniforms, attributes, varyings and outputs all become
//! plain globals, and the engine's arrays become calls.

use std::ops::Range;

use rustc_hash::{FxHashMap, FxHashSet};

use super::engine::ARRAYS;
use super::idioms;
use super::prelude::{self, OURS, SAMPLER_TYPES, VARIABLES};
use super::tokens::{self, Token, after_brackets, split};

/// Of `gl_FragData` and `gl_TexCoord`.
const LONGEST_BUILT_IN: usize = 8;

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Storage {
    #[default]
    Plain,
    Uniform,
    In,
    Out,
}

#[derive(Clone, Default)]
pub(super) struct Qualifiers {
    pub storage: Storage,
    pub location: Option<usize>,
    pub is_flat: bool,
    pub is_linear: bool,
    pub is_centroid: bool,
}

pub(super) struct Declared {
    /// Before it was renamed.
    pub name: Token,
    pub qualifiers: Qualifiers,
    /// Whether it is the instance of an interface block, whose members count one by one.
    pub is_block: bool,
}

#[derive(Default)]
pub(super) struct Rewritten {
    pub text: String,
    pub declared: Vec<Declared>,
    /// For each of the author's tokens, where it starts in the text, and its own bytes.
    origins: Vec<(usize, Range<usize>)>,
    is_vertex: bool,
    /// The statements that give the globals so far their first values.
    initialisers: Vec<Token>,
}

/// Whether it starts as a function's prototype or definition does.
fn function_name(item: &[Token]) -> Option<&Token> {
    let open = item.iter().position(|token| matches!(&*token.text, "(" | "=" | "{")).filter(|at| *at > 1)?;
    (item[open] == *"(" && item[open - 1] != *"layout").then(|| &item[open - 1])
}

/// Declarations and functions.
fn items(tokens: &[Token]) -> Vec<&[Token]> {
    split(tokens, |item| match item {
        [.., last] if last == "}" => function_name(item).is_some(),
        _ => item.last().is_some_and(|last| last == ";"),
    })
}

/// naga wants a function to be whole before its callers are.
fn callees_first<'a>(functions: &[&'a [Token]]) -> Vec<&'a [Token]> {
    let mut waiting = FxHashMap::<&str, Vec<&[Token]>>::default();
    for function in functions.iter().rev() {
        waiting.entry(function_name(function).map_or("", |name| &name.text)).or_default().push(function);
    }
    fn add<'a>(name: &str, waiting: &mut FxHashMap<&'a str, Vec<&'a [Token]>>, ordered: &mut Vec<&'a [Token]>) {
        for function in waiting.remove(name).into_iter().flatten().rev() {
            for pair in function.windows(2).filter(|pair| pair[1] == *"(") {
                add(&pair[0].text, waiting, ordered);
            }
            ordered.push(function);
        }
    }
    let mut ordered = Vec::new();
    for name in functions.iter().filter_map(|function| function_name(function)) {
        add(&name.text, &mut waiting, &mut ordered);
    }
    ordered
}

impl Rewritten {
    pub fn new(tokens: Vec<Token>, is_vertex: bool) -> Self {
        let (mut this, tokens) = (Self { is_vertex, ..Self::default() }, idioms::respelt(tokens));
        let items = items(&tokens);
        let is_prototype =
            |item: &&[Token]| function_name(item).is_some() && item.last().is_some_and(|last| last == ";");
        let reorders = items.iter().any(is_prototype);
        let (mut body, mut functions) = (this.built_ins(&tokens), Vec::new());
        for item in items.iter().filter(|item| !is_prototype(item) && item[0] != *";") {
            match function_name(item) {
                Some(_) if reorders => functions.push(*item),
                Some(_) => this.define(item, &mut body),
                None => this.declare(item, Qualifiers::default(), &mut body),
            }
        }
        callees_first(&functions).into_iter().for_each(|function| this.define(function, &mut body));

        let (body, called) = this.renamed(&body);
        let defined = items.iter().filter_map(|item| function_name(item)).map(|name| format!("{OURS}{}", name.text));
        // naga tells overloads apart by their structs' members, not by their names.
        let types = SAMPLER_TYPES.map(|name| format!("struct {OURS}{name} {{ int unit; int is_{name}; }};\n"));
        this.text = format!("#version 450\n{}", types.concat());
        for token in prelude::functions(called, &defined.collect()).iter().chain(&body) {
            this.origins.extend(token.span.clone().map(|span| (this.text.len(), span)));
            this.text.extend([&token.text, " "]);
        }
        this
    }

    /// The author's bytes for some of the text. `None` if that is all our own.
    pub fn origin(&self, span: Range<usize>) -> Option<Range<usize>> {
        let at = self.origins.partition_point(|(start, _)| *start < span.start);
        let (start, origin) = self.origins.get(at).or(self.origins.last())?;
        (at > 0 || *start < span.end).then(|| origin.clone())
    }

    /// Declares the `gl_` variables that it uses.
    fn built_ins(&mut self, tokens: &[Token]) -> Vec<Token> {
        let mut declarations = Vec::new();
        for (name, ty) in VARIABLES {
            let uses = || (0..tokens.len()).filter(|at| tokens[*at] == **name).map(|at| &tokens[at..]);
            let needs = |used: &[Token]| match used {
                [_, _, index, close, ..] if close == "]" => index.text.parse::<usize>().ok(),
                _ => None,
            };
            let Some(last) = uses().map(|used| needs(used).unwrap_or(3).min(LONGEST_BUILT_IN - 1)).max() else {
                continue;
            };
            declarations.extend(tokens::plain(&format!("{} {name};", ty.replace("[]", &format!("[{}]", last + 1)))));
            let storage = match *name {
                "gl_FrontColor" | "gl_FragColor" | "gl_FragData" => Storage::Out,
                "gl_TexCoord" if self.is_vertex => Storage::Out,
                "gl_TexCoord" | "gl_Color" => Storage::In,
                _ => Storage::Plain,
            };
            let (name, qualifiers) =
                (uses().next().map_or(Token::new(*name), |used| used[0].clone()), Qualifiers::default());
            self.declared.push(Declared { name, qualifiers: Qualifiers { storage, ..qualifiers }, is_block: false });
        }
        declarations
    }

    /// Takes the qualifiers off the start of a declaration.
    fn qualified<'a>(&self, mut item: &'a [Token], qualifiers: &mut Qualifiers) -> &'a [Token] {
        while let [first, rest @ ..] = item {
            match &*first.text {
                "uniform" => qualifiers.storage = Storage::Uniform,
                "attribute" | "in" => qualifiers.storage = Storage::In,
                "out" => qualifiers.storage = Storage::Out,
                "varying" => qualifiers.storage = if self.is_vertex { Storage::Out } else { Storage::In },
                "flat" => qualifiers.is_flat = true,
                "noperspective" => qualifiers.is_linear = true,
                "centroid" => qualifiers.is_centroid = true,
                "smooth" | "invariant" => {}
                "layout" => {
                    item = after_brackets(rest);
                    let stated = rest[..rest.len() - item.len()].windows(3).find(|three| three[0] == *"location");
                    qualifiers.location = stated.and_then(|three| three[2].text.parse().ok());
                    continue;
                }
                _ => break,
            }
            item = rest;
        }
        item
    }

    fn declare(&mut self, item: &[Token], mut qualifiers: Qualifiers, body: &mut Vec<Token>) {
        let rest = self.qualified(item, &mut qualifiers);
        match rest {
            // Such as `invariant gl_Position;`.
            [_] | [_, _] if rest.len() < item.len() => {}
            _ if qualifiers.storage == Storage::Plain => {
                body.extend_from_slice(rest);
                self.note_initialisers(rest);
            }
            [block, open, ..] if open == "{" => self.declare_block(block, &rest[1..], &qualifiers, body),
            [first, ..] if first == "struct" => body.extend_from_slice(rest),
            [] => {}
            [_, after @ ..] => {
                let declarators = if after.first().is_some_and(|it| it == "[") { after_brackets(after) } else { after };
                for declarator in split(declarators, |piece| piece.last().is_some_and(|last| last == ",")) {
                    let (name, ty) = (&declarator[0], &rest[..rest.len() - declarators.len()]);
                    let is_known = self.declared.iter().any(|known| known.name.text == name.text);
                    if !is_known && !name.text.starts_with("gl_") && !self.is_array(name, &qualifiers) {
                        body.extend(ty.iter().chain(&declarator[..declarator.len() - 1]).cloned());
                        body.push(Token { text: ";".into(), ..declarator[declarator.len() - 1].clone() });
                    }
                    if !is_known {
                        self.declared.push(Declared {
                            name: name.clone(),
                            qualifiers: qualifiers.clone(),
                            is_block: false,
                        });
                    }
                }
            }
        }
    }

    /// naga silently drops a global's initialiser unless it can fold it, so `main` runs each again.
    fn note_initialisers(&mut self, declaration: &[Token]) {
        let declarators = split(declaration, |piece| piece.last().is_some_and(|last| last == ","));
        for declarator in declarators.into_iter().filter(|_| declaration[0] != *"const") {
            let Some(equals) = declarator.iter().position(|token| token == "=") else { continue };
            let (target, value) = (split(&declarator[..equals], |_| true), &declarator[equals..declarator.len() - 1]);
            let name = target.into_iter().rfind(|piece| piece[0].is_word());
            if let Some(name) = name.filter(|_| value.get(1).is_some_and(|first| first != "{")) {
                self.initialisers.extend(name.iter().chain(value).cloned().chain([Token::new(";")]));
            }
        }
    }

    fn define(&mut self, function: &[Token], body: &mut Vec<Token>) {
        let start = function.iter().position(|token| token == "{").map_or(0, |brace| brace + 1);
        body.extend_from_slice(&function[..start]);
        if function_name(function).is_some_and(|name| name == "main") {
            body.append(&mut self.initialisers);
        }
        body.extend(idioms::with_typed_returns(function, start));
    }

    /// `rest` starts at its brace.
    fn declare_block(&mut self, block: &Token, rest: &[Token], qualifiers: &Qualifiers, body: &mut Vec<Token>) {
        let after = after_brackets(rest);
        let members = items(rest.get(1..rest.len() - after.len() - 1).unwrap_or_default());
        let Some(instance) = after.first().filter(|token| token.is_word()) else {
            return members.into_iter().for_each(|member| self.declare(member, qualifiers.clone(), body));
        };
        body.extend([Token::new("struct"), block.clone(), Token::new("{")]);
        body.extend(members.iter().flat_map(|member| self.qualified(member, &mut Qualifiers::default())).cloned());
        body.extend([Token::new("}"), Token::new(";"), block.clone()].into_iter().chain(after.iter().cloned()));
        self.declared.push(Declared { name: instance.clone(), qualifiers: qualifiers.clone(), is_block: true });
    }

    fn is_array(&self, name: &Token, qualifiers: &Qualifiers) -> bool {
        qualifiers.storage == Storage::Uniform && ARRAYS.iter().any(|(known, _)| name == *known)
    }

    /// Also returns the functions that are called.
    fn renamed(&self, body: &[Token]) -> (Vec<Token>, FxHashSet<String>) {
        let arrays: Vec<_> = self.declared.iter().filter(|it| self.is_array(&it.name, &it.qualifiers)).collect();
        // For each open square bracket, whether it has become a call.
        let (mut renamed, mut called, mut open) = (Vec::new(), FxHashSet::default(), Vec::new());
        let mut opens_call = false;
        for (at, token) in body.iter().enumerate() {
            let (mut token, next) = (token.clone(), body.get(at + 1).map_or("", |next| &next.text));
            match &*token.text {
                "[" => {
                    open.push(opens_call);
                    token.text = if std::mem::take(&mut opens_call) { "( int (" } else { "[" }.into();
                }
                "]" if open.pop() == Some(true) => token.text = ") )".into(),
                name if next == "[" && arrays.iter().any(|array| array.name == *name) => {
                    (token.text, opens_call) = (format!("{}{name}", prelude::STUB), true);
                }
                _ if token.is_word() => prelude::rename(&mut token, next == "("),
                _ => {}
            }
            called.extend((opens_call || next == "(").then(|| token.text.clone()));
            renamed.push(token);
        }
        (renamed, called)
    }
}
