//! What a draw was made from. A twin made from it finds the draw's pipelines without disturbing its pass.

use std::sync::Arc;

use stagelight_graph::TargetLayout;

use super::pipelines::Fixed;
use super::states::States;
use super::{Draw, DrawDesc, Geometry, GeometryDesc, Scope};
use crate::Frame;
use crate::shader::Compiled;

#[derive(Clone)]
pub(crate) enum Recipe {
    Geometry(Scope, GeometryDesc),
    Draw(Scope, DrawDesc),
}

/// A pipeline that a draw will ask for.
pub(crate) struct Needed {
    compiled: Arc<Compiled>,
    fixed: Fixed,
    layout: TargetLayout,
}

impl Needed {
    /// Has it compiled in the background.
    pub fn compile_ahead(&self, frame: &mut Frame) {
        frame.pipelines.compile_ahead(&frame.gpu, &self.compiled, &self.fixed, self.layout);
    }

    /// Its shader and context.
    pub fn label(&self) -> &str {
        &self.compiled.label
    }
}

impl Recipe {
    /// Its pass.
    pub fn label(&self) -> &str {
        let (Self::Geometry(scope, _) | Self::Draw(scope, _)) = self;
        &scope.label
    }

    /// The pipelines that it needs for some of the scene's batches. With no `layout` it draws nothing, but its pass
    /// still asks about the batches' shaders, so those are linked.
    pub fn needs(
        self,
        frame: &mut Frame,
        layout: Option<TargetLayout>,
        batches: impl Iterator<Item = u32>,
    ) -> Vec<Needed> {
        let states: States = match self {
            Self::Geometry(scope, desc) => Geometry::new(scope, desc).into_states_for(frame, batches),
            Self::Draw(scope, desc) => {
                let mut draw = Draw::new(scope, desc);
                draw.plan(frame);
                draw.states
            }
        };
        let Some(layout) = layout else { return Vec::new() };
        // A pass that shares a GPU pass with more attachments has its own again when its neighbour has no work.
        let own: Vec<_> = layout.slots().filter_map(|slot| layout.colors[slot]).collect();
        let own = TargetLayout::new(&own, layout.depth.filter(|_| !layout.depth_masked), layout.samples);
        let layouts = &[layout, own][..if own == layout { 1 } else { 2 }];
        let needed = states.iter().flat_map(|state| {
            layouts.iter().map(|&layout| Needed {
                compiled: state.compiled.clone(),
                fixed: state.fixed.clone(),
                layout,
            })
        });
        needed.collect()
    }
}
