//! Shadows for every light but the sun, in an atlas that is kept from frame to frame.

mod atlas;
mod cache;
mod camera;
mod passes;
mod sizes;

use std::ops::Range;

use stagelight_core::{Frame, Registry, Resource, Setting, SettingId, SharedId};
use stagelight_scene::Aabb;
use stagelight_scene::render::Visible;

use self::atlas::{Atlas, Block, LEVELS};
use self::cache::{Entry, Layer, Versions};
use self::camera::ShadowCamera;
pub(crate) use self::passes::{Job, Jobs, lower};
use self::sizes::SizeRequest;
use super::{Controls, casters};
use crate::common::anchor::rounding_error;
use crate::common::local_lights::LocalLight;

const FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;
/// By [`Layer`].
const ATLAS_NAMES: [&str; 2] = ["kept_shadows", "light_atlas"];
/// Two layers of six faces.
const SLOTS_PER_ENTRY: usize = 12;
/// Past this many changed boxes, listing every light's casters again is quicker than finding which they touch.
const MOST_REGIONS: usize = 64;
/// Blocks that have been idle for this many frames are the first to give way.
const LONG_IDLE: u64 = 120;

/// A light in the frustum of the camera or of a side view.
#[derive(Clone, Copy)]
pub(crate) struct VisibleLight {
    pub source: LocalLight,
    /// Occluders hide all that it reaches.
    pub hidden: bool,
    /// It may light a surface that is not in the depth buffer.
    pub open: bool,
    /// A side view may show it, so nothing of it can be culled.
    pub forced: bool,
    pub shadow: Option<Shadow>,
}

/// Where a light's shadow is in this view.
#[derive(Clone, Copy)]
pub(crate) struct Shadow {
    pub block: Block,
    pub lens: ShadowCamera,
    entry: usize,
}

/// How a face is redrawn, in the order that they run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Method {
    /// The kept layer is cleared and gets the static casters.
    Keep,
    /// The live layer is cleared and gets every caster.
    Whole,
    /// The live layer gets the kept one's texels, and then the moving casters.
    Restore,
}

impl Method {
    fn layer(self) -> Layer {
        if self == Self::Keep { Layer::Kept } else { Layer::Live }
    }

    /// Its part of [`Entry::casters`].
    fn casters(self) -> Range<usize> {
        usize::from(self == Self::Restore)..2 - usize::from(self == Self::Keep)
    }
}

/// A face that is not known to be up to date.
#[derive(Clone, Copy)]
struct Redraw {
    /// An index into the lights that reach the GPU.
    light: u32,
    shadow: Shadow,
    face: usize,
}

#[derive(Default)]
pub(crate) struct ShadowAtlas {
    pub controls: Controls,
    /// The faces that this view may draw.
    pub jobs: Jobs,
    /// Metres from each light to its near plane.
    pub near: f32,
    memory: SettingId,
    atlas: Atlas,
    /// By [`Layer`]: its name, and the size that it has now.
    textures: [(SharedId, [u32; 2]); 2],
    entries: Vec<Entry>,
    free: Vec<usize>,
    /// By light and level, so that two cameras can each keep their own size.
    entry_of: Vec<[Option<u32>; LEVELS]>,
    versions: Versions,
    /// How many views have placed their lights.
    view: u64,
    requests: Vec<SizeRequest>,
    found: Vec<Visible>,
    /// By [`Method`].
    redraws: [Vec<Redraw>; 3],
}

impl ShadowAtlas {
    pub fn register(&mut self, registry: &mut Registry<'_>) {
        shaders!(registry, "light_shadows");
        self.controls = Controls::register(registry);
        let about = "The most MiB that the shadows of all lights but the sun may take.";
        self.memory = registry.setting(Setting::number("light_shadow_memory", "128", 4.0..=1024.0, about));
        let about = "The edges of the shadows of all lights but the sun. soft takes four taps where crisp takes one.";
        registry.setting(Setting::words("light_shadow_filter", &["crisp", "soft"], about));
        self.textures = ATLAS_NAMES.map(|name| (registry.shared(name), [0; 2]));
    }

