//! The names by which Horde3D gives a shader its inputs. `engine.wesl` and `vertices.wesl` have their values.

/// Each uniform with its type, and whether it differs between the instances of one draw.
pub(super) const UNIFORMS: &[(&str, &str, bool)] = &[
    ("frameBufSize", "vec2", false),
    ("viewMat", "mat4", false),
    ("viewMatInv", "mat4", false),
    ("projMat", "mat4", false),
    ("viewProjMat", "mat4", false),
    ("viewProjMatInv", "mat4", false),
    ("viewerPos", "vec3", false),
    ("worldMat", "mat4", true),
    ("worldNormalMat", "mat3", true),
    ("nodeId", "float", true),
    ("lightPos", "vec4", false),
    ("lightDir", "vec4", false),
    ("lightColor", "vec3", false),
    ("shadowSplitDists", "vec4", false),
    ("shadowMapSize", "float", false),
    ("shadowBias", "float", false),
    ("olayColor", "vec4", true),
    ("terBlockParams", "vec4", false),
];

/// Each array of uniforms, with the type of its elements in WGSL.
pub(super) const ARRAYS: &[(&str, &str)] = &[
    ("skinMatRows", "vec4f"),
    ("customInstData", "vec4f"),
    ("shadowMats", "mat4x4f"),
    ("parPosArray", "vec3f"),
    ("parSizeAndRotArray", "vec2f"),
    ("parColorArray", "vec4f"),
];

/// What a context is drawn on.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Subject {
    Mesh,
    Terrain,
    Particles,
    Overlay,
    LightVolume,
    Quad,
}

impl Subject {
    pub fn of(has_flag: &mut dyn FnMut(&str) -> bool) -> Self {
        if has_flag("MESH") {
            let is_patch = ["TERRAIN", "MESH_UV1"].into_iter().all(&mut *has_flag);
            return if is_patch { Self::Terrain } else { Self::Mesh };
        }
        let flagged = [
            ("HORDE3D_PARTICLES", Self::Particles),
            ("HORDE3D_OVERLAY", Self::Overlay),
            ("LIGHT_VOLUME", Self::LightVolume),
        ];
        flagged.into_iter().find(|(flag, _)| has_flag(flag)).map_or(Self::Quad, |(_, subject)| subject)
    }

    /// The names of its attributes, by location.
    pub fn attributes(self) -> &'static [&'static str] {
        match self {
            Self::Mesh => &["vertPos", "normal", "tangent", "joints", "weights", "texCoords0", "texCoords1"],
            Self::Terrain => &["vertPos", "terHeight"],
            Self::Particles => &["texCoords0", "parIdx"],
            Self::Overlay => &["vertPos", "texCoords0"],
            Self::LightVolume | Self::Quad => &["vertPos"],
        }
    }

    /// The vertex stage's parameters after `index`, and the call that gives the attributes.
    pub fn source(self) -> (&'static str, &'static str) {
        match self {
            Self::Mesh => ("placed: stagelight::mesh::Placement, more: vertices::More", "mesh(placed, more)"),
            Self::Terrain => ("placed: stagelight::mesh::Placement, more: vertices::More", "terrain(placed, more)"),
            Self::Particles => ("", "particle(index)"),
            Self::Overlay => ("quad: stagelight::horde3d_overlay::Instance", "overlay(index, quad)"),
            Self::LightVolume => ("", "light_volume(index)"),
            Self::Quad => ("", "quad(index)"),
        }
    }
}
