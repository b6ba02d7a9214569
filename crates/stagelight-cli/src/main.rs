//! The `stagelight` program.

mod args;
mod bench;
mod check;
mod dissect;
mod framing;
mod new;
mod output;
mod render;
mod report;
mod session;
mod settings;
mod window;

use std::process::ExitCode;
use std::time::Instant;

use args::{Cli, Command};
use clap::CommandFactory;

fn main() -> ExitCode {
    let started = Instant::now();
    match run(Cli::read().command, started) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            report::say(report::describe(&error));
            ExitCode::FAILURE
        }
    }
}

fn run(command: Command, started: Instant) -> anyhow::Result<()> {
    match command {
        Command::Demo(args) => window::demo(&args),
        Command::View(args) => window::view(&args),
        Command::Render(args) => render::run(&args),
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
