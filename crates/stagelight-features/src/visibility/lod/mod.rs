//! Levels of detail that are made for the user, and the setting `shader_lod`.

use rustc_hash::FxHashMap;
use stagelight_assets::Diagnostic;
use stagelight_core::{Feature, Frame, Registry, Setting, SettingId, simplified_mesh};
use stagelight_scene::render::Change;
use stagelight_scene::{LodLevel, MaterialId, MeshId, NodeId, ObjectId, Scene, SceneError};

use crate::shading::characters;

/// What `simplify=on` gives each object. A skinned one also gets the far shader.
const AUTOMATIC: [Level; 2] = [Level::new(0.25, 0.4), Level::new(0.08, 0.12)];
/// `simplify=on` leaves a mesh of fewer triangles alone.
const FEWEST_TRIANGLES: usize = 200;

/// A level of detail to be made.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Level {
    /// It is used once the object's bounding sphere spans less than this fraction of the picture's height.
    pub below: f32,
    /// The share of the triangles to keep, from 0 to 1. More are kept if the shape would visibly change.
    pub triangles: f32,
    /// Whether its material is the [`far`](characters::far) form of the object's.
    pub far_shader: bool,
}

impl Level {
    /// A level with the object's own material.
    pub const fn new(below: f32, triangles: f32) -> Self {
        Self { below, triangles, far_shader: false }
    }

    /// Uses the far form of the material.
    #[must_use]
    pub const fn far_shader(self) -> Self {
        Self { far_shader: true, ..self }
    }

    /// The bits of its share of triangles, and of the error, in sizes of the mesh, that is 1% of the picture's height.
    fn recipe(&self) -> [u32; 2] {
        [self.triangles.clamp(0.0, 1.0), (0.01 / self.below).clamp(0.0, 1.0)].map(f32::to_bits)
    }
}

/// Makes coarser levels of objects, and makes them again when their mesh or material is replaced.
/// Objects that share a mesh or material share its levels, and so stay in one batch.
#[derive(Default)]
pub struct Lod {
    shader_lod: SettingId,
    automatic: SettingId,
    meshes: FxHashMap<(MeshId, [u32; 2]), MeshId>,
    materials: FxHashMap<MaterialId, MaterialId>,
    /// The scene's revision of batches and count of objects when `simplify=on` last looked at it.
    looked_at: Option<(u64, usize)>,
}

impl Lod {
    /// Gives every object under a node these levels, largest size first, in place of any that it has.
    pub fn simplify(&mut self, scene: &mut Scene, top: NodeId, levels: &[Level]) -> Result<(), SceneError> {
        if !levels.iter().all(|level| level.below > 0.0 && (0.0..=1.0).contains(&level.triangles)) {
            return Err(SceneError::Invalid(
                "a level needs a positive size, and a share of triangles from 0 to 1".into(),
            ));
        }
        let objects: Vec<_> = scene.subtree(top)?.flat_map(|node| scene.objects(node).into_iter().flatten()).collect();
        objects.into_iter().try_for_each(|object| self.simplify_object(scene, object, levels))
    }

    fn simplify_object(&mut self, scene: &mut Scene, id: ObjectId, levels: &[Level]) -> Result<(), SceneError> {
        let object = scene.object(id)?;
        let mut made = Vec::new();
        for level in levels {
            let key = (object.mesh, level.recipe());
            let mesh = match self.meshes.get(&key).filter(|mesh| scene.mesh(**mesh).is_ok()) {
                Some(mesh) => *mesh,
                None => scene.add_mesh(coarse_mesh(scene, key)?)?,
            };
            self.meshes.insert(key, mesh);
            let material = if level.far_shader { self.far_material(scene, object.material)? } else { object.material };
            made.push(LodLevel::new(mesh, material, level.below));
        }
        scene.set_lod_levels(id, &made)
    }

    fn far_material(&mut self, scene: &mut Scene, near: MaterialId) -> Result<MaterialId, SceneError> {
        let far = match self.materials.get(&near).filter(|far| scene.material(**far).is_ok()) {
            Some(far) => *far,
            None => scene.add_material(far_form(scene, near)?)?,
        };
        self.materials.insert(near, far);
        Ok(far)
    }

    /// What was made from something that is gone goes too, unless the host still uses it.
    fn follow_sources(&mut self, frame: &mut Frame) {
        let Frame { scene, changes, .. } = frame;
        for (source, _) in
            changes.meshes.iter().filter(|(_, change)| matches!(change, Change::Replaced | Change::Removed))
        {
            self.meshes.retain(|key, made| {
                let remade = |scene: &mut Scene| scene.replace_mesh(*made, coarse_mesh(scene, *key)?);
                key.0 != *source || remade(scene).inspect_err(|_| drop(scene.remove_mesh(*made))).is_ok()
            });
        }
        for (source, _) in &changes.materials {
            let Some(made) = self.materials.get(source).copied() else { continue };
            if far_form(scene, *source).and_then(|far| scene.replace_material(made, far)).is_err() {
                self.materials.remove(source);
                drop(scene.remove_material(made));
            }
        }
    }

    fn simplify_all(&mut self, scene: &mut Scene) -> Result<(), SceneError> {
        for object in scene.object_indices().map(|index| scene.object_info(index)).collect::<Vec<_>>() {
            if scene.lod_levels(object.id)?.next().is_none()
                && scene.mesh(object.mesh)?.indices.len() >= FEWEST_TRIANGLES * 3
            {
                self.simplify_object(
                    scene,
                    object.id,
                    &AUTOMATIC.map(|level| Level { far_shader: object.skinned, ..level }),
                )?;
            }
        }
        Ok(())
    }
}

fn coarse_mesh(scene: &Scene, (source, recipe): (MeshId, [u32; 2])) -> Result<stagelight_assets::MeshData, SceneError> {
    let [share, error] = recipe.map(f32::from_bits);
    Ok(simplified_mesh(scene.mesh(source)?, share, error))
}

fn far_form(scene: &Scene, near: MaterialId) -> Result<stagelight_scene::Material, SceneError> {
    let material = scene.material(near)?;
    Ok(characters::far(material.clone()).named(format!("{} (far)", material.name)))
}

impl Feature for Lod {
    fn register(&mut self, registry: &mut Registry<'_>) {
        let about = "Off keeps an object at its finest level wherever a coarser one would change its material.";
        self.shader_lod = registry.setting(Setting::words("shader_lod", &["on", "off"], about));
        let about = "On makes levels of detail for every object that has none.";
        self.automatic = registry.setting(Setting::words("simplify", &["off", "on"], about));
    }

    fn begin_frame(&mut self, frame: &mut Frame) {
        self.follow_sources(frame);
        let now =
            frame.settings.is_on(self.automatic).then(|| (frame.scene.batch_revision(), frame.scene.object_count()));
        if std::mem::replace(&mut self.looked_at, now) != now
            && now.is_some()
            && let Err(cause) = self.simplify_all(&mut frame.scene)
        {
            frame.report(Diagnostic::warning("simplify-failed", cause.to_string()));
        }
    }

    fn begin_view(&mut self, frame: &mut Frame) {
        if frame.settings.is_on(self.shader_lod) {
            return;
        }
        for visible in &mut frame.visible {
            let finest = frame.scene.object_info(visible.object);
            if frame.scene.batches()[visible.batch as usize].is_some_and(|batch| batch.material != finest.material) {
                visible.batch = finest.batch;
            }
        }
    }
}
