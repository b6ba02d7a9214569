<Effect version="1" prewarm="0.5">
  <Emitter name="sparks" rate="20" perMetre="2" delay="0.1" duration="3" life="0.4 0.9" follow="true">
    <Burst count="60" time="0.2" every="1.5" />
    <Birth shape="sphere" radius="0.3" offset="0 1 0" direction="1 0 0" spread="70" speed="3 7" outward="1" inherit="0.5" />
    <Forces acceleration="0 -9.8 0" drag="2" pull="0.1" swirl="45" turbulence="0.2" frequency="1" />
    <Quad facing="trail" length="0.25" segments="6" size="0.05 0.1" aspect="2" angle="0 90" spin="10" />
    <Look sprite="star" color="#ff0000" color2="0 0 1 0.5" intensity="5" blend="alpha" softness="0.1" fog="false" />
    <Flipbook columns="4" rows="2" frames="7" fps="12" randomStart="true" />
    <Key at="0" size="1" color="1 1 1" alpha="1" />
    <Key at="1" size="2" alpha="0" />
  </Emitter>
</Effect>
