//! Skins: the joints that move a mesh.

use std::ops::Range;
use std::sync::Arc;

use glam::{Affine3A, Mat4, Vec3A};

use crate::error::{Result, finite, require};
use crate::geometry::Extent;
use crate::handle::{Handle, NONE, Pool, SkinId};
use crate::object::Object;
use crate::placement::{Placement, is_far};
use crate::posing::Posing;
use crate::tree::{CARRIES, ROOT, Tree};
use crate::{NodeId, ObjectId, Scene};

/// The joints that move a mesh.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Skin {
    /// The nodes that the mesh's joint indices name.
    pub joints: Vec<NodeId>,
    /// From the mesh's space to each joint's, at rest.
    pub inverse_binds: Vec<Mat4>,
    /// With `None`, joints place vertices in the world and the object's own node is ignored, as in glTF.
    /// With a node, joints are taken relative to it and the object's node then applies.
    pub relative_to: Option<NodeId>,
}

impl Skin {
    /// A skin that places vertices in the world.
    pub fn new(joints: Vec<NodeId>, inverse_binds: Vec<Mat4>) -> Self {
        Self { joints, inverse_binds, relative_to: None }
    }
}

/// A node that some skin uses.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Joint<'a> {
    /// The node.
    pub node: NodeId,
    /// Its name.
    pub name: &'a str,
    /// Its placement in the world.
    pub world: Affine3A,
    /// Its parent's placement, if that is a joint too.
    pub parent_world: Option<Affine3A>,
}

pub(crate) struct SkinEntry {
    /// Node slots; `NONE` gives the identity.
    pub joints: Vec<u32>,
    inverse_binds: Arc<[Affine3A]>,
    /// A node's slot, or `NONE`.
    pub relative_to: u32,
    pub offset: u32,
    pub objects: Vec<u32>,
    /// Whether the first joint's matrix has a negative determinant.
    pub mirrored: bool,
    /// The point of the world that the matrices are relative to, unless they are to a node.
    pub anchor: Vec3A,
    pub listed: bool,
}

impl SkinEntry {
    pub fn rows(&self) -> Range<u32> {
        self.offset..self.offset + 3 * self.joints.len() as u32
    }

    /// Fills `palette` with each joint's matrix, given the placement of each node, and returns the anchor. Far from
    /// the origin that is a point of the skeleton, so that the matrices stay small.
    #[inline]
    pub fn palette(&self, placement: impl Fn(u32) -> Placement, palette: &mut Vec<Affine3A>) -> Vec3A {
        // The first joint may be a root that stays at the origin while the body walks away.
        let reference = self.joints.iter().chain([&self.relative_to]).rfind(|&&node| node != NONE);
        let position = reference.map(|&node| placement(node).matrix.translation);
        let anchor = position.filter(|&position| is_far(position)).unwrap_or(Vec3A::ZERO);
        let unplaced = if self.relative_to == NONE { Placement::at(-anchor).matrix } else { Affine3A::IDENTITY };
        let joints = self.joints.iter().zip(self.inverse_binds.iter());
        palette.clear();
        if anchor == Vec3A::ZERO {
            let matrix = |joint, bind| if joint == NONE { unplaced } else { placement(joint).matrix * bind };
            palette.extend(joints.map(|(&joint, &bind)| matrix(joint, bind)));
        } else {
            let matrix =
                |joint, bind| if joint == NONE { unplaced } else { placement(joint).relative_to(anchor) * bind };
            palette.extend(joints.map(|(&joint, &bind)| matrix(joint, bind)));
        }
        if self.relative_to != NONE {
            // A node scaled to nothing has no inverse.
            let inverse = placement(self.relative_to).relative_to(anchor).inverse();
            let inverse = if inverse.is_finite() { inverse } else { Affine3A::ZERO };
            let placed = palette.iter_mut().zip(&self.joints).filter(|(_, joint)| **joint != NONE);
            for (matrix, _) in placed {
                *matrix = inverse * *matrix;
            }
        }
        anchor
    }
}