    pub fn forget_gpu(&mut self) {
        self.textures = self.textures.map(|(name, _)| (name, [0; 2]));
        self.jobs = Jobs::default();
        self.evict(|_| true);
    }

    pub fn note_changes(&mut self, frame: &mut Frame) {
        casters::begin_frame(frame);
        if self.entries.len() == self.free.len() {
            return;
        }
        let regions = frame.changes.caster_regions.iter().filter(|(_, moving)| !moving).map(|(bounds, _)| bounds);
        let count = regions.clone().count();
        for entry in self.entries.iter_mut().take_while(|_| count > 0) {
            let Some((lens, (range, _))) = entry.lens.zip(entry.listed_for) else { continue };
            let touches =
                |bounds: &Aabb| bounds.intersects_sphere(lens.origin.as_vec3(), range + rounding_error(lens.origin));
            if count > MOST_REGIONS || regions.clone().any(touches) {
                entry.listed_for = None;
            }
        }
    }

    /// How many versions the GPU has to remember.
    pub fn slot_count(&self) -> usize {
        self.entries.len() * SLOTS_PER_ENTRY
    }

    /// The face in this slot now holds this version.
    pub fn confirm(&mut self, slot: u32, version: u32) {
        let (entry, within) = (slot as usize / SLOTS_PER_ENTRY, slot as usize % SLOTS_PER_ENTRY);
        let face = self.entries.get_mut(entry).map(|entry| &mut entry.faces[within / 2]);
        if let Some(face) = face.filter(|face| face.wanted[within % 2] == version) {
            face.confirmed[within % 2] = version;
        }
    }

    pub fn has_redraws(&self) -> bool {
        self.redraws.iter().any(|redraws| !redraws.is_empty())
    }

    /// Gives the view's lights their blocks, and lists the faces to redraw.
    pub fn plan(&mut self, frame: &mut Frame, lights: &mut [VisibleLight]) {
        self.redraws.iter_mut().for_each(Vec::clear);
        self.place(frame, lights);
        let cached = frame.settings.is_on(self.controls.cached);
        // 2 cm at life size. Small objects alone can bring it nearer, which hides nothing that should cast.
        let typical = casters::typical_radius(frame);
        self.near = 0.02 * if typical < 0.25 { typical } else { casters::world_scale(frame) };
        for (light, seen) in (0..).zip(lights.iter_mut().filter(|seen| !seen.hidden)) {
            let VisibleLight { source, shadow: Some(shadow), forced, .. } = seen else { continue };
            shadow.lens = ShadowCamera::new(source, frame, self.near, &mut self.found);
            let (Shadow { block, lens, .. }, entry) = (*shadow, &mut self.entries[shadow.entry]);
            // What a moving light kept would be of no use in the next frame.
            let keeps = cached && entry.lens.is_none_or(|before| before == lens);
            entry.refresh(frame, (lens, source.range), !cached, &mut self.versions, &mut self.found);
            let error = frame.mesh_error();
            let strays =
                error.dot(lens.origin.as_vec3().extend(1.0)).max(0.0) + error.truncate().length() * source.range;
            let needed =
                if *forced { u8::MAX } else { lens.faces_within(block, source.range, &frame.query().planes, strays) };
            for (index, face) in entry.faces[..lens.face_count()].iter().enumerate() {
                if needed >> index & 1 == 0 || face.is_current(Layer::Live) {
                    continue;
                }
                let methods = match (keeps, face.is_current(Layer::Kept), face.has_movers()) {
                    (true, true, _) => &[Method::Restore][..],
                    (true, false, true) => &[Method::Keep, Method::Restore],
                    _ => &[Method::Whole],
                };
                let redraw = Redraw { light, shadow: *shadow, face: index };
                for method in methods {
                    self.redraws[*method as usize].push(redraw);
                }
            }
        }
        let used = [!self.redraws[Method::Keep as usize].is_empty(), self.has_redraws()];
        for (((id, size), name), used) in self.textures.iter_mut().zip(ATLAS_NAMES).zip(used) {
            // The graph needs a texture even while no light has a shadow.
            let wanted =
                if used || *size == self.atlas.size() { self.atlas.size().map(|side| side.max(1)) } else { [1; 2] };
            if std::mem::replace(size, wanted) != wanted {
                let texture = frame.gpu.texture(name, wanted, FORMAT, wgpu::TextureUsages::RENDER_ATTACHMENT);
                frame.share(*id, Some(Resource::Texture(texture)));
            }
        }
    }

