//! Shadows for a game seen from above: soft ones for whatever moves, and baked ones for whatever does not.

mod bake;
mod moving;

use glam::{Mat4, Vec3, Vec4};
use stagelight_assets::Diagnostic;
use stagelight_assets::pipeline::Command;
use stagelight_core::{Feature, Flag, Frame, Hook, Lowering, Registry, Resource, SettingId, SharedId, Viewpoint};
use stagelight_scene::{Aabb, SceneError, TextureId};

use crate::common::ground::{self, Area, SceneryWatch, write_look};
use crate::common::sun::Sun;
use crate::shadows::settings::shadows_setting;

/// The command `<DrawGroundShadows/>`, after which the sun's shadows lie on every surface that receives them.
///
/// [Units](crate::game::units) and other moving objects are drawn from the sun in every frame, and blurred.
/// The shadows of static geometry and of grass are baked into the ground in the first frame, and again if those or
/// the sun's direction change, unless [`set_painted`](Self::set_painted) supplies them.
pub struct GroundShadows {
    /// The share of the sun's light that is left in shadow, in linear RGB.
    pub color: Vec3,
    /// Half the width of a shadow's edge, in metres. Baked shadows are twice as soft.
    pub softness: f32,
    /// How much the ground darkens under and beside scenery, from 0 to 1.
    pub occlusion: f32,
    bake_area: Option<Area>,
    painted: Option<(TextureId, Area)>,
    scenery: SceneryWatch,
    baked: bake::Baked,
    moving: moving::Moving,
    enabled: SettingId,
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
            enabled: Default::default(),
            look: SharedId::default(),
            painted_map: Default::default(),
        }
    }
}

impl GroundShadows {
    /// Bakes only this area, so that a wide backdrop does not thin the texels. `None` bakes all the scenery.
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

    /// The direction to a sun that casts shadows.
    fn to_light(&self, frame: &mut Frame) -> Option<Vec3> {
        Sun::of(frame).filter(|sun| sun.shadows).map(|sun| sun.to_light)
    }

    /// A NaN or a negative number counts as 0.
    fn softness(&self) -> f32 {
        if self.softness > 0.0 { self.softness.min(100.0) } else { 0.0 }
    }

    /// As `GroundShadows` in `ground_shadows.wesl`.
    fn share_look(&self, frame: &mut Frame) {
        let [moving, baked] = [self.moving.map_from_world, self.baked.map_from_world];
        let area = self.painted.map_or(self.baked.area, |(_, area)| area.mapping());
        let rows = [
            [moving.x_axis, moving.y_axis, moving.z_axis, moving.w_axis],
            [baked.x_axis, baked.y_axis, baked.z_axis, baked.w_axis],
            [area, self.color.extend(self.occlusion), self.moving.scales, self.baked.scales],
        ];
        write_look(frame, self.look, "GroundShadows", bytemuck::cast::<_, [Vec4; 12]>(rows));
    }
}

impl Feature for GroundShadows {
    fn register(&mut self, registry: &mut Registry<'_>) {
        ground::register_shaders(registry);
        shaders!(registry, "ground_shadows", "ground_shadow_contexts", "ground_shadow_blur");
        registry.surface_contexts("shaders/stagelight/ground_shadow_contexts.wesl");
        Sun::register(registry);
        self.enabled = registry.setting(shadows_setting());
        self.look = registry.shared("ground_shadows");
        self.painted_map = (registry.shared("painted_shadows"), registry.flag("PAINTED_SHADOWS"));
        registry.shared("moving_shadows");
        self.baked.register(registry);
        let when = "GROUND_SHADOWS && RECEIVES_SHADOWS";
        registry.hook(Hook::SunVisibility, 0, when, "stagelight::ground_shadows::shade_sun");
        registry.hook(Hook::Color, -200, when, "stagelight::ground_shadows::darken");
        registry.command("DrawGroundShadows", &[]);
    }

    fn lower(&mut self, _: &Command, lowering: &mut Lowering<'_>) -> Result<(), Diagnostic> {
        if lowering.setting(self.enabled) != "off" {
            self.baked.lower(lowering);
            moving::lower(lowering);
            lowering.set_flag("GROUND_SHADOWS", true);
        }
        Ok(())
    }

    fn begin_frame(&mut self, frame: &mut Frame) {
        let texture = self.painted.and_then(|(texture, _)| frame.scene_texture(texture, false));
        if self.painted.take_if(|_| texture.is_none()).is_some() {
            frame.report(Diagnostic::error(
                "stale-handle",
                "the texture of the painted shadows is gone, so they are baked",
            ));
        }
        frame.set_flag(self.painted_map.1, texture.is_some());
        frame.share(self.painted_map.0, texture.map(Resource::Texture));
    }

    fn forget_gpu(&mut self) {
        self.baked.forget();
    }
}

/// Axes whose +Z points to the light.
fn light_axes(to_light: Vec3) -> glam::Affine3A {
    let right = Vec3::NEG_Z.cross(to_light).normalize_or(Vec3::X);
    glam::Affine3A::from_mat3(glam::Mat3::from_cols(right, to_light.cross(right), to_light))
}

/// A parallel view of a box that is given along `axes`.
fn parallel_view(axes: glam::Affine3A, seen: &Aabb) -> Viewpoint {
    let size = (seen.max - seen.min).max(Vec3::splat(1e-6));
    let scale = Vec3::new(2.0, 2.0, 1.0) / size;
    let lens = Mat4::from_translation(Vec3::Z) * Mat4::from_scale(scale);
    Viewpoint::new(Mat4::from(axes) * Mat4::from_translation(seen.center().with_z(seen.max.z)), lens, 0.0, size.z)
}

/// From the world to a view's texture coordinates and depth.
fn map_from_world(view: &Viewpoint) -> Mat4 {
    Mat4::from_translation(Vec3::new(0.5, 0.5, 0.0))
        * Mat4::from_scale(Vec3::new(0.5, -0.5, 1.0))
        * view.clip_from_world()
}
