//! Cameras.
//!
//! `size` is that of a view, in pixels. Pixels count from its top left, whose centre is {0.5, 0.5}.

use stagelight::{Camera, CameraId, NodeId, Projection};

use self::sl_projection::*;
use super::prelude::*;
use crate::boundary::Growable;

/// A kind of lens.
#[derive(Clone, Copy, CheckedBitPattern, NoUninit)]
#[repr(u32)]
pub enum sl_projection {
    /// It has `fov_y`, and takes its aspect from the picture.
    SL_PROJECTION_PERSPECTIVE = 0,
    /// Parallel rays, between the four extents.
    SL_PROJECTION_ORTHOGRAPHIC = 1,
    /// A perspective with the four extents on its near plane.
    SL_PROJECTION_FRUSTUM = 2,
}

/// A camera.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct sl_camera_desc {
    struct_size: u32,
    /// `SL_PROJECTION_PERSPECTIVE`.
    projection: Choice<sl_projection>,
    /// Radians from the picture's top to its bottom; 60 degrees.
    fov_y: f32,
    /// Metres; 0.1.
    near_plane: f32,
    /// Metres; infinity, which an orthographic camera cannot have.
    far_plane: f32,
    /// An extent in metres; -1.
    left: f32,
    /// 1.
    right: f32,
    /// -1.
    bottom: f32,
    /// 1.
    top: f32,
    /// It sees objects on any of these layers; `SL_ALL_LAYERS`.
    layers: u32,
}

growable!(sl_camera_desc {
    fov_y: std::f32::consts::FRAC_PI_3,
    near_plane: 0.1,
    far_plane: f32::INFINITY,
    left: -1.0,
    right: 1.0,
    bottom: -1.0,
    top: 1.0,
    layers: SL_ALL_LAYERS,
});

impl sl_camera_desc {
    fn lens(&self) -> Outcome<Projection> {
        let (extents, near, far) = ([self.left, self.right, self.bottom, self.top], self.near_plane, self.far_plane);
        Ok(match self.projection.get()? {
            SL_PROJECTION_PERSPECTIVE => Projection::Perspective { fov_y: self.fov_y, near, far },
            SL_PROJECTION_ORTHOGRAPHIC => Projection::Orthographic { extents, near, far },
            SL_PROJECTION_FRUSTUM => Projection::Frustum { extents, near, far },
        })
    }

    fn of(camera: &Camera) -> Outcome<Self> {
        let desc = Self { layers: camera.layers, ..Self::defaults() };
        let (projection, [left, right, bottom, top], near_plane, far_plane) = match camera.projection {
            Projection::Perspective { fov_y, near, far } => {
                return Ok(Self { fov_y, near_plane: near, far_plane: far, ..desc });
            }
            Projection::Orthographic { extents, near, far } => (SL_PROJECTION_ORTHOGRAPHIC, extents, near, far),
            Projection::Frustum { extents, near, far } => (SL_PROJECTION_FRUSTUM, extents, near, far),
            _ => return Err(Failure::new(sl_result::SL_ERROR_UNSUPPORTED, "unsupported", "C has no such lens")),
        };
        Ok(Self { projection: projection.into(), left, right, bottom, top, near_plane, far_plane, ..desc })
    }
}

/// Puts a camera on a node.
#[unsafe(no_mangle)]
pub extern "C" fn sl_camera_create(
    renderer: sl_renderer,
    node: sl_node,
    desc: In<sl_camera_desc>,
    camera: Found<sl_camera>,
) -> sl_result {
    with(renderer, |host| {
        let desc = desc.desc()?;
        let lens = Camera::new(desc.lens()?).layers(desc.layers);
        camera.put(host.scene().add_camera(NodeId::from_bits(node), lens)?.to_bits())
    })
}

/// Removes a camera, and leaves its node.
#[unsafe(no_mangle)]
pub extern "C" fn sl_camera_destroy(renderer: sl_renderer, camera: sl_camera) -> sl_result {
    with(renderer, |host| Ok(host.scene().remove_camera(CameraId::from_bits(camera))?))
}

/// Gives a camera new values.
#[unsafe(no_mangle)]
pub extern "C" fn sl_camera_set(renderer: sl_renderer, camera: sl_camera, desc: In<sl_camera_desc>) -> sl_result {
    with(renderer, |host| {
        let desc = desc.desc()?;
        let values = (desc.lens()?, desc.layers);
        Ok(host
            .scene()
            .edit_camera(CameraId::from_bits(camera), |camera| (camera.projection, camera.layers) = values)?)
    })
}

/// A camera's values.
#[unsafe(no_mangle)]
pub extern "C" fn sl_camera_get(renderer: sl_renderer, camera: sl_camera, desc: Out<sl_camera_desc>) -> sl_result {
    with(renderer, |host| desc.desc(|| sl_camera_desc::of(host.scene().camera(CameraId::from_bits(camera))?)))
}

/// A camera's matrices. In clip space y is up, and depth runs from 1 at the near plane to 0 at the far one.
#[unsafe(no_mangle)]
pub extern "C" fn sl_camera_get_matrices(
    renderer: sl_renderer,
    camera: sl_camera,
    size: sl_vec2,
    view_from_world: Out<sl_mat4>,
    clip_from_view: Out<sl_mat4>,
) -> sl_result {
    with(renderer, |host| {
        let view = host.scene().camera_view(CameraId::from_bits(camera), size.x / size.y)?;
        view_from_world.put(view.view_from_world).and(clip_from_view.put(view.clip_from_view))
    })
}

/// Where a point of the world falls, which may be outside the picture, or `SL_NONE` if it is behind the camera.
#[unsafe(no_mangle)]
pub extern "C" fn sl_camera_project(
    renderer: sl_renderer,
    camera: sl_camera,
    size: sl_vec2,
    point: sl_vec3,
    pixel: Out<sl_vec2>,
) -> sl_result {
    with(renderer, |host| {
        let found = host.scene().world_to_screen(CameraId::from_bits(camera), point.into(), size.into())?;
        pixel.put(found.ok_or(Failure::NONE)?)
    })
}

/// The ray through a pixel, from the near plane, with a direction of unit length.
#[unsafe(no_mangle)]
pub extern "C" fn sl_camera_get_ray(
    renderer: sl_renderer,
    camera: sl_camera,
    size: sl_vec2,
    pixel: sl_vec2,
    ray: Out<sl_ray>,
) -> sl_result {
    with(renderer, |host| {
        let found = host.scene().screen_to_ray(CameraId::from_bits(camera), pixel.into(), size.into())?;
        ray.put(sl_ray { origin: found.origin.into(), direction: found.direction.into() })
    })
}

/// Whether a node is shown, and the box round its objects reaches into the camera's frustum.
#[unsafe(no_mangle)]
pub extern "C" fn sl_camera_sees(
    renderer: sl_renderer,
    camera: sl_camera,
    size: sl_vec2,
    node: sl_node,
    sees: Out<sl_bool>,
) -> sl_result {
    with(renderer, |host| {
        let (scene, node) = (host.scene(), NodeId::from_bits(node));
        let (view, bounds) =
            (scene.camera_view(CameraId::from_bits(camera), size.x / size.y)?, scene.world_bounds(node)?);
        sees.put(scene.is_visible(node)? && !bounds.is_empty() && view.frustum().intersects_aabb(&bounds))
    })
}
