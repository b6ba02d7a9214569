//! The hero, his horse and his enemies.

use stagelight::features::character_shadows::Character;
use stagelight::features::dissolve;
use stagelight::features::lod::{Level, Lod};
use stagelight::features::particles::{EffectId, Particles, Play};
use stagelight::glam::{Quat, Vec2, Vec3, Vec3Swizzles, vec3};
use stagelight::{
    ClipId, Error, MaterialId, MeshId, ModelId, NodeId, Playback, Renderer, Scene, SceneError, Transform,
};

use super::cast::{self, HERO, MUZZLE};
use super::effects;
use super::horse::{Horse, SEAT};
use super::journey::{self, Gait, HITCH, ROUND, bearing};
use super::looks::Looks;
use super::parts::Stuff;
use super::player::{Player, floor};
use crate::kit::{Random, Shape, ease, ramp};
use crate::{Input, Key};

/// The time in each round at which the hero shoots.
const SHOT: f64 = -1.75;
/// Each enemy's place, its look, and its size.
const ENEMIES: [([f32; 2], usize, f32); 9] = [
    ([2.8, -3.3], 0, 1.08),
    ([1.9, -6.4], 1, 1.12),
    ([5.2, -5.4], 2, 1.02),
    ([-1.0, -13.5], 2, 1.1),
    ([2.9, -13.6], 0, 1.05),
    ([0.5, -22.0], 1, 1.25),
    ([-2.6, -17.0], 0, 1.0),
    ([1.7, -27.0], 2, 1.0),
    ([-1.9, -29.0], 1, 1.05),
];

struct Figure {
    root: NodeId,
    contact: NodeId,
}

struct Enemy {
    figure: Figure,
    place: Vec2,
    /// When the player shot it.
    shot_at: Option<f64>,
}

pub(super) struct Drama {
    hero: Figure,
    gun: NodeId,
    enemies: Vec<Enemy>,
    shot: EffectId,
    /// The round whose shot has been played.
    fired: Option<i64>,
    horse: Horse,
    /// Where it was left, once the player has ridden it.
    hitched: Gait,
    player: Option<Player>,
}

impl Figure {
    /// It plays its first clip, and the others on top at no weight yet.
    fn new(
        scene: &mut Scene,
        model: ModelId,
        materials: [MaterialId; 3],
        contact: (MeshId, MaterialId),
        priority: i32,
    ) -> Result<Self, SceneError> {
        let root = scene.instantiate(model, None)?;
        let objects: Vec<_> = scene.subtree(root)?.flat_map(|node| scene.objects(node).into_iter().flatten()).collect();
        objects.into_iter().zip(materials).try_for_each(|(object, material)| scene.set_material(object, material))?;
        let clips: Vec<ClipId> = scene.model_clips(model)?.into();
        scene.play(root, clips[0], Playback::looping().time(root.index() as f64 * 0.37))?;
        for (layer, clip) in (1..).zip(&clips[1..]) {
            scene.play(root, *clip, Playback::looping().layer(layer).weight(0.0).speed(0.0))?;
        }
        scene.attach(root, Character::default().priority(priority), &[])?;
        let contact = scene.spawn(contact.0, contact.1, Transform::IDENTITY)?;
        scene.set_casts_shadows(contact, false)?;
        Ok(Self { root, contact })
    }

    fn stand(&self, scene: &mut Scene, place: Vec3, rotation: Quat) -> Result<(), SceneError> {
        scene.set_translation(self.contact, place + Vec3::Y * 0.025)?;
        scene.set_translation(self.root, place)?;
        scene.set_rotation(self.root, rotation)
    }
}

impl Drama {
    pub fn new(renderer: &mut Renderer, looks: &Looks, random: &mut Random) -> Result<Self, Error> {
        let shot = renderer.feature_mut::<Particles>()?.add_effect(effects::shot())?;
        let (lod, scene) = renderer.feature_and_scene::<Lod>()?;
        let patch = Shape::lathe(&[(0.6, 0.0), (0.3, 0.0), (0.0, 0.0)], 14)
            .each(|vertex| vertex.alpha = 0.5 * ease(0.6, 0.0, vertex.position.length()));
        let contact = (scene.add_mesh(patch.mesh("contact"))?, looks.contact);
        let model = scene.add_model(cast::hero())?;
        let hero = Figure::new(scene, model, looks.hero, contact, 1)?;
        // Seen only in puddles and as his shadow.
        lod.simplify(scene, hero.root, &[Level::new(0.3, 0.3)])?;
        let gun = scene.find_node_under(hero.root, "HandR").unwrap_or(hero.root);

        let wardrobe = [
            ([0x7858a8, 0xd8b860, 0x544860], [0.25, 0.15]),
            ([0x9a3434, 0xc8b890, 0xa08450], [0.38, 0.24]),
            ([0x447084, 0xb03c30, 0x403a48], [0.19, 0.3]),
        ];
        let models = wardrobe
            .map(|(colors, hat)| scene.add_model(cast::ghoul(random, colors, hat)))
            .into_iter()
            .collect::<Result<Vec<_>, _>>()?;
        let mut enemies = Vec::new();
        for (place, look, size) in ENEMIES {
            let figure = Figure::new(scene, models[look], looks.ghoul, contact, 0)?;
            scene.set_scale(figure.root, Vec3::splat(size))?;
            lod.simplify(scene, figure.root, &[Level::new(0.26, 0.3).far_shader()])?;
            enemies.push(Enemy { figure, place: place.into(), shot_at: None });
        }
        let horse = Horse::new(scene, looks.indoors[Stuff::Matte as usize])?;
        let hitched = Gait { place: HITCH, heading: bearing(Vec2::NEG_X), ..Gait::default() };
        Ok(Self { hero, gun, enemies, shot, fired: None, horse, hitched, player: None })
    }

