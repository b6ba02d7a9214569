//! A light as Horde3D gives it to GLSL, and the cascades of its shadow map.

use std::f32::consts::PI;

use bytemuck::{Pod, Zeroable};
use glam::{Affine3A, Mat4, Vec2, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles};
use stagelight_assets::{Light, LightKind};
use stagelight_core::{Frame, Viewpoint};
use stagelight_scene::render::Visible;
use stagelight_scene::{Aabb, Frustum, LightId, Scene};

use crate::common::sun::{Sun, light_axes};

/// As `lightDir.w`, it leaves every direction fully lit.
const NO_CONE: f32 = -1.2;
/// A light in real units is taken to end where it falls to so many lux.
const FAINTEST_LUX: f32 = 0.02;
/// The sun is taken to be a lamp that stands so many times the scene's radius away.
const SUN_DISTANCE: f32 = 20.0;
/// The corner of each cascade's quadrant, from the map's bottom left.
const QUADRANTS: [Vec2; 4] = [Vec2::ZERO, Vec2::new(0.5, 0.0), Vec2::splat(0.5), Vec2::new(0.0, 0.5)];

/// `Cascades` in `stagelight::horde3d::engine`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
pub(super) struct Cascades {
    map_from_world: [Mat4; 4],
    ends: Vec4,
    side: Vec4,
}

/// One cascade's view, and its square of the map: x and y from the top left, and the side, in texels.
pub(super) type Cascade = (Viewpoint, [f32; 3]);

#[derive(Clone, Copy)]
pub(super) struct Lamp {
    /// With no scale.
    world_from_light: Mat4,
    radius: f32,
    cosine: f32,
    color: Vec3,
    /// The tangent of half the angle that it shines in, if that is under 180 degrees.
    spread: Option<f32>,
    is_sun: bool,
    /// None if it casts no shadow.
    pub cascades: usize,
    lambda: f32,
    bias: f32,
}

/// How many cascades a light's shadow has.
pub(super) fn cascades(light: &Light) -> usize {
    let is_narrow = matches!(light.kind, LightKind::Spot { outer, .. } if outer.abs() < PI / 2.0);
    match &light.horde3d {
        _ if !light.shadows => 0,
        _ if light.kind == LightKind::Directional => 4,
        Some(own) if is_narrow => own.shadow_map_count.clamp(1, 4) as usize,
        _ => usize::from(is_narrow),
    }
}

impl Lamp {
    /// `None` if it gives no light.
    pub fn of(scene: &Scene, id: LightId) -> Option<Self> {
        let (light, node) = (scene.light(id).ok().filter(|light| !light.baked_only)?, scene.light_node(id).ok()?);
        let world = scene.world_transform(node).ok().filter(|_| scene.is_visible(node) == Ok(true))?;
        Self::new(scene, light, world)
    }

    /// For a sun that is not one of the scene's lights.
    pub fn of_sun(scene: &Scene, sun: Sun) -> Option<Self> {
        let mut light = Light::directional(1.0);
        light.color = sun.illuminance;
        Self::new(scene, &light, Affine3A::from_mat3(light_axes(sun.to_light).as_mat3()))
    }

    fn new(scene: &Scene, light: &Light, world: Affine3A) -> Option<Self> {
        let back = Vec3::from(world.matrix3.z_axis).normalize_or(Vec3::Z);
        let right =
            Vec3::from(world.matrix3.x_axis).reject_from_normalized(back).normalize_or(back.any_orthonormal_vector());
        let half_angle = match (light.kind, &light.horde3d) {
            (LightKind::Spot { outer, .. }, _) => Some(outer.abs()),
            (_, own) => own.as_ref().map(|own| (own.fov / 2.0).to_radians()),
        };
        let (mut position, mut color) = (Vec3::from(world.translation), light.color * light.intensity);
        let mut spread = half_angle.filter(|angle| angle.abs() < PI / 2.0).map(f32::tan);
        let (mut radius, mut bias) =
            (light.range.unwrap_or(f32::MAX), light.horde3d.as_ref().map_or(0.005, |own| own.shadow_map_bias));
        let is_sun = light.kind == LightKind::Directional;
        // GLSL's falloff is its own, so other lights keep only their brightness at a third of their reach.
        if is_sun {
            let (centre, reach) = (scene.bounds().center(), scene.bounds().radius().max(1e-3));
            (position, radius) = (centre + back * reach * SUN_DISTANCE, reach * SUN_DISTANCE * 10.0);
            (spread, bias) = (Some(1.01 / SUN_DISTANCE), 2e-6);
        } else if light.horde3d.is_none() {
            radius = radius.min((color.max_element() / FAINTEST_LUX).sqrt());
            color /= (radius / 3.0).powi(2);
        }
        let lamp = Self {
            world_from_light: Mat4::from_cols(
                right.extend(0.0),
                back.cross(right).extend(0.0),
                back.extend(0.0),
                position.extend(1.0),
            ),
            radius,
            cosine: half_angle.map_or(NO_CONE, f32::cos),
            color: if scene.gamma_space() { color } else { color / PI },
            spread,
            is_sun,
            cascades: cascades(light),
            lambda: light.horde3d.as_ref().map_or(0.8, |own| own.shadow_split_lambda),
            bias,
        };
        Some(lamp).filter(|_| radius > 0.0 && radius.is_finite() && position.is_finite())
    }

