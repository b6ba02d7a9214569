//! From the grid to the texture that shaders read: upscale, then blur and fade. Both rest while nothing changes.

use glam::Vec4;
use stagelight_core::{Draw, DrawDesc, Frame, Lowering, Pass, PassDesc, Registry, Resource, SharedId};
use stagelight_graph::{Init, PassInfo, TextureDesc};
use wgpu::TextureFormat::{R8Unorm, R16Float};

use super::FogOfWar;
use crate::common::byte_texture::{byte_texture, write_bytes};

const SHADER: &str = "shaders/stagelight/fog_of_war_passes.wesl";
/// Texels along each side of the map.
const SIDE: u32 = 512;
/// A fade ends once no more than this share of a change is left.
const NEGLIGIBLE: f32 = 0.002;

/// The fog on the GPU. Every camera shares it.
#[derive(Default)]
pub(super) struct Map {
    /// The grid's texture, the map, and the share of the way to fade.
    names: [SharedId; 3],
    /// The grid's texture, and what it holds.
    uploaded: Option<wgpu::TextureView>,
    held: Vec<u8>,
    /// The share of the last change that has yet to show.
    remaining: f32,
    /// The number and time of the last frame that was planned.
    planned: Option<(u64, f64)>,
    /// Whether the view being drawn updates the map.
    draws: bool,
}

impl Map {
    pub fn register(&mut self, registry: &mut Registry<'_>) {
        self.names = ["fog_of_war_grid", "fog_of_war_map", "fog_of_war_fade"].map(|name| registry.shared(name));
    }

    /// The next frame shows the grid at once.
    pub fn restart(&mut self) {
        self.uploaded = None;
    }

    pub fn lower(&self, lowering: &mut Lowering<'_>) {
        let upscaled = lowering.texture("fog contours", TextureDesc::new(R8Unorm).fixed(SIDE, SIDE));
        let map = lowering.import("fog of war", self.names[1], TextureDesc::new(R16Float).fixed(SIDE, SIDE));
        let quad = DrawDesc::quad().shader(SHADER);
        let mut pass = PassDesc::new("upscale").color(upscaled, Init::Overwrite).early();
        let draw = lowering.draw(&mut pass, quad.clone().context("UPSCALE"));
        lowering.add(pass, Step { draw, first: true });
        let mut pass = PassDesc::new("blur and fade").color(map, Init::Keep).early();
        let draw = lowering.draw(&mut pass, quad.context("FADE").texture("contours", upscaled));
        lowering.add(pass, Step { draw, first: false });
        lowering.publish("fog_of_war_map", map);
    }
}

impl FogOfWar {
    /// Uploads the grid, and says whether the map must be drawn.
    fn advance(&mut self, frame: &mut Frame) -> bool {
        let ([grid_name, map_name, fade_name], map) = (self.map.names, &mut self.map);
        if frame.shared(map_name).is_none() {
            let texture = frame.gpu.texture("fog of war", [SIDE; 2], R16Float, wgpu::TextureUsages::RENDER_ATTACHMENT);
            frame.share(map_name, Some(Resource::Texture(texture)));
        }
        let before = map.planned.replace((frame.number(), frame.time()));
        if self.area.is_none() || before.is_some_and(|(number, _)| number == frame.number()) {
            return false;
        }
        let jumps = map.uploaded.is_none() || frame.is_settling() || self.fade_seconds.max(0.0) == 0.0;
        if map.uploaded.is_none() || map.held != self.grid {
            match &map.uploaded {
                Some(texture) => write_bytes(&frame.gpu, texture, &self.grid),
                None => map.uploaded = Some(byte_texture(&frame.gpu, "fog grid", self.cells.into(), &self.grid)),
            }
            frame.share(grid_name, map.uploaded.clone().map(Resource::Texture));
            map.held.clone_from(&self.grid);
            map.remaining = 1.0;
        }
        if map.remaining == 0.0 {
            return false;
        }
        let elapsed = before.map_or(0.0, |(_, time)| (frame.time() - time).max(0.0) as f32);
        let mut kept = 0.05_f32.powf(elapsed / self.fade_seconds);
        if jumps || map.remaining * kept < NEGLIGIBLE {
            kept = 0.0;
        }
        map.remaining *= kept;
        frame.write_uniform(fade_name, &Vec4::splat(1.0 - kept));
        true
    }
}

struct Step {
    draw: Draw,
    first: bool,
}

impl Pass for Step {
    type Feature = FogOfWar;

    fn plan(&mut self, fog: &mut FogOfWar, frame: &mut Frame) -> bool {
        if self.first {
            fog.map.draws = fog.advance(frame) && self.draw.plan(frame);
        }
        fog.map.draws && (self.first || self.draw.plan(frame))
    }

    fn prepare(&mut self, _: &mut FogOfWar, frame: &mut Frame, info: &PassInfo) {
        self.draw.prepare(frame, info);
    }

    fn render(&mut self, _: &mut FogOfWar, frame: &mut Frame, pass: &mut wgpu::RenderPass<'_>, _: &PassInfo) {
        self.draw.cover(pass, frame);
    }
}
