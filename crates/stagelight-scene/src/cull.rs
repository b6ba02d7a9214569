//! Finding the objects in a volume.

use glam::{Vec3, Vec4};

use crate::geometry::Extent;
use crate::index::{Block, CASTS, ONE_LEVEL, SHOWN, Store};
use crate::lod::LodView;
use crate::{ALL_LAYERS, Aabb, Frustum, Scene};

/// An object that a query found.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, bytemuck::Pod, bytemuck::Zeroable)]
pub struct Visible {
    /// Its index, as [`Scene::object_info`] and the shaders of `stagelight::object` take it.
    pub object: u32,
    /// An index into [`Scene::batches`], for the level of detail that was chosen.
    pub batch: u32,
}

/// Which objects a query wants, by whether they move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Motion {
    /// Both kinds.
    #[default]
    All,
    /// Those that have stayed as their first update found them.
    StaticOnly,
    /// The others.
    MovingOnly,
}

/// What to look for. The default finds every visible object, at its finest level.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CullQuery {
    /// An object's box must reach inside each of these.
    pub planes: Frustum,
    /// A centre and radius that the box must also touch.
    pub sphere: Option<(Vec3, f32)>,
    /// An object must be on one of these layers.
    pub layers: u32,
    /// Whether it must cast shadows.
    pub casters_only: bool,
    /// Whether it must be static or moving.
    pub motion: Motion,
    /// The viewer for whom levels of detail are chosen.
    pub lod: Option<LodView>,
    /// Makes every literal end with `..`, so that a new field breaks none.
    #[doc(hidden)]
    pub non_exhaustive: (),
}

impl Default for CullQuery {
    fn default() -> Self {
        Self::new(Frustum::default())
    }
}

impl CullQuery {
    /// Every visible object in a frustum.
    pub fn new(planes: Frustum) -> Self {
        Self {
            planes,
            sphere: None,
            layers: ALL_LAYERS,
            casters_only: false,
            motion: Motion::All,
            lod: None,
            non_exhaustive: (),
        }
    }

    /// Every visible object that touches a sphere.
    pub fn sphere(center: Vec3, radius: f32) -> Self {
        Self { sphere: Some((center, radius)), ..Self::default() }
    }
}

/// One of a block's sides. As an enum, it needs no bounds check.
#[derive(Clone, Copy, Default)]
#[repr(usize)]
enum Side {
    #[default]
    LowX,
    LowY,
    LowZ,
    HighX,
    HighY,
    HighZ,
}

/// A plane in every lane.
#[derive(Clone, Copy, Default)]
struct WidePlane {
    terms: [Vec4; 4],
    /// By axis: which of a block's sides lies farthest along the normal, and which nearest.
    far: [Side; 3],
    near: [Side; 3],
}

impl WidePlane {
    fn new(plane: Vec4) -> Self {
        const SIDES: [[Side; 2]; 3] = [[Side::LowX, Side::HighX], [Side::LowY, Side::HighY], [Side::LowZ, Side::HighZ]];
        let side = |high: bool| [0, 1, 2].map(|axis| SIDES[axis][usize::from((plane[axis] >= 0.0) == high)]);
        Self { terms: plane.to_array().map(Vec4::splat), far: side(true), near: side(false) }
    }

    /// One bit for each lane whose chosen corner is inside.
    #[inline]
    fn holds(&self, block: &Block, corner: &[Side; 3]) -> u32 {
        let term = |axis: usize| block.sides[corner[axis] as usize] * self.terms[axis];
        (term(0) + term(1) + term(2) + self.terms[3]).cmpge(Vec4::ZERO).bitmask()
    }
}

/// In a set of tests, the sphere's bit. The planes have those below it.
const SPHERE: u32 = 1 << Frustum::MAX_PLANES;

fn bits(mut set: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(bit)
    })
}

/// One query's way through the index. `FILTERED` says whether `keep` can ever refuse a box.
struct Walk<'a, F, const FILTERED: bool> {
    scene: &'a Scene,
    query: &'a CullQuery,
    planes: [WidePlane; Frustum::MAX_PLANES],
    /// The bits that a key must have.
    needed: u64,
    keep: F,
    out: &'a mut Vec<Visible>,
}

