//! The same layers from every source, in every pipeline and on every device.

use stagelight::assets::MATERIAL_LAYERS;
use stagelight::extend::{Feature, Hook, Registry};
use stagelight::{Backend, Image, TextureData, Tier, shapes};

use super::*;

fn layered() -> Material {
    let coated = paint([0.3, 0.1, 0.1]).roughness(0.4).ior(1.8).specular(0.8, [1.0, 1.0, 0.5]).clearcoat(1.0, 0.2);
    coated
        .sheen([0.0, 0.2, 0.4], 0.6)
        .anisotropy(0.5, 1.0)
        .iridescence(0.7, 1.4, 350.0)
        .diffuse_transmission(0.2, Vec3::Y)
}

fn balls(device: (Backend, Tier), pipeline: &str) -> Image {
    let mut stage = Stage::front_on(device);
    stage.pipeline(pipeline);
    stage.set("ambient", "0.3");
    stage.set("shadows", "off");
    stage.sun(Vec3::ONE);
    stage.card(unlit(GREEN), 0.6, [1.0, 0.0, -2.0]);
    let glass = paint([1.0, 0.8, 0.8]).roughness(0.2).transmission(1.0).volume(0.5, [0.5; 3], 1.0).dispersion(1.0);
    for (material, x) in [(layered(), -1.0), (glass, 1.0)] {
        stage.place(shapes::sphere(0.9, 32), material, Transform::from_xyz(x, 0.0, 0.0));
    }
    stage.draw()
}

#[test]
fn the_stock_pipelines_and_every_device_draw_the_layers_alike() {
    let expected = balls(DEVICES[0], "forward");
    let pipelines = ["deferred", "moba", "mobile"].map(|pipeline| (DEVICES[0], pipeline));
    for (device, pipeline) in pipelines.into_iter().chain([(DEVICES[1], "forward"), (DEVICES[2], "deferred")]) {
        let share = differing(&balls(device, pipeline), &expected, 6);
        assert!(share < 0.02, "{pipeline} on {device:?}: {share}");
    }
}

#[test]
fn a_coat_takes_its_light_from_the_ambient_hooks_even_where_the_rest_is_lit_at_the_vertices() {
    struct Overhead;
    impl Feature for Overhead {
        fn register(&mut self, registry: &mut Registry<'_>) {
            registry.hook(Hook::Ambient, 20, "true", "package::overhead::light");
        }
    }
    let shader = "import stagelight::types::{Ambient, Fragment, Surface};
        fn light(f: Fragment, s: Surface, a: Ambient) -> Ambient {
            return Ambient(vec3f(0.0), select(vec3f(10.0, 0.0, 0.0), vec3f(0.0, 10.0, 0.0), s.roughness < 0.1));
        }";
    for pipeline in ["forward", "deferred", "mobile"] {
        let mut stage = under_sky(0.0);
        stage.write("overhead.wesl", shader);
        stage.renderer.add_feature(Overhead);
        stage.pipeline(pipeline);
        let coated = paint([0.05; 3]).metallic(1.0).roughness(0.2).clearcoat(1.0, 0.0).flag("LITE");
        assert_near(stage.shows(coated), encoded([0.5 * 0.96, 0.4, 0.0]), 3);
    }
}

#[test]
fn a_material_files_sampler_has_a_transform() {
    let mut stage = under_sky(0.0);
    stage.write("map.hdr", b"#?RADIANCE\n\n-Y 1 +X 2\n\x80\x00\x00\x81\x00\x00\x80\x81");
    let file = r#"<Material><Shader source="shaders/pbr.wesl" /><ShaderFlag name="UNLIT" />
        <Sampler name="base_color_map" map="map.hdr" filter="nearest" rotation="90" scaleV="0.5" offsetU="0.25" /></Material>"#;
    stage.write("turned.material.xml", file);
    let loaded = stage.renderer.load_material("turned.material.xml").unwrap();
    let loaded = stage.scene().material(loaded).unwrap().clone();
    stage.tile(loaded, Vec3::Z);
    // The image's u is 0.25 plus half of the mesh's v.
    let picture = stage.draw();
    assert_eq!([at(&picture, 0.5, 0.35), at(&picture, 0.5, 0.65)], [RED, BLUE]);
}

