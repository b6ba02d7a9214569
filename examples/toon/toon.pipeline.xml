<!-- Straight to the output, with no tone mapping, so that the bands keep their colours. -->
<Pipeline version="1">
  <CommandQueue>
    <Stage id="Scene">
      <SunShadows />
      <PrepareLights occlusion="false" />
      <ClearTarget depthBuf="true" colBuf0="true" />
      <DrawGeometry context="FORWARD" />
      <DrawSky />
    </Stage>
    <Stage id="Ink">
      <DrawGeometry context="INK" />
    </Stage>
    <Stage id="Transparent">
      <DrawGeometry context="TRANSLUCENT" class="Translucent" order="BACK_TO_FRONT" />
    </Stage>
  </CommandQueue>
</Pipeline>
