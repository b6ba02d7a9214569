<!-- Under exposure=auto, scales the target SCENE so that it follows the light as an eye does. Include it before bloom. -->
<Pipeline version="1">
  <Setup>
    <RenderTarget id="EXPOSURE_CELLS" format="RG16F" width="16" height="16" />
    <RenderTarget id="EXPOSURE" format="RGBA16F" width="1" height="1" />
  </Setup>

  <CommandQueue>
    <Stage id="AutoExposure" when="exposure=auto view!=albedo|normals">
      <SwitchTarget target="EXPOSURE_CELLS" />
      <BindBuffer sampler="source" sourceRT="SCENE" bufIndex="0" />
      <DrawQuad shader="shaders/stagelight/auto_exposure.wesl" context="METER" />

      <!-- It reads its own target, and so last frame's exposure. -->
      <SwitchTarget target="EXPOSURE" />
      <BindBuffer sampler="source" sourceRT="EXPOSURE_CELLS" bufIndex="0" />
      <BindBuffer sampler="adapted" sourceRT="EXPOSURE" bufIndex="0" />
      <DrawQuad shader="shaders/stagelight/auto_exposure.wesl" context="ADAPT" />

      <SwitchTarget target="SCENE" />
      <BindBuffer sampler="source" sourceRT="SCENE" bufIndex="0" />
      <BindBuffer sampler="adapted" sourceRT="EXPOSURE" bufIndex="0" />
      <DrawQuad shader="shaders/stagelight/auto_exposure.wesl" context="EXPOSE" />
    </Stage>
  </CommandQueue>
</Pipeline>