#[test]
fn a_material_file_a_later_value_and_a_surface_function_switch_a_layer_on() {
    let mut stage = under_sky(1.0);
    stage.pipeline("deferred");
    let coated = encoded([0.04 + 0.96 * 0.04; 3]);
    let file = r#"<Material><Shader source="shaders/pbr.wesl" /><Uniform name="base_color" d="1" />
        <Uniform name="metallic" a="0" /><Uniform name="roughness" a="0" /><Uniform name="clearcoat" a="1" /></Material>"#;
    stage.write("coat.material.xml", file);
    let loaded = stage.renderer.load_material("coat.material.xml").unwrap();
    let loaded = stage.scene().material(loaded).unwrap().clone();
    assert_near(stage.shows(loaded), coated, 1);

    let shader = "import stagelight::types::{Fragment, Surface};
        fn surface(f: Fragment) -> Surface {
            var s = Surface(vec3f(0.0), 1.0, f.normal, 0.0, 0.0, 1.0, vec3f(0.0));
            s.clearcoat = 1.0;
            return s;
        }";
    stage.write("coat.wesl", shader);
    assert_near(stage.shows(Material::with_shader("coat.wesl").flag("CLEARCOAT")), coated, 1);

    stage.tile(black().named("later"), Vec3::Z);
    assert_near(at(&stage.draw(), 0.5, 0.5), encoded([0.04; 3]), 1);
    let later = stage.scene().find_material("later").unwrap();
    stage.scene().set_uniform(later, "clearcoat", 1.0).unwrap();
    assert_near(at(&stage.draw(), 0.5, 0.5), coated, 1);
}

#[test]
fn the_shaders_defaults_are_those_of_the_table() {
    let mut stage = under_sky(0.3);
    stage.sun(tilted(25.0));
    let bare =
        ["clearcoat", "sheen_color", "anisotropy", "iridescence", "transmission", "thickness", "diffuse_transmission"];
    let bare = bare.into_iter().fold(paint([0.3; 3]).roughness(0.4), |material, name| material.uniform(name, [0.4; 3]));
    let mut whole = bare.clone();
    for input in MATERIAL_LAYERS.iter().flat_map(|layer| layer.inputs) {
        if let Some(default) = input.kind.default_value().filter(|_| bare.uniform_value(input.name).is_none()) {
            whole = whole.uniform(input.name, default);
        }
    }
    let bare = MATERIAL_LAYERS.iter().fold(bare, |material, layer| material.flag(layer.flag));
    assert_eq!(stage.shows(bare), stage.shows(whole));
}

#[test]
fn with_too_few_texture_slots_the_least_maps_give_way_with_one_warning() {
    let mut stage = Stage::front_on(DEVICES[2]);
    stage.set("ambient", "0.5");
    stage.sun(Vec3::ONE);
    let plain = layered().transmission(0.2).volume(0.1, Vec3::ONE, 1.0);
    let expected = stage.shows(plain.clone());
    let [white, flat, along] = [[255; 4], [128, 128, 255, 255], [255, 128, 255, 255]]
        .map(|texel| stage.scene().add_texture(TextureData::rgba8(1, 1, texel.into())).unwrap());
    let inputs =
        MATERIAL_LAYERS.iter().flat_map(|layer| layer.inputs).filter(|input| input.kind.default_value().is_none());
    let core = ["base_color_map", "metallic_roughness_map", "normal_map", "occlusion_map", "emissive_map"];
    let mapped = inputs.map(|input| input.name).chain(core).fold(plain, |material, name| match name {
        "normal_map" | "clearcoat_normal_map" => material.texture(name, flat),
        "anisotropy_map" => material.texture(name, along),
        _ => material.texture(name, white),
    });
    stage.tile(mapped, Vec3::Z);
    let picture = stage.renderer.snapshot(stage.camera, stage.size).unwrap();
    assert_near(at(&picture, 0.5, 0.5), expected, 3);
    let problems: Vec<_> = stage.renderer.take_diagnostics().into_iter().collect();
    assert!(problems.len() == 1 && problems[0].message.contains("sheen_roughness_map"), "{problems:?}");
    assert!(!problems[0].message.contains("base_color_map"));
    stage.draw();
}
