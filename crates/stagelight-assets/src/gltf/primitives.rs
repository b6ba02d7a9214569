//! One primitive's accessors to a [`MeshData`].

use glam::{Vec2, Vec3, Vec4};

use super::accessors::Elements;
use super::json::{Attributes, Draco, Int, Primitive};
use super::materials::UvSets;
use super::{Gltf, Result, broken};
use crate::geometry::usable_tangent;
use crate::{MeshData, MorphTarget, Topology};

/// All that decides a primitive's vertices and indices.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Geometry<'a> {
    attributes: &'a Attributes,
    indices: Option<Int>,
    mode: u32,
    targets: &'a [Attributes],
    draco: Option<&'a Draco>,
    uv_sets: UvSets,
    /// Which of `uv_sets` generated tangents would follow.
    tangent_set: u32,
}

impl<'a> Geometry<'a> {
    pub fn new(primitive: &'a Primitive, uv_sets: UvSets, tangent_set: u32) -> Self {
        let Primitive { attributes, indices, mode, targets, extensions, .. } = primitive;
        let draco = extensions.draco.as_ref().filter(|_| cfg!(feature = "draco"));
        let tangent_set = if attributes.contains_key("TANGENT") { 0 } else { tangent_set };
        Self {
            attributes,
            indices: *indices,
            mode: mode.map_or(4, |mode| mode.0),
            targets,
            draco,
            uv_sets,
            tangent_set,
        }
    }
}

/// A primitive's vertex data.
struct Vertices<'a> {
    file: &'a Gltf<'a>,
    geometry: &'a Geometry<'a>,
    #[cfg(feature = "draco")]
    draco: Option<super::draco::Decoded>,
    count: usize,
    /// The vertices to keep, if not all of them.
    used: Option<Vec<u32>>,
}

pub(super) fn read(file: &Gltf, geometry: &Geometry, name: String, needs_tangents: bool) -> Result<MeshData> {
    let job = file.job;
    let mut vertices = Vertices {
        file,
        geometry,
        #[cfg(feature = "draco")]
        draco: geometry.draco.map(|draco| super::draco::Decoded::new(file, draco)).transpose()?,
        count: 0,
        used: None,
    };
    vertices.count = vertices.whole_attribute("POSITION")?.map_or(0, |positions| positions.count);
    let (topology, mut indices) = vertices.indices()?;
    vertices.used = drop_unused(&mut indices, vertices.count)?;

    let mut mesh = MeshData { name, topology, indices, ..MeshData::default() };
    mesh.positions = vertices.column("POSITION", |column| column.floats(job), Vec3::from)?;
    let unit = |normal| Vec3::from(normal).normalize_or_zero();
    mesh.normals = vertices.column("NORMAL", |column| column.floats(job), unit)?;
    let color = |color| Vec4::from(finite(color));
    mesh.colors = vertices.column("COLOR_0", |column| column.fractions().padded_floats(job, 3, 1.0), color)?;
    for (uvs, set) in mesh.uvs.iter_mut().zip(geometry.uv_sets) {
        *uvs = vertices.column(&format!("TEXCOORD_{set}"), |column| column.floats(job), |uv| Vec2::from(finite(uv)))?;
    }
    vertices.read_influences(&mut mesh)?;
    job.spend(geometry.targets.len(), size_of::<MorphTarget>())?;
    mesh.morph_targets = geometry.targets.iter().map(|target| vertices.target(target, &mesh)).collect::<Result<_>>()?;
    mesh.validate()?;

    repair_normals(&mut mesh);
    // Tangents mean nothing without the normals that they were made for.
    if !mesh.normals.is_empty() {
        mesh.tangents = vertices.column("TANGENT", |column| column.padded_floats(job, 3, 1.0), Vec4::from)?;
        for (tangent, &normal) in mesh.tangents.iter_mut().zip(&mesh.normals) {
            *tangent = usable_tangent(*tangent, normal);
        }
    }
    if needs_tangents && mesh.tangents.is_empty() {
        // Flat normals give every corner a vertex of its own, in each target too.
        let split_bytes = if mesh.normals.is_empty() {
            64 + mesh.morph_targets.iter().map(split_target_bytes).sum::<usize>()
        } else {
            0
        };
        job.spend(mesh.indices.len(), 16 + split_bytes)?;
        mesh.generate_tangents(geometry.tangent_set);
    }
    if mesh.tangents.is_empty() {
        for target in mesh.morph_targets.iter_mut() {
            target.tangents = Vec::new();
        }
    }
    Ok(mesh)
}

