//! The CPU's time for frames of an open world, on the backend that draws nothing.

use std::collections::VecDeque;
use std::time::Instant;

use stagelight::features::billboards::{Billboard, Billboards};
use stagelight::features::ground::Area;
use stagelight::features::terrain::{self, Heightmap, Layer, Terrain, Tile};
use stagelight::features::water::{Water, WaterBody};
use stagelight::glam::{Vec2, Vec3, vec2, vec3};
use stagelight::*;

const FRAMES: usize = 600;

struct World {
    renderer: Renderer,
    camera: CameraId,
    canvas: Canvas,
}

impl World {
    fn new() -> Self {
        let mut renderer = stagelight::renderer(Gpu::open(Backend::Noop, Tier::Auto).unwrap());
        renderer.set("quality", "low").unwrap();
        let scene = renderer.scene_mut();
        let lens = Camera::new(Projection::perspective(0.9, 0.2, 8000.0));
        let camera = scene.spawn_camera(lens, Transform::IDENTITY).unwrap();
        let sun = Transform::IDENTITY.looking_along(vec3(0.5, -1.0, 0.3), Vec3::Y);
        scene.spawn_light(Light::directional(3.0), sun).unwrap();
        Self { canvas: renderer.canvas([1920, 1080]).unwrap(), renderer, camera }
    }

    /// Rides on at 10 m/s. The milliseconds include those of `edit`.
    fn frame(&mut self, edit: impl FnOnce(&mut Renderer)) -> (f64, Stats) {
        let start = Instant::now();
        edit(&mut self.renderer);
        let scene = self.renderer.scene_mut();
        scene.advance(1.0 / 60.0);
        let place = vec2(0.0, 200.0 - scene.time() as f32 * 10.0);
        let eye = scene.camera_node(self.camera).unwrap();
        scene.set_translation(eye, vec3(place.x, hills(place) + 2.0, place.y)).unwrap();
        let stats = self.renderer.render(&[View::new(self.camera, &self.canvas)]).unwrap();
        self.renderer.gpu().wait().unwrap();
        (start.elapsed().as_secs_f64() * 1e3, stats)
    }

    fn add_tile(renderer: &mut Renderer, map: Heightmap, corner: Vec3, look: MaterialId) -> terrain::TileId {
        let (land, scene) = renderer.feature_and_scene::<Terrain>().unwrap();
        land.add(scene, Tile::new(map, 1.0, look).at(corner)).unwrap()
    }

    fn ground(&mut self) -> MaterialId {
        let scene = self.renderer.scene_mut();
        let layers = [Layer::new(Vec3::Y), Layer::new(Vec3::ONE).slopes(30.0..=90.0)];
        terrain::material(scene, &layers).and_then(|material| scene.add_material(material)).unwrap()
    }
}

fn hills(point: Vec2) -> f32 {
    (point.x * 0.02).sin() * (point.y * 0.015).cos() * 12.0 + (point.x * 0.13 + point.y * 0.11).sin()
}

fn median(mut times: Vec<f64>) -> f64 {
    times.sort_by(f64::total_cmp);
    times[times.len() / 2]
}

fn peak_megabytes() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    Some(status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse::<f64>().ok()? * 1024e-6)
}

fn terrains() {
    let mut worlds = [1024, 8192].map(|side: u32| {
        let (mut world, half) = (World::new(), side as f32 / 2.0);
        let map = Heightmap::from_fn([side + 1; 2], |x, z| hills(vec2(x as f32, z as f32) - half)).unwrap();
        let look = world.ground();
        World::add_tile(&mut world.renderer, map, vec3(-half, 0.0, -half), look);
        (0..30).for_each(|_| _ = world.frame(|_| {}));
        world
    });
    let frames: Vec<[f64; 2]> = (0..FRAMES).map(|_| worlds.each_mut().map(|world| world.frame(|_| {}).0)).collect();
    let [small, large] = [0, 1].map(|which| frames.iter().map(|times| times[which]).collect::<Vec<_>>());
    let [mean, large_mean] = [&small, &large].map(|times| times.iter().sum::<f64>() / FRAMES as f64);
    let [small, large] = [small, large].map(median);
    println!("terrain of 1,024 and 8,192: median {small:.3} and {large:.3} ms, {:.2}x", large / small);
    println!("  mean {mean:.3} and {large_mean:.3} ms, {:.2}x", large_mean / mean);
    println!("  peak memory of both {:.0} MB", peak_megabytes().unwrap_or(f64::NAN));
}

