//! Finds what the scene's materials need of the frame's structure, before it is lowered.

use stagelight_assets::AlphaMode;
use stagelight_scene::MaterialId;
use stagelight_scene::render::Change;

use crate::draw::{is_transmissive, material_flags};
use crate::shader::DrawKind;
use crate::{Flag, Frame, FrameResource, Registry};

/// Set once the scene has had a material that is sorted by depth.
pub(crate) const HAS_BLENDED: &str = "HAS_BLENDED_MATERIALS";

/// Its flags stay set, so that a material which comes and goes changes the frame only once.
pub(crate) struct FrameReaders {
    reads: [Flag; 5],
    blended: Flag,
    has_seen_all: bool,
    waiting: Vec<MaterialId>,
}

impl FrameReaders {
    pub fn new(registry: &mut Registry<'_>) -> Self {
        let reads = FrameResource::ALL.map(|resource| registry.flag(&resource.flag()));
        Self { reads, blended: registry.flag(HAS_BLENDED), has_seen_all: false, waiting: Vec::new() }
    }

    /// After a shader has changed.
    pub fn look_again(&mut self) {
        self.has_seen_all = false;
    }

    pub fn update(&mut self, frame: &mut Frame) {
        if std::mem::replace(&mut self.has_seen_all, true) {
            let changed = frame.changes.materials.iter().filter(|(_, change)| *change != Change::Values);
            self.waiting.extend(changed.map(|(id, _)| *id));
        } else {
            self.waiting.extend(frame.scene.materials().map(|(id, _)| id));
        }
        let mut wanted = Vec::new();
        while let Some(id) = self.waiting.pop() {
            self.note(frame, id, &mut wanted);
            for flag in wanted.drain(..) {
                frame.ask_flag(flag, true);
            }
        }
    }

    /// Lists the flags that a material needs.
    fn note(&self, frame: &mut Frame, id: MaterialId, wanted: &mut Vec<Flag>) {
        let Ok(material) = frame.scene.material(id) else { return };
        if is_transmissive(material) {
            wanted.push(self.reads[FrameResource::Color as usize]);
            if material.has_flag("VOLUME") {
                wanted.push(self.reads[FrameResource::Depth as usize]);
            }
        }
        if is_transmissive(material) || material.alpha == AlphaMode::Blend {
            wanted.push(self.blended);
        }
        let Some(shader) = material.shader.as_ref().filter(|shader| frame.shaders.may_read_frame(shader)) else {
            return;
        };
        let mut flags = frame.flags.clone();
        material_flags(material, &mut frame.shaders, &mut flags);
        let offered = FrameResource::ALL.map(|resource| resource.name().to_uppercase());
        for name in crate::renderer::USUAL_MESH.into_iter().chain(offered.iter().map(String::as_str)) {
            flags.set(frame.shaders.flag(name), true);
        }
        for context in frame.shaders.own_contexts(shader).into_iter().chain(["FORWARD".into(), "TRANSLUCENT".into()]) {
            // A broken shader is reported when it is drawn.
            let Ok(Some(variant)) = frame.shaders.variant(shader, &context, DrawKind::Geometry, &flags) else {
                continue;
            };
            for (resource, flag) in FrameResource::ALL.into_iter().zip(self.reads) {
                if variant.compiled.binding(resource.name()).is_some() {
                    wanted.push(flag);
                }
            }
        }
    }
}
