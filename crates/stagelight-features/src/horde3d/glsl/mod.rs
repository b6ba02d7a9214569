//! The front end for Horde3D's `.shader` files.
//!
//! A context's two sections are preprocessed (`tokens`), and rewritten to GLSL 450 in which every input and output is a
//! plain global (`rewrite`). naga turns that into WGSL functions (`stage`), and generated entry points fill the globals
//! and call them (`program`).

mod engine;
mod fx;
mod idioms;
mod prelude;
mod program;
mod rewrite;
mod samplers;
mod stage;
mod text;
mod tokens;
mod varyings;

use std::sync::Arc;

use stagelight_assets::{Content, Diagnostic, Located};
use stagelight_core::{ForeignShader, FrontEnd, Translation};

use fx::Fx;
use program::Program;
use stage::Stage;
use text::{Code, File};

/// Set for the draws of a light loop that runs GLSL, whose views carry one light each.
pub(super) const ONE_LIGHT: &str = "ONE_LIGHT";

/// Reads Horde3D's `.shader` files, and runs their GLSL.
#[derive(Clone, Copy, Debug, Default)]
pub struct Glsl;

struct ShaderFile {
    fx: Fx,
    /// For each context, its vertex and its pixel shader. One that is broken spoils no other.
    code: Vec<Result<[Arc<Code>; 2], Diagnostic>>,
}

fn problem(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error("glsl", message)
}

fn over_limit(message: impl Into<String>) -> Diagnostic {
    Diagnostic::error("over-limit", message)
}

impl FrontEnd for Glsl {
    fn extension(&self) -> &'static str {
        "shader"
    }

    fn read(&self, file: &Located, content: &Content) -> Result<Arc<dyn ForeignShader>, Diagnostic> {
        let file = File::new(file)?;
        let sections = file.sections()?;
        let fx = Fx::read(&file, &sections)?;
        let mut assembled = rustc_hash::FxHashMap::default();
        let code = fx.contexts.iter().map(|context| {
            let [vertex, pixel] = context.sections.clone()?.map(|span| {
                let assemble = || Code::assemble(&file, span.clone(), content).map(Arc::new);
                assembled.entry(span.start).or_insert_with(assemble).clone()
            });
            Ok([vertex?, pixel?])
        });
        let code = code.collect();
        Ok(Arc::new(ShaderFile { fx, code }))
    }
}

impl ForeignShader for ShaderFile {
    fn contexts(&self) -> Vec<String> {
        self.fx.contexts.iter().map(|context| context.name.clone()).collect()
    }

    fn parameters(&self) -> Vec<String> {
        let samplers = self.fx.samplers.iter().map(|sampler| sampler.name.clone());
        samplers.chain(self.fx.uniforms.iter().map(|uniform| uniform.name.clone())).collect()
    }

    fn options(&self) -> Vec<String> {
        let flags = self.code.iter().flatten().flatten().flat_map(|code| code.flags.iter().cloned());
        flags.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
    }

    fn translate(&self, context: &str, has_flag: &mut dyn FnMut(&str) -> bool) -> Result<Translation, Diagnostic> {
        let found = self.fx.contexts.iter().zip(&self.code).find(|(known, _)| known.name == context);
        let (context, code) = found.ok_or_else(|| problem(format!("there is no context {context}")))?;
        let [vertex, pixel] = code.as_ref().map_err(Clone::clone)?;
        let vertex = Stage::compile(vertex, self.fx.dialect, true, has_flag)?;
        let pixel = Stage::compile(pixel, self.fx.dialect, false, has_flag)?;
        Program::write(&self.fx, context, [&vertex, &pixel], has_flag)
    }
}
