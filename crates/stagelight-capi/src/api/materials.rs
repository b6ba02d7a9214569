//! Materials.
//!
//! The stock shader has the uniforms `base_color`, `emissive`, `metallic`, `roughness`, `normal_scale` and
//! `occlusion_strength`, and the textures `base_color_map`, `metallic_roughness_map`, `normal_map`, `occlusion_map` and
//! `emissive_map`. They mean what they do in glTF. docs/gltf-materials.md lists those of glTF's extensions.

use stagelight::glam::{Affine2, Vec4};
use stagelight::{AlphaMode, Filter, Material, MaterialId, Sampler, TextureId, TextureSlot, Wrap};

use super::prelude::*;

/// What a surface's alpha means.
#[derive(Clone, Copy, CheckedBitPattern, NoUninit)]
#[repr(u32)]
pub enum sl_alpha {
    /// Nothing.
    SL_ALPHA_OPAQUE = 0,
    /// The surface has a hole wherever it is below the cutoff.
    SL_ALPHA_MASK = 1,
    /// Coverage.
    SL_ALPHA_BLEND = 2,
}

/// What a coordinate outside 0 to 1 reads.
#[derive(Clone, Copy, CheckedBitPattern, NoUninit)]
#[repr(u32)]
#[allow(missing_docs)]
pub enum sl_wrap {
    SL_WRAP_REPEAT = 0,
    SL_WRAP_CLAMP = 1,
    SL_WRAP_MIRROR = 2,
}

/// A material.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct sl_material_desc {
    struct_size: u32,
    /// `SL_ALPHA_OPAQUE`.
    alpha: Choice<sl_alpha>,
    /// For `SL_ALPHA_MASK`; 0.5.
    cutoff: f32,
    /// Whether back faces are drawn; false.
    double_sided: sl_bool,
    /// A texture that multiplies `base_color`; 0.
    base_color_map: sl_texture,
    /// Linear RGBA; white.
    base_color: sl_vec4,
    /// The light that it gives off; black.
    emissive: sl_vec3,
    /// From 0, the default, for paint or stone to 1 for metal.
    metallic: f32,
    /// From 0 for a mirror to 1 for chalk; 0.8.
    roughness: f32,
    /// Shows the base colour whatever the light; false.
    unlit: sl_bool,
    /// For `sl_material_find` and reports.
    name: Text,
    /// The content path of a shader of your own, or NULL for the stock one. Such a shader starts with its own values,
    /// and takes only those here that are not at their defaults.
    shader: Text,
    /// What a pipeline's `class` filters match, such as "Unit".
    class_name: Text,
    /// The index of refraction; 1.5.
    ior: f32,
    /// Scales the reflection of what is not metal; 1.
    specular: f32,
    /// Tints that reflection where it is seen head on; white.
    specular_color: sl_vec3,
    /// A varnish over all else, up to 1; 0.
    clearcoat: f32,
    /// The varnish's own; 0.
    clearcoat_roughness: f32,
    /// The colour of a cloth's fibres; black.
    sheen_color: sl_vec3,
    /// The lower, the nearer to the outline they shine; 0.
    sheen_roughness: f32,
    /// Stretches highlights, up to 1; 0.
    anisotropy: f32,
    /// Their direction, in radians anticlockwise from the tangent; 0.
    anisotropy_rotation: f32,
    /// A thin film, up to 1; 0.
    iridescence: f32,
    /// The film's index of refraction; 1.3.
    iridescence_ior: f32,
    /// The film's thickness in nanometres; 400.
    iridescence_thickness: f32,
    /// Its thickness where `iridescence_thickness_map` is 0; 100.
    iridescence_thickness_min: f32,
    /// Up to 1 for glass; 0.
    transmission: f32,
    /// The depth of a solid that transmits light, in the mesh's units; 0, a thin wall.
    thickness: f32,
    /// What white light turns to after `attenuation_distance` in that solid; white.
    attenuation_color: sl_vec3,
    /// In metres; 0, which absorbs nothing.
    attenuation_distance: f32,
    /// How far that solid parts colours, as 20 over the Abbe number; 0.
    dispersion: f32,
    /// The share of scattered light that leaves by the far side; 0.
    diffuse_transmission: f32,
    /// That light's colour; white.
    diffuse_transmission_color: sl_vec3,
}

