//! Scissor rectangles round objects.

use glam::Vec2;
use stagelight_core::Frame;
use stagelight_scene::Aabb;

/// The height of the picture that widths in pixels are given for. They scale with the real one.
pub const REFERENCE_HEIGHT: f32 = 1080.0;

/// The part of the camera's picture that some boxes cover, from 0 to 1.
#[derive(Clone, Copy, Default)]
pub struct ScreenRect {
    low: Vec2,
    high: Vec2,
}

impl ScreenRect {
    /// Round these boxes of the world.
    pub fn around(frame: &Frame, boxes: impl Iterator<Item = Aabb>) -> Self {
        let (clip_from_relative, eye) = (frame.camera.clip_from_relative(), frame.camera.precise_eye());
        let (mut low, mut high) = (Vec2::ONE, Vec2::ZERO);
        for corner in boxes.flat_map(|bounds| bounds.corners()) {
            let clip = clip_from_relative * (corner.as_dvec3() - eye).as_vec3().extend(1.0);
            if clip.w <= 0.0 {
                return Self { low: Vec2::ZERO, high: Vec2::ONE };
            }
            let uv = Vec2::new(clip.x, -clip.y) / clip.w * 0.5 + 0.5;
            (low, high) = (low.min(uv), high.max(uv));
        }
        Self { low, high }
    }

    /// Its least corner and its greatest, from the top left.
    pub fn corners(&self) -> [Vec2; 2] {
        [self.low, self.high]
    }

    /// Limits draws to it, grown by `margin` of the target's height and two pixels.
    pub fn scissor(&self, pass: &mut wgpu::RenderPass<'_>, target: [u32; 2], margin: f32) {
        let size = glam::UVec2::from(target).as_vec2();
        let margin = margin * size.y + 2.0;
        let low = (self.low * size - margin).clamp(Vec2::ZERO, size - 1.0).as_uvec2();
        let high = (self.high * size + margin).min(size).ceil().as_uvec2().max(low + 1);
        pass.set_scissor_rect(low.x, low.y, high.x - low.x, high.y - low.y);
    }
}
