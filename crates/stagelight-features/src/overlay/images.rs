//! The scene's textures as the overlay draws them. Small ones share an atlas, and so a draw. One that is large, or
//! whose texels change, is drawn by itself through a material.

use glam::{UVec2, Vec2};
use stagelight_assets::{Diagnostic, Sampler, TextureKind, TextureSlot, Wrap};
use stagelight_core::Frame;
use stagelight_scene::render::Change;
use stagelight_scene::{Material, MaterialId, TextureId};

use crate::common::atlas::{Atlas, Cell};

/// The longest side that goes in the atlas.
const LARGEST_PACKED: u32 = 512;

pub(super) struct Images {
    pub atlas: Atlas<TextureId>,
    /// With `optimize=off`, every image is drawn by itself.
    pub packs: bool,
    /// Those whose texels change, or that the atlas could not hold beside the rest.
    unpacked: Vec<TextureId>,
    /// Each with the frame that last drew it.
    separate: Vec<(TextureId, MaterialId, u64)>,
}

impl Default for Images {
    fn default() -> Self {
        Self { atlas: Atlas::of_images("overlay images"), packs: true, unpacked: Vec::new(), separate: Vec::new() }
    }
}

impl Images {
    pub fn begin_frame(&mut self, frame: &mut Frame) {
        for &(texture, change) in &frame.changes.textures {
            if change == Change::Values && self.atlas.get(&texture).is_some() {
                self.unpacked.push(texture);
            }
            self.unpacked.retain(|known| *known != texture || change == Change::Values);
            self.atlas.forget(&texture);
        }
        // A material holds its texture in the scene, so it goes as soon as it is idle.
        let number = frame.number();
        for (_, material, _) in self.separate.extract_if(.., |(.., drawn_at)| *drawn_at + 1 < number) {
            frame.scene.remove_material(material).ok();
        }
    }

    /// Where a texture's texels are: in the atlas, or all of what the material binds.
    pub fn find(&mut self, frame: &mut Frame, texture: TextureId) -> Result<(Cell, Option<MaterialId>), Diagnostic> {
        if let Some(cell) = self.atlas.get(&texture).filter(|_| self.packs) {
            return Ok((cell, None));
        }
        let left_out =
            |id, cause: &dyn std::fmt::Display| Diagnostic::warning(id, format!("an image is left out: {cause}"));
        let data = frame.scene.texture(texture).map_err(|error| left_out(error.id(), &error))?;
        if data.kind != TextureKind::Flat {
            return Err(left_out("texture-shape", &"its texture is not flat"));
        }
        let size = UVec2::new(data.width, data.height);
        let whole = Cell { corner: Vec2::ZERO, size: size.as_vec2() };
        let is_packed = self.packs && size.max_element() <= LARGEST_PACKED && !data.levels.is_empty();
        let known = self.separate.iter().position(|(known, ..)| *known == texture);
        if is_packed && !self.unpacked.contains(&texture) {
            if let Some(cell) = self.atlas.insert_image(frame, texture, data) {
                return Ok((cell, None));
            }
            if !self.atlas.is_hopelessly_full(frame) {
                // The atlas is about to make room, and everything is then laid again.
                return Ok((whole, None));
            }
            self.unpacked.push(texture);
        }
        if let Some((_, material, drawn_at)) = known.map(|index| &mut self.separate[index]) {
            *drawn_at = frame.number();
            return Ok((whole, Some(*material)));
        }
        let (mut slot, mut sampler) = (TextureSlot::new(texture), Sampler::default());
        sampler.wrap = [Wrap::Clamp; 2];
        slot.sampler = Some(sampler);
        let material =
            Material::with_shader(super::pass::SHADER).named("overlay image").texture("overlay_picture", slot);
        let material = frame.scene.add_material(material).map_err(|error| left_out(error.id(), &error))?;
        self.separate.push((texture, material, frame.number()));
        Ok((whole, Some(material)))
    }
}
