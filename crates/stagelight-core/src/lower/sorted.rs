//! Passes whose blended draws are ordered together.
//!
//! Each keeps its place in the graph, and there records as much of the common order as it can: up to the first draw of
//! a later pass. So a draw is only ever put off, and what it reads is there by then.

use stagelight_graph::{PassInfo, TexturePart, TextureRef};

use super::pass::{Actions, Declare, Step, World};
use super::{Lowering, PassDesc};
use crate::Frame;
use crate::draw::Stop;
use crate::frame_readers::HAS_BLENDED;

/// Further copies of the picture, for transmissive surfaces that lie over one another or over particles.
const MORE_LAYERS: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Role {
    Plain,
    /// With `after_copy`, the group's `frame_color` is brought up to date just before it.
    Sorted {
        group: usize,
        after_copy: bool,
    },
    /// A step of that.
    Copy {
        group: usize,
    },
}

pub(super) struct Group {
    attachments: Vec<TexturePart>,
    /// Commands keep their order, so it takes only the first pass that draws the scene's objects.
    has_objects: bool,
    /// What its passes have declared. Each later one may record their draws.
    declarations: Vec<Declare>,
    passes: usize,
    /// Its `frame_color`, if the scene has materials that read it.
    color: Option<TextureRef>,
}

impl Lowering<'_> {
    /// Whether a [sorted](PassDesc::sorted) pass on the current target would have others' draws to take turns with. If
    /// not, it may as well be a plain pass, which is free to detach the depth buffer.
    pub fn has_sorted_draws(&mut self) -> bool {
        let blended = self.frame.shaders.flag(HAS_BLENDED);
        let Some(group) = self.open_group(&self.on_target("").first_color_only()) else { return false };
        let Group { has_objects, passes, .. } = self.groups[group];
        passes > usize::from(has_objects) || self.frame_flag(blended)
    }

    fn open_group(&self, pass: &PassDesc) -> Option<usize> {
        self.groups.iter().rposition(|group| pass.attachments().eq(group.attachments.iter().copied()))
    }

    /// No later pass joins a group whose picture this one replaces.
    pub(super) fn close_groups(&mut self, part: TexturePart) {
        for group in self.groups.iter_mut().filter(|group| group.attachments.contains(&part)) {
            group.attachments.clear();
        }
    }

    fn group_for(&mut self, pass: &PassDesc, draws_objects: bool) -> usize {
        let open = self.open_group(pass).filter(|group| !(draws_objects && self.groups[*group].has_objects));
        let group = open.unwrap_or_else(|| {
            self.keep_opaque_color();
            let attachments = pass.attachments().collect();
            self.groups.push(Group {
                attachments,
                has_objects: false,
                declarations: Vec::new(),
                passes: 0,
                color: None,
            });
            self.groups.len() - 1
        });
        self.groups[group].has_objects |= draws_objects;
        group
    }

    /// Makes `pass` the one of its group that draws the scene's objects. With `refracts`, it returns a texture that
    /// holds all that has been drawn behind each of them.
    pub(super) fn sort_objects(&mut self, pass: &mut PassDesc, refracts: bool) -> Option<TextureRef> {
        let group = self.group_for(pass, true);
        pass.role = Role::Sorted { group, after_copy: refracts };
        let color = refracts.then(|| self.mipped_texture("color behind"))?;
        self.copy_with_mips(pass.colors.first()?.0.texture(), color, Role::Copy { group });
        self.groups[group].color = Some(color);
        Some(color)
    }

    pub(super) fn join_group(&mut self, pass: &mut PassDesc) {
        let group = match pass.role {
            Role::Sorted { group, .. } => group,
            _ => {
                let group = self.group_for(pass, false);
                pass.role = Role::Sorted { group, after_copy: false };
                group
            }
        };
        let group = &mut self.groups[group];
        group.declarations.append(&mut pass.declarations);
        pass.declarations.clone_from(&group.declarations);
        group.passes += 1;
    }

    /// After the last pass of a group that refracts, adds those that draw its further layers.
    pub(super) fn finish_group(&mut self, group: usize) {
        let Group { color: Some(color), passes, .. } = self.groups[group] else { return };
        let known = self.lessons.refracting_groups.entry(group).or_default();
        *known = passes.max(*known);
        if passes < *known {
            return;
        }
        for layer in 2..2 + MORE_LAYERS {
            let mut pass = self.on_target(&format!("layer {layer}"));
            pass.colors.retain(|(part, _)| self.groups[group].attachments.contains(part));
            let Some(&(picture, _)) = pass.colors.first() else { return };
            self.copy_with_mips(picture.texture(), color, Role::Copy { group });
            pass.declarations.clone_from(&self.groups[group].declarations);
            pass.role = Role::Sorted { group, after_copy: true };
            self.push(pass, Actions);
        }
    }
}

