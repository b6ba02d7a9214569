<!-- The scene has a glTF material of this name. It keeps its colour, and takes this shader. -->
<Material version="1">
  <Shader source="toon.wesl" />
  <Uniform name="bands" a="2" />
</Material>
