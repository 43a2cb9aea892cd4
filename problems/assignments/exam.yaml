# Reading output and saying what it means, with little arithmetic.
id: exam
title: Reading a regression
seed: 2027                     # keep it private: with this file, it gives everyone's data
roster: roster.csv             # student_id, name, email; or your learning system's own export

problems:
  - id: cars
    scenario: used-cars
    gives: [output, scatterplot]   # and no rows of data
    software: r                    # or minitab, excel, spss, ti84
    ask: [equation, prediction, slope-sentence, interpret_r_squared]

  - id: marks
    scenario: study-marks
    gives: [output]
    software: minitab
    ask: [conclusion-sentence, slope_ci_low, slope_ci_high, explain_causation]
