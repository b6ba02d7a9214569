//! Calls every function of the header with every kind of bad handle, enum and number.

use std::collections::BTreeMap;

use crate::declarations::{Declaration, Typed, declarations, header};
use crate::installed::{compile, folder, program, run};

struct Api {
    /// Those that take a renderer and give a result.
    functions: Vec<(String, Vec<Typed>)>,
    structs: BTreeMap<String, Vec<Typed>>,
    handles: Vec<String>,
    enums: Vec<String>,
}

impl Api {
    fn read() -> Self {
        let mut api = Self { functions: vec![], structs: BTreeMap::new(), handles: vec![], enums: vec![] };
        for declaration in declarations(&header()) {
            match declaration {
                Declaration::Function(it, list) if it.kind == "sl_result" && list[0].kind == "sl_renderer" => {
                    api.functions.push((it.name, list));
                }
                Declaration::Struct(name, fields) => _ = api.structs.insert(name, fields),
                Declaration::Alias(it) if it.kind == "uint64_t" => api.handles.push(it.name),
                Declaration::Alias(it) if !["sl_bool", "sl_color"].contains(&&*it.name) => api.enums.push(it.name),
                _ => {}
            }
        }
        assert!(api.functions.len() > 150);
        api
    }

    /// The struct that can grow which a parameter points at.
    fn desc<'a>(&self, kind: &'a str) -> Option<&'a str> {
        let name = kind.strip_prefix("const ")?.strip_suffix(" *")?;
        self.structs.get(name).filter(|fields| fields[0].name == "struct_size").map(|_| name)
    }

    /// A value of a type in which every number is `number`, if it is made of numbers.
    fn filled(&self, kind: &str, number: &str) -> Option<String> {
        match (kind, self.structs.get(kind)) {
            ("float" | "double", _) => Some(number.into()),
            ("uint32_t" | "int32_t", _) => Some(format!("({kind}){}", if number.len() == 1 { number } else { "-1" })),
            (_, Some(fields)) => {
                let parts: Option<Vec<String>> = fields.iter().map(|field| self.filled(&field.kind, number)).collect();
                Some(format!("({kind}){{{}}}", parts?.join(", ")))
            }
            _ => None,
        }
    }

    fn sound(&self, Typed { kind, name }: &Typed) -> String {
        match kind.as_str() {
            _ if self.handles.contains(kind) => format!("own.{}", &kind[3..]),
            _ if self.desc(kind).is_some() => format!("&{name}"),
            "const char *" => "\"x\"".into(),
            "const sl_mat4 *" => "&IDENTITY".into(),
            "const sl_transform *" => "&PLACED".into(),
            "void *" | "const void *" => "scratch".into(),
            "size_t" => if name == "size" { "sizeof scratch" } else { "0" }.into(),
            _ if kind.ends_with('*') => "NULL".into(),
            _ => self.filled(kind, "1").unwrap_or("1".into()),
        }
    }

    /// For each parameter of a function and each field of its structs, and each of the values that `bad` has for that,
    /// a statement that gives it that value and the rest sound ones.
    fn calls(&self, function: &str, list: &[Typed], check: &str, bad: impl Fn(&Typed, bool) -> Vec<String>) -> String {
        let mut setup = String::new();
        for (desc, name) in list.iter().filter_map(|it| Some((self.desc(&it.kind)?, &it.name))) {
            let value = if desc == "sl_view_desc" { "own.s.view".into() } else { format!("{desc}_default()") };
            setup += &format!("{desc} {name} = {value}; (void){name}; ");
        }
        let mut text = String::new();
        for (index, parameter) in list.iter().enumerate() {
            let mut arguments: Vec<String> = list.iter().map(|it| self.sound(it)).collect();
            let fields = self.desc(&parameter.kind).map_or(&[][..], |desc| &self.structs[desc][1..]);
            if !fields.is_empty() && list.get(index + 1).is_some_and(|next| next.name == "count") {
                arguments[index + 1] = "1".into();
            }
            for (field, value) in
                fields.iter().flat_map(|field| bad(field, true).into_iter().map(move |it| (field, it)))
            {
                let change = format!("{}.{} = {value}", parameter.name, field.name);
                text += &format!("{{ {setup}{check}(({change}, {function}({}))); }}\n", arguments.join(", "));
            }
            for value in bad(parameter, false) {
                arguments[index] = value;
                text += &format!("{{ {setup}{check}({function}({})); }}\n", arguments.join(", "));
            }
        }
        text
    }
}

