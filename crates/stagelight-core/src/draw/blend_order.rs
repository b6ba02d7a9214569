//! One order for the blended draws of several passes.

use std::ops::Range;

use glam::{Vec2, Vec3, Vec3A, Vec4};
use stagelight_scene::{Aabb, Scene};

use super::depth_sort::{DepthSort, Rect};
use crate::Viewpoint;

/// The back-to-front order of what [sorted](crate::PassDesc::sorted) passes draw.
///
/// A pass with a few large things [adds](Self::add) a box for each. Its runs then count through its
/// [`own`](Self::own) boxes in their order. A pass with many small things, such as particles, asks which
/// [`dividers`](Self::dividers) they lie behind, and [inserts](Self::insert) runs that it numbers as it likes.
#[derive(Default)]
pub struct BlendOrder {
    sort: DepthSort,
    /// By box.
    owners: Vec<Owner>,
    runs: Vec<Run>,
    /// The pass that is being asked.
    pub(crate) pass: usize,
    pub(crate) stops: Vec<Stop>,
}

/// One of the group's places in the graph.
#[derive(Clone, Copy)]
pub(crate) struct Stop {
    pub pass: usize,
    /// Whether `frame_color` is brought up to date just before it.
    pub after_copy: bool,
    pub has_work: bool,
}

#[derive(Clone, Copy)]
struct Owner {
    pass: usize,
    /// Among the boxes of that pass.
    number: u32,
    reads_color: bool,
}

struct Run {
    /// Twice its place, and one more for a box, which follows what is inserted there. Then its turn in being listed.
    key: (u32, u32),
    pass: usize,
    range: Range<u32>,
    rect: Rect,
    reads_color: bool,
}

/// A box of a [`BlendOrder`] that may hide something.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Divider {
    /// Where to [insert](BlendOrder::insert) what it hides.
    pub place: u32,
    plane: Vec4,
}

impl Divider {
    /// Whether a point of the world lies behind it.
    pub fn hides(&self, point: Vec3) -> bool {
        self.plane.dot(point.extend(1.0)) < 0.0
    }
}

impl BlendOrder {
    /// In `Pass::sort`: adds a box of the world. A pass's boxes are numbered from 0 as it adds them.
    pub fn add(&mut self, bounds: &Aabb) {
        self.add_object([bounds.min.into(), bounds.max.into()], None, false, false);
    }

    /// As [`add`](Self::add), for one of the scene's objects, whose box may be turned.
    pub fn add_scene_object(&mut self, scene: &Scene, object: u32) {
        self.add_object(scene.object_corners(object), Some(object), false, false);
    }

    #[inline]
    pub(crate) fn add_object(&mut self, corners: [Vec3A; 2], object: Option<u32>, is_inside: bool, reads_color: bool) {
        let number = self.owners.last().filter(|last| last.pass == self.pass).map_or(0, |last| last.number + 1);
        self.owners.push(Owner { pass: self.pass, number, reads_color });
        self.sort.add(corners, object, is_inside);
    }

    /// In `Pass::arrange`: the numbers of the pass's boxes, in the order that they are drawn.
    pub fn own(&self) -> impl Iterator<Item = u32> {
        let sorted = self.sort.order.iter().map(|item| self.owners[*item as usize]);
        sorted.filter(|owner| owner.pass == self.pass).map(|owner| owner.number)
    }

    /// In `Pass::arrange`: the place after every box.
    pub fn end(&self) -> u32 {
        self.sort.order.len() as u32
    }

    /// In `Pass::arrange`: the boxes that may hide a part of this one, in the order that they are drawn.
    pub fn dividers<'a>(&'a self, scene: &'a Scene, bounds: &Aabb) -> impl Iterator<Item = Divider> + 'a {
        self.sort.dividers(scene, bounds).map(|(place, plane)| Divider { place, plane })
    }

    /// In `Pass::arrange`: has `run`, which lies within `bounds`, recorded at a place.
    pub fn insert(&mut self, place: u32, run: Range<u32>, bounds: &Aabb) {
        let (key, rect) = ((place * 2, self.runs.len() as u32), self.sort.rect_of(bounds));
        self.runs.push(Run { key, pass: self.pass, range: run, rect, reads_color: false });
    }

