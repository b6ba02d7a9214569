//! A dusty western street and the desert round it, from evening to morning, drawn as a phone would draw it.

mod buildings;
mod cast;
mod desert;
mod drama;
mod effects;
mod horse;
mod journey;
mod land;
mod lettering;
mod looks;
mod machines;
mod parts;
mod player;
mod props;
mod saloon;
mod set;
mod street;
mod timber;

use stagelight::features::depth_of_field::{DepthOfField, Focus};
use stagelight::features::fading::Fading;
use stagelight::features::probes::{self, Bake};
use stagelight::features::static_shadows::StaticShadows;
use stagelight::glam::{Quat, Vec3, vec3};
use stagelight::{Aabb, Camera, CameraId, Diagnostic, Error, Projection, Ray, Renderer, Transform};

use crate::kit::{Random, ease};
use crate::{Demo, Input, Key, Options};
use drama::Drama;
use looks::Looks;
use set::{SOLID, Set};

/// From the hero.
const EYE: Vec3 = vec3(1.05, 2.3, 4.9);
const GAZE: Vec3 = vec3(0.3, 1.85, -10.0);
const MOODS: [&str; 3] = ["day", "evil", "storm"];

struct Town {
    camera: CameraId,
    set: Set,
    drama: Drama,
    /// What it last gave the setting `time_of_day`. If that says anything else, the user has chosen the hour.
    hour: String,
}

fn setting<'a>(renderer: &'a Renderer, key: &str) -> Result<&'a str, Diagnostic> {
    Ok(renderer.settings().text(renderer.settings().find(key)?))
}

pub(crate) fn build(renderer: &mut Renderer, options: &Options) -> Result<Box<dyn Demo>, Error> {
    let mut random = Random::new(options.seed);
    let looks = Looks::new(renderer, random.noise())?;
    let set = Set::new(renderer, &looks, Random::new(options.seed ^ 1))?;
    let drama = Drama::new(renderer, &looks, &mut random)?;

    let scene = renderer.scene_mut();
    let camera = scene
        .spawn_camera(Camera::new(Projection::perspective(50_f32.to_radians(), 0.2, 2000.0)), Transform::IDENTITY)?;
    renderer.set("latitude", "14")?;
    renderer
        .feature_mut::<DepthOfField>()?
        .set_focus(camera, Focus::at(5.0).near(1.6, 4.2).far(24.0, 190.0).radius(0.005));
    if setting(renderer, "moods")? == "none" {
        renderer.edit_content(|content| content.add_built_in("town/moods.xml", include_bytes!("moods.xml").as_slice()));
        renderer.set("moods", "town/moods.xml")?;
    }
    if setting(renderer, "mood")? == "none" {
        renderer.set("mood", MOODS[0])?;
    }
    let mut town = Town { camera, set, drama, hour: "off".into() };
    town.update(renderer, 0.0, [1, 1], &Input::default())?;
    let street = Aabb::new(vec3(-10.0, 0.4, -40.0), vec3(18.0, 6.4, 6.0));
    // It holds the lamps and the view of the sky, and no sun, so it is right at every hour.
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
        let now = setting(renderer, "mood")?;
        let next = MOODS.iter().position(|known| *known == now).map_or(0, |index| (index + 1) % MOODS.len());
        let keys = [('1', 0), ('2', 1), ('3', 2), ('m', next)];
        if let Some((_, index)) = keys.into_iter().find(|(key, _)| input.pressed(Key::Char(*key))) {
            renderer.set("mood", MOODS[index])?;
        }
        self.set.update(renderer, time)?;
        if setting(renderer, "time_of_day")? == self.hour {
            renderer.set("time_of_day", &format!("{:.3}", journey::hour(time)))?;
            setting(renderer, "time_of_day")?.clone_into(&mut self.hour);
        }
        let (gait, hero) = self.drama.update(renderer, time, input)?;
        // The shadow map follows him out of town, in steps.
        let street = Aabb::new(vec3(-15.0, 0.0, -42.0), vec3(18.0, 10.0, 8.0));
        let around = Aabb::from_points([(hero / 16.0).round() * 16.0]).expanded(44.0);
        renderer.feature_mut::<StaticShadows>()?.bake(if street.contains(hero.with_y(1.0)) { street } else { around });

        let indoors = ease(6.0, 3.5, gait.place.distance(saloon::in_town([0.0, -3.5].into())));
        let (turn, raised) = (Quat::from_rotation_y(gait.view), hero + Vec3::Y * gait.mounted * 0.8);
        let eye = raised
            + turn
                * EYE
                * (1.0 + 0.3 * gait.mounted)
                * vec3(1.0 + gait.mounted, 1.0 - 0.3 * gait.mounted, 1.0)
                * Vec3::ONE.lerp(vec3(0.8, 0.85, 0.65), indoors);
        let (fading, scene) = renderer.feature_and_scene::<Fading>()?;
        fading.restore_all();
        let mut from = raised + Vec3::Y * 1.5;
        for _ in 0..8 {
            let hit = scene.raycast(Ray::new(from, eye - from), SOLID);
            let Some(hit) = hit.filter(|hit| hit.distance + 0.02 < from.distance(eye)) else { break };
            fading.fade_to(scene, hit.node, 0.25, 0.3)?;
            from = from.move_towards(eye, hit.distance + 0.02);
        }
        let view =
            Transform::from_translation(eye).looking_at(raised + turn * (GAZE - Vec3::Y * gait.mounted * 1.2), Vec3::Y);
        Ok(scene.set_transform(scene.camera_node(self.camera)?, view)?)
    }

    fn help(&self) -> &str {
        "W A S D, arrows: walk\nR: ride, or get down\nSpace: shoot\n1 2 3: day, evil, storm\nM: the next mood"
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
        assert_eq!(setting(&renderer, "mood")?, "storm");
        assert!(renderer.take_diagnostics().is_empty());
        Ok(())
    }
}
