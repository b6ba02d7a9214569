//! The `stagelight` program.

fn main() {}
