//! Which object a pixel shows, answered by the GPU with no wait for it.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::atomic::{AtomicU8, Ordering};

use glam::{Mat4, Vec2, Vec3};
use stagelight_assets::Diagnostic;
use stagelight_assets::pipeline::Command;
use stagelight_core::{Feature, Frame, Geometry, GeometryDesc, Lowering, Pass, PassDesc, Registry, ViewSlot};
use stagelight_graph::{Init, PassInfo, TextureDesc, TextureRef};
use stagelight_scene::render::{CullQuery, Visible};
use stagelight_scene::{ALL_LAYERS, CameraId, NodeId, ObjectId};

use crate::common::on_demand::OnDemand;

/// Questions that may be on their way at once. While this many are, a frame asks none.
const MOST_IN_FLIGHT: usize = 4;
const WAITING: u8 = 0;
const MAPPED: u8 = 1;
const FAILED: u8 = 2;

/// What a pixel showed.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Pick {
    /// The pixel that was asked about.
    pub pixel: [u32; 2],
    /// `None` for the background, and for a pixel outside the picture.
    pub hit: Option<Hit>,
}

/// The surface in a pixel.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// Its object, which may since have been removed.
    pub object: ObjectId,
    /// That object's node.
    pub node: NodeId,
    /// The point in the world.
    pub position: Vec3,
}

struct Question {
    buffer: wgpu::Buffer,
    state: Arc<AtomicU8>,
    pixel: [u32; 2],
    /// What was drawn, since an index may mean another object by the time of the answer.
    candidates: Vec<(ObjectId, NodeId)>,
}

/// The command `<PickObjects/>`, which draws the objects behind one pixel, posed and with their holes, to a target of
/// one texel. The answer comes a frame or two later, and no frame waits for it.
pub struct Picking {
    /// Only objects on these layers can be picked, or hide others.
    pub layers: u32,
    pointer: Option<(CameraId, [u32; 2])>,
    latest: Option<Pick>,
    /// That of the view being drawn.
    asking: Option<Question>,
    in_flight: VecDeque<Question>,
    spare: Vec<Question>,
    command: OnDemand,
}

impl Default for Picking {
    fn default() -> Self {
        Self {
            layers: ALL_LAYERS,
            pointer: None,
            latest: None,
            asking: None,
            in_flight: VecDeque::new(),
            spare: Vec::new(),
            command: OnDemand::default(),
        }
    }
}

impl Picking {
    /// From now on, every frame asks what this pixel of the camera's view shows, counted from the view's top left.
    pub fn point_at(&mut self, camera: CameraId, pixel: [u32; 2]) {
        self.pointer = Some((camera, pixel));
    }

    /// Stops asking, and forgets every answer.
    pub fn stop(&mut self) {
        (self.pointer, self.latest) = (None, None);
        self.in_flight.clear();
    }

    /// The newest answer that had arrived when the last frame began.
    pub fn latest(&self) -> Option<Pick> {
        self.latest
    }
}

impl Question {
    fn answer(&self) -> Option<Pick> {
        let [number, x, y, z] = bytemuck::pod_read_unaligned::<[u32; 4]>(&self.buffer.get_mapped_range(..).ok()?);
        self.buffer.unmap();
        let position = Vec3::from([x, y, z].map(f32::from_bits));
        let found = self.candidates.iter().find(|(object, _)| object.index() as u32 + 1 == number);
        Some(Pick { pixel: self.pixel, hit: found.map(|&(object, node)| Hit { object, node, position }) })
    }
}

impl Feature for Picking {
    fn register(&mut self, registry: &mut Registry<'_>) {
        crate::common::register_shaders(registry);
        shaders!(registry, "picking");
        registry.surface_contexts("shaders/stagelight/picking.wesl");
        self.command = OnDemand::new(registry, "PickObjects", &[]);
    }

    fn lower(&mut self, _: &Command, lowering: &mut Lowering<'_>) -> Result<(), Diagnostic> {
        if !self.command.is_wanted(lowering) {
            return Ok(());
        }
        let [texel, depth] = [wgpu::TextureFormat::Rgba32Uint, wgpu::TextureFormat::Depth32Float]
            .map(|format| lowering.texture("picked", TextureDesc::new(format).fixed(1, 1)));
        let clear = Init::Clear([0.0; 4]);
        let mut pass = PassDesc::new("PickObjects").color(texel, clear).depth(depth, clear).early();
        let geometry = lowering.geometry(&mut pass, GeometryDesc::new("PICK"));
        lowering.add(pass, Ask { geometry, objects: Vec::new(), view: ViewSlot::default() });
        let pass = PassDesc::copy("read the pick").declare(move |builder| _ = builder.copy_from(texel));
        lowering.add(pass.side_effect().early(), ReadBack(texel));
        Ok(())
    }

