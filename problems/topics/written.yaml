title: Written answers, which a person marks
ask: [describe_scatterplot, interpret_slope, interpret_intercept, interpret_r_squared, state_conclusion]

parts:
  describe_scatterplot:
    name: description of the scatterplot
    text: Describe the association between {{ x.name }} and {{ y.name }} that the scatterplot shows.
    answer:
      - {text: 'Higher {{ x.name }} tends to go with higher {{ y.name }}.', when: r >= 0.2}
      - {text: 'Higher {{ x.name }} tends to go with lower {{ y.name }}.', when: r <= -0.2}
      - {text: 'There is no clear direction in how {{ y.name }} changes with {{ x.name }}.', when: abs(r) < 0.2}
      - {text: 'The linear association is strong, with $r = {{ r }}$.', when: abs(r) >= 0.75}
      - {text: 'The linear association is moderate, with $r = {{ r }}$.', when: abs(r) >= 0.45 and abs(r) < 0.75}
      - {text: 'The linear association is weak, with $r = {{ r }}$.', when: abs(r) < 0.45}
      - {text: 'The points show no clear bend, and none stands apart.', when: 'residual_pattern(x, y) == 1'}
      - {text: The points follow a curve., when: 'residual_pattern(x, y) == 2'}
      - {text: The points spread out more at one end., when: 'residual_pattern(x, y) == 3'}
      - {text: One point stands apart from the rest., when: 'residual_pattern(x, y) == 4'}
    rubric:
      - {text: 'Gives the direction, in terms of the two variables'}
      - {text: Gives a fair judgement of the strength}
      - {text: 'Comments on the form, or on unusual points'}
  interpret_slope:
    name: meaning of the slope
    text: Say in a sentence what the slope of your least-squares line means here.
    answer:
      - text: >-
          For each rise of one {{ x.one_unit }} in {{ x.name }}, predicted {{ y.name }} is
          ${{ abs(slope) }}$ {{ y.unit }} higher.
        when: slope > 0
      - text: >-
          For each rise of one {{ x.one_unit }} in {{ x.name }}, predicted {{ y.name }} is
          ${{ abs(slope) }}$ {{ y.unit }} lower.
        when: slope <= 0
    rubric:
      - {text: Gives the size and direction of the change for one unit of $x$, quotes: slope}
      - {text: 'Names both variables, with their units'}
      - {text: 'Speaks of predicted or mean {{ y.name }}, not of what must happen'}
  interpret_intercept:
    name: meaning of the intercept
    text: Say what the intercept of your least-squares line means here, and whether it can be trusted.
    answer: >-
      When {{ x.name }} is 0, predicted {{ y.name }} is ${{ intercept }}$ {{ y.unit }}. That can be
      trusted only if 0 is a possible value and the data come near it.
    rubric:
      - {text: 'Gives it as the predicted {{ y.name }} when {{ x.name }} is 0', quotes: intercept}
      - {text: Says whether 0 lies within the data or makes sense here}
  interpret_r:
    name: meaning of the correlation
    text: Say what the correlation tells you about {{ x.name }} and {{ y.name }}.
    answer:
      - With $r = {{ r }}$, the linear association between {{ x.name }} and {{ y.name }} is
      - {text: strong, when: abs(r) >= 0.75}
      - {text: moderate, when: abs(r) >= 0.45 and abs(r) < 0.75}
      - {text: weak, when: abs(r) < 0.45}
      - {text: and positive., when: r > 0}
      - {text: and negative., when: r <= 0}
    rubric:
      - {text: Gives the direction and a fair judgement of the strength}
      - {text: 'Says that this is about a linear association, between these two variables'}
  interpret_r_squared:
    name: meaning of R²
    text: Say in a sentence what $R^2$ means here.
    answer: >-
      About {{ round(100 * r_squared, 1) }}% of the variation in {{ y.name }} among these
      {{ individuals.name }} is accounted for by its straight-line relation with {{ x.name }}.
    rubric:
      - {text: Gives the value as a share of variation, quotes: r_squared}
      - {text: 'Says that it is the variation in {{ y.name }} that the line on {{ x.name }} accounts for'}
  interpret_s:
    name: meaning of s
    text: Say in a sentence what ${{ s.symbol }}$, the standard deviation about the line, means here.
    answer: >-
      The actual {{ y.name }} typically lies about ${{ s }}$ {{ y.unit }} from what the line
      predicts from {{ x.name }}.
    rubric:
      - {text: Gives the value as a typical distance from the line, quotes: s}
      - {text: 'Says that the distance is in {{ y.name }}, with its unit'}
  interpret_residual:
    name: meaning of a residual
    text: Say what the residual in row {{ observation }} tells you about that {{ individual.name }}.
    answer:
      - The actual {{ y.name }} there is ${{ abs(residual) }}$ {{ y.unit }}
      - {text: above, when: residual > 0}
      - {text: below, when: residual <= 0}
      - the ${{ fitted }}$ that the line predicts when {{ x.name }} is ${{ x_observed }}$.
    rubric:
      - {text: 'Gives how far the actual {{ y.name }} is from the predicted', quotes: residual}
      - {text: Says rightly which of the two is higher}
  interpret_slope_ci:
    name: meaning of the interval for the slope
    text: Say in a sentence what the {{ 100 * confidence }}% confidence interval for the slope means here.
    answer: >-
      We can be {{ 100 * confidence }}% confident that, in the population, mean {{ y.name }} changes
      by between ${{ slope_ci_low }}$ and ${{ slope_ci_high }}$ {{ y.unit }} for each rise of one
      {{ x.one_unit }} in {{ x.name }}.
    rubric:
      - {text: Gives the level and both ends, quotes: slope_ci_low}
      - {text: 'Is about the population’s slope, not the sample’s or one {{ individual.name }}'}
      - {text: Names both variables}
  interpret_prediction_interval:
    name: meaning of the prediction interval
    text: >-
      Say in a sentence what the {{ 100 * confidence }}% prediction interval at $x = {{ predict_at }}$
      means here.
    answer: >-
      We can be {{ 100 * confidence }}% confident that, for one further {{ individual.name }} whose
      {{ x.name }} is ${{ predict_at }}$, {{ y.name }} will be between ${{ pi_low }}$ and
      ${{ pi_high }}$ {{ y.unit }}.
    rubric:
      - {text: Gives the level and both ends, quotes: pi_low}
      - {text: 'Is about one {{ individual.name }} at that $x$, not the mean'}
  interpret_p_value:
    name: meaning of the p-value
    text: Say in a sentence what the p-value of the test of the slope means here.
    answer: >-
      If the population slope of {{ y.name }} on {{ x.name }} were ${{ null_slope }}$, the chance of
      a $t$ at least as extreme as ${{ t }}$ would be ${{ p_value }}$.
    rubric:
      - {text: Gives it as the chance of a result at least as extreme as this one}
      - {text: 'Says that this supposes the null hypothesis, in terms of these variables'}
  state_conclusion:
    name: conclusion of the test
    text: >-
      Test at the {{ 100 * significance }}% level whether the population slope {{ alternative.name }}
      ${{ null_slope }}$. State your conclusion in words, with its reason.
    requires: abs(p_value / significance - 1) > 0.15
    answer:
      - text: >-
          The p-value, ${{ p_value }}$, is below ${{ significance }}$, so there is enough evidence that
          {{ claim.name }}.
        when: p_value <= significance
      - text: >-
          The p-value, ${{ p_value }}$, is above ${{ significance }}$, so there is not enough evidence
          that {{ claim.name }}.
        when: p_value > significance
    rubric:
      - {text: 'Decides rightly, by the p-value or the critical value'}
      - {text: 'Concludes in terms of the variables, and claims no proof'}
  check_conditions:
    name: conditions for inference
    text: >-
      Use the plots of the residuals to say whether the conditions for inference on the slope look
      reasonable. Say what you looked for.
    show: [residuals_by_x, normal_probability]
    answer:
      - {text: 'The residuals form an even band, so a straight line and a constant spread are reasonable.', when: 'residual_pattern(x, y) == 1'}
      - {text: 'The residuals follow a curve, so a straight line is the wrong form.', when: 'residual_pattern(x, y) == 2'}
      - {text: 'The residuals fan out, so the spread is not constant.', when: 'residual_pattern(x, y) == 3'}
      - {text: 'One residual stands far from the rest, and should be looked into.', when: 'residual_pattern(x, y) == 4'}
      - {text: 'A curve in the residuals would speak against a straight line, and a fan against a constant spread. These leave room for either judgement.', when: 'residual_pattern(x, y) == 0'}
      - {text: 'The normal plot is nearly straight, so normal errors are plausible.', when: 'normal_pattern(x, y) == 1'}
      - {text: 'The normal plot is far from straight, so normal errors are doubtful.', when: 'normal_pattern(x, y) == 2'}
      - {text: 'Normal errors give a nearly straight normal plot, and this one is a borderline case.', when: 'normal_pattern(x, y) == 0'}
      - Independence depends on how the data were collected, which these plots cannot show.
    rubric:
      - {text: Judges the straight line from a feature of the residual plot}
      - {text: Judges the constant spread from the residual plot}
      - {text: Judges normality from the normal plot}
  explain_causation:
    name: cause and effect
    text: >-
      Suppose that the slope is clearly significant. Would that show that a change in {{ x.name }}
      causes a change in {{ y.name }}? Explain.
    answer:
      - text: >-
          No. The values of {{ x.name }} were observed, not assigned at random, so another variable
          that is tied to both could account for the association.
        when: not experiment
      - text: >-
          Yes, that would be good evidence. The values of {{ x.name }} were assigned at random, so other
          variables differ between the {{ individuals.name }} only by chance.
        when: experiment
    rubric:
      - {text: 'Answers rightly, with a reason that is about how the study was done'}
      - {text: Explains what that means for other variables}
  explain_extrapolation:
    name: extrapolation
    text: >-
      Would you trust your line to predict {{ y.name }} when {{ x.name }} is
      ${{ figures(2 * max(x) - min(x), 2) }}$ {{ x.unit }}? Explain.
    answer: >-
      No. The data run only from ${{ min(x) }}$ to ${{ max(x) }}$ {{ x.unit }}, and nothing shows that the
      same line holds so far beyond them.
    rubric:
      - {text: 'Says that this {{ x.name }} lies outside the data'}
      - {text: 'Says that the pattern may not hold there, so the prediction is unreliable'}
