//! What must hold for every kind of shadow: what casts, at what scale, and in which combinations.

use std::f32::consts::PI;

use stagelight::features::character_shadows::{Character, RECEIVER};
use stagelight::features::ground_shadows::GroundShadows;
use stagelight::features::probes::{Bake, ProbeGrid};
use stagelight::glam::{Quat, Vec2, Vec3};
use stagelight::{Backend, Camera, Image, Light, Material, MeshData, NodeId, Projection, Tier, Transform, shapes};

use crate::stage::*;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Kind {
    Cascades,
    StaticMap,
    Ground,
    Point,
    Spot,
    SecondSun,
}

const KINDS: [Kind; 6] = [Kind::Cascades, Kind::StaticMap, Kind::Ground, Kind::Point, Kind::Spot, Kind::SecondSun];

/// An empty scene under a camera 2 m up, which sees x and z from -2 to 2.
fn stage_for(kind: Kind) -> Stage {
    let eye = Transform::from_xyz(0.0, 2.0, 0.0).looking_at(Vec3::ZERO, Vec3::NEG_Z);
    let mut stage = Stage::new((Backend::Auto, Tier::Auto), PI / 2.0, eye);
    stage.set("sun_shadow_size", "512");
    stage.set("static_shadow_size", "512");
    stage.set("light_shadow_memory", "16");
    if kind == Kind::StaticMap {
        stage.pipeline("mobile");
        stage.set("static_shadows", "on");
    } else if kind == Kind::Ground {
        stage.pipeline("moba");
        let shadows = stage.renderer.feature_mut::<GroundShadows>().unwrap();
        (shadows.color, shadows.occlusion) = (Vec3::ZERO, 0.0);
    }
    stage
}

/// A light that gives pi lux at the origin, from `from`.
fn light(kind: Kind, from: Vec3) -> Light {
    let (candela, range) = (PI * from.length_squared(), from.length() * 8.0);
    match kind {
        Kind::Point => Light::point(candela).range(range),
        Kind::Spot => Light::spot(candela, 0.8, 0.9).range(range),
        _ => Light::directional(PI),
    }
}

/// With a grey floor, 8 m wide, and a light 6 m over it.
fn lit_floor(kind: Kind) -> Stage {
    let mut stage = stage_for(kind);
    stage.block(Vec3::new(-4.0, -1.0, -4.0), Vec3::new(4.0, 0.0, 4.0));
    let from = Vec3::new(0.0, 6.0, 0.3);
    let aimed = Transform::from_translation(from).looking_at(Vec3::ZERO, Vec3::NEG_Z);
    stage.scene().spawn_light(light(kind, from), aimed).unwrap();
    if kind == Kind::SecondSun {
        let from_below = Transform::IDENTITY.looking_at(Vec3::Y, Vec3::Z);
        stage.scene().spawn_light(Light::directional(9.0), from_below).unwrap();
    }
    stage
}

fn inside_out(mut mesh: MeshData) -> MeshData {
    for triangle in mesh.indices.as_chunks_mut::<3>().0 {
        triangle.swap(1, 2);
    }
    mesh.normals = mesh.normals.iter().map(|normal| -*normal).collect();
    mesh
}

/// A one-sided square that faces `toward`.
fn sheet(stage: &mut Stage, material: Material, side: f32, centre: Vec3, toward: Vec3) -> NodeId {
    let rotation = Quat::from_rotation_arc(Vec3::Y, toward);
    stage.place(
        shapes::plane(Vec2::splat(side)),
        material,
        Transform { rotation, ..Transform::from_translation(centre) },
    )
}

/// Six of them, facing `centre`.
fn cards(stage: &mut Stage, material: &Material, side: f32, centre: Vec3) {
    for outward in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        sheet(stage, material.clone(), side, centre + outward * side / 2.0, -outward);
    }
}

fn brightest(picture: &Image) -> u8 {
    picture.rgba.chunks(4).map(|pixel| pixel[0]).max().unwrap()
}

fn probe_light(stage: &mut Stage) -> f32 {
    let lights: Vec<_> = stage.scene().lights().map(|(id, ..)| id).collect();
    for light in lights {
        stage.scene().edit_light(light, |light| light.baked_only = true).unwrap();
    }
    let bake =
        Bake::default().spacing(0.5).rays(16).bounces(0).bounds(stagelight::Aabb::new(Vec3::splat(0.2), Vec3::ONE));
    ProbeGrid::bake(stage.scene(), &bake).unwrap().light_at(Vec3::splat(0.5), Vec3::Y).radiance.x
}

