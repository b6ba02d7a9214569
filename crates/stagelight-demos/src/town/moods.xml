<!-- The stock moods, in air that is full of sand. -->
<Moods version="1">
  <Mood name="day" from="day">
    <Light sun="1.3 1.08 0.8" ambient="3.3 2.1 1.5" />
    <Sky overcast="0.6" />
  </Mood>

  <Mood name="evil" from="evil">
    <Light sun="0.8 0.22 0.13" ambient="0.8 1.3 1.1" />
    <Sky overcast="1" />
  </Mood>

  <Mood name="storm" from="storm">
    <Light ambient="2.2 1.7 1.3" />
  </Mood>
</Moods>
