//! Loading in the background, from a source of bytes whose pace the test sets.

use std::sync::Arc;
use std::time::{Duration, Instant};

use stagelight::glam::Vec3;
use stagelight::{
    Backend, Canvas, Gpu, Image, LoadState, Material, ModelData, ModelId, Playback, Stats, TextureData, Tier,
    Transform, View, shapes,
};

use crate::archive::*;
use crate::stage::*;

/// The setting, in bytes.
const BUDGET: u64 = 16 << 10;

struct Game {
    stage: Stage,
    canvas: Canvas,
    archive: Arc<Archive>,
}

impl Game {
    fn new() -> Self {
        Self::on((Backend::Auto, Tier::Auto))
    }

    /// The archive has a ball, which is red above and green below.
    fn on(device: (Backend, Tier)) -> Self {
        let mut stage = Stage::front_on(device);
        stage.set("view", "albedo");
        stage.set("upload_budget", &(BUDGET as f32 / (1 << 20) as f32).to_string());
        let (canvas, archive) = (stage.renderer.canvas(stage.size).unwrap(), Archive::under(&mut stage.renderer));
        archive.put("art/skin.png", png(150, |_, y| if y < 75 { RED } else { GREEN }));
        archive.put("art/ball.glb", glb(&shapes::sphere(1.5, 48), "skin.png", None));
        Self { stage, canvas, archive }
    }

    fn start(&mut self, path: &str) -> ModelId {
        let model = self.stage.renderer.load_model_in_background(path).unwrap();
        self.stage.scene().instantiate(model, None).unwrap();
        model
    }

    fn frame(&mut self) -> (Image, Stats) {
        let stats = self.stage.renderer.render(&[View::new(self.stage.camera, &self.canvas)]).unwrap();
        assert!(stats.loaded_bytes <= BUDGET, "{} bytes in one frame", stats.loaded_bytes);
        (self.stage.renderer.read(&self.canvas).unwrap(), stats)
    }

    /// Draws frames, as long as it takes. The limit only ends a test that has failed.
    fn until(&mut self, mut holds: impl FnMut(&mut Self, &Image, &Stats) -> bool) {
        let started = Instant::now();
        while !{
            let (picture, stats) = self.frame();
            holds(self, &picture, &stats)
        } {
            assert!(started.elapsed() < Duration::from_secs(120));
        }
    }

    fn state(&self, model: ModelId) -> LoadState {
        self.stage.renderer.model_state(model).unwrap()
    }

    fn finish(&mut self, model: ModelId) -> LoadState {
        self.until(|game, _, _| !matches!(game.state(model), LoadState::Loading(_)));
        self.state(model)
    }

    /// The colours above and below the middle.
    fn colors(&mut self) -> [[u8; 3]; 2] {
        let (picture, _) = self.frame();
        [0.25, 0.75].map(|y| at(&picture, 0.5, y))
    }
}

#[test]
fn a_placeholder_shows_until_the_last_byte_is_in_and_then_the_picture_is_that_of_a_plain_load() {
    for device in DEVICES {
        let mut game = Game::on(device);
        game.archive.shut(true);
        let model = game.start("art/ball.glb");
        let (waiting, _) = game.frame();
        assert_eq!((game.state(model), game.stage.renderer.progress()), (LoadState::Loading(0.0), Some(0.0)));
        assert_near(at(&waiting, 0.5, 0.5), [srgb(0.5); 3], 1);
        assert_eq!(at(&waiting, 0.5, 0.25), BLACK);

        game.archive.shut(false);
        let (mut bytes, mut done) = (0, 0.0);
        game.until(|game, picture, stats| {
            assert!(*picture == waiting);
            bytes += stats.loaded_bytes;
            let LoadState::Loading(now) = game.state(model) else { return true };
            assert!((std::mem::replace(&mut done, now)..=1.0).contains(&now));
            false
        });
        // The texture and its mips alone are this much.
        assert!(bytes > 150 * 150 * 5 && done > 0.9, "{bytes} bytes, {done} done");
        assert_eq!((game.state(model), game.colors()), (LoadState::Ready, [RED, GREEN]));
        assert_eq!(game.stage.renderer.progress(), None);
        let (picture, stats) = game.frame();
        assert_eq!(game.stage.scene().meshes().count(), 1);
        drop(game);

        let mut plain = Game::on(device);
        let model = plain.stage.renderer.load_model("art/ball.glb").unwrap();
        plain.stage.scene().instantiate(model, None).unwrap();
        assert!(plain.stage.draw() == picture, "{device:?}");
        assert_eq!(plain.frame().1.triangles, stats.triangles);
    }
}

