<!-- The end of every stock frame: from the lit float target SCENE to the output, and what is drawn over the picture. -->
<Pipeline version="1">
  <Setup>
    <RenderTarget id="TONED" depthBuf="false" numColBufs="1" format="SRGBA8" />
  </Setup>

  <CommandQueue>
    <Include source="stagelight/auto_exposure.xml" />

    <Stage id="Tonemap" bypass="SCENE:TONED">
      <SwitchTarget target="SCENE" />
      <ClampSamples />
      <SwitchTarget target="TONED" />
      <BindBuffer sampler="source" sourceRT="SCENE" bufIndex="0" />
      <DrawQuad shader="shaders/stagelight/tonemap.wesl" />
    </Stage>

    <Stage id="Fxaa" when="antialias=fxaa" bypass="TONED:">
      <SwitchTarget target="" />
      <BindBuffer sampler="source" sourceRT="TONED" bufIndex="0" />
      <DrawQuad shader="shaders/stagelight/fxaa.wesl" />
    </Stage>

    <Stage id="Taa" when="antialias=taa view=lit">
      <SwitchTarget target="" />
      <BindBuffer sampler="source" sourceRT="TONED" bufIndex="0" />
      <TemporalAntialiasing fallback="true" />
    </Stage>

    <!-- With no source bound, this takes no pass: tone mapping does its work. -->
    <Stage id="Gamma">
      <SwitchTarget target="" />
      <ApplyGamma />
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
