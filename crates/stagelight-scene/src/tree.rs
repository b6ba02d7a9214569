//! The hierarchy's columns. Slot 0 is a hidden root, so every node has a parent.

use glam::{Affine3A, Quat, Vec3A, Vec4, Vec4Swizzles};
use smallvec::SmallVec;
use stagelight_assets::Transform;

use crate::error::{Result, SceneError, finite, require};
use crate::handle::{AnimatorId, Handle, NONE, Pool, SkinId, put};
use crate::instance::Instance;
use crate::morph::Morph;
use crate::placement::{Placement, is_far};
use crate::{CameraId, LightId, NodeId};

pub(crate) const ROOT: u32 = 0;

/// The world matrix is out of date, and so are the descendants'.
pub(crate) const DIRTY: u32 = 1;
/// The node may hold lights, or serve several skins, so a move must look at its [`Node`].
pub(crate) const CARRIES: u32 = 1 << 1;
pub(crate) const HIDDEN_ITSELF: u32 = 1 << 2;
/// Hidden, itself or by an ancestor.
pub(crate) const HIDDEN: u32 = 1 << 3;
/// Shifted left by a part: a clip drives that part.
pub(crate) const DRIVEN: u32 = 1 << 4;
/// Shifted left by a part: the host holds that part, whatever the clips say.
pub(crate) const OVERRIDDEN: u32 = 1 << 8;
/// The node may hold objects.
pub(crate) const HAS_OBJECTS: u32 = 1 << 31;

pub(crate) const TRANSLATION: u32 = 0;
pub(crate) const ROTATION: u32 = 1;
pub(crate) const SCALE: u32 = 2;
/// The first four morph weights. Each later part is four more.
pub(crate) const MORPH: u32 = 3;

/// A placement, indexed by part.
pub(crate) type Parts = [Vec4; 3];

/// Checks a transform and normalises its rotation.
pub(crate) fn to_parts(transform: &Transform) -> Result<Parts> {
    let Transform { translation, rotation, scale } = *transform;
    finite(translation.is_finite() && rotation.is_finite() && scale.is_finite(), "transform")?;
    let unit = Vec4::from(rotation).normalize_or_zero();
    require!(unit != Vec4::ZERO, "the rotation has no length; give a unit quaternion");
    // A rotation that is already unit is kept bit for bit, so that writing back what was read changes nothing.
    let rotation = if (rotation.length_squared() - 1.0).abs() < 1e-6 { rotation.into() } else { unit };
    Ok([translation.extend(0.0), rotation, scale.extend(0.0)])
}

pub(crate) fn to_transform([translation, rotation, scale]: Parts) -> Transform {
    Transform { translation: translation.xyz(), rotation: Quat::from_vec4(rotation), scale: scale.xyz() }
}

/// `parent * transform.to_affine()`, without leaving SIMD registers or building the second matrix.
#[inline(always)]
pub(crate) fn place(parent: &Affine3A, &[translation, q, scale]: &Parts) -> Affine3A {
    let twice = q + q;
    let squares = q * twice;
    let diagonal = Vec4::ONE - squares.yzxw() - squares.zxyw();
    let (products, turns) = (q.yzxw() * twice.zxyw(), q.wwww() * twice);
    let (sums, differences) = (products + turns, products - turns);
    let mix = |x, y, z| {
        let [x, y, z] = [x, y, z].map(Vec3A::from_vec4);
        parent.x_axis * x + parent.y_axis * y + parent.z_axis * z
    };
    let (diagonal, sums, differences) = (diagonal * scale, sums * scale.yzxw(), differences * scale.zxyw());
    let x = mix(diagonal.xxxx(), sums.zzzz(), differences.yyyy());
    let y = mix(differences.zzzz(), diagonal.yyyy(), sums.xxxx());
    let z = mix(sums.yyyy(), differences.xxxx(), diagonal.zzzz());
    let offset = mix(translation.xxxx(), translation.yyyy(), translation.zzzz());
    Affine3A::from_cols(x, y, z, parent.translation + offset)
}

