//! The table that holds the values of materials which share their draws.
//!
//! Each layout of a shader's block has a part of it, with room for every material index.

use std::ops::Range;
use std::sync::{Arc, Weak};

use stagelight_scene::render::Changes;
use stagelight_scene::{MaterialId, Scene};

use super::bindings::{fill_block, material_value};
use super::families::Families;
use crate::shader::Binding;
use crate::{Gpu, Resource, Table};

type Row = [u8; 16];

struct Part {
    block: Binding,
    /// A uniform that holds `first`. The part lasts while a state binds that.
    place: Weak<wgpu::Buffer>,
    first: usize,
    /// Those whose members it holds.
    families: Vec<u32>,
}

impl Part {
    fn rows(&self, material: usize) -> Range<usize> {
        let count = self.block.size.div_ceil(size_of::<Row>()) + 1;
        self.first + material * count..self.first + (material + 1) * count
    }

    fn write(
        &self,
        (scene, families): (&Scene, &Families),
        id: MaterialId,
        rows: &mut [Row],
        changed: &mut Vec<Range<usize>>,
    ) {
        let (Ok(material), own) = (scene.material(id), self.rows(id.index())) else { return };
        let value = |member: &crate::shader::Member| material_value(material, &member.name).unwrap_or(member.default);
        fill_block(&self.block, value, rows[own.clone()].as_flattened_mut());
        rows[own.end - 1] = bytemuck::cast([families.seat(id); 4]);
        match changed.last_mut() {
            Some(last) if (last.start..=last.end + 64).contains(&own.start) => last.end = last.end.max(own.end),
            _ => changed.push(own),
        }
    }
}

pub(crate) struct MaterialTable {
    parts: Vec<Part>,
    /// How many materials each part has room for.
    capacity: usize,
    rows: Vec<Row>,
    changed: Vec<Range<usize>>,
    table: Table,
}

impl Default for MaterialTable {
    fn default() -> Self {
        Self { parts: Vec::new(), capacity: 0, rows: Vec::new(), changed: Vec::new(), table: Table::new("materials") }
    }
}

impl MaterialTable {
    /// Has the table hold a family's values as `block` lays them out, and returns the uniform that says where.
    pub fn hold(
        &mut self,
        gpu: &Gpu,
        scene: &Scene,
        families: &Families,
        block: &Binding,
        family: u32,
    ) -> Arc<wgpu::Buffer> {
        let is_alike = |part: &Part| (part.block.size, &part.block.variables) == (block.size, &block.variables);
        let mut known = self.parts.iter().enumerate().filter(|(_, part)| is_alike(part));
        let Some((index, place)) = known.find_map(|(index, part)| Some((index, part.place.upgrade()?))) else {
            let mut usage = wgpu::BufferUsages::UNIFORM;
            usage.set(wgpu::BufferUsages::STORAGE, gpu.capabilities().texture_arrays);
            let place = Arc::new(gpu.buffer("material rows", 16, usage));
            self.parts.push(Part {
                block: block.clone(),
                place: Arc::downgrade(&place),
                first: 0,
                families: vec![family],
            });
            self.lay_out(gpu, scene, families);
            return place;
        };
        let part = &mut self.parts[index];
        if !part.families.contains(&family) {
            part.families.push(family);
            for id in families.members(family) {
                part.write((scene, families), id, &mut self.rows, &mut self.changed);
            }
        }
        place
    }

    /// Follows the frame's changes, once the families have.
    pub fn update(&mut self, gpu: &Gpu, scene: &Scene, families: &Families, changes: &Changes) {
        if self.parts.is_empty() {
            return;
        }
        if families.index_count() > self.capacity {
            return self.lay_out(gpu, scene, families);
        }
        for &(id, _) in &changes.materials {
            let Some(family) = families.of(id) else { continue };
            for part in self.parts.iter().filter(|part| part.families.contains(&family)) {
                part.write((scene, families), id, &mut self.rows, &mut self.changed);
            }
        }
    }

    fn lay_out(&mut self, gpu: &Gpu, scene: &Scene, families: &Families) {
        self.capacity = families.index_count() * 5 / 4 + 16;
        self.rows.clear();
        self.parts.retain_mut(|part| {
            let Some(place) = part.place.upgrade() else { return false };
            part.first = self.rows.len();
            gpu.queue().write_buffer(&place, 0, &(part.first as u32).to_ne_bytes());
            self.rows.resize(part.rows(self.capacity).start, Row::default());
            for id in part.families.iter().flat_map(|family| families.members(*family)) {
                part.write((scene, families), id, &mut self.rows, &mut self.changed);
            }
            true
        });
        self.changed.clear();
        self.changed.push(0..self.rows.len());
    }

    /// Call it after every pass has planned. Returns what to share.
    pub fn upload(&mut self, gpu: &Gpu) -> Option<Resource> {
        if !self.changed.is_empty() {
            self.table.upload_changed(gpu, &self.rows, self.changed.drain(..));
        }
        self.table.resource()
    }
}
