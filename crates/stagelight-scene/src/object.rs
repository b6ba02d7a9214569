//! Objects: a mesh with a material on a node.

use glam::{Affine3A, Vec4};
use stagelight_assets::Transform;

use crate::error::{Result, finite};
use crate::geometry::{Extent, rows};
use crate::handle::{Handle, NONE, Pool, SkinId, put};
use crate::instance::Inherited;
use crate::lod::Lod;
use crate::render::ObjectRow;
use crate::tree::HAS_OBJECTS;
use crate::{MaterialId, MeshId, NodeId, ObjectId, Scene};

/// The layers that a new object is on: only the first.
pub const DEFAULT_LAYERS: u32 = 1;
/// Every layer, which a new camera sees.
pub const ALL_LAYERS: u32 = u32::MAX;

/// Why an object awaits the next update: it is listed, and has perhaps moved or been hidden.
const LISTED: u8 = 1;
/// Something other than its placement changed.
pub(crate) const EDITED: u8 = 1 << 1;
/// Its vertices moved.
pub(crate) const DEFORMED: u8 = 1 << 2;
/// A clip is going to move it.
pub(crate) const ANIMATED: u8 = 1 << 3;
/// The host says that it has come to rest.
pub(crate) const SETTLED: u8 = 1 << 4;
/// Its tint or custom values changed.
pub(crate) const RECOLORED: u8 = 1 << 5;

pub(crate) struct Object {
    /// Before `world_from_mesh`, in the pose of the last update.
    pub posed: Extent,
    /// In the world, as of the last update.
    pub bounds: Extent,
    /// Metres by which `bounds` were grown for its shader.
    pub margin: f32,
    pub node: u32,
    pub mesh: MeshId,
    pub material: MaterialId,
    pub skin: Option<SkinId>,
    pub lod: Option<Box<Lod>>,
    pub layers: u32,
    /// `NONE` until an update has seen the object.
    pub batch: u32,
    /// The scene's count of shadow changes when its own last changed.
    pub shadow_revision: u64,
    pub pending: u8,
    pub casts_shadows: bool,
    /// Whether the last update found it visible and casting, with bounds.
    pub has_shadow: bool,
    pub skinned: bool,
    pub morphed: bool,
    pub mirrored: bool,
    pub moving: bool,
    /// Whether its shader may draw it anywhere, so that nothing can cull it.
    pub unbounded: bool,
}

impl Object {
    /// The mesh and material of every level of detail, finest first.
    pub fn looks(&self) -> impl Iterator<Item = (MeshId, MaterialId)> {
        let coarser = self.lod.iter().flat_map(|lod| &lod.levels).map(|(level, _)| (level.mesh, level.material));
        std::iter::once((self.mesh, self.material)).chain(coarser)
    }
}

#[derive(Default)]
pub(crate) struct ObjectTable {
    pub entries: Pool<ObjectId, Object>,
    pub rows: Vec<ObjectRow>,
    /// Every object with something pending, and some that have since been removed.
    pub pending: Vec<u32>,
    /// Counts calls to `touch`.
    pub edits: u64,
    pub sweep: crate::sweep::Sweep,
}

impl ObjectTable {
    #[inline]
    pub fn touch(&mut self, object: u32, reasons: u8) {
        self.edits += 1;
        let pending = &mut self.entries.at_mut(object).pending;
        if *pending == 0 {
            self.pending.push(object);
        }
        *pending |= LISTED | reasons;
    }
}

/// The objects that a setter applies to. An [`ObjectId`] and a [`NodeId`] both convert to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Objects {
    /// One object.
    One(ObjectId),
    /// Every object on a node or its descendants. Objects that an instance among them gains later, as its model arrives
    /// or is reloaded, take the same values.
    Under(NodeId),
}

impl From<ObjectId> for Objects {
    fn from(object: ObjectId) -> Self {
        Self::One(object)
    }
}

impl From<NodeId> for Objects {
    fn from(node: NodeId) -> Self {
        Self::Under(node)
    }
}

impl Scene {
    /// Adds a top-level node that draws a mesh.
    pub fn spawn(&mut self, mesh: MeshId, material: MaterialId, transform: Transform) -> Result<NodeId> {
        self.meshes.get(mesh)?;
        self.materials.get(material)?;
        let node = self.add_node("", None, transform)?;
        self.add_object(node, mesh, material)?;
        Ok(node)
    }

