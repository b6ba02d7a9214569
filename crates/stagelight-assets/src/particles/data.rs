//! What an effect is made of.

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::sync::Arc;

use glam::{Vec3, Vec4};

use crate::TextureData;

/// Emitters that play together, such as a fire's flames, smoke and sparks.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Effect {
    /// Its parts.
    pub emitters: Vec<Emitter>,
    /// It starts as it would be after this many seconds.
    pub prewarm: f32,
    /// The path that it was read by.
    pub origin: Option<String>,
    /// The files on disk that it came from.
    pub sources: Vec<PathBuf>,
}

impl Effect {
    /// An effect of these emitters.
    pub fn new(emitters: impl IntoIterator<Item = Emitter>) -> Self {
        Self { emitters: emitters.into_iter().collect(), ..Self::default() }
    }

    /// Sets [`prewarm`](field@Self::prewarm).
    #[must_use]
    pub fn prewarm(self, seconds: f32) -> Self {
        Self { prewarm: seconds, ..self }
    }
}

/// Each particle takes a random value between these two. It converts from `1.0` and from `1.0..=2.0`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Span(pub f32, pub f32);

impl Span {
    /// The value at a fraction of the way from the first end to the second.
    pub fn at(self, fraction: f32) -> f32 {
        self.0 + (self.1 - self.0) * fraction
    }

    /// The larger magnitude of its ends.
    pub fn most(self) -> f32 {
        self.0.abs().max(self.1.abs())
    }
}

impl From<f32> for Span {
    fn from(value: f32) -> Self {
        Self(value, value)
    }
}

impl From<RangeInclusive<f32>> for Span {
    fn from(range: RangeInclusive<f32>) -> Self {
        Self(*range.start(), *range.end())
    }
}

/// Particles that are born at one instant.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Burst {
    /// Seconds after the emitter's delay.
    pub time: f32,
    /// How many.
    pub count: u32,
    /// It repeats at this interval in seconds until the emitter ends.
    pub every: Option<f32>,
}

/// Where particles are born, about the emitter. Lengths are metres.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Shape {
    /// At one point. With a [`spread`](field@Emitter::spread), they leave in a cone.
    #[default]
    Point,
    /// Inside a ball of this radius.
    Sphere(f32),
    /// On the surface of a ball of this radius.
    Shell(f32),
    /// Inside a circle of this radius in the XZ plane.
    Disc(f32),
    /// On the edge of that circle.
    Ring(f32),
    /// Inside a box with these sides. Sides of 0 make a rectangle or a line.
    Box(Vec3),
}

/// The geometry of a particle.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Facing {
    /// A quad that faces the camera.
    #[default]
    Billboard,
    /// A quad along its velocity, lengthened by the distance that it goes in this many seconds.
    Stretched(f32),
    /// A level quad.
    Ground,
    /// A vertical quad that turns toward the camera.
    Upright,
    /// A strip along the path that the particle took, which fades toward its tail.
    Trail {
        /// How far back it reaches.
        seconds: f32,
        /// Its quads, from 1 to 64.
        segments: u32,
    },
    /// One strip through all the emitter's particles in their order of birth: the wake of a moving emitter.
    Ribbon,
}

/// How a particle changes what is behind it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Blend {
    /// Adds light. It needs no sorting, and is drawn after the blended particles.
    #[default]
    Additive,
    /// Covers it. Such particles are sorted from back to front, across all effects.
    Alpha,
    /// Makes it shimmer by up to this many metres, times alpha.
    Heat(f32),
    /// Pushes it away from the particle's centre by this many metres, times alpha.
    Shock(f32),
}

/// A particle's picture. The built-in ones are white.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Sprite {
    /// A soft round spot.
    #[default]
    Glow,
    /// A circle with a crisp edge.
    Disc,
    /// A thin, soft circle.
    Ring,
    /// A glint with four rays.
    Star,
    /// A lumpy puff.
    Smoke,
    /// The whole quad.
    Square,
    /// An image, with sRGB colour and straight alpha.
    Image(Arc<TextureData>),
}

impl From<TextureData> for Sprite {
    fn from(image: TextureData) -> Self {
        Self::Image(Arc::new(image))
    }
}

/// Frames of an animation in a sprite, in rows from its top left.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Flipbook {
    /// Frames across.
    pub columns: u32,
    /// Frames down.
    pub rows: u32,
    /// How many of them are used.
    pub frames: u32,
    /// Frames a second, looping. With `None` they play once over the particle's life.
    pub fps: Option<f32>,
    /// Each particle starts at a random frame. With an `fps` of 0, it keeps that frame.
    pub random_start: bool,
}

impl Flipbook {
    /// Every frame of a grid, played once over a particle's life.
    pub fn new(columns: u32, rows: u32) -> Self {
        Self { columns, rows, frames: columns.saturating_mul(rows), fps: None, random_start: false }
    }

    /// Uses only the first frames.
    #[must_use]
    pub fn frames(self, frames: u32) -> Self {
        Self { frames, ..self }
    }

    /// Loops at this rate.
    #[must_use]
    pub fn fps(self, fps: f32) -> Self {
        Self { fps: Some(fps), ..self }
    }

    /// Starts each particle at a random frame.
    #[must_use]
    pub fn random_start(self) -> Self {
        Self { random_start: true, ..self }
    }
}

