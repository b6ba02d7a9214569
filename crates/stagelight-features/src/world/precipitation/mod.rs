//! The mood's dust and rain, as particles round the camera.

use glam::{Quat, Vec3, Vec4};
use stagelight_assets::Diagnostic;
use stagelight_core::{Error, Feature, Frame, OtherFeatures, Registry};
use stagelight_scene::{CameraId, Scene};

use crate::atmosphere::moods::{Ambience, Mood, RAIN_SPEED};
use crate::world::particles::{Blend, Effect, EffectId, Emitter, Facing, Particles, Play, PlayId, Shape, Sprite};

/// Metres ahead of the camera that the weather is centred. A drop that fell past the lens would fill the picture.
const AHEAD: f32 = 10.0;

/// Specks, clouds of dust, and rain. Each goes along +Z.
fn effects() -> [Effect; 3] {
    let drifting =
        Emitter::default().direction(Vec3::Z).alpha_over_life([(0.0, 0.0), (0.3, 1.0), (0.7, 1.0), (1.0, 0.0)]);
    let specks = drifting
        .clone()
        .rate(45.0)
        .life(3.0)
        .shape(Shape::Box(Vec3::new(14.0, 5.0, 14.0)))
        .speed(0.4..=1.6)
        .spread(20.0);
    let haze = drifting
        .rate(2.0)
        .life(6.0)
        .shape(Shape::Box(Vec3::new(14.0, 0.3, 16.0)))
        .offset([0.0, -1.1, -4.0])
        .speed(1.2..=2.2);
    let rain = Emitter::default()
        .rate(2400.0)
        .life(0.7)
        .shape(Shape::Box(Vec3::new(17.0, 17.0, 3.0)))
        .offset([0.0, 0.0, -5.5]);
    let rain = rain.direction(Vec3::Z).speed(RAIN_SPEED * 0.9..=RAIN_SPEED * 1.1).facing(Facing::Stretched(0.04));
    [
        specks.turbulence(0.25).size(0.015..=0.04).intensity(2.0),
        haze.sprite(Sprite::Smoke).blend(Blend::Alpha).size(2.2..=3.6).aspect(0.4).color([1.0, 1.0, 1.0, 0.24]),
        rain.size(0.014..=0.026),
    ]
    .map(|emitter| Effect::new([emitter.outdoors(true)]).prewarm(6.0))
}

/// Plays the dust and rain of the mood of [`Ambience`]. Add it after that feature, and before [`Particles`].
#[derive(Default)]
pub struct Precipitation {
    effects: Option<[EffectId; 3]>,
    plays: [Option<PlayId>; 3],
    /// The camera of a frame's first view, and that frame's number.
    camera: Option<(CameraId, u64)>,
}

impl Feature for Precipitation {
    fn register(&mut self, _: &mut Registry<'_>) {}

    fn use_others(&mut self, others: &mut OtherFeatures<'_>, frame: &mut Frame) {
        let mood = others.get::<Ambience>().and_then(|ambience| ambience.current().copied());
        if (mood.is_some() || self.plays.iter().any(Option::is_some))
            && let Some(particles) = others.get::<Particles>()
            && let Err(cause) = self.update(particles, &frame.scene, mood.as_ref())
        {
            frame.report(Diagnostic::warning("weather-failed", format!("the dust and rain cannot play: {cause}")));
        }
    }

    fn begin_view(&mut self, frame: &mut Frame) {
        if self.camera.is_none_or(|(_, number)| number != frame.number()) {
            self.camera = frame.camera_id().map(|camera| (camera, frame.number()));
        }
    }
}

impl Precipitation {
    fn update(&mut self, particles: &mut Particles, scene: &Scene, mood: Option<&Mood>) -> Result<(), Error> {
        // Before the first view, the newest camera is the likeliest to be shown.
        let cameras =
            self.camera.map(|(camera, _)| camera).into_iter().chain(scene.cameras().last().map(|(camera, _)| camera));
        let eye = cameras.filter_map(|camera| scene.camera_view(camera, 1.0).ok()).next();
        let (Some(mood), Some(eye)) = (mood, eye) else {
            for play in self.plays.iter_mut().filter_map(Option::take) {
                particles.remove(play);
            }
            return Ok(());
        };
        let effects = match self.effects.filter(|effects| particles.effect(effects[0]).is_ok()) {
            Some(effects) => effects,
            None => {
                let [specks, haze, rain] = effects().map(|effect| particles.add_effect(effect));
                *self.effects.insert([specks?, haze?, rain?])
            }
        };
        let centre = eye.eye() - eye.world_from_view.z_axis.truncate().with_y(0.0) * AHEAD;
        let downwind = Quat::from_rotation_y(mood.wind.x.atan2(mood.wind.z));
        let falling = Quat::from_rotation_arc(Vec3::Z, mood.rain_velocity().normalize());
        let dust = mood.dust_color.extend(mood.dust.clamp(0.0, 1.0));
        let looks: [(Quat, Vec4); 3] =
            [(downwind, dust), (downwind, dust), (falling, (mood.horizon * 1.6).extend(mood.rain.clamp(0.0, 1.0)))];
        for (index, (rotation, tint)) in looks.into_iter().enumerate() {
            // The specks are few and always play, so that the first rain finds its pipeline made.
            let (wanted, held) = (index == 0 || tint.w > 0.0, &mut self.plays[index]);
            match (held.filter(|play| particles.is_playing(*play)), wanted) {
                (Some(play), true) => {
                    particles.edit(play, |play| (play.position, play.rotation, play.tint) = (centre, rotation, tint))?
                }
                (None, true) => {
                    let play = Play::at(centre)
                        .rotation(rotation)
                        .tint(tint)
                        .seed(index as u64)
                        .starting_at(scene.time().min(0.0));
                    *held = Some(particles.play(scene, effects[index], play)?);
                }
                (_, false) => {
                    if let Some(play) = held.take() {
                        particles.remove(play);
                    }
                }
            }
        }
        Ok(())
    }
}
