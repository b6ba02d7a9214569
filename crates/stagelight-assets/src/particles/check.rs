//! The values that an effect may hold.

use std::ops::RangeInclusive;

use super::{Blend, Effect, Emitter, Facing, Shape, Span, Sprite};
use crate::{Diagnostic, TextureKind};

pub(super) const MOST_EMITTERS: usize = 256;
/// Of bursts, and of a curve's keys.
const MOST_ITEMS: f32 = 256.0;
/// Sizes, spins and colours are stored as half floats.
const LARGE: f32 = 60_000.0;
const ANY: RangeInclusive<f32> = -LARGE..=LARGE;
const POSITIVE: RangeInclusive<f32> = 0.0..=LARGE;
const FRACTION: RangeInclusive<f32> = 0.0..=1.0;

/// A problem, and the name of the file's attribute that it concerns.
pub(super) type Fault = (&'static str, Diagnostic);

fn within(name: &'static str, values: impl IntoIterator<Item = f32>, range: RangeInclusive<f32>) -> Result<(), Fault> {
    values.into_iter().find(|value| !range.contains(value)).map_or(Ok(()), |value| {
        let message = format!("{name} cannot be {value}; it takes {} to {}", range.start(), range.end());
        Err((name, Diagnostic::error("bad-effect", message)))
    })
}

fn ends(span: Span) -> [f32; 2] {
    [span.0, span.1]
}

fn keys<T>(curve: &[(f32, T)]) -> Result<(), Fault> {
    within("the number of keys", [curve.len() as f32], 0.0..=MOST_ITEMS)?;
    within("at", curve.iter().map(|(at, _)| *at), FRACTION)?;
    match curve.is_sorted_by(|a, b| a.0 <= b.0) {
        true => Ok(()),
        false => Err(("at", Diagnostic::error("bad-effect", "a curve's keys must be in order of their time"))),
    }
}

impl Effect {
    /// Checks that every number is finite and within its limits.
    pub fn validate(&self) -> Result<(), Diagnostic> {
        self.check_own().map_err(|(_, problem)| problem)?;
        self.emitters.iter().enumerate().try_for_each(|(index, emitter)| {
            emitter.check().map_err(|(_, mut problem)| {
                problem.message = format!("emitter {index}: {}", problem.message);
                problem
            })
        })
    }

    pub(super) fn check_own(&self) -> Result<(), Fault> {
        within("the number of emitters", [self.emitters.len() as f32], 0.0..=MOST_EMITTERS as f32)?;
        within("prewarm", [self.prewarm], POSITIVE)
    }
}

impl Emitter {
    pub(super) fn check(&self) -> Result<(), Fault> {
        self.check_births()?;
        self.check_motion()?;
        self.check_look()?;
        self.check_curves()
    }

    fn check_births(&self) -> Result<(), Fault> {
        within("rate", [self.rate], 0.0..=1e9)?;
        within("perMetre", [self.per_metre], POSITIVE)?;
        within("delay", [self.delay], POSITIVE)?;
        within("duration", self.duration, POSITIVE)?;
        within("life", ends(self.life), 0.0..=3600.0)?;
        within("the number of bursts", [self.bursts.len() as f32], 0.0..=MOST_ITEMS)?;
        within("time", self.bursts.iter().map(|burst| burst.time), POSITIVE)?;
        within("every", self.bursts.iter().filter_map(|burst| burst.every), 0.001..=LARGE)
    }

    fn check_motion(&self) -> Result<(), Fault> {
        match self.shape {
            Shape::Point => {}
            Shape::Box(sides) => within("sides", sides.to_array(), POSITIVE)?,
            Shape::Sphere(radius) | Shape::Shell(radius) | Shape::Disc(radius) | Shape::Ring(radius) => {
                within("radius", [radius], POSITIVE)?;
            }
        }
        within("offset", self.offset.to_array(), ANY)?;
        within("direction", self.direction.to_array(), ANY)?;
        within("spread", [self.spread], 0.0..=180.0)?;
        within("speed", ends(self.speed), ANY)?;
        within("outward", ends(self.outward), ANY)?;
        within("inherit", [self.inherit], -10.0..=10.0)?;
        within("acceleration", self.acceleration.to_array(), ANY)?;
        within("drag", [self.drag], POSITIVE)?;
        within("turbulence", [self.turbulence], POSITIVE)?;
        within("frequency", [self.frequency], POSITIVE)?;
        within("swirl", [self.swirl], ANY)?;
        within("pull", [self.pull], POSITIVE)
    }

    fn check_look(&self) -> Result<(), Fault> {
        if let Sprite::Image(image) = &self.sprite {
            image.validate().map_err(|problem| ("texture", problem))?;
            if image.kind != TextureKind::Flat {
                return Err(("texture", Diagnostic::error("bad-effect", "a sprite must be a flat image")));
            }
        }
        let book = self.flipbook;
        within("columns", [book.columns as f32], 1.0..=256.0)?;
        within("rows", [book.rows as f32], 1.0..=256.0)?;
        within("frames", [book.frames as f32], 1.0..=(book.columns * book.rows) as f32)?;
        within("fps", book.fps, POSITIVE)?;
        match self.facing {
            Facing::Stretched(seconds) => within("length", [seconds], POSITIVE)?,
            Facing::Trail { seconds, segments } => {
                within("length", [seconds], POSITIVE)?;
                within("segments", [segments as f32], 1.0..=64.0)?;
            }
            _ => {}
        }
        if let Blend::Heat(metres) | Blend::Shock(metres) = self.blend {
            within("distortion", [metres], ANY)?;
        }
        within("size", ends(self.size), POSITIVE)?;
        within("aspect", [self.aspect], POSITIVE)?;
        within("angle", ends(self.angle), ANY)?;
        within("spin", ends(self.spin), ANY)?;
        within("color", self.color.to_array(), POSITIVE)?;
        within("color2", self.color2.into_iter().flat_map(|color| color.to_array()), POSITIVE)?;
        within("intensity", [self.intensity], POSITIVE)?;
        within("glow", [self.glow], FRACTION)?;
        within("softness", [self.softness], POSITIVE)
    }

    fn check_curves(&self) -> Result<(), Fault> {
        keys(&self.size_over_life)?;
        keys(&self.color_over_life)?;
        keys(&self.alpha_over_life)?;
        within("size", self.size_over_life.iter().map(|(_, size)| *size), POSITIVE)?;
        within("color", self.color_over_life.iter().flat_map(|(_, color)| color.to_array()), POSITIVE)?;
        within("alpha", self.alpha_over_life.iter().map(|(_, alpha)| *alpha), POSITIVE)
    }
}
