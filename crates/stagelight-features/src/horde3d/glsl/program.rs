//! The WESL module of one context: both stages, with entry points that fill their globals and take their results.

use std::fmt::Write;

use stagelight_assets::{Diagnostic, Severity};
use stagelight_core::Translation;

use super::engine::{ARRAYS, Subject, UNIFORMS};
use super::fx::{Context, Fx, Sampler, State};
use super::prelude::SAMPLER_TYPES;
use super::rewrite::Storage;
use super::samplers::Samplers;
use super::stage::{Global, Stage, scalar_type};
use super::varyings::Varyings;
use super::{ONE_LIGHT, problem};

/// As many as a target can have.
const MOST_OUTPUTS: usize = 8;

pub(super) struct Program<'a> {
    fx: &'a Fx,
    has_flag: &'a mut dyn FnMut(&str) -> bool,
    subject: Subject,
    samplers: Samplers,
    translation: Translation,
}

impl<'a> Program<'a> {
    pub fn write(
        fx: &'a Fx,
        context: &Context,
        [vertex, pixel]: [&Stage; 2],
        has_flag: &'a mut dyn FnMut(&str) -> bool,
    ) -> Result<Translation, Diagnostic> {
        let subject = Subject::of(has_flag);
        // Our own shadow maps hold the rasteriser's depth, whatever the context would write.
        let casts_for_us = has_flag("CONTEXT_SHADOWMAP") && !has_flag(ONE_LIGHT) && !has_flag("PIPELINE_DRAW");
        let pixel = Some(pixel).filter(|pixel| !casts_for_us || pixel.wgsl.contains("discard;"));
        let mut this =
            Self { fx, has_flag, subject, samplers: Samplers::default(), translation: Translation::default() };
        this.translation.wesl += "import stagelight::horde3d::{engine, vertices};\n";

        let mut varyings = pixel.map_or(Ok(Varyings::default()), |pixel| Varyings::between(vertex, pixel))?;
        if pixel.is_some_and(reads_instance) {
            let instance = varyings.add("flat, either", "f32", "engine::instance");
            let _ = writeln!(varyings.loads, "engine::instance = {instance};");
        }
        let unplaced = || problem(format!("the vertex shader of {} never sets gl_Position", context.name));
        let position = vertex.global("gl_Position").ok_or_else(|| unplaced().at(context.place.clone()))?;
        let (attributes, mut flags) = this.attributes(vertex);
        let skins = vertex.stubs.iter().any(|(name, _)| name == "skinMatRows");
        flags.push(if skins { "SKINS_ITSELF" } else { "SKINNED_AHEAD" }.into());
        let writes_depth = pixel.is_some_and(|pixel| pixel.global("gl_FragDepth").is_some()) && !casts_for_us;
        let has_color = pixel.is_some_and(|pixel| pixel.globals.iter().any(|it| it.qualifiers.storage == Storage::Out));
        let state = this.state(context.state, writes_depth && !has_color);
        let marks = format!("@context(MAIN) @flags({}) {state}", flags.join(", "));

        let (Varyings { members, stores, loads, .. }, (parameters, source)) = (&varyings, subject.source());
        let (uniforms, own_marks) = (this.uniforms(vertex), if pixel.is_none() { &*marks } else { "" });
        let index = vertex.global("gl_VertexID").map(|it| format!("{} = i32(index);", it.path)).unwrap_or_default();
        let _ = writeln!(
            this.translation.wesl,
            "struct Between {{ @builtin(position) @invariant pixel: vec4f, {members} }}
            {own_marks} @vertex fn place(@builtin(vertex_index) index: u32, {parameters}) -> Between {{
                let given = vertices::{source};
                {attributes} {uniforms} {index}
                vs_main();
                var out: Between;
                out.pixel = engine::clip({});
                {stores}
                return out;
            }}",
            position.path
        );
        if let Some(pixel) = pixel {
            this.pixel_entry(pixel, &marks, loads, writes_depth, casts_for_us);
        }
        for stage in [vertex].into_iter().chain(pixel) {
            this.add_code(stage);
        }
        this.samplers.declare(&mut this.translation, (this.has_flag)("STOCK_PIPELINE"));
        Ok(this.translation)
    }

