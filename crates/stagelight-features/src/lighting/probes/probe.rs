//! What one probe knows, and the 32 bytes that hold it. `probes.wesl` reads the same layout.

use std::ops::{Add, Mul};

use bytemuck::{Pod, Zeroable};
use glam::{Mat4, Vec3, Vec4, Vec4Swizzles};

/// The cells over which a probe's weight falls to nothing as a point nears one of its walls.
const WALL_RAMP: f32 = 0.3;
/// How far from a probe, in cells, a wall can be stored.
const WALL_REACH: f32 = 2.0;
/// The exponent byte of 2^32, which is brighter than the sun, and which shaders can still square.
const LARGEST_EXPONENT: u8 = 127 + 32;

/// A quantity that arrives from all round. `w` is its mean over the sphere, and `xyz` the mean of it times the
/// direction that it comes from: the first two bands of its spherical harmonics.
type Moments = Vec4;

/// What a white matte surface with this normal shows of four quantities, whose moments are the rows of a matrix.
///
/// The third band is taken to be that of an even patch of sky with the same first two. That is exact for an open
/// horizon, and keeps a single lamp from washing round to the back.
#[inline]
fn evaluate(Mat4 { x_axis: x, y_axis: y, z_axis: z, w_axis: mean }: Mat4, normal: Vec3) -> Vec4 {
    let (along, least) = (x * normal.x + y * normal.y + z * normal.z, Vec4::splat(1e-12));
    let length = (x * x + y * y + z * z).sqrt().max(least);
    let focus = (2.0 * length / mean.max(least) - 1.0).clamp(Vec4::ZERO, Vec4::ONE);
    (mean + 2.0 * along + focus * (1.875 * along * along / length - 0.625 * length)).max(Vec4::ZERO)
}

/// The light at a point, as spherical harmonics.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct ShIrradiance {
    /// The red, green and blue radiance from lights and emissive surfaces.
    pub light: [Moments; 3],
    /// Of 1 toward open sky and 0 elsewhere.
    pub sky: Moments,
    /// The mean radiance that surfaces pass on from a sky of radiance 1.
    pub sky_bounce: Vec3,
}

impl ShIrradiance {
    /// Nothing but sky.
    pub const OPEN: Self = Self { light: [Vec4::ZERO; 3], sky: Vec4::W, sky_bounce: Vec3::ZERO };

    /// Adds light from one direction. `mean` is its radiance times the share of the sphere that it covers.
    #[inline]
    pub fn add_light(&mut self, toward: Vec3, mean: Vec3) {
        let ([red, green, blue], moments) = (&mut self.light, toward.extend(1.0));
        *red += moments * mean.x;
        *green += moments * mean.y;
        *blue += moments * mean.z;
    }

    /// What a white matte surface shows: a radiance without the sky's part, and the share of the sky's radiance, with
    /// its bounces.
    #[inline]
    pub fn on_surface(&self, normal: Vec3) -> (Vec3, Vec3) {
        let [red, green, blue] = self.light;
        let shown = evaluate(Mat4::from_cols(red, green, blue, self.sky).transpose(), normal);
        (shown.xyz(), self.blocked_sky().lerp(Vec3::ONE, shown.w.min(1.0)))
    }

    /// The share by which `other` differs from it in brightness.
    pub fn change_to(&self, other: &Self) -> f32 {
        let share = |a: Vec3, b: Vec3, least: f32| (a - b).abs().max_element() / a.max(b).max_element().max(least);
        let sky = |light: &Self| light.sky_bounce + light.sky.w;
        share(self.mean(), other.mean(), 1e-20).max(share(sky(self), sky(other), 1e-3))
    }

    /// The mean radiance of the surfaces that hide a sky of radiance 1.
    #[inline]
    fn blocked_sky(&self) -> Vec3 {
        (self.sky_bounce / (1.0 - self.sky.w).max(1e-3)).min(Vec3::ONE)
    }

    pub fn mean(&self) -> Vec3 {
        Vec3::from(self.light.map(|channel| channel.w))
    }
}

impl Add for ShIrradiance {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        let light = [0, 1, 2].map(|channel| self.light[channel] + other.light[channel]);
        Self { light, sky: self.sky + other.sky, sky_bounce: self.sky_bounce + other.sky_bounce }
    }
}

