//! The panels round the picture. Sizes are units, of which a wide picture is 1080 high.

mod bars;
mod console;
mod pictures;

pub(super) use bars::Bars;
use rayon::prelude::*;
use stagelight::features::overlay::{
    Anchor, Color, Font, Minimap, Overlay, Painter, Picture, Rect, Scale, Style, TextStyle,
};
use stagelight::glam::{Vec2, Vec3, Vec4, vec2};
use stagelight::{Scene, SceneError, TextureId};

use super::cast::Figure;
use super::fight::{Fight, HERO, RESPAWN, Unit};
use super::land::layout::{HALF_SIZE, Layout};
use super::rules::{ROSTER, Role, Team};
use crate::kit::Painting;

const HEALTH: Color = Color::rgb(0x48c850);
const MANA: Color = Color::rgb(0x4890f0);
const GOLD: Color = Color::rgb(0xe0be70);
const PARCHMENT: Color = Color::rgb(0xf4ecd8);
const INK: Color = Color::rgb(0x070c14);
/// The least width that holds the console and the map side by side.
const LEAST_WIDTH: f32 = 1400.0;
/// Seconds that the clock shows at the start of a match.
const CLOCK: f32 = 1120.0;

fn team_color(team: Team) -> Color {
    Color::rgb(if team == Team::Blue { 0x38a0f8 } else { 0xf04440 })
}

fn level(champion: usize) -> u32 {
    13 - (champion as u32 * 7) % 3
}

fn label(size: f32, color: Color) -> TextStyle {
    TextStyle::new(size, color).font(Font::BOLD).align(Anchor::CENTER).outline(size * 0.08, INK)
}

pub(super) struct Hud {
    portraits: Vec<TextureId>,
    abilities: Vec<TextureId>,
    items: Vec<TextureId>,
    frame: TextureId,
    map: TextureId,
}

impl Hud {
    pub fn new(scene: &mut Scene, layout: &Layout, figures: &[Figure]) -> Result<Self, SceneError> {
        let mut add = |painting: &Painting<Vec4>| scene.add_texture(painting.color_map("hud", |texel| texel));
        let portrait = |index: usize| pictures::portrait(&figures[index], if index < 5 { 0x3890e8 } else { 0xe04848 });
        let portraits: Vec<_> = (0..ROSTER.len()).into_par_iter().map(portrait).collect();
        Ok(Self {
            portraits: portraits.iter().map(&mut add).collect::<Result<_, _>>()?,
            abilities: pictures::ability_icons().iter().map(&mut add).collect::<Result<_, _>>()?,
            items: pictures::item_icons().iter().map(&mut add).collect::<Result<_, _>>()?,
            frame: add(&pictures::frame())?,
            map: add(&pictures::map(layout))?,
        })
    }

    pub fn paint(&self, overlay: &mut Overlay, fight: &Fight, seen: &[bool], size: Vec2) {
        overlay.set_scale(Scale::Height((LEAST_WIDTH * size.y / size.x).max(1080.0)));
        let mut painter = overlay.paint();
        self.paint_score(&mut painter.anchored(Anchor::TOP), fight);
        self.paint_last_kill(&mut painter.anchored(Anchor::TOP_RIGHT), fight);
        self.paint_console(&mut painter.anchored(Anchor::BOTTOM), fight);
        self.paint_map(&mut painter.anchored(Anchor::BOTTOM_RIGHT), fight, seen);
        let hero = &fight.units[HERO];
        if fight.order.is_some() && !hero.is_alive() {
            let mut middle = painter.anchored(Anchor::CENTER);
            middle.rect(Rect::around([0.0, -250.0], [640.0, 96.0]), Style::fill(INK.faded(0.7)).blur(36.0));
            middle.text([0.0, -268.0], "You have been slain", &label(44.0, Color::rgb(0xf05048)));
            middle.text(
                [0.0, -220.0],
                format_args!("Returning in {}", countdown(hero, fight)),
                &label(22.0, PARCHMENT),
            );
        }
    }

    fn panel(&self, painter: &mut Painter<'_>, rect: Rect) {
        painter.rect(rect.inset(-2.0), Style::fill(INK.faded(0.55)).rounded(14.0).blur(12.0));
        painter.nine_slice(rect, self.frame, [40.0; 4], 0.5);
    }

