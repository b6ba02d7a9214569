//! The pointer and the keys.

use stagelight::features::decals::{Decal, Decals};
use stagelight::features::outlines::SpecialOutlines;
use stagelight::features::picking::Picking;
use stagelight::glam::{Vec2, Vec2Swizzles, Vec3Swizzles};
use stagelight::{CameraId, Error, Renderer};

use super::fight::{Fight, HERO, Order};
use super::land::layout::HALF_SIZE;
use super::rules::Role;
use super::troupe::{Troupe, footing};
use crate::kit::{ramp, rgb};
use crate::{Button, Input, Key};

pub(super) const HELP: &str = "\
Click        walk there, or attack an enemy
Q W E R      cast at the pointer
K            fall, and see the death screen
Space        let the champion play by itself again";

#[derive(Default)]
pub(super) struct Controls {
    hovered: Option<usize>,
    /// Where the last click sent the hero, and when.
    click: Option<(Vec2, f32)>,
    /// The user's own `desaturate`, while the death screen has taken its place.
    saved_desaturation: Option<String>,
}

impl Controls {
    /// Turns what the user has done into orders.
    pub fn read(
        &mut self,
        renderer: &mut Renderer,
        fight: &mut Fight,
        troupe: &Troupe,
        (camera, size): (CameraId, Vec2),
        input: &Input,
    ) -> Result<(), Error> {
        let picking = renderer.feature_mut::<Picking>()?;
        match input.pointer {
            Some(pointer) => picking.point_at(camera, pointer.as_uvec2().into()),
            None => picking.stop(),
        }
        let hit = picking.latest().and_then(|pick| pick.hit);
        self.hovered =
            hit.and_then(|hit| troupe.unit_at(renderer.scene(), hit.node)).filter(|&unit| fight.units[unit].is_alive());
        // A free camera has the keys and the buttons.
        if input.free_camera.is_some() {
            return Ok(());
        }
        let ray = input.pointer.map(|pointer| renderer.scene().screen_to_ray(camera, pointer, size)).transpose()?;
        let ground = ray.map(|ray| (ray.origin - ray.direction * ray.origin.y / ray.direction.y).xz());
        let aim = ground.filter(|place| place.is_finite()).map(|place| place.clamp_length_max(HALF_SIZE));
        let buttons = [Button::Left, Button::Right];
        if let Some(aim) =
            aim.filter(|_| buttons.iter().any(|&button| input.button_pressed(button) || input.button_held(button)))
        {
            let enemy = self.hovered.filter(|&unit| fight.units[unit].team != fight.units[HERO].team);
            fight.order = Some(enemy.map_or(Order::Move(aim), Order::Attack));
            if enemy.is_none() && buttons.iter().any(|&button| input.button_pressed(button)) {
                self.click = Some((aim, fight.now));
            }
        }
        for (slot, key) in ['q', 'w', 'e', 'r'].into_iter().enumerate() {
            if input.pressed(Key::Char(key)) {
                let hero = &fight.units[HERO];
                fight.cast_ability(slot, aim.unwrap_or(hero.place + Vec2::from_angle(hero.facing).yx() * 4.0));
            }
        }
        if input.pressed(Key::Char('k')) {
            fight.surrender();
        }
        if input.pressed(Key::Space) {
            fight.order = None;
        }
        Ok(())
    }

    /// Shows the outlines, the mark of a click, and the death screen.
    pub fn show(&mut self, renderer: &mut Renderer, fight: &Fight, troupe: &Troupe) -> Result<(), Error> {
        let hero = &fight.units[HERO];
        let outlines = renderer.feature_mut::<SpecialOutlines>()?;
        outlines.clear();
        let threat = fight.units.iter().position(|unit| unit.role == Role::Tower && unit.team != hero.team);
        let target = hero.target.filter(|&unit| hero.is_alive() && fight.units[unit].is_alive());
        for unit in [target.or(threat), self.hovered].into_iter().flatten() {
            outlines.set(troupe.node(unit), fight.units[unit].team.color())?;
        }
        if let Some((place, since)) = self.click.filter(|(_, since)| (0.0..0.5).contains(&(fight.now - since))) {
            let left = ramp(0.5, 0.0, fight.now - since);
            let centre = footing(&fight.layout, place);
            renderer
                .feature_mut::<Decals>()?
                .add(Decal::ring(centre, 0.2 + left * 0.7, rgb(0x60ff80).extend(left)).dashes(4))?;
        }
        let is_slain = fight.order.is_some() && !hero.is_alive();
        if is_slain && self.saved_desaturation.is_none() {
            let settings = renderer.settings();
            self.saved_desaturation = Some(settings.text(settings.find("desaturate")?).to_owned());
            renderer.set("desaturate", "1")?;
        } else if let Some(saved) = self.saved_desaturation.take_if(|_| !is_slain) {
            renderer.set("desaturate", &saved)?;
        }
        Ok(())
    }
}
