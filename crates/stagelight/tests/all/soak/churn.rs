//! A scene that is changed at random for ever, and stays about the same size.

use std::sync::Arc;

use fastrand::Rng;
use stagelight::glam::Vec3;
use stagelight::{
    AlphaMode, Canvas, Light, MaterialId, MeshData, MeshId, ModelId, NodeId, PipelineId, TextureData, TextureId,
    Transform, View, shapes,
};

use crate::archive::*;
use crate::stage::*;

const MOST_THINGS: usize = 40;
const MODELS: [&str; 2] = ["art/a.glb", "art/b.glb"];

/// What makes a ball again.
#[derive(Clone, Copy)]
pub struct Ball {
    segments: u32,
    color: [u8; 3],
    alpha: AlphaMode,
    at: Transform,
}

enum Thing {
    Ball(Ball, NodeId, MeshId, MaterialId, TextureId),
    Lamp(Transform, NodeId),
    Model(&'static str, Transform, NodeId, ModelId),
}

pub struct Churn {
    pub stage: Stage,
    canvas: Canvas,
    archive: Arc<Archive>,
    pipeline: PipelineId,
    things: Vec<Thing>,
    random: Rng,
    /// Of the finest ball that may be made.
    pub segments: u32,
}

impl Churn {
    pub fn new(mut stage: Stage) -> Self {
        stage.sun(Vec3::new(1.0, 2.0, 0.5));
        let (archive, pipeline) = (Archive::under(&mut stage.renderer), stage.pipeline("forward"));
        let canvas = stage.renderer.canvas(stage.size).unwrap();
        let mut churn =
            Self { stage, canvas, archive, pipeline, things: Vec::new(), random: Rng::with_seed(9), segments: 20 };
        (0..3).for_each(|file| drop(churn.save(file)));
        churn
    }

    /// Makes a few changes, and draws a frame.
    pub fn step(&mut self) {
        match self.random.u8(..100) {
            0..15 if self.things.len() < MOST_THINGS => self.create(),
            0..28 if !self.things.is_empty() => {
                let thing = self.things.swap_remove(self.random.usize(..self.things.len()));
                self.remove(thing);
            }
            28..45 => self.edit(),
            45..47 => {
                let file = self.random.usize(..3);
                let saved = [self.save(file)];
                match self.random.bool() {
                    true => self.stage.renderer.reload(&saved).unwrap(),
                    false => self.stage.renderer.reload_in_background(&saved),
                }
            }
            47..50 => self.canvas = self.stage.renderer.canvas([(); 2].map(|()| self.random.u32(1..200))).unwrap(),
            50..53 => {
                let stages = self.stages();
                let stage = &stages[self.random.usize(..stages.len())];
                self.stage.renderer.set_stage(self.pipeline, stage, self.random.u8(..4) > 0).unwrap();
            }
            _ => {}
        }
        self.draw();
    }

    pub fn draw(&mut self) {
        let renderer = &mut self.stage.renderer;
        renderer.scene_mut().advance(1.0 / 60.0);
        assert!(!renderer.render(&[View::new(self.stage.camera, &self.canvas)]).unwrap().device_failed);
        renderer.take_reloaded().transpose().unwrap();
        let problems = renderer.take_diagnostics();
        assert!(problems.is_empty(), "{problems}");
    }

    fn stages(&self) -> Vec<String> {
        self.stage.renderer.stages(self.pipeline).unwrap().map(|(id, _)| id.into()).collect()
    }

    /// Puts the size and the stages back as they were, and lets loads end.
    pub fn calm(&mut self) {
        let renderer = &mut self.stage.renderer;
        for stage in renderer.pipeline(self.pipeline).unwrap().stages.clone() {
            renderer.set_stage(self.pipeline, &stage.id, stage.enabled).unwrap();
        }
        self.canvas = renderer.canvas(self.stage.size).unwrap();
        renderer.settle(drop).unwrap();
    }

    pub fn clear(&mut self) {
        std::mem::take(&mut self.things).into_iter().for_each(|thing| self.remove(thing));
    }

    /// Builds the scene as it now stands in a renderer that has no past.
    pub fn rebuilt(&self, mut stage: Stage) -> Stage {
        stage.sun(Vec3::new(1.0, 2.0, 0.5));
        stage.renderer.edit_content(|content| content.set_source(self.archive.clone()));
        for thing in &self.things {
            match *thing {
                Thing::Ball(ball, ..) => drop(add_ball(&mut stage, ball)),
                Thing::Lamp(at, _) => drop(add_lamp(&mut stage, at)),
                Thing::Model(path, at, ..) => {
                    let model = stage.renderer.load_model(path).unwrap();
                    add_instance(&mut stage, model, at);
                }
            }
        }
        stage
    }

