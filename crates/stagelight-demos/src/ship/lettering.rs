//! Capitals and digits made of straight strokes, for signs.

use stagelight::glam::{Vec2, vec2};

use super::parts::quad;
use crate::kit::Shape;

/// Each stroke is a run of points, and each point two digits: x from 0 to 4, and y from 0 to 6.
fn strokes(letter: char) -> &'static str {
    match letter {
        'A' => "000516364540 0343",
        'B' => "00063645443342413000 0333",
        'C' => "461605011040",
        'D' => "00063645413000",
        'E' => "46060040 0333",
        'G' => "4616050110404323",
        'H' => "0006 4046 0343",
        'I' => "2026 1030 1636",
        'K' => "0006 461340 0313",
        'M' => "0006234640",
        'N' => "00064046",
        'O' | '0' => "100105163645413010",
        'P' => "00063645443303",
        'Q' => "100105163645413010 2240",
        'R' => "00063645443303 2340",
        'S' => "46160504133342413000",
        'T' => "0646 2620",
        'U' => "060110304146",
        'Y' => "062346 2320",
        '1' => "152620 1030",
        '2' => "063645443313020040",
        '3' => "063645443313 3342413000",
        ' ' => "",
        _ => unreachable!("no strokes for {letter}"),
    }
}

/// A line of text round the origin, that faces +Z.
pub(super) fn text(words: &str, height: f32) -> Shape {
    let mut shape = Shape::default();
    for (index, letter) in words.chars().enumerate() {
        let corner = vec2(index as f32 * 6.0 - words.len() as f32 * 3.0 + 1.0, -3.0);
        for stroke in strokes(letter).split(' ') {
            let point = |[x, y]: &[u8; 2]| corner + vec2((x - b'0').into(), (y - b'0').into());
            let points: Vec<Vec2> = stroke.as_bytes().as_chunks().0.iter().map(point).collect();
            for (from, to) in points.iter().zip(points.iter().skip(1)) {
                let bar = quad(from.distance(*to) + 0.55, 0.85).roll((to - from).to_angle().to_degrees());
                shape += bar.moved(from.midpoint(*to).extend(0.0));
            }
        }
    }
    shape.sized(height / 6.0)
}
