<?xml-model href="../schema/material.xsd"?>
<!-- Shades the G-buffer. A surface that takes no shadows is never in it. -->
<Material version="1">
  <Shader source="shaders/stagelight/deferred.wesl" />
  <ShaderFlag name="RECEIVES_SHADOWS" />
</Material>
