//! The distance to the nearest shore, from wherever the scenery's triangles cross the water's level.

use glam::{UVec2, Vec2, Vec3};
use stagelight_assets::Topology;
use stagelight_scene::render::Visible;
use stagelight_scene::{Aabb, Scene};

use super::WaterBody;
use crate::common::area::Area;

/// The distance that a texel of 255 stands for, as in `water.wesl`.
const FARTHEST: f32 = 2.5;
const TEXELS_PER_METRE: f32 = 10.0;
const MOST_TEXELS: u32 = 1024;

pub(super) struct Shores {
    pub area: Area,
    pub size: [u32; 2],
    pub texels: Vec<u8>,
}

/// For each texel, the nearest point of a shore that is known so far. Both are measured in texels.
struct Nearest {
    size: UVec2,
    points: Vec<Vec2>,
}

impl Nearest {
    fn offer(&mut self, texel: UVec2, point: Vec2) {
        let (held, center) = (&mut self.points[(texel.y * self.size.x + texel.x) as usize], texel.as_vec2() + 0.5);
        if point.distance_squared(center) < held.distance_squared(center) {
            *held = point;
        }
    }

    fn trace(&mut self, from: Vec2, to: Vec2) {
        // Only the part that is on the map is walked.
        let (a, b) = (-from / (to - from), (self.size.as_vec2() - from) / (to - from));
        let (enters, leaves) = (a.min(b).max_element().max(0.0), a.max(b).min_element().min(1.0));
        if enters <= leaves {
            let (from, to) = (from.lerp(to, enters), from.lerp(to, leaves));
            let steps = (from.distance(to) * 3.0).ceil().clamp(1.0, MOST_TEXELS as f32 * 5.0);
            for point in (0..=steps as u32).map(|step| from.lerp(to, step as f32 / steps)) {
                self.offer(point.as_uvec2().min(self.size - 1), point);
            }
        }
    }

    /// Hands each texel's point on to its neighbours, down the map and back up it.
    fn spread(&mut self) {
        let size = self.size.as_ivec2();
        for step in [1, -1] {
            let ordered = |at: i32, count: i32| if step > 0 { at } else { count - 1 - at };
            for texel in (0..size.y).flat_map(|y| (0..size.x).map(move |x| (x, y))) {
                let texel = glam::IVec2::new(ordered(texel.0, size.x), ordered(texel.1, size.y));
                for offset in [[-1, 0], [-1, -1], [0, -1], [1, -1]] {
                    let other = (texel + glam::IVec2::from(offset) * step).clamp(glam::IVec2::ZERO, size - 1);
                    self.offer(texel.as_uvec2(), self.points[(other.y * size.x + other.x) as usize]);
                }
            }
        }
    }
}

/// Where a triangle crosses a level.
fn crossing(corners: [Vec3; 3], level: f32) -> Option<(Vec3, Vec3)> {
    let edges = (0..3).map(|at| (corners[at], corners[(at + 1) % 3]));
    let mut points =
        edges.filter(|(a, b)| (a.y > level) != (b.y > level)).map(|(a, b)| a.lerp(b, (level - a.y) / (b.y - a.y)));
    points.next().zip(points.next())
}

/// One map covers every body.
pub(super) fn find(scene: &Scene, scenery: &[Visible], bodies: &[WaterBody]) -> Shores {
    let sheet = |body: &WaterBody| {
        Aabb::from_points([body.area.min, body.area.max].map(|corner| Vec3::new(corner.x, body.level, corner.y)))
    };
    let area = Area::under(&bodies.iter().fold(Aabb::EMPTY, |all, body| all.union(&sheet(body))));
    let size = UVec2::from(area.texels(TEXELS_PER_METRE, MOST_TEXELS));
    let mut nearest = Nearest { size, points: vec![Vec2::splat(1e9); size.element_product() as usize] };
    for visible in scenery {
        let (info, bounds) = (scene.object_info(visible.object), scene.object_bounds(visible.object));
        let touching = || bodies.iter().filter(|body| sheet(body).intersects(&bounds));
        let Some(mesh) = touching().next().and(scene.mesh(info.mesh).ok()) else { continue };
        let positions = scene.world_positions(info.id).ok().filter(|_| mesh.topology == Topology::Triangles);
        let Some(positions) = positions else { continue };
        for body in touching() {
            for triangle in mesh.indices.as_chunks::<3>().0 {
                let found = crossing(triangle.map(|index| positions[index as usize]), body.level);
                if let Some((from, to)) = found
                    && Aabb::from_points([from, to]).expanded(0.01).intersects(&sheet(body))
                {
                    nearest.trace(area.uv(from) * size.as_vec2(), area.uv(to) * size.as_vec2());
                }
            }
        }
    }
    nearest.spread();
    let centers = (0..size.y).flat_map(|y| (0..size.x).map(move |x| UVec2::new(x, y).as_vec2() + 0.5));
    let scale = area.size() / size.as_vec2() * (255.0 / FARTHEST);
    let texels = centers.zip(&nearest.points).map(|(center, point)| (((center - point) * scale).length() + 0.5) as u8);
    Shores { area, size: size.into(), texels: texels.collect() }
}
