use stagelight::features::ground::Area;
use stagelight::features::terrain::*;
use stagelight::glam::{Vec2, Vec3, Vec3Swizzles, vec2, vec3};
use stagelight::{ALL_LAYERS, Camera, Material, MaterialId, Projection, Ray, Scene, TextureData, Transform};

use super::*;

fn plain(scene: &mut Scene, layers: &[Layer]) -> MaterialId {
    let made = material(scene, layers).unwrap().uniform("terrain_variation", 0.0).uniform("terrain_blend", [0.01, 0.1]);
    scene.add_material(made).unwrap()
}

/// A square of so many metres round the origin, with a height for each.
fn tile(side: u32, material: MaterialId, height: impl Fn(Vec2) -> f32 + Sync) -> Tile {
    let map = Heightmap::from_fn([side + 1; 2], |x, z| height(vec2(x as f32, z as f32) - side as f32 / 2.0));
    Tile::new(map.unwrap(), 1.0, material)
}

fn lay(stage: &mut Stage, side: u32, layers: &[Layer], height: impl Fn(Vec2) -> f32 + Sync) -> TileId {
    let (terrain, scene) = stage.renderer.feature_and_scene::<Terrain>().unwrap();
    let tile = tile(side, plain(scene, layers), height);
    terrain.add(scene, tile).unwrap()
}

fn without_renderer(side: u32, height: impl Fn(Vec2) -> f32 + Sync) -> (Terrain, Scene) {
    let (mut terrain, mut scene) = (Terrain::default(), Scene::new());
    let tile = tile(side, plain(&mut scene, &[Layer::new(Vec3::ONE)]), height);
    terrain.add(&mut scene, tile).unwrap();
    (terrain, scene)
}

/// Looks down on x and z from -4 to 4 under a white sky, so that a matte surface shows its own colour.
fn overhead(device: (Backend, Tier)) -> Stage {
    let mut stage = Stage::new(
        device,
        2.0 * 0.04_f32.atan(),
        Transform::from_xyz(0.0, 100.0, 0.0).looking_at(Vec3::ZERO, Vec3::NEG_Z),
    );
    stage.set("ambient", "1");
    stage
}

fn hills(point: Vec2) -> f32 {
    (point.x * 0.05).sin() * (point.y * 0.04).cos() * 12.0 + (point.x * 0.43 + point.y * 0.31).sin() * 1.5
}

fn strongest(color: [u8; 3]) -> usize {
    (0..3).max_by_key(|channel| color[*channel]).unwrap()
}

#[test]
fn heights_normals_and_rays_are_those_of_the_slope() {
    let (terrain, _) = without_renderer(100, |point| 3.0 + 0.75 * point.x);
    assert_eq!(terrain.height([10.5, -7.25]), Some(10.875));
    assert_eq!(
        (terrain.height([50.0, 50.0]), terrain.height([50.1, 0.0]), terrain.height([f32::NAN, 0.0])),
        (Some(40.5), None, None)
    );
    assert!(terrain.normal([50.0, 3.3]).unwrap().abs_diff_eq(vec3(-0.6, 0.8, 0.0), 1e-6));
    let hit = terrain.raycast(Ray::new(vec3(-200.0, 18.0, 0.3), Vec3::X)).unwrap();
    assert!((hit.distance - 220.0).abs() < 1e-3 && hit.point.abs_diff_eq(vec3(20.0, 18.0, 0.3), 1e-3), "{hit:?}");
    assert!(terrain.raycast(Ray::new(vec3(0.0, 4.0, 0.0), Vec3::NEG_X)).is_none());
    assert_eq!(terrain.raycast(Ray::new(vec3(0.0, -2.0, 0.0), Vec3::Y)).unwrap().distance, 5.0);
    assert_eq!(
        terrain.scatter(Area::new([0.0, -50.0], [100.0, 50.0]), 1000, 1).count().abs_diff(500) / 50,
        0,
        "half of that area is ground"
    );
}

#[test]
fn a_ray_meets_the_ground_where_small_steps_along_it_first_do() {
    let ((terrain, _), mut random) = (without_renderer(150, hills), fastrand::Rng::with_seed(3));
    let mut met = 0;
    for _ in 0..200 {
        let mut point = |y: f32| vec3(random.f32() * 148.0 - 74.0, y, random.f32() * 148.0 - 74.0);
        let (from, to) = (point(15.0), point(-5.0));
        let ray = Ray::new(from, to - from);
        let is_under =
            |distance: &f32| terrain.height(ray.at(*distance).xz()).is_some_and(|ground| ground >= ray.at(*distance).y);
        let stepped = (0..11_000).map(|step| step as f32 * 0.02).find(is_under);
        let cast = terrain.raycast(ray).map(|hit| hit.distance);
        assert!(
            cast.zip(stepped).map_or(cast == stepped, |(a, b)| (a - b).abs() < 0.03),
            "{ray:?}: {cast:?} for {stepped:?}"
        );
        met += usize::from(cast.is_some());
    }
    assert!(met > 150);
}

