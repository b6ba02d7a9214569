//! Each effect in each stock pipeline on each tier, on a sunlit floor that is seen from above.

use stagelight::features::character_shadows::{Character, RECEIVER};
use stagelight::features::decals::{Decal, Decals};
use stagelight::features::dissolve::{self, DISSOLVE};
use stagelight::features::fog_of_war::FogOfWar;
use stagelight::features::grass::{Grass, Tuft};
use stagelight::features::ground::Area;
use stagelight::features::outlines::SpecialOutlines;
use stagelight::features::overlay::{Color, HealthBar, Indicators, Overlay, Rect, Scale, Style};
use stagelight::features::particles::Play;
use stagelight::features::picking::Picking;
use stagelight::features::probes::{self, Bake};
use stagelight::features::reflections::MIRROR;
use stagelight::features::skinned_meshes::UNIT_CLASS;
use stagelight::features::static_shadows::StaticShadows;
use stagelight::features::water::{Water, WaterBody};
use stagelight::features::{characters, debug::DebugDraw};
use stagelight::glam::{Vec2, Vec3};
use stagelight::{Aabb, Backend, Image, Light, Material, NodeId, TextureData, Tier, Transform, View, shapes};

use super::*;
use crate::particle_looks::{play, square};

fn sunlit(device: (Backend, Tier), pipeline: &str) -> Stage {
    let mut stage = Stage::above_on(device);
    stage.pipeline(pipeline);
    // A shadow lies as far along +X as its caster is high.
    stage.sun(Vec3::new(-1.0, 1.0, 0.0));
    stage.set("static_shadow_size", "256");
    stage
}

fn tile(stage: &mut Stage, material: Material, side: f32, [x, y, z]: [f32; 3]) -> NodeId {
    stage.place(shapes::cube(Vec3::new(side, 0.01, side)), material, Transform::from_xyz(x, y, z))
}

fn on_floor(picture: &Image, x: f32, z: f32) -> [u8; 3] {
    at(picture, 0.5 + x / 8.0, 0.5 + z / 8.0)
}

fn is_red([red, green, _]: [u8; 3]) -> bool {
    red > green.saturating_add(30)
}

fn is_dark([red, ..]: [u8; 3]) -> bool {
    red < 110
}

fn in_every_pipeline(check: impl Fn(&mut Stage, &dyn Fn(&str, bool))) {
    for device in [(Backend::Vulkan, Tier::Auto), (Backend::Gl, Tier::Low)] {
        for pipeline in PIPELINES {
            check(&mut sunlit(device, pipeline), &|effect, shows| {
                assert!(shows, "{effect} in {pipeline} on {device:?}")
            });
        }
    }
}

#[test]
fn what_is_drawn_in_the_world_and_over_it_shows() {
    in_every_pipeline(|stage, expect| {
        let red = [1.0, 0.0, 0.0];
        stage.feature::<Decals>().add(Decal::blob(Vec3::new(-3.0, 0.0, -3.0), 1.0, [1.0, 0.0, 0.0, 1.0])).unwrap();
        stage
            .feature::<Grass>()
            .plant(&[Tuft::new(Vec3::new(0.0, 0.0, -3.0)).size(0.5, 1.0).colors(red, red); 1])
            .unwrap();
        let pond = WaterBody::new(Area::new([2.0, -4.0], [4.0, -2.0]), 0.3).colors(red, red).waves(0.0).foam(0.0);
        stage.feature::<Water>().set_bodies(&[pond]).unwrap();
        play(stage, [square().size(1.0).color([1.0, 0.0, 0.0, 1.0])], Play::at(Vec3::new(-3.0, 0.1, 0.0)));
        let outlined = tile(stage, grey(), 1.0, [0.0, 0.01, 0.0]);
        stage.feature::<SpecialOutlines>().set(outlined, Vec3::X).unwrap();
        let camera = stage.camera;
        stage.feature::<Picking>().point_at(camera, [32, 32]);
        stage.feature::<Overlay>().paint().rect(Rect::new(52.0, 28.0, 8.0, 8.0), Style::fill(Color::rgb(0xff0000)));
        stage.feature::<Indicators>().set_scale(Scale::Pixels(1.0));
        let bar = HealthBar::at(Vec3::new(-2.5, 0.0, 3.5), 1.0).size(16.0, 10.0).color(Color::rgb(0xff0000));
        stage.feature::<Indicators>().add_bar(bar).unwrap();
        stage.draw();
        stage.feature::<DebugDraw>().pen(Color::rgb(0xff0000)).line(Vec3::new(2.0, 0.1, 3.0), Vec3::new(4.0, 0.1, 3.0));
        let picture = stage.draw();
        let near = |x: f32, z: f32| {
            (-3..=3).any(|across| {
                (-3..=3).any(|down| is_red(on_floor(&picture, x + across as f32 / 8.0, z + down as f32 / 8.0)))
            })
        };
        expect("no effect", !near(0.0, 3.0));
        let places = [
            ("a decal", -3.0, -3.0),
            ("grass", 0.0, -3.0),
            ("water", 3.0, -3.0),
            ("a particle", -3.0, 0.0),
            ("an outline", 0.5, 0.0),
            ("the HUD", 3.0, 0.0),
            ("a health bar", -2.5, 3.0),
            ("a debug line", 3.0, 3.0),
        ];
        for (effect, x, z) in places {
            expect(effect, near(x, z));
        }
        expect(
            "picking",
            stage.feature::<Picking>().latest().and_then(|pick| pick.hit).is_some_and(|hit| hit.node == outlined),
        );
    });
}

