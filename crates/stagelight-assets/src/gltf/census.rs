//! Adds up what a document says that it holds, so that one that cannot fit is refused before anything is decoded.
//!
//! This is an estimate from below. Each later step still counts what it really takes.

use rustc_hash::FxHashSet;

use super::json::{Document, Int, Primitive};
use super::nodes::Layout;
use super::{Job, Result, within};
use crate::NodeData;
use crate::budget::{Budget, OBJECT_BYTES};

pub(super) fn check(job: &Job, doc: &Document, layout: &Layout) -> Result<()> {
    let census = Census { doc, budget: Budget::new(job.content.limits) };
    #[cfg(feature = "meshopt")]
    for (index, view) in doc.buffer_views.iter().enumerate() {
        if let Some(packed) = &view.extensions.meshopt {
            census.budget.spend(packed.count.get(), packed.byte_stride.get()).map_err(within("buffer view", index))?;
        }
    }

    let mut nodes = layout.order.len();
    for &index in layout.order.iter().filter(|&&index| layout.shows_node[index]) {
        let node = &doc.nodes[index];
        let Some(mesh) = node.mesh.map(|mesh| &doc.meshes[mesh.get()]) else { continue };
        let instancing = node.extensions.as_ref().and_then(|extensions| extensions.instancing.as_ref());
        let instances =
            instancing.and_then(|each| each.attributes.values().next()).map(|&first| (first, census.count(first)));
        if let Some((accessor, count)) = instances {
            nodes = nodes.saturating_add(count);
            job.check_node_count(nodes).map_err(within("accessor", accessor)).map_err(within("node", index))?;
        }
        let bytes = size_of::<NodeData>().saturating_add(mesh.primitives.len().saturating_mul(OBJECT_BYTES));
        census.budget.spend(instances.map_or(1, |(_, count)| count), bytes).map_err(within("node", index))?;
    }

    let mut known = FxHashSet::default();
    for (index, mesh) in doc.meshes.iter().enumerate().filter(|&(index, _)| layout.shows_mesh[index]) {
        for primitive in &mesh.primitives {
            if known.insert((&primitive.attributes, primitive.indices, primitive.mode, &primitive.targets)) {
                census.primitive(primitive).map_err(within("mesh", index))?;
            }
        }
    }

    let keys = doc.animations.iter().flat_map(|animation| &animation.samplers);
    let mut accessors: Vec<Int> = keys.flat_map(|keys| [keys.input, keys.output]).collect();
    accessors.sort_unstable();
    accessors.dedup();
    accessors.into_iter().try_for_each(|accessor| census.floats(accessor, census.count(accessor)))
}

struct Census<'a> {
    doc: &'a Document,
    budget: Budget,
}

impl Census<'_> {
    /// An accessor that is not there is reported by the step that reads it.
    fn count(&self, accessor: Int) -> usize {
        self.doc.accessors.get(accessor.get()).map_or(0, |accessor| accessor.count.get())
    }

    /// Counts some of an accessor's elements, as 32-bit numbers.
    fn floats(&self, index: Int, count: usize) -> Result<()> {
        let Some(accessor) = self.doc.accessors.get(index.get()) else { return Ok(()) };
        let width = match accessor.shape.as_bytes() {
            [.., digit @ b'2'..=b'4'] => usize::from(digit - b'0'),
            _ => 1,
        };
        self.budget.spend(count, 4 * width).map_err(within("accessor", index))
    }

    fn primitive(&self, primitive: &Primitive) -> Result<()> {
        let Some(&positions) = primitive.attributes.get("POSITION") else { return Ok(()) };
        let indices = self.count(primitive.indices.unwrap_or(positions));
        self.budget.spend(indices, if matches!(primitive.mode, Some(Int(5 | 6))) { 12 } else { 4 })?;
        // Only the vertices in use are kept, and a connected surface has one for every six indices.
        let vertices = if primitive.indices.is_some() { self.count(positions).min(indices / 6) } else { indices };
        let targets = primitive.targets.iter().flatten().filter(|(name, _)| *name != "TANGENT");
        let is_read = |name: &str| matches!(name, "POSITION" | "NORMAL" | "TANGENT") || name.ends_with("_0");
        let attributes = primitive.attributes.iter().chain(targets);
        attributes.filter(|(name, _)| is_read(name)).try_for_each(|(_, &accessor)| self.floats(accessor, vertices))
    }
}
