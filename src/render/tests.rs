//! Frames drawn off screen, on whatever adapter there is. Mesa's software Vulkan will do.

use std::sync::Arc;

use glam::{Vec3, vec2};

use super::{Particles, Renderer, Scene, SkidMarks, Target, camera::View};
use crate::{Document, sim::World};

/// A row of this many pixels needs no padding when it is copied.
const SIDE: u32 = 128;

fn renderer() -> (Renderer, wgpu::Queue) {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
    let adapter = pollster::block_on(instance.request_adapter(&Default::default())).expect("run scripts/setup window");
    let (device, queue) = pollster::block_on(adapter.request_device(&Default::default())).unwrap();
    (Renderer::new(&adapter, &device, &queue), queue)
}

/// The vehicle from its left.
fn draw(renderer: &mut Renderer, target: &mut Target, world: &World, x_ray: bool) {
    let world = &world.state_at(0.0);
    let scene = Scene {
        view: View::around(world, vec2(-1.57, 0.0), 1.0),
        world,
        ghosts: &[],
        time: 0.0,
        x_ray,
        wheel_colours: &[Vec3::ONE],
        skid_marks: &SkidMarks::default(),
        particles: &Particles::default(),
    };
    renderer.draw(target, &scene);
    renderer.finish();
}

fn frame((renderer, queue): &mut (Renderer, wgpu::Queue), document: &Document, x_ray: bool) -> Vec<[u8; 4]> {
    let mut target = renderer.target([SIDE; 2]);
    draw(renderer, &mut target, &World::flat(Arc::clone(document.blueprint())), x_ray);
    let usage = wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ;
    let size = u64::from(4 * SIDE * SIDE);
    let buffer =
        renderer.device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false });
    let layout = wgpu::TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(4 * SIDE), rows_per_image: None };
    let picture = target.picture().texture();
    let mut encoder = renderer.device.create_command_encoder(&Default::default());
    encoder.copy_texture_to_buffer(
        picture.as_image_copy(),
        wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
        picture.size(),
    );
    encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., Result::unwrap);
    queue.submit([encoder.finish()]);
    renderer.device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    assert_eq!(renderer.take_fault(), None);
    buffer.get_mapped_range(..).unwrap().as_chunks().0.to_vec()
}

fn red_pixels(frame: &[[u8; 4]]) -> usize {
    frame.iter().filter(|[red, green, blue, _]| *red > 60 && red / 2 > *green.max(blue)).count()
}

#[test]
fn the_shaders_are_valid() {
    use wgpu::naga::{front::wgsl, valid};
    let module = wgsl::parse_str(include_str!("../../shaders/scene.wgsl")).unwrap();
    let checked =
        valid::Validator::new(valid::ValidationFlags::all(), valid::Capabilities::default()).validate(&module);
    assert_eq!(checked.err().map(|fault| fault.to_string()), None);
}

#[test]
fn every_preset_is_drawn_in_its_paint_under_a_blue_sky_and_the_x_ray_sees_through_it() {
    let mut renderer = renderer();
    for name in crate::preset_names().filter(|name| *name != "jolt") {
        let mut document = crate::open(name).unwrap();
        document.assign(&["body.colour=(1.0, 0.0, 0.0)"]).unwrap();
        let solid = frame(&mut renderer, &document, false);
        let [red, _, blue, _] = solid[0];
        assert!(blue > red && red_pixels(&solid) > 50, "{name}: {}", red_pixels(&solid));
        assert!(red_pixels(&frame(&mut renderer, &document, true)) < red_pixels(&solid), "{name}");
    }
}

#[test]
fn a_picture_that_is_begun_on_a_lost_device_is_not_waited_for_without_end() {
    let (mut renderer, _) = renderer();
    let world = World::flat(crate::open("sedan").unwrap().blueprint().clone());
    let mut target = renderer.target([SIDE; 2]);
    draw(&mut renderer, &mut target, &world, false);
    let (report, loss) = std::sync::mpsc::channel();
    renderer.device.set_device_lost_callback(move |reason, _| _ = report.send(reason));
    renderer.device.destroy();
    draw(&mut renderer, &mut target, &world, false);
    _ = renderer.device.poll(wgpu::PollType::wait_indefinitely());
    assert_eq!(loss.try_recv(), Ok(wgpu::DeviceLostReason::Destroyed));
}
