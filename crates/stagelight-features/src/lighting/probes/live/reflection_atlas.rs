//! The reflection probes as shaders read them: the layers of one texture, and a list.

use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec4};
use stagelight_core::{Frame, Gpu, Registry, Resource, SharedId};

use super::reflection_map::Site;
use super::reflection_map::{MIPS, ReflectionMap, SIDE};
use super::reflection_probes::{MOST_PROBES, ReflectionProbes};

#[derive(Clone, Copy)]
struct Shown {
    id: u64,
    site: Site,
    units: [f32; 2],
    /// From 0 to 1, as it fades in.
    strength: f32,
    /// From 0 to 1: whether a camera is in its sight, now and eased.
    sees_camera: [f32; 2],
}

/// `ReflectionProbes` in `stagelight::reflection_probes`.
#[repr(C)]
#[derive(Clone, Copy, Pod, Zeroable)]
struct Uniform {
    count: Vec4,
    probes: [[Vec4; 4]; MOST_PROBES],
}

#[derive(Default)]
pub(in crate::lighting::probes) struct ReflectionAtlas {
    uniform: SharedId,
    texture: SharedId,
    view: Option<wgpu::TextureView>,
    shown: [Option<Shown>; MOST_PROBES],
}

impl ReflectionAtlas {
    pub fn register(&mut self, registry: &mut Registry<'_>) {
        (self.uniform, self.texture) = (registry.shared("reflection_probes"), registry.shared("reflection_maps"));
    }

    pub fn clear(&mut self, frame: &mut Frame) {
        self.forget_gpu();
        frame.share(self.texture, None);
    }

    pub fn bytes(&self) -> usize {
        self.view.as_ref().map_or(0, |view| view.texture().depth_or_array_layers() as usize * SIDE * SIDE * 8 * 4 / 3)
    }

    pub fn forget_gpu(&mut self) {
        (self.view, self.shown) = Default::default();
    }

    pub(super) fn adopt(&mut self, frame: &mut Frame, probes: &mut ReflectionProbes) {
        for (slot, (shown, probe)) in self.shown.iter_mut().zip(&mut probes.slots).enumerate() {
            shown.take_if(|shown| probe.as_ref().is_none_or(|probe| probe.id != shown.id));
            if let Some((map, probe)) = probe.as_mut().and_then(|probe| Some((probe.map.take()?, probe))) {
                let view = self.view.get_or_insert_with(|| create(&frame.gpu));
                upload(&frame.gpu, view, slot as u32, &map);
                let (strength, sees_camera) =
                    shown.map(|shown| (shown.strength, shown.sees_camera)).unwrap_or_default();
                *shown = Some(Shown { id: probe.id, site: probe.site, units: map.units, strength, sees_camera });
            }
            if let Some((shown, probe)) = shown.as_mut().zip(probe.as_ref()) {
                shown.sees_camera[0] = f32::from(probe.sees_camera);
            }
        }
        frame.share(self.texture, self.view.clone().map(Resource::Texture));
    }

    pub fn fade_in(&mut self, step: f32) {
        for shown in self.shown.iter_mut().flatten() {
            shown.strength = (shown.strength + step).min(1.0);
            shown.sees_camera[1] += (shown.sees_camera[0] - shown.sees_camera[1]).clamp(-step, step);
        }
    }

    /// `origin` is the level's, less the view's anchor.
    pub fn describe(&self, frame: &mut Frame, origin: DVec3) {
        let mut uniform = Uniform::zeroed();
        let listed = self.shown.iter().enumerate().filter_map(|(slot, shown)| Some((slot, shown.as_ref()?)));
        for (rows, (slot, Shown { site, units: [radiance, metres], strength, sees_camera, .. })) in
            uniform.probes.iter_mut().zip(listed)
        {
            let [position, middle] = [site.position, site.bounds.center()].map(|it| (origin + it.as_dvec3()).as_vec3());
            *rows = [
                middle.extend(*strength),
                site.bounds
                    .half_extents()
                    .max(glam::Vec3::splat(metres * 0.05))
                    .recip()
                    .extend(f32::from(site.object.is_some())),
                position.extend(2.0 * slot as f32),
                Vec4::new(*radiance, metres.recip(), 1e-4 + 0.03 * sees_camera[1], 0.0),
            ];
            uniform.count.x += 1.0;
        }
        frame.write_uniform(self.uniform, &uniform);
    }
}

fn create(gpu: &Gpu) -> wgpu::TextureView {
    let descriptor = wgpu::TextureDescriptor {
        label: Some("reflection probes"),
        // One to spare: GL takes a square texture whose layers are a multiple of six for cube maps.
        size: wgpu::Extent3d {
            width: SIDE as u32,
            height: SIDE as u32,
            depth_or_array_layers: 2 * MOST_PROBES as u32 + 1,
        },
        mip_level_count: MIPS as u32,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: wgpu::TextureFormat::Rgba16Float,
        usage: wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_DST,
        view_formats: &[],
    };
    gpu.create(|device| device.create_texture(&descriptor)).create_view(&Default::default())
}

fn upload(gpu: &Gpu, view: &wgpu::TextureView, slot: u32, map: &ReflectionMap) {
    for (mip_level, texels) in (0..).zip(&map.mips) {
        let (side, origin) = (SIDE as u32 >> mip_level, wgpu::Origin3d { x: 0, y: 0, z: 2 * slot });
        gpu.queue().write_texture(
            wgpu::TexelCopyTextureInfo { mip_level, origin, ..view.texture().as_image_copy() },
            bytemuck::cast_slice(texels),
            wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(side * 8), rows_per_image: Some(side) },
            wgpu::Extent3d { width: side, height: side, depth_or_array_layers: 2 },
        );
    }
}
