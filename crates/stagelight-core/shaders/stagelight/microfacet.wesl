// The GGX lobe with height-correlated Smith masking. `alpha` is the square of perceptual roughness.

const PI = 3.14159265;

fn alpha_of(roughness: f32) -> f32 {
    // A perfect mirror would show a point light in no pixel at all.
    return clamp(roughness * roughness, 0.004, 1.0);
}

fn fifth_power(x: f32) -> f32 {
    let square = x * x;
    return square * square * x;
}

fn largest(color: vec3f) -> f32 {
    return max(color.r, max(color.g, color.b));
}

fn smith_root(cosine: f32, alpha2: f32) -> f32 {
    return sqrt(cosine * cosine * (1.0 - alpha2) + alpha2);
}

// Pi times the distribution times the visibility, from the normal's cosines to the light, the eye and halfway.
// `variance` adds to the square of alpha.
fn ggx(n_l: f32, n_v: f32, n_h: f32, alpha: f32, variance: f32) -> f32 {
    let alpha2 = alpha * alpha + variance;
    let spread = n_h * n_h * (alpha2 - 1.0) + 1.0;
    return alpha2 * 0.5 / (spread * spread * (n_l * smith_root(n_v, alpha2) + n_v * smith_root(n_l, alpha2)));
}

// The same with an alpha along x and another along y. The vectors are in that frame, with the normal as z.
fn anisotropic_ggx(l: vec3f, v: vec3f, h: vec3f, alpha: vec2f) -> f32 {
    let slopes = vec3f(h.xy / alpha, h.z);
    let spread = max(dot(slopes, slopes), 1e-8);
    let masking = l.z * length(vec3f(v.xy * alpha, v.z)) + v.z * length(vec3f(l.xy * alpha, l.z));
    return 0.5 / (alpha.x * alpha.y * spread * spread * max(masking, 1e-8));
}

// The lobe as a whole, from one point of view. Each member is a least-squares fit to its integral.
struct Lobe {
    // The light that strikes a second microfacet, over that which leaves after the first.
    missing: f32,
    // The cosine at which Fresnel's term has its mean over the lobe.
    cosine: f32,
    // Schlick's weight at that cosine.
    grazing: f32,
}

fn lobe(n_v: f32, alpha: f32) -> Lobe {
    // The eye's cosine where the surface is stretched to an alpha of 1.
    let t = n_v / smith_root(n_v, alpha * alpha);
    let missing = 0.8 * t * t * (1.0 - t) + alpha * (0.095 + alpha * (1.172 * t + 0.925 * alpha * n_v));
    let cosine = saturate(n_v + sqrt(alpha) * (0.654 * (1.0 - t) - 0.253 * n_v) + alpha * (0.835 * t - 0.65 * n_v - 0.185));
    return Lobe(missing, cosine, fifth_power(1.0 - cosine));
}

// What further bounces multiply the first by (Turquin 2019), each tinted by the mean Fresnel term (Kulla and Conty 2017).
fn multiple_scattering(f0: vec3f, missing: f32, alpha: f32) -> vec3f {
    let fresnel = f0 * (20.0 / 21.0) + 1.0 / 21.0;
    // The share of light from all round that strikes a second microfacet.
    let again = 0.6 * alpha;
    return 1.0 + fresnel * (missing * (1.0 - again)) / (1.0 - fresnel * again);
}
