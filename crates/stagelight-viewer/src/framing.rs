//! Places the camera: as the options say, as the file says, or like a product shot.

use std::ops::RangeInclusive;

use stagelight::assets::Horde3dTerrain;
use stagelight::features::environment::StudioFloor;
use stagelight::glam::{Quat, Vec2, Vec3, Vec4};
use stagelight::{Aabb, Camera, CameraId, Diagnostic, Error, Projection, Renderer, Scene, Transform};

type Result<T> = std::result::Result<T, Error>;

/// From a model to the eye: three-quarter front, from a little above. A glTF model faces +Z.
const TOWARDS_EYE: Vec3 = Vec3::new(0.55, 0.36, 1.0);
/// Degrees. A longer lens flatters a model.
pub(crate) const SHOT_FOV: f32 = 30.0;
/// Degrees, for an eye that the user placed.
const PLACED_FOV: f32 = 45.0;
/// The share of the picture's width or height that a model fills.
const FILL: f32 = 0.88;
/// How many moments of an animation must fit.
const POSES: u32 = 25;
/// Past this many vertices over all poses, objects' boxes stand in for them.
const MOST_VERTICES: usize = 1_500_000;

/// What the user has said of the camera. The rest comes from the scene.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Aim {
    /// Where it is.
    pub eye: Option<Vec3>,
    /// What it looks at.
    pub target: Option<Vec3>,
    /// Its vertical field of view in degrees.
    pub fov: Option<f32>,
}

/// The scene's times, in seconds, whose poses must fit.
pub type Times = RangeInclusive<f64>;

/// The times to fit for an animation that repeats after `duration`: those that are `shown`, or else a whole loop.
pub fn times(shown: Option<Times>, duration: f32) -> Times {
    // The very end of a loop is its start again.
    let whole = 0.0..=f64::from(duration) * 0.9999;
    shown.filter(|shown| shown.end() - shown.start() < f64::from(duration)).unwrap_or(whole)
}

/// The camera to show a model with. One that has no camera or light of its own is also given a floor for its shadow.
pub fn present(renderer: &mut Renderer, wanted: Aim, aspect: f32, shown: &Times) -> Result<CameraId> {
    let (studio, scene) = renderer.feature_and_scene::<StudioFloor>()?;
    let own = own_camera(scene);
    let camera = camera(scene, own, wanted, aspect, shown)?;
    if own.is_none() && scene.light_count() == 0 {
        studio.height = floor(scene, shown);
    }
    Ok(camera)
}

/// The camera to show. `own` is the scene's.
pub fn camera(scene: &mut Scene, own: Option<CameraId>, wanted: Aim, aspect: f32, shown: &Times) -> Result<CameraId> {
    let own_view = own.map(|own| scene.camera_view(own, aspect)).transpose()?;
    if let Some(own) = own.filter(|_| wanted == Aim::default()) {
        return Ok(own);
    }
    let mut camera = own.map_or(Ok(Camera::default()), |own| scene.camera(own).cloned())?;
    let own_lens = own_view.filter(|view| !view.orthographic);
    let own_fov = own_lens.map(|view| 2.0 * view.clip_from_view.y_axis.y.abs().recip().atan());
    let eye = wanted.eye.or(own_view.map(|view| view.eye()));
    let default_fov = if eye.is_some() { PLACED_FOV } else { SHOT_FOV };
    let fov_y = wanted.fov.map(f32::to_radians).or(own_fov).unwrap_or(default_fov.to_radians());

    let mut bounds = Aabb::from_points(terrain_corners(scene));
    for_each_pose(scene, shown, |scene| bounds = bounds.union(&scene.bounds()));
    let bounds = solid(bounds);
    // A field of view alone stays on the scene's own camera, which may move.
    let carrier = own.filter(|_| wanted.eye.is_none() && wanted.target.is_none());
    let placement = match (eye, own_view) {
        (Some(eye), Some(view)) if carrier.is_some() => {
            Transform::from_translation(eye).with_rotation(Quat::from_mat4(&view.world_from_view))
        }
        (Some(eye), _) => {
            if wanted.target == Some(eye) {
                let problem = Diagnostic::error("bad-camera", format!("the camera is at its own target, {eye}"));
                return Err(problem.help("move --eye or --target").into());
            }
            Transform::from_translation(eye).looking_at(wanted.target.unwrap_or(bounds.center()), Vec3::Y)
        }
        (None, _) => product_shot(scene, &bounds, wanted.target, Vec2::new(aspect, 1.0) * (fov_y * 0.5).tan(), shown),
    };
    let (mut near, mut far) = planes(&bounds, &placement);
    if let Some(lens) = own_lens {
        (near, far) = (near.min(lens.near), far.max(lens.far));
    }
    camera.projection = Projection::Perspective { fov_y, near, far };
    Ok(match carrier {
        Some(own) => scene.add_camera(scene.camera_node(own)?, camera)?,
        None => scene.spawn_camera(camera, placement)?,
    })
}

