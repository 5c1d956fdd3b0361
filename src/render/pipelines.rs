//! The device's fixed equipment: pipelines, the shadow map and the noise that gives the ground its grain.

use glam::{Mat4, Vec4};
use wgpu::{CompareFunction as Compare, util::DeviceExt};

use crate::{
    geometry::{mesh::Vertex, scene::Image},
    sim::terrain::scatter,
};

/// What egui shows. The shader applies the gamma itself.
pub(super) const COLOUR: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
pub(super) const DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth24PlusStencil8;
pub(super) const SAMPLES: u32 = 4;
/// Matches `SHADOW_TEXEL` in `scene.wgsl`.
pub(super) const SHADOW_SIZE: u32 = 2048;
const SHADOW_DEPTH: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Frame {
    pub clip_from_world: Mat4,
    pub world_from_clip: Mat4,
    pub shadow_from_world: Mat4,
    pub footprint_from_world: Mat4,
    pub eye: Vec4,
    pub sun: Vec4,
}

#[derive(Clone, Copy, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub(super) struct Instance {
    pub world_from_model: Mat4,
    pub tint: Vec4,
}

impl Instance {
    pub fn at(world_from_model: Mat4) -> Self {
        Self { world_from_model, tint: Vec4::ONE }
    }
}

/// The ways of drawing, in the order that they are used.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stage {
    /// Flat layers, topmost first. The stencil lets each pixel be drawn once, so they cannot fight for depth.
    Floor,
    Terrain,
    Solid,
    Textured,
    SkidMarks,
    Water,
    /// A ghost's depth alone, so that only its nearest skin is then blended.
    GhostDepth,
    Ghost,
    Particles,
}

impl Stage {
    pub const ALL: [Self; 9] = [
        Self::Floor,
        Self::Terrain,
        Self::Solid,
        Self::Textured,
        Self::SkidMarks,
        Self::Water,
        Self::GhostDepth,
        Self::Ghost,
        Self::Particles,
    ];
}

/// Puts the images of the user's models on the device.
pub(super) struct Textures {
    queue: wgpu::Queue,
    layout: wgpu::BindGroupLayout,
}

impl Textures {
    pub fn upload(&self, device: &wgpu::Device, image: &Image) -> wgpu::BindGroup {
        let view = mipmapped(device, &self.queue, image, wgpu::TextureFormat::Rgba8UnormSrgb);
        let entries = [wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(&view) }];
        device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout: &self.layout, entries: &entries })
    }
}

const PICTURE: wgpu::BindingType = wgpu::BindingType::Texture {
    sample_type: wgpu::TextureSampleType::Float { filterable: true },
    view_dimension: wgpu::TextureViewDimension::D2,
    multisampled: false,
};

/// An image with all its smaller levels.
fn mipmapped(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    image: &Image,
    format: wgpu::TextureFormat,
) -> wgpu::TextureView {
    let (mut levels, mut start, [mut width, mut height]) =
        (image.pixels.clone(), 0, image.size.map(|side| side as usize));
    while width.max(height) > 1 {
        let (right, down) = (usize::from(width > 1), if height > 1 { width } else { 0 });
        let (columns, rows) = ((width / 2).max(1), (height / 2).max(1));
        for corner in (0..rows).flat_map(|y| (0..columns).map(move |x| start + 2 * y * down + 2 * x * right)) {
            let sum = |channel: usize| {
                [0, right, down, down + right].iter().map(|step| u32::from(levels[corner + step][channel])).sum::<u32>()
            };
            levels.push([0, 1, 2, 3].map(|channel| ((sum(channel) + 2) / 4) as u8));
        }
        (start, width, height) = (start + width * height, columns, rows);
    }
    let mip_level_count = image.size[0].max(image.size[1]).ilog2() + 1;
    let descriptor = wgpu::TextureDescriptor {
        mip_level_count,
        ..describe(image.size, format, wgpu::TextureUsages::TEXTURE_BINDING)
    };
    device
        .create_texture_with_data(queue, &descriptor, Default::default(), levels.as_flattened())
        .create_view(&Default::default())
}

