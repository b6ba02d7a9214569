//! What Stagelight's program and its playground share: framing a model, a camera to orbit and fly, and the files of a
//! stock pipeline. It uses only the public API, and is not stable itself.

pub mod framing;
mod free_camera;
pub mod starter;

pub use free_camera::{CONTROLS, FreeCamera};
