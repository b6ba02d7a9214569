//! The arena's budgets, its independence of the frames before, and its controls.

use stagelight::features::picking::Picking;
use stagelight::glam::{Vec2, Vec3};
use stagelight::{Backend, Canvas, Error, Gpu, Image, NodeId, Renderer, Stats, Tier, View};
use stagelight_demos::{Button, Demo, Input, Key, Options};

const SMALL: [u32; 2] = [320, 180];

struct Host {
    renderer: Renderer,
    demo: Box<dyn Demo>,
    canvas: Canvas,
    input: Input,
}

impl Host {
    fn with(backend: Backend, size: [u32; 2], options: &Options) -> Result<Self, Error> {
        let mut renderer = stagelight::renderer(Gpu::open(backend, Tier::Auto)?);
        let demo = stagelight_demos::build("arena", &mut renderer, options)?;
        let pipeline = renderer.load_pipeline(demo.pipeline())?;
        renderer.set_default_pipeline(pipeline)?;
        Ok(Self { canvas: renderer.canvas(size)?, renderer, demo, input: Input::default() })
    }

    fn new(backend: Backend, size: [u32; 2]) -> Self {
        Self::with(backend, size, &Options::default()).unwrap()
    }

    fn advance(&mut self, time: f64) {
        self.renderer.scene_mut().set_time(time);
        self.demo.update(&mut self.renderer, time, self.canvas.size(), &self.input).unwrap();
        self.input.end_frame();
    }

    fn frame(&mut self, time: f64) -> Stats {
        self.advance(time);
        let stats = self.renderer.render(&[View::new(self.demo.camera(), &self.canvas)]).unwrap();
        let problems = self.renderer.take_diagnostics();
        assert!(problems.is_empty(), "{problems}");
        stats
    }

    fn picture(&mut self, time: f64) -> Image {
        self.renderer.settle(|_| ()).unwrap();
        self.frame(time);
        self.renderer.read(&self.canvas).unwrap()
    }

    fn node(&self, name: &str) -> NodeId {
        self.renderer.scene().find_node(name).unwrap()
    }

    fn place_of(&self, name: &str) -> Vec3 {
        self.renderer.scene().world_transform(self.node(name)).unwrap().translation.into()
    }

    fn point_at(&mut self, point: Vec3) {
        let size = Vec2::from(self.canvas.size().map(|side| side as f32));
        self.input.pointer = self.renderer.scene().world_to_screen(self.demo.camera(), point, size).unwrap();
    }
}

fn share_of(picture: &Image, counts: impl Fn(usize, &[u8]) -> bool) -> f32 {
    let pixels = picture.rgba.chunks(4).enumerate().filter(|(index, pixel)| counts(*index, &pixel[..3]));
    pixels.count() as f32 / (picture.width * picture.height) as f32
}

fn differing(a: &Image, b: &Image) -> f32 {
    share_of(a, |index, pixel| pixel.iter().zip(&b.rgba[index * 4..]).any(|(a, b)| a.abs_diff(*b) > 8))
}

#[test]
fn a_full_frame_takes_few_draws() {
    let mut host = Host::new(Backend::Noop, [1920, 1080]);
    host.frame(0.0);
    let frames: Vec<_> = (1..=60).map(|step| host.frame(f64::from(step) / 2.0)).collect();
    for stats in &frames {
        assert!(stats.draw_calls <= 100 && stats.triangles >= 200_000, "{stats:?}");
    }
    let pipeline = host.renderer.pipeline_for(host.demo.camera()).unwrap();
    host.renderer.set_stage(pipeline, "Particles", false).unwrap();
    host.frame(0.0);
    let in_particles =
        (1..=60).zip(&frames).map(|(step, whole)| whole.triangles - host.frame(f64::from(step) / 2.0).triangles);
    let mean = in_particles.sum::<u64>() / 60;
    assert!(mean >= 90_000, "{mean} triangles of particles");
}

#[test]
fn the_picture_depends_on_the_time_and_not_on_the_frames_before() {
    let mut host = Host::new(Backend::Auto, SMALL);
    let direct = host.picture(3.0);
    assert!(differing(&direct, &host.picture(9.0)) > 0.05);
    (0..90).for_each(|frame| host.advance(f64::from(frame) / 30.0));
    let share = differing(&direct, &host.picture(3.0));
    assert!(share < 0.002, "{share}");
}

#[test]
fn a_click_sends_the_hero_there() {
    let mut host = Host::new(Backend::Noop, SMALL);
    host.frame(0.0);
    let goal = Vec3::new(-11.0, 0.0, 7.0);
    host.point_at(goal);
    host.input.set_button(Button::Right, true);
    host.input.set_button(Button::Right, false);
    (1..50).for_each(|step| host.advance(f64::from(step) / 10.0));
    assert!(host.place_of("Aurelian").distance(goal) < 1.5, "{}", host.place_of("Aurelian"));
}

#[test]
fn the_pointer_picks_a_tower_and_a_key_greys_the_world_until_the_hero_returns() {
    let mut host = Host::new(Backend::Auto, SMALL);
    let alive = host.picture(0.0);
    host.point_at(host.place_of("Tower") + Vec3::Y * 2.5);
    let hovered = [(); 4].map(|()| host.picture(0.0));
    let hit = host.renderer.feature::<Picking>().unwrap().latest().and_then(|pick| pick.hit);
    assert_eq!(hit.map(|hit| hit.node), Some(host.node("Tower")));
    assert!(differing(&alive, &hovered[3]) > 0.0005, "an outline");

    let colourful = |picture: &Image| share_of(picture, |_, pixel| pixel[0].abs_diff(pixel[2]) > 8);
    host.input.set_key(Key::Char('k'), true);
    host.advance(0.0);
    assert!(colourful(&alive) > 0.7 && colourful(&host.picture(2.0)) < 0.25);
    assert!(colourful(&host.picture(5.5)) > 0.7);
}

#[test]
fn a_champion_from_a_file_is_fitted_and_an_empty_one_is_refused() {
    let folder = tempfile::tempdir().unwrap();
    let host = |nodes: &str| {
        // One upright triangle, from y = 10 to y = 110.
        let corners = [0.0f32, 10.0, 0.0, 20.0, 10.0, 0.0, 0.0, 110.0, 0.0].map(f32::to_le_bytes);
        std::fs::write(folder.path().join("giant.bin"), corners.as_flattened()).unwrap();
        let text = format!(
            r#"{{"asset": {{"version": "2.0"}}, "scenes": [{{"nodes": [0]}}], "nodes": [{nodes}],
            "meshes": [{{"primitives": [{{"attributes": {{"POSITION": 0}}}}]}}],
            "accessors": [{{"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3"}}],
            "bufferViews": [{{"buffer": 0, "byteLength": 36}}], "buffers": [{{"uri": "giant.bin", "byteLength": 36}}]}}"#
        );
        let mut options = Options::default();
        std::fs::write(options.champion.insert(folder.path().join("giant.gltf")), text).unwrap();
        Host::with(Backend::Noop, SMALL, &options)
    };
    let mut giants = host(r#"{"mesh": 0}"#).unwrap();
    giants.frame(0.0);
    let bounds = giants.renderer.scene().world_bounds(giants.node("Aurelian")).unwrap();
    assert!(bounds.min.y.abs() < 0.1 && (2.8..3.4).contains(&bounds.max.y), "{bounds:?}");
    assert!(matches!(host("{}"), Err(Error::Input(problems)) if problems.has("bad-champion")));
}