#[test]
fn a_one_sided_ceiling_keeps_every_light_out_from_behind() {
    for kind in KINDS {
        let mut stage = lit_floor(kind);
        assert_near(at(&stage.draw(), 0.5, 0.5), [srgb(0.5); 3], 8);
        let ceiling = sheet(&mut stage, grey(), 12.0, Vec3::Y * 3.0, Vec3::NEG_Y);
        stage.renderer.settle(drop).unwrap();
        assert_eq!(brightest(&stage.draw()), 0, "{kind:?}");
        // The same when it moves, which a static map leaves out.
        if kind != Kind::StaticMap {
            stage.scene().set_translation(ceiling, Vec3::Y * 3.1).unwrap();
            assert_eq!(brightest(&stage.draw()), 0, "{kind:?}");
        }
    }
    let mut stage = lit_floor(Kind::Point);
    assert!(probe_light(&mut stage) > 0.9);
    sheet(&mut stage, grey(), 12.0, Vec3::Y * 3.0, Vec3::NEG_Y);
    assert_eq!(probe_light(&mut stage), 0.0);
}

#[test]
fn a_room_of_inward_faces_is_dark_and_a_sky_of_them_shades_nothing() {
    fn shell(stage: &mut Stage, mesh: MeshData, material: Material, height: f32) {
        stage.place(inside_out(mesh), material, Transform::from_xyz(0.0, height, 0.0));
    }
    let rooms: [fn(&mut Stage); 3] = [
        |stage| shell(stage, shapes::cube(Vec3::new(6.0, 3.0, 6.0)), grey(), 1.4),
        |stage| shell(stage, shapes::cube(Vec3::new(12.0, 5.0, 12.0)), grey(), 1.5),
        |stage| cards(stage, &grey(), 5.5, Vec3::Y * 2.7),
    ];
    let skies: [fn(&mut Stage); 7] = [
        |stage| shell(stage, shapes::sphere(150.0, 16), grey(), 0.0),
        |stage| shell(stage, shapes::sphere(3.5, 16), grey(), 0.0),
        |stage| shell(stage, shapes::cube(Vec3::splat(10.0)), grey(), 0.0),
        |stage| shell(stage, shapes::cube(Vec3::splat(6.0)), unlit(BLACK), 0.0),
        |stage| shell(stage, shapes::sphere(90.0, 16), unlit(BLACK).double_sided(), 0.0),
        |stage| cards(stage, &grey(), 100.0, Vec3::ZERO),
        |stage| cards(stage, &unlit(BLACK), 10.0, Vec3::ZERO),
    ];
    for kind in [Kind::Cascades, Kind::StaticMap, Kind::Ground, Kind::Point] {
        let mut stage = lit_floor(kind);
        let bare = stage.draw();
        let floor: Vec<_> = stage.scene().object_indices().collect();
        for (index, add) in rooms.iter().chain(&skies).enumerate() {
            add(&mut stage);
            stage.renderer.settle(drop).unwrap();
            let picture = stage.draw();
            if index < rooms.len() {
                assert_eq!(brightest(&picture), 0, "{kind:?} in room {index}");
            } else {
                assert_eq!(differing(&picture, &bare, 2), 0.0, "{kind:?} under sky {index}");
            }
            let scene = stage.scene();
            let added = scene.object_indices().filter(|object| !floor.contains(object));
            for node in added.map(|object| scene.object_info(object).node).collect::<Vec<_>>() {
                scene.remove_node(node).unwrap();
            }
        }
    }
    for (index, add) in rooms.iter().chain(&skies).enumerate() {
        let mut stage = lit_floor(Kind::Cascades);
        add(&mut stage);
        let found = probe_light(&mut stage);
        assert!(if index < rooms.len() { found == 0.0 } else { found > 0.9 }, "{found} in bake {index}");
    }
}

#[test]
fn a_lamp_shines_out_of_its_bulb_and_from_the_plane_of_its_ceiling() {
    let mut stage = lit_floor(Kind::Point);
    let bare = stage.draw();
    stage.place(shapes::sphere(0.2, 12), grey(), Transform::from_xyz(0.0, 6.0, 0.3));
    sheet(&mut stage, grey(), 12.0, Vec3::Y * 6.0, Vec3::NEG_Y);
    assert_eq!(differing(&stage.draw(), &bare, 0), 0.0);
    assert!(probe_light(&mut stage) > 0.9);
}

