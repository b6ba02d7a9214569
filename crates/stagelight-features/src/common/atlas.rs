//! Many small pictures in one texture, so that they share a draw. Texels are premultiplied by their alpha.

use std::hash::Hash;

use etagere::{AtlasAllocator, size2};
use glam::{UVec2, Vec2, Vec3, Vec4};
use rustc_hash::FxHashMap;
use stagelight_assets::{TexelFormat, TextureData};
use stagelight_assets::{linear_to_srgb, srgb_to_linear};
use stagelight_core::{Frame, Resource};

const FIRST_SIDE: u32 = 512;

/// A picture's place, in texels.
#[derive(Clone, Copy, Default)]
pub struct Cell {
    /// Its top left.
    pub corner: Vec2,
    /// Its width and height.
    pub size: Vec2,
}

/// Call [`begin`](Self::begin), then insert all that is needed, and do so again while
/// [`make_room`](Self::make_room) says that it has moved everything out.
pub struct Atlas<K> {
    label: &'static str,
    mips: u32,
    largest_side: u32,
    side: u32,
    /// Whether texels are used as they are stored, and not decoded from sRGB.
    gamma_space: bool,
    storage: Option<(wgpu::TextureView, AtlasAllocator)>,
    cells: FxHashMap<K, Cell>,
    overflowed: bool,
    /// Whether all that it holds was inserted since `begin`.
    is_fresh: bool,
}

impl<K: Hash + Eq> Atlas<K> {
    /// For pictures that are drawn at any size down to a sixteenth.
    pub fn of_images(label: &'static str) -> Self {
        Self { mips: 5, largest_side: 4096, ..Self::of_glyphs(label) }
    }

    /// For pictures that are drawn at about their own size.
    pub fn of_glyphs(label: &'static str) -> Self {
        Self {
            label,
            mips: 1,
            largest_side: 2048,
            side: FIRST_SIDE,
            gamma_space: false,
            storage: None,
            cells: FxHashMap::default(),
            overflowed: false,
            is_fresh: true,
        }
    }

    /// The texture, once it holds something.
    pub fn resource(&self) -> Option<Resource> {
        self.storage.as_ref().map(|(view, _)| Resource::Texture(view.clone()))
    }

    /// Where a picture is, if it is held.
    pub fn get(&self, key: &K) -> Option<Cell> {
        self.cells.get(key).copied()
    }

    /// Its room comes back when the atlas next overflows.
    pub fn forget(&mut self, key: &K) {
        self.cells.remove(key);
    }

    /// For `Feature::forget_gpu`.
    pub fn forget_gpu(&mut self) {
        self.storage = None;
        self.cells.clear();
    }

    /// Call it in each frame, before any picture is added.
    pub fn begin(&mut self, frame: &Frame) {
        if std::mem::replace(&mut self.gamma_space, frame.scene.gamma_space()) != self.gamma_space {
            self.forget_gpu();
        }
        self.is_fresh = self.storage.is_none();
    }

    fn can_grow(&self, frame: &Frame) -> bool {
        self.side * 2 <= self.largest_side.min(frame.gpu.capabilities().max_texture_side)
    }

    /// Whether something did not fit, and nothing would help.
    pub fn is_hopelessly_full(&self, frame: &Frame) -> bool {
        self.overflowed && self.is_fresh && !self.can_grow(frame)
    }

    /// If something did not fit, empties the atlas and enlarges it. False if all fitted, or if nothing would help.
    pub fn make_room(&mut self, frame: &Frame) -> bool {
        let is_hopeless = self.is_hopelessly_full(frame);
        if !std::mem::take(&mut self.overflowed) || is_hopeless {
            return false;
        }
        self.side *= if self.can_grow(frame) { 2 } else { 1 };
        self.is_fresh = true;
        self.forget_gpu();
        true
    }

    /// Adds the largest level of a flat image with straight alpha.
    pub fn insert_image(&mut self, frame: &Frame, key: K, image: &TextureData) -> Option<Cell> {
        let plain = (image.format != image.format.decompressed()).then(|| image.decompressed());
        let image = plain.as_ref().unwrap_or(image);
        let is_encoded = image.format == TexelFormat::Rgba8;
        let light: [f32; 256] = std::array::from_fn(|byte| self.decode(byte as f32 / 255.0));
        self.insert(frame, key, UVec2::new(image.width, image.height), |at| {
            let texel = image.texel(0, at.x, at.y);
            let color =
                texel.truncate().map(|part| if is_encoded { light[(part * 255.0 + 0.5) as usize] } else { part });
            (color * texel.w).extend(texel.w)
        })
    }