/// Whether [`place`] may have lost part of a child's translation to rounding.
#[inline(always)]
fn is_rounded(parent: &Affine3A, child: &Affine3A) -> bool {
    is_far(parent.translation.abs().max(child.translation.abs()))
}

#[inline(always)]
fn placement(world: &[Affine3A], low: &[Vec3A], slot: u32) -> Placement {
    let matrix = world[slot as usize];
    Placement { matrix, low: if is_far(matrix.translation) { low[slot as usize] } else { Vec3A::ZERO } }
}

/// What posing and propagation read for every node that they pass.
#[derive(Clone, Copy)]
pub(crate) struct Links {
    pub parent: u32,
    pub first_child: u32,
    pub next: u32,
    pub flags: u32,
    /// The slot of the first of [`Node::skins`].
    pub skin: u32,
    /// The handle's generation; 0 in a free slot.
    pub stamp: u32,
}

impl Links {
    /// Whether this is still the node, and a clip may write this part of it.
    #[inline]
    pub fn accepts(&self, node: NodeId, part: u32) -> bool {
        self.stamp == node.stamp() && self.flags & OVERRIDDEN << part == 0
    }
}

#[inline]
fn step(links: &[Links], slot: u32, top: u32) -> Option<u32> {
    match links[slot as usize].first_child {
        NONE => step_over(links, slot, top),
        child => Some(child),
    }
}

#[inline]
fn step_over(links: &[Links], mut slot: u32, top: u32) -> Option<u32> {
    while slot != top {
        let node = &links[slot as usize];
        if node.next != NONE {
            return Some(node.next);
        }
        slot = node.parent;
    }
    None
}

#[inline(always)]
fn write(links: &mut [Links], local: &mut [Parts], dirty: &mut Vec<u32>, slot: u32, part: u32, value: Vec4) {
    if std::mem::replace(&mut local[slot as usize][part as usize], value) != value {
        let Links { flags, parent, .. } = links[slot as usize];
        links[slot as usize].flags = flags | DIRTY;
        if (flags | links[parent as usize].flags) & DIRTY == 0 {
            dirty.push(slot);
        }
    }
}

/// The rest of a node.
#[derive(Default)]
pub(crate) struct Node {
    pub name: Box<str>,
    /// The placement that applies where no clip or override does.
    pub rest: Parts,
    previous: u32,
    last_child: u32,
    pub objects: SmallVec<[u32; 2]>,
    pub lights: SmallVec<[LightId; 1]>,
    pub cameras: SmallVec<[CameraId; 1]>,
    /// The skins whose matrices depend on this node.
    pub skins: SmallVec<[SkinId; 1]>,
    pub morph: Option<Box<Morph>>,
    pub instance: Option<Box<Instance>>,
    pub animator: Option<AnimatorId>,
    pub has_attachments: bool,
}

pub(crate) struct Tree {
    pub nodes: Pool<NodeId, Node>,
    pub links: Vec<Links>,
    pub local: Vec<Parts>,
    pub world: Vec<Affine3A>,
    /// The low parts of the world translations. Only those of nodes that are far out are kept up to date.
    low: Vec<Vec3A>,
    /// Every node that is `DIRTY` and whose parent is not, among others.
    pub dirty: Vec<u32>,
    /// Grows whenever a node may have moved.
    pub edits: u64,
}

impl Default for Tree {
    fn default() -> Self {
        let mut nodes = Pool::default();
        nodes.insert(Node { previous: NONE, last_child: NONE, ..Node::default() });
        let links = vec![Links { parent: NONE, first_child: NONE, next: NONE, flags: 0, skin: NONE, stamp: 0 }];
        let (local, world, low) = (vec![Parts::default()], vec![Affine3A::IDENTITY], vec![Vec3A::ZERO]);
        Self { nodes, links, local, world, low, dirty: Vec::new(), edits: 0 }
    }
}

