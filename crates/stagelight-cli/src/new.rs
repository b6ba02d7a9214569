//! `new`: a copy of a stock pipeline, and beside it what it names, at the content paths that override the originals.

use std::borrow::Cow;
use std::io::ErrorKind;
use std::path::Path;

use anyhow::Result;
use stagelight::{Diagnostic, Tier};
use stagelight_viewer::starter;

use crate::args::NewArgs;
use crate::{output, report, settings};

/// The ending of a kind of file, and its schema's content path and text.
const SCHEMAS: [(&str, &str, &str); 2] = [
    (".pipeline.xml", "schema/pipeline.xsd", include_str!("../schema/pipeline.xsd")),
    (".material.xml", "schema/material.xsd", include_str!("../schema/material.xsd")),
];

pub fn run(args: &NewArgs) -> Result<()> {
    let renderer = settings::dry_renderer(Tier::Auto)?;
    let wanted = starter::files(renderer.content(), &args.from, &args.with)?;
    let edited = args.folder.join(wanted[0].0);
    if args.with.is_empty() && edited.symlink_metadata().is_ok() {
        let problem = Diagnostic::error("file-exists", format!("{} already exists", edited.display()));
        return Err(problem.help("nothing was written; choose another folder").into());
    }
    let mut files: Vec<(&str, Cow<[u8]>)> = Vec::new();
    for (path, bytes) in wanted {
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
        let created = create(&path, bytes).map_err(|cause| output::refusal(&path, cause))?;
        report::result(format_args!("{} {}", if created { "wrote" } else { "kept " }, path.display()))?;
    }
    let edited = quoted(&edited.to_string_lossy());
    report::result(format_args!(
        "\nEdit any of these. Each save shows in:\n  stagelight demo --pipeline {edited}\n  \
         stagelight view MODEL.glb --pipeline {edited}\nCheck them with no GPU:\n  stagelight check {edited}"
    ))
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
    match stagelight::assets::write_new_file(path, bytes) {
        Ok(()) => Ok(true),
        Err(error) if error.kind() == ErrorKind::AlreadyExists => Ok(false),
        Err(error) => Err(error),
    }
}

/// A word that a POSIX shell reads back as it is.
fn quoted(word: &str) -> String {
    let plain = word.chars().all(|sign| sign.is_alphanumeric() || "/._-".contains(sign));
    if plain { word.into() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}
