//! Edits show in the next frame, and cost no more draws, compiles or GPU objects than they must.

use stagelight::glam::{Vec3, Vec4};
use stagelight::{Backend, Canvas, Material, Stats, TextureData, TextureRegion, Tier, Transform, View, shapes};

use crate::stage::*;

fn frame(stage: &mut Stage, canvas: &Canvas) -> Stats {
    stage.renderer.render(&[View::new(stage.camera, canvas)]).unwrap()
}

#[test]
fn a_thousand_objects_that_move_and_change_tint_stay_one_draw_for_each_material_and_one_for_shadows() {
    let mut stage = Stage::front_on((Backend::Noop, Tier::Auto));
    let canvas = stage.renderer.canvas([64, 64]).unwrap();
    stage.sun(Vec3::ONE);
    let scene = stage.scene();
    let mesh = scene.add_mesh(shapes::cube(Vec3::splat(0.1))).unwrap();
    let materials = [0.2, 0.4, 0.6, 0.8].map(|roughness| scene.add_material(grey().roughness(roughness)).unwrap());
    let nodes: Vec<_> =
        (0..1000).map(|index| scene.spawn(mesh, materials[index % 4], Transform::IDENTITY).unwrap()).collect();
    let mut play = |step: usize, shown: usize| {
        for (index, node) in nodes.iter().enumerate() {
            let (scene, value) = (stage.scene(), Vec4::splat((index + step) as f32 / 1100.0));
            scene.set_translation(*node, value.truncate()).unwrap();
            scene.set_tint(*node, value).unwrap();
            scene.set_custom(*node, [value; 2]).unwrap();
            scene.set_visible(*node, index < shown).unwrap();
        }
        frame(&mut stage, &canvas)
    };
    let [.., one, _, all] =
        [(0, 1000), (1, 1000), (2, 1), (3, 1), (4, 1000), (5, 1000)].map(|(step, shown)| play(step, shown));
    assert_eq!((all.draw_calls - one.draw_calls, all.triangles - one.triangles), (3, 999 * 12 * 2));
    assert_eq!((all.graph_compiles, all.pipeline_compiles, all.gpu_objects_created), (0, 0, 0));
}

#[test]
fn vertices_texels_and_material_values_update_in_place() {
    for device in DEVICES {
        let mut stage = Stage::front_on(device);
        let canvas = stage.renderer.canvas(stage.size).unwrap();
        let scene = stage.scene();
        let texture = scene.add_texture(TextureData::rgba8(8, 8, vec![255; 256])).unwrap();
        let material = scene.add_material(Material::unlit([1.0; 4]).texture("base_color_map", texture)).unwrap();
        let mesh = scene.add_mesh(quad(0.5)).unwrap();
        scene.spawn(mesh, material, Transform::IDENTITY).unwrap();
        frame(&mut stage, &canvas);

        let scene = stage.scene();
        scene.update_vertices(mesh, |vertices| vertices.positions.iter_mut().for_each(|point| *point *= 4.0)).unwrap();
        scene
            .update_texture(texture, TextureRegion { x: 4, y: 0, width: 4, height: 4 }, &[0, 255, 0, 255].repeat(16))
            .unwrap();
        scene.set_uniform(material, "base_color", Vec4::new(1.0, 1.0, 0.0, 1.0)).unwrap();
        let stats = frame(&mut stage, &canvas);
        let picture = stage.renderer.read(&canvas).unwrap();
        assert_eq!([at(&picture, 0.75, 0.25), at(&picture, 0.25, 0.75)], [GREEN, [255, 255, 0]], "{device:?}");
        assert_eq!((stats.graph_compiles, stats.pipeline_compiles, stats.gpu_objects_created), (0, 0, 0));
    }
}

#[test]
fn an_object_can_swap_its_mesh_and_material_be_hidden_and_be_removed() {
    let mut stage = Stage::front();
    let node = stage.card(unlit(RED), 0.5, [0.0; 3]);
    let probe = |stage: &mut Stage| {
        let picture = stage.draw();
        [0.5, 0.2].map(|x| at(&picture, x, 0.5))
    };
    assert_eq!(probe(&mut stage), [RED, BLACK]);
    let scene = stage.scene();
    let (large, blue) = (scene.add_mesh(quad(1.5)).unwrap(), scene.add_material(unlit(BLUE)).unwrap());
    scene.set_mesh(node, large).unwrap();
    scene.set_material(node, blue).unwrap();
    assert_eq!(probe(&mut stage), [BLUE; 2]);
    stage.scene().set_visible(node, false).unwrap();
    assert_eq!(probe(&mut stage), [BLACK; 2]);
    stage.scene().set_visible(node, true).unwrap();
    assert_eq!(probe(&mut stage), [BLUE; 2]);
    stage.scene().remove_node(node).unwrap();
    assert_eq!(probe(&mut stage), [BLACK; 2]);
}

