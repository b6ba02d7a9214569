<!-- The scene has a glTF material of this name. The class lets the pipeline draw it apart from the rest. -->
<Material version="1" class="Hero">
  <Shader source="x-ray.wesl" />
  <Uniform name="glow" a="0" b="0.7" c="1.5" />
</Material>
