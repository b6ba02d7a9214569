//! Glass, cloth, car paint and the like: the layers that glTF's extensions add to a material.

use glam::Vec3;
use stagelight_assets::MATERIAL_LAYERS;

use crate::Material;

impl Material {
    /// The index of refraction, which sets how much a surface that is not metal reflects, and how far its
    /// [`volume`](Self::volume) bends light: 1.33 for water, 1.5 for glass and by default, 2.42 for diamond.
    #[must_use]
    pub fn ior(self, ior: f32) -> Self {
        self.uniform("ior", ior)
    }

    /// Scales the reflection of a surface that is not metal, and tints it where it is seen head on.
    #[must_use]
    pub fn specular(self, strength: f32, color: impl Into<Vec3>) -> Self {
        self.uniform("specular", strength).uniform("specular_color", color.into())
    }

    /// A varnish over all else, from 0 to 1, with a roughness of its own.
    #[must_use]
    pub fn clearcoat(self, strength: f32, roughness: f32) -> Self {
        self.uniform("clearcoat", strength).uniform("clearcoat_roughness", roughness)
    }

    /// The fibres of a cloth. The lower the roughness, the nearer to the outline they shine.
    #[must_use]
    pub fn sheen(self, color: impl Into<Vec3>, roughness: f32) -> Self {
        self.uniform("sheen_color", color.into()).uniform("sheen_roughness", roughness)
    }

    /// Stretches highlights, as on brushed metal, by 0 to 1. The direction is in radians anticlockwise from the tangent.
    #[must_use]
    pub fn anisotropy(self, strength: f32, rotation: f32) -> Self {
        self.uniform("anisotropy", strength).uniform("anisotropy_rotation", rotation)
    }

    /// A thin film, such as soap or oil, from 0 to 1, with its index of refraction and its thickness.
    #[must_use]
    pub fn iridescence(self, strength: f32, ior: f32, nanometres: f32) -> Self {
        self.uniform("iridescence", strength)
            .uniform("iridescence_ior", ior)
            .uniform("iridescence_thickness", nanometres)
    }

    /// From 0 for paint to 1 for glass. The base colour tints what is seen through it, and roughness frosts it.
    #[must_use]
    pub fn transmission(self, share: f32) -> Self {
        self.uniform("transmission", share)
    }

    /// Makes a closed mesh that transmits light a solid, `thickness` deep in the mesh's own units. White light turns to
    /// `color` after `distance` metres in it; with a distance of 0 it stays white.
    #[must_use]
    pub fn volume(self, thickness: f32, color: impl Into<Vec3>, distance: f32) -> Self {
        self.uniform("thickness", thickness)
            .uniform("attenuation_color", color.into())
            .uniform("attenuation_distance", distance)
    }

    /// How far a [`volume`](Self::volume) parts colours, as 20 over the Abbe number: 0.36 for diamond.
    #[must_use]
    pub fn dispersion(self, dispersion: f32) -> Self {
        self.uniform("dispersion", dispersion)
    }

    /// The share of scattered light that leaves by the far side, as through a leaf or paper, and its colour.
    #[must_use]
    pub fn diffuse_transmission(self, share: f32, color: impl Into<Vec3>) -> Self {
        self.uniform("diffuse_transmission", share).uniform("diffuse_transmission_color", color.into())
    }

    /// The shader flags that its values and textures switch on, such as `CLEARCOAT` for the value `clearcoat`.
    ///
    /// Having the value is enough, whatever it is, so that fading a layer in and out compiles nothing.
    pub fn layer_flags(&self) -> impl Iterator<Item = &'static str> {
        let has = |name| self.uniform_value(name).is_some() || self.textures.iter().any(|(own, _)| own == name);
        MATERIAL_LAYERS
            .iter()
            .filter(move |layer| layer.inputs.iter().any(|input| input.switches && has(input.name)))
            .map(|layer| layer.flag)
    }

    /// Whether a flag is among its own [`flags`](Self::flags) or its [`layer_flags`](Self::layer_flags).
    pub fn has_flag(&self, flag: &str) -> bool {
        self.flags.iter().any(|own| own == flag) || self.layer_flags().any(|own| own == flag)
    }
}
