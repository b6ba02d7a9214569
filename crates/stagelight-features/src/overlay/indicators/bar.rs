//! A health bar, with its ticks, its trail and its name.

use glam::{Vec2, Vec3};
use stagelight_scene::{NodeId, Scene, SceneError};

use crate::overlay::{Anchor, Color, Font, Painter, Rect, Style, TextStyle};

/// Seconds that lost health stays in view, and then takes to drain.
const HOLD: f32 = 0.4;
const DRAIN: f32 = 0.4;
/// Ticks closer than this many units give way to every tenth.
const CLOSEST_TICKS: f32 = 3.0;
const FRAME: Color = Color::rgba(0x0a0c10f0);
const EMPTY: Color = Color::rgba(0x1c2028f0);

/// A bar over something in the world. Sizes are units of the [`Scale`](crate::overlay::Scale), so it is as large at
/// any distance.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct HealthBar {
    /// The node that it follows. It is hidden with the node, and removed with it.
    pub node: Option<NodeId>,
    /// The middle of the bar: metres from the node along the world's axes, or a point of the world.
    pub position: Vec3,
    /// The health of a full bar.
    pub maximum: f32,
    /// Width and height of the part that fills.
    pub size: Vec2,
    /// Of the health that is left.
    pub color: Color,
    /// Of the health that was just lost.
    pub trail: Color,
    /// The health from one tick to the next; 0 for none. Every tenth tick is longer.
    pub tick: f32,
    /// A thin second bar, as for mana: the share that is filled, and its colour.
    pub resource: Option<(f32, Color)>,
    /// Written over it.
    pub name: String,
    /// How the name looks.
    pub name_style: TextStyle,
    /// A number in a box at its left.
    pub level: Option<u32>,
    /// Whether what stands in front of it hides it.
    pub hides: bool,
    /// The metres from the camera at which it starts to fade, and at which it is gone.
    pub fade: Option<[f32; 2]>,
    /// Whether it is drawn.
    pub visible: bool,
}

impl HealthBar {
    /// A plain green bar at a point of the world.
    pub fn at(position: impl Into<Vec3>, maximum: f32) -> Self {
        Self {
            node: None,
            position: position.into(),
            maximum,
            size: Vec2::new(104.0, 11.0),
            color: Color::rgb(0x4cc44c),
            trail: Color::rgb(0xffe9b0),
            tick: 0.0,
            resource: None,
            name: String::new(),
            name_style: TextStyle::new(15.0, Color::WHITE).font(Font::BOLD).align(Anchor::BOTTOM).outline(1.25, FRAME),
            level: None,
            hides: false,
            fade: None,
            visible: true,
        }
    }

    /// The same, `height` metres over a node.
    pub fn over(node: NodeId, height: f32, maximum: f32) -> Self {
        Self { node: Some(node), ..Self::at(Vec3::Y * height, maximum) }
    }

    /// Sets [`size`](field@Self::size).
    #[must_use]
    pub fn size(self, width: f32, height: f32) -> Self {
        Self { size: Vec2::new(width, height), ..self }
    }

    /// Sets [`color`](field@Self::color).
    #[must_use]
    pub fn color(self, color: Color) -> Self {
        Self { color, ..self }
    }

    /// Sets [`tick`](Self::tick).
    #[must_use]
    pub fn ticks(self, every: f32) -> Self {
        Self { tick: every, ..self }
    }

    /// Sets [`resource`](field@Self::resource).
    #[must_use]
    pub fn resource(self, share: f32, color: Color) -> Self {
        Self { resource: Some((share, color)), ..self }
    }

