//! Reads the header back, for the tests that go through all of it.

use crate::installed::in_crate;

/// A name with its C type.
pub struct Typed {
    pub kind: String,
    pub name: String,
}

pub enum Declaration {
    /// `name` is the function's, and `kind` is what it returns.
    Function(Typed, Vec<Typed>),
    Callback(Typed, Vec<Typed>),
    Struct(String, Vec<Typed>),
    Alias(Typed),
    /// An enum's value or a macro, with its number.
    Value(String, String),
}

pub fn header() -> String {
    std::fs::read_to_string(in_crate("include/stagelight.h")).unwrap()
}

pub fn declarations(header: &str) -> Vec<Declaration> {
    let (mut found, mut item) = (Vec::new(), String::new());
    for line in header.lines().map(|line| line.split("//").next().unwrap().trim()) {
        if let Some((name, value)) = line.strip_prefix("#define ").and_then(|rest| rest.split_once(' ')) {
            found.push(Declaration::Value(name.into(), value.into()));
        } else if !(line.starts_with('#') || line == "extern \"C\" {" || item.is_empty() && ["", "}"].contains(&line)) {
            item = format!("{item} {line}");
        }
        if item.matches('{').count() == item.matches('}').count() && item.ends_with([';', '}']) {
            found.extend(parse(std::mem::take(&mut item).trim().trim_end_matches(';')));
        }
    }
    found
}

fn parse(item: &str) -> Vec<Declaration> {
    let between = |open: char, close: char| &item[item.rfind(open).unwrap() + 1..item.rfind(close).unwrap()];
    let list = |text: &str, separator| -> Vec<Typed> {
        text.split(separator).map(str::trim).filter(|part| !["", "void"].contains(part)).map(typed).collect()
    };
    if item.starts_with("enum ") {
        let values = between('{', '}').split(',').filter_map(|value| value.split_once('='));
        return values.map(|(name, value)| Declaration::Value(name.trim().into(), value.trim().into())).collect();
    }
    let head = &item[..item.rfind('(').unwrap_or(item.len())];
    vec![match head.strip_prefix("typedef ") {
        _ if item.starts_with("static inline") => return Vec::new(),
        _ if item.starts_with("typedef struct") => Declaration::Struct(typed(item).name, list(between('{', '}'), ';')),
        Some(head) if item.contains('(') => {
            Declaration::Callback(typed(&head.replace("(*", "").replace(')', "")), list(between('(', ')'), ','))
        }
        Some(alias) => Declaration::Alias(typed(alias)),
        None => Declaration::Function(typed(head), list(between('(', ')'), ',')),
    }]
}

fn typed(text: &str) -> Typed {
    let (kind, name) = text.split_at(text.rfind([' ', '*']).unwrap() + 1);
    Typed { kind: kind.trim().into(), name: name.into() }
}
