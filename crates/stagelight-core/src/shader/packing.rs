//! Packs a shader's uniforms into one block for the pass and one for the material, beside the view's.
//!
//! WebGL2 binds only 11 uniform buffers, each a multiple of 16 bytes.

use std::fmt::Write;

use rustc_hash::FxHashMap;
use wesl::syntax::{AddressSpace, DeclarationKind, GlobalDeclaration};

use super::Sources;
use super::link::Linked;
use super::words::replace_words;

/// The blocks' variables, by group. Linking gives every other name a suffix.
pub(super) const BLOCKS: [&str; 2] = ["pass_uniforms", "material_uniforms"];

/// Ends the name of a struct that only holds one uniform.
pub(super) const SLOT: &str = "_slot";

/// The linked text with its uniforms as members of the blocks, under their linked names.
pub(super) fn pack(linked: &Linked, sources: &Sources) -> String {
    let (mut text, mut members) = (linked.wgsl.clone(), [String::new(), String::new()]);
    let mut moved = FxHashMap::default();
    let mut slots = String::new();
    let declarations = linked.syntax.global_declarations.iter().map(|global| global.node());
    let structs: Vec<String> = declarations
        .filter_map(|it| if let GlobalDeclaration::Struct(it) = it { Some(it.ident.to_string()) } else { None })
        .collect();
    for global in &linked.syntax.global_declarations {
        let GlobalDeclaration::Declaration(variable) = global.node() else { continue };
        let (DeclarationKind::Var(Some((AddressSpace::Uniform, _))), Some(ty)) = (variable.kind, &variable.ty) else {
            continue;
        };
        let name = variable.ident.to_string();
        let item = &linked.origins[&name].item;
        if sources.unpacked.contains(item) {
            continue;
        }
        let group = usize::from(!sources.shared.contains(item));
        text = text.replacen(&global.to_string(), "", 1);
        // GLSL cannot state an offset, but it starts every struct on a row of 16 bytes. A struct needs no second one
        // round it, and WebGL2 allows only four levels.
        if structs.contains(&ty.to_string()) {
            let _ = write!(members[group], "@align(16) {name}: {ty}, ");
            moved.insert(name, (BLOCKS[group], ""));
        } else {
            let _ = writeln!(slots, "struct {name}{SLOT} {{ value: {ty} }}");
            let _ = write!(members[group], "@align(16) {name}: {name}{SLOT}, ");
            moved.insert(name, (BLOCKS[group], ".value"));
        }
    }
    let in_block = |word: &str, _: &str| moved.get(word).map(|(block, within)| format!("{block}.{word}{within}"));
    let mut text = replace_words(&text, in_block) + &slots;
    for (group, (block, members)) in BLOCKS.iter().zip(members).enumerate().filter(|(_, (_, list))| !list.is_empty()) {
        let _ = writeln!(text, "struct {block}_block {{ {members}}}");
        let _ = writeln!(text, "{}", declaration(group));
    }
    text
}

/// Of a group's block.
pub(super) fn declaration(group: usize) -> String {
    format!("@group({group}) @binding(3) var<uniform> {0}: {0}_block;", BLOCKS[group])
}
