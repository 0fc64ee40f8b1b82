squads:
  watch: {facts: {alarm: false}}
types:
  sentry:
    squad: watch
    sight: {range: 8, ignore: glass}
    hearing: {range: 20}
    facts: {ammo: 1, friend: none, post: [0, 0], mood: {one_of: [calm, wild]}}
    brain: sentry.yaml
  walker: {can: keys, brain: {do: patrol}}
