//! Stagelight's renderer: materials, batching, features and pipeline lowering.
