//! Ties a schedule to a view size, a pool and the imports. Redone on a resize; a steady frame only checks it.

use wgpu::{BufferUsages, TextureUsages};

use crate::compile::{Fate, Group, Input, Lifetime, Schedule, Step};
use crate::declaration::Part;
use crate::import::Import;
use crate::pool::{Object, Pool, Request};
use crate::registry::{Desc, Registry};
use crate::resource::mip_size;
use crate::view::ViewKey;
use crate::{ErrorKind, FrameReport, GraphError, Shape, TargetLayout};

/// What gives resources their sizes.
#[derive(Clone, Copy)]
pub(crate) struct Extents<'a> {
    pub registry: &'a Registry,
    /// By resource. One that is not set goes by its description.
    pub imports: &'a [Import],
    pub view: [u32; 2],
}

impl Extents<'_> {
    pub fn texture(&self, resource: u32) -> [u32; 2] {
        let imported = self.imports.get(resource as usize).and_then(Import::size);
        imported.unwrap_or_else(|| self.registry.texture(resource).size.resolve(self.view))
    }

    pub fn attachment(&self, part: Part) -> [u32; 2] {
        mip_size(self.texture(part.resource), part.mip.into())
    }

    pub fn bytes(&self, resource: u32) -> u64 {
        match &self.registry.get(resource).desc {
            Desc::Texture(desc) => desc.bytes(self.texture(resource)),
            Desc::Buffer(desc) => desc.resolve(self.view),
        }
    }

    /// The checks that depend on the view's size, and so are not the compiler's.
    pub fn check(&self, input: Input, schedule: &Schedule) -> Result<(), GraphError> {
        for &Lifetime { resource, first_pass, .. } in &schedule.lifetimes {
            let Desc::Texture(desc) = &self.registry.get(resource).desc else { continue };
            let [width, height] = self.texture(resource);
            let fail = |message: String| Err(input.error(ErrorKind::InvalidResource, first_pass, resource, message));
            let depth = if desc.shape == Shape::Volume { desc.layers } else { 1 };
            if width.max(height).max(depth).ilog2() + 1 < desc.mips {
                return fail(format!("at {width}x{height} it cannot have {} mips; ask for fewer", desc.mips));
            } else if desc.shape == Shape::Cube && width != height {
                return fail(format!("a cube cannot be {width}x{height}; give it a fixed, square size"));
            }
        }
        for step in &schedule.steps {
            let targets = &schedule.step_targets[step.targets.clone()];
            let mut parts = targets.iter().flat_map(|t| std::iter::once(t.attachment.part).chain(t.attachment.resolve));
            let Some(first) = parts.next() else { continue };
            if let Some(odd) = parts.find(|&part| self.attachment(part) != self.attachment(first)) {
                let ([w, h], [first_w, first_h]) = (self.attachment(odd), self.attachment(first));
                let other = &self.registry.get(first.resource).name;
                let message = format!("it is {w}x{h} and {other:?} is {first_w}x{first_h}; make them equal");
                return Err(input.error(ErrorKind::AttachmentMismatch, step.pass, odd.resource, message));
            }
        }
        Ok(())
    }

    pub fn report(&self, schedule: &Schedule) -> FrameReport {
        let transients = schedule.lifetimes.iter().filter(|life| !self.registry.get(life.resource).is_import());
        let count = |test: fn(&Fate) -> bool| schedule.fates.iter().filter(|fate| test(fate)).count() as u32;
        FrameReport {
            declared: count(|fate| *fate != Fate::Disabled),
            culled: count(|fate| matches!(fate, Fate::Idle | Fate::Unused)),
            gpu_passes: schedule.groups.len() as u32,
            transient_bytes: schedule.slots.iter().map(|slot| self.bytes(slot.resource)).fold(0, u64::saturating_add),
            transient_bytes_unshared: transients.map(|life| self.bytes(life.resource)).fold(0, u64::saturating_add),
            compiled: false,
        }
    }
}

