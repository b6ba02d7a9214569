//! The order in which boxes must be blended, after Newell, Newell and Sancha's painter's algorithm: by distance, but
//! with each box after those that a plane shows to be behind it.

use glam::{Mat3, Mat4, Vec2, Vec3, Vec3A, Vec4};
use stagelight_scene::{Aabb, Scene};

use crate::Viewpoint;

/// Of many boxes, only so many of the deepest are tested against the others. Distance orders small ones well.
const MOST_TESTED: usize = 24;
const MOST_STEPS_BACK: u32 = 16;
/// A box is flat if its least side is no more than this share of its middle one.
const FLAT: f32 = 0.02;

/// A box that may be turned.
#[derive(Clone, Copy)]
pub(super) struct Obb {
    center: Vec3,
    /// From the centre to the middle of three faces.
    half: [Vec3; 3],
}

impl Obb {
    fn normal(&self, axis: usize) -> Vec3 {
        self.half[(axis + 1) % 3].cross(self.half[(axis + 2) % 3])
    }

    fn span(&self, normal: Vec3) -> (f32, f32) {
        (self.center.dot(normal), self.half.iter().map(|half| half.dot(normal).abs()).sum())
    }

    /// Whether the other's centre is in it, and the other is the smaller.
    fn holds(&self, other: &Self) -> bool {
        let size = |obb: &Self| obb.half.iter().map(|half| half.length()).sum::<f32>();
        let spans = |normal: Vec3| ((other.center - self.center).dot(normal).abs(), self.span(normal).1);
        size(other) < size(self) && (0..3).map(|axis| spans(self.normal(axis))).all(|(off, reach)| off <= reach)
    }

    /// If it is flat, its normal, as long as a quarter of its area.
    fn flat_normal(&self) -> Option<Vec3> {
        (0..3).find_map(|axis| {
            let [thin, a, b] = [0, 1, 2].map(|next| self.half[(axis + next) % 3].length());
            (thin <= FLAT * a.min(b)).then(|| self.normal(axis))
        })
    }

    /// The plane of the face that shows most, with the eye on its positive side. `None` if the eye is inside.
    fn front_plane(&self, eye: Vec4) -> Option<Vec4> {
        let planes = (0..3).flat_map(|axis| [self.normal(axis), -self.normal(axis)]).map(|normal| {
            let (middle, reach) = self.span(normal);
            normal.extend(-middle - reach)
        });
        planes.max_by(|a, b| a.dot(eye).total_cmp(&b.dot(eye))).filter(|plane| plane.dot(eye) > 0.0)
    }
}

pub(super) struct Item {
    /// Relative to the eye, as all else here is.
    bounds: [Vec3A; 2],
    /// The scene's object, whose own box may be tighter.
    object: Option<u32>,
    /// Whether it is the far wall of the next item, and so behind whatever their box holds.
    is_inside: bool,
    near: f32,
    far: f32,
    is_placed: bool,
}

pub(super) struct DepthSort {
    origin: Vec3A,
    /// The eye with a w of 1 or, if rays are parallel, the way toward it with a w of 0.
    eye: Vec4,
    clip_from_relative: Mat4,
    items: Vec<Item>,
    /// Keys and items, the farthest first.
    by_distance: Vec<(u64, u32)>,
    deepest: Vec<(u64, u32)>,
    /// Of the items' depths along the view: their sum, and the largest.
    total_depth: f64,
    most_depth: f32,
    tests_left: usize,
    has_insides: bool,
    /// Indices of the items, in the order to draw them.
    pub order: Vec<u32>,
}

impl Default for DepthSort {
    fn default() -> Self {
        let (items, by_distance, deepest, order) = Default::default();
        Self {
            origin: Vec3A::ZERO,
            eye: Vec4::W,
            clip_from_relative: Mat4::IDENTITY,
            items,
            by_distance,
            deepest,
            total_depth: 0.0,
            most_depth: 0.0,
            tests_left: 0,
            has_insides: false,
            order,
        }
    }
}

pub(super) type Rect = [Vec2; 2];

pub(super) fn overlap([low, high]: Rect, [other_low, other_high]: Rect) -> bool {
    low.cmplt(other_high).all() && other_low.cmplt(high).all()
}

