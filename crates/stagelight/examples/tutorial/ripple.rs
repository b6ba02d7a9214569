//! A ring of light that runs over every surface.

use stagelight::extend::{Feature, Frame, Hook, Registry, SharedId};
use stagelight::glam::{Vec3, Vec4};

#[derive(Default)]
pub struct Ripple {
    /// The ring's centre, and its radius, which is 0 until it first starts.
    ring: Vec4,
    shared: SharedId,
}

impl Ripple {
    pub fn start(&mut self, centre: Vec3) {
        self.ring = centre.extend(0.01);
    }
}

impl Feature for Ripple {
    fn register(&mut self, registry: &mut Registry<'_>) {
        self.shared = registry.shared("ripple_ring");
        registry.file("ripple.wesl", include_bytes!("ripple.wesl").as_slice());
        registry.hook(Hook::Color, 0, "true", "package::ripple::glow");
    }

    fn begin_frame(&mut self, frame: &mut Frame) {
        if self.ring.w > 0.0 {
            self.ring.w += 6.0 * frame.delta_time();
        }
        frame.write_uniform(self.shared, &self.ring);
    }
}
