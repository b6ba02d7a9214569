//! A pass that draws objects by their role.

use stagelight_core::{Frame, Geometry, Pass};
use stagelight_graph::PassInfo;
use stagelight_scene::render::Visible;

use super::roles::{Role, Roles};

/// The units that the camera sees, or all else that it sees. It is also a pass that draws them.
pub struct DrawList {
    /// What batches and records them.
    pub geometry: Geometry,
    units: bool,

    objects: Vec<Visible>,
}

impl DrawList {
    /// Of the units.
    pub fn units(geometry: Geometry) -> Self {
        Self { geometry, units: true, objects: Vec::new() }
    }

    /// Of all else.
    pub fn others(geometry: Geometry) -> Self {
        Self { units: false, ..Self::units(geometry) }
    }

    /// Batches them. False if there is nothing to draw.
    pub fn gather(&mut self, frame: &mut Frame) -> bool {
        Roles::refresh(frame);
        let roles = Roles::get(frame);
        self.objects.clear();
        if self.units && roles.units().is_empty() {
            return false;
        }
        let wanted = |visible: &&Visible| (roles.of(visible.object) == Role::Unit) == self.units;
        self.objects.extend(frame.visible.iter().filter(wanted));
        self.geometry.begin(frame);
        !self.geometry.add(frame, &self.objects).is_empty()
    }
}

impl Pass for DrawList {
    type Feature = ();

    fn plan(&mut self, _: &mut (), frame: &mut Frame) -> bool {
        self.gather(frame)
    }

    fn prepare(&mut self, _: &mut (), frame: &mut Frame, info: &PassInfo) {
        self.geometry.prepare(frame, info);
    }

    fn render(&mut self, _: &mut (), frame: &mut Frame, pass: &mut wgpu::RenderPass<'_>, _: &PassInfo) {
        self.geometry.record(pass, frame);
    }
}
