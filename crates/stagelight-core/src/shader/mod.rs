//! Shader files become variants: a context, chosen by name, under a set of flags.

mod flags;
mod generated;
mod link;
mod locate;
mod nesting;
mod reflect;
mod source;
mod sources;
mod state;

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use stagelight_assets::{Diagnostic, Place};

pub use flags::Flag;
pub(crate) use flags::FlagSet;
pub use generated::Hook;
pub(crate) use generated::HookStep;
pub(crate) use reflect::{Binding, Compiled, Member};
use source::{Function, SourceModule, Stage};
pub(crate) use sources::{Sources, is_wesl};
pub(crate) use state::RenderState;

/// Where a draw's vertices come from, which decides the default vertex stage and render state.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum DrawKind {
    /// The scene's meshes, or a feature's own vertices.
    Geometry,
    /// One triangle over the whole target.
    Quad,
    Compute,
}

/// One context of a shader under one set of flags.
#[derive(Clone, Debug)]
pub(crate) struct Variant {
    pub compiled: Arc<Compiled>,
    pub state: RenderState,
}

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
struct Request {
    shader: String,
    context: String,
    kind: DrawKind,
}

/// The result for every set of flags that agrees with `flags` on `mentions`. No variant means no such context.
#[derive(Clone)]
struct Outcome {
    flags: FlagSet,
    mentions: FlagSet,
    /// The content paths that it was built from.
    files: Vec<String>,
    result: Result<Option<Variant>, Diagnostic>,
}

#[derive(Clone, Default)]
pub(crate) struct Shaders {
    pub sources: Sources,
    outcomes: FxHashMap<Request, Vec<Outcome>>,
    by_text: FxHashMap<String, Vec<Arc<Compiled>>>,
}

impl Shaders {
    pub fn flag(&mut self, name: &str) -> Flag {
        self.sources.flags.intern(name)
    }

    /// An empty `context` picks the shader's only one.
    pub fn variant(
        &mut self,
        shader: &str,
        context: &str,
        kind: DrawKind,
        flags: &FlagSet,
    ) -> Result<Option<Variant>, Diagnostic> {
        let request = Request { shader: self.replaced(shader), context: context.into(), kind };
        let known = self.outcomes.get(&request).into_iter().flatten();
        if let Some(outcome) = known.into_iter().find(|known| known.flags.agrees_with(flags, &known.mentions)) {
            return outcome.result.clone();
        }
        let mut mentions = FlagSet::default();
        self.sources.asked.clear();
        let result = self.build(&request, flags, &mut mentions);
        self.outcomes.entry(request).or_default().push(Outcome {
            flags: flags.clone(),
            mentions,
            files: self.sources.asked.drain().collect(),
            result: result.clone(),
        });
        result
    }

    /// The names of a shader's contexts, under any flags.
    pub fn contexts(&mut self, shader: &str) -> Vec<String> {
        let modules = self.context_modules(&self.replaced(shader)).unwrap_or_default();
        modules
            .iter()
            .flat_map(|(_, module)| &module.functions)
            .flat_map(|function| function.contexts.clone())
            .collect()
    }

    /// Every variable and struct member of the shader files read so far: all that a material could set.
    pub fn parameters(&self) -> impl Iterator<Item = &str> {
        self.sources.files.values().flatten().flat_map(|module| &module.parameters).map(String::as_str)
    }

    /// Reads the files that features add to every surface shader, whether or not a flag has yet called for them.
    pub fn read_additions(&mut self) {
        let modules =
            self.sources.hooks.iter().filter_map(|step| link::content_path(step.function.rsplit_once("::")?.0));
        for path in modules.chain(self.sources.surface_contexts.iter().cloned()).collect::<Vec<_>>() {
            // A broken one is reported when a variant needs it.
            _ = self.sources.import(&path);
        }
    }

