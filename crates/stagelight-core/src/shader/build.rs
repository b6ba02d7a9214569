//! From a request to a variant: finds the context, derives flags, links, packs and validates.

use std::sync::Arc;

use stagelight_assets::{Diagnostic, Diagnostics, Place};

use super::source::{Function, SourceModule, Stage};
use super::{
    Compiled, DrawKind, FlagSet, ForeignShader, Hook, MATERIAL_ROWS, Request, Shaders, TEXTURE_ARRAYS, Variant,
    generated, link, material_rows, packing, reflect, texture_arrays,
};

impl Shaders {
    /// Past the binding budget, it does without expendable textures, one by one.
    pub(super) fn build_within_budget(
        &mut self,
        request: &Request,
        flags: &FlagSet,
        mentions: &mut FlagSet,
    ) -> Result<Option<Variant>, Diagnostic> {
        let (mut flags, mut left_out) = (flags.clone(), Vec::new());
        loop {
            let Some(variant) = self.build(request, flags.clone(), mentions)? else { return Ok(None) };
            let Err(problem) = self.budget.check(&variant.compiled) else {
                return Ok(Some(Variant { left_out, ..variant }));
            };
            let textures =
                variant.compiled.groups.iter().flatten().filter(|binding| !left_out.contains(&binding.texture));
            let Some((_, name)) =
                textures.filter_map(|binding| Some((binding.hints.expendable?, &binding.texture))).max()
            else {
                return Err(problem);
            };
            flags.set(self.flag(&format!("HAS_{}", name.to_uppercase())), false);
            left_out.push(name.clone());
        }
    }

    fn build(
        &mut self,
        request: &Request,
        mut flags: FlagSet,
        mentions: &mut FlagSet,
    ) -> Result<Option<Variant>, Diagnostic> {
        flags.set(self.flag(&format!("CONTEXT_{}", request.context)), true);
        let label = format!("{}/{}", request.shader, request.context);
        match self.sources.foreign(&request.shader) {
            Some(shader) => self.build_foreign(&*shader, request, &label, flags, mentions),
            None => self.build_wesl(request, &label, flags, mentions),
        }
    }

    fn build_foreign(
        &mut self,
        shader: &dyn ForeignShader,
        request: &Request,
        label: &str,
        mut flags: FlagSet,
        mentions: &mut FlagSet,
    ) -> Result<Option<Variant>, Diagnostic> {
        let contexts = shader.contexts();
        let context = match &contexts[..] {
            [only] if request.context.is_empty() => only,
            _ => &request.context,
        };
        if request.kind == DrawKind::Compute || !contexts.contains(context) {
            return Ok(None);
        }
        mentions.set(self.flag(MATERIAL_ROWS), true);
        if flags.contains(self.flag(MATERIAL_ROWS)) {
            return Ok(None);
        }
        flags.set(self.flag("QUAD"), request.kind == DrawKind::Quad);
        // What is implied may change once it is known that the translation has a vertex stage, so it is not passed on.
        let mut implied = flags.clone();
        self.sources.add_implied(&mut implied);
        let translation = shader.translate(context, &mut |name| {
            let flag = self.sources.flags.intern(name);
            mentions.set(flag, true);
            implied.contains(flag)
        })?;
        // A line of the translation would mean nothing to the author.
        let name = self.sources.file(&request.shader)?.name.clone();
        let blame = |mut problem: Diagnostic| {
            problem.message = format!("the context {context} cannot be run: {}", problem.message);
            problem.at(Place::file(name.clone()))
        };
        let mut module =
            SourceModule::read(name.clone(), None, translation.wesl, &mut self.sources.flags).map_err(blame)?;
        module.names.extend(translation.names);
        for (texture, path) in translation.images {
            module.textures.entry(texture).or_default().image = Some(path);
        }
        let translated = Request { shader: "translation.wesl".into(), context: "MAIN".into(), kind: request.kind };
        let displaced = self.sources.files.insert(translated.shader.clone(), Ok(Arc::new(module)));
        let built = self.build_wesl(&translated, label, flags, mentions);
        self.sources.files.remove(&translated.shader);
        self.sources.files.extend(displaced.map(|file| (translated.shader, file)));
        Ok(built.map_err(blame)?.map(|variant| Variant { warnings: translation.warnings, ..variant }))
    }

