//! What a round of the live probes is asked for.

use std::sync::Arc;

use glam::{DVec3, Vec3};
use stagelight_scene::CameraId;

use crate::lighting::probes::ProbeGrid;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct Viewer {
    pub camera: CameraId,
    pub eye: DVec3,
    pub forward: Vec3,
    /// How many times life size the scene is.
    pub scale: f32,
}

/// What a round is to work toward.
#[derive(Clone, Default)]
pub(super) struct Goal {
    pub viewers: Vec<Viewer>,
    /// The host's volumes.
    pub grids: Vec<Arc<ProbeGrid>>,
    pub bounces_light: bool,
    pub reflects: bool,
    /// Probes that a round may trace.
    pub budget: usize,
}
