<!-- The hero's silhouette shows through whatever hides it. -->
<Pipeline version="1">
  <CommandQueue>
    <Stage id="World">
      <SunShadows />
      <PrepareLights occlusion="false" />
      <ClearTarget depthBuf="true" colBuf0="true" />
      <DrawGeometry context="FORWARD" class="~Hero" />
      <DrawSky />
    </Stage>
    <!-- Before the hero is in the depth buffer, or it would count as hiding itself. -->
    <Stage id="XRay">
      <DrawGeometry context="XRAY" class="Hero" order="FRONT_TO_BACK" />
    </Stage>
    <Stage id="Hero">
      <DrawGeometry context="FORWARD" class="Hero" />
    </Stage>
    <Stage id="Transparent">
      <DrawGeometry context="TRANSLUCENT" class="Translucent" order="BACK_TO_FRONT" />
    </Stage>
  </CommandQueue>
</Pipeline>
