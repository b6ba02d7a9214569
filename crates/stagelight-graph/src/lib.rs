//! A render graph for any wgpu program.