#[test]
fn glass_stops_only_the_light_that_it_does_not_transmit() {
    for kind in KINDS {
        for (transmission, tint, passed) in [(1.0, 1.0, 1.0), (0.52, 1.0, 0.5), (1.0, 0.26, 0.25)] {
            let mut stage = lit_floor(kind);
            let glass = Material::pbr().metallic(0.0).base_color([tint, tint, tint, 1.0]).transmission(transmission);
            let pane = stage.place(shapes::cube(Vec3::new(12.0, 0.1, 12.0)), glass, Transform::from_xyz(0.0, 3.0, 0.0));
            let picture = stage.draw();
            stage.scene().set_casts_shadows(pane, false).unwrap();
            let bare = stage.draw();
            for (x, y) in (24..40).flat_map(|x| (24..40).map(move |y| (x, y))) {
                let [found, whole] = [&picture, &bare].map(|picture| picture.pixel(x, y)[0]);
                let expected = srgb(stagelight::assets::srgb_to_linear(f32::from(whole) / 255.0) * passed);
                assert!(found.abs_diff(expected) <= 3, "{kind:?}: {found}, not {expected}");
            }
        }
    }
}

/// A block, a ball and a pole on a floor, `size` times life size and `offset` metres out along X and Z.
fn still_life(kind: Kind, pipeline: Option<&str>, size: f32, offset: f32, probes: bool) -> Image {
    let mut stage = stage_for(kind);
    stage.size = [160, 90];
    if let Some(pipeline) = pipeline {
        stage.pipeline(pipeline);
    }
    if probes {
        stage.set("probes", "on");
    }
    let (camera, from) = (stage.camera, Vec3::new(1.0, 2.0, 1.0));
    let aimed = |from: Vec3| Transform::from_translation(from * size).looking_at(Vec3::Y * 0.3 * size, Vec3::Y);
    let root = stage.scene().add_node("", None, Transform::from_xyz(offset, 0.0, offset)).unwrap();
    let eye = stage.scene().camera_node(camera).unwrap();
    stage.scene().set_transform(eye, aimed(Vec3::new(0.0, 1.5, 3.0))).unwrap();
    let lens = Projection::Perspective { fov_y: 0.8, near: 0.1 * size, far: 50.0 * size };
    stage.scene().set_camera(camera, Camera::new(lens)).unwrap();
    let lamp = stage.scene().spawn_light(light(kind, from * size), aimed(from)).unwrap();
    let mut nodes = vec![eye, stage.scene().light_node(lamp).unwrap()];
    if kind == Kind::SecondSun {
        stage.scene().spawn_light(Light::directional(4.0), Transform::IDENTITY.looking_at(Vec3::Y, Vec3::Z)).unwrap();
    }
    for (mesh, place) in [
        (shapes::cube(Vec3::new(8.0, 1.0, 8.0) * size), Vec3::new(0.0, -0.5, 0.0)),
        (shapes::cube(Vec3::splat(0.5) * size), Vec3::new(-0.9, 0.25, 0.2)),
        (shapes::sphere(0.4 * size, 24), Vec3::new(0.0, 0.4, 0.0)),
        (shapes::cube(Vec3::new(0.1, 1.0, 0.1) * size), Vec3::new(0.8, 0.5, 0.3)),
    ] {
        nodes.push(stage.place(mesh, grey(), Transform::from_translation(place * size)));
    }
    for node in nodes {
        stage.scene().set_parent(node, Some(root)).unwrap();
    }
    stage.renderer.settle(drop).unwrap();
    stage.draw()
}

#[test]
fn a_scene_looks_the_same_at_any_size_and_far_from_the_origin() {
    let kinds = KINDS.map(|kind| (kind, None, false)).into_iter();
    for (kind, pipeline, probes) in kinds.chain([(Kind::Point, Some("deferred"), false), (Kind::Point, None, true)]) {
        let plain = still_life(kind, pipeline, 1.0, 0.0, probes);
        assert!(brightest(&plain) > 150);
        for (size, offset) in [(0.001, 0.0), (500.0, 0.0), (1.0, 4e6)] {
            let share = differing(&plain, &still_life(kind, pipeline, size, offset, probes), 40);
            assert!(share < 0.005, "{share} of {kind:?} in {pipeline:?} differs at {size} times, {offset} m out");
        }
    }
}

