<!-- Every light in one pass over the geometry. The default for glTF. -->
<Pipeline version="1">
  <Setup>
    <RenderTarget id="SCENE" depthBuf="true" numColBufs="1" format="RGBA16F" maxSamples="4" />
  </Setup>

  <CommandQueue>
    <Include source="stagelight/prepare.xml" />

    <Stage id="SunShadows">
      <SunShadows />
    </Stage>

    <Stage id="Clear">
      <SwitchTarget target="SCENE" />
      <ClearTarget depthBuf="true" colBuf0="true" col_A="1" />
    </Stage>

    <Stage id="Occlusion">
      <SwitchTarget target="SCENE" />
      <CullHidden class="~Translucent" />
    </Stage>

    <Stage id="Lights">
      <SwitchTarget target="SCENE" />
      <PrepareLights class="~Translucent" drawDepth="true" />
    </Stage>

    <Include source="stagelight/lighting.xml" />

    <Stage id="Opaque">
      <SwitchTarget target="SCENE" />
      <DrawGeometry context="FORWARD" class="~Translucent" />
    </Stage>

    <Include source="stagelight/effects.xml" />

    <Include source="stagelight/post.xml" />
  </CommandQueue>
</Pipeline>
