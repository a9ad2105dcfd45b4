id: blank
title: A new study
consent: |
  [Say what the study is about, how long it takes, and what is recorded.]

  Taking part is voluntary, and you may withdraw and have your answers erased. Questions: [name and email address of the
  responsible researcher].
debriefing: Thank you for taking part.

scales:
  agreement:
    min: 1
    max: 5
    labels: [Strongly disagree, Disagree, Neither agree nor disagree, Agree, Strongly agree]

sections:
  - id: main
    pages:
      - id: page_1
