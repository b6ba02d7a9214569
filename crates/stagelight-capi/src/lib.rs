//! Stagelight's C library. The manual is `docs/c-api.md`, and the reference is `include/stagelight.h`.
//!
//! Each file in `api` is one section of that header, which a test generates from them. They hold no unsafe code: the
//! pointers that C passes arrive as the types of `boundary`, which alone follow them.

// Types have the names that C knows them by.
#![allow(non_camel_case_types)]

// `no_mangle` is sound while no other symbol of the program has the name, and each of these starts with `sl_`.
#[allow(unsafe_code)]
pub mod api;
#[allow(unsafe_code)]
mod boundary;
mod frame;
mod handles;
mod host;
mod source;
mod window;
