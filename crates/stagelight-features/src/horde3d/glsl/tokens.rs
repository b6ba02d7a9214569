//! Runs the preprocessor. It and the parser recurse, so their depth and work are bounded here.

use std::ops::Range;

use pp_rs::pp::Preprocessor;
use pp_rs::token::{PreprocessorError, TokenValue};
use rustc_hash::FxHashMap;
use stagelight_assets::Diagnostic;

use super::fx::Dialect;
use super::text::Code;
use super::{over_limit, problem};

/// In a stage, with its macros expanded.
const MOST_TOKENS: usize = 200_000;
/// Open brackets, and `else if` branches in a row.
const DEEPEST: usize = 64;
/// In one expression or directive.
const MOST_OPERATORS: usize = 400;

#[derive(Clone)]
pub(super) struct Token {
    pub text: String,
    /// Its bytes in the [`Code`]; `None` for one of our own.
    pub span: Option<Range<usize>>,
}

impl Token {
    pub fn new(text: impl Into<String>) -> Self {
        Self { text: text.into(), span: None }
    }

    pub fn is_word(&self) -> bool {
        self.text.starts_with(|letter: char| letter.is_alphabetic() || letter == '_')
    }

    /// How it changes the depth of brackets.
    pub fn nesting(&self) -> isize {
        match &*self.text {
            "(" | "[" | "{" => 1,
            ")" | "]" | "}" => -1,
            _ => 0,
        }
    }
}

impl PartialEq<str> for Token {
    fn eq(&self, text: &str) -> bool {
        self.text == text
    }
}

/// Splits after each token that `ends` a piece outside all brackets.
pub(super) fn split(tokens: &[Token], mut ends: impl FnMut(&[Token]) -> bool) -> Vec<&[Token]> {
    let (mut depth, mut start, mut pieces) = (0, 0, Vec::new());
    for (at, token) in tokens.iter().enumerate() {
        depth += token.nesting();
        if (depth <= 0 && ends(&tokens[start..=at])) || at + 1 == tokens.len() {
            pieces.push(&tokens[start..=at]);
            (depth, start) = (0, at + 1);
        }
    }
    pieces
}

/// The tokens after the bracket that the first of them opens.
pub(super) fn after_brackets(tokens: &[Token]) -> &[Token] {
    &tokens[split(tokens, |_| true).first().map_or(0, |first| first.len())..]
}

/// The words and the single marks of a line.
fn pieces(text: &str) -> impl Iterator<Item = &str> {
    let is_in_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let mut at = 0;
    std::iter::from_fn(move || {
        let rest = text[at..].trim_start_matches([' ', '\t']);
        let (start, word) = (text.len() - rest.len(), rest.find(|letter| !is_in_word(letter)).unwrap_or(rest.len()));
        at = start + word.max(rest.chars().next()?.len_utf8());
        Some(&text[start..at])
    })
}

/// Text of our own, which has no directives.
pub(super) fn plain(text: &str) -> Vec<Token> {
    let tokens = Preprocessor::new(text).flatten().filter_map(|token| spelt(text, token));
    tokens.map(|token| Token { span: None, ..token }).collect()
}

/// `flags` are those that are set.
pub(super) fn preprocess(code: &Code, dialect: Dialect, flags: &[&String]) -> Result<Vec<Token>, Diagnostic> {
    check_macros(code)?;
    let stated = code.text.split_once("#version").and_then(|(_, rest)| rest.split_whitespace().next());
    let version = match dialect {
        Dialect::Old => stated.filter(|number| number.parse::<u16>().is_ok()).unwrap_or("110"),
        Dialect::OpenGl4 => "330",
        Dialect::OpenGlEs3 => "300",
    };
    let mut preprocessor = Preprocessor::new(&code.text);
    let own = [("__VERSION__".into(), version)]
        .into_iter()
        .chain((dialect == Dialect::OpenGlEs3).then(|| ("GL_ES".into(), "1")));
    for (name, value) in flags.iter().map(|flag| (format!("{flag}_"), "")).chain(own) {
        preprocessor.add_define(&name, value).map_err(|(error, _)| problem(describe(&error)))?;
    }
    let mut tokens = Vec::new();
    for token in preprocessor.take(MOST_TOKENS + 1) {
        let located = |(error, at): (_, pp_rs::token::Location)| {
            problem(describe(&error)).at(code.place(at.start as usize..at.end as usize))
        };
        tokens.extend(spelt(&code.text, token.map_err(located)?));
    }
    check_depth(&tokens)
        .map_err(|(token, message)| over_limit(message).at(code.place(token.span.clone().unwrap_or(0..0))))?;
    Ok(tokens)
}

/// `None` for a directive that the parser has no use for.
fn spelt(source: &str, token: pp_rs::token::Token) -> Option<Token> {
    let span = token.location.start as usize..token.location.end as usize;
    let text = match token.value {
        TokenValue::Ident(word) => word,
        TokenValue::Integer(number) => format!("{}{}", number.value, if number.signed { "" } else { "u" }),
        TokenValue::Float(number) => format!("{:?}", number.value.min(f32::MAX)),
        TokenValue::Punct(_) => {
            source.get(span.clone())?.replace(|letter: char| letter.is_whitespace() || letter == '\\', "")
        }
        _ => return None,
    };
    Some(Token { text, span: Some(span) })
}

