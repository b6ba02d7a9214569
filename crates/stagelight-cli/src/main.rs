//! The `stagelight` program.
#![cfg_attr(not(feature = "window"), allow(dead_code, reason = "sessions and arguments also serve the window"))]

mod args;
mod bench;
mod check;
mod dissect;
mod new;
mod output;
mod render;
mod report;
mod session;
mod settings;
#[cfg(feature = "window")]
mod window;

use std::process::ExitCode;
use std::time::Instant;

use args::{Cli, Command};
use clap::CommandFactory;

fn main() -> ExitCode {
    let started = Instant::now();
    quieten_wayland();
    match run(Cli::read().command, started) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            report::say(report::describe(&error));
            ExitCode::FAILURE
        }
    }
}

/// Mesa's Vulkan layer looks for a Wayland display even with no window, and libwayland prints an error if there is no
/// runtime folder to look in. A path that can hold no socket gives the same answer in silence.
fn quieten_wayland() {
    if cfg!(target_os = "linux") && std::env::var_os("XDG_RUNTIME_DIR").is_none_or(|folder| folder.is_empty()) {
        // SAFETY: no other thread has started, so none is reading the environment.
        #[expect(unsafe_code)]
        unsafe {
            std::env::set_var("XDG_RUNTIME_DIR", "/dev/null");
        }
    }
}

fn run(command: Command, started: Instant) -> anyhow::Result<()> {
    match command {
        #[cfg(feature = "window")]
        Command::Demo(args) => window::demo(&args),
        #[cfg(feature = "window")]
        Command::View(args) => window::view(&args),
        Command::Render(args) => render::run(args),
        Command::Bench(args) => bench::run(&args, started),
        Command::Check(args) => check::run(&args),
        Command::Dissect(args) => dissect::run(&args),
        Command::New(args) => new::run(&args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "stagelight", &mut script);
            report::result(String::from_utf8(script)?.trim_end())
        }
    }
}
