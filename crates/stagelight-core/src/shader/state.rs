//! The render state of a context, read from the attributes on its entry point.

use stagelight_assets::Diagnostic;
use wgpu::{BlendFactor as F, BlendOperation as Op, CompareFunction as C, StencilOperation as S};

const MOST_ATTACHMENTS: usize = 8;

/// What a context's attributes say. `None` takes the default of the kind of draw.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) struct RenderState {
    /// For each colour attachment, an index into `BLENDS`.
    blends: [u8; MOST_ATTACHMENTS],
    /// `@blend_factors`: the source's and the destination's, in place of those.
    factors: Option<(F, F)>,
    pub depth_test: Option<C>,
    pub depth_write: Option<bool>,
    pub cull: Option<Option<wgpu::Face>>,
    pub write_mask: Option<wgpu::ColorWrites>,
    pub stencil: Option<Stencil>,
    /// Constant and slope terms, positive toward the viewer. The slope is in 1/256ths so that it can be hashed.
    pub depth_bias: [i32; 2],
    /// On a multisampled target, the first output's alpha is the share of a pixel's samples that are written.
    pub alpha_to_coverage: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) struct Stencil {
    pub face: wgpu::StencilFaceState,
    pub reference: u32,
    pub mask: u32,
}

const fn blend(color: (F, F), alpha: (F, F), operation: Op) -> Option<wgpu::BlendState> {
    Some(wgpu::BlendState {
        color: wgpu::BlendComponent { src_factor: color.0, dst_factor: color.1, operation },
        alpha: wgpu::BlendComponent { src_factor: alpha.0, dst_factor: alpha.1, operation },
    })
}

const OVER: (F, F) = (F::One, F::OneMinusSrcAlpha);
const SUM: (F, F) = (F::One, F::One);
const KEEP: (F, F) = (F::Zero, F::One);
const BLENDS: &[(&str, Option<wgpu::BlendState>)] = &[
    ("off", None),
    ("alpha", blend((F::SrcAlpha, F::OneMinusSrcAlpha), OVER, Op::Add)),
    ("premultiplied", blend(OVER, OVER, Op::Add)),
    ("add", blend(SUM, SUM, Op::Add)),
    ("add_alpha", blend((F::SrcAlpha, F::One), KEEP, Op::Add)),
    ("multiply", blend((F::Dst, F::Zero), KEEP, Op::Add)),
    ("min", blend(SUM, SUM, Op::Min)),
    ("max", blend(SUM, SUM, Op::Max)),
];
const FACTORS: &[(&str, F)] = &[
    ("zero", F::Zero),
    ("one", F::One),
    ("src", F::Src),
    ("one_minus_src", F::OneMinusSrc),
    ("src_alpha", F::SrcAlpha),
    ("one_minus_src_alpha", F::OneMinusSrcAlpha),
    ("dst", F::Dst),
    ("one_minus_dst", F::OneMinusDst),
    ("dst_alpha", F::DstAlpha),
    ("one_minus_dst_alpha", F::OneMinusDstAlpha),
];
// Reversed Z: far is 0, so nearer means greater.
const DEPTH_TESTS: &[(&str, C)] = &[
    ("always", C::Always),
    ("nearer", C::Greater),
    ("nearer_equal", C::GreaterEqual),
    ("equal", C::Equal),
    ("farther", C::Less),
    ("farther_equal", C::LessEqual),
];
const STENCIL_TESTS: &[(&str, C)] = &[
    ("always", C::Always),
    ("equal", C::Equal),
    ("not_equal", C::NotEqual),
    ("less", C::Less),
    ("less_equal", C::LessEqual),
    ("greater", C::Greater),
    ("greater_equal", C::GreaterEqual),
];
const STENCIL_OPS: &[(&str, S)] = &[
    ("keep", S::Keep),
    ("zero", S::Zero),
    ("replace", S::Replace),
    ("invert", S::Invert),
    ("increment", S::IncrementClamp),
    ("decrement", S::DecrementClamp),
];
const CULLS: &[(&str, Option<wgpu::Face>)] =
    &[("back", Some(wgpu::Face::Back)), ("front", Some(wgpu::Face::Front)), ("none", None)];

pub(super) const STATE_ATTRIBUTES: &[&str] = &[
    "blend",
    "blend_factors",
    "depth_test",
    "depth_write",
    "cull",
    "write_mask",
    "stencil",
    "depth_bias",
    "alpha_to_coverage",
];

pub(super) fn choose<T: Copy>(attribute: &str, word: &str, table: &[(&str, T)]) -> Result<T, Diagnostic> {
    table.iter().find(|(name, _)| *name == word).map(|(_, value)| *value).ok_or_else(|| {
        let names: Vec<&str> = table.iter().map(|(name, _)| *name).collect();
        let message = format!("@{attribute} cannot be \"{word}\"; it takes {}", names.join(", "));
        Diagnostic::error("bad-shader-attribute", message).suggest(word, names)
    })
}

