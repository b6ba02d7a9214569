//! The C library's tests. Most are C programs in `tests/c`, which these compile against an installed copy.

mod abi;
mod declarations;
#[path = "../../../stagelight/tests/all/display.rs"]
mod display;
mod examples;
mod header;
mod installed;
mod manual;
mod programs;
mod sweep;