/// Sorts as `sort_unstable` would. A long list first has a radix sort by where the high half of each key lies in their
/// range, which leaves few ties.
fn sort_by_key(entries: &mut [(u64, u32)], scratch: &mut Vec<(u64, u32)>) {
    const BITS: u32 = 10;
    const BUCKETS: usize = 1 << BITS;
    if entries.len() < BUCKETS / 4 {
        return entries.sort_unstable();
    }
    let high = |(key, _): &(u64, u32)| (key >> 32) as u32;
    let (least, most) =
        entries.iter().map(high).fold((u32::MAX, 0), |(least, most), key| (least.min(key), most.max(key)));
    let shift = (u32::BITS - (most - least).leading_zeros()).saturating_sub(2 * BITS);
    let rank = |entry: &(u64, u32)| ((high(entry) - least) >> shift) as usize;
    let mut starts = [[0_u32; BUCKETS]; 2];
    for rank in entries.iter().map(rank) {
        starts[0][rank % BUCKETS] += 1;
        starts[1][(rank >> BITS) % BUCKETS] += 1;
    }
    scratch.resize(entries.len(), (0, 0));
    for (starts, digit) in starts.iter_mut().zip([0, BITS]) {
        let mut total = 0;
        for start in starts.iter_mut() {
            total += std::mem::replace(start, total);
        }
        let (from, to) = if digit == 0 { (&entries[..], &mut scratch[..]) } else { (&scratch[..], &mut entries[..]) };
        for entry in from {
            let next = &mut starts[(rank(entry) >> digit) % BUCKETS];
            to[*next as usize] = *entry;
            *next += 1;
        }
    }
    for tied in entries.chunk_by_mut(|a, b| rank(a) == rank(b)).filter(|tied| tied.len() > 1) {
        tied.sort_unstable();
    }
}

impl DepthSort {
    pub fn begin(&mut self, view: &Viewpoint) {
        (self.origin, self.clip_from_relative) = (view.eye().into(), view.clip_from_relative());
        self.eye = if view.is_orthographic() { -view.forward().extend(0.0) } else { Vec4::W };
        (self.has_insides, self.total_depth, self.most_depth) = (false, 0.0, 0.0);
        self.items.clear();
        self.by_distance.clear();
        self.order.clear();
    }

    #[inline]
    pub fn add(&mut self, corners: [Vec3A; 2], object: Option<u32>, is_inside: bool) {
        let bounds = corners.map(|corner| corner - self.origin);
        let (near, far) = self.distances(&bounds);
        // The bits of a float, turned so that they sort as it does and then reversed. Ties go by object, not by culling.
        let key = near.to_bits() ^ if near.is_sign_negative() { 0 } else { u32::MAX >> 1 };
        self.by_distance.push((u64::from(key) << 32 | u64::from(object.unwrap_or(0)), self.items.len() as u32));
        self.has_insides |= is_inside;
        self.total_depth += f64::from(far - near);
        self.most_depth = self.most_depth.max(far - near);
        self.items.push(Item { bounds, object, is_inside, near, far, is_placed: false });
    }

    fn relative(&self, bounds: &Aabb) -> [Vec3A; 2] {
        [Vec3A::from(bounds.min) - self.origin, Vec3A::from(bounds.max) - self.origin]
    }

    #[inline]
    fn distances(&self, &[min, max]: &[Vec3A; 2]) -> (f32, f32) {
        if self.eye.w == 0.0 {
            let back = Vec3A::from_vec4(self.eye);
            let (middle, reach) = (-0.5 * (min + max).dot(back), 0.5 * (max - min).dot(back.abs()));
            return (middle - reach, middle + reach);
        }
        (Vec3A::ZERO.max(min).min(max).length(), max.max(-min).length())
    }

    /// By distance alone, which is enough to spare hidden pixels their shading.
    pub fn sort_nearest_first(&mut self) {
        for (key, _) in &mut self.by_distance {
            *key ^= u64::MAX << 32;
        }
        sort_by_key(&mut self.by_distance, &mut self.deepest);
        self.order.extend(self.by_distance.iter().map(|(_, item)| item));
    }

    pub fn sort(&mut self, scene: &Scene) {
        sort_by_key(&mut self.by_distance, &mut self.deepest);
        let depth = |(_, item): &(u64, u32)| self.items[*item as usize].far - self.items[*item as usize].near;
        let count = self.items.len();
        let least = if count > MOST_TESTED { (3.0 * self.total_depth / count as f64) as f32 } else { -1.0 };
        self.deepest.clear();
        if self.most_depth > least {
            self.deepest.extend(self.by_distance.iter().filter(|entry| depth(entry) > least));
        }
        if self.deepest.len() > MOST_TESTED {
            self.deepest.select_nth_unstable_by(MOST_TESTED, |a, b| depth(b).total_cmp(&depth(a)));
            self.deepest.truncate(MOST_TESTED);
            self.deepest.sort_unstable();
        }
        if self.deepest.is_empty() && !self.has_insides {
            return self.order.extend(self.by_distance.iter().map(|(_, item)| item));
        }
        self.tests_left = 8 * count + 4096;
        for at in 0..count {
            self.place(scene, self.by_distance[at].1, 0);
        }
    }

    /// Appends an item, after all that it hides. One that is brought forward, `steps_back` times over, must also bring
    /// what distance would have put before it.
    fn place(&mut self, scene: &Scene, item: u32, steps_back: u32) {
        if std::mem::replace(&mut self.items[item as usize].is_placed, true) {
            return;
        }
        if item > 0 && self.items[item as usize - 1].is_inside {
            self.place(scene, item - 1, steps_back);
        }
        let count = match steps_back {
            0 => self.deepest.len(),
            1..MOST_STEPS_BACK if self.tests_left >= self.items.len() => self.items.len(),
            _ => 0,
        };
        self.tests_left -= if steps_back == 0 { 0 } else { count };
        for at in 0..count {
            let (_, other) = if steps_back == 0 { self.deepest[at] } else { self.by_distance[at] };
            if !self.items[other as usize].is_placed && self.hides(scene, item, other) {
                self.place(scene, other, steps_back + 1);
            }
        }
        self.order.push(item);
    }

