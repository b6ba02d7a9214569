<Pipeline version="1">
  <CommandQueue>
    <Include source="stagelight/forward.pipeline.xml" until="Tonemap" />
    <Stage id="Vignette">
      <SwitchTarget target="SCENE" />
      <DrawQuad shader="vignette.wgsl" />
    </Stage>
    <Include source="stagelight/forward.pipeline.xml" from="Tonemap" />
  </CommandQueue>
</Pipeline>