/// What a target holds for one vertex, once it has normals.
fn split_target_bytes(target: &MorphTarget) -> usize {
    24 + 8 * target.uvs.iter().filter(|uvs| !uvs.is_empty()).count() + 16 * usize::from(!target.colors.is_empty())
}

impl Vertices<'_> {
    fn whole_attribute(&self, name: &str) -> Result<Option<Elements<'_>>> {
        let Some(&accessor) = self.geometry.attributes.get(name) else { return Ok(None) };
        #[cfg(feature = "draco")]
        if let Some((decoded, &id)) = self.draco.as_ref().zip(self.geometry.draco.and_then(|d| d.attributes.get(name)))
        {
            return decoded.attribute(self.file, id, accessor).map(Some);
        }
        self.file.elements(accessor).map(Some)
    }

    fn used_part<'a>(&self, name: &str, column: Elements<'a>) -> Result<Elements<'a>> {
        if column.count != self.count {
            return Err(broken(format!("it has {} positions but {} of {name}", self.count, column.count)));
        }
        match &self.used {
            Some(used) => column.select(self.file.job, used.iter().map(|&vertex| vertex as usize)),
            None => Ok(column),
        }
    }

    /// An attribute's values for the vertices in use; empty if the primitive lacks it.
    fn column<T, U>(
        &self,
        name: &str,
        read: impl Fn(Elements) -> Result<Vec<T>>,
        map: impl Fn(T) -> U,
    ) -> Result<Vec<U>> {
        let Some(column) = self.whole_attribute(name)? else { return Ok(Vec::new()) };
        Ok(read(self.used_part(name, column)?)?.into_iter().map(map).collect())
    }

    fn indices(&self) -> Result<(Topology, Vec<u32>)> {
        #[cfg(feature = "draco")]
        if let Some(decoded) = &self.draco {
            return Ok((Topology::Triangles, decoded.indices()));
        }
        let job = self.file.job;
        let indices = match self.geometry.indices {
            Some(accessor) => self.file.elements(accessor)?.integers::<1>(job)?.into_flattened(),
            None => job.spend(self.count, 4).map(|()| (0..self.count as u32).collect())?,
        };
        if !matches!(self.geometry.mode, 0 | 1 | 4) {
            job.spend(indices.len(), 8)?;
        }
        into_list(self.geometry.mode, indices)
    }

    fn target(&self, target: &Attributes, mesh: &MeshData) -> Result<MorphTarget> {
        let job = self.file.job;
        let column = |name: &str, has_base: bool| {
            let accessor = target.get(name).filter(|_| has_base);
            accessor.map(|&accessor| self.used_part("a morph target", self.file.elements(accessor)?)).transpose()
        };
        let offsets = |name: &str, has_base: bool| -> Result<Vec<Vec3>> {
            let Some(column) = column(name, has_base)? else { return Ok(Vec::new()) };
            Ok(column.floats(job)?.into_iter().map(|offset| Vec3::from(finite(offset))).collect())
        };
        let mut read = MorphTarget {
            positions: offsets("POSITION", true)?,
            normals: offsets("NORMAL", !mesh.normals.is_empty())?,
            tangents: offsets("TANGENT", true)?,
            ..MorphTarget::default()
        };
        for (place, set) in self.geometry.uv_sets.into_iter().enumerate() {
            if let Some(column) = column(&format!("TEXCOORD_{set}"), !mesh.uvs[place].is_empty())? {
                read.uvs[place] = column.floats(job)?.into_iter().map(|offset| Vec2::from(finite(offset))).collect();
            }
        }
        if let Some(column) = column("COLOR_0", !mesh.colors.is_empty())? {
            let offsets = column.fractions().padded_floats(job, 3, 0.0)?;
            read.colors = offsets.into_iter().map(|offset| Vec4::from(finite(offset))).collect();
        }
        Ok(read)
    }

    /// Keeps each vertex's eight strongest joints, strongest first, with weights that sum to 1.
    fn read_influences(&self, mesh: &mut MeshData) -> Result<()> {
        let job = self.file.job;
        let mut sets = Vec::new();
        for set in 0.. {
            let joints = self.column(&format!("JOINTS_{set}"), |column| column.integers::<4>(job), |joints| joints)?;
            let weights = |column: Elements| column.fractions().padded_floats::<4>(job, 1, 0.0);
            let weights = self.column(&format!("WEIGHTS_{set}"), weights, finite)?;
            if joints.is_empty() || weights.is_empty() {
                break;
            }
            sets.push((joints, weights));
        }
        let mut influences = Vec::new();
        for vertex in 0..sets.first().map_or(0, |(joints, _)| joints.len()) {
            influences.clear();
            let all = sets.iter().flat_map(|(joints, weights)| joints[vertex].into_iter().zip(weights[vertex]));
            influences
                .extend(all.filter(|&(_, weight)| weight > 0.0).map(|(joint, weight)| (joint, f64::from(weight))));
            if influences.is_empty() {
                influences.push((0, 1.0));
            }
            influences.sort_by(|a, b| b.1.total_cmp(&a.1));
            influences.resize(8, (0, 0.0));
            let total: f64 = influences.iter().map(|(_, weight)| weight).sum();
            for (set, four) in influences.as_chunks::<4>().0.iter().enumerate().take(sets.len()) {
                mesh.joints[set].push(four.map(|(joint, _)| u16::try_from(joint).unwrap_or(u16::MAX)));
                mesh.weights[set].push(four.map(|(_, weight)| (weight / total) as f32).into());
            }
        }
        if mesh.weights[1].iter().all(|&weights| weights == Vec4::ZERO) {
            (mesh.joints[1], mesh.weights[1]) = Default::default();
        }
        Ok(())
    }
}

