//! What a draw was made from. A twin made from it finds the draw's pipelines without disturbing its pass.

use stagelight_graph::TargetLayout;

use super::states::States;
use super::{Draw, DrawDesc, Geometry, GeometryDesc, Scope};
use crate::Frame;

#[derive(Clone)]
pub(crate) enum Recipe {
    Geometry(Scope, GeometryDesc),
    Draw(Scope, DrawDesc),
}

impl Recipe {
    /// Has every pipeline that it needs for this scene compiled in the background, and adds their names to `names`.
    pub fn compile_ahead(self, frame: &mut Frame, layout: TargetLayout, names: &mut Vec<String>) {
        let states: States = match self {
            Self::Geometry(scope, desc) => {
                let mut geometry = Geometry::new(scope, desc);
                geometry.begin(frame);
                geometry.states
            }
            Self::Draw(scope, desc) => {
                let mut draw = Draw::new(scope, desc);
                draw.plan(frame);
                draw.states
            }
        };
        // A pass that shares a GPU pass with more attachments has its own again when its neighbour has no work.
        let own: Vec<_> = layout.slots().filter_map(|slot| layout.colors[slot]).collect();
        let own = TargetLayout::new(&own, layout.depth.filter(|_| !layout.depth_masked), layout.samples);
        for state in states.iter() {
            for layout in [layout, own] {
                frame.pipelines.compile_ahead(&frame.gpu, &state.compiled, &state.fixed, layout);
            }
            names.push(format!("{}: {}", states.scope.label, state.compiled.label));
        }
    }
}
