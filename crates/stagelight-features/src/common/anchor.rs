//! A point near the camera, from which lights and shadow maps give their positions to shaders.
//!
//! Differences from it are worked out in `f64`, so they stay exact far from the origin. It moves in long steps, so
//! that they seldom have to be uploaded again.

use glam::{DVec3, Vec4};
use stagelight_core::{Frame, Registry, SharedId};
use stagelight_scene::Aabb;

#[derive(Default)]
struct Uniform(SharedId);

/// Every feature that calls [`anchor`] calls this as it registers.
pub fn register(registry: &mut Registry<'_>) {
    shaders!(registry, "anchor");
    *registry.blackboard_mut() = Uniform(registry.shared("world_anchor"));
}

/// The anchor of the view being drawn. This also gives it to the shader module `stagelight::anchor`.
pub fn anchor(frame: &mut Frame) -> DVec3 {
    let camera = &frame.camera;
    let finest = if camera.is_orthographic() { 0.01 / camera.clip_from_view.y_axis.y.abs() } else { camera.near };
    let step = f64::from(finest * 1024.0).log2().ceil().exp2();
    let point = ((camera.precise_eye() / step).round() * step).as_vec3();
    let point = if point.is_finite() { point } else { glam::Vec3::ZERO };

    let eye = (camera.precise_eye() - point.as_dvec3()).as_vec3();
    let depth = camera.forward().extend(-camera.forward().dot(eye));
    let error = frame.mesh_error();
    let error = if camera.is_orthographic() { Vec4::W * error.w } else { depth * error.truncate().length() };
    let &mut Uniform(uniform) = frame.blackboard_mut();
    frame.write_uniform(uniform, &[point.extend(0.0), depth, error]);
    point.as_dvec3()
}

/// A box of the world, less `origin`.
pub fn relative(bounds: &Aabb, origin: DVec3) -> Aabb {
    Aabb::new((bounds.min.as_dvec3() - origin).as_vec3(), (bounds.max.as_dvec3() - origin).as_vec3())
}

/// Metres by which a test against planes or boxes of the world, which are `f32`, may err near this point.
pub fn rounding_error(point: DVec3) -> f32 {
    point.abs().max_element() as f32 * 4.0 * f32::EPSILON
}