#[test]
fn what_a_material_asks_for_shows() {
    in_every_pipeline(|stage, expect| {
        tile(stage, Material::pbr().metallic(1.0).roughness(0.0).flag(MIRROR), 1.5, [0.0, 0.02, 0.0]);
        // Behind the camera, where only a mirror shows it.
        let ceiling = tile(stage, unlit(RED), 20.0, [0.0, 14.0, 0.0]);
        stage.scene().set_casts_shadows(ceiling, false).unwrap();
        let red = stage.scene().add_texture(TextureData::rgba8(1, 1, vec![255, 0, 0, 255])).unwrap();
        tile(stage, grey().texture("detail_map", red).uniform("detail_fade", [50.0, 60.0]), 1.5, [-3.0, 0.01, -3.0]);
        let [whole, gone] = [0.0, 3.0].map(|x| tile(stage, unlit(RED).flag(DISSOLVE), 1.5, [x, 0.01, -3.0]));
        dissolve::set(stage.scene(), whole, 0.0).and(dissolve::set(stage.scene(), gone, 1.0)).unwrap();
        let cloth = Material::pbr().base_color([1.0, 0.0, 0.0, 1.0]);
        tile(stage, characters::near(cloth.clone()), 1.5, [-3.0, 0.01, 0.0]);
        tile(stage, characters::far(cloth.clone()), 1.5, [3.0, 0.01, 0.0]);
        tile(stage, cloth.flag("LITE"), 1.5, [-3.0, 0.01, 3.0]);
        let rimmed =
            grey().class(UNIT_CLASS).flag("UNIT").uniform("rim_color", [9.0, 0.0, 0.0]).uniform("rim_power", 0.1);
        tile(stage, rimmed, 1.5, [0.0, 0.01, 3.0]);
        let picture = stage.draw();
        let places = [
            ("a mirror", 0.0, 0.0),
            ("a detail map", -3.0, -3.0),
            ("what has not dissolved", 0.0, -3.0),
            ("a near character", -3.0, 0.0),
            ("a far character", 3.0, 0.0),
            ("a lite surface", -3.0, 3.0),
            ("a unit's rim", 0.0, 3.0),
        ];
        for (effect, x, z) in places {
            expect(effect, is_red(on_floor(&picture, x, z)));
        }
        expect("dissolving", !is_red(on_floor(&picture, 3.0, -3.0)));
    });
}

#[test]
fn each_kind_of_shadow_shows() {
    in_every_pipeline(|stage, expect| {
        let (floor, _) = stage.scene().materials().next().unwrap();
        stage.scene().edit_material(floor, |material| material.flags.push(RECEIVER.into())).unwrap();
        tile(stage, grey(), 1.2, [-2.0, 2.0, -3.0]);
        let figure = tile(stage, grey(), 1.2, [-2.0, 2.0, 0.0]);
        stage.scene().attach(figure, Character::default(), &[]).unwrap();
        expect("the sun's shadow", is_dark(on_floor(&stage.draw(), 0.0, -3.0)));

        stage.feature::<StaticShadows>().bake(Aabb::new(Vec3::new(-4.0, 0.0, -4.0), Vec3::splat(4.0)));
        stage.scene().set_translation(figure, Vec3::new(-2.0, 2.0, 0.1)).unwrap();
        let canvas = stage.renderer.canvas(stage.size).unwrap();
        let stats = stage.renderer.render(&[View::new(stage.camera, &canvas)]).unwrap();
        let picture = stage.draw();
        expect("the static map", is_dark(on_floor(&picture, 0.0, -3.0)) && !is_dark(on_floor(&picture, 2.0, -3.0)));
        expect(
            "a character's shadow",
            is_dark(on_floor(&picture, 0.0, 0.0)) && stats.counter("character_shadows") == Some(1),
        );

        let mut lamp = Light::point(60.0);
        lamp.color = Vec3::X;
        stage.scene().spawn_light(lamp, Transform::from_xyz(0.0, 3.0, 3.0)).unwrap();
        stage.block(Vec3::new(1.0, 0.0, 2.0), Vec3::new(1.1, 2.5, 4.0));
        let picture = stage.draw();
        expect("a lamp and its shadow", is_red(on_floor(&picture, -1.0, 3.0)) && !is_red(on_floor(&picture, 3.0, 3.0)));
    });
}