#[test]
fn a_dense_mesh_is_drawn_with_fewer_triangles_and_looks_the_same() {
    let mut stage = Stage::front();
    stage.size = [128; 2];
    let canvas = stage.renderer.canvas(stage.size).unwrap();
    stage.sun(Vec3::ONE);
    stage.place(shapes::sphere(15.0, 128), grey(), Transform { scale: Vec3::splat(0.1), ..Transform::IDENTITY });
    let [(simple, few), (whole, all)] = ["0.5", "0"].map(|pixels| {
        stage.set("mesh_error", pixels);
        (stage.draw(), frame(&mut stage, &canvas).triangles)
    });
    assert!(few * 5 < all, "{few} of {all}");
    // The outline is 2% of the picture, and only a part of it may move.
    assert!(differing(&simple, &whole, 12) < 0.01, "{}", differing(&simple, &whole, 12));
}

/// A green coat 2 mm over a red body, seen from where a quarter of a pixel is 10 mm.
#[test]
fn simplifying_leaves_close_layers_in_their_order() {
    let layer = |radius: f32, segments: u32, color: [u8; 3]| {
        let mut mesh = shapes::sphere(radius, segments);
        mesh.colors = vec![Vec3::from(color.map(|part| f32::from(part) / 255.0)).extend(1.0); mesh.positions.len()];
        mesh
    };
    let (body, coat) = (layer(0.5, 128, RED), layer(0.502, 120, GREEN));
    let mut both = body.clone();
    both.indices.extend(coat.indices.iter().map(|index| index + body.positions.len() as u32));
    both.positions.extend(&coat.positions);
    both.colors.extend(&coat.colors);
    (both.normals, both.tangents, both.uvs) = Default::default();
    // A patch of the coat, too small to be simplified itself, on a body that it does not surround.
    let mut poster = layer(0.502, 120, GREEN);
    let is_in_front = |corners: &&[u32]| corners.iter().all(|at| poster.positions[*at as usize].z > 0.488);
    poster.indices = poster.indices.chunks(3).filter(is_in_front).flatten().copied().collect();
    poster.drop_unused_vertices();
    assert!(poster.indices.len() < 256 * 3);
    let wall = layer(0.504, 128, GREEN);
    poster.colors.fill(body.colors[0]);

    for meshes in [vec![body, coat], vec![both], vec![poster, wall]] {
        let mut stage = Stage::front();
        stage.size = [96; 2];
        for mesh in meshes {
            stage.place(mesh, unlit([255; 3]), Transform::IDENTITY);
        }
        let far = stage.place(shapes::sphere(0.5, 128), unlit(GREEN), Transform::from_translation(Vec3::X * 1.2));
        let picture = stage.draw();
        assert_near(at(&picture, 0.5, 0.5), GREEN, 0);
        assert!(picture.rgba.chunks(4).all(|pixel| pixel[0] == 0));
        // Its neighbour is as coarse as ever.
        let canvas = stage.renderer.canvas(stage.size).unwrap();
        let with = frame(&mut stage, &canvas).triangles;
        stage.scene().set_visible(far, false).unwrap();
        assert!(with - frame(&mut stage, &canvas).triangles < 2000);
    }
}

#[test]
fn a_mesh_that_a_shader_bends_or_lights_at_its_vertices_keeps_every_triangle() {
    let mut stage = Stage::front();
    let canvas = stage.renderer.canvas(stage.size).unwrap();
    let shader = "import stagelight::types::{Fragment, Surface, Vertex, plain_surface};
        fn surface(f: Fragment) -> Surface { return plain_surface(f); }
        fn vertex(rest: Vertex) -> Vertex { var v = rest; v.position.z += sin(v.position.x * 9.0); return v; }";
    stage.write("waves.wesl", shader);
    for material in [Material::with_shader("waves.wesl"), grey().flag("UNSIMPLIFIED"), grey().flag("LITE")] {
        stage.place(shapes::sphere(1.0, 64), material, Transform::IDENTITY);
    }
    let counts = ["4", "0"].map(|pixels| {
        stage.set("mesh_error", pixels);
        stage.draw();
        frame(&mut stage, &canvas).triangles
    });
    assert!(counts[0] == counts[1] && counts[0] > 1000, "{counts:?}");
}
