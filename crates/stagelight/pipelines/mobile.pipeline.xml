<!-- High-end looks at a phone's cost. It needs no more than WebGL2, and an effect that a scene does not use is free. -->
<Pipeline version="1">
  <Setup>
    <RenderTarget id="SCENE" depthBuf="true" numColBufs="1" format="RGBA16F" maxSamples="4" />
  </Setup>

  <CommandQueue>
    <Include source="stagelight/prepare.xml" />

    <!-- Cascades, for a scene that has no static map. -->
    <Stage id="SunShadows">
      <SunShadows withStaticMap="false" />
    </Stage>

    <Stage id="Lights">
      <SwitchTarget target="SCENE" />
      <PrepareLights occlusion="false" />
    </Stage>

    <Stage id="LiteShading">
      <SetFlag name="LITE_SHADING" />
    </Stage>

    <Include source="stagelight/lighting.xml" />

    <Stage id="Clear">
      <SwitchTarget target="SCENE" />
      <ClearTarget depthBuf="true" colBuf0="true" col_A="1" />
    </Stage>

    <Stage id="Opaque">
      <SwitchTarget target="SCENE" />
      <DrawGeometry context="FORWARD" class="~Translucent" order="FRONT_TO_BACK" />
    </Stage>

    <Include source="stagelight/effects.xml" />

    <Stage id="EdgeBlur">
      <SetFlag name="FXAA_SHORT" />
    </Stage>

    <Include source="stagelight/post.xml" />
  </CommandQueue>
</Pipeline>
