//! Seeded damage to models and textures. Each file is refused, or read to data that keeps the reader's promises.

use fastrand::Rng;
use serde_json::{Value, json};
use stagelight_assets::{Content, Diagnostics, Located, read_gltf_bytes, read_texture};

use crate::samples::promises::{check_model, check_texture};
use crate::samples::{models, textures};

fn content() -> Content {
    let mut content = Content::default();
    content.limits.decoded_bytes = 1 << 20;
    content
}

fn damage(file: &[u8], random: &mut Rng) -> Vec<u8> {
    let mut bytes = file.to_vec();
    for _ in 0..random.usize(1..4) {
        let (at, any) = (random.usize(..bytes.len()), random.u8(..));
        bytes[at] = random.choice([0, 1, 0x7f, 0xff, any, bytes[at] ^ 1 << (any & 7)]).unwrap();
    }
    if random.u8(..10) == 0 {
        bytes.truncate(random.usize(..bytes.len()));
    }
    bytes
}

fn is_model(bytes: &[u8]) -> bool {
    read_gltf_bytes(&content(), "damaged", bytes, &mut Diagnostics::default()).inspect(check_model).is_ok()
}

fn assert_mixed(outcomes: impl Iterator<Item = bool>) {
    let outcomes: Vec<bool> = outcomes.collect();
    assert!(outcomes.contains(&true) && outcomes.contains(&false));
}

#[test]
fn damaged_texture_bytes() {
    let mut random = Rng::with_seed(4);
    for file in textures::all() {
        let mut damaged = || Located::in_memory("damaged", damage(&file, &mut random));
        assert_mixed((0..400).map(|_| read_texture(&damaged(), &content().limits).inspect(check_texture).is_ok()));
    }
}

#[test]
fn damaged_model_bytes() {
    let mut random = Rng::with_seed(5);
    for file in models::all() {
        assert_mixed((0..1000).map(|_| is_model(&damage(&file, &mut random))));
    }
}

#[test]
fn every_number_in_a_model_replaced() {
    fn numbers(value: &Value, pointer: String) -> Vec<String> {
        match value {
            Value::Number(_) => vec![pointer],
            Value::Array(items) => {
                (0..).zip(items).flat_map(|(at, item)| numbers(item, format!("{pointer}/{at}"))).collect()
            }
            Value::Object(items) => {
                items.iter().flat_map(|(key, item)| numbers(item, format!("{pointer}/{key}"))).collect()
            }
            _ => Vec::new(),
        }
    }
    let (mut file, whole) = (models::everything(), models::everything().doc);
    let values = [json!(0), json!(1), json!(3), json!(7), json!(5121), json!(u32::MAX), json!(1e39), Value::Null];
    let pointers = numbers(&whole, String::new());
    assert_mixed(pointers.iter().flat_map(|pointer| values.iter().map(move |value| (pointer, value))).map(
        |(pointer, value)| {
            file.doc = whole.clone();
            *file.doc.pointer_mut(pointer).unwrap() = value.clone();
            is_model(&file.glb())
        },
    ));
}
