//! Health bars, names and floating numbers.

use stagelight::SceneError;
use stagelight::features::overlay::{BarId, Color, FloatingText, HealthBar, Indicators};
use stagelight::glam::Vec3;

use super::{HEALTH, MANA, level, team_color};
use crate::arena::fight::{Fight, HERO, NumberKind};
use crate::arena::rules::{ROSTER, Role};
use crate::arena::troupe::Troupe;

#[derive(Default)]
pub(in crate::arena) struct Bars {
    /// By unit.
    bars: Vec<BarId>,
    /// The serial of the next number to show.
    next: u32,
}

impl Bars {
    pub fn restart(&mut self, indicators: &mut Indicators, fight: &Fight, troupe: &Troupe) -> Result<(), SceneError> {
        indicators.clear();
        self.bars.clear();
        self.next = 0;
        for (index, unit) in fight.units.iter().enumerate() {
            let color = if index == HERO { HEALTH } else { team_color(unit.team) };
            let mut bar = HealthBar::over(troupe.node(index), unit.role.height(), unit.stats.health).color(color);
            bar.name_style.size = 13.0;
            self.bars.push(indicators.add_bar(match unit.role {
                Role::Champion(at) => bar.size(92.0, 9.0).ticks(200.0).name(ROSTER[at].name).level(level(at)),
                Role::Minion(_) => bar.size(38.0, 4.0),
                Role::Tower => bar.size(150.0, 10.0).ticks(500.0),
            })?);
        }
        Ok(())
    }

    pub fn show(&mut self, indicators: &mut Indicators, fight: &Fight) -> Result<(), SceneError> {
        let clock = |time: f32| fight.began + f64::from(time);
        for (&id, unit) in self.bars.iter().zip(&fight.units) {
            // The fight's own trail is the same however its time was reached.
            indicators.reset_health(id, unit.trailing_health)?;
            indicators.set_health(id, unit.health, clock(fight.now))?;
            indicators.edit_bar(id, |bar| {
                bar.visible = unit.is_alive();
                bar.resource = unit.role.is_champion().then_some((unit.mana, MANA));
            })?;
        }
        let first = self.next;
        for number in fight.numbers.iter().filter(|number| number.serial >= first) {
            self.next = number.serial + 1;
            let (sign, color, size) = match number.kind {
                NumberKind::Damage => ("", 0xffffff, 19.0),
                NumberKind::Heavy => ("", 0xffb038, 27.0),
                NumberKind::Healing => ("+", 0x78f088, 21.0),
                NumberKind::Gold => ("+", 0xffe058, 17.0),
            };
            let text = FloatingText::new(
                format_args!("{sign}{}", number.value),
                Vec3::new(number.place.x, 1.8, number.place.y),
            );
            let drift = [if number.serial % 2 == 0 { 46.0 } else { -46.0 }, -34.0];
            indicators.float(text.color(Color::rgb(color)).size(size).drift(drift), clock(number.since))?;
        }
        let hero = &fight.units[HERO];
        let is_in_danger = hero.health < hero.stats.health * 0.3 && fight.order.is_some();
        indicators.flash(Color::rgba(if is_in_danger { 0xe0101090 } else { 0 }), 0.6, clock(hero.hurt))
    }
}
