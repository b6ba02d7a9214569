<Pipeline version="1">
  <Setup>
    <RenderTarget id="SCENE" format="RGBA16F" stencilBuf="true" maxSamples="4" />
    <RenderTarget id="HALF" format="RGBA16F R8" scale="0.5" />
    <RenderTarget id="FIXED" format="RGBA8" width="16" height="8" depthBuf="false" numColBufs="1" />
  </Setup>
  <CommandQueue>
    <Include source="stagelight/forward.pipeline.xml" until="Tonemap" />
    <Stage id="Unused" enabled="false">
      <SwitchTarget target="FIXED" />
      <ClearTarget colBuf0="true" col_R="1" col_G="0.5" col_B="0.25" col_A="1" />
      <SwitchTarget target="HALF" />
      <DrawGeometry context="FORWARD" class="~Translucent" order="FRONT_TO_BACK" />
      <UnbindBuffers />
    </Stage>
    <Stage id="Swap" when="view=lit|albedo tonemap!=aces" bypass="SCENE:">
      <SwitchTarget target="" />
      <BindBuffer sampler="source" sourceRT="SCENE" bufIndex="0" />
      <SetUniform shader="swap.wgsl" uniform="gain" a="0.5" />
      <SetFlag name="SWAPS" />
      <DrawQuad shader="swap.wgsl" context="SWAP" />
    </Stage>
  </CommandQueue>
</Pipeline>
