//! Checks on a mesh, and the columns that can be worked out from its others.

use glam::{Vec2, Vec3, Vec4};
use rustc_hash::FxHashMap;

use crate::{Diagnostic, MeshData, Topology};

impl Topology {
    /// How many indices form one triangle, line or point.
    pub fn corners(self) -> usize {
        match self {
            Self::Triangles => 3,
            Self::Lines => 2,
            Self::Points => 1,
        }
    }
}

impl MeshData {
    /// Checks the columns' lengths, the indices, and that positions are finite. An empty mesh is valid.
    pub fn validate(&self) -> Result<(), Diagnostic> {
        let fail =
            |cause: String| Err(Diagnostic::error("invalid-mesh", format!("the mesh \"{}\" {cause}", self.name)));
        let count = self.positions.len();
        let mut columns =
            vec![("normals", self.normals.len()), ("tangents", self.tangents.len()), ("colours", self.colors.len())];
        for set in 0..2 {
            columns.extend([("texture coordinates", self.uvs[set].len()), ("joints", self.joints[set].len())]);
            if self.joints[set].len() != self.weights[set].len() {
                return fail(format!("has {} joints but {} weights", self.joints[set].len(), self.weights[set].len()));
            }
        }
        for target in &self.morph_targets {
            columns.extend([&target.positions, &target.normals, &target.tangents].map(|c| ("morph offsets", c.len())));
            columns
                .extend([target.uvs[0].len(), target.uvs[1].len(), target.colors.len()].map(|n| ("morph offsets", n)));
        }
        if self.morph_targets.len() > 10_000 {
            return fail(format!("has {} morph targets, over the limit of 10,000", self.morph_targets.len()));
        }
        if let Some((what, length)) = columns.into_iter().find(|&(_, length)| length != 0 && length != count) {
            return fail(format!("has {count} positions but {length} {what}"));
        }
        if !self.indices.len().is_multiple_of(self.topology.corners()) {
            return fail(format!("has {} indices, not a multiple of {}", self.indices.len(), self.topology.corners()));
        }
        if let Some(index) = self.indices.iter().max().filter(|&&index| index as usize >= count) {
            return fail(format!("has the index {index} but only {count} vertices"));
        }
        let mut offsets = self.morph_targets.iter().map(|target| &target.positions).chain([&self.positions]);
        match offsets.find_map(|column| column.iter().position(|position| !position.is_finite())) {
            Some(vertex) => fail(format!("has a position that is not a finite number, at vertex {vertex}")),
            None => Ok(()),
        }
    }

    /// Replaces the normals with smooth ones, weighted by each corner's angle and shared by vertices at one position.
    ///
    /// Points, lines and invalid meshes are left as they are.
    pub fn generate_normals(&mut self) {
        if !self.is_valid_surface() {
            return;
        }
        // Adding zero turns -0 into 0.
        let key = |position: Vec3| (position + 0.0).to_array().map(f32::to_bits);
        let mut sums = FxHashMap::<[u32; 3], Vec3>::default();
        for triangle in self.indices.as_chunks::<3>().0 {
            let [a, b, c] = triangle.map(|index| self.positions[index as usize]);
            let Some(normal) = (b - a).cross(c - a).try_normalize() else { continue };
            for [at, next, previous] in [[a, b, c], [b, c, a], [c, a, b]] {
                *sums.entry(key(at)).or_default() += normal * (next - at).angle_between(previous - at);
            }
        }
        let normal = |&position: &Vec3| sums.get(&key(position)).map_or(Vec3::Y, |sum| sum.normalize_or(Vec3::Y));
        self.normals = self.positions.iter().map(normal).collect();
    }

    /// Gives each triangle vertices of its own, with its own normal in every morph target.
    ///
    /// Points, lines and invalid meshes are left as they are.
    pub fn generate_flat_normals(&mut self) {
        if !self.is_valid_surface() {
            return;
        }
        let corners = std::mem::take(&mut self.indices);
        self.select_vertices(&corners);
        self.indices = (0..corners.len() as u32).collect();
        let normals = |position: &dyn Fn(usize) -> Vec3| -> Vec<Vec3> {
            let triangles = (0..corners.len()).step_by(3).map(|first| [first, first + 1, first + 2].map(position));
            triangles.flat_map(|[a, b, c]| [(b - a).cross(c - a).normalize_or(Vec3::Y); 3]).collect()
        };
        self.normals = normals(&|vertex| self.positions[vertex]);
        for target in self.morph_targets.iter_mut().filter(|target| !target.positions.is_empty()) {
            target.normals = normals(&|vertex| self.positions[vertex] + target.positions[vertex]);
            for (moved, rest) in target.normals.iter_mut().zip(&self.normals) {
                *moved -= *rest;
            }
        }
    }

