//! `new`: copies that draw the same picture until they are edited.

use crate::program::*;

#[test]
fn the_copy_draws_what_the_stock_pipeline_does_and_an_edit_shows() {
    let folder = Folder::new();
    folder.ends(0, "new look");
    folder.ends(0, "check look/forward.pipeline.xml --deny-warnings");
    assert!(folder.read("look/forward.pipeline.xml").contains(r#"<?xml-model href="schema/pipeline.xsd"?>"#));
    assert!(folder.read("look/schema/pipeline.xsd").contains("RenderTarget"));
    let line = "card.gltf --pipeline look/forward.pipeline.xml";
    assert_eq!(folder.render(line), folder.render("card.gltf"));

    folder.write("look/shaders/stagelight/tonemap.wesl", fill("0.0, 1.0, 0.0"));
    assert_eq!(at(&folder.render(line), 0.5, 0.5), GREEN);
}

#[test]
fn a_copy_of_any_stock_pipeline_has_its_plan() {
    let folder = Folder::new();
    let refusal = folder.ends(1, "new look --from ?").err;
    let names = refusal.lines().next().unwrap().split_once("they are ").unwrap().1;
    for name in names.split(", ") {
        folder.ends(0, &format!("new {name}-copy --from {name}"));
        let [copy, stock] = [&format!("{name}-copy/{name}.pipeline.xml"), name]
            .map(|pipeline| folder.ends(0, &format!("check {pipeline} --json --deny-warnings")).json());
        assert_eq!(copy, stock, "{name}");
    }
}

#[test]
fn no_file_is_overwritten() {
    let folder = Folder::new();
    folder.write("look/shaders/pbr.wesl", "mine");
    assert!(folder.ends(0, "new look").out.contains("kept  look/shaders/pbr.wesl"));
    folder.write("look/forward.pipeline.xml", "mine");
    folder.ends(1, "new look").says(&["file-exists"]);
    folder.ends(0, "new look --with shaders/stagelight/brdf.wesl");
    assert!(folder.path("look/shaders/stagelight/brdf.wesl").exists());
    assert_eq!(["look/shaders/pbr.wesl", "look/forward.pipeline.xml"].map(|name| folder.read(name)), ["mine"; 2]);
}

#[test]
fn a_wrong_name_gets_a_suggestion_and_writes_nothing() {
    let folder = Folder::new();
    folder.ends(1, "new look --from forwrad").says(&["did you mean \"forward\""]);
    folder.ends(1, "new look --with shaders/stagelight/brfd.wesl").says(&["brdf.wesl"]);
    assert_eq!(folder.names(), [""; 0]);
}
