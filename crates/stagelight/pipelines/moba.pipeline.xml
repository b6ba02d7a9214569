<!-- A stylised game seen from above. Its units are inked, and its sun's shadows are soft and baked. -->
<Pipeline version="1">
  <Setup>
    <RenderTarget id="SCENE" stencilBuf="true" numColBufs="1" format="RGBA16F" maxSamples="4" />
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

    <Include source="stagelight/lighting.xml" />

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

    <Include source="stagelight/post.xml" />
  </CommandQueue>
</Pipeline>
