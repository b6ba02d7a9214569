//! Meshes.

use stagelight::glam::Vec4;
use stagelight::{MeshData, MeshId, MorphTarget, Topology, shapes};

use super::prelude::*;

/// What consecutive indices form.
#[derive(Clone, Copy, CheckedBitPattern, NoUninit)]
#[repr(u32)]
#[allow(missing_docs)]
pub enum sl_topology {
    /// Anticlockwise from the front.
    SL_TOPOLOGY_TRIANGLES = 0,
    SL_TOPOLOGY_LINES = 1,
    SL_TOPOLOGY_POINTS = 2,
}

/// Vertices and indices, which are copied. Every column but `positions` may be NULL. Every default is 0.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub struct sl_mesh_desc {
    struct_size: u32,
    /// What the indices form.
    topology: Choice<sl_topology>,
    /// How many vertices each column has.
    vertex_count: u32,
    /// How many `indices` there are.
    index_count: u32,
    /// Bytes from one vertex to the next, for columns that point into one array of structs; 0 for separate arrays.
    stride: u32,
    /// Makes smooth normals if there are none. Otherwise such triangles are flat shaded.
    generate_normals: sl_bool,
    /// For reports.
    name: Text,
    /// 3 for each vertex.
    positions: In<f32>,
    /// 3, of unit length.
    normals: In<f32>,
    /// 4, for normal maps. The bitangent is `cross(normal, xyz) * w`.
    tangents: In<f32>,
    /// 2, from the top left of a texture.
    uvs: In<f32>,
    /// 2: a second set.
    uvs2: In<f32>,
    /// 4: linear RGBA.
    colors: In<f32>,
    /// 4 indices into the joints of `sl_object_set_skin`.
    joints: In<u16>,
    /// 4: the weights of `joints`.
    weights: In<f32>,
    /// With NULL, the vertices are taken in order.
    indices: In<u32>,
}

growable!(sl_mesh_desc {});

impl sl_mesh_desc {
    fn columns(&self) -> Outcome<MeshData> {
        let (count, stride, mut mesh) = (self.vertex_count as usize, self.stride as usize, MeshData::default());
        mesh.positions = self.positions.column::<3, _>(count, stride, "the positions")?;
        mesh.normals = self.normals.column::<3, _>(count, stride, "the normals")?;
        mesh.tangents = self.tangents.column::<4, Vec4>(count, stride, "the tangents")?;
        mesh.uvs[0] = self.uvs.column::<2, _>(count, stride, "the uvs")?;
        mesh.uvs[1] = self.uvs2.column::<2, _>(count, stride, "the second uvs")?;
        mesh.colors = self.colors.column::<4, Vec4>(count, stride, "the colours")?;
        mesh.joints[0] = self.joints.column::<4, _>(count, stride, "the joints")?;
        mesh.weights[0] = self.weights.column::<4, Vec4>(count, stride, "the weights")?;
        Ok(mesh)
    }

    fn mesh(&self) -> Outcome<MeshData> {
        require!(self.vertex_count == 0 || !self.positions.is_null(), "the positions are NULL");
        let mut mesh = self.columns()?;
        mesh.name = self.name.or_empty("the name")?.into();
        mesh.topology = match self.topology.get()? {
            sl_topology::SL_TOPOLOGY_TRIANGLES => Topology::Triangles,
            sl_topology::SL_TOPOLOGY_LINES => Topology::Lines,
            sl_topology::SL_TOPOLOGY_POINTS => Topology::Points,
        };
        mesh.indices = self.indices.array(self.index_count as usize, "the indices")?.to_vec();
        if self.indices.is_null() {
            mesh.indices.extend(0..self.vertex_count);
        }
        if self.generate_normals != 0 && mesh.normals.is_empty() {
            mesh.generate_normals();
        }
        Ok(mesh)
    }
}

/// Adds a mesh.
#[unsafe(no_mangle)]
pub extern "C" fn sl_mesh_create(renderer: sl_renderer, desc: In<sl_mesh_desc>, mesh: Found<sl_mesh>) -> sl_result {
    with(renderer, |host| mesh.put(host.scene().add_mesh(desc.required_desc()?.mesh()?)?.to_bits()))
}

/// Adds a box with these sides, round the origin.
#[unsafe(no_mangle)]
pub extern "C" fn sl_mesh_create_box(renderer: sl_renderer, size: sl_vec3, mesh: Found<sl_mesh>) -> sl_result {
    with(renderer, |host| mesh.put(host.scene().add_mesh(shapes::cube(size.into()))?.to_bits()))
}

/// Adds a rectangle that faces +Y, with these lengths along X and Z.
#[unsafe(no_mangle)]
pub extern "C" fn sl_mesh_create_plane(renderer: sl_renderer, size: sl_vec2, mesh: Found<sl_mesh>) -> sl_result {
    with(renderer, |host| mesh.put(host.scene().add_mesh(shapes::plane(size.into()))?.to_bits()))
}

/// Adds a sphere. `segments`, round its equator, is kept between 3 and 1024.
#[unsafe(no_mangle)]
pub extern "C" fn sl_mesh_create_sphere(
    renderer: sl_renderer,
    radius: f32,
    segments: u32,
    mesh: Found<sl_mesh>,
) -> sl_result {
    with(renderer, |host| mesh.put(host.scene().add_mesh(shapes::sphere(radius, segments))?.to_bits()))
}

