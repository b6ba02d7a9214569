//! What `tuning=gpu` does in compute shaders gives the picture that the plain path does. So do welded and 16-bit indices.

use stagelight::glam::{Mat4, Quat, Vec3, Vec4};
use stagelight::{Backend, Image, Light, Material, MeshData, NodeId, Skin, Stats, Tier, Transform, View, shapes};

use crate::contract::Registers;
use crate::horde3d::glsl::ambient;
use crate::stage::*;

/// Plays three frames under each tuning, and returns the last of each with its figures.
fn both_ways(build: impl Fn(&mut Stage) -> NodeId, pose: impl Fn(f32) -> Transform) -> [(Image, Stats); 2] {
    ["cpu", "gpu"].map(|tuning| {
        let mut stage = Stage::above_on((Backend::Vulkan, Tier::Auto));
        stage.size = [128; 2];
        stage.set("tuning", tuning);
        let (node, canvas) = (build(&mut stage), stage.renderer.canvas(stage.size).unwrap());
        stage.renderer.set_lockstep(true);
        let [.., stats] = [0.0, 0.5, 1.0].map(|time| {
            stage.scene().set_transform(node, pose(time)).unwrap();
            stage.renderer.render(&[View::new(stage.camera, &canvas)]).unwrap()
        });
        assert!(stage.renderer.take_diagnostics().is_empty());
        (stage.renderer.read(&canvas).unwrap(), stats)
    })
}

#[test]
fn movers_that_the_gpu_places_and_culls_cast_the_same_shadows() {
    let build = |stage: &mut Stage| {
        stage.sun(Vec3::new(1.0, 1.0, 0.0));
        stage.set("mesh_error", "1");
        let scene = stage.scene();
        let root = scene.add_node("", None, Transform::IDENTITY).unwrap();
        let material = scene.add_material(unlit(RED)).unwrap();
        let [cube, ball] =
            [shapes::cube(Vec3::splat(0.5)), shapes::sphere(0.4, 32)].map(|mesh| scene.add_mesh(mesh).unwrap());
        for index in 0..6400 {
            let at = Vec3::new((index % 80 - 40) as f32 * 2.0, 1.0, (index / 80 - 40) as f32 * 2.0);
            let node = scene.add_node("", Some(root), Transform::from_translation(at)).unwrap();
            let object = scene.add_object(node, if index % 7 == 0 { ball } else { cube }, material).unwrap();
            // Such a one is left to the CPU.
            if index == 40 * 80 + 41 {
                scene.set_distance_range(object, node, 0.0..1000.0).unwrap();
            }
        }
        root
    };
    let [(plain, listed), (picture, all)] = both_ways(build, |time| Transform::from_xyz(0.0, 0.0, time - 1.0));
    assert!(all.triangles > 4 * listed.triangles, "the GPU was given {} of {}", all.triangles, listed.triangles);
    assert!(differing(&plain, &picture, 2) < 0.001, "{}", differing(&plain, &picture, 2));
    // The cubes over x = 0 and x = 2 shade the floor a metre to their left.
    assert_eq!([0.375, 0.5, 0.625].map(|x| at(&picture, x, 0.5)), [BLACK, RED, BLACK]);
    assert!(at(&picture, 0.375, 0.625)[0] > 100);
}

/// A cube at the origin, all of which follows the joint that is returned.
fn skinned_cube(stage: &mut Stage, material: Material) -> NodeId {
    let mut cube = shapes::cube(Vec3::ONE);
    (cube.joints[0], cube.weights[0]) = (vec![[0; 4]; cube.positions.len()], vec![Vec4::X; cube.positions.len()]);
    let body = stage.place(cube, material, Transform::IDENTITY);
    let scene = stage.scene();
    let joint = scene.add_node("", None, Transform::IDENTITY).unwrap();
    let objects: Vec<_> = scene.objects(body).unwrap().collect();
    scene.set_skin(&objects, &Skin::new(vec![joint], vec![Mat4::IDENTITY])).unwrap();
    joint
}

