<?xml-model href="schema/pipeline.xsd"?>
<!-- A stylised game seen from above. Each effect is a feature's command, and works in any other pipeline too. -->
<Pipeline version="1">
  <Setup>
    <RenderTarget id="SCENE" stencilBuf="true" numColBufs="1" format="RGBA16F" maxSamples="4" />
    <RenderTarget id="TONED" depthBuf="false" numColBufs="1" format="SRGBA8" />
    <RenderTarget id="SMOOTH" depthBuf="false" numColBufs="1" format="SRGBA8" />
  </Setup>

  <CommandQueue>
    <Stage id="FogOfWar">
      <UpdateFogOfWar />
    </Stage>

    <Stage id="Shadows">
      <DrawGroundShadows />
    </Stage>

    <Stage id="Clear">
      <SwitchTarget target="SCENE" />
      <ClearTarget depthBuf="true" colBuf0="true" col_A="1" />
    </Stage>

    <Stage id="StaticGeometry">
      <SwitchTarget target="SCENE" />
      <DrawStaticGeometry class="~Translucent" />
    </Stage>

    <Stage id="Sky">
      <SwitchTarget target="SCENE" />
      <DrawSky />
    </Stage>

    <Stage id="SkinnedMeshes">
      <SwitchTarget target="SCENE" />
      <DrawUnits class="~Translucent" />
    </Stage>

    <Stage id="Inking">
      <SwitchTarget target="SCENE" />
      <DrawInk />
    </Stage>

    <Stage id="Grass">
      <SwitchTarget target="SCENE" />
      <DrawGrass />
    </Stage>

    <Stage id="Water">
      <SwitchTarget target="SCENE" />
      <DrawWater />
    </Stage>

    <Stage id="Decals">
      <SwitchTarget target="SCENE" />
      <DrawDecals />
    </Stage>

    <Stage id="Transparent">
      <SwitchTarget target="SCENE" />
      <DrawGeometry context="TRANSLUCENT" class="Translucent" order="BACK_TO_FRONT" />
    </Stage>

    <Stage id="SpecialOutlines">
      <SwitchTarget target="SCENE" />
      <DrawOutlines />
      <PickObjects />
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

    <Stage id="Fxaa" when="antialias=fxaa" bypass="TONED:SMOOTH">
      <SwitchTarget target="SMOOTH" />
      <BindBuffer sampler="source" sourceRT="TONED" bufIndex="0" />
      <DrawQuad shader="shaders/stagelight/fxaa.wesl" />
    </Stage>

    <Stage id="Gamma" bypass="SMOOTH:">
      <SwitchTarget target="" />
      <BindBuffer sampler="source" sourceRT="SMOOTH" bufIndex="0" />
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
