//! An effect from outside the renderer: a ring that spreads over the scene when the game calls for it.

use stagelight::Diagnostic;
use stagelight::extend::{Draw, DrawDesc, Feature, Frame, Lowering, Pass, Registry, SharedId};
use stagelight::glam::{Vec3, Vec4};
use stagelight::graph::PassInfo;
use stagelight::pipeline::{BufferIndex, Command, CommandKind};

const METRES_A_SECOND: f32 = 4.0;
const REACH: f32 = 20.0;

/// The stock frame's target `SCENE` holds its depth; the ring is added to the finished picture.
pub const PIPELINE: &str = r#"<Pipeline>
  <CommandQueue>
    <Include source="stagelight/forward.pipeline.xml" />
    <Stage id="Sonar"><DrawSonar width="0.3" /></Stage>
  </CommandQueue>
</Pipeline>"#;

/// The command `<DrawSonar width="METRES"/>`.
#[derive(Default)]
pub struct Sonar {
    /// The centre and radius, while there is a ring.
    ring: Option<Vec4>,
    shared: SharedId,
}

impl Sonar {
    /// Starts a ring.
    pub fn ping(&mut self, centre: Vec3) {
        self.ring = Some(centre.extend(0.0));
    }
}

impl Feature for Sonar {
    fn register(&mut self, registry: &mut Registry<'_>) {
        registry.command("DrawSonar", &["width"]);
        registry.file("sonar.wesl", include_bytes!("sonar.wesl").as_slice());
        registry.file("sonar.pipeline.xml", PIPELINE.as_bytes());
        self.shared = registry.shared("sonar_ring");
    }

    fn lower(&mut self, command: &Command, lowering: &mut Lowering<'_>) -> Result<(), Diagnostic> {
        let CommandKind::Custom { attributes, .. } = &command.kind else { return Ok(()) };
        let mut problems = Default::default();
        let width = attributes.iter().find(|it| it.name == "width").map_or(0.5, |it| it.number(&mut problems));
        for problem in problems {
            lowering.report(problem);
        }

        let mut pass = lowering.on_target_colors("DrawSonar");
        let depth = lowering.sample_target("SCENE", BufferIndex::Depth, &pass)?;
        let desc = DrawDesc::quad().shader("sonar.wesl").texture("scene_depth", depth);
        let draw = lowering.draw(&mut pass, desc.uniform("width", Vec4::splat(width)));
        lowering.add(pass, Ring(draw));
        Ok(())
    }

    fn begin_frame(&mut self, frame: &mut Frame) {
        let grown = self.ring.map(|ring| ring + Vec4::W * METRES_A_SECOND * frame.delta_time());
        self.ring = grown.filter(|ring| ring.w < REACH);
        self.ring.inspect(|ring| frame.write_uniform(self.shared, ring));
    }
}

struct Ring(Draw);

impl Pass for Ring {
    type Feature = Sonar;

    /// With no ring the pass is dropped, and the depth buffer need not even be stored.
    fn plan(&mut self, sonar: &mut Sonar, frame: &mut Frame) -> bool {
        sonar.ring.is_some() && self.0.plan(frame)
    }

    fn prepare(&mut self, _: &mut Sonar, frame: &mut Frame, info: &PassInfo) {
        self.0.prepare(frame, info);
    }

    fn render(&mut self, _: &mut Sonar, frame: &mut Frame, pass: &mut stagelight::wgpu::RenderPass<'_>, _: &PassInfo) {
        self.0.cover(pass, frame);
    }
}
