//! The keyboard and pointer, with no window system.

use stagelight::CameraId;
use stagelight::glam::Vec2;

/// A key, by its place on the keyboard.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Key {
    /// The key that has this lower-case letter, digit or sign on a US keyboard.
    Char(char),
    /// The space bar.
    Space,
    /// Either enter key.
    Enter,
    /// Either shift key.
    Shift,
    /// Either control key.
    Control,
    /// An arrow key.
    Up,
    /// An arrow key.
    Down,
    /// An arrow key.
    Left,
    /// An arrow key.
    Right,
}

/// A button of the pointer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Button {
    /// The main one.
    Left,
    /// The wheel.
    Middle,
    /// The secondary one.
    Right,
}

/// What the user holds, and has done since the last frame. The default is a user who does nothing.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Input {
    /// Where the pointer is, in pixels from the top left; `None` outside the picture.
    pub pointer: Option<Vec2>,
    /// How far it has moved since the last frame, in pixels.
    pub motion: Vec2,
    /// Notches of the wheel since the last frame; away from the user is positive.
    pub scroll: f32,
    /// The camera that is shown in place of the demo's own, if the user has asked for one.
    pub free_camera: Option<CameraId>,
    keys: Switches<Key>,
    buttons: Switches<Button>,
}

impl Input {
    /// Whether a key is down.
    pub fn held(&self, key: Key) -> bool {
        self.keys.held.contains(&key)
    }

    /// Whether a key has gone down since the last frame, even if it is up again.
    pub fn pressed(&self, key: Key) -> bool {
        self.keys.pressed.contains(&key)
    }

    /// -1, 0 or 1, as two opposed keys are held.
    pub fn axis(&self, negative: Key, positive: Key) -> f32 {
        f32::from(self.held(positive)) - f32::from(self.held(negative))
    }

    /// Whether a button is down.
    pub fn button_held(&self, button: Button) -> bool {
        self.buttons.held.contains(&button)
    }

    /// Whether a button has gone down since the last frame, even if it is up again.
    pub fn button_pressed(&self, button: Button) -> bool {
        self.buttons.pressed.contains(&button)
    }

    /// Records that a key went down or up. A repeat is no new press.
    pub fn set_key(&mut self, key: Key, down: bool) {
        self.keys.set(key, down);
    }

    /// Records that a button went down or up.
    pub fn set_button(&mut self, button: Button, down: bool) {
        self.buttons.set(button, down);
    }

    /// Forgets what was done, and keeps what is held.
    pub fn end_frame(&mut self) {
        (self.motion, self.scroll) = (Vec2::ZERO, 0.0);
        self.keys.pressed.clear();
        self.buttons.pressed.clear();
    }
}

#[derive(Clone, Debug, PartialEq)]
struct Switches<T> {
    held: Vec<T>,
    pressed: Vec<T>,
}

impl<T> Default for Switches<T> {
    fn default() -> Self {
        Self { held: Vec::new(), pressed: Vec::new() }
    }
}

impl<T: Copy + PartialEq> Switches<T> {
    fn set(&mut self, switch: T, down: bool) {
        if !down {
            self.held.retain(|held| *held != switch);
        } else if !self.held.contains(&switch) {
            self.held.push(switch);
            self.pressed.push(switch);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tap_between_frames_counts_once_and_a_repeat_never() {
        let mut input = Input::default();
        input.set_key(Key::Space, true);
        input.set_key(Key::Space, false);
        input.set_key(Key::Left, true);
        assert!(input.pressed(Key::Space) && !input.held(Key::Space));
        input.end_frame();
        input.set_key(Key::Left, true);
        assert!(!input.pressed(Key::Space) && !input.pressed(Key::Left));
        assert_eq!(input.axis(Key::Left, Key::Right), -1.0);
    }
}
