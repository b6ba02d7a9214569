//! Exposure, tone mapping, grading, anti-aliasing and fog.

mod antialiasing;
mod exposure;
mod fog;
mod grading;

const PIPELINES: [&str; 5] = ["forward", "deferred", "hdr", "moba", "mobile"];
