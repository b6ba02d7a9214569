//! Tiny scenes whose right picture can be worked out by hand.

use std::f32::consts::{FRAC_PI_2, PI};
use std::sync::{Mutex, MutexGuard, PoisonError};

use stagelight::glam::{Quat, Vec2, Vec3};
use stagelight::{
    Backend, Camera, CameraId, Gpu, Image, Light, LightId, LightKind, Material, MeshData, NodeId, PipelineId,
    Projection, Renderer, Scene, Tier, Transform, shapes,
};

/// Every kind of device that must draw the same picture.
pub const DEVICES: [(Backend, Tier); 3] =
    [(Backend::Vulkan, Tier::Auto), (Backend::Gl, Tier::Auto), (Backend::Gl, Tier::Low)];

/// Names the backend, `vulkan` or `gl`, that every stage uses in place of the one that it asks for.
pub const BACKEND_VARIABLE: &str = "STAGELIGHT_TEST_BACKEND";

pub const PIPELINES: [&str; 5] = ["forward", "deferred", "hdr", "moba", "mobile"];

pub const BLACK: [u8; 3] = [0; 3];
pub const RED: [u8; 3] = [255, 0, 0];
pub const GREEN: [u8; 3] = [0, 255, 0];
pub const BLUE: [u8; 3] = [0, 0, 255];

/// A renderer with no tone mapping, anti-aliasing or ambient light, on a black background.
pub struct Stage {
    pub renderer: Renderer,
    pub camera: CameraId,
    pub size: [u32; 2],
    /// A content root that the test can write to.
    pub folder: tempfile::TempDir,
    /// Mesa's EGL display belongs to the process, and closing one device closes it under every other.
    _gl: Option<MutexGuard<'static, ()>>,
}

impl Stage {
    /// A camera on +Z that sees x and y from -2 to 2 at z = 0.
    pub fn front() -> Self {
        Self::front_on((Backend::Auto, Tier::Auto))
    }

    /// Keep only one GL stage at a time in a test.
    pub fn front_on(device: (Backend, Tier)) -> Self {
        let distance = 2.0 / 10f32.to_radians().tan();
        Self::new(device, 20f32.to_radians(), Transform::from_translation(Vec3::Z * distance))
    }

    /// A grey floor at y = 0, under a camera that sees x and z from -4 to 4, with +X right and +Z down.
    pub fn above() -> Self {
        Self::above_on((Backend::Auto, Tier::Auto))
    }

    pub fn above_on(device: (Backend, Tier)) -> Self {
        let eye =
            Transform { rotation: Quat::from_rotation_x(-FRAC_PI_2), ..Transform::from_translation(Vec3::Y * 12.0) };
        let mut stage = Self::new(device, 2.0 * (4f32 / 12.0).atan(), eye);
        stage.block(Vec3::new(-10.0, -1.0, -10.0), Vec3::new(10.0, 0.0, 10.0));
        stage
    }

    pub fn new((backend, tier): (Backend, Tier), fov_y: f32, eye: Transform) -> Self {
        static GL: Mutex<()> = Mutex::new(());
        let gl = (backend == Backend::Gl).then(|| GL.lock().unwrap_or_else(PoisonError::into_inner));
        let backend = match std::env::var(BACKEND_VARIABLE).as_deref() {
            Ok("vulkan") if backend != Backend::Noop => Backend::Vulkan,
            Ok("gl") if backend != Backend::Noop => Backend::Gl,
            _ => backend,
        };
        let mut renderer = stagelight::renderer(Gpu::open(backend, tier).unwrap());
        let folder = tempfile::tempdir().unwrap();
        renderer.edit_content(|content| content.add_root(folder.path()));
        let lens = Camera::new(Projection::Perspective { fov_y, near: 0.1, far: 200.0 });
        let camera = renderer.scene_mut().spawn_camera(lens, eye).unwrap();
        let mut stage = Self { renderer, camera, size: [64, 64], folder, _gl: gl };
        // Values that are worked out by hand hold for direct light, whatever the device.
        stage.set("quality", "low");
        stage.set("tuning", std::env::var("STAGELIGHT_TEST_TUNING").as_deref().unwrap_or("auto"));
        for (key, value) in [("tonemap", "none"), ("antialias", "off"), ("ambient", "0"), ("background", "000000")] {
            stage.set(key, value);
        }
        stage
    }

    pub fn scene(&mut self) -> &mut Scene {
        self.renderer.scene_mut()
    }

    pub fn set(&mut self, key: &str, value: &str) {
        self.renderer.set(key, value).unwrap();
    }

