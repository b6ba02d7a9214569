//! Sign writing and glyphs, as flat strokes.

use stagelight::glam::{Vec2, vec2};

use crate::kit::{Random, Shape};

/// Each stroke is a run of points, and each point a column from 0 to 4 and a row from 0 to 8.
fn strokes(letter: char) -> &'static str {
    match letter {
        'A' => "000618384640 0343",
        'B' => "0008384745340434 3443413000",
        'C' => "4647381807011030 304142",
        'D' => "00083847413000",
        'E' => "474808004041 0434",
        'F' => "47480800 0434",
        'G' => "4647381807011030414424",
        'H' => "0008 4048 0444",
        'I' => "2028",
        'K' => "0008 481440 0414",
        'L' => "08004042",
        'N' => "00084048",
        'O' => "100107183847413010",
        'R' => "00083847453404 244240",
        'S' => "4647381807051434434130100102",
        'T' => "06084846 2820",
        'U' => "080110304148",
        'V' => "082048",
        'Y' => "082448 2420",
        ' ' => "",
        _ => unreachable!("no strokes for {letter}"),
    }
}

/// A flat line that faces +Z, drawn with a rectangular nib.
fn line(from: Vec2, to: Vec2, nib: Vec2) -> Shape {
    let (from, to) = if from.x <= to.x { (from, to) } else { (to, from) };
    let corner = |end: Vec2, x: f32, y: f32| (end + nib * vec2(x, y) / 2.0).extend(0.0);
    let (low, high) = if to.y >= from.y { (from, to) } else { (to, from) };
    Shape::polygon(&[
        corner(from, -1.0, 1.0),
        corner(from, -1.0, -1.0),
        if low == from { corner(from, 1.0, -1.0) } else { corner(to, -1.0, -1.0) },
        corner(to, 1.0, -1.0),
        corner(to, 1.0, 1.0),
        if high == to { corner(to, -1.0, 1.0) } else { corner(from, 1.0, 1.0) },
    ])
}

/// Capitals with slab serifs that fill a rectangle round the origin.
pub(super) fn word(text: &str, width: f32, height: f32) -> Shape {
    let (mut shape, mut left) = (Shape::default(), 0.0);
    for letter in text.chars() {
        left -= if letter == 'I' { 1.5 } else { 0.0 };
        for stroke in strokes(letter).split(' ') {
            let digits: Vec<f32> =
                stroke.chars().filter_map(|digit| digit.to_digit(10)).map(|digit| digit as f32).collect();
            let points: Vec<Vec2> = digits.chunks(2).map(|point| vec2(left + point[0], point[1])).collect();
            shape += points.windows(2).map(|pair| line(pair[0], pair[1], vec2(1.35, 1.0))).sum();
            let is_foot = |end: &&Vec2| end.y % 8.0 == 0.0 && !"BDO".contains(letter);
            for end in [points.first(), points.last()].into_iter().flatten().filter(is_foot) {
                shape += line(*end - Vec2::X * 0.6, *end + Vec2::X * 0.6, vec2(1.35, 1.0));
            }
        }
        left += if letter == 'I' { 5.7 } else { 7.2 };
    }
    let (low, high) = shape.bounds();
    shape.moved(-(low + high) / 2.0).scaled(width / (high.x - low.x), height / (high.y - low.y), 1.0)
}

/// A line of even width through some points.
pub(super) fn path(points: &[Vec2], width: f32) -> Shape {
    let segment = |pair: &[Vec2]| {
        let along = (pair[1] - pair[0]).normalize() * width / 2.0;
        let (from, to) = (pair[0] - along * 0.5, pair[1] + along * 0.5);
        Shape::polygon(
            &[from - along.perp(), to - along.perp(), to + along.perp(), from + along.perp()]
                .map(|corner| corner.extend(0.0)),
        )
    };
    points.windows(2).map(segment).sum()
}

/// A rune a metre high: a stem, with twigs that may be mirrored.
pub(super) fn rune(random: &mut Random) -> Shape {
    let mut shape = path(&[vec2(0.0, -0.5), vec2(0.0, 0.5)], 0.08);
    for root in [-0.3, 0.05, 0.35] {
        let tip = vec2(random.pick(&[-0.3, 0.3]), root + random.pick(&[-0.2, 0.2]));
        let hook = random.pick(&[vec2(0.0, tip.y * 2.0 - root), vec2(tip.x, root), tip * 1.02]);
        let twig = path(&[vec2(0.0, root), tip, hook], 0.07);
        shape += if random.chance(0.5) { twig.clone().scaled(-1.0, 1.0, 1.0) + twig } else { twig };
    }
    shape
}

/// A seal of radius 1: two rings with runes between them, round a knot of lines.
pub(super) fn seal(random: &mut Random) -> Shape {
    let ring = |radius: f32, corners: usize, step: usize, width: f32| {
        let corner = |index: usize| {
            Vec2::from_angle((index * step) as f32 / corners as f32 * std::f32::consts::TAU).perp() * radius
        };
        path(&(0..=corners).map(corner).collect::<Vec<_>>(), width)
    };
    let runes: Shape = (0..12).map(|index| rune(random).sized(0.2).at(0.0, 0.85, 0.0).roll(index as f32 * 30.0)).sum();
    ring(1.0, 32, 1, 0.04) + ring(0.7, 28, 1, 0.03) + ring(0.7, 7, 2, 0.022) + runes + rune(random).sized(0.6)
}
