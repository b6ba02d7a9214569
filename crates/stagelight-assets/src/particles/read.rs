//! Effect files.

use std::path::Path;
use std::sync::Arc;

use glam::{Vec3, Vec4};

use super::check::MOST_EMITTERS;
use super::{Blend, Burst, Effect, Emitter, Facing, Flipbook, Shape, Span, Sprite};
use crate::srgb_to_linear;
use crate::xml::{Attributes, Document, Element};
use crate::{Content, Diagnostic, Diagnostics, Located, TextureData, read_texture};

/// Each element with its attributes. A test holds `schema/effect.xsd` to this table.
pub(crate) const ELEMENTS: &[(&str, &[&str])] = &[
    ("Effect", &["prewarm"]),
    ("Emitter", &["name", "rate", "perMetre", "delay", "duration", "life", "follow"]),
    ("Burst", &["time", "count", "every"]),
    ("Birth", &["shape", "radius", "sides", "offset", "direction", "spread", "speed", "outward", "inherit"]),
    ("Forces", &["acceleration", "drag", "turbulence", "frequency", "swirl", "pull"]),
    ("Quad", &["facing", "size", "aspect", "angle", "spin", "length", "segments"]),
    (
        "Look",
        &[
            "sprite",
            "texture",
            "blend",
            "color",
            "color2",
            "intensity",
            "glow",
            "softness",
            "distortion",
            "fog",
            "lit",
            "outdoors",
        ],
    ),
    ("Flipbook", &["columns", "rows", "frames", "fps", "randomStart"]),
    ("Key", &["at", "size", "color", "alpha"]),
];
const PARTS: &[&str] = &["Burst", "Birth", "Forces", "Quad", "Look", "Flipbook", "Key"];

/// Each keyword with what it makes of the attributes that go with it.
type Choices<Make> = &'static [(&'static str, Make)];

pub(crate) const SHAPES: Choices<fn(f32, Vec3) -> Shape> = &[
    ("point", |_, _| Shape::Point),
    ("sphere", |radius, _| Shape::Sphere(radius)),
    ("shell", |radius, _| Shape::Shell(radius)),
    ("disc", |radius, _| Shape::Disc(radius)),
    ("ring", |radius, _| Shape::Ring(radius)),
    ("box", |_, sides| Shape::Box(sides)),
];
pub(crate) const FACINGS: Choices<fn(f32, u32) -> Facing> = &[
    ("billboard", |_, _| Facing::Billboard),
    ("stretched", |seconds, _| Facing::Stretched(seconds)),
    ("ground", |_, _| Facing::Ground),
    ("upright", |_, _| Facing::Upright),
    ("trail", |seconds, segments| Facing::Trail { seconds, segments }),
    ("ribbon", |_, _| Facing::Ribbon),
];
pub(crate) const BLENDS: Choices<fn(f32) -> Blend> =
    &[("additive", |_| Blend::Additive), ("alpha", |_| Blend::Alpha), ("heat", Blend::Heat), ("shock", Blend::Shock)];
pub(crate) const SPRITES: Choices<&Sprite> = &[
    ("glow", &Sprite::Glow),
    ("disc", &Sprite::Disc),
    ("ring", &Sprite::Ring),
    ("star", &Sprite::Star),
    ("smoke", &Sprite::Smoke),
    ("square", &Sprite::Square),
];

impl Effect {
    /// Reads an effect and its images, by a file's own path or by a content path. The error lists every problem.
    pub fn read(content: &Content, path: impl AsRef<Path>, warnings: &mut Diagnostics) -> Result<Self, Diagnostics> {
        let (path, name) = (path.as_ref(), path.as_ref().to_string_lossy());
        let file = content.locate(path)?;
        let document = Document::parse(&file, &content.limits, warnings)?;
        let root = document.root_named("Effect")?;
        let mut reader = Reader { content, file: &file, images: Vec::new(), problems: Diagnostics::default() };
        let mut effect = Self { origin: Some(name.into()), ..Self::default() };
        effect.prewarm = root.attributes_in(ELEMENTS, &mut reader.problems).number("prewarm", 0.0);
        for child in root.children() {
            match child.name() {
                "Emitter" if effect.emitters.len() <= MOST_EMITTERS => effect.emitters.push(reader.emitter(child)),
                "Emitter" => break,
                _ => reader.problems.push(child.unexpected(&["Emitter"])),
            }
        }
        reader.problems.extend(effect.check_own().err().map(|(name, problem)| problem.at(root.place_of(name))));
        let images = reader.images.iter().filter_map(|(_, image)| image.source.clone());
        effect.sources = file.path.iter().cloned().chain(images).collect();
        reader.problems.into_result(warnings).map(|()| effect)
    }
}

