//! The buffer in which the GPU decides which lights and faces a view needs, and its asynchronous readback.
//!
//! It holds a word for each light, then the jobs, then their indirect draws. See `light_culling.wesl`.

use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering};

use stagelight_core::{Frame, Resource, SharedId};
use stagelight_scene::CameraId;
use wgpu::BufferUsages as Usage;

use super::selection::VisibleLights;
use crate::shadows::local::{Job, Jobs, ShadowAtlas};

/// In a light's word, above the bits of its faces.
const SHADED: u32 = 1 << 6;
const EVERYTHING: u32 = SHADED | (SHADED - 1);
/// A job's outcomes.
const HIDDEN: u32 = 0;
const DRAWN: u32 = 1;
/// Readbacks that may be in flight at once. Past that some are skipped, which only delays what the CPU learns.
const MOST_READBACKS: usize = 16;
/// The states of a readback.
const IDLE: u8 = 0;
const WAITING: u8 = 1;
const ARRIVED: u8 = 2;

struct Readback {
    buffer: wgpu::Buffer,
    state: Arc<AtomicU8>,
    camera: Option<CameraId>,
    /// Bytes to the first job, and to the end of the last.
    ends: [u64; 2],
    /// Counts the readbacks, so that a late one does not replace a newer.
    number: u64,
}

#[derive(Default)]
pub(super) struct GpuCulling {
    /// Of this buffer, and of the faces' versions.
    pub ids: [SharedId; 2],
    face_versions: Option<wgpu::Buffer>,
    lights: Vec<u32>,
    bytes: Vec<u8>,
    readbacks: Vec<Readback>,
    requested: u64,
    /// Each camera's latest readback, and how many lights it shaded.
    shaded: Vec<(Option<CameraId>, u64, u64)>,
    /// The number of a captured view's readback and, once that is in, the lights shaded and the faces drawn.
    captured: (u64, Option<[u64; 2]>),
}

impl GpuCulling {
    /// With `gated`, the GPU decides for this view.
    pub fn begin(&mut self, selection: &VisibleLights, jobs: &mut Jobs, gated: bool) {
        self.lights.clear();
        self.lights.extend(selection.kept().map(|seen| if seen.forced || !gated { EVERYTHING } else { 0 }));
        self.lights.resize(self.lights.len().next_multiple_of(4), 0);
        jobs.list.clear();
        jobs.draws.clear();
        (jobs.indirect, jobs.start) = (gated, size_of_val(&self.lights[..]) as u64);
    }

    pub fn upload(&mut self, frame: &mut Frame, shadows: &mut ShadowAtlas) {
        let (slots, jobs) = (shadows.slot_count(), &mut shadows.jobs);
        for index in 0..jobs.list.len() {
            jobs.list[index].first_draw = (jobs.draw_offset(jobs.list[index].first_draw as usize) / 4) as u32;
        }
        self.bytes.clear();
        self.bytes.extend_from_slice(bytemuck::cast_slice(&self.lights));
        self.bytes.extend_from_slice(bytemuck::cast_slice(&jobs.list));
        self.bytes.extend_from_slice(bytemuck::cast_slice(&jobs.draws));
        let compute = frame.gpu.capabilities().compute;
        let usage =
            if compute { Usage::VERTEX | Usage::STORAGE | Usage::INDIRECT | Usage::COPY_SRC } else { Usage::VERTEX };
        let buffer = room(frame, &mut jobs.buffer, self.ids[0], "light work", self.bytes.len(), usage);
        if !self.bytes.is_empty() {
            frame.gpu.queue().write_buffer(buffer, 0, &self.bytes);
        }
        if compute {
            // A new one has forgotten every version, which only redraws the faces that were not yet confirmed.
            room(frame, &mut self.face_versions, self.ids[1], "shadow versions", slots * 4, Usage::STORAGE);
        }
    }

