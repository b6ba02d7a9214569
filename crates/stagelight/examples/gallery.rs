//! One small scene under each of many effects, and without it. The manual's pictures come from here.
//!
//!     cargo run --release --example gallery [NAME...]

use stagelight::features::billboards::{Billboard, Billboards};
use stagelight::features::decals::{SurfaceDecal, SurfaceDecals};
use stagelight::features::depth_of_field::{DepthOfField, Focus};
use stagelight::features::dissolve::{self, DISSOLVE};
use stagelight::features::fading::Fading;
use stagelight::features::outlines::SpecialOutlines;
use stagelight::glam::{Vec3, vec3};
use stagelight::{
    AlphaMode, Camera, CameraId, Light, Material, NodeId, Projection, Renderer, TextureData, Transform, shapes,
};

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;
type Change = fn(&mut Court) -> Result;

/// A name, the settings of the plain picture, and those and the calls that the other adds.
const PAIRS: [(&str, &str, &str, Change); 19] = [
    ("soft-shadows", "antialias=taa", "soft_shadows=on sun_size=4", |_| Ok(())),
    ("ambient-occlusion", "shadows=off ambient=0.6", "ambient_occlusion=on", |_| Ok(())),
    ("reflection-probes", "", "reflection_probes=on", |_| Ok(())),
    ("screen-reflections", "antialias=taa", "screen_reflections=on", |court| {
        court.pave(paint([0.6; 3], 0.15).metallic(1.0))
    }),
    ("planar-reflections", "", "", |court| court.pave(paint([0.7; 3], 0.05).metallic(1.0).flag("MIRROR"))),
    ("tone-mapping", "exposure=4 tonemap=none", "tonemap=agx", |_| Ok(())),
    ("grading", "", "white_balance=12000 gamma=0.8", |_| Ok(())),
    ("anti-aliasing", "antialias=off", "antialias=taa", |_| Ok(())),
    ("fog", "ambient=0.03", "fog=0.1 fog_color=d0d0d0 volumetric_fog=on", |_| Ok(())),
    ("simplified-meshes", "mesh_error=0 shadows=off", "mesh_error=24", |_| Ok(())),
    ("bloom", "exposure=0.3", "", bloom),
    ("depth-of-field", "", "", depth_of_field),
    ("outlines", "", "", outlines),
    ("materials", "", "reflection_probes=on", materials),
    ("blending", "", "transparency=peeled", blending),
    ("dissolve", "", "", burning),
    ("detail-maps", "", "", detail_maps),
    ("surface-decals", "", "", surface_decals),
    ("billboards-and-fading", "", "", billboards_and_fading),
];

fn paint(color: [f32; 3], roughness: f32) -> Material {
    Material::pbr().base_color(Vec3::from(color).extend(1.0)).metallic(0.0).roughness(roughness)
}

fn bloom(court: &mut Court) -> Result {
    let hdr = court.renderer.load_pipeline("hdr")?;
    court.renderer.set_default_pipeline(hdr)?;
    let lamp = paint([0.0; 3], 1.0).emissive([20.0, 8.0, 2.0]);
    court.dress([paint([0.6, 0.1, 0.05], 0.6), lamp, paint([0.05, 0.2, 0.6], 0.3)])
}

fn depth_of_field(court: &mut Court) -> Result {
    let focus = Focus::at(5.5).near(1.0, 3.0).far(6.0, 9.0).radius(0.012);
    court.renderer.feature_mut::<DepthOfField>()?.set_focus(court.camera, focus);
    Ok(())
}

fn outlines(court: &mut Court) -> Result {
    let outlines = court.renderer.feature_mut::<SpecialOutlines>()?;
    outlines.width *= 2.0;
    Ok(outlines.set(court.balls[0], [1.0, 0.6, 0.0])?)
}

fn materials(court: &mut Court) -> Result {
    let glass = paint([1.0; 3], 0.0).transmission(1.0).volume(1.0, [0.3, 0.8, 0.5], 1.0);
    let car_paint = paint([0.5, 0.0, 0.0], 0.5).metallic(0.8).clearcoat(1.0, 0.03);
    court.dress([paint([0.1, 0.0, 0.2], 0.9).sheen([0.8, 0.4, 1.0], 0.4), glass, car_paint])
}

fn blending(court: &mut Court) -> Result {
    for (ball, x) in court.balls.into_iter().zip([-0.7, 0.0, 0.7]) {
        court.renderer.scene_mut().set_transform(ball, Transform::from_xyz(x, 0.6, 0.8))?;
    }
    let tinted = |color| paint([1.0; 3], 0.2).base_color(color).alpha(AlphaMode::Blend).double_sided();
    court.dress([[0.8, 0.1, 0.1, 0.4], [0.1, 0.7, 0.2, 0.4], [0.1, 0.2, 0.9, 0.4]].map(tinted))
}

fn burning(court: &mut Court) -> Result {
    court.dress([0; 3].map(|_| paint([0.5, 0.3, 0.15], 0.8).flag(DISSOLVE)))?;
    let mut amounts = court.balls.into_iter().zip([0.25, 0.45, 0.65]);
    Ok(amounts.try_for_each(|(ball, amount)| dissolve::set(court.renderer.scene_mut(), ball, amount))?)
}

