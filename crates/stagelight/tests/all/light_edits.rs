//! Random edits and camera cuts, with every fast path on against every one off. `LIGHT_SEEDS` plays more of them.

use std::f32::consts::TAU;

use fastrand::Rng;
use stagelight::glam::{Quat, Vec3};
use stagelight::{
    AlphaMode, Backend, Image, Light, LightId, MaterialId, MeshId, NodeId, Projection, Tier, Transform, shapes,
};

use crate::stage::*;

const ROOMS: usize = 3;
const ROOM: f32 = 5.0;
const FRAMES: usize = 30;

struct Play {
    stage: Stage,
    rng: Rng,
    meshes: [MeshId; 2],
    materials: [MaterialId; 3],
    props: Vec<NodeId>,
    lights: Vec<LightId>,
}

impl Play {
    fn new(device: (Backend, Tier), seed: u64) -> Self {
        let mut stage = Stage::new(device, 1.1, Transform::IDENTITY);
        // Tiles must be small beside the rooms for the GPU to cull much.
        stage.size = if device == DEVICES[0] { [400, 225] } else { [120, 72] };
        stage.set("light_shadow_memory", "8");
        let scene = stage.scene();
        let meshes = [shapes::cube(Vec3::ONE), shapes::sphere(0.5, 8)].map(|mesh| scene.add_mesh(mesh).unwrap());
        let faded = grey().base_color([0.9, 0.9, 0.9, 0.6]);
        let materials = [grey(), faded.clone().alpha(AlphaMode::Mask(0.5)), faded.alpha(AlphaMode::Blend)];
        let materials = materials.map(|material| scene.add_material(material).unwrap());
        let mut play =
            Self { stage, rng: Rng::with_seed(seed), meshes, materials, props: Vec::new(), lights: Vec::new() };
        let side = ROOMS as f32 * ROOM;
        play.slab(Vec3::new(side / 2.0, -0.15, side / 2.0), Vec3::new(side, 0.3, side));
        play.slab(Vec3::new(side / 2.0, 3.15, side / 3.0), Vec3::new(side, 0.3, side / 1.5));
        for (line, room) in (0..=ROOMS).flat_map(|line| (0..ROOMS).map(move |room| (line, room))) {
            for turn in [|at: Vec3| at, |at: Vec3| Vec3::new(at.z, at.y, at.x)] {
                let gap = *play.rng.choice(&[0.0, 0.0, 0.03, 1.5]).unwrap();
                let middle = Vec3::new(line as f32 * ROOM, 1.5, (room as f32 + 0.5) * ROOM + gap / 2.0);
                play.slab(turn(middle), turn(Vec3::new(0.3, 3.0, ROOM - gap)));
            }
        }
        (0..16).for_each(|_| play.add_prop());
        (0..14).for_each(|_| play.add_light());
        play.cut();
        play
    }

    fn slab(&mut self, translation: Vec3, scale: Vec3) {
        let place = Transform { translation, scale, ..Transform::IDENTITY };
        self.props.push(self.stage.scene().spawn(self.meshes[0], self.materials[0], place).unwrap());
    }

    fn somewhere(&mut self) -> Transform {
        let mut unit = || self.rng.f32();
        let translation = Vec3::new(unit() * ROOMS as f32 * ROOM, 0.3 + unit() * 2.4, unit() * ROOMS as f32 * ROOM);
        let rotation = Quat::from_rotation_y(unit() * TAU) * Quat::from_rotation_x(unit() * 1.2 - 0.8);
        Transform { translation, rotation, ..Transform::IDENTITY }
    }

    fn add_prop(&mut self) {
        let (mesh, material) = (self.meshes[self.rng.usize(..2)], self.materials[self.rng.usize(..5) % 3]);
        let place =
            Transform { scale: Vec3::new(if self.rng.bool() { 1.0 } else { -2.0 }, 1.0, 0.6), ..self.somewhere() };
        self.props.push(self.stage.scene().spawn(mesh, material, place).unwrap());
    }

