//! One stage, compiled by naga to WGSL functions and private variables.

use naga::valid::{Capabilities, ValidationFlags, Validator};
use naga::{ArraySize, Handle, Module, ScalarKind, Type, TypeInner};
use stagelight_assets::{Diagnostic, Place};

use super::fx::Dialect;
use super::prelude::{self, OURS, STUB};
use super::rewrite::{Qualifiers, Rewritten};
use super::text::Code;
use super::{over_limit, problem, tokens};

/// Drivers keep a variable in registers, and take minutes over a huge one.
const LARGEST_TYPE: u32 = 1 << 16;

/// A variable of the stage's interface that its code uses.
pub(super) struct Global {
    /// As its author wrote it.
    pub name: String,
    /// In the WGSL.
    pub path: String,
    /// As GLSL spells it.
    pub ty: String,
    /// The paths of its numbers.
    pub scalars: Vec<(String, ScalarKind)>,
    pub qualifiers: Qualifiers,
    pub place: Place,
}

pub(super) struct Stage {
    /// Every name in it starts with the prefix. It declares `{prefix}_main`, and calls the stubs without defining them.
    pub wgsl: String,
    pub prefix: &'static str,
    /// In the order of their declarations.
    pub globals: Vec<Global>,
    /// The names of those outputs that it declares, used or not.
    pub outputs: Vec<String>,
    /// Each stub's name in the prelude, and in the WGSL.
    pub stubs: Vec<(String, String)>,
}

impl Stage {
    pub fn compile(
        code: &Code,
        dialect: Dialect,
        is_vertex: bool,
        has_flag: &mut dyn FnMut(&str) -> bool,
    ) -> Result<Self, Diagnostic> {
        let flags: Vec<&String> = code.flags.iter().filter(|flag| has_flag(flag)).collect();
        let glsl = Rewritten::new(tokens::preprocess(code, dialect, &flags)?, is_vertex);
        // naga asserts much about its input.
        let compiled = std::panic::catch_unwind(|| Self::translate(code, &glsl, if is_vertex { "vs" } else { "fs" }));
        compiled.unwrap_or_else(|_| Err(problem("the GLSL compiler failed on this section").at(code.place(0..0))))
    }

    pub fn global(&self, name: &str) -> Option<&Global> {
        self.globals.iter().find(|global| global.name == name)
    }

    fn translate(code: &Code, glsl: &Rewritten, prefix: &'static str) -> Result<Self, Diagnostic> {
        let mut module = parse(code, glsl)?;
        naga::compact::compact(&mut module, naga::compact::KeepUnused::No);
        if module.types.iter().any(|(_, ty)| ty.inner.try_size(module.to_ctx()).is_none_or(|size| size > LARGEST_TYPE))
        {
            return Err(over_limit(format!("a variable takes more than {LARGEST_TYPE} bytes")).at(code.place(0..0)));
        }
        let (globals, stubs) = (globals(&module, code, glsl, prefix), anonymise(&mut module, prefix));
        let failed = |cause: String| problem(format!("this section has no form in WGSL: {cause}")).at(code.place(0..0));
        let info = validator().validate(&module).map_err(|error| failed(error.to_string()))?;
        let wgsl = naga::back::wgsl::write_string(&module, &info, naga::back::wgsl::WriterFlags::empty());
        let mut wgsl = wgsl.map_err(|error| failed(error.to_string()))?.replace("_naga_", &format!("{prefix}_naga_"));
        for (_, name) in &stubs {
            wgsl = wgsl.replace(&format!("fn {name}("), &format!("fn {name}_unused("));
        }
        let outputs = glsl.declared.iter().filter(|it| it.qualifiers.storage == super::rewrite::Storage::Out);
        Ok(Self { wgsl, prefix, globals, outputs: outputs.map(|it| it.name.text.clone()).collect(), stubs })
    }
}

/// Its name in WGSL.
pub(super) fn scalar_type(kind: ScalarKind) -> &'static str {
    match kind {
        ScalarKind::Sint => "i32",
        ScalarKind::Uint => "u32",
        ScalarKind::Bool => "bool",
        _ => "f32",
    }
}

fn validator() -> Validator {
    Validator::new(ValidationFlags::all(), Capabilities::default())
}

fn parse(code: &Code, glsl: &Rewritten) -> Result<Module, Diagnostic> {
    let located = |message: String, spans: &mut dyn Iterator<Item = naga::Span>| {
        let origin = spans.filter_map(|span| glsl.origin(span.to_range()?)).last();
        let mut found = problem(message.replace(OURS, "")).at(code.place(origin.clone().unwrap_or(0..0)));
        if let Some(word) = origin.and_then(|span| code.text.get(span)).filter(|_| message.starts_with("Unknown")) {
            let words = code.text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
            found = found.suggest(word, words.filter(|other| *other != word && other.len() > 1));
        }
        found
    };
    // With no interface, either stage is a valid fragment shader.
    let parsed = naga::front::glsl::Frontend::default().parse(&naga::ShaderStage::Fragment.into(), &glsl.text);
    let module = parsed.map_err(|errors| match errors.errors.first() {
        Some(first) => located(first.kind.to_string(), &mut [first.meta].into_iter()),
        None => problem("this section cannot be parsed").at(code.place(0..0)),
    })?;
    validator().validate(&module).map_err(|error| {
        let causes = std::iter::successors(Some(error.as_inner() as &dyn std::error::Error), |cause| cause.source());
        located(causes.last().map(ToString::to_string).unwrap_or_default(), &mut error.spans().map(|(span, _)| *span))
    })?;
    Ok(module)
}

