//! Reads a pipeline file and the files that it includes.

use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::read_command::read_command;
use super::vocabulary::{ELEMENTS, FORMATS, MOST_COLOR_BUFFERS};
use super::{Condition, PipelineData, Stage, Target, TargetFormat};
use crate::xml::value::{find_keyword, offer_keywords};
use crate::xml::{Attributes, Document, Element};
use crate::{Content, Diagnostic, Diagnostics, Located};

/// The most elements in a pipeline once its includes are expanded. Real ones have a few hundred.
const MOST_ELEMENTS: usize = 100_000;

/// The most bytes of XML in a pipeline once its includes are expanded.
const MOST_BYTES: usize = 64 << 20;

/// Reads a pipeline, and reports every error and warning to `problems`.
///
/// It returns all that it could read, so that a caller can go on to look for other problems. The result is fit to
/// draw only if no error was reported. Includes are looked for in the content roots, then beside `file`, then among
/// the built-in files.
pub fn read_pipeline(content: &Content, file: &Located, problems: &mut Diagnostics) -> PipelineData {
    let mut content = content.clone();
    if let Some(folder) = file.path.as_deref().and_then(std::path::Path::parent) {
        content.add_root(folder);
    }
    let mut reader = Reader {
        content: &content,
        problems,
        pipeline: PipelineData::new(&*file.name),
        included: FxHashMap::default(),
        target_indices: FxHashMap::default(),
        reading: Vec::new(),
        elements: 0,
        bytes: 0,
    };
    if let Some(document) = reader.parse(file) {
        reader.read_document(&document, Wanted::Everything);
    }
    let complete = !reader.is_full();
    let pipeline = reader.pipeline;
    if complete {
        pipeline.validate(problems);
    }
    pipeline
}

/// What an include takes from its file.
#[derive(Clone, Copy, PartialEq)]
enum Wanted {
    Targets,
    Everything,
}

struct Reader<'a> {
    content: &'a Content,
    problems: &'a mut Diagnostics,
    pipeline: PipelineData,
    /// By content path; `None` for a file that could not be read.
    included: FxHashMap<String, Option<Rc<Document>>>,
    target_indices: FxHashMap<String, usize>,
    /// The files that are being read, outermost first.
    reading: Vec<Arc<str>>,
    elements: usize,
    bytes: usize,
}

