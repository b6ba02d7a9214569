use stagelight::Material;
use stagelight::features::ambience::{Ambience, SWAYS};

use super::*;

const MOODS: &str = r##"<Moods version="1">
  <Mood name="plain"><Sky zenith="0 0 1" horizon="#0000ff" /></Mood>
  <Mood name="foggy" from="plain"><Fog color="0 1 0" density="0.1" start="1.343" /></Mood>
  <Mood name="grey" from="plain"><Grade saturation="0" tint="2 1 1" lift="0 0 0.1" /></Mood>
  <Mood name="dim" from="plain"><Light sun="0.5" ambient="0" /></Mood>
  <Mood name="windy" from="plain"><Wind velocity="3 0 0" /></Mood>
  <Mood name="thunder" from="plain"><Lightning strikes="40" color="0.5" /></Mood>
</Moods>"##;

fn moody(device: (Backend, Tier), mood: &str) -> Stage {
    let mut stage = wall(device);
    stage.write("moods.xml", format!("\u{feff}{}", MOODS.replace('\n', "\r\n")));
    [("moods", "moods.xml"), ("mood", mood), ("background", "sky")]
        .into_iter()
        .for_each(|(key, value)| stage.set(key, value));
    stage
}

#[test]
fn a_missing_file_of_moods_is_taken_up_when_it_appears() {
    let mut stage = moody(ANY, "plain");
    stage.set("moods", "late.xml");
    stage.appears("late.xml", MOODS);
    assert_near(at(&stage.draw(), 0.5, 0.1), BLUE, 1);
}

#[test]
fn fog_grade_and_sky_have_their_values_in_any_pipeline() {
    for (device, pipeline) in DEVICES.into_iter().zip(["forward", "mobile", "mobile"]) {
        let mut stage = moody(device, "foggy");
        stage.pipeline(pipeline);
        stage.set("mood_blend", "0");
        stage.card(unlit(RED), 0.5, [0.0; 3]);
        // Ten metres of fog at 0.1 leave 1 / e.
        assert_near(at(&stage.draw(), 0.5, 0.5), [srgb(0.368), srgb(0.632), 0], 1);
        stage.set("mood", "GREY");
        assert_near(at(&stage.draw(), 0.5, 0.5), [srgb(0.4252), srgb(0.2126), srgb(0.3126)], 1);
        stage.set("mood", "plain");
        assert_near(at(&stage.draw(), 0.5, 0.1), BLUE, 1);
    }
}

#[test]
fn a_change_of_mood_eases_in_and_compiles_no_shader() {
    let mut stage = moody(ANY, "plain");
    stage.sun(Vec3::Z);
    stage.card(grey().roughness(1.0), 0.5, [0.0; 3]);
    stage.draw();
    stage.set("mood", "dim");
    frame(&mut stage);
    // Over two seconds, as 3 t^2 - 2 t^3. Lambert keeps 98.8% under the roughest lobe, whose highlight adds 0.01.
    for share in [0.156, 0.5, 0.844, 1.0, 1.0] {
        stage.scene().advance(0.5);
        assert_near(at(&stage.draw(), 0.5, 0.5), [srgb(0.504 * (1.0 - 0.5 * share)); 3], 1);
    }
    for mood in ["storm", "evil", "day"] {
        stage.set("mood", mood);
        let frames = [1.0; 3].map(|step| {
            stage.scene().advance(step);
            frame(&mut stage)
        });
        assert!(frames.iter().all(|stats| stats.pipeline_compiles == 0), "{mood}");
        // Rain adds the pass that finds the roofs.
        let graphs = frames.iter().filter(|stats| stats.graph_compiles > 0).count();
        assert!(graphs <= usize::from(mood == "storm"), "{mood}");
    }
}

#[test]
fn rain_and_dust_play_only_in_a_mood_that_has_them() {
    let mut stage = moody(ANY, "plain");
    stage.set("mood_blend", "0");
    let [calm, storm, day, none] = ["plain", "storm", "day", "none"].map(|mood| {
        stage.set("mood", mood);
        frame(&mut stage).counter("particles.live").unwrap()
    });
    // 2400 drops a second live 0.7 seconds each.
    assert!(
        (storm - calm).abs_diff(1680) < 30 && (calm + 5..calm + 40).contains(&day) && none == 0,
        "{calm} {storm} {day} {none}"
    );
}

#[test]
fn wind_moves_what_is_free_to_sway() {
    let mut stage = moody(ANY, "windy");
    stage.card(unlit(RED).flag(SWAYS).uniform("sway_freedom", [0.0, 0.0, 0.0, 2.0]), 0.25, [0.0, 1.0, 0.0]);
    stage.card(unlit(RED), 0.25, [0.0, -1.0, 0.0]);
    // 2 m of freedom in a wind of 3 give 1 m, and the ripple adds or takes up to 0.35.
    let picture = stage.draw();
    let centre = |y: f32| {
        let red: Vec<f32> = (0..64).map(|x| (x as f32 + 0.5) / 64.0).filter(|x| at(&picture, *x, y) == RED).collect();
        red.iter().sum::<f32>() / red.len() as f32 * 4.0 - 2.0
    };
    assert!((centre(0.25) - 1.0).abs() < 0.36 && centre(0.75).abs() < 0.01);
}

#[test]
fn lightning_lights_the_scene_as_brightly_as_it_says() {
    let mut stage = moody(ANY, "thunder");
    stage.card(Material::pbr(), 0.5, [0.0; 3]);
    let mut flashes = Vec::new();
    for _ in 0..30 {
        stage.scene().advance(0.05);
        let shown = light(at(&stage.draw(), 0.5, 0.5));
        flashes.push(stage.renderer.feature::<Ambience>().unwrap().flash());
        // What stands upright gets 0.6 of it.
        assert!((shown - 0.5 * 0.6 * flashes[flashes.len() - 1]).abs() < 0.01);
    }
    assert!(flashes[0] == 0.0 && flashes.iter().any(|flash| *flash > 0.5));
}

#[test]
fn a_broken_file_keeps_the_last_moods_and_says_where() {
    let mut stage = moody(ANY, "plain");
    stage.set("mood_blend", "0");
    stage.draw();
    let mut rewrite = |text: &str| {
        let path = stage.write("moods.xml", text);
        let result = stage.renderer.reload(&[path]).map_err(|error| error.to_string());
        let warnings: Vec<_> = stage.renderer.take_diagnostics().into_iter().map(|problem| problem.id).collect();
        (result, warnings, at(&stage.draw(), 0.5, 0.1))
    };
    let (result, warnings, sky) = rewrite(
        r#"<Moods><Mood name="plain"><Sky zenith="1 0 0" horizon="1 0 0" glow="1,5" /><Snow /></Mood></Moods>"#,
    );
    assert!(result.is_ok() && warnings == ["bad-number", "unknown-element"] && sky[0] > 250 && sky[2] == 0);
    for (text, words) in
        [(r#"<Moods version="2" />"#, "version"), ("<Moods>\n<Mood name='a' from='strom' /></Moods>", "moods.xml:2:16")]
    {
        let (result, _, kept) = rewrite(text);
        assert!(result.as_ref().is_err_and(|message| message.contains(words)) && kept == sky, "{result:?}");
    }
    stage.set("mood", "sunny");
    assert_eq!(problems(&mut stage), ["unknown-mood"]);
}
