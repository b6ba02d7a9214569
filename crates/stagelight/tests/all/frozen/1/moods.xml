<Moods version="1">
  <Mood name="frozen" from="day">
    <Light sun="0.5 0.25 0.125" ambient="0.75" />
    <Sky zenith="#0000ff" horizon="0.5" glow="0" disc="4" />
    <Clouds cover="0.5" light="1" shade="0.25" />
    <Fog color="#ffffff" density="0.0625" height="8" start="2" />
    <Grade saturation="0.5" tint="1" lift="0" vignette="0.25" />
    <Wind velocity="12 0 3" gusts="0.5" />
    <Dust amount="1" color="0.5" />
    <Rain amount="0.25" wetness="0.75" />
    <Lightning strikes="6" color="2" />
  </Mood>
</Moods>