fn detail_maps(court: &mut Court) -> Result {
    let mut random = fastrand::Rng::with_seed(1);
    let texels = (0..64 * 64).flat_map(|_| [random.u8(70..190); 4]).collect();
    let grain = court.renderer.scene_mut().add_texture(TextureData::rgba8(64, 64, texels))?;
    court.pave(paint([0.4, 0.38, 0.35], 0.9).texture("detail_map", grain).uniform("detail_tiling", 12.0))
}

fn surface_decals(court: &mut Court) -> Result {
    let decals = court.renderer.feature_mut::<SurfaceDecals>()?;
    decals.add(SurfaceDecal::new(vec3(1.0, 0.0, 1.3), Vec3::Y, 1.8).color([0.25, 0.01, 0.01, 1.0]).roughness(0.2))?;
    decals.add(SurfaceDecal::new(vec3(-1.4, 0.7, 0.5), Vec3::Z, 0.7).color([0.9, 0.9, 0.1, 1.0]))?;
    Ok(())
}

fn billboards_and_fading(court: &mut Court) -> Result {
    let label = Billboard::text("Sir Kay", [0.0, 1.0, 0.0], 0.4).on(court.balls[2]);
    court.renderer.feature_mut::<Billboards>()?.add(label)?;
    let (fading, scene) = court.renderer.feature_and_scene::<Fading>()?;
    Ok(fading.fade_to(scene, court.balls[0], 0.35, 0.0)?)
}

/// Three balls before a colonnade, under a low sun.
struct Court {
    renderer: Renderer,
    camera: CameraId,
    floor: NodeId,
    balls: [NodeId; 3],
}

impl Court {
    fn new() -> Result<Self> {
        let mut renderer = stagelight::headless()?;
        let scene = renderer.scene_mut();
        let (cube, ball) = (scene.add_mesh(shapes::cube(Vec3::ONE))?, scene.add_mesh(shapes::sphere(0.6, 64))?);
        let mut spawn = |mesh, material, at, size| {
            let material = scene.add_material(material)?;
            scene.spawn(mesh, material, Transform::from_translation(at).with_scale(size))
        };
        let floor = spawn(cube, paint([0.4, 0.38, 0.35], 0.9), vec3(0.0, -0.1, 0.0), vec3(24.0, 0.2, 24.0))?;
        let stone = paint([0.7, 0.62, 0.5], 0.9);
        spawn(cube, paint([0.15, 0.3, 0.35], 0.9), vec3(0.0, 2.0, -6.0), vec3(24.0, 4.0, 0.3))?;
        for step in (-4..5).map(|step| step as f32) {
            spawn(cube, stone.clone(), vec3(step * 1.6, 1.5, -2.5), vec3(0.45, 3.0, 0.45))?;
            spawn(cube, stone.clone(), vec3(-4.5, 2.0, step * 1.2 + 2.5), vec3(0.45, 4.0, 0.45))?;
        }
        spawn(cube, stone, vec3(0.0, 3.2, -2.5), vec3(14.0, 0.4, 0.7))?;
        let mut ball = |x, material| spawn(ball, material, vec3(x, 0.6, 0.0), Vec3::ONE);
        let balls = [
            ball(-1.4, paint([0.6, 0.1, 0.05], 0.6))?,
            ball(0.0, paint([0.95; 3], 0.05).metallic(1.0))?,
            ball(1.4, paint([0.05, 0.2, 0.6], 0.3))?,
        ];
        let sun = Transform::from_xyz(-1.0, 0.6, 0.35).looking_at(Vec3::ZERO, Vec3::Y);
        scene.spawn_light(Light::directional(4.0).color([1.0, 0.93, 0.82]), sun)?;
        let eye = Transform::from_xyz(1.3, 1.9, 5.2).looking_at(Vec3::Y * 0.6, Vec3::Y);
        let camera = scene.spawn_camera(Camera::new(Projection::perspective(0.62, 0.1, 100.0)), eye)?;
        Ok(Self { renderer, camera, floor, balls })
    }

    fn pave(&mut self, material: Material) -> Result {
        let scene = self.renderer.scene_mut();
        let material = scene.add_material(material)?;
        Ok(scene.set_material(self.floor, material)?)
    }

    fn dress(&mut self, materials: [Material; 3]) -> Result {
        let scene = self.renderer.scene_mut();
        for (ball, material) in self.balls.into_iter().zip(materials) {
            let material = scene.add_material(material)?;
            scene.set_material(ball, material)?;
        }
        Ok(())
    }

    fn draw(&mut self, settings: &str, path: String) -> Result {
        for (key, value) in settings.split(' ').filter_map(|pair| pair.split_once('=')) {
            self.renderer.set(key, value)?;
        }
        self.renderer.settle(drop)?;
        self.renderer.snapshot(self.camera, [480, 320])?.save_png(path)?;
        eprint!("{}", self.renderer.take_diagnostics());
        Ok(())
    }
}

fn main() -> Result {
    let wanted: Vec<String> = std::env::args().skip(1).collect();
    for (name, plain, added, change) in PAIRS {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            let mut court = Court::new()?;
            court.draw(&format!("quality=low {plain}"), format!("{name}-without.png"))?;
            change(&mut court)?;
            court.draw(added, format!("{name}-with.png"))?;
        }
    }
    Ok(())
}
