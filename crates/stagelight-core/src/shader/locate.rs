//! Turns errors about linked text into messages that point at the user's own line.

use std::ops::Range;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use stagelight_assets::{Diagnostic, Place};
use wesl::syntax::{GlobalDeclaration, Statement, StatementNode, TranslationUnit};
use wesl::{ImportError, ModulePath, ValidateError};

use super::link::{Linked, Origin};
use super::source::SourceModule;

pub(super) fn declared(declaration: &GlobalDeclaration) -> Option<wesl::syntax::Ident> {
    match declaration {
        GlobalDeclaration::Declaration(variable) => Some(variable.ident.clone()),
        GlobalDeclaration::TypeAlias(alias) => Some(alias.ident.clone()),
        GlobalDeclaration::Struct(record) => Some(record.ident.clone()),
        GlobalDeclaration::Function(function) => Some(function.ident.clone()),
        _ => None,
    }
}

pub(super) fn declared_name(declaration: &GlobalDeclaration) -> String {
    declared(declaration).map(|ident| ident.to_string()).unwrap_or_default()
}

fn unmangled(text: &str, origins: &FxHashMap<String, Origin>) -> String {
    origins.iter().fold(text.into(), |text: String, (name, origin)| text.replace(name, &origin.item))
}

fn find_word(module: &SourceModule, word: &str) -> Option<Place> {
    let is_part = |letter: char| letter.is_alphanumeric() || letter == '_';
    let (at, _) = module.text.match_indices(word).find(|(at, _)| {
        let before = &module.text[..*at];
        let commented = before.rsplit('\n').next().is_some_and(|line| line.contains("//"));
        !commented && !before.ends_with(is_part) && !module.text[at + word.len()..].starts_with(is_part)
    })?;
    Some(module.place(at..at + word.len()))
}

pub(super) fn link_error(
    error: wesl::Error,
    used: &FxHashMap<ModulePath, Arc<SourceModule>>,
    origins: &FxHashMap<String, Origin>,
) -> Diagnostic {
    let wesl::Diagnostic { error, detail } = wesl::Diagnostic::from(error);
    let mut problem = Diagnostic::error("shader-name", unmangled(&error.to_string(), origins));
    let module = (detail.module_path.as_ref().and_then(|path| used.get(path)))
        .or_else(|| Some(&origins.get(detail.declaration.as_ref()?)?.module));
    let word = match &*error {
        wesl::Error::ValidateError(ValidateError::UndefinedSymbol(word) | ValidateError::Duplicate(word)) => Some(word),
        wesl::Error::ImportError(ImportError::MissingDecl(_, word) | ImportError::DuplicateSymbol(word)) => Some(word),
        _ => None,
    };
    if let wesl::Error::ImportError(ImportError::MissingDecl(path, word)) = &*error
        && let Some(lacking) = used.get(path)
    {
        problem.message = format!("{} does not declare \"{word}\"", lacking.name);
    }
    let mut by_ownership: Vec<&Arc<SourceModule>> = used.values().collect();
    by_ownership.sort_by_key(|module| (module.file.is_none(), module.name.clone()));
    if let wesl::Error::ValidateError(ValidateError::ParamCount(name, ..)) = &*error
        && let name = &unmangled(name, origins)
        && module.is_some_and(|module| module.text.contains(&format!("own_{name}(")))
        && let Some(signature) = super::generated::signature(name)
        && let Some(place) = by_ownership.iter().find_map(|module| find_word(module, &format!("fn {name}")))
    {
        return Diagnostic::error("shader-type", format!("\"{name}\" must be declared as {signature}")).at(place);
    }
    let place = match (module, detail.span, word) {
        (Some(module), Some(span), _) => Some(module.place(span.range())),
        (module, _, Some(word)) => module.into_iter().chain(by_ownership).find_map(|module| find_word(module, word)),
        (module, ..) => module.or(by_ownership.first().copied()).map(|module| Place::file(module.name.clone())),
    };
    if let Some(word) = word {
        let texts = used.values().filter(|other| module.is_none_or(|module| Arc::ptr_eq(module, other)));
        let words =
            texts.flat_map(|module| module.text.split(|letter: char| !letter.is_alphanumeric() && letter != '_'));
        problem = problem.suggest(word, words.filter(|other| other != word));
    }
    problem.place = place.map(Box::new);
    problem
}

