//! One picture or text in the world.

use std::fmt::Display;
use std::ops::Range;

use glam::{Quat, Vec2, Vec3, Vec4};
use stagelight_scene::{DEFAULT_LAYERS, NodeId, SceneError};

use crate::common::checks::{check_numbers, require};
use crate::overlay::{Anchor, Color, Font, Picture, TextStyle};

/// What a billboard shows.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Face {
    /// An image, or a region of a sprite sheet.
    Image(Picture),
    /// Text. Its style's outline and width are measured against the style's own size.
    Text(String, TextStyle),
}

/// The way that a billboard is turned.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Alignment {
    /// It lies in the screen's plane.
    Screen,
    /// It turns about the vertical only, as a tree does.
    Upright,
    /// It faces +Z, turned by this and then by its node, as a sign does.
    Fixed(Quat),
}

/// A sprite or a text in the world.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Billboard {
    /// What it shows.
    pub face: Face,
    /// The node that it follows. It is hidden with the node, and removed with it.
    pub node: Option<NodeId>,
    /// A point of the world, or of that node's space.
    pub position: Vec3,
    /// An image's width and height, or a text's em in both.
    pub size: Vec2,
    /// Whether that is in pixels of the output, and not in metres.
    pub is_in_pixels: bool,
    /// The point of it that lies at its position.
    pub anchor: Anchor,
    /// The way that it is turned.
    pub alignment: Alignment,
    /// Linear RGB and opacity, which multiply it.
    pub color: Vec4,
    /// Whether the scene's light falls on it. Otherwise it glows.
    pub is_lit: bool,
    /// Whether nothing hides it, fog included.
    pub is_on_top: bool,
    /// The metres from the camera at which it starts to fade, and at which it is gone.
    pub fade: Option<[f32; 2]>,
    /// A camera sees it if their masks share a bit.
    pub layers: u32,
}

impl Billboard {
    /// An image of this width and height in metres, centred on a point.
    pub fn image(picture: impl Into<Picture>, position: impl Into<Vec3>, size: impl Into<Vec2>) -> Self {
        Self::new(Face::Image(picture.into()), position.into(), size.into())
    }

    /// Bold, outlined, white text whose em is `size` metres, centred on a point.
    pub fn text(text: impl Display, position: impl Into<Vec3>, size: f32) -> Self {
        let style = TextStyle::new(16.0, Color::WHITE).font(Font::BOLD).outline(1.0, Color::BLACK);
        Self::new(Face::Text(text.to_string(), style), position.into(), Vec2::splat(size))
    }

    fn new(face: Face, position: Vec3, size: Vec2) -> Self {
        let (anchor, alignment, color, layers) = (Anchor::CENTER, Alignment::Screen, Vec4::ONE, DEFAULT_LAYERS);
        let (node, is_in_pixels, is_lit, is_on_top, fade) = Default::default();
        Self { face, node, position, size, is_in_pixels, anchor, alignment, color, is_lit, is_on_top, fade, layers }
    }

    /// Gives a text its font, colour, outline and width.
    #[must_use]
    pub fn style(mut self, style: TextStyle) -> Self {
        if let Face::Text(_, held) = &mut self.face {
            *held = style;
        }
        self
    }

    /// Sets [`node`](Self::node).
    #[must_use]
    pub fn on(self, node: NodeId) -> Self {
        Self { node: Some(node), ..self }
    }

    /// Sets [`is_in_pixels`](Self::is_in_pixels).
    #[must_use]
    pub fn in_pixels(self) -> Self {
        Self { is_in_pixels: true, ..self }
    }

    /// Sets [`anchor`](field@Self::anchor).
    #[must_use]
    pub fn anchor(self, anchor: Anchor) -> Self {
        Self { anchor, ..self }
    }

    /// Sets [`alignment`](Self::alignment).
    #[must_use]
    pub fn aligned(self, alignment: Alignment) -> Self {
        Self { alignment, ..self }
    }

    /// Sets [`color`](field@Self::color).
    #[must_use]
    pub fn color(self, color: impl Into<Vec4>) -> Self {
        Self { color: color.into(), ..self }
    }

    /// Sets [`is_lit`](Self::is_lit).
    #[must_use]
    pub fn lit(self) -> Self {
        Self { is_lit: true, ..self }
    }

    /// Sets [`is_on_top`](Self::is_on_top).
    #[must_use]
    pub fn on_top(self) -> Self {
        Self { is_on_top: true, ..self }
    }

    /// Sets [`fade`](field@Self::fade).
    #[must_use]
    pub fn fade(self, metres: Range<f32>) -> Self {
        Self { fade: Some([metres.start, metres.end]), ..self }
    }

    pub(super) fn check(&self) -> Result<(), SceneError> {
        let turn = if let Alignment::Fixed(turn) = self.alignment { turn } else { Quat::IDENTITY };
        let own = match &self.face {
            Face::Image(picture) => Vec3::new(1.0, picture.angle, 0.0),
            Face::Text(_, style) => Vec3::new(style.size, style.outline.0, style.zoom),
        };
        let pairs = [self.size, self.anchor.into(), self.fade.unwrap_or_default().into()];
        let rows = [self.position.extend(0.0), self.color, turn.into(), own.extend(0.0)];
        check_numbers("billboard", rows.iter().flat_map(Vec4::to_array).chain(pairs.iter().flat_map(Vec2::to_array)))?;
        require(own.x > 0.0 && turn.length() > 0.0, || "a billboard's text size and its turn cannot be 0".into())
    }
}
