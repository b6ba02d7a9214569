//! Shadows for a game seen from above: soft ones for whatever moves, and baked ones for whatever does not.

mod bake;
mod moving;

use glam::{DVec3, Vec3, Vec3Swizzles, Vec4};
use stagelight_assets::Diagnostic;
use stagelight_assets::pipeline::Command;
use stagelight_core::{Feature, Flag, Frame, Hook, Lowering, Registry, Resource, SharedId};
use stagelight_scene::{SceneError, TextureId};

use super::FIRST_HOOK;
use crate::common::anchor::anchor;
use crate::common::area::Area;
use crate::common::checks::write_look;
use crate::common::scenery::SceneryWatch;
use crate::shadows::{Controls, casters};

/// The command `<DrawGroundShadows/>`, after which the sun's shadows lie on every surface that receives them.
///
/// Units and other moving objects are drawn from the sun in every frame, and blurred.
/// The shadows of static geometry and of ground cover are baked into the ground in the first frame, and again if those or
/// the sun's direction change, unless [`set_painted`](Self::set_painted) supplies them.
pub struct GroundShadows {
    /// The share of the sun's light that is left in shadow, in linear RGB.
    pub color: Vec3,
    /// Half the width of a shadow's edge, in metres at life size. Baked shadows are twice as soft.
    pub softness: f32,
    /// How much the ground darkens under and beside scenery, from 0 to 1.
    pub occlusion: f32,
    bake_area: Option<Area>,
    painted: Option<(TextureId, Area)>,
    scenery: SceneryWatch,
    baked: bake::Baked,
    moving: moving::Moving,
    controls: Controls,
    look: SharedId,
    painted_map: (SharedId, Flag),
}

impl Default for GroundShadows {
    fn default() -> Self {
        Self {
            color: Vec3::new(0.10, 0.15, 0.27),
            softness: 0.08,
            occlusion: 0.6,
            bake_area: None,
            painted: None,
            scenery: SceneryWatch::default(),
            baked: bake::Baked::default(),
            moving: moving::Moving::default(),
            controls: Controls::default(),
            look: SharedId::default(),
            painted_map: Default::default(),
        }
    }
}

impl GroundShadows {
    /// Bakes only this area, so that far scenery does not thin the texels. `None` bakes all that can be shaded.
    pub fn set_bake_area(&mut self, area: Option<Area>) -> Result<(), SceneError> {
        area.iter().try_for_each(Area::check)?;
        self.bake_area = area;
        Ok(())
    }

    /// Takes an artist's shadows in place of the bake: a texture laid over an area, whose red is 1 in full sun and 0
    /// in shadow. For shadows that are already in the ground's own texture, give a white one. `None` bakes again.
    pub fn set_painted(&mut self, painted: Option<(TextureId, Area)>) -> Result<(), SceneError> {
        painted.iter().try_for_each(|(_, area)| area.check())?;
        self.painted = painted;
        Ok(())
    }

    /// In the scene's own units. A NaN or a negative number counts as 0.
    fn softness(&self, frame: &Frame) -> f32 {
        if self.softness > 0.0 { self.softness.min(100.0) * casters::world_scale(frame) } else { 0.0 }
    }

    /// `GroundShadows` in `stagelight::ground_shadows`.
    fn share_look(&self, frame: &mut Frame) {
        let anchor = anchor(frame);
        let [moving, scenery] =
            [self.moving.view, self.baked.sun].map(|view| view.map_or([Vec4::ZERO; 2], |view| view.mapping(anchor)));
        let area = self.painted.map_or(self.baked.area, |(_, area)| area);
        let corner = (DVec3::new(area.min.x.into(), self.baked.lowest.into(), area.min.y.into()) - anchor).as_vec3();
        let rows = [
            moving[0],
            moving[1],
            scenery[0],
            scenery[1],
            Vec4::from((corner.xz(), area.size().max(glam::Vec2::splat(1e-20)).recip())),
            self.color.extend(self.occlusion),
            self.moving.blur.extend(self.moving.bias).extend(0.0),
            Vec4::new(self.baked.texel, self.baked.blur, corner.y, self.baked.thickness),
        ];
        write_look(frame, self.look, "GroundShadows", rows);
    }
}

impl Feature for GroundShadows {
    fn register(&mut self, registry: &mut Registry<'_>) {
        crate::common::register_shaders(registry);
        shaders!(registry, "ground_shadows", "ground_shadow_contexts", "ground_shadow_blur");
        registry.surface_contexts("shaders/stagelight/ground_shadow_contexts.wesl");
        self.controls = Controls::register(registry);
        self.look = registry.shared("ground_shadows");
        self.painted_map = (registry.shared("painted_shadows"), registry.flag("PAINTED_SHADOWS"));
        registry.shared("moving_shadows");
        self.baked.register(registry);
        let when = "GROUND_SHADOWS && RECEIVES_SHADOWS";
        registry.hook(Hook::SunVisibility, FIRST_HOOK + 3, when, "stagelight::ground_shadows::shade_sun");
        registry.hook(Hook::Color, -200, when, "stagelight::ground_shadows::darken");
        registry.command("DrawGroundShadows", &[]);
    }

    fn lower(&mut self, _: &Command, lowering: &mut Lowering<'_>) -> Result<(), Diagnostic> {
        if lowering.setting(self.controls.enabled) != "off" && !lowering.has_flag("GROUND_SHADOWS") {
            // A static map takes the place of the bake.
            if !lowering.has_flag("STATIC_SHADOWS") {
                self.baked.lower(lowering);
            }
            moving::lower(lowering);
            lowering.set_flag("GROUND_SHADOWS", true);
        }
        Ok(())
    }

    fn begin_frame(&mut self, frame: &mut Frame) {
        casters::begin_frame(frame);
        let texture = self.painted.and_then(|(texture, _)| frame.scene_texture(texture, false));
        if self.painted.take_if(|_| texture.is_none()).is_some() {
            frame.report(Diagnostic::error(
                "stale-handle",
                "the texture of the painted shadows is gone, so they are baked",
            ));
        }
        if texture.is_some() {
            frame.needs_command("DrawGroundShadows", "painted ground shadows");
        }
        frame.set_flag(self.painted_map.1, texture.is_some());
        frame.share(self.painted_map.0, texture.map(Resource::Texture));
    }

    fn forget_gpu(&mut self) {
        self.baked.forget();
    }
}
