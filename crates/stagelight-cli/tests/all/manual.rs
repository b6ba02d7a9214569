//! Every snippet and link in the manual is checked, here or by the test that this names.

use std::path::{Path, PathBuf};
use std::process::Command;

use stagelight::features::particles::Effect;
use stagelight::{Backend, Content, Gpu, Quality, Setting, Tier};

use crate::program::*;

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

fn read(path: &str) -> String {
    std::fs::read_to_string(root().join(path)).unwrap_or_else(|cause| panic!("{path}: {cause}"))
}

/// The paths in a folder, from the root.
fn list(folder: &str) -> Vec<String> {
    let names = root().join(folder).read_dir().unwrap().map(|entry| entry.unwrap().file_name());
    names.map(|name| format!("{folder}/{}", name.display())).collect()
}

fn pages() -> Vec<String> {
    let others = ["README.md", "ARCHITECTURE.md", "examples/README.md", "crates/stagelight-graph/README.md"];
    list("docs").into_iter().filter(|path| path.ends_with(".md")).chain(others.map(String::from)).collect()
}

/// A fenced block. A second word after its fence is the name by which others on its page refer to it.
struct Snippet {
    page: String,
    language: String,
    name: Option<String>,
    text: String,
}

fn snippets(wanted: impl Fn(&str) -> bool) -> Vec<Snippet> {
    let mut found = Vec::new();
    for page in pages() {
        for block in read(&page).split("\n```").skip(1).step_by(2) {
            let (heading, text) = block.split_once('\n').unwrap();
            let (language, name) = heading.split_once(' ').map_or((heading, None), |(word, name)| (word, Some(name)));
            let (language, name, text) = (language.to_owned(), name.map(String::from), format!("{text}\n"));
            found.push(Snippet { page: page.clone(), language, name, text });
        }
    }
    found.retain(|snippet| wanted(&snippet.language));
    found
}

#[test]
fn every_snippet_is_in_a_language_that_is_checked() {
    // The C API's tests compile its page. The last is for output.
    let checked = ["rust", "rust,no_run", "rust,ignore", "xml", "wgsl", "sh", "toml", "c", "cmake", "text"];
    for Snippet { page, language, .. } in snippets(|_| true) {
        assert!(checked.contains(&&*language), "{page} has a snippet in \"{language}\"");
    }
}

#[test]
fn rust_is_a_doctest_or_a_part_of_the_tutorials_example() {
    let doctests = read("crates/stagelight/src/manual.rs");
    for Snippet { page, .. } in snippets(|language| language.starts_with("rust")) {
        let is_compiled = doctests.contains(&format!("\"{page}\"")) || page == "crates/stagelight-graph/README.md";
        assert!(is_compiled, "add {page} to crates/stagelight/src/manual.rs");
    }
    let folder = "crates/stagelight/examples/tutorial";
    let paths = [list(folder), list(&format!("{folder}/look"))].concat();
    let files: Vec<String> = paths.iter().filter(|path| path.contains('.')).map(|path| read(path)).collect();
    let is_excerpt = |snippet: &Snippet| {
        snippet.language == "rust,ignore" || snippet.page == "docs/tutorial.md" && snippet.name.is_some()
    };
    for Snippet { page, text, .. } in snippets(|_| true).into_iter().filter(is_excerpt) {
        let holds = |file: &String| {
            let mut lines = file.lines().map(str::trim);
            text.lines().all(|wanted| lines.any(|line| line == wanted.trim()))
        };
        assert!(files.iter().any(holds), "this snippet of {page} is not in {folder}:\n{text}");
    }
}

