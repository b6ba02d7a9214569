//! Compiles in the background what is [awaited](Awaited), while frames go on without it.
//!
//! Twins of every view's draws choose their variants as they would afterwards. Those that are missing are linked on a
//! worker, and that repeats until none is. Then the driver compiles the pipelines, and the next frame has it all at once.

use std::time::Duration;

use rustc_hash::FxHashSet;
use stagelight_graph::TargetLayout;
use web_time::Instant;

use super::{Renderer, Target, View};
use crate::draw::{Awaited, Needed, Recipe};
use crate::shader::{Linker, Shaders};
use crate::{Flag, Task};

/// A frame takes no further step after this long.
const SLICE: Duration = Duration::from_millis(1);

#[derive(Default)]
pub(super) struct Rehearsal {
    /// What it is for: the flags, the kinds of batch, and batches to stand for those.
    flags: Vec<(Flag, bool)>,
    kinds: FxHashSet<u64>,
    samples: Vec<u32>,
    /// The frame's revision of programs. What was linked under another may be from files that have changed since.
    programs: u64,
    /// How many views this round has listed the draws of, and the draws that it has yet to try.
    views: usize,
    draws: Vec<(Recipe, Option<TargetLayout>)>,
    linker: Linker,
    linking: Option<Task<Shaders>>,
    needed: Vec<Needed>,
}

impl Renderer {
    /// Whether a frame may do without what is new. By default it may only if nothing can read its pictures back.
    pub(super) fn may_compile_later(&self, views: &[View<'_>]) -> bool {
        let frame = &self.world.frame;
        let is_window = |view: &View<'_>| match view.target {
            Target::Host(target) => target.texture().usage() == wgpu::TextureUsages::RENDER_ATTACHMENT,
            Target::Canvas(_) => false,
            Target::Texture(_) => true,
        };
        let is_allowed = match frame.settings.text(self.settings.compile) {
            "auto" => views.iter().all(is_window) && views.iter().any(|view| matches!(view.target, Target::Host(_))),
            word => word == "background",
        };
        let is_exact =
            frame.settling || frame.waits || self.lockstep || views.iter().any(|view| view.capture.is_some());
        is_allowed && !is_exact && !self.views.is_empty()
    }

    /// Does this frame's share, once its views are drawn.
    pub(super) fn rehearse(&mut self) {
        let frame = &mut self.world.frame;
        self.rehearsal.take_if(|it| frame.awaited.is_empty() || it.programs != frame.revisions.programs);
        if frame.awaited.is_empty() {
            return;
        }
        let mut rehearsal = self.rehearsal.take().unwrap_or_else(|| Rehearsal {
            flags: frame.awaited.flags.clone(),
            kinds: frame.awaited.batches.values().copied().collect(),
            samples: Awaited::samples(frame),
            programs: frame.revisions.programs,
            ..Rehearsal::default()
        });
        let present = frame.flags.clone();
        for (flag, on) in &rehearsal.flags {
            frame.flags.set(*flag, *on);
        }
        let start = Instant::now();
        while self.step(&mut rehearsal) && start.elapsed() < SLICE {}
        let frame = &mut self.world.frame;
        frame.flags = present;
        let is_listed =
            rehearsal.views >= self.views.len() && rehearsal.draws.is_empty() && rehearsal.linker.is_empty();
        if !is_listed
            || rehearsal.linking.is_some()
            || !rehearsal.needed.is_empty()
            || frame.pipelines.adopt_compiled() < 1.0
        {
            self.rehearsal = Some(rehearsal);
            return;
        }
        for (flag, on) in frame.awaited.flags.extract_if(.., |asked| rehearsal.flags.contains(asked)) {
            frame.flags.set(flag, on);
        }
        Awaited::release(frame, |kind| rehearsal.kinds.contains(&kind));
    }

    /// False if there is nothing to do but wait.
    fn step(&mut self, rehearsal: &mut Rehearsal) -> bool {
        let frame = &mut self.world.frame;
        if let Some(task) = &mut rehearsal.linking {
            match task.take(false) {
                None => return false,
                Some(Ok(linked)) => frame.shaders.adopt(linked),
                // The frame that draws with them will meet the same fault, and report it.
                Some(Err(_)) => rehearsal.views = usize::MAX,
            }
            rehearsal.linking = None;
        } else if let Some((recipe, layout)) = rehearsal.draws.pop() {
            frame.shaders.linker = Some(std::mem::take(&mut rehearsal.linker));
            rehearsal.needed.extend(recipe.needs(frame, layout, rehearsal.samples.iter().copied()));
            rehearsal.linker = frame.shaders.linker.take().unwrap_or_default();
        } else if let Some(view) = self.views.get(rehearsal.views) {
            rehearsal.views += 1;
            let Some((pipeline, shape)) = view.lowered.first().map(|it| (view.pipeline, it.shape.clone())) else {
                return true;
            };
            frame.shaders.linker = Some(std::mem::take(&mut rehearsal.linker));
            rehearsal.draws = self.recipes(pipeline, &shape).unwrap_or_default();
            rehearsal.linker = self.world.frame.shaders.linker.take().unwrap_or_default();
        } else if !rehearsal.linker.is_empty() {
            rehearsal.linking = Some(std::mem::take(&mut rehearsal.linker).start(&frame.shaders));
            rehearsal.views = 0;
            rehearsal.needed.clear();
        } else if let Some(needed) = rehearsal.needed.pop() {
            needed.compile_ahead(frame);
        } else {
            return false;
        }
        true
    }
}
