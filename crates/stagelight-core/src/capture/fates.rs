//! Why an object is in the picture, or is not.

use glam::{Vec2, Vec3Swizzles};
use rustc_hash::{FxHashMap, FxHashSet};
use stagelight_assets::pipeline::ClassFilter;
use stagelight_scene::{Aabb, MaterialId, ObjectId};

use super::pictures::Texels;
use crate::Frame;

/// What became of an object in one view.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fate {
    /// A pass drew it, and nothing is sure to cover it.
    Drawn,
    /// Its node or an ancestor is hidden.
    Hidden,
    /// It shares no layer with the camera.
    OtherLayer,
    /// Its mesh has nothing in it.
    Empty,
    /// Its box is outside the camera's frustum.
    OutsideFrustum,
    /// The camera is outside its range of distances.
    OutOfRange,
    /// Nearer surfaces cover all of its box.
    Occluded,
    /// No command selects its material's class.
    FilteredByClass,
    /// Its shader has no context that the commands which select it ask for.
    NoContext,
    /// Its shader or mesh could not be loaded.
    FailedToLoad,
}

/// What the passes that draw the scene's objects in colour asked for and drew.
#[derive(Default)]
pub(crate) struct GeometryLog {
    /// Each class and context.
    pub asked: Vec<(ClassFilter, String)>,
    pub drawn: FxHashSet<u32>,
}

pub(super) fn of_objects(frame: &mut Frame, log: &GeometryLog) -> Vec<(ObjectId, Fate)> {
    let (mut in_range, mut by_material) = (Vec::new(), FxHashMap::default());
    frame.scene.cull(&frame.query, &mut in_range);
    let in_range: FxHashSet<u32> = in_range.iter().map(|visible| visible.object).collect();
    let indices: Vec<u32> = frame.scene.object_indices().collect();
    let fates = indices.into_iter().map(|index| {
        let (object, bounds) = (frame.scene.object_info(index), frame.scene.object_bounds(index));
        let refusal = *by_material.entry(object.material).or_insert_with(|| refusal(frame, log, object.material));
        let fate = match refusal.filter(|_| !log.drawn.contains(&index)) {
            _ if !object.visible => Fate::Hidden,
            _ if object.layers & frame.query.layers == 0 => Fate::OtherLayer,
            _ if bounds.is_empty() => Fate::Empty,
            _ if !frame.query.planes.intersects_aabb(&bounds) => Fate::OutsideFrustum,
            _ if !in_range.contains(&index) => Fate::OutOfRange,
            _ if frame.meshes.get(object.mesh).is_none() => Fate::FailedToLoad,
            Some(refusal) => refusal,
            // What a pass could have drawn and did not, occlusion culling took away.
            None if !log.drawn.contains(&index) => Fate::Occluded,
            None => Fate::Drawn,
        };
        (object.id, fate)
    });
    fates.collect()
}

/// Why no pass can draw a material, if none can.
fn refusal(frame: &mut Frame, log: &GeometryLog, id: MaterialId) -> Option<Fate> {
    let material = frame.scene.material(id).ok()?;
    let mut flags = frame.flags.clone();
    crate::draw::material_flags(material, &mut frame.shaders, &mut flags);
    let mut fate = Fate::FilteredByClass;
    for (_, context) in log.asked.iter().filter(|(class, _)| Frame::class_selects(class, material)) {
        let variant = material
            .shader
            .as_ref()
            .map(|shader| frame.shaders.variant(shader, context, crate::shader::DrawKind::Geometry, &flags));
        match variant {
            Some(Ok(Some(_))) => return None,
            Some(Err(_)) => return Some(Fate::FailedToLoad),
            _ => fate = Fate::NoContext,
        }
    }
    Some(fate)
}

/// An object's box in clip space.
pub(super) struct Cover(Aabb);

impl Cover {
    /// `None` if the box reaches past the near plane.
    pub fn of(frame: &Frame, object: ObjectId) -> Option<Self> {
        let bounds = frame.scene.object_bounds(object.index() as u32);
        let corners = bounds.corners().map(|corner| frame.camera.clip_from_world() * corner.extend(1.0));
        (corners.iter().all(|corner| corner.z < corner.w))
            .then(|| Self(Aabb::from_points(corners.map(|corner| corner.truncate() / corner.w))))
    }

    pub fn is_behind(&self, depth: &Texels) -> bool {
        let (seen, size) = (self.0, glam::UVec2::from(depth.size));
        let [a, b] = [seen.min, seen.max]
            .map(|point| ((point.xy() * Vec2::new(0.5, -0.5) + 0.5) * size.as_vec2()).as_uvec2().min(size - 1));
        // The depths are half floats, good to one part in 2,000.
        let is_nearer = |texel: &[half::f16; 4]| texel[0].to_f32() > seen.max.z * 1.002;
        (b.y..=a.y)
            .all(|y| depth.values[(y * size.x + a.x) as usize..=(y * size.x + b.x) as usize].iter().all(is_nearer))
    }
}
