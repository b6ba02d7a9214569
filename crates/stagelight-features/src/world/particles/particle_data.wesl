// The tables of the particle system, and a particle's path.

const TAU = 6.2831853;
// Curves have this many even steps, after the style's own rows.
const CURVE_STEPS = 64u;
const STYLE_ROWS = 6u;

// How a quad faces. A billboard is 0.
const STRETCHED = 1u;
const GROUND = 2u;
const UPRIGHT = 3u;
const TRAIL = 4u;
const RIBBON = 5u;

// In x, the time that births are counted in.
var<uniform> particle_clock: vec4f;

// As it was born.
struct Particle {
    centre: vec3f,
    age: f32,
    velocity: vec3f,
    life: f32,
    offset: vec3f,
    size: f32,
    color: vec4f,
    // Radians, and radians a second.
    turn: vec2f,
    seed: u32,
    // The first of its playing effect's rows in particle_slots.
    slot: u32,
    emitter: u32,
}

// What moves the particles of one emitter of one playing effect.
struct Motion {
    acceleration: vec3f,
    drag: f32,
    turbulence: f32,
    frequency: f32,
    swirl: f32,
    pull: f32,
    // Zero and no turn unless particles follow the effect.
    origin: vec3f,
    scale: f32,
    rotation: vec4f,
}

// Two half floats. The built-in function needs a capability that some devices lack.
fn halves(word: u32) -> vec2f {
    let bits = vec2u(word, word >> 16u);
    // The factor is 2^112, the difference between the two exponents' biases.
    return bitcast<vec2f>(((bits & vec2u(0x8000u)) << vec2u(16u)) | ((bits & vec2u(0x7fffu)) << vec2u(13u)))
        * 5.192297e33;
}

fn four_halves(words: vec2u) -> vec4f {
    return vec4f(halves(words.x), halves(words.y));
}

// The low 24 bits are a particle's index. The rest are a trail's segment, or 1 and 2 for a ribbon's ends.
fn entry(quad: u32) -> u32 {
    return table::particle_order::bits(quad >> 2u)[quad & 3u];
}

fn particle(listed: u32) -> Particle {
    let first = (listed & 0xffffffu) * 4u;
    let a = table::particle_records::row(first);
    let b = table::particle_records::row(first + 1u);
    let c = table::particle_records::bits(first + 2u);
    let d = table::particle_records::bits(first + 3u);
    let age = max(particle_clock.x - a.w, 0.0);
    let slot = (d.w & 0xffffu) * 4u;
    return Particle(
        a.xyz, age, b.xyz, b.w, bitcast<vec3f>(c.xyz), halves(c.w).x, four_halves(d.xy), halves(d.z),
        c.w >> 16u, slot, d.w >> 16u,
    );
}

// Which corner of its quad a vertex is, from -1 to 1 with y up.
fn corner_of(vertex: u32) -> vec2f {
    return vec2f(f32(vertex & 1u), f32((vertex >> 1u) & 1u)) * 2.0 - 1.0;
}

fn turned(point: vec2f, angle: f32) -> vec2f {
    return point * cos(angle) + vec2f(-point.y, point.x) * sin(angle);
}

// Three numbers from 0 to 1 that belong to a particle.
fn luck(seed: u32) -> vec3f {
    return vec3f((vec3u(seed) * vec3u(40503u, 28657u, 52711u) + vec3u(0u, 21845u, 43690u)) & vec3u(0xffffu)) / 65536.0;
}

// Less the effect's base, which is in its last row.
fn position_at(p: Particle, m: Motion, age: f32) -> vec3f {
    // The solution of v' = a - drag v, as a series where the closed form would cancel.
    let decay = age * m.drag;
    var coasted = age * (1.0 - decay / 2.0 + decay * decay / 6.0);
    var pushed = age * age * (0.5 - decay / 6.0);
    if decay >= 0.05 {
        coasted = (1.0 - exp(-decay)) / m.drag;
        pushed = (age - coasted) / m.drag;
    }
    var offset = p.offset + p.velocity * coasted;
    offset += 2.0 * cross(m.rotation.xyz, cross(m.rotation.xyz, offset) + m.rotation.w * offset);
    offset += m.acceleration * pushed;
    if m.swirl != 0.0 || m.pull != 0.0 {
        let level = turned(offset.zx, m.swirl * age);
        offset = vec3f(level.y, offset.y, level.x) * exp(-m.pull * age);
    }
    if m.turbulence > 0.0 {
        let dice = luck(p.seed);
        let cycles = m.frequency * age * (0.6 + 0.8 * dice.yzx);
        let wander = sin(TAU * (cycles + dice)) * 0.7 + sin(TAU * (cycles.zxy * 1.7 + dice.yzx)) * 0.3;
        // It starts on its path.
        offset += wander * m.turbulence * saturate(m.frequency * age * 4.0);
    }
    return m.origin + p.centre + offset * m.scale;
}

// Colour, alpha and size at a fraction of life.
struct Factors {
    color: vec4f,
    size: f32,
}

fn factors_at(style: u32, fraction: f32) -> Factors {
    let at = saturate(fraction) * f32(CURVE_STEPS);
    let below = min(u32(at), CURVE_STEPS - 1u);
    let a = table::particle_styles::bits(style + STYLE_ROWS + below);
    let b = table::particle_styles::bits(style + STYLE_ROWS + below + 1u);
    let share = at - f32(below);
    return Factors(mix(four_halves(a.xy), four_halves(b.xy), share), mix(bitcast<f32>(a.z), bitcast<f32>(b.z), share));
}