fn finite<const N: usize>(values: [f32; N]) -> [f32; N] {
    values.map(|value| if value.is_finite() { value } else { 0.0 })
}

fn into_list(mode: u32, mut indices: Vec<u32>) -> Result<(Topology, Vec<u32>)> {
    let topology = match mode {
        0 => Topology::Points,
        1..=3 => Topology::Lines,
        4..=6 => Topology::Triangles,
        _ => return Err(broken(format!("{mode} is not a primitive mode"))),
    };
    if mode == 2 && indices.len() > 1 {
        indices.push(indices[0]);
    }
    let triples = indices.array_windows().enumerate();
    let mut list = match mode {
        2 | 3 => indices.windows(2).flatten().copied().collect(),
        5 => triples.flat_map(|(at, &[a, b, c])| if at.is_multiple_of(2) { [a, b, c] } else { [a, c, b] }).collect(),
        6 => indices.array_windows().skip(1).flat_map(|&[b, c]| [b, c, indices[0]]).collect(),
        _ => indices,
    };
    list.truncate(list.len() - list.len() % topology.corners());
    Ok((topology, list))
}

/// Renumbers the indices if they use only part of the vertices, and gives that part.
///
/// Many primitives may each draw a little of one large accessor. Copying all of it for each would be quadratic.
fn drop_unused(indices: &mut [u32], count: usize) -> Result<Option<Vec<u32>>> {
    if let Some(index) = indices.iter().max().filter(|&&index| index as usize >= count) {
        return Err(broken(format!("it has the index {index} but only {count} vertices")));
    }
    if count <= indices.len() {
        let mut is_used = vec![false; count];
        for &index in indices.iter() {
            is_used[index as usize] = true;
        }
        if !is_used.contains(&false) {
            return Ok(None);
        }
    }
    let mut used = indices.to_vec();
    used.sort_unstable();
    used.dedup();
    for index in indices.iter_mut() {
        *index = used.partition_point(|vertex| vertex < index) as u32;
    }
    Ok(Some(used))
}

/// Replaces normals of no length, which would shade as NaN.
fn repair_normals(mesh: &mut MeshData) {
    if mesh.normals.contains(&Vec3::ZERO) {
        let given = mesh.normals.clone();
        mesh.generate_normals();
        for (normal, given) in mesh.normals.iter_mut().zip(given) {
            *normal = given.normalize_or(normal.normalize_or(Vec3::Y));
        }
    }
}
