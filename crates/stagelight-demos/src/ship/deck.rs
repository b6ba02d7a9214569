//! Puts models into the scene, and moves their moving parts.

use stagelight::features::probes::Unbaked;
use stagelight::glam::{Affine3A, Quat, Vec2, Vec3, Vec4, vec2};
use stagelight::{Aabb, AlphaMode, LightId, Material, MaterialId, MeshData, NodeId, Scene, SceneError, Transform};

use super::model::{Finish, Model, Motion};
use super::{plating, screens};
use crate::kit::{Noise, Shape, ease};

/// A door opens for anyone within this many metres.
const DOOR_REACH: f32 = 2.9;

struct Part {
    motion: Motion,
    node: NodeId,
    /// In the world, at rest.
    position: Vec3,
    /// Each with its full intensity.
    lights: Vec<(LightId, f32)>,
    /// From 0 to 1, for a door.
    opened: f32,
}

pub(super) struct Deck {
    /// By [`Finish`].
    materials: Vec<MaterialId>,
    parts: Vec<Part>,
    pub solids: Vec<Aabb>,
    noise: Noise,
}

impl Deck {
    pub fn new(scene: &mut Scene, noise: Noise) -> Result<Self, SceneError> {
        let mut materials = Vec::new();
        for finish in Finish::ALL {
            let metal = Material::pbr().metallic(1.0).roughness(1.0);
            let custom = |shader: &str| Material::with_shader(format!("shaders/ship/{shader}.wesl")).flag("UNLIT");
            let (mut material, maps) = match finish {
                Finish::Plating => (metal, plating::plating(noise).into()),
                Finish::Paint => (metal, plating::scuffed_paint(noise).into()),
                Finish::Grating => {
                    (metal.metallic(0.5).roughness(0.4).alpha(AlphaMode::Mask(0.5)), plating::grating().into())
                }
                Finish::Matte => (Material::pbr().roughness(0.7), Vec::new()),
                Finish::Glow => (Material::unlit(Vec4::ONE), Vec::new()),
                Finish::Screen => (custom("screen"), vec![screens::displays(noise)]),
                // The colour is what the bake takes the view to be.
                Finish::Window => (custom("space").base_color([0.05, 0.075, 0.13, 1.0]), Vec::new()),
                Finish::Shaft => (custom("shaft").alpha(AlphaMode::Blend), Vec::new()),
            };
            for (name, map) in ["base_color_map", "normal_map", "metallic_roughness_map"].into_iter().zip(maps) {
                material = material.texture(name, scene.add_texture(map)?);
            }
            materials.push(scene.add_material(material.named(format!("{finish:?}")))?);
        }
        Ok(Self { materials, parts: Vec::new(), solids: Vec::new(), noise })
    }

    /// Adds a model that is in its place in the world.
    pub fn add(&mut self, scene: &mut Scene, name: &str, mut model: Model) -> Result<(), SceneError> {
        self.solids.append(&mut model.solids);
        for (place, motion, part) in std::mem::take(&mut model.moving) {
            let mount = scene.add_node(name, None, transform(place))?;
            let node = scene.add_node(name, Some(mount), Transform::IDENTITY)?;
            // Doors are baked shut, so that each room keeps its own light. A flickering lamp is mostly on.
            if matches!(motion, Motion::Spin(_) | Motion::Patrol(_)) {
                scene.attach(node, Unbaked, &[])?;
            }
            let lights = self.fill(scene, node, name, part)?;
            self.parts.push(Part { motion, node, position: place.translation.into(), lights, opened: 0.0 });
        }
        let node = scene.add_node(name, None, Transform::IDENTITY)?;
        self.fill(scene, node, name, model).map(drop)
    }

