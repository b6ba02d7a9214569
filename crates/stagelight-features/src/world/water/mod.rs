//! Rivers and ponds, with what lives on them.

#[cfg(feature = "world")]
mod lakes;
mod shores;
mod waves;

use std::ops::Range;

use glam::{Vec2, Vec3, Vec4};
use stagelight_assets::Diagnostic;
use stagelight_assets::pipeline::Command;
use stagelight_core::{
    BlendOrder, Draw, DrawDesc, Feature, Frame, Lowering, Pass, Registry, Resource, SharedId, VertexStream,
};
use stagelight_graph::PassInfo;
use stagelight_scene::{Aabb, SceneError};

use crate::common::area::Area;
use crate::common::byte_texture::byte_texture;
use crate::common::checks::{check_count, check_numbers, require};
use crate::common::instances::Instances;
use crate::common::on_demand::OnDemand;
use crate::common::scene_depth::{ground_depth, scene_target};

/// A level sheet of water. It shows wherever the ground in its area lies below it, so the ground gives it its shape.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WaterBody {
    /// What it may cover.
    pub area: Area,
    /// The height of its surface.
    pub level: f32,
    /// Linear RGB at the shore.
    pub shallow_color: Vec3,
    /// Linear RGB where the bed is out of sight.
    pub deep_color: Vec3,
    /// The depth in metres at which it has gone 63% of the way from the one to the other.
    pub clarity: f32,
    /// The current along x and z, in metres a second.
    pub flow: Vec2,
    /// The strength of its waves and of the light that plays in them; 0 is a still pond.
    pub waves: f32,
    /// The strength of the foam and ripples at its shores; 0 for none.
    pub foam: f32,
    /// Whether it reflects and refracts, or is painted.
    is_lake: bool,
}

impl WaterBody {
    /// Painted blue-green water with a slow current, as for a game seen from above.
    pub fn new(area: Area, level: f32) -> Self {
        let (shallow_color, deep_color) = (Vec3::new(0.07, 0.50, 0.44), Vec3::new(0.008, 0.13, 0.28));
        let flow = Vec2::new(0.05, 0.2);
        Self { area, level, shallow_color, deep_color, clarity: 0.5, flow, waves: 1.0, foam: 1.0, is_lake: false }
    }

    /// Real water, which mirrors the scene, glints under the sun and lamps, and refracts what is under it. Its shallow
    /// colour is the hue that it gives its bed.
    #[cfg(feature = "world")]
    pub fn lake(area: Area, level: f32) -> Self {
        let clear = Self::new(area, level).colors([0.3, 0.72, 0.68], [0.006, 0.034, 0.044]);
        Self { is_lake: true, ..clear.clarity(2.5).flow([0.0, 0.0]).foam(0.5) }
    }

    /// Sets the shallow and deep colours.
    #[must_use]
    pub fn colors(self, shallow: impl Into<Vec3>, deep: impl Into<Vec3>) -> Self {
        Self { shallow_color: shallow.into(), deep_color: deep.into(), ..self }
    }

    /// Sets the clarity.
    #[must_use]
    pub fn clarity(self, clarity: f32) -> Self {
        Self { clarity, ..self }
    }

    /// Sets the current.
    #[must_use]
    pub fn flow(self, flow: impl Into<Vec2>) -> Self {
        Self { flow: flow.into(), ..self }
    }

    /// Sets the strength of the waves.
    #[must_use]
    pub fn waves(self, waves: f32) -> Self {
        Self { waves, ..self }
    }

    /// Sets the strength of the foam.
    #[must_use]
    pub fn foam(self, foam: f32) -> Self {
        Self { foam, ..self }
    }

    fn rows(&self) -> Rows {
        let Area { min, max } = self.area;
        [
            Vec4::new(min.x, min.y, max.x, max.y),
            self.shallow_color.extend(self.level),
            self.deep_color.extend(self.clarity),
            Vec4::new(self.flow.x, self.flow.y, self.waves, self.foam),
        ]
    }
}

/// A floating leaf, which drifts, turns and sends out rings.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LilyPad {
    /// Its centre, at the water's level.
    pub position: Vec3,
    /// In metres.
    pub radius: f32,
    /// Linear RGB.
    pub color: Vec3,
    /// The colour of its flower, if it has one.
    pub flower: Option<Vec3>,
}

impl LilyPad {
    /// A green leaf with no flower.
    pub fn new(position: Vec3, radius: f32) -> Self {
        Self { position, radius, color: Vec3::new(0.13, 0.38, 0.07), flower: None }
    }

    /// Sets the leaf's colour.
    #[must_use]
    pub fn color(self, color: impl Into<Vec3>) -> Self {
        Self { color: color.into(), ..self }
    }