/// The camera to show in place of a demo's `own`, if any. A field of view alone goes to `own`, since a demo gives up
/// its controls to any other camera.
pub fn demo_camera(scene: &mut Scene, own: CameraId, wanted: Aim, aspect: f32) -> Result<Option<CameraId>> {
    if wanted.eye.is_some() || wanted.target.is_some() {
        let now = scene.time();
        return camera(scene, Some(own), wanted, aspect, &(now..=now)).map(Some);
    }
    scene.edit_camera(own, |camera| {
        if let (Projection::Perspective { fov_y, .. }, Some(degrees)) = (&mut camera.projection, wanted.fov) {
            *fov_y = degrees.to_radians();
        }
    })?;
    Ok(None)
}

/// The file's first camera that draws to the screen.
pub fn own_camera(scene: &Scene) -> Option<CameraId> {
    scene.cameras().find(|(_, camera)| camera.output.is_none()).map(|(id, _)| id)
}

/// Bounds with some size, even for a scene that is empty or one point.
pub(crate) fn solid(bounds: Aabb) -> Aabb {
    match bounds {
        _ if bounds.is_empty() => Aabb::new(Vec3::NEG_ONE, Vec3::ONE),
        _ if bounds.radius() < 1e-12 => bounds.expanded(1.0),
        _ => bounds,
    }
}

/// The near and far planes that hold the bounds, with room for what they miss, such as particles.
pub(crate) fn planes(bounds: &Aabb, camera: &Transform) -> (f32, f32) {
    let depths = bounds.corners().map(|corner| (camera.translation - corner).dot(camera.rotation * Vec3::Z));
    let nearest = depths.into_iter().fold(f32::INFINITY, f32::min);
    let far = depths.into_iter().fold(0.0, f32::max) + bounds.radius() * 0.5;
    // Among the objects, a hand's breadth suits a world and a thousandth suits a trinket.
    let among = (far * 1e-3).min(0.1).max(far * 1e-6);
    ((nearest * 0.5).max(among), far)
}

/// Visits the scene at times spread over those that are shown.
fn for_each_pose(scene: &mut Scene, shown: &Times, mut visit: impl FnMut(&Scene)) {
    let (now, steps) = (scene.time(), pose_count(shown) - 1);
    for pose in 0..=steps {
        scene.set_time(shown.start() + (shown.end() - shown.start()) * f64::from(pose) / f64::from(steps.max(1)));
        scene.update();
        visit(scene);
    }
    scene.set_time(now);
}

fn pose_count(shown: &Times) -> u32 {
    if shown.end() > shown.start() { POSES } else { 1 }
}

/// A Horde3D terrain has no objects until a camera has chosen its levels of detail.
fn terrain_corners(scene: &Scene) -> impl Iterator<Item = Vec3> {
    let boxes = scene.attachments::<Horde3dTerrain>().filter_map(|terrain| {
        let (heights, world) = (terrain.value.heights.iter(), scene.world_transform(terrain.node).ok()?);
        let [low, high] = [heights.clone().min()?, heights.max()?].map(|height| f32::from(*height) / 65_535.0);
        let own = Aabb::new(Vec3::Y * low, Vec3::new(1.0, high, 1.0));
        Some(own.corners().map(|corner| world.transform_point3(corner)))
    });
    boxes.flatten()
}

