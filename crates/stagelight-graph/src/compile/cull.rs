//! Walks the frame backwards from its roots. Drops what nothing needs, notes which attachments must be stored, and
//! moves each lone clear to the pass that next draws there.

use super::{Fate, Input, NONE, Schedule, Step, Target};
use crate::declaration::Access;
use crate::registry::Origin;
use crate::{ErrorKind, GraphError, Init};

/// What the rest of the frame wants of a cell's present contents.
#[derive(Clone, Copy, PartialEq)]
enum Demand {
    Nothing,
    Contents,
    /// The next access loads it as this target of this pass, which could as well clear it.
    Load {
        pass: u32,
        target: u32,
    },
}

pub(super) fn cull(input: Input, first_writers: &[u32], schedule: &mut Schedule) -> Result<(), GraphError> {
    let mut demands = vec![Demand::Nothing; input.registry.cell_count as usize];
    for resource in input.registry.resources.iter().filter(|r| r.origin == Origin::Import { root: true }) {
        demands[resource.first_cell as usize..][..resource.cell_count() as usize].fill(Demand::Contents);
    }
    let Schedule { fates, steps, step_targets: targets, .. } = schedule;
    let mut walk = Walk { input, first_writers, demands };
    for step in steps.iter_mut().rev() {
        let fate = &mut fates[step.pass as usize];
        let live = if !input.options.optimize {
            true
        } else if step.records {
            input.declaration(step.pass).side_effect || walk.is_wanted(step, targets)
        } else {
            if let Some(pass) = walk.fold_clears(step, targets) {
                *fate = Fate::Folded(pass);
            }
            !step.targets.is_empty()
        };
        if live {
            *fate = Fate::Live;
            if input.options.optimize {
                walk.keep(step, targets)?;
            }
        }
    }
    steps.retain(|step| fates[step.pass as usize] == Fate::Live);
    Ok(())
}

struct Walk<'a> {
    input: Input<'a>,
    first_writers: &'a [u32],
    demands: Vec<Demand>,
}

impl Walk<'_> {
    fn wants(&self, cell: usize) -> bool {
        self.demands[cell] != Demand::Nothing
    }

    fn wants_resolve(&self, target: &Target) -> bool {
        target.attachment.resolve.is_some_and(|into| self.wants(self.input.registry.cell(into)))
    }

    fn is_wanted(&self, step: &Step, targets: &[Target]) -> bool {
        let registry = self.input.registry;
        let mut writes = self.input.uses(step).iter().filter(|used| used.access != Access::Read);
        let wants_target = |t: &Target| self.wants(registry.cell(t.attachment.part)) || self.wants_resolve(t);
        targets[step.targets.clone()].iter().any(wants_target)
            || writes.any(|used| registry.cells(used.part).any(|cell| self.wants(cell)))
    }

    /// Leaves a step that draws nothing with only the targets that it must attach itself.
    /// Returns the earliest pass that took over one of its clears.
    fn fold_clears(&mut self, step: &mut Step, targets: &mut [Target]) -> Option<u32> {
        let mut taker = NONE;
        let mut end = step.targets.start;
        for index in step.targets.clone() {
            let own = targets[index];
            let cell = self.input.registry.cell(own.attachment.part);
            let stays = self.wants_resolve(&own)
                || match (own.attachment.init, self.demands[cell]) {
                    (Init::Clear(_), Demand::Load { pass, target }) => {
                        targets[target as usize].attachment.init = own.attachment.init;
                        self.demands[cell] = Demand::Nothing;
                        taker = taker.min(pass);
                        false
                    }
                    (Init::Clear(_), Demand::Contents) => true,
                    _ => false,
                };
            if stays {
                targets[end] = own;
                end += 1;
            }
        }
        step.targets.end = end;
        (taker != NONE).then_some(taker)
    }

    /// Meets the demands that a live step satisfies, and adds its own.
    fn keep(&mut self, step: &Step, targets: &mut [Target]) -> Result<(), GraphError> {
        let registry = self.input.registry;
        for index in step.targets.clone() {
            let Target { attachment, needed } = &mut targets[index];
            if let Some(into) = attachment.resolve {
                let demand = std::mem::replace(&mut self.demands[registry.cell(into)], Demand::Nothing);
                if demand == Demand::Nothing {
                    attachment.resolve = None;
                }
            }
            let cell = registry.cell(attachment.part);
            // An import outlives the frame, so it is stored even when it is no root. So is a slice of a volume, since
            // wgpu takes a discard of one slice for a discard of them all.
            let resource = registry.get(attachment.part.resource);
            *needed = self.wants(cell) || resource.is_import() || resource.is_volume();
            self.demands[cell] = match attachment.init {
                Init::Keep => Demand::Load { pass: step.pass, target: index as u32 },
                _ => Demand::Nothing,
            };
        }
        let uses = self.input.uses(step);
        for used in uses.iter().filter(|used| used.access == Access::Replace) {
            for cell in registry.cells(used.part) {
                self.demands[cell] = Demand::Nothing;
            }
        }
        for used in uses.iter().filter(|used| used.access != Access::Replace) {
            let must_be_written = used.access == Access::Read && !registry.get(used.part.resource).is_import();
            for cell in registry.cells(used.part) {
                if must_be_written && self.first_writers[cell] >= step.pass {
                    let message = "it is read, but every pass that writes it has no work; give the reader none either";
                    return Err(self.input.error(ErrorKind::NeverWritten, step.pass, used.part.resource, message));
                }
                self.demands[cell] = Demand::Contents;
            }
        }
        Ok(())
    }
}
