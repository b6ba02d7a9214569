use stagelight::Skin;
use stagelight::features::overlay::{Color, Overlay, Rect, Scale};
use stagelight::features::particles::Play;
use stagelight::glam::{Mat4, Vec4};

use super::*;
use crate::particle_looks::{self, WHITE};

fn smoothed(device: (Backend, Tier)) -> Stage {
    let mut stage = Stage::front_on(device);
    stage.set("antialias", "taa");
    stage
}

/// Wires a third of a pixel wide, before a wall.
fn fence(stage: &mut Stage) {
    stage.card(unlit(BLACK), 9.0, [0.0, 0.0, -3.0]);
    for wire in 0..7 {
        let x = -1.5 + wire as f32 * 0.51;
        slab(stage, &unlit(WHITE), [x, -3.0, -0.001], [x + 1.0 / 48.0, 3.0, 0.0]);
    }
}

fn row_light(picture: &Image) -> f32 {
    (0..picture.width).map(|x| (f32::from(picture.pixel(x, picture.height / 2)[0]) / 255.0).powf(2.2)).sum()
}

#[test]
fn wires_thinner_than_a_pixel_keep_their_light_in_every_pipeline_and_at_half_size() {
    for device in DEVICES {
        let mut stage = smoothed(device);
        fence(&mut stage);
        for pipeline in &PIPELINES[..if device == DEVICES[0] { 5 } else { 1 }] {
            stage.pipeline(pipeline);
            let light = row_light(&stage.draw());
            assert!((light - 7.0 / 3.0).abs() < 0.25, "{pipeline}: {light}");
        }
        let whole = stage.draw();
        stage.set("render_scale", "0.5");
        let upscaled = stage.draw();
        stage.set("antialias", "off");
        let [temporal, plain] = [upscaled, stage.draw()].map(|picture| mean_difference(&picture, &whole));
        assert!(temporal < 0.4 * plain, "{temporal} {plain}");
    }
}

#[test]
fn a_still_camera_does_not_flicker() {
    let mut stage = smoothed(ANY);
    fence(&mut stage);
    stage.place(
        quad(0.6),
        unlit(RED),
        Transform { rotation: Quat::from_rotation_z(0.3), ..Transform::from_xyz(0.0, 1.0, 1.0) },
    );
    let mut last = play(&mut stage, 64);
    for _ in 0..32 {
        let next = frame(&mut stage).0;
        assert!(mean_difference(&next, &last) < 0.8 && (row_light(&next) - 7.0 / 3.0).abs() < 0.35);
        assert_eq!(differing(&next, &last, 24), 0.0);
        last = next;
    }
}

/// Checks that are finer than the clamp's reach, so that it alone would let a ghost stay.
fn checked_wall(stage: &mut Stage) {
    let texels =
        (0..64 * 64).flat_map(|at| if (at / 64 + at % 64) % 2 == 0 { [0, 0, 0, 255] } else { [255; 4] }).collect();
    let texture = stage.scene().add_texture(stagelight::TextureData::rgba8(64, 64, texels)).unwrap();
    stage.card(unlit(WHITE).texture("base_color_map", texture), 5.0, [0.0, 0.0, -3.0]);
}

#[test]
fn a_skinned_figure_leaves_no_trail() {
    let mut stage = smoothed(ANY);
    checked_wall(&mut stage);
    let empty = stage.draw();
    let mut mesh = quad(0.5);
    (mesh.joints[0], mesh.weights[0]) = (vec![[0; 4]; 4], vec![Vec4::X; 4]);
    let figure = stage.place(mesh, unlit([128; 3]), Transform::IDENTITY);
    let scene = stage.scene();
    let joint = scene.add_node("", None, Transform::from_xyz(-1.2, 0.0, 0.0)).unwrap();
    let objects: Vec<_> = scene.objects(figure).unwrap().collect();
    scene.set_skin(&objects, &Skin::new(vec![joint], vec![Mat4::IDENTITY])).unwrap();
    play(&mut stage, 16);
    for step in 1..=12 {
        stage.scene().set_translation(joint, Vec3::X * (-1.2 + 0.2 * step as f32)).unwrap();
        frame(&mut stage);
    }
    // It now spans x from 0.7 to 1.7. Behind it, the checks have their contrast back.
    let picture = frame(&mut stage).0;
    let contrast = |picture: &Image| {
        (8..40).map(|x| f32::from(picture.pixel(x, 32)[0].abs_diff(picture.pixel(x + 1, 32)[0]))).sum::<f32>()
    };
    assert!(contrast(&picture) > 0.8 * contrast(&empty), "{} {}", contrast(&picture), contrast(&empty));
    assert_near(at(&picture, 0.8, 0.5), [srgb(0.502); 3], 2);
}

#[test]
fn particles_leave_no_trail() {
    let mut stage = smoothed(ANY);
    stage.card(unlit(BLUE), 9.0, [0.0, 0.0, -3.0]);
    let node = stage.scene().add_node("", None, Transform::IDENTITY).unwrap();
    let playing = particle_looks::play(&mut stage, [particle_looks::square()], Play::on(node));
    let before = play(&mut stage, 16);
    particle_looks::particles(&mut stage).remove(playing);
    assert!(at(&before, 0.5, 0.5)[0] > 200);
    assert_near(at(&frame(&mut stage).0, 0.5, 0.5), BLUE, 1);
}

#[test]
fn a_cut_leaves_nothing_of_the_last_picture_whether_or_not_the_host_says_so() {
    let mut stage = smoothed(ANY);
    checked_wall(&mut stage);
    stage.card(unlit(RED), 3.0, [0.0, 0.0, 8.0]);
    let (home, canvas) = (Transform::from_xyz(0.0, 0.0, 11.3), stage.renderer.canvas(stage.size).unwrap());
    for says_so in [false, true] {
        move_camera(&mut stage, home);
        assert_near(at(&play(&mut stage, 8), 0.5, 0.5), RED, 1);
        move_camera(&mut stage, Transform::from_xyz(0.0, 0.0, 7.0));
        let view = View::new(stage.camera, &canvas);
        stage.renderer.render(&[if says_so { view.cut() } else { view }]).unwrap();
        assert!(stage.renderer.read(&canvas).unwrap().rgba.chunks(4).all(|pixel| pixel[0].abs_diff(pixel[1]) < 2));
    }
}

#[test]
fn the_hud_stays_sharp_and_still_when_the_scene_is_upscaled() {
    let mut stage = smoothed(ANY);
    stage.set("render_scale", "0.5");
    stage.feature::<Overlay>().set_scale(Scale::Height(64.0));
    for _ in 0..3 {
        stage.feature::<Overlay>().paint().rect(Rect::new(11.0, 11.0, 1.0, 20.0), Color::rgb(0xffffff));
        let picture = frame(&mut stage).0;
        assert_eq!([10, 11, 12].map(|x| picture.pixel(x, 20)[0]), [0, 255, 0]);
    }
}

#[test]
fn a_pipeline_that_knows_only_fxaa_is_smoothed_too() {
    let mut stage = smoothed(ANY);
    fence(&mut stage);
    stage.pipeline(r#"<Pipeline><CommandQueue><Include source="stagelight/forward.pipeline.xml" until="Taa" /></CommandQueue></Pipeline>"#);
    let light = row_light(&stage.draw());
    assert!((light - 7.0 / 3.0).abs() < 0.25, "{light}");
}