    fn state(&self, mut state: State, only_writes_depth: bool) -> String {
        match self.subject {
            Subject::LightVolume => (state.tests_depth, state.cull) = (false, "front"),
            Subject::Overlay => (state.tests_depth, state.cull) = (false, "none"),
            Subject::Particles => state.cull = "none",
            // Horde3D's deferred pipeline copies depth over a buffer that it never clears.
            Subject::Quad if only_writes_depth => state.depth_test = "always",
            _ => {}
        }
        // In GL, nothing is written with the test off.
        let (test, writes) = if state.tests_depth { (state.depth_test, state.writes_depth) } else { ("always", false) };
        let blend = state.blend.map(|[source, destination]| format!("@blend_factors({source}, {destination})"));
        let coverage = if state.alpha_to_coverage { "@alpha_to_coverage" } else { "" };
        format!(
            "@depth_test({test}) @depth_write({writes}) @cull({}) {} {coverage}",
            state.cull,
            blend.unwrap_or_default()
        )
    }

    /// The statements that set them, and the flags that say which are read.
    fn attributes(&mut self, vertex: &Stage) -> (String, Vec<String>) {
        let (names, mut statements, mut flags) = (self.subject.attributes(), String::new(), Vec::new());
        for input in vertex.globals.iter().filter(|global| global.qualifiers.storage == Storage::In) {
            let named = || names.iter().position(|name| *name == input.name);
            let location = input.qualifiers.location.or_else(named).filter(|location| *location < names.len());
            flags.extend(location.map(|location| format!("READS_ATTRIBUTE_{location}")));
            let value = location.map_or("vec4f(0.0, 0.0, 0.0, 1.0)".into(), |location| format!("given[{location}]"));
            for (at, (path, kind)) in input.scalars.iter().take(4).enumerate() {
                let _ = writeln!(statements, "{path} = {}({value}[{at}]);", scalar_type(*kind));
            }
        }
        (statements, flags)
    }

    /// The statements that set a stage's uniforms. One that neither the engine nor `[[FX]]` knows keeps its initialiser.
    fn uniforms(&mut self, stage: &Stage) -> String {
        let mut statements = String::new();
        for global in stage.globals.iter().filter(|global| global.qualifiers.storage == Storage::Uniform) {
            let Global { name, path, ty, .. } = global;
            let own = self.fx.uniforms.iter().position(|uniform| uniform.name == *name);
            if SAMPLER_TYPES.contains(&&**ty) {
                let stated = self.fx.samplers.iter().find(|sampler| sampler.name == *name).cloned();
                let unit = self.samplers.unit(stated.unwrap_or_else(|| Sampler::new(name)), ty, self.has_flag);
                let _ = writeln!(statements, "{path}.m0m = {unit};");
            } else if let Some((_, given, _)) = UNIFORMS.iter().find(|(known, ..)| known == name) {
                statements.extend(self.suits(global, given).then(|| format!("{path} = engine::{name}();\n")));
            } else if let Some(at) = own {
                let default = &self.fx.uniforms[at].default;
                let (given, wgsl) = if default.len() == 1 { ("float", "f32") } else { ("vec4", "vec4f") };
                if !self.suits(global, given) {
                    continue;
                }
                let _ = writeln!(statements, "{path} = value{at};");
                let named = (format!("value{at}"), name.clone());
                if !self.translation.names.contains(&named) {
                    let numbers: Vec<String> = default.iter().map(|number| format!("{number:?}")).collect();
                    let _ = writeln!(
                        self.translation.wesl,
                        "@initial({}) var<uniform> value{at}: {wgsl};",
                        numbers.join(", ")
                    );
                    self.translation.names.push(named);
                }
            }
        }
        statements
    }