    /// Every shader file on disk that has been looked for.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.sources.paths.iter().map(|(file, _)| file)
    }

    /// A library that has read these files again and rebuilt the variants that use them, or the first new error.
    pub fn reloaded(&mut self, changed: &[PathBuf]) -> Result<Self, Diagnostic> {
        let stale: Vec<String> = self
            .sources
            .paths
            .iter()
            .filter(|(file, _)| changed.contains(file))
            .map(|(_, path)| path.clone())
            .collect();
        let is_stale = |outcome: &Outcome| outcome.files.iter().any(|path| stale.contains(path));
        let mut fresh = self.clone();
        fresh.sources.files.retain(|path, module| module.is_ok() && !stale.contains(path));
        fresh.outcomes.values_mut().for_each(|outcomes| outcomes.retain(|kept| kept.result.is_ok() && !is_stale(kept)));
        for (request, outcomes) in &self.outcomes {
            for outcome in outcomes.iter().filter(|outcome| is_stale(outcome)) {
                let rebuilt = fresh.variant(&request.shader, &request.context, request.kind, &outcome.flags);
                if let (Ok(_), Err(problem)) = (&outcome.result, rebuilt) {
                    // The remedy may be in a file that the edit has only now imported.
                    self.sources.paths = fresh.sources.paths;
                    return Err(problem);
                }
            }
        }
        let in_use: Vec<_> =
            fresh.outcomes.values().flatten().filter_map(|outcome| outcome.result.clone().ok()?).collect();
        fresh.by_text.retain(|_, alike| {
            alike.retain(|compiled| in_use.iter().any(|variant| Arc::ptr_eq(&variant.compiled, compiled)));
            !alike.is_empty()
        });
        Ok(fresh)
    }

    /// Forgets what was built, after a change to the hooks or to where files are found.
    pub fn forget(&mut self) {
        self.outcomes.clear();
        self.sources.files.clear();
    }

    /// Makes the next request for whatever failed read its files again.
    pub fn retry_failures(&mut self) {
        self.sources.files.retain(|_, module| module.is_ok());
        self.outcomes.values_mut().for_each(|outcomes| outcomes.retain(|outcome| outcome.result.is_ok()));
    }

    /// Reads and parses a shader file.
    pub fn read(&mut self, shader: &str) -> Result<(), Diagnostic> {
        self.sources.file(&self.replaced(shader)).map(drop)
    }

    pub fn is_replaced(&self, shader: &str) -> bool {
        self.sources.replacements.contains_key(shader)
    }

    fn replaced(&self, shader: &str) -> String {
        let shader = shader.replace('\\', "/");
        self.sources.replacements.get(&shader).cloned().unwrap_or(shader)
    }

    /// The shader itself and, if it describes a surface, the files that give every surface its contexts.
    fn context_modules(&mut self, shader: &str) -> Result<Vec<(String, Arc<SourceModule>)>, Diagnostic> {
        let mut modules = vec![(shader.to_owned(), self.sources.file(shader)?)];
        if modules[0].1.functions.iter().any(|function| function.name == "surface" && function.stage.is_none()) {
            for path in self.sources.surface_contexts.clone().into_iter().rev() {
                let module = self.sources.file(&path)?;
                modules.push((path, module));
            }
        }
        Ok(modules)
    }

    /// Whether no `vertex` function, hook or vertex stage of its own can move a mesh's vertices.
    pub fn keeps_shape(&mut self, shader: &str, flags: &FlagSet) -> bool {
        self.sources.file(&self.replaced(shader)).is_ok_and(|module| {
            module.functions.iter().all(|function| function.stage != Some(Stage::Vertex) && function.vertex.is_none())
                && matches!(self.moves_vertices(&module, flags, &mut FlagSet::default()), Ok(false))
        })
    }

    /// Whether a shader never discards and has only the contexts of every surface, which all agree on its depth.
    pub fn is_plain_surface(&mut self, shader: &str, flags: &FlagSet) -> bool {
        let Ok(module) = self.sources.file(&self.replaced(shader)) else { return false };
        if module.functions.iter().any(|function| function.stage.is_some()) || module.text.contains("discard") {
            return false;
        }
        // Only linking shows what its imports from the content roots do.
        let imports = ["package", "super"].iter().any(|origin| module.text.contains(origin));
        !imports
            || matches!(self.variant(shader, "AMBIENT", DrawKind::Geometry, flags), Ok(Some(it)) if !it.compiled.discards)
    }

    /// Whether the shader's own `vertex` function or a hook runs, and so may need all of a vertex's attributes.
    fn moves_vertices(
        &mut self,
        shader: &SourceModule,
        flags: &FlagSet,
        mentions: &mut FlagSet,
    ) -> Result<bool, Diagnostic> {
        let hooks = self.sources.generated("the features' hooks", generated::vertex_conditions(&self.sources.hooks))?;
        mentions.add_all(&hooks.mentions);
        let is_set = |name: &str| self.sources.flags.is_set(name, flags);
        Ok([shader, &hooks]
            .iter()
            .any(|module| module.function("vertex", &is_set).is_some_and(|function| function.stage.is_none())))
    }

    fn build(
        &mut self,
        request: &Request,
        flags: &FlagSet,
        mentions: &mut FlagSet,
    ) -> Result<Option<Variant>, Diagnostic> {
        let modules = self.context_modules(&request.shader)?;
        modules.iter().for_each(|(_, module)| mentions.add_all(&module.mentions));
        let mut flags = flags.clone();
        self.sources.add_implied(&mut flags);
        self.sources.implications.iter().for_each(|&(flag, _)| mentions.set(flag, true));
        flags.set(self.flag(&format!("CONTEXT_{}", request.context)), true);
        flags.set(self.flag("MOVES_VERTICES"), self.moves_vertices(&modules[0].1, &flags, mentions)?);
        let own_shading = ["light", "ambient", "finish"].into_iter().any(|name| {
            let function = modules[0].1.function(name, &|flag| self.sources.flags.is_set(flag, &flags));
            function.is_some_and(|function| function.stage.is_none())
        });
        flags.set(self.flag("OWN_SHADING"), own_shading);
        let is_set = |name: &str| self.sources.flags.is_set(name, &flags);
        let omits = |function: &Function| function.omitted.contains(&request.context) && function.guard.passes(&is_set);
        if modules[0].1.functions.iter().any(omits) {
            return Ok(None);
        }
        let found =
            modules.iter().find_map(|(path, module)| Some((path, module, find_context(module, request, &is_set)?)));
        let Some((path, module, function)) = found else { return Ok(None) };

        let own = |name: &str| format!("{}::{name}", link::wesl_path(path));
        let mut entries = vec![own(&function.name)];
        if function.stage == Some(Stage::Fragment) {
            let mut vertex_stages = module.functions.iter().filter(|other| {
                other.stage == Some(Stage::Vertex) && other.contexts.is_empty() && other.guard.passes(&is_set)
            });
            entries.push(match (&function.vertex, vertex_stages.next(), vertex_stages.next()) {
                (Some(named), ..) if named.contains("::") => named.clone(),
                (Some(named), ..) => own(named),
                (None, Some(only), None) => own(&only.name),
                (None, Some(_), Some(_)) => {
                    let message = format!("several vertex stages could go with \"{}\"", function.name);
                    let problem =
                        Diagnostic::error("bad-shader-attribute", message).help("name one with @vertex_stage");
                    return Err(problem.at(Place::file(module.name.clone())));
                }
                _ if request.kind == DrawKind::Quad => "stagelight::quad::cover".into(),
                _ => "stagelight::mesh::vertex_main".into(),
            });
        }
        let defines =
            |name: &str| modules[0].1.function(name, &is_set).is_some_and(|function| function.stage.is_none());
        let material = generated::material(&link::wesl_path(&request.shader), defines);
        let linked = link::link(&mut self.sources, &entries, material, &flags, mentions)?;

        // Our own attributes are not in the text, so equal text may still bind differently.
        let fresh = reflect::compile(&linked, &format!("{}/{}", request.shader, request.context))?;
        let alike = self.by_text.entry(linked.wgsl).or_default();
        let compiled = alike.iter().find(|known| known.groups == fresh.groups).cloned().unwrap_or_else(|| {
            let compiled = Arc::new(fresh);
            alike.push(compiled.clone());
            compiled
        });
        Ok(Some(Variant { compiled, state: function.state }))
    }
}

fn find_context<'a>(
    module: &'a SourceModule,
    request: &Request,
    is_set: &impl Fn(&str) -> bool,
) -> Option<&'a Function> {
    let computes = request.kind == DrawKind::Compute;
    let mut entries = module.functions.iter().filter(|function| {
        function.stage.is_some_and(|stage| (stage == Stage::Compute) == computes) && function.guard.passes(is_set)
    });
    if !request.context.is_empty() {
        return entries.find(|function| function.contexts.contains(&request.context));
    }
    let mut entries = entries.filter(|function| function.stage != Some(Stage::Vertex));
    entries.next().filter(|_| entries.next().is_none())
}
