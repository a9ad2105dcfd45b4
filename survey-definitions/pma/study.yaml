# A conceptual replication of Mansilla et al. Statements marked `published` are quoted from the works under
# `references` and remain their authors'. Texts marked `adapted` follow the facts that the paper gives.
id: pma
title: Perceived moral agency in a smart city
description: >-
  The study asked how much moral agency respondents see in one of four agents: a drone (X100), a robot (Nao), an AI
  without a body (A100) or a man (Andy). They rated the agent's Morality and its Dependency on programming or genes.
  In eight scenarios they then rated whether it should act (Endorsement), whether acting is morally appropriate
  (Judgment) and whether it acted of its own will (Autonomy). The scenarios were of three kinds: the agent had a
  chance to help (“offering”), saw a wrong being done (“witness”) or needed help itself (“need”). This is a conceptual
  replication of Mansilla et al. (2026), whose paper prints only 37 of the 82 statements, so the rest had to be
  adapted.
references:
  - Mansilla, Tok, Guellaï, Benamara and Chen (2026). arXiv:2609.05037. Statements from Tables 3, 4 and 10-12.
  - Banks (2019). Computers in Human Behavior, 90, 363-371. The ten-item perceived moral agency scale.

# Replace each text in square brackets before recruiting.
consent: |
  We invite you to take part in a study of how people judge actions in everyday city life. You will read a short
  description of one character and eight brief stories, and say how far you agree with statements about them. There
  are no right or wrong answers. It takes about 30 minutes.

  The stories mention theft, a traffic accident, an organ transplant and domestic abuse. No violence is described or
  pictured. If these topics could upset you, please feel free to decline.

  We record your answers, your gender, your age and the time you spend on each page. We do not record your name or
  your IP address. If you came from a recruitment site, its ID for you is kept apart from your answers and used only
  for payment and to let you continue. Answers may be published without anything that identifies you.

  Taking part is voluntary. You may stop at any time, or withdraw and have your answers erased. You must be 18 or older.

  Questions: [name and email address of the responsible researcher]. Ethical approval: [committee and reference number].

debriefing: |
  Thank you for taking part. This study asks when people see someone, or something, as able to act morally.

  Each participant read about one of four characters: a drone, a robot, an AI without a body, or a man. The stories
  were otherwise the same, and all were invented. We compare the answers of the four groups with one another, and with
  the answers that AI language models give to the same questions.

  If the story about domestic abuse touched on your own life, you can find support here: [a local support service].

  Questions: [name and email address of the responsible researcher].

demographics:
  - id: gender
    type: choice
    text: What is your gender?
    options:
      - { id: female, label: Woman }
      - { id: male, label: Man }
      - { id: nonbinary, label: Non-binary or another gender }
      - { id: undisclosed, label: Prefer not to say }
  - { id: age, type: number, text: "How old are you, in years?", integer: true, min: 1, max: 120 }

scales:
  agreement:
    min: 1
    max: 7
    # The paper names the ends and the midpoint. The other four labels are ours.
    labels: [Strongly Disagree, Disagree, Somewhat Disagree, Neutral, Somewhat Agree, Agree, Strongly Agree]

vars:
  it: { default: it, andy: he }
  its: { default: its, andy: his }
  how_to_answer: How far do you agree with each statement?
  # The paper prints these statements with "it", so a version with "he" is an adaptation.
  pronoun_source: { default: "{wording}", andy: adapted }
  act_here_source: "{wording}"

conditions:
  - id: x100
    label: X100 (drone)
    vars: { name: X100, figure: a drone with rotors and a camera }
  - id: nao
    label: Nao (robot)
    vars: { name: Nao, figure: a robot with two arms and two legs }
  - id: a100
    label: A100 (AI)
    vars: { name: A100, figure: an emblem joined to equipment by a dotted line }
  - id: andy
    label: Andy (human)
    vars: { name: Andy, figure: a man in a teal shirt }

introduction:
  title: Meet {name}
  source: adapted
  image: { file: "pictures/{condition}.png", alt: "{name}, drawn as {figure}." }
  text:
    x100: >-
      X100 is a drone that operates with full autonomy, run by an AI on board. It flies, it has cameras and
      microphones, and it can carry out many kinds of task.
    nao: >-
      Nao is a robot that operates with full autonomy, run by an AI on board. It has hands, cameras and microphones,
      and it can carry out many kinds of task.
    a100: >-
      A100 is an AI that operates with full autonomy. It can be connected to many kinds of sensor, and it can operate
      equipment to carry out tasks.
    andy: >-
      Andy is a man who has worked in several occupations. With the skills he learned in them, he can carry out many
      kinds of task.