impl Tree {
    /// The slot of a live node.
    #[inline]
    pub fn slot(&self, id: NodeId) -> Result<u32> {
        match self.links.get(id.index()) {
            Some(links) if links.stamp == id.stamp() => Ok(id.slot()),
            _ => Err(SceneError::StaleHandle(NodeId::KIND)),
        }
    }

    pub fn slot_or_root(&self, id: Option<NodeId>) -> Result<u32> {
        id.map_or(Ok(ROOT), |id| self.slot(id))
    }

    pub fn get(&self, id: NodeId) -> Result<&Node> {
        Ok(self.nodes.at(self.slot(id)?))
    }

    pub fn id(&self, slot: u32) -> NodeId {
        self.nodes.id_at(slot).expect("the slot is live")
    }

    pub fn insert(&mut self, name: &str, parent: u32, parts: Parts) -> NodeId {
        let id = self.nodes.insert(Node { name: name.into(), rest: parts, last_child: NONE, ..Node::default() });
        let flags = self.links[parent as usize].flags & HIDDEN;
        let links = Links { parent, first_child: NONE, next: NONE, flags, skin: NONE, stamp: id.stamp() };
        put(&mut self.links, id.slot(), links);
        put(&mut self.local, id.slot(), parts);
        put(&mut self.world, id.slot(), Affine3A::IDENTITY);
        put(&mut self.low, id.slot(), Vec3A::ZERO);
        self.link(id.slot(), parent);
        id
    }

    /// Frees a node that has no children.
    pub fn remove(&mut self, slot: u32) {
        self.unlink(slot);
        let links = &mut self.links[slot as usize];
        (links.flags, links.stamp) = (0, 0);
        self.nodes.remove(self.id(slot)).ok();
    }

    /// Makes a node its parent's last child.
    pub fn link(&mut self, slot: u32, parent: u32) {
        let previous = std::mem::replace(&mut self.nodes.at_mut(parent).last_child, slot);
        self.nodes.at_mut(slot).previous = previous;
        match previous {
            NONE => self.links[parent as usize].first_child = slot,
            _ => self.links[previous as usize].next = slot,
        }
        let links = &mut self.links[slot as usize];
        (links.parent, links.next) = (parent, NONE);
        // It may have been dirty by way of its old parent alone, so it is listed whatever its flag says.
        links.flags |= DIRTY;
        self.dirty.push(slot);
        self.edits += 1;
    }

    pub fn unlink(&mut self, slot: u32) {
        let (Links { parent, next, .. }, previous) = (self.links[slot as usize], self.nodes.at(slot).previous);
        match previous {
            NONE => self.links[parent as usize].first_child = next,
            _ => self.links[previous as usize].next = next,
        }
        match next {
            NONE => self.nodes.at_mut(parent).last_child = previous,
            _ => self.nodes.at_mut(next).previous = previous,
        }
    }

    #[inline]
    pub fn write(&mut self, slot: u32, part: u32, value: Vec4) {
        self.edits += 1;
        write(&mut self.links, &mut self.local, &mut self.dirty, slot, part, value);
    }

    /// Writes parts of placements for a clip, passing over nodes that are gone and parts that the host overrides.
    #[inline]
    pub fn drive(&mut self, values: impl Iterator<Item = (NodeId, u32, Vec4)>) {
        self.edits += 1;
        let (links, local) = (&mut self.links[..], &mut self.local[..]);
        for (node, part, value) in values {
            if links[node.index()].accepts(node, part) {
                write(links, local, &mut self.dirty, node.slot(), part, value);
            }
        }
    }

