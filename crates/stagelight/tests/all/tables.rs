//! The tables of objects and morph offsets, at and past what a device can bind.

use stagelight::glam::{Vec2, Vec3, Vec4};
use stagelight::{Backend, Gpu, MorphTarget, NodeId, TextureData, Tier, Transform, View, wgpu};

use crate::stage::*;
use crate::textures::devices;

/// Moves a stage to a device that binds only 64 KiB of storage, which is 512 objects, and whose textures have `side`.
fn cramp(stage: &mut Stage, side: u32) {
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
    descriptor.flags = wgpu::InstanceFlags::empty();
    descriptor.backends = stage.renderer.gpu().device().adapter_info().backend.into();
    let adapter = pollster::block_on(wgpu::Instance::new(descriptor).request_adapter(&Default::default())).unwrap();
    let mut descriptor = Gpu::device_descriptor(&adapter, Tier::Auto);
    let limits = &mut descriptor.required_limits;
    limits.max_storage_buffer_binding_size = limits.max_storage_buffer_binding_size.min(1 << 16);
    limits.max_texture_dimension_2d = side;
    let (device, queue) = pollster::block_on(adapter.request_device(&descriptor)).unwrap();
    stage.renderer.replace_gpu(Gpu::from_device(&adapter, device, queue, Tier::Auto));
}

/// So many objects out of view, and then a green card on the right.
fn crowd(stage: &mut Stage, count: usize) -> NodeId {
    let scene = stage.scene();
    let (mesh, green) = (scene.add_mesh(quad(0.5)).unwrap(), scene.add_material(unlit(GREEN)).unwrap());
    let top = scene.spawn(mesh, green, Transform::from_xyz(0.0, 0.0, 100.0)).unwrap();
    for _ in 0..count {
        scene.add_object(top, mesh, green).unwrap();
    }
    let last = scene.spawn(mesh, green, Transform::from_xyz(1.0, 0.0, -100.0)).unwrap();
    scene.set_parent(last, Some(top)).unwrap();
    top
}

#[test]
fn objects_past_the_binding_limit_are_drawn_and_their_room_is_given_back() {
    for side in [2048, 8192] {
        let mut stage = Stage::front();
        cramp(&mut stage, side);
        stage.card(unlit(RED), 0.5, [-1.0, 0.0, 0.0]);
        let alone = stage.draw();
        let top = crowd(&mut stage, 10_000);
        let crowded = stage.draw();
        assert_eq!([at(&crowded, 0.25, 0.5), at(&crowded, 0.75, 0.5)], [RED, GREEN]);

        stage.scene().remove_node(top).unwrap();
        let canvas = stage.renderer.canvas([8; 2]).unwrap();
        let created: Vec<u64> = (0..70)
            .map(|_| stage.renderer.render(&[View::new(stage.camera, &canvas)]).unwrap().gpu_objects_created)
            .collect();
        assert!(
            created[5..50].iter().all(|count| *count == 0) && created[50..].iter().any(|count| *count > 0),
            "{created:?}"
        );
        assert_eq!(differing(&stage.draw(), &alone, 0), 0.0);
    }
}

#[test]
fn two_renderers_on_one_device_keep_their_rows_as_the_others_grow() {
    let mut first = Stage::front_on((Backend::Auto, Tier::Low));
    let mut second = Stage::front();
    second.renderer.replace_gpu(first.renderer.gpu().clone());
    first.card(unlit(RED), 0.5, [-1.0, 0.0, 0.0]);
    let before = first.draw();
    crowd(&mut second, 20_000);
    assert_eq!(at(&second.draw(), 0.75, 0.5), GREEN);
    assert_eq!((at(&before, 0.25, 0.5), differing(&first.draw(), &before, 0)), (RED, 0.0));
}

#[test]
fn morph_targets_move_positions_colours_and_coordinates() {
    for device in devices() {
        let mut stage = Stage::front_on(device);
        let mut mesh = quad(0.5);
        (mesh.colors, mesh.uvs[0]) = (vec![Vec4::ONE; 4], vec![Vec2::new(0.25, 0.5); 4]);
        let mut targets = vec![MorphTarget::default(); 6];
        targets[1].positions = vec![Vec3::new(-2.0, 0.0, 0.0); 4];
        targets[4].colors = vec![Vec4::new(0.0, -1.0, 0.0, 0.0); 4];
        targets[5].uvs[0] = vec![Vec2::new(0.5, 0.0); 4];
        mesh.morph_targets = targets;
        let yellow_and_cyan = TextureData::rgba8(2, 1, vec![255, 255, 0, 255, 0, 255, 255, 255]);
        let texture = stage.scene().add_texture(yellow_and_cyan).unwrap();
        let node = stage.place(mesh, unlit([255; 3]).texture("base_color_map", texture), Transform::IDENTITY);
        assert_near(at(&stage.draw(), 0.5, 0.5), [255, 255, 0], 1);
        stage.scene().set_morph_weights(node, &[0.0, 0.5, 0.0, 0.0, 0.75, 1.0]).unwrap();
        let picture = stage.draw();
        assert_near(at(&picture, 0.25, 0.5), [0, srgb(0.25), 255], 2);
        assert_eq!(at(&picture, 0.5, 0.5), BLACK);
    }
}
