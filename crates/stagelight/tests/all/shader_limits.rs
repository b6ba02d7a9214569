//! A shader at the stated limits draws from a thread with a small stack, as a Windows program's first thread has.

use stagelight::Material;

use crate::stage::{DEVICES, GREEN, Stage, at};

#[test]
fn the_deepest_shaders_draw_from_a_stack_of_one_megabyte() {
    let nested =
        |open: &str, inner: &str, close: &str, depth| format!("{}{inner}{}", open.repeat(depth), close.repeat(depth));
    let bodies = [
        format!("x = {};", nested("(", "x", ")", 98)),
        format!("x = {};", nested("abs(", "x", ")", 98)),
        format!("x = x{};", " * x".repeat(398)),
        format!("x = f32({}1u);", "~".repeat(390)),
        nested("{", "x = 1.0;", "}", 98),
        nested("if x > 0.0 { ", "x = 1.0;", " }", 60),
        format!("if x > 9.0 {{ x = 0.0; }}{}", " else if x > 8.0 { x = 0.0; }".repeat(300)),
    ];
    let draw_all = move || {
        for device in DEVICES {
            let mut stage = Stage::front_on(device);
            for (index, body) in bodies.iter().enumerate() {
                let shader = format!(
                    "@context(FORWARD) @fragment fn paint(@builtin(position) at: vec4f) -> @location(0) vec4f {{
                        var x = sign(at.x); {body} return vec4f(0.0, x, 0.0, 1.0);
                    }}"
                );
                stage.write(&format!("{index}.wesl"), shader);
                let card = stage.card(Material::with_shader(format!("{index}.wesl")), 2.0, [0.0; 3]);
                assert_eq!(at(&stage.draw(), 0.5, 0.5), GREEN, "{device:?}, shader {index}");
                stage.scene().remove_node(card).unwrap();
            }
        }
    };
    std::thread::Builder::new().stack_size(1 << 20).spawn(draw_all).unwrap().join().unwrap();
}
