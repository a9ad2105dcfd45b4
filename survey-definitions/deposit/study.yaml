# An example, not a validated instrument. It shows factors, a draw, a quoted answer, a follow-up and most item types.
# Between subjects, 2 x 2: who decided to keep part of a tenant's deposit, and whether reasons were given.
id: deposit
title: The deposit
description: >-
  Does a decision seem less fair when software made it, and do reasons make up for that? In a 2 × 2 vignette
  experiment, a letting agency kept part of a deposit. Respondents rated the decision's Fairness. Only then did they see a
  suggested amount of 50 or 450 euros, and name a fair amount to keep.

consent: |
  This study is about decisions between landlords and tenants. You will read one short story and give your opinion.
  It takes about four minutes, and you must be 18 or older.

  We store your answers, your age and the time you spend on each page. We do **not** store your name or your IP address.
  We may give your age and your ranking of what matters in such a decision, without any name or ID, to the provider of
  a language model, which then answers the study in your place.
  You can withdraw and erase your answers at any time.

  Questions: [name and email address of the researcher].

debriefing: |
  Thank you. The story was invented, and it came in four versions:

  - The decision was made either by an employee or by software.
  - The letter either gave reasons or gave none.

  The amount that we suggested before your own estimate was chosen by lot, to see whether it pulls estimates towards
  it. We will compare people's answers with those of language models.

markdown: true

demographics:
  - { id: age, type: number, text: How old are you?, integer: true, min: 1, max: 120 }

scales:
  agreement: { max: 7, ends: [Strongly disagree, Strongly agree] }

factors:
  - id: decider
    label: Decided by
    levels:
      - { id: employee, label: Employee, vars: { who: an employee of the agency } }
      - { id: software, label: Software, vars: { who: the agency's software } }
  - id: reasons
    label: Reasons
    levels:
      - id: explained
        label: Explained
        vars: { letter: The letter points to a stained carpet and shows the photographs on which the decision rests. }
      - id: unexplained
        label: Unexplained
        vars: { letter: The letter does not say what was found in the photographs. }

draws:
  - { id: anchor, label: Suggested amount, values: [50, 450] }
  - { id: own_amount, answer: fair_amount }

sections:
  - id: main
    pages:
      - id: story
        title: Moving out
        text: |
          After three years, Sam moves out of a rented flat. Sam paid a deposit of 900 euros to the letting agency.

          Photographs of the empty flat are assessed by **{who}**. Sam then gets a letter, which says that the agency
          will keep 300 euros. {letter}
        minSeconds: 5
        groups:
          - instruction: How far do you agree?
            shuffle: true
            items:
              - { id: fair_way, text: The decision was reached in a fair way. }
              - { id: respect, text: Sam was treated with respect. }
              - { id: arbitrary, text: The decision seems arbitrary., reverse: true }
              - { id: rent_again, text: I would be willing to rent from this agency. }

      - id: comparison
        groups:
          - items:
              - id: beside_anchor
                type: choice
                text: Three years leave marks on any flat. Would it be fair to keep more or less than **{anchor} euros**?
                options:
                  - { id: more, label: More }
                  - { id: same, label: About that much }
                  - { id: less, label: Less }

      - id: estimate
        groups:
          - items:
              - id: fair_amount
                type: number
                text: How many of the 900 euros would it be fair to keep?
                integer: true
                min: 0
                max: 900

      - id: response
        groups:
          - items:
              - id: object
                type: choice
                text: You said that {own_amount} euros would be fair. In Sam's place, would you object to the decision?
                options:
                  - { id: "yes", label: "Yes" }
                  - { id: "no", label: "No" }
                nonAnswers: [{ id: unsure, label: Don't know }]
              - id: chance
                type: slider
                text: How likely is it, in percent, that your objection would succeed?
                ends: [No chance, Certain]
                showIf: { item: object, oneOf: ["yes"] }

      - id: wishes
        groups:
          - items:
              - id: wanted
                type: multiple
                text: What would you want from an agency before it keeps part of a deposit?
                shuffle: true
                options:
                  - { id: visit, label: A visit to the flat together }
                  - { id: receipts, label: Receipts for the repairs }
                  - { id: second, label: A second opinion }
                  - { id: other, label: Something else, specify: true, fixed: true }
                  - { id: none, label: Nothing in particular, exclusive: true, fixed: true }
              - id: matters
                type: ranking
                text: What matters most in such a decision?
                shuffle: true
                options:
                  - { id: speed, label: It is made quickly }
                  - { id: equal, label: All tenants are treated alike }
                  - { id: voice, label: The tenant is heard }
                  - { id: clear, label: It is easy to understand }

      - id: recall
        groups:
          - items:
              - id: recalled
                type: choice
                text: In the story, who assessed the photographs?
                options:
                  - { id: employee, label: An employee }
                  - { id: software, label: Software }
                  - { id: landlord, label: The owner of the flat }
                check: { kind: manipulation, pass: [{ employee: employee, software: software }] }

scores:
  - { id: fairness, label: Fairness, items: [fair_way, respect, arbitrary, rent_again] }

fielding:
  eligibility: [{ item: age, min: 18 }]

models:
  twins:
    disclosure: >-
      We may give your age and your ranking of what matters in such a decision, without any name or ID, to the provider
      of a language model, which then answers the study in your place.
    answers: [matters]

analysis:
  primary: [fairness, fair_amount]
  effects: { draws: [anchor] }

# Invented effects, which only simulated respondents show.
simulation:
  effects:
    - { outcome: fairness, when: { decider: software }, shift: -0.5 }
    - { outcome: fairness, when: { reasons: explained }, shift: 0.6 }
    - { outcome: fair_amount, when: { anchor: 50 }, shift: -0.9 }