#[test]
fn a_vertex_stage_that_takes_the_vertex_index_draws_a_skinned_figure() {
    let glsl = |stage: &mut Stage| {
        stage.write("own.shader", ambient("", "void main() { gl_FragColor = vec4(1.0, 0.0, 0.0, 1.0); }"));
        skinned_cube(stage, Material::with_shader("own.shader"))
    };
    let context_of_a_feature = |stage: &mut Stage| {
        let shader = "import stagelight::mesh::{Attributes, Placement, vertex_clip, world_vertex};
            @vertex fn place(placed: Placement, more: Attributes, @builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
                return vertex_clip(world_vertex(placed, more));
            }
            @context(MARK) @vertex_stage(place) @fragment fn mark() -> @location(0) vec4f {
                @if(SKINNED) return vec4f(1.0, 0.0, 0.0, 1.0);
                @else return vec4f(0.0, 0.0, 0.0, 1.0);
            }";
        stage.write("mark.wesl", shader);
        stage.renderer.add_feature(Registers(|registry| registry.surface_contexts("mark.wesl")));
        stage.pipeline(
            r#"<Pipeline><CommandQueue><Stage>
                <ClearTarget depthBuf="true" colBuf0="true" /><DrawGeometry context="MARK" />
            </Stage></CommandQueue></Pipeline>"#,
        );
        skinned_cube(stage, grey())
    };
    for build in [glsl, context_of_a_feature] {
        for (picture, _) in both_ways(build, |time| Transform::from_xyz(2.0 * time, 1.0, 0.0)) {
            assert_eq!([0.5, 0.77].map(|x| at(&picture, x, 0.5)), [BLACK, RED]);
        }
    }
}

#[test]
fn a_figure_that_is_skinned_once_looks_as_it_does_when_each_pass_skins_it() {
    let build = |stage: &mut Stage| {
        stage.sun(Vec3::new(1.0, 2.0, 0.0));
        stage.scene().spawn_light(Light::point(20.0).range(9.0), Transform::from_xyz(0.0, 3.0, 2.0)).unwrap();
        // It is not the first in its buffers.
        let mut ball = shapes::sphere(1.0, 24);
        ball.joints[0] = vec![[0, 1, 0, 0]; ball.positions.len()];
        ball.weights[0] = ball.positions.iter().map(|at| Vec4::new(1.0 - at.x, 1.0 + at.x, 0.0, 0.0) / 2.0).collect();
        stage.scene().add_mesh(ball.clone()).unwrap();
        let body = stage.place(ball, grey().roughness(0.3), Transform::IDENTITY);
        let scene = stage.scene();
        let joints = [(); 2].map(|()| scene.add_node("", None, Transform::from_xyz(0.0, 1.5, 0.0)).unwrap());
        let objects: Vec<_> = scene.objects(body).unwrap().collect();
        scene.set_skin(&objects, &Skin::new(joints.into(), vec![Mat4::IDENTITY; 2])).unwrap();
        joints[1]
    };
    let pose = |time: f32| Transform::from_xyz(1.5 * time, 1.5, 0.0).with_rotation(Quat::from_rotation_x(time));
    let [(plain, _), (picture, stats)] = both_ways(build, pose);
    assert_eq!(stats.counter("objects.skinned_once"), Some(1));
    assert!(differing(&plain, &picture, 3) < 0.002, "{}", differing(&plain, &picture, 3));
}

#[test]
fn tiles_that_a_workgroup_measures_keep_the_same_lights() {
    for antialias in ["off", "msaa"] {
        let build = |stage: &mut Stage| {
            stage.set("antialias", antialias);
            for [x, y] in [[-2.0, 1.0], [2.0, 1.0], [0.0, -6.0]] {
                stage.scene().spawn_light(Light::point(8.0).range(3.0), Transform::from_xyz(x, y, 0.0)).unwrap();
            }
            stage.place(shapes::sphere(0.6, 16), grey(), Transform::IDENTITY)
        };
        let [(plain, before), (picture, after)] = both_ways(build, |time| Transform::from_xyz(-1.0, 0.6, time));
        assert_eq!(differing(&plain, &picture, 0), 0.0);
        assert!(at(&picture, 0.75, 0.5)[0] > 100);
        assert_eq!(before.counter("lights.in_frustum"), after.counter("lights.in_frustum"));
    }
}

