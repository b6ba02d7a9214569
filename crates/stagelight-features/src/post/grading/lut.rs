//! The look-up table that the setting `lut` names, as a 3D texture.

use glam::UVec3;
use stagelight_assets::Diagnostic;
use stagelight_core::{Flag, Frame, Registry, Resource, Setting, SettingId, SharedId};
use wgpu::util::DeviceExt;

use super::cube::CubeLut;
use crate::common::named_file::NamedFile;

#[derive(Default)]
pub(super) struct Lut {
    setting: SettingId,
    texture: SharedId,
    flag: Flag,
    /// What the setting last said.
    name: String,
    pub file: NamedFile,
    pub table: Option<CubeLut>,
    pub uploaded: bool,
}

impl Lut {
    pub fn register(&mut self, registry: &mut Registry<'_>) {
        let setting = Setting::words("lut", &["none"], "A look-up table that grades the tone-mapped sRGB picture.");
        self.setting = registry.setting(setting.or_text("a .cube file", |path| !path.is_empty()));
        (self.texture, self.flag) = (registry.shared("color_lut"), registry.flag("COLOR_LUT"));
    }

    pub fn update(&mut self, frame: &mut Frame) {
        if self.name != frame.settings.text(self.setting) {
            self.name = frame.settings.text(self.setting).into();
            (self.file, self.table, self.uploaded) = (NamedFile::default(), None, false);
            if self.name != "none" {
                self.read(frame).unwrap_or_else(|problem| frame.report(problem));
            }
        }
        if !std::mem::replace(&mut self.uploaded, true) {
            let view = self.table.as_ref().map(|table| upload(table, frame));
            frame.set_flag(self.flag, view.is_some());
            frame.share(self.texture, view.map(Resource::Texture));
        }
    }

    /// If it fails, the last table stays.
    pub fn read(&mut self, frame: &Frame) -> Result<(), Diagnostic> {
        self.table = Some(CubeLut::read(&self.file.read(frame.content(), &self.name)?)?);
        self.uploaded = false;
        Ok(())
    }
}

fn upload(table: &CubeLut, frame: &Frame) -> wgpu::TextureView {
    let side = table.side();
    let inputs = (0..side.pow(3)).map(|index| UVec3::new(index, index / side, index / (side * side)) % side);
    let values = inputs.flat_map(|input| table.apply(input.as_vec3() / (side - 1) as f32).extend(1.0).to_array());
    let texels: Vec<u8> = values.flat_map(|value| half::f16::from_f32(value).to_le_bytes()).collect();
    let descriptor = wgpu::TextureDescriptor {
        label: Some("color_lut"),
        size: wgpu::Extent3d { width: side, height: side, depth_or_array_layers: side },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D3,
        format: wgpu::TextureFormat::Rgba16Float,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    };
    let queue = frame.gpu.queue();
    let texture =
        frame.gpu.create(|device| device.create_texture_with_data(queue, &descriptor, Default::default(), &texels));
    texture.create_view(&Default::default())
}
