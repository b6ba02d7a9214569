//! Recent plans, so that a structure that comes and goes compiles once.

use crate::Options;
use crate::binding::Binding;
use crate::compile::Schedule;

/// Enough for every combination of six independent effects.
const CAPACITY: usize = 64;

/// All that a plan depends on, the resources' descriptions aside.
#[derive(Clone, Default, PartialEq)]
pub(crate) struct Key {
    pub options: Options,
    /// For each pass, the number of its declaration and its activity.
    pub passes: Vec<u32>,
}

pub(crate) struct Compiled {
    key: Key,
    pub schedule: Schedule,
    pub binding: Binding,
}

#[derive(Default)]
pub(crate) struct PlanCache {
    /// The most recently used is last, so that a steady frame compares one key.
    plans: Vec<Compiled>,
    revision: u32,
}

impl PlanCache {
    pub fn clear(&mut self) {
        self.plans.clear();
    }

    /// Makes the plan for `key` current, if there is one. `revision` is that of the resources.
    pub fn select(&mut self, key: &Key, revision: u32) -> bool {
        if std::mem::replace(&mut self.revision, revision) != revision {
            self.clear();
        }
        let Some(index) = self.plans.iter().rposition(|plan| plan.key == *key) else { return false };
        self.plans[index..].rotate_left(1);
        true
    }

    pub fn insert(&mut self, key: &Key, schedule: Schedule) {
        if self.plans.len() == CAPACITY {
            self.plans.remove(0);
        }
        self.plans.push(Compiled { key: key.clone(), schedule, binding: Binding::default() });
    }

    pub fn current(&mut self) -> &mut Compiled {
        self.plans.last_mut().expect("a plan is selected or inserted first")
    }
}
