<!-- The forward frame, with bloom. -->
<Pipeline version="1">
  <CommandQueue>
    <Include source="stagelight/forward.pipeline.xml" until="Tonemap" />
    <Include source="stagelight/bloom.xml" />
    <Include source="stagelight/forward.pipeline.xml" from="Tonemap" />
  </CommandQueue>
</Pipeline>
