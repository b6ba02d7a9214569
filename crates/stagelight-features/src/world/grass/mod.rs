//! Tufts of grass that sway in the wind and bend away from units.

mod field;

use glam::{Vec2, Vec3, Vec4};
use stagelight_assets::Diagnostic;
use stagelight_assets::pipeline::Command;
use stagelight_core::{
    Draw, DrawDesc, Feature, Frame, Lowering, Pass, Registry, Resource, SharedId, Table, VertexStream,
};
use stagelight_graph::PassInfo;
use stagelight_scene::SceneError;

use crate::common::area::GROUND_COVER;
use crate::common::byte_texture::byte_texture;
use crate::common::checks::{check_count, check_numbers, require, write_look};
use crate::common::instances::Instances;
use crate::common::on_demand::OnDemand;
use crate::common::roles::Roles;
use crate::common::scene_depth::{DEPTH_UNDER_GRASS, drawn_depth, scene_target};
use field::{Field, Instance};

/// As `grass.wesl` has them.
const BLADES: u16 = 10;
/// Two pairs of vertices and a tip.
const BLADE_INDICES: [u16; 9] = [0, 1, 2, 2, 1, 3, 2, 3, 4];

/// A clump of ten blades.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tuft {
    /// Where it meets the ground.
    pub position: Vec3,
    /// Of its tallest blades, in metres.
    pub height: f32,
    /// How far its blades spread, in metres.
    pub radius: f32,
    /// Linear RGB at the ground. The ground's own colour joins the two.
    pub root_color: Vec3,
    /// Linear RGB at the tips.
    pub tip_color: Vec3,
}

impl Tuft {
    /// A green tuft, half a metre high.
    pub fn new(position: Vec3) -> Self {
        let (root_color, tip_color) = (Vec3::new(0.025, 0.11, 0.04), Vec3::new(0.26, 0.48, 0.07));
        Self { position, height: 0.5, radius: 0.35, root_color, tip_color }
    }

    /// Sets the height and the radius.
    #[must_use]
    pub fn size(self, height: f32, radius: f32) -> Self {
        Self { height, radius, ..self }
    }

    /// Sets the colours of the roots and of the tips.
    #[must_use]
    pub fn colors(self, root: impl Into<Vec3>, tip: impl Into<Vec3>) -> Self {
        Self { root_color: root.into(), tip_color: tip.into(), ..self }
    }

    fn rows(&self) -> [Vec4; 3] {
        [self.position.extend(self.height), self.root_color.extend(self.radius), self.tip_color.extend(0.0)]
    }
}

/// Something that pushes grass aside.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Bender {
    /// Its lowest point. It passes over tufts that are lower than this.
    pub position: Vec3,
    /// In metres.
    pub radius: f32,
}

impl Bender {
    /// Something at `position` that pushes grass for `radius` metres round it.
    pub fn new(position: Vec3, radius: f32) -> Self {
        Self { position, radius }
    }
}

/// The command `<DrawGrass/>`, which draws every tuft in view with one instanced call.
pub struct Grass {
    /// The wind along x and z. A length of 1 lays the tips over by about their height.
    pub wind: Vec2,
    /// Whether every [unit](crate::game::units) bends the grass that it stands in.
    pub bends_for_units: bool,
    tufts: Vec<Tuft>,
    benders: Vec<Bender>,
    /// `None` until the next frame after the tufts change.
    field: Option<Field>,

    bent_at: Option<u64>,
    /// The tufts' rows, the wind, and the texture and area from which ground shadows are baked.
    names: [SharedId; 4],
    indices: Option<wgpu::Buffer>,
    visible: Vec<Instance>,
    instances: Instances,
    command: OnDemand,
}

impl Default for Grass {
    fn default() -> Self {
        Self {
            wind: Vec2::new(0.22, 0.1),
            bends_for_units: true,
            tufts: Vec::new(),
            benders: Vec::new(),
            field: None,

            bent_at: None,
            names: Default::default(),
            indices: None,
            visible: Vec::new(),
            instances: Instances::default(),
            command: OnDemand::default(),
        }
    }
}

impl Grass {
    /// The most tufts.
    pub const MAX_TUFTS: usize = 500_000;
    /// The most benders of the host's own.
    pub const MAX_BENDERS: usize = 16_384;

    /// Adds tufts. Plant at load: the next frame sorts them all, and bakes their shadows again.
    pub fn plant(&mut self, tufts: &[Tuft]) -> Result<(), SceneError> {
        check_count("tufts", self.tufts.len() + tufts.len(), Self::MAX_TUFTS)?;
        check_numbers("tuft", tufts.iter().flat_map(Tuft::rows).flat_map(|row| row.to_array()))?;
        require(tufts.iter().all(|tuft| tuft.height > 0.0 && tuft.radius > 0.0), || {
            "a tuft's height and radius must be above 0".into()
        })?;
        self.tufts.extend_from_slice(tufts);
        self.field = None;
        Ok(())
    }

    /// Removes the tufts that `keep` refuses.
    pub fn retain(&mut self, keep: impl FnMut(&Tuft) -> bool) {
        let count = self.tufts.len();
        self.tufts.retain(keep);
        self.field.take_if(|_| count != self.tufts.len());
    }

    /// Every tuft, in no order.
    pub fn tufts(&self) -> &[Tuft] {
        &self.tufts
    }

