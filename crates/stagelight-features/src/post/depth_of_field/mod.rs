//! Blur of what is nearer or farther than the focus, at reduced size.

use glam::Vec4;
use rustc_hash::FxHashMap;
use stagelight_assets::Diagnostic;
use stagelight_assets::pipeline::{BufferIndex, Command};
use stagelight_core::{
    Draw, DrawDesc, Feature, Flag, Frame, Lowering, Pass, PassDesc, Registry, Setting, SettingId, SharedId,
};
use stagelight_graph::{Init, PassInfo, Size, TextureDesc};
use stagelight_scene::CameraId;

use crate::common::attributes::number;

/// The blurs are drawn only in those tiles of the view that need them, each 32 pixels across.
const TILES: f32 = 1.0 / 32.0;

/// What a camera sees sharply. Distances are metres in front of it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Focus {
    /// Where the near blur is full, and where it has gone. Zeros leave it out, with its pass.
    pub near: [f32; 2],
    /// Where the far blur starts, and where it is full.
    pub far: [f32; 2],
    /// The radius of the full blur, as a share of the picture's height.
    pub radius: f32,
}

impl Focus {
    /// A gentle blur on both sides of what is this many metres away.
    pub fn at(distance: f32) -> Self {
        Self {
            near: [0.3, 0.7].map(|share| share * distance),
            far: [1.4, 4.0].map(|share| share * distance),
            radius: 0.008,
        }
    }

    /// Sets where the near blur is full, and where it has gone.
    #[must_use]
    pub fn near(self, blurred: f32, sharp: f32) -> Self {
        Self { near: [blurred, sharp], ..self }
    }

    /// Sets where the far blur starts, and where it is full.
    #[must_use]
    pub fn far(self, sharp: f32, blurred: f32) -> Self {
        Self { far: [sharp, blurred], ..self }
    }

    /// Sets the radius, as a share of the picture's height.
    #[must_use]
    pub fn radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }

    /// `Focus` in `stagelight::depth_of_field`. A value that is not a number gives no blur.
    fn uniform(&self) -> [Vec4; 2] {
        let metres = |value: f32, otherwise: f32| if value.is_nan() { otherwise } else { value.clamp(0.0, 1e30) };
        let (near, far) = (self.near.map(|value| metres(value, 0.0)), self.far.map(|value| metres(value, 1e30)));
        let per_metre = |[from, to]: [f32; 2]| (to - from).max(1e-4).recip();
        [Vec4::new(near[1], per_metre(near), far[0], per_metre(far)), Vec4::X * metres(self.radius, 0.0).min(0.05)]
    }
}

/// The command `<DepthOfField/>`, which blurs the current target by its depth for cameras that have a [`Focus`].
#[derive(Default)]
pub struct DepthOfField {
    cameras: FxHashMap<CameraId, Focus>,
    setting: SettingId,
    uniform: SharedId,
    in_use: Flag,
    /// This view's.
    current: Option<Focus>,
}

impl DepthOfField {
    /// Gives a camera its focus, or takes it away. It can change in every frame.
    pub fn set_focus(&mut self, camera: CameraId, focus: impl Into<Option<Focus>>) {
        match focus.into() {
            Some(focus) => self.cameras.insert(camera, focus),
            None => self.cameras.remove(&camera),
        };
    }
}

impl Feature for DepthOfField {
    fn register(&mut self, registry: &mut Registry<'_>) {
        shaders!(registry, "depth_of_field");
        let about = "Metres to what is sharp, in a pipeline with depth of field; auto leaves it to the host.";
        self.setting = registry.setting(Setting::words("focus", &["auto", "off"], about).or_number(0.001..=1e9));
        (self.uniform, self.in_use) = (registry.shared("focus"), registry.flag("HAS_FOCUS"));
        registry.command("DepthOfField", &["scale"]);
    }

