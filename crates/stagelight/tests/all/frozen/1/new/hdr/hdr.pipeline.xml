<?xml-model href="schema/pipeline.xsd"?>
<!-- The forward frame, with bloom and, under exposure=auto, an exposure that follows the picture. -->
<Pipeline version="1">
  <CommandQueue>
    <Include source="stagelight/forward.pipeline.xml" until="Tonemap" />
    <Include source="stagelight/auto_exposure.xml" />
    <Include source="stagelight/bloom.xml" />
    <Include source="stagelight/forward.pipeline.xml" from="Tonemap" />
  </CommandQueue>
</Pipeline>