    /// Gives it a flower.
    #[must_use]
    pub fn flower(self, color: impl Into<Vec3>) -> Self {
        Self { flower: Some(color.into()), ..self }
    }

    fn rows(&self) -> Rows {
        let flower = self.flower.map_or(Vec4::ZERO, |color| color.extend(1.0));
        [self.position.extend(self.radius), self.color.extend(0.0), flower, Vec4::ZERO]
    }
}

/// A dragonfly, which darts and hovers about its home.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Insect {
    /// The middle of its flight, in the air.
    pub home: Vec3,
    /// How far it strays along x and z, in metres.
    pub range: f32,
    /// Its wingspan in metres.
    pub size: f32,
    /// Linear RGB, which glows whatever the light.
    pub color: Vec3,
}

impl Insect {
    /// A turquoise dragonfly, large enough to be seen from a strategy game's camera.
    pub fn new(home: Vec3, range: f32) -> Self {
        Self { home, range, size: 0.45, color: Vec3::new(0.1, 0.9, 1.0) }
    }

    /// Sets the wingspan and the colour.
    #[must_use]
    pub fn look(self, size: f32, color: impl Into<Vec3>) -> Self {
        Self { size, color: color.into(), ..self }
    }

    fn rows(&self) -> Rows {
        [self.home.extend(self.size / 2.0), self.color.extend(1.0), Vec4::ZERO, Vec4::X * self.range]
    }
}

/// An instance, as the shaders take it.
type Rows = [Vec4; 4];

/// The command `<DrawWater/>`: two draws for each painted body of water, and one for all that lives on any. A lake is an
/// object of the scene, and needs no command.
///
/// The shores are found by cutting the scene's static geometry at each body's level, so ripples ring every rock with no
/// more said. Foam also gathers round whatever wades in.
#[derive(Default)]
pub struct Water {
    /// Those that are painted.
    bodies: Vec<WaterBody>,
    pads: Vec<Rows>,
    insects: Vec<Rows>,
    #[cfg(feature = "world")]
    lakes: lakes::Lakes,
    shores: shores::Shores,
    /// The bodies, and the pads and then the insects.
    instances: [Instances; 2],
    uploaded: bool,
    /// The waves' texture, and the shores' texture and area.
    names: [SharedId; 3],
    command: OnDemand,
}

impl Water {
    /// The most bodies.
    pub const MAX_BODIES: usize = 256;
    /// The most lily pads, and the most insects.
    pub const MAX_LIFE: usize = 65_536;

    /// Replaces the bodies of water.
    pub fn set_bodies(&mut self, bodies: &[WaterBody]) -> Result<(), SceneError> {
        check_count("bodies of water", bodies.len(), Self::MAX_BODIES)?;
        bodies.iter().try_for_each(|body| body.area.check())?;
        checked("body of water", bodies.iter().map(WaterBody::rows))?;
        require(bodies.iter().all(|body| body.clarity > 0.0), || "water's clarity must be above 0".into())?;
        self.bodies.clear();
        self.bodies.extend(bodies.iter().filter(|body| !body.is_lake));
        #[cfg(feature = "world")]
        self.lakes.set(bodies.iter().filter(|body| body.is_lake));
        self.uploaded = false;
        Ok(())
    }

    /// Replaces the lily pads.
    pub fn set_lily_pads(&mut self, pads: &[LilyPad]) -> Result<(), SceneError> {
        check_count("lily pads", pads.len(), Self::MAX_LIFE)?;
        (self.pads, self.uploaded) = (checked("lily pad", pads.iter().map(LilyPad::rows))?, false);
        Ok(())
    }

    /// Replaces the insects.
    pub fn set_insects(&mut self, insects: &[Insect]) -> Result<(), SceneError> {
        check_count("insects", insects.len(), Self::MAX_LIFE)?;
        (self.insects, self.uploaded) = (checked("insect", insects.iter().map(Insect::rows))?, false);
        Ok(())
    }

    fn counts(&self) -> [u32; 2] {
        [self.bodies.len() as u32, (self.pads.len() + self.insects.len()) as u32]
    }

    fn upload(&mut self, frame: &mut Frame) {
        let [waves, ..] = self.names;
        if !std::mem::replace(&mut self.uploaded, true) {
            let bodies: Vec<Rows> = self.bodies.iter().map(WaterBody::rows).collect();
            self.instances[0].upload(&frame.gpu, "water", &bodies);
            self.instances[1].upload(&frame.gpu, "water life", &[&self.pads[..], &self.insects].concat());
        }
        if self.bodies.is_empty() {
            return;
        }
        if frame.shared(waves).is_none() {
            let texture = frame.upload_texture(&waves::texture(), false);
            frame.share(waves, texture.map(Resource::Texture));
        }
    }
}

