//! The elements, attributes and keywords of pipeline files. A test holds `schema/pipeline.xsd` to these tables.

use super::{DrawOrder, TargetFormat};

/// The elements that the reader turns into commands of its own. Any other in a stage is a custom command.
pub const COMMAND_NAMES: &[&str] = &[
    "SwitchTarget",
    "BindBuffer",
    "UnbindBuffers",
    "ClearTarget",
    "DrawGeometry",
    "DrawQuad",
    "Dispatch",
    "SetUniform",
    "DoForwardLightLoop",
    "DoDeferredLightLoop",
];

/// Each element with its attributes.
pub(crate) const ELEMENTS: &[(&str, &[&str])] = &[
    ("Pipeline", &[]),
    ("Include", &["source", "from", "after", "until"]),
    ("Setup", &[]),
    ("CommandQueue", &[]),
    (
        "RenderTarget",
        &[
            "id",
            "depthBuf",
            "stencilBuf",
            "depthFrom",
            "numColBufs",
            "format",
            "width",
            "height",
            "scale",
            "maxSamples",
        ],
    ),
    ("Stage", &["id", "enabled", "link", "bypass", "when"]),
    ("SwitchTarget", &["target"]),
    ("BindBuffer", &["sampler", "sourceRT", "bufIndex"]),
    ("UnbindBuffers", &[]),
    ("ClearTarget", &["depthBuf", "colBuf0", "colBuf1", "colBuf2", "colBuf3", "col_R", "col_G", "col_B", "col_A"]),
    ("DrawGeometry", &["context", "class", "order"]),
    // A stock Horde3D pipeline gives its quad a class, which has no effect there either.
    ("DrawQuad", &["material", "shader", "context", "class"]),
    ("Dispatch", &["material", "shader", "context", "groupsX", "groupsY", "groupsZ"]),
    ("SetUniform", &["material", "shader", "uniform", "a", "b", "c", "d"]),
    ("DoForwardLightLoop", &["context", "class", "order", "noShadows"]),
    ("DoDeferredLightLoop", &["context", "noShadows"]),
];

pub(crate) const FORMATS: &[(&str, TargetFormat)] = &[
    ("RGBA8", TargetFormat::Rgba8),
    ("SRGBA8", TargetFormat::Srgba8),
    ("RGBA16F", TargetFormat::Rgba16F),
    ("RGBA32F", TargetFormat::Rgba32F),
    ("R8", TargetFormat::R8),
    ("RG8", TargetFormat::Rg8),
    ("R16F", TargetFormat::R16F),
    ("RG16F", TargetFormat::Rg16F),
    ("R32F", TargetFormat::R32F),
    ("RGB10A2", TargetFormat::Rgb10A2),
    ("RG11B10F", TargetFormat::Rg11B10F),
];

pub(crate) const ORDERS: &[(&str, DrawOrder)] = &[
    ("NONE", DrawOrder::Batched),
    ("STATECHANGES", DrawOrder::Batched),
    ("FRONT_TO_BACK", DrawOrder::FrontToBack),
    ("BACK_TO_FRONT", DrawOrder::BackToFront),
];

pub(crate) const MOST_COLOR_BUFFERS: usize = 4;

/// The `bufIndex` of the depth buffer.
pub(crate) const DEPTH_INDEX: i64 = 32;

/// The most workgroups along one axis that every device can dispatch.
pub(crate) const MOST_GROUPS: u32 = 65_535;