#[test]
fn the_frame_that_first_draws_a_model_makes_no_texture_or_mesh_buffer_for_it() {
    let created = |in_background: bool| {
        let mut game = Game::new();
        game.stage.renderer.set_placeholder(ModelData::default());
        game.frame();
        if in_background {
            let model = game.start("art/ball.glb");
            game.finish(model);
        } else {
            let model = game.stage.renderer.load_model("art/ball.glb").unwrap();
            game.stage.scene().instantiate(model, None).unwrap();
        }
        game.frame().1.gpu_objects_created
    };
    // One texture, two vertex streams and the indices.
    assert!(created(true) + 4 <= created(false));
}

#[test]
fn morph_targets_that_are_uploaded_in_parts_move_their_own_vertices() {
    for device in DEVICES {
        let mut game = Game::on(device);
        game.archive.put("art/skin.png", png(1, |_, _| RED));
        game.archive.put("art/up.glb", glb(&shapes::sphere(0.4, 32), "skin.png", Some(1.0)));
        game.archive.put("art/down.glb", glb(&shapes::sphere(0.4, 32), "skin.png", Some(-1.0)));
        for model in ["art/up.glb", "art/down.glb"].map(|path| game.start(path)) {
            assert_eq!(game.finish(model), LoadState::Ready);
        }
        assert_eq!((game.colors(), at(&game.frame().0, 0.5, 0.5)), ([RED; 2], BLACK), "{device:?}");
        assert_eq!(game.stage.scene().textures().count(), 1);
    }
}

#[test]
fn a_texture_is_left_out_until_it_is_in() {
    let mut game = Game::new();
    game.archive.shut(true);
    let texture = game.stage.renderer.load_texture_in_background("art/skin.png", true).unwrap();
    game.stage.card(unlit([255; 3]).texture("base_color_map", texture), 1.5, [0.0; 3]);
    assert_eq!(game.colors(), [[255; 3]; 2]);
    game.archive.shut(false);
    game.until(|game, _, _| game.stage.renderer.texture_state(texture).unwrap() == LoadState::Ready);
    assert_eq!(game.colors(), [RED, GREEN]);
}

#[test]
fn compressed_levels_are_uploaded_by_rows_of_blocks() {
    // BC1 blocks of one colour: 512 texels a side are 128 rows of blocks, the upper half red and the lower green.
    let level = |side: usize| {
        let block = move |row: usize| if row < side / 8 { [0xf800_u16, 0, 0, 0] } else { [0x07e0, 0, 0, 0] };
        (0..side.div_ceil(4)).flat_map(move |row| block(row).repeat(side.div_ceil(4)))
    };
    let mut header = [0_u32; 31];
    header[..7].copy_from_slice(&[124, 0x2_1007, 512, 512, 0, 0, 10]);
    header[18..21].copy_from_slice(&[32, 4, u32::from_le_bytes(*b"DXT1")]);
    let blocks: Vec<u16> = (0..10).flat_map(|index| level(512 >> index)).collect();
    for device in DEVICES {
        let mut game = Game::on(device);
        game.archive
            .put("a.dds", [b"DDS ", bytemuck::cast_slice::<_, u8>(&header), bytemuck::cast_slice(&blocks)].concat());
        let texture = game.stage.renderer.load_texture_in_background("a.dds", true).unwrap();
        game.stage.card(unlit([255; 3]).texture("base_color_map", texture), 1.5, [0.0; 3]);
        game.until(|game, _, _| game.stage.renderer.texture_state(texture).unwrap() == LoadState::Ready);
        assert_eq!(game.colors(), [RED, GREEN], "{device:?}");
    }
}

