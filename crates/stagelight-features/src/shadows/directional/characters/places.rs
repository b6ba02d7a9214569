//! Who holds each channel. A character that loses its place fades out before the next one fades in.

use stagelight_scene::NodeId;

/// A holder counts as this much larger, so that two characters of one size do not trade a place back and forth.
const HOLDERS_EDGE: f32 = 1.25;

/// A character whose shadow could be seen.
#[derive(Clone, Copy, Debug)]
pub(super) struct Candidate {
    pub node: NodeId,
    pub priority: i32,
    /// On screen, in any unit.
    pub size: f32,
    /// An index into the feature's bodies.
    pub body: usize,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Holder {
    node: NodeId,
    pub body: usize,
    /// From 0 to 1.
    pub fade: f32,
}

pub(super) struct Channels(Vec<Option<Holder>>);

impl Channels {
    pub fn new(count: usize) -> Self {
        Self(vec![None; count])
    }

    pub fn holders(&self) -> &[Option<Holder>] {
        &self.0
    }

    /// Moves every fade on by `step`. A character that is no candidate gives up its place at once.
    pub fn assign(&mut self, candidates: &mut [Candidate], step: f32) {
        let holds = |places: &Self, node: NodeId| places.0.iter().flatten().any(|holder| holder.node == node);
        for held in candidates.iter_mut().filter(|candidate| holds(self, candidate.node)) {
            held.size *= HOLDERS_EDGE;
        }
        candidates.sort_unstable_by(|a, b| {
            b.priority.cmp(&a.priority).then(b.size.total_cmp(&a.size)).then(a.body.cmp(&b.body))
        });
        let count = self.0.len();
        for place in &mut self.0 {
            *place = place.and_then(|holder| {
                let rank = candidates.iter().position(|candidate| candidate.node == holder.node)?;
                let fade = if rank < count { (holder.fade + step).min(1.0) } else { holder.fade - step };
                (rank < count || fade > 0.0).then_some(Holder { body: candidates[rank].body, fade, ..holder })
            });
        }
        for &Candidate { node, body, .. } in candidates.iter().take(count) {
            if !holds(self, node)
                && let Some(free) = self.0.iter_mut().find(|place| place.is_none())
            {
                *free = Some(Holder { node, body, fade: step.min(1.0) });
            }
        }
    }
}
