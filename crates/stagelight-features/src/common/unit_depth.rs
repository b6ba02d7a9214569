//! The depth of units alone, which ink follows and decals spare.

use stagelight_assets::Diagnostic;
use stagelight_core::{GeometryDesc, Lowering, PassDesc, Registry};
use stagelight_graph::{Init, TextureDesc, TextureRef};

use super::draw_list::DrawList;
use super::scene_depth::drawn_depth;

/// The name that it is published under.
pub const DEPTH_NAME: &str = "unit_depth";
/// Two half floats, whose sum is the distance.
pub const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rg16Float;

/// What a feature registers before it can call [`unit_depth`].
pub fn register_depth(registry: &mut Registry<'_>) {
    super::register_shaders(registry);
    shaders!(registry, "unit_depth", "unit_contexts");
    registry.surface_contexts("shaders/stagelight/unit_contexts.wesl");
    registry.shared(DEPTH_NAME);
    registry.shared("drawn_depth");
}

/// Publishes the scaled depth of the units that show in the current target, as `stagelight::unit_depth` reads it.
/// Unless `<DrawUnits>` has written it, this adds a pass that draws them again.
pub fn unit_depth(lowering: &mut Lowering<'_>, target: TextureDesc) -> Result<TextureRef, Diagnostic> {
    let desc = TextureDesc::new(DEPTH_FORMAT).size(target.size);
    if let Some(known) = lowering.published(DEPTH_NAME).filter(|known| lowering.describe(*known) == Some(desc)) {
        return Ok(known);
    }
    let depth = lowering.texture(DEPTH_NAME, desc);
    let mut pass = PassDesc::new("unit depth").color(depth, Init::Clear([0.0; 4]));
    let drawn = drawn_depth(lowering, &pass)?;
    let geometry = lowering.geometry(&mut pass, GeometryDesc::new("UNIT_DEPTH").texture("drawn_depth", drawn));
    lowering.add(pass, DrawList::units(geometry));
    lowering.publish(DEPTH_NAME, depth);
    Ok(depth)
}
