//! The plain values that painting takes.

use glam::{Vec2, Vec4};
use stagelight_scene::TextureId;

use super::Font;

/// Red, green and blue in sRGB, and straight alpha. The display shows an opaque one exactly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Color(pub [u8; 4]);

impl Color {
    /// Opaque white.
    pub const WHITE: Self = Self::rgb(0xffffff);
    /// Opaque black.
    pub const BLACK: Self = Self::rgb(0);
    /// Nothing.
    pub const CLEAR: Self = Self::rgba(0);

    /// From `0xRRGGBB`.
    pub const fn rgb(digits: u32) -> Self {
        Self::rgba(digits << 8 | 0xff)
    }

    /// From `0xRRGGBBAA`.
    pub const fn rgba(digits: u32) -> Self {
        Self(digits.to_be_bytes())
    }

    /// With its alpha multiplied by `opacity`.
    #[must_use]
    pub fn faded(self, opacity: f32) -> Self {
        let [red, green, blue, alpha] = self.0;
        Self([red, green, blue, (f32::from(alpha) * opacity + 0.5) as u8])
    }

    /// A `share` of the way to `other`.
    #[must_use]
    pub fn mix(self, other: Self, share: f32) -> Self {
        let [from, to] = [self, other].map(|color| Vec4::from_array(color.0.map(f32::from)));
        Self(from.lerp(to, share).to_array().map(|part| (part + 0.5) as u8))
    }
}

/// A rectangle, with y down.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    /// The top left.
    pub min: Vec2,
    /// The bottom right.
    pub max: Vec2,
}

impl Rect {
    /// From its top left corner and its size.
    pub const fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self { min: Vec2::new(x, y), max: Vec2::new(x + width, y + height) }
    }

    /// From its middle and its size.
    pub fn around(centre: impl Into<Vec2>, size: impl Into<Vec2>) -> Self {
        let (centre, half) = (centre.into(), size.into() / 2.0);
        Self { min: centre - half, max: centre + half }
    }

    /// Its width and height.
    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    /// Its middle.
    pub fn center(self) -> Vec2 {
        self.at([0.5, 0.5])
    }

    /// The point at these fractions of its width and height.
    pub fn at(self, fractions: impl Into<Vec2>) -> Vec2 {
        self.min + self.size() * fractions.into()
    }

    /// With each edge moved inward; a negative margin grows it.
    #[must_use]
    pub fn inset(self, margin: f32) -> Self {
        Self { min: self.min + margin, max: self.max - margin }
    }

    /// The part between two fractions of its width, as for the filled part of a bar.
    #[must_use]
    pub fn columns(self, from: f32, to: f32) -> Self {
        Self { min: self.at([from, 0.0]), max: self.at([to, 1.0]) }
    }

    /// What it shares with another, which may be empty.
    #[must_use]
    pub fn intersection(self, other: Self) -> Self {
        Self { min: self.min.max(other.min), max: self.max.min(other.max) }
    }

    /// Whether it has no area.
    pub fn is_empty(self) -> bool {
        !self.max.cmpgt(self.min).all()
    }

    /// Whether a point is inside.
    pub fn contains(self, point: Vec2) -> bool {
        point.cmpge(self.min).all() && point.cmplt(self.max).all()
    }

    pub(super) fn is_finite(self) -> bool {
        self.min.is_finite() && self.max.is_finite()
    }
}

/// A point of a box, as fractions of its width and height from the top left.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Anchor(pub f32, pub f32);

macro_rules! anchors {
    ($($name:ident $x:literal $y:literal $doc:literal)*) => {
        impl Anchor {$(
            #[doc = $doc]
            pub const $name: Self = Self($x, $y);
        )*}
    };
}

anchors! {
    TOP_LEFT 0.0 0.0 "The top left corner."
    TOP 0.5 0.0 "The middle of the top edge."
    TOP_RIGHT 1.0 0.0 "The top right corner."
    LEFT 0.0 0.5 "The middle of the left edge."
    CENTER 0.5 0.5 "The middle."
    RIGHT 1.0 0.5 "The middle of the right edge."
    BOTTOM_LEFT 0.0 1.0 "The bottom left corner."
    BOTTOM 0.5 1.0 "The middle of the bottom edge."
    BOTTOM_RIGHT 1.0 1.0 "The bottom right corner."
}

impl From<Anchor> for Vec2 {
    fn from(Anchor(x, y): Anchor) -> Self {
        Self::new(x, y)
    }
}

/// How large a unit of painting is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Scale {
    /// This many pixels, such as a window's scale factor.
    Pixels(f32),
    /// The view is this many units high, whatever its size.
    Height(f32),
}

impl Scale {
    /// Pixels to a unit, in a view that is `height` pixels high.
    pub fn factor(self, height: f32) -> f32 {
        match self {
            Self::Pixels(pixels) => pixels,
            Self::Height(units) => height / units,
        }
    }
}

