//! Has AMD's compiler build the shaders that `export_shaders` wrote, and prints the vector registers that each stage takes.
//! `scripts/registers` runs both. It needs Mesa's RADV, and no GPU. It fails if any shader spills.
//!
//! The compiler gives a shader more registers than it needs where that lets it start loads earlier.
#![expect(unsafe_code, reason = "wgpu loses RADV's device when there is no GPU, so this calls Vulkan itself")]

use std::collections::BTreeMap;
use std::error::Error;
use std::ffi::CString;
use std::path::{Path, PathBuf};

use ash::vk;
use naga::{AddressSpace, Binding, ImageClass, ScalarKind, ShaderStage, TypeInner};

type Result<T> = std::result::Result<T, Box<dyn Error>>;

struct Compiler {
    device: ash::Device,
    reports: ash::khr::pipeline_executable_properties::Device,
    _library: ash::Entry,
}

fn main() -> Result<()> {
    let folder = PathBuf::from(std::env::args_os().nth(1).ok_or("usage: registers FOLDER")?);
    let (compiler, mut spills) = (Compiler::new()?, 0);
    for preset in ["low", "medium", "high"] {
        let mut rows = Vec::new();
        for file in std::fs::read_dir(folder.join(preset))? {
            let path = file?.path();
            for (stage, figures) in compiler.compile(&path)? {
                spills += figures["Spilled VGPRs"];
                rows.push((
                    figures["Pre-Sched VGPRs"],
                    figures["VGPRs"],
                    figures["Instructions"],
                    stage,
                    path.file_stem().map(ToOwned::to_owned),
                ));
            }
        }
        rows.sort_by(|a, b| b.cmp(a));
        let (needing, taking) =
            (rows.iter().filter(|row| row.0 > 64).count(), rows.iter().filter(|row| row.1 > 64).count());
        println!(
            "{preset}: of {} stages, {needing} need over 64 registers, and {taking} are given more. The heaviest:",
            rows.len()
        );
        for (needed, given, instructions, stage, name) in rows.into_iter().take(12) {
            let name = name.unwrap_or_default();
            println!("  needs {needed:3}, given {given:3}, {instructions:5} instructions: {}, {stage}", name.display());
        }
    }
    println!("{spills} registers are spilled");
    if spills == 0 { Ok(()) } else { Err("a shader spills".into()) }
}

impl Compiler {
    fn new() -> Result<Self> {
        let application = vk::ApplicationInfo::default().api_version(vk::API_VERSION_1_3);
        let (queues, extensions) = (
            [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])],
            [ash::khr::pipeline_executable_properties::NAME.as_ptr()],
        );
        let mut reports =
            vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR::default().pipeline_executable_info(true);
        let mut rendering = vk::PhysicalDeviceDynamicRenderingFeatures::default().dynamic_rendering(true);
        let features = vk::PhysicalDeviceFeatures::default().robust_buffer_access(true);
        let wanted = vk::DeviceCreateInfo::default().queue_create_infos(&queues).enabled_extension_names(&extensions);
        let wanted = wanted.enabled_features(&features).push_next(&mut reports).push_next(&mut rendering);
        // SAFETY: each description outlives its call, and the library is kept. Nothing is ever destroyed.
        unsafe {
            let library = ash::Entry::load()?;
            let instance =
                library.create_instance(&vk::InstanceCreateInfo::default().application_info(&application), None)?;
            let adapter = *instance.enumerate_physical_devices()?.first().ok_or("RADV lists no device")?;
            let device = instance.create_device(adapter, &wanted, None)?;
            Ok(Self {
                reports: ash::khr::pipeline_executable_properties::Device::new(&instance, &device),
                device,
                _library: library,
            })
        }
    }

    /// Each stage's name and figures.
    fn compile(&self, path: &Path) -> Result<Vec<(String, BTreeMap<String, u64>)>> {
        let module = naga::front::wgsl::parse_str(&std::fs::read_to_string(path)?)?;
        let about = vk::PipelineInfoKHR::default().pipeline(self.pipeline(&module)?);
        let mut stages = Vec::new();
        // SAFETY: the pipeline was made to keep its statistics, and RADV gives all of them as whole numbers.
        unsafe {
            for (index, stage) in (0..).zip(self.reports.get_pipeline_executable_properties(&about)?) {
                let executable =
                    vk::PipelineExecutableInfoKHR::default().pipeline(about.pipeline).executable_index(index);
                let mut figures = BTreeMap::new();
                for figure in self.reports.get_pipeline_executable_statistics(&executable)? {
                    figures.insert(figure.name_as_c_str()?.to_string_lossy().into_owned(), figure.value.u64);
                }
                stages.push((stage.name_as_c_str()?.to_string_lossy().into_owned(), figures));
            }
        }
        Ok(stages)
    }

    fn pipeline(&self, module: &naga::Module) -> Result<vk::Pipeline> {
        let info = naga::valid::Validator::new(naga::valid::ValidationFlags::all(), naga::valid::Capabilities::all())
            .validate(module)?;
        let options = naga::back::spv::Options { fake_missing_bindings: true, ..Default::default() };
        let code = naga::back::spv::write_vec(module, &info, &options, None)?;
        let names = module
            .entry_points
            .iter()
            .map(|entry| CString::new(&*entry.name))
            .collect::<std::result::Result<Vec<_>, _>>()?;
        let (bindings, attributes) = ([0, 1].map(|group| bindings(module, group)), attributes(module));
        let buffers = [vk::VertexInputBindingDescription::default().stride(256)];
        let vertices = vk::PipelineVertexInputStateCreateInfo::default().vertex_binding_descriptions(&buffers);
        let vertices = vertices.vertex_attribute_descriptions(&attributes);
        let assembly =
            vk::PipelineInputAssemblyStateCreateInfo::default().topology(vk::PrimitiveTopology::TRIANGLE_LIST);
        let viewport = vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
        let dynamic = vk::PipelineDynamicStateCreateInfo::default()
            .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]);
        let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
        let samples =
            vk::PipelineMultisampleStateCreateInfo::default().rasterization_samples(vk::SampleCountFlags::TYPE_1);
        let depth = vk::PipelineDepthStencilStateCreateInfo::default().depth_test_enable(true).depth_write_enable(true);
        let written =
            [vk::PipelineColorBlendAttachmentState::default().color_write_mask(vk::ColorComponentFlags::RGBA); 4];
        let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&written);
        let mut targets = vk::PipelineRenderingCreateInfo::default()
            .color_attachment_formats(&[vk::Format::R16G16B16A16_SFLOAT; 4])
            .depth_attachment_format(vk::Format::D32_SFLOAT);
        let (device, flags, cache) =
            (&self.device, vk::PipelineCreateFlags::CAPTURE_STATISTICS_KHR, vk::PipelineCache::null());
        // SAFETY: naga has validated the code, and the layout has all that it binds. The pipeline is never run.
        let made = unsafe {
            let shader = device.create_shader_module(&vk::ShaderModuleCreateInfo::default().code(&code), None)?;
            let set = |bindings| {
                device.create_descriptor_set_layout(
                    &vk::DescriptorSetLayoutCreateInfo::default().bindings(bindings),
                    None,
                )
            };
            let sets = [set(&bindings[0])?, set(&bindings[1])?];
            let layout =
                device.create_pipeline_layout(&vk::PipelineLayoutCreateInfo::default().set_layouts(&sets), None)?;
            let stages = module.entry_points.iter().zip(&names).map(|(entry, name)| {
                vk::PipelineShaderStageCreateInfo::default().module(shader).name(name).stage(match entry.stage {
                    ShaderStage::Vertex => vk::ShaderStageFlags::VERTEX,
                    ShaderStage::Fragment => vk::ShaderStageFlags::FRAGMENT,
                    _ => vk::ShaderStageFlags::COMPUTE,
                })
            });
            let stages: Vec<_> = stages.collect();
            if stages[0].stage == vk::ShaderStageFlags::COMPUTE {
                let wanted = vk::ComputePipelineCreateInfo::default().flags(flags).layout(layout).stage(stages[0]);
                device.create_compute_pipelines(cache, &[wanted], None)
            } else {
                let wanted = vk::GraphicsPipelineCreateInfo::default().flags(flags).layout(layout).stages(&stages);
                let wanted =
                    wanted.vertex_input_state(&vertices).input_assembly_state(&assembly).viewport_state(&viewport);
                let wanted = wanted.dynamic_state(&dynamic).rasterization_state(&raster).multisample_state(&samples);
                let wanted = wanted.depth_stencil_state(&depth).color_blend_state(&blend).push_next(&mut targets);
                device.create_graphics_pipelines(cache, &[wanted], None)
            }
        };
        Ok(made.map_err(|(_, error)| error)?[0])
    }
}

