//! A program's textures, and the functions that read one by its unit. Drivers fold the choice away, since every unit is
//! a constant.

use std::fmt::Write;

use stagelight_core::Translation;

use super::fx::{Address, Sampler};

/// Horde3D's placeholder.
const PALE: &str = "0.502, 0.753, 1, 1";
/// For a cube map in a stock pipeline, which links none.
const GREY: &str = "0.3, 0.3, 0.3, 1";

/// Each stub with its sampler's type, its parameters after the unit, its result, and how it reads.
const STUBS: &[[&str; 5]] = &[
    ["sample", "sampler2D", "at: vec2f", "vec4f", "textureSample(#)"],
    ["sample_bias", "sampler2D", "at: vec2f, by: f32", "vec4f", "textureSampleBias(#, by)"],
    ["sample_level", "sampler2D", "at: vec2f, by: f32", "vec4f", "textureSampleLevel(#, by)"],
    ["sample_grad", "sampler2D", "at: vec2f, dx: vec2f, dy: vec2f", "vec4f", "textureSampleGrad(#, dx, dy)"],
    ["fetch", "sampler2D", "at: vec2i, level: i32", "vec4f", ""],
    ["size", "sampler2D", "level: i32", "vec2i", ""],
    ["cube", "samplerCube", "at: vec3f", "vec4f", "textureSample(#)"],
    ["cube_bias", "samplerCube", "at: vec3f, by: f32", "vec4f", "textureSampleBias(#, by)"],
    ["cube_level", "samplerCube", "at: vec3f, by: f32", "vec4f", "textureSampleLevel(#, by)"],
    ["cube_grad", "samplerCube", "at: vec3f, dx: vec3f, dy: vec3f", "vec4f", "textureSampleGrad(#, dx, dy)"],
    ["cube_size", "samplerCube", "level: i32", "vec2i", ""],
    ["volume", "sampler3D", "at: vec3f", "vec4f", "textureSample(#)"],
    ["volume_level", "sampler3D", "at: vec3f, by: f32", "vec4f", "textureSampleLevel(#, by)"],
    ["compare", "sampler2DShadow", "at: vec3f", "f32", ""],
    ["shadow_size", "sampler2DShadow", "", "f32", ""],
];

struct Unit {
    sampler: Sampler,
    ty: String,
    /// GL's rows run up a target, and down an image file.
    is_drawn: bool,
    holds_depth: bool,
}

#[derive(Default)]
pub(super) struct Samplers(Vec<Unit>);

impl Samplers {
    /// The unit of a sampler, which is the same in both stages.
    pub fn unit(&mut self, sampler: Sampler, ty: &str, has_flag: &mut dyn FnMut(&str) -> bool) -> usize {
        self.0.iter().position(|unit| unit.sampler.name == sampler.name && unit.ty == ty).unwrap_or_else(|| {
            let [is_drawn, holds_depth] = ["DRAWN", "DEPTH_IN"]
                .map(|kind| ty == "sampler2D" && has_flag(&format!("{kind}_{}", sampler.name.to_uppercase())));
            self.0.push(Unit { sampler, ty: ty.into(), is_drawn, holds_depth });
            self.0.len() - 1
        })
    }

    pub fn declare(&self, translation: &mut Translation, is_in_stock_pipeline: bool) {
        for (at, Unit { sampler, ty, .. }) in self.0.iter().enumerate() {
            let (shape, initial) = match &**ty {
                "sampler2D" => ("2d", PALE),
                "samplerCube" => ("cube", if is_in_stock_pipeline { GREY } else { PALE }),
                "sampler3D" => ("3d", PALE),
                _ => continue,
            };
            let wrap = if sampler.address == Address::Wrap { "repeat" } else { "clamp" };
            let expected = if shape == "2d" && sampler.image.is_none() { "@expected" } else { "" };
            let hints = format!("@initial({initial}) @wrap({wrap}) @filtering({}) {expected}", sampler.filtering);
            let _ = writeln!(
                translation.wesl,
                "{hints} var unit{at}: texture_{shape}<f32>; var unit{at}_sampler: sampler;"
            );
            translation.names.push((format!("unit{at}"), sampler.name.clone()));
            translation.images.extend(sampler.image.clone().map(|path| (format!("unit{at}"), path)));
        }
    }

    /// The function that takes the place of a stub. `None` if the stub is no sampler's.
    pub fn function(&self, stub: &str, name: &str, is_vertex: bool) -> Option<String> {
        let [_, ty, parameters, result, call] = *STUBS.iter().find(|[known, ..]| *known == stub)?;
        // A vertex has no derivatives to choose a level by.
        let is_implicit = call.starts_with("textureSample(") || call.starts_with("textureSampleBias(");
        let call = if is_vertex && is_implicit { "textureSampleLevel(#, 0.0)" } else { call };
        let mut text = format!("fn {name}(unit: i32, {parameters}) -> {result} {{\n");
        for (at, unit) in self.0.iter().enumerate().filter(|(_, unit)| unit.ty == ty) {
            let _ = writeln!(text, "if unit == {at} {{ return {}; }}", unit.read(&format!("unit{at}"), stub, call));
        }
        Some(format!("{text}return {result}(); }}\n"))
    }
}

impl Unit {
    fn read(&self, texture: &str, stub: &str, call: &str) -> String {
        let (Self { sampler, is_drawn, holds_depth, .. }, level) = (self, if self.is_drawn { "0" } else { "level" });
        let texel = match stub {
            "compare" if sampler.name == "shadowMap" => return "engine::unshadowed(at)".into(),
            "compare" => return "1.0".into(),
            "shadow_size" => return "engine::shadowMapSize()".into(),
            "size" | "cube_size" => return format!("vec2i(textureDimensions({texture}, {level}))"),
            "fetch" if *holds_depth => return format!("engine::depth_texel({texture}, at, false)"),
            "fetch" if *is_drawn => return format!("engine::drawn_texel({texture}, at)"),
            "fetch" => return format!("textureLoad({texture}, at, level)"),
            _ if *holds_depth => {
                let kind = if sampler.filtering.starts_with("nearest") { "nearest" } else { "bilinear" };
                format!("engine::{kind}_depth({texture}, at, {})", sampler.address == Address::Wrap)
            }
            _ if *is_drawn => {
                let filtered = call.replace('#', &format!("{texture}, {texture}_sampler, vec2f(at.x, 1.0 - at.y)"));
                format!("engine::exact_at_centres({texture}, at, {filtered})")
            }
            _ => call.replace('#', &format!("{texture}, {texture}_sampler, at")),
        };
        if sampler.address == Address::Border && self.ty == "sampler2D" {
            format!("engine::bordered({texel}, at)")
        } else {
            texel
        }
    }
}
