<!-- Adds a glow round whatever is brighter than white in the target SCENE. Include it before tone mapping. -->
<Pipeline version="1">
  <Setup>
    <RenderTarget id="BLOOM_2" format="RGBA16F" scale="0.5" />
    <RenderTarget id="BLOOM_4" format="RGBA16F" scale="0.25" />
    <RenderTarget id="BLOOM_8" format="RGBA16F" scale="0.125" />
    <RenderTarget id="BLOOM_16" format="RGBA16F" scale="0.0625" />
    <RenderTarget id="BLOOM_32" format="RGBA16F" scale="0.03125" />
    <RenderTarget id="BLOOM_64" format="RGBA16F" scale="0.015625" />
  </Setup>

  <CommandQueue>
    <Stage id="Bloom" when="view!=albedo|normals">
      <SwitchTarget target="BLOOM_2" />
      <BindBuffer sampler="source" sourceRT="SCENE" bufIndex="0" />
      <DrawQuad shader="shaders/stagelight/bloom.wesl" context="BRIGHT" />

      <SwitchTarget target="BLOOM_4" />
      <BindBuffer sampler="source" sourceRT="BLOOM_2" bufIndex="0" />
      <DrawQuad shader="shaders/stagelight/bloom.wesl" context="SHRINK" />
      <SwitchTarget target="BLOOM_8" />
      <BindBuffer sampler="source" sourceRT="BLOOM_4" bufIndex="0" />
      <DrawQuad shader="shaders/stagelight/bloom.wesl" context="SHRINK" />
      <SwitchTarget target="BLOOM_16" />
      <BindBuffer sampler="source" sourceRT="BLOOM_8" bufIndex="0" />
      <DrawQuad shader="shaders/stagelight/bloom.wesl" context="SHRINK" />
      <SwitchTarget target="BLOOM_32" />
      <BindBuffer sampler="source" sourceRT="BLOOM_16" bufIndex="0" />
      <DrawQuad shader="shaders/stagelight/bloom.wesl" context="SHRINK" />
      <SwitchTarget target="BLOOM_64" />
      <BindBuffer sampler="source" sourceRT="BLOOM_32" bufIndex="0" />
      <DrawQuad shader="shaders/stagelight/bloom.wesl" context="SHRINK" />

      <SwitchTarget target="BLOOM_32" />
      <BindBuffer sampler="source" sourceRT="BLOOM_64" bufIndex="0" />
      <DrawQuad shader="shaders/stagelight/bloom.wesl" context="SPREAD" />
      <SwitchTarget target="BLOOM_16" />
      <BindBuffer sampler="source" sourceRT="BLOOM_32" bufIndex="0" />
      <DrawQuad shader="shaders/stagelight/bloom.wesl" context="SPREAD" />
      <SwitchTarget target="BLOOM_8" />
      <BindBuffer sampler="source" sourceRT="BLOOM_16" bufIndex="0" />
      <DrawQuad shader="shaders/stagelight/bloom.wesl" context="SPREAD" />
      <SwitchTarget target="BLOOM_4" />
      <BindBuffer sampler="source" sourceRT="BLOOM_8" bufIndex="0" />
      <DrawQuad shader="shaders/stagelight/bloom.wesl" context="SPREAD" />
      <SwitchTarget target="BLOOM_2" />
      <BindBuffer sampler="source" sourceRT="BLOOM_4" bufIndex="0" />
      <DrawQuad shader="shaders/stagelight/bloom.wesl" context="SPREAD" />

      <SwitchTarget target="SCENE" />
      <BindBuffer sampler="source" sourceRT="BLOOM_2" bufIndex="0" />
      <DrawQuad shader="shaders/stagelight/bloom.wesl" context="ADD" />
    </Stage>
  </CommandQueue>
</Pipeline>
