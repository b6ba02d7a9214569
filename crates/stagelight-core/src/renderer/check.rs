//! Finds what is wrong with a pipeline or a material without drawing it.

use stagelight_assets::pipeline::{CommandKind, PipelineData, Stage};
use stagelight_assets::{Diagnostic, Diagnostics, PBR_SHADER};
use stagelight_graph::Plan;
use stagelight_scene::Material;

use super::{PipelineId, Renderer};
use crate::draw::{material_flags, place_in};
use crate::lower::{Lowered, Output, Shape};
use crate::shader::{DrawKind, FlagSet};
use crate::{Error, Flag, Frame};

/// The flags of a mesh with all the usual attributes.
pub(crate) const USUAL_MESH: [&str; 6] =
    ["MESH", "MESH_TRIANGLES", "MESH_NORMALS", "MESH_TANGENTS", "MESH_UV0", "RECEIVES_SHADOWS"];

impl Renderer {
    /// What a frame of this pipeline would do at this size with the present settings and switches, if every draw had
    /// something to draw: its GPU passes, their load and store actions, and its memory.
    pub fn plan(&mut self, pipeline: PipelineId, size: [u32; 2]) -> Result<Plan, Error> {
        self.check_size(size)?;
        self.apply_settings();
        let drawn = self.drawn_size(size);
        self.world.frame.size = drawn;
        let pipeline = &self.pipelines[self.pipeline_index(pipeline)?];
        let output = Output { scaled_to: (drawn != size).then_some(size), ..plain_output(&self.world.frame) };
        let shape = Shape { switches: pipeline.switches.clone(), output, all_in_use: true };
        let mut lowered = Lowered::new(&mut self.world, &self.commands, &pipeline.data, &shape);
        lowered.graph.set_options(self.graph_options());
        Ok(lowered.graph.plan_all(drawn)?)
    }

    /// Lowers every stage, on or off, to find the problems that switching it on later would bring.
    pub(super) fn vet_pipeline(
        &mut self,
        data: PipelineData,
        mut problems: Diagnostics,
    ) -> Result<PipelineData, Error> {
        self.apply_settings();
        self.world.frame.size = [64, 64];
        let shape = Shape {
            switches: vec![true; data.stages.len()],
            output: plain_output(&self.world.frame),
            all_in_use: true,
        };
        let mut unconditional = data.clone();
        let needs_compute = |kind: &CommandKind| matches!(kind, CommandKind::Dispatch { .. });
        for stage in &mut unconditional.stages {
            if !stage.commands.iter().any(|command| needs_compute(&command.kind)) {
                stage.when.clear();
            }
        }
        // Stages that are alternatives need not make a valid graph together, so only their commands are checked.
        problems.extend(Lowered::new(&mut self.world, &self.commands, &unconditional, &shape).problems);
        let lowered = Lowered::new(&mut self.world, &self.commands, &data, &shape);
        problems.extend(lowered.problems);
        let most = self.gpu().capabilities().max_texture_side;
        for target in data
            .targets
            .iter()
            .filter(|target| target.size.iter().any(|side| *side as f32 * target.scale > most as f32))
        {
            let message =
                format!("the target \"{}\" is larger than this device's limit of {most} pixels a side", target.id);
            problems.push(Diagnostic::error("bad-size", message).at(target.place.clone()));
        }
        if let (false, Err(error)) = (problems.has_errors(), lowered.graph.plan_all([64, 64])) {
            problems.push(Diagnostic::error("bad-graph", format!("{}: {error}", data.name)));
        }
        if problems.has_errors() {
            problems.extend(unknown_contexts(&mut self.world.frame, &data.stages));
            problems.extend(self.take_diagnostics());
            return Err(problems.into());
        }
        for warning in problems {
            self.world.frame.report(warning);
        }
        Ok(data)
    }

    /// Warns of each context in a pipeline that no material of the scene has, and so draws nothing.
    /// The built-in shaders count too, and so do those in the content roots while the scene has no objects.
    pub fn check_contexts(&mut self, pipeline: PipelineId) -> Result<(), Error> {
        let (stages, frame) = (&self.pipelines[self.pipeline_index(pipeline)?].data.stages, &mut self.world.frame);
        for problem in unknown_contexts(frame, stages) {
            frame.report(problem);
        }
        Ok(())
    }

    /// Compiles every context of every material in the scene, as for a mesh with all the usual attributes, and
    /// checks the names that each sets. What it finds goes to [`take_diagnostics`](Self::take_diagnostics).
    pub fn check_materials(&mut self) {
        self.apply_settings();
        let frame = &mut self.world.frame;
        let materials: Vec<_> = frame.scene.materials().map(|(id, material)| (id, material.clone())).collect();
        for (id, material) in &materials {
            frame.revisions.unchecked.push(*id);
            for mut problem in shader_problems(frame, material) {
                problem.place = problem.place.or_else(|| place_in(material, material.shader.as_ref()?));
                frame.report(problem);
            }
        }
        self.check_names();
    }