    fn place(&mut self) -> Transform {
        let [x, y, z] = [(); 3].map(|()| self.random.f32() * 7.0 - 3.5);
        Transform::from_xyz(x, y * 0.2 + 1.2, z)
    }

    fn ball(&mut self) -> Ball {
        let alpha = self.random.choice([AlphaMode::Opaque, AlphaMode::Mask(0.5), AlphaMode::Blend]).unwrap();
        let (segments, color) = (self.random.u32(3..=self.segments), [(); 3].map(|()| self.random.u8(..)));
        Ball { segments, color, alpha, at: self.place() }
    }

    /// Writes one of the models, or their texture, anew.
    fn save(&mut self, file: usize) -> std::path::PathBuf {
        let (ball, lift) = (self.ball(), self.random.bool().then_some(0.2));
        match MODELS.get(file) {
            Some(path) => self.archive.put(path, glb(&ball.mesh(), "skin.png", lift)),
            None => self.archive.put("art/skin.png", png(ball.segments, |_, _| ball.color)),
        }
    }

    fn create(&mut self) {
        let (ball, path) = (self.ball(), MODELS[self.random.usize(..2)]);
        let (stage, kind) = (&mut self.stage, self.random.u8(..10));
        self.things.push(match kind {
            0 => add_lamp(stage, ball.at),
            1..4 => {
                let renderer = &mut stage.renderer;
                let model = if kind == 1 { renderer.load_model(path) } else { renderer.load_model_in_background(path) };
                let model = model.unwrap();
                Thing::Model(path, ball.at, add_instance(stage, model, ball.at), model)
            }
            _ => add_ball(stage, ball),
        });
    }

    fn edit(&mut self) {
        let (new, index) = (self.ball(), self.random.usize(..MOST_THINGS));
        let scene = self.stage.scene();
        match self.things.get_mut(index) {
            Some(Thing::Ball(ball, node, mesh, _, texture)) => {
                *ball = Ball { alpha: ball.alpha, ..new };
                scene.replace_mesh(*mesh, ball.mesh()).and(scene.replace_texture(*texture, ball.texture())).unwrap();
                scene.set_transform(*node, ball.at).unwrap();
            }
            Some(Thing::Lamp(at, node) | Thing::Model(_, at, node, _)) => {
                *at = new.at;
                scene.set_transform(*node, *at).unwrap();
            }
            None => {}
        }
    }

    fn remove(&mut self, thing: Thing) {
        let scene = self.stage.scene();
        let (Thing::Ball(_, node, ..) | Thing::Lamp(_, node) | Thing::Model(_, _, node, _)) = thing;
        scene.remove_node(node).unwrap();
        match thing {
            Thing::Ball(_, _, mesh, material, texture) => {
                scene
                    .remove_mesh(mesh)
                    .and(scene.remove_material(material))
                    .and(scene.remove_texture(texture))
                    .unwrap();
            }
            Thing::Model(.., model) => scene.remove_model(model).unwrap(),
            Thing::Lamp(..) => {}
        }
    }
}

impl Ball {
    fn mesh(&self) -> MeshData {
        shapes::sphere(0.5, self.segments)
    }

    fn texture(&self) -> TextureData {
        let ([red, green, blue], side) = (self.color, self.segments);
        TextureData::rgba8(side, side, [red, green, blue, 200].repeat((side * side) as usize))
    }
}

fn add_ball(stage: &mut Stage, ball: Ball) -> Thing {
    let scene = stage.scene();
    let (mesh, texture) = (scene.add_mesh(ball.mesh()).unwrap(), scene.add_texture(ball.texture()).unwrap());
    let material = scene.add_material(grey().texture("base_color_map", texture).alpha(ball.alpha)).unwrap();
    Thing::Ball(ball, scene.spawn(mesh, material, ball.at).unwrap(), mesh, material, texture)
}

fn add_lamp(stage: &mut Stage, at: Transform) -> Thing {
    let scene = stage.scene();
    let light = scene.spawn_light(Light::point(2.0).range(3.0), at).unwrap();
    Thing::Lamp(at, scene.light_node(light).unwrap())
}

fn add_instance(stage: &mut Stage, model: ModelId, at: Transform) -> NodeId {
    let root = stage.scene().instantiate(model, None).unwrap();
    stage.scene().set_transform(root, at).unwrap();
    root
}
