//! Hidden geometry. The CPU draws the largest flat faces in view to a small depth buffer, and tests boxes against it.
//! It needs nothing of the GPU, so it works on every tier and in the frame of a camera cut.

mod grid;
mod polygons;

use std::any::Any;

use glam::{Mat4, Vec4};
use stagelight_assets::Diagnostic;
use stagelight_assets::pipeline::Command;
use stagelight_core::{
    CounterId, Feature, Frame, Geometry, GeometryDesc, Lowering, Occluder, Pass, PassDesc, Registry, Setting, SettingId,
};
use stagelight_scene::Aabb;
use stagelight_scene::render::{Change, Visible};

use self::grid::{DepthGrid, Sides};
use self::polygons::{Polygon, large_faces};
use crate::common::attributes::class;

/// An occluder's radius spans at least this share of half the picture's height.
const LEAST_SIZE: f32 = 0.15;
/// The most polygons drawn for one view.
const MOST_POLYGONS: usize = 768;
/// In a view with more objects than this, so many are tried first, to see whether testing them all would pay.
const SAMPLES: usize = 32;

pub(crate) fn light_culling_setting() -> Setting {
    Setting::words("light_culling", &["on", "off"], "Off shades and shadows every light in the frustum, hidden or not.")
}

/// `<CullHidden>`, which leaves objects that walls hide out of the draws that follow it.
#[derive(Default)]
pub struct Occlusion {
    geometry_culling: SettingId,
    light_culling: SettingId,
    hidden_count: CounterId,
    /// By mesh; `None` until it is first needed.
    faces: Vec<Option<Vec<Polygon>>>,
    /// `None` while the frame has it.
    buffer: Option<Box<OcclusionBuffer>>,
    found: Vec<Visible>,
    /// By object. False between uses.
    marked: Vec<bool>,
    /// The smaller its key, the larger it looks.
    occluders: Vec<(u32, Visible)>,
}

#[derive(Default)]
struct OcclusionBuffer {
    grid: DepthGrid,
    unhidden: Vec<Visible>,
    tested: bool,
}

impl Occluder for OcclusionBuffer {
    fn hides(&self, bounds: &Aabb) -> bool {
        self.grid.hides(bounds)
    }

    fn unhidden(&self) -> Option<&[Visible]> {
        self.tested.then_some(&self.unhidden[..])
    }
}

impl Occlusion {
    /// Calls `take` for each of the frame's visible objects whose box, and whose groups' boxes, pass `keep`.
    /// Another feature may have edited that list, so the scene's own answer will not do.
    fn each_visible(&mut self, frame: &Frame, keep: impl FnMut(&Aabb) -> bool, mut take: impl FnMut(Visible)) {
        frame.scene.cull_with(frame.query(), keep, &mut self.found);
        if self.found.is_empty() {
            return;
        }
        self.marked.resize(frame.scene.object_rows().len(), false);
        for found in &self.found {
            self.marked[found.object as usize] = true;
        }
        for seen in frame.visible.iter().filter(|seen| self.marked[seen.object as usize]) {
            take(*seen);
        }
        for found in &self.found {
            self.marked[found.object as usize] = false;
        }
    }

    /// False if nothing in view can hide anything.
    fn draw_occluders(&mut self, frame: &Frame, solids: &Geometry, grid: &mut DepthGrid) -> bool {
        let (eye, orthographic) = (frame.camera.eye(), frame.camera.is_orthographic());
        let smallness = |bounds: &Aabb| {
            let distance = if orthographic { 1.0 } else { eye.distance_squared(eye.max(bounds.min).min(bounds.max)) };
            distance / bounds.half_extents().length_squared()
        };
        let smallest = (frame.camera.clip_from_view.y_axis.y / LEAST_SIZE).powi(2);
        let mut occluders = std::mem::take(&mut self.occluders);
        occluders.clear();
        self.each_visible(
            frame,
            |bounds| smallness(bounds) <= smallest,
            |seen| occluders.push((smallness(&frame.scene.object_bounds(seen.object)).to_bits(), seen)),
        );
        occluders.sort_unstable();
        let mut drawn = 0;
        for &(_, seen) in occluders.iter().filter(|(_, seen)| solids.draws(*seen)) {
            let batch = frame.scene.batches()[seen.batch as usize].filter(|batch| !batch.skinned && !batch.morphed);
            let Some(batch) = batch.filter(|_| drawn < MOST_POLYGONS) else { continue };
            self.faces.resize_with(self.faces.len().max(batch.mesh.index() + 1), || None);
            let faces = self.faces[batch.mesh.index()]
                .get_or_insert_with(|| frame.scene.mesh(batch.mesh).map(large_faces).unwrap_or_default());
            if faces.is_empty() || (drawn > 0 && grid.hides(&frame.scene.object_bounds(seen.object))) {
                continue;
            }
            if drawn == 0 {
                grid.clear(frame.camera.precise_eye(), frame.camera.clip_from_relative(), frame.size());
            }
            let sides = match frame.scene.material(batch.material) {
                Ok(material) if material.double_sided => Sides::Both,
                _ if batch.mirrored => Sides::Back,
                _ => Sides::Front,
            };
            let row = &frame.scene.object_rows()[seen.object as usize];
            let [x, y, z] = row.world_from_mesh;
            let mut placed = Mat4::from_cols(x, y, z, Vec4::W).transpose();
            let position = placed.w_axis.truncate().as_dvec3() + row.low.truncate().as_dvec3();
            placed.w_axis = (position - grid.eye).as_vec3().extend(1.0);
            let grid_from_mesh = grid.grid_from_relative * placed;
            for face in faces.iter() {
                grid.draw(&grid_from_mesh, face, sides);
            }
            drawn += faces.len();
        }
        self.occluders = occluders;
        drawn > 0
    }

