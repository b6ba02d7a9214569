//! How far a simplified mesh may stray from the real one.

use glam::{Vec3, Vec4};
use stagelight_scene::Scene;

use crate::Viewpoint;

/// Metres of error that a view cannot show: a constant, and a part that grows with depth.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tolerance {
    /// Its product with a point is the tolerance there.
    plane: Vec4,
}

impl Tolerance {
    pub fn metres(metres: f32) -> Self {
        Self { plane: Vec4::W * metres }
    }

    /// So many pixels of a picture that is `height` tall.
    pub fn pixels(pixels: f32, view: &Viewpoint, height: u32) -> Self {
        Self {
            plane: view.clip_from_world().row(3)
                * (2.0 * pixels / (view.clip_from_view.y_axis.y.abs() * height as f32)),
        }
    }

    pub fn is_zero(&self) -> bool {
        self.plane == Vec4::ZERO
    }

    pub fn plane(&self) -> Vec4 {
        self.plane
    }

    /// The error that an object's mesh may have, in its own units, and no more than `most` metres. A skin's scale is in its joints, so it is found
    /// from `rest_radius`, the radius of the mesh before they move it.
    #[inline]
    pub fn of_object(&self, scene: &Scene, object: u32, rest_radius: Option<f32>, most: f32) -> f32 {
        let bounds = scene.object_bounds(object);
        let nearest = Vec3::select(self.plane.truncate().cmpge(Vec3::ZERO), bounds.min, bounds.max);
        let scale = rest_radius.map_or_else(
            || {
                let [x, y, z] = scene.object_rows()[object as usize].world_from_mesh;
                (x * x + y * y + z * z).truncate().max_element().sqrt()
            },
            |rest| bounds.radius() / rest,
        );
        self.plane.dot(nearest.extend(1.0)).min(most) / scale
    }
}