    /// Draws a mesh at a node. It casts and receives shadows, and is on [`DEFAULT_LAYERS`].
    pub fn add_object(&mut self, node: NodeId, mesh: MeshId, material: MaterialId) -> Result<ObjectId> {
        let node = self.tree.slot(node)?;
        self.meshes.get(mesh)?;
        self.materials.get(material)?;
        let id = self.objects.entries.insert(Object {
            posed: Extent::EMPTY,
            bounds: Extent::EMPTY,
            margin: 0.0,
            node,
            mesh,
            material,
            skin: None,
            lod: None,
            layers: DEFAULT_LAYERS,
            batch: NONE,
            shadow_revision: 0,
            pending: 0,
            casts_shadows: true,
            has_shadow: false,
            skinned: false,
            morphed: false,
            mirrored: false,
            moving: false,
            unbounded: false,
        });
        let row = ObjectRow {
            world_from_mesh: rows(&Affine3A::IDENTITY),
            tint: Vec4::ONE,
            flags: ObjectRow::RECEIVES_SHADOWS,
            id: id.slot(),
            ..ObjectRow::default()
        };
        put(&mut self.objects.rows, id.slot(), row);
        self.tree.nodes.at_mut(node).objects.push(id.slot());
        self.tree.links[node as usize].flags |= HAS_OBJECTS;
        self.register_looks(id.slot(), true);
        self.reshape_object(id.slot());
        Ok(id)
    }

    /// Removes an object and leaves its node.
    pub fn remove_object(&mut self, id: ObjectId) -> Result {
        self.objects.entries.get(id)?;
        self.destroy_object(id.slot());
        Ok(())
    }

    pub(crate) fn destroy_object(&mut self, slot: u32) {
        self.bind_skin(slot, None);
        self.register_looks(slot, false);
        self.index.remove(slot);
        let entries = &mut self.objects.entries;
        let Some((id, object)) = entries.id_at(slot).and_then(|id| Some((id, entries.remove(id).ok()?))) else {
            return;
        };
        self.changes.objects.note(id, crate::changes::Change::Removed);
        self.tree.nodes.at_mut(object.node).objects.retain(|listed| *listed != slot);
        self.batches.leave(object.batch);
        for &(_, batch) in object.lod.iter().flat_map(|lod| &lod.levels) {
            self.batches.leave(batch);
        }
        if object.has_shadow {
            self.changes.note_caster(object.cull_bounds(), object.moving);
        }
    }

    /// Lists or unlists an object as a user of its meshes and materials.
    fn register_looks(&mut self, slot: u32, uses: bool) {
        for (mesh, material) in self.objects.entries.at(slot).looks() {
            for users in [&mut self.meshes[mesh].users, &mut self.materials[material].users] {
                if uses {
                    users.insert(slot);
                } else {
                    users.remove(&slot);
                }
            }
        }
    }

    /// Changes which meshes and materials an object draws with.
    pub(crate) fn change_looks(&mut self, slot: u32, edit: impl FnOnce(&mut Object)) {
        self.register_looks(slot, false);
        edit(self.objects.entries.at_mut(slot));
        self.register_looks(slot, true);
        self.reshape_object(slot);
    }

    /// Follows a change to an object's meshes or skin.
    pub(crate) fn reshape_object(&mut self, slot: u32) {
        let object = self.objects.entries.at(slot);
        let (mut joints, mut targets) = (0, 0);
        for (mesh, _) in object.looks() {
            joints = joints.max(self.meshes[mesh].joint_count());
            targets = targets.max(self.meshes[mesh].data.morph_targets.len());
        }
        let skin = object.skin.map(|skin| &self.skins.entries[skin]);
        let skin = skin.filter(|skin| self.meshes[object.mesh].joint_count() > 0 && joints <= skin.joints.len());
        let (node, skin_offset) = (object.node, skin.map(|skin| skin.offset));
        let object = self.objects.entries.at_mut(slot);
        (object.skinned, object.morphed) = (skin_offset.is_some(), targets > 0);
        self.skins.touch_for(object);
        self.objects.rows[slot as usize].skin_offset = skin_offset.unwrap_or(0);
        if targets > 0 {
            self.objects.rows[slot as usize].morph_offset = self.reserve_morph(node, targets);
        }
        self.objects.touch(slot, EDITED);
    }

    /// Visits objects, and lets `remember` note the same change on each instance that is wholly among them.
    pub(crate) fn each_object(
        &mut self,
        objects: Objects,
        remember: impl Fn(&mut Inherited),
        mut visit: impl FnMut(&mut Self, u32),
    ) -> Result {
        match objects {
            Objects::One(id) => {
                self.objects.entries.get(id)?;
                visit(self, id.slot());
            }
            Objects::Under(node) => {
                let top = self.tree.slot(node)?;
                let mut next = Some(top);
                while let Some(slot) = next {
                    if let Some(instance) = &mut self.tree.nodes.at_mut(slot).instance {
                        remember(&mut instance.inherited);
                    }
                    for position in 0..self.tree.nodes.at(slot).objects.len() {
                        visit(self, self.tree.nodes.at(slot).objects[position]);
                    }
                    next = self.tree.step(slot, top);
                }
            }
        }
        Ok(())
    }

