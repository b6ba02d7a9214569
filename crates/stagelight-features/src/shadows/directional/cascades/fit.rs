//! Where the cascades lie. They depend only on this frame's camera, sun and scene bounds, and move in coarse steps of
//! whole texels: so edges do not shimmer, and a cascade's contents stay valid from one step to the next.

use glam::{Affine3A, Mat3, Mat4, Vec2, Vec3, Vec3Swizzles, Vec4};
use stagelight_core::Viewpoint;
use stagelight_scene::{Aabb, Frustum};

use crate::common::anchor::relative;
use crate::shadows::directional::light_view::{LightSpace, LightView};

pub(super) const MOST_CASCADES: usize = 4;
/// The most times as far away that a cascade ends as the one before.
const SPLIT_RATIO: f32 = 4.0;
/// Those ratios, from the last cascade back. The second set keeps a figure up to 8 m away in the first cascade.
pub(super) const EVEN_SPLITS: [f32; MOST_CASCADES] = [SPLIT_RATIO; MOST_CASCADES];
pub(super) const CLOSE_SPLITS: [f32; MOST_CASCADES] = [SPLIT_RATIO, 3.0, 2.5, 2.5];
/// The last share of a cascade's depth, over which it fades into the next. The shader has it too.
const BLEND: f32 = 0.1;
/// A cascade moves in steps of this share of its side.
const STEP: f32 = 1.0 / 8.0;
/// A cascade's depth range, in sides: casters this far toward the sun still cast. The shader has it too.
const DEPTH_RANGE: f32 = 256.0;
/// Texels that the filter and the offset along the normal can reach past a receiver.
const MARGIN_TEXELS: f32 = 4.0;

/// Metres in front of the camera to which shadows reach.
#[derive(Clone, Copy)]
pub(super) enum Reach {
    Exactly(f32),
    /// More if all that is seen is far away.
    AtLeast(f32),
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Cascade {
    pub view: LightView,
    /// The planes round all that can cast a shadow which the camera sees.
    pub casters: Frustum,
    /// Metres in front of the camera.
    pub end: f32,
}

impl Cascade {
    /// One on the grid that holds `receivers`, and would hold any box as wide as `width`.
    fn round(space: &LightSpace, receivers: &Aabb, width: f32, texels: u32, end: f32) -> Self {
        let side = round_up(width.max(1e-15) / (1.0 - STEP - 2.0 * MARGIN_TEXELS / texels as f32));
        let floor = receivers.center().with_z(receivers.min.z - side * (0.5 + STEP));
        let view =
            space.view(floor, Vec3::new(1.0, 1.0, DEPTH_RANGE) * side).snapped(Vec3::new(STEP, STEP, 1.0) * side);
        let mut casters = receivers.expanded(side / 128.0);
        casters.max.z = floor.z + view.size.z;
        Self { view, casters: space.planes(&casters), end }
    }
}

/// Fills `cascades`, nearest first.
pub(super) fn fit(
    camera: &Viewpoint,
    scene: &Aabb,
    to_light: Vec3,
    (reach, splits): (Reach, [f32; MOST_CASCADES]),
    texels: u32,
    cascades: &mut Vec<Cascade>,
) {
    if scene.is_empty() {
        return;
    }
    let space = LightSpace::new(to_light, camera.precise_eye());
    let (scene, light_from_world) = (relative(scene, space.origin).expanded(scene.radius() * 1e-4), &space.rotation());
    let turn = Mat4::from_mat3(Mat3::from_mat4(camera.world_from_view));
    let camera = &Viewpoint::new(turn, camera.clip_from_view, camera.near, camera.far);
    let seen = SeenPart { camera, view_from_clip: camera.clip_from_view.inverse(), scene };
    // Unlike the depth of what is seen, this does not change as the camera turns.
    let farthest = round_up((scene.center().abs() + scene.half_extents()).length()).min(camera.far);
    let depths = seen.bounds(camera.near, farthest, &Affine3A::from_mat4(camera.view_from_world));
    if depths.is_empty() {
        return;
    }
    let (nearest, deepest) = (-depths.max.z, -depths.min.z);
    let reach = match reach {
        Reach::Exactly(metres) => metres,
        Reach::AtLeast(metres) => round_up(nearest.max(0.0) * SPLIT_RATIO).max(metres),
    };
    let reach = reach.min(farthest);
    let last_end = if reach < farthest { reach } else { f32::MAX };
    let width = |bounds: &Aabb| bounds.half_extents().xy().max_element() * 2.0;

    // A model on a turntable or a game seen from above needs one map, and gains most from a tight one.
    if camera.is_orthographic() || deepest.min(reach) <= nearest * SPLIT_RATIO {
        let receivers = seen.bounds(camera.near, reach, light_from_world);
        if !receivers.is_empty() {
            cascades.push(Cascade::round(&space, &receivers, width(&receivers), texels, last_end));
        }
        return;
    }
    let scene_width = width(&scene.transformed(light_from_world));
    let mut end = reach;
    loop {
        let split = end / splits[cascades.len()];
        // So near the camera, a cascade of its own would hold little but the viewer's hands.
        let is_first = cascades.len() + 1 == MOST_CASCADES || split <= nearest.max(camera.near * 16.0);
        let start = if is_first { camera.near } else { split * (1.0 - BLEND) };
        let receivers = seen.bounds(start, end, light_from_world);
        if !receivers.is_empty() {
            let (width, end) = (seen.diameter(start, end).min(scene_width), if end == reach { last_end } else { end });
            cascades.insert(0, Cascade::round(&space, &receivers, width, texels, end));
        }
        if is_first {
            return;
        }
        end = split;
    }
}

/// Up to the next of 1, 1.5, 2, 3, 4, 6 and so on, which floats hold exactly.
fn round_up(value: f32) -> f32 {
    const BELOW_FIRST_FRACTION_BIT: u32 = (1 << 22) - 1;
    f32::from_bits((value.to_bits() + BELOW_FIRST_FRACTION_BIT) & !BELOW_FIRST_FRACTION_BIT)
}

/// The part of the scene's box that a camera sees. The world's origin is moved to its eye.
struct SeenPart<'a> {
    camera: &'a Viewpoint,
    view_from_clip: Mat4,
    scene: Aabb,
}

