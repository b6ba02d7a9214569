//! Units: minions, champions and towers.
//!
//! An object is a unit if it is skinned, if it hangs on a joint as a sword does, or if its material's class is
//! [`UNIT_CLASS`]. Units have a rim of light, are inked, cast moving shadows, bend grass, and are spared by decals.

use stagelight_assets::Diagnostic;
use stagelight_assets::pipeline::{BufferIndex, Command};
use stagelight_core::{Feature, GeometryDesc, Hook, Lowering, Registry, Setting, SettingId};
use stagelight_graph::{Init, TextureDesc};

use crate::common::attributes::class;
use crate::common::draw_list::DrawList;
pub use crate::common::roles::UNIT_CLASS;
use crate::common::scene_depth::scene_target;
use crate::common::unit_depth::{DEPTH_FORMAT, DEPTH_NAME, register_depth};

pub(crate) fn inking_setting() -> Setting {
    Setting::words("inking", &["sobel", "stencil"], "How units are inked. stencil needs only one colour target.")
}

/// The command `<DrawUnits class=""/>`, which draws opaque units and writes their scaled depth to a second target.
///
/// Their materials may set `rim_color` (linear RGB), `rim_power` and `reflection`. A material that sets the flag `UNIT`
/// has the rim and the reflection under any command.
#[derive(Default)]
pub struct SkinnedMeshes {
    inking: SettingId,
}

impl Feature for SkinnedMeshes {
    fn register(&mut self, registry: &mut Registry<'_>) {
        register_depth(registry);
        shaders!(registry, "unit_light");
        self.inking = registry.setting(inking_setting());
        registry.hook(Hook::Color, -100, "UNIT && !UNLIT", "stagelight::unit_light::rim_and_reflection");
        registry.command("DrawUnits", &["class"]);
    }

    fn lower(&mut self, command: &Command, lowering: &mut Lowering<'_>) -> Result<(), Diagnostic> {
        let target = scene_target(lowering, "DrawUnits")?;
        let writes_depth = lowering.setting(self.inking) == "sobel"
            && target.samples == 1
            && lowering.target_buffer(BufferIndex::Color(1)).is_none();
        let depth =
            writes_depth.then(|| lowering.texture(DEPTH_NAME, TextureDesc::new(DEPTH_FORMAT).size(target.size)));
        let mut pass = lowering.on_target("DrawUnits");
        if let Some(depth) = depth {
            pass = pass.color(depth, Init::Clear([0.0; 4]));
        }
        let desc = GeometryDesc::new(if writes_depth { "UNIT" } else { "FORWARD" }).flag("UNIT").class(class(command));
        let geometry = lowering.geometry(&mut pass, desc);
        lowering.add(pass, DrawList::units(geometry));
        if let Some(depth) = depth {
            lowering.publish(DEPTH_NAME, depth);
        }
        Ok(())
    }
}
