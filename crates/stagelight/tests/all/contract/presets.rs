use stagelight::{Quality, Setting};

use super::*;

#[test]
fn a_preset_changes_only_what_the_host_has_not_set() {
    let mut stage = Stage::front();
    stage.set("quality", "medium");
    stage.renderer.add_feature(Registers(|registry| {
        for key in ["steps", "taps"] {
            registry.setting(Setting::number(key, "0", 0.0..=9.0, "A count.").presets(["1", "2", "3"]));
        }
    }));
    let seen = |stage: &Stage| {
        let settings = stage.renderer.settings();
        (settings.quality(), ["steps", "taps"].map(|key| settings.number(settings.find(key).unwrap()).unwrap()))
    };
    assert_eq!(seen(&stage), (Quality::Medium, [2.0, 2.0]));
    stage.set("taps", "2");
    stage.set("quality", "high");
    assert_eq!(seen(&stage), (Quality::High, [3.0, 2.0]));
}

#[test]
fn auto_is_low_on_the_low_tier_and_stages_and_shaders_see_the_preset_in_use() {
    let mut stage = Stage::front_on(DEVICES[2]);
    assert_eq!(stage.renderer.settings().quality(), Quality::Low);
    stage.write("mark.wesl", "@fragment fn mark() -> @location(0) vec4f { @if(QUALITY_LOW) return vec4f(1, 0, 0, 1); @else return vec4f(0, 1, 0, 1); }");
    stage.pipeline(
        r#"<Pipeline><CommandQueue>
          <Stage><ClearTarget colBuf0="true" col_B="1" col_A="1" /></Stage>
          <Stage when="quality=low|medium"><DrawQuad shader="mark.wesl" /></Stage>
        </CommandQueue></Pipeline>"#,
    );
    let seen = ["auto", "medium", "high"].map(|quality| {
        stage.set("quality", quality);
        at(&stage.draw(), 0.5, 0.5)
    });
    assert_eq!(seen, [RED, GREEN, BLUE]);
}