/// Declares [`Emitter`], with a default and a setter for each field.
macro_rules! emitter {
    ($($(#[$doc:meta])+ $name:ident: $ty:ty $(as $given:ty)? = $default:expr,)+) => {
        /// A source of particles of one kind. Each field has a setter of its name.
        #[derive(Clone, Debug, PartialEq)]
        #[non_exhaustive]
        pub struct Emitter {
            $($(#[$doc])+ pub $name: $ty,)+
        }

        impl Default for Emitter {
            /// White glows of a metre that live a second and stay put. None is born until it has a rate or a burst.
            fn default() -> Self {
                Self { $($name: $default,)+ }
            }
        }

        impl Emitter {$(
            $(#[$doc])+
            #[must_use]
            pub fn $name(mut self, $name: emitter!(@parameter $ty $(, $given)?)) -> Self {
                self.$name = $name.into();
                self
            }
        )+}
    };
    (@parameter $ty:ty) => { $ty };
    (@parameter $ty:ty, $given:ty) => { $given };
}

emitter! {
    /// Particles a second.
    rate: f32 = 0.0,
    /// Particles for each metre that the effect moves.
    per_metre: f32 = 0.0,
    /// Particles that are born together. [`burst`](Self::burst) adds one.
    bursts: Vec<Burst> = Vec::new(),
    /// Seconds from the effect's start to this emitter's.
    delay: f32 = 0.0,
    /// Seconds that it emits for; `None` is until the effect is stopped.
    duration: Option<f32> as impl Into<Option<f32>> = None,
    /// Seconds that a particle lives.
    life: Span as impl Into<Span> = 1.0.into(),
    /// Living particles move and turn with the effect, as an aura's do. Otherwise they are left behind.
    follow: bool = false,

    /// Where particles are born.
    shape: Shape = Shape::Point,
    /// The shape's centre, from the effect's.
    offset: Vec3 as impl Into<Vec3> = Vec3::ZERO,
    /// Which way particles leave.
    direction: Vec3 as impl Into<Vec3> = Vec3::Y,
    /// Degrees that they may leave off `direction`. 180 is every way.
    spread: f32 = 0.0,
    /// Metres a second at birth.
    speed: Span as impl Into<Span> = 0.0.into(),
    /// Metres a second away from the shape's centre, added to that. Negative is toward it.
    outward: Span as impl Into<Span> = 0.0.into(),
    /// The share of the effect's own velocity that a particle starts with.
    inherit: f32 = 0.0,

    /// Gravity, buoyancy and wind, in metres a second squared along the world's axes.
    acceleration: Vec3 as impl Into<Vec3> = Vec3::ZERO,
    /// Velocity decays as e^(-drag t).
    drag: f32 = 0.0,
    /// Metres that a particle wanders off its path, along each axis.
    turbulence: f32 = 0.0,
    /// About how many times a second it wanders there and back.
    frequency: f32 = 0.5,
    /// Degrees a second about the vertical through the effect, anticlockwise from above.
    swirl: f32 = 0.0,
    /// The distance from the effect decays as e^(-pull t).
    pull: f32 = 0.0,

    /// The picture.
    sprite: Sprite as impl Into<Sprite> = Sprite::Glow,
    /// The frames in it.
    flipbook: Flipbook = Flipbook::new(1, 1),
    /// The geometry.
    facing: Facing = Facing::Billboard,
    /// How it meets what is behind it.
    blend: Blend = Blend::Additive,
    /// The width of the quad or strip, in metres.
    size: Span as impl Into<Span> = 1.0.into(),
    /// A quad's height over its width.
    aspect: f32 = 1.0,
    /// Degrees anticlockwise at birth.
    angle: Span as impl Into<Span> = 0.0.into(),
    /// Degrees a second anticlockwise.
    spin: Span as impl Into<Span> = 0.0.into(),
    /// Linear light and alpha. Light may exceed 1.
    color: Vec4 as impl Into<Vec4> = Vec4::ONE,
    /// Each particle takes a random mix of `color` and this.
    color2: Option<Vec4> as impl Into<Option<Vec4>> = None,
    /// Multiplies the light.
    intensity: f32 = 1.0,
    /// From 0 to 1: how much of what is behind shows through an [`Alpha`](Blend::Alpha) particle all the same.
    /// At 1 it adds light, and is still sorted among the smoke.
    glow: f32 = 0.0,
    /// It fades out over this many metres in front of a surface, which hides where they cross.
    softness: f32 = 0.0,
    /// Whether the fog of war hides it.
    fog: bool = true,
    /// Whether its colour is that of a surface, which the sun, lamps, shadows and probes light. Otherwise it glows.
    lit: bool = false,
    /// Whether roofs keep it out while there is a mood, as they do rain.
    outdoors: bool = false,
    /// Multiplies the size: pairs of a fraction of life and a value, in order, joined by straight lines.
    size_over_life: Vec<(f32, f32)> as impl Into<Vec<(f32, f32)>> = Vec::new(),
    /// Multiplies the light, likewise.
    color_over_life: Vec<(f32, Vec3)> as impl Into<Vec<(f32, Vec3)>> = Vec::new(),
    /// Multiplies the alpha, likewise.
    alpha_over_life: Vec<(f32, f32)> as impl Into<Vec<(f32, f32)>> = Vec::new(),
}

impl Emitter {
    /// Adds `count` particles, `time` seconds after the delay.
    #[must_use]
    pub fn burst(mut self, time: f32, count: u32) -> Self {
        self.bursts.push(Burst { time, count, every: None });
        self
    }

    /// As [`burst`](Self::burst), and again every so many seconds until the emitter ends.
    #[must_use]
    pub fn repeating_burst(mut self, time: f32, count: u32, every: f32) -> Self {
        self.bursts.push(Burst { time, count, every: Some(every) });
        self
    }
}
