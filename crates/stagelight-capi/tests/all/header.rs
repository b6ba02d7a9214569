//! Generates `include/stagelight.h`, with one section for each file of `src/api`.
//!
//! cbindgen would show the wrappers of `src/boundary` as types of their own, and cannot write sections or `_default`.

use std::fs;

use syn::{Attribute, Expr, GenericArgument, Item, Lit, Meta, PathArguments, ReturnType, Type, Visibility};

use crate::installed::{in_crate, update_or_compare};

/// In the header's order, in which a type comes before its uses.
const SECTIONS: &str = "types errors math window renderer handles files pipelines models loading nodes meshes textures
    materials objects lights cameras animation poses frames statistics particles overlay text indicators fog outlines
    decals marks billboards picking terrain water debug";

const OPENING: &str = r#"// Stagelight's C API. The manual is docs/c-api.md.
// This file is generated from crates/stagelight-capi/src/api; do not edit it.
//
// - Text is UTF-8 and ends in a zero. Whatever a call is given is copied, and need not outlive it.
// - A struct that starts with `struct_size` can grow. Start each from its `_default()` function, outputs too. A field's
//   comment ends with its default. NULL for such an input stands for every default, unless those are of no use.
// - A list or a text is written to an array with a `capacity`, as far as it fits, and `count` or `length` says how much
//   there is in all. A text is always ended by a zero, which `length` leaves out.
// - Any thread may make any call. Calls on one renderer take turns.

#ifndef STAGELIGHT_H
#define STAGELIGHT_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
"#;

const CLOSING: &str = "\n#ifdef __cplusplus\n}\n#endif\n\n#endif\n";

#[test]
fn the_committed_header_is_what_the_source_generates() {
    let sections: Vec<&str> = SECTIONS.split_whitespace().collect();
    assert_eq!(sections.len() + 1, fs::read_dir(in_crate("src/api")).unwrap().count(), "a file is not in SECTIONS");
    let body: String = sections.into_iter().map(section).collect();
    update_or_compare("include/stagelight.h", &format!("{OPENING}{body}{CLOSING}"));
}

fn section(name: &str) -> String {
    let file = syn::parse_file(&fs::read_to_string(in_crate(&format!("src/api/{name}.rs"))).unwrap()).unwrap();
    // Types come first, and each item has a blank line before it.
    let (functions, types): (Vec<&Item>, _) = file.items.iter().partition(|item| matches!(item, Item::Fn(_)));
    let items: String = types.into_iter().chain(functions).filter_map(item).map(|text| format!("\n{text}\n")).collect();
    format!("\n// {}\n{}{items}", "=".repeat(117), comment(&file.attrs, ""))
}

fn item(item: &Item) -> Option<String> {
    let is_public = |visibility: &Visibility| matches!(visibility, Visibility::Public(_));
    let (attributes, text) = match item {
        Item::Const(it) if is_public(&it.vis) => (&it.attrs, format!("#define {} {}u", it.ident, number(&it.expr))),
        Item::Type(it) if is_public(&it.vis) => (&it.attrs, alias(&it.ident.to_string(), &it.ty)),
        Item::Enum(it) if is_public(&it.vis) => (&it.attrs, enumeration(it)),
        Item::Struct(it) if is_public(&it.vis) => (&it.attrs, structure(it)),
        Item::Fn(it) if it.sig.abi.is_some() => {
            let parameters = it.sig.inputs.iter().map(|input| match input {
                syn::FnArg::Typed(syn::PatType { pat, ty, .. }) if let syn::Pat::Ident(name) = &**pat => {
                    declare(ty, &name.ident.to_string())
                }
                _ => panic!("{} has a parameter with no name", it.sig.ident),
            });
            (&it.attrs, call(&returning(&it.sig.output, &it.sig.ident.to_string()), parameters))
        }
        _ => return None,
    };
    Some(comment(attributes, "") + &text)
}

fn alias(name: &str, kind: &Type) -> String {
    let Some((_, Some(Type::BareFn(callback)))) = named(kind) else {
        return format!("typedef {};", declare(kind, name));
    };
    let parameters = callback.inputs.iter().map(|it| declare(&it.ty, &it.name.as_ref().unwrap().0.to_string()));
    call(&format!("typedef {}", returning(&callback.output, &format!("(*{name})"))), parameters)
}

/// A number with a set width, since the size of a C enum is up to the compiler.
fn enumeration(it: &syn::ItemEnum) -> String {
    let value = |it: &syn::Variant| {
        format!("{}    {} = {},\n", comment(&it.attrs, "    "), it.ident, number(&it.discriminant.as_ref().unwrap().1))
    };
    let values: String = it.variants.iter().map(value).collect();
    format!("typedef {};\nenum {{\n{values}}};", declare(&representation(&it.attrs), &it.ident.to_string()))
}

