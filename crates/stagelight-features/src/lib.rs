//! Stagelight's effects, each a Feature.
