//! The `[[FX]]` section: what a material can set, and each context's sections and render state.

use std::ops::Range;

use stagelight_assets::{Diagnostic, Place};

use super::text::{File, Section};
use super::{over_limit, problem};

/// Of contexts, samplers and uniforms together.
const MOST_ENTRIES: usize = 1000;

/// The GLSL of one of Horde3D's back ends. Between equally complete ones, the later is run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Dialect {
    OpenGlEs3,
    Old,
    OpenGl4,
}

pub(super) struct Uniform {
    pub name: String,
    /// One number, or four.
    pub default: Vec<f32>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Address {
    Wrap,
    Clamp,
    Border,
}

#[derive(Clone)]
pub(super) struct Sampler {
    pub name: String,
    /// The content path of its default texture.
    pub image: Option<String>,
    pub address: Address,
    /// As `@filtering` takes it.
    pub filtering: &'static str,
}

impl Sampler {
    pub fn new(name: &str) -> Self {
        Self { name: name.into(), image: None, address: Address::Wrap, filtering: "trilinear" }
    }
}

/// The words are those of our own attributes.
#[derive(Clone, Copy)]
pub(super) struct State {
    pub tests_depth: bool,
    pub writes_depth: bool,
    pub depth_test: &'static str,
    pub cull: &'static str,
    pub blend: Option<[&'static str; 2]>,
    pub alpha_to_coverage: bool,
}

pub(super) struct Context {
    pub name: String,
    pub place: Place,
    /// The bytes of its vertex and its pixel shader, or why it cannot run.
    pub sections: Result<[Range<usize>; 2], Diagnostic>,
    pub state: State,
}

pub(super) struct Fx {
    pub uniforms: Vec<Uniform>,
    pub samplers: Vec<Sampler>,
    pub dialect: Dialect,
    /// Those of the dialect.
    pub contexts: Vec<Context>,
}

const BOOLEANS: &[(&str, bool)] = &[("true", true), ("false", false), ("1", true), ("0", false)];
const ADDRESSES: &[(&str, Address)] =
    &[("Wrap", Address::Wrap), ("Clamp", Address::Clamp), ("Border", Address::Border)];
const FILTERS: &[(&str, &str)] =
    &[("Trilinear", "trilinear"), ("Bilinear", "bilinear_mipmapped"), ("None", "nearest_mipmapped")];
const CULLS: &[(&str, &str)] = &[("Back", "back"), ("Front", "front"), ("None", "none")];
const DEPTH_TESTS: &[(&str, &str)] = &[
    ("LessEqual", "nearer_equal"),
    ("Less", "nearer"),
    ("Equal", "equal"),
    ("Always", "always"),
    ("Greater", "farther"),
    ("GreaterEqual", "farther_equal"),
];
const BLENDS: &[(&str, [&str; 2])] = &[
    ("Replace", ["zero", "zero"]),
    ("Blend", ["src_alpha", "one_minus_src_alpha"]),
    ("Add", ["one", "one"]),
    ("AddBlended", ["src_alpha", "one"]),
    ("Mult", ["dst", "zero"]),
];
const FACTORS: &[(&str, &str)] = &[
    ("Zero", "zero"),
    ("One", "one"),
    ("SrcAlpha", "src_alpha"),
    ("OneMinusSrcAlpha", "one_minus_src_alpha"),
    ("DestAlpha", "dst_alpha"),
    ("OneMinusDestAlpha", "one_minus_dst_alpha"),
    ("SrcColor", "src"),
    ("OneMinusSrcColor", "one_minus_src"),
    ("DestColor", "dst"),
    ("OneMinusDestColor", "one_minus_dst"),
];
const ENTRIES: &[&str] =
    &["float", "float4", "sampler2D", "samplerCube", "sampler3D", "buffer", "context", "OpenGL4", "OpenGLES3"];
const SAMPLER_KEYS: &[&str] = &["Texture", "Address", "Filter", "MaxAnisotropy", "TexUnit", "Usage", "}"];
const CONTEXT_KEYS: &[&str] = &[
    "VertexShader",
    "PixelShader",
    "GeometryShader",
    "TessControlShader",
    "TessEvalShader",
    "ComputeShader",
    "TessPatchVertices",
    "ZEnable",
    "ZWriteEnable",
    "ZFunc",
    "CullMode",
    "BlendMode",
    "AlphaToCoverage",
    "}",
];

struct Reader<'a> {
    file: &'a File,
    sections: &'a [Section<'a>],
    /// What is left of the section, with no comments, and where that ends in the file.
    rest: &'a str,
    end: usize,
    /// The bytes of the last word that was taken.
    last: Range<usize>,
}