fn sprites() {
    let mut world = World::new();
    let before = world.frame(|_| {}).1.draw_calls;
    let image = world.renderer.scene_mut().add_texture(TextureData::rgba8(8, 8, vec![255; 256])).unwrap();
    let billboards = world.renderer.feature_mut::<Billboards>().unwrap();
    for index in 0..10_000 {
        let place = vec3((index % 100) as f32 - 50.0, 5.0, -((index / 100) as f32));
        billboards.add(Billboard::image(image, place, [0.5; 2])).unwrap();
    }
    let time = median((0..FRAMES).map(|_| world.frame(|_| {}).0).collect());
    println!("10,000 sprites: {time:.3} ms, {} draws more", world.frame(|_| {}).1.draw_calls - before);
}

/// 256 chunks of 32 m, each a floor mesh of its own and 80 props. One leaves or comes back in every tenth frame.
fn streaming(name: &str, water: &[WaterBody]) {
    let mut world = World::new();
    world.renderer.feature_mut::<Water>().unwrap().set_bodies(water).unwrap();
    let scene = world.renderer.scene_mut();
    let looks: Vec<_> = (0..8).map(|_| scene.add_material(Material::pbr()).unwrap()).collect();
    let props: Vec<_> = (0..10).map(|index| scene.add_mesh(shapes::sphere(0.5, 6 + index)).unwrap()).collect();
    let add = |scene: &mut Scene, index: usize| {
        let floor = scene.add_mesh(shapes::cube(vec3(32.0, 1.0, 32.0))).unwrap();
        let centre = vec3((index % 16) as f32 - 7.5, 0.0, (index / 16) as f32 - 7.5) * 32.0;
        let root = scene.spawn(floor, looks[0], Transform::from_translation(centre)).unwrap();
        for prop in 0..80 {
            let place = Transform::from_xyz((prop % 9) as f32 * 3.5 - 14.0, 0.8, (prop / 9) as f32 * 3.5 - 14.0);
            let node = scene.spawn(props[prop % 10], looks[prop % 8], place).unwrap();
            scene.set_parent(node, Some(root)).unwrap();
        }
        (index, root, floor)
    };
    let mut chunks: VecDeque<_> = (0..256).map(|index| add(scene, index * 37 % 256)).collect();
    world.renderer.settle(|_| {}).unwrap();
    let (mut times, mut absent) = ([const { Vec::new() }; 3], 0);
    for frame in 0..FRAMES * 2 {
        let kind = [1, 2].into_iter().find(|kind| frame % 20 == kind * 10 - 1).unwrap_or(0);
        let edit = |renderer: &mut Renderer| match (kind, renderer.scene_mut()) {
            (1, scene) => {
                let (index, root, floor) = chunks.pop_front().unwrap();
                scene.remove_node(root).and_then(|()| scene.remove_mesh(floor)).unwrap();
                absent = index;
            }
            (2, scene) => chunks.push_back(add(scene, absent)),
            _ => {}
        };
        times[kind].push(world.frame(edit).0);
    }
    let [steady, out, into] = times.map(median);
    println!("a chunk, {name}: steady {steady:.3} ms, out {:.2}x, in {:.2}x", out / steady, into / steady);
}

fn main() {
    terrains();
    sprites();
    let area = Area::centered([300.0; 2]);
    streaming("no water", &[]);
    streaming("painted water", &[WaterBody::new(area, 0.7)]);
    streaming("a lake", &[WaterBody::lake(area, 0.7)]);
}