    /// GL refuses to set a uniform from a value of another type.
    fn suits(&mut self, uniform: &Global, given: &str) -> bool {
        let Global { name, ty, place, .. } = uniform;
        if ty != given {
            let unset = problem(format!("\"{name}\" is given as a {given}, so this {ty} is never set"));
            let mut unset = unset.at(place.clone()).help(format!("declare it as a {given}"));
            unset.severity = Severity::Warning;
            self.translation.warnings.push(unset);
        }
        ty == given
    }

    fn pixel_entry(&mut self, pixel: &Stage, marks: &str, loads: &str, writes_depth: bool, ignores_color: bool) {
        let (mut before, mut members, mut results) = (self.uniforms(pixel), String::new(), Vec::new());
        let given = [
            ("gl_FragCoord", "engine::frag_coord(in.pixel)"),
            ("gl_FrontFacing", "front"),
            ("gl_FragDepth", "1.0 - in.pixel.z"),
        ];
        before.extend(
            given.iter().filter_map(|(name, value)| Some(format!("{} = {value};\n", pixel.global(name)?.path))),
        );
        let mut taken = [ignores_color; MOST_OUTPUTS];
        for output in pixel.globals.iter().filter(|global| global.qualifiers.storage == Storage::Out) {
            let first =
                output.qualifiers.location.or_else(|| pixel.outputs.iter().position(|name| *name == output.name));
            let width = output.ty.strip_prefix("vec").and_then(|rest| rest.get(..1)?.parse().ok()).unwrap_or(1);
            for (location, scalars) in (first.unwrap_or(0)..MOST_OUTPUTS).zip(output.scalars.chunks(width)) {
                if std::mem::replace(&mut taken[location], true) {
                    continue;
                }
                // GL leaves an alpha that is never written undefined.
                before.extend(scalars.get(3).map(|(alpha, _)| format!("{alpha} = 1.0;\n")));
                let parts =
                    (0..4).map(|at| scalars.get(at).map_or((at / 3).to_string(), |(path, _)| format!("f32({path})")));
                let _ = write!(members, "@location({location}) color{location}: vec4f, ");
                results.push(format!("vec4f({})", parts.collect::<Vec<_>>().join(", ")));
            }
        }
        if let Some(depth) = pixel.global("gl_FragDepth").filter(|_| writes_depth) {
            members += "@builtin(frag_depth) depth: f32";
            results.push(format!("1.0 - saturate({})", depth.path));
        }
        let (result, end) = match results.is_empty() {
            true => ("", String::new()),
            false => ("-> Written", format!("return Written({});", results.join(", "))),
        };
        let wesl = &mut self.translation.wesl;
        wesl.extend((!results.is_empty()).then(|| format!("struct Written {{ {members} }}\n")));
        let _ = writeln!(
            wesl,
            "{marks} @fragment fn shade(in: Between, @builtin(front_facing) front: bool) {result} {{
                {loads} {before}
                fs_main();
                {end}
            }}"
        );
    }

    fn add_code(&mut self, stage: &Stage) {
        self.translation.wesl += &stage.wgsl;
        for (stub, name) in &stage.stubs {
            let element = ARRAYS.iter().find(|(array, _)| array == stub);
            let accessor =
                element.map(|(_, ty)| format!("fn {name}(at: i32) -> {ty} {{ return engine::{stub}(u32(at)); }}\n"));
            self.translation.wesl.extend(accessor.or_else(|| self.samplers.function(stub, name, stage.prefix == "vs")));
        }
    }
}

fn reads_instance(stage: &Stage) -> bool {
    UNIFORMS.iter().any(|(name, _, varies)| *varies && stage.global(name).is_some())
        || stage.stubs.iter().any(|(stub, _)| stub != "shadowMats" && ARRAYS.iter().any(|(name, _)| name == stub))
}