fn checked(what: &'static str, rows: impl Iterator<Item = Rows>) -> Result<Vec<Rows>, SceneError> {
    let rows: Vec<Rows> = rows.collect();
    check_numbers(what, rows.as_flattened().iter().flat_map(|row| row.to_array()))?;
    Ok(rows)
}

impl Feature for Water {
    fn register(&mut self, registry: &mut Registry<'_>) {
        crate::shading::register_matte(registry);
        shaders!(registry, "water", "water_life", "lake");
        self.names = ["water_waves", "water_shores", "water_shores_area"].map(|name| registry.shared(name));
        self.command = OnDemand::new(registry, "DrawWater", &[]);
    }

    fn lower(&mut self, _: &Command, lowering: &mut Lowering<'_>) -> Result<(), Diagnostic> {
        if !self.command.is_wanted(lowering) {
            return Ok(());
        }
        scene_target(lowering, "DrawWater")?;
        let attributes = wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32x4, 3 => Float32x4];
        let streams = [VertexStream::of::<Rows>(wgpu::VertexStepMode::Instance, &attributes)];
        let desc = DrawDesc::vertices(wgpu::PrimitiveTopology::TriangleStrip, streams).flag("RECEIVES_SHADOWS");
        let mut pass = lowering.on_target("DrawWater").first_color_only().sorted();
        let bed = ground_depth(lowering, &pass)?;
        let sheet = desc.clone().shader("shaders/stagelight/water.wesl").texture("bed_depth", bed);
        let draws = [
            sheet.clone().context("ABSORB"),
            sheet.context("SURFACE"),
            desc.shader("shaders/stagelight/water_life.wesl"),
        ]
        .map(|desc| lowering.draw(&mut pass, desc));
        lowering.add(pass, Sheets { draws, order: Vec::new() });
        Ok(())
    }

    fn begin_frame(&mut self, frame: &mut Frame) {
        self.command.note(frame, "water", self.counts() != [0; 2]);
        let [_, texture, area] = self.names;
        if let Some(found) = self.shores.update(frame, &self.bodies) {
            frame
                .share(texture, Some(Resource::Texture(byte_texture(&frame.gpu, "shores", found.size, &found.texels))));
            frame.write_uniform(area, &found.area.mapping());
        }
    }

    #[cfg(feature = "world")]
    fn edit_scene(&mut self, frame: &mut Frame) {
        if let Err(cause) = self.lakes.update(&mut frame.scene) {
            frame.report(Diagnostic::error(cause.id(), format!("a lake is not drawn: {cause}")));
        }
    }

    fn forget_gpu(&mut self) {
        (self.instances, self.uploaded, self.shores) = Default::default();
    }
}

/// The water's tint on its bed, its surface, and its life.
struct Sheets {
    draws: [Draw; 3],
    /// The bodies from back to front. The life goes with the last.
    order: Vec<u32>,
}

impl Pass for Sheets {
    type Feature = Water;

    fn plan(&mut self, water: &mut Water, frame: &mut Frame) -> bool {
        if water.counts() == [0; 2] {
            return false;
        }
        water.upload(frame);
        self.draws.iter_mut().fold(false, |any, draw| draw.plan(frame) | any)
    }

    fn prepare(&mut self, _: &mut Water, frame: &mut Frame, info: &PassInfo) {
        for draw in &mut self.draws {
            draw.prepare(frame, info);
        }
    }

    fn sort(&mut self, water: &mut Water, _: &mut Frame, order: &mut BlendOrder) {
        for &WaterBody { area: Area { min, max }, level, .. } in &water.bodies {
            order.add(&Aabb::new(Vec3::new(min.x, level, min.y), Vec3::new(max.x, level, max.y)));
        }
        if water.bodies.is_empty() {
            order.add(&Aabb::from_points(water.pads.iter().chain(&water.insects).map(|rows| rows[0].truncate())));
        }
    }

    fn arrange(&mut self, _: &mut Water, _: &mut Frame, order: &mut BlendOrder) {
        self.order.clear();
        self.order.extend(order.own());
    }

    fn render_run(&mut self, water: &mut Water, frame: &mut Frame, pass: &mut wgpu::RenderPass<'_>, run: Range<u32>) {
        let mut record = |draw: &Draw, list: &Instances, instances: Range<u32>| {
            draw.bind(pass, |pass| {
                list.bind(pass);
                frame.count_draws(1, 2 * instances.len() as u64);
                pass.draw(0..4, instances);
            });
        };
        let [bodies, life] = water.counts();
        for &body in self.order[run.start as usize..run.end as usize].iter().filter(|body| **body < bodies) {
            record(&self.draws[0], &water.instances[0], body..body + 1);
            record(&self.draws[1], &water.instances[0], body..body + 1);
        }
        if life > 0 && run.end as usize == self.order.len() {
            record(&self.draws[2], &water.instances[1], 0..life);
        }
    }
}
