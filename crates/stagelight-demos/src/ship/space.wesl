// What a window shows: stars, a nebula, a ringed planet ahead and a moon on each beam. All is worked out from the
// direction of view, so it lies at infinity and costs nothing where no window is seen.

import stagelight::types::{Fragment, Surface, plain_surface};

// Only the bake uses it, as the mean of the view.
var<uniform> base_color: vec4f;

const TO_SUN = vec3f(-0.7, 0.66, 0.27);

fn hash(cell: vec3f) -> vec3f {
    let bits = bitcast<vec3u>(vec3i(cell)) * vec3u(0x8da6b343u, 0xd8163841u, 0xcb1ab31fu);
    var mixed = bits.x ^ bits.y ^ bits.z;
    mixed = (mixed ^ (mixed >> 15u)) * 0x2c1b3c6du;
    mixed = (mixed ^ (mixed >> 13u)) * 0x297a2d39u;
    return vec3f((vec3u(mixed) >> vec3u(2u, 12u, 22u)) & vec3u(1023u)) / 1023.0;
}

// Three fields from 0 to 1.
fn noise(point: vec3f) -> vec3f {
    let cell = floor(point);
    let t = smoothstep(vec3f(0.0), vec3f(1.0), point - cell);
    let o = vec2f(0.0, 1.0);
    let near = mix(mix(hash(cell), hash(cell + o.yxx), t.x), mix(hash(cell + o.xyx), hash(cell + o.yyx), t.x), t.y);
    let far = mix(mix(hash(cell + o.xxy), hash(cell + o.yxy), t.x), mix(hash(cell + o.xyy), hash(cell + o.yyy), t.x), t.y);
    return mix(near, far, t.z);
}

fn stars(toward: vec3f, density: f32, pixel: f32) -> vec3f {
    let cell = floor(toward * density);
    let random = hash(cell);
    let off = distance(toward, normalize(cell + 0.3 + 0.4 * random));
    // No star is smaller than a pixel, or it would twinkle as the eye moves.
    let size = max(pixel * 0.8, 0.0009);
    let brightness = pow(fract(random.x * 37.0 + random.y * 11.0), 9.0) * 3.0 * 0.0009 / size;
    return mix(vec3f(1.0, 0.8, 0.6), vec3f(0.6, 0.8, 1.0), random.z) * brightness * (1.0 - smoothstep(0.0, size * 1.5, off));
}

// The normal of a globe at distance 1 along `centre`, and in w how far outside its limb the ray passes.
fn globe(toward: vec3f, centre: vec3f, radius: f32) -> vec4f {
    let along = max(dot(toward, centre), 0.0);
    let miss = sqrt(max(1.0 - along * along, 0.0));
    let depth = along - sqrt(max(radius * radius - miss * miss, 0.0));
    return vec4f(normalize(toward * depth - centre), miss - radius);
}

fn surface(f: Fragment) -> Surface {
    let toward = -f.to_eye;
    let pixel = length(fwidth(toward)) * 0.5;
    // Each third of the sky has its own world, so one set of noise serves them all.
    let ahead = -toward.z > abs(toward.x) * 0.45;
    let starboard = toward.x > 0.0;
    let centre = normalize(select(select(vec3f(-1.0, 0.1, 0.16), vec3f(1.0, -0.12, 0.28), starboard), vec3f(0.3, 0.1, -1.0), ahead));
    let radius = select(select(0.17, 0.42, starboard), 0.21, ahead);
    let world = globe(toward, centre, radius);
    let solid = saturate(0.5 - world.w / (2.0 * pixel));
    let place = select(toward * 2.6, world.xyz * 3.2, world.w < 0.0);
    let coarse = noise(place);
    let fine = noise(place * 2.7 + coarse * 1.3);
    let clouds = coarse * 0.42 + fine * 0.28 + noise(place * 7.0 + fine * 1.5) * 0.18 + noise(place * 21.0 + fine * 3.0) * 0.12;

    let nebula = vec3f(0.03, 0.09, 0.2) * smoothstep(0.3, 0.9, clouds.x) + vec3f(0.22, 0.07, 0.16) * smoothstep(0.45, 1.0, clouds.y);
    var color = nebula * (0.3 + clouds.z) + stars(toward, 45.0, pixel) + stars(toward, 90.0, pixel) * 0.4;

    let pole = normalize(vec3f(-0.25, 1.0, 0.28));
    let latitude = dot(world.xyz, pole) + clouds.x * 0.12;
    let bands = mix(vec3f(0.62, 0.3, 0.13), vec3f(0.95, 0.78, 0.55), 0.5 + 0.3 * sin(latitude * 19.0) + 0.2 * sin(latitude * 47.0));
    let land = mix(vec3f(0.07, 0.14, 0.08), vec3f(0.36, 0.29, 0.18), smoothstep(0.4, 0.7, clouds.z));
    let seas = mix(mix(vec3f(0.03, 0.11, 0.3), land, smoothstep(0.54, 0.56, clouds.x)), vec3f(1.0), smoothstep(0.46, 0.72, clouds.y));
    let ice = vec3f(0.7, 0.72, 0.8) * (0.3 + clouds.x * clouds.z * 2.0);
    let air = select(select(vec3f(0.05, 0.07, 0.12), vec3f(0.15, 0.4, 1.0), starboard), vec3f(0.6, 0.4, 0.25), ahead);
    let sun = select(TO_SUN, TO_SUN * vec3f(-0.6, 1.0, 1.5), !ahead && !starboard);
    let day = dot(world.xyz, sun);
    color = mix(color, select(select(ice, seas, starboard), bands, ahead) * (saturate(day) * 1.15 + 0.012), solid);
    color += air * exp(-abs(world.w) / (radius * select(0.02, 0.06, world.w < 0.0))) * smoothstep(-0.35, 0.6, day);

    let reach = dot(centre, pole) / dot(toward, pole);
    let on_ring = toward * reach - centre;
    let out = length(on_ring) / radius;
    let grooves = 0.6 + 0.25 * sin(out * 31.0) + 0.15 * sin(out * 83.0);
    let ring = smoothstep(1.3, 1.36, out) * (1.0 - smoothstep(2.0, 2.1, out)) * smoothstep(0.015, 0.04, abs(out - 1.76)) * grooves;
    let shaded = smoothstep(0.96, 1.02, length(on_ring - sun * min(dot(on_ring, sun), 0.0)) / radius);
    let shows = ahead && reach > 0.0 && (world.w > 0.0 || dot(on_ring, toward) < 0.0);
    var s = plain_surface(f);
    s.base_color = mix(color, vec3f(0.8, 0.68, 0.52) * (0.03 + shaded), select(0.0, ring, shows)) * base_color.a;
    return s;
}
