// The whole picture: sky, ground, water, solid things, ghosts and particles, lit by one sun with one shadow map.

struct Frame {
    clip_from_world: mat4x4f,
    world_from_clip: mat4x4f,
    shadow_from_world: mat4x4f,
    // Takes the ground under the driven vehicle to a square from -1 to 1.
    footprint_from_world: mat4x4f,
    eye: vec4f,
    // Toward the sun, then the time in seconds.
    sun: vec4f,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(1) @binding(0) var shadow_map: texture_depth_2d;
@group(1) @binding(1) var shadow_sampler: sampler_comparison;
@group(1) @binding(2) var noise: texture_2d<f32>;
@group(1) @binding(3) var noise_sampler: sampler;
@group(2) @binding(0) var picture: texture_2d<f32>;

// These match `Material` in looks.rs.
const PAINT = 1u;
const GLASS = 2u;
const METAL = 3u;
const LAMP = 4u;
const BRAKE_LAMP = 5u;
const TINTED = 6u;
const FINE_GROUND = 7u;
const COARSE_GROUND = 8u;
const TURF = 9u;
const ICE = 10u;

const SUNLIGHT = vec3f(1.75, 1.62, 1.4);
const ZENITH = vec3f(0.12, 0.29, 0.72);
const HORIZON = vec3f(0.66, 0.78, 0.93);
const SHADOW_TEXEL = 1.0 / 2048.0;

struct Vertex {
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) look: vec4f,
    @location(3) x: vec4f,
    @location(4) y: vec4f,
    @location(5) z: vec4f,
    @location(6) w: vec4f,
    // A colour for what is tinted, and how brightly the brake lamps burn. Below zero it is a charred wreck.
    @location(7) tint: vec4f,
    @location(8) texture_point: vec2f,
}

struct Surface {
    @builtin(position) clip: vec4f,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    // Linear colour, then the material, or for a skid mark or a particle its opacity.
    @location(2) look: vec4f,
    @location(3) tint: vec4f,
    @location(4) texture_point: vec2f,
}

@vertex
fn place(vertex: Vertex) -> Surface {
    let world_from_model = mat4x4f(vertex.x, vertex.y, vertex.z, vertex.w);
    let position = world_from_model * vec4f(vertex.position, 1.0);
    let tinted = u32(vertex.look.a * 255.0 + 0.5) == TINTED;
    let colour = pow(select(vertex.look.rgb, vertex.tint.rgb, tinted), vec3f(2.2));
    let normal = (world_from_model * vec4f(vertex.normal, 0.0)).xyz;
    return Surface(frame.clip_from_world * position, position.xyz, normal, vec4f(colour, vertex.look.a), vertex.tint, vertex.texture_point);
}

@vertex
fn place_for_shadow(vertex: Vertex) -> @builtin(position) vec4f {
    return frame.shadow_from_world * mat4x4f(vertex.x, vertex.y, vertex.z, vertex.w) * vec4f(vertex.position, 1.0);
}

fn sky_colour(direction: vec3f) -> vec3f {
    let low = 1.0 - clamp(direction.y, 0.0, 1.0);
    let low2 = low * low;
    return mix(ZENITH, HORIZON, low2 * low2);
}

fn display(light: vec3f) -> vec3f {
    // A shoulder that keeps bright paint from clipping, then a gamma of 2.2.
    return pow(light * (1.0 + light * 0.12) / (1.0 + light * 0.42), vec3f(1.0 / 2.2));
}

fn through_fog(light: vec3f, distance: f32) -> vec3f {
    return mix(HORIZON, light, exp2(-distance / 900.0));
}

fn sunlit(position: vec3f, normal: vec3f) -> f32 {
    let at = (frame.shadow_from_world * vec4f(position + normal * 0.05, 1.0)).xyz;
    let uv = at.xy * vec2f(0.5, -0.5) + 0.5;
    let depth = at.z - 0.0002;
    let lit = textureSampleCompareLevel(shadow_map, shadow_sampler, uv + vec2f(-0.3, 0.7) * SHADOW_TEXEL, depth)
        + textureSampleCompareLevel(shadow_map, shadow_sampler, uv + vec2f(0.7, 0.3) * SHADOW_TEXEL, depth)
        + textureSampleCompareLevel(shadow_map, shadow_sampler, uv + vec2f(0.3, -0.7) * SHADOW_TEXEL, depth)
        + textureSampleCompareLevel(shadow_map, shadow_sampler, uv + vec2f(-0.7, -0.3) * SHADOW_TEXEL, depth);
    return mix(lit * 0.25, 1.0, smoothstep(0.8, 1.0, max(abs(at.x), abs(at.y))));
}

