//! Puts the street in the scene, and turns what turns.

use std::f32::consts::TAU;

use stagelight::features::dissolve;
use stagelight::features::particles::{Particles, Play};
use stagelight::features::probes::Unbaked;
use stagelight::glam::{Quat, Vec3, vec3};
use stagelight::{DEFAULT_LAYERS, Error, Light, MaterialId, NodeId, Renderer, Scene, SceneError, Transform};

use super::cast::WITCH_LIGHT;
use super::effects;
use super::land::{self, Land};
use super::looks::Looks;
use super::machines::{self, AXLE_HEIGHT, AXLES, STACK, WHEEL_RADIUS};
use super::parts::{Parts, Stuff};
use super::street::{self, BARN, GLYPHS, PUMP_HEIGHT, RAILWAY, Street, WATER_WHEEL, WIND_PUMP};
use super::timber::Carpenter;
use crate::kit::{Random, Shape};

/// The layer of what stops the hero, and fades when it hides him.
pub(super) const SOLID: u32 = 2;
/// How much of the barn's wall has burnt away.
const BURNT: f32 = 0.5;
/// Metres a second, and metres that the train goes before it comes round again.
const TRAIN_SPEED: f64 = 2.2;
const TRAIN_RUN: f64 = 170.0;

pub(super) struct Set {
    wheel: NodeId,
    fan: NodeId,
    train: NodeId,
    axles: Vec<NodeId>,
    tumbleweed: NodeId,
    birds: [NodeId; 3],
}

fn standing([x, z, yaw]: [f32; 3]) -> Transform {
    Transform::from_xyz(x, 0.0, z).with_rotation(Quat::from_rotation_y(yaw.to_radians()))
}

pub(super) fn add_shape(
    scene: &mut Scene,
    shape: &Shape,
    material: MaterialId,
    parent: Option<NodeId>,
    at: Transform,
) -> Result<NodeId, SceneError> {
    let (node, mesh) = (scene.add_node("", parent, at)?, scene.add_mesh(shape.mesh("town"))?);
    scene.add_object(node, mesh, material)?;
    Ok(node)
}

pub(super) fn add_parts(
    scene: &mut Scene,
    materials: &[MaterialId; Stuff::ALL.len()],
    parts: &Parts,
    parent: Option<NodeId>,
    at: Transform,
) -> Result<NodeId, SceneError> {
    let node = scene.add_node("", parent, at)?;
    for (shape, stuff) in parts.0.iter().zip(Stuff::ALL).filter(|(shape, _)| !shape.triangles.is_empty()) {
        let mesh = scene.add_mesh(shape.mesh("town"))?;
        let object = scene.add_object(node, mesh, materials[stuff as usize])?;
        let is_solid = !matches!(stuff, Stuff::Lamp | Stuff::Halo);
        scene.set_casts_shadows(object, is_solid)?;
        scene.set_layers(object, if is_solid { SOLID } else { DEFAULT_LAYERS })?;
    }
    Ok(node)
}

/// Something that moves from its first frame on, and so must stay out of every bake.
fn unbaked(scene: &mut Scene, node: NodeId) -> Result<NodeId, SceneError> {
    scene.attach(node, Unbaked, &[]).map(|()| node)
}

/// An object counts as static until it first moves, and a bake would keep its shadow there.
pub(super) fn mark_moving(scene: &mut Scene, node: NodeId) -> Result<(), SceneError> {
    unbaked(scene, node)?;
    scene.update();
    scene.set_translation(node, scene.transform(node)?.translation + Vec3::Y * 1e-3)
}

