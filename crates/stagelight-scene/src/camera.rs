//! Cameras on nodes, and their matrices.

use glam::{Affine3A, Mat3A, Mat4, Vec2, Vec3, Vec3A, Vec4, Vec4Swizzles};
use stagelight_assets::{Projection, Transform};

use crate::error::{Result, SceneError, require};
use crate::lod::LodView;
use crate::{ALL_LAYERS, CameraId, Frustum, NodeId, Ray, Scene};

/// A camera. It looks along its node's -Z, with +Y up.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Camera {
    /// Its lens.
    pub projection: Projection,
    /// It sees the objects on any of these layers.
    pub layers: u32,
    /// The content path of the pipeline that a Horde3D camera names.
    pub pipeline: Option<String>,
    /// A [render texture](Scene::add_render_texture) that it is drawn to in every frame, while its node is visible.
    pub output: Option<crate::TextureId>,
}

impl Default for Camera {
    /// Sees 60 degrees from top to bottom, from 10 cm to any distance.
    fn default() -> Self {
        Self::new(Projection::Perspective { fov_y: 60_f32.to_radians(), near: 0.1, far: f32::INFINITY })
    }
}

impl Camera {
    /// A camera that sees every layer.
    pub fn new(projection: Projection) -> Self {
        Self { projection, layers: ALL_LAYERS, pipeline: None, output: None }
    }

    /// Sets the layer mask.
    #[must_use]
    pub fn layers(self, layers: u32) -> Self {
        Self { layers, ..self }
    }
}

/// A camera's matrices for one shape of picture. Depth is reversed: near is 1 and far is 0.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct CameraView {
    /// The camera's placement, with no scale.
    pub world_from_view: Mat4,
    /// Its inverse.
    pub view_from_world: Mat4,
    /// What rounding took from the camera's position, which is `eye() + eye_low`. Zero near the origin.
    pub eye_low: Vec3,
    /// The projection.
    pub clip_from_view: Mat4,
    /// Metres.
    pub near: f32,
    /// Metres; may be infinite.
    pub far: f32,
    /// Whether rays are parallel.
    pub orthographic: bool,
}

/// A placement with no scale, shear or mirror that keeps the direction of view, and up as well as it can.
fn rigid(placement: &Affine3A) -> Affine3A {
    let z = placement.z_axis.normalize_or(Vec3A::Z);
    let x = placement.y_axis.normalize_or(Vec3A::Y).cross(z).normalize_or(z.any_orthonormal_vector());
    Affine3A { matrix3: Mat3A::from_cols(x, z.cross(x), z), translation: placement.translation }
}

/// Left, right, bottom and top, grown about their middle along one axis to the picture's shape, so that pixels are
/// square and nothing is cropped.
fn with_aspect([left, right, bottom, top]: [f32; 4], aspect: f32) -> [f32; 4] {
    let widening = aspect * ((top - bottom) / (right - left)).abs();
    let (x, y) =
        ((right - left) * (widening - 1.0).max(0.0) / 2.0, (top - bottom) * (1.0 / widening - 1.0).max(0.0) / 2.0);
    [left - x, right + x, bottom - y, top + y]
}

impl CameraView {
    /// The view through a lens from a placement, for a picture whose width over height is `aspect`.
    pub fn new(placement: Affine3A, projection: &Projection, aspect: f32) -> Result<Self> {
        require!(aspect.is_finite() && aspect > 0.0, "a picture's aspect must be positive, not {aspect}");
        let ([left, right, bottom, top], near, far, orthographic) = match *projection {
            Projection::Perspective { fov_y, near, far } => {
                let in_range = fov_y > 0.0 && fov_y < std::f32::consts::PI;
                require!(in_range, "a field of view must be between 0 and pi radians, not {fov_y}");
                let top = (fov_y * 0.5).tan() * near;
                ([-top * aspect, top * aspect, -top, top], near, far, false)
            }
            Projection::Frustum { extents, near, far } => (extents, near, far, false),
            Projection::Orthographic { extents, near, far } => (with_aspect(extents, aspect), near, far, true),
            _ => return Err(SceneError::Invalid(format!("{projection:?} is not supported"))),
        };
        require!(orthographic || near > 0.0, "a perspective camera's near plane must be above 0, not {near}");
        require!(far > near, "a camera's far plane ({far}) must be beyond its near plane ({near})");
        let (size, sum) = (Vec2::new(right - left, top - bottom), Vec2::new(right + left, top + bottom));
        let (scale, shift) = (if orthographic { 2.0 } else { 2.0 * near } / size, sum / size);
        let (z_axis, w_axis) = if orthographic {
            (Vec4::Z / (far - near), Vec4::new(-shift.x, -shift.y, far / (far - near), 1.0))
        } else {
            let depth = near / (far - near);
            (Vec4::new(shift.x, shift.y, depth, -1.0), Vec4::Z * (near * (1.0 + depth)))
        };
        let clip_from_view = Mat4::from_cols(Vec4::X * scale.x, Vec4::Y * scale.y, z_axis, w_axis);
        require!(
            clip_from_view.is_finite() && scale.cmpne(Vec2::ZERO).all(),
            "{projection:?} has no area or no end; give it finite extents that differ"
        );
        let placement = rigid(&placement);
        let (world_from_view, view_from_world) = (placement.into(), placement.inverse().into());
        Ok(Self { world_from_view, view_from_world, eye_low: Vec3::ZERO, clip_from_view, near, far, orthographic })
    }

