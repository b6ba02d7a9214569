<!-- The scene has a glTF material of this name. An example with a file of the same name takes this one's place. -->
<Material version="1" />
