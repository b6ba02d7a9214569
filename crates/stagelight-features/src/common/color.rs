//! Colours as settings and files write them.

use glam::Vec4;

/// sRGB and alpha, each from 0 to 1.
pub fn parse_color(text: &str) -> Option<Vec4> {
    let digits = text.strip_prefix('#').unwrap_or(text);
    let value = u32::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))?;
    let bytes = match digits.len() {
        6 => value << 8 | 0xff,
        8 => value,
        _ => return None,
    };
    Some(Vec4::from_array(bytes.to_be_bytes().map(f32::from)) / 255.0)
}
