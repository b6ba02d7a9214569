//! Materials.

use std::path::PathBuf;

use glam::{Vec2, Vec3, Vec4};
use rustc_hash::FxHashSet;
use stagelight_assets::{AlphaMode, PBR_SHADER, Place, TextureSlot};

use crate::changes::Change;
use crate::displacement::check_displacement;
use crate::error::{Result, SceneError, finite};
use crate::{MaterialId, Scene, TextureId};

/// A shader, its flags, and values bound by name.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Material {
    /// For [`Scene::find_material`], reports and GPU labels.
    pub name: String,
    /// The material file, if there is one.
    pub source: Option<PathBuf>,
    /// A content path. A material with none only lends its values to others.
    pub shader: Option<String>,
    /// Dot-separated levels that a pipeline's `class` filters match.
    pub class: String,
    /// Flags that select the shader's variant.
    pub flags: Vec<String>,
    /// Values by name; a shader takes as many components as it declares. Of two with one name, the later counts.
    pub uniforms: Vec<(String, Vec4)>,
    /// Textures by name.
    pub textures: Vec<(String, TextureSlot<TextureId>)>,
    /// A material whose values override this one's.
    pub link: Option<MaterialId>,
    /// What alpha means.
    pub alpha: AlphaMode,
    /// Whether back faces are drawn, and lit with the normal reversed.
    pub double_sided: bool,
    /// Where a file wrote each name, for messages.
    #[doc(hidden)]
    pub places: Vec<(String, Place)>,
}

/// A number or vector for a uniform. Missing components are 0.
pub trait UniformValue {
    /// All four components.
    fn into_vec4(self) -> Vec4;
}

macro_rules! uniform_values {
    ($($type:ty: $convert:expr;)*) => {$(
        impl UniformValue for $type {
            fn into_vec4(self) -> Vec4 {
                $convert(self)
            }
        }
    )*};
}

uniform_values! {
    f32: |x| Vec4::new(x, 0.0, 0.0, 0.0);
    Vec2: |v: Vec2| v.extend(0.0).extend(0.0);
    Vec3: |v: Vec3| v.extend(0.0);
    Vec4: Vec4::from;
    [f32; 2]: |v| Vec2::from(v).into_vec4();
    [f32; 3]: |v| Vec3::from(v).into_vec4();
    [f32; 4]: Vec4::from;
}

/// A texture alone, or a slot that also says how to sample it.
pub trait IntoSlot {
    /// The slot.
    fn into_slot(self) -> TextureSlot<TextureId>;
}

impl IntoSlot for TextureId {
    fn into_slot(self) -> TextureSlot<TextureId> {
        TextureSlot::new(self)
    }
}

impl IntoSlot for TextureSlot<TextureId> {
    fn into_slot(self) -> Self {
        self
    }
}

fn set_named<T>(list: &mut Vec<(String, T)>, name: &str, value: T) {
    match list.iter_mut().rfind(|(listed, _)| listed == name) {
        Some((_, current)) => *current = value,
        None => list.push((name.into(), value)),
    }
}

impl Material {
    /// A white, lit, fairly rough surface that is not metal.
    pub fn pbr() -> Self {
        Self::with_shader(PBR_SHADER).base_color(Vec4::ONE).metallic(0.0).roughness(0.8)
    }

    /// A surface that shows this linear RGBA colour whatever the light.
    pub fn unlit(color: impl Into<Vec4>) -> Self {
        Self::with_shader(PBR_SHADER).flag("UNLIT").base_color(color)
    }

    /// A material with the shader at this content path, and that shader's default values.
    pub fn with_shader(path: impl Into<String>) -> Self {
        Self { shader: Some(path.into()), ..Self::default() }
    }

    /// Sets the name.
    #[must_use]
    pub fn named(self, name: impl Into<String>) -> Self {
        Self { name: name.into(), ..self }
    }

    /// Sets the base colour, in linear RGBA.
    #[must_use]
    pub fn base_color(self, color: impl Into<Vec4>) -> Self {
        self.uniform("base_color", color.into())
    }

    /// From 0 for paint, stone or cloth to 1 for metal.
    #[must_use]
    pub fn metallic(self, metallic: f32) -> Self {
        self.uniform("metallic", metallic)
    }

    /// From 0 for a mirror to 1 for chalk.
    #[must_use]
    pub fn roughness(self, roughness: f32) -> Self {
        self.uniform("roughness", roughness)
    }

    /// Sets the light that the surface gives off, in linear RGB.
    #[must_use]
    pub fn emissive(self, radiance: impl Into<Vec3>) -> Self {
        self.uniform("emissive", radiance.into())
    }

