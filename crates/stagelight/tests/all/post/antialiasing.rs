use stagelight::glam::{Quat, Vec2, Vec3};
use stagelight::{AlphaMode, Image, Material, TextureData, Transform};

use crate::stage::*;

fn tilted(stage: &mut Stage, mesh: stagelight::MeshData, material: Material) {
    stage.set("antialias", "msaa");
    stage.place(mesh, material, Transform { rotation: Quat::from_rotation_z(0.2), ..Transform::IDENTITY });
}

/// How many pixels have a red of each number of quarters.
fn quarters(picture: &Image) -> [usize; 5] {
    let count = |level: u8| picture.rgba.chunks(4).filter(|pixel| pixel[0].abs_diff(level) <= 2).count();
    [0.0, 0.25, 0.5, 0.75, 1.0].map(|share| count(srgb(share)))
}

#[test]
fn an_edge_far_brighter_than_white_is_as_smooth_as_a_white_one() {
    for device in DEVICES {
        let [white, bright] = [1.0, 50.0].map(|red| {
            let mut stage = Stage::front_on(device);
            stage.set("exposure", "0.5");
            tilted(&mut stage, quad(1.0), Material::unlit([red * 2.0, 0.0, 0.0, 1.0]));
            stage.draw()
        });
        assert!(quarters(&white).iter().all(|count| *count > 4), "{:?} on {device:?}", quarters(&white));
        assert_eq!(differing(&white, &bright, 1), 0.0, "{device:?}");
    }
}

#[test]
fn fxaa_keeps_the_light_of_a_line_one_pixel_wide() {
    let mut stage = Stage::front();
    let wire = stagelight::shapes::cube(Vec3::new(1.0 / 16.0, 6.0, 0.001));
    stage.place(wire, unlit(RED), Transform { rotation: Quat::from_rotation_z(0.2), ..Transform::IDENTITY });
    stage.set("antialias", "fxaa");
    let picture = stage.draw();
    let reds = || picture.rgba.chunks(4).map(|pixel| f32::from(pixel[0]) / 255.0);
    let light: f32 = reds().map(|red| red.powf(2.2)).sum();
    assert!((0.9..1.25).contains(&(light / 64.0)), "{light}");
    assert!(reds().filter(|red| (0.1..0.9).contains(red)).count() > 20, "its steps are smoothed");
}

#[test]
fn a_bright_surface_keeps_all_its_light_for_the_tone_curve() {
    let mut stage = Stage::front();
    stage.set("tonemap", "shoulder");
    tilted(&mut stage, quad(1.0), Material::unlit([9.0, 2.0, 0.5, 1.0]));
    let multisampled = at(&stage.draw(), 0.5, 0.5);
    stage.set("antialias", "off");
    assert_near(multisampled, at(&stage.draw(), 0.5, 0.5), 1);
}

#[test]
fn no_sample_reads_the_next_tile_of_an_atlas() {
    const TILE: &str = "import stagelight::types::{Fragment, Surface, plain_surface};
        fn surface(f: Fragment) -> Surface {
            var s = plain_surface(f);
            s.base_color = select(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 1.0, 0.0), any(abs(f.uv - 0.5) > vec2f(0.503)));
            return s;
        }";
    for device in DEVICES {
        let mut stage = Stage::front_on(device);
        stage.write("tile.wesl", TILE);
        tilted(&mut stage, quad(1.0), Material::with_shader("tile.wesl").flag("UNLIT"));
        let picture = stage.draw();
        assert!(at(&picture, 0.5, 0.5) == RED && picture.rgba.chunks(4).all(|pixel| pixel[1] == 0), "{device:?}");
    }
}

#[test]
fn a_masked_edge_is_smooth_and_opaque_with_or_without_a_depth_prepass() {
    const PREPASS: &str = r#"<Pipeline><CommandQueue><Include source="stagelight/forward.pipeline.xml" until="Opaque" />
        <Stage><SwitchTarget target="SCENE" /><DrawGeometry context="DEPTH" /></Stage>
        <Include source="stagelight/forward.pipeline.xml" from="Opaque" /></CommandQueue></Pipeline>"#;
    for device in DEVICES {
        let mut stage = Stage::front_on(device);
        stage.set("background", "0000ff");
        // Alpha passes a half across the middle of the square, which hides the right half of the picture.
        let texels = TextureData::rgba8(2, 1, vec![255, 0, 0, 255, 255, 0, 0, 0]);
        let texture = stage.scene().add_texture(texels).unwrap();
        let mut mesh = quad(4.0);
        mesh.uvs[0].iter_mut().for_each(|uv| *uv = *uv * 0.5 + Vec2::splat(0.25));
        let material = Material::unlit(Vec3::ONE.extend(1.0)).texture("base_color_map", texture);
        tilted(&mut stage, mesh, material.alpha(AlphaMode::Mask(0.5)));
        let picture = stage.draw();
        let [none, quarter, half, most, all] = quarters(&picture);
        assert!(quarter + half + most > 40 && none.abs_diff(all) < 100, "{:?} on {device:?}", quarters(&picture));
        assert!(picture.rgba.chunks(4).all(|pixel| pixel[3] == 255));
        stage.pipeline(PREPASS);
        assert_eq!(differing(&stage.draw(), &picture, 1), 0.0, "{device:?}");
    }
}
