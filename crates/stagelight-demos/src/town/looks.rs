//! The town's materials, and the textures that are painted for them.

use stagelight::features::character_shadows::RECEIVER;
use stagelight::features::dissolve::DISSOLVE;
use stagelight::features::lite::LITE;
use stagelight::features::{ambience, characters, reflections};
use stagelight::glam::{Vec2, Vec3, Vec4, vec2, vec4};
use stagelight::{
    AlphaMode, Error, Filter, Material, MaterialId, Renderer, Sampler, Scene, TextureData, TextureId, TextureSlot,
};

use super::cast::WITCH_LIGHT;
use super::land::GROUND_TILE;
use super::parts::Stuff;
use super::timber::PLANKS;
use crate::kit::{Noise, Painting, ease};

/// Metres that one tile of the ground's detail covers.
const DETAIL_TILE: f32 = 2.25;

pub(super) struct Looks {
    /// By [`Stuff`].
    pub scenery: [MaterialId; Stuff::ALL.len()],
    /// The same, with the probes' light and with decals.
    pub indoors: [MaterialId; Stuff::ALL.len()],
    pub burning: MaterialId,
    pub ground: MaterialId,
    pub sand: TextureId,
    /// What is too small or too low to show in a puddle.
    pub litter: MaterialId,
    /// The same, beyond the reach of the figures' shadows.
    pub remote: MaterialId,
    pub puddle: MaterialId,
    pub spout: MaterialId,
    pub banner: MaterialId,
    /// The soft dark patch under a figure.
    pub contact: MaterialId,
    /// Cloth, metal and light.
    pub hero: [MaterialId; 3],
    pub ghoul: [MaterialId; 3],
}

