//! The textures that every frame can have, under fixed names. Each is made when it is first read.

use stagelight_assets::pipeline::BufferIndex;
use stagelight_graph::{Init, TextureDesc, TextureRef};
use wgpu::TextureFormat as F;

use super::sorted::Role;
use super::{GeometryPass, History, Lowering, PassDesc};
use crate::{DrawDesc, GeometryDesc, Topic};

const SHADER: &str = "shaders/stagelight/frame_passes.wesl";

/// A texture of the view's size that any shader can bind by declaring its [`name`](Self::name).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FrameResource {
    /// The depth of the opaque surfaces.
    Depth,
    /// Their shading normals in the world, and their roughness in w. Zeros where there is none.
    Normals,
    /// How far each pixel's point has moved since the last frame, in uv: it was at `uv - motion`.
    Motion,
    /// The lit picture before anything is blended over it, with mips. For a blended surface, all that is behind it.
    Color,
    /// That picture in the camera's last frame.
    PreviousColor,
}

impl FrameResource {
    pub(crate) const ALL: [Self; 5] = [Self::Depth, Self::Normals, Self::Motion, Self::Color, Self::PreviousColor];

    /// What shaders call it.
    pub fn name(self) -> &'static str {
        ["frame_depth", "frame_normals", "frame_motion", "frame_color", "frame_previous_color"][self as usize]
    }

    /// The flag that is set once a material has read it.
    pub(crate) fn flag(self) -> String {
        format!("READS_{}", self.name().to_uppercase())
    }
}

/// What a lowering has made so far.
#[derive(Default)]
pub(super) struct Produced {
    /// The target that the camera's objects were last drawn to.
    scene: Option<String>,
    prepass_depth: Option<TextureRef>,
    normals: Option<TextureRef>,
    pub motion: Option<TextureRef>,
    color: Option<TextureRef>,
    history: Option<History>,
    pub mips: Option<u32>,
}

/// Down to a few texels, which is as rough as a surface gets.
pub(super) fn mips([width, height]: [u32; 2]) -> u32 {
    width.max(height).ilog2().saturating_sub(1).max(1)
}