    /// From the world to clip space.
    pub fn clip_from_world(&self) -> Mat4 {
        self.clip_from_view * self.view_from_world
    }

    /// The camera's position.
    pub fn eye(&self) -> Vec3 {
        self.world_from_view.w_axis.xyz()
    }

    /// The volume that it sees.
    pub fn frustum(&self) -> Frustum {
        Frustum::from_clip(self.clip_from_world())
    }

    /// This view as a chooser of levels of detail, under a key of its own such as the camera's index.
    #[doc(hidden)]
    pub fn lod_view(&self, key: u32) -> LodView {
        let Self { orthographic, eye_low, .. } = *self;
        LodView { orthographic, eye_low, ..LodView::new(self.eye(), self.clip_from_view.y_axis.y, key) }
    }

    /// Where a point falls on a picture of `size` pixels, from the top left. It may be outside the picture;
    /// it is `None` behind the camera.
    pub fn world_to_screen(&self, point: Vec3, size: Vec2) -> Option<Vec2> {
        let in_view = self.view_from_world.transform_vector3((point - self.eye()) - self.eye_low).extend(1.0);
        let clip = self.clip_from_view * in_view;
        let in_front = -in_view.z > self.near.min(0.0);
        in_front.then(|| (clip.xy() / clip.w * Vec2::new(0.5, -0.5) + 0.5) * size)
    }

    /// The ray through a point of a picture of `size` pixels, starting on the near plane.
    pub fn screen_to_ray(&self, pixel: Vec2, size: Vec2) -> Ray {
        let (ndc, lens) = ((pixel / size - 0.5) * Vec2::new(2.0, -2.0), &self.clip_from_view);
        let across = (ndc + lens.z_axis.xy() - lens.w_axis.xy()) / Vec2::new(lens.x_axis.x, lens.y_axis.y);
        let (origin, direction) = match self.orthographic {
            true => (across.extend(-self.near), Vec3::NEG_Z),
            false => (across.extend(-1.0) * self.near, across.extend(-1.0)),
        };
        let origin = self.eye() + (self.world_from_view.transform_vector3(origin) + self.eye_low);
        Ray::new(origin, self.world_from_view.transform_vector3(direction))
    }
}

pub(crate) fn check_projection(projection: &Projection) -> Result {
    CameraView::new(Affine3A::IDENTITY, projection, 1.0).map(drop)
}

impl Scene {
    /// Puts a camera on a node.
    pub fn add_camera(&mut self, node: NodeId, camera: Camera) -> Result<CameraId> {
        self.tree.slot(node)?;
        check_projection(&camera.projection)?;
        let id = self.cameras.insert((node, camera));
        self.tree.nodes[node].cameras.push(id);
        self.camera_order.push(id);
        Ok(id)
    }

    /// Adds a camera on a new top-level node.
    pub fn spawn_camera(&mut self, camera: Camera, transform: Transform) -> Result<CameraId> {
        check_projection(&camera.projection)?;
        let node = self.add_node("", None, transform)?;
        self.add_camera(node, camera)
    }

    /// A camera's values.
    pub fn camera(&self, id: CameraId) -> Result<&Camera> {
        Ok(&self.cameras.get(id)?.1)
    }

    /// The node that a camera is on.
    pub fn camera_node(&self, id: CameraId) -> Result<NodeId> {
        Ok(self.cameras.get(id)?.0)
    }

    /// Every camera, oldest first. A model's are in the order of its nodes.
    pub fn cameras(&self) -> impl Iterator<Item = (CameraId, &Camera)> {
        self.camera_order.iter().map(|&id| (id, &self.cameras[id].1))
    }

    /// Gives a camera new values.
    pub fn set_camera(&mut self, id: CameraId, camera: Camera) -> Result {
        check_projection(&camera.projection)?;
        self.cameras.get_mut(id)?.1 = camera;
        Ok(())
    }

    /// Edits a copy of a camera, and keeps the copy if it is valid.
    pub fn edit_camera(&mut self, id: CameraId, edit: impl FnOnce(&mut Camera)) -> Result {
        let mut camera = self.camera(id)?.clone();
        edit(&mut camera);
        self.set_camera(id, camera)
    }

    /// Removes a camera and leaves its node.
    pub fn remove_camera(&mut self, id: CameraId) -> Result {
        let (node, _) = self.cameras.remove(id)?;
        self.tree.nodes[node].cameras.retain(|listed| *listed != id);
        self.camera_order.retain(|listed| *listed != id);
        Ok(())
    }

    /// A camera's matrices, for a picture whose width over height is `aspect`.
    pub fn camera_view(&self, id: CameraId, aspect: f32) -> Result<CameraView> {
        let (node, camera) = self.cameras.get(id)?;
        let placed = self.tree.current_placement(self.tree.slot(*node)?);
        Ok(CameraView { eye_low: placed.low.into(), ..CameraView::new(placed.matrix, &camera.projection, aspect)? })
    }

    /// Where a point falls on a picture of `size` pixels, from the top left; `None` behind the camera.
    pub fn world_to_screen(&self, camera: CameraId, point: Vec3, size: Vec2) -> Result<Option<Vec2>> {
        Ok(self.camera_view(camera, size.x / size.y)?.world_to_screen(point, size))
    }

    /// The ray through a point of a picture of `size` pixels. The top left pixel's centre is (0.5, 0.5).
    pub fn screen_to_ray(&self, camera: CameraId, pixel: Vec2, size: Vec2) -> Result<Ray> {
        Ok(self.camera_view(camera, size.x / size.y)?.screen_to_ray(pixel, size))
    }
}