    /// A round portrait in a ring, grey and counting down while its champion is dead.
    fn medallion(&self, painter: &mut Painter<'_>, fight: &Fight, champion: usize, centre: Vec2, radius: f32) {
        let unit = &fight.units[champion];
        let picture = Picture::new(self.portraits[champion]).rounded(radius).saturation(f32::from(unit.is_alive()));
        painter.circle(centre, radius + 3.5, INK);
        painter.image(Rect::around(centre, Vec2::splat(radius * 2.0)), picture);
        painter.circle(centre, radius + 2.0, Style::stroke(2.0, team_color(unit.team)));
        if !unit.is_alive() {
            painter.circle(centre, radius, INK.faded(0.5));
            painter.text(centre, countdown(unit, fight), &label(radius * 0.9, Color::rgb(0xff6058)));
        }
    }

    fn paint_score(&self, painter: &mut Painter<'_>, fight: &Fight) {
        self.panel(painter, Rect::new(-392.0, -24.0, 784.0, 80.0));
        self.panel(painter, Rect::new(-104.0, -24.0, 208.0, 96.0));
        let seconds = (CLOCK + fight.now) as u32;
        painter.text([0.0, 54.0], format_args!("{}:{:02}", seconds / 60, seconds % 60), &label(14.0, PARCHMENT));
        painter.text([0.0, 25.0], "vs", &label(15.0, GOLD));
        for team in Team::BOTH {
            let color = team_color(team).mix(Color::WHITE, 0.2);
            painter.text([-54.0 * team.heading(), 25.0], fight.score[team as usize], &label(32.0, color));
        }
        for (index, unit) in fight.units.iter().enumerate().take(ROSTER.len()) {
            let centre = vec2(-(138.0 + (index % 5) as f32 * 54.0) * unit.team.heading(), 30.0);
            self.medallion(painter, fight, index, centre, 21.0);
            let bar = Rect::around(centre + vec2(0.0, 29.0), [42.0, 4.0]);
            painter.rect(bar.inset(-1.5), Style::fill(INK).rounded(2.0));
            painter.rect(bar.columns(0.0, unit.health / unit.stats.health), HEALTH);
        }
    }

    fn paint_last_kill(&self, painter: &mut Painter<'_>, fight: &Fight) {
        let Some((slayer, slain, _)) = fight.last_kill.filter(|(.., time)| fight.now - time < 4.0) else { return };
        self.panel(painter, Rect::new(-206.0, 120.0, 230.0, 68.0));
        for (champion, x) in [(slayer, -166.0), (slain, -44.0)] {
            self.medallion(painter, fight, champion, vec2(x, 154.0), 21.0);
        }
        painter.text([-105.0, 154.0], "slew", &label(17.0, GOLD));
    }

    fn paint_map(&self, painter: &mut Painter<'_>, fight: &Fight, seen: &[bool]) {
        let rect = Rect::new(-252.0, -252.0, 236.0, 236.0);
        self.panel(painter, rect.inset(-11.0));
        let map =
            Minimap::new(rect, Rect::around(Vec2::ZERO, Vec2::splat(HALF_SIZE * 2.0)), self.map).fog(INK.faded(0.5));
        painter.minimap(&map, |painter| {
            for (unit, _) in fight.units.iter().zip(seen).rev().filter(|(unit, seen)| **seen && unit.is_alive()) {
                let (place, color) = (fight.shown(unit).0, team_color(unit.team));
                let centre = map.to_map(Vec3::new(place.x, 0.0, place.y));
                match unit.role {
                    Role::Minion(_) => painter.circle(centre, 3.0, Style::fill(color).border(1.0, INK)),
                    Role::Tower => {
                        let style = Style::gradient(color.mix(Color::WHITE, 0.5), color).rounded(3.0).border(1.5, INK);
                        painter.rect(Rect::around(centre, [11.0, 16.0]), style);
                    }
                    Role::Champion(index) => {
                        painter.circle(centre, 9.5, Style::fill(color).border(0.8, INK));
                        painter
                            .image(Rect::around(centre, [14.0; 2]), Picture::new(self.portraits[index]).rounded(7.0));
                    }
                }
            }
        });
    }
}

/// Whole seconds until a fallen champion returns.
fn countdown(unit: &Unit, fight: &Fight) -> u32 {
    (unit.action.since + RESPAWN - fight.now).ceil().max(1.0) as u32
}
