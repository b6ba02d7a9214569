//! Vectors and placements.
//!
//! The world is right-handed, with +Y up, in metres and radians. Cameras and lights point along their node's -Z.
//! Colours that are vectors are linear. The structs of this section never grow.

use bytemuck::{Pod, Zeroable};
use stagelight::glam::{Affine3A, EulerRot, Mat4, Quat, Vec2, Vec3, Vec4};
use stagelight::{Aabb, Transform};

use crate::boundary::{Outcome, require};

/// A point of a picture, or x and z of the world.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
#[allow(missing_docs)]
pub struct sl_vec2 {
    pub x: f32,
    pub y: f32,
}

/// A point, a direction or an RGB colour.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
#[allow(missing_docs)]
pub struct sl_vec3 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
}

/// An RGBA colour, or a shader's value.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
#[allow(missing_docs)]
pub struct sl_vec4 {
    pub x: f32,
    pub y: f32,
    pub z: f32,
    pub w: f32,
}

/// A rotation; {0, 0, 0, 1} is none. The library normalises it.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
#[allow(missing_docs)]
pub struct sl_quat {
    pub x: f32,
    pub y: f32,
    pub z: f32,
    pub w: f32,
}

/// A matrix, column after column, so that a translation is in 12, 13 and 14.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
#[allow(missing_docs)]
pub struct sl_mat4 {
    pub m: [f32; 16],
}

/// A placement: scale, then rotation, then position.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
#[allow(missing_docs)]
pub struct sl_transform {
    pub position: sl_vec3,
    pub rotation: sl_quat,
    pub scale: sl_vec3,
}

/// A box along the axes, by its lowest and highest corners.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
#[allow(missing_docs)]
pub struct sl_box {
    pub low: sl_vec3,
    pub high: sl_vec3,
}

/// A rectangle, by its least corner and its size.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
#[allow(missing_docs)]
pub struct sl_rect {
    pub x: f32,
    pub y: f32,
    pub width: f32,
    pub height: f32,
}

/// A half line.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
#[allow(missing_docs)]
pub struct sl_ray {
    pub origin: sl_vec3,
    pub direction: sl_vec3,
}

/// A turn about an axis of any length, anticlockwise as seen from its tip. An axis of no length gives none.
#[unsafe(no_mangle)]
pub extern "C" fn sl_quat_from_axis_angle(axis: sl_vec3, radians: f32) -> sl_quat {
    Vec3::from(axis).try_normalize().map_or(Quat::IDENTITY, |axis| Quat::from_axis_angle(axis, radians)).into()
}

/// A roll about Z, then a pitch about X, then a yaw about Y.
#[unsafe(no_mangle)]
pub extern "C" fn sl_quat_from_euler(pitch: f32, yaw: f32, roll: f32) -> sl_quat {
    Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll).into()
}

/// Conversions both ways between types that hold the same floats.
macro_rules! alike {
    ($($ours:ty = $theirs:ty),*) => {$(
        impl From<$ours> for $theirs {
            fn from(value: $ours) -> Self {
                bytemuck::cast(value)
            }
        }

        impl From<$theirs> for $ours {
            fn from(value: $theirs) -> Self {
                bytemuck::cast(value)
            }
        }
    )*};
}

alike!(sl_vec2 = Vec2, sl_vec3 = Vec3, sl_vec4 = Vec4, sl_quat = Quat, sl_mat4 = Mat4);

impl From<sl_transform> for Transform {
    fn from(value: sl_transform) -> Self {
        Self { translation: value.position.into(), rotation: value.rotation.into(), scale: value.scale.into() }
    }
}

impl From<Transform> for sl_transform {
    fn from(value: Transform) -> Self {
        Self { position: value.translation.into(), rotation: value.rotation.into(), scale: value.scale.into() }
    }
}

impl From<sl_box> for Aabb {
    fn from(value: sl_box) -> Self {
        Self::new(value.low.into(), value.high.into())
    }
}

impl sl_mat4 {
    pub(crate) fn affine(self) -> Outcome<Affine3A> {
        let matrix = Mat4::from(self);
        let is_affine = matrix.row(3).abs_diff_eq(Vec4::W, 1e-4);
        require!(is_affine, "the matrix's last row is not 0, 0, 0, 1; give it column after column");
        Ok(Affine3A::from_mat4(matrix))
    }
}