    /// Sets a uniform.
    #[must_use]
    pub fn uniform(mut self, name: &str, value: impl UniformValue) -> Self {
        set_named(&mut self.uniforms, name, value.into_vec4());
        self
    }

    /// Sets a texture.
    #[must_use]
    pub fn texture(mut self, name: &str, texture: impl IntoSlot) -> Self {
        set_named(&mut self.textures, name, texture.into_slot());
        self
    }

    /// Turns a flag on.
    #[must_use]
    pub fn flag(mut self, flag: &str) -> Self {
        if !self.flags.iter().any(|listed| listed == flag) {
            self.flags.push(flag.into());
        }
        self
    }

    /// Sets the class.
    #[must_use]
    pub fn class(self, class: impl Into<String>) -> Self {
        Self { class: class.into(), ..self }
    }

    /// Sets what alpha means.
    #[must_use]
    pub fn alpha(self, alpha: AlphaMode) -> Self {
        Self { alpha, ..self }
    }

    /// Draws back faces too.
    #[must_use]
    pub fn double_sided(self) -> Self {
        Self { double_sided: true, ..self }
    }

    /// A uniform's value, if this material sets it.
    pub fn uniform_value(&self, name: &str) -> Option<Vec4> {
        self.uniforms.iter().rfind(|(listed, _)| listed == name).map(|(_, value)| *value)
    }

    /// False if its shadow is sure to be its mesh's, whatever its uniforms, its texels and its objects' own values.
    pub(crate) fn values_shape_shadows(&self) -> bool {
        let stock = self.shader.as_deref() == Some(PBR_SHADER)
            && self.flags.iter().all(|flag| flag == "UNLIT" || flag == "UV_TRANSFORMS");
        !stock || self.alpha != AlphaMode::Opaque || self.has_flag("TRANSMISSION")
    }

    pub(crate) fn uses(&self, texture: TextureId) -> bool {
        self.textures.iter().any(|(_, slot)| slot.texture == texture)
    }
}

/// The checks that a model's materials share with the host's.
pub(crate) fn check_values<T>(
    uniforms: &[(String, Vec4)],
    alpha: AlphaMode,
    textures: &[(String, TextureSlot<T>)],
) -> Result {
    finite(uniforms.iter().all(|(_, value)| value.is_finite()), "uniform")?;
    uniforms.iter().try_for_each(|(name, value)| check_displacement(name, value.x))?;
    finite(!matches!(alpha, AlphaMode::Mask(cutoff) if !cutoff.is_finite()), "alpha cutoff")?;
    finite(textures.iter().all(|(_, slot)| slot.transform.is_finite()), "texture transform")
}

pub(crate) struct MaterialEntry {
    pub data: Material,
    /// What a model's file last said of it.
    pub from_file: Option<Box<Material>>,
    /// The objects that draw with it, at any level of detail.
    pub users: FxHashSet<u32>,
    /// How many models, lights and attachments hold it.
    pub holds: u32,
    /// The copies of it that instances animate.
    pub copies: Vec<MaterialId>,
    /// How many materials link to it.
    linked_by: u32,
    /// Whether [`Scene::edited_materials`] lists it.
    pub edited: bool,
    /// What the renderer has found of its shader.
    pub moves_vertices: bool,
    /// The metres that it, or a material that it links to, states.
    pub displacement: Option<f32>,
}

impl MaterialEntry {
    pub fn as_read(&self) -> &Material {
        self.from_file.as_deref().unwrap_or(&self.data)
    }
}

impl Scene {
    /// Adds a material.
    pub fn add_material(&mut self, material: Material) -> Result<MaterialId> {
        self.check_material(&material)?;
        Ok(self.insert_material(material))
    }

    pub(crate) fn insert_material(&mut self, data: Material) -> MaterialId {
        self.count_references(&data, 1);
        let entry = MaterialEntry {
            data,
            from_file: None,
            copies: Vec::new(),
            users: FxHashSet::default(),
            holds: 0,
            linked_by: 0,
            edited: false,
            moves_vertices: false,
            displacement: None,
        };
        let id = self.materials.insert(entry);
        self.read_displacement(id);
        self.changes.materials.note(id, Change::Added);
        id
    }

    fn check_material(&self, material: &Material) -> Result {
        check_values(&material.uniforms, material.alpha, &material.textures)?;
        material.textures.iter().try_for_each(|(_, slot)| self.textures.get(slot.texture).map(drop))?;
        material.link.map_or(Ok(()), |link| self.materials.get(link).map(drop))
    }

