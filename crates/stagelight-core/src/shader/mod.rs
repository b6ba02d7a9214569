//! Shader files become variants: a context, chosen by name, under a set of flags.

mod budget;
mod build;
mod condition;
mod facts;
mod flags;
mod front_end;
mod generated;
mod hooks;
mod link;
mod linker;
mod locate;
mod material_rows;
mod nesting;
mod open_types;
mod packing;
mod reflect;
mod source;
mod sources;
mod state;
mod texture_arrays;
mod words;

use std::path::PathBuf;
use std::sync::Arc;

use rustc_hash::FxHashMap;
use stagelight_assets::{Diagnostic, Diagnostics};

pub(crate) use budget::BindingBudget;
pub(crate) use condition::Condition;
pub(crate) use facts::with_variant_position;
pub use flags::Flag;
pub(crate) use flags::FlagSet;
pub use front_end::{ForeignShader, FrontEnd, Translation};
pub(crate) use hooks::HookStep;
pub use hooks::{Hook, HookPoint};
pub(crate) use linker::Linker;
pub(crate) use material_rows::MATERIAL_ROWS;
pub(crate) use open_types::Addition;
pub use open_types::OpenType;
pub(crate) use reflect::{Binding, Compiled, Member};
use source::SourceModule;
pub(crate) use sources::{Sources, is_wesl};
pub(crate) use state::RenderState;
pub(crate) use texture_arrays::{TEXTURE_ARRAYS, TEXTURES_AN_ARRAY};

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
    /// Whether the context is one that every surface shader has, and not the shader's own.
    pub is_stock: bool,
    /// The material's textures that the binding budget had no room for.
    pub left_out: Vec<String>,
    /// From its front end.
    pub warnings: Diagnostics,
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
    budget: BindingBudget,
    skips_fourth_uniform: bool,
    outcomes: FxHashMap<Request, Vec<Outcome>>,
    by_text: FxHashMap<String, Vec<Arc<Compiled>>>,
    /// While there is one, a variant that has not been built is left to it, and counts as absent.
    pub linker: Option<Linker>,
}

impl Shaders {
    pub fn flag(&mut self, name: &str) -> Flag {
        self.sources.flags.intern(name)
    }

    /// Takes on a device's limits.
    pub fn suit(&mut self, gpu: &crate::Gpu) {
        self.budget = BindingBudget::of(gpu);
        self.skips_fourth_uniform = gpu.capabilities().fourth_uniform_bug;
        self.outcomes.clear();
        self.by_text.clear();
    }

    /// Keeps the uniform of this name out of the blocks from now on. True if a variant had it in one.
    pub fn keep_unpacked(&mut self, name: &str) -> bool {
        if self.sources.unpacked.contains(name) {
            return false;
        }
        self.sources.unpacked.insert(name.into());
        let packs = |outcome: &mut Outcome| {
            let bindings = outcome.result.iter().flatten().flat_map(|variant| variant.compiled.groups.iter().flatten());
            bindings
                .filter(|binding| binding.name != name)
                .flat_map(|binding| &binding.variables)
                .any(|it| it.name == name)
        };
        self.outcomes.values_mut().map(|outcomes| outcomes.extract_if(.., packs).count()).sum::<usize>() > 0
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
        self.outcome(request, flags)
    }

    fn outcome(&mut self, request: Request, flags: &FlagSet) -> Result<Option<Variant>, Diagnostic> {
        let known = self.outcomes.get(&request).into_iter().flatten();
        if let Some(outcome) = known.into_iter().find(|known| known.flags.agrees_with(flags, &known.mentions)) {
            return outcome.result.clone();
        }
        if let Some(Linker(missing)) = &mut self.linker {
            missing.push((request, flags.clone()));
            return Ok(None);
        }
        let mut mentions = FlagSet::default();
        self.sources.asked.clear();
        let result = nesting::on_deep_stack(|| self.build_within_budget(&request, flags, &mut mentions));
        self.sources.mention_causes(&mut mentions);
        self.outcomes.entry(request).or_default().push(Outcome {
            flags: flags.clone(),
            mentions,
            files: self.sources.asked.drain().collect(),
            result: result.clone(),
        });
        result
    }

    /// The one program of this text and these bindings. Our own attributes are not in the text, so equal text may still
    /// bind differently.
    fn intern(&mut self, text: String, fresh: Arc<Compiled>) -> Arc<Compiled> {
        let alike = self.by_text.entry(text).or_default();
        let is_same =
            |known: &&Arc<Compiled>| (&known.groups, &known.material_rows) == (&fresh.groups, &fresh.material_rows);
        alike.iter().find(is_same).cloned().unwrap_or_else(|| {
            alike.push(fresh.clone());
            fresh
        })
    }

