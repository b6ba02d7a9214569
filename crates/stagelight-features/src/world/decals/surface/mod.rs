//! Decals that change a surface before it is lit. Each surface looks up its own, so they need no pass.

mod decal;
mod grid;

pub use decal::SurfaceDecal;
use glam::{Affine3A, DVec3, UVec2, Vec3, Vec4};
use grid::Grid;
use stagelight_assets::Diagnostic;
use stagelight_core::{Feature, Flag, Frame, Hook, Registry, SharedId, Table};
use stagelight_scene::{Aabb, Scene, SceneError, TextureId};

use crate::common::atlas::Atlas;
use crate::common::checks::check_count;
use crate::common::handles::Numbered;
use crate::common::resample::resampled;

/// Texels along the longer side of a map. A larger one is scaled down.
const LARGEST: u32 = 1000;

/// A decal that [`SurfaceDecals`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct DecalId(u64);

/// Its node's axes and position; `None` while that is hidden.
type Carrier = Option<(Affine3A, DVec3)>;

/// Blood, bullet holes, posters and puddles, on floors and walls alike, later ones on top. They are lit, shadowed, fogged
/// and reflected with what they lie on. A material with the flag `NO_DECALS` takes none.
pub struct SurfaceDecals {
    decals: Numbered<(SurfaceDecal, Carrier)>,
    is_uploaded: bool,
    /// By texture, and whether it is a normal map.
    atlas: Atlas<(TextureId, bool)>,
    grid: Grid,
    boxes: Vec<Aabb>,
    rows: Vec<Vec4>,
    table: Table,
    /// The table, the uniform and the atlas.
    names: [SharedId; 3],
    /// Each stays set once it has been.
    in_use: Flag,
    has_maps: Flag,
}

impl Default for SurfaceDecals {
    fn default() -> Self {
        let (decals, grid, boxes, rows, names, in_use, has_maps) = Default::default();
        let (atlas, table) = (Atlas::of_images("decals"), Table::in_texture("decals"));
        Self { decals, is_uploaded: true, atlas, grid, boxes, rows, table, names, in_use, has_maps }
    }
}

fn carrier(scene: &Scene, decal: &SurfaceDecal) -> Carrier {
    let Some(node) = decal.node else { return Some((Affine3A::IDENTITY, DVec3::ZERO)) };
    let world = scene.world_transform(node).ok().filter(|_| scene.is_visible(node) == Ok(true))?;
    Some((Affine3A::from_mat3(world.matrix3.into()), scene.world_position_f64(node).ok()?))
}

impl SurfaceDecals {
    /// The most decals.
    pub const MAX_DECALS: usize = 16_384;

    /// Adds a decal on top of the others.
    pub fn add(&mut self, decal: SurfaceDecal) -> Result<DecalId, SceneError> {
        check_count("decals", self.decals.len() + 1, Self::MAX_DECALS)?;
        decal.check()?;
        self.is_uploaded = false;
        Ok(DecalId(self.decals.add((decal, None))))
    }

    /// Changes a decal. After an error, it is as it was.
    pub fn edit(&mut self, id: DecalId, edit: impl FnOnce(&mut SurfaceDecal)) -> Result<(), SceneError> {
        let (held, _) = self.decals.at_mut(self.decals.find(id.0, "decal")?);
        let mut edited = *held;
        edit(&mut edited);
        edited.check()?;
        self.is_uploaded &= std::mem::replace(held, edited) == edited;
        Ok(())
    }

    /// Removes a decal, if it is still there.
    pub fn remove(&mut self, id: DecalId) {
        self.is_uploaded &= self.decals.remove(id.0).is_none();
    }

    /// Removes every decal.
    pub fn clear(&mut self) {
        self.is_uploaded &= !self.decals.retain(|_| false);
    }

    /// Every decal, oldest first.
    pub fn ids(&self) -> impl ExactSizeIterator<Item = DecalId> {
        self.decals.iter().map(|(number, _)| DecalId(*number))
    }

    /// Its top left and its size in the atlas, in texels. Zeros for none.
    fn region(
        atlas: &mut Atlas<(TextureId, bool)>,
        frame: &mut Frame,
        map: Option<TextureId>,
        is_normals: bool,
    ) -> Option<Vec4> {
        let Some(map) = map else { return Some(Vec4::ZERO) };
        let cell = match (atlas.get(&(map, is_normals)), frame.scene.texture(map)) {
            (Some(cell), _) => cell,
            (_, Ok(image)) if !image.levels.is_empty() => {
                let whole = UVec2::new(image.width, image.height);
                let size = (whole * LARGEST / whole.max_element().max(LARGEST)).max(UVec2::ONE);
                let edit: fn(Vec4) -> Vec4 =
                    if is_normals { |it| it.with_w(1.0) } else { |it| (it * it.w).with_w(it.w) };
                let texels = resampled(image, size, !is_normals && !frame.scene.gamma_space(), edit);
                atlas.insert(frame, (map, is_normals), size, |at| texels[(at.y * size.x + at.x) as usize])?
            }
            _ => {
                frame.report(Diagnostic::error(
                    "stale-handle",
                    "a decal is not drawn: its map is gone, or is a render texture",
                ));
                return None;
            }
        };
        Some((cell.corner, cell.size).into())
    }

