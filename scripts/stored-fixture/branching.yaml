id: made-up-branching
title: A made-up experiment with branches
description: Every participant and reply in this study was made up by scripts/make-stored-fixture.mjs.
consent: This study is made up. Your age is sent to a made-up model.
debriefing: Thank you. Nothing here was real.
markdown: true

factors:
  - { id: guide, levels: [{ id: robot }, { id: human }] }
draws:
  - { id: price, values: [5, 20] }
  - { id: offer, answer: tip }
scales:
  agreement: { max: 5, ends: [Not at all, Fully] }
demographics:
  - { id: age, type: number, text: Your age?, integer: true, min: 1, max: 120 }

sections:
  - id: tour
    pages:
      - id: tour
        text: A **{guide}** leads a tour for {price} coins.
        groups:
          - shuffle: true
            items:
              - { id: rely, text: I would rely on it., nonAnswers: [{ id: unsure, label: Don't know }] }
              - { id: tip, type: slider, text: How much would you tip?, max: 10, step: 0.25 }
          - items:
              - id: uses
                type: multiple
                text: What is worth {offer} coins?
                shuffle: true
                showIf: { item: rely, min: 2 }
                options: [{ id: map, label: A map }, { id: other, label: Something else, specify: true }]
              - id: order
                type: ranking
                text: Which comes first?
                options: [{ id: art, label: Art }, { id: cafe, label: The café }]

models:
  twins: { disclosure: Your age is sent to a made-up model. }