    /// Adds a picture whose premultiplied light `texel` gives.
    pub fn insert(&mut self, frame: &Frame, key: K, size: UVec2, texel: impl Fn(UVec2) -> Vec4) -> Option<Cell> {
        // Cells start and end on texels of the smallest level, and repeat their edge for as far as it is filtered.
        let step = 1 << (self.mips - 1);
        let gutter = (step / 2).max(1);
        let mut padded = (size + 2 * gutter).map(|side| side.next_multiple_of(step));
        let (side, label, mips, gamma_space) = (self.side, self.label, self.mips, self.gamma_space);
        let (view, allocator) = self.storage.get_or_insert_with(|| {
            let steps = (side / step) as i32;
            (create(frame, label, side, mips, gamma_space), AtlasAllocator::new(size2(steps, steps)))
        });
        let Some(room) = allocator.allocate(size2((padded.x / step) as i32, (padded.y / step) as i32)) else {
            self.overflowed = true;
            return None;
        };
        let corner = UVec2::new(room.rectangle.min.x as u32, room.rectangle.min.y as u32) * step;
        let mut texels: Vec<Vec4> =
            points(padded).map(|at| texel(at.saturating_sub(UVec2::splat(gutter)).min(size - 1))).collect();
        for mip_level in 0..mips {
            let bytes: Vec<u8> = texels.iter().flat_map(|texel| encode(*texel, gamma_space)).collect();
            let origin = wgpu::Origin3d { x: corner.x >> mip_level, y: corner.y >> mip_level, z: 0 };
            frame.gpu.queue().write_texture(
                wgpu::TexelCopyTextureInfo { mip_level, origin, ..view.texture().as_image_copy() },
                &bytes,
                wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(padded.x * 4), rows_per_image: None },
                wgpu::Extent3d { width: padded.x, height: padded.y, depth_or_array_layers: 1 },
            );
            let pair = |x: u32, y: u32| texels[(y * padded.x + x) as usize] + texels[(y * padded.x + x + 1) as usize];
            let halved = points(padded / 2).map(|at| (pair(at.x * 2, at.y * 2) + pair(at.x * 2, at.y * 2 + 1)) / 4.0);
            (texels, padded) = (halved.collect(), padded / 2);
        }
        let cell = Cell { corner: (corner + gutter).as_vec2(), size: size.as_vec2() };
        self.cells.insert(key, cell);
        Some(cell)
    }

    /// The light of an sRGB value from 0 to 1.
    pub fn decode(&self, value: f32) -> f32 {
        if self.gamma_space { value } else { srgb_to_linear(value) }
    }
}

fn points(size: UVec2) -> impl Iterator<Item = UVec2> {
    (0..size.y).flat_map(move |y| (0..size.x).map(move |x| UVec2::new(x, y)))
}

fn encode(texel: Vec4, gamma_space: bool) -> [u8; 4] {
    let color = match texel.truncate() {
        color if gamma_space => color,
        grey if grey == Vec3::splat(grey.x) => Vec3::splat(linear_to_srgb(grey.x)),
        color => color.map(linear_to_srgb),
    };
    color.extend(texel.w).to_array().map(|part| (part * 255.0 + 0.5) as u8)
}

fn create(frame: &Frame, label: &str, side: u32, mips: u32, gamma_space: bool) -> wgpu::TextureView {
    let descriptor = wgpu::TextureDescriptor {
        label: Some(label),
        size: wgpu::Extent3d { width: side, height: side, depth_or_array_layers: 1 },
        mip_level_count: mips,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: if gamma_space { wgpu::TextureFormat::Rgba8Unorm } else { wgpu::TextureFormat::Rgba8UnormSrgb },
        usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
        view_formats: &[],
    };
    frame.gpu.create(|device| device.create_texture(&descriptor)).create_view(&Default::default())
}