    /// Replaces the tangents with MikkTSpace's for one set of texture coordinates, splitting vertices where they differ.
    ///
    /// As in glTF, the tangent follows +u and the bitangent -v, which is up in the image. A mesh without normals gets
    /// flat ones first. Points, lines, invalid meshes and meshes without that set are left as they are.
    pub fn generate_tangents(&mut self, uv_set: u32) {
        if self.uvs.get(uv_set as usize).is_none_or(Vec::is_empty) || !self.is_valid_surface() {
            return;
        }
        if self.normals.is_empty() {
            self.generate_flat_normals();
        }
        let tangents = vec![Vec4::ZERO; self.indices.len()];
        let mut corners = Corners { mesh: self, uvs: &self.uvs[uv_set as usize], tangents };
        // Whatever corners a failure leaves unset get an arbitrary tangent below.
        let _ = bevy_mikktspace::generate_tangents(&mut corners);
        let corner_tangents = corners.tangents;

        let mut sources: Vec<u32> = (0..self.positions.len() as u32).collect();
        let mut tangents = vec![None; sources.len()];
        let mut copies = FxHashMap::default();
        for (index, tangent) in self.indices.iter_mut().zip(corner_tangents) {
            if *tangents[*index as usize].get_or_insert(tangent) != tangent {
                *index = *copies.entry((*index, tangent.to_array().map(f32::to_bits))).or_insert_with(|| {
                    sources.push(*index);
                    tangents.push(Some(tangent));
                    sources.len() as u32 - 1
                });
            }
        }
        if !copies.is_empty() {
            self.select_vertices(&sources);
        }
        let tangents = tangents.into_iter().zip(&self.normals);
        self.tangents =
            tangents.map(|(tangent, &normal)| usable_tangent(tangent.unwrap_or_default(), normal)).collect();
        for target in &mut self.morph_targets {
            target.tangents.clear();
        }
    }

    /// Keeps only the vertices that the indices use, in the order of their first use. The mesh must be valid.
    #[doc(hidden)]
    pub fn drop_unused_vertices(&mut self) {
        let (mut kept, mut places) = (Vec::new(), vec![None; self.positions.len()]);
        for index in &mut self.indices {
            *index = *places[*index as usize].get_or_insert_with(|| {
                kept.push(*index);
                kept.len() as u32 - 1
            });
        }
        self.select_vertices(&kept);
    }

    fn is_valid_surface(&self) -> bool {
        self.topology == Topology::Triangles && !self.indices.is_empty() && self.validate().is_ok()
    }

    /// Makes vertex `i` a copy of what vertex `sources[i]` was.
    fn select_vertices(&mut self, sources: &[u32]) {
        fn select<T: Copy>(column: &mut Vec<T>, sources: &[u32]) {
            if !column.is_empty() {
                *column = sources.iter().map(|&source| column[source as usize]).collect();
            }
        }
        let targets = self.morph_targets.iter_mut().flat_map(|t| [&mut t.positions, &mut t.normals, &mut t.tangents]);
        for column in targets.chain([&mut self.positions, &mut self.normals]) {
            select(column, sources);
        }
        for column in self.weights.iter_mut().chain([&mut self.tangents, &mut self.colors]) {
            select(column, sources);
        }
        for column in &mut self.uvs {
            select(column, sources);
        }
        for column in &mut self.joints {
            select(column, sources);
        }
        for target in &mut self.morph_targets {
            for column in target.uvs.iter_mut() {
                select(column, sources);
            }
            select(&mut target.colors, sources);
        }
    }
}

/// A unit tangent with a sign of 1 or -1. One that is zero or along the normal would shade as NaN, so it is replaced.
pub(crate) fn usable_tangent(tangent: Vec4, normal: Vec3) -> Vec4 {
    let direction = tangent.truncate().try_normalize().filter(|direction| direction.dot(normal).abs() < 0.9999);
    let direction = direction.unwrap_or_else(|| normal.normalize_or(Vec3::Y).any_orthonormal_vector());
    direction.extend(if tangent.w < 0.0 { -1.0 } else { 1.0 })
}

struct Corners<'a> {
    mesh: &'a MeshData,
    uvs: &'a [Vec2],
    tangents: Vec<Vec4>,
}

impl Corners<'_> {
    fn vertex(&self, triangle: usize, corner: usize) -> usize {
        self.mesh.indices[3 * triangle + corner] as usize
    }
}

impl bevy_mikktspace::Geometry for Corners<'_> {
    fn num_faces(&self) -> usize {
        self.mesh.indices.len() / 3
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, triangle: usize, corner: usize) -> [f32; 3] {
        self.mesh.positions[self.vertex(triangle, corner)].into()
    }

    fn normal(&self, triangle: usize, corner: usize) -> [f32; 3] {
        self.mesh.normals[self.vertex(triangle, corner)].normalize_or(Vec3::Y).into()
    }

    fn tex_coord(&self, triangle: usize, corner: usize) -> [f32; 2] {
        // MikkTSpace's v runs up the image.
        let uv = self.uvs[self.vertex(triangle, corner)];
        if uv.is_finite() { [uv.x, 1.0 - uv.y] } else { [0.0; 2] }
    }

    fn set_tangent(&mut self, space: Option<bevy_mikktspace::TangentSpace>, triangle: usize, corner: usize) {
        let tangent = space.map(|space| Vec4::from(space.tangent_encoded())).filter(|tangent| tangent.is_finite());
        self.tangents[3 * triangle + corner] = tangent.unwrap_or_default();
    }
}
