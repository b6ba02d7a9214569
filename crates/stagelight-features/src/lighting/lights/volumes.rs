//! `<DrawLightVolumes>`: the outline of each light in the frustum, coloured by whether it was culled.

use bytemuck::{Pod, Zeroable};
use glam::Vec4;
use stagelight_core::{Draw, DrawDesc, Frame, Lowering, Pass, VertexStream};
use stagelight_graph::PassInfo;

use super::Lights;
use crate::common::instances::Instances;

/// Four loops of 48 lines.
const VERTICES: u32 = 4 * 48 * 2;

#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Volume {
    place: Vec4,
    axis: Vec4,
    index: i32,
    padding: [i32; 3],
}

pub(super) fn lower(lowering: &mut Lowering<'_>) {
    let attributes = wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Sint32];
    let stream = VertexStream::of::<Volume>(wgpu::VertexStepMode::Instance, &attributes);
    let mut draw =
        DrawDesc::vertices(wgpu::PrimitiveTopology::LineList, [stream]).shader("shaders/stagelight/light_volumes.wesl");
    if lowering.has_flag("LIGHT_TILES") {
        let id = lowering.shared("light_work");
        draw = draw.buffer("light_work", lowering.import_buffer("light_work", id));
    }
    let mut pass = lowering.on_target_colors("light volumes");
    let draw = lowering.draw(&mut pass, draw);
    lowering.add(pass, Volumes { draw, volumes: Vec::new(), instances: Instances::default() });
}

struct Volumes {
    draw: Draw,
    volumes: Vec<Volume>,
    instances: Instances,
}

impl Pass for Volumes {
    type Feature = Lights;

    fn plan(&mut self, _: &mut Lights, frame: &mut Frame) -> bool {
        self.draw.plan(frame)
    }

    fn prepare(&mut self, lights: &mut Lights, frame: &mut Frame, info: &PassInfo) {
        self.draw.prepare(frame, info);
        self.volumes.clear();
        let mut kept = 0;
        for seen in &lights.selection.seen {
            let (source, index) = (&seen.source, if seen.hidden { -1 } else { kept });
            kept += i32::from(!seen.hidden);
            if !source.is_directional() {
                let (place, axis) = (
                    (source.position - frame.camera.precise_eye()).as_vec3().extend(source.range),
                    source.axis.extend(source.cosine),
                );
                self.volumes.push(Volume { place, axis, index, padding: [0; 3] });
            }
        }
        // The few that are shaded go on top.
        self.volumes.sort_unstable_by_key(|volume| volume.index);
        self.instances.upload(&frame.gpu, "light volumes", &self.volumes);
    }

    fn render(&mut self, _: &mut Lights, frame: &mut Frame, pass: &mut wgpu::RenderPass<'_>, _: &PassInfo) {
        if self.volumes.is_empty() {
            return;
        }
        self.draw.bind(pass, |pass| {
            self.instances.bind(pass);
            pass.draw(0..VERTICES, 0..self.volumes.len() as u32);
        });
        frame.count_draws(1, 0);
    }
}
