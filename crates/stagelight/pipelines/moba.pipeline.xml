<!-- A stylised game seen from above. Its units are inked, and its sun's shadows are soft and baked. -->
<Pipeline version="1">
  <Setup>
    <RenderTarget id="SCENE" stencilBuf="true" numColBufs="1" format="RGBA16F" maxSamples="4" />
    <RenderTarget id="TONED" depthBuf="false" numColBufs="1" format="SRGBA8" />
    <RenderTarget id="SMOOTH" depthBuf="false" numColBufs="1" format="SRGBA8" />
  </Setup>

  <CommandQueue>
    <Include source="stagelight/prepare.xml" />

    <Stage id="Shadows">
      <DrawGroundShadows />
    </Stage>

    <Stage id="Lights">
      <SwitchTarget target="SCENE" />
      <PrepareLights occlusion="false" fallback="true" />
    </Stage>

    <Include source="stagelight/reflections.xml" />

    <Stage id="Clear">
      <SwitchTarget target="SCENE" />
      <ClearTarget depthBuf="true" colBuf0="true" col_A="1" />
    </Stage>

    <Stage id="StaticGeometry">
      <SwitchTarget target="SCENE" />
      <DrawStaticGeometry class="~Translucent" />
    </Stage>

    <Include source="stagelight/effects.xml" until="Grass" />

    <Stage id="SkinnedMeshes">
      <SwitchTarget target="SCENE" />
      <DrawUnits class="~Translucent" />
    </Stage>

    <Stage id="Inking">
      <SwitchTarget target="SCENE" />
      <DrawInk />
    </Stage>

    <Include source="stagelight/effects.xml" from="Grass" />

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