fn compile_and_run(name: &str, body: &str) {
    let work = folder(name);
    std::fs::write(
        work.join("main.c"),
        format!("#include \"sweep.h\"\nint main(void) {{\n{body}return failures != 0;\n}}\n"),
    )
    .unwrap();
    compile(&work.join("main.c"), &["stagelight"], &work.join("main"));
    run(&mut program(&work.join("main")));
}

#[test]
fn null_stale_foreign_and_wrong_kind_handles_are_refused_everywhere() {
    let (api, mut body) =
        (Api::read(), "things own = opened(), foreign = opened(), stale = destroyed(&own.s);\n".to_owned());
    for (function, list) in &api.functions {
        body += &api.calls(function, list, "REFUSED", |Typed { kind, name }, is_field| {
            // Only an image reads a decal's material.
            if !api.handles.contains(kind) || function == "sl_decal_add" && is_field {
                return Vec::new();
            }
            let wrong = if ["sl_light", "sl_handle"].contains(&kind.as_str()) { "own.bar" } else { "own.light" };
            let mut bad =
                vec![wrong.into(), if kind == "sl_effect" { "own.play" } else { "own.effect" }.into(), "~0ull".into()];
            if kind != "sl_font" {
                bad.push(format!("stale.{}", &kind[3..]));
                bad.extend((kind != "sl_renderer").then(|| format!("foreign.{}", &kind[3..])));
            }
            let optional = ["sl_node_find top", "sl_material_set_texture texture", "sl_overlay_for_camera camera"];
            let may_be_null = is_field && !["camera", "mesh", "material"].contains(&name.as_str())
                || ["parent", "owner"].contains(&name.as_str())
                || optional.contains(&format!("{function} {name}").as_str());
            bad.extend((!may_be_null).then(|| "0".into()));
            bad
        });
    }
    compile_and_run("handles", &body);
}

#[test]
fn an_enum_out_of_range_is_refused_everywhere() {
    let (api, mut body) =
        (Api::read(), "#define BAD(call) GIVES(SL_ERROR_ARGUMENT, call)\nthings own = opened();\n".to_owned());
    for (function, list) in &api.functions {
        let bad = |it: &Typed, _| Vec::from_iter(api.enums.contains(&it.kind).then(|| "99".into()));
        body += &api
            .calls(function, list, "BAD", bad)
            .replace("); }", "); CHECK(strstr(sl_last_error(), \"99 is\") != 0); }");
    }
    assert!(body.matches("BAD(").count() > 12);
    compile_and_run("enums", &body);
}

#[test]
fn no_number_and_no_null_pointer_makes_a_call_or_the_next_frame_panic() {
    let (api, mut body) = (Api::read(), "things own = opened();\n".to_owned());
    for (function, list) in api.functions.iter().filter(|(function, _)| !function.contains("destroy")) {
        body += &api.calls(function, list, "SURVIVED", |it, is_field| {
            let numbers = ["0", "NAN", "-1e30f", "1e30f"].into_iter().filter_map(|number| api.filled(&it.kind, number));
            let mut bad: Vec<String> =
                numbers.chain((it.kind.ends_with('*') && !is_field).then(|| "NULL".into())).collect();
            bad.dedup();
            bad
        });
        // What one function has left behind must not hide the next one's faults.
        body += "sl_time_set(own.renderer, 0); sl_node_set_transform(own.renderer, own.node, &PLACED);\n";
    }
    compile_and_run("numbers", &(body + "OK(sl_renderer_destroy(own.renderer));\n"));
}