#[test]
fn a_refused_file_is_an_error_value_once_and_loads_when_it_is_mended() {
    let mut game = Game::new();
    game.archive.put("art/cut.glb", *b"glTF");
    for (path, id) in [("art/gone.glb", "missing-file"), ("art/cut.glb", "cut-off-file"), ("panic.glb", "load-failed")]
    {
        let model = game.start(path);
        let LoadState::Failed(problems) = game.finish(model) else { panic!("{path} loaded") };
        assert!(problems.has(id) && problems.to_string().contains(path), "{problems}");
        assert_eq!(game.stage.renderer.take_diagnostics(), problems);
        assert_near(at(&game.stage.draw(), 0.5, 0.5), [srgb(0.5); 3], 1);
    }

    let mut game = Game::new();
    let (model, texture) =
        (game.start("art/late.glb"), game.stage.renderer.load_texture_in_background("late.png", true));
    game.stage.renderer.settle(drop).unwrap();
    let saved = [
        game.archive.put("art/late.glb", glb(&quad(1.5), "skin.png", None)),
        game.archive.put("late.png", png(2, |_, _| RED)),
    ];
    assert!(saved.iter().all(|file| game.stage.renderer.files().contains(file)));
    game.stage.renderer.reload(&saved).unwrap();
    assert_eq!((game.state(model), game.colors()), (LoadState::Ready, [RED, GREEN]));
    assert_eq!(game.stage.scene().texture(texture.unwrap()).unwrap().width, 2);
}

#[test]
fn removing_a_model_cancels_its_load_at_any_stage() {
    let mut game = Game::new();
    for uploads in [false, true] {
        game.archive.shut(!uploads);
        let model = game.stage.renderer.load_model_in_background("art/ball.glb").unwrap();
        game.until(|_, _, stats| !uploads || stats.loaded_bytes > 0);
        game.stage.scene().remove_model(model).unwrap();
        game.archive.shut(false);
        assert_eq!((game.frame().1.loaded_bytes, game.stage.renderer.progress()), (0, None));
        assert_eq!(game.stage.renderer.model_state(model).unwrap_err().id(), "stale-handle");
        assert_eq!(game.stage.scene().meshes().count(), 0);
        assert!(game.stage.renderer.files().iter().all(|file| !file.starts_with("art")));
    }
}

#[test]
fn a_load_goes_on_with_no_frames_and_across_a_change_of_device() {
    let mut game = Game::new();
    let model = game.start("art/ball.glb");
    game.until(|_, _, stats| stats.loaded_bytes > 0);
    game.stage.renderer.replace_gpu(Gpu::open(Backend::Auto, Tier::Low).unwrap());
    game.canvas = game.stage.renderer.canvas(game.stage.size).unwrap();
    while game.stage.renderer.progress().is_some() {
        game.stage.renderer.advance_loads().unwrap();
    }
    assert_eq!(game.state(model), LoadState::Ready);
    let picture = game.stage.draw();
    assert_eq!([0.25, 0.75].map(|y| at(&picture, 0.5, y)), [RED, GREEN]);
}