impl SeenPart<'_> {
    /// The world-space corners of the frustum between two depths. Bits 0, 1 and 2 of an index pick x, y and depth.
    fn corners(&self, start: f32, end: f32) -> [Vec3; 8] {
        std::array::from_fn(|index| {
            let side = Vec2::new((index & 1) as f32, (index >> 1 & 1) as f32) * 2.0 - 1.0;
            let (on_near_plane, depth) =
                (self.view_from_clip.project_point3(side.extend(1.0)), [start, end][index >> 2]);
            let spread = if self.camera.is_orthographic() { 1.0 } else { depth / -on_near_plane.z };
            self.camera.world_from_view.transform_point3((on_near_plane.xy() * spread).extend(-depth))
        })
    }

    /// The most that the frustum between two depths spans in any direction.
    fn diameter(&self, start: f32, end: f32) -> f32 {
        let corners = self.corners(start, end);
        (0..4)
            .map(|at| corners[7 - at].distance(corners[at]).max(corners[7 - at].distance(corners[4 + at])))
            .fold(0.0, f32::max)
    }

    /// The box, in another space, round what is seen between two depths. Every corner of two convex solids' overlap
    /// ends an edge of one that has been clipped to the other.
    fn bounds(&self, start: f32, end: f32, space_from_world: &Affine3A) -> Aabb {
        let clip = self.camera.clip_from_world();
        let [x, y, w] = [0, 1, 3].map(|row| clip.row(row));
        let depth = -self.camera.view_from_world.row(2);
        let slice = [w + x, w - x, w + y, w - y, depth - Vec4::W * start, Vec4::W * end - depth];
        let Aabb { min, max } = self.scene;
        let box_corners = std::array::from_fn(|index| {
            Vec3::select(glam::BVec3::new(index & 1 != 0, index & 2 != 0, index & 4 != 0), max, min)
        });
        let box_planes = Frustum::from_aabb(&self.scene);
        let points =
            clipped_edges(self.corners(start, end), box_planes.planes()).chain(clipped_edges(box_corners, &slice));
        Aabb::from_points(points.filter(|_| start < end).map(|point| space_from_world.transform_point3(point)))
    }
}

