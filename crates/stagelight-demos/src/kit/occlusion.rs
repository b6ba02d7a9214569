//! Shade in a shape's crevices, baked into its vertex colours.

use stagelight::glam::{IVec3, Vec3};

use super::Shape;

const RAYS: usize = 14;
/// Voxels that a ray crosses.
const STEPS: usize = 7;
/// The most voxels along a side.
const MAX_SIDE: f32 = 256.0;

/// Which cubes of space a shape's surface passes through.
struct Voxels {
    origin: Vec3,
    /// Metres along a voxel's edge.
    edge: f32,
    size: IVec3,
    filled: Vec<bool>,
}

impl Voxels {
    fn new(shape: &Shape, edge: f32) -> Self {
        let (origin, high) = shape.bounds();
        let edge = edge.max((high - origin).max_element() / MAX_SIDE);
        let size = ((high - origin) / edge).as_ivec3() + 1;
        let mut voxels = Self { origin, edge, size, filled: vec![false; size.element_product() as usize] };
        for triangle in &shape.triangles {
            let [a, b, c] = triangle.map(|index| shape.vertices[index as usize].position);
            let [across, along] = [b, c].map(|corner| (corner.distance(a) / edge * 1.5) as usize + 1);
            for u in (0..=across).map(|step| step as f32 / across as f32) {
                for v in (0..=along).map(|step| step as f32 / along as f32).take_while(|v| u + v <= 1.001) {
                    if let Some(index) = voxels.index(a + (b - a) * u + (c - a) * v) {
                        voxels.filled[index] = true;
                    }
                }
            }
        }
        voxels
    }

    #[inline]
    fn index(&self, point: Vec3) -> Option<usize> {
        let place = (point - self.origin) / self.edge;
        let cube = place.as_ivec3();
        let within = place.min_element() >= 0.0 && cube.cmplt(self.size).all();
        within.then(|| ((cube.z * self.size.y + cube.y) * self.size.x + cube.x) as usize)
    }
}

impl Shape {
    /// Multiplies each vertex by `shade`, as far as the shape itself or the ground at y = 0 hems it in within `reach`.
    pub fn occluded(self, reach: f32, shade: Vec3) -> Self {
        if self.triangles.is_empty() {
            return self;
        }
        let voxels = Voxels::new(&self, reach / STEPS as f32);
        // A golden spiral over the hemisphere, denser towards the normal.
        let rays: [Vec3; RAYS] = std::array::from_fn(|index| {
            let spread = ((index as f32 + 0.5) / RAYS as f32 * 0.85).sqrt();
            let (sin, cos) = (index as f32 * 2.4).sin_cos();
            Vec3::new(cos * spread, sin * spread, (1.0 - spread * spread).sqrt())
        });
        let solid = |point: Vec3| point.y < 0.0 || voxels.index(point).is_some_and(|index| voxels.filled[index]);
        self.each(|vertex| {
            let (across, along) = vertex.normal.any_orthonormal_pair();
            // Clear of the voxel that the vertex's own surface fills.
            let start = vertex.position + vertex.normal * voxels.edge * 1.3;
            let blocked = |ray: &Vec3| {
                let step = (across * ray.x + along * ray.y + vertex.normal * ray.z) * voxels.edge;
                let hit = (1..=STEPS).find(|&count| solid(start + step * count as f32));
                hit.map_or(0.0, |count| 1.0 - 0.6 * (count - 1) as f32 / STEPS as f32)
            };
            vertex.color *= Vec3::ONE.lerp(shade, rays.iter().map(blocked).sum::<f32>() / RAYS as f32);
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_face_under_a_roof_is_dark_and_the_roof_is_not() {
        let floor = Shape::panel(0.2, 0.2).pitch(-90.0).at(0.0, 2.0, 0.0);
        let roof = Shape::panel(4.0, 4.0).pitch(-90.0).at(0.0, 2.3, 0.0);
        let shaded = (floor + roof).occluded(0.7, Vec3::ZERO);
        assert!(shaded.vertices[..4].iter().all(|vertex| vertex.color.x < 0.3));
        assert!(shaded.vertices[4..].iter().all(|vertex| vertex.color == Vec3::ONE));
    }
}
