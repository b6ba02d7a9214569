//! A camera that the user orbits and flies.

use std::f32::consts::FRAC_PI_2;

use stagelight::glam::{EulerRot, Quat, Vec2, Vec3};
use stagelight::{Aabb, CameraId, Projection, Ray, Scene, SceneError, Transform};
use stagelight_demos::{Button, Input, Key};

use crate::framing;

/// Each control, and what it does.
pub const CONTROLS: [(&str, &str); 5] = [
    ("Drag", "orbit"),
    ("Right drag", "look round"),
    ("Middle or Shift drag", "pan"),
    ("Wheel", "closer or further"),
    ("W A S D, Q E", "fly; faster with Shift"),
];

/// Radians for a drag of the picture's height.
const TURN: f32 = 3.5;
/// What one notch of the wheel multiplies the distance by.
const ZOOM: f32 = 0.88;
/// Metres. A world is crossed at a run, however large its sky is.
const MOST_STRIDE: f32 = 10.0;

/// A camera that follows an [`Input`].
pub struct FreeCamera {
    /// The scene's camera.
    pub id: CameraId,
    /// The point that it turns round, `distance` ahead of it.
    pivot: Vec3,
    distance: f32,
    /// Radians: to the left, and up.
    angles: Vec2,
    fov_y: f32,
    bounds: Aabb,
}

impl FreeCamera {
    /// Whether the input would move a free camera.
    pub fn is_wanted(input: &Input) -> bool {
        let drags = [Button::Left, Button::Middle, Button::Right].into_iter().any(|button| drags_with(input, button));
        (drags && input.motion != Vec2::ZERO) || input.scroll != 0.0 || flight(input) != Vec3::ZERO
    }

    /// Starts where another camera is, and turns round what that one looks at.
    pub fn new(scene: &mut Scene, from: CameraId) -> Result<Self, SceneError> {
        let (view, camera) = (scene.camera_view(from, 1.0)?, scene.camera(from)?.clone());
        let (rotation, bounds) = (Quat::from_mat4(&view.world_from_view), framing::solid(scene.bounds()));
        let (eye, ahead, spread) = (view.eye(), rotation * Vec3::NEG_Z, view.clip_from_view.y_axis.y.abs().recip());
        let to_middle = (bounds.center() - eye).dot(ahead);
        // A thing that is seen from outside turns round its middle; a world, round what is in front.
        let outside = eye.distance(bounds.center()) > bounds.radius();
        let hit = (!outside).then(|| scene.raycast(Ray::new(eye, ahead), camera.layers)).flatten();
        let depth = hit.map_or(to_middle.max(bounds.radius() * 0.1), |hit| hit.distance.max(view.near));
        let (fov_y, distance) = match view.orthographic {
            true => (framing::SHOT_FOV.to_radians(), spread / (framing::SHOT_FOV.to_radians() * 0.5).tan()),
            false => (2.0 * spread.atan(), depth),
        };
        let (yaw, pitch, _) = rotation.to_euler(EulerRot::YXZ);
        let id = scene.spawn_camera(camera, Transform::IDENTITY)?;
        Ok(Self { id, pivot: eye + ahead * depth, distance, angles: Vec2::new(yaw, pitch), fov_y, bounds })
    }

    /// Takes in a scene that has changed its size.
    pub fn refit(&mut self, scene: &Scene) {
        self.bounds = self.bounds.union(&framing::solid(scene.bounds()));
    }

    /// Moves by `seconds` of input, in a picture that is `height` pixels high.
    pub fn update(&mut self, scene: &mut Scene, input: &Input, height: u32, seconds: f32) -> Result<(), SceneError> {
        let (drag, radius) = (input.motion / height as f32, self.bounds.radius());
        let (left, shift) = (drags_with(input, Button::Left), input.held(Key::Shift));
        if drags_with(input, Button::Middle) || (left && shift) {
            let span = 2.0 * self.distance * (self.fov_y * 0.5).tan();
            self.pivot += self.rotation() * Vec3::new(-drag.x, drag.y, 0.0) * span;
        } else if left {
            self.turn(drag * TURN);
        } else if drags_with(input, Button::Right) {
            let eye = self.eye();
            self.turn(drag * TURN * 0.5);
            self.pivot += eye - self.eye();
        }
        self.distance = (self.distance * ZOOM.powf(input.scroll)).clamp(radius * 1e-5, radius * 1e3);

        let speed = self.distance.max((radius * 0.25).min(MOST_STRIDE)) * if shift { 3.0 } else { 0.75 };
        let flight = flight(input);
        self.pivot += (self.rotation() * flight.with_y(0.0) + Vec3::Y * flight.y) * speed * seconds;

        let placement = Transform::from_translation(self.eye()).with_rotation(self.rotation());
        let (near, far) = framing::planes(&self.bounds, &placement);
        scene.set_transform(scene.camera_node(self.id)?, placement)?;
        scene
            .edit_camera(self.id, |camera| camera.projection = Projection::Perspective { fov_y: self.fov_y, near, far })
    }