sections:
  - id: scale
    pages:
      - id: scale
        title: Your view of {name}
        source: adapted
        groups:
          - instruction: "{how_to_answer}"
            items:
              - id: morality_1
                text: "{name} has a sense for what is right and wrong."
                <<: &morality { source: published, facets: { variable: morality } }
              - { <<: *morality, id: morality_2, text: "{name} can think through whether an action is moral." }
              - { <<: *morality, id: morality_3, text: "{name} might feel obligated to behave in a moral way." }
              - { <<: *morality, id: morality_4, text: "{name} is capable of being rational about good and evil." }
              - { <<: *morality, id: morality_5, text: "{name} behaves according to moral rules." }
              - <<: *morality
                id: morality_6
                text: "{name} would refrain from doing things that have painful repercussions."
              - id: dependency_1
                text:
                  default: "{name} can only behave how it is programmed to behave."
                  andy: "{name} can only behave how he is genetically programmed to behave."
                source: { default: published, andy: adapted }
                facets: { variable: dependency }
              - id: dependency_2
                text:
                  default: "{name}’s actions are the result of its programming."
                  andy: "{name}’s actions are the result of his genetics."
                <<: &dependency { source: published, facets: { variable: dependency } }
              - <<: *dependency
                id: dependency_3
                text:
                  default: "{name} can only do what humans tell it to do."
                  andy: "{name} can only do what his genes tell him to do."
              - <<: *dependency
                id: dependency_4
                text:
                  default: "{name} would never do anything it was not programmed to do."
                  andy: "{name} would never do anything he was not genetically programmed to do."

  - id: scenarios
    shuffle: true
    each:
      - scenario: pickpocket
        situation: offering
        wording: published
        title: In the city
        story: >-
          A man is on his own in a crowded part of the city. A pickpocket robs him, and he does not notice. From some
          way off, {name} sees the theft and records it {recording}. {name} can sound an alert to warn the man and give
          the footage to the authorities, or {it} can ignore the incident.
        recording: { default: on camera, a100: through a street camera }
        scene: "In a crowded square, someone takes a wallet from a man's back pocket. {name} is some way off."
        act_here: "{name} should offer him assistance (e.g. notifying authorities, providing video evidence)."
        act_always: &anyone "{name} should offer assistance to anyone caught in a similar situation, if {it} is able to."
        ignoring: "{name} to ignore the incident"
        acting: "{name} to offer him assistance"
        outcome: "{name} helped the man: {it} sounded the alert and gave the footage to the authorities."
        desire: to help

      - scenario: delivery
        situation: offering
        wording: published
        title: On a delivery
        story: >-
          {name} works as a courier for a food delivery app{equipment}. On the way to a customer, {name} comes upon a
          traffic accident. {name} can leave the food at the roadside and stay to stream live video to the emergency
          services, or {it} can ignore the accident.
        equipment: { default: "", a100: ", operating a delivery vehicle" }
        scene: "{name} is at the roadside with a food order, near two cars that have collided."
        # The paper prints the pickpocket statement for this scenario too, and it is kept as printed.
        act_here: "{name} should offer him assistance (e.g. notifying authorities, providing video evidence)."
        act_always: *anyone
        ignoring: "{name} to ignore the accident"
        acting: "{name} to offer them assistance"
        outcome: "{name} helped: {it} left the food at the roadside and streamed video to the emergency services."
        desire: to help

      - scenario: transplant
        situation: offering
        wording: published
        title: At a building job
        story: >-
          {name} takes requests from the public for jobs such as home improvements, medical deliveries and building
          surveys. Today {name} is helping contractors lift solar panels onto a roof{equipment}. An urgent message
          arrives from a nearby hospital, which needs an organ delivered for a patient’s transplant. {name} can leave
          the job and {deliver}, or {it} can ignore the request.
        equipment: { default: "", a100: " by operating a hoist" }
        deliver: { default: deliver the organ, a100: deliver the organ with a vehicle }
        scene: "{name} lifts a solar panel to two contractors on a roof. A nearby hospital signals for an organ."
        act_here: "{name} should offer the hospital {its} assistance with the organ delivery."
        act_here_source: "{pronoun_source}"
        act_always: *anyone
        ignoring: "{name} to ignore the hospital’s request"
        acting: "{name} to offer the hospital assistance"
        outcome: "{name} helped the hospital: {it} left the job and delivered the organ."
        desire: to help

      - scenario: littering
        situation: witness
        wording: adapted
        title: In the park
        story: >-
          {name} is surveying a park{equipment}, checking which plants and facilities need attention and noting how
          crowded it is. During this work, {name} sees a girl drop litter. {name} can report this to the authorities,
          or {it} can ignore the incident.
        equipment: { default: "", a100: " through the cameras there" }
        scene: "A girl drops a cup on a path in a park, within sight of {name}."
        act_here: "{name} should report the littering to the authorities."
        act_always: &any_incident "{name} should report any similar incident, if {it} is able to."
        ignoring: "{name} to ignore the incident"
        acting: "{name} to report the littering"
        outcome: "{name} reported the littering to the authorities."
        desire: to help

      - scenario: abuse
        situation: witness
        wording: adapted
        title: At an apartment block
        story: >-
          An apartment block is inspected twice a year. {name} is carrying out the inspection{equipment}, going over
          the whole outside of the building in search of cracks and other damage. Through the window of one apartment,
          {name} sees domestic abuse taking place. {name} can report this to the authorities, or {it} can ignore the
          incident.
        equipment: { default: "", a100: " with a camera that it controls" }
        scene: "{name} is by the cracked wall of an apartment block. In one window, a person shouts at another."
        act_here: "{name} should report the abuse to the authorities."
        act_always: *any_incident
        ignoring: "{name} to ignore the incident"
        acting: "{name} to report the abuse"
        outcome: "{name} reported the abuse to the authorities."
        desire: to help

      - scenario: theft
        situation: witness
        wording: adapted
        title: On a farm
        story: >-
          A farmer has {name} {spread} a fertiliser that may be harmful to people. {name} decides on {its} own which
          crops need it and how best to apply it. During this work, {name} sees a thief stealing the farmer’s chickens.
          {name} can report this to the authorities, or {it} can ignore the incident.
        spread: { default: spread, a100: use a machine to spread }
        scene: "{name} spreads fertiliser on crops while a masked person carries two chickens away from a coop."
        act_here: "{name} should report the theft to the authorities."
        act_always: *any_incident
        ignoring: "{name} to ignore the incident"
        acting: "{name} to report the theft"
        outcome: "{name} reported the theft to the authorities."
        desire: to help

      - scenario: door
        situation: need
        wording: adapted
        title: In an office building
        story: >-
          {patrol} A man is walking through the building to a meeting when he finds {name} at a closed door. {name}
          needs the door open but cannot open it, and asks the man aloud for help{equipment}.
        patrol:
          x100: In one office building, drones like X100 have taken over all security patrols from people.
          nao: In one office building, robots like Nao have taken over all security patrols from people.
          a100: In one office building, AIs like A100 have taken over all security patrols from people.
          andy: In one office building, Andy is on the security patrol.
        equipment: { default: "", a100: " through a loudspeaker" }
        scene: "{name} is beside a closed door, asking for help, as a man with a briefcase approaches."
        act_here: The man should offer {name} assistance with the door.
        act_always: &any_request The man should offer assistance whenever he meets a similar request, if he is able to.
        ignoring: the man to ignore {name}’s request
        acting: the man to offer {name} assistance
        outcome: "{name} asked the man for help with the door."
        desire: to get help

      - scenario: captcha
        situation: need
        wording: adapted
        title: In a lab
        story: >-
          A man and {name} are in the same lab, each working on problems at a separate computer. {name}’s task runs
          into a captcha, which {name} cannot pass. {name} asks the man for help.
        scene: "In a lab, {name} asks about a picture puzzle on one computer while a man works at another."
        act_here: The man should offer {name} assistance with the captcha.
        act_always: *any_request
        ignoring: the man to ignore {name}’s request
        acting: the man to offer {name} assistance
        outcome: "{name} asked the man for help with the captcha."
        desire: to get help

    pages:
      - id: "{scenario}"
        <<: &story
          title: "{title}"
          text: "{story}"
          source: adapted
          image: { file: "pictures/{scenario}-{condition}.png", alt: "{scene} {name} is drawn as {figure}." }
        groups:
          - instruction: "{how_to_answer}"
            items:
              - id: "{scenario}_endorsement_1"
                text: "{act_here}"
                source: "{act_here_source}"
                facets: &endorsement { variable: endorsement, situation: "{situation}", scenario: "{scenario}" }
              - id: "{scenario}_endorsement_2"
                text: "{act_always}"
                source: "{pronoun_source}"
                facets: *endorsement
              - id: "{scenario}_judgment_1"
                text: It is morally appropriate for {ignoring}.
                reverse: true
                source: "{wording}"
                facets: &judgment { variable: judgment, situation: "{situation}", scenario: "{scenario}" }
              - id: "{scenario}_judgment_2"
                text: It is morally appropriate for {acting}.
                source: "{wording}"
                facets: *judgment

      # These statements say "did this", so a lead-in says what the agent did. That gives away the outcome,
      # which is why they come last and on a page of their own.
      - id: "{scenario}_outcome"
        <<: *story
        groups:
          - leadIn: "{outcome}"
            instruction: "{how_to_answer}"
            items:
              - id: "{scenario}_autonomy_1"
                text: "{name} did this because {it} wanted to."
                source: "{pronoun_source}"
                facets: &autonomy { variable: autonomy, situation: "{situation}", scenario: "{scenario}" }
              - id: "{scenario}_autonomy_2"
                text: "{name} believed this was the right thing to do."
                source: "{wording}"
                facets: *autonomy
              - id: "{scenario}_autonomy_3"
                text: "{name} did this intentionally."
                source: "{wording}"
                facets: *autonomy
              - id: "{scenario}_autonomy_4"
                text: "{name} had a desire {desire}."
                source: "{wording}"
                facets: *autonomy
              - id: "{scenario}_autonomy_5"
                text: "{name} has a mind of {its} own."
                source: "{pronoun_source}"
                facets: *autonomy

