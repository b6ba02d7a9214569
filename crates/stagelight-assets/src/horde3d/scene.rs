//! Scene files. Each is read once into a [`Template`], so that the size of a scene is known before it is built.

use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use glam::{EulerRot, Quat};
use rustc_hash::FxHashMap;

use super::geometry::Geometry;
use super::instantiate::instantiate;
use super::loader::Loader;
use super::{Horde3dEmitter, Horde3dParticleEffect, read_horde3d_particle_effect};
use crate::xml::{Attributes, Element};
use crate::{
    Attachment, CameraData, CameraOutput, Content, Diagnostic, Diagnostics, Horde3dLight, Light, LightKind, Located,
    ModelData, NodeData, Place, Projection, Topology, Transform, read_texture,
};

/// Pixels along each side of a camera's texture, unless an image says.
const OUTPUT_SIDE: u32 = 512;

/// The attributes of every node.
pub(crate) const COMMON: &[&str] = &["name", "tx", "ty", "tz", "rx", "ry", "rz", "sx", "sy", "sz"];

/// Each node with its required and its optional attributes. A test holds `schema/scene.xsd` to this table.
#[rustfmt::skip]
pub(crate) const NODES: &[(&str, &[&str], &[&str])] = &[
    ("Group", &[], &[]),
    ("Reference", &["sceneGraph"], &[]),
    ("Model", &["geometry"], &["softwareSkinning", "lodDist1", "lodDist2", "lodDist3", "lodDist4"]),
    ("Mesh", &["material", "batchStart", "batchCount"], &["vertRStart", "vertREnd", "lodLevel", "primType"]),
    ("Joint", &["jointIndex"], &[]),
    ("Camera", &["pipeline"], &[
        "leftPlane", "rightPlane", "bottomPlane", "topPlane", "nearPlane", "farPlane", "orthographic",
        "occlusionCulling", "outputTex", "outputBufferIndex",
    ]),
    ("Light", &["lightingContext", "shadowContext"], &[
        "material", "radius", "fov", "col_R", "col_G", "col_B", "colMult", "shadowMapCount", "shadowSplitLambda",
        "shadowMapBias",
    ]),
    ("Emitter", &["material", "particleEffect", "maxCount", "respawnCount"], &[
        "delay", "emissionRate", "spreadAngle", "forceX", "forceY", "forceZ",
    ]),
    ("Terrain", &["heightmap", "material"], &["meshQuality", "skirtHeight", "blockSize"]),
];

/// The value of an [`Attachment`] on a node that has an `Attachment` child, which holds the application's own data.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Horde3dAttachment {
    /// The whole element, as written.
    pub xml: String,
}

/// Reads a Horde3D scene with all that it refers to, from the roots of `content`.
///
/// A node that Horde3D would drop is dropped with a warning. A scene, geometry, particle or surface material file
/// that cannot be read is an error.
pub fn read_horde3d_scene(
    content: &Content,
    path: &Path,
    warnings: &mut Diagnostics,
) -> Result<ModelData, Diagnostics> {
    let file = content.open(path)?;
    let (mut loader, mut template) = read_templates(content, &file, Vec::new());
    // A material may have named a camera's texture before the camera was met.
    if !loader.outputs.is_empty() {
        loader.outputs.iter_mut().for_each(|output| output.shown_by.clear());
        (loader, template) = read_templates(content, &file, loader.outputs);
    }
    if let Some(template) = template {
        let built = instantiate(&mut loader, &template);
        loader.report(built);
    }
    for output in loader.model.nodes.iter_mut().filter_map(|node| node.camera.as_mut()?.output.as_mut()) {
        if let Some(known) = loader.outputs.iter().find(|known| known.name == output.name) {
            output.shown_by.clone_from(&known.shown_by);
        }
    }
    loader.finish(warnings)
}

fn read_templates<'a>(
    content: &'a Content,
    file: &Located,
    outputs: Vec<CameraOutput>,
) -> (Loader<'a>, Option<Rc<Template>>) {
    let mut loader = Loader::new(content, &file.name);
    (loader.model.gamma_space, loader.outputs) = (true, outputs);
    loader.model.sources.extend(file.path.clone());
    let (templates, geometries, effects, reading) = Default::default();
    let mut reader = SceneReader { loader, templates, geometries, effects, reading };
    let template = reader.read_template(file);
    (reader.loader, template)
}