/// The file that an XML snippet is, or is a part of.
fn whole_xml(text: &str) -> (&'static str, String) {
    let scene = r#"<Setup><RenderTarget id="SCENE" depthBuf="true" format="RGBA16F" /></Setup>"#;
    let in_pipeline = |stages: &str| format!("<Pipeline>{scene}<CommandQueue>{stages}</CommandQueue></Pipeline>");
    match text[1..].split([' ', '>']).next().unwrap() {
        "Pipeline" => ("a.pipeline.xml", text.into()),
        "Material" => ("a.material.xml", text.into()),
        "Effect" => ("a.effect.xml", text.into()),
        "Moods" => ("moods.xml", text.into()),
        "?xml-model" => ("a.pipeline.xml", format!("{text}{}", in_pipeline(""))),
        "Stage" | "Include" => ("a.pipeline.xml", in_pipeline(text)),
        _ => ("a.pipeline.xml", in_pipeline(&format!("<Stage>{text}</Stage>"))),
    }
}

#[test]
fn xml_and_shaders_have_no_problems() {
    let all = snippets(|language| language == "xml" || language == "wgsl");
    for Snippet { page, language, name, text } in &all {
        let folder = Folder::new();
        folder.write("vignette.wgsl", read("examples/vignette/vignette.wgsl"));
        folder.write("textures/leaf.png", std::fs::read(root().join("docs/pictures/town.jpg")).unwrap());
        for other in all.iter().filter(|other| other.page == *page) {
            other.name.iter().for_each(|name| folder.write(name, &other.text));
        }
        let (file, whole) = if language == "xml" { whole_xml(text) } else { ("a.wesl", text.clone()) };
        folder.write(file, whole);
        let problems = match file {
            "a.effect.xml" => {
                let mut warnings = Default::default();
                Effect::read(&Content::default(), folder.path(file), &mut warnings)
                    .err()
                    .unwrap_or(warnings)
                    .to_string()
            }
            "moods.xml" => folder.ends(0, "render card.gltf -o a.png --size 8x8 --set moods=moods.xml").err,
            // A hook has no entry point. The tutorial's example runs it.
            _ if name.as_deref() == Some("ripple.wesl") => continue,
            _ => Outcome::of(&mut folder.command(&format!("check {file}"))).err,
        };
        assert!(problems.trim().is_empty(), "{page}:\n{text}\n{problems}");
    }
}

/// Each word that follows this option.
fn values<'a>(words: &'a [&str], option: &'a str) -> impl Iterator<Item = &'a str> {
    words.windows(2).filter(move |pair| pair[0] == option).map(|pair| pair[1])
}

/// The program must understand the line. A content root that is not there keeps it from doing the work.
fn check_program(words: &[&str]) {
    let (folder, line) = (Folder::new(), words.join(" "));
    let stop = if matches!(words[0], "new" | "completions") { "" } else { "--content absent" };
    let outcome = Outcome::of(&mut folder.command(&format!("{line} {stop}")));
    assert!(outcome.status == i32::from(!stop.is_empty()), "{line}\n{}", outcome.err);
    let settings: String = values(words, "--set").map(|setting| format!(" --set {setting}")).collect();
    let problems = Outcome::of(&mut folder.command(&format!("check forward{settings}"))).err;
    assert!(!problems.contains("-setting]"), "{line}\n{problems}");
    for path in words.iter().filter(|word| word.starts_with("examples/")) {
        assert!(root().join(path).exists(), "{line}");
    }
}

/// Whatever of ours the line names must be there.
fn check_cargo(words: &[&str]) {
    let exists = |path: String| assert!(root().join(&path).exists() || root().join(path + ".rs").exists(), "{words:?}");
    let package = values(words, "-p").next().unwrap_or("stagelight");
    let manifest = read(&format!("crates/{package}/Cargo.toml"));
    values(words, "--path").for_each(|path| exists(path.trim_start_matches("../stagelight/").into()));
    values(words, "--example").for_each(|name| exists(format!("crates/{package}/examples/{name}")));
    values(words, "--bench").for_each(|name| exists(format!("crates/{package}/benches/{name}")));
    for feature in values(words, "--features").flat_map(|list| list.split(',')) {
        assert!(manifest.contains(&format!("\n{feature} = [")), "{words:?}");
    }
}