    fn add_light(&mut self) {
        let light = match self.rng.u8(..12) {
            0 => Light::directional(0.3),
            1..5 => Light::spot(25.0, 0.1, 0.2 + self.rng.f32() * 1.3),
            _ => Light::point(8.0),
        };
        let (light, place) = (light.range(1.5 + self.rng.f32() * 6.0), self.somewhere());
        self.lights.push(self.stage.scene().spawn_light(light, place).unwrap());
    }

    fn cut(&mut self) {
        let (camera, place) = (self.stage.camera, self.somewhere());
        let projection = match self.rng.u8(..5) {
            0 => Projection::Orthographic { extents: [-5.0, 5.0, -3.0, 3.0], near: 0.1, far: 40.0 },
            _ => Projection::Perspective { fov_y: 1.1, near: 0.1, far: f32::INFINITY },
        };
        let scene = self.stage.scene();
        scene.set_transform(scene.camera_node(camera).unwrap(), place).unwrap();
        scene.edit_camera(camera, |camera| camera.projection = projection).unwrap();
    }

    fn edit(&mut self) {
        let (prop, light) = (self.rng.usize(..self.props.len()), self.rng.usize(..self.lights.len()));
        let (kind, unit, on) = (self.rng.u8(..16), self.rng.f32(), self.rng.u8(..3) > 0);
        let step = (self.somewhere().translation - Vec3::new(7.5, 1.5, 7.5)) / 10.0;
        let (node, id, camera, scene) = (self.props[prop], self.lights[light], self.stage.camera, self.stage.scene());
        let (lamp, eye) = (scene.light_node(id).unwrap(), scene.camera_node(camera).unwrap());
        let mut nudge = |node| scene.set_translation(node, scene.transform(node)?.translation + step);
        match kind {
            0..3 => nudge(node),
            3 => nudge(lamp),
            4 => nudge(eye),
            5 => scene.set_visible(node, on),
            6 => scene.set_visible(lamp, on),
            7 => scene.set_casts_shadows(node, on),
            8 => scene.set_material(node, self.materials[(unit * 3.0) as usize]),
            9 => scene.set_uniform(self.materials[1 + usize::from(on)], "base_color", [0.9, 0.9, 0.9, unit]),
            10 => scene.edit_light(id, |light| (light.range, light.shadows) = (Some(1.0 + unit * 8.0), on)),
            11 => scene.settle(node),
            12 => scene.remove_node(self.props.swap_remove(prop)).map(|()| self.add_prop()),
            13 => scene.remove_light(self.lights.swap_remove(light)).map(|()| self.add_light()),
            14 => scene.set_tint(node, [1.0, 0.5, 0.5, unit + 0.5]),
            _ => return self.cut(),
        }
        .unwrap();
    }
}

fn frames(device: (Backend, Tier), seed: u64, fast: &str) -> Vec<Image> {
    let mut play = Play::new(device, seed);
    play.stage.pipeline(if seed % 4 == 3 { "deferred" } else { "forward" });
    for key in ["light_culling", "geometry_culling", "shadow_cache"] {
        play.stage.set(key, fast);
    }
    let frame = |_| {
        (0..4).for_each(|_| play.edit());
        play.stage.draw()
    };
    (0..FRAMES).map(frame).collect()
}

#[test]
fn culling_and_the_cache_never_change_a_frame() {
    let seeds = std::env::var("LIGHT_SEEDS").map_or(4, |count| count.parse().unwrap());
    let mut lit = 0;
    for (seed, device) in (0..seeds).zip(DEVICES.into_iter().cycle()) {
        let [fast, plain] = ["on", "off"].map(|fast| frames(device, seed, fast));
        for (frame, (fast, plain)) in fast.iter().zip(&plain).enumerate() {
            assert_eq!(differing(fast, plain, 1), 0.0, "seed {seed}, frame {frame}");
            lit += u64::from(plain.rgba.chunks(4).filter(|pixel| pixel[0] > 40).count() > 500);
        }
    }
    assert!(lit > seeds * FRAMES as u64 / 3, "only {lit} frames had light in them");
}
