//! Random graphs give the same pixels optimised as they do run literally.

mod passes;

use std::collections::HashSet;

use fastrand::Rng;
use stagelight_graph::plan::{Split, Status};
use stagelight_graph::{BufferDesc, BufferRef, Graph, Init, Options, Plan, TexturePart, TextureRef};

use self::passes::{BUFFER_BYTES, Context, Draw, Job, RandomPass};
use crate::support::{Gpu, VIEW, color, depth};

/// Builds only valid graphs, by reading nothing that it has not written.
struct Generator {
    random: Rng,
    /// Imports first, then transients; all the size of the view.
    colors: Vec<TextureRef>,
    /// Sampled, and never written.
    picture: TextureRef,
    chain: TextureRef,
    depths: [TextureRef; 2],
    multisampled: [TextureRef; 2],
    buffers: [BufferRef; 2],
    written: Vec<TexturePart>,
    saved: Vec<BufferRef>,
    last: Option<Draw>,
}

impl Generator {
    fn pick<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        self.random.choice(items).copied()
    }

    fn init(&mut self, part: TexturePart, may_overwrite: bool) -> Init {
        match self.random.u8(..8) {
            2.. if self.written.contains(&part) => Init::Keep,
            1.. if may_overwrite => Init::Overwrite,
            _ => Init::Clear([(); 4].map(|()| f32::from(self.random.u8(100..)) / 255.0)),
        }
    }

    fn source(&mut self, except: &[TexturePart]) -> TexturePart {
        let usable = |part: &&TexturePart| !except.contains(part) && !self.multisampled.contains(&part.texture());
        let sources: Vec<_> = self.written.iter().rev().filter(usable).take(4).copied().collect();
        self.pick(&sources).unwrap_or(self.picture.into())
    }

    /// Often the last draw's attachments, or some or more of them, so that passes merge.
    fn attachments(&mut self) -> (Vec<TexturePart>, Option<TextureRef>) {
        let last = self.last.as_ref().map(|d| (d.colors.iter().map(|c| c.0).collect::<Vec<_>>(), d.depth.map(|z| z.0)));
        let mut fresh: Vec<TexturePart> = self.colors.iter().map(|&texture| texture.into()).collect();
        self.random.shuffle(&mut fresh);
        match (self.random.u8(..12), last) {
            (0..3, Some(last)) => last,
            (3..5, Some((mut colors, depth))) if !colors.is_empty() && colors.len() + depth.iter().len() > 1 => {
                let dropped = self.random.usize(..colors.len() + depth.iter().len());
                let depth = depth.filter(|_| dropped < colors.len());
                colors = colors.into_iter().enumerate().filter(|&(slot, _)| slot != dropped).map(|c| c.1).collect();
                (colors, depth)
            }
            (5, Some((mut colors, depth))) if colors.len() == 1 && fresh[1..].contains(&colors[0]) => {
                colors.insert(self.random.usize(..2), fresh[0]);
                (colors, depth)
            }
            (6, _) => (vec![self.chain.mip(self.random.u32(..2))], None),
            (7, _) => (vec![self.multisampled[0].into()], self.random.bool().then_some(self.multisampled[1])),
            _ => (fresh[..self.random.usize(1..3)].to_vec(), self.depths.get(self.random.usize(..4)).copied()),
        }
    }

    fn draw(&mut self) -> Draw {
        let (colors, depth) = self.attachments();
        let no_draw = self.random.u8(..6) == 0;
        let resolves = colors == [self.multisampled[0].into()] && self.random.bool();
        let resolve = self.pick(&self.colors.clone()).map(TexturePart::from).filter(|_| resolves);
        let outputs: Vec<_> = colors.iter().copied().chain(depth.map(Into::into)).chain(resolve).collect();
        let draw = Draw {
            colors: colors.into_iter().map(|part| (part, self.init(part, !no_draw))).collect(),
            depth: depth.map(|texture| (texture, self.init(texture.into(), false))),
            resolve,
            source: self.source(&outputs),
            no_draw,
            subset: self.random.u8(..3),
            scissor: self.random.u8(..5) == 0,
        };
        self.written.extend(outputs);
        self.last = Some(draw.clone());
        draw
    }

    fn job(&mut self) -> Job {
        let texture = self.pick(&self.colors.clone()).unwrap();
        let buffer = self.buffers[self.random.usize(..2)];
        let has_contents = self.written.contains(&texture.into());
        let job = match self.random.u8(..16) {
            0 | 1 if self.written.contains(&self.multisampled[0].into()) => Job::Resolve(self.multisampled[0], texture),
            2 | 3 => Job::Compute(self.source(&[texture.into()]), texture, !has_contents || self.random.bool()),
            4 if has_contents => {
                self.saved.push(buffer);
                Job::Save(texture, buffer)
            }
            5 | 6 if self.saved.contains(&buffer) => Job::Restore(buffer, texture),
            _ => return Job::Draw(self.draw()),
        };
        self.written.push(texture.into());
        job
    }
}

