//! Textures.

use stagelight_assets::{TexelFormat, TextureData, TextureKind};

use crate::changes::Change;
use crate::error::{Result, SceneError, require};
use crate::merge::hash_texture;
use crate::{Scene, TextureId};

/// The longest side of a render texture; no device that wgpu supports goes further.
const MAX_RENDER_SIZE: u32 = 32_768;

pub(crate) struct TextureEntry {
    pub data: TextureData,
    /// How many material slots and models hold it.
    pub holds: u32,
    /// How many of those are models.
    pub models: u32,
    /// Of its texels as a file had them: known for an embedded texture, and for any other once it is edited.
    pub file_hash: Option<u64>,
    /// Whether the host has changed what the file gave.
    pub edited: bool,
    /// Counts changes to `data`.
    revision: u64,
}

impl TextureEntry {
    /// Call it before the host's edit.
    fn mark_edited(&mut self) {
        if self.models > 0 || self.data.source.is_some() {
            self.file_hash.get_or_insert_with(|| hash_texture(&self.data));
            self.edited = true;
        }
    }
}

/// A rectangle of texels, from the top left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct TextureRegion {
    /// The first column.
    pub x: u32,
    /// The first row.
    pub y: u32,
    /// Columns.
    pub width: u32,
    /// Rows.
    pub height: u32,
}

impl TextureRegion {
    /// A rectangle from its top left corner and size.
    pub const fn new(x: u32, y: u32, width: u32, height: u32) -> Self {
        Self { x, y, width, height }
    }

    fn union(self, other: Self) -> Self {
        let (x, y) = (self.x.min(other.x), self.y.min(other.y));
        let right = (self.x + self.width).max(other.x + other.width);
        let bottom = (self.y + self.height).max(other.y + other.height);
        Self::new(x, y, right - x, bottom - y)
    }
}

pub(crate) fn check_texture(texture: &TextureData) -> Result {
    texture.validate().map_err(|error| SceneError::Invalid(error.message))
}

impl Scene {
    /// Adds a texture.
    pub fn add_texture(&mut self, texture: TextureData) -> Result<TextureId> {
        check_texture(&texture)?;
        Ok(self.insert_texture(texture))
    }

    /// Adds a texture for a camera to draw to. Its data has a size but no levels.
    pub fn add_render_texture(&mut self, width: u32, height: u32) -> Result<TextureId> {
        require!(
            [width, height].iter().all(|side| (1..=MAX_RENDER_SIZE).contains(side)),
            "a render texture of {width}x{height} cannot be made; give sides from 1 to {MAX_RENDER_SIZE}"
        );
        let mut texture = TextureData::default();
        (texture.name, texture.width, texture.height) = ("render texture".into(), width, height);
        Ok(self.insert_texture(texture))
    }

    pub(crate) fn insert_texture(&mut self, data: TextureData) -> TextureId {
        let id = self.textures.insert(TextureEntry {
            data,
            holds: 0,
            models: 0,
            file_hash: None,
            edited: false,
            revision: 0,
        });
        self.changes.textures.note(id, Change::Added);
        id
    }

    /// A texture's data.
    pub fn texture(&self, id: TextureId) -> Result<&TextureData> {
        Ok(&self.textures.get(id)?.data)
    }

    /// A number that changes whenever the texture's data does.
    #[doc(hidden)]
    pub fn texture_revision(&self, id: TextureId) -> Option<u64> {
        Some(self.textures.get(id).ok()?.revision)
    }

    /// Whether a handle names a texture made by [`add_render_texture`](Self::add_render_texture).
    pub fn is_render_texture(&self, id: TextureId) -> bool {
        self.texture(id).is_ok_and(|texture| texture.levels.is_empty())
    }

    /// Every texture.
    pub fn textures(&self) -> impl Iterator<Item = (TextureId, &TextureData)> {
        self.textures.iter().map(|(id, entry)| (id, &entry.data))
    }

    /// Gives a texture new data of any size and format.
    pub fn replace_texture(&mut self, id: TextureId, texture: TextureData) -> Result {
        self.textures.get(id)?;
        check_texture(&texture)?;
        self.textures[id].mark_edited();
        self.store_texture(id, texture);
        Ok(())
    }