    /// The label and the WGSL of each variant that has been built.
    pub fn linked(&self) -> impl Iterator<Item = (&str, &str)> {
        self.by_text.iter().filter_map(|(text, alike)| Some((alike.first()?.label.as_str(), text.as_str())))
    }

    /// The names of a shader's contexts, under any flags.
    pub fn contexts(&mut self, shader: &str) -> Vec<String> {
        let path = self.replaced(shader);
        let modules = self.context_modules(&path).unwrap_or_default();
        modules
            .iter()
            .flat_map(|(_, module)| &module.functions)
            .flat_map(|function| function.contexts.clone())
            .collect()
    }

    /// The contexts that a shader's own file has, under any flags.
    pub fn own_contexts(&mut self, shader: &str) -> Vec<String> {
        let module = self.module(shader);
        module.iter().flat_map(|module| &module.functions).flat_map(|function| function.contexts.clone()).collect()
    }

    /// False for a foreign shader, and for a built-in one that imports no frame resource: that reads one only if its
    /// material's flags say so.
    pub fn may_read_frame(&mut self, shader: &str) -> bool {
        let path = self.replaced(shader);
        let is_ours = path.starts_with("shaders/stagelight/") || path == stagelight_assets::PBR_SHADER;
        let may_read =
            |module: &SourceModule| module.file.is_some() || !is_ours || module.text.contains("stagelight::frame");
        self.sources.file(&path).is_ok_and(|module| may_read(&module)) && self.sources.foreign(&path).is_none()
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
        for outcomes in fresh.outcomes.values_mut() {
            outcomes.retain(|kept| kept.result.is_ok() && !is_stale(kept));
        }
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
        for outcomes in self.outcomes.values_mut() {
            outcomes.retain(|outcome| outcome.result.is_ok());
        }
    }

    /// Reads and parses a shader file.
    pub fn read(&mut self, shader: &str) -> Result<(), Diagnostic> {
        self.module(shader).map(drop)
    }

    /// What a front end has made of a shader, if its file is there and can be read.
    pub fn foreign(&mut self, shader: &str) -> Option<Arc<dyn ForeignShader>> {
        self.sources.front_end(shader)?;
        self.sources.foreign(&shader.replace('\\', "/"))
    }

    fn module(&mut self, shader: &str) -> Result<Arc<SourceModule>, Diagnostic> {
        let path = self.replaced(shader);
        self.sources.file(&path)
    }

    /// A file that a front end can read is replaced only if it is absent.
    fn replaced(&mut self, shader: &str) -> String {
        let shader = shader.replace('\\', "/");
        let Some(replacement) = self.sources.replacements.get(&shader.to_ascii_lowercase()).cloned() else {
            return shader;
        };
        let is_there = self.sources.front_end(&shader).is_some()
            && !self.sources.file(&shader).is_err_and(|problem| problem.id == "missing-file");
        if is_there { shader } else { replacement }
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
        let mut flags = flags.clone();
        self.sources.add_implied(&mut flags);
        let module = self.module(shader);
        module.is_ok_and(|module| !module.has_vertex_stage() && !self.moves_vertices(&module, &flags))
    }

    /// Whether a shader never discards and has only the contexts of every surface, which all agree on its depth.
    pub fn is_plain_surface(&mut self, shader: &str, flags: &FlagSet) -> bool {
        let module = self.module(shader);
        module.is_ok_and(|module| module.functions.iter().all(|function| function.stage.is_none()))
            && matches!(self.variant(shader, "AMBIENT", DrawKind::Geometry, flags), Ok(Some(it)) if !it.compiled.discards)
    }

    /// Whether the shader's own `vertex` function or a hook runs, and so may need all of a vertex's attributes.
    fn moves_vertices(&self, shader: &SourceModule, flags: &FlagSet) -> bool {
        shader.function("vertex", flags).is_some()
            || self.sources.hooks.iter().any(|step| step.point == Hook::Vertex && step.when.1.holds(flags))
    }

    /// The conditions of the steps of lighting, and of the members of `Surface`: all that a pass which shades a
    /// G-buffer must share with a surface, to light it as a forward pass would.
    pub fn lighting_conditions(&mut self) -> Vec<Condition> {
        let modules = [self.sources.file("shaders/stagelight/types.wesl"), self.sources.added_members()];
        let members = modules.iter().flatten().flat_map(|module| &module.members).filter(|(ty, _)| ty == "Surface");
        let steps = self.sources.hooks.iter().filter(|step| step.point.lights());
        steps.map(|step| &step.when.1).chain(members.map(|(_, when)| when)).cloned().collect()
    }
}