/// Adds a closed cylinder along Y, round the origin.
#[unsafe(no_mangle)]
pub extern "C" fn sl_mesh_create_cylinder(
    renderer: sl_renderer,
    radius: f32,
    height: f32,
    segments: u32,
    mesh: Found<sl_mesh>,
) -> sl_result {
    with(renderer, |host| mesh.put(host.scene().add_mesh(shapes::cylinder(radius, height, segments))?.to_bits()))
}

/// Removes a mesh that no object or model uses.
#[unsafe(no_mangle)]
pub extern "C" fn sl_mesh_destroy(renderer: sl_renderer, mesh: sl_mesh) -> sl_result {
    with(renderer, |host| Ok(host.scene().remove_mesh(MeshId::from_bits(mesh))?))
}

/// Gives a mesh new data of any size.
#[unsafe(no_mangle)]
pub extern "C" fn sl_mesh_replace(renderer: sl_renderer, mesh: sl_mesh, desc: In<sl_mesh_desc>) -> sl_result {
    with(renderer, |host| Ok(host.scene().replace_mesh(MeshId::from_bits(mesh), desc.required_desc()?.mesh()?)?))
}

/// Overwrites `vertex_count` vertices from `first` on, in each column that is not NULL, which the mesh must have.
/// Joints, weights and indices cannot be changed in this way, and its name and topology stay.
#[unsafe(no_mangle)]
pub extern "C" fn sl_mesh_update(
    renderer: sl_renderer,
    mesh: sl_mesh,
    first: u32,
    desc: In<sl_mesh_desc>,
) -> sl_result {
    fn overwrite<T: Copy>(column: &mut [T], first: usize, values: &[T]) {
        for (old, new) in column.iter_mut().skip(first).zip(values) {
            *old = *new;
        }
    }
    with(renderer, |host| {
        let (id, first, desc) = (MeshId::from_bits(mesh), first as usize, desc.required_desc()?);
        let (old, new) = (host.scene().mesh(id)?, desc.columns()?);
        let is_fixed = desc.joints.is_null() && desc.weights.is_null() && desc.indices.is_null();
        require!(is_fixed, "joints, weights and indices can be changed only by sl_mesh_replace");
        require!(desc.generate_normals == 0, "only sl_mesh_replace can generate normals");
        desc.topology.get()?;
        require!(new.positions.iter().all(|position| position.is_finite()), "a position is a NaN or an infinity");
        let lengths = |mesh: &MeshData| {
            let MeshData { positions, normals, tangents, uvs: [uvs, uvs2], colors, .. } = mesh;
            [positions.len(), normals.len(), tangents.len(), uvs.len(), uvs2.len(), colors.len()]
        };
        let names = ["positions", "normals", "tangents", "uvs", "uvs2", "colors"];
        for ((has, given), name) in lengths(old).into_iter().zip(lengths(&new)).zip(names) {
            let fits = given == 0 || first.saturating_add(given) <= has;
            require!(fits, "the mesh has {has} {name}, so {given} from {first} on do not fit");
        }
        Ok(host.scene().update_vertices(id, |vertices| {
            overwrite(vertices.positions, first, &new.positions);
            overwrite(vertices.normals, first, &new.normals);
            overwrite(vertices.tangents, first, &new.tangents);
            overwrite(vertices.colors, first, &new.colors);
            for (old, new) in vertices.uvs.into_iter().zip(&new.uvs) {
                overwrite(old, first, new);
            }
        })?)
    })
}

/// Adds a blend shape: an offset for each vertex's position and, unless they are NULL, its normal.
#[unsafe(no_mangle)]
pub extern "C" fn sl_mesh_add_morph_target(
    renderer: sl_renderer,
    mesh: sl_mesh,
    name: Text,
    positions: In<sl_vec3>,
    normals: In<sl_vec3>,
    count: usize,
) -> sl_result {
    with(renderer, |host| {
        let (id, mut target) = (MeshId::from_bits(mesh), MorphTarget::default());
        let mut mesh = host.scene().mesh(id)?.clone();
        target.name = name.or_empty("the name")?.into();
        target.positions = bytemuck::cast_slice(positions.array(count, "the positions")?).to_vec();
        if !normals.is_null() {
            target.normals = bytemuck::cast_slice(normals.array(count, "the normals")?).to_vec();
        }
        mesh.morph_targets.push(target);
        Ok(host.scene().replace_mesh(id, mesh)?)
    })
}

/// A mesh's positions at rest, as for a collider.
#[unsafe(no_mangle)]
pub extern "C" fn sl_mesh_get_positions(
    renderer: sl_renderer,
    mesh: sl_mesh,
    positions: Out<sl_vec3>,
    capacity: usize,
    count: Out<usize>,
) -> sl_result {
    with(renderer, |host| {
        let mesh = host.scene().mesh(MeshId::from_bits(mesh))?;
        positions.fill(capacity, count, mesh.positions.iter().map(|position| (*position).into()))
    })
}

/// A mesh's indices.
#[unsafe(no_mangle)]
pub extern "C" fn sl_mesh_get_indices(
    renderer: sl_renderer,
    mesh: sl_mesh,
    indices: Out<u32>,
    capacity: usize,
    count: Out<usize>,
) -> sl_result {
    with(renderer, |host| {
        indices.fill(capacity, count, host.scene().mesh(MeshId::from_bits(mesh))?.indices.iter().copied())
    })
}
