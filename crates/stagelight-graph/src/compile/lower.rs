//! Turns the enabled passes into steps. A pass that draws nothing keeps only its clears and resolves.

use super::{Fate, Input, NONE, Schedule, Step, Target};
use crate::Init;
use crate::declaration::{Access, Activity};

/// Returns, by cell, the first pass to write it.
pub(super) fn lower(input: Input, schedule: &mut Schedule) -> Vec<u32> {
    let registry = input.registry;
    let mut first_writers = vec![NONE; registry.cell_count as usize];
    let Schedule { fates, steps, step_targets: targets, .. } = schedule;
    fates.reserve(input.nodes.len());
    steps.reserve(input.nodes.len());
    targets.reserve(input.nodes.len() * 2);

    for (pass, &activity) in (0..).zip(input.activity) {
        // Culling corrects this for the passes that it keeps.
        fates.push(match activity {
            Activity::Disabled => Fate::Disabled,
            Activity::Idle => Fate::Idle,
            Activity::Active => Fate::Unused,
        });
        if activity == Activity::Disabled {
            continue;
        }
        let declaration = input.declaration(pass);
        let records = activity == Activity::Active && !declaration.no_draw;
        let start = targets.len();
        for &(mut attachment) in &declaration.attachments {
            let cell = registry.cell(attachment.part);
            if !records && attachment.init == Init::Keep && attachment.resolve.is_none() {
                continue;
            }
            if attachment.init == Init::Keep || (!records && attachment.init == Init::Overwrite) {
                // When a write that was promised does not come, nothing may see what had the storage before.
                let has_contents = first_writers[cell] != NONE || registry.get(attachment.part.resource).is_import();
                attachment.init = if has_contents { Init::Keep } else { Init::Clear([0.0; 4]) };
                if !records && has_contents && attachment.resolve.is_none() {
                    continue;
                }
            }
            for cell in std::iter::once(cell).chain(attachment.resolve.map(|into| registry.cell(into))) {
                first_writers[cell] = first_writers[cell].min(pass);
            }
            targets.push(Target { attachment, needed: true });
        }
        let step = Step { pass, records, targets: start..targets.len() };
        for used in input.uses(&step).iter().filter(|used| used.access != Access::Read) {
            for cell in registry.cells(used.part) {
                first_writers[cell] = first_writers[cell].min(pass);
            }
        }
        if records || !step.targets.is_empty() {
            steps.push(step);
        }
    }
    first_writers
}