    /// Asks for this view's decisions, to arrive some frames later.
    pub fn read_back(&mut self, frame: &Frame, jobs: &Jobs, encoder: &mut wgpu::CommandEncoder) {
        let (Some(source), ends) = (&jobs.buffer, [0, jobs.list.len()].map(|job| jobs.job_offset(job))) else { return };
        let is_idle = |readback: &Readback| readback.state.load(Ordering::Acquire) == IDLE;
        self.readbacks.retain(|readback| !is_idle(readback) || readback.buffer.size() >= source.size());
        if !self.readbacks.iter().any(is_idle) && self.readbacks.len() < MOST_READBACKS {
            let buffer = frame.gpu.buffer("light readback", source.size(), Usage::MAP_READ);
            self.readbacks.push(Readback { buffer, state: Arc::default(), camera: None, ends, number: 0 });
        }
        let Some(readback) = self.readbacks.iter_mut().find(|readback| is_idle(readback)) else { return };
        self.requested += 1;
        if frame.is_captured() {
            self.captured = (self.requested, None);
        }
        (readback.camera, readback.ends, readback.number) = (frame.camera_id(), ends, self.requested);
        readback.state.store(WAITING, Ordering::Release);
        encoder.copy_buffer_to_buffer(source, 0, &readback.buffer, 0, ends[1]);
        let state = readback.state.clone();
        encoder.map_buffer_on_submit(&readback.buffer, wgpu::MapMode::Read, ..ends[1], move |result| {
            state.store(if result.is_ok() { ARRIVED } else { IDLE }, Ordering::Release);
        });
    }

    /// Takes in the readbacks that have arrived, and returns how many faces they say were drawn.
    pub fn collect(&mut self, frame: &Frame, shadows: &mut ShadowAtlas) -> u64 {
        let mut drawn = 0;
        self.shaded.retain(|(camera, ..)| camera.is_some_and(|camera| frame.scene.camera(camera).is_ok()));
        for readback in self.readbacks.iter().filter(|readback| readback.state.load(Ordering::Acquire) == ARRIVED) {
            if let Ok(mapped) = readback.buffer.get_mapped_range(..readback.ends[1]) {
                let (lights, jobs) = mapped.split_at(readback.ends[0] as usize);
                let jobs = jobs.chunks_exact(size_of::<Job>()).map(bytemuck::pod_read_unaligned::<Job>);
                let drawn_before = drawn;
                // A hidden face stays on the CPU's list, since the next frame may reveal it.
                for job in jobs.filter(|job| job.outcome != HIDDEN) {
                    shadows.confirm(job.slot, job.version);
                    drawn += u64::from(job.outcome == DRAWN);
                }
                let shaded = lights.as_chunks().0.iter().filter(|word| u32::from_le_bytes(**word) & SHADED != 0);
                let result = (readback.camera, readback.number, shaded.count() as u64);
                if readback.number == self.captured.0 {
                    self.captured.1 = Some([result.2, drawn - drawn_before]);
                }
                match self.shaded.iter_mut().find(|known| known.0 == result.0) {
                    Some(known) if known.1 < result.1 => *known = result,
                    Some(_) => {}
                    None => self.shaded.push(result),
                }
            }
            readback.buffer.unmap();
            readback.state.store(IDLE, Ordering::Release);
        }
        drawn
    }

    /// The lights that the last captured view shaded and the faces that it drew, if its readback has been collected.
    pub fn take_captured(&mut self) -> Option<[u64; 2]> {
        self.captured.1.take()
    }

    /// How many lights the GPU last said that this camera shaded.
    pub fn shaded(&self, camera: Option<CameraId>) -> Option<u64> {
        self.shaded.iter().find(|known| known.0 == camera).map(|known| known.2)
    }
}

/// The buffer in `held`, made or remade so that it has at least `bytes`.
fn room<'a>(
    frame: &mut Frame,
    held: &'a mut Option<wgpu::Buffer>,
    id: SharedId,
    label: &str,
    bytes: usize,
    usage: Usage,
) -> &'a wgpu::Buffer {
    held.take_if(|buffer| buffer.size() < bytes as u64);
    held.get_or_insert_with(|| {
        let buffer = frame.gpu.buffer(label, (bytes * 2).next_power_of_two().max(1 << 15) as u64, usage);
        frame.share(id, Some(Resource::Buffer(buffer.clone())));
        buffer
    })
}
