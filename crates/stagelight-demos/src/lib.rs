//! Stagelight's generated demo worlds.