fn add_land(scene: &mut Scene, looks: &Looks, street: &Street, random: &mut Random) -> Result<(), SceneError> {
    let land = Land(random.noise());
    let mut ground = land.street(|point| street.shade(point)).mesh("street");
    ground.tangents =
        ground.normals.iter().map(|normal| Vec3::X.reject_from_normalized(*normal).normalize().extend(1.0)).collect();
    let ground = scene.add_mesh(ground)?;
    scene.spawn(ground, looks.ground, Transform::IDENTITY)?;
    add_shape(scene, &street.litter(&land, random), looks.litter, None, Transform::IDENTITY)
        .and_then(|node| unbaked(scene, node))?;
    for shape in &street.desert {
        add_shape(scene, shape, looks.remote, None, Transform::IDENTITY)?;
    }
    let mesas = street::mesas(random).map(|mesa| (mesa, looks.scenery[Stuff::Matte as usize]));
    let puddles = land.puddles().map(|puddle| (puddle, looks.puddle));
    for (shape, material) in mesas.into_iter().chain(puddles) {
        let node = add_shape(scene, &shape, material, None, Transform::IDENTITY)?;
        scene.set_casts_shadows(node, false)?;
    }
    for (cloth, hook) in street::banners(random) {
        let node = add_shape(scene, &cloth, looks.banner, None, Transform::from_translation(hook))?;
        unbaked(scene, node)?;
        scene.set_casts_shadows(node, false)?;
    }
    Ok(())
}

/// Lights that only the probes hold, so that figures catch the glow of glyphs and fire at no cost.
fn add_glows(scene: &mut Scene) -> Result<(), SceneError> {
    let fire = standing(BARN).translation + vec3(2.0, 2.5, 1.2);
    for (place, light) in [
        (GLYPHS[0] + Vec3::Y * 0.5, WITCH_LIGHT * 1.3),
        (GLYPHS[1] + vec3(0.5, 1.4, 0.7), WITCH_LIGHT),
        (fire, vec3(40.0, 11.0, 2.0)),
    ] {
        let mut glow = Light::point(1.0).color(light).range(12.0);
        glow.baked_only = true;
        scene.spawn_light(glow, Transform::from_translation(place))?;
    }
    Ok(())
}

impl Set {
    pub fn new(renderer: &mut Renderer, looks: &Looks, random: Random) -> Result<Self, Error> {
        let (particles, scene) = renderer.feature_and_scene::<Particles>()?;
        let mut carpenter = Carpenter(random);
        let street = Street::new(&mut carpenter);
        for parts in &street.scenery {
            add_parts(scene, &looks.scenery, parts, None, Transform::IDENTITY)?;
        }
        add_land(scene, looks, &street, &mut carpenter.0)?;
        add_glows(scene)?;
        let wall = add_shape(scene, &street::burning_wall(&mut carpenter), looks.burning, None, standing(BARN))?;
        dissolve::set(scene, wall, BURNT)?;

        let (mill, pump) =
            (scene.add_node("mill", None, standing(WATER_WHEEL))?, scene.add_node("pump", None, standing(WIND_PUMP))?);
        let wheel = add_parts(
            scene,
            &looks.scenery,
            &carpenter.water_wheel(),
            Some(mill),
            Transform::from_xyz(0.0, AXLE_HEIGHT, 0.0),
        )?;
        let lip = vec3(0.05, AXLE_HEIGHT + WHEEL_RADIUS + 0.45, 0.0);
        let drop = vec3(2.2, -4.4, 0.0);
        // A flattened tube along a thrown drop's path, which spreads as it falls.
        let fall = Shape::sheet(8, 12, |uv| {
            let outward = vec3(-2.0 * drop.y * uv.y, drop.x, 0.0).normalize() * (0.08 + 0.14 * uv.y);
            let (sine, cosine) = (uv.x * TAU).sin_cos();
            lip + drop * vec3(uv.y, uv.y * uv.y, 0.0) + outward * sine + Vec3::Z * (0.15 + 0.36 * cosine)
        });
        let spout = add_shape(scene, &fall, looks.spout, Some(mill), Transform::IDENTITY)?;
        scene.set_casts_shadows(spout, false)?;
        let fan = add_parts(
            scene,
            &looks.scenery,
            &machines::fan(),
            Some(pump),
            Transform::from_xyz(0.0, PUMP_HEIGHT, 0.35),
        )?;
        let train = add_parts(scene, &looks.scenery, &carpenter.train(), None, Transform::IDENTITY)?;
        let axle = scene.add_mesh(machines::axle().0.into_iter().sum::<Shape>().mesh("axle"))?;
        let matte = looks.scenery[Stuff::Matte as usize];
        let mut axles = Vec::new();
        for (x, radius) in AXLES {
            let place = Transform::from_xyz(x, radius + 0.18, 0.0).with_scale(vec3(radius, radius, 1.0));
            axles.push(scene.add_node("axle", Some(train), place)?);
            scene.add_object(axles[axles.len() - 1], axle, looks.remote)?;
        }
        let tumbleweed = add_shape(scene, &land::tumbleweed(&mut carpenter.0), matte, None, Transform::IDENTITY)?;
        let bird = scene.add_mesh(land::vulture().mesh("vulture"))?;
        let [a, b, c] = [(); 3].map(|()| scene.spawn(bird, matte, Transform::IDENTITY));
        let birds = [a?, b?, c?];
        for node in [wheel, fan, train, tumbleweed].into_iter().chain(birds) {
            mark_moving(scene, node)?;
        }

        let flames = particles.add_effect(effects::flames())?;
        let early = |play: Play| play.starting_at(-1000.0);
        for [x, y, scale] in [
            [-1.6, 4.6, 1.0],
            [-0.7, 3.9, 1.2],
            [0.3, 3.3, 1.3],
            [1.3, 3.0, 1.1],
            [2.3, 2.3, 1.3],
            [3.2, 2.0, 1.1],
            [0.4, 6.2, 0.9],
            [2.2, 4.9, 0.8],
        ] {
            particles.play(scene, flames, early(Play::on(wall).position([x, y, 0.15]).scale(scale)))?;
        }
        let mut play = |effect, play: Play| -> Result<(), Error> {
            let effect = particles.add_effect(effect)?;
            particles.play(scene, effect, early(play))?;
            Ok(())
        };
        play(effects::splashes(drop), Play::on(mill).position(lip + Vec3::Z * 0.15))?;
        play(effects::wisps(WITCH_LIGHT), Play::at(GLYPHS[0]))?;
        play(effects::smoke(), Play::on(wall).position([0.8, 5.2, -1.5]))?;
        play(effects::steam(), Play::on(train).position(STACK))?;
        super::saloon::add(renderer, looks, &mut carpenter)?;
        super::desert::add(renderer, looks, &mut carpenter.0)?;
        Ok(Self { wheel, fan, train, axles, tumbleweed, birds })
    }

