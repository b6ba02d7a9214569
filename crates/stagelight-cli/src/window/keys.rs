//! The window's own keys, and winit's events as a demo's input.

use stagelight::glam::Vec2;
use stagelight_demos::{Button, Input, Key};
use winit::event::{KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::{KeyCode, PhysicalKey};

/// A touchpad's pixels for one notch of a wheel.
const PIXELS_PER_NOTCH: f32 = 50.0;

#[derive(Clone, Copy, PartialEq)]
pub enum Action {
    Help,
    Inspect,
    NextView,
    Pause,
    LoseDevice,
    Fullscreen,
    Screenshot,
    Camera,
    NextAnimation,
    Quit,
}

/// A key, its name, what it does, and that in words.
type Binding = (KeyCode, &'static str, Action, &'static str);

/// These are keys that no demo is given.
const ALWAYS: &[Binding] = &[
    (KeyCode::Tab, "Tab", Action::Camera, "free camera, or back to the first"),
    (KeyCode::F1, "F1", Action::Help, "show or hide this help"),
    (KeyCode::F2, "F2", Action::Inspect, "show or hide the inspector"),
    (KeyCode::F3, "F3", Action::NextView, "next debug view"),
    (KeyCode::F4, "F4", Action::Pause, "pause or go on"),
    (KeyCode::F9, "F9", Action::LoseDevice, "lose the device, to test recovery"),
    (KeyCode::F11, "F11", Action::Fullscreen, "full screen"),
    (KeyCode::F12, "F12", Action::Screenshot, "save a screenshot"),
    (KeyCode::Escape, "Esc", Action::Quit, "quit"),
];

const ON_A_MODEL: &[Binding] = &[
    (KeyCode::Space, "Space", Action::Pause, "pause or go on"),
    (KeyCode::KeyN, "N", Action::NextAnimation, "next animation"),
];

pub fn bindings(shows_model: bool) -> impl Iterator<Item = &'static Binding> {
    ON_A_MODEL.iter().filter(move |_| shows_model).chain(ALWAYS)
}

/// What an event asks of the window.
pub fn action(event: &WindowEvent, shows_model: bool) -> Option<Action> {
    // A key that is held as the window gains focus, as Tab often is, arrives as a synthetic press.
    let WindowEvent::KeyboardInput { event, is_synthetic: false, .. } = event else { return None };
    let binding = bindings(shows_model).find(|(code, ..)| event.physical_key == *code)?;
    (event.state.is_pressed() && !event.repeat).then_some(binding.2)
}

/// Of an event that a panel has `taken`, only a release counts, so that nothing stays held.
pub fn record(input: &mut Input, event: &WindowEvent, taken: bool) {
    match *event {
        WindowEvent::KeyboardInput { event: KeyEvent { physical_key: PhysicalKey::Code(code), state, .. }, .. } => {
            if let Some(key) = key(code) {
                input.set_key(key, state.is_pressed() && !taken);
            }
        }
        WindowEvent::MouseInput { button, state, .. } => {
            let button = match button {
                MouseButton::Left => Button::Left,
                MouseButton::Middle => Button::Middle,
                MouseButton::Right => Button::Right,
                _ => return,
            };
            input.set_button(button, state.is_pressed() && !taken);
            // A drag starts here, and not where the pointer was at the last frame.
            if state.is_pressed() {
                input.motion = Vec2::ZERO;
            }
        }
        WindowEvent::CursorMoved { position, .. } => {
            let now = Vec2::new(position.x as f32, position.y as f32);
            input.motion += now - input.pointer.replace(now).unwrap_or(now);
        }
        WindowEvent::CursorLeft { .. } => input.pointer = None,
        WindowEvent::MouseWheel { delta, .. } if !taken => {
            input.scroll += match delta {
                MouseScrollDelta::LineDelta(_, notches) => notches,
                MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / PIXELS_PER_NOTCH,
            };
        }
        WindowEvent::Focused(false) => *input = Input::default(),
        _ => {}
    }
}

fn key(code: KeyCode) -> Option<Key> {
    use KeyCode::*;
    const SIGNS: &str = "abcdefghijklmnopqrstuvwxyz0123456789-=[]\\;',./`";
    #[rustfmt::skip]
    const CODES: [KeyCode; SIGNS.len()] = [
        KeyA, KeyB, KeyC, KeyD, KeyE, KeyF, KeyG, KeyH, KeyI, KeyJ, KeyK, KeyL, KeyM,
        KeyN, KeyO, KeyP, KeyQ, KeyR, KeyS, KeyT, KeyU, KeyV, KeyW, KeyX, KeyY, KeyZ,
        Digit0, Digit1, Digit2, Digit3, Digit4, Digit5, Digit6, Digit7, Digit8, Digit9,
        Minus, Equal, BracketLeft, BracketRight, Backslash, Semicolon, Quote, Comma, Period, Slash, Backquote,
    ];
    Some(match code {
        Space => Key::Space,
        Enter | NumpadEnter => Key::Enter,
        ShiftLeft | ShiftRight => Key::Shift,
        ControlLeft | ControlRight => Key::Control,
        ArrowUp => Key::Up,
        ArrowDown => Key::Down,
        ArrowLeft => Key::Left,
        ArrowRight => Key::Right,
        _ => Key::Char(SIGNS.chars().zip(CODES).find(|(_, known)| *known == code)?.0),
    })
}
