//! Gives a schedule its names and sizes.

use super::{Attachment, GpuPass, Plan, PlannedPass, Resource, Slot, Split, Status};
use crate::Init;
use crate::binding::{self, Extents};
use crate::compile::{self, Fate, Group, Input, Schedule, Target};
use crate::declaration::{Access, Node, Part};
use crate::registry::Desc;

pub(crate) fn describe(input: Input, schedule: &Schedule, extents: Extents) -> Plan {
    let mut passes: Vec<_> = input.nodes.iter().zip(&schedule.fates).map(|(node, &fate)| pass(node, fate)).collect();
    for (index, group) in schedule.groups.iter().enumerate() {
        for step in schedule.steps_of(group) {
            let planned = &mut passes[step.pass as usize];
            planned.gpu_pass = Some(index);
            if step.records {
                let layout = binding::layout(input.registry, schedule, group, step);
                (planned.status, planned.layout) = (Status::Runs, Some(layout));
                planned.masked = (0..layout.color_count()).filter(|&slot| layout.is_masked(slot)).collect();
            }
        }
    }
    let mut gpu_passes: Vec<_> = schedule.groups.iter().map(|group| gpu_pass(input, schedule, group)).collect();
    for (index, fate) in schedule.fates.iter().enumerate() {
        if let Fate::Folded(taker) = *fate {
            passes[index].gpu_pass = passes[taker as usize].gpu_pass;
        }
        if let Some(gpu_pass) = passes[index].gpu_pass {
            gpu_passes[gpu_pass].passes.push(index);
        }
    }
    let (resources, slots) = storage(input, schedule, extents);
    Plan { view: extents.view, report: extents.report(schedule), passes, gpu_passes, resources, slots }
}

fn pass(node: &Node, fate: Fate) -> PlannedPass {
    let (mut reads, mut writes) = (Vec::new(), Vec::new());
    let declaration = &node.declaration;
    for attachment in &declaration.attachments {
        let (resource, keeps) = (attachment.part.resource as usize, attachment.init == Init::Keep);
        reads.extend((keeps && (!declaration.no_draw || attachment.resolve.is_some())).then_some(resource));
        writes.extend((!keeps || !declaration.no_draw).then_some(resource));
        writes.extend(attachment.resolve.map(|into| into.resource as usize));
    }
    for used in &declaration.uses {
        if used.access == Access::Read { &mut reads } else { &mut writes }.push(used.part.resource as usize);
    }
    for list in [&mut reads, &mut writes] {
        list.sort_unstable();
        list.dedup();
    }
    let status = match fate {
        Fate::Disabled => Status::Disabled,
        Fate::Idle => Status::NoWork,
        Fate::Unused => Status::Unused,
        Fate::Folded(_) | Fate::Live => Status::ActionsOnly,
    };
    PlannedPass { name: node.name.clone(), status, gpu_pass: None, reads, writes, masked: Vec::new(), layout: None }
}

fn gpu_pass(input: Input, schedule: &Schedule, group: &Group) -> GpuPass {
    let name = |part: Part| input.registry.get(part.resource).name.clone();
    let attachment = |target: &Target| {
        let part = target.attachment.part;
        Attachment {
            resource: part.resource as usize,
            name: name(part),
            mip: part.mip.into(),
            layer: part.layer.into(),
            load: target.load(),
            store: target.store(),
            resolve: target.attachment.resolve.map(name),
        }
    };
    let targets = schedule.targets_of(group);
    GpuPass {
        label: binding::label(input, schedule, group),
        kind: group.kind,
        passes: Vec::new(),
        colors: targets.iter().filter(|target| !target.attachment.is_depth).map(attachment).collect(),
        depth: targets.iter().find(|target| target.attachment.is_depth).map(attachment),
        split: match group.split {
            compile::Split::First => None,
            compile::Split::Literal => Some(Split::NotOptimized),
            compile::Split::Kind => Some(Split::Kind),
            compile::Split::Attachments => Some(Split::Attachments),
            compile::Split::NoOptIn => Some(Split::SubsetNotAllowed),
            compile::Split::NoIndependentBlend => Some(Split::NoIndependentBlend),
            compile::Split::Clears(part) => Some(Split::Clears(name(part))),
            compile::Split::Resolved(part) => Some(Split::Resolved(name(part))),
            compile::Split::Hazard(part) => Some(Split::Hazard(name(part))),
        },
    }
}

fn storage(input: Input, schedule: &Schedule, extents: Extents) -> (Vec<Resource>, Vec<Slot>) {
    let resources = (0..).zip(&input.registry.resources).map(|(index, resource)| {
        let (format, size) = match resource.desc {
            Desc::Texture(desc) => (Some(format!("{:?}", desc.format)), Some(extents.texture(index))),
            Desc::Buffer(_) => (None, None),
        };
        let (name, imported) = (resource.name.clone(), resource.is_import());
        Resource { name, imported, format, size, bytes: 0, lifetime: None, slot: None }
    });
    let slots = schedule.slots.iter().map(|slot| {
        let usage = match input.registry.get(slot.resource).desc {
            Desc::Texture(_) => names(wgpu::TextureUsages::from_bits_retain(slot.usage).iter_names()),
            Desc::Buffer(_) => names(wgpu::BufferUsages::from_bits_retain(slot.usage).iter_names()),
        };
        Slot { resources: Vec::new(), bytes: extents.bytes(slot.resource), usage }
    });
    let (mut resources, mut slots): (Vec<_>, Vec<_>) = (resources.collect(), slots.collect());
    for lifetime in &schedule.lifetimes {
        let index = lifetime.resource as usize;
        let (resource, slot_index) = (&mut resources[index], schedule.slot_of[index] as usize);
        resource.lifetime = Some([lifetime.first as usize, lifetime.last as usize]);
        if let Some(slot) = slots.get_mut(slot_index) {
            (resource.slot, resource.bytes) = (Some(slot_index), slot.bytes);
            slot.resources.push(index);
        }
    }
    (resources, slots)
}

fn names<F>(flags: impl Iterator<Item = (&'static str, F)>) -> Vec<String> {
    flags.map(|(name, _)| name.to_owned()).collect()
}