fn bindings(module: &naga::Module, group: u32) -> Vec<vk::DescriptorSetLayoutBinding<'static>> {
    let bound = module.global_variables.iter().filter_map(|(_, variable)| {
        let binding = variable.binding.filter(|binding| binding.group == group)?.binding;
        let (kind, count) = match (variable.space, &module.types[variable.ty].inner) {
            (AddressSpace::Uniform, _) => (vk::DescriptorType::UNIFORM_BUFFER, 1),
            (AddressSpace::Storage { .. }, _) => (vk::DescriptorType::STORAGE_BUFFER, 1),
            (_, TypeInner::Sampler { .. }) => (vk::DescriptorType::SAMPLER, 1),
            (_, TypeInner::Image { class: ImageClass::Storage { .. }, .. }) => (vk::DescriptorType::STORAGE_IMAGE, 1),
            (_, TypeInner::BindingArray { size: naga::ArraySize::Constant(count), .. }) => {
                (vk::DescriptorType::SAMPLED_IMAGE, count.get())
            }
            _ => (vk::DescriptorType::SAMPLED_IMAGE, 1),
        };
        let layout = vk::DescriptorSetLayoutBinding::default().binding(binding).stage_flags(vk::ShaderStageFlags::ALL);
        Some(layout.descriptor_type(kind).descriptor_count(count))
    });
    bound.collect()
}

/// Each of the vertex stage's inputs, as four numbers of 32 bits.
fn attributes(module: &naga::Module) -> Vec<vk::VertexInputAttributeDescription> {
    let vertex = module.entry_points.iter().filter(|entry| entry.stage == ShaderStage::Vertex);
    let inputs = vertex.flat_map(|entry| &entry.function.arguments).flat_map(|argument| {
        match &module.types[argument.ty].inner {
            TypeInner::Struct { members, .. } => members.iter().map(|member| (member.ty, &member.binding)).collect(),
            _ => vec![(argument.ty, &argument.binding)],
        }
    });
    let described = inputs.filter_map(|(ty, binding)| {
        let &Some(Binding::Location { location, .. }) = binding else { return None };
        let format = match module.types[ty].inner.scalar_kind()? {
            ScalarKind::Float => vk::Format::R32G32B32A32_SFLOAT,
            ScalarKind::Sint => vk::Format::R32G32B32A32_SINT,
            _ => vk::Format::R32G32B32A32_UINT,
        };
        Some(vk::VertexInputAttributeDescription { location, binding: 0, format, offset: 16 * location })
    });
    described.collect()
}