impl World {
    /// Once every pass has planned, shares each group's draws out among its places in the graph.
    pub fn sort_blended(&mut self) {
        let mut order = std::mem::take(&mut self.blend_order);
        for wanted in 0.. {
            order.begin(&self.frame.camera);
            for (pass, state) in self.passes.iter_mut().enumerate() {
                if let Role::Sorted { group, after_copy } = state.role
                    && group == wanted
                {
                    order.stops.push(Stop { pass, after_copy, has_work: state.has_work });
                    state.runs.clear();
                }
            }
            if order.stops.is_empty() {
                break;
            }
            self.each_working(&mut order, false);
            order.sort(&self.frame.scene);
            self.each_working(&mut order, true);
            let refracts = order.deal(|stop, pass, run| match self.passes[stop].runs.last_mut() {
                Some((last, before)) if *last == pass && before.end == run.start => before.end = run.end,
                _ => self.passes[stop].runs.push((pass, run)),
            });
            for state in &mut self.passes {
                match state.role {
                    // A stop whose runs have all moved on stays, unless it costs a copy, so that the order
                    // seldom changes the graph's plan.
                    Role::Sorted { group, after_copy } if group == wanted => {
                        state.has_work = (state.has_work && !after_copy) || !state.runs.is_empty();
                    }
                    Role::Copy { group } if group == wanted => state.has_work &= refracts,
                    _ => {}
                }
            }
        }
        self.blend_order = order;
    }

    fn each_working(&mut self, order: &mut crate::BlendOrder, arranges: bool) {
        for at in 0..order.stops.len() {
            let Stop { pass, has_work, .. } = order.stops[at];
            order.pass = pass;
            if has_work {
                self.run(pass, if arranges { Step::Arrange(order) } else { Step::Sort(order) });
            }
        }
    }

    /// Prepares what is recorded at this place of the graph. A sorted pass is prepared once, where its first run is.
    pub fn prepare_pass(&mut self, stop: usize, info: &PassInfo) {
        if !matches!(self.passes[stop].role, Role::Sorted { .. }) {
            self.run(stop, Step::Prepare(info));
            return;
        }
        for pass in 0..=stop {
            let has_run = |state: &super::PassState| state.runs.iter().any(|(owner, _)| *owner == pass);
            if has_run(&self.passes[stop]) && !self.passes[pass..stop].iter().any(has_run) {
                self.run(pass, Step::Prepare(info));
            }
        }
    }

    pub fn render_pass(&mut self, stop: usize, pass: &mut wgpu::RenderPass<'_>, info: &PassInfo) {
        if !matches!(self.passes[stop].role, Role::Sorted { .. }) {
            self.run(stop, Step::Render(pass, info));
            return;
        }
        let Self { frame, features, passes, meter, .. } = self;
        let mut record = |frame: &mut Frame, step: Step<'_, '_>| {
            let Step::Render(pass, _) = step else { return false };
            for at in 0..passes[stop].runs.len() {
                let (owner, run) = passes[stop].runs[at].clone();
                let owner = &mut passes[owner];
                owner.pass.run(&mut *features[owner.feature], frame, Step::RenderRun(pass, run));
            }
            true
        };
        match meter {
            Some(meter) => meter.measure(stop, frame, Step::Render(pass, info), record),
            None => record(frame, Step::Render(pass, info)),
        };
    }
}