impl<'a, F: FnMut(&Aabb) -> bool, const FILTERED: bool> Walk<'a, F, FILTERED> {
    fn run(scene: &'a Scene, query: &'a CullQuery, keep: F, out: &'a mut Vec<Visible>) {
        out.clear();
        let mut planes = [WidePlane::default(); Frustum::MAX_PLANES];
        for (wide, &plane) in planes.iter_mut().zip(query.planes.planes()) {
            *wide = WidePlane::new(plane);
        }
        let tests = ((1 << query.planes.planes().len()) - 1) | if query.sphere.is_some() { SPHERE } else { 0 };
        let needed = if query.casters_only { SHOWN | CASTS } else { SHOWN };
        let mut walk = Self { scene, query, planes, needed, keep, out };
        for (moving, stores) in [(false, scene.index.still()), (true, scene.index.moving())] {
            if query.motion == if moving { Motion::StaticOnly } else { Motion::MovingOnly } {
                continue;
            }
            for store in stores {
                match store.levels.len() - 1 {
                    0 => walk.visit_list(store, tests, scene.index.mover_bounds().filter(|_| moving)),
                    top => walk.visit_branches(store, top, 0, tests),
                }
            }
            let unbounded = scene.index.unbounded(moving);
            for (&key, &visible) in unbounded.levels[0].iter().flat_map(|block| &block.any).zip(&unbounded.visibles) {
                if walk.wants(key) {
                    walk.take(key, visible);
                }
            }
        }
    }

    #[inline]
    fn take(&mut self, key: u64, visible: Visible) {
        if key & ONE_LEVEL != 0 {
            self.out.push(visible);
        } else if let Some(batch) = self.scene.lod_batch(visible.object, self.query.lod.as_ref()) {
            self.out.push(Visible { batch, ..visible });
        }
    }

    #[inline]
    fn wants(&self, key: u64) -> bool {
        key as u32 & self.query.layers != 0 && key & self.needed == self.needed
    }

    /// The lanes that touch the sphere, and those wholly inside it.
    #[inline]
    fn test_sphere(&self, block: &Block) -> (u32, u32) {
        let (center, radius) = self.query.sphere.unwrap_or_default();
        let (mut nearest, mut farthest) = (Vec4::ZERO, Vec4::ZERO);
        for axis in 0..3 {
            let (below, above) = (block.sides[axis] - center[axis], center[axis] - block.sides[axis + 3]);
            let (gap, reach) = (below.max(above).max(Vec4::ZERO), below.min(above));
            (nearest, farthest) = (nearest + gap * gap, farthest + reach * reach);
        }
        let limit = Vec4::splat(radius * radius);
        (nearest.cmple(limit).bitmask(), farthest.cmple(limit).bitmask())
    }

    #[inline]
    fn visit(&mut self, store: &Store, level: usize, position: usize, tests: u32) {
        if level == 0 {
            self.visit_entries(store, position, tests)
        } else {
            self.visit_branches(store, level, position, tests)
        }
    }

    /// `bounds` is round the whole list.
    fn visit_list(&mut self, store: &Store, tests: u32, bounds: Option<Extent>) {
        let whole = bounds.map(Block::around);
        let (mut cutting, mut count) = ([0; Frustum::MAX_PLANES], 0);
        for (index, plane) in self.planes[..self.query.planes.planes().len()].iter().enumerate() {
            cutting[count] = index;
            count += usize::from(whole.is_none_or(|whole| plane.holds(&whole, &plane.near) == 0));
        }
        let (pairs, odd) = cutting[..count].as_chunks::<2>();
        for (position, block) in store.levels[0].iter().enumerate() {
            let inside = |index: usize| {
                let plane = &self.planes[index % Frustum::MAX_PLANES];
                plane.holds(block, &plane.far)
            };
            let mut lanes = if tests & SPHERE == 0 { 0b1111 } else { self.test_sphere(block).0 };
            // Most of a long list is outside, and a few planes show that.
            for &[first, second] in pairs {
                if lanes == 0 {
                    break;
                }
                lanes &= inside(first) & inside(second);
            }
            if let ([last], 1..) = (odd, lanes) {
                lanes &= inside(*last);
            }
            self.take_lanes(store, position, lanes);
        }
    }

    #[inline]
    fn visit_entries(&mut self, store: &Store, position: usize, tests: u32) {
        let block = &store.levels[0][position];
        let mut lanes = if tests & SPHERE == 0 { 0b1111 } else { self.test_sphere(block).0 };
        for plane in bits(tests & !SPHERE).map(|plane| &self.planes[plane]) {
            lanes &= plane.holds(block, &plane.far);
        }
        self.take_lanes(store, position, lanes);
    }

    #[inline(always)]
    fn take_lanes(&mut self, store: &Store, position: usize, lanes: u32) {
        let block = &store.levels[0][position];
        if !FILTERED && lanes == 0b1111 {
            let all = block.any.iter().fold(!0, |all, key| all & key);
            if self.wants(all) && all & ONE_LEVEL != 0 {
                return self.out.extend_from_slice(&store.visibles[position * 4..][..4]);
            }
        }
        for lane in bits(lanes) {
            let key = block.any[lane];
            if !self.wants(key) || (FILTERED && !(self.keep)(&block.bounds(lane).into())) {
                continue;
            }
            self.take(key, store.visibles[position * 4 + lane]);
        }
    }