/// The ends of what is left of a hexahedron's twelve edges inside some planes.
fn clipped_edges(corners: [Vec3; 8], planes: &[Vec4]) -> impl Iterator<Item = Vec3> {
    let edges = (0..8)
        .flat_map(|from| [1, 2, 4].into_iter().filter(move |bit| from & bit == 0).map(move |bit| (from, from | bit)));
    let clipped = edges.filter_map(move |(from, to)| {
        let (from, to) = (corners[from], corners[to]);
        let (mut enter, mut leave) = (0.0_f32, 1.0_f32);
        for plane in planes {
            let (first, second) = (plane.dot(from.extend(1.0)), plane.dot(to.extend(1.0)));
            match (first < 0.0, second < 0.0) {
                (true, true) => return None,
                (true, false) => enter = enter.max(first / (first - second)),
                (false, true) => leave = leave.min(first / (first - second)),
                (false, false) => {}
            }
        }
        (enter <= leave).then(|| [from.lerp(to, enter), from.lerp(to, leave)])
    });
    clipped.flatten()
}

#[cfg(test)]
mod tests {
    use glam::Quat;

    use super::*;

    fn camera(eye: Vec3, yaw: f32, pitch: f32) -> Viewpoint {
        let (near, focal) = (0.1, 1.7);
        let lens = Mat4::from_cols(Vec4::X * focal / 1.78, Vec4::Y * focal, Vec4::NEG_W, Vec4::Z * near);
        let placed = Mat4::from_rotation_translation(Quat::from_rotation_y(yaw) * Quat::from_rotation_x(pitch), eye);
        Viewpoint::new(placed, lens, near, f32::INFINITY)
    }

    const FIELD: Aabb = Aabb::new(Vec3::new(-500.0, 0.0, -500.0), Vec3::new(500.0, 4.0, 500.0));

    fn fitted(camera: &Viewpoint) -> Vec<Cascade> {
        let mut cascades = Vec::new();
        fit(
            camera,
            &FIELD,
            Vec3::new(0.4, 0.7, 0.3).normalize(),
            (Reach::AtLeast(256.0), EVEN_SPLITS),
            2048,
            &mut cascades,
        );
        cascades
    }

    #[test]
    fn every_point_that_is_seen_lies_in_the_cascade_for_its_depth() {
        let (mut random, mut checked) = (fastrand::Rng::with_seed(3), 0);
        for _ in 0..200 {
            let eye = Vec3::new(
                random.f32() * 900.0 - 450.0,
                random.f32().powi(3) * 80.0 + 1.0,
                random.f32() * 900.0 - 450.0,
            );
            let view = camera(eye, random.f32() * 6.3, random.f32() * -1.5);
            let cascades = fitted(&view);
            for _ in 0..100 {
                let offset = Vec3::new(random.f32() - 0.5, 0.0, random.f32() - 0.5) * random.f32().powi(2) * 400.0;
                let point = (eye + offset).with_y(random.f32() * 4.0);
                let depth = (point - eye).dot(view.forward());
                if view.frustum().contains(point) && FIELD.contains(point) && depth < 256.0 {
                    let cascade = cascades.iter().find(|cascade| depth < cascade.end).unwrap();
                    assert!(cascade.view.volume().contains(cascade.view.space.point(point.as_dvec3())));
                    checked += 1;
                }
            }
        }
        assert!(checked > 1000);
    }

    #[test]
    fn turning_keeps_each_cascades_size_and_its_texel_grid() {
        let sides = (0..30).map(|step| {
            let cascades = fitted(&camera(Vec3::new(3.3, 1.7, 8.1), step as f32 * 0.21, -0.1));
            for Cascade { view, .. } in &cascades {
                let texels = view.space.point(glam::DVec3::ZERO).xy() / view.size.x * 2048.0;
                assert!(texels.abs_diff_eq(texels.round(), 1e-3));
            }
            cascades.iter().map(|cascade| cascade.view.size.x).collect::<Vec<_>>()
        });
        let sides: Vec<_> = sides.collect();
        assert!(sides[0].len() == MOST_CASCADES && sides.iter().all(|others| *others == sides[0]), "{sides:?}");
    }

    #[test]
    fn a_view_from_above_gets_one_cascade_and_a_view_of_the_sky_none() {
        assert_eq!([-1.1, 1.1].map(|pitch| fitted(&camera(Vec3::Y * 40.0, 0.0, pitch)).len()), [1, 0]);
    }
}
