//! Which lights a view may need, as far as the CPU can tell.

use stagelight_core::{Frame, Geometry, LitSurfaces, Occluder};
use stagelight_scene::{Aabb, Frustum, LightId};

use super::shadows::Shadow;
use super::sources::{Source, Sources};

/// Past this many objects, testing each against each light costs more than it saves.
const MOST_RECEIVERS: usize = 384;
/// Past this many, the boxes of objects that the depth buffer lacks are merged.
const MOST_LOOSE: usize = 64;

/// A light in the frustum of the camera or of a side view.
#[derive(Clone, Copy)]
pub(super) struct Seen {
    pub source: Source,
    /// Occluders hide all that it reaches.
    pub hidden: bool,
    /// It may light a surface that is not in the depth buffer.
    pub open: bool,
    /// A side view may show it, so nothing of it can be culled.
    pub forced: bool,
    pub shadow: Option<Shadow>,
}

#[derive(Default)]
pub(super) struct Selection {
    /// In the scene's order, so that culling never changes the order in which light is summed.
    pub seen: Vec<Seen>,
    /// How many are not hidden.
    pub count: usize,
    side_frusta: Vec<Frustum>,
    boxes: Vec<Aabb>,
}

impl Selection {
    /// The lights that reach the GPU.
    pub fn kept(&self) -> impl Iterator<Item = &Seen> + Clone {
        self.seen.iter().filter(|seen| !seen.hidden)
    }

    pub fn find(&mut self, frame: &Frame, sources: &Sources, sun: Option<LightId>) {
        self.side_frusta.clear();
        self.side_frusta.extend(frame.side_views().iter().map(|view| view.frustum()));
        self.seen.clear();
        let camera = &frame.query().planes;
        for source in sources.slots.iter().flatten() {
            let holds = |frustum: &Frustum| frustum.intersects_sphere(source.center, source.radius);
            let forced = self.side_frusta.iter().any(holds);
            if (forced || holds(camera)) && source.shines() && Some(source.id) != sun {
                self.seen.push(Seen { source: *source, hidden: false, open: true, forced, shadow: None });
            }
        }
        self.count = self.seen.len();
    }

    /// Hides the lights whose volumes hold nothing that the occluder leaves in view.
    pub fn hide(&mut self, frame: &Frame, occluder: &dyn Occluder) {
        let objects = frame.unhidden();
        let by_objects = frame.lit_surfaces() == LitSurfaces::Objects && objects.len() <= MOST_RECEIVERS;
        self.boxes.clear();
        self.boxes.extend(objects.iter().take_while(|_| by_objects).map(|seen| frame.scene.object_bounds(seen.object)));
        let all = self.boxes.iter().fold(Aabb::EMPTY, |all, bounds| all.union(bounds));
        for seen in self.seen.iter_mut().filter(|seen| !seen.forced && !seen.source.is_directional()) {
            let (volume, Source { center, radius, .. }) = (seen.source.bounds(), seen.source);
            let shows = |object: &Aabb| {
                object.intersects_sphere(center, radius)
                    && !occluder.hides(&Aabb::new(object.min.max(volume.min), object.max.min(volume.max)))
            };
            seen.hidden = match by_objects {
                true => !all.intersects(&volume) || !self.boxes.iter().any(shows),
                false => occluder.hides(&volume),
            };
        }
        self.count = self.kept().count();
    }

    /// Closes the lights that reach no object but those of `solids`, which the depth buffer holds.
    pub fn close(&mut self, frame: &Frame, solids: &Geometry) {
        self.boxes.clear();
        for object in frame.unhidden().iter().filter(|object| !solids.draws(**object)) {
            let bounds = frame.scene.object_bounds(object.object);
            match self.boxes.get_mut(MOST_LOOSE) {
                Some(rest) => *rest = rest.union(&bounds),
                None => self.boxes.push(bounds),
            }
        }
        for Seen { source, open, .. } in self.seen.iter_mut().filter(|seen| !seen.hidden) {
            *open = self.boxes.iter().any(|bounds| bounds.intersects_sphere(source.center, source.radius));
        }
    }
}
