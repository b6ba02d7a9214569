//! A team fight where a lane crosses a river.
//!
//! [`fight`] plays the match and draws nothing. [`troupe`], [`magic`] and [`hud`] show its state in each frame.

mod cast;
mod controls;
mod fight;
mod finish;
mod guest;
mod hud;
mod land;
mod magic;
mod rules;
mod troupe;

use controls::Controls;
use fight::{Fight, HERO};
use hud::{Bars, Hud};
use land::layout::{HALF_SIZE, Layout};
use magic::Magic;
use rules::{Role, Team};
use stagelight::features::decals::Decals;
use stagelight::features::fog_of_war::{FogOfWar, Sight};
use stagelight::features::overlay::Indicators;
use stagelight::glam::{UVec2, Vec2, Vec3, vec2, vec3};
use stagelight::{Camera, CameraId, Error, Projection, Renderer, Transform};
use troupe::Troupe;

use crate::kit::Random;
use crate::{Demo, Input, Options};

const SHADERS: [(&str, &str); 3] = [
    ("shaders/arena/ground.wesl", include_str!("shaders/ground.wesl")),
    ("shaders/arena/scenery.wesl", include_str!("shaders/scenery.wesl")),
    (cast::UNIT_SHADER, include_str!("shaders/unit.wesl")),
];

/// From the place that the camera looks at to the camera.
const BOOM: Vec3 = vec3(0.0, 29.6, 27.4);
/// Where the blue team's wards stand, and how far each sees.
const WARDS: [(Vec2, f32); 3] = [(vec2(-6.0, -8.0), 7.0), (vec2(8.5, -3.0), 8.5), (vec2(5.0, 5.5), 6.0)];

struct Arena {
    fight: Fight,
    troupe: Troupe,
    magic: Magic,
    hud: Hud,
    bars: Bars,
    controls: Controls,
    camera: CameraId,
    /// How far the camera has followed the hero from the middle.
    pan: Vec2,
    /// The fight's count of restarts, and its time, at the last update.
    shown: Option<(u32, f32)>,
    sights: Vec<Sight>,
    /// By unit: whether the player sees it.
    seen: Vec<bool>,
}

pub(crate) fn build(renderer: &mut Renderer, options: &Options) -> Result<Box<dyn Demo>, Error> {
    renderer
        .edit_content(|content| SHADERS.iter().for_each(|(path, text)| content.add_built_in(*path, text.as_bytes())));
    let mut random = Random::new(options.seed);
    let layout = Layout { noise: random.noise() };
    let (fight, figures) = (Fight::new(layout, options.seed), troupe::figures());
    let troupe = Troupe::new(renderer, &fight, &figures, options.champion.as_deref())?;
    land::build(renderer, &layout, &mut random)?;
    let lens = Camera::new(Projection::perspective(28f32.to_radians(), 2.0, 120.0));
    Ok(Box::new(Arena {
        troupe,
        magic: Magic::new(renderer)?,
        hud: Hud::new(renderer.scene_mut(), &layout, &figures)?,
        bars: Bars::default(),
        controls: Controls::default(),
        camera: renderer.scene_mut().spawn_camera(lens, Transform::IDENTITY)?,
        pan: Vec2::ZERO,
        shown: None,
        sights: Vec::new(),
        seen: Vec::new(),
        fight,
    }))
}

impl Arena {
    /// Watches the middle, or follows a hero that the player leads.
    fn aim_camera(&mut self, renderer: &mut Renderer, seconds: f32) -> Result<(), Error> {
        let (fight, limit) = (&self.fight, Vec2::splat(HALF_SIZE) - vec2(23.0, 20.0));
        let wanted = fight.order.map_or(Vec2::ZERO, |_| fight.shown(&fight.units[HERO]).0.clamp(-limit, limit));
        self.pan = wanted + (self.pan - wanted) * (-3.0 * seconds).exp();
        let focus = vec3(self.pan.x, 0.0, self.pan.y - 0.2);
        let scene = renderer.scene_mut();
        let placed = Transform::from_translation(focus + BOOM).looking_at(focus, Vec3::Y);
        Ok(scene.set_transform(scene.camera_node(self.camera)?, placed)?)
    }

    /// Lifts the fog round the blue team, and finds which units that reveals.
    fn look_around(&mut self, fog: &mut FogOfWar) -> Result<(), Error> {
        let (fight, point) = (&self.fight, |place: Vec2| vec3(place.x, 0.0, place.y));
        self.sights.clear();
        self.sights.extend(WARDS.map(|(place, radius)| Sight::new(point(place), radius)));
        for unit in fight.units.iter().filter(|unit| unit.team == Team::Blue && unit.is_alive()) {
            let radius = if matches!(unit.role, Role::Minion(_)) { 5.0 } else { 8.5 };
            self.sights.push(Sight::new(point(unit.place), radius));
        }
        fog.fill_from_sight(&self.sights)?;
        self.seen.clear();
        self.seen.extend(fight.units.iter().map(|unit| {
            !unit.is_gone(fight.now)
                && (unit.team == Team::Blue || unit.role == Role::Tower || fog.is_visible(point(unit.place)))
        }));
        Ok(())
    }
}

impl Demo for Arena {
    fn camera(&self) -> CameraId {
        self.camera
    }

    fn pipeline(&self) -> &str {
        "moba"
    }

    fn update(&mut self, renderer: &mut Renderer, time: f64, size: [u32; 2], input: &Input) -> Result<(), Error> {
        let size = UVec2::from(size).max(UVec2::ONE).as_vec2();
        self.fight.seek(time);
        let before = self.shown.replace((self.fight.restarts, self.fight.now));
        let seconds =
            before.filter(|(restarts, _)| *restarts == self.fight.restarts).map(|(_, then)| self.fight.now - then);
        if seconds.is_none() {
            self.magic.restart(renderer, &self.fight)?;
            self.bars.restart(renderer.feature_mut::<Indicators>()?, &self.fight, &self.troupe)?;
        }
        self.aim_camera(renderer, seconds.unwrap_or(f32::MAX))?;
        let view = (input.free_camera.unwrap_or(self.camera), size);
        self.controls.read(renderer, &mut self.fight, &self.troupe, view, input)?;
        self.look_around(renderer.feature_mut()?)?;

        let (fight, seen) = (&self.fight, &self.seen[..]);
        self.troupe.show(renderer.scene_mut(), fight, seen)?;
        self.magic.show(renderer, fight, &self.troupe)?;
        let decals = renderer.feature_mut::<Decals>()?;
        decals.clear();
        magic::marks::paint(decals, fight, seen)?;
        self.controls.show(renderer, fight, &self.troupe)?;
        self.bars.show(renderer.feature_mut()?, fight)?;
        self.hud.paint(renderer.feature_mut()?, fight, seen, size);
        Ok(())
    }

    fn help(&self) -> &str {
        controls::HELP
    }
}