struct Reader<'a> {
    content: &'a Content,
    file: &'a Located,
    /// By path, so that emitters share them.
    images: Vec<(String, Arc<TextureData>)>,
    problems: Diagnostics,
}

impl Reader<'_> {
    fn emitter(&mut self, element: Element<'_>) -> Emitter {
        let mut emitter = Emitter::default();
        let mut is_sound = true;
        for (index, part) in std::iter::once(element).chain(element.children()).enumerate() {
            if index > 0 && !PARTS.contains(&part.name()) {
                self.problems.push(part.unexpected(PARTS));
                continue;
            }
            if index > 0 {
                part.expect_no_children(&mut self.problems);
            }
            let mut attributes = part.attributes_in(ELEMENTS, &mut self.problems);
            read_part(&mut emitter, &mut attributes);
            if let Some(path) = attributes.path("texture").filter(|_| part.name() == "Look") {
                match self.image(path) {
                    Ok(image) => emitter.sprite = Sprite::Image(image),
                    Err(problem) => self.problems.push(problem.at(part.place_of("texture"))),
                }
            }
            // Checked after each part, so that the first bad value is blamed on the part that brought it.
            if let Err((name, problem)) = emitter.check() {
                self.problems.push(problem.at(part.place_of(name)));
                is_sound = false;
                break;
            }
        }
        if is_sound && emitter.rate == 0.0 && emitter.per_metre == 0.0 && emitter.bursts.is_empty() {
            let problem = Diagnostic::warning("idle-emitter", "this emitter gives birth to nothing");
            self.problems.push(problem.at(element.place()).help("give it a rate, a perMetre or a <Burst>"));
        }
        emitter
    }

    fn image(&mut self, path: String) -> Result<Arc<TextureData>, Diagnostic> {
        if let Some((_, image)) = self.images.iter().find(|(known, _)| *known == path) {
            return Ok(image.clone());
        }
        let image = Arc::new(read_texture(&self.content.find_beside(self.file, &path)?, &self.content.limits)?);
        self.images.push((path, image.clone()));
        Ok(image)
    }
}

fn read_part(emitter: &mut Emitter, from: &mut Attributes) {
    match from.element().name() {
        "Emitter" => {
            [emitter.rate, emitter.per_metre, emitter.delay] = from.numbers(["rate", "perMetre", "delay"], 0.0);
            emitter.duration = optional(from, "duration");
            emitter.life = span(from, "life", emitter.life);
            emitter.follow = from.flag("follow", false);
        }
        "Burst" => {
            from.require(&["count"], "0 is used");
            let (time, count) = (from.number("time", 0.0), from.count("count", 0, u32::MAX));
            emitter.bursts.push(Burst { time, count, every: optional(from, "every") });
        }
        "Birth" => {
            let (radius, sides) = (from.number("radius", 1.0), vector(from, "sides", Vec3::ONE));
            emitter.shape = from.keyword("shape", SHAPES).map_or(Shape::Point, |make| make(radius, sides));
            emitter.offset = vector(from, "offset", Vec3::ZERO);
            emitter.direction = vector(from, "direction", Vec3::Y);
            [emitter.spread, emitter.inherit] = from.numbers(["spread", "inherit"], 0.0);
            [emitter.speed, emitter.outward] = ["speed", "outward"].map(|name| span(from, name, Span::default()));
        }
        "Forces" => {
            emitter.acceleration = vector(from, "acceleration", Vec3::ZERO);
            [emitter.drag, emitter.turbulence, emitter.swirl, emitter.pull] =
                from.numbers(["drag", "turbulence", "swirl", "pull"], 0.0);
            emitter.frequency = from.number("frequency", emitter.frequency);
        }
        "Quad" => {
            let (seconds, segments) = (from.number("length", 0.1), from.count("segments", 8, u32::MAX));
            emitter.facing = from.keyword("facing", FACINGS).map_or(Facing::Billboard, |make| make(seconds, segments));
            (emitter.size, emitter.aspect) = (span(from, "size", emitter.size), from.number("aspect", 1.0));
            [emitter.angle, emitter.spin] = ["angle", "spin"].map(|name| span(from, name, Span::default()));
        }
        "Look" => {
            emitter.sprite = from.keyword("sprite", SPRITES).cloned().unwrap_or_default();
            let distortion = from.number("distortion", 0.05);
            emitter.blend = from.keyword("blend", BLENDS).map_or(Blend::Additive, |make| make(distortion));
            let [first, second] = ["color", "color2"]
                .map(|name| color(from, name).map(|(light, alpha)| light.extend(alpha.unwrap_or(1.0))));
            (emitter.color, emitter.color2) = (first.unwrap_or(Vec4::ONE), second);
            [emitter.glow, emitter.softness] = from.numbers(["glow", "softness"], 0.0);
            (emitter.intensity, emitter.fog) = (from.number("intensity", 1.0), from.flag("fog", true));
            (emitter.lit, emitter.outdoors) = (from.flag("lit", false), from.flag("outdoors", false));
        }
        "Flipbook" => {
            let grid = Flipbook::new(from.count("columns", 1, u32::MAX), from.count("rows", 1, u32::MAX));
            let (frames, fps) = (from.count("frames", grid.frames, u32::MAX), optional(from, "fps"));
            emitter.flipbook = Flipbook { frames, fps, random_start: from.flag("randomStart", false), ..grid };
        }
        _ => {
            from.require(&["at"], "0 is used");
            let (at, color) = (from.number("at", 0.0), color(from, "color"));
            emitter.size_over_life.extend(optional(from, "size").map(|size| (at, size)));
            emitter.color_over_life.extend(color.map(|(light, _)| (at, light)));
            let alpha = optional(from, "alpha").or(color.and_then(|(_, alpha)| alpha));
            emitter.alpha_over_life.extend(alpha.map(|alpha| (at, alpha)));
        }
    }
}

