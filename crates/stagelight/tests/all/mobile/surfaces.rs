//! Detail maps and dissolving.

use stagelight::features::dissolve::{self, DISSOLVE};
use stagelight::{Material, TextureData, Transform, shapes};

use super::*;

#[test]
fn colour_detail_tiles_and_fades_with_distance() {
    let mut stage = wall(ANY);
    let texels = [[64, 64, 64, 255], [64, 64, 64, 255], [192, 192, 192, 255], [192, 192, 192, 255]];
    let stripes = stage.scene().add_texture(TextureData::rgba8(4, 1, texels.concat())).unwrap();
    let material = Material::unlit([0.4, 0.4, 0.4, 1.0]).texture("detail_map", stripes).uniform("detail_tiling", 2.0);
    stage.card(material.named("card"), 2.0, [0.0; 3]);
    let card = stage.scene().find_material("card").unwrap();
    // The card is 11.4 m away. The factors are 64 / 128 and 192 / 128.
    for (fade, share) in [([20.0, 30.0], 1.0), ([1.4, 21.4], 0.5), ([5.0, 10.0], 0.0)] {
        stage.scene().set_uniform(card, "detail_fade", fade).unwrap();
        let picture = stage.draw();
        for (x, sign) in [(0.125, -1.0), (0.375, 1.0), (0.625, -1.0), (0.875, 1.0)] {
            assert_near(at(&picture, x, 0.5), [srgb(0.4 * (1.0 + 0.5 * sign * share)); 3], 1);
        }
    }
    stage.scene().set_uniform(card, "detail_fade", [20.0, 30.0]).unwrap();
    stage.set("detail_maps", "off");
    assert_near(at(&stage.draw(), 0.125, 0.5), [srgb(0.4); 3], 1);
}

#[test]
fn normal_detail_leans_the_same_way_with_and_without_tangents() {
    for device in DEVICES {
        let mut stage = wall(device);
        stage.set("view", "normals");
        let lean = stage.scene().add_texture(TextureData::rgba8(1, 1, vec![189, 174, 0, 255])).unwrap();
        let material = grey().texture("detail_normal_map", lean).uniform("detail_fade", [20.0, 30.0]);
        let mut with_tangents = quad(0.8);
        with_tangents.generate_tangents(0);
        stage.place(with_tangents, material.clone(), Transform::from_xyz(-1.0, 0.0, 0.0));
        stage.card(material, 0.8, [1.0, 0.0, 0.0]);
        // The normal is (0.48, 0.36, 0.8).
        let picture = stage.draw();
        [0.25, 0.75].into_iter().for_each(|x| assert_near(at(&picture, x, 0.5), [189, 174, 229], 2));
    }
}

/// Dissolves from x = -1 to x = 1, with no noise.
fn swept(material: Material) -> Material {
    let material = material.flag(DISSOLVE).uniform("dissolve_embers", 0.0);
    material.uniform("dissolve_sweep", [0.5, 0.0, 0.0, 0.5]).uniform("dissolve_sweep_share", 1.0)
}

#[test]
fn embers_rise_from_the_edge_alone_and_end_with_it() {
    let mut stage = wall(ANY);
    let material = swept(unlit(BLACK)).uniform("dissolve_edge", 0.0).uniform("dissolve_color", [1.0, 0.0, 0.0]);
    let card = stage.card(material.uniform("dissolve_embers", [60.0, 0.08]), 1.0, [0.0; 3]);
    stage.scene().set_translation(card, Vec3::new(0.5, -0.5, 0.0)).unwrap();
    // The edge is at x = 0.5 in the mesh, and so 1 in the world: column 48.
    dissolve::set(stage.scene(), card, 0.75).unwrap();
    let picture = stage.draw();
    let lit: Vec<u32> = (0..64 * 64).filter(|at| picture.pixel(at % 64, at / 64)[0] > 40).map(|at| at % 64).collect();
    let mean = lit.iter().sum::<u32>() as f32 / lit.len() as f32;
    assert!(lit.len() > 30 && (mean - 48.0).abs() < 3.0 && lit.iter().all(|column| *column > 32), "{lit:?}");
    dissolve::set(stage.scene(), card, 1.0).unwrap();
    stage.scene().advance(3.0);
    assert!(stage.draw().rgba.chunks(4).all(|pixel| pixel[0] == 0));
}

