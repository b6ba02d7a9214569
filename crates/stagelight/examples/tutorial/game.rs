//! A ball that collects coins.

use std::f32::consts::{FRAC_PI_2, TAU};

use stagelight::features::overlay::{Color, Overlay, TextStyle};
use stagelight::glam::{Quat, Vec2, Vec3};
use stagelight::{Camera, CameraId, Error, Light, Material, NodeId, Renderer, Scene, Transform, shapes};

const COINS: u8 = 8;

pub struct Game {
    pub camera: CameraId,
    pub heading: Vec3,
    ball: NodeId,
    coins: Vec<NodeId>,
}

impl Game {
    pub fn new(scene: &mut Scene) -> Result<Self, Error> {
        let grass = scene.add_material(Material::pbr().base_color([0.1, 0.25, 0.08, 1.0]))?;
        let red = scene.add_material(Material::pbr().base_color([0.8, 0.1, 0.1, 1.0]).roughness(0.3))?;
        let gold = scene.add_material(Material::pbr().base_color([1.0, 0.7, 0.1, 1.0]).roughness(0.4))?;
        let floor = scene.add_mesh(shapes::plane(Vec2::splat(60.0)))?;
        let sphere = scene.add_mesh(shapes::sphere(0.5, 32))?;
        let disc = scene.add_mesh(shapes::cylinder(0.4, 0.1, 32))?;

        scene.spawn(floor, grass, Transform::IDENTITY)?;
        let ball = scene.spawn(sphere, red, Transform::from_xyz(0.0, 0.5, 0.0))?;
        let mut coins = Vec::new();
        for coin in 0..COINS {
            let place = Vec2::from_angle(TAU * f32::from(coin) / f32::from(COINS)) * 3.5;
            coins.push(scene.spawn(disc, gold, Transform::from_xyz(place.x, 0.6, place.y))?);
        }
        let from = |x, y, z| Transform::from_xyz(x, y, z).looking_at(Vec3::ZERO, Vec3::Y);
        scene.spawn_light(Light::directional(3.0), from(-2.0, 4.0, 2.0))?;
        let camera = scene.spawn_camera(Camera::default(), from(0.0, 7.0, 7.0))?;
        Ok(Self { camera, heading: Vec3::ZERO, ball, coins })
    }

    pub fn update(&mut self, renderer: &mut Renderer, seconds: f32) -> Result<(), Error> {
        let scene = renderer.scene_mut();
        scene.advance(seconds.into());
        let place = scene.transform(self.ball)?.translation + self.heading * 4.0 * seconds;
        scene.set_translation(self.ball, place)?;

        let spin = Quat::from_rotation_y(scene.time() as f32 * 2.0) * Quat::from_rotation_x(FRAC_PI_2);
        let mut touched = None;
        for (index, coin) in self.coins.iter().enumerate() {
            scene.set_rotation(*coin, spin)?;
            if scene.transform(*coin)?.translation.distance(place) < 0.9 {
                touched = Some(index);
            }
        }
        if let Some(index) = touched {
            scene.remove_node(self.coins.swap_remove(index))?;
            renderer.feature_mut::<crate::ripple::Ripple>()?.start(place);
        }

        let mut painter = renderer.feature_mut::<Overlay>()?.paint();
        painter.text(
            [16.0, 12.0],
            format_args!("Coins left: {}", self.coins.len()),
            &TextStyle::new(28.0, Color::WHITE),
        );
        Ok(())
    }
}