pub(super) fn number(attribute: &str, word: &str) -> Result<f32, Diagnostic> {
    word.trim_end_matches(['f', 'u', 'i'])
        .parse()
        .map_err(|_| Diagnostic::error("bad-shader-attribute", format!("@{attribute} takes a number, not \"{word}\"")))
}

impl RenderState {
    /// Applies one of [`STATE_ATTRIBUTES`].
    pub fn apply(&mut self, name: &str, arguments: &[String]) -> Result<(), Diagnostic> {
        let word = |at: usize, default: &'static str| arguments.get(at).map_or(default, String::as_str);
        match name {
            "blend" => {
                let numbered: Vec<(&str, u8)> = BLENDS.iter().map(|(name, _)| *name).zip(0..).collect();
                // The last word goes for the remaining attachments too.
                let last = arguments.last().map_or("", String::as_str);
                for (at, blend) in self.blends.iter_mut().enumerate() {
                    *blend = choose(name, arguments.get(at).map_or(last, String::as_str), &numbered)?;
                }
            }
            "blend_factors" => {
                self.factors = Some((choose(name, word(0, ""), FACTORS)?, choose(name, word(1, ""), FACTORS)?));
            }
            "depth_test" => self.depth_test = Some(choose(name, word(0, ""), DEPTH_TESTS)?),
            "depth_write" => self.depth_write = Some(choose(name, word(0, ""), &[("true", true), ("false", false)])?),
            "alpha_to_coverage" => self.alpha_to_coverage = true,
            "cull" => self.cull = Some(choose(name, word(0, ""), CULLS)?),
            "write_mask" => self.write_mask = Some(write_mask(word(0, ""))?),
            "depth_bias" => {
                self.depth_bias = [number(name, word(0, ""))? as i32, (number(name, word(1, "0"))? * 256.0) as i32];
            }
            _ => {
                let face = wgpu::StencilFaceState {
                    compare: choose(name, word(0, ""), STENCIL_TESTS)?,
                    fail_op: S::Keep,
                    pass_op: choose(name, word(2, "keep"), STENCIL_OPS)?,
                    depth_fail_op: choose(name, word(3, "keep"), STENCIL_OPS)?,
                };
                let (reference, mask) = (number(name, word(1, ""))? as u32, number(name, word(4, "255"))? as u32);
                self.stencil = Some(Stencil { face, reference, mask });
            }
        }
        Ok(())
    }

    /// The blend of the colour attachment at this location.
    pub fn blend(&self, location: usize) -> Option<wgpu::BlendState> {
        // Coverage is no opacity, so it must not lower the alpha that the target holds.
        let keeping_alpha = wgpu::BlendState {
            color: wgpu::BlendComponent::REPLACE,
            alpha: wgpu::BlendComponent { src_factor: F::One, dst_factor: F::One, operation: Op::Max },
        };
        let named = BLENDS[usize::from(self.blends[location])].1;
        self.factors
            .map_or(named, |factors| blend(factors, factors, Op::Add))
            .or(self.alpha_to_coverage.then_some(keeping_alpha))
    }

    /// A state that passes every test and blends nothing, but culls as this one does.
    pub fn over_all(&self) -> Self {
        Self { depth_test: Some(C::Always), cull: self.cull, ..Self::default() }
    }

    /// Whether a fragment behind the depth buffer's value changes nothing. Only for draws of vertices.
    pub fn hidden_fails(&self) -> bool {
        self.depth_test.is_none_or(|test| matches!(test, C::Greater | C::GreaterEqual | C::Equal))
            && self.stencil.is_none_or(|stencil| stencil.face.depth_fail_op == S::Keep)
    }

    /// Whether a full-screen draw with this state needs the depth buffer.
    pub fn quad_uses_depth(&self) -> bool {
        self.depth_write == Some(true) || self.quad_can_fail()
    }

    /// Whether a depth or stencil test can reject pixels of a full-screen draw.
    pub fn quad_can_fail(&self) -> bool {
        self.stencil.is_some() || self.depth_test.is_some_and(|test| test != C::Always)
    }
}

fn write_mask(channels: &str) -> Result<wgpu::ColorWrites, Diagnostic> {
    use wgpu::ColorWrites as W;
    if channels == "none" {
        return Ok(W::empty());
    }
    let table = [("r", W::RED), ("g", W::GREEN), ("b", W::BLUE), ("a", W::ALPHA), ("none", W::empty())];
    channels.chars().map(|channel| choose("write_mask", &channel.to_string(), &table)).collect()
}