    /// Hidden lights get blocks too. Where a block lies decides how its triangles round, so the picture would
    /// otherwise depend on culling.
    fn place(&mut self, frame: &Frame, lights: &mut [VisibleLight]) {
        let mebibytes = frame.settings.number(self.memory).unwrap_or_default();
        let face = Atlas::face_for(mebibytes, frame.gpu.capabilities().max_texture_side);
        if face != self.atlas.face {
            self.evict(|_| true);
            self.atlas = Atlas::new(face);
        }
        let mut requests = std::mem::take(&mut self.requests);
        let casting = lights.iter().enumerate().filter(|(_, seen)| seen.source.shadows);
        requests.clear();
        requests.extend(casting.map(|(light, seen)| SizeRequest::new(light, &seen.source, frame, &self.atlas)));
        sizes::fit(&mut requests, &self.atlas);
        self.view += 1;
        let now = (frame.number(), self.view);
        for attempt in 0..5 {
            if self.try_to_place(&mut requests, lights, now) {
                break;
            }
            self.evict(|Entry { used_at: (frame, view), .. }| match attempt {
                0 => frame + LONG_IDLE < now.0,
                1 => frame + 1 < now.0,
                2 => *view < now.1,
                _ => true,
            });
        }
        self.requests = requests;
    }

    fn try_to_place(&mut self, requests: &mut [SizeRequest], lights: &mut [VisibleLight], now: (u64, u64)) -> bool {
        let mut unplaced = 0;
        for at in 0..requests.len() {
            let SizeRequest { light, level, .. } = requests[at];
            let id = lights[light].source.id;
            let known = self.entry_of.get(id.index()).and_then(|entries| entries[level]).map(|entry| entry as usize);
            match known
                .filter(|entry| self.entries[*entry].light == Some(id) && self.entries[*entry].block.level == level)
            {
                Some(entry) => lights[light].shadow = Some(self.use_entry(entry, now)),
                None => {
                    requests.swap(unplaced, at);
                    unplaced += 1;
                }
            }
        }
        requests[..unplaced].sort_unstable_by_key(|request| (request.level, request.light));
        requests[..unplaced].iter().all(|&SizeRequest { light, level, .. }| {
            let Some(block) = self.atlas.take(level) else { return false };
            let (id, entry) = (lights[light].source.id, self.free.pop().unwrap_or(self.entries.len()));
            self.entries.resize_with(self.entries.len().max(entry + 1), Entry::default);
            self.entries[entry].assign(id, block);
            self.entry_of.resize(self.entry_of.len().max(id.index() + 1), [None; LEVELS]);
            self.entry_of[id.index()][level] = Some(entry as u32);
            lights[light].shadow = Some(self.use_entry(entry, now));
            true
        })
    }

    fn use_entry(&mut self, entry: usize, now: (u64, u64)) -> Shadow {
        self.entries[entry].used_at = now;
        Shadow { block: self.entries[entry].block, lens: ShadowCamera::default(), entry }
    }

    fn evict(&mut self, goes: impl Fn(&Entry) -> bool) {
        for (index, entry) in self.entries.iter_mut().enumerate() {
            if goes(entry) && entry.light.take().is_some() {
                self.atlas.give_back(entry.block);
                self.free.push(index);
            }
        }
    }
}
