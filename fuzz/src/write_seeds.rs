//! Writes each target's starting corpus, after checking that the target accepts it.

use std::path::Path;

use stagelight_features::probes::{Bake, ProbeGrid};
use stagelight_fuzz::{self as fuzz, horde3d, samples};
use stagelight_scene::{Aabb, Scene};

const EFFECT: &str = r##"<Effect version="1" prewarm="1">
  <Emitter rate="5" life="1 2">
    <Burst count="7" every="1" />
    <Birth shape="box" sides="1 2 3" spread="30" speed="3" />
    <Forces acceleration="0 -9 0" drag="2" />
    <Quad facing="trail" segments="4" />
    <Look texture="a.tga" blend="alpha" color="#ff8000" />
    <Flipbook columns="2" fps="12" />
    <Key at="1" size="2" color="1 1 0" alpha="0" />
  </Emitter>
</Effect>"##;

fn write(target: &str, accepts: fn(&[u8]) -> bool, seeds: impl IntoIterator<Item = Vec<u8>>) {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("corpus").join(target);
    std::fs::create_dir_all(&folder).unwrap();
    for (index, seed) in seeds.into_iter().enumerate() {
        assert!(accepts(&seed), "{target} refuses its seed {index}");
        std::fs::write(folder.join(format!("seed-{index}")), seed).unwrap();
    }
}

fn main() {
    write("gltf", fuzz::gltf, samples::models::all());
    write("texture", fuzz::texture, samples::textures::all());
    write("pipeline", fuzz::pipeline, horde3d::file("a.pipeline.xml"));
    write("material", fuzz::material, horde3d::file("a.material.xml"));
    write("scene", fuzz::scene, horde3d::file("a.scene.xml"));
    write("geometry", fuzz::geometry, horde3d::file("a.geo"));
    write("animation", fuzz::animation, horde3d::file("a.anim"));
    write("effect", fuzz::effect, [EFFECT.into()]);
    write("particles", fuzz::particles, horde3d::file("a.particle.xml"));
    let bake = Bake::default().spacing(1.0).bounds(Aabb::new(glam::Vec3::ZERO, glam::Vec3::ONE));
    write("probes", fuzz::probes, [ProbeGrid::bake(&mut Scene::default(), &bake).unwrap().to_bytes()]);
}
