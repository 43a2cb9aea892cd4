title: The slope, in a sentence with gaps
show: slope_sentence

exhibits:
  slope_sentence:
    title: Say what the slope means
    text: >-
      For each rise of one {{ x.one_unit }} in {{ x.name }}, the [?slope_whose] {{ y.name }}
      [?slope_way] by [?slope_amount] {{ y.unit }}.

parts:
  slope_whose:
    text: Which {{ y.name }} does the slope describe?
    points: 0.25
    options:
      - text: predicted
        when: true
        feedback: The slope belongs to the line, and the line gives predictions.
      - text: actual
        mistake: line_as_exact
        feedback: The slope is about predicted values. Individuals scatter about the line.
      - text: total
        feedback: The line predicts $y$ for one {{ individual.name }}. Nothing is added up.
  slope_way:
    text: Which way does it change?
    points: 0.25
    requires: abs(r) * sqrt(n) > 0.15
    options:
      - text: rises
        when: slope > 0
        feedback: That is what a positive slope says. For your data it is ${{ slope }}$.
      - text: falls
        when: slope <= 0
        feedback: That is what a negative slope says. For your data it is ${{ slope }}$.
      - text: is multiplied
        feedback: A straight line adds the same amount at each step.
  slope_amount:
    text: By how much does it change? Give a positive number.
    points: 0.5
    name: size of the slope
    symbol: \text{change}
    formula: abs(slope)
    wrong:
      - {formula: abs(intercept), mistake: slope_intercept_exchanged}
