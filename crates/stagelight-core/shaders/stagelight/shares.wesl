// How the specular lobe and the body below it share the light.

import stagelight::{anisotropy, iridescence};
import stagelight::microfacet::{alpha_of, fifth_power, largest, lobe, multiple_scattering};
import stagelight::types::{Fragment, Surface};

// What the part that is not metal reflects head on, and in w at a grazing angle.
fn dielectric(s: Surface) -> vec4f {
    var fresnel = vec4f(0.04, 0.04, 0.04, 1.0);
    @if(IOR) {
        let root = (s.ior - 1.0) / (s.ior + 1.0);
        fresnel = vec4f(vec3f(root * root), 1.0);
    }
    @if(SPECULAR) { fresnel = vec4f(saturate(fresnel.rgb * s.specular_color), 1.0) * saturate(s.specular); }
    return fresnel;
}

fn facing(f: Fragment, s: Surface) -> f32 {
    return clamp(dot(s.normal, f.to_eye), 1e-4, 1.0);
}

struct Shares {
    // The weights of the metal's Fresnel term, with its further bounces, and of the dielectric's.
    metal: vec3f,
    dielectric: f32,
    // Of light from all round: what the lobe reflects, and what enters the body.
    specular: vec3f,
    body: f32,
}

struct Fresnel {
    metal: vec3f,
    dielectric: vec3f,
}

fn fresnel(s: Surface, cosine: f32) -> Fresnel {
    let grazing = fifth_power(1.0 - cosine);
    let ends = dielectric(s);
    let plain = Fresnel(mix(s.base_color, vec3f(1.0), grazing), mix(ends.rgb, ends.www, grazing));
    @if(IRIDESCENCE) {
        let film = iridescence::film(s, cosine);
        return Fresnel(
            mix(plain.metal, iridescence::over(film, s.base_color), s.iridescence),
            mix(plain.dielectric, iridescence::over(film, ends.rgb), s.iridescence),
        );
    }
    @else return plain;
}

fn shares(f: Fragment, s: Surface) -> Shares {
    @if(ANISOTROPY) let alpha = anisotropy::mean_alpha(s);
    @else let alpha = alpha_of(s.roughness);

    let whole = lobe(facing(f, s), alpha);
    // The fit is loose where Schlick's term is flat, but a film's colour is not flat there.
    @if(IRIDESCENCE) let mean = fresnel(s, max(whole.cosine, facing(f, s) * (1.0 - 0.15 * alpha)));
    @else let mean = fresnel(s, whole.cosine);

    let first_bounce = 1.0 / (1.0 + whole.missing);
    let metal = multiple_scattering(saturate(s.base_color), whole.missing, alpha) * s.metallic;
    // A dielectric reflects too little for a second bounce to show, so that light goes to the body.
    let rest = 1.0 - s.metallic;
    let specular = (mean.metal * metal + mean.dielectric * rest) * first_bounce;
    return Shares(metal, rest, specular, rest * saturate(1.0 - largest(mean.dielectric) * first_bounce));
}

// The Fresnel term of the whole lobe.
fn mirrored(s: Surface, share: Shares, cosine: f32) -> vec3f {
    @if(IRIDESCENCE) {
        let parts = fresnel(s, cosine);
        return parts.metal * share.metal + parts.dielectric * share.dielectric;
    }
    // Schlick's term is linear in its ends, so those can be mixed before any light is known.
    @else {
        let ends = dielectric(s) * share.dielectric;
        return mix(s.base_color * share.metal + ends.rgb, share.metal + ends.w, fifth_power(1.0 - cosine));
    }
}
