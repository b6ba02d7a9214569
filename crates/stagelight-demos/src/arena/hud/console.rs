//! The panel at the foot of the picture: the hero's portrait, abilities, health, mana and items.

use stagelight::features::overlay::{Color, Painter, Picture, Rect, Style};
use stagelight::glam::{Vec2, vec2};

use super::{GOLD, HEALTH, Hud, INK, MANA, PARCHMENT, label, level};
use crate::arena::fight::{Fight, HERO};
use crate::arena::rules::{ABILITIES, MANA_COST};

/// What a full store of mana is shown as.
const FULL_MANA: f32 = 900.0;

fn gauge(painter: &mut Painter<'_>, rect: Rect, value: f32, trailing: f32, full: f32, color: Color) {
    painter.rect(rect.inset(-2.0), Style::fill(INK).rounded(3.0).border(1.0, GOLD.faded(0.35)));
    painter.rect(rect.columns(0.0, trailing / full), Color::rgb(0xc04838));
    painter.rect(rect.columns(0.0, value / full), Style::gradient(color.mix(Color::WHITE, 0.12), color.mix(INK, 0.45)));
    painter.text(rect.center(), format_args!("{value:.0} / {full:.0}"), &label(12.5, Color::WHITE));
}

impl Hud {
    pub(super) fn paint_console(&self, painter: &mut Painter<'_>, fight: &Fight) {
        let hero = &fight.units[HERO];
        self.panel(painter, Rect::new(130.0, -134.0, 204.0, 160.0));
        self.panel(painter, Rect::new(-262.0, -152.0, 412.0, 180.0));
        for slot in 0..ABILITIES.len() {
            self.paint_ability(painter, fight, slot, Rect::new(-196.0 + slot as f32 * 86.0, -138.0, 70.0, 70.0));
        }
        gauge(
            painter,
            Rect::new(-196.0, -45.0, 328.0, 15.0),
            hero.health,
            hero.trailing_health,
            hero.stats.health,
            HEALTH,
        );
        gauge(painter, Rect::new(-196.0, -24.0, 328.0, 15.0), hero.mana * FULL_MANA, 0.0, FULL_MANA, MANA);

        let centre = vec2(-274.0, -74.0);
        painter.circle(centre, 70.0, Style::fill(INK.faded(0.6)).blur(10.0));
        painter.circle(centre, 67.0, Style::gradient(Color::rgb(0xf8e0a0), Color::rgb(0x886028)).border(1.5, INK));
        painter.circle(centre, 62.0, INK);
        let experience = (0.62 + fight.gold as f32 / 9000.0).fract();
        painter.sweep(
            Rect::around(centre, [121.0; 2]),
            experience,
            Style::stroke(4.5, Color::rgb(0xb070f8)).rounded(60.5),
        );
        self.medallion(painter, fight, HERO, centre, 52.0);
        painter.circle(centre + 44.0, 17.0, Style::fill(INK).border(2.0, GOLD));
        painter.text(centre + 44.0, level(HERO), &label(16.0, PARCHMENT));

        for (index, &item) in self.items.iter().enumerate() {
            let rect = Rect::new(164.0 + (index % 3) as f32 * 53.0, -120.0 + (index / 3) as f32 * 48.0, 44.0, 42.0);
            painter.image(rect, Picture::new(item).rounded(3.0));
            painter.rect(rect.inset(-1.5), Style::stroke(1.5, GOLD.mix(INK, 0.45)).rounded(4.0));
        }
        painter.circle(
            [204.0, -15.0],
            7.5,
            Style::gradient(Color::rgb(0xffe888), Color::rgb(0xd08820)).border(1.0, INK),
        );
        painter.text([246.0, -15.0], fight.gold, &label(16.0, GOLD));
    }

    fn paint_ability(&self, painter: &mut Painter<'_>, fight: &Fight, slot: usize, rect: Rect) {
        let hero = &fight.units[HERO];
        let (wait, is_ready) = (hero.ready[slot] - fight.now, hero.is_alive() && hero.can_cast(slot, fight.now));
        if is_ready {
            painter.rect(rect.inset(-3.0), Style::fill(GOLD.faded(0.6)).rounded(6.0).blur(6.0));
        }
        painter
            .image(rect, Picture::new(self.abilities[slot]).rounded(4.0).saturation(if is_ready { 1.0 } else { 0.7 }));
        if wait > 0.0 {
            painter.sweep(
                rect,
                wait / ABILITIES[slot].rule().cooldown,
                Style::fill(Color::rgba(0x081c40b8)).rounded(4.0),
            );
            painter.text(rect.center(), wait.ceil() as u32, &label(26.0, Color::WHITE));
        }
        painter
            .rect(rect.inset(-2.5), Style::stroke(2.5, if is_ready { GOLD } else { GOLD.mix(INK, 0.55) }).rounded(6.0));
        painter.text(rect.at([0.8, 0.12]), (MANA_COST * FULL_MANA) as u32, &label(11.0, Color::rgb(0xa8d8ff)));
        let key = rect.at([0.06, 0.92]);
        painter.rect(Rect::around(key, [20.0; 2]), Style::fill(INK).rounded(4.0).border(1.0, GOLD));
        painter.text(key, ["Q", "W", "E", "R"][slot], &label(12.5, PARCHMENT));
        let (ranks, learnt) = [(5, 5), (5, 2), (5, 4), (3, 2)][slot];
        for rank in 0..ranks {
            let pip = rect.at([0.5, 1.0]) + Vec2::new((rank as f32 - (ranks - 1) as f32 / 2.0) * 11.0, 12.0);
            painter.circle(pip, 3.0, if rank < learnt { GOLD } else { Color::rgb(0x30404c) });
        }
    }
}
