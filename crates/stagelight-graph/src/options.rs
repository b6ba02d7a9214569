/// How a graph compiles. Write `Options { optimize: false, ..Default::default() }`, so that new fields break nothing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Options {
    /// Cull, merge, share and discard. When off, each pass runs alone and each resource has its own, stored, storage.
    pub optimize: bool,
    /// The adapter has [`wgpu::DownlevelFlags::INDEPENDENT_BLEND`], so a merged pass can mask colour targets.
    pub independent_blend: bool,
    /// The adapter can copy depth textures. GL cannot, and silently gives zeros, so it is refused by default.
    pub depth_copies: bool,
    /// Added to every texture that the graph allocates, for an [`Observer`](crate::Observer) to read it by.
    /// Multisampled textures take none of it, since GL could then not resolve them.
    pub extra_texture_usages: wgpu::TextureUsages,
    /// Added to every buffer that the graph allocates.
    pub extra_buffer_usages: wgpu::BufferUsages,
    /// wgpu's unsafe token for undefined contents. With it, [`Init::Overwrite`](crate::Init::Overwrite) loads
    /// nothing; without it, it clears.
    pub dont_care: Option<wgpu::LoadOpDontCare>,
    /// Makes every literal end with `..`.
    #[doc(hidden)]
    pub non_exhaustive: (),
}

impl Default for Options {
    fn default() -> Self {
        Self {
            optimize: true,
            independent_blend: false,
            depth_copies: false,
            extra_texture_usages: wgpu::TextureUsages::empty(),
            extra_buffer_usages: wgpu::BufferUsages::empty(),
            dont_care: None,
            non_exhaustive: (),
        }
    }
}

impl Options {
    /// The defaults, with everything that `adapter` can do turned on.
    pub fn for_adapter(adapter: &wgpu::Adapter) -> Self {
        let flags = adapter.get_downlevel_capabilities().flags;
        Self {
            independent_blend: flags.contains(wgpu::DownlevelFlags::INDEPENDENT_BLEND),
            depth_copies: flags.contains(wgpu::DownlevelFlags::DEPTH_TEXTURE_AND_BUFFER_COPIES),
            ..Self::default()
        }
    }
}
