<!-- The stock frame, and one more stage that darkens its corners. -->
<Pipeline version="1">
  <CommandQueue>
    <Include source="stagelight/forward.pipeline.xml" />
    <Stage id="Vignette">
      <DrawQuad shader="vignette.wgsl" />
    </Stage>
  </CommandQueue>
</Pipeline>
