//! What culling by depth needs to know of a view: what hides things, and which draws may show lit surfaces.

use std::any::Any;

use stagelight_scene::Aabb;
use stagelight_scene::render::Visible;

use crate::{Frame, Viewpoint};

/// Knows what the camera cannot see in the depth buffer that [`Lowering::occluding_depth`](crate::Lowering) chose.
pub trait Occluder: Any + Send {
    /// True only if no pixel can show any part of this box of the world.
    fn hides(&self, bounds: &Aabb) -> bool;

    /// Those of [`Frame::visible`] that it does not hide, in the same order; `None` if it did not test them.
    fn unhidden(&self) -> Option<&[Visible]>;
}

/// Where the camera's draws may shade surfaces with direct light. Each case includes those before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum LitSurfaces {
    /// On the scene's objects, where the occluding depth buffer does not hide them.
    #[default]
    Objects,
    /// Anywhere in front of that buffer, since a feature draws lit vertices of its own.
    InFront,
    /// Anywhere in the frustum, since a lit draw is not tested against that buffer.
    Anywhere,
}

/// What a view's passes have shown of themselves by planning.
#[derive(Default)]
pub(crate) struct Survey {
    lit: LitSurfaces,
    side_views: Vec<Viewpoint>,
    /// Of the pass that is planning: `None` until it plans a lit draw.
    pass_lit: Option<LitSurfaces>,
    pub pass_views: Vec<Viewpoint>,
}

impl Survey {
    pub fn begin_view(&mut self) {
        self.lit = LitSurfaces::default();
        self.side_views.clear();
        self.end_pass(false);
    }

    pub fn note_lit(&mut self, surfaces: LitSurfaces) {
        self.pass_lit = self.pass_lit.max(Some(surfaces));
    }

    pub fn end_pass(&mut self, has_work: bool) {
        match self.pass_lit.take().filter(|_| has_work) {
            Some(surfaces) if self.pass_views.is_empty() => self.lit = self.lit.max(surfaces),
            Some(_) => self.side_views.append(&mut self.pass_views),
            None => {}
        }
        self.pass_views.clear();
    }
}

impl Frame {
    /// Those of [`visible`](Self::visible) that the [`occluder`](Self::occluder) does not hide.
    pub fn unhidden(&self) -> &[Visible] {
        self.occluder.as_deref().and_then(Occluder::unhidden).unwrap_or(&self.visible)
    }

    /// While planning: says that the pass shades surfaces there, if its draws do not show that themselves.
    pub fn note_lit(&mut self, surfaces: LitSurfaces) {
        self.survey.note_lit(surfaces);
    }

    /// Where the passes that have planned so far may shade surfaces for the camera.
    /// A pass that [plans last](crate::PassDesc::plans_last) gets the whole answer.
    pub fn lit_surfaces(&self) -> LitSurfaces {
        self.survey.lit
    }

    /// The other points of view, such as a mirror's, from which those passes shade surfaces.
    pub fn side_views(&self) -> &[Viewpoint] {
        &self.survey.side_views
    }
}
