//! What one light's block of the atlas should hold, and what it is known to.
//!
//! A face has a version for each of two layers. A new one is issued whenever the casters that the layer shows are not
//! the ones that it showed, or have changed since.

use stagelight_core::Frame;
use stagelight_scene::LightId;
use stagelight_scene::render::{CullQuery, Motion, Visible};

use super::atlas::Block;
use super::camera::ShadowCamera;
use crate::shadows::casters;

/// One of the two atlases, which have the same layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Layer {
    /// Static casters alone, for faces that moving ones touch.
    Kept,
    /// What surfaces read.
    Live,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Face {
    /// Of the static casters and the moving ones; 0 for none.
    signatures: [u64; 2],
    /// By [`Layer`].
    pub wanted: [u32; 2],
    pub confirmed: [u32; 2],
}

impl Face {
    pub fn is_current(&self, layer: Layer) -> bool {
        self.wanted[layer as usize] == self.confirmed[layer as usize]
    }

    pub fn has_movers(&self) -> bool {
        self.signatures[1] != 0
    }
}

/// Issues versions, none twice and none 0.
#[derive(Default)]
pub(super) struct Versions(u32);

impl Versions {
    fn next(&mut self) -> u32 {
        self.0 = self.0.wrapping_add(1).max(1);
        self.0
    }
}

#[derive(Default)]
pub(super) struct Entry {
    /// `None` while it is free.
    pub light: Option<LightId>,
    pub block: Block,
    /// The frame and the view in which it was last wanted.
    pub used_at: (u64, u64),
    /// `None` until its casters have been listed.
    pub lens: Option<ShadowCamera>,
    /// The range and layers that the static casters were listed for; `None` if one of them may have changed.
    pub listed_for: Option<(f32, u32)>,
    /// Static, then moving, each with a bit for each face that shows it.
    pub casters: [Vec<(Visible, u8)>; 2],
    pub faces: [Face; 6],
}

impl Entry {
    /// Starts afresh, and keeps the lists' memory.
    pub fn assign(&mut self, light: LightId, block: Block) {
        *self = Self { light: Some(light), block, casters: std::mem::take(&mut self.casters), ..Self::default() };
    }

    /// Brings the lists and the wanted versions up to date. With `afresh`, every face gets a new one.
    pub fn refresh(
        &mut self,
        frame: &Frame,
        (lens, range): (ShadowCamera, f32),
        afresh: bool,
        versions: &mut Versions,
        found: &mut Vec<Visible>,
    ) {
        let CullQuery { layers, lod, .. } = *frame.query();
        let query = lens.query(self.block, range, layers);
        let afresh = self.lens.replace(lens) != Some(lens) || afresh;
        let mut signatures = [self.faces.map(|face| face.signatures[0]), [0; 6]];
        if self.listed_for.replace((range, layers)) != Some((range, layers)) || afresh {
            // At their finest, since what is kept must not depend on where the camera was.
            frame.scene.cull(&CullQuery { motion: Motion::StaticOnly, ..query }, found);
            signatures[0] = self.list(0, frame, lens, found);
        }
        frame.scene.cull(&CullQuery { motion: Motion::MovingOnly, lod, ..query }, found);
        signatures[1] = self.list(1, frame, lens, found);
        for (index, face) in self.faces.iter_mut().enumerate() {
            let now = signatures.map(|signatures| signatures[index]);
            let before = std::mem::replace(&mut face.signatures, now);
            if afresh || before[0] != now[0] {
                face.wanted[Layer::Kept as usize] = versions.next();
            }
            if afresh || before != now {
                face.wanted[Layer::Live as usize] = versions.next();
            }
        }
    }

    /// Returns each face's signature, which does not depend on the casters' order.
    fn list(&mut self, kind: usize, frame: &Frame, lens: ShadowCamera, found: &[Visible]) -> [u64; 6] {
        let mut signatures = [0_u64; 6];
        self.casters[kind].clear();
        for &caster in found {
            let bounds = frame.scene.cull_bounds(caster.object);
            if casters::is_sky(frame, caster.object) && !lens.is_inside(&bounds) {
                continue;
            }
            let faces = lens.faces_showing(self.block, &bounds);
            let key = frame.scene.shadow_revision(caster.object) ^ u64::from(caster.batch) << 44;
            let hash = scrambled(scrambled(key) ^ u64::from(caster.object));
            for (face, signature) in signatures.iter_mut().enumerate() {
                *signature = signature.wrapping_add(hash * u64::from(faces >> face & 1));
            }
            self.casters[kind].push((caster, faces));
        }
        signatures
    }
}

/// Spreads each bit over all 64, so that sums of different keys do not meet.
fn scrambled(key: u64) -> u64 {
    fastrand::Rng::with_seed(key).u64(..)
}
