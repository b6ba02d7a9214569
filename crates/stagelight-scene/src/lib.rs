//! Stagelight's scene: nodes, resources, animation and visibility, with no GPU.