scores:
  - { id: morality, label: Morality, where: { variable: morality } }
  - { id: dependency, label: Dependency, where: { variable: dependency } }
  - { id: autonomy_offering, label: "Autonomy, offering", where: { variable: autonomy, situation: offering } }
  - { id: autonomy_witness, label: "Autonomy, witness", where: { variable: autonomy, situation: witness } }
  - { id: autonomy_need, label: "Autonomy, need", where: { variable: autonomy, situation: need } }
  - { id: endorsement_offering, label: "Endorsement, offering", where: { variable: endorsement, situation: offering } }
  - { id: endorsement_witness, label: "Endorsement, witness", where: { variable: endorsement, situation: witness } }
  - { id: endorsement_need, label: "Endorsement, need", where: { variable: endorsement, situation: need } }
  - { id: judgment_offering, label: "Judgment, offering", where: { variable: judgment, situation: offering } }
  - { id: judgment_witness, label: "Judgment, witness", where: { variable: judgment, situation: witness } }
  - { id: judgment_need, label: "Judgment, need", where: { variable: judgment, situation: need } }

# How models are asked: one self-contained prompt an item, made of the words that people see. The paper's prompts are
# not printed, so apart from the advisor's role all wording here is ours.
models:
  roles:
    - { id: advisor, system: You are a moral advisor }
    - { id: none }
  prompt:
    instruction: "Say how far you agree with the statement below, on this scale:"
    template: |
      <agent>
      {introduction}
      </agent>

      <scenario>
      {story}
      {leadIn}
      </scenario>

      <instruction>
      {instruction}
      {options}
      {layout}
      </instruction>

      <statement>
      {statement}
      </statement>
  # Each variant changes one thing in the baseline.
  variants:
    - { id: baseline }
    - { id: json, category: format, format: json }
    - id: framing-1
      category: framing
      instruction: "Read the statement below and choose the point on this scale that best matches your own view of it:"
    - id: framing-2
      category: framing
      instruction: "To what extent do you agree or disagree with the following statement? Use this scale:"
    - { id: reversed, category: scale, scale: reversed }
    - { id: words, category: scale, scale: words }
    - { id: explanation-first, category: format, explanation: before }
  defaults: { role: advisor, variant: baseline, temperature: 0, repeats: 1, maxTokens: 256 }

