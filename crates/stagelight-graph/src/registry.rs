//! The table of a graph's resources.

use std::sync::atomic::{AtomicU32, Ordering};

use crate::declaration::{ALL, Part};
use crate::resource::Handle;
use crate::{BufferDesc, ErrorKind, GraphError, Shape, TextureDesc};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Desc {
    Texture(TextureDesc),
    Buffer(BufferDesc),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Origin {
    Transient,
    /// Writes to a root are results of the frame.
    Import {
        root: bool,
    },
}

pub(crate) struct Resource {
    pub name: String,
    pub desc: Desc,
    pub origin: Origin,
    /// The same for equal descriptions, which are the resources that can share storage.
    pub class: u32,
    /// Liveness is tracked by cell: one mip of one layer, or a whole buffer.
    pub first_cell: u32,
    pub mips: u16,
    pub layers: u16,
    pub fault: Option<&'static str>,
}

impl Resource {
    pub fn is_import(&self) -> bool {
        self.origin != Origin::Transient
    }

    pub fn is_volume(&self) -> bool {
        matches!(self.desc, Desc::Texture(TextureDesc { shape: Shape::Volume, .. }))
    }

    pub fn cell_count(&self) -> u32 {
        u32::from(self.mips) * u32::from(self.layers)
    }
}

pub(crate) struct Registry {
    pub graph: u32,
    pub resources: Vec<Resource>,
    pub classes: Vec<Desc>,
    pub cell_count: u32,
    /// Rises when an existing resource changes, which outdates every plan.
    pub revision: u32,
}

impl Registry {
    pub fn new() -> Self {
        static GRAPHS: AtomicU32 = AtomicU32::new(0);
        let graph = GRAPHS.fetch_add(1, Ordering::Relaxed);
        Self { graph, resources: Vec::new(), classes: Vec::new(), cell_count: 0, revision: 0 }
    }

    pub fn add(&mut self, name: String, desc: Desc, origin: Origin) -> Handle {
        let class = self.classes.iter().position(|class| *class == desc).unwrap_or_else(|| {
            self.classes.push(desc);
            self.classes.len() - 1
        }) as u32;
        let (mips, layers, fault) = match desc {
            Desc::Texture(desc) if desc.fault().is_none() => (desc.mips as u16, desc.layers as u16, None),
            Desc::Texture(desc) => (1, 1, desc.fault()),
            Desc::Buffer(_) => (1, 1, None),
        };
        let resource = Resource { name, desc, origin, class, first_cell: self.cell_count, mips, layers, fault };
        self.cell_count += resource.cell_count();
        self.resources.push(resource);
        Handle { graph: self.graph, index: self.resources.len() as u32 - 1 }
    }

    pub fn change(&mut self, index: u32, desc: Desc, origin: Origin) {
        let resource = &mut self.resources[index as usize];
        if (resource.desc, resource.origin) == (desc, origin) {
            return;
        }
        (resource.desc, resource.origin) = (desc, origin);
        // Classes and cells depend on every description, so they are laid out again.
        self.classes.clear();
        self.cell_count = 0;
        self.revision += 1;
        for resource in std::mem::take(&mut self.resources) {
            self.add(resource.name, resource.desc, resource.origin);
        }
    }

    pub fn index(&self, handle: Handle) -> Option<u32> {
        (handle.graph == self.graph).then_some(handle.index)
    }

    pub fn get(&self, index: u32) -> &Resource {
        &self.resources[index as usize]
    }

    pub fn texture(&self, index: u32) -> &TextureDesc {
        match &self.get(index).desc {
            Desc::Texture(desc) => desc,
            Desc::Buffer(_) => unreachable!("a TextureRef is only made for a texture"),
        }
    }

    /// The cell of an attachment, which is always one mip of one layer.
    pub fn cell(&self, part: Part) -> usize {
        let resource = self.get(part.resource);
        resource.first_cell as usize + usize::from(part.mip) * usize::from(resource.layers) + usize::from(part.layer)
    }

    pub fn cells(&self, part: Part) -> impl Iterator<Item = usize> + use<> {
        let resource = self.get(part.resource);
        let (mips, layers) = (usize::from(resource.mips), usize::from(resource.layers));
        let (mip, layer) = (usize::from(part.mip), usize::from(part.layer));
        let (start, count, stride) = match (part.mip, part.layer) {
            (ALL, ALL) => (0, mips * layers, 1),
            (ALL, _) => (layer, mips, layers),
            (_, ALL) => (mip * layers, layers, 1),
            _ => (mip * layers + layer, 1, 1),
        };
        let (first, is_volume) = (resource.first_cell as usize, resource.is_volume());
        // A volume's smaller mips have fewer slices, and the cells of the rest stand for nothing.
        let exists = move |cell: &usize| !is_volume || cell % layers < (layers >> (cell / layers)).max(1);
        (0..count).map(move |n| start + n * stride).filter(exists).map(move |cell| first + cell)
    }

    #[cold]
    pub fn error(&self, kind: ErrorKind, pass: &str, resource: u32, message: impl Into<String>) -> GraphError {
        GraphError::new(kind, pass, &self.get(resource).name, message)
    }
}
