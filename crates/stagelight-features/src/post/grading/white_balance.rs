//! White balance, as von Kries's adaptation with Bradford's cone responses.

use glam::{Mat3, Vec3};

/// The light that needs no balancing.
pub(super) const NEUTRAL_KELVIN: f32 = 6500.0;

/// By columns.
const XYZ_FROM_RGB: Mat3 =
    Mat3::from_cols_array(&[0.4124, 0.2126, 0.0193, 0.3576, 0.7152, 0.1192, 0.1805, 0.0722, 0.9505]);
const CONES_FROM_XYZ: Mat3 =
    Mat3::from_cols_array(&[0.8951, -0.7502, 0.0389, 0.2664, 1.7135, -0.0685, -0.1614, 0.0367, 1.0296]);

/// A black body's light at a luminance of 1, by Krystek's fit in CIE 1960 uv. A tint above 0 is greener.
fn cone_responses(kelvin: f32, tint: f32) -> Vec3 {
    let powers = Vec3::new(1.0, kelvin, kelvin * kelvin);
    let ratio = |above: [f32; 3], below: [f32; 3]| powers.dot(above.into()) / powers.dot(below.into());
    let u = ratio([0.860_117_8, 1.541_182_5e-4, 1.286_412e-7], [1.0, 8.424_202e-4, 7.081_452e-7]);
    let v = ratio([0.317_398_7, 4.228_062_5e-5, 4.204_817e-8], [1.0, -2.897_418e-5, 1.614_560_5e-7]) + tint * 0.01;
    CONES_FROM_XYZ * Vec3::new(1.5 * u / v, 1.0, (2.0 - 0.5 * u) / v - 5.0)
}

/// The matrix on linear RGB that shows light of this temperature and tint as that of [`NEUTRAL_KELVIN`].
pub(super) fn matrix(kelvin: f32, tint: f32) -> Mat3 {
    let cones_from_rgb = CONES_FROM_XYZ * XYZ_FROM_RGB;
    let gains = cone_responses(NEUTRAL_KELVIN, 0.0) / cone_responses(kelvin, tint);
    cones_from_rgb.inverse() * Mat3::from_diagonal(gains) * cones_from_rgb
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_tungsten_lamp_comes_out_white() {
        // CIE illuminant A, and a black body at 6500 K, from their chromaticities.
        let rgb = |x: f32, y: f32| XYZ_FROM_RGB.inverse() * Vec3::new(x / y, 1.0, (1.0 - x - y) / y);
        assert!((matrix(2856.0, 0.0) * rgb(0.4476, 0.4074)).abs_diff_eq(rgb(0.3135, 0.3237), 0.01));
        assert!(matrix(NEUTRAL_KELVIN, 0.0).abs_diff_eq(Mat3::IDENTITY, 1e-5));
    }
}
