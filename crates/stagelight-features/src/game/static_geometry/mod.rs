//! Terrain and props: all that is not a unit.

use stagelight_assets::Diagnostic;
use stagelight_assets::pipeline::Command;
use stagelight_core::{Feature, GeometryDesc, Lowering, Registry};
use stagelight_scene::Material;

use crate::common::attributes::{class, text};
use crate::common::draw_list::DrawList;
use crate::common::scene_depth::scene_target;

/// A white material with the inputs of [`Material::pbr`], lit as an illustrator would: matte, with a soft turn into
/// shade. It suits painted textures and vertex colours, on units too, and costs less to shade.
pub fn painted() -> Material {
    Material::with_shader("shaders/stagelight/painted.wesl").base_color([1.0; 4]).metallic(0.0).roughness(0.8)
}

/// The command `<DrawStaticGeometry context="FORWARD" class=""/>`, which draws every object that is not a
/// [unit](crate::game::units), with whatever fog and shadows earlier commands prepared.
#[derive(Default)]
#[non_exhaustive]
pub struct StaticGeometry;

impl Feature for StaticGeometry {
    fn register(&mut self, registry: &mut Registry<'_>) {
        crate::shading::register_matte(registry);
        shaders!(registry, "painted");
        registry.command("DrawStaticGeometry", &["context", "class"]);
    }

    fn lower(&mut self, command: &Command, lowering: &mut Lowering<'_>) -> Result<(), Diagnostic> {
        scene_target(lowering, "DrawStaticGeometry")?;
        let context = Some(text(command, "context")).filter(|named| !named.is_empty());
        let desc = GeometryDesc::new(context.unwrap_or("FORWARD")).class(class(command));
        let mut pass = lowering.on_target("DrawStaticGeometry");
        let geometry = lowering.geometry(&mut pass, desc);
        lowering.add(pass, DrawList::others(geometry));
        Ok(())
    }
}