    /// Writes one field of each object, and reports only those that it changes.
    fn set_field<T: Copy + PartialEq>(
        &mut self,
        objects: Objects,
        (value, reason): (T, u8),
        remember: impl Fn(&mut Inherited),
        field: impl for<'a> Fn(&'a mut Object, &'a mut ObjectRow) -> &'a mut T,
    ) -> Result {
        self.each_object(objects, remember, |scene, slot| {
            let table = &mut scene.objects;
            if std::mem::replace(field(table.entries.at_mut(slot), &mut table.rows[slot as usize]), value) != value {
                table.touch(slot, reason);
            }
        })
    }

    /// Swaps the mesh. An object whose skin has too few joints for it is drawn unskinned.
    pub fn set_mesh(&mut self, objects: impl Into<Objects>, mesh: MeshId) -> Result {
        self.meshes.get(mesh)?;
        self.each_object(
            objects.into(),
            |_| {},
            |scene, slot| {
                if scene.objects.entries.at(slot).mesh != mesh {
                    scene.change_looks(slot, |object| object.mesh = mesh);
                }
            },
        )
    }

    /// Swaps the material.
    pub fn set_material(&mut self, objects: impl Into<Objects>, material: MaterialId) -> Result {
        self.materials.get(material)?;
        self.each_object(
            objects.into(),
            |all| all.material = Some(material),
            |scene, slot| {
                if scene.objects.entries.at(slot).material != material {
                    scene.change_looks(slot, |object| object.material = material);
                }
            },
        )
    }

    /// Sets the linear RGBA colour that multiplies the material's. It does not break a batch.
    pub fn set_tint(&mut self, objects: impl Into<Objects>, tint: impl Into<Vec4>) -> Result {
        let tint = tint.into();
        finite(tint.is_finite(), "tint")?;
        self.set_field(objects.into(), (tint, RECOLORED), |all| all.tint = Some(tint), |_, row| &mut row.tint)
    }

    /// Sets the eight numbers that a custom shader can read. They do not break a batch.
    pub fn set_custom(&mut self, objects: impl Into<Objects>, values: [Vec4; 2]) -> Result {
        finite(values.iter().all(|value| value.is_finite()), "custom value")?;
        self.set_field(objects.into(), (values, RECOLORED), |all| all.custom = Some(values), |_, row| &mut row.custom)
    }

    /// Sets the layer mask. A camera sees the objects whose mask shares a bit with its own.
    pub fn set_layers(&mut self, objects: impl Into<Objects>, layers: u32) -> Result {
        self.set_field(
            objects.into(),
            (layers, EDITED),
            |all| all.layers = Some(layers),
            |object, _| &mut object.layers,
        )
    }

    /// Sets whether objects cast shadows.
    pub fn set_casts_shadows(&mut self, objects: impl Into<Objects>, casts: bool) -> Result {
        self.set_field(
            objects.into(),
            (casts, EDITED),
            |all| all.casts_shadows = Some(casts),
            |object, _| &mut object.casts_shadows,
        )
    }

    /// Sets whether shadows fall on objects.
    pub fn set_receives_shadows(&mut self, objects: impl Into<Objects>, receives: bool) -> Result {
        let flags = if receives { ObjectRow::RECEIVES_SHADOWS } else { 0 };
        self.set_field(
            objects.into(),
            (flags, EDITED),
            |all| all.receives_shadows = Some(receives),
            |_, row| &mut row.flags,
        )
    }

    /// Makes objects static again at the next update, even if they have just moved. Static objects cost less to
    /// cull, and their shadows can be cached. One that moves later counts as moving again.
    pub fn settle(&mut self, objects: impl Into<Objects>) -> Result {
        self.each_object(objects.into(), |_| {}, |scene, slot| scene.objects.touch(slot, SETTLED))
    }

    /// The objects on one node, oldest first.
    pub fn objects(&self, node: NodeId) -> Result<impl Iterator<Item = ObjectId>> {
        Ok(self.tree.get(node)?.objects.iter().filter_map(|&slot| self.objects.entries.id_at(slot)))
    }

    /// How many objects there are.
    pub fn object_count(&self) -> usize {
        self.objects.entries.len()
    }

    /// An object's tint.
    pub fn tint(&self, id: ObjectId) -> Result<Vec4> {
        self.objects.entries.get(id).map(|_| self.objects.rows[id.index()].tint)
    }

    /// An object's custom values.
    pub fn custom(&self, id: ObjectId) -> Result<[Vec4; 2]> {
        self.objects.entries.get(id).map(|_| self.objects.rows[id.index()].custom)
    }
}