#[derive(Default)]
pub(crate) struct Binding {
    /// The view size, the pool's epoch and the revision of the imports' sizes that the rest was made for.
    stamp: Option<([u32; 2], u64, u32)>,
    /// By slot, an index into the pool.
    pub entries: Vec<usize>,
    /// By group.
    pub labels: Vec<String>,
    pub target_sizes: Vec<[u32; 2]>,
    /// By step.
    pub layouts: Vec<TargetLayout>,
    pub report: FrameReport,
    imported: Vec<Lifetime>,
    /// The views of imports that are not the imported view itself.
    imported_parts: Vec<ViewKey>,
}

impl Binding {
    pub fn update(
        &mut self,
        input: Input,
        schedule: &Schedule,
        pool: &mut Pool,
        imports: &mut [Import],
        (view, import_revision): ([u32; 2], u32),
    ) -> Result<(), GraphError> {
        if self.labels.is_empty() {
            self.describe(input, schedule);
        }
        for lifetime in &self.imported {
            check_import(input, lifetime, &imports[lifetime.resource as usize])?;
        }
        let stamp = Some((view, pool.epoch, import_revision));
        if self.stamp != stamp {
            self.stamp = None;
            self.allocate(input, schedule, pool, Extents { registry: input.registry, imports, view })?;
            self.stamp = stamp;
        }
        for &entry in &self.entries {
            pool.touch(entry);
        }
        for &key in &self.imported_parts {
            let resource = key.part.resource;
            if let Some(texture) = &mut imports[resource as usize].texture {
                let (desc, name) = (input.registry.texture(resource), &input.registry.get(resource).name);
                pool.objects_created += u64::from(texture.parts.ensure(key, texture.view.texture(), desc, name));
            }
        }
        Ok(())
    }

    /// The part that no size or pool changes.
    fn describe(&mut self, input: Input, schedule: &Schedule) {
        let registry = input.registry;
        for group in &schedule.groups {
            self.labels.push(label(input, schedule, group));
            self.layouts.extend(schedule.steps_of(group).iter().map(|step| layout(registry, schedule, group, step)));
        }
        self.imported.extend(schedule.lifetimes.iter().filter(|life| registry.get(life.resource).is_import()));
        self.imported_parts.extend(views(input, schedule).filter(|key| {
            registry.get(key.part.resource).is_import() && !key.is_whole(registry.texture(key.part.resource))
        }));
    }

    fn allocate(&mut self, input: Input, schedule: &Schedule, pool: &mut Pool, at: Extents) -> Result<(), GraphError> {
        at.check(input, schedule)?;
        check_limits(input, schedule, &pool.device, at)?;
        self.entries.clear();
        pool.begin_claim();
        for slot in &schedule.slots {
            let resource = input.registry.get(slot.resource);
            let request = match &resource.desc {
                Desc::Texture(desc) => {
                    Request::texture(desc, at.texture(slot.resource), TextureUsages::from_bits_retain(slot.usage))
                }
                Desc::Buffer(desc) => {
                    Request::Buffer(desc.resolve(at.view), BufferUsages::from_bits_retain(slot.usage))
                }
            };
            self.entries.push(pool.take(request, &resource.name));
        }
        for key in views(input, schedule) {
            let resource = key.part.resource;
            let Some(&entry) = self.entries.get(schedule.slot_of[resource as usize] as usize) else { continue };
            if let Object::Texture(texture, views) = &mut pool.entries[entry].object {
                let (desc, name) = (input.registry.texture(resource), &input.registry.get(resource).name);
                pool.objects_created += u64::from(views.ensure(key, texture, desc, name));
            }
        }
        let size = |group| schedule.targets_of(group).first().map_or(at.view, |t| at.attachment(t.attachment.part));
        self.target_sizes.clear();
        self.target_sizes.extend(schedule.groups.iter().map(size));
        self.report = at.report(schedule);
        Ok(())
    }
}

/// The names of a group's passes, shortened when there are many.
pub(crate) fn label(input: Input, schedule: &Schedule, group: &Group) -> String {
    let name = |step: &Step| input.nodes[step.pass as usize].name.as_str();
    match schedule.steps_of(group) {
        [first, between @ .., last] if between.len() > 2 => {
            format!("{} + {} more + {}", name(first), between.len(), name(last))
        }
        steps => steps.iter().map(name).collect::<Vec<_>>().join(" + "),
    }
}

