//! Text that rises from a point of the world and fades.

use std::fmt::Display;

use glam::{Vec2, Vec3};

use crate::overlay::{Anchor, Color, Font, Painter, TextStyle};

/// The shares of its life in which it shrinks to its size, and in which it fades.
const POP: f32 = 0.15;
const FADE: f32 = 0.3;

/// Text that pops up at a point of the world, drifts and fades: a number for damage, healing or gold.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FloatingText {
    /// What it says.
    pub text: String,
    /// Where it starts.
    pub position: Vec3,
    /// How it looks.
    pub style: TextStyle,
    /// How far it goes on the screen, in units with y down. It slows as it goes.
    pub drift: Vec2,
    /// Seconds that it shows for.
    pub life: f32,
    /// Its size at first, as a multiple of its own.
    pub pop: f32,
}

impl FloatingText {
    /// Bold, outlined, white text that rises for a second.
    pub fn new(text: impl Display, position: impl Into<Vec3>) -> Self {
        let style = TextStyle::new(24.0, Color::WHITE).font(Font::BOLD).align(Anchor::CENTER);
        let (style, drift) = (style.outline(2.0, Color::rgb(0x140c0c)), Vec2::new(0.0, -64.0));
        Self { text: text.to_string(), position: position.into(), style, drift, life: 1.0, pop: 1.6 }
    }

    /// Sets the style's colour.
    #[must_use]
    pub fn color(mut self, color: Color) -> Self {
        self.style.color = color;
        self
    }

    /// Sets the style's size.
    #[must_use]
    pub fn size(mut self, size: f32) -> Self {
        self.style.size = size;
        self
    }

    /// Sets [`drift`](field@Self::drift).
    #[must_use]
    pub fn drift(self, drift: impl Into<Vec2>) -> Self {
        Self { drift: drift.into(), ..self }
    }

    /// Sets [`life`](field@Self::life).
    #[must_use]
    pub fn life(self, seconds: f32) -> Self {
        Self { life: seconds, ..self }
    }

    pub(super) fn is_finite(&self) -> bool {
        self.position.is_finite()
            && self.drift.is_finite()
            && Vec3::new(self.life, self.pop, self.style.size).is_finite()
    }

    pub(super) fn paint(&self, painter: &mut Painter<'_>, age: f32) {
        let share = age / self.life;
        let (opacity, popped) = (((1.0 - share) / FADE).min(1.0), (1.0 - share / POP).max(0.0));
        let mut style = self.style.clone();
        style.zoom *= 1.0 + (self.pop - 1.0) * popped * popped;
        // The outline lies under the letters too, so it must go first.
        (style.color, style.outline.1) = (style.color.faded(opacity), style.outline.1.faded(opacity * opacity));
        painter.at_world(self.position).text(self.drift * share * (2.0 - share), &self.text, &style);
    }
}