impl Reader<'_> {
    fn parse(&mut self, file: &Located) -> Option<Document> {
        self.pipeline.sources.extend(file.path.clone());
        let parsed = Document::parse(file, &self.content.limits, self.problems)
            .and_then(|document| document.root_named("Pipeline").map(drop).map(|()| document));
        parsed.map_err(|problem| self.problems.push(problem)).ok()
    }

    fn is_full(&self) -> bool {
        self.elements > MOST_ELEMENTS || self.bytes > MOST_BYTES
    }

    /// Counts an element, and says whether there is room for it.
    fn admit(&mut self, element: Element) -> bool {
        if self.is_full() {
            return false;
        }
        self.elements += 1;
        if self.is_full() {
            self.report_full(element);
        }
        !self.is_full()
    }

    fn report_full(&mut self, element: Element) {
        let mebibytes = MOST_BYTES >> 20;
        let message = format!("with its includes, the pipeline is over {MOST_ELEMENTS} elements or {mebibytes} MiB");
        self.problems.push(Diagnostic::error("over-limit", message).at(element.place()));
    }

    fn read_document(&mut self, document: &Document, wanted: Wanted) {
        let root = document.root();
        if self.is_full() {
            return;
        }
        self.bytes += root.xml().len();
        if self.is_full() {
            return self.report_full(root);
        }
        root.attributes_in(ELEMENTS, self.problems);
        self.reading.push(root.place().file);
        let mut sections = Vec::new();
        for child in root.children() {
            if !self.admit(child) {
                break;
            }
            match child.name() {
                "Include" => self.include(child, wanted),
                name if sections.contains(&name) => {
                    let message = format!("only the first <{name}> of a file is read");
                    let problem = Diagnostic::warning("repeated-element", message).at(child.place());
                    self.problems.push(problem.help("move what this one holds into the first"));
                }
                "CommandQueue" if wanted == Wanted::Targets => {}
                name @ ("Setup" | "CommandQueue") => {
                    sections.push(name);
                    self.read_section(child);
                }
                _ => self.problems.push(child.unexpected(&["Setup", "CommandQueue", "Include"])),
            }
        }
        self.reading.pop();
    }

    fn read_section(&mut self, section: Element) {
        section.attributes_in(ELEMENTS, self.problems);
        for child in section.children() {
            if !self.admit(child) {
                break;
            }
            match (section.name(), child.name()) {
                ("Setup", "RenderTarget") => self.read_target(child),
                ("Setup", "Include") => self.include(child, Wanted::Targets),
                ("Setup", _) => self.problems.push(child.unexpected(&["RenderTarget", "Include"])),
                (_, "Stage") => self.read_stage(child),
                (_, "Include") => self.include(child, Wanted::Everything),
                _ => self.problems.push(child.unexpected(&["Stage", "Include"])),
            }
        }
    }

    fn include(&mut self, element: Element, wanted: Wanted) {
        element.expect_no_children(self.problems);
        let Some(document) = self.included_document(element) else { return };
        let name = document.root().place().file;
        let problem = if let Some(first) = self.reading.iter().position(|open| *open == name) {
            let chain = self.reading[first..].join(" includes ");
            Diagnostic::error("include-cycle", format!("{chain} includes {name}")).help("remove one of these includes")
        } else if self.reading.len() >= self.content.limits.nesting {
            Diagnostic::error("over-limit", format!("includes nest more than {} deep", self.reading.len()))
        } else {
            let first = self.pipeline.stages.len();
            self.read_document(&document, wanted);
            return self.keep_range(element, first);
        };
        self.problems.push(problem.at(element.place_of("source")));
    }

    /// Applies an include's `from`, `after` and `until` to the stages that it brought, which start at `first`.
    fn keep_range(&mut self, element: Element, first: usize) {
        let stages = &mut self.pipeline.stages;
        for name in ["from", "after", "until"] {
            let Some(id) = element.get(name).filter(|id| !id.is_empty()) else { continue };
            match stages[first..].iter().position(|stage| stage.id == id) {
                Some(at) if name == "until" => stages.truncate(first + at),
                Some(at) => drop(stages.drain(first..first + at + usize::from(name == "after"))),
                None => {
                    let problem = Diagnostic::error("unknown-stage", format!("this include brings no stage \"{id}\""));
                    let ids = stages[first..].iter().take(1000).map(|stage| stage.id.as_str());
                    self.problems.push(problem.at(element.place_of(name)).suggest(id, ids));
                }
            }
        }
    }

    fn included_document(&mut self, element: Element) -> Option<Rc<Document>> {
        let mut attributes = element.attributes_in(ELEMENTS, self.problems);
        let Some(path) = attributes.path("source") else {
            attributes.report("source", Diagnostic::error("missing-attribute", "<Include> needs a source"));
            return None;
        };
        if !self.included.contains_key(&path) {
            let file = self.content.find(&path).map_err(|problem| attributes.report("source", problem)).ok();
            let document = file.and_then(|file| self.parse(&file)).map(Rc::new);
            self.included.insert(path.clone(), document);
        }
        self.included[&path].clone()
    }

    fn read_target(&mut self, element: Element) {
        element.expect_no_children(self.problems);
        let mut attributes = element.attributes_in(ELEMENTS, self.problems);
        let depth_from = element.get("depthFrom").filter(|id| !id.is_empty()).map(String::from);
        let stencil = attributes.flag("stencilBuf", false);
        let target = Target {
            id: attributes.text("id").into(),
            colors: read_formats(&mut attributes),
            depth: attributes.flag("depthBuf", false) || stencil || depth_from.is_some(),
            stencil,
            depth_from,
            size: ["width", "height"].map(|name| attributes.count(name, 0, u32::MAX)),
            scale: attributes.number("scale", 1.0),
            max_samples: attributes.count("maxSamples", 0, u32::MAX),
            place: element.place(),
        };
        let most = self.content.limits.texture_side;
        if target.size.iter().any(|&side| side as f32 * target.scale > most as f32) {
            let message = format!("target \"{}\" is more than {most} pixels along a side", target.id);
            attributes.report("width", Diagnostic::error("over-limit", message));
        }
        match self.target_indices.get(&target.id).map(|&index| &self.pipeline.targets[index]) {
            // The same file, included twice.
            Some(first) if first.place == target.place => {}
            // A file that includes this one has chosen another form for it.
            Some(first) if self.reading.iter().rev().skip(1).any(|outer| *outer == first.place.file) => {}
            Some(first) => {
                let message = format!("target \"{}\" is already declared at {}, which counts", first.id, first.place);
                attributes.report("id", Diagnostic::warning("repeated-target", message).help("rename one of them"));
            }
            None => {
                self.target_indices.insert(target.id.clone(), self.pipeline.targets.len());
                self.pipeline.targets.push(target);
            }
        }
    }

    fn read_stage(&mut self, element: Element) {
        let mut attributes = element.attributes_in(ELEMENTS, self.problems);
        let when = Condition::parse_all(attributes.text("when")).map_err(|problem| attributes.report("when", problem));
        let mut stage = Stage {
            id: attributes.text("id").into(),
            enabled: attributes.flag("enabled", true),
            link: attributes.path("link"),
            bypass: read_bypass(&mut attributes),
            when: when.unwrap_or_default(),
            commands: Vec::new(),
            place: element.place(),
            xml: element.xml().into(),
        };
        for child in element.children() {
            if !self.admit(child) {
                break;
            }
            stage.commands.extend(read_command(child, self.problems));
        }
        self.pipeline.stages.push(stage);
    }
}

fn read_formats(attributes: &mut Attributes) -> Vec<TargetFormat> {
    let words = attributes.text("format").split(|c: char| c == ',' || c.is_whitespace());
    let mut formats = Vec::new();
    for word in words.filter(|word| !word.is_empty()).take(MOST_COLOR_BUFFERS + 1) {
        formats.push(find_keyword(word, FORMATS).unwrap_or_else(|| {
            let problem = Diagnostic::error("unknown-format", format!("\"{word}\" is not a target format"));
            attributes.report("format", offer_keywords(problem, word, FORMATS));
            TargetFormat::default()
        }));
    }
    let count = attributes.count("numColBufs", formats.len().max(1) as u32, MOST_COLOR_BUFFERS as u32) as usize;
    if formats.len() > 1 && formats.len() != count {
        let message = format!("format lists {} formats for {count} colour buffers", formats.len());
        attributes.report("format", Diagnostic::error("bad-target", message).help("give one format, or one for each"));
    }
    formats.resize(count, formats.first().copied().unwrap_or_default());
    formats
}

fn read_bypass(attributes: &mut Attributes) -> Option<(String, String)> {
    let written = attributes.text("bypass");
    let pair = written.split_once(':').map(|(input, output)| (input.trim().into(), output.trim().into()));
    if pair.is_none() && !written.is_empty() {
        let problem = Diagnostic::error("bad-bypass", format!("bypass=\"{written}\" does not name two targets"));
        attributes.report("bypass", problem.help("write \"IN:OUT\", or \"IN:\" if OUT is the camera's output"));
    }
    pair
}