    fn build_wesl(
        &mut self,
        request: &Request,
        label: &str,
        mut flags: FlagSet,
        mentions: &mut FlagSet,
    ) -> Result<Option<Variant>, Diagnostic> {
        let modules = self.context_modules(&request.shader)?;
        for (_, module) in &modules {
            mentions.add_all(&module.mentions);
        }
        let shader = &modules[0].1;
        // A stage may take the built-in only once, and all of a shader's contexts must place a vertex alike.
        let takes_index = modules.iter().any(|(_, module)| module.text.contains("vertex_index"));
        flags.set(self.flag("TAKES_VERTEX_INDEX"), takes_index);
        self.derive_flags(shader, &mut flags, mentions);

        let omits = |function: &Function| function.omitted.contains(&request.context) && function.guard.holds(&flags);
        if shader.functions.iter().any(omits) {
            return Ok(None);
        }
        let found =
            modules.iter().find_map(|(path, module)| Some((path, module, find_context(module, request, &flags)?)));
        let Some((path, module, function)) = found else { return Ok(None) };
        let mut entries = entry_points(path, module, function, request.kind, &flags)?;
        let is_stock = !Arc::ptr_eq(module, shader);
        mentions.set(self.flag(MATERIAL_ROWS), true);
        let reads_rows = flags.contains(self.flag(MATERIAL_ROWS));
        if reads_rows {
            // Only the stock stages are known to pass the object on.
            if !is_stock || shader.has_vertex_stage() {
                return Ok(None);
            }
            entries.extend(material_rows::ACCESSORS.map(String::from));
        }
        for name in &function.flags {
            flags.set(self.flag(name), true);
        }
        self.sources.add_implied(&mut flags);

        let material =
            generated::material(&link::wesl_path(&request.shader), |name| shader.function(name, &flags).is_some());
        let linked = link::link(&mut self.sources, &entries, material, &flags, mentions)?;
        let mut packed = packing::pack(&linked, &self.sources);
        let mut fresh = reflect::compile(&linked, &packed, label)?;
        if reads_rows {
            mentions.set(self.flag(TEXTURE_ARRAYS), true);
            let has_arrays = flags.contains(self.flag(TEXTURE_ARRAYS));
            let Some((mut text, block)) = material_rows::rewrite(&linked, &packed, &fresh, has_arrays) else {
                return Ok(None);
            };
            if has_arrays {
                text = texture_arrays::rewrite(&linked, &text, &fresh);
            }
            (fresh, packed) =
                (Compiled { material_rows: Some(block), ..reflect::compile(&linked, &text, label)? }, text);
        }
        if self.skips_fourth_uniform {
            fresh.skip_fourth_uniforms();
        }
        let compiled = self.intern(packed, Arc::new(fresh));
        Ok(Some(Variant {
            compiled,
            state: function.state,
            is_stock,
            left_out: Vec::new(),
            warnings: Diagnostics::default(),
        }))
    }

    /// Sets the flags that say what the shader's own functions and the hooks do.
    fn derive_flags(&mut self, shader: &SourceModule, flags: &mut FlagSet, mentions: &mut FlagSet) {
        flags.set(self.flag("OWN_VERTEX_STAGE"), shader.has_vertex_stage());
        self.sources.add_implied(flags);
        for step in self.sources.hooks.iter().filter(|step| step.point == Hook::Vertex) {
            step.when.1.mention(mentions);
        }
        flags.set(self.flag("MOVES_VERTICES"), self.moves_vertices(shader, flags));
        if ["light", "ambient", "finish"].into_iter().any(|name| shader.function(name, flags).is_some()) {
            flags.set(self.flag("CUSTOM_LIGHTING"), true);
        }
    }
}

fn find_context<'a>(module: &'a SourceModule, request: &Request, flags: &FlagSet) -> Option<&'a Function> {
    let computes = request.kind == DrawKind::Compute;
    let mut entries = module.functions.iter().filter(|function| {
        function.stage.is_some_and(|stage| (stage == Stage::Compute) == computes) && function.guard.holds(flags)
    });
    if !request.context.is_empty() {
        return entries.find(|function| function.contexts.contains(&request.context));
    }
    let mut entries = entries.filter(|function| function.stage != Some(Stage::Vertex));
    entries.next().filter(|_| entries.next().is_none())
}

/// The WESL paths of a context's function and, if that is a fragment stage, of its vertex stage.
fn entry_points(
    path: &str,
    module: &SourceModule,
    function: &Function,
    kind: DrawKind,
    flags: &FlagSet,
) -> Result<Vec<String>, Diagnostic> {
    let own = |name: &str| format!("{}::{name}", link::wesl_path(path));
    if function.stage != Some(Stage::Fragment) {
        return Ok(vec![own(&function.name)]);
    }
    let mut vertex_stages = module
        .functions
        .iter()
        .filter(|other| other.stage == Some(Stage::Vertex) && other.contexts.is_empty() && other.guard.holds(flags));
    let vertex = match (&function.vertex, vertex_stages.next(), vertex_stages.next()) {
        (Some(named), ..) if named.contains("::") => named.clone(),
        (Some(named), ..) => own(named),
        (None, Some(only), None) => own(&only.name),
        (None, Some(_), Some(_)) => {
            let message = format!("several vertex stages could go with \"{}\"", function.name);
            let problem = Diagnostic::error("bad-shader-attribute", message).help("name one with @vertex_stage");
            return Err(problem.at(Place::file(module.name.clone())));
        }
        _ if kind == DrawKind::Quad => "stagelight::quad::cover".into(),
        _ => "stagelight::mesh::vertex_main".into(),
    };
    Ok(vec![own(&function.name), vertex])
}