    fn fill(
        &self,
        scene: &mut Scene,
        node: NodeId,
        name: &str,
        model: Model,
    ) -> Result<Vec<(LightId, f32)>, SceneError> {
        for (finish, shape) in
            Finish::ALL.into_iter().zip(model.shapes).filter(|(_, shape)| !shape.triangles.is_empty())
        {
            let mesh = scene.add_mesh(match finish {
                Finish::Paint => with_tangents(&shape.box_mapped(1.3), name),
                Finish::Plating | Finish::Grating => with_tangents(&shape, name),
                _ => shape.mesh(name),
            })?;
            let child = scene.add_node(name, Some(node), Transform::IDENTITY)?;
            scene.add_object(child, mesh, self.materials[finish as usize])?;
            scene.set_casts_shadows(child, (finish as usize) < Finish::Glow as usize)?;
            if finish == Finish::Shaft {
                scene.attach(child, Unbaked, &[])?;
            }
        }
        let add = |(place, light): (Affine3A, stagelight::Light)| {
            let (child, intensity) = (scene.add_node(name, Some(node), transform(place))?, light.intensity);
            Ok((scene.add_light(child, light)?, intensity))
        };
        model.lights.into_iter().map(add).collect()
    }

    /// Doors answer to `visitor`. With no `elapsed` seconds they are where its distance alone puts them.
    pub fn animate(
        &mut self,
        scene: &mut Scene,
        time: f64,
        visitor: Vec3,
        elapsed: Option<f32>,
    ) -> Result<(), SceneError> {
        let turned = |degrees_a_second: f32| (time * f64::from(degrees_a_second)).rem_euclid(360.0).to_radians() as f32;
        for (index, part) in self.parts.iter_mut().enumerate() {
            match part.motion {
                Motion::Spin(speed) => {
                    scene.set_rotation(part.node, Quat::from_rotation_y(turned(speed) + index as f32))?
                }
                Motion::Slide(metres) => {
                    let distance = (visitor - part.position).with_y(0.0).length();
                    let opened = match elapsed {
                        Some(seconds) => {
                            (part.opened + seconds * 2.5 * (DOOR_REACH - distance).signum()).clamp(0.0, 1.0)
                        }
                        None => ease(DOOR_REACH + 0.7, DOOR_REACH - 0.7, distance),
                    };
                    // A door that never opens stays static, and its shadows cached.
                    if std::mem::replace(&mut part.opened, opened) != opened {
                        scene.set_translation(part.node, Vec3::X * metres * ease(0.0, 1.0, opened))?;
                    }
                }
                Motion::Flicker => {
                    let at = vec2(time.rem_euclid(3600.0) as f32, index as f32 * 7.0);
                    let fails = self.noise.at(at * vec2(0.9, 1.0)) > 0.0 && self.noise.at(at * vec2(17.0, 1.0)) > -0.1;
                    let level = if fails { 0.06 } else { 1.0 };
                    scene.set_tint(part.node, Vec3::splat(level).extend(level))?;
                    for (light, intensity) in &part.lights {
                        scene.edit_light(*light, |light| light.intensity = intensity * level)?;
                    }
                }
                Motion::Patrol(metres) => {
                    let (along, speed) = turned(11.0).sin_cos();
                    let position = Vec3::new(0.0, 0.05 * turned(130.0).sin(), along * metres);
                    let rotation =
                        Quat::from_rotation_y(std::f32::consts::PI * ease(0.3, -0.3, speed) + 0.3 * turned(47.0).sin());
                    scene.set_transform(part.node, Transform::from_translation(position).with_rotation(rotation))?;
                }
            }
        }
        Ok(())
    }
}

fn transform(place: Affine3A) -> Transform {
    let (_, rotation, translation) = place.to_scale_rotation_translation();
    Transform::from_translation(translation).with_rotation(rotation)
}

/// Every face is mapped flat and none is mirrored, so the direction in which u grows is all the tangent that it needs.
fn with_tangents(shape: &Shape, name: &str) -> MeshData {
    let mut mesh = shape.mesh(name);
    mesh.tangents = vec![Vec4::ONE; mesh.positions.len()];
    for triangle in &shape.triangles {
        let [a, b, c] = triangle.map(|index| shape.vertices[index as usize]);
        let (first, second): (Vec2, Vec2) = (b.uv - a.uv, c.uv - a.uv);
        let across = ((b.position - a.position) * second.y - (c.position - a.position) * first.y)
            * first.perp_dot(second).signum();
        for index in triangle.map(|index| index as usize) {
            let normal = mesh.normals[index];
            mesh.tangents[index] =
                across.reject_from_normalized(normal).normalize_or(normal.any_orthonormal_vector()).extend(1.0);
        }
    }
    mesh
}
