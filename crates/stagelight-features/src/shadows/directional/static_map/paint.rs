//! The map as a picture that an artist paints on.
//!
//! The picture is white where the sun reaches the ground and black where something is in its way. What is kept is
//! how a painting differs from that, so a picture that comes back untouched changes nothing.

use std::path::Path;

use stagelight_assets::{Diagnostic, TextureData, TextureKind, read_texture};
use stagelight_core::{Flag, Frame, Registry, Resource, Setting, SettingId, SharedId};

use crate::common::named_file::NamedFile;

pub(super) const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;

/// A setting that names a file, and what it last said.
#[derive(Default)]
struct FileSetting {
    id: SettingId,
    path: Option<String>,
}

impl FileSetting {
    fn new(registry: &mut Registry<'_>, key: &'static str, about: &'static str) -> Self {
        let setting = Setting::words(key, &["none"], about).or_text("a PNG file", |path| !path.is_empty());
        Self { id: registry.setting(setting), path: None }
    }

    /// True if it has changed.
    fn follow(&mut self, frame: &Frame) -> bool {
        let now = Some(frame.settings.text(self.id)).filter(|text| *text != "none");
        let changed = self.path.as_deref() != now;
        if changed {
            self.path = now.map(String::from);
        }
        changed
    }
}

#[derive(Default)]
pub(super) struct Paint {
    source: FileSetting,
    destination: FileSetting,
    painting: Option<TextureData>,
    pub file: NamedFile,
    uploaded: bool,
    wants_export: bool,
    painting_name: SharedId,
    /// Colour is the painting's difference from the bake, and alpha is the bake's own picture.
    difference: Option<wgpu::TextureView>,
    pub difference_name: SharedId,
    /// Set while `difference` exists.
    pub compared: Flag,
    painted: Flag,
}

impl Paint {
    pub fn new(registry: &mut Registry<'_>) -> Self {
        Self {
            source: FileSetting::new(
                registry,
                "static_shadow_paint",
                "A painted copy of the static shadow map to use.",
            ),
            destination: FileSetting::new(
                registry,
                "static_shadow_export",
                "A new file to write the static shadow map to.",
            ),
            painting_name: registry.shared("static_shadow_painting"),
            difference_name: registry.shared("static_shadow_difference"),
            compared: registry.flag("STATIC_SHADOWS_COMPARED"),
            painted: registry.flag("STATIC_SHADOWS_PAINTED"),
            ..Self::default()
        }
    }

    /// Catches up with the settings, for a map of `side` texels if there is one. True if it must all be drawn again.
    pub fn follow_settings(&mut self, frame: &mut Frame, side: Option<u32>) -> bool {
        if self.source.follow(frame) {
            (self.painting, self.file, self.uploaded) = (None, NamedFile::default(), false);
            self.read(frame).unwrap_or_else(|problem| frame.report(problem));
        }
        let mut redraw = self.destination.follow(frame);
        self.wants_export = self.destination.path.is_some() && (self.wants_export || redraw);
        if !std::mem::replace(&mut self.uploaded, true) {
            let view = self.painting.as_ref().and_then(|painting| frame.upload_texture(painting, true));
            frame.share(self.painting_name, view.map(Resource::Texture));
            redraw = true;
        }
        let side = side.filter(|_| self.painting.is_some() || self.wants_export);
        if side != self.difference.as_ref().map(|view| view.texture().width()) {
            let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
            self.difference = side.map(|side| frame.gpu.texture("static shadow paint", [side; 2], FORMAT, usage));
            frame.share(self.difference_name, self.difference.clone().map(Resource::Texture));
            redraw |= side.is_some();
        }
        frame.set_flag(self.compared, side.is_some());
        frame.set_flag(self.painted, side.is_some() && self.painting.is_some());
        redraw
    }

    /// Reads the painting. If that fails, the last one stays.
    pub fn read(&mut self, frame: &Frame) -> Result<(), Diagnostic> {
        let (Some(path), content) = (&self.source.path, frame.content()) else { return Ok(()) };
        let file = self.file.read(content, path)?;
        let mut painting = read_texture(&file, &content.limits)?;
        if painting.kind != TextureKind::Flat {
            return Err(Diagnostic::error(
                "texture-shape",
                format!("{path} is a cube map; a painted shadow map is flat"),
            ));
        }
        painting.generate_mips = false;
        (self.painting, self.uploaded) = (Some(painting), false);
        Ok(())
    }

    /// Writes the picture if it has been asked for. Call it once the bake is submitted.
    pub fn export(&mut self, frame: &mut Frame) {
        let (Some(path), Some(view)) = (&self.destination.path, &self.difference) else { return };
        if !std::mem::take(&mut self.wants_export) {
            return;
        }
        let written = || -> Result<(), Box<dyn std::error::Error>> {
            let mut picture = frame.gpu.read(view.texture())?;
            for texel in picture.rgba.as_chunks_mut::<4>().0 {
                *texel = [texel[3], texel[3], texel[3], u8::MAX];
            }
            let png = picture.to_png()?;
            // Never over another file, which may hold hours of painting.
            Ok(stagelight_assets::write_new_file(Path::new(path), &png)?)
        };
        if let Err(cause) = written() {
            let problem =
                Diagnostic::error("export-failed", format!("the static shadow map was not written to {path}: {cause}"));
            frame.report(problem.help("name a file that does not exist yet, in a folder that does"));
        }
    }

    pub fn forget_gpu(&mut self) {
        (self.difference, self.uploaded) = (None, false);
    }
}
