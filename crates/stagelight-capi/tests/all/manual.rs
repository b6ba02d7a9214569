//! Holds `docs/c-api.md` to the header.

use std::collections::BTreeSet;
use std::fs;

use crate::declarations::header;
use crate::installed::{compile, folder, in_crate, program, run};

fn manual() -> String {
    fs::read_to_string(in_crate("../../docs/c-api.md")).unwrap()
}

/// A name that ends in `_` stands for all that start so.
fn names(text: &str) -> BTreeSet<&str> {
    let words = text.split(|letter: char| !letter.is_ascii_alphanumeric() && letter != '_');
    words.filter(|word| word.to_ascii_lowercase().starts_with("sl_")).collect()
}

#[test]
fn the_manual_and_the_comments_name_only_what_is_declared() {
    let (header, manual) = (header(), manual());
    let code: Vec<&str> = header.lines().map(|line| line.split("//").next().unwrap()).collect();
    let code = code.join("\n");
    let declared = names(&code);
    for name in names(&manual).into_iter().chain(names(&header)) {
        let is_prefix = name.ends_with('_') && declared.iter().any(|known| known.starts_with(name));
        assert!(declared.contains(name) || is_prefix, "{name} is not in the header");
    }
}

#[test]
fn the_manuals_snippets_compile_and_its_program_runs() {
    let (manual, work) = (manual(), folder("manual"));
    let snippets: Vec<&str> = manual.split("```c\n").skip(1).map(|rest| rest.split("```").next().unwrap()).collect();
    fs::write(work.join("manual.c"), snippets.concat()).unwrap();
    compile(&work.join("manual.c"), &["stagelight"], &work.join("manual"));
    run(&mut program(&work.join("manual")));
    assert!(work.join("ball.png").exists());
}