#[test]
fn bad_input_is_refused_by_name_and_changes_nothing() {
    let says = |error: stagelight::SceneError, words: &str| assert!(error.to_string().contains(words), "{error}");
    says(Heightmap::new([1, 1], vec![0.0]).unwrap_err(), "1x1");
    says(Heightmap::new([2, 2], vec![0.0; 5]).unwrap_err(), "takes 4 heights");
    says(Heightmap::new([2, 2], vec![0.0, f32::NAN, 0.0, 0.0]).unwrap_err(), "NaN");
    says(Heightmap::from_fn([u32::MAX; 2], |_, _| 0.0).unwrap_err(), "16385");
    let (mut terrain, mut scene) = without_renderer(8, |_| 1.0);
    says(material(&mut scene, &[]).unwrap_err(), "from 1 to 8");
    says(material(&mut scene, &[Layer::new(Vec3::ONE).painted(4)]).unwrap_err(), "0 to 3");
    let unflagged = tile(8, scene.add_material(Material::pbr()).unwrap(), |_| 0.0);
    says(terrain.add(&mut scene, unflagged).unwrap_err(), "TERRAIN");
    says(terrain.edit(Area::centered([8.0, 8.0]), |point, _| 1.0 / (point.x - 2.0)).unwrap_err(), "infinity");
    assert_eq!(terrain.height([0.0, -4.0]), Some(1.0));
}

#[test]
fn a_file_keeps_all_sixteen_bits() {
    let (stage, words) = (overhead((Backend::Noop, Tier::Auto)), [0, 1, 40_000, 65_535_u16]);
    let png = stage.folder.path().join("land.png");
    image::ImageBuffer::<image::Luma<u16>, _>::from_raw(2, 2, words.to_vec()).unwrap().save(&png).unwrap();
    stage.write("land.R16", words.map(u16::to_le_bytes).concat());
    let load = |name| Heightmap::load(stage.renderer.content(), name, -1.0..=65_534.0);
    for name in ["land.png", "land.R16"] {
        assert_eq!(load(name).unwrap().heights(), [-1.0, 0.0, 39_999.0, 65_534.0]);
    }
    stage.write("odd.r16", [0; 10]);
    stage.write("one.r16", [0; 2]);
    for (name, words) in [("odd.r16", "no square"), ("one.r16", "1x1")] {
        let error = load(name).unwrap_err().to_string();
        assert!(error.contains(name) && error.contains(words), "{error}");
    }
}

#[test]
fn layers_follow_height_slope_and_paint_and_holes_show_through() {
    everywhere(overhead, |stage| {
        let layers = [
            Layer::new(Vec3::X),
            Layer::new(Vec3::Y).heights(1.5..=f32::INFINITY),
            Layer::new(Vec3::Z).slopes(30.0..=90.0),
            Layer::new(Vec3::ONE).painted(1),
        ];
        lay(stage, 8, &layers, |point| (point.x + 1.0).clamp(0.0, 2.0));
        // Green only in the quarter of the greatest z.
        let splat = stage
            .scene()
            .add_texture(TextureData::rgba8(1, 4, [[255, 0, 0, 255].repeat(3), vec![0, 255, 0, 255]].concat()))
            .unwrap();
        let (id, _) = stage.scene().materials().last().unwrap();
        stage.scene().edit_material(id, |it| *it = it.clone().texture("splat_map", splat)).unwrap();
        stage.feature::<Terrain>().set_holes(Area::new([-4.0, -4.0], [-2.0, -2.0]), |_| true).unwrap();
        let picture = stage.draw();
        assert_eq!([-3.0, 3.0, 0.0].map(|x| strongest(on_floor(&picture, x, 0.0))), [0, 1, 2]);
        assert_near(on_floor(&picture, -3.0, 3.5), [255; 3], 4);
        assert_eq!(on_floor(&picture, -3.0, -3.0), BLACK);
        let terrain = stage.feature::<Terrain>();
        assert!(
            terrain.height([-3.0, -3.0]).is_none()
                && terrain.raycast(Ray::new(vec3(-2.5, 9.0, -2.5), Vec3::NEG_Y)).is_none()
        );
    });
}

#[test]
fn a_cliff_shows_its_texture_at_its_own_size() {
    let mut stage = Stage::front();
    stage.set("ambient", "1");
    // Red over green, which repeats every 2 m, on a face that rises 40 m in one.
    let rows = [[255, 0, 0, 255].repeat(128), [0, 255, 0, 255].repeat(128)].concat();
    let stripes = stage.scene().add_texture(TextureData::rgba8(16, 16, rows)).unwrap();
    lay(&mut stage, 16, &[Layer::new(Vec3::ONE).color_map(stripes).size(2.0)], |point| -40.0 * point.y);
    let picture = stage.draw();
    assert_eq!([1.5, 0.5, -0.5, -1.5].map(|y| strongest(on_wall(&picture, 0.0, y))), [0, 1, 0, 1]);
}

