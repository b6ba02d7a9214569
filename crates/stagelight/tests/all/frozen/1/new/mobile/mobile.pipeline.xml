<?xml-model href="schema/pipeline.xsd"?>
<!-- High-end looks at a phone's cost. It needs no more than WebGL2, and an effect that a scene does not use is free. -->
<Pipeline version="1">
  <Setup>
    <RenderTarget id="SCENE" depthBuf="true" numColBufs="1" format="RGBA16F" maxSamples="4" />
    <RenderTarget id="TONED" depthBuf="false" numColBufs="1" format="SRGBA8" />
  </Setup>

  <CommandQueue>
    <Stage id="StaticShadows">
      <StaticShadows />
    </Stage>

    <Stage id="CharacterShadows">
      <CharacterShadows size="512" count="4" />
    </Stage>

    <!-- Cascades, for a scene that has no static map. -->
    <Stage id="SunShadows">
      <SunShadows />
    </Stage>

    <Stage id="Lights">
      <SwitchTarget target="SCENE" />
      <PrepareLights occlusion="false" />
    </Stage>

    <Stage id="LiteShading">
      <SetFlag name="LITE_SHADING" />
    </Stage>

    <Stage id="Reflections">
      <Reflections scale="0.5" class="~Unreflected" />
    </Stage>

    <Stage id="Clear">
      <SwitchTarget target="SCENE" />
      <ClearTarget depthBuf="true" colBuf0="true" col_A="1" />
    </Stage>

    <Stage id="Opaque">
      <SwitchTarget target="SCENE" />
      <DrawGeometry context="FORWARD" class="~Translucent" order="FRONT_TO_BACK" />
    </Stage>

    <Stage id="Sky">
      <SwitchTarget target="SCENE" />
      <DrawSky />
    </Stage>

    <Stage id="Transparent">
      <SwitchTarget target="SCENE" />
      <DrawGeometry context="TRANSLUCENT" class="Translucent" order="BACK_TO_FRONT" />
    </Stage>

    <Stage id="DepthOfField">
      <SwitchTarget target="SCENE" />
      <DepthOfField scale="0.5" />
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
      <SetFlag name="FXAA_SHORT" />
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
