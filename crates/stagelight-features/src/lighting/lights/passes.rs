//! What `<PrepareLights>` becomes: choose the lights, draw depth, cull on the GPU, and redraw shadows.

use stagelight_assets::pipeline::{BufferIndex, ClassFilter};
use stagelight_core::{Draw, DrawDesc, Frame, Geometry, GeometryDesc, Lowering, Pass, PassDesc};
use stagelight_graph::{BufferRef, PassInfo, Size, TextureRef};

use super::Lights;
use crate::shadows::local;

const CULLING_SHADER: &str = "shaders/stagelight/light_culling.wesl";
const UMBRAS_SHADER: &str = "shaders/stagelight/light_umbras.wesl";
const PREPARED: &str = "LIGHTS_PREPARED";

/// What the current target's depth buffer holds when lights are prepared.
#[derive(Clone, Debug)]
pub(super) enum LightDepth {
    /// Nothing that lit surfaces are tested against, as for a full-screen pass over another target's G-buffer.
    Unrelated,
    /// Whatever hides the lit surfaces that follow, if this frame has drawn anything to it.
    Unknown,
    /// The objects of this class that have this context.
    Holds(String, ClassFilter),
    /// The solid objects of this class are to be drawn to it first, in frames that have lights to cull.
    Draw(ClassFilter),
}

/// Culls the lights and draws their shadows, for every later pass. It does nothing the second time in a pipeline.
pub(super) fn lower(lowering: &mut Lowering<'_>, depth: LightDepth) {
    if lowering.has_flag(PREPARED) {
        return;
    }
    lowering.set_flag(PREPARED, true);
    let related = !matches!(depth, LightDepth::Unrelated);
    let texture = if related { lowering.occluding_depth() } else { None };
    let drawing =
        lowering.on_target_depth("depth").filter(|_| texture.is_some() && matches!(depth, LightDepth::Draw(_)));
    let draws = drawing.is_some();
    let mut pass = drawing.unwrap_or_else(|| PassDesc::compute("choose lights")).plans_last();
    let solids = match depth {
        LightDepth::Holds(context, class) => Some(GeometryDesc::new(context).class(class)),
        LightDepth::Draw(class) => Some(GeometryDesc::new("DEPTH").class(class).solid_only()),
        _ => None,
    };
    let solids = solids.filter(|_| texture.is_some()).map(|desc| lowering.geometry(&mut pass, desc));

    let gpu = lowering.frame().gpu.clone();
    let capabilities = gpu.capabilities();
    let gates = capabilities.compute && gpu.device().features().contains(wgpu::Features::INDIRECT_FIRST_INSTANCE);
    let samples = texture.and_then(|texture| lowering.describe(texture)).map_or(1, |desc| desc.samples);
    let readable = texture.filter(|_| gates && (samples == 1 || capabilities.multisampled_loads));
    let size = lowering.target_buffer(BufferIndex::Depth).filter(|_| related).map(|desc| desc.size).unwrap_or_default();
    let casts = crate::shadows::are_on(lowering);
    let abilities = Capabilities { tiled: capabilities.compute.then_some(size), culls: readable.is_some(), casts };
    lowering.add(pass, Choose { abilities, solids, draws });

    let (masks, work) = capabilities.compute.then(|| lower_culling(lowering, readable, samples)).unzip();
    if casts {
        local::lower(lowering, work, |lights: &mut Lights| &mut lights.shadows);
    }
    if let Some(masks) = masks.filter(|_| casts && abilities.culls) {
        let mut pass = PassDesc::compute("drop shadowed lights").plans_last();
        let draw = lowering.draw(&mut pass, DrawDesc::compute().shader(UMBRAS_SHADER).buffer("light_masks", masks));
        lowering.add(pass, Umbras(draw));
    }
    if let Some(work) = work.filter(|_| abilities.culls && capabilities.draws) {
        let pass = PassDesc::copy("report lights").reads_buffer(work, wgpu::BufferUsages::COPY_SRC);
        lowering.add(pass.side_effect().plans_last(), Report);
    }
}

/// Returns the buffers of masks and of jobs.
fn lower_culling(lowering: &mut Lowering<'_>, depth: Option<TextureRef>, samples: u32) -> (BufferRef, BufferRef) {
    let buffers = ["light_masks", "light_work", "face_versions"].map(|name| {
        let id = lowering.shared(name);
        (name, lowering.import_buffer(name, id))
    });
    let shader = |context: &str| {
        let draw = DrawDesc::compute().shader(CULLING_SHADER).context(context);
        buffers.iter().fold(draw, |draw, (name, buffer)| draw.buffer(*name, *buffer))
    };
    let mut pass = PassDesc::compute("cull lights").plans_last();
    let masks = lowering.draw(&mut pass, shader("MASKS"));
    let by_depth = depth.map(|depth| {
        let depths = shader("DEPTHS").texture("seen_depth", depth);
        let depths = if samples > 1 { depths.flag("MULTISAMPLED") } else { depths };
        [depths, shader("GATE")].map(|draw| lowering.draw(&mut pass, draw))
    });
    lowering.add(pass, Cull { masks, by_depth });
    lowering.publish_buffer(buffers[0].0, buffers[0].1);
    lowering.set_flag("LIGHT_TILES", true);
    (buffers[0].1, buffers[1].1)
}

