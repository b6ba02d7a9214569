use stagelight::features::overlay::{Color, Overlay, Rect, Style};
use stagelight::features::picking::Picking;
use stagelight::{Image, View};

use super::*;

/// A red card on a green wall, which covers the middle half of the picture.
fn card(pipeline: &str) -> (Stage, stagelight::NodeId) {
    let mut stage = Stage::front();
    stage.pipeline(pipeline);
    stage.card(unlit(GREEN), 3.0, [0.0, 0.0, -0.1]);
    let card = stage.card(unlit(RED), 1.0, [0.0; 3]);
    (stage, card)
}

#[track_caller]
fn assert_fills(picture: &Image) {
    for (along, color) in [(0.02, GREEN), (0.15, GREEN), (0.36, RED), (0.64, RED), (0.85, GREEN), (0.98, GREEN)] {
        assert_near(at(picture, along, along), color, 3);
    }
}

#[test]
fn every_pipeline_fills_the_picture_at_any_scale_and_the_hud_stays_sharp() {
    for pipeline in PIPELINES {
        let (mut stage, _) = card(pipeline);
        stage.feature::<Overlay>().paint().rect(Rect::new(41.0, 3.0, 1.0, 5.0), Style::fill(Color::WHITE));
        for (scale, antialias) in [("0.25", "off"), ("0.7", "fxaa"), ("0.5", "msaa"), ("2", "off")] {
            stage.set("render_scale", scale);
            stage.set("antialias", antialias);
            let picture = stage.draw();
            assert_fills(&picture);
            assert_eq!([40, 41, 42].map(|x| picture.pixel(x, 5)[0]), [0, 255, 0], "{pipeline} at {scale}");
        }
    }
}

#[test]
fn a_scale_of_two_averages_four_samples_and_a_half_needs_a_quarter_of_the_memory() {
    let (mut stage, card) = card("forward");
    stage.scene().set_translation(card, stagelight::glam::Vec3::X / 32.0).unwrap();
    stage.set("render_scale", "2");
    assert_near(at(&stage.draw(), 0.25, 0.5), [srgb(0.5), srgb(0.5), 0], 2);
    let canvas = stage.renderer.canvas([256; 2]).unwrap();
    let [twice, half] = ["2", "0.5"].map(|scale| {
        stage.set("render_scale", scale);
        stage.renderer.render(&[View::new(stage.camera, &canvas)]).unwrap().transient_bytes
    });
    assert_eq!(twice, half * 16);
}

#[test]
fn a_scaled_viewport_keeps_its_place_and_a_pick_its_pixel() {
    let (mut stage, card) = card("forward");
    stage.set("render_scale", "0.5");
    let camera = stage.camera;
    stage.feature::<Picking>().point_at(camera, [46, 46]);
    let canvas = stage.renderer.canvas([128, 64]).unwrap();
    for _ in 0..2 {
        stage.renderer.render(&[View::new(camera, &canvas).viewport(64, 0, 64, 64)]).unwrap();
        let picture = stage.renderer.read(&canvas).unwrap();
        assert_eq!([0.25, 0.55, 0.75, 0.95].map(|x| at(&picture, x, 0.5)), [BLACK, GREEN, RED, GREEN]);
    }
    assert_eq!(stage.feature::<Picking>().latest().unwrap().hit.unwrap().node, card);
}

#[test]
fn any_target_of_a_stock_pipeline_may_have_another_size() {
    let scene =
        |size: &str| format!(r#"<RenderTarget id="SCENE" stencilBuf="true" format="RGBA16F" maxSamples="4" {size} />"#);
    let gbuffer = r#"<RenderTarget id="GBUFFER" depthBuf="true" format="SRGBA8 RGBA16F RG8 RGBA16F" scale="0.5" />
        <RenderTarget id="SCENE" depthFrom="GBUFFER" format="RGBA16F" scale="0.5" />"#;
    let cases = [
        ("forward", scene(r#"scale="0.5""#)),
        ("forward", r#"<RenderTarget id="TONED" format="SRGBA8" scale="0.5" />"#.into()),
        ("hdr", scene(r#"scale="2""#)),
        ("moba", scene(r#"width="40" height="24""#)),
        ("mobile", scene(r#"scale="0.5""#)),
        ("deferred", gbuffer.into()),
    ];
    for (stock, targets) in cases {
        let pipeline = format!(
            r#"<Pipeline><Setup>{targets}</Setup><Include source="stagelight/{stock}.pipeline.xml" /></Pipeline>"#
        );
        let (mut stage, _) = card(&pipeline);
        stage.set("focus", "11.3");
        for antialias in ["off", "fxaa", "msaa"] {
            stage.set("antialias", antialias);
            assert_fills(&stage.draw());
        }
    }
}
