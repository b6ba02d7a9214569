//! The program, run as a user runs it.

#[cfg(target_os = "linux")]
#[path = "../../../stagelight/tests/all/display.rs"]
mod display;
mod program;

mod bench;
mod check;
mod dissect;
#[cfg(unix)]
mod manual;
mod new;
mod render;
mod usage;
#[cfg(target_os = "linux")]
mod window;
