<!-- Every light in one pass over the geometry. The default for glTF. -->
<Pipeline version="1">
  <Setup>
    <RenderTarget id="SCENE" depthBuf="true" numColBufs="1" format="RGBA16F" maxSamples="4" />
    <RenderTarget id="TONED" depthBuf="false" numColBufs="1" format="SRGBA8" />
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

    <Include source="stagelight/reflections.xml" />

    <Stage id="Opaque">
      <SwitchTarget target="SCENE" />
      <DrawGeometry context="FORWARD" class="~Translucent" />
    </Stage>

    <Include source="stagelight/effects.xml" />

    <Stage id="Tonemap" bypass="SCENE:TONED">
      <SwitchTarget target="TONED" />
      <BindBuffer sampler="source" sourceRT="SCENE" bufIndex="0" />
      <DrawQuad shader="shaders/stagelight/tonemap.wesl" />
    </Stage>

    <Stage id="Fxaa" when="antialias=fxaa" bypass="TONED:">
      <SwitchTarget target="" />
      <BindBuffer sampler="source" sourceRT="TONED" bufIndex="0" />
      <DrawQuad shader="shaders/stagelight/fxaa.wesl" />
    </Stage>

    <Stage id="Debug">
      <SwitchTarget target="" />
      <DrawDebug />
    </Stage>

    <Stage id="Indicators">
      <SwitchTarget target="" />
      <DrawIndicators />
    </Stage>

    <Stage id="Hud">
      <SwitchTarget target="" />
      <DrawOverlays context="OVERLAY" />
    </Stage>
  </CommandQueue>
</Pipeline>