#[derive(Default)]
pub(crate) struct Skins {
    pub entries: Pool<SkinId, SkinEntry>,
    /// The slots of the skins to pose again, and of some that have since been removed.
    pub pending: Vec<u32>,
    /// Counts calls to `touch`.
    pub edits: u64,
    pub posing: Posing,
}

impl Skins {
    #[inline]
    pub fn touch(&mut self, slot: u32) {
        self.edits += 1;
        if !std::mem::replace(&mut self.entries.at_mut(slot).listed, true) {
            self.pending.push(slot);
        }
    }

    /// A skinned object's bounds are measured while its skin is posed.
    pub fn touch_for(&mut self, object: &Object) {
        if let Some(skin) = object.skin {
            self.touch(skin.slot());
        }
    }
}

impl Tree {
    fn list_skins(&mut self, slot: u32) {
        let (skins, links) = (&self.nodes.at(slot).skins, &mut self.links[slot as usize]);
        links.skin = skins.first().map_or(NONE, |skin| skin.slot());
        if skins.len() > 1 {
            links.flags |= CARRIES;
        }
    }
}

impl Scene {
    /// Makes joints move some objects, which share one set of joint matrices.
    pub fn set_skin(&mut self, objects: &[ObjectId], skin: &Skin) -> Result {
        let (count, binds) = (skin.joints.len(), skin.inverse_binds.len());
        require!(count == binds, "the skin has {count} joints but {binds} inverse bind matrices; give one for each");
        finite(skin.inverse_binds.iter().all(Mat4::is_finite), "inverse bind matrix")?;
        let joints = skin.joints.iter().map(|&joint| self.tree.slot(joint)).collect::<Result<_>>()?;
        let relative_to = skin.relative_to.map_or(Ok(NONE), |node| self.tree.slot(node))?;
        for &id in objects {
            let mesh = &self.meshes[self.objects.entries.get(id)?.mesh];
            let (name, needed) = (&mesh.data.name, mesh.joint_count());
            require!(needed > 0, "mesh {name:?} cannot be skinned; give it joints and weights");
            require!(needed <= count, "mesh {name:?} uses {needed} joints, but the skin has only {count}");
        }
        if !objects.is_empty() {
            let binds = skin.inverse_binds.iter().copied().map(Affine3A::from_mat4).collect();
            let skin = self.insert_skin(joints, binds, relative_to);
            for id in objects.iter() {
                self.bind_skin(id.slot(), Some(skin));
            }
        }
        Ok(())
    }

    /// Draws an object in its rest shape, at its node.
    pub fn remove_skin(&mut self, object: ObjectId) -> Result {
        self.objects.entries.get(object)?;
        self.bind_skin(object.slot(), None);
        Ok(())
    }

    /// The skin lasts until its last object is unbound.
    pub(crate) fn insert_skin(&mut self, joints: Vec<u32>, inverse_binds: Arc<[Affine3A]>, relative_to: u32) -> SkinId {
        let offset = self.deform.reserve(3 * joints.len() as u32);
        let objects = Vec::new();
        let (mirrored, anchor, listed) = (false, Vec3A::ZERO, false);
        let entry = SkinEntry { joints, inverse_binds, relative_to, offset, objects, mirrored, anchor, listed };
        self.changes.note_deform(entry.rows());
        let id = self.skins.entries.insert(entry);
        for &slot in self.skins.entries[id].joints.iter().chain([&relative_to]).filter(|&&slot| slot != NONE) {
            let skins = &mut self.tree.nodes.at_mut(slot).skins;
            if skins.last() != Some(&id) {
                skins.push(id);
                self.tree.list_skins(slot);
            }
        }
        id
    }