impl Looks {
    pub fn new(renderer: &mut Renderer, noise: Noise) -> Result<Self, Error> {
        renderer.edit_content(|content| {
            content.add_built_in("town/timber.wesl", include_bytes!("timber.wesl").as_slice());
            content.add_built_in("town/water.wesl", include_bytes!("water.wesl").as_slice());
            content.add_built_in("town/halo.wesl", include_bytes!("halo.wesl").as_slice());
        });
        let scene = renderer.scene_mut();
        let (dirt, wrinkles) = (dirt(noise), wrinkles(noise));
        let planks = slot(scene, planks(noise))?;
        let patches = slot(scene, patches(noise))?;
        let detail = slot(scene, dirt.data_map("dirt", |(tone, _)| (tone * 0.5).extend(1.0)))?;
        let bumps = slot(scene, dirt.normal_map("dirt's bumps", DETAIL_TILE, |(_, height)| height))?;
        let weave = slot(scene, wrinkles.color_map("cloth", |height| Vec3::splat(0.86 + height * 0.22).extend(1.0)))?;
        let creases = slot(scene, wrinkles.normal_map("cloth's creases", 0.6, |height| height * 0.012))?;

        // Scenery has its shade baked into its vertices, which costs a frame nothing.
        let scenery = |material: Material| material.flag("NO_PROBES").flag("NO_DECALS");
        let timber = scenery(Material::with_shader("town/timber.wesl").texture("planks", planks)).flag(LITE);
        let matte = scenery(Material::pbr().roughness(0.9)).flag(LITE);
        let sand =
            scenery(Material::pbr().roughness(0.95).texture("base_color_map", patches.clone())).class("Unreflected");
        let ground = sand.flag(LITE).flag(RECEIVER);
        let ground = ground.texture("detail_map", detail).texture("detail_normal_map", bumps);
        let water = scenery(Material::with_shader("town/water.wesl")).alpha(AlphaMode::Blend);
        let cloth = characters::near(
            Material::pbr().roughness(0.75).texture("base_color_map", weave).texture("normal_map", creases),
        );
        let figure = [
            cloth.uniform("rim", Vec3::splat(0.4)).flag(LITE),
            characters::near(Material::pbr().metallic(0.75).roughness(0.36))
                .uniform("rim", Vec3::splat(0.3))
                .flag(LITE),
            Material::unlit(Vec4::ONE),
        ]
        .map(|material| material.flag("NO_DECALS"));
        // From the boots up.
        let fading = |material: Material| {
            let swept = material
                .flag(DISSOLVE)
                .uniform("dissolve_sweep", [0.0, 0.5, 0.0, 0.0])
                .uniform("dissolve_sweep_share", 0.6);
            swept
                .uniform("dissolve_color", WITCH_LIGHT * 1.3)
                .uniform("dissolve_scale", 9.0)
                .uniform("dissolve_edge", 0.085)
                .uniform("dissolve_embers", [70.0, 0.035])
        };
        // From the top corner by the street.
        let burning = timber
            .clone()
            .flag(DISSOLVE)
            .uniform("dissolve_sweep", [-0.07, -0.15, 0.0, 0.92])
            .uniform("dissolve_sweep_share", 0.55);

        let stuffs = [
            ("timber", timber),
            ("matte", matte.clone()),
            ("metal", scenery(Material::pbr().metallic(0.6).roughness(0.42)).flag(LITE)),
            ("glass", scenery(Material::pbr().metallic(0.35).roughness(0.15))),
            ("lamp", Material::unlit(Vec4::ONE)),
            ("halo", Material::with_shader("town/halo.wesl").alpha(AlphaMode::Blend).double_sided()),
        ];
        let mut add = |name: &str, material: Material| scene.add_material(material.named(name));
        let mut add_all = |left_out: &[&str]| {
            let [a, b, c, d, e, f] = stuffs.clone().map(|(name, mut material)| {
                material.flags.retain(|flag| !left_out.contains(&&**flag));
                add(name, material)
            });
            Ok::<_, Error>([a?, b?, c?, d?, e?, f?])
        };
        Ok(Self {
            scenery: add_all(&[])?,
            indoors: add_all(&["NO_PROBES", "NO_DECALS"])?,
            burning: add(
                "burning",
                burning
                    .uniform("dissolve_color", [2.6, 0.7, 0.02])
                    .uniform("dissolve_scale", 1.1)
                    .uniform("dissolve_edge", 0.04)
                    .uniform("dissolve_embers", [60.0, 0.11])
                    .double_sided(),
            )?,
            ground: add(
                "ground",
                ground.uniform("detail_tiling", GROUND_TILE / DETAIL_TILE).uniform("detail_fade", [12.0, 30.0]),
            )?,
            sand: patches.texture,
            litter: add("litter", matte.clone().flag(RECEIVER).class("Unreflected"))?,
            remote: add("remote", matte.class("Unreflected"))?,
            puddle: add("puddle", water.clone().flag(reflections::MIRROR).flag(RECEIVER))?,
            spout: add("spout", water.flag("FALLING").double_sided())?,
            banner: add(
                "banner",
                // Cloth hangs under 2 m, so it is free by 0.6 m, and a gust can take it 2.35 times as far.
                Material::pbr()
                    .flag(ambience::SWAYS)
                    .uniform("sway_freedom", [0.0, -0.3, 0.0, 0.0])
                    .max_displacement(1.4)
                    .double_sided(),
            )?,
            contact: add(
                "contact",
                Material::unlit([0.02, 0.01, 0.02, 1.0]).alpha(AlphaMode::Blend).class("Unreflected"),
            )?,
            hero: [
                add("hero's cloth", figure[0].clone())?,
                add("hero's metal", figure[1].clone())?,
                add("hero's light", figure[2].clone())?,
            ],
            ghoul: {
                let [cloth, metal, light] = figure.map(fading);
                [add("ghoul's cloth", cloth)?, add("ghoul's metal", metal)?, add("ghoul's light", light)?]
            },
        })
    }
}

/// It reads one mip, which halves what a small GPU fetches.
fn slot(scene: &mut Scene, texture: TextureData) -> Result<TextureSlot<TextureId>, Error> {
    let (mut slot, mut sampler) = (TextureSlot::new(scene.add_texture(texture)?), Sampler::default());
    sampler.mips = Some(Filter::Nearest);
    slot.sampler = Some(sampler);
    Ok(slot)
}