    fn visit_branches(&mut self, store: &Store, level: usize, position: usize, tests: u32) {
        let block = &store.levels[level][position];
        // A test that a branch passes wholly is not made again below it.
        let (mut lanes, mut remaining) = (0b1111, [tests; 4]);
        let mut record = |test: usize, (touching, inside): (u32, u32)| {
            lanes &= touching;
            for (lane, tests) in remaining.iter_mut().enumerate() {
                *tests &= !((inside >> lane & 1) << test);
            }
        };
        if tests & SPHERE != 0 {
            record(Frustum::MAX_PLANES, self.test_sphere(block));
        }
        for test in bits(tests & !SPHERE) {
            let plane = &self.planes[test];
            record(test, (plane.holds(block, &plane.far), plane.holds(block, &plane.near)));
        }
        for lane in bits(lanes) {
            if !self.wants(block.any[lane]) || (FILTERED && !(self.keep)(&block.bounds(lane).into())) {
                continue;
            }
            let (child, all) = (position * 4 + lane, block.all[lane]);
            if !FILTERED && remaining[lane] == 0 && self.wants(all) && all & ONE_LEVEL != 0 {
                self.out.extend_from_slice(&store.visibles[child << (2 * level)..(child + 1) << (2 * level)]);
            } else {
                self.visit(store, level - 1, child, remaining[lane]);
            }
        }
    }
}

/// Grows `all` round what is under one block.
fn grow(store: &Store, level: usize, position: usize, is_left_out: &impl Fn(u32) -> bool, all: &mut Extent) {
    let block = &store.levels[level][position];
    for lane in (0..4).filter(|lane| block.any[*lane] & SHOWN != 0) {
        let (child, grown) = (position * 4 + lane, all.union(block.bounds(lane)));
        if grown != *all && level > 0 {
            grow(store, level - 1, child, is_left_out, all);
        } else if grown != *all && !is_left_out(store.visibles[child].object) {
            *all = grown;
        }
    }
}

impl Scene {
    /// Replaces the contents of `out` with the objects that a query finds, static ones first.
    /// The same edits and updates always give the same order.
    pub fn cull(&self, query: &CullQuery, out: &mut Vec<Visible>) {
        Walk::<_, false>::run(self, query, |_| true, out);
    }

    /// The box round the visible objects, but for those whose index `is_left_out`. It visits only those near its sides.
    pub fn bounds_without(&self, motion: Motion, is_left_out: impl Fn(u32) -> bool) -> Aabb {
        let mut all = Extent::EMPTY;
        for (moving, stores) in [(false, self.index.still()), (true, self.index.moving())] {
            if motion != if moving { Motion::StaticOnly } else { Motion::MovingOnly } {
                for store in stores.iter().chain([self.index.unbounded(moving)]) {
                    let top = store.levels.len() - 1;
                    (0..store.levels[top].len())
                        .for_each(|position| grow(store, top, position, &is_left_out, &mut all));
                }
            }
        }
        all.into()
    }

    /// Adds to `out` those of some objects that lie within a query's planes, at the levels of detail that it chooses.
    #[doc(hidden)]
    pub fn cull_among(&self, query: &CullQuery, objects: &[u32], out: &mut Vec<Visible>) {
        let inside = objects.iter().copied().filter(|object| query.planes.intersects_aabb(&self.cull_bounds(*object)));
        out.extend(
            inside.filter_map(|object| Some(Visible { object, batch: self.lod_batch(object, query.lod.as_ref())? })),
        );
    }

    /// Every moving object that is shown on a query's layers, and casts shadows if it asks for that, wherever it is.
    #[doc(hidden)]
    pub fn moving_objects(&self, query: &CullQuery) -> impl Iterator<Item = Visible> {
        let (layers, needed) = (query.layers, if query.casters_only { SHOWN | CASTS } else { SHOWN });
        let stores = self.index.moving().iter().chain([self.index.unbounded(true)]);
        let entries = stores.flat_map(|store| store.levels[0].iter().flat_map(|block| block.any).zip(&store.visibles));
        entries.filter(move |(key, _)| *key as u32 & layers != 0 && key & needed == needed).map(|(_, visible)| *visible)
    }

    /// As [`cull`](Self::cull), with a test of the caller's own, such as for occlusion. `keep` sees the boxes of
    /// groups as well as of objects, and refusing a group refuses all that is in it. It is not asked about
    /// an object that a shader may draw anywhere.
    pub fn cull_with(&self, query: &CullQuery, mut keep: impl FnMut(&Aabb) -> bool, out: &mut Vec<Visible>) {
        Walk::<&mut dyn FnMut(&Aabb) -> bool, true>::run(self, query, &mut keep, out);
    }
}