    /// Seven rows for each decal, as the shader reads them.
    fn lay_out(&mut self, frame: &mut Frame, origin: Vec3) {
        self.rows.clear();
        self.boxes.clear();
        for (decal, carrier) in self.decals.values() {
            let Some((axes, position)) = carrier else { continue };
            let mut placed = *axes * decal.placement();
            placed.translation = (placed.translation.as_dvec3() + position - origin.as_dvec3()).as_vec3a();
            let maps = [(decal.color_map, false), (decal.normal_map, true)];
            let regions = maps.map(|(map, is_normals)| Self::region(&mut self.atlas, frame, map, is_normals));
            let ([Some(color), Some(normals)], inverse) = (regions, placed.matrix3.inverse().transpose()) else {
                continue;
            };
            if inverse.is_finite() {
                let row = |axis: usize| inverse.col(axis).extend(placed.translation[axis]);
                let [roughness, metallic] =
                    [decal.roughness, decal.metallic].map(|it| it.map_or(-1.0, |it| it.clamp(0.0, 1.0)));
                let finish = Vec4::new(roughness, metallic, decal.paints.into(), decal.marks_skins.into());
                self.rows.extend([row(0), row(1), row(2), decal.color, finish, color, normals]);
                self.boxes.push(Aabb::new(Vec3::NEG_ONE, Vec3::ONE).transformed(&placed));
            }
        }
    }

    fn upload(&mut self, frame: &mut Frame) {
        let first = self.decals.values().find_map(|(decal, carrier)| Some(decal.point + carrier.as_ref()?.1.as_vec3()));
        let origin = first.unwrap_or_default();
        self.atlas.begin(frame);
        loop {
            self.lay_out(frame, origin);
            if self.atlas.is_hopelessly_full(frame) {
                let message = "the decals' maps do not all fit in one texture, so some decals are not drawn";
                frame.report(Diagnostic::warning("atlas-full", message).help("use fewer or smaller images"));
            }
            if !self.atlas.make_room(frame) {
                break;
            }
        }
        self.grid.build(&self.boxes);
        let first_word = 4 * self.rows.len() as u32;
        self.rows.extend(self.grid.words.as_chunks::<4>().0.iter().map(|words| bytemuck::cast::<_, Vec4>(*words)));
        self.table.upload(&frame.gpu, &self.rows);
        let [table, uniform, atlas] = self.names;
        let counts = bytemuck::cast([self.grid.buckets - 1, first_word, 0, 0]);
        frame.write_uniform(uniform, &[origin.extend(self.grid.cells_per_metre), counts]);
        frame.share(table, self.table.resource());
        frame.share(atlas, self.atlas.resource());
        frame.ask_flag(self.in_use, true);
        if self.atlas.resource().is_some() {
            frame.ask_flag(self.has_maps, true);
        }
    }
}

impl Feature for SurfaceDecals {
    fn register(&mut self, registry: &mut Registry<'_>) {
        shaders!(registry, "surface_decals");
        self.names = ["decal_rows", "decal_grid", "decal_atlas"].map(|name| registry.shared(name));
        (self.in_use, self.has_maps) = (registry.flag("SURFACE_DECALS"), registry.flag("HAS_DECAL_ATLAS"));
        // Before wetness, and what dissolves.
        let when = "SURFACE_DECALS && !NO_DECALS && !UNLIT && MESH_TRIANGLES && !CONTEXT_DEPTH && !CONTEXT_SHADOWMAP";
        registry.hook(Hook::Surface, 0, when, "stagelight::surface_decals::mark");
    }

    fn begin_frame(&mut self, frame: &mut Frame) {
        let (scene, mut has_moved) = (&frame.scene, false);
        self.decals.retain(|(decal, held)| {
            has_moved |= std::mem::replace(held, carrier(scene, decal)) != *held;
            decal.node.is_none_or(|node| scene.contains_node(node))
        });
        for key in frame.changes.textures.iter().flat_map(|(map, _)| [(*map, false), (*map, true)]) {
            has_moved |= self.atlas.get(&key).is_some();
            self.atlas.forget(&key);
        }
        if !std::mem::replace(&mut self.is_uploaded, true) || has_moved {
            self.upload(frame);
        }
    }

    fn forget_gpu(&mut self) {
        self.is_uploaded &= self.table.resource().is_none();
        (self.atlas, self.table) = (Atlas::of_images("decals"), Table::in_texture("decals"));
    }
}