/// How a shape is filled and edged. A [`Color`] converts to a plain fill.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Style {
    /// The fill at the top, and at the bottom.
    pub fill: [Color; 2],
    /// Of the corners.
    pub radius: f32,
    /// The width and colour of a line just inside the edge.
    pub border: (f32, Color),
    /// The edge fades over this far on each side, as for a shadow or a glow.
    pub blur: f32,
}

impl Style {
    /// One colour.
    pub const fn fill(color: Color) -> Self {
        Self::gradient(color, color)
    }

    /// From one colour at the top to another at the bottom.
    pub const fn gradient(top: Color, bottom: Color) -> Self {
        Self { fill: [top, bottom], radius: 0.0, border: (0.0, Color::CLEAR), blur: 0.0 }
    }

    /// A border alone.
    pub const fn stroke(width: f32, color: Color) -> Self {
        Self::fill(Color::CLEAR).border(width, color)
    }

    /// Sets [`radius`](Self::radius).
    #[must_use]
    pub const fn rounded(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// Sets [`border`](field@Self::border).
    #[must_use]
    pub const fn border(self, width: f32, color: Color) -> Self {
        Self { border: (width, color), ..self }
    }

    /// Sets [`blur`](field@Self::blur).
    #[must_use]
    pub const fn blur(self, blur: f32) -> Self {
        Self { blur, ..self }
    }
}

impl From<Color> for Style {
    fn from(color: Color) -> Self {
        Self::fill(color)
    }
}

/// One of the scene's textures, as painted. A `TextureId` converts to the whole of it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Picture {
    /// Any flat texture, one that a camera draws to included.
    pub texture: TextureId,
    /// The part to show, in texels.
    pub region: Option<Rect>,
    /// Multiplies it.
    pub tint: Color,
    /// Of the corners.
    pub radius: f32,
    /// 0 is grey, and 1 is as it is.
    pub saturation: f32,
    /// Radians clockwise about its middle.
    pub angle: f32,
}

impl Picture {
    /// All of a texture, as it is.
    pub const fn new(texture: TextureId) -> Self {
        Self { texture, region: None, tint: Color::WHITE, radius: 0.0, saturation: 1.0, angle: 0.0 }
    }

    /// Sets [`region`](field@Self::region).
    #[must_use]
    pub const fn region(self, texels: Rect) -> Self {
        Self { region: Some(texels), ..self }
    }

    /// Sets [`tint`](field@Self::tint).
    #[must_use]
    pub const fn tint(self, tint: Color) -> Self {
        Self { tint, ..self }
    }

    /// Sets [`radius`](Self::radius).
    #[must_use]
    pub const fn rounded(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// Sets [`saturation`](field@Self::saturation).
    #[must_use]
    pub const fn saturation(self, saturation: f32) -> Self {
        Self { saturation, ..self }
    }

    /// Sets [`angle`](Self::angle).
    #[must_use]
    pub const fn turned(self, angle: f32) -> Self {
        Self { angle, ..self }
    }
}

impl From<TextureId> for Picture {
    fn from(texture: TextureId) -> Self {
        Self::new(texture)
    }
}

/// How text looks.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TextStyle {
    /// The font's em. Lines are 1.2 of it apart.
    pub size: f32,
    /// The letters' colour.
    pub color: Color,
    /// What it lacks is taken from the other fonts.
    pub font: Font,
    /// The point of the text's box that lies at its position. Lines are aligned to the same side.
    pub align: Anchor,
    /// Lines break to fit this width.
    pub wrap: Option<f32>,
    /// The width and colour of a line round each letter.
    pub outline: (f32, Color),
    /// Magnifies the finished text about its position. Animate this and not `size`, which draws the letters anew.
    pub zoom: f32,
}

impl Default for TextStyle {
    fn default() -> Self {
        Self::new(16.0, Color::WHITE)
    }
}

impl TextStyle {
    /// Plain text in [`Font::SANS`], placed by its top left.
    pub const fn new(size: f32, color: Color) -> Self {
        Self { size, color, font: Font::SANS, align: Anchor::TOP_LEFT, wrap: None, outline: (0.0, color), zoom: 1.0 }
    }

    /// Sets [`font`](field@Self::font).
    #[must_use]
    pub fn font(self, font: Font) -> Self {
        Self { font, ..self }
    }

    /// Sets [`align`](field@Self::align).
    #[must_use]
    pub fn align(self, align: Anchor) -> Self {
        Self { align, ..self }
    }

    /// Sets [`wrap`](field@Self::wrap).
    #[must_use]
    pub fn wrap(self, width: f32) -> Self {
        Self { wrap: Some(width), ..self }
    }

    /// Sets [`outline`](field@Self::outline).
    #[must_use]
    pub fn outline(self, width: f32, color: Color) -> Self {
        Self { outline: (width, color), ..self }
    }

    /// Sets [`zoom`](field@Self::zoom).
    #[must_use]
    pub fn zoom(self, zoom: f32) -> Self {
        Self { zoom, ..self }
    }
}
