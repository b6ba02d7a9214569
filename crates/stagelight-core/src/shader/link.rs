//! Joins a shader and its imports into one WGSL text, keeping only what its entry points use.

use std::borrow::Cow;
use std::cell::RefCell;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use stagelight_assets::Diagnostic;
use stagelight_assets::fingerprint;
use wesl::syntax::{
    AddressSpace, Attribute, DeclarationKind, Expression, GlobalDeclaration, PathOrigin, TranslationUnit,
};
use wesl::{ModulePath, ResolveError};

use super::flags::FlagSet;
use super::source::SourceModule;
use super::{Sources, generated, hooks, locate, open_types};

/// The content roots, for generated modules: in those, `package` means `stagelight`.
pub(super) const CONTENT_PACKAGE: &str = "content";
/// Each step into another package makes a new name for its modules, so a cycle of calls would never end.
const MAX_PACKAGE_STEPS: usize = 24;

/// Where a declaration of the linked text came from.
#[derive(Clone, Debug)]
pub(super) struct Origin {
    pub module: Arc<SourceModule>,
    pub item: String,
}

impl Origin {
    /// The name that it is bound by.
    pub fn name(&self) -> String {
        self.module.names.get(&self.item).unwrap_or(&self.item).clone()
    }

    /// Whether its file's path ends with this one, as a built-in file's does and that of a copy which replaces it.
    pub fn is_in(&self, path: &str) -> bool {
        std::path::Path::new(&*self.module.name).ends_with(path)
    }
}

pub(super) struct Linked {
    pub syntax: TranslationUnit,
    pub wgsl: String,
    /// By the declaration's name in `wgsl`.
    pub origins: FxHashMap<String, Origin>,
}

/// A content path as a WESL path. A file's name need not be an identifier, so each part is spelt in hexadecimal.
pub(super) fn wesl_path(content_path: &str) -> String {
    if let Some(ours) = content_path.strip_prefix("shaders/stagelight/").and_then(|rest| rest.strip_suffix(".wesl"))
        && ours.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit() || b"_/".contains(&byte))
    {
        return format!("stagelight::{}", ours.replace('/', "::"));
    }
    let parts = content_path
        .split('/')
        .map(|part| part.bytes().fold("::hex_".to_owned(), |text, byte| format!("{text}{byte:02x}")));
    parts.fold(CONTENT_PACKAGE.to_owned(), |path, part| path + &part)
}

/// The content path, less its extension, of a module that a feature names.
pub(super) fn content_path(module: &str) -> Option<String> {
    match module.split_once("::")? {
        ("stagelight", rest) => Some(format!("shaders/stagelight/{}", rest.replace("::", "/"))),
        ("package", rest) => Some(rest.replace("::", "/")),
        _ => None,
    }
}

fn content_part(part: &str) -> String {
    let decode = |hex: &str| {
        let bytes = (0..hex.len()).step_by(2).map(|at| u8::from_str_radix(hex.get(at..at + 2)?, 16).ok());
        String::from_utf8(bytes.collect::<Option<_>>()?).ok()
    };
    part.strip_prefix("hex_").and_then(decode).unwrap_or_else(|| part.into())
}

struct Linker<'a> {
    sources: RefCell<&'a mut Sources>,
    root: String,
    material: String,
    additions: Arc<SourceModule>,
    used: RefCell<FxHashMap<ModulePath, Arc<SourceModule>>>,
    origins: RefCell<FxHashMap<String, Origin>>,
    /// wesl's own error would lose the id and the place.
    failure: RefCell<Option<Diagnostic>>,
}