/// The nodes of one file, each parent before its children.
#[derive(Default)]
pub(super) struct Template {
    pub nodes: Vec<(NodeData, Role)>,
    /// How many nodes it makes once its references are followed.
    pub size: usize,
    /// The longest chain of references below it.
    depth: usize,
}

/// What a node needs beyond a copy of itself.
pub(super) enum Role {
    Plain,
    Reference(Rc<Template>),
    Model(Model),
    Mesh(Mesh),
    Joint { index: usize, place: Place },
}

pub(super) struct Model {
    pub geometry: Rc<Geometry>,
    pub geometry_path: String,
    pub software_skinning: bool,
    pub lod_distances: [f32; 4],
}

pub(super) struct Mesh {
    pub material: usize,
    pub start: u32,
    pub count: u32,
    pub level: usize,
    pub topology: Topology,
    pub place: Place,
}

/// The maps are by content path, with `None` for a file that could not be read.
struct SceneReader<'a> {
    loader: Loader<'a>,
    templates: FxHashMap<String, Option<Rc<Template>>>,
    geometries: FxHashMap<String, Option<Rc<Geometry>>>,
    effects: FxHashMap<String, Option<Horde3dParticleEffect>>,
    /// The files that are being read, outermost first.
    reading: Vec<Arc<str>>,
}

