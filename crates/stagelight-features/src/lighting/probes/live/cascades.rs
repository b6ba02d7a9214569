//! Where live probes lie: nested boxes round each camera, each three times as coarse as the one inside it.

use glam::{IVec3, UVec3, Vec3};
use stagelight_scene::Aabb;

use crate::lighting::probes::grid::Lattice;
use crate::lighting::probes::volume::Window;

const COUNTS: UVec3 = UVec3::new(32, 24, 32);
const RATIO: f32 = 3.0;
/// The last spans 11 km at life size.
const MOST_CASCADES: usize = 7;
/// Metres between the finest probes, at life size.
const FINEST: f32 = 0.5;
/// A smaller world has at least so many cells along its longest side.
const FEWEST_CELLS: f32 = 12.0;
/// Cells by which a cascade may lag behind its camera, and over which it fades out.
const LAG: i32 = 2;
const FADE: f32 = 2.5;

/// The lattices for a world, finest first. The last holds all of it, if any can.
pub(super) fn lattices(world: &Aabb, scale: f32) -> impl Iterator<Item = Lattice> + use<> {
    let size = world.max - world.min;
    let finest = (FINEST * scale).min((size.max_element() / FEWEST_CELLS).log2().floor().exp2());
    let coarser = move |spacing: &f32| (size / *spacing + 4.0).cmpgt(COUNTS.as_vec3()).any().then_some(spacing * RATIO);
    let spacings = std::iter::successors(Some(finest).filter(|it| !world.is_empty() && it.is_normal()), coarser);
    // Half a cell off the whole numbers, which is where floors and walls tend to be.
    spacings.take(MOST_CASCADES).map(|spacing| Lattice { origin: Vec3::splat(spacing / 2.0), spacing, counts: COUNTS })
}

/// The corners round the world, with room for whatever walks on its highest floor.
pub(super) fn limits(lattice: &Lattice, world: &Aabb) -> Window {
    let [low, high] = [lattice.cells(world.min).floor(), lattice.cells(world.max).floor() + 1.0 + Vec3::Y];
    let [low, high] = [low, high].map(|corner| corner.clamp(Vec3::splat(-1e9), Vec3::splat(1e9)).as_ivec3());
    Window { low, high }
}

/// In cells: the middle of the window for a camera, which keeps within the limits.
fn middle(lattice: &Lattice, limits: &Window, eye: Vec3) -> Vec3 {
    let (low, high) = (limits.low.as_vec3(), limits.high.as_vec3());
    let half = ((COUNTS.as_vec3() - 1.0) / 2.0).min((high - low) / 2.0);
    lattice.cells(eye).max(low + half).min(high - half)
}

pub(super) fn window(lattice: &Lattice, limits: &Window, eye: Vec3) -> Window {
    let low = (middle(lattice, limits, eye) - (COUNTS.as_vec3() - 1.0) / 2.0).round().as_ivec3().max(limits.low);
    Window { low, high: low + COUNTS.as_ivec3() - 1 }.intersection(limits)
}

/// Whether a window serves for one that is wanted.
pub(super) fn is_near(window: &Window, wanted: &Window, limits: &Window) -> bool {
    let lags = |own: IVec3, wanted: IVec3, limit: IVec3| {
        (own - wanted).abs().cmpge(IVec3::splat(LAG)) | (wanted.cmpeq(limit) & own.cmpne(limit))
    };
    !(lags(window.low, wanted.low, limits.low) | lags(window.high, wanted.high, limits.high)).any()
}

/// In cells: the box outside which a cascade fades. It follows the camera smoothly, while the window moves in steps.
pub(super) fn unfaded(lattice: &Lattice, limits: &Window, shown: &Window, eye: Vec3) -> [Vec3; 2] {
    let (middle, half) = (middle(lattice, limits, eye), (COUNTS.as_vec3() - 1.0) / 2.0);
    let side = |sign: f32, shown: IVec3, limit: IVec3| {
        let (shown, limit, edge) = (shown.as_vec3() * sign, limit.as_vec3() * sign, middle * sign + half);
        // At the world's edge there is nothing to fade into.
        let margin = |edge: Vec3, most: f32| (limit - edge).clamp(Vec3::ZERO, Vec3::splat(most));
        (edge - margin(edge, FADE + LAG as f32)).min(shown - margin(shown, FADE)) * sign
    };
    [side(-1.0, shown.low, limits.low), side(1.0, shown.high, limits.high)]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_room_takes_one_cascade_and_ten_times_a_world_two_more() {
        let count =
            |half: f32| lattices(&Aabb::new(Vec3::new(-half, 0.0, -half), Vec3::new(half, 3.0, half)), 1.0).count();
        assert_eq!([3.0, 50.0, 500.0, 1e6].map(count), [1, 3, 5, MOST_CASCADES]);
        assert_eq!(lattices(&Aabb::EMPTY, 1.0).count(), 0);
    }

    #[test]
    fn a_cascade_has_faded_before_its_window_ends() {
        let world = Aabb::new(Vec3::splat(-100.0), Vec3::splat(100.0));
        let lattice = lattices(&world, 1.0).next().unwrap();
        let limits = limits(&lattice, &world);
        let shown = window(&lattice, &limits, Vec3::ZERO);
        let sides = |x: f32| unfaded(&lattice, &limits, &shown, Vec3::X * x).map(|side| side.x);
        assert_eq!(sides(0.25), [-11.0, 11.0]);
        assert_eq!(sides(0.5), [-10.5, 11.5]);
        assert_eq!(sides(50.0)[1], shown.high.x as f32 - FADE);
    }
}
