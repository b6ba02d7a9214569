//! `demo:ship`: a generated deck with well over a hundred shadowed lights, whose bounce light is baked as it loads.

mod deck;
mod lettering;
mod model;
mod parts;
mod plan;
mod plating;
mod props;
mod rooms;
mod screens;
mod shell;
mod style;
mod visitor;
mod walls;

use rayon::prelude::*;
use stagelight::extend::{Feature, Hook, Registry};
use stagelight::features::environment::{Environment, Gradient};
use stagelight::features::probes::{self, Bake, Unbaked};
use stagelight::glam::{Vec2, Vec3, vec3};
use stagelight::{Aabb, Camera, CameraId, Error, Light, NodeId, Projection, Renderer, Transform};

use crate::kit::{Random, rgb};
use crate::{Demo, Input, Key, Options};
use deck::Deck;
use model::Model;
use plan::Space;
use style::Style;
use visitor::{Tour, Visitor};

/// Where the tour starts: in the amber light aft, facing the first junction's alarm.
const START: Vec3 = Vec3::new(0.0, 0.0, -9.6);

/// The ship's own shaders, and the haze in its air.
struct Atmosphere;

impl Feature for Atmosphere {
    fn register(&mut self, registry: &mut Registry<'_>) {
        registry.file("shaders/ship/screen.wesl", include_bytes!("screen.wesl").as_slice());
        registry.file("shaders/ship/shaft.wesl", include_bytes!("shaft.wesl").as_slice());
        registry.file("shaders/ship/space.wesl", include_bytes!("space.wesl").as_slice());
        registry.file("shaders/stagelight/ship_haze.wesl", include_bytes!("haze.wesl").as_slice());
        registry.hook(Hook::Color, 0, "!ALPHA_BLEND", "stagelight::ship_haze::hazed");
    }
}

struct Ship {
    deck: Deck,
    tour: Tour,
    /// `None` while the tour has the camera.
    walker: Option<Visitor>,
    camera: CameraId,
    eye: NodeId,
    torch: NodeId,
    time: f64,
}

/// Every space with its shell, furniture and door, in its place in the world.
fn models(spaces: &[Space], seed: u64) -> Vec<Model> {
    let model = |(index, space): (usize, &Space)| {
        let (style, mut random) =
            (Style::of(space.purpose), Random::new(seed.wrapping_mul(1009).wrapping_add(index as u64)));
        let mut model = shell::shell(space, spaces, &style, &mut random) + rooms::furnish(space, &style, &mut random);
        if space.is_room() {
            model += walls::door(&style).at(0.0, 0.0, space.size.z / 2.0);
        }
        model.transformed(space.world())
    };
    spaces.par_iter().enumerate().map(model).collect()
}

pub(crate) fn build(renderer: &mut Renderer, options: &Options) -> Result<Box<dyn Demo>, Error> {
    renderer.add_feature(Atmosphere);
    renderer.feature_mut::<Environment>()?.gradient = Some(Gradient::uniform(vec3(0.004, 0.006, 0.01)));
    let (scene, mut random) = (renderer.scene_mut(), Random::new(options.seed));
    let spaces = plan::plan(&mut random);
    let mut deck = Deck::new(scene, random.noise())?;
    for (space, model) in spaces.iter().zip(models(&spaces, options.seed)) {
        deck.add(scene, &format!("{:?}", space.purpose), model)?;
    }

    let tour = Tour::new(&spaces, START);
    let eye = scene.add_node("visitor", None, tour.at(0.0).eye())?;
    let camera = scene.add_camera(eye, Camera::new(Projection::perspective(1.08, 0.08, 150.0)))?;
    let in_hand = Transform::from_xyz(0.22, -0.3, -0.1).looking_at(vec3(0.0, -0.9, -5.0), Vec3::Y);
    let torch = scene.add_node("torch", Some(eye), in_hand)?;
    scene.add_light(torch, Light::spot(26.0, 0.1, 0.36).color(rgb(0xf0f4ff)).range(11.0))?;
    scene.attach(torch, Unbaked, &[])?;

    // Five layers of probes, of which three lie between a corridor's floor and its ceiling.
    let hull = Aabb::from_points(deck.solids.iter().flat_map(|solid| [solid.min, solid.max]));
    let air = Aabb::new(hull.min.with_y(0.6), hull.max.with_y(5.2));
    probes::bake(renderer, &Bake::default().spacing(1.25).bounds(air).rays(48))?;
    Ok(Box::new(Ship { deck, tour, walker: None, camera, eye, torch, time: 0.0 }))
}