fn ambient(normal: vec3f) -> vec3f {
    return mix(vec3f(0.17, 0.16, 0.13), vec3f(0.38, 0.45, 0.58), normal.y * 0.5 + 0.5);
}

fn facing(surface: Surface, front: bool) -> vec3f {
    return normalize(surface.normal) * select(-1.0, 1.0, front);
}

fn material_of(surface: Surface) -> u32 {
    return u32(surface.look.a * 255.0 + 0.5);
}

// Grain at two scales, so that speed shows both underfoot and far ahead.
@fragment
fn ground(surface: Surface, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let material = material_of(surface);
    let normal = facing(surface, front);
    let fine = textureSample(noise, noise_sampler, (surface.position.xz + surface.position.y) / 3.1) - 0.5;
    let broad = textureSample(noise, noise_sampler, surface.position.xz / 47.0) - 0.5;
    var albedo = surface.look.rgb * (1.0 + 0.55 * fine.r + 0.3 * fine.g + 0.16 * fine.b + 0.2 * broad.a + 0.25 * broad.g + 0.3 * broad.b);
    if material == COARSE_GROUND {
        albedo *= 1.0 + 0.6 * fine.r + 0.5 * fine.a + 0.3 * broad.a;
    } else if material == TURF {
        let mown = smoothstep(0.23, 0.27, abs(fract(surface.position.z / 16.0) - 0.5));
        albedo *= (0.94 + 0.12 * mown + 0.5 * fine.r + 0.45 * fine.a + 0.3 * broad.a) * (1.0 + vec3f(0.9, 0.25, 0.0) * broad.b);
    }
    let under = abs((frame.footprint_from_world * vec4f(surface.position, 1.0)).xyz);
    let open = 0.3 + 0.7 * smoothstep(0.6, 1.25, max(max(under.x, under.z), under.y));
    var light = albedo * (ambient(normal) * open + SUNLIGHT * max(dot(normal, frame.sun.xyz), 0.0) * sunlit(surface.position, normal));
    let to_eye = frame.eye.xyz - surface.position;
    let distance = length(to_eye);
    if material == ICE {
        let grazing = 1.0 - abs(to_eye.y) / distance;
        light = mix(light, HORIZON, 0.5 * grazing * grazing * open);
    }
    return vec4f(display(through_fog(light, distance)), 1.0);
}

@fragment
fn solid(surface: Surface, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    return shaded(surface, front, surface.look.rgb);
}

@fragment
fn textured(surface: Surface, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let texel = textureSample(picture, noise_sampler, surface.texture_point);
    if texel.a < 0.05 {
        discard;
    }
    return vec4f(shaded(surface, front, surface.look.rgb * texel.rgb).rgb, texel.a);
}

@fragment
fn water(surface: Surface) -> @location(0) vec4f {
    let drift = frame.sun.w * vec2f(0.011, 0.007);
    let ripples = textureSample(noise, noise_sampler, surface.position.xz / 9.0 + drift).ga - 0.5;
    let swell = textureSample(noise, noise_sampler, surface.position.zx / 41.0 - drift * 0.4).ag - 0.5;
    let normal = normalize(vec3f(ripples.x + swell.x, 3.2, ripples.y + swell.y));
    let distance = length(frame.eye.xyz - surface.position);
    let view = (frame.eye.xyz - surface.position) / distance;
    let mirrored = reflect(-view, normal);
    let grazing = 0.04 + 0.7 * pow(1.0 - clamp(dot(normal, view), 0.0, 1.0), 4.0);
    let sun = sunlit(surface.position, vec3f(0.0, 1.0, 0.0));
    let light = mix(vec3f(0.012, 0.075, 0.11) * (0.55 + 0.6 * sun), sky_colour(abs(mirrored)), grazing)
        + SUNLIGHT * sun * 0.5 * pow(max(dot(mirrored, frame.sun.xyz), 0.0), 90.0);
    return vec4f(display(through_fog(light, distance)), min(0.84 + grazing, 1.0));
}

@fragment
fn particle(surface: Surface) -> @location(0) vec4f {
    let inside = max(1.0 - dot(surface.texture_point, surface.texture_point), 0.0);
    return vec4f(pow(surface.look.rgb, vec3f(1.0 / 2.2)), surface.look.a * inside * inside);
}