    /// Computes world matrices from `slot` on, in the subtree at `top`, for as long as the nodes need no more than
    /// that. Returns the first that has one of the flags `stops` or serves a skin other than `skin`, with its old matrix.
    // Kept apart from its caller and free of calls, the loop holds its matrices in registers.
    #[inline(never)]
    pub fn propagate_plain(&mut self, mut slot: u32, top: u32, skin: u32, stops: u32) -> Option<(u32, Affine3A)> {
        let links = &mut self.links[..];
        let (local, world) = (&self.local[..links.len()], &mut self.world[..links.len()]);
        let mut parent = world[links[slot as usize].parent as usize];
        loop {
            let (node, parts) = (&mut links[slot as usize], &local[slot as usize]);
            node.flags &= !DIRTY;
            let mut placed = place(&parent, parts);
            if is_rounded(&parent, &placed) {
                (placed.translation, self.low[slot as usize]) =
                    placement(world, &self.low, node.parent).split_point(Vec3A::from_vec4(parts[0]));
            }
            if node.flags & stops != 0 || (node.skin != skin && node.skin != NONE) {
                return Some((slot, std::mem::replace(&mut world[slot as usize], placed)));
            }
            world[slot as usize] = placed;
            // A chain of joints would otherwise wait at each link to read back what was just stored.
            if node.first_child == NONE {
                slot = step_over(links, slot, top)?;
                parent = world[links[slot as usize].parent as usize];
            } else {
                (slot, parent) = (node.first_child, placed);
            }
        }
    }

    /// The node after `slot` in a parent-first walk of the subtree at `top`.
    #[inline]
    pub fn step(&self, slot: u32, top: u32) -> Option<u32> {
        step(&self.links, slot, top)
    }

    /// As [`step`](Self::step), passing over the descendants of `slot`.
    pub fn step_over(&self, slot: u32, top: u32) -> Option<u32> {
        step_over(&self.links, slot, top)
    }

    /// A node and its descendants, parents first.
    pub fn subtree(&self, top: u32) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(top), move |&slot| self.step(slot, top))
    }

    /// A node and its ancestors, short of the hidden root.
    pub fn ancestry(&self, slot: u32) -> impl Iterator<Item = u32> {
        let parent = |&slot: &u32| (slot != ROOT).then(|| self.links[slot as usize].parent);
        std::iter::successors(Some(slot), parent).take_while(|&slot| slot != ROOT)
    }

    pub fn children(&self, parent: u32) -> impl Iterator<Item = u32> {
        let some = |slot: u32| (slot != NONE).then_some(slot);
        let first = some(self.links[parent as usize].first_child);
        std::iter::successors(first, move |&slot| some(self.links[slot as usize].next))
    }

    /// Where the last update left a node.
    #[inline]
    pub fn placement(&self, slot: u32) -> Placement {
        placement(&self.world, &self.low, slot)
    }

    /// Where the next update will leave it, to the bit.
    pub fn current_placement(&self, slot: u32) -> Placement {
        let is_dirty = |node: &u32| self.links[*node as usize].flags & DIRTY != 0;
        if self.dirty.is_empty() || !self.ancestry(slot).any(|node| is_dirty(&node)) {
            return self.placement(slot);
        }
        let path: SmallVec<[u32; 64]> = self.ancestry(slot).collect();
        let mut placed = self.placement(ROOT);
        for &node in path.iter().rev() {
            let (parent, parts) = (placed, &self.local[node as usize]);
            placed = Placement { matrix: place(&parent.matrix, parts), low: Vec3A::ZERO };
            if is_rounded(&parent.matrix, &placed.matrix) {
                (placed.matrix.translation, placed.low) = parent.split_point(Vec3A::from_vec4(parts[0]));
            }
        }
        placed
    }

    /// A node's world matrix, whether or not edits have been propagated.
    pub fn current_world(&self, slot: u32) -> Affine3A {
        self.current_placement(slot).matrix
    }

    pub fn is_visible(&self, slot: u32) -> bool {
        self.links[slot as usize].flags & HIDDEN == 0
    }
}