/// What the passes of a pipeline can do for its lights.
#[derive(Clone, Copy, Default)]
pub(super) struct Capabilities {
    /// The size that the GPU divides into tiles, if it can.
    pub tiled: Option<Size>,
    /// Whether the GPU can test lights against depth.
    pub culls: bool,
    pub casts: bool,
}

/// Chooses the view's lights. It has work only if it draws their depth.
struct Choose {
    abilities: Capabilities,
    solids: Option<Geometry>,
    draws: bool,
}

impl Pass for Choose {
    type Feature = Lights;

    fn plan(&mut self, lights: &mut Lights, frame: &mut Frame) -> bool {
        lights.choose(frame, self.abilities, self.solids.as_mut());
        self.draws && lights.selection.count > 0 && self.solids.as_mut().is_some_and(|solids| solids.plan(frame))
    }

    fn prepare(&mut self, _: &mut Lights, frame: &mut Frame, info: &PassInfo) {
        if let Some(solids) = &mut self.solids {
            solids.prepare(frame, info);
        }
    }

    fn render(&mut self, _: &mut Lights, frame: &mut Frame, pass: &mut wgpu::RenderPass<'_>, _: &PassInfo) {
        if let Some(solids) = &self.solids {
            solids.record(pass, frame);
        }
    }
}

struct Cull {
    masks: Draw,
    /// What finds each tile's depths, and what calls off faces.
    by_depth: Option<[Draw; 2]>,
}

impl Cull {
    fn draws(&mut self) -> impl Iterator<Item = &mut Draw> {
        self.by_depth.iter_mut().flatten().chain([&mut self.masks])
    }
}

impl Pass for Cull {
    type Feature = Lights;

    fn plan(&mut self, lights: &mut Lights, frame: &mut Frame) -> bool {
        lights.selection.count > 0 && self.draws().all(|draw| draw.plan(frame))
    }

    fn prepare(&mut self, _: &mut Lights, frame: &mut Frame, info: &PassInfo) {
        for draw in self.draws() {
            draw.prepare(frame, info);
        }
    }

    fn compute(&mut self, lights: &mut Lights, frame: &mut Frame, pass: &mut wgpu::ComputePass<'_>, _: &PassInfo) {
        let (grid, by_depth) = (&lights.clusters.grid, self.by_depth.as_ref().filter(|_| lights.shadows.jobs.indirect));
        match by_depth {
            Some([depths, _]) if frame.suits_gpu() => depths.dispatch_groups(pass, grid.tiles.extend(1).into()),
            Some([depths, _]) => depths.dispatch(pass, grid.tiles.extend(1).into()),
            None => {}
        }
        self.masks.dispatch(pass, grid.tiles.extend(grid.groups).into());
        if let Some([_, gate]) = by_depth
            && grid.jobs > 0
        {
            gate.dispatch(pass, [grid.jobs, 1, 1]);
        }
    }
}

/// Takes from each tile the lights in whose shadow it lies.
struct Umbras(Draw);

impl Pass for Umbras {
    type Feature = Lights;

    fn plan(&mut self, lights: &mut Lights, frame: &mut Frame) -> bool {
        // Horde3D's shadows let some light through.
        let has_dark_shadows = !frame.scene.gamma_space() && lights.selection.kept().any(|seen| seen.shadow.is_some());
        lights.shadows.jobs.indirect && has_dark_shadows && self.0.plan(frame)
    }

    fn prepare(&mut self, _: &mut Lights, frame: &mut Frame, info: &PassInfo) {
        self.0.prepare(frame, info);
    }

    fn compute(&mut self, lights: &mut Lights, _: &mut Frame, pass: &mut wgpu::ComputePass<'_>, _: &PassInfo) {
        let grid = &lights.clusters.grid;
        self.0.dispatch(pass, grid.tiles.extend(grid.groups).into());
    }
}

/// Copies what the GPU decided, for the CPU to read when it has arrived.
struct Report;

impl Pass for Report {
    type Feature = Lights;

    fn plan(&mut self, lights: &mut Lights, _: &mut Frame) -> bool {
        lights.shadows.jobs.indirect
    }

    fn encode(&mut self, lights: &mut Lights, frame: &mut Frame, encoder: &mut wgpu::CommandEncoder, _: &PassInfo) {
        lights.gpu_culling.read_back(frame, &lights.shadows.jobs, encoder);
    }
}
