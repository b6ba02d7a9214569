//! Shows the fight's spells, as particles in the air and marks on the ground.

mod ambience;
mod brushes;
pub(super) mod marks;
mod spells;

use stagelight::features::particles::{EffectId, Particles, Play};
use stagelight::glam::{Quat, Vec3};
use stagelight::{Error, Renderer};

use super::cast::CRYSTAL_HEIGHT;
use super::fight::{Cast, Fight};
use super::land::layout::HALF_SIZE;
use super::land::{BRAZIER_HEIGHT, braziers};
use super::rules::{Reach, Role, Spell};
use super::troupe::{Troupe, footing};
use crate::kit::rgb;

/// Seconds before a match from which its fires and its air are played, so that it starts with them whole.
const WARMING: f64 = 8.0;

pub(super) struct Magic {
    /// By spell.
    spells: Vec<EffectId>,
    impact: EffectId,
    crystal_aura: EffectId,
    brazier: EffectId,
    air: EffectId,
    /// The serial of the next cast to play.
    next: u32,
}

impl Cast {
    /// Linear, and never so pure that its brightest part cannot turn white.
    pub fn color(&self) -> Vec3 {
        rgb(match self.spell {
            Spell::Bolt | Spell::TowerShot | Spell::Death | Spell::Arrival => return self.team.color() + 0.04,
            Spell::Blow => 0xffc878,
            Spell::Icicle | Spell::Blizzard | Spell::Quake | Spell::Crescent => 0x50b8ff,
            Spell::Arrow | Spell::Volley | Spell::Aegis => 0x48f0a0,
            Spell::Dart | Spell::Sunbeam | Spell::Judgement | Spell::Whirl => 0xffc848,
            Spell::Shell | Spell::Fireball | Spell::Inferno | Spell::Barrage => 0xff7828,
            Spell::Wisp | Spell::Rift => 0xc050ff,
            Spell::Whirlwind => 0xff4030,
            Spell::Foxfire => 0xff58a8,
        })
    }
}

impl Magic {
    pub fn new(renderer: &mut Renderer) -> Result<Self, Error> {
        let (particles, sprites) = (renderer.feature_mut::<Particles>()?, brushes::Sprites::new());
        let spells = Spell::ALL.map(|spell| particles.add_effect(spells::effect(spell, &sprites)));
        Ok(Self {
            spells: spells.into_iter().collect::<Result<_, _>>()?,
            impact: particles.add_effect(spells::impact())?,
            crystal_aura: particles.add_effect(ambience::crystal_aura())?,
            brazier: particles.add_effect(ambience::brazier(&sprites))?,
            air: particles.add_effect(ambience::air(&sprites, HALF_SIZE * 1.6))?,
            next: 0,
        })
    }

    /// Clears the air for a new match, and lights what always burns.
    pub fn restart(&mut self, renderer: &mut Renderer, fight: &Fight) -> Result<(), Error> {
        let (particles, scene) = renderer.feature_and_scene::<Particles>()?;
        particles.clear();
        self.next = 0;
        let mut burn = |effect, play: Play| particles.play(scene, effect, play.starting_at(fight.began - WARMING));
        burn(self.air, Play::default())?;
        for place in braziers() {
            burn(self.brazier, Play::at([place.x, BRAZIER_HEIGHT, place.y]))?;
        }
        for tower in fight.units.iter().filter(|unit| unit.role == Role::Tower) {
            let crystal = Play::at([tower.place.x, CRYSTAL_HEIGHT, tower.place.y]);
            burn(self.crystal_aura, crystal.tint((tower.team.color() + 0.03).extend(1.0)))?;
        }
        Ok(())
    }

    /// Plays the spells that were cast since the last call.
    pub fn show(&mut self, renderer: &mut Renderer, fight: &Fight, troupe: &Troupe) -> Result<(), Error> {
        let (particles, scene) = renderer.feature_and_scene::<Particles>()?;
        let first = self.next;
        for cast in fight.casts.iter().filter(|cast| cast.serial >= first) {
            self.next = cast.serial + 1;
            let (from, to) = (footing(&fight.layout, cast.from), footing(&fight.layout, cast.to));
            let (aim, tint) = (cast.to - cast.from, cast.color().extend(1.0));
            let mut start = |effect, play: Play, time: f32| {
                particles.play(scene, effect, play.starting_at(fight.began + f64::from(time)).seed(cast.serial.into()))
            };
            let aimed = |at: Vec3| Play::at(at).rotation(Quat::from_rotation_y(aim.x.atan2(aim.y)));
            let play = match (cast.spell, cast.spell.rule().reach) {
                (_, Reach::Missile(_)) => {
                    let [caster, target] = [cast.caster, cast.target].map(|unit| fight.units[unit].role);
                    let (from, to) = (from + Vec3::Y * caster.muzzle(), to + Vec3::Y * target.muzzle().min(1.6));
                    let hit = Play::at(to.move_towards(from, target.stats().radius * 0.6)).tint(tint);
                    start(
                        self.impact,
                        hit.scale(if matches!(caster, Role::Minion(_)) { 0.55 } else { 1.0 }),
                        cast.lands,
                    )?;
                    let flight = (cast.lands - cast.released).max(0.01);
                    Play::at(from).velocity((to - from) / flight).lasting(flight).tint(tint)
                }
                (Spell::Death | Spell::Arrival, _) => Play::at(from).tint(tint),
                (Spell::Quake, _) | (_, Reach::Line(_)) => aimed(from),
                (_, Reach::Area(_)) => aimed(to),
                (_, Reach::Around(_) | Reach::Caster) => Play::on(troupe.node(cast.caster)),
            };
            start(self.spells[cast.spell as usize], play, cast.released)?;
        }
        Ok(())
    }
}
