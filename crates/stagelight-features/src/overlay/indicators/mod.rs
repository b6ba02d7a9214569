//! Marks over the units of a game: health bars, names, floating numbers and a flash of the whole view.

mod bar;
mod floating;

use std::collections::VecDeque;
use std::sync::atomic::{AtomicU64, Ordering};

pub use bar::HealthBar;
pub use floating::FloatingText;
use glam::{Vec2, Vec3};
use stagelight_assets::Diagnostic;
use stagelight_assets::pipeline::Command;
use stagelight_core::{Feature, Frame, Lowering, Registry};
use stagelight_scene::SceneError;

use super::painter::Item;
use super::pass::{Paints, SheetPass};
use super::quads::Batch;
use super::sheet::Sheet;
use super::{Color, Scale, faded};

/// Past this many, a new floating text takes the place of the oldest.
const MOST_FLOATING: usize = 4096;
/// A flash's strength at the middle of the view, as a share of that at its corners. In linear light, little shows.
const FLASH_MIDDLE: f32 = 0.016;

/// A bar that [`Indicators`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BarId(u64);

/// Health bars, names, floating numbers and the damage flash, drawn in one draw at the command `DrawIndicators`.
///
/// Whatever moves takes the scene's time at which it began: [`Scene::time`](stagelight_scene::Scene::time) for now.
/// Its look then depends on the time alone, and not on the frames that were drawn.
pub struct Indicators {
    /// Sorted by id.
    bars: Vec<(BarId, HealthBar, bar::Health)>,
    floating: VecDeque<(FloatingText, f64)>,
    /// Its colour, seconds and start.
    flash: Option<(Color, f32, f64)>,
    scale: Scale,
    sheet: Sheet,
    /// The distance, index and place of each bar in a view.
    seen: Vec<(f32, usize, Vec3)>,
    items: Vec<Item>,
}

impl Default for Indicators {
    fn default() -> Self {
        let (bars, floating, sheet, seen, items) = Default::default();
        Self { bars, floating, flash: None, scale: Scale::Height(1080.0), sheet, seen, items }
    }
}

fn finite(is_finite: bool, what: &'static str) -> Result<(), SceneError> {
    if is_finite { Ok(()) } else { Err(SceneError::NotFinite(what)) }
}

impl Indicators {
    /// Adds a bar, which starts full.
    pub fn add_bar(&mut self, bar: HealthBar) -> Result<BarId, SceneError> {
        // It rises for the whole process, so the list stays sorted and another renderer's handle is refused.
        static NEXT: AtomicU64 = AtomicU64::new(1);
        bar.check()?;
        let (id, health) = (BarId(NEXT.fetch_add(1, Ordering::Relaxed)), bar::Health::new(bar.maximum));
        self.bars.push((id, bar, health));
        Ok(id)
    }

    /// Sets a bar's health from `time` on. What is lost stays as a trail for 0.4 seconds, and drains in 0.4 more.
    pub fn set_health(&mut self, id: BarId, health: f32, time: f64) -> Result<(), SceneError> {
        finite(health.is_finite() && time.is_finite(), "health or its time")?;
        let index = self.index(id)?;
        self.bars[index].2.set(health, time);
        Ok(())
    }

    /// Sets a bar's health, and leaves no trail.
    pub fn reset_health(&mut self, id: BarId, health: f32) -> Result<(), SceneError> {
        finite(health.is_finite(), "health")?;
        let index = self.index(id)?;
        self.bars[index].2 = bar::Health::new(health);
        Ok(())
    }

    /// Changes anything else of a bar. After an error, its numbers are as they were.
    pub fn edit_bar(&mut self, id: BarId, edit: impl FnOnce(&mut HealthBar)) -> Result<(), SceneError> {
        let index = self.index(id)?;
        let bar = &mut self.bars[index].1;
        let before = (bar.position, bar.size, bar.maximum, bar.tick, bar.resource, bar.fade);
        edit(bar);
        bar.check().inspect_err(|_| (bar.position, bar.size, bar.maximum, bar.tick, bar.resource, bar.fade) = before)
    }

    /// Removes a bar, if it is still there.
    pub fn remove_bar(&mut self, id: BarId) {
        self.bars.retain(|(known, ..)| *known != id);
    }

