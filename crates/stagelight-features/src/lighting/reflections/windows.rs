//! The parts of the picture that mirrors cover, as a few rectangles in the camera's clip space.

use glam::{Mat4, Vec2, Vec4, Vec4Swizzles};
use smallvec::SmallVec;
use stagelight_scene::Aabb;

/// As many as a view's `extra` holds.
pub(super) const MOST_WINDOWS: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Window {
    pub low: Vec2,
    pub high: Vec2,
}

impl Window {
    const EMPTY: Self = Self { low: Vec2::ONE, high: Vec2::NEG_ONE };

    /// Round the part of a box that is in front of the camera.
    pub fn around(bounds: &Aabb, clip_from_box: Mat4, nearest: f32) -> Self {
        let corners = bounds.corners().map(|corner| clip_from_box * corner.extend(1.0));
        let ahead = || corners.iter().filter(|corner| corner.w >= nearest);
        let behind = || corners.iter().filter(|corner| corner.w < nearest);
        let crossings =
            ahead().flat_map(|a| behind().map(move |b| a.lerp(*b, (a.w - nearest) / (a.w - b.w)).with_w(nearest)));
        let points = ahead().copied().chain(crossings);
        let points = points.map(|point| (point.xy() / point.w).clamp(Vec2::NEG_ONE, Vec2::ONE));
        points.fold(Self::EMPTY, |all, point| all.union(Self { low: point, high: point }))
    }

    pub fn area(self) -> f32 {
        (self.high - self.low).max(Vec2::ZERO).element_product()
    }

    pub fn grown(self, margin: Vec2) -> Self {
        Self { low: self.low - margin, high: self.high + margin }
    }

    fn union(self, other: Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high) }
    }
}

pub(super) struct Windows(SmallVec<[Window; MOST_WINDOWS]>);

impl Windows {
    /// Past `most`, each joins the one that it enlarges least.
    pub fn gather(mut windows: impl Iterator<Item = Window>, most: usize) -> Self {
        let mut all: SmallVec<[Window; MOST_WINDOWS]> = windows.by_ref().take(most).collect();
        for window in windows {
            let growth = |kept: &Window| kept.union(window).area() - kept.area();
            if let Some(nearest) = all.iter_mut().min_by(|a, b| growth(a).total_cmp(&growth(b))) {
                *nearest = nearest.union(window);
            }
        }
        Self(all)
    }

    pub fn each(&self) -> impl Iterator<Item = Window> {
        self.0.iter().copied()
    }

    /// The rectangle round them all.
    pub fn whole(&self) -> Window {
        self.each().reduce(Window::union).unwrap_or(Window::EMPTY)
    }

    /// As `stagelight::reflection_windows` reads them. Those not in use have no area.
    pub fn packed(&self) -> [Vec4; MOST_WINDOWS] {
        let corners = |window: Window| (window.low, window.high).into();
        std::array::from_fn(|at| self.each().nth(at).map_or(Vec4::ZERO, corners))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_too_many_joins_its_nearest() {
        let strip = |from: f32, to: f32| Window { low: Vec2::new(from, 0.0), high: Vec2::new(to, 0.5) };
        let strips = [strip(-1.0, -0.75), strip(0.5, 0.75), strip(0.0, 0.25)];
        let windows = Windows::gather(strips.into_iter(), 2);
        assert_eq!(windows.each().collect::<Vec<_>>(), [strips[0], strip(0.0, 0.75)]);
        assert_eq!((windows.whole(), windows.packed()[2]), (strip(-1.0, 0.75), Vec4::ZERO));
    }
}