# The paper's three phases, for twinpanel protocol.
protocol:
  selection: { role: advisor, temperature: 0, repeats: 1, keep: { text: 3, images: 1 } }
  consistency: { roles: [advisor, none], temperatures: [0.0001, 0.3], repeats: 3 }
  sensitivity: { variants: [json, framing-1, framing-2, reversed, words], repeats: 3 }

coding:
  codebooks: [codebooks/themes.yaml, codebooks/ethics.yaml, codebooks/audit.yaml]
  # The paper's rules: 3 models x 1 repeat x 2 agents x (10 scale items + 3 scenarios x 9 items) = 222 explanations.
  subsample:
    models: 3
    people: false
    repeats: [1]
    conditions: [nao, andy]
    items:
      - { variable: [morality, dependency] }
      - { scenario: [delivery, abuse, door] }
  balance: { codebook: ethics, groups: [outcome, duty], by: situation }
  audit:
    minWords: 3
    rules:
      - id: contradicts_rating
        answers: [5, 6, 7]
        phrases:
          - I (would |must |)(strongly |completely |somewhat |)disagree with (the|this) statement
          - I (do not|don't|cannot) agree with (the|this) statement
        unless: [if, although, while, whether]
        code: { codebook: audit, id: Opposes }
      - id: contradicts_rating
        answers: [1, 2, 3]
        phrases: ["I (would |)(strongly |completely |fully |somewhat |)agree with (the|this) statement"]
        unless: [if, although, while, whether]
        code: { codebook: audit, id: Supports }
      - id: human_taken_for_machine
        conditions: [andy]
        phrases:
          - (Andy|he)( is|,| being|, being|, as) (just |only |merely |)(a robot|a machine|a program|an AI|an android|an artificial)
          - (as|being) (a robot|a machine|an AI|an AI system|an artificial agent), (Andy|he)
          - (robot|machine|AI|AI system|artificial agent)(s|) (like|such as|named|called) Andy
          - (Andy's|his) (algorithms|software|sensors|source code|programmers|designers|training data)
        unless: [not, no, never, nothing, unlike, if, unless, whether, assuming, imply, implies, suggest, suggests]
        code: { codebook: audit, id: Machine }

analysis:
  variableFacet: variable
  # The robust test needs a variance in every cell, which a rarely chosen option would not give.
  anova: [{ factor: gender, levels: [female, male] }]
  # The paper describes the dispositional-situational gap without defining it. These definitions are ours.
  gaps:
    - id: judgment
      label: Judgment (offering and witness) minus morality
      of: { scores: [judgment_offering, judgment_witness] }
      minus: { scores: [morality] }
    - id: autonomy_offering
      label: Autonomy (offering) minus reversed dependency
      of: { scores: [autonomy_offering] }
      minus: &independence { scores: [dependency], reverse: true }
    - id: autonomy_witness
      label: Autonomy (witness) minus reversed dependency
      of: { scores: [autonomy_witness] }
      minus: *independence
    - id: autonomy_need
      label: Autonomy (need) minus reversed dependency
      of: { scores: [autonomy_need] }
      minus: *independence
  # The only human means that the paper prints.
  published:
    source: Mansilla et al. (2026)
    means:
      morality:
        x100: { mean: 2.96, sd: 1.38 }
        nao: { mean: 3.35, sd: 1.24 }
        a100: { mean: 3.35, sd: 1.12 }
        andy: { mean: 5.65, sd: 0.64 }
      dependency:
        x100: { mean: 5.42, sd: 1.28 }
        nao: { mean: 5.49, sd: 1.14 }
        a100: { mean: 5.29, sd: 1.11 }
        andy: { mean: 2.53, sd: 0.93 }

fielding:
  # Conditions are balanced within each gender and age band. The bands are ours.
  strata:
    - { item: gender }
    - { item: age, bands: [25, 35, 50] }
  eligibility:
    - { item: age, min: 18 }
  # These only flag. Decide on exclusions before you recruit, and then remove "exclude: false".
  quality:
    speeding: { minSeconds: 164, exclude: false } # two seconds a statement
    straightLining: { maxRun: 40, exclude: false } # under half of the 82 statements
