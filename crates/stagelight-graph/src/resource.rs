//! References to textures and buffers, and their descriptions.

/// An index into one graph's tables. The graph's number lets another graph refuse it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(crate) struct Handle {
    pub graph: u32,
    pub index: u32,
}

/// A texture of one [`Graph`](crate::Graph). It has storage only while the graph executes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TextureRef(pub(crate) Handle);

/// A buffer of one [`Graph`](crate::Graph). It has storage only while the graph executes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BufferRef(pub(crate) Handle);

impl TextureRef {
    /// Its place in [`Plan::resources`](crate::Plan::resources).
    pub fn index(self) -> usize {
        self.0.index as usize
    }

    /// One mip level of this texture.
    pub fn mip(self, mip: u32) -> TexturePart {
        TexturePart::from(self).mip(mip)
    }

    /// One layer of this texture, one face of a cube, or one slice of a volume.
    pub fn layer(self, layer: u32) -> TexturePart {
        TexturePart::from(self).layer(layer)
    }
}

/// A texture, perhaps narrowed to a mip or a layer: `texture.mip(2).layer(0)`.
///
/// What is left open means "all" for a read and "the first" for an attachment.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct TexturePart {
    pub(crate) texture: TextureRef,
    pub(crate) mip: Option<u32>,
    pub(crate) layer: Option<u32>,
}

impl TexturePart {
    /// Narrows to one mip level.
    pub fn mip(self, mip: u32) -> Self {
        Self { mip: Some(mip), ..self }
    }

    /// Narrows to one layer.
    pub fn layer(self, layer: u32) -> Self {
        Self { layer: Some(layer), ..self }
    }

    /// The mip that it is narrowed to, if any.
    pub fn mip_level(self) -> Option<u32> {
        self.mip
    }

    /// The layer that it is narrowed to, if any.
    pub fn array_layer(self) -> Option<u32> {
        self.layer
    }

    /// The texture that this is a part of.
    pub fn texture(self) -> TextureRef {
        self.texture
    }
}

impl From<TextureRef> for TexturePart {
    fn from(texture: TextureRef) -> Self {
        Self { texture, mip: None, layer: None }
    }
}

/// The width or the height of a texture.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Axis {
    /// This multiple of the view's extent, rounded, and at least 1.
    Relative(f32),
    /// This many texels.
    Fixed(u32),
}

impl Axis {
    fn resolve(self, view: u32) -> u32 {
        match self {
            Self::Relative(scale) => ((view as f32 * scale).round() as u32).max(1),
            Self::Fixed(texels) => texels.max(1),
        }
    }
}

/// The size of a texture's first mip.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Size {
    /// This multiple of the view's size, rounded, and at least 1.
    Relative(f32),
    /// Width and height in texels.
    Fixed(u32, u32),
    /// Width and height, each given its own way.
    Mixed(Axis, Axis),
}

impl Default for Size {
    fn default() -> Self {
        Self::Relative(1.0)
    }
}

impl Size {
    /// Width and height in texels, for a view of the given size.
    pub fn resolve(self, view: [u32; 2]) -> [u32; 2] {
        let [width, height] = self.axes();
        [width.resolve(view[0]), height.resolve(view[1])]
    }

    pub(crate) fn axes(self) -> [Axis; 2] {
        match self {
            Self::Relative(scale) => [Axis::Relative(scale); 2],
            Self::Fixed(width, height) => [Axis::Fixed(width), Axis::Fixed(height)],
            Self::Mixed(width, height) => [width, height],
        }
    }
}

/// How a shader sees a whole texture.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Shape {
    /// A 2D texture if it has one layer, else a 2D array.
    #[default]
    Flat,
    /// A 2D array, even of one layer.
    Array,
    /// A cube if it has six layers, else a cube array.
    Cube,
    /// A 3D texture, whose layers are its slices. A shader sees all of a mip's slices, and a pass draws to one.
    Volume,
}

/// What a texture holds. Its usage flags are inferred from the passes that use it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct TextureDesc {
    /// The format of its texels.
    pub format: wgpu::TextureFormat,
    /// The size of its first mip.
    pub size: Size,
    /// Mip levels, from 1 to 16.
    pub mips: u32,
    /// Array layers, or the slices of a volume's first mip, from 1 to 2048.
    pub layers: u32,
    /// Samples per texel.
    pub samples: u32,
    /// How a shader sees its layers.
    pub shape: Shape,
}

impl TextureDesc {
    /// A texture the size of the view, with one mip, layer and sample.
    pub fn new(format: wgpu::TextureFormat) -> Self {
        Self { format, size: Size::default(), mips: 1, layers: 1, samples: 1, shape: Shape::Flat }
    }

    /// Sets the size.
    pub fn size(self, size: Size) -> Self {
        Self { size, ..self }
    }

    /// Sets the size to a multiple of the view's.
    pub fn scale(self, scale: f32) -> Self {
        self.size(Size::Relative(scale))
    }

    /// Sets the size in texels.
    pub fn fixed(self, width: u32, height: u32) -> Self {
        self.size(Size::Fixed(width, height))
    }

    /// Sets the number of mip levels.
    pub fn mips(self, mips: u32) -> Self {
        Self { mips, ..self }
    }

    /// Sets the number of layers.
    pub fn layers(self, layers: u32) -> Self {
        Self { layers, ..self }
    }

    /// Makes it a 2D array, even if `layers` is 1.
    pub fn array(self, layers: u32) -> Self {
        Self { layers, shape: Shape::Array, ..self }
    }

    /// Makes it a cube of six layers.
    pub fn cube(self) -> Self {
        Self { layers: 6, shape: Shape::Cube, ..self }
    }

