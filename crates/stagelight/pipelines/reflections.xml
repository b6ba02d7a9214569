<!-- Planar reflections. Include it after the lights are prepared, and before mirrors are shaded. -->
<Pipeline version="1">
  <CommandQueue>
    <Stage id="Reflections">
      <Reflections scale="0.5" class="~Unreflected" fallback="true" />
    </Stage>
  </CommandQueue>
</Pipeline>