fn structure(it: &syn::ItemStruct) -> String {
    let name = &it.ident;
    assert_eq!(named(&representation(&it.attrs)).unwrap().0, "C", "{name}");
    let field = |it: &syn::Field| {
        format!("{}    {};\n", comment(&it.attrs, "    "), declare(&it.ty, &it.ident.as_ref().unwrap().to_string()))
    };
    let fields: String = it.fields.iter().map(field).collect();
    let text = format!("typedef struct {name} {{\n{fields}}} {name};");
    if !fields.starts_with("    uint32_t struct_size;") {
        return text;
    }
    format!(
        "{text}\n\nsl_result {name}_init({name} *value, size_t size);\n\
         static inline {name} {name}_default(void) {{\n    \
         {name} value;\n    {name}_init(&value, sizeof value);\n    return value;\n}}"
    )
}

/// On one line if it fits, and otherwise with its parameters lined up.
fn call(head: &str, parameters: impl Iterator<Item = String>) -> String {
    let mut text = format!("{head}(");
    for parameter in parameters {
        if text.lines().last().unwrap().len() + parameter.len() + 2 > 120 {
            text = format!("{}\n{}", text.trim_end(), " ".repeat(head.len() + 1));
        }
        text += &format!("{parameter}, ");
    }
    format!("{});", text.strip_suffix(", ").unwrap_or(&format!("{text}void")))
}

fn returning(output: &ReturnType, name: &str) -> String {
    if let ReturnType::Type(_, kind) = output { declare(kind, name) } else { format!("void {name}") }
}

/// C's declaration of `name` as a Rust type. A type that C could fill with what Rust forbids, such as `bool`, has none.
fn declare(kind: &Type, name: &str) -> String {
    let (outer, inner) = match kind {
        Type::Array(array) => return declare(&array.elem, &format!("{name}[{}]", number(&array.len))),
        Type::Ptr(pointer) if pointer.mutability.is_some() => return declare(&pointer.elem, &format!("*{name}")),
        _ => named(kind).unwrap_or_else(|| panic!("{name} has no type in C")),
    };
    let plain = match (outer.as_str(), inner) {
        ("In", Some(inner)) => return format!("const {}", declare(inner, &format!("*{name}"))),
        ("Out" | "Found", Some(inner)) => return declare(inner, &format!("*{name}")),
        ("Choice", Some(inner)) => return format!("{} {name}", named(inner).unwrap().0),
        ("Text", _) => return format!("const char *{name}"),
        ("AnyResult", _) => "sl_result".into(),
        ("c_char" | "c_void", _) => outer[2..].into(),
        ("f32", _) => "float".into(),
        ("f64", _) => "double".into(),
        ("usize", _) => "size_t".into(),
        ("u8" | "u16" | "u32" | "u64", _) => format!("uint{}_t", &outer[1..]),
        ("i32", _) => "int32_t".into(),
        _ if outer.starts_with("sl_") => outer,
        _ => panic!("{name} is a {outer}, which C has no type for"),
    };
    format!("{plain} {name}")
}

/// A type's name, and what is between its angle brackets.
fn named(kind: &Type) -> Option<(String, Option<&Type>)> {
    let Type::Path(path) = kind else { return None };
    let last = path.path.segments.last()?;
    let inner = match &last.arguments {
        PathArguments::AngleBracketed(list) if let GenericArgument::Type(inner) = &list.args[0] => Some(inner),
        _ => None,
    };
    Some((last.ident.to_string(), inner))
}

fn representation(attributes: &[Attribute]) -> Type {
    attributes.iter().find(|it| it.path().is_ident("repr")).expect("it needs a repr").parse_args().unwrap()
}

fn number(expression: &Expr) -> String {
    match expression {
        Expr::Lit(syn::ExprLit { lit: Lit::Int(digits), .. }) => digits.to_string(),
        Expr::Unary(negative) => format!("-{}", number(&negative.expr)),
        _ => panic!("a value must be written as a number"),
    }
}

fn comment(attributes: &[Attribute], indent: &str) -> String {
    let line = |attribute: &Attribute| match &attribute.meta {
        Meta::NameValue(it) if let Expr::Lit(syn::ExprLit { lit: Lit::Str(text), .. }) = &it.value => {
            Some(format!("{indent}//{}\n", text.value()))
        }
        _ => None,
    };
    attributes.iter().filter_map(line).collect()
}

/// Parameters and fields hold whatever C put in them, which a Rust enum must not.
#[test]
fn every_enum_that_comes_from_c_is_a_choice() {
    let files = fs::read_dir(in_crate("src/api")).unwrap();
    let source: String = files.map(|file| fs::read_to_string(file.unwrap().path()).unwrap()).collect();
    let enums = source.split("pub enum ").skip(1).map(|rest| rest.split(' ').next().unwrap());
    let starts = ["pub struct ", "pub extern "].map(|start| source.split(start).skip(1));
    let ends = starts.into_iter().zip(["\n}", ") ->"]);
    let from_c: String =
        ends.flat_map(|(items, end)| items.map(move |item| item.split(end).next().unwrap().to_owned() + ",")).collect();
    for name in enums {
        assert!(!from_c.contains(&format!(": {name},")), "wrap {name} in a Choice");
    }
}
