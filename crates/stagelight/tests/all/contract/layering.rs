//! The rules of ARCHITECTURE.md that can be read from the source.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

/// Each may use only those before it.
const SUBJECTS: [&str; 12] = [
    "common",
    "shading",
    "visibility",
    "shadows",
    "lighting",
    "atmosphere",
    "world",
    "post",
    "game",
    "overlay",
    "debug",
    "horde3d",
];

/// Each file under a folder of `crates`, with its code: no comments, and no tests.
fn sources(folder: &str) -> Vec<(PathBuf, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(folder);
    let (mut folders, mut files) = (vec![root.clone()], Vec::new());
    while let Some(folder) = folders.pop() {
        for path in std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
            if path.is_dir() {
                folders.push(path);
            } else if !path.to_string_lossy().contains("tests") {
                let text = std::fs::read_to_string(&path).unwrap();
                let lines = text.split("#[cfg(test)]\nmod tests {").next().unwrap().lines();
                let code: Vec<&str> = lines.filter(|line| !line.trim_start().starts_with("//")).collect();
                files.push((path.strip_prefix(&root).unwrap().into(), code.join("\n")));
            }
        }
    }
    assert!(!files.is_empty());
    files
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|letter: char| !letter.is_alphanumeric() && letter != '_').filter(|word| !word.is_empty())
}

/// The names that come straight after each `prefix`, those of a list in braces included.
fn names_after<'a>(text: &'a str, prefix: &'a str) -> impl Iterator<Item = &'a str> {
    text.split(prefix).skip(1).flat_map(|rest| {
        let list = rest.strip_prefix('{').map_or(rest, |list| list.split(';').next().unwrap());
        list.split(',').take(if rest.starts_with('{') { usize::MAX } else { 1 }).filter_map(|item| words(item).next())
    })
}

fn rank(path: &Path) -> Option<usize> {
    SUBJECTS.iter().position(|subject| path.starts_with(subject))
}

#[test]
fn a_subject_uses_only_those_before_it() {
    let files = sources("stagelight-features/src");
    let shaders = files.iter().filter(|(path, _)| path.extension().is_some_and(|end| end == "wesl"));
    let mut ranks: HashMap<&str, usize> = shaders
        .filter(|(path, _)| !path.starts_with("horde3d"))
        .map(|(path, _)| (path.file_stem().unwrap().to_str().unwrap(), rank(path).unwrap()))
        .collect();
    ranks.insert("horde3d", SUBJECTS.len() - 1);
    let mut upward = Vec::new();
    for (path, code) in files.iter().filter(|(path, _)| path != Path::new("lib.rs")) {
        let modules = names_after(code, "crate::").map(|name| (name, rank(Path::new(name))));
        let imports = names_after(code, "stagelight::").map(|name| (name, ranks.get(name).copied()));
        let own = rank(path).unwrap_or_else(|| panic!("{} is in no subject", path.display()));
        upward.extend(
            modules
                .chain(imports)
                .filter(|(_, used)| *used > Some(own))
                .map(|(name, _)| format!("{} uses {name}", path.display())),
        );
    }
    assert!(upward.is_empty(), "{upward:#?}");
}

#[test]
fn a_stock_feature_uses_only_what_a_user_can() {
    let facade = sources("stagelight/src");
    let exported: HashSet<&str> = facade
        .iter()
        .filter(|(path, _)| ["lib.rs", "features.rs"].map(Path::new).contains(&&**path))
        .flat_map(|(_, code)| words(code))
        .collect();
    let parts = ["stagelight-core/src", "stagelight-scene/src", "stagelight-assets/src"].map(sources).concat();
    let hidden: Vec<String> = (parts.iter().flat_map(|(_, code)| code.split("#[doc(hidden)]").skip(1)))
        .filter_map(|rest| {
            Some(words(rest.split_once("pub fn ")?.1).next()?.into())
                .filter(|_| rest.trim_start().starts_with("pub fn"))
        })
        .collect();
    // A name that a public function has too proves nothing.
    let declared =
        |name: &str| parts.iter().map(|(_, code)| code.matches(&format!("pub fn {name}(")).count()).sum::<usize>();
    let hidden: Vec<&String> = hidden.iter().filter(|name| declared(name) == 1).collect();
    assert!(hidden.len() > 5);
    let mut private = Vec::new();
    for (path, code) in sources("stagelight-features/src") {
        let crates =
            ["core", "scene", "scene::render", "assets", "assets::pipeline", "assets::particles", "assets::xml"];
        for prefix in crates.map(|part| format!("stagelight_{part}::")) {
            let items = names_after(&code, &prefix).filter(|name| !exported.contains(name) && *name != "render");
            private.extend(items.map(|name| format!("{} uses {prefix}{name}", path.display())));
        }
        let calls =
            hidden.iter().filter(|name| [".", "::"].iter().any(|before| code.contains(&format!("{before}{name}("))));
        private.extend(calls.map(|name| format!("{} calls {name}", path.display())));
    }
    assert!(private.is_empty(), "{private:#?}");
}

#[test]
fn core_names_no_effect() {
    let effects = [
        "antialias",
        "bloom",
        "cascade",
        "decal",
        "deferred",
        "dissolve",
        "fog",
        "fxaa",
        "gbuffer",
        "grass",
        "mood",
        "outline",
        "overdraw",
        "particle",
        "probe",
        "reflection",
        "tonemap",
        "water",
    ];
    let mut named = Vec::new();
    for (path, code) in [sources("stagelight-core/src"), sources("stagelight-core/shaders")].concat() {
        let is_shader = path.extension().is_some_and(|end| end == "wesl");
        let texts: Vec<&str> = if is_shader { vec![&code] } else { code.split('"').skip(1).step_by(2).collect() };
        let flags = texts
            .iter()
            .flat_map(|text| words(text).filter(|word| *word == text.trim() || word.to_uppercase() == *word));
        for word in flags.filter(|word| {
            word.to_lowercase()
                .split('_')
                .any(|part| effects.contains(&part.trim_end_matches('s')) || effects.contains(&part))
        }) {
            named.push(format!("{} names {word}", path.display()));
        }
    }
    assert!(named.is_empty(), "{named:#?}");
}
