//! Builds variants on a worker, from a copy of the sources.

use stagelight_assets::paced::pause;

use super::{FlagSet, Request, Shaders};
use crate::Task;

/// Variants that were asked for, and not built.
#[derive(Clone, Default)]
pub(crate) struct Linker(pub(super) Vec<(Request, FlagSet)>);

impl Linker {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The task gives a library of these variants alone, to be [adopted](Shaders::adopt).
    pub fn start(self, shaders: &Shaders) -> Task<Shaders> {
        let mut own = Shaders {
            sources: shaders.sources.clone(),
            budget: shaders.budget.clone(),
            skips_fourth_uniform: shaders.skips_fourth_uniform,
            ..Shaders::default()
        };
        Task::spawn(async move || {
            for (request, flags) in self.0 {
                // A failure is kept like any other outcome, and reported by the draw that meets it.
                _ = own.outcome(request, &flags);
                pause().await;
            }
            own
        })
    }
}

impl Shaders {
    /// Takes over what a [`Linker`] built.
    pub fn adopt(&mut self, mut other: Self) {
        let mut variants: Vec<_> =
            other.outcomes.values_mut().flatten().flat_map(|it| it.result.iter_mut().flatten()).collect();
        for (text, alike) in other.by_text {
            for compiled in alike {
                let kept = self.intern(text.clone(), compiled.clone());
                for variant in
                    variants.iter_mut().filter(|variant| std::sync::Arc::ptr_eq(&variant.compiled, &compiled))
                {
                    variant.compiled = kept.clone();
                }
            }
        }
        for (request, outcomes) in other.outcomes {
            self.outcomes.entry(request).or_default().extend(outcomes);
        }
        self.sources.adopt_files(other.sources);
    }
}