    /// Sets [`name`](field@Self::name).
    #[must_use]
    pub fn name(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Sets [`level`](field@Self::level).
    #[must_use]
    pub fn level(self, level: u32) -> Self {
        Self { level: Some(level), ..self }
    }

    /// Sets [`hides`](Self::hides).
    #[must_use]
    pub fn behind_walls(self) -> Self {
        Self { hides: true, ..self }
    }

    /// Sets [`fade`](field@Self::fade).
    #[must_use]
    pub fn fade(self, metres: std::ops::Range<f32>) -> Self {
        Self { fade: Some([metres.start, metres.end]), ..self }
    }

    pub(super) fn check(&self) -> Result<(), SceneError> {
        let numbers = [self.maximum, self.tick, self.resource.map_or(0.0, |(share, _)| share)];
        let is_finite = self.position.is_finite() && self.size.is_finite() && Vec3::from(numbers).is_finite();
        let is_finite = is_finite && Vec2::from(self.fade.unwrap_or_default()).is_finite();
        if is_finite { Ok(()) } else { Err(SceneError::NotFinite("health bar")) }
    }

    /// Where it is, unless it is hidden.
    pub(super) fn place(&self, scene: &Scene) -> Option<Vec3> {
        let Some(node) = self.node.filter(|_| self.visible) else { return self.visible.then_some(self.position) };
        let world = scene.world_transform(node).ok().filter(|_| scene.is_visible(node) == Ok(true))?;
        Some(Vec3::from(world.translation) + self.position)
    }

    /// Paints it about the origin. `pixel` is the units to a pixel.
    pub(super) fn paint(&self, painter: &mut Painter<'_>, health: Health, now: f64, pixel: f32) {
        let whole = |units: f32| (units / pixel).round().max(1.0) * pixel;
        let share = |amount: f32| if self.maximum > 0.0 { (amount / self.maximum).clamp(0.0, 1.0) } else { 0.0 };
        let (size, edge) = (self.size.map(whole), whole(self.size.y * 0.14));
        let min = -(size / 2.0 / pixel).floor() * pixel;
        let bar = Rect { min, max: min + size };
        let second = Rect::new(min.x, bar.max.y + whole(1.0), size.x, whole(size.y * 0.36));
        let frame = Rect { min, max: if self.resource.is_some() { second.max } else { bar.max } }.inset(-edge);
        let shaded = |color: Color| Style::gradient(color.mix(Color::WHITE, 0.2), color.mix(Color::BLACK, 0.25));

        painter.rect(frame, Style::fill(FRAME).rounded(edge));
        // Side by side, or the trail would show through a bar that fades.
        let trail = share(health.trail(now)).max(share(health.value));
        painter.rect(bar.columns(trail, 1.0), EMPTY);
        painter.rect(bar.columns(share(health.value), trail), self.trail);
        painter.rect(bar.columns(0.0, share(health.value)), shaded(self.color));
        self.paint_ticks(painter, bar, share(health.value), pixel);
        if let Some((filled, color)) = self.resource {
            painter.rect(second, EMPTY);
            painter.rect(second.columns(0.0, filled.clamp(0.0, 1.0)), shaded(color));
        }
        if let Some(level) = self.level {
            let side = frame.size().y.max(whole(self.name_style.size * 1.2));
            let badge = Rect::new(frame.min.x + edge - side * 1.15, frame.center().y - side / 2.0, side * 1.15, side);
            painter.rect(badge, Style::fill(FRAME).rounded(edge * 2.0).border(pixel, self.color.mix(FRAME, 0.35)));
            let style = TextStyle::new(side * 0.62, Color::WHITE).font(self.name_style.font.clone());
            painter.text(badge.center(), level, &style.align(Anchor::CENTER));
        }
        if !self.name.is_empty() {
            painter.text([0.0, frame.min.y - edge], &self.name, &self.name_style);
        }
    }

    fn paint_ticks(&self, painter: &mut Painter<'_>, bar: Rect, filled: f32, pixel: f32) {
        let step = self.tick / self.maximum;
        let apart = |every: &usize| step * *every as f32 * bar.size().x >= CLOSEST_TICKS.max(2.5 * pixel);
        let Some(every) = [1, 10].into_iter().find(apart) else { return };
        for tick in (every..10_000).step_by(every).take_while(|tick| *tick as f32 * step < filled - 1e-4) {
            let (height, opacity) = if tick % 10 == 0 { (1.0, 1.0) } else { (0.6, 0.8) };
            let top = bar.at([tick as f32 * step, 0.0]);
            painter.rect(Rect::new(top.x, top.y, pixel, bar.size().y * height), FRAME.faded(opacity));
        }
    }
}

/// An amount of health, and its last loss.
#[derive(Clone, Copy)]
pub(super) struct Health {
    value: f32,
    /// Where the trail stood then, and the scene's time.
    loss: (f32, f64),
}

impl Health {
    pub fn new(value: f32) -> Self {
        Self { value, loss: (value, f64::MIN) }
    }

    pub fn set(&mut self, value: f32, time: f64) {
        if value < self.value {
            self.loss = (self.trail(time), time);
        }
        self.value = value;
    }

    /// The end of the trail, which is never below the value.
    fn trail(self, now: f64) -> f32 {
        let (from, time) = self.loss;
        let drained = (((now - time) as f32 - HOLD) / DRAIN).clamp(0.0, 1.0);
        (from + (self.value - from) * drained).max(self.value)
    }
}
