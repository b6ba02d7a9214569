// Percentage-closer filters. Each gives the share of a light that passes a depth map, round a point `at` that is given
// in texels. Glass is stippled into the maps, and while a scene has any, each filter is the tent, which hides that.

fn one_tap(map: texture_depth_2d, compare: sampler_comparison, at: vec2f, depth: f32) -> f32 {
    return textureSampleCompareLevel(map, compare, at / vec2f(textureDimensions(map)), depth);
}

// `taps` is two opposite corners, and `high` the weights of the second.
fn four_taps(map: texture_depth_2d, compare: sampler_comparison, taps: vec4f, high: vec2f, depth: f32) -> f32 {
    let upper = mix(one_tap(map, compare, taps.xy, depth), one_tap(map, compare, taps.zy, depth), high.x);
    let lower = mix(one_tap(map, compare, taps.xw, depth), one_tap(map, compare, taps.zw, depth), high.x);
    return mix(upper, lower, high.y);
}

// A tent three texels wide, from four bilinear taps (Castaño, "Shadow Mapping Summary"). Odd and even texels weigh
// the same wherever it lies.
fn tent(map: texture_depth_2d, compare: sampler_comparison, at: vec2f, depth: f32) -> f32 {
    let centre = floor(at + 0.5);
    let along = at + 0.5 - centre;
    let high = 1.0 + 2.0 * along;
    let taps = vec4f(centre - 1.5 + (2.0 - along) / (4.0 - high), centre + 0.5 + along / high);
    return four_taps(map, compare, taps, high * 0.25, depth);
}

fn bilinear(map: texture_depth_2d, compare: sampler_comparison, at: vec2f, depth: f32) -> f32 {
    @if(STIPPLED_SHADOWS) return tent(map, compare, at, depth);
    @else return one_tap(map, compare, at, depth);
}

// Two taps on a diagonal hide the texels' squares nearly as well as four do.
fn diagonal(map: texture_depth_2d, compare: sampler_comparison, at: vec2f, depth: f32) -> f32 {
    @if(STIPPLED_SHADOWS) return tent(map, compare, at, depth);
    @else return (one_tap(map, compare, at - 0.45, depth) + one_tap(map, compare, at + 0.45, depth)) * 0.5;
}

// A quadratic B-spline over three texels each way, from four bilinear taps.
fn spline(map: texture_depth_2d, compare: sampler_comparison, at: vec2f, depth: f32) -> f32 {
    @if(STIPPLED_SHADOWS) return tent(map, compare, at, depth);
    @else return four_taps(map, compare, spline_taps(at), fract(at), depth);
}

fn spline_taps(at: vec2f) -> vec4f {
    let low = floor(at) + 0.5 * fract(at);
    return vec4f(low, low + 0.5);
}

// The four nearest texels hold at least three quarters of the spline's weight. With its ends cut off, one tap that
// finds them alike therefore settles it, and only a shadow's edge takes the other four.
fn crisp(map: texture_depth_2d, compare: sampler_comparison, at: vec2f, depth: f32) -> f32 {
    @if(STIPPLED_SHADOWS) return tent(map, compare, at, depth);
    @else {
        let taps = spline_taps(at);
        var next = at;
        var weight = 0.0;
        var sum = 0.0;
        var taken = 0u;
        loop {
            let lit = one_tap(map, compare, next, depth);
            let settled = (taken == 0u) & ((lit == 0.0) | (lit == 1.0));
            sum += lit * select(weight, 1.0, settled);
            let is_high = vec2((taken & 1u) != 0u, taken > 1u);
            let weights = select(1.0 - fract(at), fract(at), is_high);
            next = select(taps.xy, taps.zw, is_high);
            weight = weights.x * weights.y;
            taken++;
            if settled | (taken == 5u) {
                break;
            }
        }
        return smoothstep(0.22, 0.78, sum);
    }
}

// From one tap of a Vogel disc to the next.
const GOLDEN_TURN = mat2x2f(-0.7373689, 0.6754903, -0.6754903, -0.7373689);

// A Vogel disc round `centre`, whose radii are the columns of `disc`. Each of the three is in texels and depth.
fn vogel_disc(map: texture_depth_2d, compare: sampler_comparison, centre: vec3f, disc: mat2x3f, taps: f32) -> f32 {
    var sum = 0.0;
    var tap = 0.0;
    var toward = vec2f(1.0, 0.0);
    loop {
        let at = centre + disc * (toward * sqrt((tap + 0.5) / taps));
        sum += bilinear(map, compare, at.xy, saturate(at.z));
        toward = GOLDEN_TURN * toward;
        tap += 1.0;
        if tap >= taps {
            break;
        }
    }
    return sum / taps;
}
