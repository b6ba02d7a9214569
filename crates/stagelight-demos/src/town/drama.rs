//! The hero and his enemies. Left alone he shoots, strolls through the seal and the shade, and comes back.

use std::f32::consts::{PI, TAU};

use stagelight::features::character_shadows::Character;
use stagelight::features::dissolve;
use stagelight::features::lod::{Level, Lod};
use stagelight::features::particles::{EffectId, Particles, Play};
use stagelight::glam::{Quat, Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use stagelight::{
    ClipId, Error, MaterialId, MeshId, ModelId, NodeId, Playback, Renderer, Scene, SceneError, Transform,
};

use super::cast::{self, HERO, MUZZLE};
use super::effects;
use super::looks::Looks;
use crate::kit::{Random, Shape, ease, ramp};
use crate::{Input, Key};

/// Seconds that the hero's round takes, and in it the times at which he sets off, is back, and shoots.
const ROUND: f64 = 24.0;
const STROLL: [f32; 2] = [3.0, 19.0];
const SHOT: f64 = -1.75;
/// The half axes of the ellipse that he strolls round, and about its length.
const STROLL_REACH: Vec2 = vec2(1.9, 3.2);
const STROLL_METRES: f32 = 16.3;
/// Metres a second.
const PACE: f32 = 2.4;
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

/// Where the hero is and what his legs do.
#[derive(Clone, Copy, Default)]
struct Gait {
    place: Vec2,
    /// Radians from +Z.
    heading: f32,
    /// From 0 for aiming to 1 for walking.
    walking: f32,
    metres: f32,
}

pub(super) struct Drama {
    hero: Figure,
    gun: NodeId,
    enemies: Vec<Enemy>,
    shot: EffectId,
    /// The round whose shot has been played.
    fired: Option<i64>,
    /// Set once the player has taken over, with the time of the last step.
    player: Option<(Gait, f64)>,
}

impl Figure {
    /// It plays its first clip, and its second on top at no weight yet.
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
        scene.play(root, clips[1], Playback::looping().layer(1).weight(0.0).speed(0.0))?;
        scene.attach(root, Character::default().priority(priority), &[])?;
        let contact = scene.spawn(contact.0, contact.1, Transform::IDENTITY)?;
        scene.set_casts_shadows(contact, false)?;
        Ok(Self { root, contact })
    }

    fn stand(&self, scene: &mut Scene, place: Vec2, heading: f32) -> Result<(), SceneError> {
        scene.set_translation(self.contact, place.extend(0.025).xzy())?;
        scene.set_translation(self.root, place.extend(0.0).xzy())?;
        scene.set_rotation(self.root, Quat::from_rotation_y(heading))
    }
}

fn bearing(toward: Vec2) -> f32 {
    toward.x.atan2(toward.y)
}

/// Turns by a share of the short way round.
fn turned(from: f32, to: f32, share: f32) -> f32 {
    from + ((to - from + PI).rem_euclid(TAU) - PI) * share
}

fn stroll(time: f64) -> Gait {
    let second = time.rem_euclid(ROUND) as f32;
    let share = ramp(STROLL[0], STROLL[1], second);
    // Even, but for setting off and stopping.
    let share = share - (share * TAU).sin() * 0.08;
    let (sin, cos) = (share * TAU).sin_cos();
    let walking = ease(STROLL[0] - 0.4, STROLL[0] + 0.4, second) * ease(STROLL[1] + 0.4, STROLL[1] - 0.4, second);
    let heading = turned(bearing(ENEMIES[0].0.into()), bearing(vec2(-sin, -cos) * STROLL_REACH), walking);
    Gait { place: vec2(cos - 1.0, -sin) * STROLL_REACH, heading, walking, metres: share * STROLL_METRES }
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
        Ok(Self { hero, gun, enemies, shot, fired: None, player: None })
    }

    fn steer(&mut self, time: f64, input: &Input) -> Gait {
        let axis = |keys: [char; 2], arrows: [Key; 2]| {
            input.axis(Key::Char(keys[0]), Key::Char(keys[1])) + input.axis(arrows[0], arrows[1])
        };
        let steered =
            vec2(axis(['a', 'd'], [Key::Left, Key::Right]), axis(['w', 's'], [Key::Up, Key::Down])).normalize_or_zero();
        // The same keys fly a free camera.
        let steered = if input.free_camera.is_some() { Vec2::ZERO } else { steered };
        if self.player.is_none() && steered == Vec2::ZERO && !input.pressed(Key::Space) {
            return stroll(time);
        }
        let (gait, stepped_at) = self.player.get_or_insert((stroll(time), time));
        let seconds = (time - std::mem::replace(stepped_at, time)).clamp(0.0, 0.1) as f32;
        let (quickly, moving) = (1.0 - (-seconds * 10.0).exp(), steered != Vec2::ZERO);
        let nearest =
            self.enemies.iter().map(|enemy| enemy.place - gait.place).min_by(|a, b| a.length().total_cmp(&b.length()));
        gait.heading =
            turned(gait.heading, bearing(if moving { steered } else { nearest.unwrap_or(Vec2::NEG_Y) }), quickly);
        gait.walking += (f32::from(moving) - gait.walking) * quickly;
        gait.place = (gait.place + steered * PACE * seconds).clamp(vec2(-4.4, -32.0), vec2(2.8, 4.0));
        gait.metres += PACE * seconds * gait.walking;
        *gait
    }

    /// Returns where the hero stands.
    pub fn update(&mut self, renderer: &mut Renderer, time: f64, input: &Input) -> Result<Vec3, Error> {
        let gait = self.steer(time, input);
        let (particles, scene) = renderer.feature_and_scene::<Particles>()?;
        self.hero.stand(scene, gait.place, gait.heading)?;
        scene.set_layer_weight(self.hero.root, 1, gait.walking)?;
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
            enemy.figure.stand(scene, enemy.place, bearing(gait.place - enemy.place) + 0.3)?;
            scene.set_layer_weight(enemy.figure.root, 1, ease(0.0, 0.25, age) * ease(7.0, 5.0, age))?;
            scene.set_tint(enemy.figure.contact, vec3(1.0, 1.0, 1.0).extend(ramp(0.3, 0.0, gone)))?;
            dissolve::set(scene, enemy.figure.root, gone)?;
        }
        Ok(gait.place.extend(0.0).xzy())
    }
}