pub(super) struct Pipelines {
    stages: [wgpu::RenderPipeline; 9],
    pub sky: wgpu::RenderPipeline,
    pub shadow: wgpu::RenderPipeline,
    pub shadow_map: wgpu::TextureView,
    pub frame: wgpu::Buffer,
    pub frame_group: wgpu::BindGroup,
    pub texture_group: wgpu::BindGroup,
}

pub(super) fn texture(
    device: &wgpu::Device,
    [width, height]: [u32; 2],
    format: wgpu::TextureFormat,
    sample_count: u32,
    sampled: bool,
) -> wgpu::TextureView {
    let usage = if sampled {
        wgpu::TextureUsages::TEXTURE_BINDING | wgpu::TextureUsages::COPY_SRC
    } else {
        wgpu::TextureUsages::empty()
    };
    let descriptor = wgpu::TextureDescriptor {
        sample_count,
        ..describe([width, height], format, usage | wgpu::TextureUsages::RENDER_ATTACHMENT)
    };
    device.create_texture(&descriptor).create_view(&Default::default())
}

fn describe(
    [width, height]: [u32; 2],
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    let (size, dimension) = (wgpu::Extent3d { width, height, depth_or_array_layers: 1 }, wgpu::TextureDimension::D2);
    wgpu::TextureDescriptor {
        label: None,
        size,
        mip_level_count: 1,
        sample_count: 1,
        dimension,
        format,
        usage,
        view_formats: &[],
    }
}

fn group(
    device: &wgpu::Device,
    bindings: Vec<(wgpu::BindingType, wgpu::BindingResource)>,
) -> (wgpu::BindGroupLayout, wgpu::BindGroup) {
    let visibility = |ty| {
        if let wgpu::BindingType::Buffer { .. } = ty {
            wgpu::ShaderStages::VERTEX_FRAGMENT
        } else {
            wgpu::ShaderStages::FRAGMENT
        }
    };
    let entries = bindings.into_iter().zip(0..).map(|((ty, resource), binding)| {
        (
            wgpu::BindGroupLayoutEntry { binding, visibility: visibility(ty), ty, count: None },
            wgpu::BindGroupEntry { binding, resource },
        )
    });
    let (kinds, entries): (Vec<_>, Vec<_>) = entries.unzip();
    let layout = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &kinds });
    let group =
        device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout: &layout, entries: &entries });
    (layout, group)
}

