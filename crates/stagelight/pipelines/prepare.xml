<!-- The start of every stock frame: the maps that surfaces read, apart from the sun's own shadows. Each command here
     costs nothing until a scene uses its effect, and gives way to the same command in a pipeline that includes it. -->
<Pipeline version="1">
  <CommandQueue>
    <Stage id="FogOfWar">
      <UpdateFogOfWar fallback="true" />
    </Stage>

    <Stage id="Shelter">
      <Shelter fallback="true" />
    </Stage>

    <Stage id="StaticShadows">
      <StaticShadows fallback="true" />
    </Stage>

    <Stage id="CharacterShadows">
      <CharacterShadows size="512" count="4" fallback="true" />
    </Stage>
  </CommandQueue>
</Pipeline>
