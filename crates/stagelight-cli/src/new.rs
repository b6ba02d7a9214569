//! `new`: copies of a stock pipeline and what it names, at the content paths that override the originals.

use std::borrow::Cow;
use std::io::{ErrorKind, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use stagelight::{Content, Diagnostic, Tier};

use crate::args::NewArgs;
use crate::{report, settings};

/// The ending of a kind of file, and its schema's content path and text.
const SCHEMAS: [(&str, &str, &str); 2] = [
    (".pipeline.xml", "schema/pipeline.xsd", include_str!("../../../schema/pipeline.xsd")),
    (".material.xml", "schema/material.xsd", include_str!("../../../schema/material.xsd")),
];

pub fn run(args: &NewArgs) -> Result<()> {
    let renderer = settings::dry_renderer(Tier::Auto)?;
    let (name, main) = find_stock(renderer.content(), &args.from)?;
    let edited = args.folder.join(main.0);
    let taken = edited.symlink_metadata().is_ok();
    ensure!(!taken, "{} already exists, and nothing was written; choose another folder", edited.display());

    let mut files: Vec<(&str, Cow<[u8]>)> = Vec::new();
    for (path, bytes) in with_all_named(renderer.content(), main) {
        let Some((_, schema, text)) = SCHEMAS.iter().find(|(ending, ..)| path.ends_with(ending)) else {
            files.push((path, bytes.into()));
            continue;
        };
        files.push((path, with_schema(str::from_utf8(bytes)?, path, schema).into_bytes().into()));
        if files.iter().all(|(known, _)| known != schema) {
            files.push((schema, text.as_bytes().into()));
        }
    }
    // The pipeline comes last, so that a run that failed part of the way can be repeated.
    for (path, bytes) in files.iter().rev() {
        let path = args.folder.join(path);
        let created = create(&path, bytes).with_context(|| format!("cannot write {}", path.display()))?;
        report::result(format_args!("{} {}", if created { "wrote" } else { "kept " }, path.display()))?;
    }
    let options = format!("--content {}", quoted(&args.folder.to_string_lossy()));
    report::result(format_args!(
        "\nEdit {}. Each save shows in:\n  stagelight view MODEL.glb {options} --pipeline {name}\n\
         Check it with no GPU:\n  stagelight check {name} {options}",
        edited.display()
    ))
}

/// A built-in file's content path and bytes.
type BuiltIn<'a> = (&'a str, &'a [u8]);

fn find_stock<'a>(content: &'a Content, wanted: &str) -> Result<(&'a str, BuiltIn<'a>), Diagnostic> {
    let name_of = |path: &'a str| path.strip_prefix("stagelight/")?.strip_suffix(".pipeline.xml");
    let stock = || content.built_ins().filter_map(|file| Some((name_of(file.0).filter(|n| !n.contains('/'))?, file)));
    stock().find(|(name, _)| name.eq_ignore_ascii_case(wanted)).ok_or_else(|| {
        let names: Vec<&str> = stock().map(|(name, _)| name).collect();
        let message = format!("there is no stock pipeline \"{wanted}\"; they are {}", names.join(", "));
        Diagnostic::error("unknown-pipeline", message).suggest(wanted, names)
    })
}

/// A file, then each built-in file whose content path is the value of an attribute in one before it.
fn with_all_named<'a>(content: &'a Content, first: BuiltIn<'a>) -> Vec<BuiltIn<'a>> {
    let (mut files, mut next) = (vec![first], 0);
    while let Some(&(path, bytes)) = files.get(next) {
        next += 1;
        let text = if path.ends_with(".xml") { String::from_utf8_lossy(bytes) } else { continue };
        for file in content.built_ins().filter(|(named, _)| text.contains(&format!("=\"{named}\""))) {
            if !files.contains(&file) {
                files.push(file);
            }
        }
    }
    files
}

/// Points an editor at the schema, in place of any pointer that the original has. It must follow the declaration.
fn with_schema(xml: &str, path: &str, schema: &str) -> String {
    let pointer = format!("<?xml-model href=\"{}{schema}\"?>", "../".repeat(path.matches('/').count()));
    let mut lines: Vec<&str> = xml.lines().filter(|line| !line.starts_with("<?xml-model")).collect();
    lines.insert(usize::from(xml.starts_with("<?xml ")), &pointer);
    lines.join("\n") + "\n"
}

/// False if the file was already there.
fn create(path: &Path, bytes: &[u8]) -> std::io::Result<bool> {
    path.parent().map(std::fs::create_dir_all).transpose()?;
    match std::fs::File::create_new(path) {
        Ok(mut file) => file.write_all(bytes).map(|()| true).inspect_err(|_| _ = std::fs::remove_file(path)),
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(false),
        Err(error) => Err(error),
    }
}

/// A word that a POSIX shell reads back as it is.
fn quoted(word: &str) -> String {
    let plain = word.chars().all(|sign| sign.is_alphanumeric() || "/._-".contains(sign));
    if plain { word.into() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}
