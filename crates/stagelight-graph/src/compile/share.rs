//! Finds when each resource is in use, and gives the same storage to those that never meet.

use wgpu::TextureUsages;

use super::{Input, Lifetime, NONE, Schedule, Slot};
use crate::Init;
use crate::registry::Desc;

pub(super) fn find_lifetimes(input: Input, schedule: &mut Schedule) {
    const ATTACHMENT: u32 = TextureUsages::RENDER_ATTACHMENT.bits();
    let mut lifetimes: Vec<Lifetime> = Vec::with_capacity(input.registry.resources.len());
    let mut lifetime_of = vec![NONE; input.registry.resources.len()];
    for (index, group) in (0..).zip(&schedule.groups) {
        let mut touch = |resource: u32, pass: u32, usage: u32, needs_memory: bool| {
            let known = &mut lifetime_of[resource as usize];
            if let Some(lifetime) = lifetimes.get_mut(*known as usize) {
                lifetime.last = index;
                lifetime.usage |= usage;
                lifetime.needs_memory |= needs_memory;
            } else {
                *known = lifetimes.len() as u32;
                lifetimes.push(Lifetime { resource, first_pass: pass, first: index, last: index, usage, needs_memory });
            }
        };
        let steps = schedule.steps_of(group);
        for target in schedule.targets_of(group) {
            let needs_memory = target.needed || target.attachment.init == Init::Keep;
            touch(target.attachment.part.resource, steps[0].pass, ATTACHMENT, needs_memory);
            if let Some(into) = target.attachment.resolve {
                touch(into.resource, steps[0].pass, ATTACHMENT, true);
            }
        }
        for step in steps {
            for used in input.uses(step) {
                touch(used.part.resource, step.pass, used.usage, true);
            }
        }
    }
    schedule.lifetimes = lifetimes;
}

/// wgpu cannot alias memory, so whole textures and buffers are shared, among resources with equal descriptions.
/// Taking any free slot in order of first use needs the fewest slots, as it does for any set of intervals.
pub(super) fn share_storage(input: Input, schedule: &mut Schedule) {
    let registry = input.registry;
    let Schedule { groups, lifetimes, slots, slot_of, .. } = schedule;
    slot_of.resize(registry.resources.len(), NONE);
    // A slot is always on one linked list: of those that a group is the last to use, or of its class's free ones.
    let mut ending = vec![NONE; groups.len()];
    let mut free = vec![NONE; registry.classes.len()];
    let mut next: Vec<u32> = Vec::with_capacity(lifetimes.len());
    let mut released = 0;

    for lifetime in lifetimes.iter() {
        let resource = registry.get(lifetime.resource);
        if resource.is_import() {
            continue;
        }
        while input.options.optimize && released < lifetime.first {
            let mut slot = ending[released as usize];
            while slot != NONE {
                let class = registry.get(slots[slot as usize].resource).class as usize;
                let following = std::mem::replace(&mut next[slot as usize], free[class]);
                free[class] = slot;
                slot = following;
            }
            released += 1;
        }
        let mut slot = free[resource.class as usize];
        if slot == NONE {
            slot = slots.len() as u32;
            slots.push(Slot { resource: lifetime.resource, usage: 0, needs_memory: false });
            next.push(NONE);
        }
        let following = std::mem::replace(&mut ending[lifetime.last as usize], slot);
        free[resource.class as usize] = std::mem::replace(&mut next[slot as usize], following);
        slots[slot as usize].usage |= lifetime.usage;
        slots[slot as usize].needs_memory |= lifetime.needs_memory;
        slot_of[lifetime.resource as usize] = slot;
    }
    for slot in slots.iter_mut() {
        complete_usage(input, slot);
    }
}

fn complete_usage(input: Input, slot: &mut Slot) {
    let Desc::Texture(desc) = &input.registry.get(slot.resource).desc else {
        slot.usage |= input.options.extra_buffer_usages.bits();
        return;
    };
    let mut extra = input.options.extra_texture_usages;
    if desc.samples > 1 {
        extra = TextureUsages::empty();
    }
    if !slot.needs_memory && extra.is_empty() && desc.mips == 1 && desc.allocated_layers() == 1 {
        extra = TextureUsages::TRANSIENT_ATTACHMENT;
    }
    slot.usage |= extra.bits();
}
