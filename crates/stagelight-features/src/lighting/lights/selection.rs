//! Which lights a view may need, as far as the CPU can tell.

use stagelight_core::{Frame, Geometry, LitSurfaces, Occluder};
use stagelight_scene::{Aabb, Frustum};

use crate::common::local_lights::{LocalLight, LocalLights};
use crate::shadows::local::VisibleLight;

/// Past this many objects, testing each against each light costs more than it saves.
const MOST_RECEIVERS: usize = 384;
/// Past this many, the boxes of objects that the depth buffer lacks are merged.
const MOST_LOOSE: usize = 64;

#[derive(Default)]
pub(super) struct VisibleLights {
    /// In the scene's order, so that culling never changes the order in which light is summed.
    pub seen: Vec<VisibleLight>,
    /// How many are not hidden.
    pub count: usize,
    side_frusta: Vec<Frustum>,
    boxes: Vec<Aabb>,
    /// Brightness and index.
    ranks: Vec<(f32, usize)>,
}

impl VisibleLights {
    /// The lights that reach the GPU.
    pub fn kept(&self) -> impl Iterator<Item = &VisibleLight> + Clone {
        self.seen.iter().filter(|seen| !seen.hidden)
    }

    pub fn find(&mut self, frame: &Frame, sources: &LocalLights, is_wanted: impl Fn(&LocalLight) -> bool) {
        self.side_frusta.clear();
        self.side_frusta.extend(frame.side_views().iter().map(|view| view.frustum()));
        self.seen.clear();
        let camera = &frame.query().planes;
        for source in sources.reaching(self.side_frusta.iter().chain([camera])) {
            let holds = |frustum: &Frustum| frustum.intersects_sphere(source.center.as_vec3(), source.radius);
            let forced = self.side_frusta.iter().any(holds);
            if (forced || holds(camera)) && source.shines() && is_wanted(source) {
                self.seen.push(VisibleLight { source: *source, hidden: false, open: true, forced, shadow: None });
            }
        }
        self.count = self.seen.len();
    }

    /// Hides the lights whose volumes hold nothing that the occluder leaves in view.
    pub fn hide(&mut self, frame: &Frame, occluder: &dyn Occluder) {
        let objects = frame.unhidden();
        let by_objects = frame.lit_surfaces() == LitSurfaces::Objects && objects.len() <= MOST_RECEIVERS;
        self.boxes.clear();
        self.boxes.extend(objects.iter().take_while(|_| by_objects).map(|seen| frame.scene.cull_bounds(seen.object)));
        let all = self.boxes.iter().fold(Aabb::EMPTY, |all, bounds| all.union(bounds));
        for seen in self.seen.iter_mut().filter(|seen| !seen.forced && !seen.source.is_directional()) {
            let (volume, center, radius) = (seen.source.bounds(), seen.source.center.as_vec3(), seen.source.radius);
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

    /// Hides all but the `most` lights that send the most light toward the camera.
    pub fn keep_brightest(&mut self, frame: &Frame, most: usize) {
        let camera = &frame.camera;
        self.ranks.clear();
        for (index, VisibleLight { source, .. }) in self.seen.iter().enumerate().filter(|(_, seen)| !seen.hidden) {
            let distance =
                if camera.is_orthographic() { 1.0 } else { camera.precise_eye().distance(source.center) as f32 };
            // A narrow cone has less light in all than its intensity suggests.
            let flux = source.color.abs().max_element() * (1.0 - source.cosine);
            let brightness =
                if source.is_directional() { f32::INFINITY } else { flux / distance.max(camera.near).powi(2) };
            self.ranks.push((brightness, index));
        }
        let (_, first, rest) = self.ranks.select_nth_unstable_by(most, |a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));
        for (_, index) in rest.iter().chain([&*first]) {
            self.seen[*index].hidden = true;
        }
        self.count = most;
    }

    /// Closes the lights that reach no object but those of `solids`, which the depth buffer holds.
    pub fn close(&mut self, frame: &Frame, solids: &Geometry) {
        self.boxes.clear();
        for object in frame.unhidden().iter().filter(|object| !solids.draws(**object)) {
            let bounds = frame.scene.cull_bounds(object.object);
            match self.boxes.get_mut(MOST_LOOSE) {
                Some(rest) => *rest = rest.union(&bounds),
                None => self.boxes.push(bounds),
            }
        }
        for VisibleLight { source, open, .. } in self.seen.iter_mut().filter(|seen| !seen.hidden) {
            *open = self.boxes.iter().any(|bounds| bounds.intersects_sphere(source.center.as_vec3(), source.radius));
        }
    }
}