fn globals(module: &Module, code: &Code, glsl: &Rewritten, prefix: &str) -> Vec<Global> {
    let mut globals = Vec::new();
    for declared in &glsl.declared {
        let mut renamed = declared.name.clone();
        prelude::rename(&mut renamed, false);
        let mut variables = module.global_variables.iter();
        let Some((handle, variable)) = variables.find(|(_, it)| it.name.as_ref() == Some(&renamed.text)) else {
            continue;
        };
        let path = format!("{prefix}{}g", handle.index());
        let parts = match &module.types[variable.ty].inner {
            TypeInner::Struct { members, .. } if declared.is_block => {
                let name = |member: &naga::StructMember| member.name.clone().unwrap_or_default().replace(OURS, "");
                (0..).zip(members).map(|(at, member)| (name(member), format!("{path}.m{at}m"), member.ty)).collect()
            }
            _ => vec![(declared.name.text.clone(), path, variable.ty)],
        };
        for (name, path, ty) in parts {
            let (mut scalars, place) = (Vec::new(), code.place(declared.name.span.clone().unwrap_or(0..0)));
            flatten(module, ty, path.clone(), &mut scalars);
            globals.push(Global {
                name,
                path,
                ty: spelling(module, ty),
                scalars,
                qualifiers: declared.qualifiers.clone(),
                place,
            });
        }
    }
    globals
}

fn flatten(module: &Module, ty: Handle<Type>, path: String, scalars: &mut Vec<(String, ScalarKind)>) {
    match module.types[ty].inner {
        TypeInner::Scalar(scalar) => scalars.push((path, scalar.kind)),
        TypeInner::Vector { size, scalar } => {
            scalars.extend((0..size as u8).map(|at| (format!("{path}[{at}]"), scalar.kind)))
        }
        TypeInner::Matrix { columns, rows, scalar } => {
            let cells = (0..columns as u8).flat_map(|column| (0..rows as u8).map(move |row| (column, row)));
            scalars.extend(cells.map(|(column, row)| (format!("{path}[{column}][{row}]"), scalar.kind)));
        }
        TypeInner::Array { base, size: ArraySize::Constant(length), .. } => {
            (0..length.get()).for_each(|at| flatten(module, base, format!("{path}[{at}]"), scalars));
        }
        TypeInner::Struct { ref members, .. } => {
            (0..).zip(members).for_each(|(at, member)| flatten(module, member.ty, format!("{path}.m{at}m"), scalars));
        }
        _ => {}
    }
}

fn spelling(module: &Module, ty: Handle<Type>) -> String {
    let words = |kind| match kind {
        ScalarKind::Sint => ("int", "i"),
        ScalarKind::Uint => ("uint", "u"),
        ScalarKind::Bool => ("bool", "b"),
        _ => ("float", ""),
    };
    match module.types[ty].inner {
        TypeInner::Scalar(scalar) => words(scalar.kind).0.into(),
        TypeInner::Vector { size, scalar } => format!("{}vec{}", words(scalar.kind).1, size as u8),
        TypeInner::Matrix { columns, rows, .. } if columns == rows => format!("mat{}", rows as u8),
        TypeInner::Matrix { columns, rows, .. } => format!("mat{}x{}", columns as u8, rows as u8),
        TypeInner::Array { base, .. } => spelling(module, base) + "[]",
        _ => module.types[ty].name.clone().unwrap_or_default().replace(OURS, ""),
    }
}

/// Replaces the author's names, which could be WESL's own words or the other stage's, and makes the entry point a plain
/// function. naga's writer keeps a name that ends with a letter. Returns the stubs.
fn anonymise(module: &mut Module, prefix: &str) -> Vec<(String, String)> {
    let mut stubs = Vec::new();
    for (handle, function) in module.functions.iter_mut() {
        let name = format!("{prefix}{}f", handle.index());
        let old = function.name.replace(name.clone());
        stubs.extend(old.and_then(|old| Some((old.strip_prefix(STUB)?.into(), name))));
    }
    for entry in std::mem::take(&mut module.entry_points) {
        let main = naga::Function { name: Some(format!("{prefix}_main")), ..entry.function };
        module.functions.append(main, naga::Span::UNDEFINED);
    }
    for (_, function) in module.functions.iter_mut() {
        function.named_expressions.clear();
        function.arguments.iter_mut().for_each(|argument| argument.name = None);
        function.local_variables.iter_mut().for_each(|(_, local)| local.name = None);
    }
    for (handle, variable) in module.global_variables.iter_mut() {
        variable.name = Some(format!("{prefix}{}g", handle.index()));
    }
    for (handle, constant) in module.constants.iter_mut() {
        constant.name = Some(format!("{prefix}{}c", handle.index()));
    }
    let types: Vec<_> = module.types.iter().map(|(handle, ty)| (handle, ty.clone())).collect();
    for (handle, mut ty) in types {
        if let TypeInner::Struct { members, .. } = &mut ty.inner {
            (0..).zip(members).for_each(|(at, member)| member.name = Some(format!("m{at}m")));
            module.types.replace(handle, Type { name: Some(format!("{prefix}{}t", handle.index())), ..ty });
        }
    }
    stubs
}
