title: The interval for the slope, in a sentence with gaps
show: interval_sentence

exhibits:
  interval_sentence:
    title: Say what the confidence interval for the slope means
    text: >-
      We can be {{ 100 * confidence }}% confident that the slope of {{ y.name }} on {{ x.name }} in
      [?interval_of] lies between [?interval_from] and [?interval_to].

parts:
  interval_of:
    text: Which slope is the interval for?
    points: 0.5
    options:
      - text: the population
        when: true
        feedback: The sample's slope is known. The interval is for the one that it estimates.
      - text: this sample
        mistake: statistic_for_parameter
        feedback: The interval is centred on the sample's slope, so it always contains that.
      - text: the next sample
        feedback: Another sample has an error of its own, which the interval does not allow for.
  interval_from:
    text: What is the lower end of the {{ 100 * confidence }}% interval?
    points: 0.25
    name: lower end
    symbol: \text{from}
    formula: slope_ci_low
  interval_to:
    text: What is the upper end of the {{ 100 * confidence }}% interval?
    points: 0.25
    name: upper end
    symbol: \text{to}
    formula: slope_ci_high
    upper_end_of: interval_from