    pub(crate) fn begin(&mut self, view: &Viewpoint) {
        self.sort.begin(view);
        self.owners.clear();
        self.runs.clear();
        self.stops.clear();
    }

    pub(crate) fn sort(&mut self, scene: &Scene) {
        self.sort.sort(scene);
    }

    /// Calls `record` with the stop, the pass and the range of each run, in order. True if any reads `frame_color`.
    pub(crate) fn deal(&mut self, record: impl FnMut(usize, usize, Range<u32>)) -> bool {
        let refracts = self.owners.iter().any(|owner| owner.reads_color);
        let has_inserts = !self.runs.is_empty();
        let has_one_pass = self.owners.first().map(|first| first.pass) == self.owners.last().map(|last| last.pass);
        let is_one_run = has_one_pass && !has_inserts && !refracts;
        if let Some(&Owner { pass, .. }) = self.owners.first().filter(|_| is_one_run) {
            let range = 0..self.owners.len() as u32;
            self.runs.push(Run { key: (1, 0), pass, range, rect: Rect::default(), reads_color: false });
        }
        for stop in self.stops.iter().filter(|_| !is_one_run) {
            let sorted = (0..).zip(&self.sort.order).filter(|(_, item)| self.owners[**item as usize].pass == stop.pass);
            for (turn, (place, item)) in (0..).zip(sorted) {
                let rect = if refracts { self.sort.rect(*item) } else { Rect::default() };
                let reads_color = self.owners[*item as usize].reads_color;
                self.runs.push(Run {
                    key: (place * 2 + 1, 0),
                    pass: stop.pass,
                    range: turn..turn + 1,
                    rect,
                    reads_color,
                });
            }
        }
        if has_inserts || !has_one_pass {
            self.runs.sort_unstable_by_key(|run| run.key);
        }
        // Where there are more layers than copies, the farthest share one.
        let excess = if refracts { self.walk(0, |_, _, _| {}) } else { 0 };
        self.walk(excess, record);
        refracts
    }

    /// Does without the first `skipped` copies that it needs, and returns how many it found no stop for.
    fn walk(&self, mut skipped: u32, mut record: impl FnMut(usize, usize, Range<u32>)) -> u32 {
        let (mut at, mut drawn, mut lacking) = (0, Coverage::default(), 0);
        for run in &self.runs {
            while self.stops[at].pass < run.pass {
                at += 1;
                if self.stops[at].after_copy {
                    drawn = Coverage::default();
                }
            }
            if run.reads_color && drawn.meets(run.rect) {
                drawn = Coverage::default();
                match self.stops[at + 1..].iter().position(|stop| stop.after_copy) {
                    _ if skipped > 0 => skipped -= 1,
                    Some(further) => at += 1 + further,
                    None => lacking += 1,
                }
            }
            drawn.add(run.rect);
            record(self.stops[at].pass, run.pass, run.range.clone());
        }
        lacking
    }
}

/// What has been drawn since the last copy of the picture, as a bit for each of 64 by 64 cells.
struct Coverage([u64; 64]);

impl Default for Coverage {
    fn default() -> Self {
        Self([0; 64])
    }
}

impl Coverage {
    fn cells(rect: Rect) -> (Range<usize>, u64) {
        let [low, high] = rect.map(|corner| ((corner + 1.0) * 32.0).clamp(Vec2::ZERO, Vec2::splat(63.0)).as_uvec2());
        (low.y as usize..high.y.max(low.y) as usize + 1, (u64::MAX << low.x) & (u64::MAX >> (63 - high.x)))
    }

    fn meets(&self, rect: Rect) -> bool {
        let (rows, columns) = Self::cells(rect);
        self.0[rows].iter().any(|row| row & columns != 0)
    }

    fn add(&mut self, rect: Rect) {
        let (rows, columns) = Self::cells(rect);
        for row in &mut self.0[rows] {
            *row |= columns;
        }
    }
}
