//! One camera's shadow maps, and which parts of them are out of date.
//!
//! Static casters are kept in one texture. The other, which surfaces sample, is a copy with the moving casters added.
//! Each holds the cascades side by side, and each cascade is brought up to date in tiles.

use std::ops::BitOrAssign;

use glam::{Affine3A, IVec2, Vec3Swizzles, Vec4};
use stagelight_core::{Gpu, Resource};
use stagelight_scene::Aabb;
use stagelight_scene::render::Visible;

use super::fit::{Cascade, MOST_CASCADES, Window};

pub(super) const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

/// A set of a window's 16 by 16 tiles: a row for each step in y, with a bit for each step in x.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Tiles([u16; Self::ACROSS]);

impl Tiles {
    pub const ACROSS: usize = 16;
    pub const ALL: Self = Self([u16::MAX; Self::ACROSS]);

    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// Adds those that a light-space box touches.
    pub fn add(&mut self, window: &Window, bounds: &Aabb) {
        let scale = Self::ACROSS as f32 / window.side;
        // The rasteriser snaps vertices, and so may draw a little outside the box.
        let tile = |point: glam::Vec3, margin: f32| ((point - window.corner).xy() * scale + margin).floor().as_ivec2();
        let (first, last) = (
            tile(bounds.min, -0.02).max(IVec2::ZERO),
            tile(bounds.max, 0.02).min(IVec2::splat(Self::ACROSS as i32 - 1)),
        );
        if first.cmple(last).all() {
            let columns = (u16::MAX << first.x) & (u16::MAX >> (15 - last.x));
            self.0[first.y as usize..=last.y as usize].iter_mut().for_each(|row| *row |= columns);
        }
    }

    /// The light-space box of all that can cast a shadow on them.
    pub fn volume(&self, window: &Window) -> Aabb {
        let columns = self.0.iter().fold(0, |columns, row| columns | row);
        let rows = self.0.iter().rev().fold(0_u16, |rows, row| rows << 1 | u16::from(*row != 0));
        let point = |x: u32, y: u32| {
            window.corner.xy() + glam::UVec2::new(x, y).as_vec2() * (window.side / Self::ACROSS as f32)
        };
        let whole = window.volume();
        let min = point(columns.trailing_zeros(), rows.trailing_zeros()).extend(whole.min.z);
        Aabb::new(min, point(16 - columns.leading_zeros(), 16 - rows.leading_zeros()).extend(whole.max.z))
            .expanded(window.side * 1e-3)
    }

    /// The rows as numbers, for `view.extra`.
    pub fn for_shader(&self) -> [Vec4; 4] {
        std::array::from_fn(|group| Vec4::from_array(std::array::from_fn(|row| f32::from(self.0[group * 4 + row]))))
    }
}

impl BitOrAssign for Tiles {
    fn bitor_assign(&mut self, other: Self) {
        self.0.iter_mut().zip(other.0).for_each(|(row, more)| *row |= more);
    }
}

/// One cascade's place in the two textures.
#[derive(Default)]
pub(super) struct Slot {
    /// What it was drawn for.
    pub window: Option<Window>,
    /// Tiles whose static casters must be drawn again.
    pub stale: Tiles,
    /// Tiles in which the sampled texture differs from the static one.
    pub differing: Tiles,
    /// Whether the sampled texture is out of date.
    pub stirred: bool,
    /// The moving casters that it holds.
    pub moving: Vec<Visible>,
}

#[derive(Default)]
pub(super) struct Cache {
    pub cascades: Vec<Cascade>,
    pub slots: [Slot; MOST_CASCADES],
    pub light_from_world: Affine3A,
    layers: u32,
    /// The static texture and the sampled one.
    pub textures: [Option<Resource>; 2],
    /// Texels along a cascade's side, and how many cascades the textures have room for.
    pub room: (u32, u32),
    /// The number of the last frame that used it.
    pub used_at: u64,
}

impl Cache {
    /// Takes note of world boxes in which casters changed.
    pub fn note_changes(&mut self, regions: &[(Aabb, bool)]) {
        for Slot { window, stale, stirred, .. } in &mut self.slots {
            let Some(window) = window else { continue };
            for (region, moving) in regions {
                if !(*moving && *stirred) {
                    let region = region.transformed(&self.light_from_world);
                    *stirred |= region.intersects(&window.volume());
                    if !moving {
                        stale.add(window, &region);
                    }
                }
            }
        }
    }

    /// Makes room for `cascades`, and marks as stale each slot that was drawn for something else.
    pub fn adopt(&mut self, gpu: &Gpu, light_from_world: Affine3A, layers: u32, texels: u32, keeps: bool) {
        let needed = self.cascades.len() as u32;
        let outgrown = self.textures[0].is_none() || (needed > 0 && (self.room.0 != texels || self.room.1 < needed));
        if outgrown {
            // Shaders need a texture to bind even when there is no sun.
            self.room = if needed == 0 { (1, 1) } else { (texels, needed) };
            let (size, usage) = ([self.room.0 * self.room.1, self.room.0], wgpu::TextureUsages::RENDER_ATTACHMENT);
            self.textures = ["static sun shadows", "sun shadows"]
                .map(|name| Some(Resource::Texture(gpu.texture(name, size, FORMAT, usage))));
        }
        let keeps = keeps && !outgrown && (self.light_from_world, self.layers) == (light_from_world, layers);
        (self.light_from_world, self.layers) = (light_from_world, layers);
        for (index, slot) in self.slots.iter_mut().enumerate() {
            let window = self.cascades.get(index).map(|cascade| cascade.window);
            if std::mem::replace(&mut slot.window, window) != window || !keeps {
                slot.stale = Tiles::ALL;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;

    use super::*;

    #[test]
    fn a_box_marks_the_tiles_that_it_touches() {
        let (window, mut tiles) = (Window { corner: Vec3::new(-16.0, 0.0, 0.0), side: 32.0 }, Tiles::default());
        tiles.add(&window, &Aabb::new(Vec3::new(17.0, 1.0, 0.0), Vec3::new(1e30, 2.0, 1.0)));
        assert!(tiles.is_empty());
        tiles.add(&window, &Aabb::new(Vec3::new(-13.0, 31.0, 0.0), Vec3::new(-11.0, 1e30, 1.0)));
        assert_eq!(tiles.0[14..], [0, 0b110]);
        let volume = tiles.volume(&window);
        assert!(
            volume.min.xy().abs_diff_eq([-14.0, 30.0].into(), 0.1)
                && volume.max.xy().abs_diff_eq([-10.0, 32.0].into(), 0.1)
        );
    }
}