fn shaded(surface: Surface, front: bool, colour: vec3f) -> vec4f {
    let charred = surface.tint.a < 0.0;
    let material = select(material_of(surface), 0u, charred);
    let albedo = select(colour, colour * 0.06 + 0.012, charred);
    let normal = facing(surface, front);
    let distance = length(frame.eye.xyz - surface.position);
    let view = (frame.eye.xyz - surface.position) / distance;
    let sun = sunlit(surface.position, normal);
    var light = albedo * (ambient(normal) + SUNLIGHT * max(dot(normal, frame.sun.xyz), 0.0) * sun);
    if material >= PAINT && material <= METAL {
        let mirrored = reflect(-view, normal);
        let surroundings = mix(vec3f(0.09, 0.1, 0.08), sky_colour(mirrored), smoothstep(-0.06, 0.06, mirrored.y));
        let grazing = pow(1.0 - clamp(dot(normal, view), 0.0, 1.0), 4.0);
        let head_on = select(select(0.04, 0.25, material == METAL), 0.1, material == GLASS);
        light = mix(light, surroundings, head_on + 0.45 * grazing);
        light += SUNLIGHT * sun * 0.22 * pow(max(dot(mirrored, frame.sun.xyz), 0.0), 28.0);
    } else if material == LAMP {
        light = light * 0.5 + surface.look.rgb * 0.7;
    } else if material == BRAKE_LAMP {
        light = light * 0.5 + surface.look.rgb * (0.25 + 4.0 * surface.tint.a) + 0.04 * surface.tint.a;
    }
    return vec4f(display(through_fog(light, distance)), 1.0);
}

@fragment
fn ghost(surface: Surface, @builtin(front_facing) front: bool) -> @location(0) vec4f {
    let normal = facing(surface, front);
    let to_eye = frame.eye.xyz - surface.position;
    let rim = 1.0 - abs(dot(normal, normalize(to_eye)));
    let shade = select(0.45, 0.8, material_of(surface) == PAINT) + 0.25 * dot(normal, frame.sun.xyz);
    // It fades as it passes through the camera.
    return vec4f(surface.tint.rgb * shade + 0.25 * rim * rim, surface.tint.a * (0.4 + 0.4 * rim * rim) * smoothstep(1.0, 3.5, length(to_eye)));
}

@fragment
fn skid_mark(surface: Surface) -> @location(0) vec4f {
    let fade = 1.0 - smoothstep(60.0, 220.0, length(frame.eye.xyz - surface.position));
    return vec4f(display(surface.look.rgb), surface.look.a * fade);
}

struct Backdrop {
    @builtin(position) clip: vec4f,
    @location(0) near: vec4f,
}

@vertex
fn fill_screen(@builtin(vertex_index) index: u32) -> Backdrop {
    let corner = vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0;
    return Backdrop(vec4f(corner, 1.0, 1.0), frame.world_from_clip * vec4f(corner, 0.0, 1.0));
}

@fragment
fn sky(backdrop: Backdrop) -> @location(0) vec4f {
    let direction = normalize(backdrop.near.xyz / backdrop.near.w);
    let overhead = direction.xz / (abs(direction.y) + 0.12);
    let cloud = textureSample(noise, noise_sampler, overhead * 0.09);
    let cover = smoothstep(0.52, 0.72, cloud.b * 0.72 + cloud.g * 0.28) * smoothstep(0.02, 0.2, direction.y);
    var light = mix(sky_colour(direction), vec3f(1.05), 0.85 * cover);
    let toward_sun = max(dot(direction, frame.sun.xyz), 0.0);
    light += SUNLIGHT * (0.2 * pow(toward_sun, 40.0) + 4.0 * smoothstep(0.9995, 0.9998, toward_sun));
    // Far hills give the eye something to judge turning by.
    let ridge = textureSampleLevel(noise, noise_sampler, normalize(direction.xz) * 0.3, 0.0).b;
    let hills = 1.0 - smoothstep(-0.001, 0.001, direction.y - (ridge - 0.22) * 0.11);
    light = mix(light, mix(HORIZON, vec3f(0.36, 0.49, 0.64), smoothstep(-0.004, 0.04, direction.y)), hills);
    // The eye's w is 0 in a view that wants a plain backdrop.
    return vec4f(display(mix(vec3f(0.13, 0.15, 0.18), light, frame.eye.w)), 1.0);
}