#[test]
fn what_the_host_changes_before_the_first_draw_is_what_is_drawn() {
    let mut game = Game::new();
    let model = game.start("art/ball.glb");
    game.finish(model);
    let scene = game.stage.scene();
    let (mesh, texture) = (scene.model_meshes(model).unwrap()[0], scene.model_textures(model).unwrap()[0]);
    scene
        .update_vertices(mesh, |vertices| vertices.positions.iter_mut().for_each(|at| *at = *at * 0.3 + Vec3::Y))
        .unwrap();
    scene.replace_texture(texture, TextureData::rgba8(1, 1, vec![0, 0, 255, 255])).unwrap();
    assert_eq!(game.colors(), [BLUE, BLACK]);

    // A second model shares that texture, and leaves it so.
    let again = game.start("art/ball.glb");
    game.finish(again);
    assert_eq!(game.colors(), [BLUE; 2]);
}

#[test]
fn a_hidden_model_can_be_warmed_up_before_it_is_shown() {
    let mut game = Game::new();
    game.stage.card(Material::pbr(), 0.1, [1.8, 0.0, 0.0]);
    let model = game.stage.renderer.load_model_in_background("art/ball.glb").unwrap();
    game.finish(model);
    let root = game.stage.scene().instantiate(model, None).unwrap();
    game.stage.scene().set_visible(root, false).unwrap();
    game.until(|game, _, _| game.stage.renderer.warm_up(&View::new(game.stage.camera, &game.canvas)).unwrap().is_ready);
    game.stage.scene().set_visible(root, true).unwrap();
    assert_eq!((game.frame().1.pipeline_compiles, game.colors()), (0, [RED, GREEN]));
}

#[test]
fn a_background_reload_keeps_the_old_form_until_the_new_is_in() {
    let mut game = Game::new();
    game.start("art/ball.glb");
    let before = game.stage.draw();
    game.frame();
    game.archive.shut(true);
    let saved = [
        game.archive.put("art/ball.glb", glb(&shapes::sphere(0.4, 32), "skin.png", Some(1.0))),
        game.archive.put("art/skin.png", png(100, |_, _| BLUE)),
    ];
    game.stage.renderer.reload_in_background(&saved);
    assert!(game.frame().0 == before && game.stage.renderer.take_reloaded().is_none());
    game.archive.shut(false);
    game.until(|game, _, _| game.stage.renderer.take_reloaded().map(Result::unwrap).is_some());
    assert_eq!(game.colors(), [BLUE, BLACK]);

    game.stage.renderer.reload_in_background(&[game.archive.put("art/skin.png", *b"half")]);
    game.stage.renderer.settle(drop).unwrap();
    assert!(game.stage.renderer.take_reloaded().unwrap().unwrap_err().to_string().contains("skin.png"));
    assert_eq!((game.stage.renderer.take_reloaded().is_none(), game.colors()), (true, [BLUE, BLACK]));
}

#[test]
fn a_clip_is_reloaded_while_it_plays() {
    let clip = |x: f32| {
        let (counts, key) = ([3_u32, 1, 1], [0.0, 0.0, 0.0, 1.0, x, 0.0, 0.0, 1.0, 1.0, 1.0]);
        let name = format!("{:\0<256}", "hip");
        [b"H3DA", bytemuck::cast_slice(&counts), name.as_bytes(), &[0], bytemuck::cast_slice(&key)].concat()
    };
    let Game { mut stage, archive, .. } = Game::new();
    let file = archive.put("walk.anim", clip(1.0));
    let walk = stage.renderer.load_clip(&file).unwrap();
    let root = stage.scene().add_node("figure", None, Transform::IDENTITY).unwrap();
    let hip = stage.scene().add_node("hip", Some(root), Transform::IDENTITY).unwrap();
    stage.scene().play(root, walk, Playback::looping()).unwrap();
    assert!(stage.renderer.files().contains(&file));
    for (bytes, is_good, x) in [(clip(2.0), true, 2.0), (b"H3DA".into(), false, 2.0), (clip(3.0), true, 3.0)] {
        assert_eq!(stage.renderer.reload(&[archive.put("walk.anim", bytes)]).is_ok(), is_good);
        stage.scene().update();
        assert_eq!(stage.scene().world_transform(hip).unwrap().translation.x, x);
    }
}