fn build(gpu: &Gpu, seed: u64, options: Options) -> (Graph<Context>, [wgpu::TextureView; 3]) {
    let mut graph = Graph::new();
    graph.set_options(options);
    let views = [(); 3].map(|()| gpu.texture(VIEW));
    let [screen, history, picture] = [("screen", 0), ("history", 1), ("picture", 2)].map(|(name, index)| {
        let import = graph.import_texture(name, color());
        graph.set_import(import, &views[index]);
        import
    });
    let transients = (0..6).map(|index| graph.texture(format!("color {index}"), color()));
    let mut generator = Generator {
        random: Rng::with_seed(seed),
        colors: [screen, history].into_iter().chain(transients).collect(),
        picture,
        chain: graph.texture("chain", color().mips(2)),
        depths: ["depth 0", "depth 1"].map(|name| graph.texture(name, depth())),
        multisampled: [("samples", color()), ("depth samples", depth())]
            .map(|(name, d)| graph.texture(name, d.samples(4))),
        buffers: ["buffer 0", "buffer 1"].map(|name| graph.buffer(name, BufferDesc::new(BUFFER_BYTES))),
        written: vec![screen.into(), history.into()],
        saved: Vec::new(),
        last: None,
    };
    for number in 0..generator.random.u32(4..32) {
        graph.add_pass(
            format!("pass {number}"),
            RandomPass { job: generator.job(), number, bind_groups: Default::default() },
        );
    }
    (graph, views)
}

/// The optimisations that a plan made use of.
fn decisions(plan: &Plan) -> impl Iterator<Item = &'static str> {
    let splits = |test: fn(&Split) -> bool| plan.gpu_passes.iter().filter_map(|pass| pass.split.as_ref()).any(test);
    let status = |status| plan.passes.iter().any(|pass| pass.status == status);
    let found = [
        ("cull", status(Status::Unused)),
        ("idle", status(Status::NoWork)),
        ("fold", status(Status::ActionsOnly)),
        ("merge", plan.gpu_passes.iter().any(|pass| pass.label.contains('+'))),
        ("mask", plan.passes.iter().any(|pass| !pass.masked.is_empty())),
        ("share", plan.slots.iter().any(|slot| slot.resources.len() > 1)),
        ("memoryless", plan.slots.iter().any(|slot| slot.usage.iter().any(|usage| usage == "TRANSIENT_ATTACHMENT"))),
        ("hazard", splits(|split| matches!(split, Split::Hazard(_)))),
        ("resolved", splits(|split| matches!(split, Split::Resolved(_)))),
    ];
    found.into_iter().filter(|(_, used)| *used).map(|(name, _)| name)
}

/// `GRAPH_SEEDS=5000` runs more of them.
#[test]
fn optimising_changes_no_pixel() {
    let (mut gpu, adapter) = Gpu::real();
    let (mut ctx, mut covered, mut pictures) = (Context::default(), HashSet::new(), HashSet::new());
    let seeds = std::env::var("GRAPH_SEEDS").map_or(150, |seeds| seeds.parse().unwrap());
    for seed in 0..seeds {
        let mut graphs =
            [true, false].map(|optimize| build(&gpu, seed, Options { optimize, ..Options::for_adapter(&adapter) }));
        let mut random = Rng::with_seed(!seed);
        // The last frame returns to the first one's plan, with what the others left in the pool and the imports.
        for idle in [0, random.u64(..) & random.u64(..), 0] {
            ctx.idle = idle;
            let plan = graphs[0].0.plan(&ctx, VIEW).unwrap_or_else(|error| panic!("seed {seed}: {error}"));
            covered.extend(decisions(&plan));
            let [optimised, literal] = graphs.each_mut().map(|(graph, views)| {
                gpu.frame(graph, VIEW, &mut ctx).unwrap();
                [0, 1].map(|index| gpu.pixels(views[index].texture()))
            });
            assert!(optimised == literal, "seed {seed}, idle {idle:#x}:\n{plan}");
            pictures.insert(literal);
        }
    }
    assert_eq!(covered.len(), 9, "the graphs exercised only {covered:?}");
    assert!(pictures.len() as u64 > seeds, "the passes drew little");
}