    fn turn(&mut self, by: Vec2) {
        self.angles -= by;
        self.angles.y = self.angles.y.clamp(-FRAC_PI_2, FRAC_PI_2);
    }

    fn rotation(&self) -> Quat {
        Quat::from_euler(EulerRot::YXZ, self.angles.x, self.angles.y, 0.0)
    }

    fn eye(&self) -> Vec3 {
        self.pivot + self.rotation() * Vec3::Z * self.distance
    }
}

/// A whole drag may come between two slow frames.
fn drags_with(input: &Input, button: Button) -> bool {
    input.button_held(button) || input.button_pressed(button)
}

/// To the right, up and backwards.
fn flight(input: &Input) -> Vec3 {
    let axis = |negative, positive| input.axis(Key::Char(negative), Key::Char(positive));
    let arrows = Vec3::new(input.axis(Key::Left, Key::Right), 0.0, input.axis(Key::Up, Key::Down));
    (Vec3::new(axis('a', 'd'), axis('q', 'e'), axis('w', 's')) + arrows).normalize_or_zero()
}

#[cfg(test)]
mod tests {
    use stagelight::{Camera, Material, shapes};

    use super::*;

    /// Where a camera that starts 10 m from a cube is, and what it looks along, after one second of this input.
    fn after(act: impl FnOnce(&mut Input)) -> (Vec3, Vec3) {
        let (mut scene, mut input) = (Scene::default(), Input::default());
        let (mesh, material) = (scene.add_mesh(shapes::cube(Vec3::ONE)), scene.add_material(Material::pbr()));
        scene.spawn(mesh.unwrap(), material.unwrap(), Transform::IDENTITY).unwrap();
        let first = scene.spawn_camera(Camera::default(), Transform::from_xyz(0.0, 0.0, 10.0)).unwrap();
        scene.update();
        let mut free = FreeCamera::new(&mut scene, first).unwrap();
        act(&mut input);
        free.update(&mut scene, &input, 700, 1.0).unwrap();
        let view = scene.camera_view(free.id, 1.0).unwrap();
        (view.eye(), -view.world_from_view.z_axis.truncate())
    }

    #[test]
    fn each_control_moves_the_camera_its_own_way() {
        let drag = |button, pixels| {
            move |input: &mut Input| {
                input.set_button(button, true);
                input.motion.x = pixels;
            }
        };
        let quarter_turn = FRAC_PI_2 / TURN * 700.0;
        let half_width = 10.0 * 30f32.to_radians().tan();
        for (found, eye, ahead) in [
            (after(|_| {}), Vec3::Z * 10.0, Vec3::NEG_Z),
            (after(drag(Button::Left, quarter_turn)), Vec3::X * -10.0, Vec3::X),
            (after(drag(Button::Right, quarter_turn * 2.0)), Vec3::Z * 10.0, Vec3::X),
            (after(drag(Button::Middle, 350.0)), Vec3::new(-half_width, 0.0, 10.0), Vec3::NEG_Z),
            (after(|input| input.scroll = 1.0), Vec3::Z * 8.8, Vec3::NEG_Z),
            (after(|input| input.set_key(Key::Char('w'), true)), Vec3::Z * 2.5, Vec3::NEG_Z),
        ] {
            assert!(
                found.0.abs_diff_eq(eye, 1e-3) && found.1.abs_diff_eq(ahead, 1e-3),
                "{found:?} is not {eye} {ahead}"
            );
        }
    }
}
