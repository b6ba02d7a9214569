//! The graph through its public API.

mod allocations;
mod errors;
mod frames;
mod pixels;
mod plans;
mod random;
mod support;
mod volumes;