impl Mul<f32> for ShIrradiance {
    type Output = Self;
    fn mul(self, scale: f32) -> Self {
        let light = self.light.map(|channel| channel * scale);
        Self { light, sky: self.sky * scale, sky_bounce: self.sky_bounce * scale }
    }
}

/// Three planes that a probe lights nothing beyond. Each is a unit normal that points away from the probe, and the
/// plane's distance in cells from the probe's corner of the grid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct OcclusionPlanes(pub [Vec4; 3]);

impl OcclusionPlanes {
    pub const NONE: Self = Self([Vec4::new(0.0, 0.0, 0.0, WALL_REACH); 3]);
    /// Of a probe inside something solid. Every point is just beyond them, so it counts only in a crevice from which
    /// all the others are walled off.
    pub const BURIED: Self = Self([Vec4::new(0.0, 0.0, 0.0, -WALL_REACH / 127.0); 3]);

    /// How much the probe counts at a point this many cells from its corner. It never quite reaches 0, so that where
    /// every probe is walled off, the one that is least so wins.
    #[inline]
    pub fn weight(&self, offset: Vec3) -> f32 {
        let ([a, b, c], point) = (self.0, (-offset).extend(1.0));
        let clearance = (a.dot(point).min(b.dot(point)).min(c.dot(point)) / WALL_RAMP).min(1.0);
        let eased = clearance + (clearance * clearance + 0.0025).sqrt();
        eased * eased
    }
}

/// A probe as it is saved and drawn.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
pub(super) struct PackedProbe {
    walls: [[u8; 4]; 3],
    /// The mean radiance, in 255ths of a power of two whose IEEE exponent is the last byte.
    mean: [u8; 4],
    /// For red, green and blue: the mean direction of that light, and the square root of `ShIrradiance::blocked_sky`.
    channels: [[u8; 4]; 3],
    /// The mean direction of open sky, and the square root of its share.
    sky: [u8; 4],
}

fn signed_byte(value: f32) -> u8 {
    (value.clamp(-1.0, 1.0) * 127.0 + 128.5) as u8
}

fn signed(bytes: [u8; 4]) -> Vec4 {
    (Vec4::from(bytes.map(f32::from)) - 128.0) / 127.0
}

fn pack_direction(moments: Moments, share: f32) -> [u8; 4] {
    let [x, y, z] = (moments.xyz() / moments.w.max(1e-30)).to_array().map(signed_byte);
    [x, y, z, (share.max(0.0).sqrt() * 255.0).round() as u8]
}

fn unpack_share([.., root]: [u8; 4]) -> f32 {
    (f32::from(root) / 255.0).powi(2)
}

fn power_of_two(exponent: u8) -> f32 {
    f32::from_bits(u32::from(exponent) << 23)
}

impl PackedProbe {
    pub fn new(walls: &OcclusionPlanes, irradiance: &ShIrradiance) -> Self {
        let mean = irradiance.mean();
        let exponent = ((mean.max_element().to_bits() >> 23 & 0xff) + 1).min(LARGEST_EXPONENT.into()) as u8;
        let [red, green, blue] = (mean / power_of_two(exponent) * 255.0).round().to_array().map(|part| part as u8);
        let blocked = irradiance.blocked_sky();
        Self {
            walls: walls.0.map(|wall| wall.with_w(wall.w / WALL_REACH).to_array().map(signed_byte)),
            mean: [red, green, blue, exponent],
            channels: [0, 1, 2].map(|channel| pack_direction(irradiance.light[channel], blocked[channel])),
            sky: pack_direction(irradiance.sky, irradiance.sky.w),
        }
    }

    /// Whether its light is finite. Every other byte may hold anything.
    pub fn is_valid(&self) -> bool {
        self.mean[3] <= LARGEST_EXPONENT
    }

    pub fn walls(&self) -> OcclusionPlanes {
        OcclusionPlanes(self.walls.map(|bytes| signed(bytes) * Vec3::ONE.extend(WALL_REACH)))
    }

    pub fn irradiance(&self) -> ShIrradiance {
        let (scale, open) = (power_of_two(self.mean[3]) / 255.0, unpack_share(self.sky));
        let channel = |at: usize| signed(self.channels[at]).with_w(1.0) * f32::from(self.mean[at]) * scale;
        ShIrradiance {
            light: [0, 1, 2].map(channel),
            sky: signed(self.sky).with_w(1.0) * open,
            sky_bounce: Vec3::from(self.channels.map(unpack_share)) * (1.0 - open),
        }
    }
}
