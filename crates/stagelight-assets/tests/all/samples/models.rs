//! A glTF writer, and files made with it.

use base64::Engine;
use bytemuck::{Pod, cast_slice};
use serde_json::{Value, json};

use super::textures::{encode, pattern};

pub const I8: u32 = 5120;
pub const U8: u32 = 5121;
pub const I16: u32 = 5122;
pub const U16: u32 = 5123;
pub const F32: u32 = 5126;

pub const QUAD: [[f32; 3]; 4] = [[0.0, 0.0, 0.0], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [0.0, 1.0, 0.0]];
pub const QUAD_UVS: [[f32; 2]; 4] = [[0.0, 1.0], [1.0, 1.0], [1.0, 0.0], [0.0, 0.0]];
pub const QUAD_INDICES: [u16; 6] = [0, 1, 2, 0, 2, 3];

pub struct Gltf {
    pub doc: Value,
    pub binary: Vec<u8>,
}

impl Gltf {
    /// One node with a unit square. Accessor 0 holds its positions, and accessor 1 its indices.
    pub fn quad() -> Self {
        let doc = json!({
            "asset": {"version": "2.0"},
            "scenes": [{"nodes": [0]}],
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, "indices": 1}]}],
        });
        let mut file = Self { doc, binary: Vec::new() };
        file.accessor(F32, &QUAD);
        file.accessor(U16, &QUAD_INDICES.map(|index| [index]));
        file
    }

    pub fn push(&mut self, list: &str, item: Value) -> usize {
        let list = self.doc.as_object_mut().unwrap().entry(list).or_insert(json!([])).as_array_mut().unwrap();
        list.push(item);
        list.len() - 1
    }

    pub fn view(&mut self, bytes: &[u8]) -> usize {
        let view = json!({"buffer": 0, "byteOffset": self.binary.len(), "byteLength": bytes.len()});
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.push("bufferViews", view)
    }

    pub fn accessor<T: Pod, const N: usize>(&mut self, component: u32, elements: &[[T; N]]) -> usize {
        let view = self.view(cast_slice(elements.as_flattened()));
        let shape = match N {
            1 => "SCALAR".into(),
            16 => "MAT4".into(),
            _ => format!("VEC{N}"),
        };
        let accessor = json!({"bufferView": view, "componentType": component, "count": elements.len(), "type": shape});
        self.push("accessors", accessor)
    }

    pub fn primitive(&mut self) -> &mut Value {
        &mut self.doc["meshes"][0]["primitives"][0]
    }

    pub fn attribute<T: Pod, const N: usize>(&mut self, name: &str, component: u32, elements: &[[T; N]]) -> usize {
        let accessor = self.accessor(component, elements);
        self.primitive()["attributes"][name] = accessor.into();
        accessor
    }

    pub fn texture(&mut self, file: &[u8]) -> usize {
        let view = self.view(file);
        let image = self.push("images", json!({"bufferView": view}));
        self.push("textures", json!({"source": image}))
    }

    pub fn material(&mut self, material: Value) {
        self.primitive()["material"] = self.push("materials", material).into();
    }

    /// The JSON, with its buffer at `uri`, or else embedded.
    pub fn text(&self, uri: Option<&str>) -> String {
        let embedded = format!("data:;base64,{}", base64::engine::general_purpose::STANDARD.encode(&self.binary));
        let mut doc = self.doc.clone();
        doc["buffers"] = json!([{"byteLength": self.binary.len(), "uri": uri.unwrap_or(&embedded)}]);
        serde_json::to_string_pretty(&doc).unwrap()
    }

    pub fn glb(&self) -> Vec<u8> {
        let mut doc = self.doc.clone();
        doc["buffers"] = json!([{"byteLength": self.binary.len()}, {"byteLength": 1 << 20}]);
        let mut text = doc.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');
        let word = |length: usize| (length as u32).to_le_bytes();
        let header = [*b"glTF", word(2), word(28 + text.len() + self.binary.len()), word(text.len()), *b"JSON"];
        [header.as_flattened(), &text, &word(self.binary.len()), b"BIN\0", &self.binary].concat()
    }
}