#[test]
fn what_changes_the_whole_picture_shows() {
    in_every_pipeline(|stage, expect| {
        tile(stage, Material::pbr().emissive([4.0, 0.0, 0.0]), 2.0, [0.0, 0.01, 0.0]);
        stage.block(Vec3::new(-1.0, 0.0, 1.5), Vec3::new(1.0, 0.02, 2.5));
        let plain = stage.draw();
        for (effect, key, on, off) in [
            ("depth of field", "focus", "0.5", "off"),
            ("the death screen", "desaturate", "1", "0"),
            ("gamma", "gamma", "2", "1"),
            ("a mood", "mood", "evil", "none"),
            ("exposure", "exposure", "auto", "1"),
        ] {
            stage.set(key, on);
            stage.renderer.settle(drop).unwrap();
            expect(effect, differing(&stage.draw(), &plain, 10) > 0.005);
            stage.set(key, off);
        }
        stage.feature::<FogOfWar>().cover_with_cells(Area::centered(Vec2::splat(8.0)), [2, 1]).unwrap();
        stage.feature::<FogOfWar>().set_grid(&[0, 255]).unwrap();
        let picture = stage.draw();
        expect("the fog of war", is_dark(on_floor(&picture, -3.0, -3.0)) && !is_dark(on_floor(&picture, 3.0, -3.0)));

        stage.block(Vec3::new(-1.0, 2.0, -1.0), Vec3::new(3.0, 2.1, -0.9));
        let glowing = tile(stage, Material::pbr().emissive([4.0, 0.0, 0.0]), 6.0, [6.5, 1.0, -3.0]);
        stage.scene().set_casts_shadows(glowing, true).unwrap();
        let before = on_floor(&stage.draw(), 3.0, -3.0);
        probes::bake(&mut stage.renderer, &Bake::default().spacing(2.0).rays(32)).unwrap();
        stage.renderer.settle(drop).unwrap();
        expect("probes", !is_red(before) && is_red(on_floor(&stage.draw(), 3.0, -3.0)));
    });
}

#[test]
fn an_effect_that_is_not_used_has_no_pass() {
    let mut stage = sunlit(DEVICES[0], "forward");
    let canvas = stage.renderer.canvas(stage.size).unwrap();
    let stock = stage.renderer.render(&[View::new(stage.camera, &canvas)]).unwrap();
    drop(stage);
    let frozen = include_str!("../frozen/1/new/forward/forward.pipeline.xml");
    let mut stage = sunlit(DEVICES[0], frozen);
    let canvas = stage.renderer.canvas(stage.size).unwrap();
    let without = stage.renderer.render(&[View::new(stage.camera, &canvas)]).unwrap();
    let cost = |stats: &stagelight::Stats| (stats.passes_declared, stats.pipeline_compiles, stats.transient_bytes);
    assert_eq!(cost(&stock), cost(&without));
}

fn half_red(stage: &mut Stage) {
    stage.feature::<Decals>().add(Decal::ring(Vec3::ZERO, 3.0, [1.0, 0.0, 0.0, 0.5]).line(1.0)).unwrap();
}

#[test]
fn a_pipeline_that_lacks_a_command_says_once_which_to_add() {
    let mut stage = sunlit(DEVICES[0], include_str!("../frozen/1/new/forward/forward.pipeline.xml"));
    assert!(problems(&mut stage).is_empty());
    half_red(&mut stage);
    let [warning] = &problems(&mut stage)[..] else { panic!() };
    assert!(warning.id == "missing-command" && warning.message.contains("<DrawDecals/>"), "{warning}");
    assert!(problems(&mut stage).is_empty());
}

#[test]
fn a_command_of_the_users_own_takes_the_place_of_the_stock_one() {
    let [stock, own] = ["forward".into(), with_stage("forward", "<DrawDecals />")].map(|pipeline| {
        let mut stage = sunlit(DEVICES[0], &pipeline);
        half_red(&mut stage);
        stage.draw()
    });
    assert!(is_red(on_floor(&stock, 3.0, 0.0)));
    assert_eq!(differing(&stock, &own, 0), 0.0);
}