fn optional(from: &mut Attributes, name: &str) -> Option<f32> {
    from.element().get(name).map(|_| from.number(name, 0.0))
}

/// What `make` makes of an attribute's numbers. If that is nothing, the error says what was `expected`.
fn list<T>(from: &mut Attributes, name: &str, expected: &str, make: impl Fn(&[f32]) -> Option<T>) -> Option<T> {
    let text = from.element().get(name)?;
    // A bare comma is not a separator: "0,5" is how many people write a half.
    let words = text.split_whitespace().map(|word| word.strip_suffix(',').unwrap_or(word));
    let numbers: Option<Vec<f32>> = words.map(|word| word.parse().ok()).collect();
    let value = numbers.and_then(|numbers| make(&numbers));
    if value.is_none() {
        from.report(name, Diagnostic::error("bad-effect", format!("{name}=\"{text}\" is not {expected}")));
    }
    value
}

fn span(from: &mut Attributes, name: &str, default: Span) -> Span {
    let make = |numbers: &[f32]| match *numbers {
        [only] => Some(only.into()),
        [first, second] => Some(Span(first, second)),
        _ => None,
    };
    list(from, name, "a number, or two with a space between them", make).unwrap_or(default)
}

fn vector(from: &mut Attributes, name: &str, default: Vec3) -> Vec3 {
    let make = |numbers: &[f32]| numbers.try_into().ok().map(Vec3::from_array);
    list(from, name, "three numbers with spaces between them", make).unwrap_or(default)
}

/// Linear light, and the alpha if it is written.
fn color(from: &mut Attributes, name: &str) -> Option<(Vec3, Option<f32>)> {
    hex_color(from.text(name)).or_else(|| {
        list(from, name, "#RRGGBB, #RRGGBBAA, or three or four linear numbers", |numbers| match *numbers {
            [red, green, blue] | [red, green, blue, _] => Some((Vec3::new(red, green, blue), numbers.get(3).copied())),
            _ => None,
        })
    })
}

/// sRGB digits as linear light.
fn hex_color(text: &str) -> Option<(Vec3, Option<f32>)> {
    let digits = text.strip_prefix('#').filter(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()))?;
    let value = u32::from_str_radix(digits, 16).ok()?;
    let bytes = match digits.len() {
        6 => value << 8,
        8 => value,
        _ => return None,
    };
    let [red, green, blue, alpha] = bytes.to_be_bytes().map(|byte| f32::from(byte) / 255.0);
    Some((Vec3::new(red, green, blue).map(srgb_to_linear), (digits.len() == 8).then_some(alpha)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_keys_colour_is_a_key_of_alpha_whenever_it_has_one() {
        let text = r##"<Effect><Emitter rate="1">
            <Key at="0" color="#ffffffff" /><Key at="0.25" color="1 1 1 1" /><Key at="0.5" color="#ff0000" />
            <Key at="0.75" color="1 0 0" /><Key at="1" color="#ff000000" />
        </Emitter></Effect>"##;
        let mut content = Content::default();
        content.add_built_in("fade.effect.xml", text.as_bytes());
        let effect = Effect::read(&content, "fade.effect.xml", &mut Diagnostics::default()).unwrap();
        assert_eq!(effect.emitters[0].alpha_over_life, [(0.0, 1.0), (0.25, 1.0), (1.0, 0.0)]);
    }
}
