//! The buffers of a pipeline's targets: their storage, whether they outlive a frame, and how they are sampled.

use stagelight_assets::Diagnostic;
use stagelight_assets::pipeline::{BufferIndex, Target, TargetFormat};
use stagelight_graph::{Axis, Init, PassInfo, Size, TextureDesc, TextureRef};
use wgpu::TextureFormat as F;

use super::pass::Actions;
use super::{DrawPass, Lowering, Pass, PassDesc};
use crate::{Draw, DrawDesc, Frame, Gpu};

pub(super) const COPY_SHADER: &str = "shaders/stagelight/copy.wesl";
/// The one count above 1 that every device supports.
const MSAA_SAMPLES: u32 = 4;

pub(super) struct Buffer {
    name: String,
    target: String,
    pub texture: TextureRef,
    pub desc: TextureDesc,
    /// Whether this frame has given all of it a value.
    pub written: bool,
    persistent: bool,
    /// A single-sampled twin that shaders can read, and whether it is up to date.
    twin: Option<(TextureRef, bool)>,
}

/// The depth buffer that a pipeline culls by.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Occluding {
    Unchosen,
    Buffer(TextureRef),
    /// What it held is gone, and later draws are not culled.
    Cleared,
}

/// Indices into the buffers.
#[derive(Clone, Default)]
pub(super) struct Buffers {
    pub colors: Vec<usize>,
    pub depth: Option<usize>,
}

fn color_format(gpu: &Gpu, format: TargetFormat) -> F {
    use wgpu::Features as Has;
    let or_half = |needs, wanted, half| if gpu.device().features().contains(needs) { wanted } else { half };
    let full_floats = Has::FLOAT32_FILTERABLE | Has::FLOAT32_BLENDABLE;
    // GL does not let wgpu draw to 32-bit floats.
    let full_floats = if gpu.capabilities().multisampled_loads { full_floats } else { Has::all() };
    gpu.capabilities().drawable(match format {
        TargetFormat::Srgba8 => F::Rgba8UnormSrgb,
        TargetFormat::Rgba16F => F::Rgba16Float,
        TargetFormat::Rgba32F => or_half(full_floats, F::Rgba32Float, F::Rgba16Float),
        TargetFormat::R8 => F::R8Unorm,
        TargetFormat::Rg8 => F::Rg8Unorm,
        TargetFormat::R16F => F::R16Float,
        TargetFormat::Rg16F => F::Rg16Float,
        TargetFormat::R32F => or_half(full_floats, F::R32Float, F::R16Float),
        TargetFormat::Rgb10A2 => F::Rgb10a2Unorm,
        TargetFormat::Rg11B10F => or_half(Has::RG11B10UFLOAT_RENDERABLE, F::Rg11b10Ufloat, F::Rgba16Float),
        _ => F::Rgba8Unorm,
    })
}

fn size(target: &Target) -> Size {
    let axes = target.size.map(|pixels| match (pixels as f32 * target.scale).round() as u32 {
        0 => Axis::Relative(target.scale),
        pixels => Axis::Fixed(pixels),
    });
    match axes {
        [Axis::Relative(scale), Axis::Relative(_)] => Size::Relative(scale),
        [Axis::Fixed(width), Axis::Fixed(height)] => Size::Fixed(width, height),
        [x, y] => Size::Mixed(x, y),
    }
}

/// Whether values written to this format are stored so that the display shows them as linear light.
fn holds_linear(format: F) -> bool {
    format.is_srgb() || matches!(format, F::Rgba16Float | F::Rgba32Float | F::Rg11b10Ufloat)
}