#[test]
fn commands_are_well_formed_and_name_only_what_there_is() {
    for Snippet { page, text, .. } in snippets(|language| language == "sh") {
        assert!(Command::new("sh").args(["-n", "-c", &text]).status().unwrap().success(), "{page}:\n{text}");
        for line in text.replace("\\\n", " ").lines().flat_map(|line| line.split("&&")) {
            let words = line.split_whitespace().skip_while(|word| word.contains('='));
            let words: Vec<&str> = words.take_while(|word| !word.starts_with(['#', '>', '|'])).collect();
            match words[..] {
                ["stagelight", ..] => check_program(&words[1..]),
                ["cargo", ..] => check_cargo(&words),
                _ => {}
            }
            let folders = ["scripts/", ".ci/", "fuzz/", "peers/"];
            let script = words.first().filter(|word| folders.iter().any(|folder| word.starts_with(folder)));
            assert!(script.is_none_or(|script| root().join(script).is_file()), "{page}: {line}");
        }
    }
}

#[test]
fn cargo_accepts_each_part_of_a_manifest() {
    for Snippet { page, text, .. } in snippets(|language| language == "toml") {
        let folder = Folder::new();
        folder.write("src/lib.rs", "");
        folder.write("Cargo.toml", format!("[package]\nname = \"a\"\nedition = \"2024\"\n[workspace]\n{text}"));
        let mut cargo = Command::new(env!("CARGO"));
        let outcome =
            Outcome::of(cargo.args(["metadata", "--no-deps", "--format-version=1"]).current_dir(folder.path("")));
        assert_eq!((outcome.status, &*outcome.err), (0, ""), "{page}");
    }
}

#[test]
fn links_lead_somewhere_and_the_readme_lists_every_page() {
    let anchor = |heading: &str| {
        let kept = heading.trim_start_matches('#').trim().chars().filter(|c| c.is_alphanumeric() || "-_ ".contains(*c));
        kept.collect::<String>().to_lowercase().replace(' ', "-")
    };
    for page in pages() {
        assert!(
            !page.starts_with("docs/") || read("README.md").contains(&format!("({page}")),
            "README.md lacks {page}"
        );
        let text = read(&page);
        let prose: String = text.split("\n```").step_by(2).collect();
        for link in prose.split("](").skip(1).filter_map(|rest| Some(rest.split_once(')')?.0)) {
            let (file, section) = link.split_once('#').unwrap_or((link, ""));
            let path = if file.is_empty() { root().join(&page) } else { root().join(&page).with_file_name(file) };
            let has_section = || {
                let text = std::fs::read_to_string(&path).unwrap();
                text.lines().any(|line| line.starts_with('#') && anchor(line) == section)
            };
            assert!(link.contains("://") || path.exists() && (section.is_empty() || has_section()), "{page}: {link}");
        }
    }
}

/// `UPDATE_MANUAL=1` writes the page afresh.
#[test]
fn the_page_of_settings_has_what_the_code_registers() {
    let renderer = stagelight::renderer(Gpu::open(Backend::Noop, Tier::Auto).unwrap());
    let mut settings: Vec<_> = renderer.settings().iter().map(|(setting, _)| setting).collect();
    settings.sort_by_key(|setting| setting.key());
    let row = |setting: &Setting| {
        let defaults =
            [Quality::Low, Quality::Medium, Quality::High].map(|preset| format!("`{}`", setting.default_for(preset)));
        let defaults = defaults[..if setting.follows_preset() { 3 } else { 1 }].join(", ");
        format!("| `{}` | {defaults} | {} | {} |\n", setting.key(), setting.accepts(), setting.about())
    };
    let heading = "| Setting | Default | Takes | Does |\n|---|---|---|---|\n";
    let page = read("docs/settings.md");
    let current = format!(
        "{}{heading}{}",
        page.split(heading).next().unwrap(),
        settings.into_iter().map(row).collect::<String>()
    );
    if std::env::var_os("UPDATE_MANUAL").is_some() {
        return std::fs::write(root().join("docs/settings.md"), current).unwrap();
    }
    assert!(page == current, "run this test with UPDATE_MANUAL=1");
}
