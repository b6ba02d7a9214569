//! Holds the ABI to `abi.txt`, which lists all that has been released. Lines are only ever added to it.
//!
//! No struct has padding, which `examples.rs` has the compiler check, so its fields' order and types are its layout.

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use crate::declarations::{Declaration, Typed, declarations, header};
use crate::installed::{in_crate, prefix, run, update_or_compare};

/// One line for each promise. A parameter's name is no part of one.
fn promises(header: &str) -> BTreeSet<String> {
    let kinds = |list: &[Typed]| list.iter().map(|typed| typed.kind.as_str()).collect::<Vec<_>>().join(", ");
    let lines = |declaration| match declaration {
        Declaration::Function(it, list) => vec![format!("function {}({}) -> {}", it.name, kinds(&list), it.kind)],
        Declaration::Callback(it, list) => vec![format!("type {} = ({}) -> {}", it.name, kinds(&list), it.kind)],
        Declaration::Alias(it) => vec![format!("type {} = {}", it.name, it.kind)],
        Declaration::Value(name, _) if name == "SL_API_VERSION" => Vec::new(),
        Declaration::Value(name, value) => vec![format!("value {name} = {value}")],
        Declaration::Struct(name, fields) => {
            let field = |(index, it): (usize, &Typed)| format!("struct {name} {index:02}: {} {}", it.kind, it.name);
            let end = (fields[0].name != "struct_size").then(|| format!("struct {name} {:02}: ends", fields.len()));
            fields.iter().enumerate().map(field).chain(end).collect()
        }
    };
    declarations(header).into_iter().flat_map(lines).collect()
}

fn broken_by(header: &str) -> Vec<String> {
    let (released, kept) = (fs::read_to_string(in_crate("abi.txt")).unwrap(), promises(header));
    released.lines().filter(|line| !kept.contains(*line)).map(String::from).collect()
}

#[test]
fn nothing_that_was_released_has_changed_or_gone() {
    let broken = broken_by(&header());
    assert!(broken.is_empty(), "programs rely on these, so add something new instead:\n{}", broken.join("\n"));
    update_or_compare("abi.txt", &promises(&header()).into_iter().map(|line| line + "\n").collect::<String>());
}

#[test]
fn the_check_tells_a_change_from_an_addition() {
    let edited = |old: &str, new: &str| {
        assert!(header().contains(old), "{old}");
        broken_by(&header().replacen(old, new, 1))
    };
    for (old, new) in [
        ("sl_result sl_settle(sl_renderer renderer);", ""),
        ("sl_time_set(sl_renderer renderer, double", "sl_time_set(sl_renderer renderer, float"),
        ("float intensity;", "float added; float intensity;"),
        ("float intensity;", "double intensity;"),
        ("} sl_vec2;", "float added; } sl_vec2;"),
        ("SL_LIGHT_SPOT = 1", "SL_LIGHT_SPOT = 3"),
        ("typedef uint64_t sl_node;", "typedef uint32_t sl_node;"),
        ("(*sl_read_fn)(void *user, ", "(*sl_read_fn)("),
    ] {
        assert!(!edited(old, new).is_empty(), "{old} could become {new}");
    }
    assert!(edited("} sl_light_desc;", "float added; } sl_light_desc;").is_empty());
    assert!(
        edited("sl_settle(sl_renderer renderer);", "sl_settle(sl_renderer renamed);\nint sl_new(void);").is_empty()
    );
}

#[test]
fn the_shared_library_exports_the_header_and_nothing_else() {
    let library = prefix().join("lib/libstagelight.so");
    let symbols = run(Command::new("nm").args(["-D", "--defined-only", "--format=just-symbols"]).arg(&library));
    let function = |declaration| if let Declaration::Function(it, _) = declaration { Some(it.name) } else { None };
    let declared: BTreeSet<String> = declarations(&header()).into_iter().filter_map(function).collect();
    assert_eq!(symbols.lines().map(String::from).collect::<BTreeSet<_>>(), declared);
    assert!(run(Command::new("readelf").arg("-d").arg(&library)).contains("[libstagelight.so.1]"));
}
