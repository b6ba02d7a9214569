<?xml-model href="../../../stagelight-cli/schema/effect.xsd"?>
<Effect version="1" prewarm="5">
  <Emitter name="smoke" rate="14" life="3 4.5">
    <Birth shape="disc" radius="0.2" offset="0 0.8 0" speed="0.5 0.8" spread="12" />
    <Forces acceleration="0.22 0.08 0" turbulence="0.15" frequency="0.3" />
    <Quad size="0.7 1" angle="0 360" spin="-25 25" />
    <Look sprite="smoke" blend="alpha" color="#58545880" color2="#78707080" softness="0.4" />
    <Key at="0" size="0.6" color="3 1.2 0.4" alpha="0" />
    <Key at="0.25" color="1 1 1" alpha="0.7" />
    <Key at="1" size="2.4" alpha="0" />
  </Emitter>

  <Emitter name="flames" rate="70" life="0.7 1.15">
    <Birth shape="disc" radius="0.42" offset="0 0.12 0" speed="0.4 1" />
    <Forces acceleration="0 5 0" pull="0.7" turbulence="0.09" frequency="1.3" />
    <Quad facing="stretched" length="0.25" size="0.3 0.55" />
    <Look sprite="smoke" color="#ffffff80" intensity="1.3" softness="0.1" />
    <Key at="0" size="0.7" color="1 0.7 0.1" alpha="0" />
    <Key at="0.15" size="1" color="1 0.52 0.03" alpha="1" />
    <Key at="0.55" color="1 0.2 0.01" />
    <Key at="1" size="0.2" color="0.4 0.02 0" alpha="0" />
  </Emitter>

  <Emitter name="embers" rate="22" life="1.2 2.6">
    <Burst time="0.4" count="14" every="1.3" />
    <Birth shape="sphere" radius="0.3" offset="0 0.4 0" speed="1.2 3" spread="35" />
    <Forces acceleration="0.4 0.6 0" drag="1" turbulence="0.18" frequency="0.8" />
    <Quad facing="trail" length="0.12" segments="4" size="0.02 0.04" />
    <Look color="#ff9030" intensity="6" />
    <Key at="0.6" alpha="1" />
    <Key at="1" alpha="0" />
  </Emitter>

  <Emitter name="heat" rate="4" life="1.5">
    <Birth offset="0 0.9 0" speed="1" />
    <Quad size="1.6" />
    <Look blend="heat" distortion="0.04" />
    <Key at="0" alpha="0" />
    <Key at="0.3" alpha="1" />
    <Key at="1" alpha="0" />
  </Emitter>
</Effect>