    pub(crate) fn bind_skin(&mut self, object: u32, skin: Option<SkinId>) {
        let before = std::mem::replace(&mut self.objects.entries.at_mut(object).skin, skin);
        if before == skin {
            return;
        }
        if let Some(skin) = skin {
            self.skins.entries[skin].objects.push(object);
        }
        self.reshape_object(object);
        let Some(id) = before else { return };
        self.skins.entries[id].objects.retain(|&listed| listed != object);
        if self.skins.entries[id].objects.is_empty()
            && let Ok(entry) = self.skins.entries.remove(id)
        {
            self.deform.release(entry.rows());
            for slot in entry.joints.into_iter().chain([entry.relative_to]).filter(|&slot| slot != NONE) {
                self.tree.nodes.at_mut(slot).skins.retain(|listed| *listed != id);
                self.tree.list_skins(slot);
            }
        }
    }

    /// Takes a node that is about to be removed out of every skin.
    pub(crate) fn release_joint(&mut self, slot: u32) {
        for id in std::mem::take(&mut self.tree.nodes.at_mut(slot).skins) {
            let skin = &mut self.skins.entries[id];
            for joint in skin.joints.iter_mut().filter(|joint| **joint == slot) {
                *joint = NONE;
            }
            if skin.relative_to == slot {
                // Its objects go on following their own nodes.
                skin.relative_to = ROOT;
            }
            self.skins.touch(id.slot());
        }
    }

    /// What applies to an object after skinning, as of the last update.
    #[inline]
    pub(crate) fn object_placement(&self, object: &Object) -> Placement {
        match object.skin.filter(|_| object.skinned).map(|skin| &self.skins.entries[skin]) {
            Some(skin) if skin.relative_to == NONE => Placement::at(skin.anchor),
            _ => self.tree.placement(object.node),
        }
    }

    /// The matrices that place an object's vertices, reflecting edits that no update has seen.
    pub(crate) fn current_matrices(&self, object: &Object) -> (Placement, Option<Vec<Affine3A>>) {
        let Some(skin) = object.skin.filter(|_| object.skinned).map(|skin| &self.skins.entries[skin]) else {
            return (self.tree.current_placement(object.node), None);
        };
        let mut palette = Vec::new();
        let anchor = skin.palette(|node| self.tree.current_placement(node), &mut palette);
        let placement =
            if skin.relative_to == NONE { Placement::at(anchor) } else { self.tree.current_placement(object.node) };
        (placement, Some(palette))
    }

    pub(crate) fn current_bounds(&self, slot: u32) -> Extent {
        let object = self.objects.entries.at(slot);
        if object.pending == 0 && self.tree.dirty.is_empty() && self.skins.pending.is_empty() {
            return object.bounds;
        }
        let (placement, palette) = self.current_matrices(object);
        let posed = object.measure(&self.meshes, self.weights_at(object.node), palette.as_deref());
        placement.bounds(posed, object.displacement(&self.materials))
    }

    /// Whether a node is a joint of some skin.
    pub fn is_joint(&self, node: NodeId) -> bool {
        let has = |skin: &SkinEntry| skin.relative_to != node.slot() || skin.joints.contains(&node.slot());
        self.tree.get(node).is_ok_and(|entry| entry.skins.iter().any(|&skin| has(&self.skins.entries[skin])))
    }

    /// Every joint of a skin that moves a visible object, each once.
    pub fn joints(&self) -> impl Iterator<Item = Joint<'_>> {
        let is_joint = move |slot: u32| {
            self.tree.nodes.at(slot).skins.iter().map(|&skin| &self.skins.entries[skin]).any(|skin| {
                let shown = |&object: &u32| self.tree.is_visible(self.objects.entries.at(object).node);
                (skin.relative_to != slot || skin.joints.contains(&slot)) && skin.objects.iter().any(shown)
            })
        };
        self.nodes().filter(move |node| is_joint(node.slot())).map(move |node| {
            let parent = self.tree.links[node.index()].parent;
            Joint {
                node,
                name: &self.tree.nodes[node].name,
                world: self.tree.current_world(node.slot()),
                parent_world: is_joint(parent).then(|| self.tree.current_world(parent)),
            }
        })
    }
}