/// An error from naga. `spans` are bytes of the linked text, the most specific first.
pub(super) fn type_error(linked: &Linked, message: &str, spans: &[Range<usize>]) -> Diagnostic {
    // naga names the two types by numbers that mean nothing to the author.
    let wrong_return = message.starts_with("The `return` expression");
    let message = if wrong_return { "the returned value does not have the declared return type" } else { message };
    let mut problem = Diagnostic::error("shader-type", unmangled(message, &linked.origins));
    let Ok(printed) = linked.wgsl.parse::<TranslationUnit>() else { return problem };
    let places: Vec<(bool, Place)> =
        spans.iter().filter_map(|span| original_place(linked, &printed, span.start)).collect();
    // A wrong signature shows where our code calls it, so fall back on the user's function of that name.
    let called = places.first().filter(|(users_own, _)| !users_own).and_then(|(_, place)| {
        let (_, origin) = linked.origins.iter().find(|(_, origin)| {
            let calls = |prefix: &str| place.excerpt.contains(&format!("{prefix}{}(", origin.item));
            origin.module.file.is_some() && (calls("::") || calls("own_"))
        })?;
        if let Some(signature) = super::generated::signature(&origin.item).filter(|_| place.excerpt.contains("own_")) {
            problem.message = format!("\"{}\" must be declared as {signature}", origin.item);
        }
        find_word(&origin.module, &origin.item)
    });
    let users_own = places.iter().find(|(users_own, _)| *users_own).map(|(_, place)| place.clone());
    problem.place = users_own.or(called).or(places.into_iter().next().map(|(_, place)| place)).map(Box::new);
    problem
}

/// The printed text parses to a tree of the same shape as the linked one, whose spans are those of the sources.
fn original_place(linked: &Linked, printed: &TranslationUnit, at: usize) -> Option<(bool, Place)> {
    let pairs = printed.global_declarations.iter().zip(&linked.syntax.global_declarations);
    let (printed, original) = pairs.into_iter().find(|(printed, _)| printed.span().range().contains(&at))?;
    let module = &linked.origins.get(&declared_name(original))?.module;
    let mut span = original.span().range();
    if let (GlobalDeclaration::Function(printed), GlobalDeclaration::Function(original)) =
        (printed.node(), original.node())
    {
        let (mut printed_statements, mut originals) = (Vec::new(), Vec::new());
        flatten(&printed.body.statements, &mut printed_statements);
        flatten(&original.body.statements, &mut originals);
        if let Some((_, innermost)) = printed_statements.iter().zip(originals).rfind(|(span, _)| span.contains(&at)) {
            span = innermost;
        }
    }
    let skipped = module.text.get(span.clone()).map_or(0, |text| text.len() - text.trim_start().len());
    Some((module.file.is_some(), module.place(span.start + skipped..span.end)))
}

fn flatten(statements: &[StatementNode], spans: &mut Vec<Range<usize>>) {
    for statement in statements.iter().filter(|statement| !matches!(statement.node(), Statement::Void)) {
        spans.push(statement.span().range());
        let bodies = match statement.node() {
            Statement::Compound(body) => vec![body],
            Statement::Loop(looped) => vec![&looped.body],
            Statement::For(looped) => vec![&looped.body],
            Statement::While(looped) => vec![&looped.body],
            Statement::Switch(switch) => switch.clauses.iter().map(|clause| &clause.body).collect(),
            Statement::If(branch) => std::iter::once(&branch.if_clause.body)
                .chain(branch.else_if_clauses.iter().map(|clause| &clause.body))
                .chain(branch.else_clause.iter().map(|clause| &clause.body))
                .collect(),
            _ => Vec::new(),
        };
        for body in bodies {
            flatten(&body.statements, spans);
        }
    }
}
