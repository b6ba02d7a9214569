<?xml-model href="../schema/pipeline.xsd"?>
<!-- Every light in one pass over the geometry. The default for glTF. -->
<Pipeline version="1">
  <Setup>
    <RenderTarget id="SCENE" depthBuf="true" numColBufs="1" format="RGBA16F" maxSamples="4" />
    <RenderTarget id="TONED" depthBuf="false" numColBufs="1" format="SRGBA8" />
  </Setup>

  <CommandQueue>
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

    <Stage id="Opaque">
      <SwitchTarget target="SCENE" />
      <DrawGeometry context="FORWARD" class="~Translucent" />
    </Stage>

    <Stage id="Sky">
      <SwitchTarget target="SCENE" />
      <DrawSky />
    </Stage>

    <Stage id="Transparent">
      <SwitchTarget target="SCENE" />
      <DrawGeometry context="TRANSLUCENT" class="Translucent" order="BACK_TO_FRONT" />
    </Stage>

    <Stage id="Particles">
      <SwitchTarget target="SCENE" />
      <DrawParticles />
    </Stage>

    <Stage id="LightVolumes" when="view=lights">
      <SwitchTarget target="SCENE" />
      <DrawLightVolumes />
    </Stage>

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
