<!-- The middle of every stock frame: all that is drawn to the target SCENE after its opaque objects. -->
<Pipeline version="1">
  <CommandQueue>
    <Stage id="Sky">
      <SwitchTarget target="SCENE" />
      <DrawSky />
    </Stage>

    <Stage id="Grass">
      <SwitchTarget target="SCENE" />
      <DrawGrass fallback="true" />
    </Stage>

    <Stage id="Water">
      <SwitchTarget target="SCENE" />
      <DrawWater fallback="true" />
    </Stage>

    <Stage id="Decals">
      <SwitchTarget target="SCENE" />
      <DrawDecals fallback="true" />
    </Stage>

    <Stage id="Transparent">
      <SwitchTarget target="SCENE" />
      <PeelLayers class="Translucent" fallback="true" />
      <DrawGeometry context="TRANSLUCENT" class="Translucent" order="BACK_TO_FRONT" />
    </Stage>

    <Stage id="Faded">
      <SwitchTarget target="SCENE" />
      <DrawFaded fallback="true" />
    </Stage>

    <Stage id="Billboards">
      <SwitchTarget target="SCENE" />
      <DrawBillboards fallback="true" />
    </Stage>

    <Stage id="DepthOfField">
      <SwitchTarget target="SCENE" />
      <DepthOfField scale="0.5" fallback="true" />
    </Stage>

    <Stage id="SpecialOutlines">
      <SwitchTarget target="SCENE" />
      <DrawOutlines fallback="true" />
      <PickObjects fallback="true" />
    </Stage>

    <Stage id="Particles">
      <SwitchTarget target="SCENE" />
      <DrawParticles />
    </Stage>

    <Stage id="LightVolumes" when="view=lights">
      <SwitchTarget target="SCENE" />
      <DrawLightVolumes />
    </Stage>
  </CommandQueue>
</Pipeline>
