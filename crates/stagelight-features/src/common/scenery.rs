//! Notices changes to the scenery.

use stagelight_assets::fingerprint;
use stagelight_core::Frame;
use stagelight_scene::render::{CullQuery, Visible};

use super::roles::{Role, Roles};

/// Says when something baked from the scenery is out of date.
#[derive(Default)]
pub struct SceneryWatch {
    /// Every piece of scenery that is shown.
    pub objects: Vec<Visible>,
    /// The frame of the last look.
    checked: Option<u64>,
    object_count: usize,
    signature: Option<u64>,
}

impl SceneryWatch {
    /// True if the scenery differs from what the last call found.
    pub fn changed(&mut self, frame: &mut Frame) -> bool {
        let previous = self.checked.replace(frame.number());
        if previous == Some(frame.number()) {
            return false;
        }
        Roles::refresh(frame);
        let (scene, changes, roles) = (&frame.scene, &frame.changes, Roles::get(frame));
        let missed_frames = previous.is_none_or(|previous| previous + 1 != frame.number());
        let recounted = std::mem::replace(&mut self.object_count, scene.object_count()) != scene.object_count();
        let stirred = changes.caster_regions.iter().any(|(_, moving)| !moving);
        if !(roles.scenery_touched || missed_frames || recounted || stirred) {
            return false;
        }
        scene.cull(&CullQuery::default(), &mut self.objects);
        self.objects
            .retain(|visible| roles.of(visible.object) == Role::Scenery && !frame.awaits_shaders(visible.batch));
        let (mut signature, mut reshaped) = (0_u64, false);
        for visible in &self.objects {
            let info = scene.object_info(visible.object);
            let placement: &[u32] = bytemuck::cast_slice(&scene.object_rows()[visible.object as usize].world_from_mesh);
            let hash = fingerprint((info.id, info.mesh, info.material, info.casts_shadows, placement));
            signature = signature.wrapping_add(hash);
            reshaped |= changes.meshes.iter().any(|(mesh, _)| *mesh == info.mesh);
        }
        self.signature.replace(signature) != Some(signature) || reshaped
    }
}
