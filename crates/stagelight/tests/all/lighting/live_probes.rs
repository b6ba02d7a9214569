use stagelight::Aabb;
use stagelight::features::probes::{self, Bake, Probes};

use super::*;

fn live(from: [f32; 3], to: [f32; 3]) -> Stage {
    let mut stage = looking(ANY, from, to);
    stage.set("probes", "live");
    stage.size = [32, 32];
    stage
}

fn in_a_room() -> Stage {
    live([2.5, 1.5, 1.5], [0.0, 1.0, -2.0])
}

#[test]
fn a_glowing_room_sums_every_bounce_with_no_call() {
    for albedo in [0.5, 0.8] {
        let mut stage = in_a_room();
        room(&mut stage, &matte(albedo).emissive([0.1; 3]), Vec3::ZERO);
        stage.set("ambient", "5");
        stage.set("exposure", "1");
        let picture = stage.draw();
        for (x, y) in [(0.5, 0.5), (0.1, 0.9), (0.8, 0.05)] {
            assert_near(at(&picture, x, y), [srgb(0.1 / (1.0 - albedo)); 3], 2);
        }
    }
}

/// Two halves of a room, with a door between them and a lamp in the half that the camera does not see.
struct House {
    stage: Stage,
    walls: Vec<NodeId>,
    door: NodeId,
    lamp: LightId,
    sun: LightId,
}

type Change = fn(&mut House);

impl House {
    fn new() -> Self {
        let mut stage = live([0.5, 1.5, 1.5], [3.0, 1.0, -2.0]);
        let walls = room(&mut stage, &matte(0.7), Vec3::ZERO);
        slab(&mut stage, &matte(0.7), [-0.1, 0.0, 0.0], [0.1, 3.0, 2.0]);
        let door = slab(&mut stage, &matte(0.7), [-0.1, 0.0, -2.0], [0.1, 3.0, 0.0]);
        stage.scene().set_translation(door, Vec3::new(0.0, 1.5, 0.99)).unwrap();
        let (lamp, sun) = (lamp(&mut stage, 5.0, [-1.5, 2.0, 1.5]), stage.sun(Vec3::new(-1.0, 1.0, 0.0)));
        Self { stage, walls, door, lamp, sun }
    }

    fn move_light(&mut self, light: LightId, to: Transform) {
        let node = self.stage.scene().light_node(light).unwrap();
        self.stage.scene().set_transform(node, to).unwrap();
    }
}

#[test]
fn light_comes_within_two_steps_of_a_fresh_scenes_in_forty_frames_after_any_change() {
    let changes: [(&str, Change); 8] = [
        ("a lamp moved", |house| house.move_light(house.lamp, Transform::from_xyz(-0.6, 2.0, 0.5))),
        ("a door shut", |house| house.stage.scene().set_translation(house.door, Vec3::new(0.0, 1.5, -1.0)).unwrap()),
        ("a door hidden", |house| house.stage.scene().set_visible(house.door, false).unwrap()),
        ("a lamp dimmed", |house| house.stage.scene().edit_light(house.lamp, |lamp| lamp.intensity = 0.0).unwrap()),
        ("a chunk removed", |house| house.stage.scene().remove_node(house.walls[0]).unwrap()),
        ("a sunset", |house| house.move_light(house.sun, Transform::IDENTITY.looking_along(Vec3::Y, Vec3::X))),
        ("a chunk added", |house| _ = slab(&mut house.stage, &unlit(RED), [-9.0, 0.0, -2.2], [-3.0, 3.0, 2.2])),
        ("a material edited", |house| {
            let (material, _) = house.stage.scene().materials().last().unwrap();
            house.stage.scene().set_uniform(material, "base_color", [0.0, 1.0, 0.0, 1.0]).unwrap();
        }),
    ];
    let mut house = House::new();
    let mut before = house.stage.draw();
    for (done, (name, change)) in changes.iter().enumerate() {
        change(&mut house);
        for _ in 0..39 {
            assert!(frame(&mut house.stage).1.counter("probes.traced") <= Some(512));
        }
        let (played, mut fresh) = (frame(&mut house.stage).0, House::new());
        for (_, change) in &changes[..=done] {
            change(&mut fresh);
        }
        let fresh = fresh.stage.draw();
        let [error, effect] = [&played, &before].map(|picture| mean_difference(picture, &fresh));
        assert!(error < 2.0 && effect > 5.0, "{name} changes the picture by {effect}, and leaves {error}");
        before = played;
    }
    play(&mut house.stage, 40);
    assert_eq!(frame(&mut house.stage).1.counter("probes.traced"), Some(0));
}