    /// Makes it a 3D texture of `depth` slices. Each mip halves the depth, as it does the width and height.
    pub fn volume(self, depth: u32) -> Self {
        Self { layers: depth, shape: Shape::Volume, ..self }
    }

    /// Sets the number of samples per texel.
    pub fn samples(self, samples: u32) -> Self {
        Self { samples, ..self }
    }

    /// Makes a zeroed texture of your own, such as a history to import, for a view of the given size. The result shows
    /// all of it, in its [`shape`](Self#structfield.shape). wgpu reports a description that the device cannot make.
    pub fn create(
        &self,
        device: &wgpu::Device,
        view: [u32; 2],
        usage: wgpu::TextureUsages,
        label: &str,
    ) -> wgpu::TextureView {
        let [width, height] = self.size.resolve(view);
        let texture = crate::pool::create_texture(device, &self.fixed(width, height), usage, label);
        texture.create_view(&wgpu::TextureViewDescriptor {
            label: Some(label),
            dimension: Some(self.dimension()),
            array_layer_count: Some(self.array_layers()),
            ..Default::default()
        })
    }

    /// To wgpu, a volume is one layer.
    pub(crate) fn array_layers(&self) -> u32 {
        if self.shape == Shape::Volume { 1 } else { self.layers }
    }

    pub(crate) fn layers_at(&self, mip: u32) -> u32 {
        if self.shape == Shape::Volume { mip_size([self.layers; 2], mip)[0] } else { self.layers }
    }

    pub(crate) fn dimension(&self) -> wgpu::TextureViewDimension {
        match (self.shape, self.layers) {
            (Shape::Volume, _) => wgpu::TextureViewDimension::D3,
            (Shape::Flat, 1) => wgpu::TextureViewDimension::D2,
            (Shape::Flat | Shape::Array, _) => wgpu::TextureViewDimension::D2Array,
            (Shape::Cube, 6) => wgpu::TextureViewDimension::Cube,
            (Shape::Cube, _) => wgpu::TextureViewDimension::CubeArray,
        }
    }

    /// The GL backend takes one layer for a 2D texture and a multiple of six for cubes, so an array avoids both.
    pub(crate) fn allocated_layers(&self) -> u32 {
        let is_array = self.dimension() == wgpu::TextureViewDimension::D2Array;
        self.layers + u32::from(is_array && (self.layers == 1 || self.layers.is_multiple_of(6)))
    }

    /// An estimate of the memory it takes at `size`: drivers pad and compress as they like.
    pub(crate) fn bytes(&self, size: [u32; 2]) -> u64 {
        let block_bytes = match self.format {
            wgpu::TextureFormat::Depth32FloatStencil8 => 5,
            format => format.block_copy_size(None).unwrap_or(4),
        };
        let (block_width, block_height) = self.format.block_dimensions();
        let blocks = (0..self.mips).map(|mip| {
            let [width, height] = mip_size(size, mip);
            let layers = if self.shape == Shape::Volume { self.layers_at(mip) } else { self.allocated_layers() };
            let face = u64::from(width.div_ceil(block_width)) * u64::from(height.div_ceil(block_height));
            face.saturating_mul(layers.into())
        });
        let copies = u64::from(self.samples) * u64::from(block_bytes);
        blocks.fold(0, u64::saturating_add).saturating_mul(copies)
    }

    /// Why no texture can be made from this, if that is so.
    pub(crate) fn fault(&self) -> Option<&'static str> {
        let bad_axis = |axis: Axis| matches!(axis, Axis::Relative(scale) if !(scale > 0.0 && scale.is_finite()));
        if self.size.axes().into_iter().any(bad_axis) {
            Some("its scale must be a finite number above 0")
        } else if !(1..=16).contains(&self.mips) {
            Some("it must have from 1 to 16 mips")
        } else if !(1..=2048).contains(&self.layers) {
            Some("it must have from 1 to 2048 layers")
        } else if ![1, 2, 4, 8, 16].contains(&self.samples) {
            Some("it must have 1, 2, 4, 8 or 16 samples")
        } else if self.samples > 1 && (self.mips > 1 || self.allocated_layers() > 1) {
            Some("a multisampled texture must have one mip and one layer")
        } else if self.shape == Shape::Cube && !self.layers.is_multiple_of(6) {
            Some("a cube must have a multiple of six layers")
        } else if self.shape == Shape::Volume && (self.samples > 1 || self.format.is_depth_stencil_format()) {
            Some("a volume must have one sample and a colour format")
        } else {
            None
        }
    }
}

pub(crate) fn mip_size(size: [u32; 2], mip: u32) -> [u32; 2] {
    size.map(|extent| extent.checked_shr(mip).unwrap_or(0).max(1))
}

/// The size of a buffer. Its usage flags are inferred from the passes that use it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct BufferDesc {
    /// Bytes that it has whatever the view.
    pub size: u64,
    /// More bytes for each cell of `grid`.
    pub bytes_per_cell: u64,
    /// The cells of a buffer that grows with the view.
    pub grid: Size,
}

impl BufferDesc {
    /// A buffer of `size` bytes.
    pub fn new(size: u64) -> Self {
        Self { size, ..Self::default() }
    }

    /// Adds `bytes_per_cell` for each cell of `grid`, for data kept by pixel or by tile.
    pub fn per_cell(self, grid: Size, bytes_per_cell: u64) -> Self {
        Self { grid, bytes_per_cell, ..self }
    }

    /// Its size for a view, rounded up to the four bytes that copies and bindings need.
    pub fn resolve(&self, view: [u32; 2]) -> u64 {
        let [columns, rows] = self.grid.resolve(view).map(u64::from);
        let bytes = (columns * rows).saturating_mul(self.bytes_per_cell).saturating_add(self.size);
        bytes.max(1).saturating_add(3) & !3
    }
}
