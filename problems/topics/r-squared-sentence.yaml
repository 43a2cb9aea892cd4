title: R², in a sentence with gaps
show: r_squared_sentence

exhibits:
  r_squared_sentence:
    title: Say what $R^2$ means
    text: The line accounts for [?explained_share] of the [?explained_what] [?explained_variable].

parts:
  explained_share:
    text: What share does the line account for? Give a proportion or a percentage.
    points: 0.5
    name: share accounted for
    symbol: \text{share}
    formula: r_squared
    proportion: true
  explained_what:
    text: What is it a share of?
    points: 0.25
    options:
      - text: variation in
        when: true
        feedback: $R^2 = SSM / SST$, and both are sums of squared deviations.
      - text: observed values of
        mistake: r_squared_as_hits
        feedback: $R^2$ can be high with no point on the line. It is a share of the variation.
      - text: mean of
        feedback: $R^2$ compares two sums of squares, which measure spread about the mean.
  explained_variable:
    text: Which variable does the line account for?
    points: 0.25
    options:
      - text: '{{ y.name }}'
        when: true
        feedback: That is the response.
      - text: '{{ x.name }}'
        feedback: That is the variable that does the explaining.
      - text: the residuals
        feedback: They are what the line leaves unexplained.
