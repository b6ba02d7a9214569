//! Shows the fight's units in the scene: places them, and plays their clips.

use std::path::Path;

use rayon::prelude::*;
use stagelight::features::skinned_meshes::UNIT_CLASS;
use stagelight::glam::{Quat, Vec2, Vec3, Vec4};
use stagelight::{Error, Material, MaterialId, ModelId, NodeId, Playback, Renderer, Scene, SceneError, Transform};

use super::cast::{self, CRYSTAL_HEIGHT, Clips, Figure, UNIT_SHADER};
use super::fight::{Act, Action, Cast, Fight, LINGER, Unit};
use super::guest::Guest;
use super::land::layout::{Layout, PLAZA_RADIUS, WATER_LEVEL};
use super::rules::{Minion, ROSTER, Role, Team};
use crate::kit::{ease, rgb};

/// Seconds in which one clip gives way to the next.
const BLEND: f32 = 0.14;
const MINIONS: [Minion; 3] = [Minion::Soldier, Minion::Caster, Minion::Gunner];

impl Team {
    /// Linear.
    pub fn color(self) -> Vec3 {
        rgb(if self == Self::Blue { 0x38a8ff } else { 0xff4038 })
    }
}

impl Role {
    /// How much larger than its model it is shown.
    fn scale(self) -> f32 {
        match self {
            Self::Champion(_) => 1.28,
            Self::Minion(Minion::Gunner) => 0.92,
            Self::Minion(_) => 0.74,
            Self::Tower => 1.0,
        }
    }

    /// The height that its missiles leave from.
    pub fn muzzle(self) -> f32 {
        if self == Self::Tower { CRYSTAL_HEIGHT } else { self.height() * 0.38 }
    }

    /// Metres to just over its head.
    pub fn height(self) -> f32 {
        match self {
            Self::Champion(_) => 4.3,
            Self::Minion(_) => 2.6 * self.scale(),
            Self::Tower => CRYSTAL_HEIGHT + 1.7,
        }
    }
}

/// Where the feet of one who stands at a place are.
pub(super) fn footing(layout: &Layout, place: Vec2) -> Vec3 {
    let paving = ease(PLAZA_RADIUS + 0.4, PLAZA_RADIUS, place.length());
    let height = layout.height(place).clamp(WATER_LEVEL - 0.3, 0.0);
    Vec3::new(place.x, height + (0.06 - height) * paving, place.y)
}

struct Actor {
    /// Carries the place, facing and size.
    node: NodeId,
    /// The model's instance under it, or a tower's crystal.
    body: NodeId,
    clips: Clips,
    /// The act and the demo's time at its start, and whether the one before still shows.
    playing: Option<(Act, f64, bool)>,
}

pub(super) struct Troupe {
    /// By the fight's units.
    actors: Vec<Actor>,
}

/// The champions, and then each team's minions.
pub(super) fn figures() -> Vec<Figure> {
    let figure = |index: usize| match index.checked_sub(ROSTER.len()) {
        None => cast::CHAMPIONS[index](),
        Some(rank) => cast::minion(MINIONS[rank % 3], Team::BOTH[rank / 3]),
    };
    (0..ROSTER.len() + 6).into_par_iter().map(figure).collect()
}

impl Troupe {
    pub fn new(
        renderer: &mut Renderer,
        fight: &Fight,
        figures: &[Figure],
        champion: Option<&Path>,
    ) -> Result<Self, Error> {
        let guest = champion.map(|path| Guest::load(renderer, path)).transpose()?;
        let scene = renderer.scene_mut();
        let material = Material::with_shader(UNIT_SHADER).named("unit").flag("FINISHES").class(UNIT_CLASS);
        let material = scene.add_material(material.uniform("rim_color", [0.4, 0.42, 0.46]))?;
        let models: Vec<_> =
            figures.iter().map(|figure| scene.add_model(figure.model("unit"))).collect::<Result<_, _>>()?;
        let mut towers = Vec::new();
        for team in Team::BOTH {
            towers.push([
                scene.add_mesh(cast::tower(team).mesh("tower"))?,
                scene.add_mesh(cast::crystal(team).mesh("crystal"))?,
            ]);
        }
        let mut actors = Vec::new();
        for unit in &fight.units {
            let name = match unit.role {
                Role::Champion(index) => ROSTER[index].name,
                Role::Minion(_) => "Minion",
                Role::Tower => "Tower",
            };
            let node = scene.add_node(name, None, Transform::IDENTITY)?;
            let mut own = |index: usize| dress(scene, node, models[index], material, &figures[index], unit.role);
            let (body, clips) = match (unit.role, &guest) {
                (Role::Champion(index), Some(guest)) => guest.dress(scene, node, index, unit.team)?,
                (Role::Champion(index), None) => own(index)?,
                (Role::Minion(kind), _) => own(ROSTER.len() + unit.team as usize * 3 + kind as usize)?,
                (Role::Tower, _) => {
                    let ([tower, crystal], body) =
                        (towers[unit.team as usize], scene.add_node("crystal", Some(node), Transform::IDENTITY)?);
                    scene.add_object(node, tower, material)?;
                    scene.add_object(body, crystal, material)?;
                    (body, Clips::default())
                }
            };
            actors.push(Actor { node, body, clips, playing: None });
        }
        Ok(Self { actors })
    }