/// A little of everything that needs no decoder of its own.
pub fn everything() -> Gltf {
    let mut file = Gltf::quad();
    file.attribute("TEXCOORD_0", F32, &QUAD_UVS);
    file.attribute("NORMAL", F32, &[[0.0_f32, 0.0, 1.0]; 4]);
    file.attribute("COLOR_0", U8, &[[255_u8, 0, 51, 255]; 4]);
    file.attribute("JOINTS_0", U8, &[[0_u8, 1, 0, 0]; 4]);
    file.attribute("WEIGHTS_0", F32, &[[0.5_f32, 0.5, 0.0, 0.0]; 4]);
    let (place, offset) = (file.view(&[2]), file.view(cast_slice(&[0.0_f32, 0.0, 1.0])));
    let sparse =
        json!({"count": 1, "indices": {"bufferView": place, "componentType": U8}, "values": {"bufferView": offset}});
    let offsets = file.push("accessors", json!({"componentType": F32, "count": 4, "type": "VEC3", "sparse": sparse}));
    file.primitive()["targets"] = json!([{"POSITION": offsets}]);
    file.doc["meshes"][0]["extras"] = json!({"targetNames": ["dépli"]});
    file.doc["meshes"][0]["weights"] = json!([0.25]);

    let texture = json!({"index": file.texture(&encode(pattern(), image::ImageFormat::Png))});
    file.push("materials", json!({"extensions": {"KHR_materials_pbrSpecularGlossiness": {"diffuseTexture": texture}}}));
    file.material(json!({"normalTexture": texture, "alphaMode": "MASK"}));
    file.primitive()["extensions"] =
        json!({"KHR_materials_variants": {"mappings": [{"material": 0, "variants": [0]}]}});

    let binds = file.accessor(F32, &[glam::Mat4::from_translation(glam::Vec3::X).to_cols_array(); 2]);
    file.push("skins", json!({"joints": [1, 2], "inverseBindMatrices": binds}));
    file.push("cameras", json!({"type": "perspective", "perspective": {"yfov": 1, "znear": 0.5}}));
    file.doc["extensions"] = json!({
        "KHR_lights_punctual": {"lights": [{"type": "spot", "intensity": 40, "spot": {"innerConeAngle": 0.25}}]},
        "KHR_materials_variants": {"variants": [{"name": "worn"}]},
    });
    file.doc["nodes"] = json!([
        {"name": "body", "mesh": 0, "skin": 0, "children": [1, 3]},
        {"name": "hip", "children": [2], "camera": 0, "matrix": [0, 2, 0, 0, 2, 0, 0, 0, 0, 0, 2, 0, 1, 2, 3, 1]},
        {"name": "knee", "rotation": [0, 0, 0, 2], "extensions": {"KHR_lights_punctual": {"light": 0}}},
        {"name": "copies", "mesh": 0, "extensions": {"EXT_mesh_gpu_instancing": {"attributes": {"TRANSLATION": 0}}}},
    ]);

    let times = file.accessor(F32, &[[0.0_f32], [1.5]]);
    let turns = file.accessor(I16, &[[0_i16, 0, 0, 16000], [0, -32767, 0, 0]]);
    let weights = file.accessor(F32, &[[0.5_f32]; 6]);
    let channel =
        |sampler: u32, node: u32, path: &str| json!({"sampler": sampler, "target": {"node": node, "path": path}});
    let animation = json!({
        "name": "walk",
        "samplers": [{"input": times, "output": turns}, {"input": times, "output": weights, "interpolation": "CUBICSPLINE"}],
        "channels": [channel(0, 1, "rotation"), channel(0, 2, "rotation"), channel(1, 3, "weights")],
    });
    file.doc["animations"] = json!([animation, animation]);
    file
}

/// The square, with normals along +Z, under the extension of this name.
#[cfg(feature = "meshopt")]
pub fn meshopt_quad(extension: &str) -> Gltf {
    use meshoptimizer_rs::codec;
    let mut file = Gltf::quad();
    file.doc["extensionsRequired"] = json!([extension]);
    let normals = file.attribute("NORMAL", I8, &[[0_i8; 3]; 4]);
    file.doc["bufferViews"][normals]["byteStride"] = 4.into();
    let (encoding, work) = (codec::VertexEncoding::DEFAULT, &mut meshoptimizer_rs::Workspace::default());
    let octahedral = codec::encode_filter_oct(4, 4, 8, [[0.0, 0.0, 1.0, 0.0]; 4].as_flattened(), work).unwrap();
    let indices = codec::encode_index_buffer(&QUAD_INDICES.map(u32::from), codec::IndexEncoding::DEFAULT, work);
    let streams = [
        (codec::encode_vertex_buffer(bytemuck::cast_slice(&QUAD), 4, 12, encoding, work), "ATTRIBUTES", "NONE", 4, 12),
        (indices, "TRIANGLES", "NONE", 6, 2),
        (codec::encode_vertex_buffer(&octahedral, 4, 4, encoding, work), "ATTRIBUTES", "OCTAHEDRAL", 4, 4),
    ];
    for (view, (bytes, mode, filter, count, stride)) in streams.into_iter().enumerate() {
        let (offset, bytes) = (file.binary.len(), bytes.unwrap());
        file.view(&bytes);
        file.doc["bufferViews"][view]["buffer"] = 1.into();
        file.doc["bufferViews"][view]["extensions"][extension] = json!({
            "buffer": 0, "byteOffset": offset, "byteLength": bytes.len(),
            "byteStride": stride, "count": count, "mode": mode, "filter": filter,
        });
    }
    file
}

#[cfg(feature = "draco")]
pub fn draco_quad() -> Gltf {
    use draco_core::*;
    let mut positions = PointAttribute::new();
    positions.init(GeometryAttributeType::Position, 3, DataType::Float32, false, 4);
    positions.buffer_mut().write(0, cast_slice(&QUAD));
    let mut mesh = Mesh::new();
    mesh.set_num_points(4);
    mesh.add_attribute(positions);
    QUAD_INDICES.as_chunks().0.iter().for_each(|face| mesh.add_face(face.map(|index| PointIndex(index.into()))));
    let (mut encoder, mut bytes) = (MeshEncoder::new(), EncoderBuffer::new());
    encoder.set_mesh(mesh);
    encoder.encode(&EncoderOptions::new(), &mut bytes).unwrap();

    let mut file = Gltf::quad();
    file.binary.fill(0);
    let view = file.view(bytes.data());
    file.doc["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    file.primitive()["extensions"]["KHR_draco_mesh_compression"] =
        json!({"bufferView": view, "attributes": {"POSITION": 0}});
    file
}

/// One file of each kind.
pub fn all() -> Vec<Vec<u8>> {
    vec![
        everything().glb(),
        everything().text(None).into_bytes(),
        #[cfg(feature = "meshopt")]
        meshopt_quad("EXT_meshopt_compression").glb(),
        #[cfg(feature = "draco")]
        draco_quad().glb(),
    ]
}
