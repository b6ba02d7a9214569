//! The parser and whatever walks a shader's syntax tree recurse, so their depth and work are bounded beforehand,
//! and they run on a stack that suits those bounds.

use std::cell::Cell;

const MOST_BRACKETS: usize = 100;
/// Each `else if` nests one level deeper in the form that wgpu compiles, which it does on the host's own stack.
const MOST_BRANCHES: usize = 300;
const MOST_OPERATORS: usize = 400;
/// Bytes that the parser may read: so many times the file, and so many more.
const MOST_READING: [u64; 2] = [8, 1 << 18];

/// Only the pages that are touched take memory.
const STACK_BYTES: usize = 64 << 20;

/// Runs `work` on a thread with a large stack, and waits for it. The host's own may have as little as 1 MB.
pub(super) fn on_deep_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    thread_local!(static IS_DEEP: Cell<bool> = const { Cell::new(false) });
    let mut work = Some(work);
    let mut run = || work.take().expect("it runs once")();
    if IS_DEEP.get() {
        return run();
    }
    let joined = std::thread::scope(|scope| {
        let builder = std::thread::Builder::new().name("stagelight-shaders".into()).stack_size(STACK_BYTES);
        let thread = builder.spawn_scoped(scope, || {
            IS_DEEP.set(true);
            run()
        });
        thread.map(|thread| thread.join())
    });
    match joined {
        Ok(outcome) => outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic)),
        // The web has no threads.
        Err(_) => run(),
    }
}

/// The offset at which a shader is too deep, and how.
pub(super) fn too_deep(text: &str) -> Option<(usize, String)> {
    // The operators before each open bracket, those so far in the expression, and its open template lists.
    let (mut outer, mut operators, mut templates) = (Vec::new(), 0, 0_usize);
    // The `else` branches of the chains that are open: in all, and before each open brace.
    let (mut branches, mut outer_branches, mut follows_block) = (0, Vec::new(), false);
    for (at, byte) in outside_comments(text.as_bytes()).filter(|(_, byte)| !byte.is_ascii_whitespace()) {
        if std::mem::replace(&mut follows_block, byte == b'}') {
            let goes_on = text.as_bytes()[at..].starts_with(b"else");
            branches = if goes_on { branches + 1 } else { outer_branches.last().copied().unwrap_or(0) };
        }
        match byte {
            b'{' => outer_branches.push(branches),
            b'}' => branches = outer_branches.pop().unwrap_or(0),
            _ => {}
        }
        if branches > MOST_BRANCHES {
            return Some((at, format!("an `if` has more than {MOST_BRANCHES} `else` branches; use `switch`")));
        }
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

/// The offset at which a shader would take too long to parse, and why.
///
/// At each `<` the parser tries to read a template list, and in that trial does the same again. So every `<` that may
/// still start one doubles the times that the text after it is read.
pub(super) fn too_ambiguous(text: &str) -> Option<(usize, String)> {
    let (bytes, most) = (text.as_bytes(), MOST_READING[0] * text.len() as u64 + MOST_READING[1]);
    // The bracket depth of each such `<`.
    let (mut open, mut depth, mut read, mut last) = (Vec::<usize>::new(), 0_usize, 0_u64, 0);
    let is_word = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'_';
    for (at, byte) in outside_comments(bytes).filter(|(_, byte)| !byte.is_ascii_whitespace()) {
        read += ((at - last) as u64) << open.len();
        if read > most {
            let message = "too many `<` could each start a template list; put each comparison in brackets";
            return Some((at, message.into()));
        }
        let before = bytes[std::mem::replace(&mut last, at)];
        match (byte, &bytes[at + 1..]) {
            (b'<', [b'<' | b'=', ..]) => {}
            (b'<', _) if before != b'<' => open.push(depth),
            (b'>', _) => _ = open.pop_if(|opened| *opened == depth),
            (b'(' | b'[', _) => depth += 1,
            (b')' | b']', _) => {
                open.retain(|opened| *opened < depth);
                depth = depth.saturating_sub(1);
            }
            // A trial skips these two operators, and so ends only if that leaves two values side by side.
            (b'&', [b'&', rest @ ..]) | (b'|', [b'|', rest @ ..]) => {
                let starts_value = rest.trim_ascii_start().first().is_some_and(|next| is_word(*next) || *next == b'!');
                if starts_value && (is_word(before) || b")]".contains(&before)) {
                    open.retain(|opened| *opened < depth);
                }
            }
            (b';' | b'{' | b'}', _) => open.clear(),
            _ => {}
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
        let chain =
            |count| read(format!("fn a() {{ if true {{}} {} }}", "else if true { if true {} else {} } ".repeat(count)));
        assert!(chain(2000).unwrap_err().message.contains("branches") && chain(20).is_ok());
        let noise = "(-".repeat(2000);
        read(format!("// {noise}\n/* /* {noise} */ {noise} */ const a = array({});", "-1.0, ".repeat(2000))).unwrap();
        read(format!("fn a() {{ var b = 1; {} }}", "if b < 1 { b += -1; } ".repeat(2000))).unwrap();
    }

    #[test]
    fn comparisons_that_would_take_ages_to_parse_are_refused_and_ordinary_ones_are_not() {
        let chain = |link: &str, count| read(format!("const a = f({}b);", link.repeat(count)));
        for link in ["b < ", "b < c, ", "b < (", "array<", "b < c && -", "b < -&&", "b\u{1}<\u{fffd}"] {
            let problem = chain(link, 60).unwrap_err();
            assert!(problem.message.contains("put each comparison in brackets"), "{link}: {problem}");
        }
        for link in ["(b < c), ", "b < c && ", "b.x < c[0] || !", "b << 1u, ", "b <= c, ", "vec2<f32>(), "] {
            chain(link, 60).unwrap_or_else(|problem| panic!("{link}: {problem}"));
        }
        chain("b < c, ", 12).unwrap();
        read(format!("alias a = {}f32{};", "array<".repeat(8), ", 2>".repeat(8))).unwrap();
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
