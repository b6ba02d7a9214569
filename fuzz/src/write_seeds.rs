//! Writes each target's starting corpus, after checking that the target accepts it.

use std::path::Path;

use stagelight_fuzz::{self as fuzz, horde3d, samples};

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
    write("particles", fuzz::particles, horde3d::file("a.particle.xml"));
}