impl Linker<'_> {
    fn load(&self, path: &ModulePath) -> Result<Arc<SourceModule>, Diagnostic> {
        let mut sources = self.sources.borrow_mut();
        let parts: Vec<String> = path.components.iter().map(|part| content_part(part)).collect();
        let joined = parts.join("/");
        let package =
            if let PathOrigin::Package(name) = &path.origin { name.rsplit('/').next().unwrap_or("") } else { "" };
        if matches!(&path.origin, PathOrigin::Package(name) if name.split('/').count() > MAX_PACKAGE_STEPS) {
            return Err(Diagnostic::error("shader-import", format!("a function of {joined} ends up calling itself")));
        }
        match (package, joined.as_str()) {
            ("", "") => sources.generated("entry points", self.root.clone()),
            ("stagelight", "material") => sources.generated("the material's functions", self.material.clone()),
            ("stagelight", "hooks") => {
                let text = hooks::module(&sources.hooks, &sources.hook_points, &sources.additions);
                sources.generated(hooks::MODULE, text)
            }
            ("table" | "texture_table", name) => {
                sources.generated(&format!("the {package} {name}"), generated::table(name, package != "table"))
            }
            ("stagelight", _) => sources.import(&format!("shaders/stagelight/{joined}")),
            ("" | CONTENT_PACKAGE, _) => sources.import(&joined),
            _ => Err(Diagnostic::error("shader-import", format!("there is no shader package \"{package}\""))
                .help("an import starts with stagelight, table, super, or package for a content root")),
        }
    }

    /// A missing file has no place of its own, so this finds the line that names it.
    fn blame_importer(&self, problem: Diagnostic, path: &ModulePath) -> Diagnostic {
        let (used, name) = (self.used.borrow(), path.last().unwrap_or_default());
        let mentions = used.values().filter_map(|module| {
            let at = module.text.find(&format!("::{name}::")).or_else(|| module.text.find(&format!("::{name};")))? + 2;
            Some((module.file.is_some(), module.place(at..at + name.len())))
        });
        match mentions.max_by_key(|(users_own, _)| *users_own) {
            Some((_, place)) if problem.place.is_none() => problem.at(place),
            _ => problem,
        }
    }
}

impl wesl::Resolver for Linker<'_> {
    fn resolve_source<'a>(&'a self, path: &ModulePath) -> Result<Cow<'a, str>, ResolveError> {
        Err(ResolveError::ModuleNotFound(path.clone(), "modules are resolved whole".into()))
    }

    fn resolve_module(&self, path: &ModulePath) -> Result<TranslationUnit, ResolveError> {
        let syntax = self.load(path).and_then(|module| {
            self.used.borrow_mut().insert(path.clone(), module.clone());
            let mut syntax = module.syntax()?;
            let is_ours = matches!(&path.origin, PathOrigin::Package(name) if name.ends_with("stagelight"));
            if is_ours && matches!(&path.components[..], [name] if open_types::MODULES.contains(&name.as_str())) {
                open_types::extend(&mut syntax, self.additions.syntax()?);
            }
            Ok(syntax)
        });
        syntax.map_err(|problem| {
            *self.failure.borrow_mut() = Some(self.blame_importer(problem, path));
            ResolveError::ModuleNotFound(path.clone(), String::new())
        })
    }
}

impl wesl::Mangler for Linker<'_> {
    fn mangle(&self, path: &ModulePath, item: &str) -> String {
        let name = format!("{item}_m{:08x}", fingerprint(path) >> 32);
        if let Some(module) = self.used.borrow().get(path) {
            self.origins.borrow_mut().insert(name.clone(), Origin { module: module.clone(), item: item.into() });
        }
        name
    }
}