impl Lowering<'_> {
    fn add_buffer(&mut self, target: &str, part: &str, desc: TextureDesc) -> usize {
        let output = if self.awaits_upscale { "scaled output" } else { "output" };
        let name = format!("{}.{part}", if target.is_empty() { output } else { target });
        let persistent = self.lessons.persistent.contains(&name);
        let texture = if persistent { self.history(&name, desc) } else { self.graph.texture(&name, desc) };
        if persistent && !desc.format.has_depth_aspect() && !target.is_empty() {
            // It becomes a root when something samples it.
            self.graph.set_root(texture, false);
        }
        self.buffers.push(Buffer {
            name,
            target: target.into(),
            texture,
            desc,
            written: false,
            persistent,
            twin: None,
        });
        self.buffers.len() - 1
    }

    fn samples(&self, target: &str, wanted: bool) -> u32 {
        if wanted && !self.lessons.single_sampled.contains(target) { MSAA_SAMPLES } else { 1 }
    }

    /// The camera's output, under the empty name. It is the host's own texture if that can be drawn to as it is.
    pub(super) fn add_output(&mut self, multisampled: bool) {
        let output = self.output;
        let samples = self.samples("", multisampled);
        let fits = holds_linear(output.format) != output.gamma_space;
        let format = match (fits, output.gamma_space) {
            (true, _) => output.format,
            (false, true) => F::Rgba8Unorm,
            (false, false) => F::Rgba8UnormSrgb,
        };
        let size = if self.awaits_upscale { Size::default() } else { output.size() };
        let desc = TextureDesc::new(format).size(size).samples(samples);
        self.direct = fits && !output.indirect && !self.lessons.output_sampled && !self.awaits_upscale;
        if output.kept {
            self.lessons.persistent.insert("output.0".into());
        }
        let color = if self.direct && samples == 1 {
            let (name, texture) = ("output".into(), self.host);
            self.buffers.push(Buffer {
                name,
                target: String::new(),
                texture,
                desc,
                written: true,
                persistent: true,
                twin: None,
            });
            self.buffers.len() - 1
        } else {
            self.add_buffer("", "0", desc)
        };
        let depth = self.add_buffer("", "depth", TextureDesc::new(F::Depth24PlusStencil8).size(size).samples(samples));
        self.targets.insert(String::new(), Buffers { colors: vec![color], depth: Some(depth) });
    }

    /// Under `render_scale`, brings the camera's output from the size that is drawn to the size that is shown, for what must
    /// stay sharp, such as a HUD. It does nothing on another target, or a second time. The end of the frame does it too.
    pub fn upscale(&mut self) {
        if self.target.is_empty() && std::mem::take(&mut self.awaits_upscale) {
            let drawn = self.targets[""].colors[0];
            self.add_output(false);
            self.stretch(drawn, self.targets[""].colors[0], "upscale");
        }
    }

    /// With `is_output`, its first colour buffer is the output's.
    pub(super) fn add_target(&mut self, target: &Target, msaa: bool, is_output: bool) {
        let borrowed = target.depth_from.as_ref().and_then(|owner| self.targets.get(owner)?.depth);
        let formats: Vec<F> = target.colors.iter().map(|format| color_format(&self.frame.gpu, *format)).collect();
        let resolvable = !formats.iter().any(|format| matches!(format, F::Rgba32Float | F::R32Float));
        let samples = match borrowed {
            Some(depth) => self.buffers[depth].desc.samples,
            None => self.samples(&target.id, msaa && target.max_samples > 1 && resolvable),
        };
        let desc = |format| TextureDesc::new(format).size(size(target)).samples(samples);
        let output = self.targets[""].colors[0];
        let colors = formats.iter().enumerate().map(|(index, format)| {
            if is_output && index == 0 && desc(self.buffers[output].desc.format) == self.buffers[output].desc {
                return output;
            }
            // Gamma values are already encoded.
            let format = if self.output.gamma_space { format.remove_srgb_suffix() } else { *format };
            self.add_buffer(&target.id, &index.to_string(), desc(format))
        });
        let colors = colors.collect();
        let depth_format = if target.stencil { F::Depth24PlusStencil8 } else { F::Depth32Float };
        let depth = borrowed.or_else(|| target.depth.then(|| self.add_buffer(&target.id, "depth", desc(depth_format))));
        self.targets.insert(target.id.clone(), Buffers { colors, depth });
    }

    pub(super) fn find_buffer(&self, target: &str, index: BufferIndex) -> Result<usize, Diagnostic> {
        let buffers = self.targets.get(target).ok_or_else(|| {
            Diagnostic::error("unknown-target", format!("there is no target \"{target}\""))
                .suggest(target, self.targets.keys().map(String::as_str))
        })?;
        let found = match index {
            BufferIndex::Color(index) => buffers.colors.get(index).copied(),
            BufferIndex::Depth => buffers.depth,
        };
        found.ok_or_else(|| {
            Diagnostic::error("unknown-buffer", format!("the target \"{target}\" has no buffer {index:?}"))
        })
    }

    /// Makes the current target's depth buffer the one that this pipeline culls by, and returns it, with all its
    /// samples. Until it is cleared, later draws that test against it leave out what the frame's
    /// [`Occluder`](crate::Occluder) hides. `None` if this frame has not yet cleared it, or another was chosen first.
    pub fn occluding_depth(&mut self) -> Option<TextureRef> {
        let buffer = &self.buffers[self.targets.get(&self.target)?.depth?];
        let texture = (buffer.written && !buffer.persistent).then_some(buffer.texture)?;
        if self.occluding == Occluding::Unchosen {
            self.occluding = Occluding::Buffer(texture);
        }
        (self.occluding == Occluding::Buffer(texture)).then_some(texture)
    }

    /// Notes that a pass needs what the buffer holds.
    fn need(&mut self, buffer: usize) {
        let Buffer { name, written, persistent, .. } = &self.buffers[buffer];
        if !written && !persistent {
            self.lessons.persistent.insert(name.clone());
        }
    }

    /// Notes what a pass does to those of its attachments that are targets' buffers.
    pub(super) fn note_attachments(&mut self, desc: &PassDesc) {
        for (part, init) in desc.colors.iter().chain(&desc.depth) {
            let Some(index) = self.buffers.iter().position(|buffer| buffer.texture == part.texture()) else { continue };
            if *init == Init::Keep {
                self.need(index);
            }
            if *init != Init::Keep {
                self.close_groups(*part);
            }
            if *init != Init::Keep && self.occluding == Occluding::Buffer(part.texture()) {
                self.occluding = Occluding::Cleared;
            }
            let buffer = &mut self.buffers[index];
            buffer.written = true;
            for (_, fresh) in buffer.twin.iter_mut() {
                *fresh = false;
            }
        }
    }

    /// A texture that holds what the buffer does now, for a shader to read. That is the buffer itself unless it is
    /// multisampled or `attached` to the reading pass; then a resolve or a copy is added.
    pub(super) fn sample(&mut self, index: usize, attached: bool) -> TextureRef {
        self.need(index);
        let Buffer { ref name, ref target, texture, desc, twin, persistent, .. } = self.buffers[index];
        let (name, is_depth) = (name.clone(), desc.format.has_depth_aspect());
        self.lessons.output_sampled |= texture == self.host;
        if is_depth && desc.samples > 1 && !self.frame.gpu.capabilities().multisampled_loads {
            self.lessons.single_sampled.insert(target.clone());
        }
        if persistent {
            self.graph.set_root(texture, true);
        }
        if desc.samples == 1 && !attached {
            return texture;
        }
        let twin_desc = TextureDesc::new(if is_depth { F::Depth32Float } else { desc.format }).size(desc.size);
        let (twin, fresh) = twin.unwrap_or_else(|| (self.graph.texture(format!("{name} copy"), twin_desc), false));
        self.buffers[index].twin = Some((twin, true));
        if !fresh && desc.samples > 1 && !is_depth {
            self.resolve(&name, texture, twin);
        } else if !fresh {
            // Drawn, not copied: GL gives zeros for a copy of depth.
            let (pass, draw) = (
                PassDesc::new(format!("copy {name}")),
                DrawDesc::quad().shader(COPY_SHADER).texture("source", texture),
            );
            let draw = if desc.samples > 1 { draw.flag("MULTISAMPLED") } else { draw };
            match is_depth {
                true => self.add_copy(pass.depth(twin, Init::Overwrite), draw.context("DEPTH")),
                false => self.add_copy(pass.color(twin, Init::Overwrite), draw.context("COLOR")),
            }
        }
        twin
    }

    /// The mean of the samples that the current target's first colour buffer holds now, in a texture that later draws
    /// leave as it is. `None` if it has one sample a pixel.
    pub fn resolve_target(&mut self) -> Option<TextureRef> {
        let index = self.find_buffer(&self.target, BufferIndex::Color(0)).ok()?;
        if self.buffers[index].desc.samples == 1 {
            return None;
        }
        let resolved = self.sample(index, false);
        self.buffers[index].twin = None;
        Some(resolved)
    }

    fn resolve(&mut self, name: &str, from: TextureRef, into: TextureRef) {
        self.add(
            PassDesc::new(format!("resolve {name}")).declare(move |builder| _ = builder.resolve(from, into)),
            Actions,
        );
    }

    pub(super) fn add_copy(&mut self, mut pass: PassDesc, draw: DrawDesc) {
        let draw = self.plain_draw(&mut pass, draw);
        self.add(pass, DrawPass(draw));
    }

    /// Makes the buffer `to` hold what `from` does, whatever their sizes and formats.
    pub(super) fn stretch(&mut self, from: usize, to: usize, name: &str) {
        let draw = DrawDesc::quad().shader(COPY_SHADER).context("STRETCH").texture("source", self.sample(from, false));
        self.add_copy(PassDesc::new(name).color(self.buffers[to].texture, Init::Overwrite), draw);
    }

    /// The texture, or a copy of it that has this size.
    pub(super) fn fitted(&mut self, texture: TextureRef, size: Size) -> TextureRef {
        let Some(desc) = self.describe(texture).filter(|desc| desc.size != size) else { return texture };
        let draw = DrawDesc::quad().shader(COPY_SHADER).texture("source", texture);
        let is_depth = desc.format.has_depth_aspect();
        let copy =
            self.texture("resized", TextureDesc::new(if is_depth { F::Depth32Float } else { desc.format }).size(size));
        let pass = PassDesc::new("resize");
        match is_depth {
            true => self.add_copy(pass.depth(copy, Init::Overwrite), draw.context("STRETCH_DEPTH")),
            false => self.add_copy(pass.color(copy, Init::Overwrite), draw.context("STRETCH")),
        }
        copy
    }

    /// Gets the finished picture into the host's texture, if it is not there already.
    pub(super) fn present(&mut self) {
        self.target.clear();
        self.upscale();
        let (color, output) = (self.targets[""].colors[0], self.output);
        let Buffer { texture, desc, .. } = self.buffers[color];
        if self.direct {
            if texture != self.host {
                self.need(color);
                self.resolve("output", texture, self.host);
            }
            return;
        }
        if output.kept {
            // A frame that shows the picture again runs no stage, and so cannot use a stage's resolve.
            self.buffers[color].twin = None;
        }
        let mut draw = DrawDesc::quad().shader(COPY_SHADER).texture("source", self.sample(color, false));
        draw = draw.context(if output.over { "PRESENT_OVER" } else { "PRESENT" });
        draw = match (holds_linear(desc.format), holds_linear(output.format)) {
            (true, false) => draw.flag("ENCODE"),
            (false, true) => draw.flag("DECODE"),
            _ => draw,
        };
        let init = if output.indirect { Init::Keep } else { Init::Overwrite };
        let mut pass = PassDesc::new("present").color(self.host, init).sets_dynamic_state();
        let draw = self.plain_draw(&mut pass, draw);
        self.add(pass, Present(draw));
    }
}

/// Draws the picture into the view's part of the host's texture.
struct Present(Draw);

impl Pass for Present {
    type Feature = ();

    fn plan(&mut self, _: &mut (), frame: &mut Frame) -> bool {
        self.0.plan(frame)
    }

    fn prepare(&mut self, _: &mut (), frame: &mut Frame, info: &PassInfo) {
        self.0.prepare(frame, info);
    }

    fn render(&mut self, _: &mut (), frame: &mut Frame, pass: &mut wgpu::RenderPass<'_>, _: &PassInfo) {
        let ([x, y], [width, height]) = (frame.corner, frame.output_size);
        pass.set_viewport(x as f32, y as f32, width as f32, height as f32, 0.0, 1.0);
        self.0.cover(pass, frame);
    }
}