    pub fn position(&self) -> Vec3 {
        self.world_from_light.w_axis.truncate()
    }

    fn is_cone(&self) -> bool {
        self.spread.is_some() && !self.is_sun
    }

    /// What `stagelight::horde3d::engine` reads as `view.extra`. The last is the volume: a cone's x axis, or a sphere.
    pub fn extras(&self, camera: &Viewpoint) -> [Vec4; 4] {
        let Mat4 { x_axis, z_axis, .. } = self.world_from_light;
        let volume = match self.spread {
            _ if self.is_sun => camera.eye().extend((camera.near * camera.far.min(1e6)).sqrt()),
            Some(spread) => x_axis * spread * self.radius,
            None => self.position().extend(self.radius),
        };
        [self.position().extend(self.radius), (-z_axis).with_w(self.cosine), self.color.extend(self.bias), volume]
    }

    /// Of its volume in `stagelight::horde3d::vertices`.
    pub fn volume_triangles(&self) -> u32 {
        if self.is_cone() { 24 } else { 128 }
    }

    /// The corners of a shape that holds all that it lights.
    fn corners(&self) -> [Vec3; 8] {
        let cube = Aabb::new(Vec3::NEG_ONE, Vec3::ONE).corners();
        let local = |corner: Vec3| match self.spread {
            Some(spread) if corner.z < 0.0 => (corner.xy() * spread).extend(-1.0),
            Some(_) => Vec3::ZERO,
            None => corner,
        };
        cube.map(|corner| self.world_from_light.transform_point3(local(corner) * self.radius))
    }

    pub fn is_in(&self, frustum: &Frustum) -> bool {
        frustum.intersects_sphere(self.position(), self.radius)
            && frustum.intersects_aabb(&Aabb::from_points(self.corners()))
    }

    /// Lists those of `objects` that it may light.
    pub fn reached(&self, scene: &Scene, objects: &[Visible], reached: &mut Vec<Visible>) {
        let cone = self.spread.map(|_| self.view(Vec2::NEG_ONE, Vec2::ONE, self.radius * 1e-5).frustum());
        reached.clear();
        reached.extend(objects.iter().filter(|object| {
            let bounds = scene.cull_bounds(object.object);
            bounds.intersects_sphere(self.position(), self.radius)
                && cone.is_none_or(|cone| cone.intersects_aabb(&bounds))
        }));
    }

    /// The pixels of a target that it may light: x, y, width and height.
    pub fn scissor(&self, camera: &Viewpoint, size: [u32; 2]) -> [u32; 4] {
        let (size, clip_from_world) = (glam::UVec2::from(size), camera.clip_from_world());
        let corners = self.corners().map(|corner| clip_from_world * corner.extend(1.0));
        if corners.iter().any(|corner| corner.w <= 0.0) {
            return [0, 0, size.x, size.y];
        }
        let pixels =
            corners.map(|clip| ((clip.xy() / clip.w * Vec2::new(0.5, -0.5) + 0.5) * size.as_vec2()).extend(0.0));
        let bounds = Aabb::from_points(pixels).expanded(2.0);
        let [low, high] = [bounds.min, bounds.max].map(|corner| corner.xy().as_uvec2().min(size));
        [low.x, low.y, high.x.saturating_sub(low.x), high.y.saturating_sub(low.y)]
    }

    /// Its view of a rectangle of its cone, whose sides are at -1 and 1.
    fn view(&self, low: Vec2, high: Vec2, near: f32) -> Viewpoint {
        let (scale, shift) = (2.0 / (high - low), (high + low) / (high - low));
        let (focus, depth) = (scale / self.spread.unwrap_or(1.0), near / (self.radius - near));
        let clip_from_view = Mat4::from_cols(
            Vec4::X * focus.x,
            Vec4::Y * focus.y,
            Vec4::new(shift.x, shift.y, depth, -1.0),
            Vec4::Z * depth * self.radius,
        );
        Viewpoint::new(self.world_from_light, clip_from_view, near, self.radius)
    }

