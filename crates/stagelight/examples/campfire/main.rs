//! Particles from a file and from code, indicators and a HUD: `cargo run --example campfire` writes campfire.png.

use stagelight::features::overlay::*;
use stagelight::features::particles::{Effect, Emitter, Facing, Particles, Play, Shape, Sprite};
use stagelight::glam::{Vec2, Vec3};
use stagelight::{Camera, Light, Material, NodeId, Renderer, TextureData, Transform, shapes};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

const CAMPER: Vec3 = Vec3::new(-2.4, 0.7, 0.3);

fn main() -> Result {
    let mut renderer = stagelight::headless()?;
    renderer.set("background", "0d1220")?;
    renderer.set("ambient", "0.08")?;
    let scene = renderer.scene_mut();
    let (ground, post) = (shapes::cylinder(6.0, 0.02, 64), shapes::cylinder(0.3, 1.4, 24));
    let (ground, post) = (scene.add_mesh(ground)?, scene.add_mesh(post)?);
    let clay = scene.add_material(Material::pbr().base_color([0.3, 0.28, 0.25, 1.0]))?;
    scene.spawn(ground, clay, Transform::IDENTITY)?;
    let camper = scene.spawn(post, clay, Transform::from_translation(CAMPER))?;
    scene.spawn_light(Light::point(7.0).color([1.0, 0.5, 0.2]), Transform::from_xyz(0.0, 0.9, 0.0))?;
    let eye = Transform::from_xyz(0.0, 2.6, 5.2).looking_at(Vec3::Y * 1.1, Vec3::Y);
    let camera = scene.spawn_camera(Camera::default(), eye)?;

    add_particles(&mut renderer, camper)?;
    add_indicators(&mut renderer, camper)?;
    paint_hud(&mut renderer)?;
    renderer.scene_mut().advance(2.0);
    let picture = renderer.snapshot(camera, [1280, 720])?;
    eprint!("{}", renderer.take_diagnostics());
    Ok(picture.save_png("campfire.png")?)
}

fn add_particles(renderer: &mut Renderer, camper: NodeId) -> Result {
    let fire = Particles::load(renderer, concat!(env!("CARGO_MANIFEST_DIR"), "/examples/campfire/fire.effect.xml"))?;
    let (particles, scene) = renderer.feature_and_scene::<Particles>()?;
    particles.play(scene, fire, Play::at(Vec3::ZERO))?;

    let fading = Emitter::default().life(1.4).alpha_over_life([(0.0, 0.0), (0.1, 1.0), (1.0, 0.0)]);
    let glints = fading.clone().rate(40.0).shape(Shape::Ring(0.6)).speed(0.6..=1.4).swirl(160.0).sprite(Sprite::Star);
    let rings = fading.rate(1.5).sprite(Sprite::Ring).facing(Facing::Ground).size_over_life([(0.0, 0.8), (1.0, 2.4)]);
    let healing = particles.add_effect(Effect::new([glints.size(0.12..=0.3).intensity(3.0), rings]))?;
    particles.play(scene, healing, Play::on(camper).position(Vec3::Y * -0.67).tint([0.2, 1.0, 0.4, 1.0]))?;

    let wake = Emitter::default().per_metre(12.0).life(0.7).facing(Facing::Ribbon).size(0.35).turbulence(0.03);
    let head = Emitter::default().burst(0.0, 1).life(3.0).follow(true).sprite(Sprite::Star).intensity(4.0);
    let bolt =
        particles.add_effect(Effect::new([wake.size_over_life([(0.0, 1.0), (1.0, 0.0)]).intensity(2.0), head]))?;
    particles.play(scene, bolt, Play::at([9.0, 4.5, -2.0]).velocity([-3.3, -1.3, 1.0]).tint([0.2, 0.5, 1.0, 1.0]))?;
    Ok(())
}

fn add_indicators(renderer: &mut Renderer, camper: NodeId) -> Result {
    let indicators = renderer.feature_mut::<Indicators>()?;
    let bar = HealthBar::over(camper, 1.1, 1400.0).ticks(100.0).name("Camper").level(7);
    let bar = indicators.add_bar(bar.resource(0.6, Color::rgb(0x3c8cf0)))?;
    indicators.set_health(bar, 1130.0, 1.7)?;
    indicators.float(FloatingText::new(-270, CAMPER + Vec3::Y * 1.5).color(Color::rgb(0xff6a50)).size(32.0), 1.7)?;
    Ok(indicators.flash(Color::rgba(0xe0101080), 0.6, 1.7)?)
}

fn paint_hud(renderer: &mut Renderer) -> Result {
    let texels = (0..64 * 64).flat_map(|index| {
        let swirl = (Vec2::new((index % 64) as f32, (index / 64) as f32).distance(Vec2::splat(24.0)) / 4.0).sin();
        Color::rgb(0x3c7850).mix(Color::rgb(0x90b070), swirl * 0.5 + 0.5).0
    });
    let art = renderer.scene_mut().add_texture(TextureData::rgba8(64, 64, texels.collect()))?;
    let overlay = renderer.feature_mut::<Overlay>()?;
    overlay.set_scale(Scale::Height(720.0));
    let mut painter = overlay.paint();
    let gold = Color::rgb(0xc8a860);
    let panel = Style::gradient(Color::rgba(0x1c2838f0), Color::rgba(0x0c121cf0)).rounded(10.0).border(1.5, gold);
    painter.text([24.0, 18.0], "Campfire", &TextStyle::new(34.0, gold).font(Font::BOLD));
    painter.text([24.0, 62.0], "Feu de camp · Костёр · Φωτιά · نار المخيم · מדורה", &TextStyle::default());

    let mut bottom = painter.anchored(Anchor::BOTTOM);
    bottom.rect(Rect::new(-144.0, -96.0, 288.0, 80.0), panel);
    for (slot, (key, seconds)) in [('Q', 0.0), ('W', 2.4), ('E', 0.0), ('R', 6.5)].into_iter().enumerate() {
        let icon = Rect::new(-132.0 + 68.0 * slot as f32, -86.0, 60.0, 60.0);
        let label = TextStyle::new(13.0, gold).font(Font::BOLD).outline(1.5, Color::BLACK);
        bottom.image(icon, Picture::new(art).rounded(6.0).saturation(if seconds > 0.0 { 0.3 } else { 1.0 }));
        bottom.sweep(icon, seconds / 8.0, Style::fill(Color::rgba(0x041030d8)).rounded(6.0));
        bottom.text(icon.at([0.08, 0.7]), key, &label);
        if seconds > 0.0 {
            bottom.text(icon.center(), seconds, &TextStyle::new(22.0, Color::WHITE).align(Anchor::CENTER));
        }
    }

    let mut corner = painter.anchored(Anchor::BOTTOM_RIGHT);
    let map = Minimap::new(Rect::new(-184.0, -184.0, 160.0, 160.0), Rect::new(-12.0, -12.0, 24.0, 24.0), art);
    corner.rect(map.rect.inset(-8.0), panel);
    corner.minimap(&map, |icons| {
        for (place, color) in [(Vec3::ZERO, 0xff9030), (CAMPER, 0x50a0ff)] {
            icons.circle(map.to_map(place), 6.0, Style::fill(Color::rgb(color)).border(1.0, Color::BLACK));
        }
    });
    Ok(())
}
