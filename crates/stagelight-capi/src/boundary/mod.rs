//! What every call goes through: C's pointers, its callbacks, and the way from a handle to a locked renderer.

mod call;
mod callbacks;
mod failure;
mod growable;
mod pointers;

pub(crate) use call::{add_renderer, alone, opening, remove_renderer, with};
pub(crate) use callbacks::{AnyResult, Callback, Lent};
pub(crate) use failure::{Failure, Outcome, Problem, last_failure, require};
pub(crate) use growable::{Growable, growable};
pub(crate) use pointers::{Choice, Found, In, Out, Text};
