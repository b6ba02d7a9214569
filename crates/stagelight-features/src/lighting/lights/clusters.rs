//! A view's lights as shaders read them: their rows, and the masks that the CPU makes. See `light_grid.wesl`.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, UVec2, UVec4, Vec2, Vec3, Vec4, Vec4Swizzles};
use stagelight_core::{Frame, Registry, SharedId, Table};
use stagelight_scene::Aabb;

use super::selection::VisibleLights;
use crate::common::anchor::anchor;
use crate::shadows::local::VisibleLight;

const SLABS: usize = 64;
const GROUP: usize = 128;
const TILE_PIXELS: u32 = 16;

#[repr(C)]
#[derive(Clone, Copy, Default, Pod, Zeroable)]
pub(super) struct Grid {
    slices: Vec4,
    slabs: Vec4,
    tile_extent: Vec2,
    pub tiles: UVec2,
    pub groups: u32,
    count: u32,
    pub culls: u32,
    pub jobs: u32,
    thinnest: u32,
    pub near: f32,
    padding: [u32; 2],
}

#[repr(C)]
#[derive(Clone, Copy, PartialEq, Pod, Zeroable)]
struct Row {
    place: Vec4,
    color: Vec3,
    block: u32,
    axis: Vec4,
    lens: Vec4,
    bounds: Vec4,
}

impl Row {
    fn new(VisibleLight { source, open, shadow, .. }: &VisibleLight, anchor: DVec3) -> Self {
        let [zoom, depth_scale] = shadow.map_or([0.0; 2], |shadow| shadow.lens.for_shader());
        let depth_scale = source.horde3d_bias.filter(|_| !source.is_directional()).map_or(depth_scale, |bias| -bias);
        let origin = shadow.map_or(source.position, |shadow| shadow.lens.origin);
        Self {
            place: (origin - anchor).as_vec3().extend(source.range.powi(-2).min(f32::MAX)),
            color: source.color,
            block: shadow.map_or(0, |shadow| shadow.block.bits()),
            axis: source.axis.extend(source.cone[1]),
            lens: Vec4::new(source.cone[0], zoom, depth_scale, (source.id.index() * 2 + usize::from(*open)) as f32),
            bounds: (source.center - anchor).as_vec3().extend(if source.is_directional() {
                0.0
            } else {
                source.radius
            }),
        }
    }
}

pub(super) struct Clusters {
    pub grid: Grid,
    masks_id: SharedId,
    grid_id: SharedId,
    rows_id: SharedId,
    rows: Vec<Row>,
    uploaded: Vec<Row>,
    masks: Vec<UVec4>,
    /// Of the rows and the masks.
    tables: [Table; 2],
}

impl Default for Clusters {
    fn default() -> Self {
        let (grid, masks_id, grid_id, rows_id, rows, uploaded, masks) = Default::default();
        Self {
            grid,
            masks_id,
            grid_id,
            rows_id,
            rows,
            uploaded,
            masks,
            tables: [Table::in_texture("lights"), Table::new("light masks")],
        }
    }
}

impl Clusters {
    pub fn register(&mut self, registry: &mut Registry<'_>) {
        [self.grid_id, self.rows_id, self.masks_id] =
            ["light_grid", "light_rows", "light_masks"].map(|name| registry.shared(name));
    }

    pub fn forget_gpu(&mut self) {
        self.tables = Self::default().tables;
    }

