/// The most colour attachments that a pass can have.
pub const MAX_COLOR_TARGETS: usize = 8;

/// The attachments of the GPU pass that a pass records into: the part of a pipeline's key that the graph decides.
///
/// Nothing is masked unless the pass declared [`allow_subset_merge`](crate::PassBuilder::allow_subset_merge).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct TargetLayout {
    /// The format in each colour slot, with no gaps.
    pub colors: [Option<wgpu::TextureFormat>; MAX_COLOR_TARGETS],
    /// Bit `n` is set if slot `n` belongs to a neighbour, and so must have an empty write mask.
    pub masked: u8,
    /// The format of the depth attachment.
    pub depth: Option<wgpu::TextureFormat>,
    /// The depth attachment belongs to a neighbour, and so must be neither tested nor written.
    pub depth_masked: bool,
    /// Samples per texel.
    pub samples: u32,
}

impl Default for TargetLayout {
    fn default() -> Self {
        Self { colors: [None; MAX_COLOR_TARGETS], masked: 0, depth: None, depth_masked: false, samples: 1 }
    }
}

impl TargetLayout {
    /// A layout with nothing masked, for building pipelines ahead of a frame. Takes the first eight colours.
    pub fn new(colors: &[wgpu::TextureFormat], depth: Option<wgpu::TextureFormat>, samples: u32) -> Self {
        Self { colors: std::array::from_fn(|slot| colors.get(slot).copied()), depth, samples, ..Self::default() }
    }

    /// How many colour slots there are, masked or not.
    pub fn color_count(&self) -> usize {
        self.colors.iter().flatten().count()
    }

    /// Whether `slot` belongs to a neighbour.
    pub fn is_masked(&self, slot: usize) -> bool {
        slot < MAX_COLOR_TARGETS && self.masked & (1 << slot) != 0
    }

    /// The slot, and so the shader's `@location`, of each colour that the pass declared, in order.
    pub fn slots(&self) -> impl Iterator<Item = usize> {
        (0..self.color_count()).filter(|&slot| !self.is_masked(slot))
    }

    /// A pipeline's colour targets: `blend` and `write_mask` on the pass's own, and no writes on the others.
    pub fn color_targets(
        &self,
        blend: Option<wgpu::BlendState>,
        write_mask: wgpu::ColorWrites,
    ) -> Vec<Option<wgpu::ColorTargetState>> {
        let target = |(slot, &format)| match self.is_masked(slot) {
            true => Some(wgpu::ColorTargetState { format, blend: None, write_mask: wgpu::ColorWrites::empty() }),
            false => Some(wgpu::ColorTargetState { format, blend, write_mask }),
        };
        self.colors.iter().flatten().enumerate().map(target).collect()
    }

    /// A pipeline's depth state: this test if the depth attachment is the pass's own, and none otherwise.
    pub fn depth_stencil(&self, compare: wgpu::CompareFunction, write: bool) -> Option<wgpu::DepthStencilState> {
        let (compare, write) =
            if self.depth_masked { (wgpu::CompareFunction::Always, false) } else { (compare, write) };
        self.depth.map(|format| wgpu::DepthStencilState {
            format,
            depth_write_enabled: format.has_depth_aspect().then_some(write),
            depth_compare: format.has_depth_aspect().then_some(compare),
            stencil: wgpu::StencilState::default(),
            bias: wgpu::DepthBiasState::default(),
        })
    }

    /// A pipeline's multisample state.
    pub fn multisample(&self) -> wgpu::MultisampleState {
        wgpu::MultisampleState { count: self.samples, ..Default::default() }
    }
}