impl Fx {
    pub fn read(file: &File, sections: &[Section<'_>]) -> Result<Self, Diagnostic> {
        let absent = || problem("this file has no [[FX]] section").at(file.whole());
        let (_, span) = sections.iter().find(|(name, _)| *name == "FX").ok_or_else(absent)?;
        let plain = file.uncommented(span.clone())?;
        let mut reader = Reader { file, sections, rest: &plain, end: span.end, last: 0..0 };
        let (mut uniforms, mut samplers, mut contexts) = (Vec::new(), Vec::new(), Vec::new());
        let mut block = Dialect::Old;
        while !reader.peek().is_empty() || block != Dialect::Old {
            match reader.keyword(if block == Dialect::Old { ENTRIES } else { &["context", "}"] })? {
                kind @ ("float" | "float4") => uniforms.push(reader.uniform(kind == "float4")?),
                "buffer" => _ = (reader.name()?, reader.keyword(&[";"])?),
                "context" => contexts.push((block, reader.context()?)),
                "}" => block = Dialect::Old,
                name @ ("OpenGL4" | "OpenGLES3") => {
                    reader.keyword(&["{"])?;
                    block = if name == "OpenGL4" { Dialect::OpenGl4 } else { Dialect::OpenGlEs3 };
                }
                _ => samplers.push(reader.sampler()?),
            }
            if uniforms.len() + samplers.len() + contexts.len() > MOST_ENTRIES {
                return Err(over_limit(format!("[[FX]] has more than {MOST_ENTRIES} entries")).at(reader.place()));
            }
        }
        // A game adds its contexts only for the back end that it runs on.
        let count = |dialect: &Dialect| contexts.iter().filter(|(own, _)| own == dialect).count();
        let dialects = [Dialect::OpenGlEs3, Dialect::Old, Dialect::OpenGl4];
        let dialect = dialects.into_iter().max_by_key(count).unwrap_or(Dialect::Old);
        let contexts = contexts.into_iter().filter(|(own, _)| *own == dialect).map(|(_, context)| context).collect();
        Ok(Self { uniforms, samplers, dialect, contexts })
    }
}

impl<'a> Reader<'a> {
    /// The next word, string or mark. It is empty at the end.
    fn peek(&self) -> &'a str {
        let rest = self.rest.trim_start();
        let ends = |letter: char| letter.is_whitespace() || "{}()<>=,;".contains(letter);
        let length = match rest.strip_prefix('"') {
            Some(string) => string.find(['"', '\r', '\n']).map_or(rest.len(), |end| end + 2),
            None => rest.find(ends).map_or(rest.len(), |end| end.max(1)),
        };
        &rest[..length]
    }

