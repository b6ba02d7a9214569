//! How large each light's faces are. It depends on nothing but this frame's points of view and the lights in them.

use stagelight_core::Frame;

use super::atlas::{Atlas, UNITS, units};
use crate::common::local_lights::LocalLight;

/// A face's texels for each pixel that the light's range spans.
const DETAIL: f32 = 0.65;
/// Pixels. A smaller picture gets the shadows of one this tall, since coarser ones could leak.
const LEAST_HEIGHT: u32 = 512;
/// The rest of the atlas is left free, so that blocks can come and go without moving the others.
const BUDGET: usize = UNITS / 4 * 3;

#[derive(Clone, Copy)]
pub(super) struct SizeRequest {
    /// An index into the view's lights.
    pub light: usize,
    /// Halvings from the whole atlas; not yet a whole number.
    pub halvings: f32,
    pub level: usize,
}

impl SizeRequest {
    pub fn new(light: usize, source: &LocalLight, frame: &Frame, atlas: &Atlas) -> Self {
        let camera = &frame.camera;
        let focal = camera.clip_from_view.y_axis.y.abs() * frame.size()[1].max(LEAST_HEIGHT) as f32 / 2.0;
        let eyes =
            frame.side_views().iter().chain([camera]).map(|view| view.precise_eye().distance(source.position) as f32);
        let distance = match camera.is_orthographic() {
            true => 0.5,
            false => eyes.fold(f32::INFINITY, f32::min) + source.range / 2.0,
        };
        let narrowness = if source.cosine > 0.0 { (source.cosine.powi(-2) - 1.0).sqrt().clamp(0.25, 1.0) } else { 1.0 };
        let texels = match source.is_directional() || source.horde3d_bias.is_some() {
            true => atlas.face as f32,
            false => DETAIL * focal * narrowness * source.range / distance,
        };
        Self { light, halvings: (atlas.face as f32 / texels).log2().clamp(-2.0, 16.0), level: 0 }
    }
}

/// Gives each request a level, lowering all alike until they fit. Only if the smallest do not fit are the last dropped.
pub(super) fn fit(requests: &mut Vec<SizeRequest>, atlas: &Atlas) {
    let deepest = atlas.deepest_level();
    let most = UNITS / units(deepest);
    if requests.len() > most {
        requests.select_nth_unstable_by(most, |a, b| a.halvings.total_cmp(&b.halvings).then(a.light.cmp(&b.light)));
        requests.truncate(most);
    }
    let budget = BUDGET.max(requests.len() * units(deepest));
    for step in 0_u8.. {
        let bias = 0.5 + f32::from(step) / 4.0;
        for request in requests.iter_mut() {
            request.level = ((request.halvings + bias) as usize).clamp(1, deepest);
        }
        if requests.iter().map(|request| units(request.level)).sum::<usize>() <= budget {
            return;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn resolution_drops_before_any_shadow_does() {
        let atlas = Atlas::new(1664);
        for (count, level) in [(3, 1), (4, 2), (1024, 6), (UNITS, 7), (UNITS + 5, 7)] {
            let mut requests = (0..count).map(|light| SizeRequest { light, halvings: 0.0, level: 0 }).collect();
            fit(&mut requests, &atlas);
            assert_eq!(requests.len(), count.min(UNITS));
            assert!(requests.iter().all(|request| request.level == level), "{count}");
        }
    }
}
