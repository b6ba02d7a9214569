//! `new`: a copy of a stock pipeline, and beside it what it names, at the content paths that override the originals.

use std::borrow::Cow;
use std::io::ErrorKind;
use std::path::Path;

use anyhow::Result;
use stagelight::assets::PBR_SHADER;
use stagelight::{Content, Diagnostic, Tier};

use crate::args::NewArgs;
use crate::{output, report, settings};

/// The ending of a kind of file, and its schema's content path and text.
const SCHEMAS: [(&str, &str, &str); 2] = [
    (".pipeline.xml", "schema/pipeline.xsd", include_str!("../schema/pipeline.xsd")),
    (".material.xml", "schema/material.xsd", include_str!("../schema/material.xsd")),
];

pub fn run(args: &NewArgs) -> Result<()> {
    let renderer = settings::dry_renderer(Tier::Auto)?;
    let content = renderer.content();
    // At the top of the folder, since a pipeline's own folder becomes a content root.
    let main = find_stock(content, &args.from)?;
    let edited = args.folder.join(main.0);
    if args.with.is_empty() && edited.symlink_metadata().is_ok() {
        let problem = Diagnostic::error("file-exists", format!("{} already exists", edited.display()));
        return Err(problem.help("nothing was written; choose another folder").into());
    }
    let mut wanted = vec![main];
    for path in args.with.iter().map(String::as_str).chain([PBR_SHADER]) {
        let file = find_built_in(content, path)?;
        wanted.extend(Some(file).filter(|file| !wanted.contains(file)));
    }

    let mut files: Vec<(&str, Cow<[u8]>)> = Vec::new();
    for (path, bytes) in with_all_named(content, wanted) {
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

/// A built-in file's content path and bytes.
type BuiltIn<'a> = (&'a str, &'a [u8]);

fn find_built_in<'a>(content: &'a Content, wanted: &str) -> Result<BuiltIn<'a>, Diagnostic> {
    content.built_ins().find(|(path, _)| *path == wanted).ok_or_else(|| {
        Diagnostic::error("missing-file", format!("there is no built-in file \"{wanted}\""))
            .suggest(wanted, content.built_ins().map(|(path, _)| path))
    })
}

/// A stock pipeline, under its file's name alone.
fn find_stock<'a>(content: &'a Content, wanted: &str) -> Result<BuiltIn<'a>, Diagnostic> {
    let stock = || {
        content.built_ins().filter_map(|(path, bytes)| {
            let file = path.strip_prefix("stagelight/").filter(|file| !file.contains('/'))?;
            Some((file.strip_suffix(".pipeline.xml")?, (file, bytes)))
        })
    };
    stock().find(|(name, _)| name.eq_ignore_ascii_case(wanted)).map(|(_, file)| file).ok_or_else(|| {
        let names: Vec<&str> = stock().map(|(name, _)| name).collect();
        let message = format!("there is no stock pipeline \"{wanted}\"; they are {}", names.join(", "));
        Diagnostic::error("unknown-pipeline", message).suggest(wanted, names)
    })
}

/// The files, then each built-in file whose content path is the value of an attribute in one before it.
fn with_all_named<'a>(content: &'a Content, mut files: Vec<BuiltIn<'a>>) -> Vec<BuiltIn<'a>> {
    let mut next = 0;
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
