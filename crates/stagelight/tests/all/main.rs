//! Pictures of tiny scenes, against values worked out from their geometry. With no adapter they fail.

mod archive;
#[cfg(target_os = "linux")]
mod display;
mod stage;

mod background_compile;
mod batching;
mod blending;
mod cameras;
mod contract;
mod debug;
mod displacement;
mod dissect;
mod downloads;
#[cfg(target_os = "linux")]
mod drivers;
mod environment;
mod example_programs;
mod examples;
mod far_away;
mod faults;
mod first_frame;
mod frozen;
mod gpu_paths;
mod horde3d;
mod hot_reload;
mod indicators;
mod light_culling;
mod light_edits;
mod light_shadows;
mod lighting;
mod lights;
mod loading;
mod material_table;
mod materials;
mod moba;
mod mobile;
mod overlay;
mod particle_life;
mod particle_looks;
mod pipeline_language;
mod post;
mod probes;
mod problems;
mod shader_limits;
mod shadow_kinds;
mod soak;
mod stock_pipelines;
mod sun_shadows;
mod tables;
mod textures;
mod warm_up;
mod world;
