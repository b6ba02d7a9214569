<Material version="1" class="Props.Painted" alpha="mask" alphaCutoff="0.25" doubleSided="true">
  <Shader source="paint.wesl" />
  <ShaderFlag name="BRIGHT" />
  <Uniform name="paint" a="0.5" b="0.25" c="0" d="1" />
</Material>
