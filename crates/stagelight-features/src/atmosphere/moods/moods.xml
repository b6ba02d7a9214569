<!-- The stock moods, for a sun of about 5 lux. -->
<Moods version="1">
  <Mood name="day">
    <Sky zenith="0.055 0.15 0.36" horizon="0.80 0.56 0.38" glow="1.0 0.48 0.13" disc="14 9 4" />
    <Clouds cover="0.47" light="1.25 0.78 0.46" shade="0.30 0.24 0.34" />
    <Fog color="0.62 0.44 0.36" density="0.0019" height="90" start="14" />
    <Grade saturation="1.04" lift="0.012 0.012 0.018" vignette="0.3" />
    <Wind velocity="2.2 0 1.2" gusts="0.4" />
    <Dust amount="0.5" color="0.9 0.58 0.32" />
  </Mood>

  <Mood name="evil" from="day">
    <Light sun="0.62 0.2 0.16" ambient="0.24 0.62 0.72" />
    <Sky zenith="0.012 0.005 0.03" horizon="0.26 0.025 0.06" glow="0.5 0.05 0.015" disc="9 1.2 0.4" />
    <Clouds cover="0.62" light="0.62 0.08 0.07" shade="0.03 0.01 0.045" />
    <Fog color="0.06 0.03 0.075" density="0.011" height="22" start="6" />
    <Grade saturation="0.95" lift="0.008 0.008 0.016" vignette="0.55" />
    <Wind velocity="-1.2 0.4 2.5" gusts="0.8" />
    <Dust amount="0.7" color="0.05 0.3 0.2" />
    <Lightning strikes="5" color="0.3 0.9 0.5" />
  </Mood>

  <Mood name="storm" from="day">
    <Light sun="0.11 0.17 0.3" ambient="0.66 0.8 0.85" />
    <Sky zenith="0.03 0.045 0.07" horizon="0.17 0.21 0.26" glow="0.12 0.11 0.09" disc="0" />
    <Clouds cover="0.92" light="0.19 0.22 0.28" shade="0.025 0.035 0.055" />
    <Fog color="0.12 0.155 0.2" density="0.01" height="45" start="3" />
    <Grade tint="0.95 1.02 1.1" saturation="0.8" lift="0.012 0.014 0.018" vignette="0.45" />
    <Wind velocity="7 0 3" gusts="0.6" />
    <Dust amount="0" color="0.15 0.18 0.22" />
    <Rain amount="1" wetness="1" />
    <Lightning strikes="14" color="0.7 0.8 1.1" />
  </Mood>
</Moods>