/// Visits every visible vertex of every pose or, if there are too many, the corners of the objects' boxes. Returns
/// whether any object has a size.
fn for_each_point(scene: &mut Scene, shown: &Times, mut visit: impl FnMut(Vec3)) -> bool {
    let mesh_of = |index| scene.mesh(scene.object_info(index).mesh).ok();
    let vertices: usize = scene.object_indices().filter_map(mesh_of).map(|mesh| mesh.positions.len()).sum();
    let exact = vertices * pose_count(shown) as usize <= MOST_VERTICES;
    let mut has_size = terrain_corners(scene).map(&mut visit).count() > 0;
    for_each_pose(scene, shown, |scene| {
        for index in scene.object_indices() {
            let (object, own) = (scene.object_info(index), scene.object_bounds(index));
            if own.is_empty() || scene.is_visible(object.node) != Ok(true) {
                continue;
            }
            has_size |= own.radius() > 0.0;
            match exact.then(|| scene.world_positions(object.id).ok()).flatten() {
                Some(points) => points.into_iter().for_each(&mut visit),
                None => own.corners().into_iter().for_each(&mut visit),
            }
        }
    });
    has_size
}

/// The height of the lowest point that is shown, if there is any.
fn floor(scene: &mut Scene, shown: &Times) -> Option<f32> {
    let mut lowest = f32::INFINITY;
    for_each_point(scene, shown, |point| lowest = lowest.min(point.y)).then_some(lowest)
}

/// The nearest placement on [`TOWARDS_EYE`] that shows everything. `slopes` are the tangents of the half angles.
fn product_shot(scene: &mut Scene, bounds: &Aabb, target: Option<Vec3>, slopes: Vec2, shown: &Times) -> Transform {
    let turned = Transform::IDENTITY.looking_along(-TOWARDS_EYE, Vec3::Y);
    let (origin, view_from_world, slopes) =
        (target.unwrap_or(bounds.center()), turned.rotation.inverse(), slopes * FILL);
    // How far out the right, top, left and bottom planes must lie at the origin's depth, and the nearest depth.
    let (mut reach, mut front) = (Vec4::NEG_INFINITY, f32::NEG_INFINITY);
    let mut include = |point: Vec3| {
        let point = view_from_world * (point - origin);
        let (across, widening) = (point.truncate(), slopes * point.z);
        reach = reach.max((widening + across, widening - across).into());
        front = front.max(point.z);
    };
    if !for_each_point(scene, shown, &mut include) {
        bounds.corners().into_iter().for_each(&mut include);
    }
    let (high, low) = (Vec2::new(reach.x, reach.y), Vec2::new(reach.z, reach.w));
    let shift = if target.is_some() { Vec2::ZERO } else { (high - low) * 0.5 };
    let distance = ((high - shift).max(low + shift) / slopes).max_element().max(front + bounds.radius() * 0.1);
    turned.with_translation(origin + turned.rotation * shift.extend(distance))
}

#[cfg(test)]
mod tests {
    use stagelight::{Backend, Gpu, Tier};

    use super::*;

    #[test]
    fn a_demo_keeps_its_camera_under_a_field_of_view_and_not_under_an_eye() -> Result<()> {
        let mut scene = Scene::default();
        let own = scene.spawn_camera(Camera::new(Projection::perspective(0.5, 2.0, 120.0)), Transform::IDENTITY)?;
        let wide = Aim { fov: Some(90.0), ..Aim::default() };
        assert_eq!(demo_camera(&mut scene, own, wide, 1.0)?, None);
        assert_eq!(scene.camera(own)?.projection, Projection::perspective(90_f32.to_radians(), 2.0, 120.0));
        let moved = demo_camera(&mut scene, own, Aim { eye: Some(Vec3::X), ..wide }, 1.0)?;
        assert!(moved.is_some_and(|camera| camera != own));
        Ok(())
    }

    #[test]
    fn a_horde3d_terrain_is_framed_before_it_has_objects() -> std::result::Result<(), Box<dyn std::error::Error>> {
        let (folder, mut renderer) =
            (tempfile::tempdir()?, stagelight::renderer(Gpu::open(Backend::Noop, Tier::Auto)?));
        std::fs::write(folder.path().join("a.xml"), "<Material />")?;
        let path = folder.path().join("a.scene.xml");
        std::fs::write(&path, r#"<Terrain heightmap="flat.png" material="a.xml" ty="3" sx="100" sz="50" />"#)?;
        renderer.edit_content(|content| content.add_root(folder.path()));
        let model = renderer.load_model(path)?;
        renderer.scene_mut().instantiate(model, None)?;
        let bounds = Aabb::from_points(terrain_corners(renderer.scene()));
        assert_eq!(bounds, Aabb::new(Vec3::Y * 3.0, Vec3::new(100.0, 3.0, 50.0)));
        assert_eq!(floor(renderer.scene_mut(), &(0.0..=0.0)), Some(3.0));
        Ok(())
    }
}
