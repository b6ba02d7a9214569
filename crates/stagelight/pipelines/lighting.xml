<!-- What surfaces read of the view itself. Include it after the lights are prepared, and before surfaces are shaded. -->
<Pipeline version="1">
  <CommandQueue>
    <Stage id="Reflections">
      <Reflections scale="0.5" class="~Unreflected" fallback="true" />
    </Stage>

    <Stage id="AmbientOcclusion">
      <AmbientOcclusion scale="0.5" fallback="true" />
    </Stage>

    <Stage id="ScreenReflections">
      <ScreenReflections scale="0.5" fallback="true" />
    </Stage>

    <Stage id="FogVolume">
      <FogVolume fallback="true" />
    </Stage>
  </CommandQueue>
</Pipeline>