    fn take(&mut self) -> &'a str {
        let (word, rest) = (self.peek(), self.rest.trim_start());
        self.last = self.end - rest.len()..self.end - rest.len() + word.len();
        self.rest = &rest[word.len()..];
        word
    }

    fn take_if(&mut self, mark: &str) -> bool {
        self.peek() == mark && !self.take().is_empty()
    }

    fn place(&self) -> Place {
        self.file.place(self.last.clone())
    }

    fn unexpected(&self, word: &str, wanted: &str) -> Diagnostic {
        let found = if word.is_empty() { "the end of [[FX]]".into() } else { format!("\"{word:.60}\"") };
        problem(format!("expected {wanted}, but found {found}")).at(self.place())
    }

    /// One of some words, in any letter case, as the list spells it.
    fn keyword(&mut self, words: &[&'static str]) -> Result<&'static str, Diagnostic> {
        let word = self.take();
        let found = words.iter().copied().find(|known| known.eq_ignore_ascii_case(word));
        found.ok_or_else(|| self.unexpected(word, &words.join(" or ")).suggest(word, words.iter().copied()))
    }

    fn choice<T: Copy>(&mut self, table: &[(&'static str, T)]) -> Result<T, Diagnostic> {
        let words: Vec<_> = table.iter().map(|(word, _)| *word).collect();
        let word = self.keyword(&words)?;
        Ok(table[words.iter().position(|known| *known == word).unwrap_or(0)].1)
    }

    /// A name, less its annotations.
    fn name(&mut self) -> Result<&'a str, Diagnostic> {
        let (name, last) = (self.take(), self.last.clone());
        if name.is_empty() || !name.chars().all(|letter| letter.is_ascii_alphanumeric() || letter == '_') {
            return Err(self.unexpected(name, "a name"));
        }
        if self.take_if("<") {
            while !matches!(self.peek(), ">" | "") {
                self.take();
            }
            self.keyword(&[">"])?;
        }
        self.last = last;
        Ok(name)
    }

    fn number(&mut self) -> Result<f32, Diagnostic> {
        let word = self.take();
        let number = word.trim_end_matches(['f', 'F']).parse().ok().filter(|number: &f32| number.is_finite());
        number.ok_or_else(|| self.unexpected(word, "a number"))
    }

    fn uniform(&mut self, is_vector: bool) -> Result<Uniform, Diagnostic> {
        let mut uniform = Uniform { name: self.name()?.into(), default: vec![0.0; if is_vector { 4 } else { 1 }] };
        if self.take_if("=") {
            is_vector.then(|| self.keyword(&["{"])).transpose()?;
            for (index, value) in uniform.default.iter_mut().enumerate() {
                if index == 0 || self.take_if(",") {
                    *value = self.number()?;
                }
            }
            is_vector.then(|| self.keyword(&["}"])).transpose()?;
        }
        self.keyword(&[";"]).map(|_| uniform)
    }

    /// Reads `{ Key = value; … }`, calling `value` for each key.
    fn entries(
        &mut self,
        keys: &[&'static str],
        mut value: impl FnMut(&mut Self, &'static str) -> Result<(), Diagnostic>,
    ) -> Result<(), Diagnostic> {
        self.keyword(&["{"])?;
        loop {
            let key = self.keyword(keys)?;
            if key == "}" {
                return Ok(());
            }
            self.keyword(&["="])?;
            value(self, key)?;
            self.keyword(&[";"])?;
        }
    }

    fn sampler(&mut self) -> Result<Sampler, Diagnostic> {
        let mut sampler = Sampler::new(self.name()?);
        if self.take_if("=") {
            self.keyword(&["sampler_state"])?;
            self.entries(SAMPLER_KEYS, |reader, key| {
                match key {
                    "Texture" => sampler.image = Some(reader.take().trim_matches('"').into()),
                    "Address" => sampler.address = reader.choice(ADDRESSES)?,
                    "Filter" => sampler.filtering = reader.choice(FILTERS)?,
                    _ => _ = reader.take(),
                }
                Ok(())
            })?;
        }
        self.keyword(&[";"]).map(|_| sampler)
    }

    fn blend(&mut self) -> Result<Option<[&'static str; 2]>, Diagnostic> {
        let factors = if self.take_if("{") {
            let (source, _, destination, _) =
                (self.choice(FACTORS)?, self.keyword(&[","])?, self.choice(FACTORS)?, self.keyword(&["}"])?);
            [source, destination]
        } else {
            self.choice(BLENDS)?
        };
        Ok(Some(factors).filter(|factors| *factors != ["zero"; 2]))
    }

    /// `compile GLSL NAME`. The outer error is one of syntax.
    fn section(&mut self) -> Result<Result<Range<usize>, Diagnostic>, Diagnostic> {
        let (_, _, name) = (self.keyword(&["compile"])?, self.keyword(&["GLSL"])?, self.name()?);
        let found = self.sections.iter().rfind(|(known, _)| *known == name).map(|(_, span)| span.clone());
        Ok(found.ok_or_else(|| {
            let absent = problem(format!("there is no section [[{name}]]")).at(self.place());
            absent.suggest(name, self.sections.iter().map(|(known, _)| *known).take(MOST_ENTRIES))
        }))
    }

    fn context(&mut self) -> Result<Context, Diagnostic> {
        let (name, place) = (self.name()?, self.place());
        let lacks = |stage: &str| Err(problem(format!("the context {name} has no {stage}")).at(place.clone()));
        let (mut vertex, mut pixel, mut refusal) = (lacks("VertexShader"), lacks("PixelShader"), None);
        let (depth_test, cull) = ("nearer_equal", "back");
        let mut state =
            State { tests_depth: true, writes_depth: true, depth_test, cull, blend: None, alpha_to_coverage: false };
        self.entries(CONTEXT_KEYS, |reader, key| {
            match key {
                "VertexShader" => vertex = reader.section()?,
                "PixelShader" => pixel = reader.section()?,
                "ZEnable" => state.tests_depth = reader.choice(BOOLEANS)?,
                "ZWriteEnable" => state.writes_depth = reader.choice(BOOLEANS)?,
                "ZFunc" => state.depth_test = reader.choice(DEPTH_TESTS)?,
                "CullMode" => state.cull = reader.choice(CULLS)?,
                "BlendMode" => state.blend = reader.blend()?,
                "AlphaToCoverage" => state.alpha_to_coverage = reader.choice(BOOLEANS)?,
                "TessPatchVertices" => _ = reader.take(),
                _ => refusal = reader.section().map(|_| Some(unsupported(name, key).at(reader.place())))?,
            }
            Ok(())
        })?;
        let sections = refusal.map_or_else(|| Ok([vertex?, pixel?]), Err);
        Ok(Context { name: name.into(), place, sections, state })
    }
}

fn unsupported(context: &str, stage: &str) -> Diagnostic {
    let (why, help) = match stage {
        "GeometryShader" => (
            "wgpu has no geometry shaders",
            "put the extra vertices in the mesh and place them in the vertex shader, or make them with a <Dispatch>",
        ),
        "ComputeShader" => {
            ("compute shaders are run only from WESL", "port it to a .wesl file, and run that with <Dispatch>")
        }
        _ => {
            ("wgpu has no tessellation", "subdivide the mesh in a modelling tool, and displace it in the vertex shader")
        }
    };
    Diagnostic::error("unsupported", format!("the context {context} cannot run, since {why}")).help(help)
}