impl SceneReader<'_> {
    fn read_template(&mut self, file: &Located) -> Option<Rc<Template>> {
        let document = self.loader.parse(file);
        let document = self.loader.report(document)?;
        let root = document.root();
        if !NODES.iter().any(|(name, ..)| *name == root.name()) && unsupported(root).is_none() {
            let problem = Diagnostic::error("wrong-root", format!("a scene cannot start with <{}>", root.name()));
            let problem = problem.at(root.place()).help("a scene starts with a node, such as <Group> or <Model>");
            return self.loader.report(Err(problem.suggest(root.name(), NODES.iter().map(|(name, ..)| *name))));
        }
        self.reading.push(file.name.clone());
        let mut template = Template::default();
        let mut pending = vec![(root, None::<usize>)];
        while let Some((element, parent)) = pending.pop() {
            if let ("Attachment", Some(parent)) = (element.name(), parent) {
                let value = Arc::new(Horde3dAttachment { xml: element.xml().into() });
                template.nodes[parent].0.attachments.push(Attachment { value, materials: Vec::new() });
            } else if let Some((node, role)) = self.read_node(element) {
                let (size, depth) = match &role {
                    Role::Reference(other) => (other.size, other.depth + 1),
                    _ => (1, 0),
                };
                (template.size, template.depth) = (template.size.saturating_add(size), template.depth.max(depth));
                let siblings = pending.len();
                pending.extend(element.children().map(|child| (child, Some(template.nodes.len()))));
                pending[siblings..].reverse();
                template.nodes.push((NodeData { parent, ..node }, role));
            }
        }
        self.reading.pop();
        Some(Rc::new(template))
    }

    /// `None` drops the node and all below it.
    fn read_node(&mut self, element: Element) -> Option<(NodeData, Role)> {
        let Some((kind, required, optional)) = NODES.iter().find(|(name, ..)| *name == element.name()) else {
            let names: Vec<&str> = NODES.iter().map(|(name, ..)| *name).collect();
            self.loader.problems.push(unsupported(element).unwrap_or_else(|| element.unexpected(&names)));
            return None;
        };
        let mut problems = Diagnostics::default();
        let mut attributes = element.attributes(&[COMMON, required, optional].concat(), &mut problems);
        let (name, transform) = (attributes.text("name").into(), read_transform(&mut attributes));
        let mut node = NodeData { name, transform, ..NodeData::default() };
        let complete = attributes.require(required, "it is left out with all that it holds");
        let role = if complete { self.read_role(kind, &mut attributes, &mut node) } else { None };
        self.loader.problems.extend(problems);
        Some((node, role?))
    }

    fn read_role(&mut self, kind: &str, attributes: &mut Attributes, node: &mut NodeData) -> Option<Role> {
        match kind {
            "Reference" => return self.template(attributes).map(Role::Reference),
            "Model" => return self.read_model(attributes).map(Role::Model),
            "Mesh" => return self.read_mesh(attributes).map(Role::Mesh),
            "Joint" => {
                let index = attributes.count("jointIndex", 0, u32::MAX) as usize;
                return Some(Role::Joint { index, place: attributes.element().place() });
            }
            "Camera" => {
                let output = attributes.path("outputTex").map(|name| self.output(name));
                node.camera = read_camera(attributes).map(|camera| CameraData { output, ..camera });
            }
            "Terrain" => {
                let (material, (path, place)) = (self.material(attributes), named_file(attributes, "heightmap"));
                let material = self.loader.report(material)?;
                let value = Arc::new(self.loader.terrain(&path, &place, material));
                node.attachments.push(Attachment { value, materials: vec![material] });
            }
            "Light" => {
                node.light = Some(read_light(attributes));
                if !attributes.text("material").is_empty() {
                    let material = self.material(attributes);
                    node.light_material = self.loader.tolerate(material);
                }
            }
            "Emitter" => {
                let (material, effect) = (self.material(attributes), self.effect(attributes));
                let materials = vec![self.loader.report(material)?];
                let value = Arc::new(Horde3dEmitter { effect: effect?, ..Horde3dEmitter::read(attributes) });
                node.attachments.push(Attachment { value, materials });
            }
            _ => {}
        }
        Some(Role::Plain)
    }

    fn material(&mut self, attributes: &Attributes) -> Result<usize, Diagnostic> {
        let (path, place) = named_file(attributes, "material");
        self.loader.material(&path, Some(&place))
    }

    /// It has the size of the image of its name, if there is one.
    fn output(&mut self, name: String) -> CameraOutput {
        let Loader { content, outputs, .. } = &mut self.loader;
        if let Some(known) = outputs.iter().find(|known| known.name == name) {
            return CameraOutput { name, size: known.size, shown_by: Vec::new() };
        }
        let image = content.find(&name).and_then(|file| read_texture(&file, &content.limits));
        let size = image.map_or([OUTPUT_SIDE; 2], |image| [image.width, image.height]);
        let output = CameraOutput { name, size, shown_by: Vec::new() };
        outputs.push(output.clone());
        output
    }

    fn template(&mut self, attributes: &Attributes) -> Option<Rc<Template>> {
        let (path, place) = named_file(attributes, "sceneGraph");
        // Each file that is open takes several times the stack of an element.
        let most = self.loader.content.limits.nesting / 8;
        let known = self.templates.get(&path);
        if self.reading.len() + known.and_then(Option::as_ref).map_or(0, |template| template.depth) >= most {
            let problem = Diagnostic::error("over-limit", format!("references nest more than {most} deep"));
            return self.loader.report(Err(problem.at(place)));
        }
        if let Some(known) = known {
            return known.clone();
        }
        let file = self.loader.find(&path, Some(&place)).and_then(|file| {
            let Some(first) = self.reading.iter().position(|open| *open == file.name) else { return Ok(file) };
            let message = format!("{} refers to {}", self.reading[first..].join(" refers to "), file.name);
            Err(Diagnostic::error("reference-cycle", message).at(place).help("remove one of these references"))
        });
        let template = self.loader.report(file).and_then(|file| self.read_template(&file));
        self.templates.insert(path, template.clone());
        template
    }

    fn effect(&mut self, attributes: &Attributes) -> Option<Horde3dParticleEffect> {
        let ((path, place), loader) = (named_file(attributes, "particleEffect"), &mut self.loader);
        *self.effects.entry(path).or_insert_with_key(|path| {
            let file = loader.find(path, Some(&place));
            let limits = &loader.content.limits;
            let effect = file.and_then(|file| read_horde3d_particle_effect(&file, limits, &mut loader.problems));
            loader.report(effect)
        })
    }

    fn read_model(&mut self, attributes: &mut Attributes) -> Option<Model> {
        let ((path, place), loader) = (named_file(attributes, "geometry"), &mut self.loader);
        let geometry = self.geometries.entry(path.clone()).or_insert_with(|| {
            let file = loader.find(&path, Some(&place));
            let geometry =
                file.and_then(|file| loader.spend(file.bytes.len() as u64).and_then(|()| Geometry::read(&file)));
            loader.report(geometry).map(Rc::new)
        });
        Some(Model {
            geometry: geometry.clone()?,
            geometry_path: path,
            software_skinning: attributes.flag("softwareSkinning", false),
            lod_distances: attributes.numbers(["lodDist1", "lodDist2", "lodDist3", "lodDist4"], f32::INFINITY),
        })
    }

    fn read_mesh(&mut self, attributes: &mut Attributes) -> Option<Mesh> {
        let kinds =
            [("TriangleList", Some(Topology::Triangles)), ("LineList", Some(Topology::Lines)), ("Patches", None)];
        let Some(topology) = attributes.keyword("primType", &kinds).unwrap_or(Some(Topology::Triangles)) else {
            let problem = Diagnostic::warning("unsupported", "there is no tessellation, so this mesh is left out");
            attributes.report("primType", problem.help("subdivide it in a modelling tool, and export triangles"));
            return None;
        };
        let material = self.material(attributes);
        Some(Mesh {
            material: self.loader.report(material)?,
            start: attributes.count("batchStart", 0, u32::MAX),
            count: attributes.count("batchCount", 0, u32::MAX),
            level: attributes.count("lodLevel", 0, u32::MAX) as usize,
            topology,
            place: attributes.element().place(),
        })
    }
}