#[test]
fn the_suns_modes_combine_and_count_no_caster_twice() {
    let commands = [
        r#"<StaticShadows/><CharacterShadows/><SunShadows/>"#,
        r#"<StaticShadows/><CharacterShadows/><DrawGroundShadows/>"#,
    ];
    for (commands, static_map) in commands.into_iter().flat_map(|commands| [(commands, "off"), (commands, "on")]) {
        let mut stage = stage_for(Kind::Ground);
        stage.pipeline(&format!(
            r#"<Pipeline><CommandQueue><Stage>{commands}<ClearTarget depthBuf="true" colBuf0="true" col_A="1"/>
            <DrawGeometry context="FORWARD"/></Stage></CommandQueue></Pipeline>"#
        ));
        stage.set("static_shadows", static_map);
        stage.sun(Vec3::Y);
        sheet(&mut stage, grey().flag(RECEIVER), 8.0, Vec3::ZERO, Vec3::Y);
        // Over the camera: one that stays, one that moves, and a character of glass that stops half of the light.
        let glass = Material::pbr().metallic(0.0).transmission(0.52);
        let [_, cart, figure] = [(grey(), -1.2), (grey(), 0.0), (glass, 1.2)]
            .map(|(material, x)| sheet(&mut stage, material, 0.9, Vec3::new(x, 3.0, 0.0), Vec3::NEG_Y));
        stage.scene().attach(figure, Character::default(), &[]).unwrap();
        stage.draw();
        stage.scene().set_translation(cart, Vec3::new(0.0, 3.0, 1.0)).unwrap();
        stage.scene().set_translation(figure, Vec3::new(1.2, 3.0, 1.0)).unwrap();
        let picture = stage.draw();
        let on_floor = |x: f32, z: f32| at(&picture, 0.5 + x / 4.0, 0.5 + z / 4.0);
        assert_eq!([on_floor(-1.2, 0.0), on_floor(0.0, 1.0)], [BLACK; 2], "{commands} {static_map}");
        assert_near(on_floor(0.0, -0.3), [srgb(0.5); 3], 8);
        assert_near(on_floor(1.2, 1.0), [srgb(0.25); 3], 8);
    }
}

#[test]
fn a_second_sun_casts_as_far_as_the_first() {
    let eye = Transform::from_xyz(0.0, 8.0, 0.0).looking_at(Vec3::new(0.0, 0.0, -150.0), Vec3::Y);
    let mut stage = Stage::new((Backend::Auto, Tier::Auto), 0.02, eye);
    stage.block(Vec3::new(-400.0, -1.0, -400.0), Vec3::new(400.0, 0.0, 400.0));
    stage.block(Vec3::new(0.0, 20.0, -190.0), Vec3::new(20.0, 21.0, -110.0));
    stage.sun(Vec3::Y);
    stage.scene().spawn_light(Light::directional(9.0), Transform::IDENTITY.looking_at(Vec3::Y, Vec3::Z)).unwrap();
    let picture = stage.draw();
    assert!(at(&picture, 0.02, 0.5)[0] > 150 && at(&picture, 0.98, 0.5) == BLACK);
}

#[test]
fn a_wide_backdrop_does_not_thin_the_ground_bake() {
    let mut stage = lit_floor(Kind::Ground);
    sheet(&mut stage, grey(), 5000.0, Vec3::NEG_Y, Vec3::Y);
    sheet(&mut stage, grey(), 1.0, Vec3::Y * 3.0, Vec3::Y);
    let picture = stage.draw();
    assert!(at(&picture, 0.5, 0.46) == BLACK && at(&picture, 0.75, 0.46)[0] > 150);
}

#[test]
fn past_the_limit_the_faintest_lights_go() {
    let mut stage = stage_for(Kind::Point);
    stage.size = [16, 16];
    stage.set("shadows", "off");
    stage.block(Vec3::new(-4.0, -1.0, -4.0), Vec3::new(4.0, 0.0, 4.0));
    for index in 0..8200 {
        let place = Transform::from_xyz(-1.5, 0.05, index as f32 / 8200.0);
        stage.scene().spawn_light(Light::point(1e-7).range(0.1), place).unwrap();
    }
    stage.scene().spawn_light(light(Kind::Point, Vec3::Y * 6.0), Transform::from_xyz(0.0, 6.0, 0.0)).unwrap();
    let picture = stage.renderer.snapshot(stage.camera, stage.size).unwrap();
    assert!(stage.renderer.take_diagnostics().has("too-many-lights"));
    assert_near(at(&picture, 0.5, 0.5), [srgb(0.5); 3], 8);
}