#[test]
fn meshes_of_any_size_and_place_in_the_buffers_are_drawn_whole() {
    for device in DEVICES {
        let mut stage = Stage::front_on(device);
        // Each is a card whose four corners are its last vertices. Some end just before index 65,535 and some after.
        let counts = [32_760, 32_775, 4, 65_535, 5, 70_000, 32_767, 4];
        for (place, count) in counts.into_iter().enumerate() {
            let card = quad(0.2);
            let positions = std::iter::repeat_n(Vec3::ZERO, count - 4).chain(card.positions).collect();
            let mesh = MeshData::new(positions, card.indices.iter().map(|index| index + count as u32 - 4).collect());
            stage.place(mesh, unlit(GREEN), Transform::from_xyz(place as f32 / 2.0 - 1.75, 0.0, 0.0));
        }
        let picture = stage.draw();
        for place in 0..counts.len() {
            let corners = [[-0.03, 0.47], [0.03, 0.53]].map(|[x, y]| at(&picture, (place as f32 + 0.5) / 8.0 + x, y));
            assert_eq!(corners, [GREEN; 2], "card {place} on {device:?}");
        }
    }
}

#[test]
fn an_edit_can_part_vertices_that_were_welded() {
    let mut stage = Stage::above();
    stage.sun(Vec3::new(1.0, 1.0, 0.0));
    let node = stage.place(shapes::cube(Vec3::ONE), unlit(RED), Transform::from_xyz(0.0, 2.0, 0.0));
    let welded = stage.draw();
    stage.set("optimize", "off");
    assert_eq!(differing(&welded, &stage.draw(), 0), 0.0);
    stage.set("optimize", "on");

    // The lid slides off along z, and takes its shadow with it.
    let scene = stage.scene();
    let object = scene.objects(node).unwrap().next().unwrap();
    let mesh = scene.object(object).unwrap().mesh;
    let is_lid: Vec<bool> = scene.mesh(mesh).unwrap().normals.iter().map(|normal| normal.y > 0.5).collect();
    let slide = |positions: &mut [Vec3]| {
        positions.iter_mut().zip(is_lid).for_each(|(at, is_lid)| at.z += 2.5 * f32::from(is_lid))
    };
    scene.update_vertices(mesh, |vertices| slide(vertices.positions)).unwrap();
    let shadow = |picture: &Image| at(picture, 0.5 - 2.5 / 8.0, 0.5 + 2.5 / 8.0);
    assert!(shadow(&welded)[0] > 100 && shadow(&stage.draw()) == BLACK);
}

#[test]
fn opaque_objects_sorted_from_the_front_stay_one_draw_for_each_mesh() {
    let mut stage = Stage::front_on((Backend::Noop, Tier::Auto));
    let canvas = stage.renderer.canvas(stage.size).unwrap();
    stage.pipeline("mobile");
    let scene = stage.scene();
    let meshes = [0.1, 0.2].map(|half| scene.add_mesh(quad(half)).unwrap());
    let material = scene.add_material(unlit(RED)).unwrap();
    let [two, many] = [0..2, 2..100].map(|indices| {
        for index in indices {
            stage
                .scene()
                .spawn(meshes[index % 2], material, Transform::from_xyz(0.0, 0.0, index as f32 / -10.0))
                .unwrap();
        }
        stage.set("geometry_culling", "off");
        stage.set("shadows", "off");
        stage.renderer.render(&[View::new(stage.camera, &canvas)]).unwrap()
    });
    assert_eq!((many.draw_calls, many.triangles - two.triangles), (two.draw_calls, 98 * 2));
}
