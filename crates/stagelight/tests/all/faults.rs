//! A device that fails, and a host that errs.

use stagelight::extend::{Feature, Frame, Registry};
use stagelight::glam::{Quat, Vec3};
use stagelight::{Backend, Error, Gpu, Light, MeshData, Stats, TextureData, Tier, Transform, View, shapes, wgpu};

use crate::stage::*;

/// A textured cube that throws a shadow on the floor.
fn furnished() -> Stage {
    let mut stage = Stage::above();
    let texture = stage.scene().add_texture(TextureData::rgba8(1, 1, vec![255, 0, 0, 255])).unwrap();
    stage.place(shapes::cube(Vec3::ONE), grey().texture("base_color_map", texture), Transform::from_xyz(0.0, 1.0, 0.0));
    stage.sun(Vec3::new(1.0, 1.0, 0.0));
    stage
}

fn render(stage: &mut Stage) -> Result<Stats, Error> {
    let canvas = stage.renderer.canvas(stage.size)?;
    stage.renderer.render(&[View::new(stage.camera, &canvas)])
}

/// Asks the device for a texture of this size in every frame.
struct Greedy(Option<[u32; 3]>);

impl Feature for Greedy {
    fn register(&mut self, _: &mut Registry<'_>) {}

    fn begin_frame(&mut self, frame: &mut Frame) {
        self.0.inspect(|size| ask_for(&frame.gpu, *size));
    }
}

fn ask_for(gpu: &Gpu, [width, height, depth_or_array_layers]: [u32; 3]) {
    _ = gpu.device().create_texture(&wgpu::TextureDescriptor {
        label: Some("greed"),
        size: wgpu::Extent3d { width, height, depth_or_array_layers },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba32Float,
        usage: wgpu::TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
    });
}

/// The error that a texture of this size gives: once for each run of frames that ask for it.
fn reported_once(size: impl Fn(wgpu::Limits) -> [u32; 3]) -> Error {
    let mut stage = furnished();
    let (before, size) = (stage.draw(), size(stage.renderer.gpu().device().limits()));
    let [_, error] = [(); 2].map(|()| {
        stage.renderer.add_feature(Greedy(Some(size)));
        let error = render(&mut stage).unwrap_err();
        assert!((0..3).all(|_| render(&mut stage).unwrap().device_failed));
        stage.renderer.add_feature(Greedy(None));
        assert!(!render(&mut stage).unwrap().device_failed && stage.draw() == before);
        error
    });
    error
}

#[test]
fn a_validation_error_is_returned_once() {
    assert!(matches!(reported_once(|_| [0, 1, 1]), Error::Device(_)));
}

#[test]
fn running_out_of_memory_is_returned_once_and_the_picture_comes_back() {
    // Terabytes, within every limit.
    let size = |limits: wgpu::Limits| {
        [limits.max_texture_dimension_2d, limits.max_texture_dimension_2d, limits.max_texture_array_layers]
    };
    let error = reported_once(size);
    assert!(matches!(error, Error::OutOfMemory), "{error}");
}

#[test]
fn an_error_between_frames_comes_from_the_next_one() {
    let mut stage = furnished();
    ask_for(stage.renderer.gpu(), [0, 1, 1]);
    assert!(render(&mut stage).unwrap_err().to_string().contains("greed"));
    assert!(!render(&mut stage).unwrap().device_failed);
}

#[test]
fn a_lost_device_is_an_error_from_every_call_until_it_is_replaced() {
    let mut stage = furnished();
    let (before, canvas) = (stage.draw(), stage.renderer.canvas(stage.size).unwrap());
    let view = View::new(stage.camera, &canvas);
    stage.renderer.gpu().device().destroy();
    // The host does not know of it yet, and edits and draws on.
    let node = stage.block(Vec3::splat(1.0), Vec3::splat(2.0));
    _ = stage.renderer.render(&[view]);
    let renderer = &mut stage.renderer;
    let errors = [
        renderer.gpu().wait().err(),
        renderer.render(&[view]).err(),
        renderer.read(&canvas).err(),
        renderer.warm_up(&view).err(),
        renderer.snapshot(stage.camera, [9, 9]).err(),
        renderer.advance_loads().err(),
        renderer.settle(drop).err(),
    ];
    assert!(errors.iter().all(|error| matches!(error, Some(Error::DeviceLost(_)))), "{errors:?}");

    renderer.replace_gpu(Gpu::open(Backend::Auto, Tier::Auto).unwrap());
    assert!(stage.draw() != before);
    stage.scene().remove_node(node).unwrap();
    assert!(stage.draw() == before);
}

#[test]
fn another_renderers_handles_and_canvas_are_refused() {
    let (mut stage, mut other) = (furnished(), furnished());
    let (before, foreign) = (stage.draw(), other.renderer.canvas(stage.size).unwrap());
    let (canvas, pipeline) = (stage.renderer.canvas(stage.size).unwrap(), other.pipeline("forward"));
    let texture = other.scene().add_render_texture(8, 8).unwrap();
    let views = [
        (View::new(other.camera, &canvas), "stale-handle"),
        (View::new(stage.camera, texture), "stale-handle"),
        (View::new(stage.camera, &canvas).pipeline(pipeline), "foreign-handle"),
        (View::new(stage.camera, &foreign), "foreign-handle"),
    ];
    for (view, id) in views {
        assert_eq!(stage.renderer.render(&[view]).unwrap_err().id(), id);
        assert_eq!(stage.renderer.warm_up(&view).unwrap_err().id(), id);
        assert!(stage.draw() == before);
    }
    assert_eq!(stage.renderer.read(&foreign).unwrap_err().id(), "foreign-handle");

    // So is its own canvas from an earlier device.
    stage.renderer.replace_gpu(other.renderer.gpu().clone());
    assert_eq!(stage.renderer.render(&[View::new(stage.camera, &canvas)]).unwrap_err().id(), "foreign-handle");
}

#[test]
fn degenerate_objects_lights_and_cameras_spoil_nothing_in_any_stock_pipeline() {
    for pipeline in ["forward", "deferred", "hdr", "moba", "mobile"] {
        let mut stage = furnished();
        stage.pipeline(pipeline);
        let before = stage.draw();
        let nothing = Transform { scale: Vec3::ZERO, ..Transform::from_xyz(0.0, 1.0, 0.0) };
        stage.place(MeshData::default(), grey(), Transform::IDENTITY);
        stage.place(MeshData::new(vec![Vec3::Y; 3], vec![0, 1, 2]), grey(), Transform::IDENTITY);
        stage.place(shapes::cube(Vec3::ONE), grey(), nothing);
        let huge = [(); 2].map(|()| stage.place(MeshData::default(), grey(), Transform::from_scale(Vec3::splat(1e30))));
        let overflowing =
            stage.place(shapes::cube(Vec3::ONE), grey(), Transform::from_rotation(Quat::from_rotation_y(1.0)));
        let scene = stage.scene();
        scene.set_parent(huge[1], Some(huge[0])).and(scene.set_parent(overflowing, Some(huge[1]))).unwrap();
        scene.spawn_light(Light::spot(0.0, 0.1, 0.2), nothing).unwrap();
        scene.add_light(overflowing, Light::point(5.0)).unwrap();
        let cameras =
            [scene.spawn_camera(Default::default(), nothing), scene.add_camera(overflowing, Default::default())];
        for camera in cameras {
            // An error or a picture will do.
            _ = stage.renderer.snapshot(camera.unwrap(), [8, 8]);
        }
        assert_eq!(differing(&stage.draw(), &before, 1), 0.0, "{pipeline}");
    }
}

#[test]
fn very_thin_pictures_are_drawn_and_empty_ones_refused_by_every_stock_pipeline() {
    let mut stage = Stage::front();
    stage.card(unlit(GREEN), 5000.0, [0.0; 3]);
    for pipeline in ["forward", "deferred", "hdr", "moba", "mobile"] {
        stage.pipeline(pipeline);
        for size in [[1, 1], [1, 900], [900, 1], [2, 3]] {
            stage.size = size;
            let [red, green, _] = at(&stage.draw(), 0.5, 0.5);
            assert!(green > 150 && red < 100, "{pipeline} at {size:?}");
        }
        for size in [[0, 5], [5, 0], [1 << 30, 1]] {
            assert_eq!(stage.renderer.snapshot(stage.camera, size).unwrap_err().id(), "bad-size");
        }
    }
}
