//! Bounds for meshes that a shader moves.

use crate::error::{Result, require};
use crate::geometry::Extent;
use crate::handle::Pool;
use crate::material::MaterialEntry;
use crate::object::{EDITED, Object};
use crate::{Aabb, Material, MaterialId, Scene};

impl Material {
    /// The name of the uniform that [`max_displacement`](Self::max_displacement) sets.
    pub const MAX_DISPLACEMENT: &str = "max_displacement";

    /// States the farthest that the shader moves any vertex, in metres of the world. Its objects' bounds grow by that
    /// much. Until it is stated, an object whose shader moves vertices is never culled.
    #[must_use]
    pub fn max_displacement(self, metres: f32) -> Self {
        self.uniform(Self::MAX_DISPLACEMENT, metres)
    }
}

pub(crate) fn check_displacement(name: &str, metres: f32) -> Result {
    let is_valid = metres >= 0.0 || name != Material::MAX_DISPLACEMENT;
    require!(is_valid, "{name} is a distance in metres, and cannot be {metres}");
    Ok(())
}

impl Object {
    /// The metres that its materials say they move a vertex by.
    pub(crate) fn displacement(&self, materials: &Pool<MaterialId, MaterialEntry>) -> f32 {
        self.looks().filter_map(|(_, id)| materials[id].displacement).fold(0.0, f32::max)
    }

    /// Whether any of them moves vertices and does not say how far.
    pub(crate) fn lacks_bounds(&self, materials: &Pool<MaterialId, MaterialEntry>) -> bool {
        self.looks().any(|(_, id)| materials[id].moves_vertices && materials[id].displacement.is_none())
    }

    #[inline]
    pub(crate) fn cull_bounds(&self) -> Extent {
        if self.unbounded { Extent::EVERYWHERE } else { self.bounds }
    }
}

impl Scene {
    /// Follows a change to a material's uniforms, or to those of one that it links to.
    pub(crate) fn read_displacement(&mut self, id: MaterialId) {
        let values = self.material_chain(id).map(|id| &self.materials[id].data);
        let stated = values.filter_map(|material| material.uniform_value(Material::MAX_DISPLACEMENT)).last();
        let (material, metres) = (&mut self.materials[id], stated.map(|value| value.x));
        if std::mem::replace(&mut material.displacement, metres) != metres {
            for &object in &material.users {
                self.objects.touch(object, EDITED);
            }
        }
    }

    /// Says whether a material's shader moves vertices, which only a renderer can know. Culling follows at once.
    #[doc(hidden)]
    pub fn set_moves_vertices(&mut self, id: MaterialId, moves: bool) {
        let Ok(material) = self.materials.get_mut(id) else { return };
        if std::mem::replace(&mut material.moves_vertices, moves) == moves {
            return;
        }
        self.shadow_revision += 1;
        let mut users: Vec<u32> = self.materials[id].users.iter().copied().collect();
        users.sort_unstable();
        for slot in users {
            let object = self.objects.entries.at_mut(slot);
            let unbounded = object.lacks_bounds(&self.materials);
            if std::mem::replace(&mut object.unbounded, unbounded) == unbounded {
                continue;
            }
            object.shadow_revision = self.shadow_revision;
            if object.has_shadow {
                self.changes.note_caster(Extent::EVERYWHERE, object.moving);
            }
            if let Some(entry) = self.index.entry(slot) {
                self.index.set(entry, object.moving, unbounded);
            }
        }
    }

    /// The box outside which the object at an index draws nothing. Test this to skip an object, and fit to
    /// [`object_bounds`](Self::object_bounds). They differ only where a shader moves vertices and its material does not
    /// state its [`max_displacement`](Material::max_displacement): this box then holds the whole world, and is finite.
    #[inline]
    pub fn cull_bounds(&self, index: u32) -> Aabb {
        self.object_at(index).map_or(Aabb::EMPTY, |id| self.objects.entries[id].cull_bounds().into())
    }
}
