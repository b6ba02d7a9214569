//! A point of view, and its form in shaders.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Mat4, Vec2, Vec3, Vec4};
use stagelight_scene::Frustum;

/// Where something is seen from: the camera, a light, a mirror. Depth is reversed: 1 is near and 0 is far.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Viewpoint {
    /// Looks along -Z.
    pub view_from_world: Mat4,
    /// The inverse of `view_from_world`.
    pub world_from_view: Mat4,
    /// The lens.
    pub clip_from_view: Mat4,
    /// Metres to the near plane.
    pub near: f32,
    /// Metres to the far plane; may be infinite.
    pub far: f32,
    /// Anything else that this view's shaders need, which they read as `view.extra`.
    pub extra: [Vec4; 4],
    /// What its position lost when it was rounded for the matrices.
    pub eye_low: Vec3,
}

impl Viewpoint {
    /// A view from `world_from_view`, through a lens whose planes are `near` and `far` metres away.
    pub fn new(world_from_view: Mat4, clip_from_view: Mat4, near: f32, far: f32) -> Self {
        Self {
            view_from_world: world_from_view.inverse(),
            world_from_view,
            clip_from_view,
            near,
            far,
            extra: [Vec4::ZERO; 4],
            eye_low: Vec3::ZERO,
        }
    }

    /// Its position in the world.
    pub fn eye(&self) -> Vec3 {
        self.world_from_view.w_axis.truncate()
    }

    /// Its position, exact however far out.
    pub fn precise_eye(&self) -> DVec3 {
        self.eye().as_dvec3() + self.eye_low.as_dvec3()
    }

    /// The same view from another position.
    #[must_use]
    pub fn moved_to(self, eye: DVec3) -> Self {
        let mut world_from_view = self.world_from_view;
        world_from_view.w_axis = eye.as_vec3().extend(1.0);
        let eye_low = (eye - eye.as_vec3().as_dvec3()).as_vec3();
        Self { world_from_view, view_from_world: world_from_view.inverse(), eye_low, ..self }
    }

    /// From a point less the eye to clip space.
    pub fn clip_from_relative(&self) -> Mat4 {
        self.clip_from_view * Mat4::from_mat3(glam::Mat3::from_mat4(self.view_from_world))
    }

    /// Whether it is so far out that rounding a position to 32 bits could show: by a 2,000th of the nearest it sees.
    pub(crate) fn is_far_from_origin(&self) -> bool {
        let nearest = if self.is_orthographic() { 0.1 / self.clip_from_view.y_axis.y.abs() } else { self.near };
        self.eye().abs().max_element() > 4096.0 * nearest
    }

    /// The direction that it looks in.
    pub fn forward(&self) -> Vec3 {
        -self.world_from_view.z_axis.truncate()
    }

    /// Whether its rays are parallel.
    pub fn is_orthographic(&self) -> bool {
        self.clip_from_view.w_axis.w == 1.0
    }

    /// From the world to clip space.
    pub fn clip_from_world(&self) -> Mat4 {
        self.clip_from_view * self.view_from_world
    }

    /// The planes that bound what it sees.
    pub fn frustum(&self) -> Frustum {
        Frustum::from_clip(self.clip_from_world())
    }
}

/// A [`Viewpoint`] that has been given to this frame's shaders by [`Frame::push_view`](crate::Frame::push_view).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct ViewSlot(pub(crate) u32);

impl ViewSlot {
    pub(crate) fn offset(self) -> u32 {
        self.0 * size_of::<ViewUniform>() as u32
    }
}

/// `View` in `stagelight::view`, padded to a multiple of the largest alignment that devices ask of an offset.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(crate) struct ViewUniform {
    clip_from_world: Mat4,
    view_from_world: Mat4,
    world_from_view: Mat4,
    clip_from_view: Mat4,
    view_from_clip: Mat4,
    eye: Vec3,
    orthographic: f32,
    size: [f32; 2],
    texel: [f32; 2],
    near: f32,
    far: f32,
    time: f32,
    delta_time: f32,
    pub extra: [Vec4; 4],
    settling: f32,
    is_camera: f32,
    gap: [f32; 2],
    viewer: Vec4,
    clip_from_relative: Mat4,
    previous_clip_from_relative: Mat4,
    eye_low: Vec3,
    has_history: f32,
    jitter: Vec2,
    pub repeat: f32,
    pub mip_bias: f32,
    padding: [Vec2; 18],
}

impl ViewUniform {
    pub fn new(view: &Viewpoint, size: [u32; 2], time: f32, delta_time: f32, settling: bool) -> Self {
        let size = size.map(|side| side as f32);
        Self {
            clip_from_world: view.clip_from_world(),
            view_from_world: view.view_from_world,
            world_from_view: view.world_from_view,
            clip_from_view: view.clip_from_view,
            view_from_clip: view.clip_from_view.inverse(),
            eye: view.eye(),
            orthographic: f32::from(u8::from(view.is_orthographic())),
            size,
            texel: size.map(f32::recip),
            near: view.near,
            // Shaders may assume that no value is infinite.
            far: view.far.min(1e30),
            time,
            delta_time,
            extra: view.extra,
            settling: f32::from(u8::from(settling)),
            is_camera: 0.0,
            gap: [0.0; 2],
            viewer: if view.is_orthographic() { view.world_from_view.z_axis } else { view.world_from_view.w_axis },
            clip_from_relative: view.clip_from_relative(),
            previous_clip_from_relative: view.clip_from_relative(),
            eye_low: view.eye_low,
            has_history: 0.0,
            jitter: Vec2::ZERO,
            repeat: 0.0,
            mip_bias: 0.0,
            padding: [Vec2::ZERO; 18],
        }
    }

    /// Adds what only the camera's own view has.
    pub fn make_camera(&mut self, camera: &Viewpoint, previous: Option<&Viewpoint>, jitter: Vec2) {
        (self.is_camera, self.has_history, self.jitter) = (1.0, f32::from(u8::from(previous.is_some())), jitter);
        self.previous_clip_from_relative = match previous {
            Some(previous) => {
                let moved = (camera.precise_eye() - previous.precise_eye()).as_vec3();
                previous.clip_from_relative() * Mat4::from_translation(moved)
            }
            None => Mat4::from_translation(-jitter.extend(0.0)) * self.clip_from_relative,
        };
    }
}

const _: () = assert!(size_of::<ViewUniform>() == 768);
