//! Tells a sky dome or a sky box from a room. Both are shells that face inward, but a room must keep the sun out and a
//! sky must not. A shell is a sky if it is unlit, if it is a dome over the whole world, or if the whole world floats
//! inside it. In a room, things stand on the floor, or the floor meets the walls.

use glam::{Mat3, Vec3};
use rustc_hash::FxHashSet;
use stagelight_scene::render::{CullQuery, Motion, ObjectInfo, Visible};
use stagelight_scene::{Aabb, MeshId, ObjectId, Scene};

use super::shape::Shape;

/// A world that is this many times smaller than a shell is not furniture, even if it stands on the shell's floor.
const VAST: f32 = 32.0;

/// One object, or the cards of a sky box.
struct Enclosure {
    objects: Vec<ObjectId>,
    bounds: Aabb,
    unlit: bool,
    dome: bool,
    floored: bool,
}

impl Enclosure {
    /// `world` is the box round all that is no enclosure.
    fn is_sky(&self, world: &Aabb) -> bool {
        let (bounds, gap) = (&self.bounds, self.bounds.half_extents() * 0.02);
        let (below, above) = ((world.min - bounds.min).cmpgt(gap), (bounds.max - world.max).cmpgt(gap));
        let floats = below.y || !self.floored || world.radius() * VAST < bounds.radius();
        let surrounds = floats && below.x && below.z && above.x && above.z;
        let vaults = self.dome && bounds.contains(world.center().with_y(bounds.center().y));
        self.unlit || (!world.is_empty() && above.y && (surrounds || vaults))
    }
}

/// The objects that are skies. `shells` has every mesh of that shape, and may have others.
pub(crate) fn find_skies(
    scene: &Scene,
    shells: impl Iterator<Item = MeshId>,
    mut shape: impl FnMut(MeshId) -> Shape,
) -> Vec<ObjectId> {
    let (whole, mut found) = (scene.bounds(), Vec::new());
    let is_wide = |bounds: &Aabb| bounds.radius() > whole.radius() * 0.7;
    scene.cull_with(&CullQuery::default(), is_wide, &mut found);
    let shells: FxHashSet<MeshId> = shells.filter(|mesh| matches!(shape(*mesh), Shape::Shell { .. })).collect();
    let shells =
        shells.into_iter().flat_map(|mesh| scene.mesh_objects(mesh)).map(|object| (object, scene.object_info(object)));
    found.extend(shells.filter(|(_, info)| info.visible).map(|(object, info)| Visible { object, batch: info.batch }));
    found.sort_unstable();
    found.dedup_by_key(|found| found.object);
    let mut enclosures = Vec::new();
    let mut cards = Enclosure { objects: Vec::new(), bounds: Aabb::EMPTY, unlit: true, dome: false, floored: true };
    for &Visible { object, .. } in &found {
        let (ObjectInfo { id, mesh, material, .. }, bounds) = (scene.object_info(object), scene.object_bounds(object));
        let Ok(material) = scene.material(material) else { continue };
        let unlit = material.flags.iter().any(|flag| flag == "UNLIT");
        let alone = |unlit, dome, floored| Enclosure { objects: vec![id], bounds, unlit, dome, floored };
        let is_far_out = is_wide(&bounds) && bounds.center().distance(whole.center()) > whole.radius() * 0.4;
        match shape(mesh) {
            Shape::Open if is_far_out && (unlit || !material.double_sided) => {
                cards.objects.push(id);
                (cards.bounds, cards.unlit) = (cards.bounds.union(&bounds), cards.unlit && unlit);
            }
            // One that is drawn from outside too could be anything, so it must be unlit and surround the world.
            _ if material.double_sided && unlit && is_wide(&bounds) => enclosures.push(alone(false, false, false)),
            Shape::Shell { sides, round } if !material.double_sided => {
                let [x, y, z] = scene.object_rows()[object as usize].world_from_mesh.map(glam::Vec4::truncate);
                let up = Mat3::from_cols(x, y, z) * Vec3::Y;
                let axis = up.abs().max_position();
                let covers = |top: bool| sides >> (axis + if (up[axis] > 0.0) == top { 0 } else { 3 }) & 1 == 1;
                // A floor with no roof is a valley or a yard.
                if covers(true) || !covers(false) {
                    enclosures.push(alone(unlit, round && covers(true), covers(false)));
                }
            }
            _ => {}
        }
    }
    if cards.objects.len() >= 5 {
        enclosures.push(cards);
    }
    if enclosures.is_empty() {
        return Vec::new();
    }

    let enclosing: FxHashSet<usize> =
        enclosures.iter().flat_map(|enclosure| &enclosure.objects).map(|id| id.index()).collect();
    let world = |motion| scene.bounds_without(motion, |object| enclosing.contains(&(object as usize)));
    // What moves counts only if nothing stays, so that a stray arrow changes nothing.
    let world =
        Some(world(Motion::StaticOnly)).filter(|world| !world.is_empty()).unwrap_or_else(|| world(Motion::MovingOnly));
    enclosures.into_iter().filter(|enclosure| enclosure.is_sky(&world)).flat_map(|sky| sky.objects).collect()
}