impl Pipelines {
    /// `frugal` spares a software renderer the dearest filtering.
    pub fn new(device: &wgpu::Device, queue: &wgpu::Queue, frugal: bool) -> (Self, Textures) {
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let frame = device.create_buffer(&wgpu::BufferDescriptor {
            label: None,
            size: size_of::<Frame>() as u64,
            usage,
            mapped_at_creation: false,
        });
        let uniform = wgpu::BindingType::Buffer {
            ty: wgpu::BufferBindingType::Uniform,
            has_dynamic_offset: false,
            min_binding_size: None,
        };
        let (frame_layout, frame_group) = group(device, vec![(uniform, frame.as_entire_binding())]);
        let shadow_map = texture(device, [SHADOW_SIZE; 2], SHADOW_DEPTH, 1, true);
        let (texture_layout, texture_group) = textures(device, queue, &shadow_map, frugal);
        let maker =
            Maker { device, module: device.create_shader_module(wgpu::include_wgsl!("../../shaders/scene.wgsl")) };
        let layout = |groups: &[Option<&wgpu::BindGroupLayout>]| {
            device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
                label: None,
                bind_group_layouts: groups,
                immediate_size: 0,
            })
        };
        let (lit, unlit) = (layout(&[Some(&frame_layout), Some(&texture_layout)]), layout(&[Some(&frame_layout)]));
        let picture = [wgpu::BindGroupLayoutEntry {
            binding: 0,
            visibility: wgpu::ShaderStages::FRAGMENT,
            ty: PICTURE,
            count: None,
        }];
        let picture =
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &picture });
        let textured = layout(&[Some(&frame_layout), Some(&texture_layout), Some(&picture)]);

        let depth = |write: bool, compare| wgpu::DepthStencilState {
            format: DEPTH,
            depth_write_enabled: Some(write),
            depth_compare: Some(compare),
            stencil: Default::default(),
            bias: Default::default(),
        };
        let first = wgpu::StencilFaceState {
            compare: Compare::Equal,
            pass_op: wgpu::StencilOperation::IncrementClamp,
            ..wgpu::StencilFaceState::IGNORE
        };
        let once = wgpu::StencilState { front: first, back: first, read_mask: 0xff, write_mask: 0xff };
        let once = |write| wgpu::DepthStencilState { stencil: once.clone(), ..depth(write, Compare::Always) };
        let opaque = wgpu::ColorTargetState::from(COLOUR);
        let blended = wgpu::ColorTargetState { blend: Some(wgpu::BlendState::ALPHA_BLENDING), ..opaque.clone() };
        let unseen = wgpu::ColorTargetState { write_mask: wgpu::ColorWrites::empty(), ..opaque.clone() };
        let stages = [
            ("ground", opaque.clone(), once(true)),
            ("ground", opaque.clone(), depth(true, Compare::Less)),
            ("solid", opaque.clone(), depth(true, Compare::Less)),
            ("textured", opaque.clone(), depth(true, Compare::Less)),
            ("skid_mark", blended.clone(), depth(false, Compare::LessEqual)),
            ("water", blended.clone(), depth(false, Compare::LessEqual)),
            ("ghost", unseen, depth(true, Compare::Less)),
            ("ghost", blended.clone(), depth(false, Compare::LessEqual)),
            ("particle", blended, depth(false, Compare::LessEqual)),
        ];
        let bias = wgpu::DepthBiasState { constant: 2, slope_scale: 2.0, clamp: 0.0 };
        let shadow_depth = wgpu::DepthStencilState { format: SHADOW_DEPTH, bias, ..depth(true, Compare::Less) };
        let pipelines = Self {
            stages: stages.map(|(fragment, target, depth)| {
                maker.pipeline(
                    if fragment == "textured" { &textured } else { &lit },
                    "place",
                    Some((fragment, target)),
                    depth,
                )
            }),
            sky: maker.pipeline(&lit, "fill_screen", Some(("sky", opaque)), once(false)),
            shadow: maker.pipeline(&unlit, "place_for_shadow", None, shadow_depth),
            shadow_map,
            frame,
            frame_group,
            texture_group,
        };
        (pipelines, Textures { queue: queue.clone(), layout: picture })
    }

    pub fn of(&self, stage: Stage) -> &wgpu::RenderPipeline {
        &self.stages[stage as usize]
    }
}

struct Maker<'a> {
    device: &'a wgpu::Device,
    module: wgpu::ShaderModule,
}