    /// The rectangle of its cone that some points lie in.
    fn cover(&self, light_from_world: &Mat4, points: [Vec3; 8]) -> Aabb {
        let points = points.map(|point| light_from_world.transform_point3(point));
        if points.iter().any(|point| point.z >= 0.0) {
            return Aabb::new(Vec3::NEG_ONE, Vec3::ONE);
        }
        Aabb::from_points(points.map(|point| (point.xy() / (-point.z * self.spread.unwrap_or(1.0))).extend(0.0)))
    }

    /// Splits the camera's depth as Horde3D does, and fits a view to the `casters` in each slice. `lit` are those that
    /// it reaches. A cascade that holds none is `None`.
    pub fn fit(&self, frame: &Frame, [casters, lit]: [&[Visible]; 2], side: u32) -> (Cascades, [Option<Cascade>; 4]) {
        let (camera, scene, light_from_world) = (&frame.camera, &frame.scene, self.world_from_light.inverse());
        let depths = |bounds: &Aabb| {
            let (middle, reach) = (
                (bounds.center() - camera.eye()).dot(camera.forward()),
                bounds.half_extents().dot(camera.forward().abs()),
            );
            [middle - reach, middle + reach]
        };
        let all = lit.iter().map(|object| scene.cull_bounds(object.object)).reduce(|a, b| a.union(&b));
        let (near, count) = (camera.near.max(1e-3), self.cascades as f32);
        let far = all.map_or(0.0, |all| depths(&all)[1]).max(near + 0.01);
        let split = |at: usize| {
            let share = (at as f32 / count).min(1.0);
            (1.0 - self.lambda) * (near + (far - near) * share) + self.lambda * near * (far / near).powf(share)
        };
        let (view_from_clip, side) = (camera.clip_from_view.inverse(), side as f32);
        let mut uniform = Cascades {
            map_from_world: [Mat4::ZERO; 4],
            ends: Vec4::from_array([1, 2, 3, 4].map(split)),
            side: Vec4::splat(side),
        };
        let cascades = std::array::from_fn(|at| {
            // Shaders fall back on the last matrix.
            uniform.map_from_world[at] = match at {
                _ if at >= self.cascades => uniform.map_from_world[at.saturating_sub(1)],
                // Everything lands outside the map, where it is lit.
                _ => Mat4::from_cols(Vec4::ZERO, Vec4::ZERO, Vec4::ZERO, Vec4::new(-1.0, -1.0, 0.0, 1.0)),
            };
            let (start, end) = (split(at), split(at + 1));
            let slice = Aabb::new(Vec3::new(-1.0, -1.0, start), Vec3::new(1.0, 1.0, end)).corners().map(|corner| {
                let on_near = view_from_clip.project_point3(corner.with_z(1.0));
                let widened = if camera.is_orthographic() { on_near } else { on_near * (corner.z / -on_near.z) };
                camera.world_from_view.transform_point3(widened.with_z(-corner.z))
            });
            let boxes =
                casters.iter().take_while(|_| at < self.cascades).map(|object| scene.cull_bounds(object.object));
            let within = boxes.filter(|bounds| depths(bounds)[0] <= end && depths(bounds)[1] >= start);
            let objects =
                within.map(|bounds| self.cover(&light_from_world, bounds.corners())).reduce(|a, b| a.union(&b))?;
            let slice = self.cover(&light_from_world, slice);
            let (low, high) =
                (objects.min.max(slice.min).xy().max(Vec2::NEG_ONE), objects.max.min(slice.max).xy().min(Vec2::ONE));
            (high - low).cmpgt(Vec2::splat(1e-6)).all().then_some(())?;

            let mut view =
                self.view(low, high, if self.is_sun { self.radius * 0.09 } else { near.min(self.radius / 2.0) });
            view.extra = self.extras(camera);
            let (corner, share) = (QUADRANTS[at], if self.cascades == 1 { 1.0 } else { 0.5 });
            // z is left as GL's clip z, as Horde3D leaves it.
            let map_from_clip = Mat4::from_translation((corner + share / 2.0).extend(1.0))
                * Mat4::from_scale(Vec3::new(share / 2.0, share / 2.0, -2.0));
            uniform.map_from_world[at] = map_from_clip * view.clip_from_world();
            Some((view, [corner.x * side, (1.0 - share - corner.y) * side, share * side]))
        });
        (uniform, cascades)
    }
}
