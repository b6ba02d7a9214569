//! What casts shadows, from which side, and at what scale. Every kind of shadow asks here.

mod shape;
mod sky;

use rustc_hash::FxHashSet;
use stagelight_core::{Flag, Frame, GeometryDesc, Registry};
use stagelight_scene::render::{CullQuery, Motion, Visible};
use stagelight_scene::{Aabb, MeshId, ObjectId, Scene};

pub(crate) use self::shape::Shape;
pub(crate) use self::sky::find_skies;
use crate::common::material_set::MaterialSet;

/// How many objects are measured to find the size of a typical one.
const SAMPLES: usize = 64;

/// What is known of the scene's casters. It lies in the frame's blackboard.
#[derive(Default)]
struct Survey {
    /// The number of the frame that it is of.
    frame: Option<u64>,
    batch_revision: Option<u64>,
    /// By mesh; `None` until it is first needed.
    shapes: Vec<Option<Shape>>,
    /// The meshes that are shells, and have been in a batch.
    shells: FxHashSet<MeshId>,
    skies: Vec<ObjectId>,
    /// The box round the static objects that are no sky, while there is one.
    under_skies: Aabb,
    /// Metres; a power of two.
    typical_radius: f32,
    glass: MaterialSet,
    stippled: Flag,
}

impl Survey {
    fn shape(&mut self, scene: &Scene, mesh: MeshId) -> Shape {
        self.shapes.resize(self.shapes.len().max(mesh.index() + 1), None);
        *self.shapes[mesh.index()].get_or_insert_with(|| Shape::of(scene, mesh))
    }

    fn is_sky(&self, object: u32) -> bool {
        self.skies.iter().any(|sky| sky.index() == object as usize)
    }

    fn update(&mut self, frame: &mut Frame) {
        self.glass.update(frame, |material| material.has_flag("TRANSMISSION"));
        frame.ask_flag(self.stippled, !self.glass.is_empty());
        let (scene, changes) = (&frame.scene, &mut frame.changes);
        for (mesh, change) in &changes.meshes {
            if let Some(shape) = self.shapes.get_mut(mesh.index())
                && *change != stagelight_scene::render::Change::Values
            {
                *shape = None;
            }
        }
        let since = self.batch_revision.replace(scene.batch_revision());
        let rebatched = since != self.batch_revision;
        let reshaped = changes.meshes.iter().filter(|(_, change)| *change != stagelight_scene::render::Change::Values);
        let batches = scene.batches_since(since).filter_map(|batch| scene.batches()[batch as usize]);
        for mesh in reshaped.map(|(mesh, _)| *mesh).chain(batches.map(|batch| batch.mesh)) {
            if scene.mesh_objects(mesh).next().is_some() && matches!(self.shape(scene, mesh), Shape::Shell { .. }) {
                self.shells.insert(mesh);
            } else {
                self.shells.remove(&mesh);
            }
        }
        let sky_is_gone = self.skies.iter().any(|sky| scene.object(*sky).is_err());
        if !rebatched && !sky_is_gone && changes.caster_regions.iter().all(|(_, moving)| *moving) {
            return;
        }

        let shells = std::mem::take(&mut self.shells);
        let skies = find_skies(scene, shells.iter().copied(), |mesh| self.shape(scene, mesh));
        self.shells = shells;
        if skies.len() != self.skies.len() || skies.iter().any(|sky| !self.skies.contains(sky)) {
            changes.caster_regions.extend([(scene.bounds(), false), (scene.bounds(), true)]);
        }
        self.skies = skies;
        if !self.skies.is_empty() {
            self.under_skies = scene.bounds_without(Motion::StaticOnly, |object| self.is_sky(object));
        }

        let radii = scene.object_indices().take(SAMPLES).map(|object| scene.object_bounds(object).radius());
        let mut radii: smallvec::SmallVec<[f32; SAMPLES]> = radii.filter(|radius| radius.is_normal()).collect();
        radii.sort_unstable_by(f32::total_cmp);
        self.typical_radius = radii.get(radii.len().saturating_sub(1) / 2).map_or(1.0, |radius| power_of_two(*radius));
    }
}

fn power_of_two(value: f32) -> f32 {
    value.log2().round().exp2()
}

pub(super) fn register(registry: &mut Registry<'_>) {
    shaders!(registry, "opacity");
    if registry.blackboard_mut::<Option<Survey>>().is_none() {
        registry.surface_contexts("shaders/stagelight/opacity.wesl");
        let stippled = registry.flag("STIPPLED_SHADOWS");
        *registry.blackboard_mut() = Some(Survey { stippled, typical_radius: 1.0, ..Survey::default() });
    }
}