    /// Warns of names in new and changed materials that no shader declares. It runs after a frame, when the shaders
    /// that were drawn have been read with their imports, so that most names are found at once.
    pub(super) fn check_names(&mut self) {
        let frame = &mut self.world.frame;
        for id in std::mem::take(&mut frame.revisions.unchecked) {
            // A material with no shader lends its values to any.
            let Ok(material @ Material { shader: Some(shader), .. }) = frame.scene.material(id) else { continue };
            let from_gltf = shader == PBR_SHADER && material.places.is_empty();
            if from_gltf || frame.shaders.read(shader).is_err() || unknown_names(frame, material).is_empty() {
                continue;
            }
            // A name may be in a file that no draw has needed yet: a hook's, or one that the shader imports.
            let (material, shader) = (material.clone(), shader.clone());
            frame.shaders.read_additions();
            if !unknown_names(frame, &material).is_empty() {
                shader_problems(frame, &material);
            }
            for name in unknown_names(frame, &material) {
                let message =
                    format!("the material \"{}\" sets \"{name}\", which {shader} does not declare", material.name);
                let mut problem =
                    Diagnostic::warning("unknown-uniform", message).suggest(name, frame.shaders.parameters());
                problem.place = place_in(&material, name);
                frame.report(problem);
            }
        }
    }
}

/// The names that a material sets and no shader read so far declares.
fn unknown_names<'a>(frame: &Frame, material: &'a Material) -> Vec<&'a String> {
    let names = material.uniforms.iter().map(|(name, _)| name).chain(material.textures.iter().map(|(name, _)| name));
    // A material file on a glTF material answers only for the names that it wrote.
    let is_own = |name: &str| material.places.is_empty() || material.places.iter().any(|(own, _)| own == name);
    let names = names.filter(|name| *name != Material::MAX_DISPLACEMENT);
    names.filter(|name| is_own(name) && !frame.shaders.parameters().any(|known| known == *name)).collect()
}

fn unknown_contexts(frame: &mut Frame, stages: &[Stage]) -> Vec<Diagnostic> {
    let mut problems = Vec::new();
    let used = frame.scene.materials().filter_map(|(_, material)| material.shader.clone());
    let built_in =
        frame.content().built_ins().map(|(path, _)| path).filter(|path| path.ends_with(".wesl")).map(String::from);
    let mut shaders: Vec<String> = used.chain(built_in).collect();
    shaders.sort_unstable();
    shaders.dedup();
    let mut known: Vec<String> = shaders.iter().flat_map(|shader| frame.shaders.contexts(shader)).collect();
    let mut searches_roots = frame.scene.object_count() == 0;
    for command in stages.iter().flat_map(|stage| &stage.commands) {
        let (CommandKind::DrawGeometry { context, .. }
        | CommandKind::ForwardLightLoop { context, .. }
        | CommandKind::DeferredLightLoop { context, .. }) = &command.kind
        else {
            continue;
        };
        if !context.is_empty() && !known.contains(context) && std::mem::take(&mut searches_roots) {
            let mut files = frame.content().listing();
            files.retain(|path| crate::shader::is_wesl(path) || frame.shaders.sources.front_end(path).is_some());
            known.extend(files.iter().flat_map(|shader| frame.shaders.contexts(shader)));
        }
        if !context.is_empty() && !known.contains(context) {
            let problem = Diagnostic::warning(
                "unknown-context",
                format!("no material has the context \"{context}\", so this draws nothing"),
            );
            problems.push(problem.at(command.place.clone()).suggest(context, known.iter().map(String::as_str)));
        }
    }
    problems
}

fn shader_problems(frame: &mut Frame, material: &Material) -> Vec<Diagnostic> {
    let Some(shader) = &material.shader else { return Vec::new() };
    if let Err(problem) = frame.shaders.read(shader) {
        return vec![problem];
    }
    let mut flags = frame.flags.clone();
    for name in USUAL_MESH {
        flags.set(frame.shaders.flag(name), true);
    }
    flags.set(frame.shaders.flag("CHECKING"), true);
    material_flags(material, &mut frame.shaders, &mut flags);
    let options = frame.shaders.foreign(shader).filter(|_| material.places.is_empty()).map(|shader| shader.options());
    let options: Vec<_> = options.iter().flatten().map(|name| frame.shaders.flag(name)).collect();
    let with = |chosen: &[Flag]| {
        let mut flags = flags.clone();
        chosen.iter().for_each(|flag| flags.set(*flag, true));
        flags
    };
    let contexts = frame.shaders.contexts(shader).into_iter().chain([String::new()]);
    let problems = contexts.filter_map(|context| {
        // A file does not say what it is drawn on, so it is at fault only if it suits nothing.
        let mut problem = |flags: &FlagSet| {
            let mut on = |kind| frame.shaders.variant(shader, &context, kind, flags).err();
            on(DrawKind::Compute).or_else(|| on(DrawKind::Geometry).filter(|_| on(DrawKind::Quad).is_some()))
        };
        // An option may need another, or exclude it.
        problem(&flags)
            .or_else(|| problem(&with(&options)).and_then(|_| options.chunks(1).find_map(|one| problem(&with(one)))))
    });
    problems.collect()
}

fn plain_output(frame: &Frame) -> Output {
    let gamma_space = frame.scene.gamma_space();
    let format = if gamma_space { wgpu::TextureFormat::Rgba8Unorm } else { wgpu::TextureFormat::Rgba8UnormSrgb };
    Output { format, gamma_space, indirect: false, over: false, kept: false, scaled_to: None }
}