    pub fn node(&self, unit: usize) -> NodeId {
        self.actors[unit].node
    }

    /// The unit that a node is a part of.
    pub fn unit_at(&self, scene: &Scene, node: NodeId) -> Option<usize> {
        let top = std::iter::successors(Some(node), |&node| scene.parent(node).ok()?).last()?;
        self.actors.iter().position(|actor| actor.node == top)
    }

    /// `seen` says, by unit, which are in the player's sight.
    pub fn show(&mut self, scene: &mut Scene, fight: &Fight, seen: &[bool]) -> Result<(), SceneError> {
        for ((actor, unit), &seen) in self.actors.iter_mut().zip(&fight.units).zip(seen) {
            scene.set_visible(actor.node, seen)?;
            if !seen {
                actor.playing.take().map_or(Ok(()), |_| scene.stop(actor.body))?;
                continue;
            }
            let ((place, facing), now) = (fight.shown(unit), fight.now);
            let sunk = if unit.is_alive() { 0.0 } else { ease(LINGER - 0.9, LINGER, now - unit.action.since) };
            let size = unit.role.scale() * (0.3 + 0.7 * ease(0.0, 0.3, now - unit.entered)) * (1.0 - 0.5 * sunk);
            let placed = Transform::from_translation(footing(&fight.layout, place) - Vec3::Y * sunk * 0.8);
            if unit.role == Role::Tower {
                scene.set_transform(actor.node, placed)?;
                let hover = Transform::from_xyz(0.0, CRYSTAL_HEIGHT + (now * 1.7).sin() * 0.14, 0.0);
                scene.set_transform(actor.body, hover.with_rotation(Quat::from_rotation_y(now * 0.8)))?;
            } else {
                let turned = placed.with_rotation(Quat::from_rotation_y(facing));
                scene.set_transform(actor.node, turned.with_scale(Vec3::splat(size)))?;
                actor.animate(scene, unit, fight)?;
            }
            let lit = |cast: &Cast| {
                let (lamp, radius, strength) = cast.lamp(fight)?;
                Some(cast.color() * strength * 0.1 * ease(radius * 1.7, radius * 0.4, lamp.distance(place)))
            };
            let flash = Vec3::new(0.2, 0.13, 0.09) * ease(0.14, 0.0, now - unit.hurt);
            let flash = flash + fight.casts.iter().filter_map(lit).sum::<Vec3>();
            scene.set_custom(actor.node, [flash.extend(0.0), Vec4::from((unit.team.color() * 0.6, 0.0))])?;
        }
        Ok(())
    }
}

fn dress(
    scene: &mut Scene,
    node: NodeId,
    model: ModelId,
    material: MaterialId,
    figure: &Figure,
    role: Role,
) -> Result<(NodeId, Clips), SceneError> {
    let body = scene.instantiate(model, Some(node))?;
    scene.set_material(body, material)?;
    let (clips, pace) = (scene.model_clips(model)?, role.stats().speed / (figure.stride() * role.scale()));
    Ok((body, std::array::from_fn(|act| Some((clips[act], if act == Act::Walk as usize { pace } else { 1.0 })))))
}

impl Actor {
    /// Blends by two layers and not by a fade, since a fade cannot be rewound.
    fn animate(&mut self, scene: &mut Scene, unit: &Unit, fight: &Fight) -> Result<(), SceneError> {
        let weight = ease(0.0, BLEND, fight.now - unit.action.since);
        let wanted = (unit.action.act, fight.began + f64::from(unit.action.since), weight < 1.0);
        if self.playing.replace(wanted) != Some(wanted) {
            scene.stop(self.body)?;
            for (layer, Action { act, since }) in [(0, unit.last_action), (1, unit.action)] {
                let Some((clip, speed)) = self.clips[act as usize].filter(|_| layer == 1 || weight < 1.0) else {
                    continue;
                };
                let playback =
                    if matches!(act, Act::Idle | Act::Walk) { Playback::looping() } else { Playback::once() };
                scene.play(
                    self.body,
                    clip,
                    playback.layer(layer).speed(speed).time(f64::from((fight.now - since) * speed)),
                )?;
            }
        }
        if weight < 1.0 && self.clips[unit.action.act as usize].is_some() {
            scene.set_layer_weight(self.body, 1, weight)?;
        }
        Ok(())
    }
}