/// Links the entry points at the WESL paths `entries`. `mentions` gains every flag that could change the result.
pub(super) fn link(
    sources: &mut Sources,
    entries: &[String],
    material: String,
    flags: &FlagSet,
    mentions: &mut FlagSet,
) -> Result<Linked, Diagnostic> {
    let features = wesl::Features {
        default: wesl::Feature::Disable,
        flags: sources.flags.names(flags).map(|name| (name, wesl::Feature::Enable)).collect(),
    };
    // wesl keeps what the root module refers to; the references themselves are removed below.
    let root = entries.iter().enumerate().map(|(at, entry)| format!("const entry_{at} = {entry};\n")).collect();
    let keep = (0..entries.len()).map(|at| format!("entry_{at}")).collect();
    let mut options = wesl::CompileOptions { features, keep: Some(keep), ..Default::default() };
    let additions = sources.added_members()?;
    let linker = Linker {
        additions: additions.clone(),
        sources: RefCell::new(sources),
        root,
        material,
        used: RefCell::default(),
        origins: RefCell::default(),
        failure: RefCell::default(),
    };
    let mut compiled = wesl::compile(&ModulePath::new_root(), &linker, &linker, &options);
    // wesl takes an unused `fn a() { other::a() }` to call itself. It also refuses a constructor that gives only
    // the first members of an open type. naga still refuses what is really wrong.
    if compiled.as_ref().is_err_and(is_false_alarm) {
        options.validate = false;
        compiled = wesl::compile(&ModulePath::new_root(), &linker, &linker, &options);
        for compiled in compiled.iter_mut() {
            keep_reachable(&mut compiled.syntax);
        }
    }
    let (used, mut origins) = (linker.used.take(), linker.origins.take());
    for module in used.values() {
        mentions.add_all(&module.mentions);
    }
    let mut syntax = match compiled {
        Ok(compiled) => compiled.syntax,
        Err(error) => return Err(linker.failure.take().unwrap_or_else(|| locate::link_error(error, &used, &origins))),
    };
    syntax.global_declarations.retain(|declaration| origins.contains_key(&locate::declared_name(declaration)));
    // Equal shaders must give equal text, since that is how materials come to share a pipeline.
    name_by_origin(&mut syntax, &mut origins);
    syntax.global_declarations.sort_by_cached_key(|declaration| locate::declared_name(declaration));
    syntax.global_declarations.dedup_by_key(|declaration| locate::declared_name(declaration));
    assign_bindings(&mut syntax, |name| sources.shared.contains(&origins[name].item));
    if origins.values().any(|origin| origin.is_in("stagelight/types.wesl") || origin.is_in("stagelight/mesh.wesl")) {
        mentions.add_all(&additions.mentions);
    }
    open_types::assign_locations(&mut syntax, &origins);
    Ok(Linked { wgsl: open_types::complete_constructors(&mut syntax, &origins, &additions), syntax, origins })
}

fn is_false_alarm(error: &wesl::Error) -> bool {
    match &*wesl::Diagnostic::from(error.clone()).error {
        wesl::Error::ValidateError(wesl::ValidateError::Cycle(..)) => true,
        wesl::Error::ValidateError(wesl::ValidateError::ParamCount(name, members, given)) => {
            let item = name.rsplit_once("_m").map_or(name.as_str(), |(item, _)| item);
            given < members && ["Vertex", "Varyings", "Fragment", "Surface", "Ambient", "Incident"].contains(&item)
        }
        _ => false,
    }
}

/// Removes each declaration that the root module's do not lead to.
fn keep_reachable(syntax: &mut TranslationUnit) {
    let named = syntax
        .global_declarations
        .iter()
        .map(|declaration| (locate::declared_name(declaration), declaration.to_string()));
    let mut unreached: FxHashMap<String, String> = named.collect();
    let mut reached: Vec<String> = unreached.extract_if(|name, _| !name.contains("_m")).map(|(_, text)| text).collect();
    while let Some(text) = reached.pop() {
        let words = text.split(|letter: char| !letter.is_alphanumeric() && letter != '_');
        reached.extend(words.filter_map(|word| unreached.remove(word)));
    }
    syntax.global_declarations.retain(|declaration| !unreached.contains_key(&locate::declared_name(declaration)));
}

/// wesl names a module by the packages that led to it, and so links a copy for each way. This gives them one name.
fn name_by_origin(syntax: &mut TranslationUnit, origins: &mut FxHashMap<String, Origin>) {
    let mangled = std::mem::take(origins);
    for mut ident in syntax.global_declarations.iter().filter_map(|declaration| locate::declared(declaration)) {
        let origin = &mangled[&*ident.name()];
        let name = format!("{}_m{:08x}", origin.item, fingerprint(&origin.module.name) >> 32);
        origins.insert(name.clone(), origin.clone());
        ident.rename(name);
    }
}

/// Group 0 holds what features share with every draw of a pass, and group 1 what a material gives.
fn assign_bindings(syntax: &mut TranslationUnit, is_shared: impl Fn(&str) -> bool) {
    // The blocks of packed uniforms come first.
    let mut counts = [7_i64; 2];
    for declaration in &mut syntax.global_declarations {
        let GlobalDeclaration::Declaration(variable) = declaration.node_mut() else { continue };
        if let DeclarationKind::Var(None | Some((AddressSpace::Uniform | AddressSpace::Storage, _))) = variable.kind {
            let group = usize::from(!is_shared(&variable.ident.name()));
            variable.attributes.push(Attribute::Group(Expression::from(group as i64).into()).into());
            variable.attributes.push(Attribute::Binding(Expression::from(counts[group]).into()).into());
            // Each leaves the numbers below it free, for `reflect::skip_fourth_uniform`.
            counts[group] += 4;
        }
    }
}
