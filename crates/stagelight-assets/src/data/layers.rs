//! The inputs that glTF's material extensions add to [`PBR_SHADER`](crate::PBR_SHADER).

use glam::{Vec3, Vec4};

use self::InputKind::{Color, ColorMap, Map, Number};

/// One of glTF's material extensions, as the stock shader takes it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct MaterialLayer {
    /// Its name in glTF, such as `KHR_materials_clearcoat`.
    pub extension: &'static str,
    /// The shader flag that compiles it in. A material that has any input which `switches` gets the flag.
    pub flag: &'static str,
    /// Its uniforms and textures.
    pub inputs: &'static [LayerInput],
}

/// A uniform or a texture of a [`MaterialLayer`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct LayerInput {
    /// Its name in a material.
    pub name: &'static str,
    /// Its JSON path within the extension's object, such as `clearcoatNormalTexture/scale`.
    pub path: &'static str,
    /// What it holds.
    pub kind: InputKind,
    /// Whether a material that has it has the layer. The other inputs do nothing alone.
    pub switches: bool,
}

/// What a [`LayerInput`] holds.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum InputKind {
    /// A number, with its default.
    Number(f32),
    /// A linear RGB colour, with the default of each channel.
    Color(f32),
    /// A texture of plain numbers.
    Map,
    /// A texture of sRGB colours.
    ColorMap,
}

impl InputKind {
    /// The uniform's default, as a material holds it. `None` for a texture.
    pub fn default_value(self) -> Option<Vec4> {
        match self {
            Self::Number(value) => Some(Vec4::X * value),
            Self::Color(value) => Some(Vec3::splat(value).extend(0.0)),
            Self::Map | Self::ColorMap => None,
        }
    }
}

const fn input(name: &'static str, path: &'static str, kind: InputKind) -> LayerInput {
    LayerInput { name, path, kind, switches: false }
}

const fn switch(name: &'static str, path: &'static str, kind: InputKind) -> LayerInput {
    LayerInput { name, path, kind, switches: true }
}

/// Every layer of the stock shader.
pub const MATERIAL_LAYERS: &[MaterialLayer] = &[
    MaterialLayer { extension: "KHR_materials_ior", flag: "IOR", inputs: &[switch("ior", "ior", Number(1.5))] },
    MaterialLayer {
        extension: "KHR_materials_specular",
        flag: "SPECULAR",
        inputs: &[
            switch("specular", "specularFactor", Number(1.0)),
            switch("specular_color", "specularColorFactor", Color(1.0)),
            switch("specular_map", "specularTexture", Map),
            switch("specular_color_map", "specularColorTexture", ColorMap),
        ],
    },
    MaterialLayer {
        extension: "KHR_materials_clearcoat",
        flag: "CLEARCOAT",
        inputs: &[
            switch("clearcoat", "clearcoatFactor", Number(0.0)),
            input("clearcoat_roughness", "clearcoatRoughnessFactor", Number(0.0)),
            input("clearcoat_normal_scale", "clearcoatNormalTexture/scale", Number(1.0)),
            input("clearcoat_map", "clearcoatTexture", Map),
            input("clearcoat_roughness_map", "clearcoatRoughnessTexture", Map),
            input("clearcoat_normal_map", "clearcoatNormalTexture", Map),
        ],
    },
    MaterialLayer {
        extension: "KHR_materials_sheen",
        flag: "SHEEN",
        inputs: &[
            switch("sheen_color", "sheenColorFactor", Color(0.0)),
            input("sheen_roughness", "sheenRoughnessFactor", Number(0.0)),
            input("sheen_color_map", "sheenColorTexture", ColorMap),
            input("sheen_roughness_map", "sheenRoughnessTexture", Map),
        ],
    },
    MaterialLayer {
        extension: "KHR_materials_anisotropy",
        flag: "ANISOTROPY",
        inputs: &[
            switch("anisotropy", "anisotropyStrength", Number(0.0)),
            input("anisotropy_rotation", "anisotropyRotation", Number(0.0)),
            input("anisotropy_map", "anisotropyTexture", Map),
        ],
    },
    MaterialLayer {
        extension: "KHR_materials_iridescence",
        flag: "IRIDESCENCE",
        inputs: &[
            switch("iridescence", "iridescenceFactor", Number(0.0)),
            input("iridescence_ior", "iridescenceIor", Number(1.3)),
            input("iridescence_thickness_min", "iridescenceThicknessMinimum", Number(100.0)),
            input("iridescence_thickness", "iridescenceThicknessMaximum", Number(400.0)),
            input("iridescence_map", "iridescenceTexture", Map),
            input("iridescence_thickness_map", "iridescenceThicknessTexture", Map),
        ],
    },
    MaterialLayer {
        extension: "KHR_materials_transmission",
        flag: "TRANSMISSION",
        inputs: &[
            switch("transmission", "transmissionFactor", Number(0.0)),
            input("transmission_map", "transmissionTexture", Map),
        ],
    },
    MaterialLayer {
        extension: "KHR_materials_volume",
        flag: "VOLUME",
        inputs: &[
            switch("thickness", "thicknessFactor", Number(0.0)),
            input("attenuation_color", "attenuationColor", Color(1.0)),
            // glTF's default is infinity, which a uniform cannot hold, and it forbids 0.
            input("attenuation_distance", "attenuationDistance", Number(0.0)),
            input("thickness_map", "thicknessTexture", Map),
        ],
    },
    MaterialLayer {
        extension: "KHR_materials_dispersion",
        flag: "DISPERSION",
        inputs: &[switch("dispersion", "dispersion", Number(0.0))],
    },
    MaterialLayer {
        extension: "KHR_materials_diffuse_transmission",
        flag: "DIFFUSE_TRANSMISSION",
        inputs: &[
            switch("diffuse_transmission", "diffuseTransmissionFactor", Number(0.0)),
            input("diffuse_transmission_color", "diffuseTransmissionColorFactor", Color(1.0)),
            input("diffuse_transmission_map", "diffuseTransmissionTexture", Map),
            input("diffuse_transmission_color_map", "diffuseTransmissionColorTexture", ColorMap),
        ],
    },
];