/// Red is half the brightness, and green is how much paint it takes to cover a place.
fn planks(noise: Noise) -> TextureData {
    let painting = Painting::new(512, 512, |uv| {
        let (plank, across) = ((uv.y * PLANKS as f32) as u32, (uv.y * PLANKS as f32).fract());
        let noise = noise.layer(plank * 16);
        let knot = vec2(noise.hash(1, 2) * 0.6 + 0.2, noise.hash(3, 4) * 0.4 + 0.3);
        let from_knot = (vec2(uv.x, across) - knot) * vec2(16.0, 4.0);
        let swirl = (-from_knot.length_squared() * 0.5).exp();
        let flow = across + noise.tiled(4, 64).at(vec2(uv.x * 4.0, across * 2.0)) * 0.09 - swirl * from_knot.y * 0.2;
        let grain = noise.layer(5).tiled(3, 64).fractal(vec2(uv.x * 3.0, flow * 9.0), 3);
        let crack = ease(0.55, 0.72, noise.layer(9).tiled(5, 64).at(vec2(uv.x * 5.0, flow * 17.0)));
        let edge = across.min(1.0 - across) + 0.02 * noise.layer(3).tiled(14, 64).at(vec2(uv.x * 14.0, across));
        let nail = ease(
            1.3,
            0.7,
            (vec2((uv.x * 2.0).fract() - 0.1, (across - 0.5).abs() - 0.22) * vec2(110.0, 21.0)).length(),
        );
        let tone = (1.0 + grain * 0.3 + 0.22 * ease(0.22, 0.08, across))
            * (1.0 - 0.32 * crack)
            * (1.0 - 0.4 * ease(0.55, 0.2, from_knot.length()));
        let tone = tone * (0.3 + 0.7 * ease(0.02, 0.075, edge)) * (1.0 - 0.6 * nail);
        let wear = 0.42
            + noise.layer(12).tiled(7, 64).fractal(vec2(uv.x * 7.0, flow * 2.5), 4) * 0.55
            + 0.22 * ease(0.2, 0.0, edge)
            + grain * 0.15;
        vec4(tone * 0.5, wear, 0.0, 1.0)
    });
    painting.data_map("planks", |texel| texel)
}

/// Broad stains on the sand, streaked along the street.
fn patches(noise: Noise) -> TextureData {
    let painting = Painting::new(256, 256, |uv| {
        let stain = noise.layer(20).tiled(7, 5).fractal(uv * vec2(7.0, 5.0), 4);
        let streak = noise.layer(26).tiled(40, 3).fractal(uv * vec2(40.0, 3.0), 2);
        Vec3::splat(0.92 + streak * 0.07).lerp(Vec3::new(0.74, 0.68, 0.64), ease(0.0, 0.22, stain) * 0.7)
    });
    painting.color_map("sand", |color| color.extend(1.0))
}

/// A factor on the colour and a height in metres: cracked crust, drifted over and strewn with pebbles.
fn dirt(noise: Noise) -> Painting<(Vec3, f32)> {
    Painting::new(512, 512, |uv| {
        let field = |layer: u32, cells: i32, octaves: u32| {
            noise.layer(layer).tiled(cells, cells).fractal(uv * cells as f32, octaves)
        };
        let crust = ease(-0.05, 0.25, field(30, 3, 2));
        let plate =
            noise.layer(34).tiled(10, 10).cell(uv * 10.0 + Vec2::new(field(35, 24, 1), field(36, 24, 1)) * 0.09, 0.9);
        let crack = ease(0.05, 0.012, plate.edge) * crust;
        let site = noise.layer(37).tiled(26, 26).cell(uv * 26.0, 0.8);
        let size = (site.id - 0.8).max(0.0) * 1.6;
        let pebble = (size * size - site.centre.distance_squared(uv * 26.0)).max(0.0).sqrt();
        let (grit, lumps) = (field(38, 96, 2), field(41, 12, 3));
        let tone = (1.0 + grit * 0.07 + lumps * 0.08 + crust * (plate.id - 0.4) * 0.14) * (1.0 - crack * 0.42);
        let color = Vec3::splat(tone)
            .lerp(Vec3::new(0.8, 0.84, 0.95) * (0.7 + (site.id * 40.0).fract() * 0.6), ease(0.0, 0.06, pebble));
        (
            color,
            lumps * 0.014 * (1.0 - crust * 0.7) + grit * 0.0007 - ease(0.09, 0.0, plate.edge) * crust * 0.004
                + pebble * 0.055,
        )
    })
}

/// From -1 to 1: folds that run down, under a coarse weave.
fn wrinkles(noise: Noise) -> Painting<f32> {
    Painting::new(256, 256, |uv| {
        let folds = 0.5 - noise.layer(50).tiled(9, 3).fractal(uv * vec2(9.0, 3.0), 2).abs() * 1.6;
        folds * 0.7 + noise.layer(53).tiled(96, 96).at(uv * 96.0) * 0.08
    })
}
