title: The test of a correlation

parts:
  rho_hypotheses:
    text: >
      The researchers ask whether the population correlation between {{ x.name }} and {{ y.name }}
      {{ alternative.name }} 0. Which hypotheses should they test?
    options:
      - text: '$H_0: \rho = 0$ against $H_a: \rho \ne 0$'
        when: alternative == 0
        feedback: A two-sided alternative is for a question that names no direction.
      - text: '$H_0: \rho = 0$ against $H_a: \rho > 0$'
        when: alternative > 0
        feedback: This alternative is for asking only whether the correlation is positive.
      - text: '$H_0: \rho = 0$ against $H_a: \rho < 0$'
        when: alternative < 0
        feedback: This alternative is for asking only whether the correlation is negative.
      - text: '$H_0: r = 0$ against $H_a: r {{ alternative.symbol }} 0$'
        mistake: statistic_for_parameter
        feedback: $r$ belongs to the sample, and is known. Hypotheses are about the population's $\rho$.
  rho_t:
    text: 'Find the $t$ statistic for $H_0: \rho = 0$.'
    name: t statistic for the correlation
    symbol: t
    formula:
      - r * sqrt(df_error) / sqrt(1 - r^2)
      - r * sqrt(df_error / (1 - r^2))
      - r / sqrt((1 - r^2) / df_error)
      - slope / se_slope
    wrong:
      - formula: r * sqrt(df_error) / (1 - r^2)
        mistake: rho_t_formula
        feedback: The square root of $1 - r^2$ is missing.
      - formula: r * sqrt(df_error) / sqrt(1 - r)
        mistake: rho_t_formula
        feedback: You took $r$ from 1 without squaring it.
  rho_p:
    text: Find the p-value for testing whether the population correlation {{ alternative.name }} 0.
    name: p-value for the correlation
    symbol: p
    formula: rho_tails * t_above(abs(rho_t), df_error)
    p_value: true
    requires: alternative * r >= 0    # A one-sided test is set where the sample leans its way.
    wrong:
      - {formula: '(3 - rho_tails) * t_above(abs(rho_t), df_error)', mistake: wrong_tails}
  rho_tails: {given: true, formula: 2 - abs(alternative), symbol: '\text{tails}'}
  rho_conclusion:
    text: What follows from that test of the correlation, at the {{ 100 * significance }}% level?
    requires: abs(rho_p / significance - 1) > 0.15
    options:
      - text: There is enough evidence that the population correlation {{ alternative.name }} 0
        when: rho_p < significance
        feedback: This follows when the p-value is below ${{ significance }}$.
      - text: There is not enough evidence that the population correlation {{ alternative.name }} 0
        when: rho_p >= significance
        feedback: This follows unless the p-value is below ${{ significance }}$.
      - text: There is enough evidence that the population correlation equals 0
        mistake: null_proved
        feedback: A test can find evidence against its null hypothesis, but never for it.

misconceptions:
  rho_t_formula:
    title: miscopied the formula for the t of a correlation
    lesson: The statistic is $t = r \sqrt{n - 2} / \sqrt{1 - r^2}$.