fn named_file(attributes: &Attributes, name: &str) -> (String, Place) {
    (attributes.path(name).unwrap_or_default(), attributes.element().place_of(name))
}

/// The warning for a node that Horde3D has and Stagelight lacks.
fn unsupported(element: Element) -> Option<Diagnostic> {
    let message = "<Compute> nodes are not supported, so this is left out with all that it holds";
    let help = "run the shader with a pipeline's <Dispatch>, and draw its result from a Feature";
    (element.name() == "Compute").then(|| Diagnostic::warning("unsupported", message).at(element.place()).help(help))
}

fn read_transform(attributes: &mut Attributes) -> Transform {
    let [x, y, z] = attributes.numbers(["rx", "ry", "rz"], 0.0).map(f32::to_radians);
    Transform {
        translation: attributes.numbers(["tx", "ty", "tz"], 0.0).into(),
        rotation: Quat::from_euler(EulerRot::YXZ, y, x, z),
        scale: attributes.numbers(["sx", "sy", "sz"], 1.0).into(),
    }
}

fn read_camera(attributes: &mut Attributes) -> Option<CameraData> {
    const HALF_WIDTH: f32 = 0.055_228_457;
    const HALF_HEIGHT: f32 = 0.041_421_354;
    let extents = [
        ("leftPlane", -HALF_WIDTH),
        ("rightPlane", HALF_WIDTH),
        ("bottomPlane", -HALF_HEIGHT),
        ("topPlane", HALF_HEIGHT),
    ]
    .map(|(name, default)| attributes.number(name, default));
    let (near, far) = (attributes.number("nearPlane", 0.1), attributes.number("farPlane", 1000.0));
    let orthographic = attributes.flag("orthographic", false);
    if extents[0] == extents[1] || extents[2] == extents[3] || far <= near || (near <= 0.0 && !orthographic) {
        let problem = Diagnostic::warning("bad-camera", "this camera's planes enclose nothing, so it is left out");
        attributes.report("nearPlane", problem.help("opposite planes must differ, and 0 < nearPlane < farPlane"));
        return None;
    }
    let projection = match orthographic {
        true => Projection::Orthographic { extents, near, far },
        false => Projection::Frustum { extents, near, far },
    };
    Some(CameraData { projection, pipeline: attributes.path("pipeline"), output: None })
}

fn read_light(attributes: &mut Attributes) -> Light {
    /// Horde3D's cone fades in over this much of the cosine.
    const FADE: f32 = 0.2;
    let horde3d = Horde3dLight {
        fov: attributes.number("fov", 90.0),
        lighting_context: attributes.text("lightingContext").into(),
        shadow_context: attributes.text("shadowContext").into(),
        shadow_map_count: attributes.count("shadowMapCount", 0, 4),
        shadow_split_lambda: attributes.number("shadowSplitLambda", 0.5),
        shadow_map_bias: attributes.number("shadowMapBias", 0.005),
    };
    let outer = (horde3d.fov / 2.0).abs().to_radians();
    let spot = LightKind::Spot { inner: (outer.cos() + FADE).min(1.0).acos(), outer };
    Light {
        kind: if horde3d.fov.abs() < 180.0 { spot } else { LightKind::Point },
        color: attributes.numbers(["col_R", "col_G", "col_B"], 1.0).into(),
        intensity: attributes.number("colMult", 1.0),
        range: Some(attributes.number("radius", 100.0).max(0.0)),
        shadows: horde3d.shadow_map_count > 0,
        horde3d: Some(horde3d),
        ..Light::default()
    }
}