    /// Shows a text from `time` until its life is over.
    pub fn float(&mut self, text: FloatingText, time: f64) -> Result<(), SceneError> {
        finite(text.is_finite() && time.is_finite(), "floating text")?;
        if self.floating.len() == MOST_FLOATING {
            self.floating.pop_front();
        }
        self.floating.push_back((text, time));
        Ok(())
    }

    /// Tints the view from its edges inward at `time`, and fades over `seconds`. It replaces the last flash.
    pub fn flash(&mut self, color: Color, seconds: f32, time: f64) -> Result<(), SceneError> {
        finite(seconds.is_finite() && time.is_finite(), "flash's time")?;
        self.flash = Some((color, seconds, time));
        Ok(())
    }

    /// Removes every bar and text, and the flash.
    pub fn clear(&mut self) {
        self.bars.clear();
        self.floating.clear();
        self.flash = None;
    }

    /// Sets how large a unit is. At first the view is 1080 of them high.
    pub fn set_scale(&mut self, scale: Scale) {
        self.scale = scale;
    }

    fn index(&self, id: BarId) -> Result<usize, SceneError> {
        self.bars.binary_search_by_key(&id, |(id, ..)| *id).map_err(|_| SceneError::StaleHandle("health bar"))
    }
}

impl Feature for Indicators {
    fn register(&mut self, registry: &mut Registry<'_>) {
        registry.command("DrawIndicators", &[]);
        self.sheet.register(registry, "indicators");
    }

    fn lower(&mut self, _: &Command, lowering: &mut Lowering<'_>) -> Result<(), Diagnostic> {
        SheetPass::<Self>::add("DrawIndicators", &self.sheet, lowering);
        Ok(())
    }

    fn begin_frame(&mut self, frame: &mut Frame) {
        let now = frame.time();
        self.bars.retain(|(_, bar, _)| bar.node.is_none_or(|node| frame.scene.contains_node(node)));
        self.floating.retain(|(text, start)| now < start + f64::from(text.life));
        self.flash.take_if(|(_, seconds, start)| now >= *start + f64::from(*seconds));
        let has_any = !self.bars.is_empty() || !self.floating.is_empty() || self.flash.is_some();
        self.sheet.begin_frame(frame, has_any);
        if self.bars.iter().any(|(_, bar, _)| bar.hides) {
            frame.set_flag(self.sheet.tests_depth, true);
        }
        if has_any {
            frame.needs_command("DrawIndicators", "health bars and floating text");
        }
    }

    fn forget_gpu(&mut self) {
        self.sheet.forget_gpu();
    }
}

impl Paints for Indicators {
    fn compose(&mut self, frame: &mut Frame, size: Vec2, batch: &mut Batch) {
        let (now, camera, view_height) = (frame.time(), frame.camera, frame.output_size()[1] as f32);
        let pixel = view_height / (self.scale.factor(view_height) * size.y);
        let clip_from_world = camera.clip_from_world();
        let placed = self.bars.iter().enumerate().filter_map(|(index, (_, bar, _))| {
            let place = bar.place(&frame.scene)?;
            // With room for a name that is wider than its bar.
            let reach = 1.0 + 2.0 * (bar.size + bar.name_style.size * bar.name.len().max(4) as f32) / (size * pixel);
            let is_near = clip_from_world.project_point3(place).truncate().abs().cmplt(reach).all();
            is_near.then(|| ((place - camera.eye()).dot(camera.forward()), index, place))
        });
        self.seen.clear();
        self.seen.extend(placed);
        self.seen.sort_unstable_by(|a, b| b.0.total_cmp(&a.0).then(a.1.cmp(&b.1)));

        let mut painter = self.sheet.painter(&mut self.items);
        if let Some((color, seconds, start)) = self.flash.filter(|(.., start)| now >= *start) {
            let strength = (1.0 - (now - start) as f32 / seconds).powi(2);
            painter.cover(color.faded(strength * FLASH_MIDDLE), color.faded(strength));
        }
        for &(_, index, place) in &self.seen {
            let (_, bar, health) = &self.bars[index];
            let opacity = faded(bar.fade, place.distance(camera.eye()));
            let mut painter = if bar.hides { painter.in_world(place) } else { painter.at_world(place) };
            bar.paint(&mut painter.faded(opacity), *health, now, pixel);
        }
        for (text, start) in self.floating.iter().filter(|(_, start)| now >= *start) {
            text.paint(&mut painter, (now - start) as f32);
        }
        self.sheet.compose(std::iter::once(&self.items[..]), (self.scale, size), frame, batch);
    }
}
