//! Baked light, against values worked out from the geometry.

use std::f32::consts::PI;

use stagelight::features::probes::{self, Bake, ProbeGrid, Probes, Unbaked};
use stagelight::glam::{Quat, Vec2, Vec3};
use stagelight::{Aabb, AlphaMode, Backend, Gpu, Light, LightId, Material, NodeId, Scene, TextureData, Tier};
use stagelight::{Transform, shapes};

use crate::stage::*;

fn block(scene: &mut Scene, material: Material, low: [f32; 3], high: [f32; 3]) -> NodeId {
    let (low, high) = (Vec3::from(low), Vec3::from(high));
    let (mesh, material) = (scene.add_mesh(shapes::cube(high - low)).unwrap(), scene.add_material(material).unwrap());
    scene.spawn(mesh, material, Transform::from_translation((low + high) / 2.0)).unwrap()
}

/// A closed room from -4 to 4 along X, -2 to 2 along Z, and 0 to 3 high.
fn room(scene: &mut Scene, material: &Material) -> NodeId {
    let (room, low, high) =
        (scene.add_node("", None, Transform::IDENTITY).unwrap(), [-4.2, -0.2, -2.2], [4.2, 3.2, 2.2]);
    for axis in 0..3 {
        let (mut near, mut far) = ((low, high), (low, high));
        (near.1[axis], far.0[axis]) = (low[axis] + 0.2, high[axis] - 0.2);
        for (low, high) in [near, far] {
            let slab = block(scene, material.clone(), low, high);
            scene.set_parent(slab, Some(room)).unwrap();
        }
    }
    room
}

fn lamp(scene: &mut Scene, candela: f32, at: Vec3, baked_only: bool) -> LightId {
    let mut light = Light::point(candela);
    light.baked_only = baked_only;
    scene.spawn_light(light, Transform::from_translation(at)).unwrap()
}

/// Probes at whole metres from -3 to 3, but at 0.5 to 3.5 high.
fn small() -> Bake {
    Bake::default().spacing(1.0).bounds(Aabb::new(Vec3::new(-2.9, 0.6, -2.9), Vec3::new(2.9, 3.4, 2.9)))
}

fn baked(scene: &mut Scene, bake: &Bake) -> ProbeGrid {
    ProbeGrid::bake(scene, bake).unwrap()
}

#[track_caller]
fn assert_close(found: Vec3, expected: [f32; 3], within: f32) {
    assert!(found.abs_diff_eq(expected.into(), within), "found {found}, expected {expected:?} within {within}");
}

#[test]
fn a_glowing_room_sums_its_bounces_as_a_geometric_series() {
    let mut scene = Scene::default();
    room(&mut scene, &Material::pbr().base_color([0.5, 0.25, 0.0, 1.0]).emissive([1.0; 3]));
    for (bounces, expected) in [(0, [1.0; 3]), (1, [1.5, 1.25, 1.0]), (3, [1.875, 1.328, 1.0])] {
        let grid = baked(&mut scene, &Bake::default().spacing(0.4).rays(32).bounces(bounces));
        for (position, normal) in [(Vec3::Y, Vec3::X), (Vec3::ZERO, Vec3::Y), (Vec3::new(-4.0, 2.9, 1.9), Vec3::X)] {
            let light = grid.light_at(position, normal);
            assert_close(light.radiance, expected, 0.05);
            assert_close(light.sky, [0.0; 3], 1e-4);
        }
    }
}

#[test]
fn textured_ground_bounces_the_sun_and_hides_half_the_sky() {
    let mut scene = Scene::default();
    // Checks of red and of yellow, whose green is 0.216 in linear light.
    let texels = [[255, 0, 0, 255], [255, 128, 0, 255], [255, 128, 0, 255], [255, 0, 0, 255]].concat();
    let mut checks = stagelight::TextureSlot::new(scene.add_texture(TextureData::rgba8(2, 2, texels)).unwrap());
    checks.transform = stagelight::glam::Affine2::from_scale(Vec2::splat(5000.0));
    block(&mut scene, grey().texture("base_color_map", checks), [-500.0, -1.0, -500.0], [500.0, 0.0, 500.0]);
    scene.spawn_light(Light::directional(PI), Transform::IDENTITY.looking_along(Vec3::NEG_Y, Vec3::Z)).unwrap();
    let grid = baked(&mut scene, &small());
    let [down, side, up] = [Vec3::NEG_Y, Vec3::X, Vec3::Y].map(|normal| grid.light_at(Vec3::Y * 2.0, normal));
    assert_close(down.radiance, [0.5, 0.054, 0.0], 0.015);
    assert_close(side.radiance, [0.25, 0.027, 0.0], 0.015);
    assert_close(up.radiance, [0.0; 3], 0.015);
    assert_close(down.sky, [0.5, 0.054, 0.0], 0.025);
    assert_close(side.sky, [0.75, 0.527, 0.5], 0.025);
    assert_close(up.sky, [1.0; 3], 0.025);
    assert_close(grid.light_at(Vec3::Y * 7.0, Vec3::NEG_Y).sky, [1.0; 3], 0.0);
}