    /// `tiled` is the size in pixels that the GPU will divide into tiles, if it will.
    pub fn arrange(&mut self, frame: &mut Frame, selection: &VisibleLights, tiled: Option<[u32; 2]>) {
        let anchor = anchor(frame);
        let ((planes, thinnest), pixels) = (planes(frame, selection, anchor), UVec2::from(tiled.unwrap_or_default()));
        let groups = selection.count.div_ceil(GROUP).max(1);
        self.rows.clear();
        self.rows.extend(selection.kept().map(|seen| Row::new(seen, anchor)));
        self.grid = Grid {
            slices: planes[2],
            slabs: Vec4::new(planes[0].xyz().element_sum(), planes[1].xyz().element_sum(), planes[0].w, planes[1].w),
            thinnest: thinnest as u32,
            tile_extent: pixels.as_vec2() / TILE_PIXELS as f32,
            tiles: pixels.map(|side| side.div_ceil(TILE_PIXELS)),
            groups: groups as u32,
            count: selection.count as u32,
            ..Grid::default()
        };
        // The GPU fills the rest: two masks and a row of depths for each tile.
        let rows = 3 * SLABS * groups + self.grid.tiles.element_product() as usize * (2 * groups + 1);
        self.masks.resize(self.masks.len().max(rows), UVec4::ZERO);
        self.masks[..3 * SLABS * groups].fill(UVec4::ZERO);
        for (axis, plane) in planes.into_iter().enumerate() {
            let masks = &mut self.masks[axis * SLABS * groups..][..SLABS * groups];
            let (scale, is_slices) = (plane.truncate().length() * 1.001, axis == 2);
            let slab = |at: f32| ((if is_slices { at.max(0.0).sqrt() } else { at }) as usize).min(SLABS - 1);
            for (index, VisibleLight { source, .. }) in selection.kept().enumerate() {
                let (middle, reach) =
                    (plane.dot((source.center - anchor).as_vec3().extend(1.0)), source.radius * scale);
                for slab in slab(middle - reach)..=slab(middle + reach) {
                    masks[slab * groups + index / GROUP][index % GROUP / 32] |= 1 << (index % 32);
                }
            }
        }
    }

    pub fn upload(&mut self, frame: &mut Frame) {
        let [rows, masks] = &mut self.tables;
        // Most frames have the last one's lights.
        if rows.resource().is_none() || self.rows != self.uploaded {
            rows.upload(&frame.gpu, &self.rows);
            self.uploaded.clone_from(&self.rows);
        }
        masks.upload_changed(&frame.gpu, &self.masks, std::iter::once(0..3 * SLABS * self.grid.groups as usize));
        frame.share(self.rows_id, rows.resource());
        frame.share(self.masks_id, masks.resource());
        frame.write_uniform(self.grid_id, &self.grid);
    }
}

/// Slabs along the two axes of the world that the lights are most spread over, and slices of the camera's depth.
/// The number is the axis that is left out.
fn planes(frame: &Frame, selection: &VisibleLights, anchor: DVec3) -> ([Vec4; 3], usize) {
    let (eye, forward) = ((frame.camera.precise_eye() - anchor).as_vec3(), frame.camera.forward());
    let (mut region, mut depths) = (Aabb::EMPTY, [f32::INFINITY, f32::NEG_INFINITY]);
    let sources = selection.kept().map(|seen| &seen.source).filter(|source| !source.is_directional());
    // A light that reaches much farther than most does not stretch the slabs: the outer ones hold all that is beyond.
    let usual = sources.clone().count() as f32 / sources.clone().map(|source| source.radius.recip()).sum::<f32>();
    for source in sources {
        let center = (source.center - anchor).as_vec3();
        let (reach, depth) = (source.radius.min(2.0 * usual), forward.dot(center - eye));
        region = region.union(&Aabb::new(center - reach, center + reach));
        depths = [depths[0].min(depth - reach), depths[1].max(depth + reach)];
    }
    if region.is_empty() {
        return ([Vec4::Z, Vec4::X, forward.extend(0.0)], 1);
    }
    let plane = |normal: Vec3, start: f32, length: f32, steps: usize| {
        normal.extend(-start) * (steps as f32 / length.max(1e-15))
    };
    let size = region.max - region.min;
    let slabs = |axis: usize| plane(Vec3::AXES[axis], region.min[axis], size[axis], SLABS);
    // Lights that are spread alike every way are most often over a floor.
    let thinnest = (size * Vec3::new(1.0, 0.99, 1.0)).min_position();
    let first = depths[0].max(frame.camera.near);
    let slices = plane(forward, forward.dot(eye) + first, depths[1].min(frame.camera.far) - first, SLABS * SLABS);
    ([slabs((thinnest + 1) % 3), slabs((thinnest + 2) % 3), slices], thinnest)
}
