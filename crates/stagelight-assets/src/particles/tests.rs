use glam::{Vec3, Vec4};

use super::*;
use crate::{Content, Diagnostics};

fn read(text: impl Into<Vec<u8>>) -> (Result<Effect, Diagnostics>, Diagnostics) {
    let (mut content, mut warnings) = (Content::default(), Diagnostics::default());
    content.add_built_in("a.effect.xml", text.into());
    (Effect::read(&content, "a.effect.xml", &mut warnings), warnings)
}

const WHOLE: &str = r##"<Effect version="1" prewarm="2">
  <Emitter name="all" rate="5" perMetre="2" delay="0.5" duration="3" life="1 2" follow="true">
    <Burst time="0.25" count="7" every="1" />
    <Birth shape="Ring" radius="2" offset="0, 1, 0" direction="1 0 0" spread="30" speed="3" outward="-1 1" inherit="1" />
    <Forces acceleration="0 -9 0" drag="2" turbulence="0.1" frequency="3" swirl="90" pull="4" />
    <Quad facing="trail" length="0.5" segments="4" size="0.1 0.2" aspect="2" angle="0 360" spin="45" />
    <Look sprite="star" blend="shock" distortion="0.3" color="#FF000000" color2="1 2 3" intensity="4" glow="1"
          softness="0.5" fog="false" lit="true" outdoors="true" />
    <Flipbook columns="4" rows="2" frames="7" fps="12" randomStart="true" />
    <Key at="0" size="0" color="1 1 0" />
    <Key at="1" size="2" alpha="0" />
  </Emitter>
</Effect>"##;

#[test]
fn a_file_gives_what_the_builder_does_however_it_was_saved() {
    let births = Emitter::default().rate(5.0).per_metre(2.0).delay(0.5).duration(3.0).life(1.0..=2.0).follow(true);
    let launch = births.repeating_burst(0.25, 7, 1.0).shape(Shape::Ring(2.0)).offset(Vec3::Y).direction(Vec3::X);
    let forces = launch.spread(30.0).speed(3.0).outward(-1.0..=1.0).inherit(1.0).acceleration(Vec3::Y * -9.0);
    let quad = forces.drag(2.0).turbulence(0.1).frequency(3.0).swirl(90.0).pull(4.0).size(0.1..=0.2).aspect(2.0);
    let look = quad.facing(Facing::Trail { seconds: 0.5, segments: 4 }).angle(0.0..=360.0).spin(45.0);
    let color = look.sprite(Sprite::Star).blend(Blend::Shock(0.3)).color(Vec4::X).color2(Vec4::new(1.0, 2.0, 3.0, 1.0));
    let built = (color.intensity(4.0).glow(1.0).softness(0.5).fog(false).lit(true).outdoors(true))
        .flipbook(Flipbook::new(4, 2).frames(7).fps(12.0).random_start())
        .size_over_life([(0.0, 0.0), (1.0, 2.0)])
        .color_over_life([(0.0, Vec3::new(1.0, 1.0, 0.0))])
        .alpha_over_life([(1.0, 0.0)]);
    for text in [WHOLE.to_owned(), format!("\u{feff}{}", WHOLE.replace('\n', "\r\n"))] {
        let (effect, warnings) = read(text);
        assert!(warnings.is_empty(), "{warnings}");
        let effect = effect.unwrap();
        assert_eq!((effect.prewarm, &effect.emitters[..]), (2.0, std::slice::from_ref(&built)));
    }
}

#[test]
fn a_bad_value_is_an_error_at_its_attribute() {
    for (part, id, column) in [
        (r#"<Quad size="-1" />"#, "bad-effect", 7),
        (r#"<Quad size="0,5" />"#, "bad-effect", 7),
        (r#"<Forces acceleration="0 NaN 0" />"#, "bad-effect", 9),
        (r##"<Look color="#12" />"##, "bad-effect", 7),
        (r#"<Look texture="none.png" />"#, "missing-file", 7),
        (r#"<Flipbook frames="2" />"#, "bad-effect", 11),
        (r#"<Burst every="0" count="1" />"#, "bad-effect", 8),
        (r#"<Key at="1" size="1" /><Key at="0" size="1" />"#, "bad-effect", 29),
    ] {
        let errors = read(format!("<Effect><Emitter rate=\"1\">\n{part}</Emitter></Effect>")).0.unwrap_err();
        let place = errors[0].place.as_ref().unwrap().to_string();
        assert!(errors[0].id == id && place.ends_with(&format!("a.effect.xml:2:{column}")), "{part}: {errors}");
    }
}

#[test]
fn a_damaged_effect_is_valid_or_has_an_error_with_a_place() {
    let (mut random, mut accepted) = (fastrand::Rng::with_seed(6), 0);
    for _ in 0..2000 {
        match read(crate::xml::testing::mutated(WHOLE.as_bytes(), &mut random)).0 {
            Ok(effect) => accepted += effect.validate().map(|()| 1).unwrap(),
            Err(errors) => assert!(errors.has_errors() && errors.iter().all(|error| error.place.is_some()), "{errors}"),
        }
    }
    assert!((100..1900).contains(&accepted), "{accepted}");
}

#[test]
fn slips_are_warnings_and_excess_is_refused() {
    let (effect, warnings) = read(r#"<Effect><Emitter rat="1"><Look blend="add" /><Lok /></Emitter></Effect>"#);
    assert!(effect.is_ok());
    for id in ["unknown-attribute", "unknown-keyword", "unknown-element", "idle-emitter"] {
        assert!(warnings.has(id), "{id}");
    }
    assert!(read(r#"<Effect version="2" />"#).0.unwrap_err().has("unsupported-version"));
    let many = r#"<Emitter rate="1" />"#.repeat(1000);
    assert!(read(format!("<Effect>{many}</Effect>")).0.unwrap_err().has("bad-effect"));
    assert_eq!(Effect::new([Emitter::default().life(f32::NAN)]).validate().unwrap_err().id, "bad-effect");
}