    fn test_objects(&mut self, frame: &Frame, OcclusionBuffer { grid, unhidden, tested }: &mut OcclusionBuffer) {
        let samples = frame.visible.iter().step_by(frame.visible.len() / SAMPLES + 1);
        let hidden = samples.filter(|seen| grid.hides(&frame.scene.object_bounds(seen.object)));
        *tested = frame.visible.len() <= SAMPLES || hidden.take(2).count() == 2;
        if *tested {
            unhidden.clear();
            self.each_visible(frame, |bounds| !grid.hides(bounds), |seen| unhidden.push(seen));
        }
    }
}

impl Feature for Occlusion {
    fn register(&mut self, registry: &mut Registry<'_>) {
        let about = "Off draws every object in the frustum, hidden or not.";
        self.geometry_culling = registry.setting(Setting::words("geometry_culling", &["on", "off"], about));
        self.light_culling = registry.setting(light_culling_setting());
        self.hidden_count = registry.counter("objects.hidden");
        registry.command("CullHidden", &["class"]);
    }

    fn lower(&mut self, command: &Command, lowering: &mut Lowering<'_>) -> Result<(), Diagnostic> {
        if lowering.occluding_depth().is_some() {
            let mut pass = PassDesc::compute("cull hidden");
            let solids = lowering.geometry(&mut pass, GeometryDesc::new("DEPTH").class(class(command)).solid_only());
            lowering.add(pass, CullHidden(solids));
        }
        Ok(())
    }

    fn begin_frame(&mut self, frame: &mut Frame) {
        for &(mesh, change) in &frame.changes.meshes {
            self.faces.resize_with(self.faces.len().max(mesh.index() + 1), || None);
            // A mesh whose vertices are edited in place is likely to be edited again.
            self.faces[mesh.index()] = (change == Change::Values).then(Vec::new);
        }
    }

    fn end_planning(&mut self, frame: &mut Frame) {
        frame.count(self.hidden_count, Some((frame.visible.len() - frame.unhidden().len()) as u64));
    }

    fn end_view(&mut self, frame: &mut Frame) {
        let lent = frame.occluder.take_if(|occluder| (&**occluder as &dyn Any).is::<OcclusionBuffer>());
        if let Some(buffer) = lent.and_then(|occluder| (occluder as Box<dyn Any>).downcast().ok()) {
            self.buffer = Some(buffer);
        }
    }
}

/// It does all its work while it plans.
struct CullHidden(Geometry);

impl Pass for CullHidden {
    type Feature = Occlusion;

    fn plan(&mut self, feature: &mut Occlusion, frame: &mut Frame) -> bool {
        let objects = frame.settings.is_on(feature.geometry_culling);
        let lights = frame.settings.is_on(feature.light_culling) && frame.scene.light_count() > 0;
        if frame.occluder.is_some() || !(objects || lights) {
            return false;
        }
        self.0.begin(frame);
        let mut buffer = feature.buffer.take().unwrap_or_default();
        buffer.tested = false;
        if !self.0.can_draw() || !feature.draw_occluders(frame, &self.0, &mut buffer.grid) {
            feature.buffer = Some(buffer);
            return false;
        }
        if objects {
            feature.test_objects(frame, &mut buffer);
        }
        frame.occluder = Some(buffer);
        false
    }
}