growable!(sl_material_desc {
    cutoff: 0.5,
    base_color: Vec4::ONE.into(),
    roughness: 0.8,
    ior: 1.5,
    specular: 1.0,
    specular_color: Vec3::ONE.into(),
    iridescence_ior: 1.3,
    iridescence_thickness: 400.0,
    iridescence_thickness_min: 100.0,
    attenuation_color: Vec3::ONE.into(),
    diffuse_transmission_color: Vec3::ONE.into(),
});

/// How a material reads a texture.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct sl_sampler_desc {
    struct_size: u32,
    /// `SL_WRAP_REPEAT`.
    wrap_u: Choice<sl_wrap>,
    /// `SL_WRAP_REPEAT`.
    wrap_v: Choice<sl_wrap>,
    /// Shows texels as squares; false.
    nearest: sl_bool,
    /// Reads only the largest level; false.
    no_mips: sl_bool,
    /// Which of the mesh's coordinates to use: 0, the default, or 1.
    uv_set: u32,
    /// Multiplies them; {1, 1}.
    scale: sl_vec2,
    /// Then turns them, in radians; 0.
    angle: f32,
    /// Is then added to them; {0, 0}.
    offset: sl_vec2,
}

growable!(sl_sampler_desc { scale: Vec2::ONE.into() });

fn alpha_mode(alpha: Choice<sl_alpha>, cutoff: f32) -> Outcome<AlphaMode> {
    Ok(match alpha.get()? {
        sl_alpha::SL_ALPHA_OPAQUE => AlphaMode::Opaque,
        sl_alpha::SL_ALPHA_MASK => AlphaMode::Mask(cutoff),
        sl_alpha::SL_ALPHA_BLEND => AlphaMode::Blend,
    })
}

impl sl_material_desc {
    fn uniforms(&self) -> impl Iterator<Item = (&'static str, Vec4)> {
        let numbers = [
            ("metallic", self.metallic),
            ("roughness", self.roughness),
            ("ior", self.ior),
            ("specular", self.specular),
            ("clearcoat", self.clearcoat),
            ("clearcoat_roughness", self.clearcoat_roughness),
            ("sheen_roughness", self.sheen_roughness),
            ("anisotropy", self.anisotropy),
            ("anisotropy_rotation", self.anisotropy_rotation),
            ("iridescence", self.iridescence),
            ("iridescence_ior", self.iridescence_ior),
            ("iridescence_thickness", self.iridescence_thickness),
            ("iridescence_thickness_min", self.iridescence_thickness_min),
            ("transmission", self.transmission),
            ("thickness", self.thickness),
            ("attenuation_distance", self.attenuation_distance),
            ("dispersion", self.dispersion),
            ("diffuse_transmission", self.diffuse_transmission),
        ];
        let colors = [
            ("emissive", self.emissive),
            ("specular_color", self.specular_color),
            ("sheen_color", self.sheen_color),
            ("attenuation_color", self.attenuation_color),
            ("diffuse_transmission_color", self.diffuse_transmission_color),
        ];
        let numbers = numbers.into_iter().map(|(name, value)| (name, Vec4::X * value));
        let colors = colors.into_iter().map(|(name, value)| (name, Vec3::from(value).extend(0.0)));
        numbers.chain(colors).chain([("base_color", self.base_color.into())])
    }

    fn material(&self) -> Outcome<Material> {
        let defaults: Self = crate::boundary::Growable::defaults();
        let mut material = self.shader.optional("the shader")?.map_or_else(Material::pbr, Material::with_shader);
        for ((name, value), (_, default)) in self.uniforms().zip(defaults.uniforms()) {
            if value != default {
                material = material.uniform(name, value);
            }
        }
        if let Some(texture) = optional(self.base_color_map, TextureId::from_bits) {
            material = material.texture("base_color_map", texture);
        }
        if self.unlit != 0 {
            material = material.flag("UNLIT");
        }
        (material.alpha, material.double_sided) = (alpha_mode(self.alpha, self.cutoff)?, self.double_sided != 0);
        Ok(material.named(self.name.or_empty("the name")?).class(self.class_name.or_empty("the class")?))
    }
}

