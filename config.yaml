# An assignment for regression-grader. docs/config.md describes every setting.
id: chapter-10                 # names the output folder
title: Inference for the line
seed: 2027                     # keep it private: with this file, it gives everyone's data
roster: roster.csv             # student_id, name, email; or your learning system's own export

problems:
  - id: crime
    scenario: crime-seriousness   # a story with its variables; `grader list` shows the others
    # Each student's y is drawn about E(y) = alpha + beta x, with standard deviation sigma.
    # Write [low, high] for any of the three to draw it anew for each student.
    model: {alpha: -5.8, beta: 1.2, sigma: 5.5}
    n: 10
    confidence: 0.95
    ask: [x_mean, y_mean, sxx, syy, sxy, slope, intercept, prediction, residual,
          sse, mse, s, se_slope, t, p_value, t_critical, slope_ci_low, slope_ci_high,
          ssm, f, r_squared]

  - id: oxygen
    scenario: oxygen-uptake
    n: 8
    predict_at: 110            # leave it out to draw one for each student
    ask:
      - {part: slope, points: 2}   # a part is worth 1 point unless you say otherwise
      - r
      - pi_low
      - pi_high

marking:
  follow_through: 1            # the share of a part's points for right work on a wrong number

feedback:
  solutions: true              # false withholds the worked solutions
  expected: true               # false withholds the expected values too
