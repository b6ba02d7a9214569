//! The distance to the nearest shore, from wherever the scenery's triangles cross the water's level.

use std::sync::Arc;

use glam::{Affine3A, UVec2, Vec2, Vec3};
use stagelight_assets::fingerprint;
use stagelight_assets::paced::pause;
use stagelight_assets::{MeshData, Topology};
use stagelight_core::{Frame, Task};
use stagelight_scene::render::{Change, CullQuery, Motion, Visible};
use stagelight_scene::{Aabb, Frustum};

use super::WaterBody;
use crate::common::area::Area;
use crate::common::roles::{Role, Roles};

/// The distance that a texel of 255 stands for, as in `water.wesl`.
const FARTHEST: f32 = 2.5;
const TEXELS_PER_METRE: f32 = 10.0;
const MOST_TEXELS: u32 = 1024;

pub(super) struct ShoreMap {
    pub area: Area,
    pub size: [u32; 2],
    pub texels: Vec<u8>,
}

/// Makes the map again, in the background, when what stands in the water has changed.
#[derive(Default)]
pub(super) struct Shores {
    sheets: Vec<Aabb>,
    /// What crosses any of them.
    objects: Vec<Visible>,
    found: Vec<Visible>,
    /// Of those, when the last map was begun.
    signature: Option<u64>,
    is_stale: bool,
    making: Option<Task<ShoreMap>>,
}

impl Shores {
    /// A new map, if one has just been finished.
    pub fn update(&mut self, frame: &mut Frame, bodies: &[WaterBody]) -> Option<ShoreMap> {
        let sheets = bodies.iter().map(|WaterBody { area, level, .. }| {
            Aabb::from_points([area.min, area.max].map(|corner| Vec3::new(corner.x, *level, corner.y)))
        });
        let is_new = !sheets.clone().eq(self.sheets.iter().copied());
        if is_new {
            *self = Self { sheets: sheets.collect(), is_stale: true, ..Self::default() };
        }
        if bodies.is_empty() {
            return None;
        }
        Roles::refresh(frame);
        let (scene, changes) = (&frame.scene, &frame.changes);
        let is_wet = |bounds: &Aabb| self.sheets.iter().any(|sheet| sheet.intersects(bounds));
        let was_wet = |object: u32| self.objects.binary_search_by_key(&object, |known| known.object).is_ok();
        let arrives = |object: u32| is_wet(&scene.object_bounds(object)) && !scene.object_info(object).moving;
        let mut changed =
            changes.objects.iter().map(|(id, _)| id.index() as u32).chain(changes.object_rows.iter().copied());
        let uses = |mesh| {
            self.objects.iter().any(|it| {
                scene.batches().get(it.batch as usize).copied().flatten().is_none_or(|batch| batch.mesh == mesh)
            })
        };
        if changes.meshes.iter().any(|(mesh, change)| *change <= Change::Replaced && uses(*mesh)) {
            (self.is_stale, self.signature) = (true, None);
        } else {
            self.is_stale = self.is_stale || changed.any(|object| was_wet(object) || arrives(object));
        }
        let waits = is_new || frame.waits_for_loads() || frame.converges();
        if self.is_stale && (waits || self.making.is_none()) {
            self.begin(frame);
        }
        let map = self.making.as_mut()?.take(waits)?;
        self.making = None;
        map.ok()
    }

    fn begin(&mut self, frame: &Frame) {
        let (scene, roles) = (&frame.scene, Roles::get(frame));
        self.is_stale = false;
        self.objects.clear();
        for sheet in &self.sheets {
            scene.cull(
                &CullQuery { motion: Motion::StaticOnly, ..CullQuery::new(Frustum::from_aabb(sheet)) },
                &mut self.found,
            );
            self.objects.extend(self.found.iter().filter(|found| roles.of(found.object) != Role::Unit));
        }
        self.objects.sort_unstable_by_key(|found| found.object);
        self.objects.dedup();
        let signature = self.objects.iter().fold(0, |signature: u64, found| {
            let placement: &[u32] = bytemuck::cast_slice(&scene.object_rows()[found.object as usize].world_from_mesh);
            fingerprint((signature, scene.object_info(found.object).mesh, placement))
        });
        if self.signature.replace(signature) == Some(signature) {
            return;
        }
        let infos = self.objects.iter().map(|found| scene.object_info(found.object));
        let placed =
            infos.filter_map(|info| Some((scene.shared_mesh(info.mesh).ok()?, scene.world_transform(info.node).ok()?)));
        let (scenery, sheets) = (placed.collect::<Vec<_>>(), self.sheets.clone());
        self.making = Some(Task::spawn(async move || find(&scenery, &sheets).await));
    }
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
async fn find(scenery: &[(Arc<MeshData>, Affine3A)], sheets: &[Aabb]) -> ShoreMap {
    let area = Area::under(&sheets.iter().fold(Aabb::EMPTY, |all, sheet| all.union(sheet)));
    let size = UVec2::from(area.texels(TEXELS_PER_METRE, MOST_TEXELS));
    let mut nearest = Nearest { size, points: vec![Vec2::splat(1e9); size.element_product() as usize] };
    for (mesh, world) in scenery.iter().filter(|(mesh, _)| mesh.topology == Topology::Triangles) {
        pause().await;
        let positions: Vec<Vec3> = mesh.positions.iter().map(|point| world.transform_point3(*point)).collect();
        let bounds = Aabb::from_points(positions.iter().copied());
        for sheet in sheets.iter().filter(|sheet| sheet.intersects(&bounds)) {
            for triangle in mesh.indices.as_chunks::<3>().0 {
                let found = crossing(triangle.map(|index| positions[index as usize]), sheet.min.y);
                if let Some((from, to)) = found
                    && Aabb::from_points([from, to]).expanded(0.01).intersects(sheet)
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
    ShoreMap { area, size: size.into(), texels: texels.collect() }
}
