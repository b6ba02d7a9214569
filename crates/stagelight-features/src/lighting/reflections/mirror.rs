//! The plane that a view reflects in, and the camera on its other side.

use glam::{Mat3, Mat4, UVec2, Vec2, Vec3, Vec4, Vec4Swizzles};
use stagelight_core::{Frame, Viewpoint};
use stagelight_scene::Frustum;
use stagelight_scene::render::Visible;

use super::windows::{Window, Windows};
use crate::common::anchor::{relative, rounding_error};
use crate::shadows::world_scale;

/// Metres at life size from the plane within which a mirror lies in it.
const TOLERANCE: f32 = 0.05;
/// In clip space: how far ripples may look outside a mirror's rectangle.
const RIPPLE_MARGIN: f32 = 0.04;

#[derive(Clone, Copy)]
pub(super) struct Mirror {
    /// For points less the eye. Its normal points to the camera's side.
    pub plane: Vec4,
    /// In the scene's own units.
    pub tolerance: f32,
}

impl Mirror {
    /// The plane of the largest of `objects` on screen.
    pub fn largest(frame: &Frame, objects: &[Visible]) -> Option<Self> {
        let each = objects.iter().filter_map(|object| Some((face(frame, *object)?.0, window(frame, *object).area())));
        each.max_by(|a, b| a.1.total_cmp(&b.1))
            .map(|(plane, _)| Self { plane, tolerance: TOLERANCE * world_scale(frame) })
    }

    /// At most so many rectangles that cover those of `objects` which lie in this plane, in a texture of this size.
    pub fn windows(&self, frame: &Frame, objects: &[Visible], size: [u32; 2], most: usize) -> Windows {
        // Filtering reaches one texel further.
        let margin = RIPPLE_MARGIN + 2.0 / UVec2::from(size).as_vec2();
        let held = objects.iter().filter(|object| self.holds(frame, **object));
        Windows::gather(held.map(|object| window(frame, *object).grown(margin)), most)
    }

    /// Whether an object's reflecting face lies in this plane.
    pub fn holds(&self, frame: &Frame, object: Visible) -> bool {
        face(frame, object).is_some_and(|(plane, centre)| {
            plane.xyz().dot(self.plane.xyz()) > 0.999 && self.plane.dot(centre.extend(1.0)).abs() < self.tolerance
        })
    }

    fn reflection(&self) -> Mat4 {
        let column = |axis: usize| Vec4::AXES[axis] - self.plane.xyz().extend(0.0) * 2.0 * self.plane[axis];
        Mat4::from_cols(column(0), column(1), column(2), column(3))
    }

    /// The camera's image. Its near plane is the mirror, so nothing behind that is drawn, and a point of the mirror is
    /// at the same place on screen for both.
    pub fn viewpoint(&self, camera: &Viewpoint) -> Viewpoint {
        let relative_from_view = self.reflection() * Mat4::from_mat3(Mat3::from_mat4(camera.world_from_view));
        let plane = relative_from_view.transpose() * self.plane;
        // Depth falls from 1 with height above the mirror, as fast as it can without reaching 0 in view.
        let slope = if camera.is_orthographic() {
            (camera.far - camera.near + plane.w.abs()).recip()
        } else {
            let view_from_clip = camera.clip_from_view.inverse();
            let corners = [Vec2::ONE, Vec2::NEG_ONE, Vec2::new(1.0, -1.0), Vec2::new(-1.0, 1.0)];
            let rays = corners.map(|corner| view_from_clip.project_point3(corner.extend(1.0)));
            rays.map(|ray| plane.xyz().dot(ray / -ray.z)).into_iter().fold(0.01, f32::max).recip()
        };
        let mut rows = camera.clip_from_view.transpose();
        rows.z_axis = rows.w_axis - plane * slope;
        let eye = camera.precise_eye() + relative_from_view.w_axis.xyz().as_dvec3();
        Viewpoint::new(relative_from_view, rows.transpose(), camera.near, camera.far).moved_to(eye)
    }

    /// All that can be seen through a window.
    pub fn frustum(&self, camera: &Viewpoint, Window { low, high }: Window) -> Frustum {
        let matrix = camera.clip_from_relative() * self.reflection();
        let [x, y, z, w] = [0, 1, 2, 3].map(|row| matrix.row(row));
        // What only touches the mirror, as the ground round a puddle does, cannot be seen in it.
        let above = self.plane - Vec4::W * (self.tolerance / 50.0);
        let eye = camera.precise_eye();
        let planes = [x - w * low.x, w * high.x - x, y - w * low.y, w * high.y - y, z, above];
        Frustum::from_planes(planes.map(|plane| {
            let slack = rounding_error(plane.xyz().as_dvec3() * eye);
            plane.with_w((f64::from(plane.w) - plane.xyz().as_dvec3().dot(eye)) as f32 + slack)
        }))
    }
}

/// The plane and centre, less the eye, of the side of an object's box that faces the camera, across its thinnest axis.
fn face(frame: &Frame, object: Visible) -> Option<(Vec4, Vec3)> {
    let info = frame.scene.object_info(object.object);
    let (bounds, world) = (frame.scene.mesh_bounds(info.mesh).ok()?, frame.scene.world_transform(info.node).ok()?);
    let axes = Vec3::AXES.map(|axis| world.transform_vector3(axis));
    let thinnest = (bounds.half_extents() * Vec3::from(axes.map(Vec3::length))).min_position();
    let origin = frame.scene.world_position_f64(info.node).ok()? - frame.camera.precise_eye();
    let centre = origin.as_vec3() + world.transform_vector3(bounds.center());
    let normal = axes[(thinnest + 1) % 3].cross(axes[(thinnest + 2) % 3]).try_normalize()?;
    let normal =
        normal * normal.dot(if frame.camera.is_orthographic() { -frame.camera.forward() } else { -centre }).signum();
    let centre = centre + normal * normal.dot(axes[thinnest] * bounds.half_extents()[thinnest]).abs();
    let plane = normal.extend(-normal.dot(centre));
    (frame.camera.is_orthographic() || plane.w > frame.camera.near * 1e-3).then_some((plane, centre))
}

fn window(frame: &Frame, object: Visible) -> Window {
    let bounds = relative(&frame.scene.object_bounds(object.object), frame.camera.precise_eye());
    Window::around(&bounds, frame.camera.clip_from_relative(), frame.camera.near.min(1.0) * 0.01)
}
