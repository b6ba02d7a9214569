//! Which patches a tile is drawn with, after Strugar, "Continuous Distance-Dependent Level of Detail".
//!
//! A patch's vertices slide to its parent's surface as their distance nears its level's range, and a patch is split
//! while it lies within its children's. So neighbours meet, and a split moves no vertex.

use glam::{Affine3A, UVec2, Vec2, Vec3, Vec3Swizzles};

use super::tile::Tile;

/// Cells along a patch's side.
pub(super) const CELLS: u32 = 32;
/// A level's range in its own cells, which the shader has too. Sliding starts at 0.85 of a range, and must not reach a
/// patch that has just been split: that takes 2.83 / (2 * 0.85 - 1) times its children's side.
const RANGE: f32 = 4.1 * CELLS as f32;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Patch {
    /// Its least corner in the tile's grid.
    pub corner: UVec2,
    /// The tile's cells in one of its own: a power of two.
    pub step: u32,
}

impl Patch {
    /// Its greatest corner.
    pub fn end(self, tile: &Tile) -> UVec2 {
        (self.corner + CELLS * self.step).min(tile.map.cells())
    }
}

/// Adds the patches for these viewers, each of which has its height above all the ground in y. `world` is what
/// the tile's parent does to it.
pub(super) fn select(tile: &Tile, world: &Affine3A, viewers: &[Vec3], detail: f32, patches: &mut Vec<Patch>) {
    // The root is one cell, so that a small tile goes on coarsening as a large neighbour does.
    let root = Patch { corner: UVec2::ZERO, step: tile.map.cells().max_element().next_power_of_two() };
    let (scale, inverse) = (Vec2::new(world.matrix3.x_axis.length(), world.matrix3.z_axis.length()), world.inverse());
    let local = |viewer: &Vec3| inverse.transform_point3(viewer.with_y(world.translation.y)).with_y(viewer.y);
    let viewers: smallvec::SmallVec<[Vec3; 8]> = viewers.iter().map(local).collect();
    visit(tile, (&viewers, scale), RANGE * tile.spacing * scale.max_element() * detail, root, patches);
}

/// The viewers' x and z are in the tile's space, whose units are `scale` metres.
fn visit(tile: &Tile, (viewers, scale): (&[Vec3], Vec2), range: f32, patch: Patch, patches: &mut Vec<Patch>) {
    let (step, [low, high]) = (patch.step / 2, [patch.corner, patch.end(tile)].map(|corner| tile.place(corner)));
    let distance =
        |viewer: &Vec3| ((low - viewer.xz()).max(viewer.xz() - high).max(Vec2::ZERO) * scale).extend(viewer.y).length();
    if !viewers.iter().any(|viewer| distance(viewer) < range * step as f32) {
        return patches.push(patch);
    }
    for corner in [UVec2::ZERO, UVec2::X, UVec2::Y, UVec2::ONE].map(|quarter| patch.corner + quarter * CELLS * step) {
        if corner.cmplt(tile.map.cells()).all() {
            visit(tile, (viewers, scale), range, Patch { corner, step }, patches);
        }
    }
}
