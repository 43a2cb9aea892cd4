title: Saying what the results mean
ask: [slope_meaning, intercept_meaning, true_statements, causation, extrapolation, r_squared_meaning,
      p_meaning, slope_ci_meaning]

parts:
  slope_meaning:
    text: What does the slope of your least-squares line say?
    requires: abs(r) * sqrt(n) > 0.15
    options:
      - text: >-
          Predicted {{ y.name }} is higher, by the size of the slope, for each rise of one
          {{ x.one_unit }} in {{ x.name }}
        when: slope > 0
        feedback: That is what a positive slope says. For your data it is ${{ slope }}$.
      - text: >-
          Predicted {{ y.name }} is lower, by the size of the slope, for each rise of one
          {{ x.one_unit }} in {{ x.name }}
        when: slope <= 0
        feedback: That is what a negative slope says. For your data it is ${{ slope }}$.
      - text: >-
          Two {{ individuals.name }} that differ in {{ x.name }} by one {{ x.one_unit }} differ in
          {{ y.name }} by the size of the slope
        mistake: line_as_exact
        feedback: The slope is about predicted, or mean, values. Individuals scatter about the line.
      - text: >-
          The line accounts for a percentage of the variation in {{ y.name }} that equals the size of
          the slope
        feedback: The share accounted for is $R^2$. The slope is a rate of change, with units.
  intercept_meaning:
    text: What does the intercept ${{ intercept.symbol }}$ of your least-squares line say?
    options:
      - text: It is the predicted {{ y.name }} at $x = 0$, which lies within the range of the data
        when: min(x) <= 0 and max(x) >= 0
        feedback: &range >
          Your values of $x$ run from ${{ min(x) }}$ to ${{ max(x) }}$. Where 0 is outside them, the
          intercept fixes the line's height and may have no meaning of its own.
      - text: It is the predicted {{ y.name }} at $x = 0$, which lies outside the range of the data
        when: min(x) > 0 or max(x) < 0
        feedback: *range
      - text: It is the exact value of $y$ for every {{ individual.name }} with $x = 0$
        mistake: intercept_as_fact
        feedback: The intercept is a prediction of the mean. Individuals scatter about the line.
      - text: It is the change in predicted {{ y.name }} for each rise of one {{ x.one_unit }} in {{ x.name }}
        mistake: slope_intercept_exchanged
        feedback: That is the slope.
  true_statements:
    text: Which of these are true of your data?
    several: true
    requires: abs(r) * sqrt(n) > 0.15 and abs(r_squared - 0.5) > 0.03
    options:
      - text: The least-squares line rises from left to right
        when: slope > 0
        feedback: It rises when the slope is positive. For your data it is ${{ slope }}$.
      - text: The correlation is negative
        when: r <= 0
        feedback: It has the sign of the slope. For your data it is ${{ r }}$.
      - text: The line accounts for more than half of the variation in {{ y.name }}
        when: r_squared > 0.5
        feedback: The share is $R^2$, here ${{ r_squared }}$.
      - text: $R^2$ is enough to show that a straight line is the right form
        mistake: fit_proves_line
        feedback: No value of $R^2$ shows that. Curved data can have a high one.
      - text: The slope is enough to show how strong the association is
        mistake: steep_as_strong
        feedback: The slope depends on the units. Strength is measured by $r$.
  causation:
    text: >
      Suppose that a study done in this way found a clearly significant slope. Would that be good
      evidence that a change in {{ x.name }} causes a change in {{ y.name }}?
    options:
      - text: Not by itself, because {{ x.name }} was only observed, and other variables may lie behind both
        when: not experiment
        feedback: That is so unless the researchers assign the values of $x$ at random. The story says whether they did.
      - text: Yes, because the researchers assigned {{ x.name }} at random
        when: experiment
        mistake: association_as_cause
        feedback: Random assignment balances other variables. The story says whether it was used.
      - text: Yes, because a significant slope shows cause however the data were collected
        mistake: association_as_cause
        feedback: Significance speaks against chance alone. Only the design can rule out other variables.
      - text: Only if the correlation were also very close to $-1$ or $1$
        mistake: association_as_cause
        feedback: A strong association may not be causal, and a weak one may be. The design decides.

misconceptions:
  intercept_as_fact:
    title: took the intercept for an actual value of y
    lesson: The intercept is a predicted mean at $x = 0$, which may be impossible or far from the data.
  association_as_cause:
    title: took association for causation
    lesson: A slope shows association. It shows cause only when the design, such as random assignment, rules out other explanations.
