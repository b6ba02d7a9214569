//! Rewrites a linked shader to take its material's values from a table, by the object that it draws, in place of a
//! uniform buffer. Materials that differ only in values can then share a draw.

use std::fmt::Write;

use naga::{ScalarKind, ShaderStage, TypeInner};

use super::link::Linked;
use super::packing::{BLOCKS, declaration};
use super::texture_arrays::SEAT;
use super::{Binding, Compiled};
use crate::store::INSTANCE_LOCATION;

/// Asks for the rewritten variant.
pub(crate) const MATERIAL_ROWS: &str = "MATERIAL_ROWS";
/// What the rewritten text calls, and so must be linked.
pub(super) const ACCESSORS: [&str; 2] =
    ["stagelight::material_table::material_of", "stagelight::material_table::material_bits"];

/// `plain` is what `packed` compiles to. Returns the new text, and the block whose bytes a material's rows hold. `None` if
/// it has another buffer of the material's, or a stage that reads the block and does not know its object.
///
/// The block becomes a private variable, which each stage fills first. Its binding holds the table's first row instead.
/// A material has one row more than the block, with its seat in the arrays of textures.
pub(super) fn rewrite(linked: &Linked, packed: &str, plain: &Compiled, has_arrays: bool) -> Option<(String, Binding)> {
    let mut buffers = plain.groups[1].iter().filter(|it| matches!(it.entry.ty, wgpu::BindingType::Buffer { .. }));
    let block = buffers.next().filter(|block| block.name == BLOCKS[1] && buffers.next().is_none())?;
    let [material_of, material_bits] = ACCESSORS.map(|path| {
        let is_it = |(_, origin): &(_, &super::link::Origin)| {
            path.ends_with(&format!("::{}", origin.item)) && origin.is_in("stagelight/material_table.wesl")
        };
        linked.origins.iter().find(is_it).map(|(name, _)| name)
    });
    let (name, rows) = (BLOCKS[1], block.size.div_ceil(16));
    // wgpu allows no uniform in a group with an array of bindings.
    let space = if has_arrays { "storage" } else { "uniform" };
    let own =
        format!("var<private> {name}: {name}_block;\n@group(1) @binding(3) var<{space}> first_material_row: vec4u;");
    let mut text = packed.replacen(&declaration(1), &own, 1);

    let _ = writeln!(
        text,
        "fn load_material(object: u32) {{\nlet first = first_material_row.x + {}(object) * {}u;",
        material_of?,
        rows + 1
    );
    for row in 0..rows {
        let _ = writeln!(text, "let row_{row} = {}(first + {row}u);", material_bits?);
    }
    for member in block.variables.iter().flat_map(|variable| &variable.members) {
        let scalar = match member.kind {
            ScalarKind::Sint => "i32",
            ScalarKind::Uint => "u32",
            _ => "f32",
        };
        let (row, parts) = (member.offset / 16, &"xyzw"[member.offset % 16 / 4..][..member.components]);
        let _ = writeln!(text, "{name}.{} = bitcast<vec4<{scalar}>>(row_{row}).{parts};", member.path);
    }
    if has_arrays {
        let _ = writeln!(text, "{SEAT} = {}(first + {rows}u).x;\n}}\nvar<private> {SEAT}: u32;", material_bits?);
    } else {
        text += "}\n";
    }

    for entry in &plain.module.entry_points {
        let stage =
            if entry.stage == ShaderStage::Vertex { wgpu::ShaderStages::VERTEX } else { wgpu::ShaderStages::FRAGMENT };
        let mut read = plain.groups[1].iter().filter(|it| has_arrays || it.name == block.name);
        if read.any(|binding| binding.entry.visibility.contains(stage)) {
            let header = text.find(&format!("fn {}(", entry.name))?;
            let body = header + text[header..].find('{')? + 1;
            text.insert_str(body, &format!(" load_material({}); ", object_of(&plain.module, entry)?));
        }
    }
    Some((text, block.clone()))
}

/// The expression for a stage's object: the instance's attribute, or the stock varyings' member.
fn object_of(module: &naga::Module, entry: &naga::EntryPoint) -> Option<String> {
    let is_object = |name: &Option<String>, binding: &Option<naga::Binding>| match binding {
        Some(naga::Binding::Location { location, .. }) if entry.stage == ShaderStage::Vertex => {
            *location == INSTANCE_LOCATION
        }
        Some(naga::Binding::Location { .. }) => name.as_deref() == Some("object"),
        _ => false,
    };
    entry.function.arguments.iter().find_map(|argument| match &module.types[argument.ty].inner {
        TypeInner::Struct { members, .. } => {
            let member = members.iter().find(|member| is_object(&member.name, &member.binding))?;
            Some(format!("{}.{}", argument.name.as_ref()?, member.name.as_ref()?))
        }
        _ => argument.name.clone().filter(|_| is_object(&argument.name, &argument.binding)),
    })
}
