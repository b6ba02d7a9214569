//! How a light sees its casters. `light_shadows.wesl` reads what these views draw.

use glam::{Mat4, Vec3, Vec4};
use stagelight_core::{Frame, Viewpoint};
use stagelight_scene::render::CullQuery;
use stagelight_scene::{Aabb, Frustum};

use super::atlas::Block;
use crate::lighting::lights::sources::Source;

/// Metres from a light to its near plane.
const NEAR: f32 = 0.02;
/// Texels round each face that lie outside its field of view.
const BORDER: f32 = 2.0;
/// The most texels by which a lookup is lifted off its surface.
const MOST_LIFT: f32 = 2.0;
/// A cone wider than this cosine is drawn as a cube, since one face would waste its texels at the rim.
const WIDEST_CONE: f32 = 0.49;
/// Metres round the camera's focus that a directional shadow covers at least, if the scene is as large.
const DIRECTIONAL_REACH: f32 = 32.0;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
enum Shape {
    /// Six faces.
    #[default]
    Cube,
    /// One face. `zoom` is 1 / the tangent of half its angle.
    Cone { axis: Vec3, zoom: f32 },
    /// One face with parallel rays. `zoom` is 1 / half its width.
    Slab { axis: Vec3, zoom: f32, depth: f32 },
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(in crate::lighting::lights) struct Lens {
    pub origin: Vec3,
    shape: Shape,
}

impl Lens {
    pub fn new(source: &Source, frame: &Frame) -> Self {
        if source.is_directional() {
            return Self::directional(source.axis, &frame.camera, frame.scene.bounds());
        }
        let zoom = source.cosine / (1.0 - source.cosine.powi(2)).max(1e-6).sqrt();
        let shape = if source.cosine > WIDEST_CONE { Shape::Cone { axis: source.axis, zoom } } else { Shape::Cube };
        Self { origin: source.position, shape }
    }

    /// Covers the scene, or the part of it before the camera. Every measure moves in steps, so that the shadow keeps.
    fn directional(axis: Vec3, camera: &Viewpoint, scene: Aabb) -> Self {
        let scene = if scene.is_empty() { Aabb::new(Vec3::NEG_ONE, Vec3::ONE) } else { scene };
        let nearest = |point: Vec3| point.max(scene.min).min(scene.max);
        let gap = camera.eye().distance(nearest(camera.eye()));
        let reach = DIRECTIONAL_REACH.max(gap);
        let ahead = nearest(camera.eye() + camera.forward() * (gap + reach * 0.7));
        let (focus, reach) = if scene.radius() <= reach { (scene.center(), scene.radius()) } else { (ahead, reach) };
        let stepped = |length: f32| (((length.max(1e-3) * 1.1).log2() * 4.0).ceil() / 4.0).exp2();
        let (half_width, half_depth) = (stepped(reach), stepped(scene.radius()));
        let snapped =
            |point: Vec3, along: Vec3, size: f32| along * ((point.dot(along) / size * 8.0).round() * size / 8.0);
        let (right, up) = basis(axis);
        let center = snapped(focus, right, half_width)
            + snapped(focus, up, half_width)
            + snapped(scene.center(), axis, half_depth);
        let shape = Shape::Slab { axis, zoom: half_width.recip(), depth: half_depth * 2.0 };
        Self { origin: center - axis * half_depth, shape }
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
        if self.shape == Shape::Cube { 6 } else { 1 }
    }

    /// A face's left, top and side in texels.
    pub fn square(&self, block: Block, face: usize) -> [u32; 3] {
        let [x, y] = block.corner();
        let side = if self.shape == Shape::Cube { block.size } else { block.size * 2 };
        [(x + face as u32 % 3) * block.size, (y + face as u32 / 3) * block.size, side]
    }

    pub fn viewpoint(&self, block: Block, face: usize) -> Viewpoint {
        let (right, up, zoom) = match self.shape {
            Shape::Cube => {
                let sign = if face < 3 { -1.0 } else { 1.0 };
                (Vec3::AXES[(face + 1) % 3] * sign, Vec3::AXES[(face + 2) % 3], 1.0)
            }
            Shape::Cone { axis, zoom } | Shape::Slab { axis, zoom, .. } => (basis(axis).0, basis(axis).1, zoom),
        };
        let [right, up, back] = [right, up, right.cross(up)].map(|axis| axis.extend(0.0));
        let world_from_view = Mat4::from_cols(right, up, back, self.origin.extend(1.0));
        let zoom = zoom * (1.0 - 2.0 * BORDER / self.square(block, face)[2] as f32);
        let lens = |z: Vec4, w: Vec4| Mat4::from_cols(Vec4::X * zoom, Vec4::Y * zoom, z, w);
        match self.shape {
            Shape::Slab { depth, .. } => {
                Viewpoint::new(world_from_view, lens(Vec4::Z / depth, Vec4::Z + Vec4::W), 0.0, depth)
            }
            _ => Viewpoint::new(world_from_view, lens(Vec4::NEG_W, Vec4::Z * NEAR), NEAR, f32::INFINITY),
        }
    }

    /// Finds the casters of every face.
    pub fn query(&self, block: Block, range: f32, layers: u32) -> CullQuery {
        let planes = if self.shape == Shape::Cube { Frustum::default() } else { self.viewpoint(block, 0).frustum() };
        let sphere = range.is_finite().then_some((self.origin, range));
        CullQuery { sphere, layers, casters_only: true, ..CullQuery::new(planes) }
    }

    /// A bit for each face that shows part of a box that the query found.
    pub fn faces_showing(&self, block: Block, bounds: &Aabb) -> u8 {
        if self.shape != Shape::Cube {
            return 1;
        }
        let (low, high) = (bounds.min - self.origin, bounds.max - self.origin);
        let least = low.max(-high).max(Vec3::ZERO) * (1.0 - 2.0 * BORDER / block.size as f32);
        let across = Vec3::new(least.y.max(least.z), least.z.max(least.x), least.x.max(least.y));
        (high.cmpge(across).bitmask() | (-low).cmpge(across).bitmask() << 3) as u8
    }

    /// A bit for each face that a point in `frustum` may look up. Meshes may stray by `strays` metres.
    pub fn faces_within(&self, block: Block, range: f32, frustum: &Frustum, strays: f32) -> u8 {
        if self.shape != Shape::Cube {
            return 1;
        }
        let slack = (range + strays) * MOST_LIFT / (block.size as f32 / 2.0 - BORDER) + strays;
        frustum.planes().iter().fold(0b11_1111, |faces, plane| {
            let (normal, apex) = (plane.truncate(), plane.dot(self.origin.extend(1.0)) + slack);
            let across = Vec3::splat(normal.abs().element_sum()) - normal.abs();
            let reaching = |ahead: Vec3| ((ahead + across).max(Vec3::ZERO) * (range + slack)).cmpge(Vec3::splat(-apex));
            faces & (reaching(normal).bitmask() | reaching(-normal).bitmask() << 3) as u8
        })
    }
}

/// Right and up, for a view along `axis`.
fn basis(axis: Vec3) -> (Vec3, Vec3) {
    let right = if axis.y.abs() > 0.9 { Vec3::new(0.0, axis.z, -axis.y) } else { Vec3::new(-axis.z, 0.0, axis.x) };
    (right.normalize(), right.normalize().cross(axis))
}