impl Maker<'_> {
    fn pipeline(
        &self,
        layout: &wgpu::PipelineLayout,
        vertex: &str,
        fragment: Option<(&str, wgpu::ColorTargetState)>,
        depth: wgpu::DepthStencilState,
    ) -> wgpu::RenderPipeline {
        let per_vertex = wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Unorm8x4, 8 => Float32x2];
        let per_instance =
            wgpu::vertex_attr_array![3 => Float32x4, 4 => Float32x4, 5 => Float32x4, 6 => Float32x4, 7 => Float32x4];
        let buffers = [
            Some(wgpu::VertexBufferLayout {
                array_stride: size_of::<Vertex>() as u64,
                step_mode: wgpu::VertexStepMode::Vertex,
                attributes: &per_vertex,
            }),
            Some(wgpu::VertexBufferLayout {
                array_stride: size_of::<Instance>() as u64,
                step_mode: wgpu::VertexStepMode::Instance,
                attributes: &per_instance,
            }),
        ];
        let (entry, target) = fragment.unzip();
        let (module, targets) = (&self.module, [target]);
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: entry,
            layout: Some(layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some(vertex),
                compilation_options: Default::default(),
                buffers: if vertex == "fill_screen" { &[] } else { &buffers },
            },
            primitive: Default::default(),
            depth_stencil: Some(depth),
            multisample: wgpu::MultisampleState {
                count: if entry.is_some() { SAMPLES } else { 1 },
                // A picture's alpha then needs no sorting.
                alpha_to_coverage_enabled: entry == Some("textured"),
                ..Default::default()
            },
            fragment: entry.map(|_| wgpu::FragmentState {
                module,
                entry_point: entry,
                compilation_options: Default::default(),
                targets: &targets,
            }),
            multiview_mask: None,
            cache: None,
        })
    }
}

fn textures(
    device: &wgpu::Device,
    queue: &wgpu::Queue,
    shadow_map: &wgpu::TextureView,
    frugal: bool,
) -> (wgpu::BindGroupLayout, wgpu::BindGroup) {
    use wgpu::{
        BindingResource::{Sampler, TextureView},
        BindingType,
        FilterMode::Linear,
        SamplerBindingType, TextureSampleType,
    };
    let smooth = wgpu::SamplerDescriptor { mag_filter: Linear, min_filter: Linear, ..Default::default() };
    let comparing =
        device.create_sampler(&wgpu::SamplerDescriptor { compare: Some(Compare::LessEqual), ..smooth.clone() });
    let repeating = device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u: wgpu::AddressMode::Repeat,
        address_mode_v: wgpu::AddressMode::Repeat,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        anisotropy_clamp: if frugal { 1 } else { 8 },
        ..smooth
    });
    let noise = mipmapped(device, queue, &noise(), COLOUR);
    let flat = |sample_type| BindingType::Texture {
        sample_type,
        view_dimension: wgpu::TextureViewDimension::D2,
        multisampled: false,
    };
    let bindings = vec![
        (flat(TextureSampleType::Depth), TextureView(shadow_map)),
        (BindingType::Sampler(SamplerBindingType::Comparison), Sampler(&comparing)),
        (PICTURE, TextureView(&noise)),
        (BindingType::Sampler(SamplerBindingType::Filtering), Sampler(&repeating)),
    ];
    group(device, bindings)
}

const NOISE_SIZE: u32 = 256;

/// Tiling noise. From fine to broad, the channels go red, alpha, green, blue.
fn noise() -> Image {
    let octave = |x: u32, y: u32, cell: u32| {
        let corner = |right: u32, down: u32| {
            scatter((x + right * cell) % NOISE_SIZE / cell + (y + down * cell) % NOISE_SIZE / cell * NOISE_SIZE, cell)
        };
        let [u, v] = [x, y].map(|at| (at % cell) as f32 / cell as f32).map(|share| share * share * (3.0 - 2.0 * share));
        (corner(0, 0) * (1.0 - u) + corner(1, 0) * u) * (1.0 - v) + (corner(0, 1) * (1.0 - u) + corner(1, 1) * u) * v
    };
    let texel = |index: u32| {
        let at = |cell| octave(index % NOISE_SIZE, index / NOISE_SIZE, cell);
        [
            at(1),
            0.55 * at(16) + 0.3 * at(8) + 0.15 * at(4),
            0.55 * at(64) + 0.3 * at(32) + 0.15 * at(16),
            0.6 * at(4) + 0.4 * at(2),
        ]
        .map(|value| (value * 255.0) as u8)
    };
    Image { size: [NOISE_SIZE; 2], pixels: (0..NOISE_SIZE * NOISE_SIZE).map(texel).collect() }
}
