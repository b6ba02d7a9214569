<!-- Surfaces go to a G-buffer, and each pixel is shaded once, whatever lies behind it. -->
<Pipeline version="1">
  <Setup>
    <RenderTarget id="GBUFFER" depthBuf="true" format="SRGBA8 RGBA16F RG8 RGBA16F" />
    <RenderTarget id="SCENE" depthFrom="GBUFFER" format="RGBA16F" />
  </Setup>

  <CommandQueue>
    <Include source="stagelight/prepare.xml" />

    <Stage id="SunShadows">
      <SunShadows />
    </Stage>

    <Stage id="Clear">
      <SwitchTarget target="GBUFFER" />
      <ClearTarget depthBuf="true" colBuf0="true" colBuf1="true" colBuf2="true" colBuf3="true" />
    </Stage>

    <Stage id="Occlusion">
      <SwitchTarget target="GBUFFER" />
      <CullHidden class="~Translucent" />
    </Stage>

    <Stage id="Opaque">
      <SwitchTarget target="GBUFFER" />
      <DrawGeometry context="GBUFFER" class="~Translucent" />
    </Stage>

    <Stage id="Lights">
      <SwitchTarget target="GBUFFER" />
      <PrepareLights context="GBUFFER" class="~Translucent" />
    </Stage>

    <Include source="stagelight/lighting.xml" />

    <Stage id="Shading">
      <SwitchTarget target="SCENE" />
      <BindBuffer sampler="gbuffer_color" sourceRT="GBUFFER" bufIndex="0" />
      <BindBuffer sampler="gbuffer_normals" sourceRT="GBUFFER" bufIndex="1" />
      <BindBuffer sampler="gbuffer_finish" sourceRT="GBUFFER" bufIndex="2" />
      <BindBuffer sampler="gbuffer_emissive" sourceRT="GBUFFER" bufIndex="3" />
      <BindBuffer sampler="gbuffer_depth" sourceRT="GBUFFER" bufIndex="depth" />
      <DrawQuad material="stagelight/deferred.material.xml" context="SHADE" />
    </Stage>

    <!-- What a G-buffer cannot describe: unlit surfaces, those that take no shadows, and those with lighting of their own. -->
    <Stage id="ForwardOnly">
      <SwitchTarget target="SCENE" />
      <DrawGeometry context="FORWARD_ONLY" class="~Translucent" />
    </Stage>

    <Include source="stagelight/forward.pipeline.xml" from="Sky" until="Fxaa" />

    <!-- A G-buffer has one sample a pixel, so antialias=msaa gets this too. -->
    <Stage id="Fxaa" when="antialias=fxaa|msaa" bypass="TONED:">
      <SwitchTarget target="" />
      <BindBuffer sampler="source" sourceRT="TONED" bufIndex="0" />
      <DrawQuad shader="shaders/stagelight/fxaa.wesl" />
    </Stage>

    <Include source="stagelight/forward.pipeline.xml" after="Fxaa" />
  </CommandQueue>
</Pipeline>