    /// Gives a texture what its file now holds. If that is what it held before, the host's edits stay.
    #[doc(hidden)]
    pub fn reload_texture(&mut self, id: TextureId, texture: TextureData) -> Result {
        self.textures.get(id)?;
        check_texture(&texture)?;
        self.store_reloaded_texture(id, texture);
        Ok(())
    }

    pub(crate) fn store_reloaded_texture(&mut self, id: TextureId, texture: TextureData) {
        if !self.textures[id].edited || self.textures[id].file_hash != Some(hash_texture(&texture)) {
            self.unlist_embedded_texture(id);
            (self.textures[id].file_hash, self.textures[id].edited) = (None, false);
            self.store_texture(id, texture);
        }
    }

    /// Whether the host has changed a texture since its file was last applied.
    #[doc(hidden)]
    pub fn is_texture_edited(&self, id: TextureId) -> bool {
        self.textures.get(id).is_ok_and(|entry| entry.edited)
    }

    pub(crate) fn store_texture(&mut self, id: TextureId, texture: TextureData) {
        if self.textures[id].data != texture {
            self.textures[id].data = texture;
            self.note_texture(id, Change::Replaced);
        }
    }

    /// Overwrites a rectangle of a flat, uncompressed texture that has one level. `bytes` holds rows with no padding.
    pub fn update_texture(&mut self, id: TextureId, region: TextureRegion, bytes: &[u8]) -> Result {
        let entry = self.textures.get_mut(id)?;
        let texture @ TextureData { name, width, height, .. } = &entry.data;
        let texel = match texture.format {
            TexelFormat::Rgba8 => 4,
            TexelFormat::Rgba16 | TexelFormat::Rgba16Float => 8,
            _ => 0,
        };
        require!(
            texel > 0 && texture.kind == TextureKind::Flat && texture.levels.len() == 1,
            "texture {name:?} cannot be updated in part, as it is not flat, uncompressed and of one level; replace it"
        );
        let fits = |start: u32, size: u32, limit: u32| start.checked_add(size).is_some_and(|end| end <= limit);
        require!(
            fits(region.x, region.width, *width) && fits(region.y, region.height, *height),
            "{region:?} reaches outside texture {name:?}, which is {width}x{height}"
        );
        let (row, pitch) = (region.width as usize * texel, *width as usize * texel);
        let needed = row * region.height as usize;
        require!(bytes.len() == needed, "{region:?} of texture {name:?} takes {needed} bytes, not {}", bytes.len());
        if needed == 0 {
            return Ok(());
        }
        entry.mark_edited();
        let lines = entry.data.levels[0].chunks_exact_mut(pitch).skip(region.y as usize);
        for (line, source) in lines.zip(bytes.chunks_exact(row)) {
            line[region.x as usize * texel..][..row].copy_from_slice(source);
        }
        match self.changes.texture_regions.iter_mut().find(|(listed, _)| *listed == id) {
            Some((_, earlier)) => *earlier = earlier.union(region),
            None => self.changes.texture_regions.push((id, region)),
        }
        self.note_texture(id, Change::Values);
        Ok(())
    }

    fn note_texture(&mut self, id: TextureId, change: Change) {
        self.textures[id].revision += 1;
        self.changes.textures.note(id, change);
        if self.textures[id].holds == 0 {
            return;
        }
        // Texels can cut holes in a shadow.
        for slot in 0..self.materials.slot_count() {
            let uses = |material: &_| self.material_chain(*material).any(|link| self.materials[link].data.uses(id));
            let shaped = |material: &_| self.materials[*material].data.values_shape_shadows();
            if let Some(material) = self.materials.id_at(slot).filter(shaped).filter(uses) {
                self.note_material_shadows(material);
            }
        }
    }

    /// Removes a texture that no material or model uses.
    pub fn remove_texture(&mut self, id: TextureId) -> Result {
        if self.textures.get(id)?.holds > 0 {
            return Err(SceneError::InUse("texture"));
        }
        self.changes.textures.note(id, Change::Removed);
        self.unlist_embedded_texture(id);
        self.shared_textures.retain(|_, shared| *shared != id);
        self.textures.remove(id).map(drop)
    }
}
