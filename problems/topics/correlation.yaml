title: Correlation and explained variation
ask: [sx, sy, slope, r, r_squared, unexplained, r_properties, r_compared, slope_new_y_units,
      slope_new_x_units, r_new_units, r_squared_meaning]

parts:
  sx:
    text: Find $s_x$, the sample standard deviation of {{ x.name }}.
  r:
    text: Find the correlation $r$ between {{ x.name }} and {{ y.name }}.
  standardised_slope:
    text: >
      By how many standard deviations does predicted {{ y.name }} change when {{ x.name }} increases
      by one standard deviation? Give a decrease as a negative number.
    name: standardised slope
    symbol: r
    formula: [slope * sx / sy, r]
    wrong:
      - formula: slope * sy / sx
        mistake: deviations_inverted
        feedback: The ratio is upside down. Multiply the slope by $s_x$ and divide by $s_y$.
  r_squared:
    text: Find $R^2$, the proportion of the variation in {{ y.name }} that the line accounts for.
  unexplained:
    text: What proportion of the variation in {{ y.name }} does the line leave unexplained?
    name: proportion left unexplained
    symbol: \text{unexplained}
    formula: [1 - r_squared, sse / sst]
    proportion: true
    wrong:
      - formula: r_squared
        mistake: explained_for_unexplained
      - formula: 1 - abs(r)
        mistake: r_for_r_squared
        feedback: You took the size of the correlation from 1. Square it first.
  r_properties:
    text: Which of these are true of a correlation $r$?
    several: true
    options:
      - text: It has the same sign as the least-squares slope
        when: true
        feedback: Both have $S_{xy}$ on top and something positive below.
      - text: It is $-1$ or $1$ only when every point lies on the line
        when: true
        feedback: Those are its limits, reached when every residual is 0.
      - text: It equals the slope when $s_x = s_y$
        when: true
        feedback: $r = {{ slope.symbol }}\,s_x / s_y$, which is why it is called the standardised slope.
      - text: It is 0 only when the variables are unrelated
        mistake: zero_r_as_unrelated
        feedback: $r$ measures straight-line association. A strong U-shaped pattern can have $r = 0$.
      - text: It is always nearer to $-1$ or $1$ when the line is steeper
        mistake: steep_as_strong
        feedback: A change of units makes a line as steep as you like, and leaves $r$ alone.
  other_r:
    given: true
    name: correlation in the other study
    symbol: r_{\text{other}}
    formula: >
      (1 if r < 0 else -1)
      * round(abs(r) + 0.14 if abs(r) < 0.3 or (abs(r) < 0.83 and chance < 0.6)
              else abs(r) * (0.3 + 0.3 * chance), 2)
  r_compared:
    text: >
      A study of two other variables reports a correlation of ${{ other_r }}$. Which data show the
      stronger linear association?
    options:
      - text: Your data
        when: abs(r) > abs(other_r)
        mistake: sign_as_strength
        feedback: Strength is the distance from 0. Compare $\left|{{ r }}\right|$ with $\left|{{ other_r }}\right|$.
      - text: The other study's data
        when: abs(r) <= abs(other_r)
        mistake: sign_as_strength
        feedback: Strength is the distance from 0. Compare $\left|{{ other_r }}\right|$ with $\left|{{ r }}\right|$.
      - text: It cannot be told without knowing the units
        feedback: A correlation has no units, so any two can be compared.
  units_factor:
    given: true
    name: conversion factor
    symbol: k
    formula: 4 if chance < 0.25 else 5 if chance < 0.5 else 12 if chance < 0.75 else 20
  slope_new_y_units:
    text: >
      Suppose that {{ y.name }} were recorded in smaller units, so that every $y$ is multiplied by
      {{ units_factor }}. Find the slope of the new least-squares line.
    name: slope with y in the new units
    symbol: \text{new slope}
    formula: slope * units_factor
    wrong:
      - {formula: slope, mistake: slope_without_units}
      - {formula: slope / units_factor, mistake: conversion_inverted}
  slope_new_x_units:
    text: >
      Suppose that {{ x.name }} were recorded in smaller units, so that every $x$ is multiplied by
      {{ units_factor }}, with $y$ in its original units. Find the slope of the new least-squares line.
    name: slope with x in the new units
    symbol: \text{new slope}
    formula: slope / units_factor
    wrong:
      - {formula: slope, mistake: slope_without_units}
      - {formula: slope * units_factor, mistake: conversion_inverted}
  r_new_units:
    text: If every $y$ were multiplied by {{ units_factor }}, what would happen to the correlation?
    options:
      - text: It would stay the same
        when: true
        feedback: The slope and $s_y$ are both multiplied by {{ units_factor }}, which cancels in $r$.
      - text: It would be multiplied by {{ units_factor }}
        mistake: steep_as_strong
        feedback: The slope would be. The correlation has no units, and stays the same.
      - text: It would be divided by {{ units_factor }}
        feedback: The correlation has no units, and stays the same.
  r_squared_meaning:
    text: What does $R^2$ measure for these data?
    options:
      - text: The share of the variation in {{ y.name }} that the line accounts for
        when: true
        feedback: $R^2 = SSM / SST$. It is 0 when the line accounts for none of it, and 1 for a perfect fit.
      - text: The share of the {{ individuals.name }} whose {{ y.name }} the line predicts correctly
        mistake: r_squared_as_hits
        feedback: $R^2$ can be high with no point on the line. It is a share of the variation in $y$.
      - text: The probability that a straight line is the right model for the population
        mistake: fit_proves_line
        feedback: Curved data can have a high $R^2$. Look at the residuals to judge the form.
      - text: The change in predicted {{ y.name }} for each rise of one {{ x.one_unit }} in {{ x.name }}
        feedback: That is the slope.

misconceptions:
  explained_for_unexplained:
    title: gave the explained share for the unexplained one
    lesson: $R^2$ is the share that the line accounts for. The rest is $1 - R^2 = SSE / SST$.
  zero_r_as_unrelated:
    title: took a zero correlation to mean no relationship
    lesson: The correlation measures straight-line association only. A strong curve can have $r = 0$.
  steep_as_strong:
    title: took a steeper line for a stronger association
    lesson: The slope changes with the units. The correlation, which measures strength, does not.
  sign_as_strength:
    title: misjudged which correlation is stronger
    lesson: The sign of $r$ gives the direction, and its distance from 0 gives the strength.
  slope_without_units:
    title: left the slope unchanged by a change of units
    lesson: The slope is in units of $y$ per unit of $x$, so it changes with either. It is $r$ that does not.
  conversion_inverted:
    title: converted the slope's units the wrong way
    lesson: The slope is rise over run. Multiplying $y$ multiplies it, and multiplying $x$ divides it.
  r_squared_as_hits:
    title: read R² as the share of correct predictions
    lesson: $R^2$ is the share of the variation in $y$ that the line accounts for, not a share of the points.
  fit_proves_line:
    title: took a high R² as proof that a line is right
    lesson: Curved data can have a high $R^2$. Only the plots show whether a line is the right form.