#[test]
fn a_small_emitter_lights_as_its_solid_angle_says_and_only_forwards() {
    let mut scene = Scene::default();
    let mesh = scene.add_mesh(quad(0.05)).unwrap();
    let material = scene.add_material(Material::pbr().emissive([400.0, 0.0, 0.0])).unwrap();
    scene.spawn(mesh, material, Transform::from_xyz(0.0, 1.5, 0.0)).unwrap();
    let grid = baked(&mut scene, &small());
    // 400 * 0.01 / 2^2 lux. Three bands of harmonics show a point 17/16 too bright.
    assert_close(grid.light_at(Vec3::new(0.0, 1.5, 2.12), Vec3::NEG_Z).radiance, [17.0 / 16.0 / PI, 0.0, 0.0], 0.01);
    assert_close(grid.light_at(Vec3::new(0.0, 1.5, -2.0), Vec3::Z).radiance, [0.0; 3], 1e-4);
}

#[test]
fn a_baked_only_light_is_stopped_by_what_would_cast_a_shadow() {
    let veil = |alpha| Material::pbr().base_color([0.0, 0.0, 0.0, 0.4]).alpha(alpha);
    let cases = [
        (AlphaMode::Opaque, false, 0.0),
        (AlphaMode::Mask(0.3), false, 0.0),
        (AlphaMode::Mask(0.5), false, 1.0),
        (AlphaMode::Blend, false, 1.0),
        (AlphaMode::Opaque, true, 1.0),
    ];
    for (alpha, unbaked, share) in cases {
        let mut scene = Scene::default();
        lamp(&mut scene, 9.0 * PI, Vec3::Y * 4.5, true);
        let roof = block(&mut scene, veil(alpha), [-9.0, 4.0, -9.0], [9.0, 4.1, 9.0]);
        if unbaked {
            scene.attach(roof, Unbaked, &[]).unwrap();
        }
        let found = baked(&mut scene, &small()).light_at(Vec3::Y * 1.38, Vec3::Y).radiance;
        assert_close(found, [share * 17.0 / 16.0; 3], 0.02);
    }
}

#[test]
fn light_stops_at_walls_of_any_thickness_angle_or_offset() {
    let mut random = fastrand::Rng::with_seed(5);
    for thickness in [0.3, 0.3, 0.1, 0.1, 0.02, 0.02] {
        let mut scene = Scene::default();
        let (room, x) = (room(&mut scene, &grey()), random.f32() - 0.5);
        let wall = block(&mut scene, grey(), [x - thickness, -0.1, -2.1], [x, 3.1, 2.1]);
        scene.set_parent(wall, Some(room)).unwrap();
        let turn = Quat::from_rotation_y(if random.bool() { 0.0 } else { random.f32() * 3.0 });
        scene.set_rotation(room, turn).unwrap();
        lamp(&mut scene, 30.0, turn * Vec3::new(-2.0, 1.5, 0.0), false);
        lamp(&mut scene, 30.0, turn * Vec3::new(-1.5, 2.0, 1.0), true);
        let grid = baked(&mut scene, &Bake::default().spacing(1.0));
        let lit = grid.light_at(turn * Vec3::new(x - thickness, 1.5, 0.0), turn * Vec3::NEG_X).radiance.x;
        assert!(lit > 1.0, "{lit}");
        let mut leaks = Vec::new();
        for _ in 0..200 {
            let (y, z) = (random.f32() * 3.0, random.f32() * 4.0 - 2.0);
            let spots = [([x, y, z], Vec3::X), ([x + 0.03, 0.0, z], Vec3::Y), ([x + 0.03, y, 2.0], Vec3::NEG_Z)];
            for (position, normal) in spots {
                let light = grid.light_at(turn * Vec3::from(position), turn * normal);
                leaks.push((light.radiance.x / lit, light.sky.x, position));
            }
        }
        leaks.retain(|(lamps, sky, _)| lamps.max(*sky) > if thickness < 0.1 { 0.03 } else { 0.01 });
        assert!(leaks.is_empty(), "past {thickness} m turned by {turn}: {leaks:?}");
    }
}

