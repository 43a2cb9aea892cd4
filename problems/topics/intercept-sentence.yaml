title: The intercept, in a sentence with gaps
show: intercept_sentence

exhibits:
  intercept_sentence:
    title: Say what the intercept means
    text: >-
      When {{ x.name }} is [?intercept_where], the [?intercept_whose] {{ y.name }} is
      [?intercept_amount] {{ y.unit }}.

parts:
  intercept_where:
    text: At which {{ x.name }} does the line's height equal the intercept?
    points: 0.25
    requires: min(x) != 0 and x_mean != 0
    options:
      - text: zero
        when: true
        feedback: The term with the slope drops out there.
      - text: at its mean
        feedback: There the line gives the mean of $y$.
      - text: at its lowest in the data
        feedback: The intercept does not depend on where the data begin.
  intercept_whose:
    text: Which {{ y.name }} does the intercept describe?
    points: 0.25
    options:
      - text: predicted
        when: true
        feedback: The intercept belongs to the line, and the line gives predictions.
      - text: actual
        mistake: intercept_as_fact
        feedback: The intercept is a prediction of the mean. Individuals scatter about the line.
      - text: lowest possible
        feedback: The line sets no limit. Individuals lie below it as well as above.
  intercept_amount:
    text: What is that {{ y.name }}?
    points: 0.5
    name: height of the line there
    symbol: \hat{y}
    formula: intercept
    wrong:
      - {formula: slope, mistake: slope_intercept_exchanged}