fn survey(frame: &Frame) -> Option<&Survey> {
    frame.blackboard::<Option<Survey>>()?.as_ref()
}

fn with_survey<T>(frame: &mut Frame, work: impl FnOnce(&mut Survey, &mut Frame) -> T) -> T {
    let mut survey: Survey = frame.blackboard_mut::<Option<Survey>>().take().unwrap_or_default();
    let result = work(&mut survey, frame);
    *frame.blackboard_mut() = Some(survey);
    result
}

/// Each kind of shadow calls this in `begin_frame`, before it reads the frame's changes: a shell that turns out to be
/// a sky, or a room, adds to them.
pub(crate) fn begin_frame(frame: &mut Frame) {
    with_survey(frame, |survey, frame| {
        if survey.frame.replace(frame.number()) != Some(frame.number()) {
            survey.update(frame);
        }
    });
}

/// Draws casters with this context. All but solids cast from behind too, so that a one-sided wall keeps light out.
pub(super) fn geometry(context: &str) -> GeometryDesc {
    GeometryDesc::new(context).both_sides_of(|frame, mesh| {
        with_survey(frame, |survey, frame| survey.shape(&frame.scene, mesh)) != Shape::Solid
    })
}

pub(super) fn is_sky(frame: &Frame, object: u32) -> bool {
    survey(frame).is_some_and(|survey| survey.is_sky(object))
}

pub(crate) fn skies(frame: &Frame) -> &[ObjectId] {
    survey(frame).map_or(&[], |survey| &survey.skies)
}

/// Finds what casts a shadow from the sun.
pub(super) fn cull(frame: &Frame, query: CullQuery, found: &mut Vec<Visible>) {
    frame.scene.cull(&CullQuery { casters_only: true, ..query }, found);
    if let Some(survey) = survey(frame).filter(|survey| !survey.skies.is_empty()) {
        found.retain(|caster| !survey.is_sky(caster.object));
    }
}

pub(super) fn bounds_of(scene: &Scene, objects: &[Visible]) -> Aabb {
    objects.iter().fold(Aabb::EMPTY, |all, found| all.union(&scene.object_bounds(found.object)))
}

/// The box round all but the skies, which would stretch a map that was fitted to them.
pub(super) fn world_bounds(frame: &Frame) -> Aabb {
    let Some(survey) = survey(frame).filter(|survey| !survey.skies.is_empty()) else { return frame.scene.bounds() };
    frame.scene.bounds_without(Motion::MovingOnly, |object| survey.is_sky(object)).union(&survey.under_skies)
}

/// Metres from the middle of the scene's median object to its corner, as a power of two.
pub(super) fn typical_radius(frame: &Frame) -> f32 {
    survey(frame).map_or(1.0, |survey| survey.typical_radius)
}

/// How many times life size the scene is, for the few lengths that are a matter of taste and not of geometry.
///
/// The camera's lens and the size of objects each suggest an answer. Either alone can mislead, as a very near clipping
/// plane or a town in one mesh does, so it is 1 unless both are far from that on the same side.
pub fn world_scale(frame: &Frame) -> f32 {
    let camera = &frame.camera;
    let lens = if camera.is_orthographic() { 0.2 / camera.clip_from_view.y_axis.y.abs() } else { camera.near * 10.0 };
    let (lens, objects) = (power_of_two(lens), typical_radius(frame));
    let (low, high) = (lens.min(objects), lens.max(objects));
    if low > 4.0 {
        low
    } else if high < 1.0 / 16.0 {
        high
    } else {
        1.0
    }
}

/// Metres in front of the camera to which a directional light's shadows reach: 256 at life size, and at least four
/// times as far as the nearest object.
pub(super) fn shadow_reach(frame: &Frame, scratch: &mut Vec<Visible>) -> f32 {
    let (mut reach, eye, whole) = (256.0 * world_scale(frame), frame.camera.eye(), frame.scene.bounds());
    while reach < eye.distance(whole.center()) + whole.radius() {
        // One object is answer enough, so the walk is cut short in a crowd.
        let mut boxes = 0;
        let keep = |_: &Aabb| {
            boxes += 1;
            boxes < 64
        };
        frame.scene.cull_with(&CullQuery::sphere(eye, reach / 4.0), keep, scratch);
        if boxes >= 64 || scratch.iter().any(|found| !is_sky(frame, found.object)) {
            break;
        }
        reach *= 4.0;
    }
    reach
}