    fn count_references(&mut self, material: &Material, step: i32) {
        let count = |counter: &mut u32| *counter = counter.wrapping_add_signed(step);
        for (_, slot) in material.textures.iter() {
            count(&mut self.textures[slot.texture].holds);
        }
        for &link in material.link.iter() {
            count(&mut self.materials[link].linked_by);
        }
    }

    /// A material and those that it links to.
    pub(crate) fn material_chain(&self, id: MaterialId) -> impl Iterator<Item = MaterialId> {
        std::iter::successors(Some(id), |&id| self.materials[id].data.link)
    }

    /// A material's data.
    pub fn material(&self, id: MaterialId) -> Result<&Material> {
        Ok(&self.materials.get(id)?.data)
    }

    /// Every material.
    pub fn materials(&self) -> impl Iterator<Item = (MaterialId, &Material)> {
        self.materials.iter().map(|(id, entry)| (id, &entry.data))
    }

    /// A material of this name. It is a search, so keep the handle.
    pub fn find_material(&self, name: &str) -> Option<MaterialId> {
        let mut named = self.materials.iter().filter(|(_, entry)| entry.data.name == name);
        // Not a copy that an instance animates.
        named.clone().find(|(_, entry)| !entry.copies.is_empty()).or_else(|| named.next()).map(|(id, _)| id)
    }

    /// Gives a material new data.
    pub fn replace_material(&mut self, id: MaterialId, material: Material) -> Result {
        self.materials.get(id)?;
        self.check_material(&material)?;
        if material.link.is_some_and(|link| self.material_chain(link).any(|linked| linked == id)) {
            return Err(SceneError::Cycle("material"));
        }
        self.store_material(id, material);
        Ok(())
    }

    pub(crate) fn store_material(&mut self, id: MaterialId, material: Material) {
        if self.materials[id].data == material {
            return;
        }
        self.count_references(&material, 1);
        let mut before = std::mem::replace(&mut self.materials[id].data, material);
        self.count_references(&before, -1);
        let after = &self.materials[id].data;
        for (old, new) in before.uniforms.iter_mut().zip(&after.uniforms) {
            old.1 = new.1;
        }
        self.note_material(id, if before == *after { Change::Values } else { Change::Replaced });
    }

    /// Edits a copy of a material, and keeps the copy if it is valid. For a value that changes every frame,
    /// [`set_uniform`](Self::set_uniform) is cheaper.
    pub fn edit_material(&mut self, id: MaterialId, edit: impl FnOnce(&mut Material)) -> Result {
        let mut material = self.material(id)?.clone();
        edit(&mut material);
        self.replace_material(id, material)
    }

    /// Sets one uniform. It allocates only if the material did not have it.
    pub fn set_uniform(&mut self, id: MaterialId, name: &str, value: impl UniformValue) -> Result {
        let (material, value) = (&mut self.materials.get_mut(id)?.data, value.into_vec4());
        finite(value.is_finite(), "uniform")?;
        check_displacement(name, value.x)?;
        let before = material.uniform_value(name);
        if before != Some(value) {
            set_named(&mut material.uniforms, name, value);
            self.note_material(id, if before.is_some() { Change::Values } else { Change::Replaced });
        }
        Ok(())
    }

    pub(crate) fn note_material(&mut self, id: MaterialId, change: Change) {
        self.refresh_copies(id, change);
        let slots = match self.materials[id].linked_by {
            0 => id.index() as u32..id.index() as u32 + 1,
            _ => 0..self.materials.slot_count(),
        };
        for slot in slots {
            let follows = |material: &_| self.material_chain(*material).any(|linked| linked == id);
            if let Some(material) = self.materials.id_at(slot).filter(follows) {
                self.changes.materials.note(material, change);
                self.read_displacement(material);
                if change != Change::Values || self.materials[material].data.values_shape_shadows() {
                    self.note_material_shadows(material);
                }
            }
        }
    }

    pub(crate) fn note_material_shadows(&mut self, id: MaterialId) {
        if !std::mem::replace(&mut self.materials[id].edited, true) {
            self.edited_materials.push(id);
        }
    }

    /// Removes a material that nothing uses.
    pub fn remove_material(&mut self, id: MaterialId) -> Result {
        let entry = self.materials.get(id)?;
        if entry.holds > 0 || entry.linked_by > 0 || !entry.users.is_empty() {
            return Err(SceneError::InUse("material"));
        }
        let entry = self.materials.remove(id)?;
        self.count_references(&entry.data, -1);
        self.changes.materials.note(id, Change::Removed);
        self.shared_materials.retain(|_, shared| *shared != id);
        Ok(())
    }
}