    fn steer(&mut self, renderer: &Renderer, time: f64, input: &Input) -> Result<Gait, Error> {
        let scripted = journey::gait(time, bearing(ENEMIES[0].0.into()));
        self.player = self.player.take().or_else(|| Player::taking_over(scripted, time, input));
        let Some(player) = &mut self.player else { return Ok(scripted) };
        let ways = self.enemies.iter().map(|enemy| enemy.place - player.place());
        let nearest = ways.min_by(|a, b| a.length().total_cmp(&b.length()));
        player.step(renderer, time, input, nearest.unwrap_or(Vec2::NEG_Y))
    }

    /// Returns what the hero does, and where his feet are.
    pub fn update(&mut self, renderer: &mut Renderer, time: f64, input: &Input) -> Result<(Gait, Vec3), Error> {
        let gait = self.steer(renderer, time, input)?;
        // A rider's horse comes to him.
        let is_ridden = gait.mounted > 0.9 || (gait.mounted > 0.1 && self.player.is_some());
        let horse = if is_ridden { gait } else { self.hitched };
        if is_ridden && self.player.is_some() {
            self.hitched = Gait { moving: 0.0, ..gait };
        }
        let standing = |gait: Gait| -> Result<Transform, Error> {
            let feet = gait.place.extend(floor(renderer, gait.place)?).xzy();
            Ok(Transform::from_translation(feet).with_rotation(Quat::from_rotation_y(gait.heading)))
        };
        let (feet, hooves) = (standing(gait)?, standing(horse)?);
        let (particles, scene) = renderer.feature_and_scene::<Particles>()?;
        let back = self.horse.stand(scene, hooves, horse.metres, horse.moving)?;
        let place = feet.translation.lerp(back.translation + back.rotation * SEAT, gait.mounted);
        self.hero.stand(scene, place, feet.rotation.slerp(back.rotation, gait.mounted))?;
        scene.set_visible(self.hero.contact, gait.mounted < 0.1)?;
        scene.set_layer_weight(self.hero.root, 1, gait.moving)?;
        scene.set_layer_weight(self.hero.root, 2, gait.mounted)?;
        scene.seek(self.hero.root, 1, f64::from((gait.metres / HERO.stride(0.15)).fract()))?;

        let round = ((time - SHOT) / ROUND).floor();
        let scripted = self.player.is_none().then_some(round * ROUND + SHOT);
        let mut fired_at = scripted.filter(|_| self.fired.replace(round as i64) != Some(round as i64));
        let standing =
            self.enemies.iter_mut().filter(|enemy| enemy.shot_at.is_none_or(|at| !(0.0..10.0).contains(&(time - at))));
        if let Some(nearest) =
            standing.min_by(|a, b| a.place.distance(gait.place).total_cmp(&b.place.distance(gait.place)))
            && input.pressed(Key::Space)
        {
            (nearest.shot_at, fired_at) = (Some(time), Some(time));
        }
        if let Some(at) = fired_at {
            particles.play(scene, self.shot, Play::on(self.gun).position(MUZZLE).starting_at(at).seed(1))?;
        }

        for (index, enemy) in self.enemies.iter().enumerate() {
            let age = enemy.shot_at.or(scripted.filter(|_| index == 0)).map_or(f32::MAX, |at| (time - at) as f32);
            // It burns away, and later gathers itself again.
            let gone = ramp(0.0, 3.4, age) * ramp(10.0, 7.0, age);
            let facing = Quat::from_rotation_y(bearing(gait.place - enemy.place) + 0.3);
            enemy.figure.stand(scene, enemy.place.extend(0.0).xzy(), facing)?;
            scene.set_layer_weight(enemy.figure.root, 1, ease(0.0, 0.25, age) * ease(7.0, 5.0, age))?;
            scene.set_tint(enemy.figure.contact, vec3(1.0, 1.0, 1.0).extend(ramp(0.3, 0.0, gone)))?;
            dissolve::set(scene, enemy.figure.root, gone)?;
        }
        Ok((gait, feet.translation))
    }
}
