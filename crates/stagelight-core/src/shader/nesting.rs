//! Whatever walks a shader's syntax tree recurses, so its depth is bounded before it is parsed.

const MOST_BRACKETS: usize = 100;
const MOST_OPERATORS: usize = 400;

/// The offset at which a shader is too deep, and how.
pub(super) fn too_deep(text: &str) -> Option<(usize, String)> {
    // The operators before each open bracket, those so far in the expression, and its open template lists.
    let (mut outer, mut operators, mut templates) = (Vec::new(), 0, 0_usize);
    for (at, byte) in outside_comments(text.as_bytes()) {
        match byte {
            b'(' | b'[' | b'{' => {
                operators += usize::from(byte == b'[');
                outer.push(operators);
            }
            b')' | b']' => operators = outer.pop().unwrap_or(0),
            b'}' => {
                outer.pop();
                operators = outer.last().copied().unwrap_or(0);
            }
            b',' | b';' => operators = outer.last().copied().unwrap_or(0),
            _ => operators += usize::from(b"+-*/%&|^!~.".contains(&byte)),
        }
        templates = match byte {
            b'<' => templates + 1,
            b'>' => templates.saturating_sub(1),
            b';' | b'{' | b'}' => 0,
            _ => templates,
        };
        if outer.len() > MOST_BRACKETS {
            return Some((at, format!("brackets nest more than {MOST_BRACKETS} deep")));
        }
        if operators + templates > MOST_OPERATORS {
            return Some((at, format!("an expression has more than {MOST_OPERATORS} operators; split it with `let`")));
        }
    }
    None
}

/// Each byte with its offset. Block comments nest.
fn outside_comments(bytes: &[u8]) -> impl Iterator<Item = (usize, u8)> {
    let (mut at, mut blocks) = (0, 0);
    std::iter::from_fn(move || {
        loop {
            match bytes.get(at..)? {
                [b'/', b'*', ..] => (at, blocks) = (at + 2, blocks + 1),
                [b'*', b'/', ..] if blocks > 0 => (at, blocks) = (at + 2, blocks - 1),
                // WGSL also ends a line at U+0085, U+2028 and U+2029, of which these are the last bytes.
                rest @ [b'/', b'/', ..] if blocks == 0 => {
                    let ends = |end: &usize| {
                        matches!(rest[..=*end], [.., b'\n'..=b'\r'] | [.., 0xc2, 0x85] | [.., 0xe2, 0x80, 0xa8 | 0xa9])
                    };
                    at += (0..rest.len()).find(ends)?;
                }
                [byte, ..] => {
                    at += 1;
                    if blocks == 0 {
                        return Some((at - 1, *byte));
                    }
                }
                [] => return None,
            }
        }
    })
}

#[cfg(test)]
mod tests {
    use super::super::source::SourceModule;

    fn read(text: String) -> Result<SourceModule, stagelight_assets::Diagnostic> {
        SourceModule::read("a.wesl".into(), None, text, &mut Default::default())
    }

    #[test]
    fn long_chains_are_refused_but_long_comments_lists_and_bodies_are_not() {
        for link in ["(", "1 + ", "!", "a.", "a[0]", "array<a, "] {
            let problem = read(format!("const a = {}1;", link.repeat(100_000))).unwrap_err();
            assert!(problem.message.contains("more than"), "{link}: {problem}");
        }
        let noise = "(-".repeat(2000);
        read(format!("// {noise}\n/* /* {noise} */ {noise} */ const a = array({});", "-1.0, ".repeat(2000))).unwrap();
        read(format!("fn a() {{ var b = 1; {} }}", "if b < 1 { b += -1; } ".repeat(2000))).unwrap();
    }

    #[test]
    fn a_damaged_shader_is_read_or_has_an_error_with_a_place() {
        const PIECES: [&str; 12] = ["(", ")", "@", "@if(", "@blend(", "@else ", "é", ",", "/*", "9e99", "-", "\r"];
        let original = "struct Look { @initial(1, 0.5) tint: vec4f }
            @if(A && !B) @srgb @wrap(clamp) @filtering(nearest) var map: texture_2d<f32>;
            @elif(C) @fragment @context(MAIN) @blend(add) @write_mask(rg) @stencil(equal, 1) @depth_bias(1) fn a() {}";
        let (mut random, mut accepted) = (fastrand::Rng::with_seed(7), 0);
        for _ in 0..2000 {
            let (mut text, at) = (original.to_owned(), random.usize(..original.len() - 3));
            text.replace_range(
                at..at + random.usize(..3),
                random.choice(PIECES).filter(|_| random.bool()).unwrap_or(""),
            );
            match read(text) {
                Ok(module) => accepted += module.syntax().map(|_| 1).unwrap(),
                Err(problem) => assert!(problem.to_string().contains("a.wesl:"), "{problem}"),
            }
        }
        assert!((100..1900).contains(&accepted), "{accepted}");
    }
}