impl sl_sampler_desc {
    fn apply(&self, slot: &mut TextureSlot<TextureId>) -> Outcome {
        let wrap = |wrap: Choice<sl_wrap>| {
            wrap.get().map(|wrap| match wrap {
                sl_wrap::SL_WRAP_REPEAT => Wrap::Repeat,
                sl_wrap::SL_WRAP_CLAMP => Wrap::Clamp,
                sl_wrap::SL_WRAP_MIRROR => Wrap::Mirror,
            })
        };
        let (mut sampler, filter) =
            (Sampler::default(), if self.nearest == 0 { Filter::Linear } else { Filter::Nearest });
        sampler.wrap = [wrap(self.wrap_u)?, wrap(self.wrap_v)?];
        (sampler.magnify, sampler.minify, sampler.mips) = (filter, filter, (self.no_mips == 0).then_some(filter));
        slot.transform = Affine2::from_scale_angle_translation(self.scale.into(), self.angle, self.offset.into());
        require!(self.uv_set <= 1, "a mesh has no set of coordinates {}", self.uv_set);
        require!(slot.transform.is_finite(), "the sampler holds a NaN or an infinity");
        (slot.sampler, slot.uv_set) = (Some(sampler), self.uv_set);
        Ok(())
    }
}

/// Adds a material. With NULL it is white, lit and fairly rough.
#[unsafe(no_mangle)]
pub extern "C" fn sl_material_create(
    renderer: sl_renderer,
    desc: In<sl_material_desc>,
    material: Found<sl_material>,
) -> sl_result {
    with(renderer, |host| material.put(host.scene().add_material(desc.desc()?.material()?)?.to_bits()))
}

/// Loads the material file at a content path. The same path gives the same handle again.
#[unsafe(no_mangle)]
pub extern "C" fn sl_material_load(renderer: sl_renderer, path: Text, material: Found<sl_material>) -> sl_result {
    with(renderer, |host| material.put(host.renderer.load_material(path.get("the path")?)?.to_bits()))
}

/// Adds a copy of a material, with no name, to change for some objects alone.
#[unsafe(no_mangle)]
pub extern "C" fn sl_material_clone(
    renderer: sl_renderer,
    original: sl_material,
    copy: Found<sl_material>,
) -> sl_result {
    with(renderer, |host| {
        let mut material = host.scene().material(MaterialId::from_bits(original))?.clone().named("");
        material.source = None;
        copy.put(host.scene().add_material(material)?.to_bits())
    })
}

/// A material of this name. It is a search, so keep the handle.
#[unsafe(no_mangle)]
pub extern "C" fn sl_material_find(renderer: sl_renderer, name: Text, material: Found<sl_material>) -> sl_result {
    with(renderer, |host| {
        let (name, scene) = (name.get("the name")?, host.renderer.scene());
        let unknown = || Failure::unknown("material", name, scene.materials().map(|(_, known)| known.name.as_str()));
        material.put(scene.find_material(name).ok_or_else(unknown)?.to_bits())
    })
}

/// Removes a material that nothing uses. One that came from a file stays with its model or its renderer.
#[unsafe(no_mangle)]
pub extern "C" fn sl_material_destroy(renderer: sl_renderer, material: sl_material) -> sl_result {
    with(renderer, |host| Ok(host.scene().remove_material(MaterialId::from_bits(material))?))
}

/// Sets a uniform, which takes as many components as it declares. It is cheap enough for every frame.
#[unsafe(no_mangle)]
pub extern "C" fn sl_material_set_uniform(
    renderer: sl_renderer,
    material: sl_material,
    name: Text,
    value: sl_vec4,
) -> sl_result {
    with(renderer, |host| {
        Ok(host.scene().set_uniform(MaterialId::from_bits(material), name.get("the name")?, Vec4::from(value))?)
    })
}