    fn hides(&self, scene: &Scene, item: u32, other: u32) -> bool {
        let (own, others) = (&self.items[item as usize], &self.items[other as usize]);
        if others.far < own.near || !overlap(self.rect(item), self.rect(other)) {
            return false;
        }
        let (front, back) = (self.obb(scene, item), self.obb(scene, other));
        let side = |normal: Vec3, at: f32| normal.extend(-at).dot(self.eye);
        let mut separated = false;
        for normal in (0..3).flat_map(|axis| [front.normal(axis), back.normal(axis)]) {
            let ((own_middle, own_reach), (middle, reach)) = (front.span(normal), back.span(normal));
            let gap = own_middle - middle;
            // Boxes that touch, as a pane does the water that it stands on, count as apart.
            if gap.abs() > (own_reach + reach) * 0.999 {
                if side(normal, middle + reach * gap.signum()) * gap <= 0.0 {
                    return false;
                }
                separated = true;
            }
        }
        if separated {
            return true;
        }
        // What a two-sided mesh holds comes between its far wall and its near one.
        if front.flat_normal().is_none() && front.holds(&back) {
            return !own.is_inside;
        }
        if back.flat_normal().is_none() && back.holds(&front) {
            return others.is_inside;
        }
        if own.object.is_some() && own.object == others.object {
            return false;
        }
        // They cross. The larger flat one divides space, and the other goes by its centre.
        let area = |obb: &Obb| obb.flat_normal().map_or(0.0, Vec3::length);
        let (divider, rest, is_own) =
            if area(&front) > area(&back) { (front, back, true) } else { (back, front, false) };
        let beyond = divider.flat_normal().map_or(0.0, |normal| {
            -side(normal, divider.center.dot(normal)) * (rest.center - divider.center).dot(normal)
        });
        if beyond == 0.0 { others.near > own.near } else { (beyond > 0.0) == is_own }
    }

    fn obb(&self, scene: &Scene, item: u32) -> Obb {
        let Item { bounds: [min, max], object, .. } = self.items[item as usize];
        let bounds = Aabb::new(min.into(), max.into());
        let turned = object.and_then(|object| {
            let info = Some(scene.object_info(object)).filter(|info| !info.skinned && !info.morphed)?;
            let (local, rows) =
                (scene.mesh_bounds(info.mesh).ok()?, scene.object_rows()[object as usize].world_from_mesh);
            let turn = Mat3::from_cols(rows[0].truncate(), rows[1].truncate(), rows[2].truncate()).transpose();
            Some(turn * Mat3::from_diagonal(local.half_extents()))
        });
        let axes = turned.unwrap_or(Mat3::from_diagonal(bounds.half_extents()));
        Obb { center: bounds.center(), half: [axes.x_axis, axes.y_axis, axes.z_axis] }
    }

    /// What an item may cover of clip space.
    pub fn rect(&self, item: u32) -> Rect {
        self.project(&self.items[item as usize].bounds)
    }

    pub fn rect_of(&self, bounds: &Aabb) -> Rect {
        self.project(&self.relative(bounds))
    }

    fn project(&self, &[min, max]: &[Vec3A; 2]) -> Rect {
        let mut rect = [Vec2::INFINITY, Vec2::NEG_INFINITY];
        for corner in Aabb::new(min.into(), max.into()).corners() {
            let clip = self.clip_from_relative * corner.extend(1.0);
            if clip.w <= 0.0 {
                return [Vec2::NEG_ONE, Vec2::ONE];
            }
            let point = Vec2::new(clip.x, clip.y) / clip.w;
            rect = [rect[0].min(point), rect[1].max(point)];
        }
        rect
    }

    /// The places in the order, and the front planes in the world, of the items that may hide a part of this box.
    pub fn dividers<'a>(&'a self, scene: &'a Scene, bounds: &Aabb) -> impl Iterator<Item = (u32, Vec4)> + 'a {
        let (rect, (_, far)) = (self.rect_of(bounds), self.distances(&self.relative(bounds)));
        let nearer = (0..).zip(&self.order).filter(move |(_, item)| self.items[**item as usize].near < far);
        nearer.filter(move |(_, item)| overlap(self.rect(**item), rect)).filter_map(move |(place, item)| {
            let plane = self.obb(scene, *item).front_plane(self.eye)?;
            Some((place, plane.with_w(plane.w - plane.truncate().dot(self.origin.into()))))
        })
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_radix_sort_agrees_with_the_plain_one() {
        for spread in [1, 300, 1 << 24, 1 << 32] {
            let key = |index: u32| stagelight_assets::fingerprint(index);
            let mut entries: Vec<_> = (0..3000).map(|it| ((key(it) % spread) << 32 | (key(it + 1) % 7), it)).collect();
            let mut plain = entries.clone();
            plain.sort_unstable();
            super::sort_by_key(&mut entries, &mut Vec::new());
            assert_eq!(entries, plain);
        }
    }
}