    fn lower(&mut self, command: &Command, lowering: &mut Lowering<'_>) -> Result<(), Diagnostic> {
        let scale = number(command, lowering, "scale", 0.5, 0.125..=1.0);
        if !lowering.in_use(self.in_use) {
            return Ok(());
        }
        let own_scale = match lowering.target_buffer(BufferIndex::Color(0)).map(|desc| desc.size) {
            Some(Size::Relative(scale)) => scale,
            _ => 1.0,
        };
        let mut layer = |name: &str, share: f32| {
            lowering.texture(name, TextureDesc::new(wgpu::TextureFormat::Rgba16Float).scale(own_scale * scale * share))
        };
        let [far, near, far_blurred] = ["far field", "near field", "blurred far field"].map(|name| layer(name, 1.0));
        let near_blurred = layer("blurred near field", 0.5);
        let tiles = lowering.texture("blurred tiles", TextureDesc::new(wgpu::TextureFormat::Rg8Unorm).scale(TILES));
        let begin = |name: &str, texture, init| PassDesc::new(format!("DepthOfField {name}")).color(texture, init);
        let split = begin("split", far, Init::Overwrite).color(near, Init::Overwrite);
        let target = lowering.target_id().to_owned();
        let color = lowering.sample_target(&target, BufferIndex::Color(0), &split)?;
        let depth = lowering.sample_target(&target, BufferIndex::Depth, &split)?;

        let add = |lowering: &mut Lowering<'_>, mut pass: PassDesc, context: &str, textures: &[(&str, _)]| {
            let shader = DrawDesc::quad().shader("shaders/stagelight/depth_of_field.wesl").context(context);
            let desc = textures.iter().fold(shader, |desc, (name, texture): &(_, stagelight_graph::TextureRef)| {
                desc.texture(*name, *texture)
            });
            let draw = lowering.draw(&mut pass, desc);
            let tiled = textures.iter().any(|(name, _)| *name == "tiles");
            lowering.add(pass, Step { draw, near_only: context.ends_with("NEAR"), tiled });
        };
        add(lowering, split, "SPLIT", &[("sharp", color), ("depth", depth)]);
        add(lowering, begin("near", near_blurred, Init::Overwrite), "BLUR_NEAR", &[("near_field", near)]);
        // The far field's blur never spreads it, so its tiles are known before that.
        let classify = begin("tiles", tiles, Init::Overwrite);
        add(lowering, classify, "CLASSIFY", &[("far_field", far), ("near_field", near_blurred)]);
        let blur = begin("far", far_blurred, Init::Clear([0.0; 4]));
        add(lowering, blur, "BLUR_FAR", &[("far_field", far), ("tiles", tiles)]);
        let blend = lowering.on_target_colors("DepthOfField blend far");
        add(lowering, blend, "BLEND_FAR", &[("far_field", far_blurred), ("depth", depth), ("tiles", tiles)]);
        let blend = lowering.on_target_colors("DepthOfField blend near");
        add(lowering, blend, "BLEND_NEAR", &[("near_field", near_blurred), ("tiles", tiles)]);
        Ok(())
    }

    fn begin_frame(&mut self, frame: &mut Frame) {
        self.cameras.retain(|camera, _| frame.scene.camera(*camera).is_ok());
        let hosts = frame.settings.is_on(self.setting) && !self.cameras.is_empty();
        let in_use = hosts || frame.settings.number(self.setting).is_some();
        frame.set_flag(self.in_use, in_use);
        if in_use {
            frame.needs_command("DepthOfField", "depth of field");
        }
    }

    fn begin_view(&mut self, frame: &mut Frame) {
        let hosts = || self.cameras.get(&frame.camera_id()?).copied().filter(|_| frame.settings.is_on(self.setting));
        self.current = frame.settings.number(self.setting).map(Focus::at).or_else(hosts);
        self.current.inspect(|focus| frame.write_uniform(self.uniform, &focus.uniform()));
    }
}

struct Step {
    draw: Draw,
    near_only: bool,
    tiled: bool,
}

impl Pass for Step {
    type Feature = DepthOfField;

    fn plan(&mut self, feature: &mut DepthOfField, frame: &mut Frame) -> bool {
        feature.current.is_some_and(|focus| !self.near_only || focus.near[1] > 0.0) && self.draw.plan(frame)
    }

    fn prepare(&mut self, _: &mut DepthOfField, frame: &mut Frame, info: &PassInfo) {
        self.draw.prepare(frame, info);
    }

    fn render(&mut self, _: &mut DepthOfField, frame: &mut Frame, pass: &mut wgpu::RenderPass<'_>, _: &PassInfo) {
        if !self.tiled {
            return self.draw.cover(pass, frame);
        }
        let tiles: u32 = Size::Relative(TILES).resolve(frame.size()).iter().product();
        self.draw.bind(pass, |pass| {
            pass.draw(0..6 * tiles, 0..1);
            frame.count_draws(1, 2 * u64::from(tiles));
        });
    }
}
