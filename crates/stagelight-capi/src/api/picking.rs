//! Picking.

use stagelight::features::picking::Picking;
use stagelight::{CameraId, Ray};

use super::prelude::*;
use crate::boundary::Growable;

/// A surface that was met.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct sl_hit {
    struct_size: u32,
    /// Which of the mesh's triangles. Only a ray gives it.
    triangle: u32,
    /// Its object.
    object: sl_object,
    /// That object's node. In a model, follow its parents up to the root that the game knows.
    node: sl_node,
    /// The point in the world.
    position: sl_vec3,
    /// The triangle's normal, on the side that the ray came from. Only a ray gives it.
    normal: sl_vec3,
    /// Metres along the ray. Only a ray gives it.
    distance: f32,
    /// Always 0.
    reserved: u32,
}

growable!(sl_hit {});

impl sl_hit {
    pub(super) fn on_ground(node: sl_node, position: Vec3, normal: Vec3, distance: f32) -> Self {
        Self { node, position: position.into(), normal: normal.into(), distance, ..Growable::defaults() }
    }
}

/// The nearest shown triangle along a ray, on any of some layers, or `SL_NONE`. It is answered at once on the CPU, for
/// the scene as it is now and as it is posed, and ignores alpha.
#[unsafe(no_mangle)]
pub extern "C" fn sl_raycast(renderer: sl_renderer, ray: sl_ray, layers: u32, hit: Out<sl_hit>) -> sl_result {
    with(renderer, |host| {
        let (origin, direction) = (Vec3::from(ray.origin), Vec3::from(ray.direction));
        require!(
            origin.is_finite() && direction.try_normalize().is_some(),
            "the ray is not finite, or has no direction"
        );
        hit.desc(|| {
            host.scene().update();
            let met = host.scene().raycast(Ray::new(origin, direction), layers).ok_or(Failure::NONE)?;
            Ok(sl_hit {
                triangle: met.triangle as u32,
                object: met.object.to_bits(),
                node: met.node.to_bits(),
                position: met.point.into(),
                normal: met.normal.into(),
                distance: met.distance,
                ..Growable::defaults()
            })
        })
    })
}

/// From now on, each frame asks the GPU which object on these layers shows in a pixel of a camera's view. Unlike a ray,
/// this sees through holes and follows vertex shaders. The pipeline needs the command `PickObjects`, as "moba" has.
#[unsafe(no_mangle)]
pub extern "C" fn sl_pick_point_at(renderer: sl_renderer, camera: sl_camera, x: u32, y: u32, layers: u32) -> sl_result {
    with(renderer, |host| {
        let camera = CameraId::from_bits(camera);
        host.scene().camera(camera)?;
        let picking = host.feature::<Picking>()?;
        picking.layers = layers;
        picking.point_at(camera, [x, y]);
        Ok(())
    })
}

/// The newest answer, which is a frame or two old, so its object may be gone. `SL_NONE` means the background, or that
/// no answer has come yet.
#[unsafe(no_mangle)]
pub extern "C" fn sl_pick_get(renderer: sl_renderer, hit: Out<sl_hit>) -> sl_result {
    with(renderer, |host| {
        hit.desc(|| {
            let met = host.feature::<Picking>()?.latest().and_then(|pick| pick.hit).ok_or(Failure::NONE)?;
            let (object, node, position) = (met.object.to_bits(), met.node.to_bits(), met.position.into());
            Ok(sl_hit { object, node, position, ..Growable::defaults() })
        })
    })
}

/// Stops asking, and forgets the answer.
#[unsafe(no_mangle)]
pub extern "C" fn sl_pick_stop(renderer: sl_renderer) -> sl_result {
    with(renderer, |host| host.feature::<Picking>().map(Picking::stop))
}