pub(crate) fn layout(registry: &Registry, schedule: &Schedule, group: &Group, step: &Step) -> TargetLayout {
    let own = &schedule.step_targets[step.targets.clone()];
    let mut layout = TargetLayout::default();
    for (slot, target) in schedule.targets_of(group).iter().enumerate() {
        let desc = registry.texture(target.attachment.part.resource);
        let masked = !own.iter().any(|mine| mine.attachment.part == target.attachment.part);
        layout.samples = desc.samples;
        if target.attachment.is_depth {
            (layout.depth, layout.depth_masked) = (Some(desc.format), masked);
        } else {
            layout.colors[slot] = Some(desc.format);
            layout.masked |= u8::from(masked) << slot;
        }
    }
    layout
}

/// Every view that the frame uses, some more than once.
fn views<'a>(input: Input<'a>, schedule: &'a Schedule) -> impl Iterator<Item = ViewKey> + 'a {
    let attached =
        schedule.group_targets.iter().flat_map(|t| std::iter::once(t.attachment.part).chain(t.attachment.resolve));
    let bound = (schedule.steps.iter().flat_map(move |step| input.uses(step)))
        .filter(move |used| matches!(input.registry.get(used.part.resource).desc, Desc::Texture(_)));
    attached.map(ViewKey::attachment).chain(bound.filter_map(ViewKey::of))
}

fn check_import(input: Input, lifetime: &Lifetime, import: &Import) -> Result<(), GraphError> {
    let fail =
        |message: String| Err(input.error(ErrorKind::BadImport, lifetime.first_pass, lifetime.resource, message));
    match (&input.registry.get(lifetime.resource).desc, &import.texture, &import.buffer) {
        (Desc::Texture(desc), Some(imported), _) => {
            let texture = imported.view.texture();
            let missing = TextureUsages::from_bits_retain(lifetime.usage) - texture.usage();
            if !missing.is_empty() {
                fail(format!("its texture lacks {missing:?}; create it with that usage"))
            } else if texture.format().remove_srgb_suffix() != desc.format.remove_srgb_suffix() {
                fail(format!("it is declared as {:?}, but its texture is {:?}", desc.format, texture.format()))
            } else if texture.sample_count() != desc.samples
                || texture.mip_level_count() < desc.mips
                || texture.depth_or_array_layers() < desc.layers
                || texture.dimension() != desc.dimension().compatible_texture_dimension()
            {
                fail("its texture's samples, mips, layers or shape are not as declared; correct the description".into())
            } else {
                Ok(())
            }
        }
        (Desc::Buffer(_), _, Some(buffer)) => match BufferUsages::from_bits_retain(lifetime.usage) - buffer.usage() {
            missing if missing.is_empty() => Ok(()),
            missing => fail(format!("its buffer lacks {missing:?}; create it with that usage")),
        },
        _ => fail("it has no storage; call set_import or set_import_buffer before executing".into()),
    }
}

fn check_limits(input: Input, schedule: &Schedule, device: &wgpu::Device, at: Extents) -> Result<(), GraphError> {
    let limits = device.limits();
    for &Lifetime { resource, first_pass, .. } in &schedule.lifetimes {
        let check = |what: &str, asked: u64, limit: u64| match asked <= limit {
            true => Ok(()),
            false => {
                let message = format!("it needs {asked} {what}, and the device allows {limit}; make it smaller");
                Err(input.error(ErrorKind::Unsupported, first_pass, resource, message))
            }
        };
        match &input.registry.get(resource).desc {
            _ if input.registry.get(resource).is_import() => {}
            Desc::Texture(desc) => {
                let [width, height] = at.texture(resource);
                let (sides, layers) = match desc.shape {
                    Shape::Volume => (limits.max_texture_dimension_3d, limits.max_texture_dimension_3d),
                    _ => (limits.max_texture_dimension_2d, limits.max_texture_array_layers),
                };
                check("texels on a side", width.max(height).into(), sides.into())?;
                check("layers", desc.allocated_layers().into(), layers.into())?;
                let missing = desc.format.required_features() - device.features();
                if !missing.is_empty() {
                    let message = format!("{:?} needs {missing:?}; enable that, or change the format", desc.format);
                    return Err(input.error(ErrorKind::Unsupported, first_pass, resource, message));
                }
            }
            Desc::Buffer(desc) => check("bytes", desc.resolve(at.view), limits.max_buffer_size)?,
        }
    }
    Ok(())
}
