//! A dusty western street in long evening shadows, drawn as a phone would draw it.

mod buildings;
mod cast;
mod drama;
mod effects;
mod land;
mod lettering;
mod looks;
mod machines;
mod parts;
mod props;
mod set;
mod street;
mod timber;

use stagelight::features::depth_of_field::{DepthOfField, Focus};
use stagelight::features::environment::{Environment, Gradient};
use stagelight::features::probes::{self, Bake};
use stagelight::features::static_shadows::StaticShadows;
use stagelight::glam::{Vec3, vec3};
use stagelight::{Aabb, Camera, CameraId, Diagnostic, Error, Light, Projection, Renderer, Transform};

use crate::kit::Random;
use crate::{Demo, Input, Key, Options};
use drama::Drama;
use looks::Looks;
use set::Set;

const TO_SUN: Vec3 = vec3(-0.94, 0.34, 0.06);
/// From the hero.
const EYE: Vec3 = vec3(1.05, 2.3, 4.9);
const GAZE: Vec3 = vec3(0.3, 1.85, -10.0);
const MOODS: [&str; 3] = ["day", "evil", "storm"];

struct Town {
    camera: CameraId,
    set: Set,
    drama: Drama,
}

fn mood(renderer: &Renderer) -> Result<&str, Diagnostic> {
    Ok(renderer.settings().text(renderer.settings().find("mood")?))
}

pub(crate) fn build(renderer: &mut Renderer, options: &Options) -> Result<Box<dyn Demo>, Error> {
    let mut random = Random::new(options.seed);
    let looks = Looks::new(renderer, random.noise())?;
    let set = Set::new(renderer, &looks, Random::new(options.seed ^ 1))?;
    let drama = Drama::new(renderer, &looks, &mut random)?;

    let scene = renderer.scene_mut();
    let sun = Light::directional(6.0).color([1.0, 0.7, 0.42]);
    scene.spawn_light(sun, Transform::IDENTITY.looking_along(-TO_SUN, Vec3::Y))?;
    let camera = scene
        .spawn_camera(Camera::new(Projection::perspective(50_f32.to_radians(), 0.2, 2000.0)), Transform::IDENTITY)?;
    let sky = Gradient::new(vec3(0.2, 0.28, 0.56), vec3(0.56, 0.46, 0.52), vec3(0.52, 0.3, 0.17));
    renderer.feature_mut::<Environment>()?.gradient = Some(sky);
    renderer.feature_mut::<StaticShadows>()?.bake(Aabb::new(vec3(-15.0, 0.0, -42.0), vec3(14.0, 10.0, 8.0)));
    renderer
        .feature_mut::<DepthOfField>()?
        .set_focus(camera, Focus::at(5.0).near(1.6, 4.2).far(24.0, 190.0).radius(0.005));
    if mood(renderer)? == "none" {
        renderer.set("mood", MOODS[0])?;
    }
    let mut town = Town { camera, set, drama };
    town.update(renderer, 0.0, [1, 1], &Input::default())?;
    let street = Aabb::new(vec3(-10.0, 0.4, -40.0), vec3(10.0, 6.4, 6.0));
    probes::bake(renderer, &Bake::default().spacing(2.0).bounds(street).rays(64).bounces(2))?;
    Ok(Box::new(town))
}

impl Demo for Town {
    fn camera(&self) -> CameraId {
        self.camera
    }

    fn pipeline(&self) -> &str {
        "mobile"
    }

    fn update(&mut self, renderer: &mut Renderer, time: f64, _: [u32; 2], input: &Input) -> Result<(), Error> {
        let now = mood(renderer)?;
        let next = MOODS.iter().position(|known| *known == now).map_or(0, |index| (index + 1) % MOODS.len());
        let keys = [('1', 0), ('2', 1), ('3', 2), ('m', next)];
        if let Some((_, index)) = keys.into_iter().find(|(key, _)| input.pressed(Key::Char(*key))) {
            renderer.set("mood", MOODS[index])?;
        }
        self.set.update(renderer, time)?;
        let hero = self.drama.update(renderer, time, input)?;
        let scene = renderer.scene_mut();
        let view = Transform::from_translation(hero + EYE).looking_at(hero + GAZE, Vec3::Y);
        Ok(scene.set_transform(scene.camera_node(self.camera)?, view)?)
    }

    fn help(&self) -> &str {
        "W A S D, arrows: walk\nSpace: shoot\n1 2 3: day, evil, storm\nM: the next mood"
    }
}

#[cfg(test)]
mod tests {
    use stagelight::{Backend, Gpu, Tier, View};

    use super::*;

    #[test]
    fn keys_walk_the_hero_and_change_the_mood_and_nothing_compiles() -> Result<(), Error> {
        let mut renderer = stagelight::renderer(Gpu::open(Backend::Noop, Tier::Low)?);
        let mut town = build(&mut renderer, &Options::default())?;
        let (pipeline, canvas) = (renderer.load_pipeline(town.pipeline())?, renderer.canvas([64, 36])?);
        renderer.settle(|_| {})?;
        let mut input = Input::default();
        for step in 0..=40 {
            let time = f64::from(step) * 0.1;
            input.set_key(Key::Char('w'), step > 0);
            input.set_key(Key::Char('3'), step == 5);
            input.set_key(Key::Space, step == 9);
            renderer.scene_mut().set_time(time);
            town.update(&mut renderer, time, canvas.size(), &input)?;
            input.end_frame();
            let stats = renderer.render(&[View::new(town.camera(), &canvas).pipeline(pipeline)])?;
            assert!(step < 2 || stats.pipeline_compiles == 0, "at step {step}");
        }
        // 3.9 seconds at 2.4 metres a second.
        let eye = renderer.scene().camera_view(town.camera(), 1.0)?.eye();
        assert!(eye.distance(EYE - Vec3::Z * 9.36) < 0.01, "{eye}");
        assert_eq!(mood(&renderer)?, "storm");
        assert!(renderer.take_diagnostics().is_empty());
        Ok(())
    }
}
