//! Compiling ahead.

use stagelight::glam::Vec3;
use stagelight::{AlphaMode, Backend, LodLevel, Tier, Transform, View, shapes};

use crate::stage::*;

#[test]
fn after_warming_up_nothing_compiles_when_objects_levels_and_passes_come_into_sight() {
    for device in [(Backend::Vulkan, Tier::Auto), (Backend::Gl, Tier::Low)] {
        let mut stage = Stage::front_on(device);
        let canvas = stage.renderer.canvas(stage.size).unwrap();
        let view = View::new(stage.camera, &canvas);
        stage.sun(Vec3::Z);
        let behind = Transform::from_xyz(0.0, 0.0, 50.0);
        let nodes = [grey(), grey().alpha(AlphaMode::Blend), grey().alpha(AlphaMode::Mask(0.5))]
            .map(|material| stage.place(shapes::cube(Vec3::ONE), material, behind));
        let scene = stage.scene();
        let far = LodLevel::new(scene.add_mesh(quad(5.0)).unwrap(), scene.add_material(unlit(GREEN)).unwrap(), 0.9);
        let object = scene.objects(nodes[0]).unwrap().next().unwrap();
        scene.set_lod_levels(object, &[far]).unwrap();

        let steps: Vec<_> = std::iter::repeat_with(|| stage.renderer.warm_up(&view).unwrap())
            .scan(false, |ready, step| (!std::mem::replace(ready, step.is_ready)).then_some(step))
            .inspect(|_| std::thread::sleep(std::time::Duration::from_millis(5)))
            .collect();
        let last = steps.last().unwrap();
        assert!(last.progress == 1.0 && last.pipelines.iter().any(|name| name.starts_with("Transparent/")), "{last:?}");
        for z in [50.0, 0.0, -150.0] {
            nodes.iter().for_each(|node| stage.scene().set_translation(*node, Vec3::Z * z).unwrap());
            assert_eq!(stage.renderer.render(&[view]).unwrap().pipeline_compiles, 0, "at {z} on {device:?}");
        }
        assert_eq!(at(&stage.renderer.read(&canvas).unwrap(), 0.55, 0.5), GREEN);
        assert_eq!(stage.renderer.pipeline_cache().is_some(), device.0 == Backend::Vulkan);
    }
}