fn describe(error: &PreprocessorError) -> String {
    use PreprocessorError as E;
    match error {
        E::UnexpectedCharacter => "GLSL has no such character".into(),
        E::UnexpectedHash => "a # must start its line, and ## is not supported".into(),
        E::ErrorDirective => "the shader stops here with #error".into(),
        E::DefineRedefined => "this macro is already defined as something else".into(),
        E::UnfinishedBlock => "this #if has no #endif".into(),
        E::UnknownDirective => "there is no such directive".into(),
        E::UnexpectedToken(_) => "the preprocessor did not expect this".into(),
        other => {
            let name = format!("{other:?}");
            let spaced = name
                .chars()
                .flat_map(|letter| letter.is_uppercase().then_some(' ').into_iter().chain(letter.to_lowercase()));
            spaced.fold("the preprocessor finds:".into(), |text: String, letter| text + letter.encode_utf8(&mut [0; 4]))
        }
    }
}

/// The preprocessor expands a macro's arguments whole, so what they could come to is worked out beforehand.
fn check_macros(code: &Code) -> Result<(), Diagnostic> {
    // For each macro: the tokens that it adds, and how often it repeats its arguments.
    let mut macros = FxHashMap::<&str, [f32; 2]>::default();
    let joined = code.text.replace("\\\r\n", "   ").replace("\\\n", "  ");
    let mut start = 0;
    // How often each open bracket's contents are repeated, and the most that the macros so far give.
    let (mut repeats, mut total) = (vec![1.0_f32], 0.0);
    for line in joined.split_inclusive(['\r', '\n']) {
        let words: Vec<&str> = pieces(line.trim_end()).collect();
        let (name, parameters, body) = match &words[..] {
            ["#", "define", name, rest @ ..] => {
                let takes_arguments = line.contains(&format!("{name}("));
                let end = rest.iter().position(|word| *word == ")").filter(|_| takes_arguments).map_or(0, |at| at + 1);
                (Some(*name), &rest[..end], &rest[end..])
            }
            _ => (None, &[][..], &words[..]),
        };
        let is_directive = words.first() == Some(&"#");
        let mut own = vec![1.0_f32];
        let open = if is_directive { &mut own } else { &mut repeats };
        let (mut growth, mut next) = ([0.0_f32; 2], 1.0);
        for word in body {
            let times = open.last().copied().unwrap_or(1.0);
            let [tokens, copies] = macros.get(word).copied().unwrap_or([1.0; 2]);
            growth[0] += times * tokens;
            growth[1] += if parameters.contains(word) && !"(,)".contains(word) { times } else { 0.0 };
            match *word {
                "(" => open.push(times * next),
                ")" if open.len() > 1 => _ = open.pop(),
                _ => {}
            }
            next = copies.max(1.0);
        }
        total += if is_directive { 0.0 } else { growth[0] };
        let is_deep = open.len() > DEEPEST || (is_directive && words.len() > 10 * MOST_OPERATORS);
        if is_deep || growth[0].max(total / 8.0) > MOST_TOKENS as f32 || macros.len() > 10 * MOST_OPERATORS {
            let message = format!("this nests more than {DEEPEST} deep, or expands to more than {MOST_TOKENS} tokens");
            return Err(over_limit(message).at(code.place(start..start + line.trim_end().len())));
        }
        if let Some(name) = name {
            let known = macros.entry(name).or_default();
            *known = [known[0].max(growth[0]), known[1].max(growth[1])];
        }
        start += line.len();
    }
    Ok(())
}

fn check_depth(tokens: &[Token]) -> Result<(), (&Token, String)> {
    if let Some(token) = tokens.get(MOST_TOKENS) {
        return Err((token, format!("this stage has more than {MOST_TOKENS} tokens")));
    }
    // The operators and the `else` branches so far, and what they were before each open bracket.
    let (mut depths, mut outer) = ([0, 0], Vec::<[usize; 2]>::new());
    for (at, token) in tokens.iter().enumerate() {
        let before = outer.last().copied().unwrap_or_default();
        match &*token.text {
            "(" | "[" | "{" => outer.push([depths[0] + 1, depths[1]]),
            ")" | "]" | "}" => depths = outer.pop().unwrap_or_default(),
            "," | ";" => depths[0] = before[0],
            "else" => depths[1] += 1,
            "if" | "for" | "while" | "do" => depths[0] += 1,
            text => {
                depths[0] +=
                    usize::from(text.starts_with(|letter: char| letter.is_ascii_punctuation() && letter != '_'))
            }
        }
        if matches!(&*token.text, "}" | ";") && tokens.get(at + 1).is_none_or(|next| next != "else") {
            depths = outer.last().copied().unwrap_or_default();
        }
        if outer.len() + depths[1] > DEEPEST {
            return Err((token, format!("brackets and `else` branches nest more than {DEEPEST} deep")));
        }
        if depths[0] > MOST_OPERATORS {
            return Err((token, format!("an expression has more than {MOST_OPERATORS} operators")));
        }
    }
    Ok(())
}
