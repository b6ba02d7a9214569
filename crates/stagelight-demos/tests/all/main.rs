//! The demos, driven as a host drives them.

mod arena;