    /// Writes a file under the content root, and returns its full path.
    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) -> std::path::PathBuf {
        let path = self.folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, bytes).unwrap();
        path
    }

    /// Draws a frame that misses a file, and then writes the file and reloads it as a watcher would.
    pub fn appears(&mut self, name: &str, bytes: impl AsRef<[u8]>) {
        self.renderer.snapshot(self.camera, self.size).unwrap();
        assert!(self.renderer.take_diagnostics().into_iter().any(|problem| problem.id == "missing-file"));
        let path = self.write(name, bytes);
        assert!(self.renderer.files().contains(&path));
        self.renderer.reload(&[path]).unwrap();
    }

    /// Draws through a stock pipeline, or one given as XML.
    pub fn pipeline(&mut self, name_or_xml: &str) -> PipelineId {
        let file = format!("{}.pipeline.xml", fastrand::u64(..));
        let path = if name_or_xml.contains('<') { self.write(&file, name_or_xml) } else { name_or_xml.into() };
        let id = self.renderer.load_pipeline(path).unwrap_or_else(|error| panic!("{error}"));
        self.renderer.set_default_pipeline(id).unwrap();
        id
    }

    pub fn place(&mut self, mesh: MeshData, material: Material, at: Transform) -> NodeId {
        let scene = self.scene();
        let (mesh, material) = (scene.add_mesh(mesh).unwrap(), scene.add_material(material).unwrap());
        scene.spawn(mesh, material, at).unwrap()
    }

    /// A material with a surface shader of this text, which has the usual imports.
    pub fn shader(&self, code: &str) -> Material {
        let name = format!("{}.wesl", fastrand::u64(..));
        let imports =
            "import stagelight::types::{Fragment, Surface, Vertex, plain_surface};\nimport stagelight::view::view;\n";
        self.write(&name, format!("{imports}{code}"));
        Material::with_shader(name)
    }

    pub fn feature<F: stagelight::extend::Feature>(&mut self) -> &mut F {
        self.renderer.feature_mut().unwrap()
    }

    /// A square that faces +Z.
    pub fn card(&mut self, material: Material, half: f32, at: [f32; 3]) -> NodeId {
        self.place(quad(half), material, Transform::from_translation(Vec3::from(at)))
    }

    /// A grey box.
    pub fn block(&mut self, low: Vec3, high: Vec3) -> NodeId {
        self.place(shapes::cube(high - low), grey(), Transform::from_translation((low + high) / 2.0))
    }

    /// A sun of pi lux, which shows a matte surface that faces it in its base colour.
    pub fn sun(&mut self, to_light: Vec3) -> LightId {
        let mut light = Light::default();
        (light.kind, light.intensity) = (LightKind::Directional, PI);
        let rotation = Quat::from_rotation_arc(Vec3::Z, to_light.normalize());
        self.scene().spawn_light(light, Transform { rotation, ..Transform::IDENTITY }).unwrap()
    }

    /// Draws a frame, which must bring no warning.
    pub fn draw(&mut self) -> Image {
        let picture = self.renderer.snapshot(self.camera, self.size).unwrap_or_else(|error| panic!("{error}"));
        let problems = self.renderer.take_diagnostics();
        assert!(problems.is_empty(), "{problems}");
        picture
    }
}

pub fn grey() -> Material {
    Material::pbr().base_color([0.5, 0.5, 0.5, 1.0])
}

pub fn unlit(color: [u8; 3]) -> Material {
    Material::unlit(Vec3::from(color.map(|part| f32::from(part) / 255.0)).extend(1.0))
}

/// A square in the XY plane that faces +Z, with uv (0, 0) at its top left.
pub fn quad(half: f32) -> MeshData {
    let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]].map(Vec2::from);
    let mut mesh = MeshData::new(corners.map(|corner| corner.extend(0.0) * half).into(), vec![0, 1, 2, 0, 2, 3]);
    mesh.normals = vec![Vec3::Z; 4];
    mesh.uvs[0] = corners.map(|corner| corner * Vec2::new(0.5, -0.5) + 0.5).into();
    mesh
}

/// The 8-bit sRGB value of linear light.
pub fn srgb(linear: f32) -> u8 {
    let encoded = if linear <= 0.003_130_8 { linear * 12.92 } else { 1.055 * linear.powf(1.0 / 2.4) - 0.055 };
    (encoded * 255.0).round() as u8
}

/// The colour at a fraction of the width and height.
pub fn at(picture: &Image, x: f32, y: f32) -> [u8; 3] {
    let [red, green, blue, _] = picture.pixel((x * picture.width as f32) as u32, (y * picture.height as f32) as u32);
    [red, green, blue]
}

#[track_caller]
pub fn assert_near(found: [u8; 3], expected: [u8; 3], within: u8) {
    let near = found.iter().zip(expected).all(|(found, expected)| found.abs_diff(expected) <= within);
    assert!(near, "found {found:?}, expected {expected:?} within {within}");
}

/// The share of pixels that differ by more than `within` in some channel.
pub fn differing(a: &Image, b: &Image, within: u8) -> f32 {
    assert_eq!((a.width, a.height), (b.width, b.height));
    let differs = |(a, b): &(&[u8], &[u8])| a.iter().zip(*b).any(|(a, b)| a.abs_diff(*b) > within);
    a.rgba.chunks(4).zip(b.rgba.chunks(4)).filter(differs).count() as f32 / (a.width * a.height) as f32
}
