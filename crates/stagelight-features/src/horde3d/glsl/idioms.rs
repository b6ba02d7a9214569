//! Spells what GLSL allows, and naga does not, in another way.

use rustc_hash::FxHashMap;

use super::prelude::OURS;
use super::tokens::{self, Token};

/// How many tokens on an idiom's end is looked for. It bounds the work on code that has no such end.
const REACH: usize = 4000;

pub(super) fn respelt(tokens: Vec<Token>) -> Vec<Token> {
    with_whole_columns(&with_lone_arrays(with_sized_arrays(&without_hints(tokens))))
}

fn without_hints(tokens: Vec<Token>) -> Vec<Token> {
    let is_precision = |token: &Token| matches!(&*token.text, "lowp" | "mediump" | "highp");
    let (mut kept, mut rest) = (Vec::new(), &tokens[..]);
    while let [first, others @ ..] = rest {
        rest = match others {
            [precision, _, _, after @ ..] if first == "precision" && is_precision(precision) => after,
            // naga takes only one qualifier on a parameter.
            [next, ..] if first == "const" && next == "in" => others,
            _ => {
                kept.extend((!is_precision(first)).then(|| first.clone()));
                others
            }
        };
    }
    kept
}

/// A function from `start` on. GLSL converts what it returns, and lets it end with no value.
pub(super) fn with_typed_returns(function: &[Token], start: usize) -> Vec<Token> {
    let ([result, _, open, ..], [inside @ .., close]) = (function, &function[start..]) else {
        return function[start..].into();
    };
    if result == "void" || open != "(" || close != "}" {
        return function[start..].into();
    }
    let (converts, mut is_open) = (matches!(&*result.text, "float" | "vec2" | "vec3" | "vec4"), false);
    let mut kept = Vec::new();
    for token in inside {
        kept.extend((token == ";" && std::mem::take(&mut is_open)).then(|| Token::new(")")));
        kept.push(token.clone());
        if converts && token == "return" {
            kept.extend([Token::new(&result.text), Token::new("(")]);
            is_open = true;
        }
    }
    kept.extend(tokens::plain(&format!("{} {OURS}none; return {OURS}none;", result.text)));
    kept.push(close.clone());
    kept
}

/// The places of the tokens that are outside all brackets, up to one that closes an earlier bracket.
fn outermost(tokens: &[Token]) -> impl Iterator<Item = usize> {
    let depths = tokens.iter().take(REACH).scan(0, |depth, token| {
        let before = *depth;
        *depth += token.nesting();
        (before >= 0).then_some(before)
    });
    depths.enumerate().filter(|(_, depth)| *depth == 0).map(|(at, _)| at)
}

/// States the length in `vec2 taps[] = vec2[](…)`, and in `vec2[] taps = …`.
fn with_sized_arrays(tokens: &[Token]) -> Vec<Token> {
    let mut kept = Vec::new();
    for at in 0..tokens.len() {
        kept.push(tokens[at].clone());
        let [open, close, rest @ ..] = &tokens[at..] else { continue };
        let Some(equals) = rest.iter().take(2).position(|token| token == "=") else { continue };
        let Some(call) = rest[equals..].iter().take(6).position(|token| token == "(") else { continue };
        let (before, arguments) = rest.split_at(equals + call + 1);
        if open == "[" && close == "]" && before[before.len() - 2] == *"]" {
            let commas = outermost(arguments).filter(|at| arguments[*at] == *",").count();
            kept.push(Token::new((commas + 1).to_string()));
        }
    }
    kept
}

/// Splits `float a[2], b;` in two. naga would make `b` an array too.
fn with_lone_arrays(mut tokens: Vec<Token>) -> Vec<Token> {
    // For each comma that is to end a declaration, the words that start the next.
    let mut starts = FxHashMap::<usize, Vec<Token>>::default();
    for at in (0..tokens.len()).filter(|at| *at == 0 || matches!(&*tokens[at - 1].text, ";" | "{" | "}")) {
        let (rest, words) = (&tokens[at..], 1 + usize::from(tokens[at] == *"const"));
        let [ty, name, next, ..] = &rest[words - 1..] else { continue };
        let declares = ty.is_word() && !matches!(&*ty.text, "else" | "do" | "return") && name.is_word();
        if declares && matches!(&*next.text, "[" | "," | "=") {
            let outer: Vec<usize> = outermost(rest).take_while(|place| rest[*place] != *";").collect();
            if outer.iter().any(|place| rest[*place] == *"[") {
                let commas = outer.into_iter().filter(|place| rest[*place] == *",");
                starts.extend(commas.map(|comma| (at + comma, rest[..words].into())));
            }
        }
    }
    starts.keys().for_each(|comma| tokens[*comma].text = ";".into());
    let followed = |(at, token)| std::iter::once(token).chain(starts.remove(&at).unwrap_or_default());
    tokens.into_iter().enumerate().flat_map(followed).collect()
}

/// Turns the statement `m[0].xy = …;` into one that reads the matrix's column, changes it and writes it back.
fn with_whole_columns(mut rest: &[Token]) -> Vec<Token> {
    // The rows of each matrix, by its latest declaration.
    let (mut kept, mut matrices) = (Vec::<Token>::new(), FxHashMap::<&str, char>::default());
    while let [first, others @ ..] = rest {
        if let [name, next, ..] = others
            && first.is_word()
            && name.is_word()
            && !matches!(&*first.text, "else" | "return")
        {
            let rows = first.text.strip_prefix("mat").and_then(|size| size.chars().last()).filter(char::is_ascii_digit);
            match rows.filter(|_| next != "[") {
                Some(rows) => matrices.insert(&name.text, rows),
                None => matrices.remove(&*name.text),
            };
        }
        let starts = kept.last().is_some_and(|last| matches!(&*last.text, ";" | "{" | "}" | ")" | "else"));
        if let (Some(rows), [_, open, _, close, dot, _, assignment, ..]) = (matrices.get(&*first.text), rest)
            && starts
            && (open == "[" && close == "]" && dot == ".")
            && matches!(&*assignment.text, "=" | "+=" | "-=" | "*=" | "/=")
            && let Some(end) = outermost(rest).find(|at| rest[*at] == *";")
        {
            let ours = |text: &str| tokens::plain(&text.replace('$', &format!("{OURS}column")));
            let (column, change) = rest[..=end].split_at(4);
            let parts = [&ours(&format!("{{ vec{rows} $ =")), column, &ours("; $"), change, column, &ours("= $; }")];
            kept.extend(parts.concat());
            rest = &rest[end + 1..];
        } else {
            kept.push(first.clone());
            rest = others;
        }
    }
    kept
}