    /// Replaces the list of things other than units that push grass aside, such as a blast.
    pub fn set_benders(&mut self, benders: &[Bender]) -> Result<(), SceneError> {
        check_count("benders", benders.len(), Self::MAX_BENDERS)?;
        check_numbers("bender", benders.iter().flat_map(|bender| bender.position.extend(bender.radius).to_array()))?;
        benders.clone_into(&mut self.benders);
        Ok(())
    }

    fn bend(&mut self, frame: &mut Frame) {
        let Some(field) = &mut self.field else { return };
        for bender in &self.benders {
            field.press(&self.tufts, bender);
        }
        if self.bends_for_units {
            Roles::refresh(frame);
            for unit in Roles::get(frame).units().iter().map(|unit| unit.index() as u32) {
                let bounds = frame.scene.object_bounds(unit);
                if !bounds.is_empty() && frame.scene.object_info(unit).visible {
                    let half = bounds.half_extents();
                    field.press(&self.tufts, &Bender::new(bounds.center().with_y(bounds.min.y), half.x.min(half.z)));
                }
            }
        }
        field.spring(if frame.is_settling() { f32::INFINITY } else { frame.delta_time() });
    }
}

impl Feature for Grass {
    fn register(&mut self, registry: &mut Registry<'_>) {
        crate::shading::register_matte(registry);
        shaders!(registry, "grass");
        let [cover, cover_area] = GROUND_COVER;
        self.names = ["grass_rows", "grass_wind", cover, cover_area].map(|name| registry.shared(name));
        self.command = OnDemand::new(registry, "DrawGrass", &[]);
    }

    fn lower(&mut self, _: &Command, lowering: &mut Lowering<'_>) -> Result<(), Diagnostic> {
        if !self.command.is_wanted(lowering) {
            return Ok(());
        }
        scene_target(lowering, "DrawGrass")?;
        let attributes = wgpu::vertex_attr_array![0 => Uint32, 1 => Float32x2];
        let streams = [VertexStream::of::<Instance>(wgpu::VertexStepMode::Instance, &attributes)];
        let desc = DrawDesc::vertices(wgpu::PrimitiveTopology::TriangleList, streams);
        let mut pass = lowering.on_target("DrawGrass").first_color_only();
        let under = drawn_depth(lowering, &pass)?;
        let draw = lowering.draw(&mut pass, desc.shader("shaders/stagelight/grass.wesl").flag("RECEIVES_SHADOWS"));
        lowering.add(pass, Blades(draw));
        lowering.publish(DEPTH_UNDER_GRASS, under);
        Ok(())
    }

    fn begin_frame(&mut self, frame: &mut Frame) {
        self.command.note(frame, "grass", !self.tufts.is_empty());
        let [rows, _, cover, cover_area] = self.names;
        if self.tufts.is_empty() {
            frame.share(cover, None);
        } else if self.field.is_none() {
            let field = self.field.insert(Field::new(&mut self.tufts));
            let mut table = Table::new("grass");
            table.upload(&frame.gpu, &self.tufts.iter().map(Tuft::rows).collect::<Vec<_>>());
            frame.share(rows, table.resource());
            let (size, texels) = field.cover(&self.tufts);
            frame.share(cover, Some(Resource::Texture(byte_texture(&frame.gpu, "grass cover", size, &texels))));
            frame.write_uniform(cover_area, &field.area.mapping());
        }
    }

    fn forget_gpu(&mut self) {
        (self.field, self.indices, self.instances) = Default::default();
    }
}

struct Blades(Draw);

impl Pass for Blades {
    type Feature = Grass;

    fn plan(&mut self, grass: &mut Grass, frame: &mut Frame) -> bool {
        if grass.bent_at.replace(frame.number()) != Some(frame.number()) {
            grass.bend(frame);
        }
        let Some(field) = &grass.field else { return false };
        field.cull(&frame.camera.frustum(), &mut grass.visible);
        if grass.visible.is_empty() {
            return false;
        }
        grass.instances.upload(&frame.gpu, "grass", &grass.visible);
        grass.indices.get_or_insert_with(|| {
            let indices: Vec<u16> = (0..BLADES).flat_map(|blade| BLADE_INDICES.map(|at| at + blade * 5)).collect();
            let buffer = frame.gpu.buffer("grass", size_of_val(&indices[..]) as u64, wgpu::BufferUsages::INDEX);
            frame.gpu.queue().write_buffer(&buffer, 0, bytemuck::cast_slice(&indices));
            buffer
        });
        write_look(frame, grass.names[1], "Grass", [Vec4::new(grass.wind.x, grass.wind.y, 0.0, 0.0)]);
        self.0.plan(frame)
    }

    fn prepare(&mut self, _: &mut Grass, frame: &mut Frame, info: &PassInfo) {
        self.0.prepare(frame, info);
    }

    fn render(&mut self, grass: &mut Grass, frame: &mut Frame, pass: &mut wgpu::RenderPass<'_>, _: &PassInfo) {
        let Some(buffer) = &grass.indices else { return };
        let (indices, tufts) = (u32::from(BLADES) * BLADE_INDICES.len() as u32, grass.visible.len() as u32);
        self.0.bind(pass, |pass| {
            grass.instances.bind(pass);
            pass.set_index_buffer(buffer.slice(..), wgpu::IndexFormat::Uint16);
            pass.draw_indexed(0..indices, 0, 0..tufts);
            frame.count_draws(1, u64::from(indices / 3) * u64::from(tufts));
        });
    }
}
