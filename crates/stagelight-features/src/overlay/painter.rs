//! The calls that record what is to be drawn. Nothing here knows the size of a view.

use std::fmt::{Display, Write};
use std::sync::Arc;

use glam::{Vec2, Vec3};
use stagelight_scene::CameraId;

use super::text::{Fonts, Shaped};
use super::{Anchor, Color, Minimap, Picture, Rect, Style, TextStyle};

/// Past this, further items of one list are dropped: its host has most likely forgotten to start afresh.
pub(super) const MOST_ITEMS: usize = 1 << 18;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Origin {
    View(Anchor),
    World(Vec3),
}

/// Where an item's coordinates are from, and where it shows.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Space {
    pub origin: Origin,
    pub clip: Option<Rect>,
    pub camera: Option<CameraId>,
    /// Whether the scene hides it where that is nearer than its origin.
    pub is_hidden: bool,
    pub opacity: f32,
}

pub(super) enum Mark {
    /// `remaining` is the share of a turn that shows.
    Shape {
        rect: Rect,
        style: Style,
        remaining: f32,
        snaps: bool,
    },
    Line {
        ends: [Vec2; 2],
        width: f32,
        color: Color,
    },
    Image {
        rect: Rect,
        picture: Picture,
    },
    NineSlice {
        rect: Rect,
        picture: Picture,
        borders: [f32; 4],
        zoom: f32,
    },
    Text {
        at: Vec2,
        shaped: Arc<Shaped>,
        style: TextStyle,
    },
    Map(Minimap),
    CameraFrame(Minimap),
    /// The colours at the view's middle and at its corners.
    Cover([Color; 2]),
}

pub(crate) struct Item {
    pub(super) space: Space,
    pub(super) mark: Mark,
}

/// Records shapes, images and text, each over the last. Coordinates are units of the [`Scale`](super::Scale), right
/// and down from an origin that starts at the view's top left.
///
/// Whatever holds a NaN or an infinity is left out, with a warning.
pub struct Painter<'a> {
    items: &'a mut Vec<Item>,
    fonts: &'a mut Fonts,
    space: Space,
}

impl<'a> Painter<'a> {
    pub(super) fn new(items: &'a mut Vec<Item>, fonts: &'a mut Fonts) -> Self {
        Self {
            items,
            fonts,
            space: Space {
                origin: Origin::View(Anchor::TOP_LEFT),
                clip: None,
                camera: None,
                is_hidden: false,
                opacity: 1.0,
            },
        }
    }

    pub(super) fn emptied(self) -> Self {
        self.items.clear();
        self
    }

    fn within(&mut self, space: Space) -> Painter<'_> {
        Painter { items: self.items, fonts: self.fonts, space }
    }

    pub(super) fn push(&mut self, mark: Mark) {
        if self.items.len() < MOST_ITEMS && self.space.opacity > 0.0 {
            self.items.push(Item { space: self.space, mark });
        }
    }

    /// A painter whose origin is this point of the view, and which does not clip.
    pub fn anchored(&mut self, anchor: Anchor) -> Painter<'_> {
        self.within(Space { origin: Origin::View(anchor), clip: None, ..self.space })
    }

    /// A painter whose origin is where each camera sees this point, and which does not clip.
    /// Nothing is drawn for a camera that it is behind.
    pub fn at_world(&mut self, point: Vec3) -> Painter<'_> {
        self.within(Space { origin: Origin::World(point), clip: None, ..self.space })
    }

    /// As [`at_world`](Self::at_world), for what the scene hides.
    pub(super) fn in_world(&mut self, point: Vec3) -> Painter<'_> {
        self.within(Space { origin: Origin::World(point), clip: None, is_hidden: true, ..self.space })
    }

    /// A painter whose every colour has this share of its opacity.
    pub fn faded(&mut self, opacity: f32) -> Painter<'_> {
        self.within(Space { opacity: self.space.opacity * opacity.clamp(0.0, 1.0), ..self.space })
    }

    /// A painter that draws only inside this rectangle, and inside those that this one is clipped to.
    pub fn clipped(&mut self, rect: Rect) -> Painter<'_> {
        self.within(Space { clip: Some(self.space.clip.map_or(rect, |clip| clip.intersection(rect))), ..self.space })
    }

    /// A painter that draws only in this camera's views.
    pub fn for_camera(&mut self, camera: CameraId) -> Painter<'_> {
        self.within(Space { camera: Some(camera), ..self.space })
    }

    /// A rectangle, whose edges are moved to whole pixels.
    pub fn rect(&mut self, rect: Rect, style: impl Into<Style>) {
        self.sweep(rect, 1.0, style);
    }

    /// A circle, or with [`Style::stroke`] a ring.
    pub fn circle(&mut self, centre: impl Into<Vec2>, radius: f32, style: impl Into<Style>) {
        let (rect, style) = (Rect::around(centre, [radius * 2.0; 2]), style.into().rounded(radius));
        self.push(Mark::Shape { rect, style, remaining: 1.0, snaps: false });
    }

    /// A line with round ends.
    pub fn line(&mut self, from: impl Into<Vec2>, to: impl Into<Vec2>, width: f32, color: Color) {
        self.push(Mark::Line { ends: [from.into(), to.into()], width, color });
    }

    /// The part of a rectangle that a clock's hand has yet to pass: all of it at 1, and none at 0.
    /// A dark one over an icon is a cooldown; a round stroke is a progress ring.
    pub fn sweep(&mut self, rect: Rect, remaining: f32, style: impl Into<Style>) {
        self.push(Mark::Shape { rect, style: style.into(), remaining, snaps: true });
    }

    /// An image, stretched to a rectangle.
    pub fn image(&mut self, rect: Rect, picture: impl Into<Picture>) {
        self.push(Mark::Image { rect, picture: picture.into() });
    }

    /// An image whose corners keep their shape while its edges and middle stretch. `borders` are its left, top, right
    /// and bottom ones in texels, and a texel of them covers `zoom` units. They shrink if the rectangle is too small.
    pub fn nine_slice(&mut self, rect: Rect, picture: impl Into<Picture>, borders: [f32; 4], zoom: f32) {
        self.push(Mark::NineSlice { rect, picture: picture.into(), borders, zoom });
    }

    /// Covers the whole view: with one colour at its middle, changing to another toward its edges.
    pub fn cover(&mut self, middle: Color, edges: Color) {
        self.push(Mark::Cover([middle, edges]));
    }

    /// Text of any script and direction, and returns its box. It takes a `&str`, a number or `format_args!`,
    /// and allocates only for text that it has not met lately.
    pub fn text(&mut self, at: impl Into<Vec2>, text: impl Display, style: &TextStyle) -> Rect {
        let (at, shaped) = (at.into(), self.shape(text, style));
        let size = shaped.size * style.size * style.zoom;
        self.push(Mark::Text { at, shaped, style: style.clone() });
        let min = at - size * Vec2::from(style.align);
        Rect { min, max: min + size }
    }

    /// The size of the box that [`text`](Self::text) would fill.
    pub fn measure(&mut self, text: impl Display, style: &TextStyle) -> Vec2 {
        self.shape(text, style).size * style.size * style.zoom
    }

    fn shape(&mut self, text: impl Display, style: &TextStyle) -> Arc<Shaped> {
        let mut written = std::mem::take(&mut self.fonts.scratch);
        written.clear();
        // A formatter that fails still leaves text worth showing.
        let _ = write!(written, "{text}");
        let shaped = self.fonts.shape(&written, &style.font, style.wrap.map(|width| width / style.size));
        self.fonts.scratch = written;
        shaped
    }
}
