//! Several cameras in one frame, and a host's own device and target.

use stagelight::glam::Vec3;
use stagelight::{Camera, CameraId, Canvas, Gpu, Image, Material, Projection, Stats, Tier, Transform, View, wgpu};

use crate::stage::*;

/// A red card at the origin for the stage's camera, and a green one for the camera returned.
fn two_cameras(stage: &mut Stage) -> (CameraId, stagelight::NodeId) {
    stage.card(unlit(RED), 1.0, [0.0; 3]);
    let card = stage.card(unlit(GREEN), 0.5, [100.0, 0.0, 0.0]);
    let lens = Camera::new(Projection::Perspective { fov_y: 2.0 * 0.5f32.atan(), near: 0.1, far: 50.0 });
    (stage.scene().spawn_camera(lens, Transform::from_xyz(100.0, 0.0, 4.0)).unwrap(), card)
}

fn draw(stage: &mut Stage, canvas: &Canvas, views: &[View<'_>]) -> (Image, Stats) {
    let stats = stage.renderer.render(views).unwrap();
    let problems = stage.renderer.take_diagnostics();
    assert!(problems.is_empty(), "{problems}");
    (stage.renderer.read(canvas).unwrap(), stats)
}

#[test]
fn a_split_screen_shows_each_camera_in_its_half_and_shares_their_textures() {
    for device in DEVICES {
        let mut stage = Stage::front_on(device);
        let ((second, _), canvas) = (two_cameras(&mut stage), stage.renderer.canvas([128, 64]).unwrap());
        stage.sun(Vec3::Z);
        let views =
            [(stage.camera, 0), (second, 64)].map(|(camera, x)| View::new(camera, &canvas).viewport(x, 0, 64, 64));
        // The second frame has a plan of its own, with no shadows to draw.
        let [.., (picture, both)] = [(); 3].map(|()| draw(&mut stage, &canvas, &views));
        assert_eq!([0.05, 0.25, 0.55, 0.75].map(|x| at(&picture, x, 0.5)), [BLACK, RED, BLACK, GREEN]);
        assert_eq!((both.graph_compiles, both.pipeline_compiles, both.gpu_objects_created), (0, 0, 0));
        assert_eq!(both.transient_bytes, draw(&mut stage, &canvas, &views[..1]).1.transient_bytes);
    }
}

#[test]
fn a_view_laid_over_another_has_its_own_depth_and_no_sky() {
    let mut stage = Stage::front();
    let ((weapon, _), canvas) = (two_cameras(&mut stage), stage.renderer.canvas([64, 64]).unwrap());
    stage.card(unlit(BLUE), 0.04, [0.0, 0.0, 11.0]);
    for antialias in ["off", "fxaa", "msaa"] {
        stage.set("antialias", antialias);
        let views = [View::new(stage.camera, &canvas), View::new(weapon, &canvas).over()];
        let (picture, _) = draw(&mut stage, &canvas, &views);
        assert_eq!([0.5, 0.28, 0.05].map(|x| at(&picture, x, 0.5)), [GREEN, BLUE, BLACK], "{antialias}");
    }
}

#[test]
fn a_material_shows_what_another_camera_drew_in_the_same_frame() {
    for device in DEVICES {
        let mut stage = Stage::front_on(device);
        let ((watcher, card), canvas) = (two_cameras(&mut stage), stage.renderer.canvas([64, 64]).unwrap());
        stage.scene().set_translation(card, Vec3::new(99.0, 1.0, 0.0)).unwrap();
        stage.scene().set_tint(card, [0.5; 4]).unwrap();
        let screen = stage.scene().add_render_texture(32, 32).unwrap();
        stage.card(Material::unlit([1.0; 4]).texture("base_color_map", screen), 2.0, [0.0, 0.0, 0.01]);
        let views = [View::new(watcher, screen), View::new(stage.camera, &canvas)];
        let (picture, _) = draw(&mut stage, &canvas, &views);
        assert_near(at(&picture, 0.25, 0.25), [0, srgb(0.5), 0], 1);
        assert_eq!(at(&picture, 0.25, 0.75), BLACK);
    }
}

#[test]
fn a_camera_that_updates_every_third_frame_keeps_its_picture_between() {
    let mut stage = Stage::front();
    let ((map, card), canvas) = (two_cameras(&mut stage), stage.renderer.canvas([64, 64]).unwrap());
    let views = [View::new(stage.camera, &canvas), View::new(map, &canvas).viewport(0, 0, 16, 16).every(3)];
    let shown = [true, false, false, false, true, true, true].map(|visible| {
        stage.scene().set_visible(card, visible).unwrap();
        let (picture, _) = draw(&mut stage, &canvas, &views);
        assert_eq!(at(&picture, 0.5, 0.5), RED);
        at(&picture, 0.125, 0.125) == GREEN
    });
    assert_eq!(shown, [true, true, true, false, false, false, true]);
}

const PLAIN: &str = r#"<Pipeline><CommandQueue>
    <Stage><ClearTarget depthBuf="true" colBuf0="true" /><DrawGeometry context="FORWARD" /></Stage>
    <Stage id="Glass"><DrawGeometry context="TRANSLUCENT" /></Stage></CommandQueue></Pipeline>"#;

#[test]
fn a_slow_view_keeps_its_picture_with_multisampling_and_when_a_stage_is_switched() {
    for antialias in ["off", "msaa"] {
        let mut stage = Stage::front();
        stage.set("antialias", antialias);
        stage.card(unlit(RED), 1.0, [0.0; 3]);
        let (pipeline, canvas) = (stage.pipeline(PLAIN), stage.renderer.canvas(stage.size).unwrap());
        let views = [View::new(stage.camera, &canvas).every(10)];
        for glass in [true, true, true, false, false, true] {
            stage.renderer.set_stage(pipeline, "Glass", glass).unwrap();
            assert_eq!(at(&draw(&mut stage, &canvas, &views).0, 0.5, 0.5), RED, "{antialias}, {glass}");
        }
    }
}

#[test]
fn a_texture_is_read_as_rgba_or_refused() {
    let mut stage = Stage::front();
    stage.card(unlit(RED), 1.0, [0.0; 3]);
    stage.pipeline(PLAIN);
    let (gpu, usage) =
        (stage.renderer.gpu().clone(), wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC);
    let [swapped, narrow] = [wgpu::TextureFormat::Bgra8UnormSrgb, wgpu::TextureFormat::R8Unorm]
        .map(|format| gpu.texture("target", stage.size, format, usage));
    stage.renderer.render(&[View::new(stage.camera, &swapped)]).unwrap();
    assert_eq!(at(&gpu.read(swapped.texture()).unwrap(), 0.5, 0.5), RED);
    assert_eq!(gpu.read(narrow.texture()).unwrap_err().id(), "bad-target");
}

#[test]
fn a_camera_sees_only_its_layers() {
    let mut stage = Stage::front();
    stage.card(unlit(RED), 1.0, [0.0; 3]);
    let (front, camera) = (stage.card(unlit(GREEN), 1.0, [0.0, 0.0, 1.0]), stage.camera);
    stage.scene().set_layers(front, 0b10).unwrap();
    for (layers, expected) in [(0b11, GREEN), (0b01, RED), (0b100, BLACK)] {
        stage.scene().edit_camera(camera, |camera| camera.layers = layers).unwrap();
        assert_eq!(at(&stage.draw(), 0.5, 0.5), expected);
    }
}

#[test]
fn a_host_with_a_plain_device_gets_the_same_bytes_in_any_target() {
    use wgpu::TextureFormat::{Bgra8Unorm, Bgra8UnormSrgb, Rgba8Unorm, Rgba8UnormSrgb};
    let instance = wgpu::InstanceDescriptor {
        backends: wgpu::Backends::PRIMARY,
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    };
    let adapter = pollster::block_on(wgpu::Instance::new(instance).request_adapter(&Default::default())).unwrap();
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default())).unwrap();
    let gpu = Gpu::from_device(&adapter, device.clone(), queue.clone(), Tier::Auto);
    let mut stage = Stage::front();
    stage.card(Material::unlit([0.2, 0.5, 0.2, 1.0]), 9.0, [0.0; 3]);
    stage.renderer.replace_gpu(gpu.clone());
    for (format, antialias) in
        [(Rgba8Unorm, "off"), (Rgba8UnormSrgb, "msaa"), (Bgra8Unorm, "fxaa"), (Bgra8UnormSrgb, "off")]
    {
        stage.set("antialias", antialias);
        let target =
            gpu.texture("host", [1, 1], format, wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC);
        stage.renderer.render(&[View::new(stage.camera, &target)]).unwrap();
        let (buffer, mut encoder) =
            (gpu.buffer("pixel", 4, wgpu::BufferUsages::MAP_READ), device.create_command_encoder(&Default::default()));
        let into = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout: Default::default() };
        encoder.copy_texture_to_buffer(target.texture().as_image_copy(), into, target.texture().size());
        queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., drop);
        gpu.wait().unwrap();
        assert_near(buffer.get_mapped_range(..).unwrap()[..3].try_into().unwrap(), [0.2, 0.5, 0.2].map(srgb), 1);
    }
}