/// A uniform's value, or `SL_NONE` if the material leaves it to the shader.
#[unsafe(no_mangle)]
pub extern "C" fn sl_material_get_uniform(
    renderer: sl_renderer,
    material: sl_material,
    name: Text,
    value: Out<sl_vec4>,
) -> sl_result {
    with(renderer, |host| {
        let material = host.scene().material(MaterialId::from_bits(material))?;
        value.put(material.uniform_value(name.get("the name")?).ok_or(Failure::NONE)?)
    })
}

/// Sets a texture, or with 0 takes it away. A NULL sampler leaves the choice to the shader.
#[unsafe(no_mangle)]
pub extern "C" fn sl_material_set_texture(
    renderer: sl_renderer,
    material: sl_material,
    name: Text,
    texture: sl_texture,
    sampler: In<sl_sampler_desc>,
) -> sl_result {
    with(renderer, |host| {
        let (name, mut slot) = (name.get("the name")?, optional(texture, TextureId::from_bits).map(TextureSlot::new));
        if let (Some(slot), Some(sampler)) = (&mut slot, sampler.optional_desc()?) {
            sampler.apply(slot)?;
        }
        Ok(host.scene().edit_material(MaterialId::from_bits(material), |material| {
            material.textures.retain(|(known, _)| known != name);
            material.textures.extend(slot.map(|slot| (name.into(), slot)));
        })?)
    })
}

/// A material's texture of this name, or `SL_NONE`.
#[unsafe(no_mangle)]
pub extern "C" fn sl_material_get_texture(
    renderer: sl_renderer,
    material: sl_material,
    name: Text,
    texture: Found<sl_texture>,
) -> sl_result {
    with(renderer, |host| {
        let (material, name) = (host.scene().material(MaterialId::from_bits(material))?, name.get("the name")?);
        let (_, slot) = material.textures.iter().find(|(known, _)| known == name).ok_or(Failure::NONE)?;
        texture.put(slot.texture.to_bits())
    })
}

/// Says how many metres its shader moves a vertex at most. Without that, an object whose shader moves any is never culled.
#[unsafe(no_mangle)]
pub extern "C" fn sl_material_set_max_displacement(
    renderer: sl_renderer,
    material: sl_material,
    metres: f32,
) -> sl_result {
    with(renderer, |host| {
        Ok(host
            .scene()
            .edit_material(MaterialId::from_bits(material), |it| *it = it.clone().max_displacement(metres))?)
    })
}

/// Turns one of the shader's flags on or off, such as "UNLIT" or "DISSOLVE". A new variant is compiled when drawn.
#[unsafe(no_mangle)]
pub extern "C" fn sl_material_set_flag(
    renderer: sl_renderer,
    material: sl_material,
    flag: Text,
    on: sl_bool,
) -> sl_result {
    with(renderer, |host| {
        let flag = flag.get("the flag")?;
        Ok(host.scene().edit_material(MaterialId::from_bits(material), |material| {
            material.flags.retain(|known| known != flag);
            material.flags.extend((on != 0).then(|| flag.into()));
        })?)
    })
}

/// Sets what a pipeline's `class` filters match.
#[unsafe(no_mangle)]
pub extern "C" fn sl_material_set_class(renderer: sl_renderer, material: sl_material, class_name: Text) -> sl_result {
    with(renderer, |host| {
        let class = class_name.or_empty("the class")?;
        Ok(host.scene().edit_material(MaterialId::from_bits(material), |material| material.class = class.into())?)
    })
}

/// Sets what alpha means.
#[unsafe(no_mangle)]
pub extern "C" fn sl_material_set_alpha(
    renderer: sl_renderer,
    material: sl_material,
    alpha: Choice<sl_alpha>,
    cutoff: f32,
) -> sl_result {
    with(renderer, |host| {
        let alpha = alpha_mode(alpha, cutoff)?;
        Ok(host.scene().edit_material(MaterialId::from_bits(material), |material| material.alpha = alpha)?)
    })
}
