//! Terrain and props: all that is not a unit.

use stagelight_assets::Diagnostic;
use stagelight_assets::pipeline::{ClassFilter, Command, CommandKind};
use stagelight_core::{Feature, GeometryDesc, Lowering, Registry};
use stagelight_scene::Material;

use crate::ground::{self, Cast};

/// A white material with the inputs of [`Material::pbr`], lit as an illustrator would: matte, with a soft turn into
/// shade. It suits painted textures and vertex colours, on units too, and costs less to shade.
pub fn painted() -> Material {
    Material::with_shader("shaders/stagelight/painted.wesl").base_color([1.0; 4]).metallic(0.0).roughness(0.8)
}

/// The command `<DrawStaticGeometry context="FORWARD" class=""/>`, which draws every object that is not a
/// [unit](crate::skinned_meshes), with whatever fog and shadows earlier commands prepared.
#[derive(Default)]
#[non_exhaustive]
pub struct StaticGeometry {}

impl Feature for StaticGeometry {
    fn register(&mut self, registry: &mut Registry<'_>) {
        ground::register_shaders(registry);
        shaders!(registry, "painted");
        registry.command("DrawStaticGeometry", &["context", "class"]);
    }

    fn lower(&mut self, command: &Command, lowering: &mut Lowering<'_>) -> Result<(), Diagnostic> {
        ground::scene_target(lowering, "DrawStaticGeometry")?;
        let desc = GeometryDesc::new(attribute(command, "context").unwrap_or("FORWARD")).class(class(command));
        let mut pass = lowering.on_target("DrawStaticGeometry");
        let geometry = lowering.geometry(&mut pass, desc);
        lowering.add(pass, Cast::others(geometry));
        Ok(())
    }
}

fn attribute<'a>(command: &'a Command, name: &str) -> Option<&'a str> {
    let CommandKind::Custom { attributes, .. } = &command.kind else { return None };
    attributes.iter().find(|attribute| attribute.name == name).map(|attribute| attribute.value.trim())
}

/// A command's `class`.
pub(crate) fn class(command: &Command) -> ClassFilter {
    ClassFilter(attribute(command, "class").unwrap_or_default().into())
}
