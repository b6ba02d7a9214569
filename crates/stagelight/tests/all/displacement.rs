//! Meshes that a shader moves out of their rest bounds.

use stagelight::glam::Vec3;
use stagelight::{Light, Material, Transform, shapes};

use crate::stage::{BLACK, RED, Stage, at};

/// Glows red, and moves every vertex by `shift`.
fn mover(stage: &Stage, shift: Vec3) -> Material {
    let shader = "import stagelight::types::{Fragment, Surface, Vertex, plain_surface};
        var<uniform> shift: vec3f;
        fn vertex(rest: Vertex) -> Vertex { var v = rest; v.position += shift; return v; }
        fn surface(f: Fragment) -> Surface { return plain_surface(f); }
        fn finish(f: Fragment, s: Surface, c: vec3f) -> vec3f { return vec3f(1.0, 0.0, 0.0); }";
    stage.write("mover.wesl", shader);
    Material::with_shader("mover.wesl").uniform("shift", shift)
}

#[test]
fn a_mesh_that_moves_into_view_is_in_the_first_frame_unless_it_understates_how_far() {
    for (stated, expected) in [(None, RED), (Some(50.0), RED), (Some(1.0), BLACK)] {
        let mut stage = Stage::front();
        let material = stated.into_iter().fold(mover(&stage, Vec3::Y * 50.0), Material::max_displacement);
        stage.card(material, 1.0, [0.0, -50.0, 0.0]);
        assert_eq!(at(&stage.draw(), 0.5, 0.5), expected, "{stated:?}");
    }
}

#[test]
fn a_wall_does_not_hide_a_mesh_that_moves_out_from_behind_it() {
    let mut stage = Stage::front();
    stage.block(Vec3::new(-9.0, -9.0, -1.0), Vec3::new(9.0, 9.0, 0.0));
    let material = mover(&stage, Vec3::Z * 6.0);
    stage.card(material, 0.5, [0.0, 0.0, -5.0]);
    assert_eq!(at(&stage.draw(), 0.5, 0.5), RED);
}

#[test]
fn a_mesh_that_moves_under_a_light_casts_its_shadow() {
    for is_sun in [true, false] {
        let mut stage = Stage::above();
        if is_sun {
            stage.sun(Vec3::new(1.0, 1.0, 0.0));
        } else {
            let lamp = Light::point(200.0);
            stage.scene().spawn_light(lamp, Transform::from_xyz(6.0, 6.0, 0.0)).unwrap();
        }
        assert!(at(&stage.draw(), 0.5, 0.5)[1] > 50);
        // It comes to (3, 3, 0), on the line from either light to the origin.
        let material = mover(&stage, Vec3::Z * 300.0);
        stage.place(shapes::cube(Vec3::ONE), material, Transform::from_xyz(3.0, 3.0, -300.0));
        assert_eq!(at(&stage.draw(), 0.5, 0.5), BLACK, "sun: {is_sun}");
    }
}