#[test]
fn a_sealed_room_is_dark_wherever_the_camera_takes_it_in_a_world_of_kilometres() {
    let mut stage = live([0.0, 1.5, 0.0], [0.0, 0.0, -2.0]);
    slab(&mut stage, &matte(0.5), [-1500.0, -1.0, -1500.0], [1500.0, 0.0, 1500.0]);
    let hut = Vec3::new(700.3, 0.1, -400.6);
    room(&mut stage, &matte(0.7), hut);
    stage.set("ambient", "1");
    stage.set("probe_budget", "8192");
    assert_near(at(&stage.draw(), 0.5, 0.5), [srgb(0.5); 3], 3);
    let eye = |step: f32| {
        Transform::from_translation(hut + Vec3::new(step, 1.5, 1.5)).looking_at(hut - Vec3::Z * 2.0, Vec3::Y)
    };
    move_camera(&mut stage, eye(-2.5));
    play(&mut stage, 50);
    // The finest probes slide along, and no frame of that may let the sky in.
    for step in 0..30 {
        move_camera(&mut stage, eye(-2.5 + step as f32 / 6.0));
        let brightest = frame(&mut stage).0.rgba.chunks(4).map(|pixel| pixel[0]).max();
        assert!(brightest < Some(20), "step {step}: {brightest:?}");
    }
}

#[test]
fn a_second_volume_leaves_the_first_and_live_probes_keep_both_current() {
    let mut stage = in_a_room();
    stage.set("probes", "auto");
    let places = [Vec3::ZERO, Vec3::X * 40.0];
    let mut walls = Vec::new();
    for place in places {
        walls = room(&mut stage, &matte(0.5).emissive([0.2; 3]), place);
        let bounds = Aabb::new(place - Vec3::new(3.0, 0.0, 2.0), place + Vec3::new(3.0, 3.0, 2.0));
        probes::bake(&mut stage.renderer, &Bake::default().spacing(1.0).rays(32).bounds(bounds)).unwrap();
    }
    stage.renderer.settle(drop).unwrap();
    let seen = |stage: &mut Stage| {
        places.map(|place| {
            move_camera(stage, Transform::from_translation(place + Vec3::Y * 1.5));
            at(&stage.draw(), 0.5, 0.5)[0]
        })
    };
    let shows =
        |found: [u8; 2], light: [f32; 2]| assert_near([found[0], found[1], 0], [srgb(light[0]), srgb(light[1]), 0], 2);
    shows(seen(&mut stage), [0.4, 0.4]);

    for wall in walls {
        let object = stage.scene().objects(wall).unwrap().next().unwrap();
        let material = stage.scene().object(object).unwrap().material;
        stage.scene().set_uniform(material, "emissive", Vec3::ZERO).unwrap();
    }
    shows(seen(&mut stage), [0.4, 0.2]);
    stage.set("probes", "live");
    assert!(matches!(seen(&mut stage), [168..=172, 0]));

    stage.set("probes", "auto");
    stage.feature::<Probes>().remove_grids(Aabb::new(Vec3::splat(-9.0), Vec3::splat(9.0)));
    shows(seen(&mut stage), [0.2, 0.2]);
}

#[test]
fn the_light_is_the_same_at_map_coordinates_and_in_real_units() {
    let picture = |at: Vec3, candela: f32| {
        let mut stage = in_a_room();
        move_camera(&mut stage, Transform::from_translation(at + Vec3::new(2.5, 1.5, 1.5)));
        room(&mut stage, &matte(0.7), at);
        lamp(&mut stage, candela, (at + Vec3::Y * 2.0).into());
        stage.set("exposure", &(2.0 / candela).to_string());
        stage.draw()
    };
    let usual = picture(Vec3::ZERO, 2.0);
    assert!(mean_difference(&picture(Vec3::new(5e5, 0.0, -3e5), 2.0), &usual) < 3.0);
    assert!(mean_difference(&picture(Vec3::ZERO, 54_000.0), &usual) < 1.0);
}