    fn begin_frame(&mut self, frame: &mut Frame) {
        self.command.note(frame, "picking", self.pointer.is_some());
        if self.in_flight.is_empty() {
            return;
        }
        // A lost device is reported by the frame itself.
        _ = frame.gpu.device().poll(wgpu::PollType::Poll);
        while let Some(question) = self.in_flight.pop_front_if(|oldest| oldest.state.load(Ordering::Acquire) != WAITING)
        {
            if question.state.swap(WAITING, Ordering::AcqRel) == MAPPED {
                self.latest = question.answer().or(self.latest);
                self.spare.push(question);
            }
        }
    }

    fn end_view(&mut self, _: &mut Frame) {
        let Some(question) = self.asking.take() else { return };
        let state = question.state.clone();
        let note =
            move |result: Result<(), _>| state.store(if result.is_ok() { MAPPED } else { FAILED }, Ordering::Release);
        question.buffer.map_async(wgpu::MapMode::Read, .., note);
        self.in_flight.push_back(question);
    }

    fn forget_gpu(&mut self) {
        (self.asking, self.in_flight, self.spare) = Default::default();
    }
}

struct Ask {
    geometry: Geometry,
    objects: Vec<Visible>,
    view: ViewSlot,
}

impl Pass for Ask {
    type Feature = Picking;

    fn plan(&mut self, picking: &mut Picking, frame: &mut Frame) -> bool {
        let Some((_, pixel)) = picking.pointer.filter(|(camera, _)| frame.camera_id() == Some(*camera)) else {
            return false;
        };
        if picking.in_flight.len() >= MOST_IN_FLIGHT {
            return false;
        }
        // A lens that spreads this one pixel over the whole of clip space.
        let size = glam::UVec2::from(frame.output_size());
        let from_middle = (size.as_vec2() - glam::UVec2::from(pixel).as_vec2() * 2.0 - 1.0) * Vec2::new(1.0, -1.0);
        let zoom = Mat4::from_translation(from_middle.extend(0.0)) * Mat4::from_scale(size.as_vec2().extend(1.0));
        let mut view = frame.camera;
        view.clip_from_view = zoom * view.clip_from_view;
        let inside = pixel[0] < size.x && pixel[1] < size.y;
        let layers = if inside { frame.query().layers & picking.layers } else { 0 };
        frame.scene.cull(&CullQuery { planes: view.frustum(), layers, ..*frame.query() }, &mut self.objects);
        self.geometry.begin(frame);
        self.geometry.add(frame, &self.objects);
        self.view = frame.push_view(&view, [1, 1]);

        let mut question = picking.spare.pop().unwrap_or_else(|| Question {
            buffer: frame.gpu.buffer("picked", 16, wgpu::BufferUsages::MAP_READ),
            state: Arc::default(),
            pixel,
            candidates: Vec::new(),
        });
        let drawn = self.objects.iter().map(|visible| frame.scene.object_info(visible.object));
        question.pixel = pixel;
        question.candidates.clear();
        question.candidates.extend(drawn.map(|info| (info.id, info.node)));
        picking.asking = Some(question);
        true
    }

    fn prepare(&mut self, _: &mut Picking, frame: &mut Frame, info: &PassInfo) {
        self.geometry.prepare(frame, info);
    }

    fn render(&mut self, _: &mut Picking, frame: &mut Frame, pass: &mut wgpu::RenderPass<'_>, _: &PassInfo) {
        self.geometry.record_range(pass, frame, 0..self.geometry.batches().len(), self.view);
    }
}

struct ReadBack(TextureRef);

impl Pass for ReadBack {
    type Feature = Picking;

    fn plan(&mut self, picking: &mut Picking, _: &mut Frame) -> bool {
        picking.asking.is_some()
    }

    fn encode(&mut self, picking: &mut Picking, _: &mut Frame, encoder: &mut wgpu::CommandEncoder, info: &PassInfo) {
        if let Some(Question { buffer, .. }) = &picking.asking {
            let (texture, into) =
                (info.texture(self.0), wgpu::TexelCopyBufferInfo { buffer, layout: Default::default() });
            encoder.copy_texture_to_buffer(texture.as_image_copy(), into, texture.size());
        }
    }
}