    pub fn update(&self, renderer: &mut Renderer, time: f64) -> Result<(), Error> {
        let turn = |per_second: f64| (time * per_second).rem_euclid(1.0) as f32 * TAU;
        let scene = renderer.scene_mut();
        scene.set_rotation(self.wheel, Quat::from_rotation_z(-turn(0.07)))?;
        scene.set_rotation(self.fan, Quat::from_rotation_z(turn(0.25)))?;
        let along = ((time * TRAIN_SPEED + TRAIN_RUN * 0.4).rem_euclid(TRAIN_RUN) - TRAIN_RUN * 0.4) as f32 - 2.6;
        scene.set_translation(self.train, vec3(along, 0.0, RAILWAY))?;
        for (axle, (_, radius)) in self.axles.iter().zip(AXLES) {
            scene.set_rotation(*axle, Quat::from_rotation_z(-along / radius))?;
        }
        let blown = (time * 1.5 + 14.0).rem_euclid(30.0) as f32 - 14.0;
        let bounce = vec3(blown - 2.4, 0.42 + 0.35 * (blown * 1.1).sin().abs(), -12.6 - blown.abs() * 0.12);
        scene.set_transform(
            self.tumbleweed,
            Transform::from_translation(bounce).with_rotation(Quat::from_rotation_z(-blown * 2.2)),
        )?;
        for (index, bird) in self.birds.into_iter().enumerate() {
            let circling = Quat::from_rotation_y(turn(0.03) + index as f32 * 2.2);
            let place = vec3(-6.0, 21.0 + index as f32 * 1.7, -56.0) + circling * Vec3::X * -(5.0 + index as f32 * 2.0);
            scene.set_transform(
                bird,
                Transform::from_translation(place).with_rotation(circling * Quat::from_rotation_z(-0.35)),
            )?;
        }
        Ok(())
    }
}
