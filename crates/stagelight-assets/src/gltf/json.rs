//! The parts of a glTF document that are read. Nothing here is checked beyond its type.

use std::collections::BTreeMap;
use std::fmt;

use serde::Deserialize;
use serde::de::{self, Deserializer};

/// An index, count or code. glTF lets a file write one as `3.0` or `3e0`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Int(pub u32);

impl Int {
    pub fn get(self) -> usize {
        self.0 as usize
    }
}

impl fmt::Display for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<'de> Deserialize<'de> for Int {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let number = f64::deserialize(deserializer)?;
        if f64::from(number as u32) == number {
            return Ok(Self(number as u32));
        }
        Err(de::Error::custom(format_args!("expected a whole number from 0 to {}, not {number}", u32::MAX)))
    }
}

/// Declares JSON objects. A field without `#[serde(default)]` that is not an `Option` is required.
macro_rules! objects {
    ($($(#[$outer:meta])* $name:ident { $($(#[$inner:meta])* $field:ident: $kind:ty,)* })*) => {$(
        #[derive(Default, Deserialize)]
        #[serde(rename_all = "camelCase", expecting = "an object")]
        $(#[$outer])*
        pub struct $name { $($(#[$inner])* pub $field: $kind,)* }
    )*};
}

/// Accessors by the attribute that they hold.
pub type Attributes = BTreeMap<String, Int>;

objects! {
    #[serde(default)]
    Document {
        asset: Option<Asset>,
        extensions_used: Vec<String>,
        extensions_required: Vec<String>,
        buffers: Vec<Buffer>,
        buffer_views: Vec<View>,
        accessors: Vec<Accessor>,
        images: Vec<Image>,
        samplers: Vec<Sampler>,
        textures: Vec<Texture>,
        materials: Vec<Material>,
        meshes: Vec<Mesh>,
        cameras: Vec<Camera>,
        skins: Vec<Skin>,
        nodes: Vec<Node>,
        scenes: Vec<Scene>,
        scene: Option<Int>,
        animations: Vec<Animation>,
        extensions: DocumentExtensions,
    }
    Asset {
        version: String,
        min_version: Option<String>,
    }
    #[serde(default)]
    DocumentExtensions {
        #[serde(rename = "KHR_lights_punctual")]
        punctual: Lights,
        #[serde(rename = "KHR_materials_variants")]
        variants: Variants,
    }
    #[serde(default)]
    Lights { lights: Vec<Light>, }
    #[serde(default)]
    Variants { variants: Vec<Variant>, }
    Variant { name: Option<String>, }

    Buffer { uri: Option<String>, }
    View {
        buffer: Int,
        #[serde(default)]
        byte_offset: Int,
        byte_length: Int,
        #[serde(default)]
        byte_stride: Int,
        #[cfg(feature = "meshopt")]
        #[serde(default)]
        extensions: ViewExtensions,
    }
    #[cfg(feature = "meshopt")]
    ViewExtensions {
        #[serde(rename = "KHR_meshopt_compression", alias = "EXT_meshopt_compression")]
        meshopt: Option<Box<Meshopt>>,
    }
    #[cfg(feature = "meshopt")]
    Meshopt {
        buffer: Int,
        #[serde(default)]
        byte_offset: Int,
        byte_length: Int,
        byte_stride: Int,
        count: Int,
        mode: String,
        filter: Option<String>,
    }
    Accessor {
        buffer_view: Option<Int>,
        #[serde(default)]
        byte_offset: Int,
        component_type: Int,
        #[serde(default)]
        normalized: bool,
        count: Int,
        #[serde(rename = "type")]
        shape: String,
        sparse: Option<Box<Sparse>>,
    }
    Sparse {
        count: Int,
        indices: SparsePart,
        values: SparsePart,
    }
    SparsePart {
        buffer_view: Int,
        #[serde(default)]
        byte_offset: Int,
        #[serde(default)]
        component_type: Int,
    }

    Image {
        name: Option<String>,
        uri: Option<String>,
        buffer_view: Option<Int>,
    }
    #[serde(default)]
    Sampler {
        mag_filter: Int,
        min_filter: Int,
        wrap_s: Int,
        wrap_t: Int,
    }
    #[serde(default)]
    Texture {
        sampler: Option<Int>,
        source: Option<Int>,
        extensions: TextureExtensions,
    }
    #[serde(default)]
    TextureExtensions {
        #[serde(rename = "KHR_texture_basisu")]
        basis: TextureSource,
        #[serde(rename = "EXT_texture_webp")]
        webp: TextureSource,
        #[serde(rename = "MSFT_texture_dds")]
        dds: TextureSource,
    }
    TextureSource { source: Option<Int>, }
    TextureUse {
        index: Int,
        #[serde(default)]
        tex_coord: Int,
        scale: Option<f32>,
        strength: Option<f32>,
        #[serde(default)]
        extensions: TextureUseExtensions,
    }
    #[serde(default)]
    TextureUseExtensions {
        #[serde(rename = "KHR_texture_transform")]
        transform: TextureTransform,
    }
    #[derive(Clone, Copy)]
    #[serde(default)]
    TextureTransform {
        offset: [f32; 2],
        rotation: f32,
        scale: Option<[f32; 2]>,
        tex_coord: Option<Int>,
    }

    #[serde(default)]
    Material {
        name: Option<String>,
        pbr_metallic_roughness: Option<MetallicRoughness>,
        normal_texture: Option<TextureUse>,
        occlusion_texture: Option<TextureUse>,
        emissive_texture: Option<TextureUse>,
        emissive_factor: [f32; 3],
        alpha_mode: Option<String>,
        alpha_cutoff: Option<f32>,
        double_sided: bool,
        extensions: MaterialExtensions,
    }
    MetallicRoughness {
        base_color_factor: Option<[f32; 4]>,
        base_color_texture: Option<TextureUse>,
        metallic_factor: Option<f32>,
        roughness_factor: Option<f32>,
        metallic_roughness_texture: Option<TextureUse>,
    }
    #[serde(default)]
    MaterialExtensions {
        #[serde(rename = "KHR_materials_unlit")]
        unlit: Option<de::IgnoredAny>,
        #[serde(rename = "KHR_materials_emissive_strength")]
        emissive: EmissiveStrength,
        #[serde(rename = "KHR_materials_pbrSpecularGlossiness")]
        specular_glossiness: Option<SpecularGlossiness>,
        #[serde(flatten)]
        others: serde_json::Map<String, serde_json::Value>,
    }
    EmissiveStrength { emissive_strength: Option<f32>, }
    SpecularGlossiness {
        diffuse_factor: Option<[f32; 4]>,
        diffuse_texture: Option<TextureUse>,
        specular_factor: Option<[f32; 3]>,
        glossiness_factor: Option<f32>,
        specular_glossiness_texture: Option<TextureUse>,
    }

    #[serde(default)]
    Mesh {
        name: Option<String>,
        primitives: Vec<Primitive>,
        weights: Vec<f32>,
        extras: serde_json::Value,
    }
    #[serde(default)]
    Primitive {
        attributes: Attributes,
        indices: Option<Int>,
        material: Option<Int>,
        mode: Option<Int>,
        targets: Vec<Attributes>,
        extensions: PrimitiveExtensions,
    }
    #[serde(default)]
    PrimitiveExtensions {
        #[serde(rename = "KHR_draco_mesh_compression")]
        draco: Option<Draco>,
        #[serde(rename = "KHR_materials_variants")]
        variants: Mappings,
    }
    #[derive(PartialEq, Eq, Hash)]
    Draco {
        buffer_view: Int,
        attributes: Attributes,
    }
    #[serde(default)]
    Mappings { mappings: Vec<Mapping>, }
    Mapping {
        material: Int,
        variants: Vec<Int>,
    }

    #[serde(default)]
    Scene { nodes: Vec<Int>, }
    #[serde(default)]
    Node {
        name: Option<Box<str>>,
        children: Box<[Int]>,
        matrix: Option<Box<[f32; 16]>>,
        translation: [f32; 3],
        rotation: [f32; 4],
        scale: Option<[f32; 3]>,
        mesh: Option<Int>,
        skin: Option<Int>,
        camera: Option<Int>,
        weights: Box<[f32]>,
        extensions: Option<Box<NodeExtensions>>,
    }
    NodeExtensions {
        #[serde(rename = "KHR_lights_punctual")]
        light: Option<NodeLight>,
        #[serde(rename = "EXT_mesh_gpu_instancing")]
        instancing: Option<Instancing>,
        #[serde(rename = "KHR_node_visibility")]
        visibility: Option<Visibility>,
    }
    Visibility { visible: Option<bool>, }
    NodeLight { light: Int, }
    Instancing { attributes: Attributes, }
    Skin {
        joints: Vec<Int>,
        inverse_bind_matrices: Option<Int>,
    }
    Camera {
        #[serde(rename = "type", default)]
        kind: String,
        perspective: Option<Perspective>,
        orthographic: Option<Orthographic>,
    }
    Perspective {
        yfov: f32,
        znear: f32,
        zfar: Option<f32>,
    }
    Orthographic {
        xmag: f32,
        ymag: f32,
        znear: f32,
        zfar: f32,
    }
    Light {
        #[serde(rename = "type")]
        kind: String,
        color: Option<[f32; 3]>,
        intensity: Option<f32>,
        range: Option<f32>,
        #[serde(default)]
        spot: Spot,
    }
    #[serde(default)]
    Spot {
        inner_cone_angle: f32,
        outer_cone_angle: Option<f32>,
    }

    #[serde(default)]
    Animation {
        name: Option<String>,
        channels: Vec<Channel>,
        samplers: Vec<Keys>,
    }
    Channel {
        sampler: Int,
        target: ChannelTarget,
    }
    ChannelTarget {
        node: Option<Int>,
        path: String,
        extensions: Option<Box<ChannelTargetExtensions>>,
    }
    ChannelTargetExtensions {
        #[serde(rename = "KHR_animation_pointer")]
        pointer: Option<Pointer>,
    }
    Pointer { pointer: String, }
    Keys {
        input: Int,
        output: Int,
        interpolation: Option<String>,
    }
}