#[test]
fn an_edit_raises_a_wall_that_casts_a_shadow_in_the_same_frame() {
    everywhere(overhead, |stage| {
        stage.set("ambient", "0");
        stage.sun(vec3(-1.0, 1.0, 0.0));
        lay(stage, 16, &[Layer::new(Vec3::splat(0.5))], |_| 0.0);
        assert_near(on_floor(&stage.draw(), 0.0, 0.0), grey_of(0.5 * 0.5_f32.sqrt()), 6);
        // Its shadow ends at x = 2.
        stage.feature::<Terrain>().edit(Area::new([-4.0, -8.0], [-3.0, 8.0]), |_, height| height + 5.0).unwrap();
        let picture = stage.draw();
        assert!(on_floor(&picture, 0.5, 0.0)[0] < 100 && on_floor(&picture, 3.2, 0.0)[0] > 150);
        let hit = stage.scene().raycast(Ray::new(vec3(-3.5, 9.0, 0.2), Vec3::NEG_Y), ALL_LAYERS).unwrap();
        assert!((hit.point.y - 5.0).abs() < 1e-4);
    });
}

/// Looks across 600 m of hills from a point, and shows their normals.
fn vista(eye: Vec3) -> Stage {
    let mut stage = Stage::front();
    let lens = Camera::new(Projection::perspective(0.5, 1.0, 2000.0));
    stage.camera = stage
        .scene()
        .spawn_camera(lens, Transform::from_translation(eye).looking_along(vec3(1.0, -0.5, 0.8), Vec3::Y))
        .unwrap();
    stage.size = [320, 240];
    stage.set("view", "normals");
    stage.set("background", "000000");
    stage
}

#[test]
fn levels_and_tiles_meet_with_no_crack_and_look_as_the_finest_does() {
    let mut stage = vista(vec3(-290.0, 55.0, -290.0));
    lay(&mut stage, 640, &[Layer::new(Vec3::ONE)], hills);
    let (whole, coarse) = (stage.draw(), stats(&mut stage).triangles);
    assert!(whole.rgba.chunks(4).all(|pixel| pixel[..3] != BLACK));
    stage.set("terrain_detail", "4");
    // The far levels smooth the ripples away, and the near ones keep them.
    let fine = stage.draw();
    let near = whole.rgba.iter().zip(&fine.rgba).skip(140 * 320 * 4);
    assert!(near.map(|(a, b)| a.abs_diff(*b)).max() < Some(30) && stats(&mut stage).triangles > 2 * coarse);
    drop(stage);

    let mut stage = vista(vec3(-290.0, 55.0, -290.0));
    let (look, mut tiles) = (plain(stage.scene(), &[Layer::new(Vec3::ONE)]), Vec::new());
    for corner in (0..25).map(|index| vec2((index % 5) as f32, (index / 5) as f32) * 128.0 - 320.0) {
        let (terrain, scene) = stage.renderer.feature_and_scene::<Terrain>().unwrap();
        let placed = tile(128, look, |point| hills(point + corner + 64.0)).at(corner.extend(0.0).xzy());
        tiles.push(terrain.add(scene, placed).unwrap());
        if tiles.len() == 1 {
            stats(&mut stage);
        }
    }
    assert_eq!(differing(&whole, &stage.draw(), 2), 0.0);
    for id in tiles {
        let (terrain, scene) = stage.renderer.feature_and_scene::<Terrain>().unwrap();
        terrain.remove(scene, id).unwrap();
    }
    assert_eq!((stage.scene().object_count(), stage.scene().meshes().count()), (0, 0));
}

#[test]
fn a_patch_is_split_with_no_pop() {
    // The patch that starts at x = -128 is split as the viewer comes within 4.1 * 32 m of it.
    let mut stage = vista(vec3(-259.21, 13.0, -100.0));
    let eye = stage.renderer.scene().camera_node(stage.camera).unwrap();
    stage.scene().set_rotation(eye, Transform::IDENTITY.looking_along(Vec3::X, Vec3::Y).rotation).unwrap();
    lay(&mut stage, 640, &[Layer::new(Vec3::ONE)], |point| hills(point) * 0.3 + (point.x + 128.0).max(0.0) * 0.4);
    let (before, patches) = (stage.draw(), stage.scene().object_count());
    stage.scene().set_translation(eye, vec3(-259.19, 13.0, -100.0)).unwrap();
    let objects = |stage: &mut Stage| stage.scene().meshes().map(|(id, _)| id).collect::<Vec<_>>();
    let (old, after) = (objects(&mut stage), stage.draw());
    assert!(old != objects(&mut stage) && patches > 20);
    assert!(differing(&before, &after, 6) < 0.002);
}
