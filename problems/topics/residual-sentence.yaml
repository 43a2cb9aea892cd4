title: A residual, in a sentence with gaps
show: residual_sentence

exhibits:
  residual_sentence:
    title: Say what the residual of observation {{ observation }} means
    text: >-
      For this {{ individual.name }}, the actual {{ y.name }} is [?residual_amount] {{ y.unit }}
      [?residual_way] the [?residual_from].

parts:
  residual_amount:
    text: How large is the difference for observation {{ observation }}? Give a positive number.
    points: 0.5
    name: size of the residual
    symbol: \text{difference}
    formula: abs(residual)
  residual_way:
    text: On which side does the actual value lie?
    points: 0.25
    requires: abs(residual) > 0.15 * s
    options:
      - text: above
        when: residual > 0
        feedback: That is what a positive residual says. Here it is ${{ residual }}$.
      - text: below
        when: residual <= 0
        feedback: That is what a negative residual says. Here it is ${{ residual }}$.
  residual_from:
    text: What does a residual compare the actual value with?
    points: 0.25
    options:
      - text: value that the line predicts
        when: true
        feedback: A residual is $y - \hat{y}$.
      - text: mean of the whole sample
        feedback: That difference is a deviation from the mean, which takes no account of $x$.
      - text: intercept of the line
        feedback: The intercept is the line's height at $x = 0$ only.