#[test]
fn a_material_that_starts_to_dissolve_as_another_goes_sheds_embers_at_any_time() {
    let mut stage = wall(ANY);
    let burning = swept(unlit(BLACK)).uniform("dissolve_embers", [60.0, 0.08]);
    let scene = stage.scene();
    let [old, new] = [burning.clone(), unlit(BLACK)].map(|material| scene.add_material(material).unwrap());
    let mesh = scene.add_mesh(quad(1.0)).unwrap();
    let card = scene.spawn(mesh, new, Transform::IDENTITY).unwrap();
    dissolve::set(scene, card, 0.5).unwrap();
    stage.draw();
    stage.scene().remove_material(old).unwrap();
    stage.scene().replace_material(new, burning).unwrap();
    let canvas = stage.renderer.canvas(stage.size).unwrap();
    let [_, _, live, _] = [0.0, 0.2, 0.4, 1e18].map(|time| {
        stage.scene().set_time(time);
        stage.renderer.render(&[stagelight::View::new(stage.camera, &canvas)]).unwrap().counter("particles.live")
    });
    assert!(live > Some(10), "{live:?}");
}

#[test]
fn the_edge_lies_at_the_threshold_and_glows() {
    for device in DEVICES {
        let mut stage = wall(device);
        stage.card(unlit(BLUE), 2.0, [0.0, 0.0, -1.0]);
        let material = swept(unlit(GREEN)).uniform("dissolve_edge", 0.1).uniform("dissolve_color", [1.0, 0.0, 0.0]);
        let card = stage.card(material, 1.0, [0.0; 3]);
        let mut row = |amount: f32| {
            dissolve::set(stage.scene(), card, amount).unwrap();
            let picture = stage.draw();
            [17, 31, 32, 43, 46].map(|x| at(&picture, (x as f32 + 0.5) / 64.0, 0.5))
        };
        assert_eq!((row(0.0), row(1.0)), ([GREEN; 5], [BLUE; 5]));
        // The threshold runs from -0.3 to 1, and is now a half. Pixel 32 is 1/64 past it, so 0.156 of the edge.
        let [_, gone, glowing, whole, _] = row(0.8 / 1.3);
        assert_eq!((gone, whole), (BLUE, GREEN));
        assert_near(glowing, [srgb(0.844 * 0.844), 0, 0], 2);
    }
}

#[test]
fn noise_eats_each_object_by_its_own_amount_and_moves_with_it() {
    let mut stage = wall(ANY);
    let material = unlit(GREEN).flag(DISSOLVE).uniform("dissolve_edge", 0.0).uniform("dissolve_embers", 0.0);
    let scene = stage.scene();
    let (mesh, material) = (scene.add_mesh(quad(1.0)).unwrap(), scene.add_material(material).unwrap());
    for (at, amount) in [([-1.0, 1.0], 0.5), ([1.0, 1.0], 0.5), ([-1.0, -1.0], 0.2), ([1.0, -1.0], 0.8)] {
        let card = scene.spawn(mesh, material, Transform::from_xyz(at[0], at[1], 0.0)).unwrap();
        dissolve::set(scene, card, amount).unwrap();
    }
    let picture = stage.draw();
    let kept = |left: u32, top: u32| {
        (0..1024).map(|at| picture.pixel(left + at % 32, top + at / 32)[1] > 0).collect::<Vec<_>>()
    };
    let share = |kept: Vec<bool>| kept.iter().filter(|kept| **kept).count() as f32 / 1024.0;
    assert_eq!(kept(0, 0), kept(32, 0));
    assert!((share(kept(0, 0)) - 0.5).abs() < 0.1 && share(kept(0, 32)) > 0.8 && share(kept(32, 32)) < 0.2);
}

#[test]
fn shadows_of_every_kind_dissolve_too() {
    for kind in ["SunShadows", "StaticShadows", "CharacterShadows"] {
        let mut stage = floor(ANY);
        let mobile = stage.pipeline("mobile");
        stage.set("static_shadows", "on");
        for id in ["SunShadows", "StaticShadows", "CharacterShadows"] {
            stage.renderer.set_stage(mobile, id, id == kind).unwrap();
        }
        stage.sun(WEST);
        let (floor, _) = stage.scene().materials().next().unwrap();
        stage.scene().edit_material(floor, |material| material.flags.push("CHARACTER_SHADOWS".into())).unwrap();
        let material = swept(grey()).uniform("dissolve_edge", 0.0);
        let roof = stage.place(shapes::cube(Vec3::new(2.0, 0.01, 2.0)), material, Transform::from_xyz(-2.0, 2.0, 0.0));
        stage.scene().attach(roof, stagelight::features::character_shadows::Character::default(), &[]).unwrap();
        for (amount, expected) in [(0.0, [true, true]), (0.5, [false, true]), (1.0, [false, false])] {
            dissolve::set(stage.scene(), roof, amount).unwrap();
            let picture = stage.draw();
            assert_eq!([-0.5, 0.5].map(|x| on_floor(&picture, x, 0.0) == BLACK), expected, "{kind} at {amount}");
        }
    }
}