impl Lowering<'_> {
    /// One of the frame's standard textures, for the shaders of `reader` to bind. The passes that make it are added if
    /// this is its first reader. A feature that has it already can [`publish`](Self::publish) it under its name.
    pub fn frame_resource(&mut self, resource: FrameResource, reader: &PassDesc) -> TextureRef {
        if let Some(published) = self.published(resource.name()) {
            return published;
        }
        match resource {
            FrameResource::Depth => match self.scene_buffer(BufferIndex::Depth) {
                Some(depth) => self.sample_for(depth, reader),
                None => self.prepass_depth(),
            },
            FrameResource::Normals => self.produced.normals.unwrap_or_else(|| self.draw_normals()),
            FrameResource::Motion => self.produced.motion.unwrap_or_else(|| self.draw_motion()),
            FrameResource::Color => {
                self.lessons.keeps_opaque_color |= !self.groups.is_empty();
                self.opaque_color()
            }
            FrameResource::PreviousColor => {
                self.lessons.keeps_previous_color = true;
                self.color_history().previous
            }
        }
    }

    /// Gives a pass of the camera's objects the resources that the scene's materials read.
    pub(super) fn offer_frame_resources(&mut self, pass: &mut PassDesc, desc: &mut GeometryDesc) {
        let target = self.on_target("");
        if target.depth.is_none() || pass.colors.is_empty() || pass.colors.first() != target.colors.first() {
            if desc.shares_order {
                self.sort_objects(pass, false);
            }
            return;
        }
        for resource in FrameResource::ALL {
            let flag = self.frame.shaders.flag(&resource.flag());
            let is_read = self.frame_flag(flag);
            let texture = match resource {
                FrameResource::Color if desc.shares_order => self.sort_objects(pass, is_read),
                // An opaque surface is itself a part of the picture and of its depth.
                FrameResource::Color => None,
                FrameResource::Depth if is_read && !desc.shares_order => Some(self.prepass_depth()),
                _ => is_read.then(|| self.frame_resource(resource, pass)),
            };
            if let Some(texture) = texture {
                desc.draw = desc.draw.clone().texture(resource.name(), texture).flag(resource.name().to_uppercase());
            }
        }
        if self.groups.is_empty() {
            self.produced.scene = Some(self.target.clone());
        }
    }

    fn scene_buffer(&self, index: BufferIndex) -> Option<usize> {
        self.find_buffer(self.produced.scene.as_ref()?, index).ok()
    }

    fn prepass_depth(&mut self) -> TextureRef {
        self.produced
            .prepass_depth
            .unwrap_or_else(|| self.prepass(PassDesc::new("depth prepass"), GeometryDesc::new("DEPTH")))
    }

    /// Draws the opaque objects into `pass`, and returns its depth buffer, which is apart from the pipeline's so that
    /// it can come anywhere in the frame.
    fn prepass(&mut self, pass: PassDesc, mut desc: GeometryDesc) -> TextureRef {
        let (depth, init) = match self.produced.prepass_depth {
            Some(depth) => (depth, Init::Keep),
            None => (self.texture("frame_depth", TextureDesc::new(F::Depth32Float)), Init::Clear([0.0; 4])),
        };
        self.produced.prepass_depth = Some(depth);
        let mut pass = pass.depth(depth, init);
        desc.is_occluded = true;
        let geometry = self.geometry(&mut pass, desc.class("~Translucent".into()));
        self.add(pass, GeometryPass(geometry));
        depth
    }

    fn draw_normals(&mut self) -> TextureRef {
        let normals = self.texture("frame_normals", TextureDesc::new(F::Rgba16Float));
        self.explain(normals, Topic::Surfaces, "Each opaque pixel's normal in the world, with its roughness in alpha.");
        self.prepass(PassDesc::new("normals").color(normals, Init::Clear([0.0; 4])), GeometryDesc::new("NORMALS"));
        *self.produced.normals.insert(normals)
    }

    fn draw_motion(&mut self) -> TextureRef {
        let motion = self.texture("frame_motion", TextureDesc::new(F::Rg16Float));
        self.explain(
            motion,
            Topic::Surfaces,
            "Motion vectors: how far each pixel's point has moved since the last frame.",
        );
        let pass = PassDesc::new("the camera's motion").color(motion, Init::Overwrite);
        let depth = self.frame_resource(FrameResource::Depth, &pass);
        let depth = self.fitted(depth, Default::default());
        self.add_copy(pass, DrawDesc::quad().shader(SHADER).context("CAMERA_MOTION").texture("source", depth));
        // What moves is drawn over that, where nothing hides it.
        self.prepass_depth();
        let mut movers = GeometryDesc::new("MOTION");
        movers.moving_only = true;
        self.prepass(PassDesc::new("motion vectors").color(motion, Init::Keep), movers);
        *self.produced.motion.insert(motion)
    }

    fn color_desc(&mut self) -> TextureDesc {
        TextureDesc::new(F::Rgba16Float).mips(*self.produced.mips.insert(mips(self.frame.size)))
    }

    pub(super) fn mipped_texture(&mut self, name: &str) -> TextureRef {
        let desc = self.color_desc();
        self.texture(name, desc)
    }

    fn color_history(&mut self) -> History {
        let desc = self.color_desc();
        let history = self.produced.history.unwrap_or_else(|| self.ping_pong("frame_color", desc));
        *self.produced.history.insert(history)
    }

    /// Called before anything is blended over the opaque picture, and at the end of the frame.
    pub(super) fn keep_opaque_color(&mut self) {
        if self.lessons.keeps_opaque_color || self.lessons.keeps_previous_color {
            self.opaque_color();
        }
    }

    fn opaque_color(&mut self) -> TextureRef {
        if let Some(color) = self.produced.color {
            return color;
        }
        let color = match self.lessons.keeps_previous_color {
            true => self.color_history().current,
            false => self.mipped_texture("frame_color"),
        };
        let current = self.find_buffer(&self.target, BufferIndex::Color(0)).ok();
        let picture = self.scene_buffer(BufferIndex::Color(0)).or(current).unwrap_or(self.targets[""].colors[0]);
        self.copy_with_mips(self.buffers[picture].texture, color, Role::Plain);
        *self.produced.color.insert(color)
    }

    /// `picture` is a buffer of a target.
    pub(super) fn copy_with_mips(&mut self, picture: TextureRef, into: TextureRef, role: Role) {
        let Some(buffer) = self.buffers.iter().position(|buffer| buffer.texture == picture) else { return };
        let mut source = self.sample(buffer, false).into();
        for mip in 0..self.describe(into).map_or(0, |desc| desc.mips) {
            let mut pass = PassDesc::new(format!("frame_color mip {mip}")).color(into.mip(mip), Init::Overwrite);
            pass.role = role;
            let draw = DrawDesc::quad().shader(SHADER).context(if mip == 0 { "COPY" } else { "HALVE" });
            self.add_copy(pass, draw.texture("source", std::mem::replace(&mut source, into.mip(mip))));
        }
    }
}