impl Demo for Ship {
    fn camera(&self) -> CameraId {
        self.camera
    }

    fn pipeline(&self) -> &str {
        "hdr"
    }

    fn update(&mut self, renderer: &mut Renderer, time: f64, _: [u32; 2], input: &Input) -> Result<(), Error> {
        let (scene, guided) = (renderer.scene_mut(), self.tour.at(time));
        let seconds = (time - std::mem::replace(&mut self.time, time)).clamp(0.0, 0.25) as f32;
        let wishes = Visitor::wishes(input, seconds);
        if input.pressed(Key::Char('t')) {
            self.walker = None;
        } else if input.free_camera.is_none() && wishes != (Vec3::ZERO, Vec2::ZERO) {
            self.walker.get_or_insert(guided).walk(wishes, &self.deck.solids);
        }
        if input.pressed(Key::Char('f')) {
            scene.set_visible(self.torch, !scene.is_visible(self.torch)?)?;
        }
        let visitor = self.walker.unwrap_or(guided);
        scene.set_transform(self.eye, visitor.eye())?;
        Ok(self.deck.animate(scene, time, visitor.position, self.walker.map(|_| seconds))?)
    }

    fn help(&self) -> &str {
        "W A S D or up and down: walk; shift: run\nleft and right, Q E, or drag: look\nF: torch\nT: back to the tour"
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn deck(seed: u64) -> (Vec<Space>, Model) {
        let spaces = plan::plan(&mut Random::new(seed));
        let solids_and_lights = |model| Model { shapes: Default::default(), ..model };
        let whole = models(&spaces, seed).into_iter().map(solids_and_lights).sum();
        (spaces, whole)
    }

    #[test]
    fn the_tour_is_smooth_and_touches_nothing_on_a_deck_of_many_lights() {
        for seed in 1..=3 {
            let (spaces, whole) = deck(seed);
            assert!(whole.lights.iter().filter(|(_, light)| light.shadows && !light.baked_only).count() > 130);
            let tour = Tour::new(&spaces, START);
            for tenth in -5..(tour.last().0 * 10.0) as i32 + 5 {
                let [now, next] = [tenth, tenth + 1].map(|tenth| tour.at(f64::from(tenth) / 10.0));
                assert!(now.position.distance(next.position) < 0.15, "seed {seed} at {tenth}");
                assert!(now.eye().rotation.angle_between(next.eye().rotation) < 0.15, "seed {seed} at {tenth}");
                let touches = |solid: &&Aabb| solid.intersects_sphere(now.position.with_y(solid.center().y), 0.25);
                assert_eq!(whole.solids.iter().find(touches), None, "seed {seed} at {tenth}");
            }
        }
    }

    #[test]
    fn a_walker_passes_doors_but_never_leaves_the_deck() {
        let (spaces, whole) = deck(4);
        let mut random = Random::new(0);
        for room in spaces.iter().filter(|space| space.is_room()) {
            let mut walker = Visitor { position: room.inside(-1.5), yaw: room.yaw.to_radians(), pitch: 0.0 };
            walker.walk((Vec3::NEG_Z * 3.5, Vec2::ZERO), &whole.solids);
            assert!(walker.position.distance(room.inside(2.0)) < 0.01, "{room:?}");
            for _ in 0..40 {
                walker.walk((Vec3::NEG_Z * 6.0, Vec2::X * random.within(3.0)), &whole.solids);
                let holds = |space: &Space| {
                    space.world().inverse().transform_point3(walker.position).abs().cmple(space.size / 2.0).all()
                };
                assert!(spaces.iter().any(holds), "{walker:?}");
            }
        }
    }
}
