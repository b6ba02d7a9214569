//! How a light sees its casters. `light_shadows.wesl` reads what these views draw.

use glam::{DMat3, DVec3, Mat3, Mat4, Vec3, Vec4};
use stagelight_core::{Frame, Viewpoint};
use stagelight_scene::render::{CullQuery, Visible};
use stagelight_scene::{Aabb, Frustum};

use super::atlas::Block;
use crate::common::anchor::{relative, rounding_error};
use crate::common::local_lights::LocalLight;
use crate::shadows::casters;
use crate::shadows::directional::light_view::LightSpace;

/// Texels round each face that lie outside its field of view.
const BORDER: f32 = 2.0;
/// The most texels by which a lookup is lifted off its surface.
const MOST_LIFT: f32 = 2.0;
/// A cone wider than this cosine is drawn as a cube, since one face would waste its texels at the rim.
const WIDEST_CONE: f32 = 0.49;
/// How many times as wide a directional light's second face is as its first.
const FAR_FACE: f32 = 8.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Shape {
    /// Six faces.
    #[default]
    Cube,
    /// One face. `zoom` is 1 / the tangent of half its angle.
    Cone { axis: Vec3, zoom: f32 },
    /// Two faces with parallel rays, round one axis. `zoom` is 1 / half the width of the first.
    Slab { axis: Vec3, zoom: f32, depth: f32 },
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct ShadowCamera {
    pub origin: DVec3,
    /// Metres to the near plane, unless rays are parallel.
    near: f32,
    shape: Shape,
}

impl ShadowCamera {
    pub fn new(source: &LocalLight, frame: &Frame, near: f32, scratch: &mut Vec<Visible>) -> Self {
        if source.is_directional() {
            return Self::directional(source.axis, frame, scratch);
        }
        let zoom = source.cosine / (1.0 - source.cosine.powi(2)).max(1e-6).sqrt();
        let shape = if source.cosine > WIDEST_CONE { Shape::Cone { axis: source.axis, zoom } } else { Shape::Cube };
        Self { origin: source.position, near, shape }
    }

    /// Covers the scene, or the part of it before the camera. Every measure moves in steps, so that the shadow keeps.
    fn directional(axis: Vec3, frame: &Frame, scratch: &mut Vec<Visible>) -> Self {
        let (space, world) =
            (LightSpace { axes: basis(axis), origin: frame.camera.precise_eye() }, casters::world_bounds(frame));
        let scene = if world.is_empty() { Aabb::new(Vec3::NEG_ONE, Vec3::ONE) } else { relative(&world, space.origin) };
        let nearest = |point: Vec3| point.max(scene.min).min(scene.max);
        let gap = nearest(Vec3::ZERO).length();
        let reach = (casters::shadow_reach(frame, scratch) / FAR_FACE).max(gap);
        let ahead = nearest(frame.camera.forward() * (gap + reach * 0.7));
        let (focus, reach) = if scene.radius() <= reach { (scene.center(), scene.radius()) } else { (ahead, reach) };
        let stepped = |length: f32| (((length.max(1e-15) * 1.1).log2() * 4.0).ceil() / 4.0).exp2();
        let half = Vec3::new(reach, reach, scene.radius()).map(stepped);
        let [focus, middle] = [focus, scene.center()].map(|point| space.rotation().transform_vector3(point));
        let top = space.view(focus.with_z(middle.z + half.z), half).snapped(half / 8.0);
        Self {
            origin: top.space.origin,
            near: 0.0,
            shape: Shape::Slab { axis, zoom: half.x.recip(), depth: half.z * 2.0 },
        }
    }

    /// The zoom of a single face, and 1 / its depth if its rays are parallel.
    pub fn for_shader(&self) -> [f32; 2] {
        match self.shape {
            Shape::Cube => [0.0; 2],
            Shape::Cone { zoom, .. } => [zoom, 0.0],
            Shape::Slab { zoom, depth, .. } => [zoom, depth.recip()],
        }
    }

    pub fn face_count(&self) -> usize {
        match self.shape {
            Shape::Cube => 6,
            Shape::Cone { .. } => 1,
            Shape::Slab { .. } => 2,
        }
    }

    /// A face's left, top and side in texels.
    pub fn square(&self, block: Block, face: usize) -> [u32; 3] {
        let [x, y] = block.corner();
        let cells = match (self.shape, face as u32) {
            (Shape::Cube, face) => [x + face % 3, y + face / 3, 1],
            (_, 0) => [x, y, 2],
            _ => [x + 2, y, 1],
        };
        cells.map(|cells| cells * block.size)
    }

    pub fn viewpoint(&self, block: Block, face: usize) -> Viewpoint {
        let (right, up, zoom) = match self.shape {
            Shape::Cube => {
                let sign = if face < 3 { -1.0 } else { 1.0 };
                (Vec3::AXES[(face + 1) % 3] * sign, Vec3::AXES[(face + 2) % 3], 1.0)
            }
            Shape::Cone { axis, zoom } | Shape::Slab { axis, zoom, .. } => (
                basis(axis).x_axis.as_vec3(),
                basis(axis).y_axis.as_vec3(),
                if face == 0 { zoom } else { zoom / FAR_FACE },
            ),
        };
        let turn = Mat4::from_mat3(Mat3::from_cols(right, up, right.cross(up)));
        let zoom = zoom * (1.0 - 2.0 * BORDER / self.square(block, face)[2] as f32);
        let lens = |z: Vec4, w: Vec4| Mat4::from_cols(Vec4::X * zoom, Vec4::Y * zoom, z, w);
        let view = match self.shape {
            Shape::Slab { depth, .. } => Viewpoint::new(turn, lens(Vec4::Z / depth, Vec4::Z + Vec4::W), 0.0, depth),
            _ => Viewpoint::new(turn, lens(Vec4::NEG_W, Vec4::Z * self.near), self.near, f32::INFINITY),
        };
        view.moved_to(self.origin)
    }

    /// Finds the casters of every face.
    pub fn query(&self, block: Block, range: f32, layers: u32) -> CullQuery {
        let planes = if self.shape == Shape::Cube {
            Frustum::default()
        } else {
            self.viewpoint(block, self.face_count() - 1).frustum()
        };
        let slack = rounding_error(self.origin);
        let planes = Frustum::from_planes(planes.planes().iter().map(|plane| *plane + Vec4::W * slack));
        let sphere = range.is_finite().then_some((self.origin.as_vec3(), range + slack));
        CullQuery { sphere, layers, casters_only: true, ..CullQuery::new(planes) }
    }

    /// Whether the light lies in a box. A directional one lies in none.
    pub fn is_inside(&self, bounds: &Aabb) -> bool {
        !matches!(self.shape, Shape::Slab { .. }) && bounds.contains(self.origin.as_vec3())
    }

    /// A bit for each face that shows part of a box that the query found.
    pub fn faces_showing(&self, block: Block, bounds: &Aabb) -> u8 {
        if let Shape::Slab { axis, zoom, .. } = self.shape {
            let Aabb { min, max } = LightSpace { axes: basis(axis), origin: self.origin }.bounds(bounds);
            let half = 1.0 / (zoom * (1.0 - BORDER / block.size as f32));
            return 0b10 | u8::from(min.max(-max).truncate().max_element() <= half);
        }
        if self.shape != Shape::Cube {
            return 1;
        }
        let Aabb { min: low, max: high } = relative(bounds, self.origin);
        let least = low.max(-high).max(Vec3::ZERO) * (1.0 - 2.0 * BORDER / block.size as f32);
        let across = Vec3::new(least.y.max(least.z), least.z.max(least.x), least.x.max(least.y));
        (high.cmpge(across).bitmask() | (-low).cmpge(across).bitmask() << 3) as u8
    }

    /// A bit for each face that a point in `frustum` may look up. Meshes may stray by `strays` metres.
    pub fn faces_within(&self, block: Block, range: f32, frustum: &Frustum, strays: f32) -> u8 {
        if self.shape != Shape::Cube {
            return u8::MAX;
        }
        let slack =
            (range + strays) * MOST_LIFT / (block.size as f32 / 2.0 - BORDER) + strays + rounding_error(self.origin);
        frustum.planes().iter().fold(0b11_1111, |faces, plane| {
            let (normal, apex) = (plane.truncate(), plane.dot(self.origin.as_vec3().extend(1.0)) + slack);
            let across = Vec3::splat(normal.abs().element_sum()) - normal.abs();
            let reaching = |ahead: Vec3| ((ahead + across).max(Vec3::ZERO) * (range + slack)).cmpge(Vec3::splat(-apex));
            faces & (reaching(normal).bitmask() | reaching(-normal).bitmask() << 3) as u8
        })
    }
}

/// Right, up and back, for a view along `axis`. `right_of` in `light_shadows.wesl` has the same.
fn basis(axis: Vec3) -> DMat3 {
    let ahead = axis.as_dvec3().normalize();
    let right = if axis.y.abs() > 0.9 { ahead.cross(DVec3::X) } else { ahead.cross(DVec3::Y) }.normalize();
    DMat3::from_cols(right, right.cross(ahead), -ahead)
}
