//! Joins consecutive steps into GPU passes. A group loads each attachment as its first user asks, and stores it as its
//! last user needs.

use smallvec::SmallVec;

use super::{Group, Input, NONE, Schedule, Split, Step, Target};
use crate::declaration::{Access, Part, Subset};
use crate::{Init, PassKind};

/// The last group to touch a cell in each way.
#[derive(Clone, Copy)]
struct Marks {
    read: u32,
    written: u32,
    attached: u32,
}

/// The group that is still taking steps.
struct Open {
    index: u32,
    /// The least that its recording members can adapt to.
    subset: Option<Subset>,
}

pub(super) fn merge(input: Input, schedule: &mut Schedule) {
    let Schedule { steps, step_targets, groups, group_targets, .. } = schedule;
    groups.reserve(steps.len());
    group_targets.reserve(step_targets.len());
    let mut marks = vec![Marks { read: NONE, written: NONE, attached: NONE }; input.registry.cell_count as usize];
    let mut open = Open { index: 0, subset: None };

    for (index, step) in steps.iter().enumerate() {
        let declaration = input.declaration(step.pass);
        let own = &step_targets[step.targets.clone()];
        let subset = step.records.then_some(declaration.subset);
        let verdict = match groups.last() {
            None => Err(Split::First),
            Some(_) if !input.options.optimize => Err(Split::Literal),
            Some(group) if group.kind != declaration.kind || group.kind == PassKind::Copy => Err(Split::Kind),
            // wgpu synchronises each dispatch by itself.
            Some(group) if group.kind == PassKind::Compute => Ok(()),
            Some(group) => {
                let shared = &group_targets[group.targets.clone()];
                check_layout(input, shared, open.subset, own, subset)
                    .and_then(|()| check_actions(shared, own, step.records))
                    .and_then(|()| check_hazards(input, step, own, &marks, open.index))
            }
        };
        match (verdict, groups.last_mut()) {
            (Ok(()), Some(group)) => {
                join(group_targets, group.targets.start, own);
                group.steps.end = index + 1;
                group.targets.end = group_targets.len();
                open.subset = open.subset.into_iter().chain(subset).min();
            }
            _ => {
                let start = group_targets.len();
                group_targets.extend_from_slice(own);
                open = Open { index: groups.len() as u32, subset };
                let (targets, split) = (start..group_targets.len(), verdict.err().unwrap_or(Split::First));
                groups.push(Group { kind: declaration.kind, steps: index..index + 1, targets, split });
            }
        }
        mark(input, step, own, &mut marks, open.index);
    }
}

fn find(targets: &[Target], part: Part) -> Option<&Target> {
    targets.iter().find(|target| target.attachment.part == part)
}

/// `None` stands for members that record nothing, and so fit any layout.
fn check_layout(
    input: Input,
    shared: &[Target],
    shared_subset: Option<Subset>,
    own: &[Target],
    own_subset: Option<Subset>,
) -> Result<(), Split> {
    let (small, large, subset) =
        if own.len() <= shared.len() { (own, shared, own_subset) } else { (shared, own, shared_subset) };
    let mut rest = large.iter();
    if !small.iter().all(|target| rest.any(|other| other.attachment.part == target.attachment.part)) {
        return Err(Split::Attachments);
    }
    let Some(subset) = subset.filter(|_| small.len() < large.len()) else { return Ok(()) };
    let colors = |targets: &[Target]| targets.iter().filter(|target| !target.attachment.is_depth).count();
    let same_slots =
        small.iter().zip(large).all(|(a, b)| a.attachment.is_depth || a.attachment.part == b.attachment.part);
    if subset < if same_slots { Subset::SameSlots } else { Subset::AnySlots } {
        Err(Split::NoOptIn)
    } else if colors(small) != colors(large) && !input.options.independent_blend {
        Err(Split::NoIndependentBlend)
    } else {
        Ok(())
    }
}

/// A GPU pass clears only as it starts, and resolves only as it ends.
fn check_actions(shared: &[Target], own: &[Target], records: bool) -> Result<(), Split> {
    for Target { attachment, .. } in own {
        let Some(earlier) = find(shared, attachment.part) else { continue };
        if matches!(attachment.init, Init::Clear(_)) {
            return Err(Split::Clears(attachment.part));
        } else if earlier.attachment.resolve.is_some() && (records || attachment.resolve.is_some()) {
            return Err(Split::Resolved(attachment.part));
        }
    }
    Ok(())
}

/// A render pass has no barrier inside it, so nothing in it may both be written and be used in another way.
fn check_hazards(input: Input, step: &Step, own: &[Target], marks: &[Marks], group: u32) -> Result<(), Split> {
    let registry = input.registry;
    let untouched = |marks: Marks| marks.read != group && marks.written != group && marks.attached != group;
    for Target { attachment, .. } in own {
        let seen = marks[registry.cell(attachment.part)];
        if seen.read == group || seen.written == group {
            return Err(Split::Hazard(attachment.part));
        }
        if let Some(into) = attachment.resolve.filter(|&into| !untouched(marks[registry.cell(into)])) {
            return Err(Split::Hazard(into));
        }
    }
    for used in input.uses(step) {
        let is_safe = |marks: Marks| match used.access {
            Access::Read => marks.written != group && marks.attached != group,
            _ => untouched(marks),
        };
        if !registry.cells(used.part).all(|cell| is_safe(marks[cell])) {
            return Err(Split::Hazard(used.part));
        }
    }
    Ok(())
}

fn mark(input: Input, step: &Step, own: &[Target], marks: &mut [Marks], group: u32) {
    let registry = input.registry;
    for Target { attachment, .. } in own {
        marks[registry.cell(attachment.part)].attached = group;
        if let Some(into) = attachment.resolve {
            marks[registry.cell(into)].written = group;
        }
    }
    for used in input.uses(step) {
        for cell in registry.cells(used.part) {
            match used.access {
                Access::Read => marks[cell].read = group,
                _ => marks[cell].written = group,
            }
        }
    }
}

/// Adds a step's targets to those of the open group, which are `targets[start..]`.
fn join(targets: &mut Vec<Target>, start: usize, own: &[Target]) {
    if own.len() > targets.len() - start {
        let keep_earlier = |target: &Target| *find(&targets[start..], target.attachment.part).unwrap_or(target);
        let grown: SmallVec<[Target; 9]> = own.iter().map(keep_earlier).collect();
        targets.truncate(start);
        targets.extend_from_slice(&grown);
    }
    for shared in &mut targets[start..] {
        if let Some(later) = find(own, shared.attachment.part) {
            shared.needed = later.needed;
            shared.attachment.resolve = shared.attachment.resolve.or(later.attachment.resolve);
        }
    }
}