fn two_rooms(scene: &mut Scene) -> LightId {
    room(scene, &grey());
    block(scene, grey(), [-0.1, 0.0, -2.0], [0.1, 3.0, 0.0]);
    block(scene, grey().emissive([0.0, 2.0, 0.0]), [2.0, 0.0, -1.5], [2.4, 0.4, -1.1]);
    lamp(scene, 10.0, Vec3::new(-2.0, 1.5, -1.0), false)
}

#[test]
fn light_changes_smoothly_along_a_walk_round_a_wall() {
    let mut scene = Scene::default();
    two_rooms(&mut scene);
    let grid = baked(&mut scene, &Bake::default().spacing(1.0));
    let red = |step: i32| grid.light_at(Vec3::new(step as f32 * 0.01, 1.0, 0.4), Vec3::Z).radiance.x;
    assert!(red(-300) > 3.0 * red(300));
    (-300..300).for_each(|step| assert!((red(step + 1) - red(step)).abs() < 0.02 * red(-300), "{step}"));
}

#[test]
fn threads_do_not_change_a_bake() {
    let mut scene = Scene::default();
    two_rooms(&mut scene);
    let [one, five] = [1, 5].map(|threads| baked(&mut scene, &small().threads(threads)));
    assert_eq!(one.to_bytes(), five.to_bytes());
}

fn feature(stage: &mut Stage) -> (&mut Probes, &mut Scene) {
    stage.renderer.feature_and_scene().unwrap()
}

fn settled(stage: &mut Stage) -> Option<ProbeGrid> {
    stage.renderer.settle(|done| assert!((0.0..=1.0).contains(&done))).unwrap();
    feature(stage).0.grid().cloned()
}

#[test]
fn a_region_is_baked_again_and_a_cancelled_bake_changes_nothing() {
    let mut stage = Stage::front_on((Backend::Noop, Tier::Auto));
    two_rooms(stage.scene());
    let options = Bake::default().spacing(1.0);
    probes::bake(&mut stage.renderer, &options).unwrap();
    let before = settled(&mut stage).unwrap();

    let (probes, scene) = feature(&mut stage);
    lamp(scene, 10.0, Vec3::new(3.0, 2.0, 1.0), false);
    probes.bake(scene, &options).unwrap();
    assert!(probes.progress().is_some());
    probes.cancel();
    assert_eq!(settled(&mut stage).unwrap(), before);

    // The second region joins the first.
    let (probes, scene) = feature(&mut stage);
    probes.rebake(scene, Aabb::new(Vec3::new(0.0, 0.0, 0.0), Vec3::new(4.0, 3.0, 2.0))).unwrap();
    probes.rebake(scene, Aabb::new(Vec3::new(0.0, 0.0, -2.0), Vec3::new(4.0, 3.0, -1.0))).unwrap();
    let (after, whole) = (settled(&mut stage).unwrap(), baked(stage.scene(), &options));
    let red = |grid: &ProbeGrid, x| grid.light_at(Vec3::new(x, 1.0, 1.0), Vec3::X).radiance.x;
    assert_eq!(red(&after, -3.0), red(&before, -3.0));
    assert!(red(&after, 3.0) > 2.0 * red(&before, 3.0) && (red(&after, 3.0) / red(&whole, 3.0) - 1.0).abs() < 0.05);
    assert!(after.matches(stage.scene()) && !before.matches(stage.scene()));
}

#[test]
fn every_device_draws_what_was_baked_on_still_and_moving_objects() {
    for device in DEVICES {
        let mut stage = Stage::above_on(device);
        stage.set("ambient", "0.3");
        stage.block(Vec3::new(-0.1, 0.0, -10.0), Vec3::new(0.1, 4.0, 10.0));
        let light = lamp(stage.scene(), 8.0, Vec3::new(-2.0, 2.0, 0.0), true);
        stage.scene().edit_light(light, |light| light.color = Vec3::new(1.0, 0.5, 0.1)).unwrap();
        let puck = stage.place(shapes::plane(Vec2::ONE), grey(), Transform::from_xyz(2.0, 0.01, 2.0));
        stage.scene().attach(puck, Unbaked, &[]).unwrap();
        let unbaked = stage.draw();

        let bounds = Aabb::new(Vec3::new(-5.0, 0.0, -5.0), Vec3::new(5.0, 3.0, 5.0));
        probes::bake(&mut stage.renderer, &Bake::default().spacing(1.0).bounds(bounds)).unwrap();
        let grid = settled(&mut stage).unwrap();
        stage.scene().set_translation(puck, Vec3::new(-2.0, 0.01, 0.0)).unwrap();
        let picture = stage.draw();
        for [x, y] in [[16, 32], [8, 8], [26, 50], [38, 32], [56, 20]] {
            let floor = (Vec3::new(x as f32, 31.5, y as f32) - 31.5) / 8.0;
            let light = grid.light_at(floor, Vec3::Y);
            // Half is diffuse, and 1% more is the specular lobe's.
            let expected = ((light.radiance + light.sky * 0.3) * 0.51).to_array().map(srgb);
            assert_near(at(&picture, x as f32 / 64.0, y as f32 / 64.0), expected, 3);
        }
        let ([red, _, blue], [far_red, _, far_blue]) = (at(&picture, 0.25, 0.5), at(&picture, 0.56, 0.5));
        assert!(red > blue + 40 && far_red == far_blue && far_red < at(&unbaked, 0.56, 0.5)[0] - 8);

        if device == DEVICES[0] {
            stage.renderer.replace_gpu(Gpu::open(device.0, device.1).unwrap());
            assert_eq!(differing(&stage.draw(), &picture, 0), 0.0);
            stage.set("probes", "off");
            assert_eq!(differing(&stage.draw(), &unbaked, 0), 0.0);
        }
    }
}

