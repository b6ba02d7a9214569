//! The depth of the target that the scene was drawn to.

use stagelight_assets::Diagnostic;
use stagelight_assets::pipeline::BufferIndex;
use stagelight_core::{Lowering, PassDesc};
use stagelight_graph::{TextureDesc, TextureRef};

/// The name under which grass publishes the depth that it was drawn over.
pub const DEPTH_UNDER_GRASS: &str = "depth_under_grass";

/// The depth buffer of the current target, which must also have colour.
pub fn scene_target(lowering: &Lowering<'_>, command: &str) -> Result<TextureDesc, Diagnostic> {
    lowering.target_buffer(BufferIndex::Color(0)).and(lowering.target_buffer(BufferIndex::Depth)).ok_or_else(|| {
        Diagnostic::error("bad-command", format!("<{command}> needs a target with colour and depth"))
            .help("switch to the target that the scene was drawn to")
    })
}

/// The current target's depth for `reader` to bind, as it was before any grass. Blades would shred what is projected
/// on them, and one copy then serves every later command.
pub fn ground_depth(lowering: &mut Lowering<'_>, reader: &PassDesc) -> Result<TextureRef, Diagnostic> {
    let size = lowering.target_buffer(BufferIndex::Depth).map(|desc| desc.size);
    match lowering.published(DEPTH_UNDER_GRASS).filter(|known| lowering.describe(*known).map(|desc| desc.size) == size)
    {
        Some(known) => Ok(known),
        None => drawn_depth(lowering, reader),
    }
}

/// The current target's depth, for `reader` to bind.
pub fn drawn_depth(lowering: &mut Lowering<'_>, reader: &PassDesc) -> Result<TextureRef, Diagnostic> {
    let target = String::from(lowering.target_id());
    lowering.sample_target(&target, BufferIndex::Depth, reader)
}
