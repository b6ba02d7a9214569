//! From a file's bytes to its JSON document: the GLB container, the version and the extensions.

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::json::{self, Document};
use super::{Job, Result, broken};
use crate::{Diagnostic, MATERIAL_LAYERS, Place};

/// Each extension that is understood, besides the materials' layers, and whether this build has it.
const EXTENSIONS: [(&str, bool); 16] = [
    ("EXT_mesh_gpu_instancing", true),
    ("EXT_meshopt_compression", cfg!(feature = "meshopt")),
    ("EXT_texture_webp", cfg!(feature = "webp")),
    ("KHR_animation_pointer", true),
    ("KHR_draco_mesh_compression", cfg!(feature = "draco")),
    ("KHR_lights_punctual", true),
    ("KHR_materials_emissive_strength", true),
    ("KHR_materials_pbrSpecularGlossiness", true),
    ("KHR_materials_unlit", true),
    ("KHR_materials_variants", true),
    ("KHR_mesh_quantization", true),
    ("KHR_meshopt_compression", cfg!(feature = "meshopt")),
    ("KHR_node_visibility", true),
    ("KHR_texture_basisu", cfg!(feature = "basis")),
    ("KHR_texture_transform", true),
    ("MSFT_texture_dds", true),
];

/// The document, and a GLB's binary chunk.
pub(super) fn parse<'a>(job: &Job, bytes: &'a [u8]) -> Result<(Document, Option<&'a [u8]>)> {
    let (json, binary) = if bytes.starts_with(b"glTF") { split_glb(bytes)? } else { (bytes, None) };
    let (decoded, _, had_errors) = encoding_rs::UTF_8.decode(json);
    let text = &*decoded;
    if !text.trim_start().starts_with('{') {
        let start: String = text.chars().take(40).collect();
        let cause = format!("the file is neither a GLB nor a JSON object: it starts with {start:?}");
        return Err(Diagnostic::error("not-gltf", cause).help("give a glTF 2.0 file: .gltf or .glb"));
    }
    if had_errors {
        job.warn(
            "not-utf8",
            "the JSON is not UTF-8, so accents in its names and paths are lost".into(),
            "save it as UTF-8",
        );
    }
    check_counts(job, text)?;
    let doc = serde_json::from_str(text).map_err(|cause| syntax_error(job, text, &cause))?;
    check_version(&doc)?;
    check_extensions(job, &doc)?;
    Ok((doc, binary))
}

fn split_glb(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>)> {
    let word = |bytes: &[u8], at: usize| bytes.as_chunks().0.get(at).map(|&word| u32::from_le_bytes(word) as usize);
    let cut_off = |part: &str| {
        Diagnostic::error("cut-off-file", format!("the file ends inside {part}, after {} bytes", bytes.len()))
            .help("copy or export it again")
    };
    let (version, length) = word(bytes, 1).zip(word(bytes, 2)).ok_or_else(|| cut_off("its header"))?;
    if version != 2 {
        return Err(unsupported_version(&version.to_string()));
    }
    // The stated length only marks off trailing bytes. The chunks' own lengths tell whether anything is missing.
    let mut rest = bytes.get(12..length).unwrap_or(&bytes[12..]);
    let (mut json, mut binary) = (None, None);
    while rest.len() >= 8 && binary.is_none() {
        let (header, body) = rest.split_at(8);
        let (chunk, after) =
            word(header, 0).and_then(|n| body.split_at_checked(n)).ok_or_else(|| cut_off("a chunk"))?;
        match &header[4..] {
            // Some exporters pad it with zeros, where the specification has spaces.
            b"JSON" => json = json.or(chunk.split(|byte| *byte == 0).next()),
            b"BIN\0" => binary = Some(chunk),
            _ => {}
        }
        rest = after;
    }
    Ok((json.ok_or_else(|| broken("the GLB has no JSON chunk"))?, binary))
}

/// The lengths of a document's lists, which take no memory to find.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Counts {
    nodes: Vec<IgnoredAny>,
    materials: Vec<IgnoredAny>,
    meshes: Vec<MeshCounts>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct MeshCounts {
    primitives: Vec<IgnoredAny>,
}

/// Three bytes of JSON, `{},`, can parse to hundreds. A text long enough to pass a limit that way is counted first.
fn check_counts(job: &Job, text: &str) -> Result<()> {
    let most_objects = text.len() / 3;
    let limits = &job.content.limits;
    if most_objects <= limits.nodes && most_objects as u64 * size_of::<json::Material>() as u64 <= limits.decoded_bytes
    {
        return Ok(());
    }
    let Counts { nodes, materials, meshes } =
        serde_json::from_str(text).map_err(|cause| syntax_error(job, text, &cause))?;
    job.check_node_count(nodes.len())?;
    job.spend(nodes.len(), size_of::<json::Node>())?;
    job.spend(materials.len(), size_of::<json::Material>())?;
    job.spend(meshes.len(), size_of::<json::Mesh>())?;
    job.spend(meshes.iter().map(|mesh| mesh.primitives.len()).sum(), size_of::<json::Primitive>())
}

fn syntax_error(job: &Job, text: &str, cause: &serde_json::Error) -> Diagnostic {
    let line_start: usize = text.split_inclusive('\n').take(cause.line().saturating_sub(1)).map(str::len).sum();
    let at = (line_start + cause.column().saturating_sub(1)).min(text.len());
    let message = cause.to_string();
    let message = message.rsplit_once(" at line ").map_or(message.as_str(), |(message, _)| message);
    let problem = if cause.is_eof() {
        Diagnostic::error("cut-off-file", "the JSON ends early").help("copy or export the file again")
    } else if cause.is_syntax() {
        Diagnostic::error("json-syntax", message).help(
            "JSON takes straight double quotes, a backslash written twice, and no comments, NaN or trailing commas",
        )
    } else {
        broken(message)
    };
    problem.at(Place::in_text(job.file.name.clone(), text, at..at + 1))
}

fn unsupported_version(version: &str) -> Diagnostic {
    Diagnostic::error("unsupported-version", format!("the file needs glTF {version}")).help("export it as glTF 2.0")
}

fn check_version(doc: &Document) -> Result<()> {
    let Some(asset) = &doc.asset else {
        return Err(Diagnostic::error("not-gltf", "the JSON has no \"asset\"").help("give a glTF 2.0 file"));
    };
    match &asset.min_version {
        Some(version) if version != "2.0" => Err(unsupported_version(version)),
        _ if asset.version.split('.').next() != Some("2") => Err(unsupported_version(&asset.version)),
        _ => Ok(()),
    }
}

fn check_extensions(job: &Job, doc: &Document) -> Result<()> {
    let is_missing = |name: &&str| {
        !EXTENSIONS.contains(&(name, true)) && MATERIAL_LAYERS.iter().all(|layer| layer.extension != *name)
    };
    let required: Vec<&str> = doc.extensions_required.iter().map(String::as_str).filter(is_missing).collect();
    if let Some(first) = required.first() {
        let message = format!("the file requires {}, which is not supported", required.join(" and "));
        let help = match EXTENSIONS.contains(&(first, false)) {
            true => "build `stagelight-assets` with its default features",
            false => "export the model without it",
        };
        return Err(Diagnostic::error("unsupported-extension", message).help(help));
    }
    for name in doc.extensions_used.iter().map(String::as_str).filter(is_missing) {
        job.warn("ignored-extension", format!("the extension {name} is ignored"), "the model is drawn without it");
    }
    Ok(())
}
