//! What lies on the ground: the rings under units, and the light and scars of spells.

use stagelight::SceneError;
use stagelight::features::decals::{Decal, Decals};
use stagelight::glam::{Vec2, Vec3};

use crate::arena::fight::{Cast, Fight, HERO};
use crate::arena::land::braziers;
use crate::arena::rules::{Reach, Role, Spell};
use crate::arena::troupe::footing;
use crate::kit::{ease, rgb};

impl Cast {
    /// Where a spell that lights its surroundings is, how far its light reaches, and how strong it is now.
    pub fn lamp(&self, fight: &Fight) -> Option<(Vec2, f32, f32)> {
        let strength = ease(0.0, 0.25, fight.now - self.released) * ease(0.7, -0.1, fight.now - self.ends());
        match self.spell.rule().reach {
            _ if strength == 0.0 => None,
            Reach::Area(radius) => Some((self.to, radius, strength)),
            Reach::Around(radius) => Some((fight.shown(&fight.units[self.caster]).0, radius, strength)),
            _ => None,
        }
    }
}

pub(in crate::arena) fn paint(decals: &mut Decals, fight: &Fight, seen: &[bool]) -> Result<(), SceneError> {
    let on_ground = |place: Vec2| footing(&fight.layout, place);
    for (index, place) in braziers().into_iter().enumerate() {
        let flicker = 0.2 + 0.025 * ((fight.now * 9.0 + index as f32).sin() + (fight.now * 14.3).sin());
        decals.add(Decal::blob(on_ground(place), 2.8, rgb(0xff8830).extend(flicker)).glow(1.0))?;
    }
    for cast in &fight.casts {
        let (color, to) = (cast.color(), on_ground(cast.to));
        if let Reach::Line(_) = cast.spell.rule().reach {
            let strength = ease(0.3, -0.2, fight.now - cast.ends());
            decals.add(Decal::arrow(on_ground(cast.from), to, 1.3, color.extend(strength * 0.45)).glow(0.8))?;
        }
        let Some((place, radius, strength)) = cast.lamp(fight) else { continue };
        let centre = on_ground(place);
        // Light shows best on ground that is first darkened.
        decals.add(Decal::blob(centre, radius * 1.5, (color * 0.07).extend(strength * 0.8)))?;
        decals.add(Decal::blob(centre, radius * 1.8, color.extend(strength * 0.14)).glow(1.0))?;
        let bright = (color * 1.5).extend(strength);
        match cast.spell {
            Spell::Inferno | Spell::Quake => decals.add(Decal::scorch(centre, radius * 1.1, bright))?,
            Spell::Barrage if fight.now >= cast.lands => decals.add(Decal::scorch(centre, radius * 1.1, bright))?,
            Spell::Barrage => {
                decals.add(Decal::ring(centre, radius, bright).progress(ease(cast.released, cast.lands, fight.now)))?
            }
            Spell::Judgement | Spell::Blizzard => decals.add(Decal::runes(centre, radius * 1.1, bright).glow(0.6))?,
            Spell::Volley | Spell::Rift => decals.add(Decal::ring(centre, radius * 1.1, bright).glow(0.6))?,
            _ => {}
        }
    }
    for (index, unit) in fight.units.iter().enumerate().filter(|(index, unit)| seen[*index] && unit.is_alive()) {
        let (centre, color) = (on_ground(fight.shown(unit).0), unit.team.color());
        match unit.role {
            Role::Tower => {
                decals.add(Decal::blob(centre, 4.0, color.extend(0.12)).glow(1.0))?;
                if unit.team != fight.units[HERO].team {
                    let range = unit.stats.radius + unit.stats.range;
                    decals.add(Decal::ring(centre, range, color.extend(0.6)).fill(0.14).line(0.07).glow(0.4))?;
                }
            }
            Role::Champion(_) => {
                let color = if index == HERO { Vec3::new(1.0, 0.8, 0.25) } else { color };
                decals.add(
                    Decal::ring(centre, unit.stats.radius + 0.1, color.extend(0.8)).fill(0.2).line(0.06).glow(0.3),
                )?;
            }
            Role::Minion(_) => {}
        }
    }
    Ok(())
}