#[test]
fn only_the_setting_on_bakes_by_itself() {
    let mut stage = Stage::above_on((Backend::Noop, Tier::Auto));
    assert_eq!(settled(&mut stage), None);
    stage.set("probes", "on");
    let grid = settled(&mut stage).unwrap();
    assert!(grid.bounds().contains(Vec3::new(10.0, 0.1, -10.0)) && grid.spacing() < 0.5);
}

#[test]
fn a_saved_bake_loads_until_the_level_changes() {
    let edits: [fn(&mut Scene, NodeId, LightId); 6] = [
        |scene, node, _| scene.set_translation(node, Vec3::X * 0.01).unwrap(),
        |scene, node, _| scene.set_tint(node, [1.0, 0.9, 1.0, 1.0]).unwrap(),
        |scene, node, _| scene.set_visible(node, false).unwrap(),
        |scene, _, light| scene.edit_light(light, |light| light.intensity += 0.1).unwrap(),
        |scene, _, light| scene.remove_light(light).unwrap(),
        |scene, _, _| {
            let (material, _) = scene.materials().next().unwrap();
            scene.set_uniform(material, "emissive", Vec3::X).unwrap();
        },
    ];
    for edit in edits {
        let mut stage = Stage::front_on((Backend::Noop, Tier::Auto));
        let (node, light) = (stage.block(Vec3::NEG_ONE, Vec3::ONE), lamp(stage.scene(), 1.0, Vec3::Y * 2.0, true));
        let (grid, path) = (baked(stage.scene(), &small().rays(16)), stage.folder.path().join("level.probes"));
        grid.save(&path).unwrap();
        probes::load(&mut stage.renderer, "level.probes").unwrap();
        assert_eq!(feature(&mut stage).0.grid(), Some(&grid));
        assert_eq!(grid.save(path.join("below a file")).unwrap_err().id, "unwritable-file");
        edit(stage.scene(), node, light);
        assert_eq!(probes::load(&mut stage.renderer, &path).unwrap_err().id, "stale-probes");
    }
}

#[test]
fn a_bake_that_cannot_be_done_is_refused() {
    let mut scene = Scene::default();
    assert_eq!(ProbeGrid::bake(&mut scene, &Bake::default()).unwrap_err().id, "nothing-to-bake");
    let spacings = [0.0, -1.0, f32::NAN, f32::INFINITY, 0.001].map(|spacing| small().spacing(spacing));
    let boxes = [Aabb::EMPTY, Aabb::new(Vec3::NAN, Vec3::ONE), Aabb::new(Vec3::MIN, Vec3::MAX)];
    let others = [small().rays(0), small().bounces(17), small().spacing(0.1).rays(4096), small().threads(usize::MAX)];
    for bake in spacings.into_iter().chain(boxes.map(|bounds| Bake::default().bounds(bounds))).chain(others) {
        assert_eq!(ProbeGrid::bake(&mut scene, &bake).unwrap_err().id, "bad-bake", "{bake:?}");
    }
    let unbaked = Probes::default().rebake(&mut scene, Aabb::new(Vec3::ZERO, Vec3::ONE));
    assert_eq!(unbaked.unwrap_err().id, "bad-bake");
}

#[test]
fn deferred_shading_takes_the_same_light_as_forward() {
    let mut stage = Stage::above();
    stage.block(Vec3::new(-1.0, 0.0, -1.0), Vec3::ONE);
    lamp(stage.scene(), 8.0, Vec3::new(-2.0, 2.0, 0.0), true);
    probes::bake(&mut stage.renderer, &small()).unwrap();
    settled(&mut stage);
    let forward = stage.draw();
    stage.pipeline("deferred");
    assert!(at(&forward, 0.25, 0.5)[0] > 100 && differing(&stage.draw(), &forward, 4) < 0.01);
}
